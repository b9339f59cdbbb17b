//! Says why the player cannot get rid of a guard.

use std::f64::consts::TAU;

use ghostrun_certificate::format::ClaimKind;
use ghostrun_world::Bodies;
use ghostrun_world::geometry::direction;
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::{Effect, Fact};
use ghostrun_world::senses::SenseKind;
use ghostrun_world::terrain::Target;
use ghostrun_world::text::{count, number};

use super::case::{Case, Ground, facts_of_any};
use super::frontier::Destination;
use super::words::{self, Clauses, because};
use crate::proof::actions::Takedowns;
use crate::proof::layer::{Duty, cost_of_fight};
use crate::tuning;

/// The number of points round a guard that another must watch in order to cover him.
const POINTS_ROUND_A_GUARD: u32 = 16;

impl Case<'_, '_> {
    /// Why `guards` stay in the way. It explains the one who says most: one whom the player has some means against.
    pub fn why_all_stay(&mut self, guards: &[SensorId]) -> Clauses {
        let is_removable = |&guard: &SensorId| self.has_remedy(guard) || self.world.may_be_lured(guard);
        let failure = if guards.iter().any(is_removable) { self.failed_removal() } else { Vec::new() };
        let standing = guards.iter().copied().filter(|&guard| !self.is_explained(Fact::Down(guard)));
        match standing.min_by_key(|&guard| (self.may_have(&[Fact::Down(guard)]), !self.has_remedy(guard))) {
            Some(guard) if failure.is_empty() => self.why_standing(guard),
            _ => failure,
        }
    }

    /// Whether the rules give the player any way to remove `guard`.
    pub fn has_remedy(&self, guard: SensorId) -> bool {
        let sensor = self.world.sensor(guard);
        sensor.is_vulnerable()
            || sensor.traits.combat.is_some()
            || !self.switches_for(Fact::Down(guard)).is_empty()
    }

    /// What goes wrong after the player has lured a guard or begun a take-down, if the flood shows that.
    pub fn failed_removal(&self) -> Clauses {
        let world = self.world;
        let distractions = self.layers.iter().filter_map(|layer| {
            let clock = &self.model.clocks[layer.clock];
            let lured: Vec<_> = clock.hands.iter().map(|hand| hand.guard).collect();
            let name = words::device(world, world.device(clock.since?));
            Some(format!(
                "{name} does not draw {} far enough away, or for long enough",
                words::guards(world, &lured)
            ))
        });
        let takedowns =
            self.model.abstraction.tracked.down().iter().filter_map(|it| self.failed_takedown(it));
        takedowns.chain(distractions).chain(self.takedown_limit()).take(1).collect()
    }

    /// What goes wrong once the player has his hands on `guard`, if he might and it never ends well.
    fn failed_takedown(&self, guard: SensorId) -> Option<String> {
        let (world, rules, down) = (self.world, self.world.rules(), Fact::Down(guard));
        let is_begun = self.flood.states.layers.iter().any(|info| info.layer.may.contains(down));
        if !is_begun || self.may_have(&[down]) || world.sensor(guard).traits.reach == 0.0 {
            return None;
        }
        let name = world.sensors().describe(guard);
        let after = || self.layers.iter().filter(|layer| layer.may.contains(down));
        let in_time = self
            .time_limit()
            .map_or(String::new(), |it| format!(" within the time limit of {} s", number(it)));
        if let Some(alarm) = after().find_map(|layer| layer.alarm) {
            let finder = world.sensors().describe(self.model.routines[alarm.routine].guard);
            Some(format!(
                "the body of {name} cannot be left where it stays unseen{in_time}, as {finder} looks on"
            ))
        } else if after().any(|layer| layer.duty == Some(Duty::Carrying(guard))) {
            let speed = number(world.player().top_speed(true));
            let is_slow = world.player().top_speed(true) < world.player().speed;
            let is_hurried = !in_time.is_empty() || self.model.abstraction.followed.count() > 0;
            let has_a_vent = world
                .devices()
                .iter()
                .any(|it| matches!(it.effect, Effect::Passage { takes_bodies: false, .. }));
            let mut pace =
                if is_slow && is_hurried { format!(", at a carry_speed of {speed}") } else { String::new() };
            pace += if has_a_vent { ", and a vent takes no bodies" } else { "" };
            let spot = if rules.bodies == Bodies::HidingSpots { "a hiding spot" } else { "a safe place" };
            Some(format!("the body of {name} cannot be carried to {spot}{in_time}{pace}"))
        } else {
            let time = Some(rules.takedown_time).filter(|&time| time > 0.0 && after().next().is_none())?;
            let others = self.watching(guard, self.model.abstraction.followed.iter());
            Some(format!(
                "there is no time to take down {name}{in_time}{others}, as takedown_time is {} s",
                number(time)
            ))
        }
    }

    /// Names those of `watchers` who are not `guard`, as the end of a clause.
    fn watching(&self, guard: SensorId, watchers: impl Iterator<Item = SensorId>) -> String {
        let others: Vec<_> = watchers.filter(|&other| other != guard).collect();
        if others.is_empty() {
            return String::new();
        }
        format!(", with {} on watch", words::guards(self.world, &others))
    }

    /// The rule that limits take-downs, if the player might use them all up.
    pub fn takedown_limit(&self) -> Option<String> {
        let (world, limit) = (self.world, self.model.max_takedowns());
        let by_hand = world.sensors().iter().any(|guard| guard.traits.reach > 0.0);
        if limit == 0 {
            let is_for_want_of_spots = by_hand && world.lacks_hiding_spots();
            return is_for_want_of_spots
                .then(|| "a body must be hidden, and the level has no hiding spots".into());
        }
        if self.layers.iter().all(|layer| layer.takedowns < limit) {
            return None;
        }
        Some(match world.player().weapons.is_empty() {
            _ if world.rules().max_takedowns.is_some_and(|it| it as usize == limit) => {
                format!("the rule max_takedowns allows only {}", count(limit, "take-down"))
            }
            true => format!("the capacity of the hiding spots allows only {}", count(limit, "take-down")),
            false if by_hand => {
                format!("the shots and the hiding spots' capacity allow only {}", count(limit, "take-down"))
            }
            false => format!("the player has only {}", count(limit, "shot")),
        })
    }

    /// Why `guard` is not taken down or turned off.
    pub fn why_standing(&mut self, guard: SensorId) -> Clauses {
        let (world, down) = (self.world, Fact::Down(guard));
        let (sensor, name) = (world.sensor(guard), world.sensors().describe(guard));
        let failure =
            self.failed_takedown(guard).or_else(|| self.takedown_limit().filter(|_| sensor.is_vulnerable()));
        if !self.turn_to(down) || failure.is_some() || self.may_have(&[down]) {
            return failure.into_iter().collect();
        }
        let switches = self.switches_for(down);
        if !switches.is_empty() {
            let names = switches.iter().map(|&switch| words::device(world, world.device(switch)));
            let clause = format!("{} turns off {name}", Vec::from_iter(names).join(" or "));
            return because(clause, switches.iter().flat_map(|&switch| self.why_unused(switch)).collect());
        }
        if sensor.is_vulnerable() {
            return self.why_out_of_reach(guard);
        }
        let health = world.rules().combat.as_ref().map(|combat| combat.health);
        vec![match (health, sensor.traits.combat) {
            _ if !sensor.is_a_guard() => format!("no switch turns off {name}"),
            (Some(health), Some(stats)) if !stats.is_beatable => format!(
                "a fight with {name} costs at least {} health, and the player has {}",
                number(cost_of_fight(world, guard)),
                number(health)
            ),
            _ => words::why_immune(world, guard),
        }]
    }

    /// Why the player never gets to a place from which he can take `guard` down.
    fn why_out_of_reach(&mut self, guard: SensorId) -> Clauses {
        let (world, ground) = (self.world, self.ground_with(&[]));
        let (traits, name) = (world.sensor(guard).traits, world.sensors().describe(guard));
        let is_near = self.cells_at(Destination::Guard(guard)).iter().any(|cell| ground.contains_key(cell));
        let in_time = if self.time_limit().is_some() { " in time" } else { "" };
        if let Some(clauses) = self.chain_of_cover(guard) {
            return clauses;
        }
        let frontier = self.frontier(&ground, Destination::Guard(guard));
        let surroundings = world.sensor(guard).patrol_bounds.grown(traits.longest_reach());
        let onlookers = self.model.abstraction.watchers.iter().filter(|&other| {
            !frontier.guards.contains(&other)
                && world.sensor(other).sense_bounds.overlaps(&surroundings)
                && self.layers.iter().all(|layer| layer.is_on_watch(other))
        });
        let watching = self.watching(guard, frontier.guards.iter().copied().chain(onlookers));
        let others = frontier.guards.iter().any(|&other| other != guard);
        if !is_near && (others || !frontier.doors.is_empty()) && !frontier.guards.contains(&guard) {
            return self.why_unreached(&[], Destination::Guard(guard));
        }
        let rule = if traits.reach >= traits.shot_range { "takedown_radius" } else { "weapon's range" };
        let reach = format!("the {rule} of {}", number(traits.longest_reach()));
        let mut senses = world.sensor(guard).extras.iter();
        let zone = senses.find(|it| {
            it.kind == SenseKind::Sight
                && it.cone.is_round()
                && !it.cone.has_pivot()
                && traits.meter.is_none()
        });
        let arc = world.rules().takedown_arc.filter(|&arc| is_near && arc < 360.0 && traits.reach > 0.0);
        vec![match (zone.filter(|zone| zone.cone.range >= traits.longest_reach()), arc) {
            (Some(zone), _) => {
                format!("{name} senses all round as far as {}, which covers {reach}", number(zone.cone.range))
            }
            _ if is_near && !self.has_a_clear_line(guard, &ground) => {
                format!("an obstacle is in the way wherever the player gets near enough to {name}{in_time}")
            }
            (_, Some(arc)) => format!(
                "the player cannot get behind {name}{in_time}, within the takedown_arc of {}°{watching}",
                number(arc)
            ),
            _ if watching.is_empty() => format!("the player cannot get at {name}{in_time} with {reach}"),
            _ => format!("the player cannot get at {name}{in_time}{watching}"),
        }]
    }

    /// Whether the player might strike or shoot `guard` from `ground`, if it did not matter where the guard faces.
    fn has_a_clear_line(&self, guard: SensorId, ground: &Ground<'_>) -> bool {
        let (world, model) = (self.world, self.model);
        let may = &facts_of_any(&self.layers);
        let routine = &model.routines[model.routine_of(guard, &model.clocks[0])];
        ground.keys().any(|&cell| {
            [ClaimKind::OutOfReach, ClaimKind::OutOfShot].into_iter().any(|kind| {
                let takedowns = Takedowns { world, plot: &self.cells.plot(cell), routine, kind, may };
                takedowns.range() > 0.0
                    && routine.legs.iter().any(|leg| takedowns.may_have_a_line(leg, &mut 0))
            })
        })
    }

    /// Follows who covers `guard`, and who covers that one, until the chain ends or comes round.
    fn chain_of_cover(&mut self, guard: SensorId) -> Option<Clauses> {
        let (world, mut chain) = (self.world, vec![guard]);
        while let Some(next) = self.cover_of(chain[chain.len() - 1]) {
            if let Some(start) = chain.iter().position(|&known| known == next) {
                chain[start..].sort_unstable();
                let ring = format!("{} cover each other", words::guards(world, &chain[start..]));
                let lead = format!("{} is covered in turn by others", world.sensors().describe(guard));
                return Some((start > 0).then_some(lead).into_iter().chain([ring]).collect());
            }
            chain.push(next);
            if !world.sensor(next).is_vulnerable() || chain.len() > tuning::REASON_MAX_NODES {
                break;
            }
        }
        let (&last, links) = chain[1..].split_last()?;
        let [first, end] = [guard, last].map(|guard| world.sensors().describe(guard));
        let clause = match links {
            [] => format!("{first} is covered by {end}"),
            [link] => format!("{first} is covered by {}, and he by {end}", world.sensors().describe(*link)),
            _ => format!(
                "{first} is covered by a chain of {}, which ends at {end}",
                words::guards(world, links)
            ),
        };
        Some(match world.sensor(last).traits.is_invulnerable && !self.has_remedy(last) {
            true if world.sensor(last).is_a_guard() => vec![format!("{clause}, who is invulnerable")],
            _ => because(clause, self.why_standing(last)),
        })
    }

    /// A guard who never leaves, and who watches the places from which `guard` could be taken down by hand unseen.
    fn cover_of(&mut self, guard: SensorId) -> Option<SensorId> {
        let (world, sensor) = (self.world, self.world.sensor(guard));
        let (post, reach) = (sensor.patrol_bounds.min, sensor.traits.reach);
        if !sensor.is_stationary() || reach == 0.0 || sensor.traits.shot_range > 0.0 {
            return None;
        }
        let angles =
            (0..POINTS_ROUND_A_GUARD).map(|step| TAU * f64::from(step) / f64::from(POINTS_ROUND_A_GUARD));
        let points =
            angles.flat_map(|angle| [0.3, 0.95].map(|share| post + direction(angle) * share * reach));
        let is_usable = |&at: &_| {
            world.terrain().has_room_at(at) && world.terrain().can_reach(at, Target::guard(post, reach))
        };
        let points: Vec<_> = points.filter(is_usable).filter(|&at| !self.always_senses(guard, at)).collect();
        let others = world.sensors().near(sensor.patrol_bounds.grown(reach));
        let stays = |other| other != guard && self.layers.iter().all(|layer| layer.is_on_watch(other));
        let mut others: Vec<_> = others.filter(|&other| !points.is_empty() && stays(other)).collect();
        others.sort_unstable();
        others.into_iter().find(|&other| points.iter().all(|&at| self.always_senses(other, at)))
    }
}
