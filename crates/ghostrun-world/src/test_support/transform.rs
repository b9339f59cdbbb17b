//! Moving, turning and rescaling a whole level.

use crate::{Guard, LevelDef, Plan, Point, Shape};

/// A change of coordinates and units, under which no verdict should change.
#[derive(Clone, Copy, Debug)]
pub struct Transform {
    /// The rotation about the origin, counter-clockwise.
    pub degrees: f64,
    /// How many new units of length make one old one.
    pub scale: f64,
    /// The translation, which is applied last.
    pub shift: Point,
    /// How many new units of time make one old one.
    pub clock: f64,
}

/// Transforms that cover a distant origin, odd angles, and large and small units.
pub const TRANSFORMS: [Transform; 4] = [
    Transform { degrees: 0.0, scale: 1.0, shift: [1e5, -1e5], clock: 1.0 },
    Transform { degrees: 90.0, scale: 64.0, shift: [0.0, 0.0], clock: 60.0 },
    Transform { degrees: 33.0, scale: 1.0, shift: [-7.0, 3.0], clock: 1.0 },
    Transform { degrees: 217.0, scale: 1e-4, shift: [0.0, 0.0], clock: 0.01 },
];

impl Transform {
    /// The transform that changes nothing.
    pub const NONE: Self = Self { degrees: 0.0, scale: 1.0, shift: [0.0, 0.0], clock: 1.0 };

    /// The transformed point.
    pub fn point(self, [x, y]: Point) -> Point {
        let (sine, cosine) = self.degrees.to_radians().sin_cos();
        [
            (x * cosine - y * sine) * self.scale + self.shift[0],
            (x * sine + y * cosine) * self.scale + self.shift[1],
        ]
    }

    /// The transformed plan.
    pub fn plan(self, mut plan: Plan) -> Plan {
        plan.steps.iter_mut().for_each(|step| (step.t, step.at) = (step.t * self.clock, self.point(step.at)));
        plan
    }

    /// Transforms the pose, cones and routine of `guard`.
    pub fn guard(self, guard: &mut Guard) {
        let pace = self.scale / self.clock;
        guard.at = self.point(guard.at);
        guard.facing += self.degrees;
        guard.range *= self.scale;
        for cone in &mut guard.cones {
            cone.range = cone.range.map(|it| it * self.scale);
            cone.polygon.iter_mut().flatten().for_each(|corner| *corner = corner.map(|it| it * self.scale));
            cone.pivot = Self { shift: [0.0; 2], ..self }.point(cone.pivot);
        }
        guard.speed *= pace;
        guard.turn_speed = guard.turn_speed.map(|it| it / self.clock);
        guard.turn_time = guard.turn_time.map(|it| it * self.clock);
        for step in guard.intro.iter_mut().chain(&mut guard.patrol) {
            step.move_to = step.move_to.map(|it| self.point(it));
            step.face = step.face.map(|it| it + self.degrees);
            step.wait = step.wait.map(|it| it * self.clock);
            step.turn_time = step.turn_time.map(|it| it * self.clock);
            step.speed = step.speed.map(|it| it * pace);
            step.turn_speed = step.turn_speed.map(|it| it / self.clock);
        }
    }

    /// The transformed level. Bounds cannot tilt, so at an odd angle fences take their place.
    pub fn level(self, mut def: LevelDef) -> LevelDef {
        let [x0, y0, x1, y1] = def.bounds;
        if self.degrees % 90.0 != 0.0 {
            let sides =
                [[x0 - 1., y0, x0, y1], [x1, y0, x1 + 1., y1], [x0, y0 - 1., x1, y0], [x0, y1, x1, y1 + 1.]];
            def.fences.extend(sides.map(Shape::rect));
        }
        let frame = corners(&Shape::rect(def.bounds)).into_iter().map(|corner| self.point(corner));
        def.bounds = frame.fold([f64::MAX, f64::MAX, f64::MIN, f64::MIN], |[x0, y0, x1, y1], [x, y]| {
            [x0.min(x), y0.min(y), x1.max(x), y1.max(y)]
        });
        for shape in
            [&mut def.walls, &mut def.fences, &mut def.cover, &mut def.hiding_spots].into_iter().flatten()
        {
            *shape = Shape::polygon(corners(shape).into_iter().map(|corner| self.point(corner)));
        }
        def.guards.iter_mut().for_each(|guard| self.guard(guard));
        def.player.start = self.point(def.player.start);
        def.player.speed *= self.scale / self.clock;
        def.player.carry_speed = def.player.carry_speed.map(|it| it * self.scale / self.clock);
        def.player.radius *= self.scale;
        def.goal.at = self.point(def.goal.at);
        def.goal.radius *= self.scale;
        def.rules.takedown_radius *= self.scale;
        def.rules.time_limit = def.rules.time_limit.map(|it| it * self.clock);
        def
    }
}

/// The corners of `shape`, as a list that is valid for a polygon.
pub fn corners(shape: &Shape) -> Vec<Point> {
    match shape.rect {
        // A polygon needs three different corners, even if it has no width.
        Some([x0, y0, x1, y1]) if x0 == x1 || y0 == y1 => {
            vec![[x0, y0], [x0.midpoint(x1), y0.midpoint(y1)], [x1, y1]]
        }
        Some([x0, y0, x1, y1]) => vec![[x0, y0], [x1, y0], [x1, y1], [x0, y1]],
        None => shape.polygon.clone().unwrap(),
    }
}
