//! The *props* of a level, which are the things that its optional rules add: doors, items, lasers, dark areas and the
//! like. They are listed once, here, so that a picture, its legend and the viewer all draw them alike. So are the
//! other details that those three share.

use ghostrun_world::geometry::{Rect, Segment, Vec2};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::{Fact, Sensor, World};
use ghostrun_world::senses::{Sense, SenseKind};
use ghostrun_world::terrain::{Region, Target};
use ghostrun_world::{Level, PassageKind, Point};

use crate::canvas::shortened;

/// An id on a map is cut short after this many characters.
pub const MAX_NAME_LENGTH: usize = 16;

/// How one kind of thing is drawn.
#[derive(Clone, Copy, PartialEq)]
pub struct Style {
    /// The CSS classes.
    pub class: &'static str,
    /// The text in the legend. It is empty for a thing that the legend leaves out.
    pub label: &'static str,
    /// The thing's symbol, if it has one, as SVG path data in pixels around the origin.
    pub glyph: Option<&'static str>,
}

/// The geometry of a prop, in the level's coordinates.
pub enum Figure {
    /// A polygon.
    Area(Vec<Vec2>),
    Line(Segment),
    /// A point, which is shown by a glyph.
    Spot(Vec2),
    /// Only the prop's name is drawn, below and to the right of this point.
    Caption(Vec2),
}

impl Figure {
    /// The point at which the prop's glyph and name go.
    pub fn anchor(&self) -> Vec2 {
        match self {
            Self::Area(corners) => Rect::enclosing(corners.iter().copied()).centre(),
            Self::Line(line) => line.at(0.5),
            Self::Spot(at) | Self::Caption(at) => *at,
        }
    }
}

/// One thing to draw.
pub struct Prop<'a> {
    pub style: Style,
    pub figure: Figure,
    /// The prop's id in the level file, if it is shown.
    pub name: Option<&'a str>,
    /// The fact that holds once the prop is open, off or used up. `None` for a prop that never changes.
    pub spent_by: Option<Fact>,
}

const fn plain(class: &'static str, label: &'static str) -> Style {
    Style { class, label, glyph: None }
}

const fn with_glyph(class: &'static str, label: &'static str, glyph: &'static str) -> Style {
    Style { class, label, glyph: Some(glyph) }
}

const KEY: Style =
    with_glyph("item", "Key or item", "M-8,0a4,4 0 1 1 7.7,1.5H3V5H5V1.5H6V5H8V-1.5H-.3A4,4 0 0 0 -8,0Z");
const REQUIRED_ITEM: Style = with_glyph(
    "item",
    "Item that must be had",
    "M0,-9L2.6,-3.2L8.6,-2.8L4,1.4L5.3,7.3L0,4.2L-5.3,7.3L-4,1.4L-8.6,-2.8L-2.6,-3.2Z",
);
pub const LOOT: Style = with_glyph("item", "Loot", "M-3.5,-4H3.5L6,-1L0,5.5L-6,-1Z");
const SWITCH: Style = with_glyph("switch", "Switch", "M2,-9L-6,1.5H-1L-2,9L6,-1.5H1Z");
const HEALTH_PACK: Style = with_glyph("pack", "Health pack", "M-2.5,-7h5v4.5H7v5H2.5V7h-5V2.5H-7v-5h4.5Z");
const DISTRACTION: Style = with_glyph("lure", "Distraction", "M-7,-3H-3L3,-8V8L-3,3H-7ZM5,-3L8,-5V5L5,3Z");
const EXIT: Style = with_glyph(
    "goal",
    "Another exit",
    "M-8,0a8,8 0 1 0 16,0a8,8 0 1 0 -16,0M-3,0a3,3 0 1 0 6,0a3,3 0 1 0 -6,0",
);
const STAIRS: Style = with_glyph("way", "Stairs", "M-7,7V2H-2V-2.5H2.5V-7H7V7Z");
const VENT: Style = with_glyph("way", "Vent", "M-7,-6H7V-3H-7ZM-7,-1.5H7V1.5H-7ZM-7,3H7V6H-7Z");
const DROP: Style = with_glyph("way", "One-way drop", "M-3,-8H3V0H7L0,8L-7,0H-3Z");

/// The symbols of objects, for an editor that draws a level from its text. The result is a JSON object, whose values
/// are SVG path data in pixels around the origin. Each key is a list of the level file, such as `switches`, or one of
/// the variants `prize` (a required item), `loot`, `vent` and `drop`.
pub fn glyphs() -> serde_json::Value {
    let styles = [
        ("items", KEY),
        ("prize", REQUIRED_ITEM),
        ("loot", LOOT),
        ("switches", SWITCH),
        ("health_packs", HEALTH_PACK),
        ("distractions", DISTRACTION),
        ("exits", EXIT),
        ("passages", STAIRS),
        ("vent", VENT),
        ("drop", DROP),
    ];
    styles.into_iter().map(|(name, style)| (name, style.glyph)).collect()
}

/// Every prop of `level` in drawing order, so that later ones lie on top.
pub fn props(level: &Level) -> Vec<Prop<'_>> {
    let mut list = PropList { level, props: Vec::new() };
    list.add_areas();
    list.add_lines_and_captions();
    list.add_spots();
    list.props
}

struct PropList<'a> {
    level: &'a Level,
    props: Vec<Prop<'a>>,
}

impl<'a> PropList<'a> {
    /// Adds a prop that never changes.
    fn add(&mut self, style: Style, figure: Figure, name: Option<&'a str>) {
        self.props.push(Prop { style, figure, name, spent_by: None });
    }

    /// Adds a prop that changes when the player uses it. `noun` is what its device is called in messages, which tells
    /// apart devices of different kinds that have the same `id`.
    fn add_device(&mut self, style: Style, figure: Figure, id: &'a str, noun: &str) {
        let device =
            World::of(self.level).devices().iter().find(|device| device.name == id && device.noun == noun);
        self.props.push(Prop { style, figure, name: Some(id), spent_by: device.map(|device| device.fact()) });
    }

    fn add_region(&mut self, style: Style, region: &Region) {
        areas(region).for_each(|area| self.add(style, area, None));
    }

    fn add_areas(&mut self) {
        let def = self.level.def();
        let terrain = World::of(self.level).terrain();
        let occluders = terrain.occluders();
        self.add_region(plain("dark", "Dark: shortens sight"), &occluders.dark);
        self.add_region(plain("noisy", "Noisy floor"), &occluders.noisy_floors);
        for (area, trigger) in areas(terrain.triggers()).zip(&def.triggers) {
            self.add_device(plain("trigger", "Trigger: changes patrols"), area, &trigger.id, "trigger");
        }
        self.add_region(plain("screen", "Screen: blocks sight only"), &occluders.screens);
        self.add_region(plain("low", "Low wall: hides a crouching player"), &occluders.low_walls);
        for (area, door) in areas(terrain.doors().region()).zip(&def.doors) {
            self.add_device(plain("door", "Door"), area, &door.id, "door");
        }
    }

    fn add_lines_and_captions(&mut self) {
        let def = self.level.def();
        let line = |from: Point, to: Point| Figure::Line(Segment::new(from.into(), to.into()));
        for laser in &def.lasers {
            let is_timed = laser.on.is_some();
            self.props.push(Prop {
                style: if is_timed { plain("laser timed", "Timed laser") } else { plain("laser", "Laser") },
                figure: line(laser.from, laser.to),
                name: Some(&laser.id),
                spent_by: World::of(self.level).sensors().find(&laser.id).map(Fact::Down),
            });
        }
        for passage in &def.passages {
            self.add(plain("link", "Where a passage leads"), line(passage.from, passage.to), None);
        }
        for floor in &def.floors {
            let [.., top_left] = Rect::from_corners(floor.bounds).corners();
            self.add(plain("storey", ""), Figure::Caption(top_left), Some(&floor.id));
        }
    }

    fn add_spots(&mut self) {
        let def = self.level.def();
        let spot = |at: Point| Figure::Spot(at.into());
        for exit in &def.exits {
            self.add(EXIT, spot(exit.at), None);
        }
        for passage in &def.passages {
            let (style, entrances) = match passage.kind {
                PassageKind::Drop => (DROP, &[passage.from][..]),
                PassageKind::Vent => (VENT, &[passage.from, passage.to][..]),
                _ => (STAIRS, &[passage.from, passage.to][..]),
            };
            entrances.iter().for_each(|&at| self.add(style, spot(at), Some(&passage.id)));
        }
        for item in &def.items {
            // An item with no place is carried by a guard, and is named in his badge.
            if let Some(at) = item.at {
                self.add_device(if item.required { REQUIRED_ITEM } else { KEY }, spot(at), &item.id, "item");
            }
        }
        for at in def.loot() {
            self.add(LOOT, spot(at), None);
        }
        for switch in &def.switches {
            self.add_device(SWITCH, spot(switch.at), &switch.id, "switch");
        }
        for pack in &def.health_packs {
            self.add_device(HEALTH_PACK, spot(pack.at), &pack.id, "health pack");
        }
        for distraction in &def.distractions {
            self.add_device(DISTRACTION, spot(distraction.at), &distraction.id, "distraction");
        }
    }
}

fn areas(region: &Region) -> impl Iterator<Item = Figure> {
    region.polygons().iter().map(|polygon| Figure::Area(polygon.corners().to_vec()))
}

/// The text beside a guard, such as `ann (target, has brass key)`.
pub fn guard_badge(world: &World, guard: SensorId) -> String {
    let mut notes = Vec::new();
    if world.sensor(guard).traits.is_target {
        notes.push("target".to_owned());
    }
    for item in world.devices().carried_by(guard).take(2) {
        notes.push(format!("has {}", shortened(&item.name, MAX_NAME_LENGTH)));
    }
    let name = shortened(world.sensors().name(guard), MAX_NAME_LENGTH);
    if notes.is_empty() { name } else { format!("{name} ({})", notes.join(", ")) }
}

/// How the area of a sense is drawn, or `None` if it is not.
pub fn sense_style(kind: SenseKind) -> Option<Style> {
    match kind {
        SenseKind::Sight => Some(plain("cone", "What is seen at t = 0")),
        SenseKind::FarSight => Some(plain("cone far", "Far cone: misses a crouching player")),
        SenseKind::Smell => Some(plain("smell", "Smell: ignores cover")),
        SenseKind::Proximity => Some(plain("bulk proximity", "Noticed at once, through walls")),
        SenseKind::Touch => Some(plain("bulk", "Where the player bumps into a guard")),
        SenseKind::Hearing | SenseKind::Beam => None,
    }
}

/// The opacity of `sense`. Cones that nearly coincide stand for one area, such as a cone that is grown by the player's
/// shape, so together they get the tone of one.
pub fn sense_opacity(sensor: &Sensor, sense: &Sense) -> f64 {
    let coincides = |other: &&Sense| {
        let gap = other.cone.pivot.distance(sense.cone.pivot) + (other.cone.range - sense.cone.range).abs();
        (other.kind, other.aim) == (sense.kind, sense.aim)
            && other.cone.pivot != sense.cone.pivot
            && gap < sense.cone.range / 2.0
    };
    1.0 / (1 + sensor.senses().filter(coincides).count()) as f64
}

/// The radius with which `exit` is drawn. It is 0 for an exit that covers the whole level, which would only tint it.
pub fn drawn_radius(world: &World, exit: &Target) -> f64 {
    let covers_the_level =
        world.bounds().corners().iter().all(|corner| corner.distance(exit.at) <= exit.radius);
    if covers_the_level { 0.0 } else { exit.radius }
}
