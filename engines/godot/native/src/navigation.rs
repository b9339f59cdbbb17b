//! Ways through a level, and those who walk them.

use ghostrun::{
    Character, Crowd, Level, NavMesh, ObstacleId, Point, Relationship, Shape, SocialGrid, SocialRequest,
    WalkerId, WalkerState,
};
use ghostrun_world::geometry::Vec2;
use ghostrun_world::model::World;
use godot::prelude::*;

use crate::map::GhostrunMap;
use crate::space::Space;
use crate::values::{or_logged, record};

/// A social path's cells are this many radii wide, or larger in a level that would have too many along a side.
const RADII_IN_A_CELL: f64 = 2.0;
const MOST_CELLS_ALONG: f64 = 500.0;

/// For the add-on's own use: the mesh and the crowd under a `GhostrunLevel`.
#[derive(GodotClass)]
#[class(tool, no_init, rename = _GhostrunNavigation)]
pub struct Navigation {
    level: Level,
    space: Space,
    crowd: Crowd,
    /// In the level's units. The weights of a social path are meant for metres.
    metre: f64,
    /// Made when it is first needed.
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
            Some(Character::new(space.inward(vector("at")?), Space::facing(vector("facing")?), relationship))
        };
        let people = people.iter_shared().map(character).collect::<Option<_>>();
        let people =
            people.ok_or("each of the people needs `at`, `facing`, `wish_to_be_seen` and `distance`")?;
        let least = World::of(&self.level).bounds().size().max_element() / MOST_CELLS_ALONG;
        let cell = (RADII_IN_A_CELL * self.crowd.mesh().radius()).max(least);
        let grid = self
            .grid
            .take()
            .map_or_else(|| SocialGrid::new(&self.level, cell), Ok)
            .map_err(|it| it.to_string())?;
        let mut request = SocialRequest::new(space.inward(from), space.inward(to), people);
        request.weights.perception *= self.metre;
        request.weights.tolerance *= self.metre;
        let path = self.grid.insert(grid).path(&request).map_err(|it| it.to_string())?;
        Ok(path.map(|it| space.outline(bends(&it.points))).unwrap_or_default())
    }
}

/// A path has a point in every cell, at each of which a walker would stop.
fn bends(points: &[Point]) -> impl Iterator<Item = Point> {
    let bends = points.windows(3).filter(|it| {
        let [a, b, c] = [it[0], it[1], it[2]].map(Vec2::from);
        (b - a).normalize_or_zero().distance((c - b).normalize_or_zero()) > 1e-6
    });
    points.first().into_iter().chain(bends.map(|it| &it[1])).chain(points.iter().skip(1).last()).copied()
}

#[godot_api]
impl Navigation {
    /// One for walkers of this radius, or the reason why there can be none.
    #[func]
    fn begin(map: Gd<GhostrunMap>, radius: f64, metre: f64) -> Variant {
        let begun = map.bind().placed().and_then(|map| {
            let crowd = NavMesh::new(&map.level, radius / map.space.scale())
                .and_then(Crowd::new)
                .map_err(|it| it.to_string())?;
            Ok(Self {
                level: map.level.clone(),
                space: map.space,
                crowd,
                metre: metre / map.space.scale(),
                grid: None,
            })
        });
        begun.map_or_else(|error| error.to_variant(), |it| Gd::from_object(it).to_variant())
    }

    #[func]
    fn find_path(&mut self, from: Vector2, to: Vector2) -> VarDictionary {
        let way = self.crowd.mesh().path(self.space.inward(from), self.space.inward(to));
        or_logged(way.map(
            |it| record! { "points": self.space.outline(it.points), "reaches_target": it.reaches_target },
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
        let shape =
            Shape::polygon(outline.as_slice().iter().map(|&it| self.space.inward(it)).collect::<Vec<_>>());
        or_logged(self.crowd.mesh().add_obstacle(&shape).map(Some)).map_or(-1, |it| it.0 as i64)
    }

    #[func]
    fn remove_obstacle(&mut self, id: i64) {
        or_logged(self.crowd.mesh().remove_obstacle(ObstacleId(id as u64)));
    }

    #[func]
    fn add_walker(&mut self, at: Vector2, speed: f64) -> i64 {
        or_logged(self.crowd.add(self.space.inward(at), speed / self.space.scale()).map(Some))
            .map_or(-1, |it| it.0 as i64)
    }

    #[func]
    fn remove_walker(&mut self, walker: i64) {
        or_logged(self.crowd.remove(WalkerId(walker as u64)));
    }

    #[func]
    fn send(&mut self, walker: i64, to: Vector2, speed: f64) {
        let walker = WalkerId(walker as u64);
        or_logged(
            self.crowd
                .set_speed(walker, speed / self.space.scale())
                .and_then(|()| self.crowd.send(walker, self.space.inward(to))),
        );
    }

    #[func]
    fn halt(&mut self, walker: i64) {
        or_logged(self.crowd.halt(WalkerId(walker as u64)));
    }

    #[func]
    fn step(&mut self, time: f64, work: i64) {
        or_logged(self.crowd.step(time, work.max(0) as u64));
    }

    #[func]
    fn get_place(&self, walker: i64) -> Vector2 {
        or_logged(self.crowd.position(WalkerId(walker as u64)).map(|it| self.space.outward(it)))
    }

    #[func]
    fn get_state(&self, walker: i64) -> StringName {
        match or_logged(self.crowd.state(WalkerId(walker as u64)).map(Some)) {
            Some(WalkerState::Standing) | None => "standing",
            Some(WalkerState::Barred) => "barred",
            Some(_) => "walking",
        }
        .into()
    }
}
