//! What a hunt thinks with in one frame.

use ghostrun_world::geometry::Vec2;
use ghostrun_world::ids::SensorId;
use ghostrun_world::visibility::VisibilityQuery;

use crate::dice::Dice;
use crate::environment::{Environment, would_sense};
use crate::roadmap::{Flood, Link, Node};

/// No flood goes on past this many places, which bounds every job.
const MOST_PLACES: usize = 6_000;

pub struct Thinking<'a> {
    pub env: &'a Environment,
    /// Its `work` counts all that is done.
    pub visibility: VisibilityQuery<'a>,
    pub from_lead: &'a mut Flood,
    pub from_guard: &'a mut Flood,
    /// How many choices have been left to chance.
    pub draws: &'a mut u32,
    pub now: f64,
    pub allowance: u64,
}

impl Thinking<'_> {
    pub fn has_work_left(&self) -> bool {
        self.visibility.work < self.allowance
    }

    pub fn dice(&mut self) -> Dice {
        *self.draws = self.draws.wrapping_add(1);
        Dice::new(u64::from(self.env.tuning.seed) << 32 | u64::from(*self.draws))
    }

    pub fn would_sense(&mut self, guard: SensorId, eye: Vec2, target: Vec2) -> bool {
        would_sense(&mut self.visibility, guard, eye, target)
    }

    pub fn is_in_view(&mut self, from: Vec2, to: Vec2) -> bool {
        self.visibility.work += 12;
        self.env.is_in_view(from, to)
    }

    /// The places within a walk of `reach` from the lead, nearest first.
    pub fn around_lead(&mut self, at: Vec2, reach: f64, may_take: impl Fn(&Link) -> bool) -> Vec<Node> {
        let places = flood(self.env, self.from_lead, at, reach, may_take);
        self.visibility.work += Flood::WORK * places.len() as u64;
        places
    }

    /// The same from a guard, who keeps off the places that `is_shunned` finds by the last flood from the lead.
    pub fn around_guard(
        &mut self,
        at: Vec2,
        reach: f64,
        is_shunned: impl Fn(&Flood, Node) -> bool,
    ) -> Vec<Node> {
        let places = flood(self.env, self.from_guard, at, reach, |link| !is_shunned(self.from_lead, link.to));
        self.visibility.work += Flood::WORK * places.len() as u64;
        places
    }
}

fn flood(
    env: &Environment,
    flood: &mut Flood,
    at: Vec2,
    reach: f64,
    may_take: impl Fn(&Link) -> bool,
) -> Vec<Node> {
    flood.begin(&env.roadmap, env.node_at(at));
    let next = || flood.next(&env.roadmap, |from, link| may_take(link) && env.is_passable(from, link));
    std::iter::from_fn(next).take_while(|it| it.1 <= reach).take(MOST_PLACES).map(|it| it.0).collect()
}
