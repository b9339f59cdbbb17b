//! Paths through a level, and the crowd that walks them.

use ghostrun::{
    Character, Crowd, Level, NavMesh, ObstacleId, Point, Relationship, Shape, SocialGrid, SocialRequest,
    WalkerId, WalkerState,
};
use godot::prelude::*;

use crate::map::GhostrunMap;
use crate::space::Space;
use crate::values::{or_logged, record};

/// A social path's cells are this many radii wide, or larger in a level that would have too many along a side.
const RADII_PER_CELL: f64 = 2.0;
/// The most cells along a side of that grid.
const MAX_CELLS_PER_SIDE: f64 = 500.0;

/// For the add-on's own use: the navigation mesh and the crowd under a `GhostrunLevel`.
#[derive(GodotClass)]
#[class(tool, no_init, rename = _GhostrunNavigation)]
pub struct Navigation {
    level: Level,
    space: Space,
    crowd: Crowd,
    /// One metre in the level's units. The weights of a social path are meant for metres.
    metre: f64,
    /// The grid for social paths, which is made when it is first needed.
    grid: Option<SocialGrid>,
}

impl Navigation {
    fn social_path(
        &mut self,
        from: Vector2,
        to: Vector2,
        people: &AnyArray,
    ) -> Result<PackedVector2Array, String> {
        let space = self.space;
        let character = |person: Variant| {
            let person = person.try_to::<AnyDictionary>().ok()?;
            let (vector, number) =
                (|key| person.get(key)?.try_to().ok(), |key| person.get(key)?.try_to_relaxed::<f64>().ok());
            let relationship =
                Relationship::new(number("wish_to_be_seen")?, number("distance")? / space.scale());
            Some(Character::new(
                space.to_level(vector("at")?),
                Space::facing(vector("facing")?),
                relationship,
            ))
        };
        let people = people.iter_shared().map(character).collect::<Option<_>>();
        let people =
            people.ok_or("each of the people needs `at`, `facing`, `wish_to_be_seen` and `distance`")?;
        let [x0, y0, x1, y1] = self.level.def().bounds;
        let min_cell = (x1 - x0).max(y1 - y0) / MAX_CELLS_PER_SIDE;
        let cell = (RADII_PER_CELL * self.crowd.mesh().radius()).max(min_cell);
        let grid = self
            .grid
            .take()
            .map_or_else(|| SocialGrid::new(&self.level, cell), Ok)
            .map_err(|error| error.to_string())?;
        let mut request = SocialRequest::new(space.to_level(from), space.to_level(to), people);
        request.weights.perception *= self.metre;
        request.weights.tolerance *= self.metre;
        let path = self.grid.insert(grid).path(&request).map_err(|error| error.to_string())?;
        Ok(path.map(|path| space.outline(bends(&path.points))).unwrap_or_default())
    }
}

/// The ends of a path and the points at which it bends. A social path has a point in every cell, and a walker would
/// stop at each.
fn bends(points: &[Point]) -> impl Iterator<Item = Point> {
    let direction = |[x0, y0]: Point, [x1, y1]: Point| {
        let length = (x1 - x0).hypot(y1 - y0).max(f64::MIN_POSITIVE);
        [(x1 - x0) / length, (y1 - y0) / length]
    };
    let bends = points.windows(3).filter_map(move |triple| {
        let (before, after) = (direction(triple[0], triple[1]), direction(triple[1], triple[2]));
        ((after[0] - before[0]).hypot(after[1] - before[1]) > 1e-6).then_some(&triple[1])
    });
    points.first().into_iter().chain(bends).chain(points.iter().skip(1).last()).copied()
}

#[godot_api]
impl Navigation {
    /// Returns a new instance for walkers of this radius, or a string that says why there can be none.
    #[func]
    fn begin(map: Gd<GhostrunMap>, radius: f64, metre: f64) -> Variant {
        let begun = map.bind().placed().and_then(|map| {
            let crowd = NavMesh::new(&map.level, radius / map.space.scale())
                .and_then(Crowd::new)
                .map_err(|error| error.to_string())?;
            Ok(Self {
                level: map.level.clone(),
                space: map.space,
                crowd,
                metre: metre / map.space.scale(),
                grid: None,
            })
        });
        begun.map_or_else(|error| error.to_variant(), |navigation| Gd::from_object(navigation).to_variant())
    }

    #[func]
    fn find_path(&mut self, from: Vector2, to: Vector2) -> VarDictionary {
        let path = self.crowd.mesh().path(self.space.to_level(from), self.space.to_level(to));
        or_logged(path.map(
            |path| record! { "points": self.space.outline(path.points), "reaches_target": path.reaches_target },
        ))
    }

    #[func]
    fn find_social_path(&mut self, from: Vector2, to: Vector2, people: AnyArray) -> PackedVector2Array {
        or_logged(self.social_path(from, to, &people))
    }

    #[func]
    fn open_door(&mut self, id: String) {
        or_logged(self.crowd.mesh().set_door(&id, true));
    }

    #[func]
    fn add_obstacle(&mut self, outline: PackedVector2Array) -> i64 {
        let shape = Shape::polygon(
            outline.as_slice().iter().map(|&corner| self.space.to_level(corner)).collect::<Vec<_>>(),
        );
        or_logged(self.crowd.mesh().add_obstacle(&shape).map(Some)).map_or(-1, |id| id.to_bits() as i64)
    }

    #[func]
    fn remove_obstacle(&mut self, id: i64) {
        or_logged(self.crowd.mesh().remove_obstacle(ObstacleId::from_bits(id as u64)));
    }

    #[func]
    fn add_walker(&mut self, at: Vector2, speed: f64) -> i64 {
        or_logged(self.crowd.add(self.space.to_level(at), speed / self.space.scale()).map(Some))
            .map_or(-1, |id| id.to_bits() as i64)
    }

    #[func]
    fn remove_walker(&mut self, walker: i64) {
        or_logged(self.crowd.remove(WalkerId::from_bits(walker as u64)));
    }

    #[func]
    fn send(&mut self, walker: i64, to: Vector2, speed: f64) {
        let walker = WalkerId::from_bits(walker as u64);
        or_logged(
            self.crowd
                .set_speed(walker, speed / self.space.scale())
                .and_then(|()| self.crowd.send(walker, self.space.to_level(to))),
        );
    }

    #[func]
    fn halt(&mut self, walker: i64) {
        or_logged(self.crowd.halt(WalkerId::from_bits(walker as u64)));
    }

    #[func]
    fn step(&mut self, time: f64, work: i64) {
        or_logged(self.crowd.step(time, work.max(0) as u64));
    }

    #[func]
    fn get_place(&self, walker: i64) -> Vector2 {
        or_logged(self.crowd.position(WalkerId::from_bits(walker as u64)).map(|at| self.space.to_scene(at)))
    }

    #[func]
    fn get_state(&self, walker: i64) -> StringName {
        match or_logged(self.crowd.state(WalkerId::from_bits(walker as u64)).map(Some)) {
            Some(WalkerState::Standing) | None => "standing",
            Some(WalkerState::Barred) => "barred",
            Some(_) => "walking",
        }
        .into()
    }
}
