use ghostrun_world::model::World;
use ghostrun_world::patrol::{FOREVER, blurred};
use ghostrun_world::senses::Subject;
use ghostrun_world::text::{place, rough};
use ghostrun_world::verify::{ReplaySegment, replay};
use ghostrun_world::visibility::{Track, VisibilityQuery};
use ghostrun_world::work::WorkLimitExceeded;
use ghostrun_world::{Level, Plan, Point};
use serde::Serialize;

/// The work allowed for one route, which is about a second's.
const WORK: u64 = 20_000_000;
/// A margin is found to within this share of itself, or after this many halvings.
const PRECISION: f64 = 2e-3;
const MOST_HALVINGS: usize = 70;

/// Where a route comes nearest in time to being seen.
#[derive(Clone, Debug, Serialize)]
pub struct Moment {
    /// It is 0 if the player is seen, and then this is the first time that he is.
    pub margin: f64,
    pub t: f64,
    pub at: Point,
    pub guard: String,
}

impl Moment {
    /// Such as `guard "ann"`.
    pub fn sensor(&self, level: &Level) -> String {
        World::of(&level)
            .sensors()
            .find(&self.guard)
            .map(|guard| World::of(level).sensors().describe(guard))
            .unwrap_or_default()
    }

    pub fn describe(&self, level: &Level) -> String {
        let (time, place, guard) =
            (rough(self.t), place(World::of(level).bounds(), self.at), self.sensor(level));
        match self.margin {
            0.0 => format!("at {time} s {guard} sees the player at {place}"),
            margin => {
                format!("at {time} s the player is at {place}, which {guard} sees within {} s", rough(margin))
            }
        }
    }
}

/// `None` if `plan` keeps to ground that no guard who is up ever sees.
pub fn tightest(level: &Level, plan: &Plan) -> Result<Option<Moment>, WorkLimitExceeded> {
    let (world, mut tightest) = (World::of(level), None::<Moment>);
    let (mut visibility, (stretches, end)) = (VisibilityQuery::exact(world), replay(world, &plan.steps));
    (visibility.work_limit, visibility.margin) = (WORK, 0.0);
    let moment = |margin, track: Track, t, guard| Moment {
        margin,
        t,
        at: track.position(t).into(),
        guard: world.sensors().name(guard).into(),
    };
    for &ReplaySegment { track, is_crouched, ref world_state, .. } in &stretches {
        visibility.look_for(Subject::player(is_crouched), &world_state.sight);
        if let Some((guard, seen)) = visibility.first_to_see(track, |guard| world_state.is_up(guard))? {
            return Ok(Some(moment(0.0, track, seen.from, guard)));
        }
        // A stretch ends where a fight begins, and rounding may leave the sighting just out of it.
        if let Some(&(guard, time)) =
            end.player.history().fought.first().filter(|it| it.1 <= blurred(track.time).to)
        {
            return Ok(Some(moment(0.0, track, time, guard)));
        }
    }
    for &ReplaySegment { track, is_crouched, ref world_state, .. } in &stretches {
        visibility.look_for(Subject::player(is_crouched), &world_state.sight);
        for part in visibility.out_of_cover(track.path).iter().map(|&part| track.part(part)) {
            for guard in visibility.guards_near(part.path).filter(|&guard| world_state.is_up(guard)) {
                visibility.margin = tightest.as_ref().map_or(FOREVER, |it| it.margin * (1.0 - PRECISION));
                let Some(mut seen) = visibility.sighting_of_player(guard, part)? else { continue };
                // A guard who drifts may take many laps to come round to a spot.
                let enough = 100.0 * visibility.sensor(guard).timeline.a_lap_after(part.time.to);
                let (mut clear, mut tight) = (0.0, visibility.margin.min(enough));
                for _ in 0..MOST_HALVINGS {
                    if tight - clear <= PRECISION * tight || tight < world.time_slack() {
                        break;
                    }
                    visibility.margin = if clear == 0.0 { tight / 4.0 } else { clear.midpoint(tight) };
                    match visibility.sighting_of_player(guard, part)? {
                        Some(closer) => (seen, tight) = (closer, visibility.margin),
                        None => clear = visibility.margin,
                    }
                }
                tightest = Some(moment(if clear > 0.0 { clear } else { tight }, part, seen.from, guard));
            }
        }
    }
    Ok(tightest)
}
