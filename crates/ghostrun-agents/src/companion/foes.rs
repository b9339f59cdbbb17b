//! When the companion expects to be sensed.

use ghostrun_world::geometry::{BoxTree, Rect, Segment, Span, Spans, Vec2, bearing};
use ghostrun_world::ids::SensorId;
use ghostrun_world::patrol::Leg;
use ghostrun_world::senses::Subject;
use ghostrun_world::visibility::{Track, VisibilityQuery};
use serde::{Deserialize, Serialize};

use crate::GuardState;
use crate::environment::Environment;
use crate::guards::{Guards, Routines};

/// In spacings.
const MARGIN: f64 = 0.02;

/// A guard as he was when a plan was begun.
#[derive(Clone, Serialize, Deserialize)]
pub struct Foe {
    pub guard: SensorId,
    course: Course,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Course {
    Routine {
        lag: f64,
    },
    /// He is expected to walk to the end of his way and stay there.
    Loose {
        since: f64,
        way: Vec<Vec2>,
        speed: f64,
        heading: f64,
    },
}

impl Foe {
    /// Those who matter within `area`.
    pub fn all(env: &Environment, guards: &Guards, area: Rect) -> Vec<Self> {
        let (world, since) = (env.world(), guards.memory.now);
        let up = guards.memory.minds.entries().filter(|it| it.1.state != GuardState::Down);
        let foes = up.filter_map(|(guard, mind)| {
            let (course, reach) = if mind.is_on_his_routine() {
                (Course::Routine { lag: mind.lag }, guards.routines.sensor(world, guard).sense_bounds)
            } else {
                let walker = guards.walker(guard);
                let way: Vec<_> =
                    [mind.at].into_iter().chain(walker.into_iter().flat_map(|it| it.ahead())).collect();
                let reach = Rect::enclosing(way.iter().copied()).grown(world.sensor(guard).range);
                (
                    Course::Loose {
                        since,
                        way,
                        speed: walker.map_or(1.0, |it| it.speed),
                        heading: mind.heading,
                    },
                    reach,
                )
            };
            reach.overlaps(&area).then_some(Self { guard, course })
        });
        foes.collect()
    }

    pub fn is_loose(&self) -> bool {
        matches!(self.course, Course::Loose { .. })
    }
}

/// The foes, ready for many questions.
pub struct Forecast(BoxTree<(SensorId, f64, Vec<Leg>)>);

impl Forecast {
    pub fn new(env: &Environment, routines: &Routines, foes: &[Foe], until: f64) -> Self {
        let world = env.world();
        Self(BoxTree::new(foes.iter().map(|&Foe { guard, ref course }| match course {
            Course::Routine { lag } => {
                (routines.sensor(world, guard).sense_bounds, (guard, *lag, Vec::new()))
            }
            Course::Loose { since, way, speed, heading } => {
                let (mut legs, mut time, mut heading) = (Vec::new(), *since, *heading);
                for line in way.windows(2).map(|it| Segment::new(it[0], it[1])).filter(|it| !it.is_point()) {
                    let span = Span::new(time, time + line.length() / speed);
                    (time, heading) = (span.to, bearing(line.delta()));
                    legs.push(Leg::steady(span, line, heading));
                }
                legs.extend(
                    way.last().map(|&it| {
                        Leg::steady(Span::new(time, until.max(time)), Segment::point(it), heading)
                    }),
                );
                (Rect::enclosing(way.iter().copied()).grown(world.sensor(guard).range), (guard, 0.0, legs))
            }
        })))
    }
}

/// How the companion goes, and what he fears.
#[derive(Clone, Copy, PartialEq)]
pub struct Manner {
    pub is_crouched: bool,
    /// He keeps a margin from cones, and reckons that a guard who is off his routine may turn any way.
    pub is_wary: bool,
}

pub struct Watch<'a> {
    pub env: &'a Environment,
    /// Its `work` counts all that is done.
    pub visibility: VisibilityQuery<'a>,
    routines: &'a Routines,
    forecast: &'a Forecast,
    pub manner: Manner,
}

impl<'a> Watch<'a> {
    pub fn new(env: &'a Environment, routines: &'a Routines, forecast: &'a Forecast, manner: Manner) -> Self {
        let mut visibility = env.visibility(Subject::player(manner.is_crouched));
        visibility.set_slack(if manner.is_wary {
            MARGIN * env.lengths.spacing
        } else {
            10.0 * env.world().epsilon()
        });
        Self { env, visibility, routines, forecast, manner }
    }

    pub fn speed(&self) -> f64 {
        self.env.world().player().speed_when(false, self.manner.is_crouched) * self.env.tuning.companion_pace
    }

    pub fn sightings(&mut self, track: Track) -> Spans {
        let (world, mut seen) = (self.env.world(), Spans::default());
        self.visibility.work += 4;
        for &fractions in self.visibility.out_of_cover(track.path).iter() {
            let track = track.part(fractions);
            let area = track.path.extent().grown(MARGIN * self.env.lengths.spacing);
            for (guard, lag, legs) in self.forecast.0.near(area) {
                let all_round = self.manner.is_wary.then_some(world.sensor(*guard).range);
                legs.iter().for_each(|leg| {
                    seen.add_all(&self.visibility.sightings_on(*guard, leg, track, all_round))
                });
                if legs.is_empty() {
                    let routine = (*guard, *lag);
                    let followed = self.routines.add_sightings(
                        &mut self.visibility,
                        routine,
                        track,
                        &mut Vec::new(),
                        &mut seen,
                    );
                    // A guard with too many legs to follow counts as sensing all that is in his area.
                    seen.extend(followed.is_err().then_some(track.time));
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
