//! A level and its plan under construction, which accept only the changes that keep the plan valid.

use ghostrun_world::{Action, Fault, Level, LevelDef, Plan, PlanStep, Point, Shape, verify};
use serde_json::json;

use crate::random::Rng;
use crate::{sampled, toward};

/// The bounds of every level.
pub(super) const BOUNDS: [f64; 4] = [0.0, 0.0, 24.0, 16.0];
/// How often a random change is drawn before it is given up.
const TRIES: usize = 5;

/// Builds a part of a level from the JSON that a level file would hold.
macro_rules! part {
    ($($json:tt)+) => {
        serde_json::from_value(serde_json::json!($($json)+)).unwrap()
    };
}
pub(super) use part;

pub(super) struct Draft {
    pub rng: Rng,
    pub def: LevelDef,
    pub plan: Plan,
    /// Whether lengths and times are multiples of a half, and angles of 45°.
    pub is_on_grid: bool,
    /// The number of ids that have been given out.
    ids: usize,
}

impl Draft {
    /// An empty level, and a plan with no steps.
    pub fn new(seed: u64) -> Self {
        let def = LevelDef::new(BOUNDS, [1.0, 1.0], [1.0, 1.0]);
        Self {
            rng: Rng::new(seed),
            def,
            plan: Plan::new(Vec::new()),
            is_on_grid: seed.is_multiple_of(3),
            ids: 0,
        }
    }

    /// Makes a `change`, and undoes it unless it returns `Some` and the plan stays valid. Returns whether it is kept.
    pub fn attempt(&mut self, change: impl FnOnce(&mut Self) -> Option<()>) -> bool {
        let before = (self.def.clone(), self.plan.clone());
        let is_kept = change(self).and_then(|()| self.verdict()).is_some_and(|verdict| verdict.is_ok());
        if !is_kept {
            (self.def, self.plan) = before;
        }
        is_kept
    }

    /// With this `probability`, makes a random `change` between 1 and `most` times.
    pub fn repeat(&mut self, probability: f64, most: usize, change: fn(&mut Self) -> Option<()>) {
        if self.rng.chance(probability) {
            for _ in 0..self.rng.usize(1..=most) {
                (0..TRIES).any(|_| self.attempt(change));
            }
        }
    }

    /// What the verifier says of the plan, or `None` if the level is not valid.
    pub fn verdict(&self) -> Option<Result<(), Fault>> {
        Some(verify(&Level::new(self.def.clone()).ok()?, &self.plan))
    }

    /// An id that nothing else has.
    pub fn id(&mut self, noun: &str) -> String {
        self.ids += 1;
        format!("{noun}{}", self.ids)
    }

    /// `value`, rounded if the level is on the grid.
    pub fn snapped(&self, value: f64) -> f64 {
        if self.is_on_grid { (2.0 * value).round() / 2.0 } else { value }
    }

    /// A random length or time.
    pub fn number(&mut self, low: f64, high: f64) -> f64 {
        let value = self.rng.between(low, high);
        self.snapped(value)
    }

    /// A random angle in degrees.
    pub fn angle(&mut self, low: f64, high: f64) -> f64 {
        90.0 * self.number(low / 90.0, high / 90.0)
    }

    /// A random point in `area`.
    pub fn point(&mut self, [x0, y0, x1, y1]: [f64; 4]) -> Point {
        [self.number(x0, x1), self.number(y0, y1)]
    }

    /// A random point in the bounds that is about `low` to `high` from `centre`, or nearer if the bounds are.
    pub fn point_near(&mut self, centre: Point, low: f64, high: f64) -> Point {
        let at = toward(centre, self.angle(0.0, 360.0), self.rng.between(low, high));
        [0, 1].map(|axis| self.snapped(at[axis]).clamp(BOUNDS[axis], BOUNDS[axis + 2]))
    }

    /// A random rectangle round `centre`, whose sides are at most about `size`.
    pub fn rect_round(&mut self, [x, y]: Point, size: f64) -> Shape {
        let [left, down, right, up] = [(); 4].map(|()| self.number(0.3, size / 2.0));
        Shape::rect([x - left, y - down, x + right, y + up].map(|side| self.snapped(side)))
    }

    /// The JSON of a random noise.
    pub fn noise(&mut self, earshot: f64) -> serde_json::Value {
        let delay = if self.rng.chance(0.25) { self.number(0.5, 4.0) } else { 0.0 };
        json!({"earshot": earshot, "look_time": self.plan.duration().ceil(), "delay": delay})
    }

    /// A random time within the plan.
    pub fn moment(&mut self) -> f64 {
        self.number(0.0, self.plan.duration()).min(self.plan.duration())
    }

    /// Where the player is at `time`.
    pub fn position(&self, time: f64) -> Point {
        sampled::position(&self.plan, time)
    }

    /// Adds a step at `time` that does not change the player's course, and returns its index.
    pub fn split(&mut self, time: f64) -> usize {
        let index = self.plan.steps.partition_point(|step| step.t <= time).max(1);
        let is_crouched = self.plan.steps.get(index).unwrap_or(&self.plan.steps[index - 1]).crouched;
        self.plan.steps.insert(index, PlanStep::new(time, self.position(time)).crouching(is_crouched));
        index
    }

    /// Makes the player do `action` at `time`. Returns where he is then.
    pub fn act(&mut self, time: f64, action: Action) -> Point {
        let index = self.split(time);
        self.plan.steps[index].action = Some(action);
        self.plan.steps[index].at
    }

    /// Makes the player do `action` at `time`. Returns a place and a radius for the thing that he uses.
    pub fn reach_for(&mut self, time: f64, action: Action) -> (Point, f64) {
        let at = self.act(time, action);
        if self.rng.chance(0.3) { (at, 0.0) } else { (self.point_near(at, 0.0, 1.0), 1.5) }
    }

    /// Makes the player stand still at `time` for `duration`, which delays the rest of the plan.
    pub fn pause(&mut self, time: f64, duration: f64) {
        self.split(time);
        let index = self.split(time);
        self.plan.steps[index..].iter_mut().for_each(|step| step.t += duration);
    }
}
