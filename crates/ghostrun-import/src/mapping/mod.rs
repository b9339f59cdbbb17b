//! Mappings: the rules that say what a game's own names mean, and the conventions that apply where there is
//! no rule.

mod accept;
mod cones;
mod constant;
mod convert;
mod engine;
mod entry;
mod files;
mod filter;
mod kinds;
mod matches;
mod merge;
mod parse;
mod place;
mod selector;
mod setting;
mod unsure;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use ghostrun_world::Intent;

pub use accept::Accept;
pub use cones::{ConeSource, ExtraConeRule, Pivot};
pub use convert::{DIRECTIONS, converted};
pub use engine::Engine;
pub use filter::{LevelFilter, PathPattern, PatternList};
pub use kinds::{INTENT, Key, Kind, RIVALS, ROUTINE, RULES, ValueType};
pub use merge::LevelNames;
pub use place::Place;
pub use selector::{MatchDistance, Selector, loosely_equals};
pub use setting::LevelRules;
pub use unsure::Unsure;

use crate::Editor;
use crate::names::Patterns;
use crate::scene::{NodeId, Scene, Value};
use crate::source::{folders_above, stem};

pub const FILE_NAME: &str = "ghostrun.toml";
/// The newest version of the mapping format.
pub const VERSION: u32 = 1;

/// These kinds are looked for by their conventional names, even if the mapping has no rule for them.
const CONVENTIONAL_KINDS: [Kind; 7] =
    [Kind::Start, Kind::Goal, Kind::Guard, Kind::Wall, Kind::Fence, Kind::Cover, Kind::HidingSpot];
/// The properties that are tried for a guard's route if the mapping names none.
const ROUTE_PROPERTIES: [&str; 6] = ["route", "patrol", "patrol_path", "patrol_points", "waypoints", "path"];

/// A parsed mapping file.
#[derive(Default)]
pub struct Mapping {
    pub units: Units,
    pub space: Space,
    pub rules: Vec<Rule>,
    /// The rules for weapons and noisemakers, which match no node.
    pub equipment: Vec<Rule>,
    pub level_rules: LevelRules,
    pub intent: Intent,
    pub accept: Accept,
    /// The patterns in `levels` that are nearly the name of this level, and that name no file beside it.
    pub misspelt_levels: BTreeSet<String>,
    pub unsure: Vec<Unsure>,
    pub engine: Engine,
}

/// The `[units]` table: how the game measures lengths and angles.
#[derive(Default)]
pub struct Units {
    pub length: Option<Length>,
    pub radians: bool,
    /// Whether the game gives a cone's angle from its axis to one edge.
    pub half_angles: bool,
    pub clockwise: bool,
    /// The direction of the game's angle 0, in the level's degrees.
    pub zero: Option<f64>,
}

/// The length that becomes one unit of the level.
#[derive(Clone, Copy)]
pub enum Length {
    Tile,
    /// This many of the editor's units, such as pixels.
    EditorUnits(f64),
}

/// The `[space]` table: how a 3D scene is flattened. Heights are in the editor's units.
pub struct Space {
    /// Overrides the reader's guess at whether the scene is 3D.
    pub is_3d: Option<bool>,
    /// The y of the floor. By default it is found under the start.
    pub floor: Option<f64>,
    /// A collider is an obstacle where it lies between these two heights above the floor.
    pub band: [f64; 2],
}

impl Default for Space {
    fn default() -> Self {
        Self { is_3d: None, floor: None, band: [0.3, 1.7] }
    }
}

/// One table such as `[guard]`: which nodes are of a kind, and where their values come from.
pub struct Rule {
    pub kind: Kind,
    /// The rule applies to a node that matches any of these.
    pub selectors: Vec<Selector>,
    /// The line of the rule's `match` in the mapping. It is `None` if the rule uses the conventional names.
    pub line: Option<usize>,
    /// The file that `line` is in, if that is one which the mapping extends.
    pub file: Option<PathBuf>,
    /// Whether the rule is expected to match nothing in some levels.
    pub is_optional: bool,
    pub unsure: Vec<Unsure>,
    /// The `match` of the override that this rule stands for. A node must match one of these too, if there are any.
    pub narrowed_to: Vec<Selector>,
    /// The place that the rule states, with the name of the thing there and the node that is added for it.
    pub place: Option<Place>,
    pub name: Option<String>,
    pub node: Option<NodeId>,
    /// Whether the mapping has no table for the rule, which only looks for the conventional names.
    pub is_implied: bool,
    /// The settings, by the name of their key.
    pub settings: Vec<(&'static str, Setting)>,
    /// Where to look for a guard's route. The first source that gives one is used.
    pub routes: Vec<RouteSource>,
    /// Whether `routes` comes from the mapping, and not from the convention.
    pub names_its_route: bool,
    /// Where a guard's main cone comes from.
    pub cone: ConeSource,
    pub extra_cones: Vec<ExtraConeRule>,
    /// Whether a tile counts by its whole cell, and not by its colliders. `None` leaves it to the selector.
    pub fills_cells: Option<bool>,
    /// Replaces [`Space::band`] for this rule.
    pub band: Option<[f64; 2]>,
    /// What to use for a start or a goal if no node matches.
    pub fallback: Option<Fallback>,
}

#[derive(Clone, Copy)]
pub enum Fallback {
    /// A place on the floor, in the editor's coordinates.
    At([f64; 2]),
    /// The goal covers the whole level.
    Anywhere,
}

/// How a rule gets one value, such as a guard's `range`.
#[derive(Clone, Default)]
pub struct Setting {
    /// The property to read. By default it has the name of the key.
    pub property: Option<String>,
    pub default: Option<Value>,
    /// Whether the default is used even if the node has the property.
    pub ignores_properties: bool,
    /// Whether the mapping gives the value alone, and so does not say what a property of that name is for.
    pub is_bare: bool,
    /// Picks the node that has the property, if that is another than the rule's own.
    pub of: Vec<Selector>,
    /// Whether the setting is in `[rules]`. Its default is then in degrees, and its property is the map's own.
    pub is_of_the_level: bool,
    /// A factor for a number that is read from the property.
    pub times: Option<f64>,
    /// Whether a number that is read from the property is replaced by its reciprocal, before `times` applies.
    pub is_reciprocal: bool,
    /// A translation table from the game's own words or numbers to values.
    pub values: Vec<(String, Value)>,
}

impl Setting {
    /// What the game's `value` stands for, by `values` or else by `times`.
    pub fn translated(&self, value: &Value) -> Value {
        let listed = self.values.iter().find(|(word, _)| loosely_equals(value, &Value::Text(word.clone())));
        let scaled = || {
            let number = value.number().filter(|_| self.is_reciprocal || self.times.is_some())?;
            let number = if self.is_reciprocal { number.recip() } else { number };
            Some(Value::Number(number * self.times.unwrap_or(1.0)))
        };
        listed.map(|(_, meaning)| meaning.clone()).or_else(scaled).unwrap_or_else(|| value.clone())
    }
}

/// A way in which a game may store a guard's route.
#[derive(Clone, Debug, PartialEq)]
pub enum RouteSource {
    /// A property with points or references. Relative points are offsets from the guard.
    Property { name: String, is_relative: bool },
    /// Numbered waypoints whose names start with this template. `{name}` stands for the guard's name, and
    /// `{x}` for the guard's property `x`.
    Waypoints(String),
    /// The guard's direct children, or else the guard's descendants that have a matching name.
    Children(Option<Patterns>),
    /// The guard is itself drawn as a polyline or a polygon.
    OwnShape,
    /// The nearest path node among the guard's ancestors.
    Parent,
    /// The guard walks straight ahead, and turns round at each obstacle.
    WallToWall,
}

impl Rule {
    pub fn new(kind: Kind) -> Self {
        let property = |name: &str| RouteSource::Property { name: name.into(), is_relative: false };
        let routes =
            ROUTE_PROPERTIES.map(property).into_iter().chain([RouteSource::OwnShape, RouteSource::Parent]);
        let selectors = Vec::new();
        let settings = Vec::new();
        let routes = match kind {
            Kind::Guard => routes.collect(),
            Kind::Trigger => vec![property("route")],
            _ => Vec::new(),
        };
        Self {
            kind,
            selectors,
            line: None,
            file: None,
            is_optional: false,
            unsure: Vec::new(),
            narrowed_to: Vec::new(),
            place: None,
            name: None,
            node: None,
            is_implied: false,
            settings,
            routes,
            names_its_route: false,
            cone: ConeSource::default(),
            extra_cones: Vec::new(),
            fills_cells: None,
            band: None,
            fallback: None,
        }
    }

    /// Where the rule's `match` is, such as "line 4" or "line 4 of base.toml". It tells rules apart.
    pub fn origin(&self) -> Option<String> {
        let file = self.file.as_ref().map_or(String::new(), |file| format!(" of {}", file.display()));
        self.line.map(|line| format!("line {line}{file}"))
    }

    /// Whether the rule's selectors are to be tried on a node. A node that a rule states is for that rule alone.
    pub fn considers(&self, scene: &Scene, id: NodeId) -> bool {
        let node = &scene.nodes[id];
        if node.is_stated || self.node.is_some() {
            return self.node == Some(id);
        }
        // An override may name a collider by its owner.
        let ids = [id].into_iter().chain(node.parent.filter(|_| node.body.is_some()));
        let is_met = |selector: &Selector| ids.clone().any(|id| selector.distance(scene, id).is_some());
        self.narrowed_to.is_empty() || self.narrowed_to.iter().any(is_met)
    }

    pub fn setting(&self, key: &str) -> Option<&Setting> {
        self.settings.iter().find(|(name, _)| *name == key).map(|(_, setting)| setting)
    }
}

impl Mapping {
    /// Finds the mapping for a level: `NAME.ghostrun.toml` beside it, or else the nearest `ghostrun.toml`.
    pub fn near(level: &Path) -> Option<PathBuf> {
        let own = level.with_file_name(format!("{}.{FILE_NAME}", stem(level)));
        let shared = folders_above(level).into_iter().map(|folder| folder.join(FILE_NAME));
        [own].into_iter().chain(shared).find(|path| path.is_file())
    }

    /// The places that the rules give for a start or a goal that the file lacks.
    pub fn fallback_places(&self, kind: Kind) -> impl Iterator<Item = [f64; 2]> {
        let rules = self.rules.iter().filter(move |rule| rule.kind == kind);
        rules
            .filter_map(|rule| if let Some(Fallback::At(place)) = rule.fallback { Some(place) } else { None })
    }

    /// Adds a rule for each conventional kind that has none, and conventional selectors to each rule with no
    /// `match`.
    pub fn with_conventions(mut self, editor: Editor) -> Self {
        // A wall or a guard at a stated place adds to those in the file, but a start or a goal replaces them.
        let replaces = |rule: &Rule| rule.place.is_none() || matches!(rule.kind, Kind::Start | Kind::Goal);
        let unstated = CONVENTIONAL_KINDS
            .into_iter()
            .filter(|&kind| !self.rules.iter().any(|rule| rule.kind == kind && replaces(rule)));
        self.rules.extend(Vec::from_iter(unstated.map(|kind| Rule { is_implied: true, ..Rule::new(kind) })));
        for rule in self.rules.iter_mut().filter(|rule| rule.selectors.is_empty()) {
            rule.selectors = Selector::conventional(rule.kind, editor);
        }
        self
    }
}
