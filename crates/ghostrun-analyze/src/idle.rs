//! Guards whom the level could do without. A guard is listed only by a proof.

use ghostrun_solve::{Options, Verdict, reachable_ground};
use ghostrun_world::Level;
use ghostrun_world::geometry::Polygon;
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::World;

use crate::inquiry::{Inquiry, edited, finish_by};
use crate::report::Analysis;
use crate::sightlines::{Look, Motion, Sightlines};
use crate::{margin, pace};

const WORK: f64 = 300.0;
/// The work, in the units of `VisibilityQuery::work`, on one guard and one piece of ground.
const WORK_FOR_A_LOOK: u64 = 100_000;

pub struct Idle {
    /// Removing any one of these would not make the level faster, more forgiving or gentler, but for the precision
    /// of those figures.
    pub guards: Vec<SensorId>,
    /// Whether each of the other guards is proved to make a difference.
    pub is_complete: bool,
}

/// `report` has the level's best figures. `None` if no guard is proved idle and some might be.
pub fn idle_guards(level: &Level, report: &Analysis, inquiry: &Inquiry<'_>) -> Option<Idle> {
    let (mut idle, ground) = (Idle { guards: Vec::new(), is_complete: true }, Ground::of(level, inquiry));
    for guard in World::of(level).sensors().guard_ids() {
        let is_a_bystander = ground.as_ref().is_some_and(|it| it.is_left_alone_by(level, guard, inquiry));
        match if is_a_bystander { Some(false) } else { makes_a_difference(level, guard, report, inquiry) } {
            Some(true) => {}
            Some(false) => idle.guards.push(guard),
            None => idle.is_complete = false,
        }
    }
    (idle.is_complete || !idle.guards.is_empty()).then_some(idle)
}

/// Whether the level without `guard` has a plan that betters one of the figures in `report`. `None` if that is
/// undecided, or if the level may have such a plan as it is.
fn makes_a_difference(
    level: &Level,
    guard: SensorId,
    report: &Analysis,
    inquiry: &Inquiry<'_>,
) -> Option<bool> {
    let proved = report.proved;
    (proved.fastest && proved.margin && proved.fewest_takedowns && inquiry.has_time()).then_some(())?;
    let (fastest, fewest) = report.fastest.zip(report.fewest_takedowns)?;
    let without =
        edited(level, |def| def.remove_guards(|id| id == World::of(level).sensors().name(guard))).ok()?;
    let faster =
        || (fastest > 0.0).then(|| inquiry.ask_if(&without, WORK, finish_by(pace::PRECISION * fastest)));
    let more_forgiving = || {
        let options = Options::default().with_min_margin(margin::PRECISION * report.margin?);
        Some(inquiry.ask_with(&without, options, WORK))
    };
    let gentler = || {
        let fewer = fewest.checked_sub(1)? as u32;
        Some(inquiry.ask_if(&without, WORK, |def| def.rules.max_takedowns = Some(fewer)))
    };
    let mut is_ruled_out = true;
    for answer in [&gentler as &dyn Fn() -> _, &more_forgiving, &faster].into_iter().filter_map(|ask| ask()) {
        match answer.verdict() {
            Verdict::Solved => return Some(true),
            verdict => is_ruled_out &= verdict == Verdict::Impossible,
        }
    }
    is_ruled_out.then_some(false)
}

/// All that the player could reach if there were no guards.
struct Ground {
    cells: Vec<Polygon>,
    sightlines: Sightlines,
}

impl Ground {
    fn of(level: &Level, inquiry: &Inquiry<'_>) -> Option<Self> {
        level.def().guards.first().filter(|_| inquiry.has_time())?;
        let empty = edited(level, |def| {
            def.remove_guards(|_| true);
            def.rules.time_limit = None;
        });
        let cells = reachable_ground(&empty.ok()?, None, inquiry.allowance(WORK))?;
        Some(Self {
            cells: cells.into_iter().map(Polygon::new).collect(),
            sightlines: Sightlines::new(level).ok()?,
        })
    }

    /// Whether the plans of `level` are the same with and without `guard`, but for those that take him down.
    fn is_left_alone_by(&self, level: &Level, guard: SensorId, inquiry: &Inquiry<'_>) -> bool {
        let (world, role) = (World::of(level), World::of(level).sensor(guard).traits);
        let has_another_part = role.must_be_down
            || world.devices().carried_by(guard).next().is_some()
            || world.may_be_lured(guard)
            || role.hears && !world.occluders().noisy_floors.is_empty()
            // The body of a guard who is shot can lie off the player's ground.
            || world.rules().leaves_bodies() && !world.player().weapons.is_empty();
        let motions = Motion::of_routine(world, guard);
        let is_unseen = |cell| {
            matches!(self.sightlines.look(guard, &motions, cell, WORK_FOR_A_LOOK, inquiry), Look::Never)
        };
        !has_another_part && self.cells.iter().all(is_unseen)
    }
}
