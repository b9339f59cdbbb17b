//! Finds the optional rules by which guards close a way, such as smell or an extra cone.

use ghostrun_world::Detection;
use ghostrun_world::geometry::{Convex, Vec2};
use ghostrun_world::ids::SensorId;
use ghostrun_world::senses::{Sense, SenseKind};
use ghostrun_world::text::{listed, number};
use ghostrun_world::visibility::ConvexArea;

use super::case::Case;
use super::frontier::Frontier;
use crate::proof::survey::sightings;
use crate::tuning;

/// An optional rule that adds to what a guard senses.
#[derive(Clone, Copy, PartialEq)]
enum Rule {
    Smell,
    Touch,
    /// Sight on every side, from `sense_radius` or from an extra cone.
    AllRound,
    Cones,
    VisibleRadius,
}

impl Rule {
    const ALL: [Self; 5] = [Self::Smell, Self::Touch, Self::AllRound, Self::Cones, Self::VisibleRadius];

    /// The rule that gives a guard `sense`, which is not his main one.
    fn of(sense: &Sense) -> Self {
        match sense.kind {
            SenseKind::Smell => Self::Smell,
            SenseKind::Touch => Self::Touch,
            SenseKind::Sight if sense.cone.is_round() => Self::AllRound,
            _ => Self::Cones,
        }
    }
}

impl Case<'_, '_> {
    /// The optional rules without which the guards of `frontier` would sense less of it, as the end of a clause.
    pub fn senses_that_count(&self, frontier: &Frontier) -> String {
        let world = self.world;
        let step = frontier.borders.len().div_ceil(tuning::REASON_MAX_NODES).max(1);
        let borders = frontier.borders.iter().step_by(step);
        let points: Vec<_> = borders
            .flat_map(|&(border, beyond)| {
                [beyond, beyond.lerp(border.from, 0.7), beyond.lerp(border.to, 0.7)]
            })
            .collect();
        let counts = |&rule: &Rule| {
            frontier.guards.iter().any(|&guard| {
                let [all, rest] = [None, Some(rule)].map(|left_out| self.senses_without(guard, left_out));
                let size = |senses: &[Sense]| (senses.len(), senses.iter().any(|it| it.player_radius > 0.0));
                let is_less = |&at: &Vec2| {
                    self.time_sensed(guard, &rest, at) < 0.999 * self.time_sensed(guard, &all, at)
                };
                size(&rest) != size(&all) && points.iter().any(is_less)
            })
        };
        let name = |rule| match rule {
            Rule::Smell => "smell_radius".into(),
            Rule::Touch => "body_radius".into(),
            Rule::AllRound => "sight on every side".into(),
            Rule::Cones => "the extra cones".into(),
            Rule::VisibleRadius => {
                format!("the player's visible_radius of {}", number(world.player().visible_radius))
            }
        };
        let mut rules: Vec<String> = Rule::ALL.into_iter().filter(counts).map(name).collect();
        let meters = frontier.guards.iter().filter_map(|&guard| world.sensor(guard).traits.meter);
        let instant_radius = meters.map(|it| it.instant_radius).find(|&radius| radius > 0.0);
        if let Some(radius) = instant_radius.filter(|_| world.rules().max_detection > Detection::Unseen) {
            rules.push(format!("an instant_radius of {}", number(radius)));
        }
        rules.extend(frontier.is_noisy.then(|| "the noisy floor".into()));
        if rules.is_empty() { String::new() } else { format!(", counting {}", listed(rules)) }
    }

    /// The senses by which `guard` would notice the player at once, if the rule `left_out` did not apply.
    fn senses_without(&self, guard: SensorId, left_out: Option<Rule>) -> Vec<Sense> {
        let (world, sensor) = (self.world, self.world.sensor(guard));
        let senses = sensor.certain_senses(world, world.rules().max_detection).enumerate();
        let kept = senses.filter(|(index, sense)| {
            let is_main = *index == 0 && sense.kind == sensor.main.kind;
            is_main || Some(Rule::of(sense)) != left_out
        });
        kept.map(|(_, sense)| match left_out {
            Some(Rule::VisibleRadius) if sense.kind.is_sight() => {
                Sense { player_radius: 0.0, ..sense.into_owned() }
            }
            _ => sense.into_owned(),
        })
        .collect()
    }

    /// For how much of his routine `guard` senses the point `at` with `senses`.
    fn time_sensed(&self, guard: SensorId, senses: &[Sense], at: Vec2) -> f64 {
        let point = Convex([at - ConvexArea::origin(self.world)].into_iter().collect());
        let routine = &self.model.routines[self.model.routine_of(guard, &self.model.clocks[0])];
        let found =
            sightings(self.world, &ConvexArea::new(self.world, &point), senses, &routine.legs, &mut 0);
        found.times.iter().map(|span| span.length()).sum()
    }
}
