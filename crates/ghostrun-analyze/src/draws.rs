//! Statements that hold for every draw of a level's random patrols, and not only for its own seed.
//!
//! A plan works with every draw if it keeps off all the ground that the random guards could ever see. There is no
//! plan with any draw if there is none even without those guards.

use ghostrun_solve::Options;
use ghostrun_world::geometry::{Polygon, Segment, Vec2};
use ghostrun_world::ids::{Id, SensorId};
use ghostrun_world::model::World;
use ghostrun_world::visibility::VisibilityQuery;
use ghostrun_world::{Guard, Level, LevelDef, PatrolStep, Plan, verify};

use crate::inquiry::{Inquiry, edited, leave_standing};
use crate::sightlines::{Look, Motion, Sightlines};
use crate::timing::Traces;

/// The work, in the units of `VisibilityQuery::work`, on one guard and one place.
const WORK_FOR_A_LOOK: u64 = 20_000_000;
/// The search for a plan that avoids the random guards takes their cones to be this many times as long.
const LONGER: f64 = 1.01;

pub struct Draws<'a> {
    level: &'a Level,
    sightlines: Sightlines,
    /// Each guard with a random patrol, and all that he can do, unless that is too much to list.
    guards: Vec<(SensorId, Option<Vec<Motion>>)>,
}

pub fn has_random_patrols(level: &Level) -> bool {
    level.def().guards.iter().any(|guard| guard.random_patrol.is_some())
}

impl<'a> Draws<'a> {
    /// `None` if no patrol is random.
    pub fn of(level: &'a Level) -> Option<Self> {
        let random = World::of(level)
            .sensors()
            .guard_ids()
            .filter(|&it| level.def().guards[it.index()].random_patrol.is_some());
        let guards: Vec<_> = random.map(|guard| (guard, Motion::of_every_draw(level, guard))).collect();
        guards.first()?;
        Some(Self { level, sightlines: Sightlines::new(level).ok()?, guards })
    }

    /// False only if no random guard sees any of `shape` with any draw, cover or no cover and with every door open.
    pub fn may_see(&self, shape: &Polygon, inquiry: &Inquiry<'_>) -> bool {
        self.guards.iter().any(|(guard, motions)| {
            let look =
                |motions: &Vec<_>| self.sightlines.look(*guard, motions, shape, WORK_FOR_A_LOOK, inquiry);
            !matches!(motions.as_ref().map(look), Some(Look::Never))
        })
    }

    /// An edit: the random guards stand outside the bounds, where they see nothing and cannot be taken down.
    pub fn send_away(&self, def: &mut LevelDef) {
        self.guards.iter().for_each(|&(guard, _)| self.send_one_away(def, guard));
    }

    fn send_one_away(&self, def: &mut LevelDef, guard: SensorId) {
        let (bounds, old) = (World::of(&self.level).bounds(), &def.guards[guard.index()]);
        let mut away = Guard::new(old.id.clone(), (bounds.min - bounds.size()).into(), 0.0, 0.0);
        (away.target, away.invulnerable, away.hears) = (old.target, old.invulnerable, Some(false));
        let scripts = def.triggers.iter_mut().map(|it| &mut it.patrols);
        for scripts in scripts.chain(def.distractions.iter_mut().map(|it| &mut it.responses)) {
            scripts.remove(&away.id);
        }
        def.guards[guard.index()] = away;
        leave_standing(guard)(def);
    }

    /// A level that is at least as easy as `level`, an edit of this one, is with any draw.
    pub fn easiest(&self, level: &Level) -> Result<Level, String> {
        let world = World::of(level);
        let can_go_down = |&guard: &SensorId| {
            world.sensor(guard).is_vulnerable()
                || world.sensor(guard).traits.can_be_beaten(world.rules().max_detection)
        };
        let (mortal, others): (Vec<_>, Vec<_>) = self.guards.iter().map(|it| it.0).partition(can_go_down);
        edited(level, |def| {
            others.into_iter().for_each(|guard| self.send_one_away(def, guard));
            def.remove_guards(|id| mortal.iter().any(|&guard| world.sensors().name(guard) == id));
        })
    }

    /// A plan of `level`, in which the random guards are sent away, that works with them back and with any draw.
    pub fn plan(&self, level: &Level, options: Options, work: f64, inquiry: &Inquiry<'_>) -> Option<Plan> {
        let is_safe = |plan: &Plan| verify(level, plan).is_ok() && self.is_avoided_by(level, plan, inquiry);
        let direct = inquiry.ask_with(level, options.clone(), work).plan()?;
        Some(direct).filter(is_safe).or_else(|| {
            let toured = edited(level, |def| self.put_on_tour(def)).ok()?;
            inquiry.ask_with(&toured, options.with_min_margin(f64::INFINITY), work).plan().filter(is_safe)
        })
    }

    /// An edit: each random guard walks from every stop to every other, and looks all round at each.
    fn put_on_tour(&self, def: &mut LevelDef) {
        for &(index, _) in self.guards.iter().filter(|it| it.1.is_some()) {
            let mut guard = self.level.def().guards[index.index()].clone();
            let stops = guard.random_patrol.take().map_or(Vec::new(), |it| it.stops);
            let mut look_round = PatrolStep::turn(360.0);
            look_round.turn_speed = Some(360.0);
            let start = guard.intro.iter().rev().find_map(|step| step.move_to).unwrap_or(guard.at);
            let places = [&[start], &stops[..]].concat();
            for (count, &from) in places.iter().enumerate() {
                let trips = places[..count].iter().flat_map(|&to| [to, from]).map(PatrolStep::move_to);
                guard.patrol.extend([PatrolStep::move_to(from), look_round.clone()].into_iter().chain(trips));
            }
            guard.range *= LONGER;
            def.guards[index.index()] = guard;
            leave_standing(index)(def);
        }
    }

    /// Whether no random guard could sense the player on `plan` or find a body, and none is lured by it.
    fn is_avoided_by(&self, level: &Level, plan: &Plan, inquiry: &Inquiry<'_>) -> bool {
        let (world, traces) = (World::of(&self.level), Traces::of(World::of(level), plan));
        let (mut visibility, mut guards) = (VisibilityQuery::exact(world), self.guards.iter().map(|it| it.0));
        let can_hear = guards.clone().any(|guard| world.sensor(guard).traits.hears);
        let is_noisy = |path: Segment| {
            let mut floors = world.occluders().noisy_floors.near(path.extent().grown(world.epsilon()));
            floors.any(|floor| !floor.clip(path, world.epsilon()).is_empty())
        };
        let may_see = |corners: Vec<Vec2>| self.may_see(&Polygon::new(corners), inquiry);
        let is_at_risk = traces.has_a_lure && guards.any(|guard| world.may_be_lured(guard))
            || traces.bodies.iter().any(|&(at, _)| may_see(vec![at]))
            || traces.stretches.iter().any(|stretch| {
                let (path, exposed) = (stretch.track.path, visibility.out_of_cover(stretch.track.path));
                can_hear && !stretch.is_crouched && is_noisy(path)
                    || exposed.iter().any(|part| may_see(vec![path.at(part.from), path.at(part.to)]))
            });
        !is_at_risk
    }
}
