//! Looks over a finished level for doubts: signs that it is not the level which the game has.
//!
//! A step of the build raises the doubts that it meets itself. Those here are about what no step took up. A right
//! import must have none, so each test asks for evidence, and passes over what the mapping says to ignore.

mod bodies;
mod guards;
mod near_misses;
mod objects;
mod routes;
mod rules;
mod solids;

use ghostrun_world::text::{number, printable, quoted};
use ghostrun_world::{DoubtKind, InputError, LevelDef};

use super::Builder;
use super::entities::Entity;
use super::roles::Role;
use crate::mapping::Kind;
use crate::names::{toml_literal, without_copy_number};
use crate::scene::{NodeId, NodeType};
use crate::{Editor, Options};

impl Builder<'_> {
    /// Raises the doubts. Call it before the unused nodes are accounted for.
    pub fn find_doubts(
        &mut self,
        def: &LevelDef,
        entities: &[Entity<'_>],
        options: &Options,
    ) -> Result<(), InputError> {
        if self.scene.editor == Editor::MovingAi {
            return Ok(());
        }
        let mut doubted = self.doubt_misspelt_names();
        doubted.extend(self.doubt_misspelt_waypoints(entities));
        doubted.extend(self.doubt_objects_with_no_rule());
        self.doubt_misspelt_levels();
        self.doubt_misspelt_properties(entities);
        self.doubt_unmatched_rules(options);
        self.doubt_what_is_unsure();
        self.doubt_ignored_guards(def, entities, &doubted);
        self.doubt_ignored_solids(def, &doubted);
        self.doubt_missing_values(entities);
        self.doubt_missing_routes(entities);
        self.doubt_areas_with_no_shape();
        self.doubt_idle_switches(entities);
        self.doubt_guards_in_walls(def);
        self.doubt_unlikely_cones(def, entities);
        self.doubt_the_players_speed(def, entities, options);
        self.doubt_characters_as_obstacles();
        self.doubt_unread_scripts(entities);
        self.doubt_caveats();
        self.doubt_blocked_routes(def, entities)
    }

    /// Doubts a guess at the player's speed, unless nothing in the level depends on time.
    fn doubt_the_players_speed(&mut self, def: &LevelDef, entities: &[Entity<'_>], options: &Options) {
        let start = entities.iter().find(|entity| entity.rule.kind == Kind::Start);
        let is_stated = match start {
            Some(start) => start.values.get("speed").is_some(),
            None => self
                .mapping
                .rules
                .iter()
                .any(|rule| rule.kind == Kind::Start && rule.setting("speed").is_some()),
        };
        let intent = &def.intent;
        let has_a_clock = [def.rules.time_limit, intent.fastest_at_least, intent.fastest_at_most]
            .iter()
            .any(Option::is_some);
        let guards_change = def.guards.iter().any(|guard| {
            !guard.patrol.is_empty()
                || !guard.intro.is_empty()
                || guard.meter.is_some()
                || def.rules.meter.is_some()
        });
        let depends_on_time = has_a_clock
            || guards_change
            || !options.traces.is_empty()
            || !def.distractions.is_empty()
            || !def.triggers.is_empty()
            || !def.player.noisemakers.is_empty()
            || entities
                .iter()
                .any(|entity| entity.rule.kind == Kind::Laser && entity.values.get("off").is_some());
        if depends_on_time && !is_stated {
            let message = format!("the player's speed is a guess, {}", number(def.player.speed));
            let help = "give the start the property speed, or set speed under [start] in the mapping";
            self.doubt(DoubtKind::Guess, start.map_or("start", |start| &start.id), message, help);
        }
    }

    /// Doubts each entity whose own script cannot be read, since that may hold its values. The scripts of scenery and of
    /// an entity's parts are passed over, because a value that the mapping wants from them is doubted by itself.
    fn doubt_unread_scripts(&mut self, entities: &[Entity<'_>]) {
        for entity in entities {
            if let Some(path) = &self.scene.nodes[entity.node].unread_script {
                let (name, path) = (quoted(&entity.id), printable(path));
                let message =
                    format!("the defaults of {name} are unknown, as its script {path} cannot be read");
                self.doubt(
                    DoubtKind::Approximation,
                    &entity.id,
                    message,
                    "put the script back in the project",
                );
            }
        }
    }

    /// Passes on the readers' caveats about the nodes that the level uses.
    fn doubt_caveats(&mut self) {
        let scene = self.scene;
        for (id, node) in scene.nodes.iter().enumerate().filter(|(_, node)| !node.caveats.is_empty()) {
            if self.is_accounted_for[id] || matches!(self.roles.of[id], Role::PartOfEntity) {
                let name = scene.label(id);
                for caveat in &node.caveats {
                    let help = "compare the game with the picture that `ghostrun import --svg` draws";
                    self.doubt(
                        DoubtKind::Approximation,
                        &name,
                        format!("{}: {}", quoted(&name), printable(caveat)),
                        help,
                    );
                }
            }
        }
    }

    /// Whether no rule names the node or any of its ancestors. It may still be a wall because it is solid.
    fn is_unexplained(&self, id: NodeId) -> bool {
        matches!(&self.roles.of[id], Role::Area(matches) if matches.iter().all(|found| found.is_physical()))
    }

    /// The text of a `match` that picks the node, together with its copies.
    fn selector_for(&self, id: NodeId) -> String {
        let scene = self.scene;
        let condition = |key: &str, name: &str| format!("{key} = {}", toml_literal(name));
        let node = &scene.nodes[id];
        let layer = || {
            let is_a_layer = |&above: &NodeId| scene.nodes[above].node_type == NodeType::Layer;
            condition("layer", &scene.nodes[scene.self_and_ancestors(id).find(is_a_layer).unwrap_or(id)].name)
        };
        let is_a_collider = node.node_type == NodeType::Collider;
        let text = match node.classes.first().filter(|_| !scene.editor.is_an_engine()) {
            _ if is_a_collider && !scene.editor.is_an_engine()
                || node.is_solid() && node.tiling.is_some() =>
            {
                layer() + ", solid = true"
            }
            Some(class) => condition("class", class),
            None if node.tiling.is_some() || node.name.is_empty() && !is_a_collider => layer(),
            None => {
                let label = scene.label(id);
                condition(
                    "name",
                    Some(without_copy_number(&label)).filter(|stem| !stem.is_empty()).unwrap_or(&label),
                )
            }
        };
        format!("{{ {text} }}")
    }

    /// The help for a node that may be of `kind`. It gives the way to say so, and the way to say that it is not.
    fn help_to_match(&self, id: NodeId, kind: Kind) -> String {
        let selector = self.selector_for(id);
        let name = kind.name();
        if self.mapping.rules.iter().any(|rule| rule.kind == kind && rule.line.is_some()) {
            format!(
                "in the mapping, add {selector} to the match of [[{name}]], or of [[ignore]] if it is none"
            )
        } else {
            // A rule with a `match` would take the place of the conventional names.
            format!(
                "in the mapping, write match = {selector} in a new [[{name}]] beside one with no match, or in an [[ignore]] if it is none"
            )
        }
    }
}
