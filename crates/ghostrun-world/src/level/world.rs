use std::collections::HashMap;

use super::barriers::Comparisons;
use super::{Barriers, Region};
use crate::format::{Bodies, LevelDef};
use crate::geometry::{BoxTree, Rect, Segment, Vec2};
use crate::input::InputError;
use crate::patrol::{Rhythm, Timeline};
use crate::sight::Cone;

/// A level's geometry and timelines, and the rules that ask about nothing else.
#[derive(Debug)]
pub struct World {
    pub def: LevelDef,
    pub supposition: Supposition,
    pub bounds: Rect,
    /// The rules' ε: the slack in speed, reach, clearance and arrival.
    pub epsilon: f64,
    /// Lines nearer than this touch. It only absorbs rounding.
    pub touch: f64,
    pub walls: Region,
    pub fences: Region,
    pub cover: Region,
    pub hiding_spots: Region,
    /// The shapes of the level's intent. They have no part in the rules.
    pub meant_unseen: Region,
    /// What stops sight.
    pub opaque: Barriers,
    /// What stops movement.
    pub solid: Barriers,
    /// In the order of `def.guards`. A guard's index here is his name throughout the engine.
    pub guards: Vec<Watcher>,
    guards_by_area: BoxTree<usize>,
    guards_by_id: HashMap<String, usize>,
}

/// Changes to a level that its file cannot state. Searches, proofs and the check all honour them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Supposition {
    /// The player counts as seen on a spot that is seen this long before or after. Up to `FOREVER`.
    pub margin: f64,
    /// He also counts as seen if a spot this near to him is.
    pub clearance: f64,
    /// The guards are this far into their routines at t = 0.
    pub head_start: f64,
}

/// A guard as sight knows him.
#[derive(Debug)]
pub struct Watcher {
    pub cone: Cone,
    pub timeline: Timeline,
    /// He never steps outside this.
    pub beat: Rect,
    /// He sees nothing outside this, ever.
    pub area: Rect,
}

impl Watcher {
    /// Whether he never walks, though he may turn.
    pub fn keeps_his_post(&self) -> bool {
        self.beat.min == self.beat.max
    }
}

impl World {
    pub(super) fn new(def: LevelDef, supposition: Supposition) -> Result<Self, InputError> {
        let bounds = Rect::from_corners(def.bounds);
        let epsilon = 1e-8 * bounds.size().length();
        let rounding = 2.0 * f64::EPSILON * bounds.min.abs().max(bounds.max.abs()).max_element();
        let touch = rounding.max(1e-4 * epsilon);

        let mut comparisons = Comparisons::new();
        let mut region =
            |key, shapes| Region::new(shapes, epsilon, &mut comparisons).map_err(|error| error.in_key(key));
        let walls = region("walls", &def.walls)?;
        let fences = region("fences", &def.fences)?;
        let cover = region("cover", &def.cover)?;
        let hiding_spots = region("hiding_spots", &def.hiding_spots)?;
        let meant_unseen =
            region("never_seen", &def.intent.never_seen).map_err(|error| error.in_key("intent"))?;
        let mut outlines = Vec::with_capacity(4 * walls.polygons().len());
        outlines.extend(walls.edges());
        let wall_edges = outlines.len();
        // A wall with no thickness has no edge to stop a look along it, so its tips are given some.
        outlines.extend(walls.polygons().iter().flat_map(|wall| wall.tips(touch)));
        let is_walls_alone = outlines.len() == wall_edges && fences.polygons().is_empty();
        let opaque = Barriers::new(outlines, epsilon, touch, &mut comparisons)?;
        let obstacles = || walls.edges().chain(fences.edges());
        let solid = match is_walls_alone {
            true => opaque.clone(),
            false => Barriers::new(obstacles().collect(), epsilon, touch, &mut comparisons)?,
        };
        let solid = solid.framed(obstacles().map(|edge| edge.from), bounds, epsilon, touch);

        let guards: Vec<_> = (def.guards.iter())
            .map(|guard| {
                let mut timeline = Timeline::new(guard, epsilon);
                if supposition.head_start > 0.0 {
                    timeline = timeline.from_time(supposition.head_start);
                }
                let beat = Rect::enclosing(timeline.all_legs().flat_map(|leg| [leg.path.from, leg.path.to]));
                let area = match timeline.rhythm() {
                    Rhythm::Drifts(_) => beat.grown(guard.range),
                    _ => timeline.all_legs().fold(beat, |area, leg| area.union(leg.view)),
                };
                Watcher { cone: Cone::of(guard), timeline, beat, area }
            })
            .collect();
        Ok(Self {
            guards_by_area: BoxTree::new(guards.iter().enumerate().map(|(index, guard)| (guard.area, index))),
            guards_by_id: def
                .guards
                .iter()
                .enumerate()
                .map(|(index, guard)| (guard.id.clone(), index))
                .collect(),
            def,
            supposition,
            bounds,
            epsilon,
            touch,
            walls,
            fences,
            cover,
            hiding_spots,
            meant_unseen,
            opaque,
            solid,
            guards,
        })
    }

    pub fn start(&self) -> Vec2 {
        self.def.player.start.into()
    }

    pub fn goal(&self) -> Vec2 {
        self.def.goal.at.into()
    }

    pub fn is_at_goal(&self, point: Vec2) -> bool {
        self.straight_way_to_goal(point) == 0.0
    }

    pub fn top_speed(&self, carrying: bool) -> f64 {
        self.def.player.carry_speed.filter(|_| carrying).unwrap_or(self.def.player.speed)
    }

    /// The greater of the player's speeds, if he can ever carry a body.
    pub fn fastest_speed(&self) -> f64 {
        self.top_speed(false).max(self.top_speed(self.def.rules.takedown_radius > 0.0))
    }

    /// The distance from `point` to the goal's rim, slack included and walls ignored.
    pub fn straight_way_to_goal(&self, point: Vec2) -> f64 {
        (point.distance(self.goal()) - self.def.goal.radius - self.epsilon).max(0.0)
    }

    /// The latest time at which a plan may end, slack included.
    pub fn latest_finish(&self) -> f64 {
        let slack = (self.epsilon / self.def.player.speed).min(1e-6);
        self.def.rules.time_limit.map_or(f64::INFINITY, |limit| limit + slack)
    }

    pub fn guard_index(&self, id: &str) -> Option<usize> {
        self.guards_by_id.get(id).copied()
    }

    pub fn guard_id(&self, guard: usize) -> &str {
        &self.def.guards[guard].id
    }

    /// The guards who might ever see into `area`.
    pub fn guards_near(&self, area: Rect) -> impl Iterator<Item = usize> {
        self.guards_by_area.near(area).copied()
    }

    pub fn can_take_down(&self, guard: usize) -> bool {
        self.def.rules.takedown_radius > 0.0 && !self.def.guards[guard].invulnerable
    }

    /// The guards whom `clear_all` demands.
    pub fn guards_to_clear(&self) -> impl Iterator<Item = usize> {
        let demanded = if self.def.rules.clear_all { self.guards.len() } else { 0 };
        (0..demanded).filter(|&guard| !self.def.guards[guard].invulnerable)
    }

    /// When every guard's opening is over.
    pub fn openings_end(&self) -> f64 {
        self.guards.iter().map(|guard| guard.timeline.opening_end()).fold(0.0, f64::max)
    }

    /// When every guard has been through his opening and one lap.
    pub fn first_laps_end(&self) -> f64 {
        self.guards.iter().map(|guard| guard.timeline.a_lap_after(0.0)).fold(0.0, f64::max)
    }

    /// A guard who is this near to a face of a wall stands on it, and that face does not shut him in.
    pub fn face_depth(&self) -> f64 {
        10.0 * self.epsilon
    }

    pub fn is_in_reach(&self, player: Vec2, guard: Vec2) -> bool {
        player.distance(guard) <= self.def.rules.takedown_radius + self.epsilon
    }

    /// Whether a wall or fence lies between the player and a guard.
    pub fn is_shielded(&self, player: Vec2, guard: Vec2) -> bool {
        let is_screened = |player| {
            let off_the_face = Segment::new(guard, player).along(self.face_depth());
            self.solid.is_met_by(Segment::new(off_the_face, player), self.touch)
        };
        // The slack in the bounds is no way through a fence that runs along them.
        is_screened(player) || !self.bounds.contains(player) && is_screened(self.bounds.nearest(player))
    }

    /// Whether the player is placed to take down a guard at `guard`.
    pub fn can_strike(&self, player: Vec2, guard: Vec2) -> bool {
        self.is_in_reach(player, guard) && !self.is_shielded(player, guard)
    }

    /// Whether a take-down leaves the player with a body to carry.
    pub fn leaves_bodies(&self) -> bool {
        self.def.rules.bodies != Bodies::Vanish
    }

    pub fn hides_a_body(&self, point: Vec2) -> bool {
        self.hiding_spots.contains(point, self.epsilon)
    }

    /// Where the player's centre may be, slack included.
    pub fn confines(&self) -> Rect {
        self.bounds.grown(self.epsilon - self.def.player.radius)
    }

    /// Where the player's centre may be, with no slack. It is a line or a point if he only just fits.
    pub fn floor(&self) -> Rect {
        let inset = self.bounds.grown(-self.def.player.radius);
        Rect { min: inset.min.min(inset.centre()), max: inset.max.max(inset.centre()) }
    }

    /// Whether the player fits at `point`.
    pub fn has_room_at(&self, point: Vec2) -> bool {
        let gap = self.def.player.radius;
        self.floor().contains(point) && !self.walls.contains(point, gap) && !self.fences.contains(point, gap)
    }

    /// The player's centre must stay farther than this from walls and fences.
    pub fn clearance(&self) -> f64 {
        (self.def.player.radius - self.epsilon).max(self.touch)
    }

    /// `path` within the bounds. Their slack is no way around a wall or a cone that ends on them.
    #[inline]
    pub fn pulled_inside(&self, path: Segment) -> Segment {
        Segment::new(self.bounds.nearest(path.from), self.bounds.nearest(path.to))
    }

    /// The fraction of `path` at which the player first touches a wall or fence.
    pub fn first_contact(&self, path: Segment) -> Option<f64> {
        let path = self.pulled_inside(path);
        let contact =
            |edge| path.within(edge, 2.0 * self.touch + self.clearance()).map_or(0.0, |span| span.from);
        self.solid.met_by(path, self.clearance()).map(contact).min_by(f64::total_cmp)
    }

    /// The name of a wall or fence that is within `gap` of `point`, such as `walls[3]`.
    pub fn obstacle_near(&self, point: Vec2, gap: f64) -> Option<String> {
        let name =
            |key, region: &Region| region.shapes_at(point, gap).min().map(|index| format!("{key}[{index}]"));
        name("walls", &self.walls).or_else(|| name("fences", &self.fences))
    }
}
