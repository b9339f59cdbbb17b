//! The companion's prediction of the guards, and the times at which it says that he would be sensed.

use ghostrun_world::geometry::{BoxTree, Rect, Segment, Span, Spans, Vec2, bearing};
use ghostrun_world::ids::SensorId;
use ghostrun_world::patrol::Leg;
use ghostrun_world::senses::Subject;
use ghostrun_world::visibility::{Track, VisibilityQuery};
use serde::{Deserialize, Serialize};

use crate::GuardState;
use crate::environment::Environment;
use crate::guards::{Guards, Routines};

/// How far a cautious companion keeps from a cone, as a fraction of the roadmap's spacing.
const CONE_MARGIN: f64 = 0.02;

/// A guard as he was when a plan was begun.
#[derive(Clone, Serialize, Deserialize)]
pub struct GuardSnapshot {
    pub guard: SensorId,
    course: Course,
}

/// How a guard is expected to move.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Course {
    /// The guard follows his routine, `lag` seconds late.
    Routine { lag: f64 },
    /// The guard walks `path` from the time `since`, and stays at its end. He has `heading` until he first moves.
    #[serde(rename = "loose")]
    OffRoutine {
        since: f64,
        #[serde(rename = "way")]
        path: Vec<Vec2>,
        speed: f64,
        heading: f64,
    },
}

impl GuardSnapshot {
    /// The guards who are up and could sense something in `area`.
    pub fn all_in(env: &Environment, guards: &Guards, area: Rect) -> Vec<Self> {
        let up = guards.blackboard.agents.entries().filter(|(_, agent)| agent.state != GuardState::Down);
        let snapshots = up.map(|(guard, agent)| {
            if agent.state.is_on_routine() {
                return Self { guard, course: Course::Routine { lag: agent.lag } };
            }
            let walker = guards.walker(guard);
            let course = Course::OffRoutine {
                since: guards.blackboard.now,
                path: [agent.at]
                    .into_iter()
                    .chain(walker.into_iter().flat_map(|walker| walker.ahead()))
                    .collect(),
                speed: walker.map_or(1.0, |walker| walker.speed),
                heading: agent.heading,
            };
            Self { guard, course }
        });
        snapshots.filter(|snapshot| snapshot.sense_bounds(env, &guards.routines).overlaps(&area)).collect()
    }

    pub fn is_off_routine(&self) -> bool {
        matches!(self.course, Course::OffRoutine { .. })
    }

    /// A box around all that the guard could sense on his course.
    fn sense_bounds(&self, env: &Environment, routines: &Routines) -> Rect {
        match &self.course {
            Course::Routine { .. } => routines.sensor(env.world(), self.guard).sense_bounds,
            Course::OffRoutine { path, .. } => {
                Rect::enclosing(path.iter().copied()).grown(env.world().sensor(self.guard).range)
            }
        }
    }

    /// The guard's course up to the time `until`.
    fn predict(&self, until: f64) -> Prediction {
        match self.course {
            Course::Routine { lag } => Prediction::Routine { lag },
            Course::OffRoutine { since, ref path, speed, mut heading } => {
                let (mut legs, mut time) = (Vec::new(), since);
                for line in
                    path.windows(2).map(|pair| Segment::new(pair[0], pair[1])).filter(|line| !line.is_point())
                {
                    let span = Span::new(time, time + line.length() / speed);
                    (time, heading) = (span.to, bearing(line.delta()));
                    legs.push(Leg::steady(span, line, heading));
                }
                let rest = Span::new(time, until.max(time));
                legs.extend(path.last().map(|&end| Leg::steady(rest, Segment::point(end), heading)));
                Prediction::Legs(legs)
            }
        }
    }
}

/// A [`Course`] in the form that a visibility query takes.
enum Prediction {
    Routine { lag: f64 },
    Legs(Vec<Leg>),
}

/// The prediction for each guard, indexed by the area that he could sense.
pub struct Forecast(BoxTree<(SensorId, Prediction)>);

impl Forecast {
    /// A forecast up to the time `until`.
    pub fn new(env: &Environment, routines: &Routines, guards: &[GuardSnapshot], until: f64) -> Self {
        let entry = |snapshot: &GuardSnapshot| {
            (snapshot.sense_bounds(env, routines), (snapshot.guard, snapshot.predict(until)))
        };
        Self(BoxTree::new(guards.iter().map(entry)))
    }
}

/// The companion's stance and caution during one search.
#[derive(Clone, Copy, PartialEq)]
pub struct Gait {
    pub is_crouched: bool,
    /// A cautious companion keeps a margin from cones, and assumes that a guard off his routine may face in any
    /// direction.
    pub is_cautious: bool,
}

/// Says whether the companion can make a move unseen, by one forecast and in one gait.
pub struct SafetyQuery<'a> {
    pub env: &'a Environment,
    /// Its `work` counts all the work of the plan, and not only that of sight.
    pub visibility: VisibilityQuery<'a>,
    routines: &'a Routines,
    forecast: &'a Forecast,
    pub gait: Gait,
}

impl<'a> SafetyQuery<'a> {
    pub fn new(env: &'a Environment, routines: &'a Routines, forecast: &'a Forecast, gait: Gait) -> Self {
        let mut visibility = env.visibility(Subject::player(gait.is_crouched));
        visibility.set_slack(if gait.is_cautious {
            CONE_MARGIN * env.lengths.spacing
        } else {
            10.0 * env.world().epsilon()
        });
        Self { env, visibility, routines, forecast, gait }
    }

    /// The companion's speed in this gait.
    pub fn speed(&self) -> f64 {
        self.env.world().player().speed_when(false, self.gait.is_crouched) * self.env.tuning.companion_pace
    }

    /// The times at which some guard would sense the companion on `track`.
    pub fn sightings(&mut self, track: Track) -> Spans {
        let mut seen = Spans::default();
        self.visibility.work += 4;
        for &exposed in self.visibility.out_of_cover(track.path).iter() {
            let track = track.part(exposed);
            let area = track.path.extent().grown(CONE_MARGIN * self.env.lengths.spacing);
            for &(guard, ref prediction) in self.forecast.0.near(area) {
                match *prediction {
                    Prediction::Legs(ref legs) => {
                        let all_round_range =
                            self.gait.is_cautious.then_some(self.env.world().sensor(guard).range);
                        for leg in legs {
                            seen.add_all(&self.visibility.sightings_on(guard, leg, track, all_round_range));
                        }
                    }
                    Prediction::Routine { lag } => {
                        let outcome = self.routines.add_sightings(
                            &mut self.visibility,
                            guard,
                            lag,
                            track,
                            &mut Vec::new(),
                            &mut seen,
                        );
                        // A guard with too many legs to follow counts as sensing everything in his area.
                        seen.extend(outcome.is_err().then_some(track.time));
                    }
                }
            }
        }
        seen
    }

    pub fn is_safe(&mut self, track: Track) -> bool {
        self.sightings(track).is_empty()
    }

    pub fn is_walkable(&mut self, line: Segment) -> bool {
        self.visibility.work += 10;
        self.env.is_walkable(line)
    }
}
