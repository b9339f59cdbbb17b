//! Doors, items, switches, passages, health packs, distractions and triggers, all compiled into one kind of thing.
//!
//! A *device* is used at a site, may need a key, and makes facts true. The verifier, the solver and the proofs can
//! therefore treat all of these objects alike.

use std::collections::{BTreeMap, HashMap};
use std::ops::Deref;

use super::{Fact, Sensors};
use crate::format::{Action, LevelDef, Noise, PassageKind, PatrolStep, PlanStep};
use crate::geometry::Vec2;
use crate::ids::{DeviceId, Id, IdVec, SensorId};
use crate::terrain::{Target, TargetKind};

/// Something that the player can use or set off.
#[derive(Clone, Debug)]
pub struct Device {
    /// The device's index in the level's list of devices.
    pub id: DeviceId,
    /// The device's `id` in the level file. The two directions of a passage share one name.
    pub name: String,
    /// What a message calls the device, such as "door".
    pub noun: &'static str,
    /// What a message says that the player does with the device, such as "open".
    pub verb: &'static str,
    /// Where the device is used.
    pub site: Site,
    /// How near to the site the player must be.
    pub radius: f64,
    /// The item that the player must have in order to use the device.
    pub key: Option<DeviceId>,
    /// The facts that using the device makes true, besides its own [`Device::fact`].
    pub grants: Vec<Fact>,
    /// What else using the device does.
    pub effect: Effect,
    /// Whether every plan must use the device.
    pub is_required: bool,
}

/// Where a device is used.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Site {
    /// At this point.
    Spot(Vec2),
    /// At the outline of the device itself, which is a door.
    Door,
    /// The device is an item that this guard carries. The player gets it by taking the guard down by hand, or picks
    /// it up where the guard fell to a shot or in a fight.
    Guard(SensorId),
    /// The device is a trigger, which goes off when the player enters its area.
    Area,
    /// The player cannot use the device directly. Only another device sets it off.
    Nowhere,
}

/// What using a device does, besides making facts true.
#[derive(Clone, Debug)]
pub enum Effect {
    /// Nothing more.
    None,
    /// Gives the player back this much health.
    Heal(f64),
    /// Moves the player through a passage. Unlike other devices, a passage can be used any number of times.
    Passage {
        /// Where the player comes out.
        to: Vec2,
        /// How many seconds the passage takes.
        time: f64,
        /// Whether the player can pass while carrying a body.
        takes_bodies: bool,
    },
    /// Takes guards off their routines.
    Lure {
        /// The guards who have a scripted response, each with the steps that he does.
        scripts: Vec<(SensorId, Vec<PatrolStep>)>,
        /// Whether a script replaces the guard's patrol. Otherwise the guard does it once and then patrols again.
        is_permanent: bool,
        /// A noise and its position. Guards who have no script may hear it.
        noise: Option<(Vec2, Noise)>,
    },
}

impl Device {
    /// The fact that this device has been used.
    #[inline]
    pub fn fact(&self) -> Fact {
        Fact::Used(self.id)
    }

    /// What the player must reach to use this device. `at` is the point of the device that the player reaches for.
    pub fn target(&self, at: Vec2) -> Target {
        let kind = match self.site {
            Site::Door => TargetKind::Door(self.id),
            _ if self.is_a_distraction() => TargetKind::Place,
            _ => TargetKind::Object,
        };
        Target { at, radius: self.radius, kind }
    }

    /// Whether using this device could take `guard` off his routine, wherever he then is. `hears` says whether that
    /// guard reacts to noises.
    pub fn may_lure(&self, guard: SensorId, hears: bool) -> bool {
        let Effect::Lure { scripts, noise, .. } = &self.effect else { return false };
        scripts.iter().any(|(named, _)| *named == guard) || noise.is_some() && hears
    }

    /// Whether a plan names this device in a `distract` action, and not in a `use`.
    pub fn is_a_distraction(&self) -> bool {
        matches!(self.effect, Effect::Lure { is_permanent: false, .. })
    }
}

/// Compiles every device, with the doors first and the items second. The ids in `def` must have been validated.
fn compile_list(def: &LevelDef, sensors: &Sensors) -> IdVec<DeviceId, Device> {
    let doors_and_items =
        def.doors.iter().map(|it| it.id.as_str()).chain(def.items.iter().map(|it| it.id.as_str()));
    let by_name: HashMap<_, _> = doors_and_items.zip((0..).map(DeviceId::from_index)).collect();
    let basic = |id: &str, noun, verb, site, radius| Device {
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
            ..basic(&door.id, "door", "open", site, door.radius)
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
            .push(Device { is_required: item.required, ..basic(&item.id, "item", "pick up", site, radius) });
    }
    for switch in &def.switches {
        let turned_off = switch.turns_off.iter().filter_map(|id| sensors.find(id));
        let grants = turned_off
            .map(Fact::Down)
            .chain(switch.opens.iter().map(|id| Fact::Used(by_name[id.as_str()])))
            .collect();
        devices.push(Device {
            grants,
            ..basic(&switch.id, "switch", "flip", Site::Spot(switch.at.into()), switch.radius)
        });
    }
    for pack in &def.health_packs {
        devices.push(Device {
            effect: Effect::Heal(pack.health),
            ..basic(&pack.id, "health pack", "heal with", Site::Spot(pack.at.into()), pack.radius)
        });
    }
    for passage in &def.passages {
        let (noun, verb, directions) = match passage.kind {
            PassageKind::Stairs => ("stairs", "take", 2),
            PassageKind::Vent => ("vent", "crawl through", 2),
            PassageKind::Drop => ("drop", "jump down", 1),
        };
        for (from, to) in
            [(passage.from, passage.to), (passage.to, passage.from)].into_iter().take(directions)
        {
            let effect = Effect::Passage {
                to: to.into(),
                time: passage.time,
                takes_bodies: passage.kind != PassageKind::Vent,
            };
            devices.push(Device {
                effect,
                ..basic(&passage.id, noun, verb, Site::Spot(from.into()), passage.radius)
            });
        }
    }
    for lure in &def.distractions {
        let noise = lure.noise.clone().map(|noise| (lure.noise_at.unwrap_or(lure.at).into(), noise));
        let effect = Effect::Lure { scripts: scripts(&lure.responses), is_permanent: false, noise };
        devices.push(Device {
            effect,
            ..basic(&lure.id, "distraction", "set off", Site::Spot(lure.at.into()), lure.radius)
        });
    }
    for trigger in &def.triggers {
        let effect = Effect::Lure { scripts: scripts(&trigger.patrols), is_permanent: true, noise: None };
        devices.push(Device { effect, ..basic(&trigger.id, "trigger", "enter", Site::Area, 0.0) });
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
            (Site::Spot(from), &Effect::Passage { to, time, .. }) => Some((device, [from, to], time)),
            _ => None,
        })
    }

    /// Whether the player goes into a passage at `step`, and so does not walk to the next step.
    pub fn enters_passage(&self, step: &PlanStep) -> bool {
        matches!(&step.action, Some(Action::Use(name)) if self.passages().any(|(device, ..)| device.name == *name))
    }
}
