//! What a game's names mean: the mapping file, and the convention that holds where it is silent.

mod entry;
mod kinds;
mod parse;
mod selector;
mod suggest;

use std::path::{Path, PathBuf};

use ghostrun_world::{Intent, Rules};

pub use kinds::{Key, Kind, RULES, Unit};
pub use selector::{Nearness, Selector, is_the_same};
pub use suggest::suggest;

use crate::Editor;
use crate::names::Patterns;
use crate::scene::Value;
use crate::source::{folders_above, stem};

pub const FILE_NAME: &str = "ghostrun.toml";
const VERSION: u32 = 1;

/// These are looked for even if the mapping has no rule for them.
const CONVENTIONAL: [Kind; 7] =
    [Kind::Start, Kind::Goal, Kind::Guard, Kind::Wall, Kind::Fence, Kind::Cover, Kind::HidingSpot];
const ROUTE_PROPERTIES: [&str; 6] = ["route", "patrol", "patrol_path", "patrol_points", "waypoints", "path"];

#[derive(Default)]
pub struct Mapping {
    pub units: Units,
    pub space: Space,
    pub rules: Vec<Rule>,
    pub level_rules: Rules,
    pub intent: Intent,
}

#[derive(Default)]
pub struct Units {
    pub length: Option<Length>,
    pub radians: bool,
    pub half_angles: bool,
    pub clockwise: bool,
    /// In the level's degrees.
    pub zero: Option<f64>,
}

#[derive(Clone, Copy)]
pub enum Length {
    Tile,
    /// So many of the editor's own units.
    Own(f64),
}

/// How a 3D scene is made flat. Heights are in the editor's units.
pub struct Space {
    pub is_3d: Option<bool>,
    pub floor: Option<f64>,
    /// Above the floor.
    pub band: [f64; 2],
}

impl Default for Space {
    fn default() -> Self {
        Self { is_3d: None, floor: None, band: [0.3, 1.7] }
    }
}

pub struct Rule {
    pub kind: Kind,
    /// A node must meet one of them.
    pub selectors: Vec<Selector>,
    /// Its line in the mapping, if it chooses its own selectors there.
    pub line: Option<usize>,
    pub settings: Vec<(&'static str, Setting)>,
    /// For a guard. The first that gives a route counts.
    pub routes: Vec<RouteSource>,
    pub names_its_route: bool,
    pub cone_from: Option<Patterns>,
    pub fills_cells: Option<bool>,
    pub band: Option<[f64; 2]>,
    /// For a start or a goal, if no node is one.
    pub otherwise: Option<Otherwise>,
}

#[derive(Clone, Copy)]
pub enum Otherwise {
    /// In the editor's coordinates along the ground.
    At([f64; 2]),
    Anywhere,
}

/// Where a value comes from.
#[derive(Clone, Default)]
pub struct Setting {
    /// Without one, the property that has the key's own name.
    pub property: Option<String>,
    pub default: Option<Value>,
    pub ignores_properties: bool,
    pub times: Option<f64>,
    /// What the game's own words or numbers stand for.
    pub values: Vec<(String, Value)>,
}

#[derive(Clone)]
pub enum RouteSource {
    Property {
        name: String,
        is_relative: bool,
    },
    /// The start of their names, in which `{name}` is the guard's and `{x}` is his property x.
    Waypoints(String),
    /// What is right below him, or the one with this name anywhere below him.
    Children(Option<Patterns>),
    OwnShape,
    /// The nearest path above him.
    Parent,
    WallToWall,
}

impl Rule {
    pub fn new(kind: Kind) -> Self {
        let property = |name: &str| RouteSource::Property { name: name.into(), is_relative: false };
        let routes =
            ROUTE_PROPERTIES.map(property).into_iter().chain([RouteSource::OwnShape, RouteSource::Parent]);
        let (selectors, settings, routes) = (Vec::new(), Vec::new(), routes.collect());
        Self {
            kind,
            selectors,
            line: None,
            settings,
            routes,
            names_its_route: false,
            cone_from: None,
            fills_cells: None,
            band: None,
            otherwise: None,
        }
    }

    pub fn setting(&self, key: &str) -> Option<&Setting> {
        self.settings.iter().find(|it| it.0 == key).map(|it| &it.1)
    }
}

impl Mapping {
    /// The file for this level alone, or else the nearest one for all.
    pub fn near(level: &Path) -> Option<PathBuf> {
        let own = level.with_file_name(format!("{}.{FILE_NAME}", stem(level)));
        let shared = folders_above(level).into_iter().map(|folder| folder.join(FILE_NAME));
        [own].into_iter().chain(shared).find(|it| it.is_file())
    }

    /// The places that its rules give for a `kind` that the file lacks.
    pub fn stand_ins(&self, kind: Kind) -> impl Iterator<Item = [f64; 2]> {
        let rules = self.rules.iter().filter(move |it| it.kind == kind);
        rules.filter_map(|it| if let Some(Otherwise::At(place)) = it.otherwise { Some(place) } else { None })
    }

    pub fn with_conventions(mut self, editor: Editor) -> Self {
        let unstated = CONVENTIONAL.into_iter().filter(|&kind| self.rules.iter().all(|it| it.kind != kind));
        self.rules.extend(Vec::from_iter(unstated.map(Rule::new)));
        for rule in self.rules.iter_mut().filter(|it| it.selectors.is_empty()) {
            rule.selectors = Selector::conventional(rule.kind, editor);
        }
        self
    }
}
