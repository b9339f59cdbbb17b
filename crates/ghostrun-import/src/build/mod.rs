//! From a [`Scene`] and a [`Mapping`] to a level.

mod bodies;
mod bounds;
mod clear;
mod figures;
mod ground;
mod guards;
mod leftovers;
mod objects;
mod patrols;
mod roles;
mod routes;
mod storey;
mod things;
mod values;

use std::collections::{BTreeMap, HashSet};

use ghostrun_world::frame::Frame;
use ghostrun_world::geometry::{Rect, Vec2};
use ghostrun_world::text::number;
use ghostrun_world::{InputError, LevelDef};
use serde_json::json;

pub use values::{DIRECTIONS, converted};

use crate::mapping::{Kind, Mapping, RULES};
use crate::scene::Scene;
use crate::{Options, Report};
use roles::Roles;
use routes::Routes;
use storey::Storey;

pub struct Builder<'a> {
    scene: &'a Scene,
    mapping: &'a Mapping,
    roles: Roles<'a>,
    routes: Routes<'a>,
    frame: Frame,
    storey: Option<Storey>,
    /// This and the next two are in the level's units.
    bounds: Rect,
    diagonal: f64,
    stride: f64,
    /// The physics layers that do, as bits.
    stops_the_player: u32,
    is_accounted_for: Vec<bool>,
    /// By what is wrong, the things for which a property that the mapping names gives no value.
    lacking: BTreeMap<String, Vec<String>>,
    report: Report,
}

impl<'a> Builder<'a> {
    pub fn new(
        scene: &'a Scene,
        mapping: &'a Mapping,
        options: &Options,
        mut report: Report,
    ) -> Result<Self, InputError> {
        // A route may lie among the guards or the walls, and is neither. Only a guard can say what his is.
        let draft = Roles::new(scene, mapping, &HashSet::new());
        let routes = Routes::new(scene, &draft);
        let guards =
            draft.things().filter(|it| it.1.kind == Kind::Guard).take(2 * ghostrun_world::limits::GUARDS);
        let (mut on_routes, mut places) = (HashSet::new(), Vec::new());
        for route in guards.map(|(id, rule)| routes.of(id, rule)) {
            crate::limits::check(places.len(), ghostrun_world::limits::PATROL_STEPS, "points in its routes")?;
            places.extend(route.stops.iter().map(|it| scene.flat(it.at)));
            on_routes.extend(route.nodes);
        }
        let roles = Roles::new(scene, mapping, &on_routes);

        let storey = scene.is_3d.then(|| Storey::new(scene, &roles, mapping, options.start));
        let frame = Frame { floor: storey.as_ref().map(|it| it.floor), ..bounds::frame(scene, mapping)? };
        let stand_ins = mapping.stand_ins(Kind::Start).chain(mapping.stand_ins(Kind::Goal));
        places.extend(stand_ins.chain(options.start).chain(options.goal).map(Vec2::from));
        let (extent, is_worked_out) = bounds::bounds(scene, &roles, &places);
        if is_worked_out {
            report.defaulted.add("bounds, drawn around what the level holds", "");
        }
        let bounds = Rect::spanning(
            frame.to_level(extent.min.into()).into(),
            frame.to_level(extent.max.into()).into(),
        );
        let (diagonal, stride) = (bounds.size().length(), bounds::stride(scene) / frame.scale[0]);
        let is_accounted_for = vec![false; scene.nodes.len()];
        Ok(Self {
            scene,
            mapping,
            roles,
            routes,
            frame,
            storey,
            bounds,
            diagonal,
            stride,
            stops_the_player: u32::MAX,
            is_accounted_for,
            lacking: BTreeMap::new(),
            report,
        })
    }

    /// Whether the file has a start or a goal. A scene with neither is a menu or a prop.
    pub fn has_start_or_goal(&self) -> bool {
        self.roles.things().any(|it| matches!(it.1.kind, Kind::Start | Kind::Goal))
    }

    pub fn build(mut self, options: &Options) -> Result<(LevelDef, Report), InputError> {
        self.report.warnings.extend(self.scene.warnings.iter().cloned());
        self.check_gaps()?;
        self.check_parts()?;
        if !(1e-9..1e15).contains(&self.diagonal) {
            return Err(things::missing(Kind::Start));
        }
        if self.frame.scale[0].abs() != self.frame.scale[1].abs() {
            self.warn("the tiles are not square, and one tile is one unit each way, which squashes cones; set length = \"pixels\" under [units] in a mapping");
        }
        if let Some(Storey { floor, band, .. }) = &self.storey {
            let [low, high] = band.map(|it| number(floor + it));
            self.report.used.add(format!("bodies between y = {low} and y = {high}"), "");
        }
        let [min, max] = [self.bounds.min, self.bounds.max].map(|it| self.tidy(it));
        let mut def = LevelDef::new([min.x, min.y, max.x, max.y], [0.0; 2], [0.0; 2]);
        def.name = Some(self.scene.nodes[Scene::ROOT].name.clone());
        def.meta = Some(json!({Frame::KEY: self.frame}));
        self.add_rules(&mut def)?;

        let things = self.things()?;
        self.add_start(&mut def, &things, options.start)?;
        self.add_goals(&mut def, &things, options.goal)?;
        self.add_ground(&mut def)?;
        self.fence_the_void(&mut def)?;
        self.add_objects(&mut def, &things)?;
        self.add_guards(&mut def, &things)?;
        self.move_ends_clear(&mut def);
        self.note_leftovers(&things);
        self.warn_if_bare(&def);
        Ok((def, self.report))
    }

    /// The mapping's, and over them the map's own.
    fn add_rules(&mut self, def: &mut LevelDef) -> Result<(), InputError> {
        let mut rules = json!(self.mapping.level_rules);
        for (key, value) in self.values_of_the_map(RULES)?.json().as_object().into_iter().flatten() {
            // Editors give a number that was never set as 0.
            if !(key == "time_limit" && *value == 0.0) {
                rules[key] = value.clone();
            }
        }
        def.rules = serde_json::from_value(rules)
            .map_err(|error| InputError::new(error.to_string(), "check the rules"))?;
        def.intent = self.mapping.intent.clone();
        Ok(())
    }

    fn warn(&mut self, warning: impl Into<String>) {
        self.report.warnings.push(warning.into());
    }
}
