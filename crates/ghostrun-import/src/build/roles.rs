//! Deciding what each node means.

use std::collections::HashSet;

use crate::mapping::{Kind, Mapping, Nearness, Rule, Selector};
use crate::scene::{Node, NodeId, Scene, Sort};

#[derive(Clone)]
pub enum Role<'a> {
    Off,
    Ignored,
    Thing(Claim<'a>),
    PartOfAThing,
    Route,
    /// All that its shapes count as, which may be nothing.
    Ground(Vec<Claim<'a>>),
}

#[derive(Clone, Copy)]
pub struct Claim<'a> {
    pub rule: &'a Rule,
    pub selector: &'a Selector,
    nearness: Nearness,
}

impl Claim<'_> {
    pub fn fills_cells(&self) -> bool {
        self.rule.fills_cells.unwrap_or(self.selector.fills_cells)
    }

    pub fn is_physical(&self) -> bool {
        self.nearness == Nearness::Physical
    }

    /// Whether it is for whatever is solid, on no layer that it names.
    pub fn is_a_catch_all(&self) -> bool {
        self.is_physical() && self.selector.physics_layer.is_none() && self.selector.layer.is_none()
    }

    pub fn is_direct(&self) -> bool {
        self.nearness == Nearness::Named(0)
    }
}

pub struct Roles<'a> {
    pub of: Vec<Role<'a>>,
    /// The lines of the rules that were met by some node.
    pub lines_met: HashSet<usize>,
    /// Parts of things that a rule names as guards.
    pub guards_within: Vec<NodeId>,
}

impl<'a> Roles<'a> {
    pub fn new(scene: &Scene, mapping: &'a Mapping, routes: &HashSet<NodeId>) -> Self {
        let mut roles = Self {
            of: Vec::with_capacity(scene.nodes.len()),
            lines_met: HashSet::new(),
            guards_within: Vec::new(),
        };
        for (id, node) in scene.nodes.iter().enumerate() {
            let role = match node.parent.map(|parent| &roles.of[parent]) {
                None => Role::Ground(Vec::new()),
                _ if node.is_off => Role::Off,
                Some(role @ (Role::Off | Role::Ignored)) => role.clone(),
                Some(above) => {
                    let own: Vec<_> =
                        mapping.rules.iter().filter_map(|rule| claim(rule, scene, id)).collect();
                    roles.lines_met.extend(own.iter().filter_map(|it| it.rule.line));
                    let is_a_guard = own.iter().any(|it| it.rule.kind == Kind::Guard && it.is_direct());
                    let role = decide(own, above, node, routes.contains(&id));
                    roles.guards_within.extend(
                        (is_a_guard && matches!(role, Role::PartOfAThing) && !routes.contains(&id))
                            .then_some(id),
                    );
                    role
                }
            };
            roles.of.push(role);
        }
        roles
    }

    pub fn things(&self) -> impl Iterator<Item = (NodeId, &'a Rule)> {
        self.of.iter().enumerate().filter_map(|(id, role)| {
            if let Role::Thing(claim) = role { Some((id, claim.rule)) } else { None }
        })
    }

    pub fn claims(&self, id: NodeId) -> &[Claim<'a>] {
        if let Role::Ground(claims) = &self.of[id] { claims } else { &[] }
    }
}

fn claim<'a>(rule: &'a Rule, scene: &Scene, id: NodeId) -> Option<Claim<'a>> {
    let claims = rule
        .selectors
        .iter()
        .filter_map(|selector| Some(Claim { rule, selector, nearness: selector.nearness(scene, id)? }));
    claims.min_by_key(|it| it.nearness)
}

/// What names a node most directly wins. A body also stays the obstacle that its physics make it, unless it is
/// named as another.
fn decide<'a>(mut claims: Vec<Claim<'a>>, above: &Role<'a>, node: &Node, is_a_route: bool) -> Role<'a> {
    if claims.iter().any(|it| it.rule.kind == Kind::Ignore) {
        return Role::Ignored;
    } else if matches!(above, Role::Thing(_) | Role::PartOfAThing) {
        return Role::PartOfAThing;
    } else if is_a_route
        && (node.is_drawn_by_points || !claims.iter().any(|it| it.rule.kind.is_a_thing() && it.is_direct()))
    {
        return Role::Route;
    }
    claims.retain(|it| !it.rule.kind.is_a_thing() || matches!(node.sort, Sort::Object | Sort::Tile));
    if let Role::Ground(inherited) = above {
        let inherited = inherited.iter().filter(|it| !it.is_physical());
        claims.extend(inherited.map(|it| Claim { nearness: it.nearness.of_a_child(), ..*it }));
    }
    let nearest = claims.iter().map(|it| it.nearness).min();
    let winners = || claims.iter().filter(|it| Some(it.nearness) == nearest);
    if let Some(thing) = winners().find(|it| it.rule.kind.is_a_thing()) {
        return Role::Thing(*thing);
    }
    // The box that gives the bounds is no wall, but the walls that a holder of them holds still are.
    let is_the_bounds = |it: &Claim<'_>| {
        it.rule.kind == Kind::Bounds
            && (it.is_direct() || node.sort == Sort::Part && it.nearness == Nearness::Named(1))
    };
    let is_named_obstacle =
        winners().any(|it| !it.is_physical() && (it.rule.kind.is_an_obstacle() || is_the_bounds(it)));
    claims.retain(|it| {
        !it.rule.kind.is_a_thing() && (Some(it.nearness) == nearest || it.is_physical() && !is_named_obstacle)
    });
    // "Whatever is solid" is only for what no other rule makes stop the player.
    if claims.iter().any(|it| it.rule.kind.stops_movement() && !it.is_a_catch_all()) {
        claims.retain(|it| !it.is_a_catch_all());
    }
    let mut kinds = HashSet::new();
    claims.retain(|it| kinds.insert(it.rule.kind));
    Role::Ground(claims)
}
