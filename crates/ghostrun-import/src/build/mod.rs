//! Builds a level from a [`Scene`] and a [`Mapping`].
//!
//! [`Builder::new`] decides what each node is (`roles`), and finds the floor, the coordinate frame and the
//! bounds. [`Builder::build`] then adds the start, the goals, the areas, the objects and the guards. Each
//! step is a module that adds methods to [`Builder`].

mod accounting;
mod areas;
mod bodies;
mod bounds;
mod built;
mod cast;
mod cones;
mod doors;
mod doubts;
mod entities;
mod figures;
mod floor;
mod guards;
mod half_turns;
mod intent;
mod level_rules;
mod nesting;
mod nudge;
mod objects;
mod other_floors;
mod patrols;
mod player_shape;
mod property;
mod roles;
mod routes;
mod start_goal;
mod steps;
mod stops;
mod unasked;
mod values;

use std::collections::{BTreeMap, HashSet};

use ghostrun_world::frame::Frame;
use ghostrun_world::geometry::{Rect, Vec2};
use ghostrun_world::text::number;
use ghostrun_world::{Doubt, DoubtKind, InputError, LevelDef};
use serde_json::json;

use crate::mapping::{Kind, Mapping};
use crate::scene::{NodeId, Scene};
use crate::{Options, Report};
pub use built::{Built, fit};
pub use cast::{Cast, GuardNodes};
use cones::{cone_part, facing_node};
use floor::Floor;
use player_shape::PlayerShape;
use roles::Roles;
use routes::Routes;

/// The state of one import.
pub struct Builder<'a> {
    scene: &'a Scene,
    mapping: &'a Mapping,
    roles: Roles<'a>,
    routes: Routes<'a>,
    frame: Frame,
    /// The floor that becomes the level, in a 3D scene.
    floor: Option<Floor>,
    /// In the level's units, as are `diagonal` and `reference_length`.
    bounds: Rect,
    diagonal: f64,
    /// The length on which defaults are based. See [`bounds::reference_length`].
    reference_length: f64,
    /// A bit for each physics layer whose colliders block the player.
    player_mask: u32,
    /// The player's collider, if it is not round and does not rotate.
    player_shape: Option<PlayerShape>,
    /// For each node, whether the report covers it or one of its descendants.
    is_accounted_for: Vec<bool>,
    /// The nodes that were left out, each with the reason, until it is known which names the level uses.
    left_out: Vec<(NodeId, &'static str)>,
    /// Properties that the mapping names but that give no value: from the problem, to the names of the
    /// entities that have it.
    missing_values: BTreeMap<String, Vec<String>>,
    report: Report,
}

impl<'a> Builder<'a> {
    pub fn new(
        scene: &'a Scene,
        mapping: &'a Mapping,
        options: &Options,
        mut report: Report,
    ) -> Result<Self, InputError> {
        // Roles are decided twice. A route may be drawn on the layer of the guards or the walls, and must not
        // become one of them. But only a guard can say which nodes are its route, so a first pass finds the
        // guards.
        let first_pass = Roles::new(scene, mapping, &HashSet::new());
        let routes = Routes::new(scene, &first_pass);
        let guards = first_pass
            .entities()
            .filter(|(_, rule)| !rule.routes.is_empty())
            .take(2 * ghostrun_world::limits::GUARDS);
        let mut on_routes = HashSet::new();
        let mut places = Vec::new();
        for route in guards.map(|(id, rule)| routes.of(id, rule)) {
            crate::limits::check(places.len(), ghostrun_world::limits::PATROL_STEPS, "points in its routes")?;
            places.extend(route.points.iter().map(|point| scene.horizontal(point.at)));
            on_routes.extend(route.nodes);
        }
        let roles = Roles::new(scene, mapping, &on_routes);

        let start = options.start.or(mapping.stated_start());
        let floor = scene.is_3d.then(|| Floor::new(scene, &roles, mapping, start));
        let frame =
            Frame { floor: floor.as_ref().map(|floor| floor.height), ..bounds::frame(scene, mapping)? };
        let fallback_places = mapping.fallback_places(Kind::Start).chain(mapping.fallback_places(Kind::Goal));
        places.extend(fallback_places.chain(start).chain(options.goal).map(Vec2::from));
        let (extent, is_inferred) = bounds::bounds(scene, &roles, &places);
        if is_inferred {
            report.defaulted.add("bounds, drawn around what the level holds", "");
        }
        let bounds = Rect::spanning(
            frame.to_level(extent.min.into()).into(),
            frame.to_level(extent.max.into()).into(),
        );
        let diagonal = bounds.size().length();
        let reference_length = bounds::reference_length(scene) / frame.scale[0];
        let is_accounted_for = vec![false; scene.nodes.len()];
        Ok(Self {
            scene,
            mapping,
            roles,
            routes,
            frame,
            floor,
            bounds,
            diagonal,
            reference_length,
            player_mask: u32::MAX,
            player_shape: None,
            is_accounted_for,
            left_out: Vec::new(),
            missing_values: BTreeMap::new(),
            report,
        })
    }

    /// Whether the scene has a start or a goal. A scene with neither is a menu or a prop.
    pub fn has_start_or_goal(&self) -> bool {
        self.roles.entities().any(|(_, rule)| matches!(rule.kind, Kind::Start | Kind::Goal))
    }

    /// Makes the level, which is not validated yet, and completes the report.
    fn build(mut self, options: &Options) -> Result<Built, InputError> {
        self.report.warnings.extend(self.scene.warnings.iter().cloned());
        self.check_unreadable()?;
        self.check_nested_guards()?;
        if !(1e-9..1e15).contains(&self.diagonal) {
            return Err(start_goal::missing(Kind::Start));
        }
        if self.frame.scale[0].abs() != self.frame.scale[1].abs() {
            let message = "the tiles are not square, and one tile is one unit each way, which squashes cones";
            let help = "set length = \"pixels\" under [units] in the mapping";
            self.doubt(DoubtKind::Approximation, "tiles", message, help);
        }
        if let Some(Floor { height, band, .. }) = &self.floor {
            let [low, high] = band.map(|limit| number(height + limit));
            self.report.used.add(format!("bodies between y = {low} and y = {high}"), "");
        }
        let [min, max] = [self.bounds.min, self.bounds.max].map(|corner| self.round_off(corner));
        let mut def = LevelDef::new([min.x, min.y, max.x, max.y], [0.0; 2], [0.0; 2]);
        def.name = Some(self.scene.nodes[Scene::ROOT].name.clone());
        def.meta = Some(json!({Frame::KEY: self.frame}));
        self.add_rules(&mut def)?;

        let entities = self.entities()?;
        self.add_start(&mut def, &entities, options.start)?;
        self.add_equipment(&mut def, &entities)?;
        self.add_goals(&mut def, &entities, options.goal)?;
        self.add_areas(&mut def)?;
        self.fence_off_missing_floor(&mut def)?;
        self.add_objects(&mut def, &entities)?;
        self.add_guards(&mut def, &entities)?;
        self.add_steps(&mut def, &entities)?;
        self.doubt_nested_guards(&entities);
        self.make_room_for_player(&mut def, &entities);
        self.nudge_start_and_goal(&mut def);
        self.add_intent(&mut def, &entities)?;
        self.report_solid_parts();
        self.find_doubts(&def, &entities, options)?;
        self.report_unused(&entities);
        Ok(Built { cast: self.cast(&entities), def, report: self.report })
    }

    /// Records a reason why the level may differ from the game. `name` is the editor's name for the thing.
    fn doubt(&mut self, kind: DoubtKind, name: &str, message: impl Into<String>, help: impl Into<String>) {
        self.report.doubts.push(Doubt::new(kind, name, message, help));
    }

    /// Like [`doubt`](Self::doubt), about the movement of the guard `id`. A trace of that guard resolves it.
    fn doubt_patrol(
        &mut self,
        kind: DoubtKind,
        id: &str,
        message: impl Into<String>,
        help: impl Into<String>,
    ) {
        self.report.patrol_doubts.push(Doubt::new(kind, id, message, help));
    }

    /// Records something that the user should know, but that cannot change a verdict.
    fn warn(&mut self, warning: impl Into<String>) {
        self.report.warnings.push(warning.into());
    }
}
