use std::sync::Arc;

use super::region::Draftsman;
use super::{Role, Supposition, Veils, Ways, World};
use crate::format::{Guard, Laser, LevelDef, Noise, PatrolStep, Turning};
use crate::geometry::{Rect, Segment, Span, Vec2, bearing};
use crate::input::InputError;
use crate::patrol::{Timeline, patrol_of, routed};
use crate::sight::{Cone, Organ, Overload, Sense};
use crate::text::point;

/// A guard or a laser, as sight knows him.
#[derive(Clone, Debug)]
pub struct Watcher {
    pub main: Sense,
    pub extras: Vec<Sense>,
    /// Whether his main cone and the walls are all that decide what he senses.
    pub is_plain: bool,
    /// He senses nothing farther off than this.
    pub range: f64,
    pub role: Role,
    pub timeline: Timeline,
    /// He never steps outside this.
    pub beat: Rect,
    /// He senses nothing outside this, ever.
    pub area: Rect,
    /// For one who can be lured or whose routine needed spelling out: the guard with the patrol that he goes back
    /// to, and with a cone that holds all of his senses.
    marcher: Option<Arc<Guard>>,
}

/// What it takes to make the watchers of one level.
pub(super) struct Casting<'a> {
    pub def: &'a LevelDef,
    pub supposition: Supposition,
    pub veils: &'a Veils,
    pub ways: Option<&'a Ways>,
    pub can_lure: bool,
    pub draftsman: &'a mut Draftsman,
}

impl Watcher {
    /// Whether he never walks, though he may turn.
    pub fn keeps_his_post(&self) -> bool {
        self.beat.min == self.beat.max
    }

    pub fn senses(&self) -> impl Iterator<Item = &Sense> + Clone {
        std::iter::once(&self.main).chain(&self.extras)
    }

    /// The same watcher, who does `steps` from the end of `notice` on: once before his patrol, or `for_good`.
    /// `None` if nothing in the level can lure him.
    pub fn scripted(
        &self,
        world: &World,
        notice: Span,
        steps: &[PatrolStep],
        for_good: bool,
    ) -> Result<Option<Self>, Overload> {
        let Some(marcher) = self.marcher.as_deref() else { return Ok(None) };
        let (at, heading) = self.timeline.pose_after(notice.to)?;
        let (intro, patrol) =
            if for_good { (Vec::new(), steps.to_vec()) } else { (steps.to_vec(), marcher.patrol.clone()) };
        let marcher = Guard { at: at.into(), facing: heading.to_degrees(), intro, patrol, ..marcher.clone() };
        let routed =
            world.ways.as_ref().filter(|_| marcher.around_walls).map(|ways| routed(&marcher, ways).0);
        let next = Timeline::new(routed.as_ref().unwrap_or(&marcher), world.epsilon);
        Ok(Some(self.following(self.timeline.replaced(notice.from, notice.to, next)?, Arc::new(marcher))))
    }

    /// The same watcher, who hears a noise at `source` at the end of `notice`. He walks to it, or turns to it if
    /// there is no way. Then he takes up his routine where he left it. `None` if he is out of earshot.
    pub fn drawn_to(
        &self,
        world: &World,
        notice: Span,
        source: Vec2,
        noise: &Noise,
    ) -> Result<Option<Self>, Overload> {
        let Some(marcher) = self.marcher.as_ref() else { return Ok(None) };
        let (at, heading) = self.timeline.pose_after(notice.to)?;
        if !world.is_in_earshot(at, source, noise) {
            return Ok(None);
        }
        let (walk_to, look) =
            (|place: &Vec2| PatrolStep::move_to((*place).into()), PatrolStep::wait(noise.look_time));
        let mut steps = match world.ways.as_ref().and_then(|ways| ways.turns_between(at, source)) {
            Some(turns) => {
                let (there, back) = (turns.iter().chain([&source]), turns.iter().rev().chain([&at]));
                there.map(walk_to).chain([look]).chain(back.map(walk_to)).collect()
            }
            None => vec![PatrolStep::face(bearing(source - at).to_degrees()), look],
        };
        steps.push(PatrolStep::face(heading.to_degrees()));
        let turning = if marcher.turning == Turning::Never { Turning::InPlace } else { marcher.turning };
        let walker = Guard {
            turning,
            speed: marcher.speed,
            turn_speed: marcher.turn_speed,
            ..Guard::new("", at.into(), marcher.fov, marcher.range)
        };
        let timeline = self.timeline.interrupted(notice.from, notice.to, &walker, &steps, world.epsilon)?;
        Ok(Some(self.following(timeline, marcher.clone())))
    }

    /// The same watcher with another routine.
    fn following(&self, timeline: Timeline, marcher: Arc<Guard>) -> Self {
        let (beat, area) = ground_of(&timeline, self.range);
        Self {
            main: self.main.clone(),
            extras: self.extras.clone(),
            timeline,
            beat,
            area,
            marcher: Some(marcher),
            ..*self
        }
    }
}

fn ground_of(timeline: &Timeline, range: f64) -> (Rect, Rect) {
    let beat = Rect::enclosing(timeline.all_legs().flat_map(|leg| [leg.path.from, leg.path.to]));
    match timeline.drifts() {
        true => (beat, beat.grown(range)),
        false => (beat, timeline.all_legs().fold(beat, |area, leg| area.union(leg.view))),
    }
}

impl Casting<'_> {
    /// The guards, then the lasers.
    pub fn all(mut self) -> Result<Vec<Watcher>, InputError> {
        let def = self.def;
        let mut watchers = Vec::with_capacity(def.guards.len() + def.lasers.len());
        for (index, guard) in def.guards.iter().enumerate() {
            watchers.push(
                self.guard(guard).map_err(|error| error.in_item(index).in_key("guards").of(&guard.id))?,
            );
        }
        for (index, laser) in def.lasers.iter().enumerate() {
            watchers.push(self.laser(laser).map_err(|error| error.in_item(index).in_key("lasers"))?);
        }
        Ok(watchers)
    }

    fn guard(&mut self, guard: &Guard) -> Result<Watcher, InputError> {
        let (role, extras) = (Role::new(self.def, guard), self.extra_senses(guard)?);
        let outline = self.def.player.visible_radius;
        let range = extras.iter().map(|sense| sense.cone.range).fold(guard.range, f64::max) + outline;
        let is_round = !extras.is_empty() || outline > 0.0;
        let marcher = (is_round || self.can_lure || guard.back_and_forth || guard.random_patrol.is_some())
            .then(|| {
                let patrol = patrol_of(guard, self.def.rules.patrol_seed);
                Arc::new(Guard {
                    fov: if is_round { 360.0 } else { guard.fov },
                    range,
                    patrol,
                    ..guard.clone()
                })
            });
        let walker = marcher.as_deref().unwrap_or(guard);
        let timeline = match self.ways.filter(|_| guard.around_walls).map(|ways| routed(walker, ways)) {
            None => Timeline::new(walker, self.draftsman.epsilon),
            Some((routed, None)) => Timeline::new(&routed, self.draftsman.epsilon),
            Some((_, Some([from, to]))) => {
                let problem =
                    format!("no way around the obstacles leads from {} to {}", point(from), point(to));
                let help =
                    "move the stop to open ground, open a way, or lower \"guard_clearance\" in the rules";
                return Err(InputError::new(problem, help).in_key("around_walls"));
            }
        };
        let timeline = self.in_phase(timeline, guard.phase)?;
        let (beat, area) = ground_of(&timeline, range);
        let is_plain = self.veils.is_plain && extras.is_empty() && role.gauge.is_none();
        Ok(Watcher {
            main: Sense::new(Organ::Eye, Cone::of(guard), &self.def.player),
            extras,
            is_plain,
            range,
            role,
            timeline,
            beat,
            area,
            marcher,
        })
    }

    fn extra_senses(&mut self, guard: &Guard) -> Result<Vec<Sense>, InputError> {
        let mut senses = Vec::new();
        for (index, extra) in guard.cones.iter().enumerate() {
            let cone = match &extra.polygon {
                None => Cone::shaped(extra.cone, extra.fov.unwrap_or(0.0), extra.range.unwrap_or(0.0)),
                Some(corners) => {
                    let polygon = self.draftsman.polygon(&crate::Shape::polygon(corners.iter().copied()));
                    Cone::polygonal(&polygon.map_err(|error| error.in_item(index).in_key("cones"))?)
                }
            };
            let organ = if extra.far { Organ::FarEye } else { Organ::Eye };
            senses.push(Sense { aim: extra.aim.to_radians(), ..Sense::new(organ, cone, &self.def.player) });
        }
        let earshots = self.def.noisy_floors.iter().filter(|_| guard.can_hear()).map(|floor| floor.earshot);
        for (organ, radius, more) in [
            (Organ::Eye, guard.sense_radius, 0.0),
            (Organ::Nose, guard.smell_radius, 0.0),
            (Organ::Touch, guard.body_radius, self.def.player.radius),
            (Organ::Ear, earshots.fold(0.0, f64::max), 0.0),
        ] {
            if radius > 0.0 {
                senses.push(Sense::new(organ, Cone::round(radius + more), &self.def.player));
            }
        }
        Ok(senses)
    }

    fn laser(&self, laser: &Laser) -> Result<Watcher, InputError> {
        let beam = Segment::new(laser.from.into(), laser.to.into());
        let main =
            Sense::new(Organ::Beam, Cone::shaped(Default::default(), 0.0, beam.length()), &self.def.player);
        let (outline, range) = (main.player_radius, beam.length() + main.player_radius);
        let emitter = Guard {
            facing: bearing(beam.delta()).to_degrees(),
            invulnerable: true,
            ..Guard::new("", laser.from, if outline > 0.0 { 360.0 } else { 0.0 }, range)
        };
        let timeline = match laser.on.zip(laser.off) {
            Some((on, off)) => Timeline::blinking(&emitter, on, off),
            None => Timeline::new(&emitter, self.draftsman.epsilon),
        };
        let timeline = self.in_phase(timeline, laser.phase)?;
        Ok(Watcher {
            main,
            extras: Vec::new(),
            is_plain: false,
            range,
            role: Role { gauge: None, ..Role::new(self.def, &emitter) },
            timeline,
            beat: Rect::around(Vec2::from(laser.from), 0.0),
            area: beam.extent().grown(outline + self.draftsman.epsilon),
            marcher: None,
        })
    }

    fn in_phase(&self, mut timeline: Timeline, phase: f64) -> Result<Timeline, InputError> {
        let too_far = |Overload| {
            InputError::new("the phase is too many laps to follow", "use a smaller one").in_key("phase")
        };
        if phase > 0.0 {
            timeline.pose(phase).map_err(too_far)?;
            timeline = timeline.from_time(phase).map_err(too_far)?;
        }
        if self.supposition.head_start > 0.0 {
            timeline = timeline.from_time(self.supposition.head_start).map_err(too_far)?;
        }
        Ok(timeline)
    }
}
