//! Proves bounds on the plans of an undecided level.
//!
//! A level that is too close to call is often clearly impossible for a player who wants time to spare, or who is in a
//! hurry. Each kind of bound has a *ladder* of round numbers, from the one that is easiest to prove to the one that
//! says most. A ladder is climbed for as long as the proofs succeed. The ladders take turns, each time with a higher
//! limit on the work of one proof, so that a hard proof on one does not hold up an easy one on the other.

use std::pin::pin;
use std::task::Poll;

use ghostrun_world::Level;
use ghostrun_world::model::{Assumptions, World};

use super::notes::Notes;
use crate::effort::{pause, run_slice};
use crate::{proof, tuning};

/// The round times from a minute to an hour, in seconds.
const ROUND_MINUTES: [f64; 6] = [60.0, 120.0, 300.0, 600.0, 1200.0, HOUR];
const HOUR: f64 = 3600.0;

/// A way to make a level stricter.
#[derive(Clone, Copy)]
enum Demand {
    Margin(f64),
    TimeLimit(f64),
}

/// Records each bound in `notes` as soon as its proof is finished.
pub async fn prove(level: &Level, notes: &Notes) {
    let world = World::of(level);
    let mut ladders = [margins(world), time_limits(world)].map(|ladder| ladder.into_iter().peekable());
    for max_slices in tuning::BOUND_PROOF_SLICES {
        for ladder in &mut ladders {
            while let Some(&demand) = ladder.peek() {
                match is_impossible(level, demand, max_slices).await {
                    Some(true) => notes.change_bounds(|bounds| match demand {
                        Demand::Margin(margin) => bounds.margin = Some(margin),
                        Demand::TimeLimit(limit) => bounds.time = Some(limit),
                    }),
                    // More work would not help, and the rest of the ladder is harder still.
                    Some(false) => ladder.for_each(drop),
                    None => break,
                }
                ladder.next();
            }
        }
    }
}

/// Whether `level` is proved impossible under `demand`. Returns `None` if the proof needs more than `max_slices`.
async fn is_impossible(level: &Level, demand: Demand, max_slices: usize) -> Option<bool> {
    let (mut def, assumptions) = (level.def().clone(), World::of(level).assumptions());
    let stricter = match demand {
        Demand::Margin(margin) => Assumptions { margin, ..assumptions }.compile(def),
        Demand::TimeLimit(limit) => {
            def.rules.time_limit = Some(limit);
            assumptions.compile(def)
        }
    };
    let Ok(stricter) = stricter else { return Some(false) };
    let mut proof = pin!(proof::by_reachability(World::of(&stricter), &()));
    for _ in 0..max_slices {
        pause().await;
        if let Poll::Ready(proof) = run_slice(proof.as_mut()) {
            return Some(proof.is_some());
        }
    }
    None
}

/// The margins to try, from the greatest down. All are greater than the margin that the search already keeps.
fn margins(world: &World) -> Vec<Demand> {
    let [least, greatest] = tuning::BOUND_MARGINS.map(|share| share * crossing_time(world));
    let margins = round_times(least, greatest).into_iter().rev();
    margins.filter(|&margin| margin > world.assumptions().margin).map(Demand::Margin).collect()
}

/// The time limits to try, from the least up. All are less than the level's own, and leave time for a straight run.
fn time_limits(world: &World) -> Vec<Demand> {
    let own_limit = world.rules().time_limit.unwrap_or(f64::INFINITY);
    let straight_run = world.min_distance_to_exit(world.start()) / world.fastest_speed();
    let [least, greatest] = tuning::BOUND_TIME_LIMITS.map(|share| share * crossing_time(world));
    let limits = round_times(least.max(straight_run), greatest).into_iter();
    limits.filter(|&limit| limit < own_limit).map(Demand::TimeLimit).collect()
}

/// The seconds that the player takes to run along the level's diagonal.
fn crossing_time(world: &World) -> f64 {
    world.bounds().size().length() / world.fastest_speed()
}

/// The times from `least` to `greatest` that are 1, 2 or 5 times a power of ten in seconds or in hours, or a round
/// number of minutes. They are in seconds, and ascend.
fn round_times(least: f64, greatest: f64) -> Vec<f64> {
    // Parsing gives the number that is nearest to the decimal, which a product of rounded numbers may miss.
    let decade =
        |power: i32| [1, 2, 5].into_iter().filter_map(move |digit| format!("{digit}e{power}").parse().ok());
    let seconds = (-12..=1).flat_map(decade).filter(|&seconds: &f64| seconds < ROUND_MINUTES[0] / 2.0);
    let hours = (0..=12).flat_map(decade).skip(1).map(|hours: f64| hours * HOUR);
    seconds.chain(ROUND_MINUTES).chain(hours).filter(|time| (least..=greatest).contains(time)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn round_times_are_round_in_the_unit_that_they_are_said_in() {
        assert_eq!(round_times(0.015, 0.6), [0.02, 0.05, 0.1, 0.2, 0.5]);
        assert_eq!(
            round_times(8.0, 2e4),
            [10.0, 20.0, 60.0, 120.0, 300.0, 600.0, 1200.0, 3600.0, 7200.0, 18e3]
        );
    }
}
