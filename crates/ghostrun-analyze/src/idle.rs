//! Finds the *idle* guards: those whose removal would not make the level faster, more forgiving or possible with
//! fewer take-downs. A guard is listed only if that is proved.
//!
//! There are two proofs. The quick one shows that the guard never senses any place that the player could reach. The
//! general one removes the guard, and proves that none of the level's best figures can then be bettered.

use ghostrun_solve::{Options, Verdict, reachable_ground};
use ghostrun_world::Level;
use ghostrun_world::geometry::Polygon;
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::World;

use crate::edits::{edited, finish_by, remove_all_guards, remove_time_limit};
use crate::inquiry::{Answer, Inquiry};
use crate::report::Analysis;
use crate::sightlines::{Motion, Sighting, Sightlines};
use crate::{fastest, margin};

/// The work, in slices, for each question about the level without one guard, and for the reachable area.
const WORK: f64 = 300.0;
/// The work, in the units of `VisibilityQuery::work`, for whether one guard sees one piece of the reachable area.
const WORK_PER_SHAPE: u64 = 100_000;

/// The guards who are proved to be idle.
pub struct IdleGuards {
    /// Removing any one of these would better no figure by more than the precision to which that figure is proved.
    pub guards: Vec<SensorId>,
    /// Whether each of the other guards is proved to make a difference.
    pub is_complete: bool,
}

/// `report` must already have the level's best figures. `None` if no guard is proved idle but some might be.
pub fn idle_guards(level: &Level, report: &Analysis, inquiry: &Inquiry<'_>) -> Option<IdleGuards> {
    let area = ReachableArea::of(level, inquiry);
    let mut idle = IdleGuards { guards: Vec::new(), is_complete: true };
    for guard in World::of(level).sensors().guard_ids() {
        let is_irrelevant = area.as_ref().is_some_and(|area| area.is_unaffected_by(level, guard, inquiry));
        let matters =
            if is_irrelevant { Some(false) } else { makes_a_difference(level, guard, report, inquiry) };
        match matters {
            Some(true) => {}
            Some(false) => idle.guards.push(guard),
            None => idle.is_complete = false,
        }
    }
    (idle.is_complete || !idle.guards.is_empty()).then_some(idle)
}

/// Whether the level without `guard` has a plan that betters one of the figures in `report`. `None` if that is
/// undecided, or if the figures are not proved, since the level might then have such a plan with the guard too.
fn makes_a_difference(
    level: &Level,
    guard: SensorId,
    report: &Analysis,
    inquiry: &Inquiry<'_>,
) -> Option<bool> {
    let proved = report.proved;
    if !(proved.fastest && proved.margin && proved.fewest_takedowns && inquiry.has_time()) {
        return None;
    }
    let fastest_time = report.fastest?;
    let fewest_takedowns = report.fewest_takedowns?;
    let name = World::of(level).sensors().name(guard);
    let without_guard = &edited(level, |def| def.remove_guards(|id| id == name)).ok()?;

    // Each question gives `None` if its figure is already the best that there can be.
    let ask_for_fewer_takedowns = || {
        let fewer = fewest_takedowns.checked_sub(1)? as u32;
        Some(inquiry.ask_edited(without_guard, WORK, |def| def.rules.max_takedowns = Some(fewer)))
    };
    let ask_for_more_margin = || {
        let options = Options::default().with_min_margin(margin::PROOF_RATIO * report.margin?);
        Some(inquiry.ask_with(without_guard, options, WORK))
    };
    let ask_for_faster = || {
        let deadline = finish_by(fastest::PROOF_RATIO * fastest_time);
        (fastest_time > 0.0).then(|| inquiry.ask_edited(without_guard, WORK, deadline))
    };
    let questions: [&dyn Fn() -> Option<Answer>; 3] =
        [&ask_for_fewer_takedowns, &ask_for_more_margin, &ask_for_faster];
    let mut are_all_refuted = true;
    for answer in questions.into_iter().filter_map(|ask| ask()) {
        match answer.verdict() {
            Verdict::Solved => return Some(true),
            Verdict::Impossible => {}
            Verdict::Unknown => are_all_refuted = false,
        }
    }
    are_all_refuted.then_some(false)
}

/// An over-estimate of where the player could go if there were no guards and no time limit.
struct ReachableArea {
    shapes: Vec<Polygon>,
    sightlines: Sightlines,
}

impl ReachableArea {
    /// `None` if the level has no guards to ask about, or if the area was not worked out.
    fn of(level: &Level, inquiry: &Inquiry<'_>) -> Option<Self> {
        if level.def().guards.is_empty() || !inquiry.has_time() {
            return None;
        }
        let unguarded = edited(level, |def| {
            remove_all_guards(def);
            remove_time_limit(def);
        });
        let shapes = reachable_ground(&unguarded.ok()?, None, inquiry.allowance(WORK))?;
        Some(Self {
            shapes: shapes.into_iter().map(Polygon::new).collect(),
            sightlines: Sightlines::new(level).ok()?,
        })
    }

    /// Whether it is proved that `level` has the same plans with and without `guard`, apart from those that take the
    /// guard down.
    fn is_unaffected_by(&self, level: &Level, guard: SensorId, inquiry: &Inquiry<'_>) -> bool {
        let world = World::of(level);
        let traits = world.sensor(guard).traits;
        let matters_beyond_sight = traits.must_be_down
            || world.devices().carried_by(guard).next().is_some()
            || world.may_be_lured(guard)
            || traits.hears && !world.occluders().noisy_floors.is_empty()
            // The body of a guard who is shot can lie outside the reachable area, where this guard might find it.
            || world.rules().leaves_bodies() && !world.player().weapons.is_empty();
        if matters_beyond_sight {
            return false;
        }
        let motions = Motion::of_routine(world, guard);
        self.shapes.iter().all(|shape| {
            let sighting = self.sightlines.find_sighting(guard, &motions, shape, WORK_PER_SHAPE, inquiry);
            matches!(sighting, Sighting::Never)
        })
    }
}
