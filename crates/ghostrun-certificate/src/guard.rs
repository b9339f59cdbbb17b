//! Guards and lasers: what each senses, what the player can do to him, and which routines he can have.

use std::cell::OnceCell;
use std::collections::HashMap;

use glam::DVec2;

use crate::geometry::{Segment, Span};
use crate::level::{self, Conditions, ConeShape, Distraction, Level, Meter, Step};
use crate::patrol::{Leg, Timeline, Walker, patrol_of};
use crate::terrain::Terrain;

/// How a sense works.
#[derive(Clone, Copy, PartialEq)]
pub enum SenseKind {
    /// Cover and darkness hinder it, and it finds bodies.
    Sight,
    /// It is like sight, but misses a player who crouches, and a body.
    FarSight,
    /// Only walls hinder it.
    Smell,
    /// It is like smell, but no meter delays it.
    Touch,
    /// Nothing hinders or delays it within one floor.
    Proximity,
    /// It is a line that nothing hinders.
    Beam,
}

/// One sense of a guard.
pub struct Sense {
    pub kind: SenseKind,
    pub cone: level::Cone,
    /// It senses the player if it holds a point this near to his centre.
    pub radius: f64,
}

/// A guard or a laser.
pub struct Guard<'a> {
    pub id: &'a str,
    /// It is `None` for a laser.
    file: Option<&'a level::Guard>,
    pub senses: Vec<Sense>,
    pub meter: Option<&'a Meter>,
    /// The distance from which he can be taken down by hand, and with a weapon. Each is 0 if he cannot be.
    pub reach: [f64; 2],
    /// The health that the player loses in a fight with him, if the player can win one.
    pub cost_of_fight: Option<f64>,
    pub hears: bool,
    pub must_be_down: bool,
    /// His routine while nothing lures him. It is worked out on first use.
    timeline: OnceCell<Timeline>,
}

/// A level with its guards.
pub struct World<'a> {
    pub level: &'a Level,
    pub terrain: &'a Terrain,
    pub conditions: Conditions<'a>,
    pub guards: Vec<Guard<'a>>,
    by_id: HashMap<&'a str, usize>,
}

impl<'a> World<'a> {
    pub fn new(level: &'a Level, terrain: &'a Terrain, conditions: Conditions<'a>) -> Result<Self, String> {
        let mut guards: Vec<_> =
            level.guards.iter().map(|guard| Guard::new(level, conditions, guard)).collect();
        for laser in &level.lasers {
            let heading = (laser.to - laser.from).to_angle().to_degrees();
            let cone = level::Cone { range: laser.from.distance(laser.to), ..level::Cone::default() };
            let (on, off) = laser.on.zip(laser.off).unwrap_or((crate::format::FOREVER, 0.0));
            let leg = |time, is_blind| Leg { time, path: [laser.from; 2], heading, turn: 0.0, is_blind };
            let timeline = match laser.on {
                Some(_) => Timeline {
                    legs: vec![leg([0.0, on], false), leg([on, on + off], true)],
                    cycle: Some([0.0, on + off]),
                    phase: laser.phase,
                },
                None => Timeline { legs: vec![leg([0.0, on], false)], ..Timeline::default() },
            };
            let senses = vec![Sense { kind: SenseKind::Beam, cone, radius: level.player.radius }];
            let (id, timeline) = (&laser.id, timeline.into());
            guards.push(Guard {
                id,
                file: None,
                senses,
                meter: None,
                reach: [0.0; 2],
                cost_of_fight: None,
                hears: false,
                must_be_down: false,
                timeline,
            });
        }
        let by_id: HashMap<_, _> =
            guards.iter().enumerate().map(|(index, guard)| (guard.id, index)).collect();
        if by_id.len() < guards.len() {
            return Err("two of the level's guards and lasers have the same id".into());
        }
        Ok(Self { level, terrain, conditions, guards, by_id })
    }

    /// The index of the guard or laser `id`.
    pub fn find(&self, id: &str) -> Result<usize, String> {
        self.by_id.get(id).copied().ok_or_else(|| format!("the level has no guard or laser {id:?}"))
    }

    /// The distraction `id`.
    pub fn distraction(&self, id: &str) -> Result<&'a Distraction, String> {
        self.level
            .distractions
            .iter()
            .find(|it| it.id == id)
            .ok_or_else(|| format!("the level has no distraction {id:?}"))
    }

    /// The player's top speed. Unless he is known to carry a body, he may or may not.
    pub fn speed(&self, is_carrying: bool) -> f64 {
        let walking = self.level.player.speed.unwrap_or(1.0);
        let carrying = self.level.player.carry_speed.unwrap_or(walking);
        match is_carrying {
            true => carrying,
            false if self.guards.iter().any(|guard| guard.reach != [0.0; 2]) => walking.max(carrying),
            false => walking,
        }
    }

    /// The distance that a plan can gain on the top speed. Each of its at most 200,000 steps may gain ε.
    pub fn slack_in_speed(&self) -> f64 {
        200_002.0 * self.terrain.epsilon
    }

    /// `guard` after his intro, and the steps that he then repeats.
    fn walker(&self, guard: &'a level::Guard) -> (Walker<'a>, Vec<Step>) {
        let mut walker =
            Walker::new(guard, (guard.at, guard.facing), self.terrain.epsilon, self.conditions.router);
        walker.follow(&guard.intro);
        (walker, patrol_of(guard, self.level.rules.patrol_seed))
    }

    /// The routine of `guard` while nothing lures him. If it never repeats, it is known at least until `until`.
    pub fn timeline_until(&self, guard: usize, until: f64) -> Timeline {
        let Some(file) = self.guards[guard].file else { return self.timeline(guard).clone() };
        let (walker, patrol) = self.walker(file);
        Timeline { phase: file.phase, ..walker.repeat(&patrol, until + file.phase) }
    }

    /// The routine of `guard` while nothing lures him.
    pub fn timeline(&self, guard: usize) -> &Timeline {
        self.guards[guard].timeline.get_or_init(|| self.timeline_until(guard, 0.0))
    }

    /// The routine of `guard` if it does not matter which way he faces, as in [`Walker::repeat_path`].
    pub fn path_timeline(&self, guard: usize) -> Option<(Timeline, Option<f64>)> {
        let file = self.guards[guard].file?;
        let (walker, patrol) = self.walker(file);
        walker.repeat_path(&patrol).map(|(timeline, turn)| (Timeline { phase: file.phase, ..timeline }, turn))
    }

    /// The response of `guard` to `distraction`, timed from when it is set off. Returns `None` unless he is motionless
    /// before, so that his response is always the same, and does respond.
    pub fn response(&self, guard: usize, distraction: &Distraction) -> Option<Timeline> {
        let (file, timeline) = (self.guards[guard].file?, self.timeline(guard));
        let post = timeline.legs.last().filter(|_| timeline.rests_from() == Some(0.0))?;
        let mut walker =
            Walker::new(file, (post.path[0], post.heading), self.terrain.epsilon, self.conditions.router);
        if let Some(steps) = distraction.responses.get(&file.id) {
            walker.follow(steps);
            return Some(walker.repeat(&patrol_of(file, self.level.rules.patrol_seed), 0.0));
        }
        let (noise, source) = (distraction.noise.as_ref()?, distraction.noise_at.unwrap_or(distraction.at));
        let [ear, sound] = [post.path[0], source].map(|it| self.terrain.floor_at(it - self.terrain.origin));
        if !self.guards[guard].hears
            || post.path[0].distance(source) > noise.earshot + self.terrain.epsilon
            || ear != sound
        {
            return None;
        }
        walker.follow(&[Step { wait: Some(noise.delay), ..Step::default() }]);
        walker.investigate(source, noise.look_time);
        Some(walker.rest())
    }

    /// Every path that `guard` ever walks or stands on, measured from the origin. `since` is a distraction that he may
    /// be responding to.
    pub fn paths(&self, guard: usize, since: Option<&Distraction>) -> Vec<Segment> {
        let response = since.and_then(|distraction| self.response(guard, distraction));
        let timeline = response.as_ref().unwrap_or_else(|| self.timeline(guard));
        // A routine that is not known for ever has been followed for many laps, and its path repeats.
        let known: Span = [0.0, timeline.legs.last().map_or(0.0, |leg| leg.time[1])];
        let legs = timeline.during([0.0, crate::format::FOREVER]);
        let legs = legs.unwrap_or_else(|| timeline.legs.iter().map(|&leg| (leg, known)).collect());
        legs.into_iter().map(|(leg, time)| self.path_during(&leg, time)).collect()
    }

    /// Where a guard walks during `time` of `leg`, measured from the origin.
    pub fn path_during(&self, leg: &Leg, time: Span) -> Segment {
        crate::geometry::part(leg.path.map(|end| end - self.terrain.origin), fractions(leg, time))
    }

    /// Whether anything might take `guard` off his routine.
    pub fn may_be_lured(&self, guard: usize) -> bool {
        let (level, Guard { id, hears, .. }) = (self.level, &self.guards[guard]);
        let has_noise = level.player.noisemakers.iter().any(|it| it.count > 0)
            || level.distractions.iter().any(|it| it.noise.is_some());
        let mut scripts = level
            .distractions
            .iter()
            .map(|it| &it.responses)
            .chain(level.triggers.iter().map(|it| &it.patrols));
        *hears && has_noise || scripts.any(|scripts| scripts.contains_key(*id))
    }
}

/// The fractions of `leg` that pass during `time`.
pub fn fractions(leg: &Leg, time: Span) -> Span {
    let duration = leg.time[1] - leg.time[0];
    if duration > 0.0 { time.map(|it| ((it - leg.time[0]) / duration).clamp(0.0, 1.0)) } else { [0.0, 1.0] }
}

impl<'a> Guard<'a> {
    fn new(level: &'a Level, conditions: Conditions<'_>, file: &'a level::Guard) -> Self {
        let (rules, player) = (&level.rules, &level.player);
        let sense = |kind, cone| {
            let radius = if matches!(kind, SenseKind::Sight | SenseKind::FarSight) {
                player.visible_radius
            } else {
                0.0
            };
            Sense { kind, cone, radius: radius + conditions.clearance }
        };
        let shaped =
            |fov, range, cone| level::Cone { fov, range, cone, pivot: DVec2::ZERO, ..level::Cone::default() };
        let mut senses = vec![sense(SenseKind::Sight, shaped(file.fov, file.range, file.cone))];
        senses.extend(file.cones.iter().map(|cone| match (cone.proximity, cone.far) {
            (true, _) => sense(SenseKind::Proximity, cone.clone()),
            (_, true) => sense(SenseKind::FarSight, cone.clone()),
            _ => sense(SenseKind::Sight, cone.clone()),
        }));
        let all_round = [
            (SenseKind::Sight, file.sense_radius, 0.0),
            (SenseKind::Smell, file.smell_radius, 0.0),
            (SenseKind::Touch, file.body_radius, player.radius - conditions.clearance),
        ];
        for (kind, range, growth) in all_round.into_iter().filter(|&(_, range, _)| range > 0.0) {
            senses.push(sense(kind, shaped(360.0, range + growth, ConeShape::Sector)));
        }
        // With a margin or a clearance, the player may not be sensed at all.
        let is_lenient = conditions.margin == 0.0 && conditions.clearance == 0.0;
        let combat = rules.combat.as_ref().filter(|_| is_lenient && !file.invulnerable);
        let cost_of_fight = combat.and_then(|combat| {
            let blows =
                (file.health.unwrap_or(combat.guard_health) * (1.0 - 1e-9) / combat.attack).ceil().max(1.0);
            Some((blows - 1.0) * file.attack.unwrap_or(combat.guard_attack))
                .filter(|&cost| cost < combat.health)
        });
        let shots = player.weapons.iter().filter(|weapon| weapon.shots != Some(0)).map(|weapon| weapon.range);
        let reach = [file.takedown_radius.unwrap_or(rules.takedown_radius), shots.fold(0.0, f64::max)];
        Self {
            id: &file.id,
            file: Some(file),
            senses,
            meter: file.meter.as_ref().or(rules.meter.as_ref()).filter(|_| is_lenient),
            reach: if file.invulnerable || rules.max_takedowns == Some(0) { [0.0; 2] } else { reach },
            cost_of_fight,
            hears: file.hears.unwrap_or(!file.invulnerable),
            must_be_down: file.target || rules.clear_all && !file.invulnerable,
            timeline: OnceCell::new(),
        }
    }
}
