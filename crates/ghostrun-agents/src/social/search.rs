//! A* over cells and headings, where a move is a step forward or a turn of 45°.
//!
//! With tolls on every move, the straight distance says little of the cost that is left. A search backwards over the cells
//! alone says nearly all of it. If that leaves out the turns it never says too much, and the path is the best. If it reckons
//! them by the few headings that suit each cell, the search over headings has next to nothing left to do.

use super::model::{Model, Toll};
use super::queue::Queue;
use super::{SocialGrid, SocialPath};

const NONE: u32 = SocialGrid::NONE;

#[derive(Clone, Copy, PartialEq)]
pub enum Guide {
    Backwards { reckons_turns: bool },
    Distance { keeps_tolls: bool },
}

#[derive(Clone, Copy)]
struct Cell {
    /// Its `steady` part is NaN until it is known, and infinite where someone stands.
    toll: Toll,
    /// What the backward search has found.
    left: f64,
    /// The index of its first state, once it has been reached.
    first_state: u32,
    /// A bit for each heading with which leaving it costs about `left`.
    headings: u8,
}

#[derive(Clone, Copy)]
struct State {
    gone: f64,
    before: u32,
    cell: u32,
}

pub struct Search {
    grid: SocialGrid,
    model: Model,
    start: u32,
    goal: u32,
    guide: Guide,
    cells: Vec<Cell>,
    /// Of each cell that has been reached: by how many moves in a row he has been seen, and within that by heading.
    states: Vec<State>,
    /// The counts of such moves that are told apart.
    counts: usize,
    queue: Queue,
    /// His heading at the start.
    heading: Option<usize>,
    is_going_backwards: bool,
    /// The cost of the best state at the goal so far, and its index.
    best: (f64, u32),
}

impl Search {
    pub fn new(
        grid: &SocialGrid,
        model: Model,
        [start, goal]: [u32; 2],
        heading: Option<usize>,
        taken: impl Iterator<Item = u32>,
        guide: Guide,
    ) -> Self {
        let unknown = Cell {
            toll: Toll { steady: f64::NAN, exposure: 0.0 },
            left: f64::INFINITY,
            first_state: NONE,
            headings: u8::MAX,
        };
        let mut cells = vec![unknown; grid.centres.len()];
        taken.for_each(|it| cells[it as usize].toll.steady = f64::INFINITY);
        let counts = model.weights.moves_to_be_noticed as usize;
        let is_going_backwards = matches!(guide, Guide::Backwards { .. });
        let mut search = Self {
            grid: grid.clone(),
            model,
            start,
            goal,
            guide,
            cells,
            states: Vec::new(),
            counts,
            queue: Queue::new(0.0),
            heading,
            is_going_backwards,
            best: (f64::INFINITY, NONE),
        };
        if is_going_backwards {
            search.queue = Queue::new(search.step() / 2.0);
            search.queue.push(0.0, goal);
            search.cells[goal as usize].left = 0.0;
        } else {
            search.set_out();
        }
        search
    }

    /// About what a step costs.
    fn step(&mut self) -> f64 {
        self.grid.cell + self.toll(self.start).steady.min(self.toll(self.goal).steady)
    }

    fn set_out(&mut self) {
        self.heading.map_or(0..8, |it| it..it + 1).for_each(|it| self.reach(self.start, it, 0.0, NONE));
    }

    /// Takes one item from the queue at a time, while there is any `work`. It says whether the search has ended.
    pub fn run(&mut self, work: &mut u64) -> bool {
        let each = self.model.work();
        let allowed = work.div_ceil(each);
        let mut left = allowed;
        if self.is_going_backwards && self.search_backwards(&mut left) {
            // The guide has taken most of a step's cost away.
            (self.queue, self.is_going_backwards) = (Queue::new(self.step() / 8.0), false);
            if self.cells[self.start as usize].left.is_finite() {
                self.set_out();
            }
        }
        let has_ended = !self.is_going_backwards && self.search_forwards(&mut left);
        *work = work.saturating_sub((allowed - left).saturating_mul(each));
        has_ended
    }

    /// Once it has ended.
    pub fn path(&self) -> Option<SocialPath> {
        (self.best.1 != NONE).then(|| self.path_to(self.best.1))
    }

    #[inline]
    fn toll(&mut self, cell: u32) -> Toll {
        let known = &mut self.cells[cell as usize].toll;
        if !known.steady.is_nan() {
            return *known;
        }
        let toll = self.model.toll(self.grid.centres[cell as usize]);
        if self.guide != (Guide::Distance { keeps_tolls: false }) {
            *known = toll;
        }
        toll
    }

    /// Until it gets to the start. Any cell that it has not settled by then costs at least as much.
    fn search_backwards(&mut self, items: &mut u64) -> bool {
        let reckons_turns = self.guide == Guide::Backwards { reckons_turns: true };
        while *items > 0 {
            let Some((left, cell)) = self.queue.pop_below(self.cells[self.start as usize].left) else {
                return true;
            };
            *items -= 1;
            if left != self.cells[cell as usize].left {
                continue;
            }
            let toll = self.toll(cell);
            let (headings, turn) = (
                self.cells[cell as usize].headings,
                if reckons_turns { toll.steady + self.model.weights.turn } else { 0.0 },
            );
            let on_entering = left + toll.steady + toll.exposure / self.counts as f64;
            for (heading, &other) in
                self.grid.steps[cell as usize].iter().enumerate().filter(|it| *it.1 != NONE)
            {
                let arriving = 1u8 << ((heading + 4) % 8);
                let near = [arriving, arriving | arriving.rotate_left(1) | arriving.rotate_right(1)];
                let turns = near.iter().filter(|&&it| it & headings == 0).count() as f64;
                let (left, known) = (
                    on_entering + self.grid.length_of_a_step(heading) + turns * turn,
                    &mut self.cells[other as usize],
                );
                if left < known.left + turn / 2.0 {
                    known.headings =
                        arriving | if left < known.left - turn / 2.0 { 0 } else { known.headings };
                }
                if left < known.left {
                    known.left = left;
                    self.queue.push(left, other);
                }
            }
        }
        false
    }

    #[inline]
    fn about_left(&self, cell: u32) -> f64 {
        if let Guide::Backwards { .. } = self.guide {
            return self.cells[cell as usize].left.min(self.cells[self.start as usize].left);
        }
        let gap = (self.grid.centres[cell as usize] - self.grid.centres[self.goal as usize]).abs();
        gap.max_element() + (std::f64::consts::SQRT_2 - 1.0) * gap.min_element()
    }

    #[inline]
    fn reach(&mut self, cell: u32, slot: usize, gone: f64, before: u32) {
        if self.cells[cell as usize].first_state == NONE {
            self.cells[cell as usize].first_state = self.states.len() as u32;
            self.states.resize(
                self.states.len() + 8 * self.counts,
                State { gone: f64::INFINITY, before: NONE, cell },
            );
        }
        let state = self.cells[cell as usize].first_state + slot as u32;
        if gone < self.states[state as usize].gone {
            self.states[state as usize] = State { gone, before, cell };
            self.queue.push(gone + self.about_left(cell), state);
        }
    }

    fn search_forwards(&mut self, items: &mut u64) -> bool {
        while *items > 0 {
            let Some((least, state)) = self.queue.pop_below(self.best.0) else { return true };
            *items -= 1;
            let State { gone, cell, .. } = self.states[state as usize];
            if least != gone + self.about_left(cell) || least >= self.best.0 {
                continue;
            } else if cell == self.goal {
                self.best = (gone, state);
                continue;
            }
            let slot = (state - self.cells[cell as usize].first_state) as usize;
            let (seen_for, heading, turn) = (slot / 8, slot % 8, self.model.weights.turn);
            let ahead =
                (self.grid.steps[cell as usize][heading], heading, self.grid.length_of_a_step(heading));
            for (to, heading, length) in
                [ahead, (cell, (heading + 1) % 8, turn), (cell, (heading + 7) % 8, turn)]
            {
                if to != NONE {
                    let toll = self.toll(to);
                    let cost =
                        length + toll.steady + toll.exposure * (seen_for + 1) as f64 / self.counts as f64;
                    let seen_for = if toll.exposure > 0.0 { (seen_for + 1).min(self.counts - 1) } else { 0 };
                    self.reach(to, 8 * seen_for + heading, gone + cost, state);
                }
            }
        }
        false
    }

    fn path_to(&self, last: u32) -> SocialPath {
        let states =
            std::iter::successors(self.states.get(last as usize), |it| self.states.get(it.before as usize));
        let mut points: Vec<_> = states.map(|it| self.grid.centres[it.cell as usize]).collect();
        points.dedup();
        let length = points.windows(2).map(|it| it[0].distance(it[1])).fold(0.0, |a, b| a + b);
        SocialPath {
            points: points.into_iter().rev().map(Into::into).collect(),
            length,
            cost: self.states[last as usize].gone,
        }
    }
}
