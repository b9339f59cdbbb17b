//! Chooses the player's route through a floorplan: the start, the exit, the chokepoints, the locks and the keys' rooms.

use ghostrun_world::rng::Rng;

use super::{Floorplan, Link};

/// When the start and the exit are chosen, a unit of straight distance counts as this many units along the tree. Loops
/// will shorten the walk, but not the straight distance.
const WEIGHT_OF_STRAIGHT_DISTANCE: f64 = 2.0;

/// The route through a floorplan. Rooms and links are given by their indices in it.
pub struct Flow {
    pub start: usize,
    pub exit: usize,
    /// The locks, in the order in which the player meets them. There are fewer than were asked for if the route is too
    /// short.
    pub locks: Vec<Lock>,
    /// For each space, how many chokepoints lie between it and the start.
    zones: Vec<usize>,
}

/// A locked door across a link, and the room that its key is in.
pub struct Lock {
    pub link: usize,
    pub key_room: usize,
}

/// The tree of links, rooted at one space.
struct Tree {
    /// The spaces in breadth-first order, so that each comes after its parent.
    order: Vec<usize>,
    /// For each space, the link to its parent and the parent. `None` for the root.
    parent: Vec<Option<(usize, usize)>>,
    /// For each space, the distance from the root along the tree.
    distance: Vec<f64>,
}

impl Tree {
    fn rooted_at(root: usize, floorplan: &Floorplan) -> Self {
        let count = floorplan.spaces.len();
        let mut neighbours = vec![Vec::new(); count];
        for (link, &Link { ends: [a, b], .. }) in floorplan.links.iter().enumerate() {
            neighbours[a].push((link, b));
            neighbours[b].push((link, a));
        }
        let mut tree = Self { order: vec![root], parent: vec![None; count], distance: vec![0.0; count] };
        for index in 0..count {
            let space = tree.order[index];
            for &(link, next) in neighbours[space].iter().filter(|&&(_, next)| next != root) {
                if tree.parent[next].is_none() {
                    tree.parent[next] = Some((link, space));
                    tree.distance[next] = tree.distance[space] + distance_between(floorplan, space, next);
                    tree.order.push(next);
                }
            }
        }
        tree
    }

    fn farthest_room(&self, floorplan: &Floorplan) -> usize {
        let remoteness = |&room: &usize| {
            self.distance[room]
                + WEIGHT_OF_STRAIGHT_DISTANCE * distance_between(floorplan, room, self.order[0])
        };
        floorplan
            .rooms()
            .map(|(index, _)| index)
            .max_by(|a, b| remoteness(a).total_cmp(&remoteness(b)))
            .unwrap_or(0)
    }
}

/// The straight distance between the centres of two spaces.
fn distance_between(floorplan: &Floorplan, a: usize, b: usize) -> f64 {
    floorplan.spaces[a].block.rect().centre().distance(floorplan.spaces[b].block.rect().centre())
}

/// Up to `count` of the `items`, evenly spaced.
fn spread(items: &[usize], count: usize) -> Vec<usize> {
    let count = count.min(items.len());
    (0..count).map(|index| items[(2 * index + 1) * items.len() / (2 * count)]).collect()
}

impl Flow {
    /// Chooses a route with up to this many `locks` and `chokepoints`. A chokepoint is a link that no loop may go
    /// around, and each lock is on one.
    pub fn through(floorplan: &Floorplan, locks: usize, chokepoints: usize, rng: &mut Rng) -> Self {
        // The room furthest from any space is at one end of a long path of the tree.
        let start = Tree::rooted_at(rng.index(floorplan.spaces.len()), floorplan).farthest_room(floorplan);
        let tree = Tree::rooted_at(start, floorplan);
        let exit = tree.farthest_room(floorplan);
        // The spaces on the route after the start. Each also stands for the link by which it is entered.
        let mut route = Vec::from_iter(std::iter::successors(Some(exit), |&space| {
            tree.parent[space].map(|(_, parent)| parent)
        }));
        route.pop();
        route.reverse();
        // With no locks, the chokepoints go at the end of the route, which leaves the rest free for loops.
        let behind_chokepoints = if locks == 0 {
            route[route.len().saturating_sub(chokepoints)..].into()
        } else {
            spread(&route, chokepoints.max(locks))
        };
        let mut zones = vec![0; floorplan.spaces.len()];
        let mut is_on_route = vec![false; floorplan.spaces.len()];
        route.iter().chain([&start]).for_each(|&space| is_on_route[space] = true);
        behind_chokepoints.iter().for_each(|&space| zones[space] = 1);
        for &space in &tree.order {
            zones[space] += tree.parent[space].map_or(0, |(_, before)| zones[before]);
        }
        let mut has_a_key = vec![false; zones.len()];
        let mut placed = Vec::new();
        for beyond in spread(&behind_chokepoints, locks) {
            let before =
                floorplan.rooms().map(|(index, _)| index).filter(|&room| zones[room] < zones[beyond]);
            // Prefer a room with no key yet, off the route, not the start, in the last zone before the lock, and far
            // away.
            let score = |&room: &usize| {
                (
                    !has_a_key[room],
                    !is_on_route[room],
                    room != start,
                    zones[room],
                    tree.distance[room].to_bits(),
                )
            };
            let key_room = before.max_by_key(score).unwrap_or(start);
            has_a_key[key_room] = true;
            placed.extend(tree.parent[beyond].map(|(link, _)| Lock { link, key_room }));
        }
        Self { start, exit, locks: placed, zones }
    }

    /// Whether opening `link` would let the player go around a chokepoint.
    pub fn is_bypassed_by(&self, link: &Link) -> bool {
        self.zones[link.ends[0]] != self.zones[link.ends[1]]
    }
}
