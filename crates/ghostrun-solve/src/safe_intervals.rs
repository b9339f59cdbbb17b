//! The stretches of time in which each node is unseen.
//!
//! What a guard sees of a node is worked out once for his opening and once for one cycle, on first use.
//! The few guards who can see a node are combined when asked, so their common period is never unrolled.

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

/// After this many sightings with no gap between them, a node is taken to be seen for good.
const MOST_SIGHTINGS_IN_A_ROW: usize = 300;
/// A guard whose facing drifts is followed up to a multiple of this many laps, and assumed to look then.
const DRIFTING_LAPS_AHEAD: u64 = 64;

/// Indices into `Safety::spans`.
type Sightings = Range<u32>;

/// One guard's view of one node.
struct Exposure {
    guard: SensorId,
    opening: Option<Sightings>,
    /// Timed from the start of the cycle. For a guard who drifts, it only tells whether he ever sees the node.
    cycle: Option<Sightings>,
}

pub struct Safety<'w> {
    world: &'w World,
    /// Every sighting is lengthened by this at both ends.
    pub margin: f64,
    exposures_of: PerNode<Option<Range<u32>>>,
    exposures: Vec<Exposure>,
    /// What stands in for an exposure, by the version of its guard, once he is lured or a door near him is open.
    variants: FxHashMap<(u32, u64), u32>,
    drifting_laps: FxHashMap<(u32, u64), Sightings>,
    spans: Vec<Span>,
}

impl<'w> Safety<'w> {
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

    /// The entries held, as a measure of memory.
    pub fn size(&self) -> usize {
        self.exposures.len() + self.variants.len() + self.spans.len()
    }

    /// The first stretch, from `time` on, in which the player at `node` is unseen, crouching if he can. Its end is
    /// the same from any time within it, so the end names the stretch.
    pub fn window(
        &mut self,
        (node, at): (NodeId, Vec2),
        mut time: f64,
        world_state: &WorldState,
        visibility: &mut VisibilityQuery<'_>,
    ) -> Option<Span> {
        visibility.look_for(Subject::player(self.world.player().can_crouch()), &world_state.sight);
        let exposures =
            self.exposures_of[node].clone().unwrap_or_else(|| self.list_exposures(node, at, visibility));
        'again: for _ in 0..MOST_SIGHTINGS_IN_A_ROW {
            visibility.work += 1 + exposures.len() as u64 / 4;
            let mut until = FOREVER;
            for exposure in exposures.clone() {
                let guard = self.exposures[exposure as usize].guard;
                if !world_state.is_up(guard) {
                    continue;
                }
                let next = match &world_state.sight {
                    Some(sight) if sight.version(guard) != 0 => {
                        self.next_in_variant(exposure, sight.version(guard), at, time, visibility)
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
                        continue 'again;
                    }
                    None => {}
                }
            }
            return Some(Span::new(time, until));
        }
        None
    }

    #[inline(never)]
    fn next_in_variant(
        &mut self,
        exposure: u32,
        version: u64,
        at: Vec2,
        time: f64,
        visibility: &mut VisibilityQuery<'_>,
    ) -> Option<Span> {
        let guard = self.exposures[exposure as usize].guard;
        let variant = *self.variants.entry((exposure, version)).or_insert_with(|| {
            self.exposures.push(Exposure { guard, opening: None, cycle: None });
            self.exposures.len() as u32 - 1
        });
        self.next_sighting(variant, &visibility.sensor(guard).timeline, at, time, visibility)
    }

    fn list_exposures(&mut self, node: NodeId, at: Vec2, visibility: &mut VisibilityQuery<'_>) -> Range<u32> {
        let first = self.exposures.len() as u32;
        if !visibility.out_of_cover(Segment::point(at)).is_empty() {
            let guards = visibility.guards_near(Segment::point(at));
            self.exposures.extend(guards.map(|guard| Exposure { guard, opening: None, cycle: None }));
        }
        let exposures = first..self.exposures.len() as u32;
        self.exposures_of[node] = Some(exposures.clone());
        exposures
    }

    /// The first sighting that ends after `time`.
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
        let (periodicity, cycle_start, period) =
            (timeline.periodicity(), timeline.prefix_end(), timeline.period());
        if periodicity == Periodicity::Rests || time < cycle_start + self.margin {
            let opening = self.exposures[index as usize].opening.clone().unwrap_or_else(|| {
                let end = if periodicity == Periodicity::Rests { FOREVER } else { cycle_start };
                self.record(guard, Track::still(at, Span::new(0.0, end)), 0.0, visibility)
            });
            self.exposures[index as usize].opening = Some(opening.clone());
            let seen = self.first_ending_after(opening, 0.0, time);
            if seen.is_some() || periodicity == Periodicity::Rests {
                return seen;
            }
        }
        let cycle = self.cycle(index, timeline, at, visibility);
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
        let last_lap =
            first_lap.saturating_add(2).checked_next_multiple_of(DRIFTING_LAPS_AHEAD).unwrap_or(first_lap);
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

    #[inline(always)]
    fn cycle(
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
        let (start, period) = (timeline.prefix_end(), timeline.period());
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

    /// Stores when `guard` sees `track`, counted from `origin`.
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

    #[inline]
    fn first_ending_after(&self, sightings: Sightings, offset: f64, time: f64) -> Option<Span> {
        let spans = &self.spans[sightings.start as usize..sightings.end as usize];
        spans.get(spans.partition_point(|span| span.to + offset <= time)).map(|span| span.shifted(offset))
    }
}
