//! The route by which a flood's player comes to a state, and the places on it where his timing is tight.
//!
//! Coarse cells give the player time that the real one lacks, but that helps him only in a few places: where he sets
//! out behind a guard's look, where he only just escapes one, where he acts, and where he cuts a corner. Those are the
//! places to refine.

use ghostrun_world::geometry::Vec2;
use ghostrun_world::patrol::FOREVER;

use super::cell_map::CellMap;
use super::states::{Arrival, Location, States};
use super::waypoint::{Tightness, Waypoint};
use crate::tuning;

/// The route to `state` and on to `end`, from there back to the start.
pub fn route_to(states: &States<'_, '_>, cells: &CellMap<'_, '_>, state: usize, end: Vec2) -> Vec<Waypoint> {
    let steps: Vec<_> = states.arrivals_at(state).map(|arrival| Step::of(states, cells, arrival)).collect();
    let is_at_rest = steps.first().is_none_or(|step| step.is_at_rest);
    let tightness = if is_at_rest { Tightness::Loose } else { Tightness::Tight };
    let mut route = vec![Waypoint { at: end, tightness, to_spare: f64::INFINITY }];
    // Each dash from one resting place to the next has its own narrowest escape.
    for dash in steps.split_inclusive(|step| step.is_at_rest) {
        let least = dash.iter().map(|step| step.point.to_spare).fold(f64::INFINITY, f64::min);
        for &Step { mut point, cell_size, .. } in dash {
            if point.tightness == Tightness::Loose
                && point.to_spare < least + tuning::PROOF_TIGHT_CELLS * cell_size
            {
                point.tightness = Tightness::Tight;
            }
            route.push(point);
        }
    }
    route
}

/// One arrival, as far as it can be judged without the others.
struct Step {
    point: Waypoint,
    /// Whether the player can stay for ever.
    is_at_rest: bool,
    cell_size: f64,
}

impl Step {
    fn of(states: &States<'_, '_>, cells: &CellMap<'_, '_>, arrival: &Arrival) -> Self {
        let (state, deadline) = (&states.states[arrival.state as usize], states.model.deadline());
        let [near, far] = state.intervals.map(|interval| states.place_of(interval));
        let (all_time, info) = (states.time_in(near.stage), states.layer_of(near.stage));
        let (opens, closes) = (state.time.from > all_time.from, state.time.to < all_time.to);
        let has_waited = opens && arrival.walked <= state.time.from * info.speed * (1.0 + 1e-9);
        let is_hurried =
            opens || closes || deadline < FOREVER || !near.meters.is_empty() || info.layer.clock > 0;
        let tightness = if is_hurried && state.location == Location::Anywhere {
            Tightness::Leap
        } else if has_waited || near.meters != far.meters || is_hurried && cells.is_at_a_corner(near.cell) {
            Tightness::Tight
        } else {
            Tightness::Loose
        };
        let is_limited = closes || state.time.to == deadline && deadline < FOREVER;
        let to_spare = if is_limited { state.time.to * info.speed - arrival.walked } else { f64::INFINITY };
        let size = |cell| cells.partition().outline(cell).extent().size().max_element();
        Self {
            point: Waypoint { at: arrival.at, tightness, to_spare },
            is_at_rest: !opens && !closes,
            cell_size: size(near.cell).max(size(far.cell)),
        }
    }
}
