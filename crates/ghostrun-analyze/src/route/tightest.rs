use ghostrun_world::patrol::FOREVER;
use ghostrun_world::sight::{Lookout, Overload, Track};
use ghostrun_world::text::{place, quoted, rough};
use ghostrun_world::{Level, Plan, Point};
use serde::Serialize;

use super::tracks;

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
    pub fn describe(&self, level: &Level) -> String {
        let (time, place, guard) = (rough(self.t), place(level.world().bounds, self.at), quoted(&self.guard));
        match self.margin {
            0.0 => format!("at {time} s guard {guard} sees the player at {place}"),
            margin => format!(
                "at {time} s the player is at {place}, which guard {guard} sees within {} s",
                rough(margin)
            ),
        }
    }
}

/// `None` if `plan` keeps to ground that no guard who is up ever sees.
pub fn tightest(level: &Level, plan: &Plan) -> Result<Option<Moment>, Overload> {
    let (world, mut tightest) = (level.world(), None::<Moment>);
    let mut lookout = Lookout::exact(world);
    (lookout.work_limit, lookout.margin) = (WORK, 0.0);
    let moment = |margin, track: Track, t, guard| Moment {
        margin,
        t,
        at: track.position(t).into(),
        guard: world.guard_id(guard).into(),
    };
    for (track, down) in tracks(world, plan) {
        if let Some((guard, seen)) = lookout.first_to_see(track, |guard| !down.contains(guard))? {
            return Ok(Some(moment(0.0, track, seen.from, guard)));
        }
    }
    for (track, down) in tracks(world, plan) {
        for part in lookout.out_of_cover(track.path).iter().map(|&part| track.part(part)) {
            for guard in lookout.guards_near(part.path).filter(|&guard| !down.contains(guard)) {
                lookout.margin = tightest.as_ref().map_or(FOREVER, |it| it.margin * (1.0 - PRECISION));
                let Some(mut seen) = lookout.sighting_of_player(guard, part)? else { continue };
                // A guard who drifts may take many laps to come round to a spot.
                let enough = 100.0 * world.guards[guard].timeline.a_lap_after(part.time.to);
                let (mut clear, mut tight) = (0.0, lookout.margin.min(enough));
                for _ in 0..MOST_HALVINGS {
                    if tight - clear <= PRECISION * tight {
                        break;
                    }
                    lookout.margin = if clear == 0.0 { tight / 4.0 } else { clear.midpoint(tight) };
                    match lookout.sighting_of_player(guard, part)? {
                        Some(closer) => (seen, tight) = (closer, lookout.margin),
                        None => clear = lookout.margin,
                    }
                }
                tightest = Some(moment(if clear > 0.0 { clear } else { tight }, part, seen.from, guard));
            }
        }
    }
    Ok(tightest)
}
