//! The loudest route of a sound, which goes round walls and loses some of its earshot in each shut door.
//!
//! Whichever doors the route goes through, it is the shortest way round the walls and the other doors. So it bends only at
//! their corners, and A* over those corners finds it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use ghostrun_world::geometry::{Polygon, Rect, Segment, Vec2};
use ghostrun_world::model::World;

use super::NavMesh;
use super::mesh::Spot;
use super::view::Viewer;

/// In epsilons, how near to a door a route must come to be in it. The corners of a door are 0.5 from it, as those of a wall are.
const DOOR_MARGIN: f64 = 0.4;

#[derive(Clone, Copy)]
pub struct Sound {
    pub at: Vec2,
    /// The greatest cost of a route along which it is heard. A route costs its length and its losses.
    pub earshot: f64,
    /// What it loses each time that it enters a shut door.
    pub loss_in_a_door: f64,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Node {
    /// An index among the listener, the source and the corners of doors.
    Place(usize),
    /// An index among the mesh's corners.
    Corner(u32),
}

const LISTENER: Node = Node::Place(0);
const SOURCE: Node = Node::Place(1);

impl NavMesh {
    /// Whether `sound` is heard at `listener`, on a mesh [of the air](Self::of_the_air). `is_shut` is asked with a door's
    /// index. It adds what it does to `work`.
    pub(crate) fn carries(
        &mut self,
        sound: Sound,
        listener: Vec2,
        is_shut: impl Fn(usize) -> bool,
        work: &mut u64,
    ) -> bool {
        *work += 1;
        let Some(places) = self.places(sound, listener, &is_shut) else { return false };
        let (level, margin) = (self.level.clone(), DOOR_MARGIN * self.space.epsilon);
        let cost_of = |line: Segment| {
            let is_in = |door: &Polygon, line| !door.clip(line, margin).is_empty();
            let doors =
                World::of(&level).terrain().doors().region().indexed_near(line.extent().grown(margin));
            let entered = doors
                .filter(|it| is_shut(it.0) && is_in(it.1, line) && !is_in(it.1, Segment::point(line.from)));
            line.length() + sound.loss_in_a_door * entered.count() as f64
        };
        let built = self.built();
        let (mesh, links) = (&built.mesh, &mut built.links);
        let position = |node| match node {
            Node::Place(index) => places[index].at,
            Node::Corner(index) => mesh.corners[index as usize].at,
        };
        // The estimate of a whole route that has come this far. The bits of a length are in the same order as it is.
        let estimate = |node, cost: f64| cost + position(node).distance(position(LISTENER));
        let first = sound.at.distance(position(SOURCE));
        let mut costs = BTreeMap::from([(SOURCE, first)]);
        let mut queue = BinaryHeap::from([Reverse((estimate(SOURCE, first).to_bits(), SOURCE))]);
        let (mut viewer, mut successors) = (Viewer::default(), Vec::new());
        while let Some(Reverse((bits, node))) = queue.pop() {
            let (at, cost) = (position(node), costs[&node]);
            if bits != estimate(node, cost).to_bits() {
                continue;
            }
            let sees = |place: usize| mesh.walk(places[place], at).is_ok();
            if sees(0) && cost + cost_of(Segment::new(at, position(LISTENER))) <= sound.earshot {
                return true;
            }
            match node {
                Node::Place(index) => {
                    *work += viewer.look_from(mesh, places[index], |it| successors.push(Node::Corner(it)));
                }
                Node::Corner(index) => {
                    successors
                        .extend(links.of(mesh, index, &mut viewer, work).iter().map(|it| Node::Corner(it.0)));
                }
            }
            *work += (successors.len() + places.len()) as u64;
            successors.extend((2..places.len()).filter(|&it| sees(it)).map(Node::Place));
            for next in successors.drain(..) {
                let line = Segment::new(at, position(next));
                let is_of_use = |cost| {
                    estimate(next, cost) <= sound.earshot && costs.get(&next).is_none_or(|&it| cost < it)
                };
                // Doors are looked for only on a line that would be of use without them.
                let total = is_of_use(cost + line.length()).then(|| cost + cost_of(line));
                if let Some(total) = total.filter(|&it| is_of_use(it)) {
                    costs.insert(next, total);
                    queue.push(Reverse((estimate(next, total).to_bits(), next)));
                }
            }
        }
        false
    }

    /// The listener, the source, and the corners of shut doors that a route could bend at. A sound from inside a wall comes
    /// out at the nearest air. `None` if no air joins the two.
    fn places(&mut self, sound: Sound, listener: Vec2, is_shut: impl Fn(usize) -> bool) -> Option<Vec<Spot>> {
        let (source, level, space) = (self.spot(sound.at.into()).ok()?, self.level.clone(), self.space);
        let mesh = self.mesh();
        let is_joined = |it: &Spot| mesh.island(*it) == mesh.island(source);
        let ear = mesh.nearest(listener, None).filter(|it| it.at.distance(listener) <= space.slack());
        let doors =
            World::of(&level).terrain().doors().region().indexed_near(Rect::around(sound.at, sound.earshot));
        let corners = doors.filter(|it| is_shut(it.0)).filter_map(|it| space.grown(it.1)).flatten();
        // Most doors are set in a wall, and no route bends where the two meet.
        let is_of_use = |&at: &Vec2| {
            sound.at.distance(at) + at.distance(listener) <= sound.earshot
                && mesh.outline_near(at, space.epsilon / 16.0).next().is_none()
        };
        let corners = corners.map(|it| space.place(it)).filter(is_of_use).filter_map(|it| mesh.locate(it));
        Some([ear.filter(is_joined)?, source].into_iter().chain(corners).collect())
    }
}
