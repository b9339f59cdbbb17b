//! A* over cells and headings, where a move is a step forward or a turn of 45°.
//!
//! With a penalty on every move, the straight distance is a poor heuristic. So the search first runs Dijkstra's
//! algorithm backwards from the goal over the cells alone, and uses those costs as its heuristic. If the backward
//! search ignores turns, the heuristic is admissible and the path is optimal. If it estimates the turns from the few
//! headings that suit each cell, the path is nearly optimal and the forward search has almost nothing left to do.

use super::model::{Model, Penalty};
use super::queue::BucketQueue;
use super::{SocialGrid, SocialPath};

const NONE: u32 = SocialGrid::NONE;

/// How the forward search estimates the cost from a cell to the goal.
#[derive(Clone, Copy, PartialEq)]
pub enum Heuristic {
    /// By the backward search.
    Backwards { estimates_turns: bool },
    /// By the octile distance. This is the baseline for tests and benchmarks.
    Distance { caches_penalties: bool },
}

/// What the search knows about one cell.
#[derive(Clone, Copy)]
struct Cell {
    /// The cached penalty. Its `steady` part is NaN until it is computed, and infinite where a character stands.
    penalty: Penalty,
    /// The cost from here to the goal, as the backward search has found it.
    cost_to_goal: f64,
    /// The index of the cell's first [`State`], or [`NONE`] until the forward search reaches the cell.
    first_state: u32,
    /// A bit for each heading with which leaving the cell costs about `cost_to_goal`.
    headings: u8,
}

/// A node of the forward search.
#[derive(Clone, Copy)]
struct State {
    /// The cost of the best path to here so far.
    cost: f64,
    /// The index of the previous state on that path.
    parent: u32,
    cell: u32,
}

pub struct Search {
    grid: SocialGrid,
    model: Model,
    start: u32,
    goal: u32,
    heuristic: Heuristic,
    cells: Vec<Cell>,
    /// A block for each cell that has been reached. Within a block, a state's *slot* is 8 times the number of moves in
    /// a row for which the walker has been seen, plus his heading.
    states: Vec<State>,
    /// How many different numbers of such moves are told apart.
    seen_counts: usize,
    queue: BucketQueue,
    /// The walker's heading at the start, or `None` for any.
    heading: Option<usize>,
    is_going_backwards: bool,
    /// The cost of the best path to the goal so far.
    best_cost: f64,
    /// The last state of that path, or [`NONE`].
    best_state: u32,
}

impl Search {
    pub fn new(
        grid: &SocialGrid,
        model: Model,
        [start, goal]: [u32; 2],
        heading: Option<usize>,
        occupied: impl Iterator<Item = u32>,
        heuristic: Heuristic,
    ) -> Self {
        let unknown = Cell {
            penalty: Penalty { steady: f64::NAN, exposure: 0.0 },
            cost_to_goal: f64::INFINITY,
            first_state: NONE,
            headings: u8::MAX,
        };
        let mut cells = vec![unknown; grid.centres.len()];
        occupied.for_each(|cell| cells[cell as usize].penalty.steady = f64::INFINITY);
        let seen_counts = model.weights.moves_to_be_noticed as usize;
        let is_going_backwards = matches!(heuristic, Heuristic::Backwards { .. });
        let mut search = Self {
            grid: grid.clone(),
            model,
            start,
            goal,
            heuristic,
            cells,
            states: Vec::new(),
            seen_counts,
            queue: BucketQueue::new(0.0),
            heading,
            is_going_backwards,
            best_cost: f64::INFINITY,
            best_state: NONE,
        };
        if is_going_backwards {
            search.queue = BucketQueue::new(search.typical_step_cost() / 2.0);
            search.queue.push(0.0, goal);
            search.cells[goal as usize].cost_to_goal = 0.0;
        } else {
            search.queue_start();
        }
        search
    }

    /// The approximate cost of a step, which sets the width of the queue's buckets.
    fn typical_step_cost(&mut self) -> f64 {
        self.grid.cell + self.penalty(self.start).steady.min(self.penalty(self.goal).steady)
    }

    /// Queues the start of the forward search.
    fn queue_start(&mut self) {
        self.heading
            .map_or(0..8, |heading| heading..heading + 1)
            .for_each(|heading| self.relax(self.start, heading, 0.0, NONE));
    }

    /// Continues the search while there is any `work`. Returns whether it has ended.
    pub fn run(&mut self, work: &mut u64) -> bool {
        let work_per_item = self.model.work();
        let allowed = work.div_ceil(work_per_item);
        let mut items = allowed;
        if self.is_going_backwards && self.search_backwards(&mut items) {
            // The heuristic accounts for most of a step's cost, so the forward search needs narrower buckets.
            self.queue = BucketQueue::new(self.typical_step_cost() / 8.0);
            self.is_going_backwards = false;
            if self.cells[self.start as usize].cost_to_goal.is_finite() {
                self.queue_start();
            }
        }
        let has_ended = !self.is_going_backwards && self.search_forwards(&mut items);
        *work = work.saturating_sub((allowed - items).saturating_mul(work_per_item));
        has_ended
    }

    /// The result of a search that has ended.
    pub fn path(&self) -> Option<SocialPath> {
        (self.best_state != NONE).then(|| self.path_to(self.best_state))
    }

    #[inline]
    fn penalty(&mut self, cell: u32) -> Penalty {
        let known = &mut self.cells[cell as usize].penalty;
        if !known.steady.is_nan() {
            return *known;
        }
        let penalty = self.model.penalty(self.grid.centres[cell as usize]);
        if self.heuristic != (Heuristic::Distance { caches_penalties: false }) {
            *known = penalty;
        }
        penalty
    }

    /// Expands up to `items` cells, and returns whether the start is settled. Any cell that is not settled by then
    /// costs at least as much as the start.
    fn search_backwards(&mut self, items: &mut u64) -> bool {
        let estimates_turns = self.heuristic == Heuristic::Backwards { estimates_turns: true };
        while *items > 0 {
            let Some((cost_to_goal, cell)) =
                self.queue.pop_below(self.cells[self.start as usize].cost_to_goal)
            else {
                return true;
            };
            *items -= 1;
            if cost_to_goal != self.cells[cell as usize].cost_to_goal {
                continue;
            }
            let penalty = self.penalty(cell);
            let headings = self.cells[cell as usize].headings;
            let turn = if estimates_turns { penalty.steady + self.model.weights.turn } else { 0.0 };
            let on_entering = cost_to_goal + penalty.steady + penalty.exposure / self.seen_counts as f64;
            for (heading, &other) in
                self.grid.steps[cell as usize].iter().enumerate().filter(|&(_, &other)| other != NONE)
            {
                // A step from `other` arrives with the opposite heading. Count no turn if that heading suits this cell,
                // one if a heading next to it does, and two otherwise.
                let arriving = 1u8 << ((heading + 4) % 8);
                let near = [arriving, arriving | arriving.rotate_left(1) | arriving.rotate_right(1)];
                let turns = near.iter().filter(|&&mask| mask & headings == 0).count() as f64;
                let cost_to_goal = on_entering + self.grid.step_length(heading) + turns * turn;
                let known = &mut self.cells[other as usize];
                if cost_to_goal < known.cost_to_goal + turn / 2.0 {
                    known.headings = arriving
                        | if cost_to_goal < known.cost_to_goal - turn / 2.0 { 0 } else { known.headings };
                }
                if cost_to_goal < known.cost_to_goal {
                    known.cost_to_goal = cost_to_goal;
                    self.queue.push(cost_to_goal, other);
                }
            }
        }
        false
    }

    /// The heuristic: an estimate of the cost from `cell` to the goal.
    #[inline]
    fn estimate_to_goal(&self, cell: u32) -> f64 {
        if let Heuristic::Backwards { .. } = self.heuristic {
            return self.cells[cell as usize].cost_to_goal.min(self.cells[self.start as usize].cost_to_goal);
        }
        let gap = (self.grid.centres[cell as usize] - self.grid.centres[self.goal as usize]).abs();
        gap.max_element() + (std::f64::consts::SQRT_2 - 1.0) * gap.min_element()
    }

    /// Queues a state of `cell` if coming from `parent` is the cheapest path to it so far.
    #[inline]
    fn relax(&mut self, cell: u32, slot: usize, cost: f64, parent: u32) {
        if self.cells[cell as usize].first_state == NONE {
            self.cells[cell as usize].first_state = self.states.len() as u32;
            self.states.resize(
                self.states.len() + 8 * self.seen_counts,
                State { cost: f64::INFINITY, parent: NONE, cell },
            );
        }
        let state = self.cells[cell as usize].first_state + slot as u32;
        if cost < self.states[state as usize].cost {
            self.states[state as usize] = State { cost, parent, cell };
            self.queue.push(cost + self.estimate_to_goal(cell), state);
        }
    }

    /// Expands up to `items` states, and returns whether the search has ended.
    fn search_forwards(&mut self, items: &mut u64) -> bool {
        while *items > 0 {
            let Some((estimate, state)) = self.queue.pop_below(self.best_cost) else { return true };
            *items -= 1;
            let State { cost, cell, .. } = self.states[state as usize];
            if estimate != cost + self.estimate_to_goal(cell) || estimate >= self.best_cost {
                continue;
            } else if cell == self.goal {
                self.best_cost = cost;
                self.best_state = state;
                continue;
            }
            let slot = (state - self.cells[cell as usize].first_state) as usize;
            let seen_for = slot / 8;
            let heading = slot % 8;
            let turn = self.model.weights.turn;
            let ahead = (self.grid.steps[cell as usize][heading], heading, self.grid.step_length(heading));
            for (to, heading, length) in
                [ahead, (cell, (heading + 1) % 8, turn), (cell, (heading + 7) % 8, turn)]
            {
                if to != NONE {
                    let penalty = self.penalty(to);
                    let move_cost = length
                        + penalty.steady
                        + penalty.exposure * (seen_for + 1) as f64 / self.seen_counts as f64;
                    let seen_for =
                        if penalty.exposure > 0.0 { (seen_for + 1).min(self.seen_counts - 1) } else { 0 };
                    self.relax(to, 8 * seen_for + heading, cost + move_cost, state);
                }
            }
        }
        false
    }

    fn path_to(&self, last: u32) -> SocialPath {
        let states = std::iter::successors(self.states.get(last as usize), |state| {
            self.states.get(state.parent as usize)
        });
        let mut points: Vec<_> = states.map(|state| self.grid.centres[state.cell as usize]).collect();
        points.dedup();
        let length = points.windows(2).map(|pair| pair[0].distance(pair[1])).fold(0.0, |a, b| a + b);
        SocialPath {
            points: points.into_iter().rev().map(Into::into).collect(),
            length,
            cost: self.states[last as usize].cost,
        }
    }
}
