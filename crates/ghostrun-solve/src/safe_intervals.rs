//! Safe intervals: the longest spans of time in which no guard senses a player who stands at a node.
//!
//! If a guard looks at a doorway from 3 s to 5 s in every 10 s, the doorway's safe intervals are 0 to 3 s, 5 to 13 s,
//! 15 to 23 s, and so on for ever. Their list is endless, and it changes when a guard is taken down, so it is not
//! stored. What is stored is its complement for each guard: the *sightings*, or spans in which he senses the node.
//!
//! A guard's routine is a prefix, which happens once, and then a cycle that repeats. So his sightings of a node are
//! computed once for the prefix and once for one cycle, on first use. A query combines the few guards near the node,
//! and never unrolls their common period.
//!
//! Every doubt is settled as "seen". That may lose a plan, but it does not lead the search into a guard's view.

use std::ops::Range;

use ghostrun_world::geometry::{Segment, Span, Spans, Vec2};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::World;
use ghostrun_world::patrol::{FOREVER, Periodicity, Timeline};
use ghostrun_world::senses::Subject;
use ghostrun_world::state::WorldState;
use ghostrun_world::visibility::{Track, VisibilityQuery};
use rustc_hash::FxHashMap;

use crate::roadmap::{NodeId, PerNode};
use crate::tuning;

/// Sightings in order of time, as a range of `SafeIntervals::spans`.
type Sightings = Range<u32>;

/// When one guard senses one node. Each part is `None` until it is first needed.
struct Exposure {
    guard: SensorId,
    /// The sightings during the prefix of the routine.
    prefix: Option<Sightings>,
    /// The sightings during one cycle, timed from its start. A guard *drifts* if he faces another way in each lap.
    /// For him, this tells only whether he ever sees the node.
    cycle: Option<Sightings>,
}

/// The cache of sightings for one roadmap.
pub struct SafeIntervals<'w> {
    world: &'w World,
    /// Every sighting is lengthened by this many seconds at both ends. It is the margin that the user asked for, plus
    /// the time to walk the roadmap's slack.
    pub margin: f64,
    /// For each node, the range of `exposures` for the guards near it.
    exposures_of: PerNode<Option<Range<u32>>>,
    exposures: Vec<Exposure>,
    /// A guard sees differently once he is lured or a door near him is open. This maps the index of his original
    /// exposure, and his version in the `SightState`, to the index of the exposure that replaces it.
    variants: FxHashMap<(u32, u64), u32>,
    /// The sightings of a guard who drifts, by the index of the exposure and the number of the lap.
    drifting_laps: FxHashMap<(u32, u64), Sightings>,
    spans: Vec<Span>,
}

impl<'w> SafeIntervals<'w> {
    /// An empty cache, for a player who keeps the distance `slack` from cones.
    pub fn new(world: &'w World, slack: f64) -> Self {
        Self {
            world,
            margin: slack / world.player().speed + world.assumptions().margin,
            exposures_of: PerNode::new(None),
            exposures: Vec::new(),
            variants: FxHashMap::default(),
            drifting_laps: FxHashMap::default(),
            spans: Vec::new(),
        }
    }

    /// The number of entries held, as a measure of memory.
    pub fn size(&self) -> usize {
        self.exposures.len() + self.variants.len() + self.spans.len()
    }

    /// The first safe interval of `node` that ends after `time`, cut so that it starts no sooner than `time`. Returns
    /// `None` if the node is never safe again, or if no gap is found in `MAX_SIGHTINGS_IN_A_ROW` sightings. The
    /// player is assumed to crouch if he can.
    ///
    /// An interval has the same end from whatever time it is asked for, so the search uses the end as its identity.
    /// The exception is near a guard who drifts, where a later question may look more laps ahead. That only makes the
    /// search treat one interval as two.
    pub fn next_interval(
        &mut self,
        (node, at): (NodeId, Vec2),
        mut time: f64,
        world_state: &WorldState,
        visibility: &mut VisibilityQuery<'_>,
    ) -> Option<Span> {
        visibility.look_for(Subject::player(self.world.player().can_crouch()), &world_state.sight);
        let exposures =
            self.exposures_of[node].clone().unwrap_or_else(|| self.list_exposures(node, at, visibility));
        // Whenever a guard senses the node at `time`, move `time` to the end of that sighting and ask every guard
        // again. Once none does, the interval lasts until the earliest of their next sightings.
        'skip_sighting: for _ in 0..tuning::MAX_SIGHTINGS_IN_A_ROW {
            visibility.work += 1 + exposures.len() as u64 / 4;
            let mut until = FOREVER;
            for exposure in exposures.clone() {
                let guard = self.exposures[exposure as usize].guard;
                if !world_state.is_up(guard) {
                    continue;
                }
                let next = match &world_state.sight {
                    Some(sight) if sight.version(guard) != 0 => {
                        self.next_sighting_in_variant(exposure, sight.version(guard), at, time, visibility)
                    }
                    _ => {
                        self.next_sighting(exposure, &self.world.sensor(guard).timeline, at, time, visibility)
                    }
                };
                match next {
                    Some(seen) if seen.from > time => until = until.min(seen.from),
                    Some(seen) if seen.to >= FOREVER => return None,
                    Some(seen) => {
                        time = seen.to;
                        continue 'skip_sighting;
                    }
                    None => {}
                }
            }
            return Some(Span::new(time, until));
        }
        None
    }

    /// The next sighting by a guard whose routine or view has changed to `version`.
    #[inline(never)]
    fn next_sighting_in_variant(
        &mut self,
        exposure: u32,
        version: u64,
        at: Vec2,
        time: f64,
        visibility: &mut VisibilityQuery<'_>,
    ) -> Option<Span> {
        let guard = self.exposures[exposure as usize].guard;
        let variant = *self.variants.entry((exposure, version)).or_insert_with(|| {
            self.exposures.push(Exposure { guard, prefix: None, cycle: None });
            self.exposures.len() as u32 - 1
        });
        self.next_sighting(variant, &visibility.sensor(guard).timeline, at, time, visibility)
    }

    /// Makes an empty exposure for each guard near `node`. A node in cover gets none.
    fn list_exposures(&mut self, node: NodeId, at: Vec2, visibility: &mut VisibilityQuery<'_>) -> Range<u32> {
        let first = self.exposures.len() as u32;
        if !visibility.out_of_cover(Segment::point(at)).is_empty() {
            let guards = visibility.guards_near(Segment::point(at));
            self.exposures.extend(guards.map(|guard| Exposure { guard, prefix: None, cycle: None }));
        }
        let exposures = first..self.exposures.len() as u32;
        self.exposures_of[node] = Some(exposures.clone());
        exposures
    }

    /// The first sighting that ends after `time`, for the exposure at `index`. Returns `None` if there is no more.
    #[inline(always)]
    fn next_sighting(
        &mut self,
        index: u32,
        timeline: &Timeline,
        at: Vec2,
        time: f64,
        visibility: &mut VisibilityQuery<'_>,
    ) -> Option<Span> {
        let guard = self.exposures[index as usize].guard;
        let periodicity = timeline.periodicity();
        let cycle_start = timeline.prefix_end();
        let period = timeline.period();
        if periodicity == Periodicity::Rests || time < cycle_start + self.margin {
            let prefix = self.exposures[index as usize].prefix.clone().unwrap_or_else(|| {
                let end = if periodicity == Periodicity::Rests { FOREVER } else { cycle_start };
                self.record(guard, Track::still(at, Span::new(0.0, end)), 0.0, visibility)
            });
            self.exposures[index as usize].prefix = Some(prefix.clone());
            let seen = self.first_ending_after(prefix, 0.0, time);
            if seen.is_some() || periodicity == Periodicity::Rests {
                return seen;
            }
        }
        // The prefix has no further sighting, so look in the cycle.
        let cycle = self.cycle_sightings(index, timeline, at, visibility);
        let always = Span::new(cycle_start - self.margin, FOREVER);
        let drifts = timeline.drifts();
        match self.spans[cycle.start as usize..cycle.end as usize] {
            [] => return None,
            [only] if only.length() >= period && (!drifts || period <= 4.0 * self.margin) => {
                return Some(always);
            }
            _ => {}
        }
        let first_lap = ((time - self.margin - cycle_start) / period).max(0.0) as u64;
        let lap_start = |lap: u64| cycle_start + lap as f64 * period;
        if !drifts {
            let mut laps = first_lap..first_lap.saturating_add(4);
            // No lap has one only when times are too large to tell the laps apart.
            return laps
                .find_map(|lap| self.first_ending_after(cycle.clone(), lap_start(lap), time))
                .or(Some(always));
        }
        // No two laps of a drifting guard are alike, so each is computed separately. A made-up sighting after the
        // last of them ends the interval, because later laps have not been looked at.
        let last_lap = first_lap
            .saturating_add(2)
            .checked_next_multiple_of(tuning::DRIFTING_LAPS_AHEAD)
            .unwrap_or(first_lap);
        for lap in first_lap..last_lap {
            let sightings = self.drifting_laps.get(&(index, lap)).cloned().unwrap_or_else(|| {
                self.record(
                    guard,
                    Track::still(at, Span::new(lap_start(lap), lap_start(lap + 1))),
                    0.0,
                    visibility,
                )
            });
            self.drifting_laps.insert((index, lap), sightings.clone());
            if let Some(seen) = self.first_ending_after(sightings, 0.0, time) {
                return Some(seen);
            }
        }
        Some(Span::new(lap_start(last_lap), lap_start(last_lap)).grown(self.margin))
    }

    /// The sightings during one cycle for the exposure at `index`, which are computed on first use.
    #[inline(always)]
    fn cycle_sightings(
        &mut self,
        index: u32,
        timeline: &Timeline,
        at: Vec2,
        visibility: &mut VisibilityQuery<'_>,
    ) -> Sightings {
        let Exposure { guard, ref cycle, .. } = self.exposures[index as usize];
        if let Some(cycle) = cycle {
            return cycle.clone();
        }
        let start = timeline.prefix_end();
        let period = timeline.period();
        let cycle = match timeline.periodicity() {
            Periodicity::Drifts(_) => match visibility.ever_in_view(guard, Segment::point(at)) {
                Ok(in_view) if in_view.is_empty() => 0..0,
                _ => self.store(&[Span::new(0.0, period)]),
            },
            _ => self.record(guard, Track::still(at, Span::new(start, start + period)), start, visibility),
        };
        self.exposures[index as usize].cycle = Some(cycle.clone());
        cycle
    }

    /// Stores when `guard` senses `track`, in seconds after `origin`. If the query runs out of work, all of the track
    /// counts as seen.
    fn record(
        &mut self,
        guard: SensorId,
        track: Track,
        origin: f64,
        visibility: &mut VisibilityQuery<'_>,
    ) -> Sightings {
        let mut seen = Spans::default();
        let mut add = |span: Span| seen.add(span.shifted(-origin).grown(self.margin));
        if visibility.each_sighting(guard, track, &mut add).is_err() {
            add(track.time);
        }
        self.store(&seen)
    }

    fn store(&mut self, spans: &[Span]) -> Sightings {
        self.spans.extend_from_slice(spans);
        (self.spans.len() - spans.len()) as u32..self.spans.len() as u32
    }

    /// The first of `sightings` that ends after `time`, once they are all shifted by `offset` seconds.
    #[inline]
    fn first_ending_after(&self, sightings: Sightings, offset: f64, time: f64) -> Option<Span> {
        let spans = &self.spans[sightings.start as usize..sightings.end as usize];
        spans.get(spans.partition_point(|span| span.to + offset <= time)).map(|span| span.shifted(offset))
    }
}
