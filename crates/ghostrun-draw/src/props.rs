//! The things of the optional rules, as the picture, its legend and the viewer all draw them.

use ghostrun_world::geometry::{Rect, Segment, Vec2};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::{Fact, World};
use ghostrun_world::senses::SenseKind;
use ghostrun_world::terrain::Region;
use ghostrun_world::{Level, PassageKind, Point};

/// How one kind of thing is drawn. A glyph is an SVG path, in pixels around the origin.
#[derive(Clone, Copy, PartialEq)]
pub struct Kind {
    pub class: &'static str,
    pub label: &'static str,
    pub glyph: Option<&'static str>,
}

pub enum Figure {
    Area(Vec<Vec2>),
    Line(Segment),
    Spot(Vec2),
    /// Its name alone, to the right of this and below.
    Caption(Vec2),
}

pub struct Prop<'w> {
    pub kind: Kind,
    pub figure: Figure,
    pub name: Option<&'w str>,
    /// Once this holds it is open, off or used up.
    pub spent_by: Option<Fact>,
}

const fn plain(class: &'static str, label: &'static str) -> Kind {
    Kind { class, label, glyph: None }
}

const fn glyph(class: &'static str, label: &'static str, glyph: &'static str) -> Kind {
    Kind { class, label, glyph: Some(glyph) }
}

const KEY: Kind =
    glyph("item", "Key or item", "M-8,0a4,4 0 1 1 7.7,1.5H3V5H5V1.5H6V5H8V-1.5H-.3A4,4 0 0 0 -8,0Z");
const PRIZE: Kind = glyph(
    "item",
    "Item that must be had",
    "M0,-9L2.6,-3.2L8.6,-2.8L4,1.4L5.3,7.3L0,4.2L-5.3,7.3L-4,1.4L-8.6,-2.8L-2.6,-3.2Z",
);
pub const LOOT: Kind = glyph("item", "Loot", "M-3.5,-4H3.5L6,-1L0,5.5L-6,-1Z");
const SWITCH: Kind = glyph("switch", "Switch", "M2,-9L-6,1.5H-1L-2,9L6,-1.5H1Z");
const PACK: Kind = glyph("pack", "Health pack", "M-2.5,-7h5v4.5H7v5H2.5V7h-5V2.5H-7v-5h4.5Z");
const LURE: Kind = glyph("lure", "Distraction", "M-7,-3H-3L3,-8V8L-3,3H-7ZM5,-3L8,-5V5L5,3Z");
const EXIT: Kind =
    glyph("goal", "Another exit", "M-8,0a8,8 0 1 0 16,0a8,8 0 1 0 -16,0M-3,0a3,3 0 1 0 6,0a3,3 0 1 0 -6,0");
const STAIRS: Kind = glyph("way", "Stairs", "M-7,7V2H-2V-2.5H2.5V-7H7V7Z");
const VENT: Kind = glyph("way", "Vent", "M-7,-6H7V-3H-7ZM-7,-1.5H7V1.5H-7ZM-7,3H7V6H-7Z");
const DROP: Kind = glyph("way", "One-way drop", "M-3,-8H3V0H7L0,8L-7,0H-3Z");

/// For the editor, which draws things from a level's text: each by its list in the file, or else by its kind.
pub fn glyphs() -> serde_json::Value {
    let kinds = [
        ("items", KEY),
        ("prize", PRIZE),
        ("loot", LOOT),
        ("switches", SWITCH),
        ("health_packs", PACK),
        ("distractions", LURE),
        ("exits", EXIT),
        ("passages", STAIRS),
        ("vent", VENT),
        ("drop", DROP),
    ];
    kinds.into_iter().map(|(name, kind)| (name, kind.glyph)).collect()
}

/// From the bottom of the picture to the top.
pub fn props(level: &Level) -> Vec<Prop<'_>> {
    let (def, world) = (level.def(), World::of(level));
    let (occluders, mut props) = (world.occluders(), Vec::new());
    let fact_of = |id: &str, noun: &str| {
        world.devices().iter().find(|it| it.name == id && it.noun == noun).map(|it| it.fact())
    };
    let mut areas = |kind, region: &Region, ids: Vec<_>| {
        let ids = ids.into_iter().chain(std::iter::repeat((None, None)));
        let area = |corners: &[Vec2]| Figure::Area(corners.to_vec());
        props.extend(region.polygons().iter().zip(ids).map(|(it, (name, spent_by))| Prop {
            kind,
            figure: area(it.corners()),
            name,
            spent_by,
        }));
    };
    areas(plain("dark", "Dark: shortens sight"), &occluders.dark, Vec::new());
    areas(plain("noisy", "Noisy floor"), &occluders.noisy_floors, Vec::new());
    areas(
        plain("trigger", "Trigger: changes patrols"),
        world.terrain().triggers(),
        def.triggers.iter().map(|it| (Some(&*it.id), fact_of(&it.id, "trigger"))).collect(),
    );
    areas(plain("screen", "Screen: blocks sight only"), &occluders.screens, Vec::new());
    areas(plain("low", "Low wall: hides a crouching player"), &occluders.low_walls, Vec::new());
    areas(
        plain("door", "Door"),
        world.terrain().doors().region(),
        def.doors.iter().map(|it| (Some(&*it.id), fact_of(&it.id, "door"))).collect(),
    );

    let line = |from: Point, to: Point| Figure::Line(Segment::new(from.into(), to.into()));
    for laser in &def.lasers {
        let kind =
            if laser.on.is_some() { plain("laser timed", "Timed laser") } else { plain("laser", "Laser") };
        props.push(Prop {
            kind,
            figure: line(laser.from, laser.to),
            name: Some(&laser.id),
            spent_by: world.sensors().find(&laser.id).map(Fact::Down),
        });
    }
    props.extend(def.passages.iter().map(|it| Prop {
        kind: plain("link", "Where a passage leads"),
        figure: line(it.from, it.to),
        name: None,
        spent_by: None,
    }));
    for floor in &def.floors {
        let corner = Rect::from_corners(floor.bounds).corners()[3];
        props.push(Prop {
            kind: plain("storey", ""),
            figure: Figure::Caption(corner),
            name: Some(&floor.id),
            spent_by: None,
        });
    }

    let mut spot = |kind, at: Point, name, spent_by| {
        props.push(Prop { kind, figure: Figure::Spot(at.into()), name, spent_by })
    };
    def.exits.iter().for_each(|exit| spot(EXIT, exit.at, None, None));
    for passage in &def.passages {
        let (kind, ends) = match passage.kind {
            PassageKind::Drop => (DROP, 1),
            PassageKind::Vent => (VENT, 2),
            _ => (STAIRS, 2),
        };
        [passage.from, passage.to]
            .into_iter()
            .take(ends)
            .for_each(|at| spot(kind, at, Some(&*passage.id), None));
    }
    for item in &def.items {
        item.at.into_iter().for_each(|at| {
            spot(if item.required { PRIZE } else { KEY }, at, Some(&*item.id), fact_of(&item.id, "item"))
        });
    }
    def.loot().into_iter().for_each(|at| spot(LOOT, at, None, None));
    def.switches.iter().for_each(|it| spot(SWITCH, it.at, Some(&*it.id), fact_of(&it.id, "switch")));
    def.health_packs.iter().for_each(|it| spot(PACK, it.at, Some(&*it.id), fact_of(&it.id, "health pack")));
    def.distractions.iter().for_each(|it| spot(LURE, it.at, Some(&*it.id), fact_of(&it.id, "distraction")));
    props
}

/// A guard's id, with whether he is a target and what he carries.
pub fn badge(world: &World, guard: SensorId, most_characters: usize) -> String {
    let short = |id: &str| crate::canvas::shortened(id, most_characters);
    let loot = world.devices().carried_by(guard).take(2).map(|item| format!("has {}", short(&item.name)));
    let notes: Vec<_> =
        world.sensor(guard).traits.is_target.then(|| "target".into()).into_iter().chain(loot).collect();
    short(world.sensors().name(guard))
        + &if notes.is_empty() { String::new() } else { format!(" ({})", notes.join(", ")) }
}

/// The style in which a sense is drawn, and what the legend calls it, unless it is not drawn.
pub fn style_of(kind: SenseKind) -> Option<(&'static str, &'static str)> {
    match kind {
        SenseKind::Sight => Some(("cone", "What is seen at t = 0")),
        SenseKind::FarSight => Some(("cone far", "Far cone: misses a crouching player")),
        SenseKind::Smell => Some(("smell", "Smell: ignores cover")),
        SenseKind::Touch => Some(("bulk", "Where the player bumps into a guard")),
        SenseKind::Hearing | SenseKind::Beam => None,
    }
}
