//! Finds a guard's route in the scene, in any of the ways in which games store routes.

use std::collections::{HashMap, HashSet};

use ghostrun_world::text::quoted;

use super::property::property;
use super::roles::{Role, Roles};
use crate::mapping::{RouteSource, Rule};
use crate::names::{normalized, split_number};
use crate::scene::{Figure, Node, NodeId, NodeType, Pose, Scene, Value, Vec3};

/// A guard's route, in the editor's coordinates.
#[derive(Default)]
pub struct Route {
    pub points: Vec<RoutePoint>,
    /// The nodes that the route is made of.
    pub nodes: Vec<NodeId>,
    /// The route's references that lead to no node, quoted for a message.
    pub dangling: Vec<String>,
    /// The parts of the route that are there but give no place, described for a message.
    pub unusable: Vec<String>,
    /// The names under which numbered waypoints were looked for.
    pub series: Vec<String>,
    /// Whether the guard has the property for a route, with nothing in it.
    pub is_left_blank: bool,
    pub is_wall_to_wall: bool,
    /// Whether the guard starts partway along the route, as the child of a Godot path does.
    pub starts_partway: bool,
    /// Whether the editor joins the last point to the first, though the first is not repeated.
    pub is_drawn_as_a_loop: bool,
    /// Where the route was found, as a phrase for the report.
    pub source: String,
}

impl Route {
    /// Whether the guard has nowhere to walk.
    pub fn is_empty(&self) -> bool {
        self.points.is_empty() && !self.is_wall_to_wall
    }

    /// Whether the scene gives the guard a route, even one that leads nowhere.
    pub fn is_stated(&self) -> bool {
        !self.is_empty() || !self.dangling.is_empty() || !self.unusable.is_empty()
    }
}

pub struct RoutePoint {
    pub at: Vec3,
    /// The waypoint's node, whose properties may say what to do there.
    pub node: Option<NodeId>,
    /// Whether the point only approximates a curve. The guard does not wait there.
    pub is_on_a_curve: bool,
}

/// Indexes of a scene's nodes, for looking up routes and references.
pub struct Routes<'a> {
    scene: &'a Scene,
    by_name: HashMap<&'a str, Vec<NodeId>>,
    /// The nodes that a rule names as entities. Only an explicit reference makes one of them a waypoint.
    entities: HashSet<NodeId>,
    /// Numbered nodes such as `a-1` and `a-2`, under the normalized name `a`. Each list has numbers and
    /// nodes, and is sorted.
    series: HashMap<String, Vec<(Option<u64>, NodeId)>>,
}

impl<'a> Routes<'a> {
    pub fn new(scene: &'a Scene, roles: &Roles<'_>) -> Self {
        let is_an_entity = |&id: &NodeId| {
            matches!(&roles.of[id], Role::Entity(rule_match) if rule_match.is_direct() && !rule_match.may_be_a_waypoint(scene, id))
                && !scene.nodes[id].is_drawn_by_points
        };
        let entities: HashSet<_> = (0..scene.nodes.len()).filter(is_an_entity).collect();
        let (mut by_name, mut series) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        for (id, node) in scene
            .nodes
            .iter()
            .enumerate()
            .skip(1)
            .filter(|(_, node)| matches!(node.node_type, NodeType::Object | NodeType::Layer))
        {
            by_name.entry(node.name.as_str()).or_default().push(id);
            if node.node_type == NodeType::Object && !entities.contains(&id) {
                // An engine numbers the copies of a waypoint but not the original, which sorts first as
                // `None`.
                let (head, number) = split_number(&node.name)
                    .map_or((&node.name[..], None), |(head, number)| (head, Some(number)));
                series.entry(normalized(head)).or_default().push((number, id));
            }
        }
        series.values_mut().for_each(|numbered_nodes| numbered_nodes.sort_unstable());
        Self { scene, by_name, entities, series }
    }

    /// The node that a property of `owner` refers to. A name means the most closely related node that has it.
    pub fn node(&self, reference: &Value, owner: NodeId) -> Option<NodeId> {
        match reference {
            Value::Link(key) => self.scene.links.get(key).copied(),
            other => self.scene.closest(
                owner,
                self.by_name.get(other.as_text()?.as_str())?.iter().copied().filter(|&id| id != owner),
            ),
        }
    }

    /// The route of `guard`, from the first of the rule's sources that gives one.
    pub fn of(&self, guard: NodeId, rule: &Rule) -> Route {
        let mut route = Route::default();
        for source in &rule.routes {
            self.follow(guard, source, rule.names_its_route, &mut route);
            if !route.is_empty() {
                break;
            }
        }
        route
    }

    /// Adds to `route` whatever one source gives. `is_named` says that the mapping names this source.
    fn follow(&self, guard: NodeId, source: &RouteSource, is_named: bool, route: &mut Route) {
        let nodes = &self.scene.nodes;
        route.source = match source {
            RouteSource::Property { name, is_relative } => {
                let origin =
                    if *is_relative { Pose::from_translation(nodes[guard].at()) } else { Pose::IDENTITY };
                let items = property(self.scene, guard, name, is_named).map_or(&[][..], Value::items);
                items.iter().for_each(|item| self.add_value(item, guard, origin, items.len() == 1, route));
                route.is_drawn_as_a_loop =
                    !items.is_empty() && nodes[guard].loops.contains(&normalized(name));
                let is_declared = |&part: &NodeId| nodes[part].properties.stated(name).is_some();
                route.is_left_blank |= items.is_empty() && self.scene.subtree(guard).iter().any(is_declared);
                quoted(name)
            }
            RouteSource::Waypoints(template) => {
                let head = self.filled_in(template, guard);
                if let Some(head) =
                    head.filter(|head| !self.add_series(head, guard, route) && !template.contains("{name}"))
                {
                    route.dangling.push(quoted(&head));
                }
                "numbered waypoints".into()
            }
            RouteSource::Children(None) => {
                self.add_children(guard, route);
                "its children".into()
            }
            RouteSource::Children(Some(name)) => {
                let found: Vec<_> = self
                    .scene
                    .subtree(guard)
                    .into_iter()
                    .skip(1)
                    .filter(|&id| name.matches_copy(&nodes[id].name))
                    .collect();
                found.iter().for_each(|&id| self.add_node(id, found.len() == 1, route));
                format!("its child {}", quoted(&name.written.join(", ")))
            }
            RouteSource::OwnShape => {
                if nodes[guard].is_drawn_by_points {
                    self.add_figure(guard, route);
                }
                "its own shape".into()
            }
            RouteSource::Parent => {
                let path = self.scene.self_and_ancestors(guard).skip(1).find(|&ancestor| {
                    nodes[ancestor].classes.iter().any(|class| class == "Path2D" || class == "Path3D")
                });
                route.starts_partway = path.is_some();
                path.into_iter().for_each(|id| self.add_node(id, true, route));
                "the path that it is on".into()
            }
            RouteSource::WallToWall => {
                route.is_wall_to_wall = true;
                "walking from wall to wall".into()
            }
        };
    }

    /// Fills in the placeholders of a waypoint template. Returns `None` if the guard lacks one of its
    /// properties.
    fn filled_in(&self, template: &str, guard: NodeId) -> Option<String> {
        let part = |(index, part): (usize, &str)| match part {
            _ if index % 2 == 0 => Some(part.to_owned()),
            "name" => Some(self.scene.nodes[guard].name.clone()),
            _ => property(self.scene, guard, part, true)?.as_text(),
        };
        template.split(['{', '}']).enumerate().map(part).collect()
    }

    /// Adds one item of a route property: a point, a record, a reference or a name. `origin` transforms
    /// points.
    fn add_value(&self, value: &Value, guard: NodeId, origin: Pose, is_alone: bool, route: &mut Route) {
        match (value, self.node(value, guard).filter(|&id| id != guard)) {
            (Value::Point(at), _) => route.points.push(RoutePoint {
                at: origin.transform_point3(*at),
                node: None,
                is_on_a_curve: false,
            }),
            (Value::Curve(line), _) => route.points.extend(points_of(&line.clone().placed(origin))),
            // One of the game's own records, which holds a point or a reference.
            (Value::Record(members), _) => {
                let place = members.iter().map(|(_, member)| member).find(|member| {
                    matches!(member, Value::Point(_) | Value::Link(_) | Value::List(_) | Value::Curve(_))
                });
                route.unusable.extend(place.is_none().then(|| value.described()));
                place
                    .iter()
                    .flat_map(|member| member.items())
                    .for_each(|item| self.add_value(item, guard, origin, false, route));
            }
            (_, Some(id)) => self.add_node(id, is_alone, route),
            (Value::Link(key), None) => route.dangling.push(quoted(key)),
            (other, None) if other.is_unset() => route.unusable.push("an empty entry".into()),
            (Value::Code(_), None) => route.unusable.push(value.described()),
            (other, None) if other.as_text().is_some_and(|head| self.add_series(&head, guard, route)) => {}
            (other, None) => route.dangling.push(other.described()),
        }
    }

    /// Adds a node's points. If the node `is_alone` in its list, it may be the parent of the waypoints.
    fn add_node(&self, id: NodeId, is_alone: bool, route: &mut Route) {
        let node = &self.scene.nodes[id];
        let before = route.points.len();
        route.nodes.push(id);
        if node.is_drawn_by_points {
            self.add_figure(id, route);
        } else if is_alone {
            self.add_children(id, route);
        }
        if route.points.len() > before {
            return;
        }
        if node.is_drawn_by_points || node.unreadable.is_some() && is_alone {
            route.unusable.push(quoted(&self.scene.label(id)));
        } else {
            route.points.push(RoutePoint { at: node.at(), node: Some(id), is_on_a_curve: false });
        }
    }

    fn add_children(&self, id: NodeId, route: &mut Route) {
        let is_a_waypoint =
            |node: &Node| node.node_type == NodeType::Object && node.body.is_none() && !node.is_accessory;
        let children = self.scene.nodes[id]
            .children
            .iter()
            .filter(|&child| is_a_waypoint(&self.scene.nodes[*child]) && !self.entities.contains(child));
        children.for_each(|&child| self.add_node(child, false, route));
    }

    fn add_figure(&self, id: NodeId, route: &mut Route) {
        route.points.extend(self.scene.nodes[id].figures.iter().flat_map(points_of));
    }

    /// Adds the numbered waypoints whose names start with `head`. Returns whether there are any.
    fn add_series(&self, head: &str, guard: NodeId, route: &mut Route) -> bool {
        route.series.push(head.into());
        let series: Vec<_> =
            self.series.get(&normalized(head)).into_iter().flatten().filter(|(_, id)| *id != guard).collect();
        // Two rooms may each have an `a-1`. Take the one that is most closely related to the guard.
        let points = series
            .chunk_by(|(a, _), (b, _)| a == b)
            .filter_map(|same| self.scene.closest(guard, same.iter().map(|(_, id)| *id)));
        let mut points: Vec<_> = points.collect();
        // A parent that has the same name as its waypoints is not one of them.
        if matches!(points[..], [holder, next, ..] if self.scene.nodes[next].parent == Some(holder)) {
            points.remove(0);
        }
        points.iter().for_each(|&id| self.add_node(id, points.len() == 1, route));
        !points.is_empty()
    }
}

/// The points of a line or a polygon. A polygon ends at its first point again.
fn points_of(figure: &Figure) -> impl Iterator<Item = RoutePoint> {
    let is_on_a_curve = move |index| matches!(figure, Figure::Line { curve_points, .. } if curve_points.binary_search(&index).is_ok());
    let closing = figure.points().first().filter(|_| matches!(figure, Figure::Area(_)));
    let points = figure.points().iter().chain(closing).enumerate();
    points.map(move |(index, &at)| RoutePoint { at, node: None, is_on_a_curve: is_on_a_curve(index) })
}
