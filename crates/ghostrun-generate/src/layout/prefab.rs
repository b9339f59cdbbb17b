//! A level file as a room: its bounds are its floor, and a door can be wherever its edge is free.

use ghostrun_agents::NavMesh;
use ghostrun_world::format::shape_corners;
use ghostrun_world::geometry::{Rect, Segment, Vec2};
use ghostrun_world::model::World;
use ghostrun_world::text::quoted;
use ghostrun_world::{Level, LevelDef, Point, Shape, limits};

use super::{Block, stock};
use crate::dungeon::Dungeon;
use crate::error::GenerateError;

/// What a prefab may hold. All else that changes a verdict is refused, since it would be lost.
const KEYS: [&str; 16] = [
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
/// Absorbs rounding where a shape ends on a line of the grid.
const HAIR: f64 = 1e-3;
/// About what the rock between rooms takes.
const CORNERS_AROUND_A_ROOM: usize = 18;

/// One way round, with its corner at the origin.
pub struct Prefab {
    pub def: LevelDef,
    pub size: [i32; 2],
    /// For the low and the high end of each axis, twice the distance along that side to the middle of each place for a door.
    pub sockets: [[Vec<i32>; 2]; 2],
}

/// Each room four times in a row, turned a quarter further each time.
pub fn prefabs_for(dungeon: &Dungeon) -> Result<Vec<Prefab>, GenerateError> {
    let named = |(index, def): (usize, &LevelDef)| {
        Prefab::new(def, dungeon).map_err(|(problem, help)| {
            let name = def.name.as_deref().map_or(format!("number {}", index + 1), quoted);
            GenerateError::new(format!("prefab {name} {problem}"), help)
        })
    };
    let rooms: Vec<_> = match &dungeon.prefabs[..] {
        [] => plain_enough(
            stock::rooms().filter_map(|def| Prefab::new(&def, dungeon).ok()).collect(),
            dungeon.rooms,
        ),
        own => own.iter().enumerate().map(named).collect::<Result<_, _>>()?,
    };
    if rooms.is_empty() {
        let ([least, most], radius) = (dungeon.room_sides(), dungeon.player_radius);
        let problem = format!(
            "no built-in prefab has sides of {least} to {most} and lets a player of radius {radius} through"
        );
        return Err(GenerateError::new(
            problem,
            "they have sides of 6 to 14; use your own, or the other layout",
        ));
    }
    Ok(rooms
        .into_iter()
        .flat_map(|it| std::iter::successors(Some(it), |it| Some(it.turned())).take(4))
        .collect())
}

/// Without the most ornate, if a dungeon of `count` of them would have more corners than a level may.
fn plain_enough(mut rooms: Vec<Prefab>, count: usize) -> Vec<Prefab> {
    let corners = |room: &Prefab| shapes(&mut room.def.clone()).map(|it| it.corners().len()).sum::<usize>();
    rooms.sort_by_cached_key(corners);
    let most = (limits::CORNERS / count).saturating_sub(CORNERS_AROUND_A_ROOM);
    while rooms.len() > 1 && rooms.iter().map(corners).sum::<usize>() > most * rooms.len() {
        rooms.pop();
    }
    rooms
}

/// What is wrong with a prefab, and what to do.
type Fault = (String, String);

impl Prefab {
    fn new(source: &LevelDef, dungeon: &Dungeon) -> Result<Self, Fault> {
        let keys = serde_json::to_value(source).unwrap_or_default();
        let mut keys = keys.as_object().into_iter().flat_map(|it| it.keys());
        if let Some(key) = keys.find(|it| *it != "meta" && !KEYS.contains(&it.as_str())) {
            return Err((
                format!("has {}, which a prefab cannot bring along", quoted(key)),
                "take them out of it".into(),
            ));
        }
        let (bounds, [least, most]) = (Rect::from_corners(source.bounds), dungeon.room_sides());
        let size = (bounds.size() - HAIR).ceil().to_array().map(|it| it as i32);
        if size.iter().any(|side| !(least..=most).contains(side)) {
            let problem =
                format!("is {} × {}, but the sides of a room are to be {least} to {most}", size[0], size[1]);
            return Err((problem, "draw it in units of about a metre, or allow its size".into()));
        }
        let mut def = moved(source, |it| it - bounds.min, 0.0);
        def.bounds = Block::of_size(size).corners().map(f64::from);
        (def.player.radius, def.player.visible_radius) = (dungeon.player_radius, 0.0);
        let marks = Vec::from_iter(def.doors.drain(..).map(|it| Rect::enclosing(shape_corners(&it.area))));
        let level = Level::new(def)
            .map_err(|it| (format!("is no level for this player: {}", it.problem()), it.help().into()))?;
        let (world, floor) = (World::of(&level), Block::of_size(size).rect());
        let corners = shapes(&mut level.def().clone()).flat_map(|it| shape_corners(it)).collect::<Vec<_>>();
        let beats = world.sensors().iter().flat_map(|it| [it.patrol_bounds.min, it.patrol_bounds.max]);
        if !corners.into_iter().chain(beats).all(|it| floor.grown(HAIR).contains(it)) {
            return Err((
                "has a shape or a patrol that leaves its bounds".into(),
                "keep all of it inside".into(),
            ));
        } else if marks
            .iter()
            .any(|it| floor.grown(-1.0 - HAIR).contains(it.min) && floor.grown(-1.0 - HAIR).contains(it.max))
        {
            return Err((
                "has a door away from its edge".into(),
                "in a prefab, doors only mark where it may be joined".into(),
            ));
        }
        let sockets = sockets(&level, size, dungeon, &marks)?;
        Ok(Self { def: level.def().clone(), size, sockets })
    }

    /// By a quarter, counter-clockwise.
    fn turned(&self) -> Self {
        let ([width, height], [[left, right], [bottom, top]]) = (self.size, &self.sockets);
        let def = moved(&self.def, |it| Vec2::new(f64::from(height) - it.y, it.x), 90.0);
        let flipped = |side: &Vec<i32>| side.iter().map(|it| 2 * height - it).collect();
        Self {
            def,
            size: [height, width],
            sockets: [[top.clone(), bottom.clone()], [flipped(left), flipped(right)]],
        }
    }

    /// Puts its shapes and guards into `level`, and gives where its start and its goal come to be.
    pub fn place(&self, level: &mut LevelDef, corner: Vec2, room: usize) -> [Vec2; 2] {
        let mut def = moved(&self.def, |it| it + corner, 0.0);
        lists(level).into_iter().zip(lists(&mut def)).for_each(|(all, these)| all.append(these));
        def.guards.iter_mut().for_each(|it| it.id = format!("{}-{}", it.id, room + 1));
        level.guards.append(&mut def.guards);
        [def.player.start.into(), def.goal.at.into()]
    }
}

fn sockets(
    level: &Level,
    size: [i32; 2],
    dungeon: &Dungeon,
    marks: &[Rect],
) -> Result<[[Vec<i32>; 2]; 2], Fault> {
    let (world, door, floor) = (World::of(level), dungeon.door_width(), Block::of_size(size));
    let mut mesh =
        NavMesh::new(level, dungeon.player_radius).map_err(|it| (it.to_string(), String::new()))?;
    let mut can_reach = |to: Vec2| {
        mesh.nearest_reachable(world.start().into(), to.into()).is_ok_and(|it| to.distance(it.into()) < HAIR)
    };
    if !can_reach(world.goal().at) {
        return Err((
            "has no way from its start to its goal".into(),
            "put both where the player can walk".into(),
        ));
    }
    let sockets = [0, 1].map(|axis| {
        [0, size[axis] - door / 2].map(|inside| {
            let is_free = |&from: &i32| {
                let step =
                    floor.spanning(axis, inside, inside + door / 2).spanning(1 - axis, from, from + door);
                let (step, [a, b, c, d]) = (step.rect(), step.rect().grown(-HAIR).corners());
                let lines =
                    [[a, b], [b, c], [c, d], [d, a], [a, c], [b, d]].map(|[from, to]| Segment::new(from, to));
                (marks.is_empty() || marks.iter().any(|&it| is_at_the_mark(step, it, 1 - axis)))
                    && lines.iter().all(|&line| !world.terrain().solid().is_met_by(line, 0.0))
                    && can_reach(
                        Segment::new(step.centre(), deeper(step, floor.rect(), axis))
                            .along(dungeon.player_radius),
                    )
            };
            // Unless they are marked, doors keep off the corners.
            let margin = i32::from(marks.is_empty());
            (margin..=size[1 - axis] - door - margin)
                .filter(is_free)
                .map(|from| 2 * from + door)
                .collect::<Vec<_>>()
        })
    });
    if sockets.iter().flatten().all(Vec::is_empty) {
        let help = format!("leave {door} units of its edge free, with a way from there to its start");
        return Err(("has no place for a door".into(), help));
    }
    Ok(sockets)
}

/// Whether along the wall one holds the other, to the nearest line of the grid.
fn is_at_the_mark(step: Rect, mark: Rect, along: usize) -> bool {
    let shared = step.max[along].min(mark.max[along]) - step.min[along].max(mark.min[along]);
    step.grown(HAIR).overlaps(&mark) && shared + 0.5 + HAIR >= step.size()[along].min(mark.size()[along])
}

/// Straight in from `step` to the middle of the `floor`.
fn deeper(step: Rect, floor: Rect, axis: usize) -> Vec2 {
    let mut point = step.centre();
    point[axis] = floor.centre()[axis];
    point
}

fn lists(def: &mut LevelDef) -> [&mut Vec<Shape>; 6] {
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
    lists(def).into_iter().flatten()
}

/// With each point put `through` a shift or a quarter turn, of these `degrees`.
fn moved(source: &LevelDef, through: impl Fn(Vec2) -> Vec2, degrees: f64) -> LevelDef {
    let mut def = source.clone();
    let point = |it: &mut Point| *it = ((through((*it).into()) * 1e9).round() / 1e9).into();
    let angle = |it: &mut f64| *it = (*it + degrees).rem_euclid(360.0);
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
    def.doors.iter_mut().for_each(|it| shape(&mut it.area));
    [&mut def.player.start, &mut def.goal.at].into_iter().for_each(point);
    def.intent = Default::default();
    for guard in &mut def.guards {
        point(&mut guard.at);
        angle(&mut guard.facing);
        guard.random_patrol.iter_mut().flat_map(|it| &mut it.stops).for_each(point);
        for step in guard.intro.iter_mut().chain(&mut guard.patrol) {
            step.move_to.iter_mut().for_each(point);
            step.face.iter_mut().for_each(angle);
        }
    }
    def
}
