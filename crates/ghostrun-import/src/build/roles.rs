//! Decides what each node becomes, by matching the mapping's rules against it.

use std::collections::HashSet;

use crate::mapping::{Kind, Mapping, MatchDistance, Rule, Selector};
use crate::scene::{Node, NodeId, NodeType, Scene};

/// What a node becomes.
#[derive(Clone)]
pub enum Role<'a> {
    /// Switched off in the editor.
    Disabled,
    /// Matched by an `[[ignore]]` rule, or below a node that is.
    Ignored,
    /// A guard, a door, a goal or the like.
    Entity(RuleMatch<'a>),
    PartOfEntity,
    /// A waypoint or a path of some guard's route.
    Route,
    /// Any other node, with the area rules that match it. There may be several, or none.
    Area(Vec<RuleMatch<'a>>),
}

/// A rule that matches a node, and the selector by which it does.
#[derive(Clone, Copy)]
pub struct RuleMatch<'a> {
    pub rule: &'a Rule,
    pub selector: &'a Selector,
    distance: MatchDistance,
    /// Whether this is a conventional name for an obstacle, where the mapping takes obstacles by their physics.
    yields_to_physics: bool,
}

impl RuleMatch<'_> {
    pub fn kind(&self) -> Kind {
        self.rule.kind
    }

    /// Whether a matching tile counts by its whole cell, and not by its colliders.
    pub fn fills_cells(&self) -> bool {
        !self.yields_to_physics && self.rule.fills_cells.unwrap_or(self.selector.fills_cells)
    }

    /// Whether the match makes an obstacle only of a solid collider, and not of a cell or a drawing.
    pub fn needs_a_collider(&self) -> bool {
        self.yields_to_physics
    }

    /// Whether the match is of an obstacle, by a rule that is written in the mapping.
    fn is_a_stated_obstacle(&self) -> bool {
        self.kind().is_an_obstacle() && !self.rule.is_implied
    }

    /// Whether the match is of an obstacle, by a conventional name that the mapping does not ask for.
    fn is_an_implied_obstacle(&self) -> bool {
        self.kind().is_an_obstacle() && self.rule.is_implied && !self.is_physical()
    }

    /// Whether the node is a start or a goal only by its name, and is a bare marker, as a waypoint is.
    pub fn may_be_a_waypoint(&self, scene: &Scene, id: NodeId) -> bool {
        let is_the_player = self.kind() == Kind::Start && self.rule.line.is_none() && !self.selector.is_vague;
        matches!(self.kind(), Kind::Start | Kind::Goal)
            && self.rule.place.is_none()
            && self.selector.is_by_name_alone()
            && !(is_the_player && scene.editor.is_an_engine())
            && scene.nodes[id].parent != Some(Scene::ROOT)
            && scene.subtree(id).iter().all(|&part| scene.nodes[part].body.is_none())
    }

    /// Whether the node matched only by how it collides.
    pub fn is_physical(&self) -> bool {
        self.distance == MatchDistance::Physical
    }

    /// Whether the selector takes every solid collider, and names no layer.
    pub fn is_a_catch_all(&self) -> bool {
        self.is_physical() && self.selector.physics_layer.is_none() && self.selector.layer.is_none()
    }

    /// Whether the node matched by its own name, class or the like, and not by an ancestor's.
    pub fn is_direct(&self) -> bool {
        self.distance == MatchDistance::Named(0)
    }
}

pub struct Roles<'a> {
    /// The role of each node, indexed by its id.
    pub of: Vec<Role<'a>>,
    /// The [origin](Rule::origin) of each rule that matched some node.
    pub matched_lines: HashSet<String>,
    /// Nodes that a rule names as guards, but that are parts of another entity.
    pub nested_guards: Vec<NodeId>,
    /// The start or the goal, if a weak candidate for it was passed over.
    passed_over: HashSet<Kind>,
    /// Each match of a rule that [is a claim](Kind::is_a_claim), parents first. Those have no effect on roles.
    pub claims: Vec<(NodeId, &'a Rule)>,
}

impl<'a> Roles<'a> {
    /// Decides every role. `routes` holds the nodes that are known to be parts of routes.
    pub fn new(scene: &Scene, mapping: &'a Mapping, routes: &HashSet<NodeId>) -> Self {
        let roles = Self::with(scene, mapping, routes, &[]);
        let is_lacking = |kind: &Kind| roles.entities().all(|(_, rule)| rule.kind != *kind);
        let lacking: Vec<_> = roles.passed_over.iter().copied().filter(is_lacking).collect();
        if lacking.is_empty() { roles } else { Self::with(scene, mapping, routes, &lacking) }
    }

    /// Decides every role, parents first. A weak candidate for the start or the goal counts only if its kind is
    /// `lacking`. It has a vague name, or is a waypoint that a rule of the mapping names.
    fn with(scene: &Scene, mapping: &'a Mapping, routes: &HashSet<NodeId>, lacking: &[Kind]) -> Self {
        let physics = PhysicsScope::new(scene, mapping);
        let mut roles = Self {
            of: Vec::with_capacity(scene.nodes.len()),
            matched_lines: HashSet::new(),
            nested_guards: Vec::new(),
            passed_over: HashSet::new(),
            claims: Vec::new(),
        };
        for (id, node) in scene.nodes.iter().enumerate() {
            let role = match node.parent.map(|parent| &roles.of[parent]) {
                None => Role::Area(Vec::new()),
                _ if node.is_disabled => Role::Disabled,
                Some(role @ (Role::Disabled | Role::Ignored)) => role.clone(),
                Some(parent_role) => {
                    let mut own_matches: Vec<_> =
                        mapping.rules.iter().filter_map(|rule| best_match(rule, scene, id)).collect();
                    let fitting = own_matches.iter().filter(|found| can_become(node, found.kind()));
                    roles.matched_lines.extend(fitting.filter_map(|found| found.rule.origin()));
                    let claims = own_matches.extract_if(.., |found| found.kind().is_a_claim());
                    roles.claims.extend(claims.map(|found| (id, found.rule)));
                    own_matches.retain(|found| {
                        let is_a_waypoint = routes.contains(&id) && found.may_be_a_waypoint(scene, id);
                        if is_a_waypoint && found.rule.line.is_none() {
                            return false;
                        }
                        let is_passed_over =
                            (is_a_waypoint || found.selector.is_vague) && !lacking.contains(&found.kind());
                        roles.passed_over.extend(is_passed_over.then_some(found.kind()));
                        !is_passed_over
                    });
                    let is_a_guard =
                        own_matches.iter().any(|found| found.kind() == Kind::Guard && found.is_direct());
                    let nothing = Role::Area(Vec::new());
                    let parent_role = if node.stands_alone { &nothing } else { parent_role };
                    let role = decide(
                        own_matches,
                        parent_role,
                        node,
                        routes.contains(&id),
                        physics.holds(scene, id),
                    );
                    roles.nested_guards.extend(
                        (is_a_guard && matches!(role, Role::PartOfEntity) && !routes.contains(&id))
                            .then_some(id),
                    );
                    role
                }
            };
            roles.of.push(role);
        }
        roles
    }

    pub fn entities(&self) -> impl Iterator<Item = (NodeId, &'a Rule)> {
        self.of.iter().enumerate().filter_map(|(id, role)| {
            if let Role::Entity(found) = role { Some((id, found.rule)) } else { None }
        })
    }

    /// The area rules that match a node.
    pub fn rule_matches(&self, id: NodeId) -> &[RuleMatch<'a>] {
        if let Role::Area(matches) = &self.of[id] { matches } else { &[] }
    }
}

/// The part of a scene in which the mapping takes obstacles by how they collide. There, a layer or an object
/// does not become an obstacle just because it is called "Walls".
enum PhysicsScope {
    /// In an engine, physics is the same throughout.
    Everywhere,
    /// The tiles of these layers. Elsewhere, a map may have no collision shapes to go by.
    Layers(HashSet<NodeId>),
}

impl PhysicsScope {
    fn new(scene: &Scene, mapping: &Mapping) -> Self {
        let rules = || mapping.rules.iter().filter(|rule| rule.kind.is_an_obstacle() && rule.line.is_some());
        let is_taken = |&id: &NodeId| {
            scene.nodes[id].body.is_some()
                && rules().any(|rule| best_match(rule, scene, id).is_some_and(|found| found.is_physical()))
        };
        let mut taken = (0..scene.nodes.len()).filter(is_taken).peekable();
        if scene.editor.is_an_engine() && taken.peek().is_some() {
            return Self::Everywhere;
        }
        Self::Layers(taken.filter_map(|id| tile_layer(scene, id)).collect())
    }

    fn holds(&self, scene: &Scene, id: NodeId) -> bool {
        match self {
            Self::Everywhere => true,
            Self::Layers(layers) => tile_layer(scene, id).is_some_and(|layer| layers.contains(&layer)),
        }
    }
}

/// The layer of a tile, or of a tile's collider. It is `None` for any other node.
fn tile_layer(scene: &Scene, id: NodeId) -> Option<NodeId> {
    scene.nodes[id].tiling.as_ref()?;
    scene.self_and_ancestors(id).find(|&ancestor| scene.nodes[ancestor].node_type == NodeType::Layer)
}

/// The most direct match of any of the rule's selectors.
pub fn best_match<'a>(rule: &'a Rule, scene: &Scene, id: NodeId) -> Option<RuleMatch<'a>> {
    if !rule.considers(scene, id) {
        return None;
    }
    let matches = rule.selectors.iter().filter_map(|selector| {
        Some(RuleMatch { rule, selector, distance: selector.distance(scene, id)?, yields_to_physics: false })
    });
    matches.min_by_key(|found| (found.selector.is_vague, found.distance))
}

/// Whether the node can be of `kind`. A layer or a collider cannot be an entity or a checkpoint.
pub fn can_become(node: &Node, kind: Kind) -> bool {
    !(kind.is_an_entity() || kind == Kind::Checkpoint)
        || matches!(node.node_type, NodeType::Object | NodeType::Tile)
}

/// Picks a node's role from the rules that match it and from its parent's role.
///
/// The most direct match wins. A collider also keeps the matches that are due to its physics, unless the
/// winner names it as an obstacle or as the bounds. `is_by_physics` says that the node is in the [`PhysicsScope`].
fn decide<'a>(
    mut matches: Vec<RuleMatch<'a>>,
    parent_role: &Role<'a>,
    node: &Node,
    is_a_route: bool,
    is_by_physics: bool,
) -> Role<'a> {
    if matches.iter().any(|found| found.kind() == Kind::Ignore) {
        return Role::Ignored;
    } else if matches!(parent_role, Role::Entity(_) | Role::PartOfEntity) {
        return Role::PartOfEntity;
    } else if is_a_route
        && (node.is_drawn_by_points
            || !matches.iter().any(|found| found.kind().is_an_entity() && found.is_direct()))
    {
        return Role::Route;
    }
    matches.retain(|found| can_become(node, found.kind()));
    // Areas that are matched by name pass down from the parent.
    if let Role::Area(inherited) = parent_role {
        let inherited = inherited.iter().filter(|found| !found.is_physical());
        matches.extend(inherited.map(|found| RuleMatch { distance: found.distance.of_a_child(), ..*found }));
    }
    if node.node_type == NodeType::Tile && node.is_accessory {
        matches.retain(RuleMatch::is_direct);
    }
    yield_to_the_mapping(&mut matches, node, is_by_physics);
    let nearest = matches.iter().map(|found| found.distance).min();
    let winners = || matches.iter().filter(|found| Some(found.distance) == nearest);
    if let Some(entity) = winners().find(|found| found.kind().is_an_entity()) {
        return Role::Entity(*entity);
    }
    // The box that gives the bounds is not a wall. Colliders further down in a node that gives the bounds
    // still are.
    let is_the_bounds = |found: &RuleMatch<'_>| {
        found.kind() == Kind::Bounds
            && (found.is_direct()
                || node.node_type == NodeType::Collider && found.distance == MatchDistance::Named(1))
    };
    let is_named_obstacle = winners()
        .any(|found| !found.is_physical() && (found.kind().is_an_obstacle() || is_the_bounds(found)));
    matches.retain(|found| {
        !found.kind().is_an_entity()
            && (Some(found.distance) == nearest || found.is_physical() && !is_named_obstacle)
    });
    // "Every solid collider" applies only if no other rule makes the node block movement.
    if matches.iter().any(|found| found.kind().stops_movement() && !found.is_a_catch_all()) {
        matches.retain(|found| !found.is_a_catch_all());
    }
    let mut kinds = HashSet::new();
    matches.retain(|found| kinds.insert(found.kind()));
    Role::Area(matches)
}

/// Takes out or weakens the conventional names of obstacles wherever the mapping says something else.
///
/// Such a name loses to a rule that matches as directly. Where obstacles are taken by physics, it can only say
/// which kind of obstacle a collider is that the mapping takes for being solid.
fn yield_to_the_mapping(matches: &mut Vec<RuleMatch<'_>>, node: &Node, is_by_physics: bool) {
    let stated: Vec<_> = matches.iter().copied().filter(RuleMatch::is_a_stated_obstacle).collect();
    let is_overruled = is_by_physics
        && node.is_solid()
        && (stated.is_empty() || !stated.iter().all(RuleMatch::is_a_catch_all));
    matches.retain_mut(|found| {
        if !found.is_an_implied_obstacle() {
            return true;
        }
        found.yields_to_physics = is_by_physics;
        !is_overruled && stated.iter().all(|other| other.distance != found.distance)
    });
}
