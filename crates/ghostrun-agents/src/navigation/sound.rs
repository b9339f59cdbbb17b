//! Whether a sound is heard. Sound goes around walls, and loses some of its earshot in each shut door.
//!
//! Whichever doors the loudest path goes through, it is the shortest path around the walls and the other doors. It
//! therefore bends only at their corners, and A* over those corners finds it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use ghostrun_world::geometry::{Polygon, Rect, Segment, Vec2};
use ghostrun_world::model::World;

use super::mesh::Spot;
use super::nav_mesh::NavMesh;
use super::visibility::VisibilityFinder;

/// A path that comes this near to a door is in it, in multiples of the level's epsilon. Paths bend at 0.5 from a door,
/// as they do from a wall.
const DOOR_MARGIN: f64 = 0.4;

/// A sound at one point.
#[derive(Clone, Copy)]
pub struct Sound {
    pub at: Vec2,
    /// The sound is heard along a path that costs at most this. A path's cost is its length plus its losses in doors.
    pub earshot: f64,
    /// The cost of entering a shut door.
    pub loss_in_a_door: f64,
}

/// A node of the graph that is searched.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Node {
    /// An index into the result of [`NavMesh::extra_nodes`].
    Extra(usize),
    /// An index among the mesh's corners.
    Corner(u32),
}

const LISTENER: Node = Node::Extra(0);
const SOURCE: Node = Node::Extra(1);

impl NavMesh {
    /// Whether `sound` is heard at `listener`. The mesh must come from [`NavMesh::for_sound`]. `is_shut` is called with
    /// a door's index. The work done is added to `work`.
    pub(crate) fn carries(
        &mut self,
        sound: Sound,
        listener: Vec2,
        is_shut: impl Fn(usize) -> bool,
        work: &mut u64,
    ) -> bool {
        *work += 1;
        let Some(extra_nodes) = self.extra_nodes(sound, listener, &is_shut) else { return false };
        let level = self.level.clone();
        let margin = DOOR_MARGIN * self.space.epsilon;
        let cost_of = |line: Segment| {
            let is_in = |door: &Polygon, line| !door.clip(line, margin).is_empty();
            let doors =
                World::of(&level).terrain().doors().region().indexed_near(line.extent().grown(margin));
            let entered = doors.filter(|&(index, door)| {
                is_shut(index) && is_in(door, line) && !is_in(door, Segment::point(line.from))
            });
            line.length() + sound.loss_in_a_door * entered.count() as f64
        };
        let built = self.built();
        let mesh = &built.mesh;
        let graph = &mut built.graph;
        let position = |node| match node {
            Node::Extra(index) => extra_nodes[index].at,
            Node::Corner(index) => mesh.corners[index as usize].at,
        };
        // The cost so far plus the straight distance that is left. The queue holds its bits, which sort as it does.
        let estimate = |node, cost: f64| cost + position(node).distance(position(LISTENER));
        let first = sound.at.distance(position(SOURCE));
        let mut costs = BTreeMap::from([(SOURCE, first)]);
        let mut queue = BinaryHeap::from([Reverse((estimate(SOURCE, first).to_bits(), SOURCE))]);
        let mut finder = VisibilityFinder::default();
        let mut successors = Vec::new();
        while let Some(Reverse((bits, node))) = queue.pop() {
            let at = position(node);
            let cost = costs[&node];
            if bits != estimate(node, cost).to_bits() {
                continue;
            }
            let sees = |place: usize| mesh.raycast(extra_nodes[place], at).is_ok();
            if sees(0) && cost + cost_of(Segment::new(at, position(LISTENER))) <= sound.earshot {
                return true;
            }
            match node {
                Node::Extra(index) => {
                    *work += finder.corners_visible_from(mesh, extra_nodes[index], |corner| {
                        successors.push(Node::Corner(corner))
                    });
                }
                Node::Corner(index) => {
                    successors.extend(
                        graph
                            .edges_from(mesh, index, &mut finder, work)
                            .iter()
                            .map(|&(corner, _)| Node::Corner(corner)),
                    );
                }
            }
            *work += (successors.len() + extra_nodes.len()) as u64;
            successors.extend((2..extra_nodes.len()).filter(|&index| sees(index)).map(Node::Extra));
            for next in successors.drain(..) {
                let line = Segment::new(at, position(next));
                let is_useful = |cost| {
                    estimate(next, cost) <= sound.earshot
                        && costs.get(&next).is_none_or(|&known| cost < known)
                };
                // Looking for doors is slow, so do it only on a line that would be useful with no door on it.
                let total = is_useful(cost + line.length()).then(|| cost + cost_of(line));
                if let Some(total) = total.filter(|&total| is_useful(total)) {
                    costs.insert(next, total);
                    queue.push(Reverse((estimate(next, total).to_bits(), next)));
                }
            }
        }
        false
    }

    /// The nodes that are not corners of the mesh: the listener, the source, and then the corners of shut doors that a
    /// path could bend at. A sound from inside a wall starts at the nearest point outside. `None` if walls seal the
    /// listener off.
    fn extra_nodes(
        &mut self,
        sound: Sound,
        listener: Vec2,
        is_shut: impl Fn(usize) -> bool,
    ) -> Option<Vec<Spot>> {
        let source = self.spot(sound.at.into()).ok()?;
        let level = self.level.clone();
        let space = self.space;
        let mesh = self.mesh();
        let is_joined = |spot: &Spot| mesh.island(*spot) == mesh.island(source);
        let ear = mesh.nearest(listener, None).filter(|spot| spot.at.distance(listener) <= space.slack());
        let doors =
            World::of(&level).terrain().doors().region().indexed_near(Rect::around(sound.at, sound.earshot));
        let corners =
            doors.filter(|&(index, _)| is_shut(index)).filter_map(|(_, door)| space.grown(door)).flatten();
        // Most doors are set in a wall, and no path bends where the two meet.
        let is_useful = |&at: &Vec2| {
            sound.at.distance(at) + at.distance(listener) <= sound.earshot
                && mesh.outline_near(at, space.epsilon / 16.0).next().is_none()
        };
        let corners = corners
            .map(|corner| space.to_world(corner))
            .filter(is_useful)
            .filter_map(|corner| mesh.locate(corner));
        Some([ear.filter(is_joined)?, source].into_iter().chain(corners).collect())
    }
}
