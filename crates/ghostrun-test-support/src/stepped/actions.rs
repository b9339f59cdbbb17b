//! The conditions and effects of each action in the stepped model. A result of `None` means that the action is not allowed.

use ghostrun_world::{Action, Bodies, PassageKind, Point};

use super::shapes::{gap, nearest};
use super::{Game, PendingNoise};
use crate::geometry::{bearing, between, distance};

impl Game<'_> {
    /// Does `action` where the player stands.
    pub(super) fn act(&mut self, action: &Action) -> Option<()> {
        let (def, at) = (self.def, self.at);
        (self.enemies.is_empty() && self.time >= self.busy_until - 1e-5).then_some(())?;
        match action {
            Action::Takedown(id) => {
                let guard = self.take_down(id, None)?;
                self.carrying = def.rules.bodies != Bodies::Vanish;
                self.busy_until = self.time + def.rules.takedown_time;
                self.done.extend(
                    def.items
                        .iter()
                        .filter(|item| item.carried_by.as_ref() == Some(&def.guards[guard].id))
                        .map(|item| item.id.clone()),
                );
            }
            Action::Shoot { guard, weapon } => {
                let weapon = def.player.weapons.iter().find(|owned| owned.id == *weapon)?;
                self.spend(&weapon.id, weapon.shots)?;
                let guard = self.take_down(guard, Some(weapon.range))?;
                if def.rules.bodies != Bodies::Vanish && !self.hide(self.actors[guard].at) {
                    self.bodies.push(self.actors[guard].at);
                }
            }
            Action::Drop => {
                std::mem::take(&mut self.carrying).then_some(())?;
                if !self.hide(at) {
                    (def.rules.bodies == Bodies::Anywhere).then(|| self.bodies.push(at))?;
                }
            }
            Action::Distract(id) => {
                let lure = def
                    .distractions
                    .iter()
                    .find(|lure| lure.id == *id && self.can_use(lure.at, lure.radius))?;
                self.spend(id, Some(1))?;
                for actor in &mut self.actors {
                    lure.responses.get(&actor.guard.id).into_iter().for_each(|steps| actor.respond(steps));
                }
                let (place, ignored_by) =
                    (lure.noise_at.unwrap_or(lure.at), lure.responses.keys().cloned().collect());
                self.noises.extend(lure.noise.as_ref().map(|noise| PendingNoise {
                    time: self.time + noise.delay,
                    place,
                    noise,
                    ignored_by,
                }));
            }
            Action::Throw { noisemaker, to } => {
                let thrown =
                    def.player.noisemakers.iter().find(|candidate| {
                        candidate.id == *noisemaker && self.is_within(*to, candidate.range)
                    })?;
                (!self.is_blocked(&self.walls, at, *to) && gap(def.bounds, *to) <= 0.0).then_some(())?;
                self.spend(noisemaker, Some(thrown.count))?;
                self.noises.push(PendingNoise {
                    time: self.time + thrown.noise.delay,
                    place: *to,
                    noise: &thrown.noise,
                    ignored_by: Vec::new(),
                });
            }
            Action::Use(id) => self.use_object(id)?,
            _ => unreachable!(),
        }
        Some(())
    }

    /// Whether the player is within `radius` of `place`, whatever is between them.
    fn is_within(&self, place: Point, radius: f64) -> bool {
        distance(self.at, place) <= radius + 1e-6 + self.leniency.max(-radius / 2.0)
    }

    /// Whether the player is within `radius` of `place`, with no obstacle between them.
    pub(super) fn can_touch(&self, place: Point, radius: f64) -> bool {
        self.is_within(place, radius)
            && !self.is_blocked(&self.obstacles, self.at, between(self.at, place, 0.9999))
    }

    /// Whether the player can reach an object at `place`. An obstacle that contains the object does not block it.
    pub(super) fn can_use(&self, place: Point, radius: f64) -> bool {
        let others = Vec::from_iter(self.obstacles.iter().copied().filter(|&rect| gap(rect, place) > 0.0));
        self.is_within(place, radius) && !self.is_blocked(&others, self.at, place)
    }

    /// Records one use of `id`, and fails if that exceeds `max_uses`.
    fn spend(&mut self, id: &str, max_uses: Option<u32>) -> Option<()> {
        self.done.push(id.into());
        (self.done.iter().filter(|used| *used == id).count() <= max_uses.unwrap_or(u32::MAX) as usize)
            .then_some(())
    }

    /// Takes the guard `id` down with a weapon of this `range`, or by hand if it is `None`. Returns the guard's index.
    fn take_down(&mut self, id: &str, range: Option<f64>) -> Option<usize> {
        let (rules, index) = (&self.def.rules, self.actors.iter().position(|actor| actor.guard.id == id)?);
        let actor = &self.actors[index];
        let (reach, angle_from_back) = (
            actor.guard.takedown_radius.unwrap_or(rules.takedown_radius),
            ((bearing(actor.at, self.at) - actor.heading).rem_euclid(360.0) - 180.0).abs(),
        );
        let is_behind = rules.takedown_arc.is_none_or(|arc| {
            (angle_from_back - arc / 2.0).to_radians() * distance(actor.at, self.at) <= self.leniency + 1e-6
        });
        let is_placed = match range {
            Some(range) => {
                self.is_within(actor.at, range) && !self.is_blocked(&self.opaque[0], self.at, actor.at)
            }
            None => reach > 0.0 && is_behind && self.can_touch(actor.at, reach),
        };
        (is_placed && actor.is_active && !actor.guard.invulnerable && !self.carrying).then_some(())?;
        self.actors[index].is_active = false;
        self.spend("a take-down", rules.max_takedowns).map(|()| index)
    }

    /// Puts a body into a hiding spot at `at`. Returns false if no spot there has room.
    fn hide(&mut self, at: Point) -> bool {
        let spots =
            self.def.hiding_spots.iter().enumerate().filter(|(_, spot)| gap(spot.rect.unwrap(), at) <= 1e-6);
        spots.into_iter().any(|(index, spot)| self.spend(&format!("spot {index}"), spot.capacity).is_some())
    }

    /// Uses the passage, door, item, switch or health pack with this id.
    fn use_object(&mut self, id: &String) -> Option<()> {
        let def = self.def;
        if let Some(passage) = def.passages.iter().find(|passage| passage.id == *id) {
            let mut directions = [[passage.from, passage.to], [passage.to, passage.from]]
                .into_iter()
                .take(if passage.kind == PassageKind::Drop { 1 } else { 2 });
            self.passing_to = Some(directions.find(|[entry, _]| self.can_use(*entry, passage.radius))?[1]);
            self.busy_until = self.time + passage.time;
            return (!self.carrying || passage.kind != PassageKind::Vent).then_some(());
        }
        if let Some(door) = def.doors.iter().find(|door| door.id == *id) {
            let has_a_handle = def.switches.iter().all(|switch| !switch.opens.contains(id));
            let is_unlocked = door.key.as_ref().map_or(has_a_handle, |key| self.done.contains(key));
            (is_unlocked && self.can_touch(nearest(door.area.rect?, self.at), door.radius)).then_some(())?;
        } else if let Some(item) = def.items.iter().find(|item| item.id == *id) {
            let (place, reach) =
                match self.actors.iter().find(|actor| item.carried_by.as_ref() == Some(&actor.guard.id)) {
                    Some(carrier) => (
                        (!carrier.is_active).then_some(carrier.at)?,
                        carrier.guard.takedown_radius.unwrap_or(def.rules.takedown_radius),
                    ),
                    None => (item.at?, 0.0),
                };
            self.can_use(place, item.radius.max(reach)).then_some(())?;
        } else if let Some(switch) = def.switches.iter().find(|switch| switch.id == *id) {
            self.can_use(switch.at, switch.radius).then_some(())?;
            self.done.extend(switch.opens.iter().chain(&switch.turns_off).cloned());
            self.actors
                .iter_mut()
                .for_each(|actor| actor.is_active &= !switch.turns_off.contains(&actor.guard.id));
        } else {
            let pack =
                def.health_packs.iter().find(|pack| pack.id == *id && self.can_use(pack.at, pack.radius))?;
            self.health = (self.health + pack.health).min(def.rules.combat.as_ref()?.health);
        }
        self.spend(id, Some(1))
    }
}
