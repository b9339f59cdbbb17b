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
}

impl RuleMatch<'_> {
    pub fn kind(&self) -> Kind {
        self.rule.kind
    }

    /// Whether a matching tile counts by its whole cell, and not by its colliders.
    pub fn fills_cells(&self) -> bool {
        self.rule.fills_cells.unwrap_or(self.selector.fills_cells)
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
}

impl<'a> Roles<'a> {
    /// Decides every role, parents first. `routes` holds the nodes that are known to be parts of routes.
    pub fn new(scene: &Scene, mapping: &'a Mapping, routes: &HashSet<NodeId>) -> Self {
        let mut roles = Self {
            of: Vec::with_capacity(scene.nodes.len()),
            matched_lines: HashSet::new(),
            nested_guards: Vec::new(),
        };
        for (id, node) in scene.nodes.iter().enumerate() {
            let role = match node.parent.map(|parent| &roles.of[parent]) {
                None => Role::Area(Vec::new()),
                _ if node.is_disabled => Role::Disabled,
                Some(role @ (Role::Disabled | Role::Ignored)) => role.clone(),
                Some(parent_role) => {
                    let own_matches: Vec<_> =
                        mapping.rules.iter().filter_map(|rule| best_match(rule, scene, id)).collect();
                    roles.matched_lines.extend(own_matches.iter().filter_map(|found| found.rule.origin()));
                    let is_a_guard =
                        own_matches.iter().any(|found| found.kind() == Kind::Guard && found.is_direct());
                    let role = decide(own_matches, parent_role, node, routes.contains(&id));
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

/// The most direct match of any of the rule's selectors.
fn best_match<'a>(rule: &'a Rule, scene: &Scene, id: NodeId) -> Option<RuleMatch<'a>> {
    if !rule.considers(scene, id) {
        return None;
    }
    let matches = rule
        .selectors
        .iter()
        .filter_map(|selector| Some(RuleMatch { rule, selector, distance: selector.distance(scene, id)? }));
    matches.min_by_key(|found| found.distance)
}

/// Picks a node's role from the rules that match it and from its parent's role.
///
/// The most direct match wins. A collider also keeps the matches that are due to its physics, unless the
/// winner names it as an obstacle or as the bounds.
fn decide<'a>(
    mut matches: Vec<RuleMatch<'a>>,
    parent_role: &Role<'a>,
    node: &Node,
    is_a_route: bool,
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
    // A layer or a collider cannot be an entity. Areas that are matched by name pass down from the parent.
    matches.retain(|found| {
        !found.kind().is_an_entity() || matches!(node.node_type, NodeType::Object | NodeType::Tile)
    });
    if let Role::Area(inherited) = parent_role {
        let inherited = inherited.iter().filter(|found| !found.is_physical());
        matches.extend(inherited.map(|found| RuleMatch { distance: found.distance.of_a_child(), ..*found }));
    }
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
