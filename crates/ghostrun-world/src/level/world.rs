use std::collections::HashMap;

use super::barriers::Comparisons;
use super::region::Draftsman;
use super::watcher::Casting;
use super::{Barriers, Device, Doors, Edge, Effect, Region, Veils, Watcher, Ways, devices};
use crate::format::{Bodies, Goal, LevelDef};
use crate::geometry::{BoxTree, Polygon, Rect, Segment, Vec2};
use crate::input::InputError;
use crate::situation::Detection;
use crate::text::quoted;

/// How far guards keep from obstacles unless the level says, as a share of its diagonal.
const GUARD_CLEARANCE: f64 = 1e-3;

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
    /// With the rims of the floors after them.
    pub walls: Region,
    /// With the low walls after them.
    pub fences: Region,
    pub cover: Region,
    pub hiding_spots: Region,
    /// The shapes of the level's intent. They have no part in the rules.
    pub meant_unseen: Region,
    pub triggers: Region,
    pub doors: Doors,
    pub veils: Veils,
    /// What always stops sight.
    pub opaque: Barriers,
    /// What always stops movement.
    pub solid: Barriers,
    /// The guards and then the lasers, undisturbed. An index here is a guard's name throughout the engine.
    pub guards: Vec<Watcher>,
    pub devices: Vec<Device>,
    /// If any guard may have to find his own way.
    pub ways: Option<Ways>,
    /// The most that the rules let a plan be noticed.
    pub tolerance: Detection,
    /// Whether the level uses no `Feature`.
    pub is_basic: bool,
    /// No guard can be taken down from farther off.
    pub longest_reach: f64,
    /// By all that each could sense, lured or not.
    guards_by_area: BoxTree<usize>,
    /// Those who can be taken down, by all the ground that each could walk.
    prey_by_beat: BoxTree<usize>,
    guards_by_id: HashMap<String, usize>,
}

/// Changes to a level that its file cannot state. Searches, proofs and the check all honour them. With a
/// margin or a clearance, the player may not be sensed at all.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Supposition {
    /// The player counts as seen on a spot that is seen this long before or after. Up to `FOREVER`.
    pub margin: f64,
    /// He also counts as seen if a spot this near to him is.
    pub clearance: f64,
    /// The guards are this far into their routines at t = 0.
    pub head_start: f64,
}

impl World {
    pub(super) fn new(def: LevelDef, supposition: Supposition) -> Result<Self, InputError> {
        let bounds = Rect::from_corners(def.bounds);
        let epsilon = 1e-8 * bounds.size().length();
        let rounding = 2.0 * f64::EPSILON * bounds.min.abs().max(bounds.max.abs()).max_element();
        let touch = rounding.max(1e-4 * epsilon);

        let draftsman = &mut Draftsman { epsilon, touch, comparisons: Comparisons::new() };
        let mut walls = draftsman.polygons("walls", &def.walls)?;
        let rims = def.floors.iter().flat_map(|floor| Rect::from_corners(floor.bounds).sides());
        walls.extend(rims.map(|side| Polygon::new(vec![side.from, side.to])));
        let blinds = draftsman.blinds(&walls);
        let has_tips = blinds.len() > walls.iter().map(|wall| wall.corners().len()).sum();
        let (sealed, walls) = (draftsman.barriers(blinds.into_iter().map(Edge::new))?, Region::of(walls));
        let doors = Doors::new(&def, def.guards.len() + def.lasers.len(), draftsman)?;
        let (veils, opaque) = Veils::new(&def, walls.polygons(), sealed, &doors, draftsman)?;
        let mut fences = draftsman.polygons("fences", &def.fences)?;
        fences.extend_from_slice(veils.low_walls.polygons());
        let fences = Region::of(fences);
        let obstacles = || walls.edges().chain(fences.edges());
        let solid = match fences.is_empty() && !has_tips {
            true => veils.sealed.clone(),
            false => draftsman.barriers(obstacles().map(Edge::new))?,
        };
        let solid = solid.framed(obstacles().map(|edge| edge.from), bounds, epsilon, touch);

        let has_noises =
            !def.player.noisemakers.is_empty() || def.distractions.iter().any(|it| it.noise.is_some());
        let ways = (has_noises || def.guards.iter().any(|guard| guard.around_walls)).then(|| {
            let clearance = def.rules.guard_clearance.unwrap_or(GUARD_CLEARANCE * bounds.size().length());
            Ways::new(
                [&walls, &fences],
                solid.clone(),
                bounds,
                clearance.max(100.0 * epsilon),
                10.0 * epsilon,
            )
        });
        let (ways, can_lure) =
            (ways.transpose()?, has_noises || !def.distractions.is_empty() || !def.triggers.is_empty());
        let guards =
            Casting { def: &def, supposition, veils: &veils, ways: ways.as_ref(), can_lure, draftsman }
                .all()?;
        let ids =
            def.guards.iter().map(|guard| guard.id.clone()).chain(def.lasers.iter().map(|it| it.id.clone()));
        let mut world = Self {
            cover: Region::of(draftsman.polygons("cover", &def.cover)?),
            hiding_spots: Region::of(draftsman.polygons("hiding_spots", &def.hiding_spots)?),
            meant_unseen: Region::of(
                draftsman
                    .polygons("never_seen", &def.intent.never_seen)
                    .map_err(|error| error.in_key("intent"))?,
            ),
            triggers: draftsman.areas("triggers", &def.triggers, |it| &it.area)?,
            guards_by_id: ids.zip(0..).collect(),
            guards_by_area: BoxTree::default(),
            prey_by_beat: BoxTree::default(),
            devices: Vec::new(),
            tolerance: tolerance(&guards, supposition),
            is_basic: true,
            longest_reach: guards.iter().map(|guard| guard.role.longest_reach()).fold(0.0, f64::max),
            def,
            supposition,
            bounds,
            epsilon,
            touch,
            walls,
            fences,
            doors,
            veils,
            opaque,
            solid,
            guards,
            ways,
        };
        world.is_basic = world.features().next().is_none();
        if !world.is_basic {
            world.devices = devices::compile(&world);
        }
        let area = |guard: usize| if can_lure { world.lured_area(guard) } else { world.guards[guard].area };
        world.guards_by_area = BoxTree::new((0..world.guards.len()).map(|guard| (area(guard), guard)));
        if world.longest_reach > 0.0 {
            let beat =
                |guard: usize| if can_lure { world.lured_area(guard) } else { world.guards[guard].beat };
            world.prey_by_beat = BoxTree::new(
                (0..world.guards.len())
                    .filter(|&it| world.can_take_down(it))
                    .map(|guard| (beat(guard), guard)),
            );
        }
        Ok(world)
    }

    /// Holds all that `guard` can sense, however he is lured.
    fn lured_area(&self, guard: usize) -> Rect {
        let watcher = &self.guards[guard];
        if !self.may_be_lured(guard) {
            return watcher.area;
        }
        let mut beat = watcher.beat.union(if self.ways.is_some() { self.bounds } else { Rect::EMPTY });
        for device in &self.devices {
            let Effect::Lure { scripts, noise, .. } = &device.effect else { continue };
            let steps = scripts.iter().filter(|(named, _)| *named == guard).flat_map(|(_, steps)| steps);
            let places =
                steps.filter_map(|step| step.move_to.map(Vec2::from)).chain(noise.as_ref().map(|it| it.0));
            beat = beat.union(Rect::enclosing(places));
        }
        beat.grown(watcher.range + 2.0 * self.epsilon)
    }

    pub fn start(&self) -> Vec2 {
        self.def.player.start.into()
    }

    pub fn goal(&self) -> Vec2 {
        self.def.goal.at.into()
    }

    /// The goal, then the other exits.
    #[inline]
    pub fn exits(&self) -> impl Iterator<Item = &Goal> + Clone {
        std::iter::once(&self.def.goal).chain(&self.def.exits)
    }

    /// The centres and radii of the exits, and of the ways into passages. A plan walks to one of them.
    pub fn ways_out(&self) -> impl Iterator<Item = (Vec2, f64)> {
        let entries = self.passages().map(|(device, [from, _], _)| (from, device.radius));
        self.exits().map(|exit| (exit.at.into(), exit.radius)).chain(entries)
    }

    /// The least that the player must still walk from `point`, slack included and walls ignored.
    #[inline]
    pub fn straight_way_to_goal(&self, point: Vec2) -> f64 {
        let way = if self.is_basic {
            point.distance(self.goal()) - self.def.goal.radius
        } else {
            self.nearest_way_out(point)
        };
        (way - self.epsilon).max(0.0)
    }

    #[inline(never)]
    fn nearest_way_out(&self, point: Vec2) -> f64 {
        self.ways_out().map(|(at, radius)| point.distance(at) - radius).fold(f64::INFINITY, f64::min)
    }

    pub fn top_speed(&self, carrying: bool) -> f64 {
        self.def.player.carry_speed.filter(|_| carrying).unwrap_or(self.def.player.speed)
    }

    #[inline]
    pub fn speed(&self, carrying: bool, is_crouched: bool) -> f64 {
        self.top_speed(carrying)
            .min(self.def.player.crouch_speed.filter(|_| is_crouched).unwrap_or(f64::INFINITY))
    }

    #[inline]
    pub fn can_crouch(&self) -> bool {
        self.def.player.crouch_speed.is_some()
    }

    /// The greater of the player's speeds, if he can ever carry a body.
    pub fn fastest_speed(&self) -> f64 {
        self.top_speed(false).max(self.top_speed(self.longest_reach > 0.0))
    }

    /// The slack in the time limit, and in the end of anything that takes time.
    pub fn time_slack(&self) -> f64 {
        (self.epsilon / self.def.player.speed).min(1e-6)
    }

    /// The latest time at which a plan may end, slack included.
    pub fn latest_finish(&self) -> f64 {
        self.def.rules.time_limit.map_or(f64::INFINITY, |limit| limit + self.time_slack())
    }

    pub fn guard_index(&self, id: &str) -> Option<usize> {
        self.guards_by_id.get(id).copied()
    }

    pub fn guard_id(&self, guard: usize) -> &str {
        self.def
            .guards
            .get(guard)
            .map_or_else(|| &self.def.lasers[guard - self.def.guards.len()].id, |it| &it.id)
    }

    /// Whether `guard` is a camera, a laser or the like.
    pub fn is_invulnerable(&self, guard: usize) -> bool {
        self.def.guards.get(guard).is_none_or(|it| it.invulnerable)
    }

    /// Such as `guard "ann"`.
    pub fn guard_name(&self, guard: usize) -> String {
        format!(
            "{} {}",
            if guard < self.def.guards.len() { "guard" } else { "laser" },
            quoted(self.guard_id(guard))
        )
    }

    /// The guards who might ever see into `area`.
    pub fn guards_near(&self, area: Rect) -> impl Iterator<Item = usize> {
        self.guards_by_area.near(area).copied()
    }

    /// The guards who can be taken down, and might ever walk in `area`.
    #[inline]
    pub fn prey_in(&self, area: Rect) -> impl Iterator<Item = usize> {
        self.prey_by_beat.near(area).copied()
    }

    /// By hand or with a weapon.
    #[inline]
    pub fn can_take_down(&self, guard: usize) -> bool {
        self.guards[guard].role.longest_reach() > 0.0
    }

    /// The targets, and the guards whom `clear_all` demands.
    pub fn guards_to_clear(&self) -> impl Iterator<Item = usize> {
        (0..self.guards.len()).filter(|&guard| self.guards[guard].role.is_demanded)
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

    /// The bounds of the floor that `point` is on.
    pub fn storey_at(&self, point: Vec2) -> Option<Rect> {
        self.def.floors.iter().map(|floor| Rect::from_corners(floor.bounds)).find(|it| it.contains(point))
    }

    /// Whether a take-down leaves the player with a body to carry.
    pub fn leaves_bodies(&self) -> bool {
        self.def.rules.bodies != Bodies::Vanish
    }

    pub fn hides_a_body(&self, point: Vec2) -> bool {
        self.hiding_spots.contains(point, self.epsilon)
    }

    /// The first hiding spot at `at` that has room for a body, given how many `bodies_in` each there are.
    pub fn spot_with_room(&self, at: Vec2, bodies_in: impl Fn(usize) -> usize) -> Option<usize> {
        let has_room = |&spot: &usize| {
            self.def.hiding_spots[spot].capacity.is_none_or(|it| bodies_in(spot) < it as usize)
        };
        self.hiding_spots.shapes_at(at, self.epsilon).filter(has_room).min()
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
        let (def, first) = (&self.def, |region: &Region| region.shapes_at(point, gap).min());
        match first(&self.walls) {
            Some(index) if index < def.walls.len() => Some(def.walls[index].name("wall", "walls", index)),
            Some(index) => {
                Some(format!("the rim of floor {}", quoted(&def.floors[(index - def.walls.len()) / 4].id)))
            }
            None => first(&self.fences).map(|index| match index.checked_sub(def.fences.len()) {
                None => def.fences[index].name("fence", "fences", index),
                Some(low) => def.low_walls[low].name("low wall", "low_walls", low),
            }),
        }
    }

    /// The player's centre must stay farther than this from a shut door, which closes any gap narrower than ε.
    pub fn door_clearance(&self) -> f64 {
        self.clearance().max(self.epsilon)
    }
}

fn tolerance(guards: &[Watcher], supposition: Supposition) -> Detection {
    let of = |guard: &Watcher| match (guard.role.fighter, guard.role.gauge) {
        _ if supposition.margin > 0.0 || supposition.clearance > 0.0 => Detection::Unseen,
        (Some(_), _) => Detection::Fought,
        (None, Some(_)) => Detection::Glimpsed,
        (None, None) => Detection::Unseen,
    };
    guards.iter().map(of).max().unwrap_or_default()
}
