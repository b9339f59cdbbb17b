//! Proofs that hold for every draw of a level's random patrols. A *draw* is the set of patrols that one
//! `patrol_seed` gives.
//!
//! A plan works with every draw if it stays out of all the areas that the random guards could ever see. And no draw
//! has a plan if there is none even without those guards.

use ghostrun_solve::Options;
use ghostrun_world::geometry::{Polygon, Segment, Vec2};
use ghostrun_world::ids::{Id, SensorId};
use ghostrun_world::model::World;
use ghostrun_world::verify::ReplaySegment;
use ghostrun_world::visibility::VisibilityQuery;
use ghostrun_world::{Guard, Level, LevelDef, PatrolStep, Plan, verify};

use crate::edits::{edited, leave_standing};
use crate::inquiry::Inquiry;
use crate::sightlines::{Motion, Sighting, Sightlines};
use crate::timing::PlanEffects;

/// The work, in the units of `VisibilityQuery::work`, for whether one guard sees one shape.
const WORK_PER_SHAPE: u64 = 20_000_000;
/// The search for a plan that avoids the random guards multiplies their range by this, so that the plan it finds
/// passes the exact test with a little to spare.
const RANGE_FACTOR: f64 = 1.01;

/// Whether any guard of `level` has a random patrol.
pub fn has_random_patrols(level: &Level) -> bool {
    level.def().guards.iter().any(|guard| guard.random_patrol.is_some())
}

/// A level that is prepared for questions about every draw of its random patrols.
pub struct EveryDraw<'a> {
    level: &'a Level,
    sightlines: Sightlines,
    random_guards: Vec<RandomGuard>,
}

/// A guard who has a random patrol.
struct RandomGuard {
    id: SensorId,
    /// Every motion that the guard makes in any draw. `None` if there are too many to list.
    motions: Option<Vec<Motion>>,
}

impl<'a> EveryDraw<'a> {
    /// `None` if no patrol is random.
    pub fn of(level: &'a Level) -> Option<Self> {
        let is_random = |guard: &SensorId| level.def().guards[guard.index()].random_patrol.is_some();
        let ids = World::of(level).sensors().guard_ids().filter(is_random);
        let random_guards: Vec<_> =
            ids.map(|id| RandomGuard { id, motions: Motion::of_every_draw(level, id) }).collect();
        if random_guards.is_empty() {
            return None;
        }
        Some(Self { level, sightlines: Sightlines::new(level).ok()?, random_guards })
    }

    fn guard_ids(&self) -> impl Iterator<Item = SensorId> {
        self.random_guards.iter().map(|guard| guard.id)
    }

    /// False only if it is proved that no random guard sees any part of `shape` in any draw, even with no cover and
    /// with every door open.
    pub fn may_see(&self, shape: &Polygon, inquiry: &Inquiry<'_>) -> bool {
        self.random_guards.iter().any(|guard| {
            guard.motions.as_ref().is_none_or(|motions| {
                let sighting =
                    self.sightlines.find_sighting(guard.id, motions, shape, WORK_PER_SHAPE, inquiry);
                !matches!(sighting, Sighting::Never)
            })
        })
    }

    /// An edit that stands the random guards outside the bounds, where they see nothing and cannot be taken down.
    /// They stay in the level, so that every guard keeps his index and a target is still a target.
    pub fn send_away(&self, def: &mut LevelDef) {
        self.guard_ids().for_each(|guard| self.send_one_away(def, guard));
    }

    fn send_one_away(&self, def: &mut LevelDef, guard: SensorId) {
        let bounds = World::of(self.level).bounds();
        let original = &def.guards[guard.index()];
        let mut away = Guard::new(original.id.clone(), (bounds.min - bounds.size()).into(), 0.0, 0.0);
        away.target = original.target;
        away.invulnerable = original.invulnerable;
        away.hears = Some(false);
        for trigger in &mut def.triggers {
            trigger.patrols.remove(&away.id);
        }
        for distraction in &mut def.distractions {
            distraction.responses.remove(&away.id);
        }
        def.guards[guard.index()] = away;
        leave_standing(guard)(def);
    }

    /// A relaxation of `level`, which is this level or an edit of it: if the result has no plan, then `level` has none
    /// in any draw. Random guards who can go down are removed, and the others are sent away.
    pub fn relaxed(&self, level: &Level) -> Result<Level, String> {
        let world = World::of(level);
        let can_go_down = |&guard: &SensorId| {
            let sensor = world.sensor(guard);
            sensor.is_vulnerable() || sensor.traits.can_be_beaten(world.rules().max_detection)
        };
        let (removed, sent_away): (Vec<_>, Vec<_>) = self.guard_ids().partition(can_go_down);
        edited(level, |def| {
            sent_away.into_iter().for_each(|guard| self.send_one_away(def, guard));
            def.remove_guards(|id| removed.iter().any(|&guard| world.sensors().name(guard) == id));
        })
    }

    /// Looks for a plan that works in every draw. In `level`, the random guards must have been sent away.
    ///
    /// A plan that ignores those guards is tried first. If they might see that plan, the search is run again with
    /// each of them touring all his stops, for a plan that stays where the tours never look.
    pub fn find_plan(
        &self,
        level: &Level,
        options: Options,
        work: f64,
        inquiry: &Inquiry<'_>,
    ) -> Option<Plan> {
        let is_safe =
            |plan: &Plan| verify(level, plan).is_ok() && self.avoids_random_guards(level, plan, inquiry);
        let direct = inquiry.ask_with(level, options.clone(), work).plan()?;
        if is_safe(&direct) {
            return Some(direct);
        }
        let with_tours = edited(level, |def| self.put_on_tour(def)).ok()?;
        inquiry.ask_with(&with_tours, options.with_min_margin(f64::INFINITY), work).plan().filter(is_safe)
    }

    /// An edit that makes each random guard walk from every stop to every other, and turn full circle at each.
    fn put_on_tour(&self, def: &mut LevelDef) {
        let mut full_turn = PatrolStep::turn(360.0);
        full_turn.turn_speed = Some(360.0);
        for &RandomGuard { id, .. } in self.random_guards.iter().filter(|guard| guard.motions.is_some()) {
            let mut guard = self.level.def().guards[id.index()].clone();
            let stops = guard.random_patrol.take().map_or(Vec::new(), |patrol| patrol.stops);
            let start = guard.intro.iter().rev().find_map(|step| step.move_to).unwrap_or(guard.at);
            let places = [&[start], &stops[..]].concat();
            for (index, &place) in places.iter().enumerate() {
                guard.patrol.extend([PatrolStep::move_to(place), full_turn.clone()]);
                for &earlier in &places[..index] {
                    guard.patrol.extend([earlier, place].map(PatrolStep::move_to));
                }
            }
            guard.range *= RANGE_FACTOR;
            def.guards[id.index()] = guard;
            leave_standing(id)(def);
        }
    }

    /// Whether, in every draw, no random guard is lured by `plan`, finds one of its bodies, or sees or hears the
    /// player.
    fn avoids_random_guards(&self, level: &Level, plan: &Plan, inquiry: &Inquiry<'_>) -> bool {
        let world = World::of(self.level);
        let effects = PlanEffects::of(World::of(level), plan);
        let may_see = |corners: Vec<Vec2>| self.may_see(&Polygon::new(corners), inquiry);
        if effects.has_a_lure && self.guard_ids().any(|guard| world.may_be_lured(guard))
            || effects.bodies.iter().any(|body| may_see(vec![body.at]))
        {
            return false;
        }
        let can_hear = self.guard_ids().any(|guard| world.sensor(guard).traits.hears);
        let is_noisy = |path: Segment| {
            let mut floors = world.occluders().noisy_floors.near(path.extent().grown(world.epsilon()));
            floors.any(|floor| !floor.clip(path, world.epsilon()).is_empty())
        };
        let mut visibility = VisibilityQuery::exact(world);
        let may_be_noticed = |segment: &ReplaySegment| {
            let path = segment.track.path;
            let exposed = visibility.out_of_cover(path);
            can_hear && !segment.is_crouched && is_noisy(path)
                || exposed.iter().any(|part| may_see(vec![path.at(part.from), path.at(part.to)]))
        };
        !effects.segments.iter().any(may_be_noticed)
    }
}
