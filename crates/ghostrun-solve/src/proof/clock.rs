//! Which guards a proof follows through time, and how it makes endless time finite.
//!
//! Its times are the player's own, which run ahead of the true ones by what he has gained through the
//! slack in speed and by what the flood has ignored. In them he never exceeds his top speed.

use ghostrun_world::geometry::{Span, Spans};
use ghostrun_world::ids::{IdSet, SensorId};
use ghostrun_world::model::World;
use ghostrun_world::patrol::{FOREVER, TIME_ROUNDING, common_period, is_multiple};

use super::most_gained;
use crate::effort::Effort;

/// A guard who would make more laps within a clock's time is not followed by it.
const MOST_LAPS: f64 = 150.0;
/// The player gets this share of any time as the benefit of rounding.
pub const ROUNDING: f64 = 2e-14;
/// The distance, as a share of the grain, that a flood may hold the player back in one lap by ignoring tiny gains.
const HELD_BACK: f64 = 0.2;

/// When one guard sees all of one cell.
pub struct Vigil {
    pub guard: SensorId,
    pub opening: Spans,
    /// Timed from the start of his cycle.
    pub cycle: Spans,
    pub is_doubtful: bool,
}

impl Vigil {
    /// Whether the player is never allowed in the cell.
    pub fn is_unbroken(&self, world: &World) -> bool {
        let timeline = &world.sensor(self.guard).timeline;
        if world.assumptions().margin >= FOREVER {
            return !self.opening.is_empty() || !self.cycle.is_empty();
        }
        let fills = |times: &Spans, end: f64| end == 0.0 || times[..] == [Span::new(0.0, end)];
        let prefix_end = timeline.prefix().last().map_or(0.0, |leg| leg.time.to);
        fills(&self.opening, prefix_end) && fills(&self.cycle, timeline.period())
    }
}

pub struct Clock {
    /// The others count only where they never look away.
    pub followed: IdSet<SensorId>,
    /// No later time is looked at.
    pub end: f64,
    /// From `end`, time goes back by this much.
    pub period: Option<f64>,
    /// From this time on, it does not matter when the player gets to where he can stay.
    pub forgets_from: f64,
    /// The most that the player's time runs ahead, and the part of that, as a distance, which is the flood's doing.
    pub lead: f64,
    pub held_back: f64,
    /// Whether a flood leaves out the places from which no exit can be reached within the time limit.
    pub must_finish: bool,
}

impl Clock {
    /// The clocks worth trying: one that follows nobody, one that loops with each period, and one that runs
    /// to the time limit.
    pub fn all(world: &World, grain: f64) -> impl Iterator<Item = Self> {
        let (held_back, margin) = (HELD_BACK * grain, world.assumptions().margin);
        let lead = (most_gained(world) + held_back) / world.fastest_speed();
        let limit = (world.latest_finish() + lead).min(FOREVER);
        let timeless = move || Self {
            followed: IdSet::default(),
            end: FOREVER,
            period: None,
            forgets_from: 0.0,
            lead,
            held_back,
            must_finish: true,
        };
        let timeline = |guard: SensorId| &world.sensor(guard).timeline;
        // With an endless margin, whatever is ever seen is always shut.
        let is_restless = |&guard: &SensorId| timeline(guard).fixed_pose().is_none() && margin < FOREVER;
        let restless: Vec<_> = world.sensors().ids().filter(is_restless).collect();
        let mut periods: Vec<_> =
            restless.iter().map(|&it| timeline(it).period()).filter(|&it| it > lead).collect();
        periods.sort_by(f64::total_cmp);
        periods.dedup_by(|a, b| is_multiple(*a, *b) && is_multiple(*b, *a));
        if let Some(common) = common_period(&periods).filter(|it| !periods.contains(it) && *it > 0.0) {
            periods.push(common);
        }
        let rests = move |guard| timeline(guard).period() == 0.0;
        let can_follow =
            move |guard, end: f64| rests(guard) || end + margin <= MOST_LAPS * timeline(guard).period();
        let followed: IdSet<SensorId> =
            restless.iter().copied().filter(|&guard| can_follow(guard, limit)).collect();
        let settled =
            followed.iter().map(|guard| timeline(guard).prefix_end() + margin + lead).fold(0.0, f64::max);
        let forgets_from = if limit < FOREVER { f64::INFINITY } else { settled };
        let straight =
            (forgets_from > 0.0).then(|| Self { followed, end: limit, forgets_from, ..timeless() });
        let looping = periods.into_iter().filter_map(move |period| {
            let keeps_time =
                |&guard: &SensorId| rests(guard) || is_multiple(period, timeline(guard).period());
            // An opening of ages would make the laps of the others too many to follow.
            let is_soon_settled =
                |&guard: &SensorId| timeline(guard).prefix_end() <= MOST_LAPS / 2.0 * period;
            let members = restless.iter().copied().filter(keeps_time).filter(is_soon_settled);
            let settled = members.clone().map(|guard| timeline(guard).prefix_end()).fold(0.0, f64::max);
            let end = settled + margin + 2.0 * lead + period;
            let followed = members.filter(|&guard| can_follow(guard, end)).collect();
            (end < limit).then_some(Self { followed, end, period: Some(period), ..timeless() })
        });
        [timeless()].into_iter().chain(looping).chain(straight)
    }

    pub fn ends_at_the_limit(&self) -> bool {
        self.period.is_none() && self.end < FOREVER
    }

    /// The stretches from 0 to `end` in which no vigil keeps the player out.
    pub fn windows<'a>(
        &self,
        world: &World,
        vigils: impl Iterator<Item = &'a Vigil>,
        effort: &mut Effort<'_>,
    ) -> Spans {
        let (margin, mut shut) = (world.assumptions().margin, Spans::default());
        // Legs and laps that meet but for rounding are joined, as the check joins them.
        let blur = 0.2 * TIME_ROUNDING;
        let mut add =
            |span: Span| shut.add(Span::new(span.from * (1.0 - blur), span.to * (1.0 + blur)).grown(margin));
        for vigil in vigils {
            if vigil.is_unbroken(world) {
                return Spans::default();
            }
            if !self.followed.contains(vigil.guard) {
                continue;
            }
            let timeline = &world.sensor(vigil.guard).timeline;
            vigil.opening.iter().for_each(|&span| add(span));
            let starts = (0..).map(|lap| timeline.prefix_end() + f64::from(lap) * timeline.period());
            for start in starts.take_while(|&start| !vigil.cycle.is_empty() && start <= self.end + margin) {
                vigil.cycle.iter().for_each(|span| add(span.shifted(start)));
                effort.spend(vigil.cycle.len());
            }
        }
        let mut windows = Spans::from(Span::new(0.0, self.end));
        for span in shut.iter() {
            let from = if span.from <= 0.0 { -1.0 } else { span.from * (1.0 + ROUNDING) + self.lead };
            let to = if span.to >= FOREVER { f64::INFINITY } else { span.to * (1.0 - ROUNDING) };
            if from < to {
                windows.remove(Span::new(from, to));
            }
        }
        windows
    }
}
