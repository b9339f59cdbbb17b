//! What guards see, as triangles to draw.

use ghostrun::{GuardState, GuardStatus};
use ghostrun_world::geometry::Vec2;

use ghostrun_world::model::{Facts, World};
use ghostrun_world::senses::SenseKind;
use ghostrun_world::visibility::visible_outline;
use godot::prelude::*;

use crate::space::Space;

/// The share of a cone's opacity that is left at its far edge.
const FADE: f32 = 0.45;

#[derive(Default)]
pub struct Cones {
    /// For each guard. Most stand still most of the time.
    drawn: Vec<Drawn>,
}

#[derive(Default)]
struct Drawn {
    /// His place and his facing, and the number of facts, which grows when a door opens.
    when: Option<(Vec2, f64, usize)>,
    /// Each begins at his eye.
    triangles: Vec<[Vector2; 3]>,
}

impl Cones {
    /// The corners and their colours. The ground is the plane of x and y.
    pub fn mesh(
        &mut self,
        (world, space, facts): (&World, Space, &Facts),
        guards: impl Iterator<Item = GuardStatus>,
        [calm, alarmed]: [Color; 2],
    ) -> (PackedVector3Array, PackedColorArray) {
        self.drawn.resize_with(world.sensors().len(), Drawn::default);
        let (mut corners, mut colours) = (Vec::new(), Vec::new());
        for guard in guards.filter(|it| it.state != GuardState::Down) {
            let (drawn, when) =
                (&mut self.drawn[guard.id.index()], Some((guard.at.into(), guard.facing, facts.count())));
            if drawn.when != when {
                *drawn = Drawn { when, triangles: triangles(world, space, facts, &guard) };
            }
            let unease = match guard.state {
                GuardState::Idle | GuardState::Patrol | GuardState::Return => 0.0,
                GuardState::Chase | GuardState::Attack => 1.0,
                _ => 0.5,
            };
            let near = calm.lerp(alarmed, guard.meter.max(unease));
            let far = near.with_alpha(near.a * FADE);
            corners.extend(drawn.triangles.as_flattened().iter().map(|it| Vector3::new(it.x, it.y, 0.0)));
            colours.extend(drawn.triangles.iter().flat_map(|_| [near, far, far]));
        }
        (corners.into(), colours.into())
    }
}

fn triangles(world: &World, space: Space, facts: &Facts, guard: &GuardStatus) -> Vec<[Vector2; 3]> {
    let (eye, mut triangles) = (Vec2::from(guard.at), Vec::new());
    let senses = world.sensor(guard.id.0).senses();
    for sense in senses.filter(|it| it.kind.is_sight() || it.kind == SenseKind::Smell) {
        let outline =
            visible_outline(world, &sense.cone, (eye, guard.facing.to_radians() + sense.aim), facts, &mut 0);
        triangles
            .extend(outline.windows(2).map(|it| [eye, it[0], it[1]].map(|corner| space.outward(corner))));
    }
    triangles
}
