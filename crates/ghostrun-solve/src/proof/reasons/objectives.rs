//! Finds the objective that a flood missed, and follows the keys, switches and carriers that it depends on.

use ghostrun_world::ids::DeviceId;
use ghostrun_world::model::{Fact, Site};
use ghostrun_world::text::{listed, number};

use super::case::Case;
use super::frontier::Destination;
use super::words::{self, Clauses, because, describe_requirement};
use crate::proof::layer::{Act, cost_of_fight};

impl Case<'_, '_> {
    /// Why the level cannot be finished.
    pub fn why_unfinished(&mut self) -> Clauses {
        let world = self.world;
        let required: Vec<_> = world.required_facts().collect();
        if let Some(clause) = self.lack_of_health() {
            return vec![clause];
        }
        match required.iter().find(|&&fact| !self.may_have(&[fact])) {
            Some(&Fact::Used(item)) => return self.why_unused(item),
            Some(&Fact::Down(guard)) => {
                return because(describe_requirement(world, guard), self.why_standing(guard));
            }
            _ => {}
        }
        let errands = required.iter().filter(|&&fact| !self.layers.iter().all(|it| it.may.contains(fact)));
        let errands = listed(errands.filter_map(|&fact| match fact {
            Fact::Used(item) => Some(format!("take {}", words::device(world, world.device(item)))),
            _ => fact.down().map(|guard| format!("take down {}", world.sensors().describe(guard))),
        }));
        if errands.is_empty() {
            return self.why_unreached(&[], Destination::Exit);
        }
        let rest = match self.may_have(&required) {
            true => self.why_unreached(&required, Destination::Exit),
            false => self.why_not_all(&required),
        };
        because(format!("the player cannot {errands} and then get away"), rest)
    }

    /// What keeps the player from bringing about all of `required`, although he might manage each.
    fn why_not_all(&mut self, required: &[Fact]) -> Clauses {
        let progress = |facts: &[Fact]| self.may_have(facts);
        let done = (0..required.len()).rfind(|&count| progress(&required[..count])).unwrap_or(0);
        let (limit, time_limit) = (self.takedown_limit(), self.time_limit());
        match (required.get(done), limit, time_limit) {
            (_, Some(limit), _) => vec![limit],
            (.., Some(limit)) => vec![format!("the time limit is {} s", number(limit))],
            (Some(&Fact::Used(item)), ..) if matches!(self.world.device(item).site, Site::Spot(_)) => {
                self.why_unreached(&required[..done], Destination::Device(item))
            }
            _ => Vec::new(),
        }
    }

    /// Says that fights cost too much, if the player's wounds ever kept him from one that he could otherwise win.
    fn lack_of_health(&self) -> Option<String> {
        let (world, combat) = (self.world, self.world.rules().combat.as_ref()?);
        let is_beatable = |&guard: &_| world.sensor(guard).traits.can_be_beaten(world.rules().max_detection);
        let foes = self.model.abstraction.tracked.down().iter().filter(is_beatable).collect::<Vec<_>>();
        let is_too_weak = self.flood.states.layers.iter().any(|info| {
            foes.iter()
                .any(|&it| !info.layer.may.contains(Fact::Down(it)) && !info.acts.contains(&Act::Fight(it)))
        });
        is_too_weak.then(|| {
            format!(
                "the player cannot get through on a health of {}: fighting {} costs at least {}",
                number(combat.health),
                words::guards(world, &foes),
                listed(foes.iter().map(|&guard| number(cost_of_fight(world, guard))))
            )
        })
    }

    /// Why the player never gets to use `device`.
    pub fn why_unused(&mut self, device: DeviceId) -> Clauses {
        let (world, device) = (self.world, self.world.device(device));
        if !self.turn_to(device.fact()) {
            return Vec::new();
        }
        match device.site {
            Site::Guard(guard) => {
                let carrier = world.sensors().describe(guard);
                because(
                    format!("{carrier} carries {}", words::device(world, device)),
                    self.why_standing(guard),
                )
            }
            Site::Nowhere => Vec::new(),
            _ => self.why_unreached(&[], Destination::Device(device.id)),
        }
    }

    /// What `door` needs, as a relative clause, and why the player does not bring that to it. `destination` lies behind
    /// the door.
    pub fn why_shut(&mut self, door: DeviceId, destination: Destination) -> (String, Clauses) {
        let (world, door) = (self.world, self.world.device(door));
        let switches = self.switches_for(door.fact());
        if switches.is_empty() && door.radius <= world.player().radius {
            let (own, players) = (number(door.radius), words::player_radius(world));
            return (format!(", whose radius of {own} is no more than {players}"), Vec::new());
        }
        // Each opener comes with its noun, and with the fact that holds once the player has used it.
        let key = door.key.map(|key| (key, "key", Fact::Used(key)));
        let openers: Vec<_> =
            key.into_iter().chain(switches.iter().map(|&switch| (switch, "switch", door.fact()))).collect();
        if openers.is_empty() {
            return (String::new(), Vec::new());
        }
        let names =
            openers.iter().map(|&(opener, noun, _)| match destination == Destination::Device(opener) {
                true => format!("that {noun}"),
                false => words::device(world, world.device(opener)),
            });
        let need = format!(", which needs {}", Vec::from_iter(names).join(" or "));
        let rest = match openers.iter().find(|&&(.., had)| self.may_have(&[had])) {
            None => openers.iter().flat_map(|&(opener, ..)| self.why_unused(opener)).collect(),
            Some(&(opener, _, had)) if self.turn_to(door.fact()) => {
                let name = words::device(world, world.device(opener));
                let way_back = self.why_unreached(&[had], Destination::Device(door.id));
                because(format!("the player cannot get from {name} through that door"), way_back)
            }
            Some(_) => Vec::new(),
        };
        (need, rest)
    }

    /// The switches that bring about `fact`.
    pub fn switches_for(&self, fact: Fact) -> Vec<DeviceId> {
        self.world.devices().iter().filter(|device| device.grants.contains(&fact)).map(|it| it.id).collect()
    }
}
