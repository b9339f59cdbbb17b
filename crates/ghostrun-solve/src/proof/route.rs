//! The route by which a flood's player comes to a state, and the places on it where his timing is tight.
//!
//! Coarse cells give the player time that the real one lacks, but that helps him only in a few places: where he sets out
//! behind a guard's look, where he only just escapes one, where he acts, and where he cuts a corner. Those are the places to refine.

use ghostrun_world::geometry::Vec2;
use ghostrun_world::patrol::FOREVER;

use super::cell_map::CellMap;
use super::states::{Arrival, Location, States};
use crate::tuning;

/// A point of a route, in local coordinates.
#[derive(Clone, Copy)]
pub struct Waypoint {
    pub at: Vec2,
    /// Whether smaller cells here might cost the player time that he needs.
    pub is_tight: bool,
    /// How much farther he could have walked before he got here, and still been in time.
    pub to_spare: f64,
}

/// The route to `state` and on to `end`, from there back to the start.
pub fn route_to(states: &States<'_, '_>, cells: &CellMap<'_, '_>, state: usize, end: Vec2) -> Vec<Waypoint> {
    let arrivals: Vec<_> = states.arrivals_at(state).collect();
    let timings: Vec<_> = arrivals.iter().map(|arrival| Timing::of(states, cells, arrival)).collect();
    let mut route = vec![Waypoint {
        at: end,
        is_tight: timings.first().is_some_and(|it| !it.is_at_rest),
        to_spare: f64::INFINITY,
    }];
    // Each dash from one resting place to the next has its own narrowest escape.
    let mut index = 0;
    for dash in timings.split_inclusive(|timing| timing.is_at_rest) {
        let least = dash.iter().map(|timing| timing.to_spare).fold(f64::INFINITY, f64::min);
        for timing in dash {
            let has_acted = timings.get(index + 1).is_some_and(|before| before.layer != timing.layer);
            let is_narrow = timing.to_spare < least + tuning::PROOF_TIGHT_CELLS * timing.cell_size;
            route.push(Waypoint {
                at: arrivals[index].at,
                is_tight: timing.is_a_turning_point || has_acted || is_narrow,
                to_spare: timing.to_spare,
            });
            index += 1;
        }
    }
    route
}

/// How one arrival stands to the guards' looks.
struct Timing {
    layer: usize,
    /// Whether the player can stay for ever.
    is_at_rest: bool,
    /// The distance that he could walk before he is caught there.
    to_spare: f64,
    /// Whether he has waited for a look to end, has been put anywhere in a watched cell, passes into or out of the
    /// view of a guard with a meter, or rounds a corner in a hurry.
    is_a_turning_point: bool,
    cell_size: f64,
}

impl Timing {
    fn of(states: &States<'_, '_>, cells: &CellMap<'_, '_>, arrival: &Arrival) -> Self {
        let state = &states.states[arrival.state as usize];
        let [near, far] = state.intervals.map(|interval| states.place_of(interval));
        let (stage, speed) = (states.stages[near.stage], states.layer_of(near.stage).speed);
        let all_time = states.time_in(near.stage);
        let (opens, closes) = (state.time.from > all_time.from, state.time.to < all_time.to);
        let is_timed = states.model.deadline() < FOREVER || !near.meters.is_empty();
        let size = |cell| cells.partition().outline(cell).extent().size().max_element();
        Self {
            layer: stage.layer,
            is_at_rest: !opens && !closes,
            to_spare: if closes || state.time.to == states.model.deadline() {
                state.time.to * speed - arrival.walked
            } else {
                f64::INFINITY
            },
            is_a_turning_point: opens && arrival.walked <= state.time.from * speed * (1.0 + 1e-9)
                || state.location == Location::Anywhere && (opens || closes)
                || near.meters != far.meters
                || (opens || closes || is_timed) && cells.is_at_a_corner(near.cell),
            cell_size: size(near.cell).max(size(far.cell)),
        }
    }
}
