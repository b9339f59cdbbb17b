use ghostrun_world::check::{Stretch, replay};
use ghostrun_world::patrol::{FOREVER, blurred};
use ghostrun_world::sight::{Lookout, Overload, Subject, Track};
use ghostrun_world::text::{place, rough};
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
    pub fn watcher(&self, level: &Level) -> String {
        level
            .world()
            .guard_index(&self.guard)
            .map(|guard| level.world().guard_name(guard))
            .unwrap_or_default()
    }

    pub fn describe(&self, level: &Level) -> String {
        let (time, place, guard) = (rough(self.t), place(level.world().bounds, self.at), self.watcher(level));
        match self.margin {
            0.0 => format!("at {time} s {guard} sees the player at {place}"),
            margin => {
                format!("at {time} s the player is at {place}, which {guard} sees within {} s", rough(margin))
            }
        }
    }
}

/// `None` if `plan` keeps to ground that no guard who is up ever sees.
pub fn tightest(level: &Level, plan: &Plan) -> Result<Option<Moment>, Overload> {
    let (world, mut tightest) = (level.world(), None::<Moment>);
    let (mut lookout, (stretches, end)) = (Lookout::exact(world), replay(world, &plan.steps));
    (lookout.work_limit, lookout.margin) = (WORK, 0.0);
    let moment = |margin, track: Track, t, guard| Moment {
        margin,
        t,
        at: track.position(t).into(),
        guard: world.guard_id(guard).into(),
    };
    for &Stretch { track, is_crouched, ref situation, .. } in &stretches {
        lookout.look_for(Subject::player(is_crouched), situation);
        if let Some((guard, seen)) = lookout.first_to_see(track, |guard| situation.is_up(guard))? {
            return Ok(Some(moment(0.0, track, seen.from, guard)));
        }
        // A stretch ends where a fight begins, and rounding may leave the sighting just out of it.
        if let Some(&(guard, time)) = end.ledger().fought.first().filter(|it| it.1 <= blurred(track.time).to)
        {
            return Ok(Some(moment(0.0, track, time, guard)));
        }
    }
    for &Stretch { track, is_crouched, ref situation, .. } in &stretches {
        lookout.look_for(Subject::player(is_crouched), situation);
        for part in lookout.out_of_cover(track.path).iter().map(|&part| track.part(part)) {
            for guard in lookout.guards_near(part.path).filter(|&guard| situation.is_up(guard)) {
                lookout.margin = tightest.as_ref().map_or(FOREVER, |it| it.margin * (1.0 - PRECISION));
                let Some(mut seen) = lookout.sighting_of_player(guard, part)? else { continue };
                // A guard who drifts may take many laps to come round to a spot.
                let enough = 100.0 * lookout.watcher(guard).timeline.a_lap_after(part.time.to);
                let (mut clear, mut tight) = (0.0, lookout.margin.min(enough));
                for _ in 0..MOST_HALVINGS {
                    if tight - clear <= PRECISION * tight || tight < world.time_slack() {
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
