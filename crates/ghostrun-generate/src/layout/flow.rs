//! Where the player starts and leaves, and the doors on the way that he cannot go round.

use ghostrun_world::rng::Rng;

use super::{Floorplan, Link};

/// In choosing the two ends, a unit as the crow flies counts as this many on foot, since loops shorten walks.
const WEIGHT_OF_STRAIGHT_DISTANCE: f64 = 2.0;

pub struct Flow {
    pub start: usize,
    pub exit: usize,
    /// In the order in which they are met. There are fewer than were asked for if the way is too short.
    pub locks: Vec<Lock>,
    /// For each space, how many chokepoints lie between it and the start.
    zones: Vec<usize>,
}

pub struct Lock {
    pub link: usize,
    pub key_room: usize,
}

/// The tree of links, seen from one space.
struct Tree {
    /// Each space after the one that it is reached from.
    order: Vec<usize>,
    /// For each space, the link that leads back and the space beyond that.
    back: Vec<Option<(usize, usize)>>,
    distance: Vec<f64>,
}

impl Tree {
    fn from(root: usize, plan: &Floorplan) -> Self {
        let count = plan.spaces.len();
        let mut ways = vec![Vec::new(); count];
        for (link, &Link { ends: [a, b], .. }) in plan.links.iter().enumerate() {
            ways[a].push((link, b));
            ways[b].push((link, a));
        }
        let mut tree = Self { order: vec![root], back: vec![None; count], distance: vec![0.0; count] };
        for index in 0..count {
            let space = tree.order[index];
            for &(link, next) in ways[space].iter().filter(|it| it.1 != root) {
                if tree.back[next].is_none() {
                    tree.back[next] = Some((link, space));
                    tree.distance[next] = tree.distance[space] + apart(plan, space, next);
                    tree.order.push(next);
                }
            }
        }
        tree
    }

    fn farthest_room(&self, plan: &Floorplan) -> usize {
        let far = |&room: &usize| {
            self.distance[room] + WEIGHT_OF_STRAIGHT_DISTANCE * apart(plan, room, self.order[0])
        };
        plan.rooms().map(|it| it.0).max_by(|a, b| far(a).total_cmp(&far(b))).unwrap_or(0)
    }
}

fn apart(plan: &Floorplan, a: usize, b: usize) -> f64 {
    plan.spaces[a].block.rect().centre().distance(plan.spaces[b].block.rect().centre())
}

/// As many as `count` of `items`, spread evenly.
fn spread(items: &[usize], count: usize) -> Vec<usize> {
    let count = count.min(items.len());
    (0..count).map(|it| items[(2 * it + 1) * items.len() / (2 * count)]).collect()
}

impl Flow {
    pub fn through(plan: &Floorplan, locks: usize, chokepoints: usize, rng: &mut Rng) -> Self {
        let start = Tree::from(rng.index(plan.spaces.len()), plan).farthest_room(plan);
        let tree = Tree::from(start, plan);
        let exit = tree.farthest_room(plan);
        // Each space on the way stands for the link by which it is entered.
        let mut way = Vec::from_iter(std::iter::successors(Some(exit), |&it| Some(tree.back[it]?.1)));
        way.pop();
        way.reverse();
        // With no locks, they are kept to the end of the way, which leaves the rest free for loops.
        let narrow = if locks == 0 {
            way[way.len().saturating_sub(chokepoints)..].into()
        } else {
            spread(&way, chokepoints.max(locks))
        };
        let (mut zones, mut is_on_the_way) = (vec![0; plan.spaces.len()], vec![false; plan.spaces.len()]);
        way.iter().chain([&start]).for_each(|&it| is_on_the_way[it] = true);
        narrow.iter().for_each(|&it| zones[it] = 1);
        for &space in &tree.order {
            zones[space] += tree.back[space].map_or(0, |(_, before)| zones[before]);
        }
        let (mut has_a_key, mut placed) = (vec![false; zones.len()], Vec::new());
        for beyond in spread(&narrow, locks) {
            let before = plan.rooms().map(|it| it.0).filter(|&it| zones[it] < zones[beyond]);
            let worth = |&it: &usize| {
                (!has_a_key[it], !is_on_the_way[it], it != start, zones[it], tree.distance[it].to_bits())
            };
            let key_room = before.max_by_key(worth).unwrap_or(start);
            has_a_key[key_room] = true;
            placed.extend(tree.back[beyond].map(|(link, _)| Lock { link, key_room }));
        }
        Self { start, exit, locks: placed, zones }
    }

    pub fn is_bypassed_by(&self, link: &Link) -> bool {
        self.zones[link.ends[0]] != self.zones[link.ends[1]]
    }
}
