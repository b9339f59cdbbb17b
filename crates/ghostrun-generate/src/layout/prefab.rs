//! Turns a level file into a prefab room. Its bounds are the room's floor, and a door can go wherever its edge is free.

use ghostrun_agents::NavMesh;
use ghostrun_world::format::shape_corners;
use ghostrun_world::geometry::{Rect, Segment, Vec2};
use ghostrun_world::model::World;
use ghostrun_world::text::quoted;
use ghostrun_world::{Level, LevelDef, Point, Shape, limits};

use super::{Block, built_in};
use crate::dungeon::Dungeon;
use crate::error::GenerateError;

/// The keys that a prefab's file may have, besides `meta`. Any other is refused, since it would be lost and could
/// change a verdict.
const ALLOWED_KEYS: [&str; 16] = [
    "version",
    "$schema",
    "name",
    "bounds",
    "player",
    "goal",
    "walls",
    "fences",
    "cover",
    "hiding_spots",
    "screens",
    "low_walls",
    "guards",
    "doors",
    "rules",
    "intent",
];
/// The tolerance for rounding where a shape ends on a line of the grid.
const EPSILON: f64 = 1e-3;
/// About how many polygon corners the walls around one room take.
const CORNERS_AROUND_A_ROOM: usize = 18;

/// A room in one of its four rotations, with its bottom left corner at the origin.
pub struct Prefab {
    pub def: LevelDef,
    pub size: [i32; 2],
    /// The places where a door can go, by axis and then by the low or the high end of that axis. Each is twice the
    /// distance along the side to the door's middle, which keeps it an integer.
    pub sockets: [[Vec<i32>; 2]; 2],
}

/// The dungeon's own prefabs, or else the built-in ones that suit it. Each room comes four times in a row, rotated by a
/// further quarter turn each time.
pub fn prefabs_for(dungeon: &Dungeon) -> Result<Vec<Prefab>, GenerateError> {
    let named = |(index, def): (usize, &LevelDef)| {
        Prefab::new(def, dungeon).map_err(|(problem, help)| {
            let name = def.name.as_deref().map_or(format!("number {}", index + 1), quoted);
            GenerateError::new(format!("prefab {name} {problem}"), help)
        })
    };
    let rooms: Vec<_> = match &dungeon.prefabs[..] {
        [] => within_corner_limit(
            built_in::rooms().filter_map(|def| Prefab::new(&def, dungeon).ok()).collect(),
            dungeon.rooms,
        ),
        own => own.iter().enumerate().map(named).collect::<Result<_, _>>()?,
    };
    if rooms.is_empty() {
        let [min, max] = dungeon.room_sides();
        let radius = dungeon.player_radius;
        let problem = format!(
            "no built-in prefab has sides of {min} to {max} and lets a player of radius {radius} through"
        );
        return Err(GenerateError::new(
            problem,
            "they have sides of 6 to 14; use your own, or the other layout",
        ));
    }
    Ok(rooms
        .into_iter()
        .flat_map(|room| std::iter::successors(Some(room), |room| Some(room.rotated())).take(4))
        .collect())
}

/// Drops the most detailed rooms until a dungeon of `count` rooms would be within a level's limit on corners.
fn within_corner_limit(mut rooms: Vec<Prefab>, count: usize) -> Vec<Prefab> {
    let corners =
        |room: &Prefab| shapes(&mut room.def.clone()).map(|shape| shape.corners().len()).sum::<usize>();
    rooms.sort_by_cached_key(corners);
    let max = (limits::CORNERS / count).saturating_sub(CORNERS_AROUND_A_ROOM);
    while rooms.len() > 1 && rooms.iter().map(corners).sum::<usize>() > max * rooms.len() {
        rooms.pop();
    }
    rooms
}

/// What is wrong with a prefab, and what the user can do about it.
type Fault = (String, String);

impl Prefab {
    /// Checks a level file as a prefab for this dungeon, and finds its sockets.
    fn new(source: &LevelDef, dungeon: &Dungeon) -> Result<Self, Fault> {
        let keys = serde_json::to_value(source).unwrap_or_default();
        let mut keys = keys.as_object().into_iter().flat_map(|object| object.keys());
        if let Some(key) = keys.find(|key| *key != "meta" && !ALLOWED_KEYS.contains(&key.as_str())) {
            return Err((
                format!("has {}, which a prefab cannot bring along", quoted(key)),
                "take them out of it".into(),
            ));
        }
        let bounds = Rect::from_corners(source.bounds);
        let [min, max] = dungeon.room_sides();
        let size = (bounds.size() - EPSILON).ceil().to_array().map(|side| side as i32);
        if size.iter().any(|side| !(min..=max).contains(side)) {
            let problem =
                format!("is {} × {}, but the sides of a room are to be {min} to {max}", size[0], size[1]);
            return Err((problem, "draw it in units of about a metre, or allow its size".into()));
        }
        let mut def = transformed(source, |at| at - bounds.min, 0.0);
        def.bounds = Block::of_size(size).corners().map(f64::from);
        def.player.radius = dungeon.player_radius;
        def.player.visible_radius = 0.0;
        // A prefab's doors only mark where it may be joined.
        let marks =
            Vec::from_iter(def.doors.drain(..).map(|door| Rect::enclosing(shape_corners(&door.area))));
        let level = Level::new(def).map_err(|error| {
            (format!("is no level for this player: {}", error.problem()), error.help().into())
        })?;
        let world = World::of(&level);
        let floor = Block::of_size(size).rect();
        let corners =
            shapes(&mut level.def().clone()).flat_map(|shape| shape_corners(shape)).collect::<Vec<_>>();
        let patrol_corners =
            world.sensors().iter().flat_map(|sensor| [sensor.patrol_bounds.min, sensor.patrol_bounds.max]);
        if !corners.into_iter().chain(patrol_corners).all(|corner| floor.grown(EPSILON).contains(corner)) {
            return Err((
                "has a shape or a patrol that leaves its bounds".into(),
                "keep all of it inside".into(),
            ));
        } else if marks.iter().any(|mark| {
            floor.grown(-1.0 - EPSILON).contains(mark.min) && floor.grown(-1.0 - EPSILON).contains(mark.max)
        }) {
            return Err((
                "has a door away from its edge".into(),
                "in a prefab, doors only mark where it may be joined".into(),
            ));
        }
        let sockets = sockets(&level, size, dungeon, &marks)?;
        Ok(Self { def: level.def().clone(), size, sockets })
    }

    /// A copy that is rotated counter-clockwise by a quarter turn.
    fn rotated(&self) -> Self {
        let [width, height] = self.size;
        let [[left, right], [bottom, top]] = &self.sockets;
        let def = transformed(&self.def, |at| Vec2::new(f64::from(height) - at.y, at.x), 90.0);
        let flipped = |side: &Vec<i32>| side.iter().map(|socket| 2 * height - socket).collect();
        Self {
            def,
            size: [height, width],
            sockets: [[top.clone(), bottom.clone()], [flipped(left), flipped(right)]],
        }
    }

    /// Adds the prefab's shapes and guards to `level`, at `corner`. Returns the positions of its start and its goal.
    pub fn place(&self, level: &mut LevelDef, corner: Vec2, room: usize) -> [Vec2; 2] {
        let mut def = transformed(&self.def, |at| at + corner, 0.0);
        shape_lists(level).into_iter().zip(shape_lists(&mut def)).for_each(|(all, these)| all.append(these));
        def.guards.iter_mut().for_each(|guard| guard.id = format!("{}-{}", guard.id, room + 1));
        level.guards.append(&mut def.guards);
        [def.player.start.into(), def.goal.at.into()]
    }
}

/// Finds [`Prefab::sockets`]. A door needs a clear doorstep that the player can reach from the prefab's start. If there
/// are `marks`, it must also be at one of them.
fn sockets(
    level: &Level,
    size: [i32; 2],
    dungeon: &Dungeon,
    marks: &[Rect],
) -> Result<[[Vec<i32>; 2]; 2], Fault> {
    let world = World::of(level);
    let door_width = dungeon.door_width();
    let floor = Block::of_size(size);
    let mut mesh =
        NavMesh::new(level, dungeon.player_radius).map_err(|error| (error.to_string(), String::new()))?;
    let mut can_reach = |to: Vec2| {
        mesh.nearest_reachable(world.start().into(), to.into())
            .is_ok_and(|nearest| to.distance(nearest.into()) < EPSILON)
    };
    if !can_reach(world.goal().at) {
        return Err((
            "has no way from its start to its goal".into(),
            "put both where the player can walk".into(),
        ));
    }
    let sockets = [0, 1].map(|axis| {
        [0, size[axis] - door_width / 2].map(|inside| {
            let is_free = |&from: &i32| {
                let step = floor.spanning(axis, inside, inside + door_width / 2).spanning(
                    1 - axis,
                    from,
                    from + door_width,
                );
                let (step, [a, b, c, d]) = (step.rect(), step.rect().grown(-EPSILON).corners());
                let lines =
                    [[a, b], [b, c], [c, d], [d, a], [a, c], [b, d]].map(|[from, to]| Segment::new(from, to));
                (marks.is_empty() || marks.iter().any(|&mark| is_at_the_mark(step, mark, 1 - axis)))
                    && lines.iter().all(|&line| !world.terrain().solid().is_met_by(line, 0.0))
                    && can_reach(
                        Segment::new(step.centre(), deeper(step, floor.rect(), axis))
                            .along(dungeon.player_radius),
                    )
            };
            // Doors keep away from the room's corners, unless they are marked.
            let margin = i32::from(marks.is_empty());
            (margin..=size[1 - axis] - door_width - margin)
                .filter(is_free)
                .map(|from| 2 * from + door_width)
                .collect::<Vec<_>>()
        })
    });
    if sockets.iter().flatten().all(Vec::is_empty) {
        let help = format!("leave {door_width} units of its edge free, with a way from there to its start");
        return Err(("has no place for a door".into(), help));
    }
    Ok(sockets)
}

/// Whether the doorstep covers the mark along the wall or the mark covers it, to the nearest line of the grid.
fn is_at_the_mark(step: Rect, mark: Rect, along: usize) -> bool {
    let shared = step.max[along].min(mark.max[along]) - step.min[along].max(mark.min[along]);
    step.grown(EPSILON).overlaps(&mark)
        && shared + 0.5 + EPSILON >= step.size()[along].min(mark.size()[along])
}

/// The point straight in from the doorstep, halfway across the `floor`.
fn deeper(step: Rect, floor: Rect, axis: usize) -> Vec2 {
    let mut point = step.centre();
    point[axis] = floor.centre()[axis];
    point
}

/// The lists of shapes that a prefab brings into a dungeon.
fn shape_lists(def: &mut LevelDef) -> [&mut Vec<Shape>; 6] {
    [
        &mut def.walls,
        &mut def.fences,
        &mut def.cover,
        &mut def.hiding_spots,
        &mut def.screens,
        &mut def.low_walls,
    ]
}

fn shapes(def: &mut LevelDef) -> impl Iterator<Item = &mut Shape> {
    shape_lists(def).into_iter().flatten()
}

/// A copy of `source` with `transform` applied to each point, and `degrees` added to each angle. The transform must be
/// a shift or a quarter turn, so that rectangles stay rectangles.
fn transformed(source: &LevelDef, transform: impl Fn(Vec2) -> Vec2, degrees: f64) -> LevelDef {
    let mut def = source.clone();
    let point = |at: &mut Point| *at = ((transform((*at).into()) * 1e9).round() / 1e9).into();
    let angle = |heading: &mut f64| *heading = (*heading + degrees).rem_euclid(360.0);
    let shape = |shape: &mut Shape| {
        shape.polygon.iter_mut().flatten().for_each(point);
        if let Some(rect) = &mut shape.rect {
            let mut ends = [[rect[0], rect[1]], [rect[2], rect[3]]];
            ends.iter_mut().for_each(point);
            let Rect { min, max } = Rect::spanning(ends[0].into(), ends[1].into());
            *rect = [min.x, min.y, max.x, max.y];
        }
    };
    shapes(&mut def).for_each(shape);
    def.doors.iter_mut().for_each(|door| shape(&mut door.area));
    [&mut def.player.start, &mut def.goal.at].into_iter().for_each(point);
    def.intent = Default::default();
    for guard in &mut def.guards {
        point(&mut guard.at);
        angle(&mut guard.facing);
        guard.random_patrol.iter_mut().flat_map(|patrol| &mut patrol.stops).for_each(point);
        for step in guard.intro.iter_mut().chain(&mut guard.patrol) {
            step.move_to.iter_mut().for_each(point);
            step.face.iter_mut().for_each(angle);
        }
    }
    def
}
