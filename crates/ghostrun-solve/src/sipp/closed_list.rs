//! The closed list: the best arrivals so far, by which the search tells that a state is not worth having.

use ghostrun_world::geometry::Span;
use rustc_hash::FxHashMap;

use crate::roadmap::{NodeId, PerNode};
use crate::tuning;

/// A node, and the signature there of the layer that the player is in.
pub type Place = (NodeId, u64);

/// One arrival in a safe interval.
#[derive(Clone, Copy)]
pub struct Arrival {
    /// From the arrival to the end of the safe interval.
    pub interval: Span,
    /// The time at which every meter is empty, if the player stays unseen.
    pub drained_at: f64,
}

/// The best arrivals of one search.
pub struct ClosedList {
    /// The gain in arrival, in seconds, that is too small to search a state again for.
    pub negligible_time: f64,
    /// The seconds within which two states in view count as simultaneous.
    time_bucket: f64,
    /// The most safe intervals that may be entered at one place.
    quota: Option<u32>,
    /// The earliest time of arrival, and the earliest `drained_at`. The key holds the bits of the interval's end.
    arrivals: FxHashMap<(Place, u64), [f64; 2]>,
    /// The number of safe intervals entered. It is counted only if there is a quota.
    intervals_entered: FxHashMap<Place, u32>,
    /// The signature and the arrival of the latest state at each node, which saves most look-ups in `arrivals`.
    latest: PerNode<Option<(u64, Arrival)>>,
    /// For states in view, which have no safe interval, the least *load* in each time bucket. The load is the sum of
    /// the meters' levels.
    least_loads: FxHashMap<(Place, u64), f64>,
}

impl ClosedList {
    pub fn new(negligible_time: f64, time_bucket: f64, quota: Option<u32>) -> Self {
        Self {
            negligible_time,
            time_bucket,
            quota,
            arrivals: FxHashMap::default(),
            intervals_entered: FxHashMap::default(),
            latest: PerNode::new(None),
            least_loads: FxHashMap::default(),
        }
    }

    /// Whether any state has been at `node`.
    #[inline]
    pub fn has_reached(&self, node: NodeId) -> bool {
        self.latest[node].is_some()
    }

    /// Records `arrival` at `place`.
    pub fn enter(&mut self, place @ (node, signature): Place, arrival: Arrival) {
        let Arrival { interval, drained_at } = arrival;
        self.latest[node] = Some((signature, arrival));
        if interval.length() == 0.0 {
            return;
        }
        let best = self.arrivals.entry((place, interval.to.to_bits())).or_insert_with(|| {
            if self.quota.is_some() {
                *self.intervals_entered.entry(place).or_default() += 1;
            }
            [f64::INFINITY; 2]
        });
        *best = [best[0].min(interval.from), best[1].min(drained_at)];
    }

    /// Whether the search has been in this safe interval about as early, and with meters that were about as empty.
    /// Penalties are not compared, so this can discard the better of two states.
    #[inline]
    pub fn dominates(&self, place: Place, Arrival { interval, drained_at }: Arrival) -> bool {
        let best = self.arrivals.get(&(place, interval.to.to_bits()));
        best.is_some_and(|&best| self.is_as_good(best, [interval.from, drained_at]))
    }

    /// The end of the latest safe interval that was entered at `node`, if that arrival dominates one at `time` with
    /// the same signature.
    #[inline]
    pub fn dominated_until(
        &self,
        node: NodeId,
        [time, drained_at]: [f64; 2],
        signature: impl FnOnce() -> u64,
    ) -> Option<f64> {
        let (known, latest) = self.latest[node]?;
        let is_dominated = time < latest.interval.to
            && self.is_as_good([latest.interval.from, latest.drained_at], [time, drained_at])
            && known == signature();
        is_dominated.then_some(latest.interval.to)
    }

    /// Compares two arrivals in one interval. Each is its time, and the time at which the meters are empty.
    #[inline]
    fn is_as_good(&self, [time, drained_at]: [f64; 2], [new_time, new_drained_at]: [f64; 2]) -> bool {
        let to_drain = |drained_at: f64| (drained_at - new_time).max(0.0);
        time <= new_time + self.negligible_time
            && tuning::DRAIN_IMPROVEMENT * to_drain(drained_at)
                <= to_drain(new_drained_at) + self.negligible_time
    }

    /// Whether the search has entered as many safe intervals at `place` as it may.
    #[inline]
    pub fn is_quota_spent(&self, place: Place) -> bool {
        self.quota.is_some_and(|quota| self.intervals_entered.get(&place) >= Some(&quota))
    }

    /// Whether a player in view at `place` and `time` has a lower `load` than any before him.
    pub fn is_least_load(&self, place: Place, time: f64, load: f64) -> bool {
        let least = self.least_loads.get(&(place, (time / self.time_bucket) as u64));
        least.is_none_or(|&least| load < tuning::EXPOSURE_IMPROVEMENT * least)
    }

    /// Records the `load` of a player in view.
    pub fn enter_in_view(&mut self, place: Place, time: f64, load: f64) {
        self.least_loads.insert((place, (time / self.time_bucket) as u64), load);
    }
}
