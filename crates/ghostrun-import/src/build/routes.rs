//! Finding a guard's route, however the game stores it.

use std::collections::{HashMap, HashSet};

use ghostrun_world::text::quoted;

use super::roles::{Role, Roles};
use super::values::property;
use crate::mapping::{RouteSource, Rule};
use crate::names::{numbered, plain};
use crate::scene::{Figure, Node, NodeId, Pose, Scene, Sort, Value, Vec3};

/// In the editor's coordinates.
#[derive(Default)]
pub struct Route {
    pub stops: Vec<Stop>,
    /// The nodes that it is made of.
    pub nodes: Vec<NodeId>,
    /// References in it that lead nowhere.
    pub dangling: Vec<String>,
    pub is_wall_to_wall: bool,
    /// Whether he is on it somewhere, as on a path that carries him.
    pub carries_him: bool,
    /// For the report.
    pub source: String,
}

pub struct Stop {
    pub at: Vec3,
    /// A waypoint, whose own properties say what to do there.
    pub node: Option<NodeId>,
    /// It only follows a curve.
    pub is_a_bend: bool,
}

pub struct Routes<'a> {
    scene: &'a Scene,
    by_name: HashMap<&'a str, Vec<NodeId>>,
    /// Those that a rule names as things, which only a reference makes a stop.
    things: HashSet<NodeId>,
    /// Nodes called `a-1`, `a-2` and so on, under `a`.
    series: HashMap<String, Vec<(Option<u64>, NodeId)>>,
}

impl<'a> Routes<'a> {
    pub fn new(scene: &'a Scene, roles: &Roles<'_>) -> Self {
        let is_a_thing = |&id: &NodeId| {
            matches!(&roles.of[id], Role::Thing(it) if it.is_direct()) && !scene.nodes[id].is_drawn_by_points
        };
        let things: HashSet<_> = (0..scene.nodes.len()).filter(is_a_thing).collect();
        let (mut by_name, mut series) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        for (id, node) in scene
            .nodes
            .iter()
            .enumerate()
            .skip(1)
            .filter(|it| matches!(it.1.sort, Sort::Object | Sort::Layer))
        {
            by_name.entry(node.name.as_str()).or_default().push(id);
            if node.sort == Sort::Object && !things.contains(&id) {
                // An engine numbers the copies of a waypoint, but not the first.
                let (head, number) =
                    numbered(&node.name).map_or((&node.name[..], None), |it| (it.0, Some(it.1)));
                series.entry(plain(head)).or_default().push((number, id));
            }
        }
        series.values_mut().for_each(|it| it.sort_unstable());
        Self { scene, by_name, things, series }
    }

    /// What a reference of `owner`'s leads to, or the closest to him of those that have a name.
    pub fn node(&self, reference: &Value, owner: NodeId) -> Option<NodeId> {
        match reference {
            Value::Link(key) => self.scene.links.get(key).copied(),
            other => self.scene.closest(
                owner,
                self.by_name.get(other.word()?.as_str())?.iter().copied().filter(|&it| it != owner),
            ),
        }
    }

    pub fn of(&self, guard: NodeId, rule: &Rule) -> Route {
        let mut route = Route::default();
        for source in &rule.routes {
            self.follow(guard, source, rule.names_its_route, &mut route);
            if route.is_wall_to_wall || !route.stops.is_empty() {
                break;
            }
        }
        route
    }

    fn follow(&self, guard: NodeId, source: &RouteSource, is_named: bool, route: &mut Route) {
        let nodes = &self.scene.nodes;
        route.source = match source {
            RouteSource::Property { name, is_relative } => {
                let origin =
                    if *is_relative { Pose::from_translation(nodes[guard].at()) } else { Pose::IDENTITY };
                let items = property(self.scene, guard, name, is_named).map_or(&[][..], Value::items);
                items.iter().for_each(|item| self.add_value(item, guard, origin, items.len() == 1, route));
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
                "his children".into()
            }
            RouteSource::Children(Some(name)) => {
                let found: Vec<_> = self
                    .scene
                    .downwards(guard)
                    .into_iter()
                    .skip(1)
                    .filter(|&it| name.fit_a_copy(&nodes[it].name))
                    .collect();
                found.iter().for_each(|&it| self.add_node(it, found.len() == 1, route));
                format!("his child {}", quoted(&name.written.join(", ")))
            }
            RouteSource::OwnShape => {
                if nodes[guard].is_drawn_by_points {
                    self.add_figure(guard, route);
                }
                "his own shape".into()
            }
            RouteSource::Parent => {
                let path = self
                    .scene
                    .upwards(guard)
                    .skip(1)
                    .find(|&it| nodes[it].classes.iter().any(|it| it == "Path2D" || it == "Path3D"));
                route.carries_him = path.is_some();
                path.into_iter().for_each(|it| self.add_node(it, true, route));
                "the path that he is on".into()
            }
            RouteSource::WallToWall => {
                route.is_wall_to_wall = true;
                "walking from wall to wall".into()
            }
        };
    }

    /// `None` if the guard lacks a property that it asks for.
    fn filled_in(&self, template: &str, guard: NodeId) -> Option<String> {
        let part = |(index, part): (usize, &str)| match part {
            _ if index % 2 == 0 => Some(part.to_owned()),
            "name" => Some(self.scene.nodes[guard].name.clone()),
            _ => property(self.scene, guard, part, true)?.word(),
        };
        template.split(['{', '}']).enumerate().map(part).collect()
    }

    fn add_value(&self, value: &Value, guard: NodeId, origin: Pose, is_alone: bool, route: &mut Route) {
        match (value, self.node(value, guard).filter(|&it| it != guard)) {
            (Value::Point(at), _) => {
                route.stops.push(Stop { at: origin.transform_point3(*at), node: None, is_a_bend: false })
            }
            // A list of the game's own records, each with a point or a reference in it.
            (Value::Record(members), _) => {
                let place = members
                    .iter()
                    .map(|it| it.1)
                    .find(|it| matches!(it, Value::Point(_) | Value::Link(_) | Value::List(_)));
                place
                    .iter()
                    .flat_map(|it| it.items())
                    .for_each(|it| self.add_value(it, guard, origin, false, route));
            }
            (_, Some(id)) => self.add_node(id, is_alone, route),
            (Value::Link(key), None) => route.dangling.push(quoted(key)),
            (other, None)
                if other.is_unset()
                    || other.word().is_some_and(|head| self.add_series(&head, guard, route)) => {}
            (other, None) => route.dangling.push(other.shown()),
        }
    }

    /// A node that `is_alone` may be a whole route: a line, or the holder of waypoints.
    fn add_node(&self, id: NodeId, is_alone: bool, route: &mut Route) {
        let (node, before) = (&self.scene.nodes[id], route.stops.len());
        route.nodes.push(id);
        if node.is_drawn_by_points {
            self.add_figure(id, route);
        } else if is_alone {
            self.add_children(id, route);
        }
        if route.stops.len() == before && !node.is_drawn_by_points {
            route.stops.push(Stop { at: node.at(), node: Some(id), is_a_bend: false });
        }
    }

    fn add_children(&self, id: NodeId, route: &mut Route) {
        let is_a_waypoint =
            |node: &Node| node.sort == Sort::Object && node.body.is_none() && !node.is_a_fitting;
        let children = self.scene.nodes[id]
            .children
            .iter()
            .filter(|&it| is_a_waypoint(&self.scene.nodes[*it]) && !self.things.contains(it));
        children.for_each(|&it| self.add_node(it, false, route));
    }

    fn add_figure(&self, id: NodeId, route: &mut Route) {
        for figure in &self.scene.nodes[id].figures {
            let is_a_bend =
                |index| matches!(figure, Figure::Line { bends, .. } if bends.binary_search(&index).is_ok());
            let closing = figure.points().first().filter(|_| matches!(figure, Figure::Area(_)));
            let points = figure.points().iter().chain(closing).enumerate();
            route.stops.extend(points.map(|(index, &at)| Stop {
                at,
                node: None,
                is_a_bend: is_a_bend(index),
            }));
        }
    }

    fn add_series(&self, head: &str, guard: NodeId, route: &mut Route) -> bool {
        let series: Vec<_> =
            self.series.get(&plain(head)).into_iter().flatten().filter(|it| it.1 != guard).collect();
        // Two rooms may each have an `a-1`.
        let stops = series
            .chunk_by(|a, b| a.0 == b.0)
            .filter_map(|same| self.scene.closest(guard, same.iter().map(|it| it.1)));
        let mut stops: Vec<_> = stops.collect();
        if matches!(stops[..], [holder, next, ..] if self.scene.nodes[next].parent == Some(holder)) {
            stops.remove(0);
        }
        stops.iter().for_each(|&it| self.add_node(it, stops.len() == 1, route));
        !stops.is_empty()
    }
}
