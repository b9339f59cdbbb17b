//! Doors, items, switches, passages, health packs, distractions and triggers, all as one kind of thing: a
//! device, which the player sets off at a site if a fact holds, and which makes more facts hold.

use std::collections::{BTreeMap, HashMap};

use super::World;
use crate::format::{Action, Noise, PassageKind, PatrolStep, PlanStep};
use crate::geometry::{Segment, Vec2};
use crate::situation::Fact;

#[derive(Clone, Debug)]
pub struct Device {
    pub id: String,
    /// What it is called in a message, such as "door".
    pub noun: &'static str,
    /// What the player is said to do with it, such as "open".
    pub verb: &'static str,
    pub site: Site,
    pub radius: f64,
    /// The fact that it has been set off.
    pub fact: Fact,
    pub needs: Option<Fact>,
    /// Further facts that it brings about.
    pub grants: Vec<Fact>,
    pub effect: Effect,
    /// Whether a plan must set it off.
    pub is_required: bool,
}

/// Where a device is set off.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Site {
    Spot(Vec2),
    /// At the outline of the door with this index.
    Door(usize),
    /// By taking this guard down by hand, or where he has fallen otherwise.
    Guard(usize),
    /// By entering the area of the trigger with this index.
    Area(usize),
    /// Only by another device.
    Nowhere,
}

#[derive(Clone, Debug)]
pub enum Effect {
    None,
    Heal(f64),
    /// It can be used again and again.
    Convey {
        to: Vec2,
        time: f64,
        takes_bodies: bool,
    },
    /// Each guard in `scripts` does those steps, once or `for_good`. Any other may hear the noise.
    Lure {
        scripts: Vec<(usize, Vec<PatrolStep>)>,
        for_good: bool,
        noise: Option<(Vec2, Noise)>,
    },
}

impl Device {
    /// Whether a plan names it in a `distract` action, and not in a `use`.
    pub fn is_a_distraction(&self) -> bool {
        matches!(self.effect, Effect::Lure { for_good: false, .. })
    }
}

/// The doors come first. Every id in the level has been checked.
pub(super) fn compile(world: &World) -> Vec<Device> {
    let (def, first) = (&world.def, world.guards.len());
    let doors_and_items =
        def.doors.iter().map(|it| it.id.as_str()).chain(def.items.iter().map(|it| it.id.as_str()));
    let facts: HashMap<_, _> = doors_and_items.zip(first..).collect();
    let blank = |id: &str, noun, verb, site, radius| Device {
        id: id.into(),
        noun,
        verb,
        site,
        radius,
        fact: 0,
        needs: None,
        grants: Vec::new(),
        effect: Effect::None,
        is_required: false,
    };
    let scripts = |scripts: &BTreeMap<String, Vec<PatrolStep>>| {
        scripts.iter().filter_map(|(id, steps)| Some((world.guard_index(id)?, steps.clone()))).collect()
    };
    let mut devices = Vec::new();
    for (index, door) in def.doors.iter().enumerate() {
        let has_no_handle = door.key.is_none() && def.switches.iter().any(|it| it.opens.contains(&door.id));
        let site = if has_no_handle { Site::Nowhere } else { Site::Door(index) };
        devices.push(Device {
            needs: door.key.as_deref().map(|key| facts[key]),
            ..blank(&door.id, "door", "open", site, door.radius)
        });
    }
    for item in &def.items {
        let (site, radius) = match item.carried_by.as_deref().and_then(|id| world.guard_index(id)) {
            Some(guard) => (
                Site::Guard(guard),
                item.radius.max(def.guards[guard].takedown_radius.unwrap_or(def.rules.takedown_radius)),
            ),
            None => (item.at.map_or(Site::Nowhere, |at| Site::Spot(at.into())), item.radius),
        };
        devices
            .push(Device { is_required: item.required, ..blank(&item.id, "item", "pick up", site, radius) });
    }
    for switch in &def.switches {
        let turned_off = switch.turns_off.iter().filter_map(|id| world.guard_index(id));
        let grants = turned_off.chain(switch.opens.iter().map(|id| facts[id.as_str()])).collect();
        devices.push(Device {
            grants,
            ..blank(&switch.id, "switch", "flip", Site::Spot(switch.at.into()), switch.radius)
        });
    }
    for pack in &def.health_packs {
        devices.push(Device {
            effect: Effect::Heal(pack.health),
            ..blank(&pack.id, "health pack", "heal with", Site::Spot(pack.at.into()), pack.radius)
        });
    }
    for passage in &def.passages {
        let (noun, verb, ways) = match passage.kind {
            PassageKind::Stairs => ("stairs", "take", 2),
            PassageKind::Vent => ("vent", "crawl through", 2),
            PassageKind::Drop => ("drop", "jump down", 1),
        };
        for (from, to) in [(passage.from, passage.to), (passage.to, passage.from)].into_iter().take(ways) {
            let effect = Effect::Convey {
                to: to.into(),
                time: passage.time,
                takes_bodies: passage.kind != PassageKind::Vent,
            };
            devices.push(Device {
                effect,
                ..blank(&passage.id, noun, verb, Site::Spot(from.into()), passage.radius)
            });
        }
    }
    for lure in &def.distractions {
        let noise = lure.noise.clone().map(|noise| (lure.noise_at.unwrap_or(lure.at).into(), noise));
        let effect = Effect::Lure { scripts: scripts(&lure.responses), for_good: false, noise };
        devices.push(Device {
            effect,
            ..blank(&lure.id, "distraction", "set off", Site::Spot(lure.at.into()), lure.radius)
        });
    }
    for (index, trigger) in def.triggers.iter().enumerate() {
        let effect = Effect::Lure { scripts: scripts(&trigger.patrols), for_good: true, noise: None };
        devices.push(Device { effect, ..blank(&trigger.id, "trigger", "enter", Site::Area(index), 0.0) });
    }
    devices.iter_mut().zip(first..).for_each(|(device, fact)| device.fact = fact);
    devices
}

impl World {
    /// The device that `fact` says has been set off, if that is what it says.
    pub fn device_of(&self, fact: Fact) -> Option<&Device> {
        self.devices.get(fact.checked_sub(self.guards.len())?)
    }

    /// The fact that `guard` has left his routine.
    #[inline]
    pub fn disturbed(&self, guard: usize) -> Fact {
        self.guards.len() + self.devices.len() + guard
    }

    /// The guard whom `fact` says has left his routine, if that is what it says.
    pub fn disturbed_by(&self, fact: Fact) -> Option<usize> {
        fact.checked_sub(self.disturbed(0))
    }

    /// What every plan must bring about: the guards who must be down, then the items that must be had.
    pub fn demands(&self) -> impl Iterator<Item = Fact> {
        self.guards_to_clear().chain(self.devices.iter().filter(|it| it.is_required).map(|it| it.fact))
    }

    pub fn is_a_door(&self, fact: Fact) -> bool {
        (self.guards.len()..self.guards.len() + self.def.doors.len()).contains(&fact)
    }

    /// The items that `guard` carries.
    pub fn loot_of(&self, guard: usize) -> impl Iterator<Item = &Device> {
        self.devices.iter().filter(move |device| device.site == Site::Guard(guard))
    }

    /// Whether some switch turns `guard` off.
    pub fn has_a_switch(&self, guard: usize) -> bool {
        self.devices.iter().any(|device| device.grants.contains(&guard))
    }

    /// The ends and the time of each way through each passage, with its device.
    pub fn passages(&self) -> impl Iterator<Item = (&Device, [Vec2; 2], f64)> {
        self.devices.iter().filter_map(|device| match (device.site, &device.effect) {
            (Site::Spot(from), &Effect::Convey { to, time, .. }) => Some((device, [from, to], time)),
            _ => None,
        })
    }

    /// Whether the player goes into a passage at `step`, and so does not walk to the next.
    pub fn is_a_way_through(&self, step: &PlanStep) -> bool {
        matches!(&step.action, Some(Action::Use(id)) if self.def.passages.iter().any(|it| it.id == *id))
    }

    /// The triggers that `path` enters, each as the index of its device and the fraction at which it first does.
    #[inline]
    pub fn triggers_on(&self, path: Segment) -> impl Iterator<Item = (usize, f64)> {
        let (first, slack) = (self.devices.len() - self.def.triggers.len(), self.epsilon / 2.0);
        let path = self.pulled_inside(path);
        let near = self.triggers.indexed_near(path.extent().grown(slack));
        near.filter_map(move |(index, area)| Some((first + index, area.clip(path, slack).first()?.from)))
    }

    /// Whether a guard at `ear` hears a noise at `source`.
    pub fn is_in_earshot(&self, ear: Vec2, source: Vec2, noise: &Noise) -> bool {
        ear.distance(source) <= noise.earshot + self.epsilon && self.storey_at(ear) == self.storey_at(source)
    }

    /// Whether setting `device` off could take `guard` off his routine, wherever he then is.
    pub fn may_lure(&self, device: &Device, guard: usize) -> bool {
        let Effect::Lure { scripts, noise, .. } = &device.effect else { return false };
        scripts.iter().any(|(named, _)| *named == guard) || noise.is_some() && self.guards[guard].role.hears
    }

    /// Whether the player has anything to throw that `guard` could hear.
    pub fn may_lure_by_a_throw(&self, guard: usize) -> bool {
        self.guards[guard].role.hears && self.def.player.noisemakers.iter().any(|it| it.count > 0)
    }

    /// Whether anything could take `guard` off his routine.
    pub fn may_be_lured(&self, guard: usize) -> bool {
        self.may_lure_by_a_throw(guard) || self.devices.iter().any(|device| self.may_lure(device, guard))
    }
}
