//! Finds a route's tightest moment, where it comes nearest in time to being seen.
//!
//! The *margin* at a moment is the time between the player's being on a spot and a guard's seeing that spot, before or
//! after. A visibility query can say whether any sighting comes within a given margin, so the smallest margin is found
//! by bisection.

use ghostrun_world::ids::SensorId;
use ghostrun_world::model::World;
use ghostrun_world::patrol::{FOREVER, widened_by_rounding};
use ghostrun_world::senses::Subject;
use ghostrun_world::text::{place, rough};
use ghostrun_world::verify::{ReplaySegment, replay};
use ghostrun_world::visibility::{Track, VisibilityQuery};
use ghostrun_world::work::WorkLimitExceeded;
use ghostrun_world::{Level, Plan, Point};
use serde::Serialize;

/// The work for one route, in the units of `VisibilityQuery::work`. It takes about a second.
const WORK: u64 = 20_000_000;
/// A margin is found to within this share of itself.
const PRECISION: f64 = 2e-3;
const MAX_BISECTION_STEPS: usize = 70;
/// The bisection looks this many laps ahead, since a guard whose facing drifts may take many to come round to a spot.
const MAX_LAPS: f64 = 100.0;

/// The moment at which a route comes nearest in time to being seen.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Moment {
    /// The seconds between this moment and the guard's seeing the place. It is 0 if the player is seen, and then this
    /// is the first sighting.
    pub margin: f64,
    /// The time, in seconds.
    pub t: f64,
    /// Where the player is.
    pub at: Point,
    /// The id of the guard or the laser.
    pub guard: String,
}

impl Moment {
    fn new(world: &World, guard: SensorId, track: Track, t: f64, margin: f64) -> Self {
        Self { margin, t, at: track.position(t).into(), guard: world.sensors().name(guard).into() }
    }

    /// What a message calls the guard or the laser, such as `guard "ann"`. It is empty if `level` has no such id.
    pub fn sensor(&self, level: &Level) -> String {
        let sensors = World::of(level).sensors();
        sensors.find(&self.guard).map(|id| sensors.describe(id)).unwrap_or_default()
    }

    /// The moment in words that may change, such as `at 4.5 s guard "ann" sees the player at (2.0, 3.0)`.
    pub fn describe(&self, level: &Level) -> String {
        let time = rough(self.t);
        let place = place(World::of(level).bounds(), self.at);
        let guard = self.sensor(level);
        if self.margin == 0.0 {
            format!("at {time} s {guard} sees the player at {place}")
        } else {
            format!(
                "at {time} s the player is at {place}, which {guard} sees within {} s",
                rough(self.margin)
            )
        }
    }
}

/// The tightest moment of `plan`, or `None` if the plan stays in areas that no guard who is up ever sees. Fails if the
/// plan is too long to measure.
pub fn tightest(level: &Level, plan: &Plan) -> Result<Option<Moment>, WorkLimitExceeded> {
    let world = World::of(level);
    let (segments, end_state) = replay(world, &plan.steps);
    let mut visibility = VisibilityQuery::exact(world);
    visibility.work_limit = WORK;

    // If the player is seen, the first sighting is the answer.
    visibility.margin = 0.0;
    let first_fight = end_state.player.history().fought.first();
    for &ReplaySegment { track, is_crouched, ref world_state, .. } in &segments {
        visibility.look_for(Subject::player(is_crouched), &world_state.sight);
        if let Some((guard, seen)) = visibility.first_to_see(track, |guard| world_state.is_up(guard))? {
            return Ok(Some(Moment::new(world, guard, track, seen.from, 0.0)));
        }
        // A segment ends where a fight begins, and rounding may leave the sighting just outside the segment.
        if let Some(&(guard, time)) = first_fight
            && time <= widened_by_rounding(track.time).to
        {
            return Ok(Some(Moment::new(world, guard, track, time, 0.0)));
        }
    }

    // Otherwise try each guard against each exposed part of the path, for a margin that beats the tightest so far.
    let mut tightest: Option<Moment> = None;
    for &ReplaySegment { track, is_crouched, ref world_state, .. } in &segments {
        visibility.look_for(Subject::player(is_crouched), &world_state.sight);
        for exposed in visibility.out_of_cover(track.path).iter().map(|&part| track.part(part)) {
            for guard in visibility.guards_near(exposed.path).filter(|&guard| world_state.is_up(guard)) {
                let to_beat = tightest.as_ref().map_or(FOREVER, |moment| moment.margin * (1.0 - PRECISION));
                if let Some(moment) = tighter_moment(&mut visibility, guard, exposed, to_beat)? {
                    tightest = Some(moment);
                }
            }
        }
    }
    Ok(tightest)
}

/// The moment of `track` with the smallest margin from `guard`, or `None` if that margin is over `to_beat`.
fn tighter_moment(
    visibility: &mut VisibilityQuery<'_>,
    guard: SensorId,
    track: Track,
    to_beat: f64,
) -> Result<Option<Moment>, WorkLimitExceeded> {
    let world = visibility.world();
    visibility.margin = to_beat;
    let Some(mut seen) = visibility.sighting_of_player(guard, track)? else { return Ok(None) };
    // The true margin lies between these two: there is no sighting within `low`, and there is one within `high`.
    let mut low = 0.0;
    let mut high = to_beat.min(MAX_LAPS * visibility.sensor(guard).timeline.one_lap_after(track.time.to));
    for _ in 0..MAX_BISECTION_STEPS {
        if high - low <= PRECISION * high || high < world.time_slack() {
            break;
        }
        // Until there is a lower bound, the upper one may be far too high, so it shrinks faster.
        visibility.margin = if low == 0.0 { high / 4.0 } else { low.midpoint(high) };
        match visibility.sighting_of_player(guard, track)? {
            Some(closer) => {
                seen = closer;
                high = visibility.margin;
            }
            None => low = visibility.margin,
        }
    }
    // The lower bound never overstates the margin, but a margin of 0 would say that the player is seen.
    let margin = if low > 0.0 { low } else { high };
    Ok(Some(Moment::new(world, guard, track, seen.from, margin)))
}
