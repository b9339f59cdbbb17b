//! Seeded random numbers, and small random levels that use all the basic rules.

use std::ops::{Deref, DerefMut, Range};

use ghostrun_world::{Bodies, ConeShape, Guard, Level, LevelDef, PatrolStep, Point, Shape, Turning};

use super::toward;

/// The seeds from 0 to `default_count`, or to the value of the environment variable `GHOSTRUN_SEEDS` if it is set.
pub fn seeds(default_count: u64) -> Range<u64> {
    0..std::env::var("GHOSTRUN_SEEDS").map_or(default_count, |count| count.parse().unwrap())
}

/// A seeded random number generator that also draws points, shapes and guards. It has all the methods of [`fastrand::Rng`].
pub struct Rng(fastrand::Rng);

impl Deref for Rng {
    type Target = fastrand::Rng;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Rng {
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

impl Rng {
    /// A generator that always draws the same numbers for the same `seed`.
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// A uniform number from `low` up to `high`.
    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.f64()
    }

    /// Returns true with this `probability`.
    pub fn chance(&mut self, probability: f64) -> bool {
        self.f64() < probability
    }

    /// A uniform point in a rectangle.
    pub fn point(&mut self, [x0, y0, x1, y1]: [f64; 4]) -> Point {
        [self.between(x0, x1), self.between(y0, y1)]
    }

    /// One of `choices`, each as likely as the others.
    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.usize(..choices.len())].clone()
    }

    /// A rectangle or a polygon that is often concave. It is placed in `area`, and is up to about twice `size` across.
    pub fn shape(&mut self, area: [f64; 4], size: f64) -> Shape {
        let [x, y] = self.point(area);
        if self.chance(0.5) {
            return Shape::rect([x, y, x + self.between(0.2, 2.0) * size, y + self.between(0.2, 2.0) * size]);
        }
        let (corners, first) = (self.u32(3..8), self.between(0.0, 360.0));
        Shape::polygon((0..corners).map(|corner| {
            toward(
                [x, y],
                first + 360.0 * f64::from(corner) / f64::from(corners),
                self.between(0.3, 1.2) * size,
            )
        }))
    }

    /// One step of a patrol that stays in `area`.
    fn step(&mut self, area: [f64; 4]) -> PatrolStep {
        let mut step = match self.u8(..6) {
            0 => PatrolStep::face(self.between(-360.0, 360.0)),
            1 => PatrolStep::turn(self.between(-400.0, 400.0)),
            2 => PatrolStep::wait(self.between(0.0, 5.0)),
            _ => PatrolStep::move_to(self.point(area)),
        };
        step.speed = self.chance(0.15).then(|| self.between(0.5, 3.0));
        step.turn_speed = self.chance(0.15).then(|| self.between(20.0, 300.0));
        step
    }

    /// A guard with the id `g{id}`, who starts and patrols in `area`.
    fn guard(&mut self, id: usize, area: [f64; 4]) -> Guard {
        let mut guard = Guard::new(
            format!("g{id}"),
            self.point(area),
            self.between(20.0, 140.0),
            self.between(3.0, 11.0),
        );
        match self.u8(..6) {
            0 => guard.fov = self.between(180.0, 400.0).min(360.0),
            1 | 2 => guard.cone = ConeShape::Triangle,
            _ => {}
        }
        guard.facing = self.between(0.0, 360.0);
        guard.speed = self.between(0.4, 2.0);
        guard.turn_speed = self.chance(0.75).then(|| self.between(10.0, 150.0));
        guard.turning = self.pick(&[Turning::InPlace, Turning::WhileWalking, Turning::Never]);
        guard.invulnerable = self.chance(0.2);
        if self.chance(0.7) {
            guard.intro = (0..self.u8(..2)).map(|_| self.step(area)).collect();
            guard.patrol = (0..self.u8(1..5)).map(|_| self.step(area)).collect();
        }
        guard
    }
}

/// A valid level, which may or may not be solvable.
pub fn level(seed: u64) -> Level {
    let mut rng = Rng::new(seed);
    loop {
        let area = [0.0, 0.0, 20.0, 14.0];
        let mut def =
            LevelDef::new(area, rng.point([0.5, 0.5, 4.0, 13.5]), rng.point([15.0, 0.5, 19.5, 13.5]));
        for (shapes, max_count) in
            [(&mut def.walls, 8), (&mut def.fences, 2), (&mut def.cover, 2), (&mut def.hiding_spots, 3)]
        {
            *shapes = (0..rng.u8(..=max_count)).map(|_| rng.shape(area, 2.0)).collect();
        }
        def.guards = (0..rng.usize(1..7)).map(|id| rng.guard(id, [4.0, 0.0, 20.0, 14.0])).collect();
        def.player.speed = rng.between(1.0, 3.0);
        def.player.carry_speed = rng.chance(0.5).then(|| rng.between(0.5, 1.5));
        def.player.radius = rng.pick(&[0.0, 0.3]);
        def.goal.radius = rng.pick(&[0.0, 0.0, 1.0]);
        def.rules.takedown_radius = rng.pick(&[0.0, 0.5, 1.0, 1.5]);
        def.rules.bodies = rng.pick(&[Bodies::Vanish, Bodies::HidingSpots, Bodies::Anywhere]);
        def.rules.clear_all = def.rules.takedown_radius > 0.0 && rng.chance(0.15);
        def.rules.time_limit = rng.chance(0.4).then(|| rng.between(30.0, 150.0));
        if let Ok(level) = Level::new(def) {
            return level;
        }
    }
}
