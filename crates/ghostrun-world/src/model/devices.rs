//! Doors, items, switches, passages, health packs, distractions and triggers, all as one kind of thing: a
//! device, which the player sets off at a site if a fact holds, and which makes more facts hold.

use std::collections::{BTreeMap, HashMap};
use std::ops::Deref;

use super::{Fact, Sensors};
use crate::format::{Action, LevelDef, Noise, PassageKind, PatrolStep, PlanStep};
use crate::geometry::Vec2;
use crate::ids::{DeviceId, Id, IdVec, SensorId};
use crate::terrain::{Target, TargetKind};

#[derive(Clone, Debug)]
pub struct Device {
    /// Its place among the level's devices.
    pub id: DeviceId,
    /// Its `id` in the level file. The two directions of a passage share one name.
    pub name: String,
    /// What it is called in a message, such as "door".
    pub noun: &'static str,
    /// What the player is said to do with it, such as "open".
    pub verb: &'static str,
    pub site: Site,
    pub radius: f64,
    /// The item that the player must have to use it.
    pub key: Option<DeviceId>,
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
    /// At the outline of the device itself, which is a door.
    Door,
    /// By taking this guard down by hand, or where he has fallen otherwise.
    Guard(SensorId),
    /// By entering the area of the device, which is a trigger.
    Area,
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
        scripts: Vec<(SensorId, Vec<PatrolStep>)>,
        for_good: bool,
        noise: Option<(Vec2, Noise)>,
    },
}

impl Device {
    /// The fact that this device has been used.
    #[inline]
    pub fn fact(&self) -> Fact {
        Fact::Used(self.id)
    }

    /// What the player must reach to use this device, when the part of it that he uses is `at` this place.
    pub fn target(&self, at: Vec2) -> Target {
        let kind = match self.site {
            Site::Door => TargetKind::Door(self.id),
            _ if self.is_a_distraction() => TargetKind::Place,
            _ => TargetKind::Object,
        };
        Target { at, radius: self.radius, kind }
    }

    /// Whether using this device could take `guard` off his routine, wherever he then is. `hears` says whether
    /// that guard reacts to noises.
    pub fn may_lure(&self, guard: SensorId, hears: bool) -> bool {
        let Effect::Lure { scripts, noise, .. } = &self.effect else { return false };
        scripts.iter().any(|(named, _)| *named == guard) || noise.is_some() && hears
    }

    /// Whether a plan names it in a `distract` action, and not in a `use`.
    pub fn is_a_distraction(&self) -> bool {
        matches!(self.effect, Effect::Lure { for_good: false, .. })
    }
}

/// The doors come first, then the items. Every id in the level has been validated.
fn compile_list(def: &LevelDef, sensors: &Sensors) -> IdVec<DeviceId, Device> {
    let doors_and_items =
        def.doors.iter().map(|it| it.id.as_str()).chain(def.items.iter().map(|it| it.id.as_str()));
    let by_name: HashMap<_, _> = doors_and_items.zip((0..).map(DeviceId::from_index)).collect();
    let blank = |id: &str, noun, verb, site, radius| Device {
        // The real ids are filled in at the end.
        id: DeviceId::from_index(0),
        name: id.into(),
        noun,
        verb,
        site,
        radius,
        key: None,
        grants: Vec::new(),
        effect: Effect::None,
        is_required: false,
    };
    let scripts = |scripts: &BTreeMap<String, Vec<PatrolStep>>| {
        scripts.iter().filter_map(|(id, steps)| Some((sensors.find(id)?, steps.clone()))).collect()
    };
    let mut devices = Vec::new();
    for door in &def.doors {
        let has_no_handle = door.key.is_none() && def.switches.iter().any(|it| it.opens.contains(&door.id));
        let site = if has_no_handle { Site::Nowhere } else { Site::Door };
        devices.push(Device {
            key: door.key.as_deref().map(|key| by_name[key]),
            ..blank(&door.id, "door", "open", site, door.radius)
        });
    }
    for item in &def.items {
        let (site, radius) = match item.carried_by.as_deref().and_then(|id| sensors.find(id)) {
            Some(guard) => (
                Site::Guard(guard),
                item.radius
                    .max(def.guards[guard.index()].takedown_radius.unwrap_or(def.rules.takedown_radius)),
            ),
            None => (item.at.map_or(Site::Nowhere, |at| Site::Spot(at.into())), item.radius),
        };
        devices
            .push(Device { is_required: item.required, ..blank(&item.id, "item", "pick up", site, radius) });
    }
    for switch in &def.switches {
        let turned_off = switch.turns_off.iter().filter_map(|id| sensors.find(id));
        let grants = turned_off
            .map(Fact::Down)
            .chain(switch.opens.iter().map(|id| Fact::Used(by_name[id.as_str()])))
            .collect();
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
    for trigger in &def.triggers {
        let effect = Effect::Lure { scripts: scripts(&trigger.patrols), for_good: true, noise: None };
        devices.push(Device { effect, ..blank(&trigger.id, "trigger", "enter", Site::Area, 0.0) });
    }
    devices
        .into_iter()
        .enumerate()
        .map(|(index, device)| Device { id: DeviceId::from_index(index), ..device })
        .collect()
}

/// The devices of a level. It dereferences to the list of them.
#[derive(Debug, Default)]
pub struct Devices {
    all: IdVec<DeviceId, Device>,
    door_count: usize,
    triggers: Vec<DeviceId>,
}

impl Deref for Devices {
    type Target = IdVec<DeviceId, Device>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.all
    }
}

impl Devices {
    pub(super) fn compile(def: &LevelDef, sensors: &Sensors) -> Self {
        let all = compile_list(def, sensors);
        let triggers =
            all.iter().filter(|device| device.site == Site::Area).map(|device| device.id).collect();
        Self { all, door_count: def.doors.len(), triggers }
    }

    /// The doors, in the level file's order.
    pub fn doors(&self) -> impl Iterator<Item = &Device> + Clone {
        self.all.iter().take(self.door_count)
    }

    /// Whether `device` is a door.
    #[inline]
    pub fn is_a_door(&self, device: DeviceId) -> bool {
        device.index() < self.door_count
    }

    /// The triggers, in the level file's order.
    #[inline]
    pub fn triggers(&self) -> &[DeviceId] {
        &self.triggers
    }

    /// The items that `guard` carries.
    pub fn carried_by(&self, guard: SensorId) -> impl Iterator<Item = &Device> {
        self.all.iter().filter(move |device| device.site == Site::Guard(guard))
    }

    /// Whether some switch turns `sensor` off.
    pub fn can_turn_off(&self, sensor: SensorId) -> bool {
        self.all.iter().any(|device| device.grants.contains(&Fact::Down(sensor)))
    }

    /// Each direction of each passage: its device, its entrance and its exit, and the seconds that it takes.
    pub fn passages(&self) -> impl Iterator<Item = (&Device, [Vec2; 2], f64)> {
        self.all.iter().filter_map(|device| match (device.site, &device.effect) {
            (Site::Spot(from), &Effect::Convey { to, time, .. }) => Some((device, [from, to], time)),
            _ => None,
        })
    }

    /// Whether the player goes into a passage at `step`, and so does not walk to the next step.
    pub fn enters_passage(&self, step: &PlanStep) -> bool {
        matches!(&step.action, Some(Action::Use(name)) if self.passages().any(|(device, ..)| device.name == *name))
    }
}
