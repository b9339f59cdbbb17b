//! Doubts about things that look like guards and are not guards in the level, and about guards who can hardly see.

use std::collections::{BTreeSet, HashSet};
use std::f64::consts::TAU;

use ghostrun_world::format::shape_corners;
use ghostrun_world::geometry::{BoxTree, Polygon, Rect, Vec2};
use ghostrun_world::text::{number, quoted};
use ghostrun_world::{DoubtKind, Guard, LevelDef};

use crate::build::Builder;
use crate::build::entities::Entity;
use crate::build::roles::Role;
use crate::mapping::Kind;
use crate::names::normalized;
use crate::scene::{Node, NodeId, NodeType, Scene};
use crate::spelling::{has_word, is_one_of, words};

/// A guard who is less deep in a wall than this fraction of the level's diagonal is on its face, and sees out.
const ON_A_FACE: f64 = 1e-6;
const GUARD_WORDS: &[&str] = &[
    "guard",
    "enemy",
    "sentry",
    "sentinel",
    "watchman",
    "watcher",
    "soldier",
    "turret",
    "patroller",
    "cctv",
    "searchlight",
    "securitycamera",
    "securitycam",
];
/// A name with one of these words is that of something which only has to do with guards, such as "GuardPath".
const OTHER_WORDS: &[&str] = &[
    "path",
    "route",
    "point",
    "waypoint",
    "marker",
    "manager",
    "system",
    "sprite",
    "sound",
    "audio",
    "sfx",
    "music",
    "ui",
    "hud",
    "label",
    "text",
    "icon",
    "counter",
    "timer",
    "rail",
    "house",
    "tower",
    "room",
    "door",
    "wall",
    "area",
    "zone",
    "statue",
    "nav",
    "navigation",
    "navmesh",
    "blocker",
    "bullet",
    "projectile",
    "dialogue",
    "portrait",
];
/// The properties that give a cone's angle, its length and a route, as they are once normalized.
const ANGLES: &[&str] =
    &["fov", "fieldofview", "viewangle", "visionangle", "sightangle", "coneangle", "detectionangle"];
const LENGTHS: &[&str] = &[
    "range",
    "viewdistance",
    "viewrange",
    "viewradius",
    "visionrange",
    "visiondistance",
    "sightrange",
    "sightdistance",
    "detectionrange",
    "detectionradius",
];
const ROUTES: &[&str] = &["route", "patrol", "patrolpath", "patrolpoints", "patrolroute", "waypoints"];
/// The engines' classes for things that move.
const MOVERS: &[&str] = &[
    "CharacterBody2D",
    "CharacterBody3D",
    "PathFollow2D",
    "PathFollow3D",
    "NavMeshAgent",
    "CharacterController",
];

/// The normalized names under which games keep a guard's value `key`.
pub fn synonyms_of(key: &str) -> &'static [&'static str] {
    match key {
        "fov" => ANGLES,
        "range" => LENGTHS,
        "route" => ROUTES,
        _ => &[],
    }
}

/// What a guard of the level has, and a thing like it would have too.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Likeness<'s> {
    prefab: Option<&'s String>,
    properties: Vec<&'s String>,
}

impl Builder<'_> {
    /// Doubts each thing that looks like a guard. The `doubted` nodes have a doubt already.
    pub(super) fn doubt_ignored_guards(
        &mut self,
        def: &LevelDef,
        entities: &[Entity<'_>],
        doubted: &HashSet<NodeId>,
    ) {
        let scene = self.scene;
        // A rule with `where` passes over some of the things that are like its guards on purpose.
        let is_typical = |entity: &&Entity<'_>| {
            entity.rule.kind == Kind::Guard
                && entity.rule.selectors.iter().all(|selector| selector.properties.is_empty())
        };
        let likenesses = BTreeSet::from_iter(entities.iter().filter(is_typical).map(|guard| {
            let node = &scene.nodes[guard.node];
            let properties = node.properties.iter().map(|(name, _)| name).collect();
            Likeness { prefab: node.prefabs.first().filter(|file| !file.is_empty()), properties }
        }));
        // A node that holds entities or routes is a folder, whatever it is called.
        let mut is_a_folder = vec![false; scene.nodes.len()];
        for (id, node) in scene.nodes.iter().enumerate().rev() {
            if let Some(parent) = node.parent {
                is_a_folder[parent] |= is_a_folder[id]
                    || matches!(self.roles.of[id], Role::Entity(_) | Role::Route | Role::Ignored);
            }
        }
        let mut is_doubted = vec![false; scene.nodes.len()];
        let mut unknown = None;
        for (id, node) in scene.nodes.iter().enumerate().skip(1) {
            is_doubted[id] = doubted.contains(&id) || node.parent.is_some_and(|parent| is_doubted[parent]);
            let is_a_thing =
                matches!(node.node_type, NodeType::Object | NodeType::Tile) && !node.is_synthetic;
            let is_named_an_area = self.roles.rule_matches(id).iter().any(|found| found.is_direct());
            if is_doubted[id]
                || is_a_folder[id]
                || !is_a_thing
                || is_named_an_area
                || !matches!(self.roles.of[id], Role::Area(_))
            {
                continue;
            }
            if let Some(sign) = sign_of_a_guard(scene, id, &likenesses) {
                is_doubted[id] = true;
                let name = scene.label(id);
                let message = format!("{} is not a guard in the level, but {sign}", quoted(&name));
                self.doubt(DoubtKind::IgnoredGuard, &name, message, self.help_to_match(id, Kind::Guard));
            } else if self.is_unexplained(id) && may_be_a_character(scene, node) {
                unknown = unknown.or(Some(id));
            }
        }
        let is_explained = is_doubted.contains(&true)
            || self.report.doubts.iter().any(|doubt| doubt.name == Kind::Guard.name());
        let expects_none = self.mapping.rules.iter().any(|rule| rule.kind == Kind::Guard && rule.is_optional);
        if let Some(id) = unknown
            .filter(|_| def.guards.is_empty() && def.lasers.is_empty() && !is_explained && !expects_none)
        {
            let message = format!(
                "the level has no guard, and things such as {} are given no meaning",
                quoted(&scene.label(id))
            );
            let help = format!(
                "say which things are guards under [guard] in the mapping, as in match = {}",
                self.selector_for(id)
            );
            self.doubt(DoubtKind::IgnoredGuard, &scene.nodes[Scene::ROOT].name, message, help);
        }
    }

    /// Doubts each guard who stays inside a wall, such as a camera that is mounted on one. In the level the wall blinds
    /// the guard, but in most engines a ray passes out of the collider in which it starts.
    pub(super) fn doubt_guards_in_walls(&mut self, def: &LevelDef) {
        let stays = |guard: &&Guard| {
            guard.random_patrol.is_none()
                && guard.intro.iter().chain(&guard.patrol).all(|step| step.move_to.is_none())
        };
        let posted = Vec::from_iter(def.guards.iter().filter(stays));
        if posted.is_empty() || self.scene.is_live {
            return;
        }
        let walls = def.walls.iter().map(|wall| Polygon::new(shape_corners(wall)));
        let walls = BoxTree::new(walls.map(|wall| (wall.extent(), wall)));
        let depth = ON_A_FACE * self.diagonal;
        for guard in posted {
            let at = Vec2::from(guard.at);
            let holds = |wall: &Polygon| {
                wall.contains(at, 0.0) && wall.edges().all(|edge| edge.distance_squared(at) > depth * depth)
            };
            if walls.near(Rect::around(at, 0.0)).any(holds) {
                let message = format!("guard {} is inside a wall, and so sees nothing", quoted(&guard.id));
                let help = format!(
                    "in {}, move the guard onto the wall's face or clear of it",
                    self.scene.editor.name()
                );
                self.doubt_patrol(DoubtKind::Approximation, &guard.id, message, help);
            }
        }
    }

    /// Doubts a guard whom a property leaves blind, and one whose angle seems to be in radians.
    pub(super) fn doubt_unlikely_cones(&mut self, def: &LevelDef, entities: &[Entity<'_>]) {
        let guards = entities.iter().filter(|entity| entity.rule.kind == Kind::Guard);
        for (entity, guard) in guards.zip(&def.guards) {
            let name = quoted(&entity.id);
            let senses_nothing = guard.cones.is_empty()
                && ["sense_radius", "smell_radius"]
                    .iter()
                    .all(|key| entity.values.number(key).unwrap_or(0.0) == 0.0);
            let is_unset = |key: &&str| {
                entity.values.number(key) == Some(0.0)
                    && entity.rule.setting(key).is_none_or(|setting| !setting.ignores_properties)
            };
            let is_in_radians =
                |fov: &f64| !self.mapping.units.radians && *fov < TAU && (fov * 2.0).fract() != 0.0;
            if let Some(key) = ["fov", "range"].into_iter().find(is_unset).filter(|_| senses_nothing) {
                let message = format!("guard {name} sees nothing, as its {key} is 0");
                let help = format!("give the guard a {key} in {}", self.scene.editor.name());
                self.doubt(DoubtKind::MissingValue, &entity.id, message, help);
            } else if let Some(fov) = entity.values.number("fov").filter(is_in_radians) {
                let message = format!(
                    "the cone of guard {name} is only {}° wide, so its angle may be in radians",
                    number(fov)
                );
                self.doubt(
                    DoubtKind::Guess,
                    &entity.id,
                    message,
                    "write angles = \"radians\" under [units] in the mapping",
                );
            }
        }
    }
}

/// Why the node looks like a guard, as a clause.
fn sign_of_a_guard(scene: &Scene, id: NodeId, likenesses: &BTreeSet<Likeness<'_>>) -> Option<String> {
    let node = &scene.nodes[id];
    let is_an_engine = scene.editor.is_an_engine();
    let property = |wanted: &[&str]| {
        let is_wanted = |name: &&String| wanted.contains(&normalized(name).as_str());
        node.properties
            .iter()
            .filter(|(_, value)| is_an_engine || !value.is_unset())
            .map(|(name, _)| name)
            .find(is_wanted)
    };
    // An engine's camera has a field of view too, and a lamp has a range.
    match [ANGLES, ROUTES, LENGTHS].map(property) {
        [Some(first), Some(second), _] | [Some(first), _, Some(second)] | [_, Some(first), Some(second)] => {
            return Some(format!("has the properties {} and {}", quoted(first), quoted(second)));
        }
        [Some(only), ..] | [_, Some(only), _] if !is_an_engine => {
            return Some(format!("has the property {}", quoted(only)));
        }
        _ => {}
    }
    for Likeness { prefab, properties } in likenesses {
        if let Some(prefab) = prefab.filter(|prefab| node.prefabs.contains(prefab)) {
            return Some(format!("is an instance of {}, as a guard is", quoted(prefab)));
        }
        let shared = || properties.iter().filter(|name| node.properties.stated(name).is_some()).count();
        if properties.len() >= 3 && 5 * shared() >= 4 * properties.len() {
            return Some("has the same properties as a guard".into());
        }
    }
    let has_a_body = || scene.subtree(id).into_iter().any(|part| scene.nodes[part].body.is_some());
    let is_drawn = node.is_drawn_by_points || node.is_accessory && !has_a_body();
    if is_drawn || has_word(&node.name, OTHER_WORDS) && !node.name.is_empty() && is_an_engine {
        return None;
    }
    let is_a_guards = |name: &&String| {
        let is_a_camera = !is_an_engine
            && node.node_type == NodeType::Object
            && has_word(name, &["security", "surveillance"]);
        (has_word(name, GUARD_WORDS) || is_a_camera) && !has_word(name, OTHER_WORDS)
    };
    let types = [("class", &node.classes), ("prefab", &node.prefabs), ("tag", &node.tags)];
    if let Some((noun, name)) =
        types.into_iter().find_map(|(noun, names)| Some((noun, names.iter().find(is_a_guards)?)))
    {
        return Some(format!("has the {noun} {}", quoted(name)));
    }
    // The noun of a name comes last, or before its number: "EliteGuard" and "Guard2North", but not "guard_bed".
    let noun = |name: &str| {
        let words = words(name);
        let end = words.iter().position(|word| word.parse::<u64>().is_ok()).unwrap_or(words.len());
        words[..end].iter().rfind(|word| word.chars().count() > 1).cloned().unwrap_or_default()
    };
    let is_named_one = GUARD_WORDS.contains(&noun(&node.name).as_str())
        || GUARD_WORDS.contains(&normalized(crate::names::without_copy_number(&node.name)).as_str());
    if node.node_type == NodeType::Object && is_named_one && is_a_guards(&&node.name) {
        return Some("is named like one".into());
    }
    let holder = &scene.nodes[node.parent?];
    let holds_guards = is_one_of(&noun(&holder.name), GUARD_WORDS) && is_a_guards(&&holder.name);
    let is_substantial = if is_an_engine {
        has_a_body() || !node.prefabs.is_empty()
    } else {
        node.node_type == NodeType::Object
    };
    (holds_guards
        && is_substantial
        && !has_word(&node.name, OTHER_WORDS)
        && !node.classes.iter().any(|class| has_word(class, OTHER_WORDS)))
    .then(|| format!("is in {}", quoted(&holder.name)))
}

/// Whether the node could be a guard under a name that gives nothing away.
fn may_be_a_character(scene: &Scene, node: &Node) -> bool {
    if scene.editor.is_an_engine() {
        let has_a_script = node.classes.len() > 1 && node.properties.iter().next().is_some();
        let is_a_camera = node.classes.iter().any(|class| class.starts_with("Camera"));
        node.classes.iter().any(|class| MOVERS.contains(&class.as_str()))
            || has_a_script && !node.is_accessory && !is_a_camera
    } else {
        node.node_type == NodeType::Object && !node.classes.is_empty()
    }
}
