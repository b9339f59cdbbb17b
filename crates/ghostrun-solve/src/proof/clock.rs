//! Steps 3 and 6 of the proof: which guards a flood follows through time, and how it makes endless time finite.
//!
//! A clock's times are the player's own, in seconds. They run ahead of the guards' times by what he has gained
//! through the rules' slack in speed, and by the gains that the flood has ignored. In his own time he never exceeds
//! his top speed.

use ghostrun_world::geometry::{Span, Spans};
use ghostrun_world::ids::{IdSet, SensorId};
use ghostrun_world::limits;
use ghostrun_world::model::World;
use ghostrun_world::patrol::{FOREVER, TIME_ROUNDING, common_period, is_multiple};

use crate::effort::Effort;
use crate::tuning;

/// A bound on the relative error of a computed time. The player gets this share of any time in his favour.
pub const ROUNDING: f64 = 2e-14;

/// The times at which one guard certainly senses all of one cell.
pub struct CertainSightings {
    pub guard: SensorId,
    /// The times during the prefix of his routine.
    pub prefix: Spans,
    /// The times during one cycle, counted from its start.
    pub cycle: Spans,
    /// Whether he may sense only a part of the cell at some other time.
    pub is_doubtful: bool,
}

impl CertainSightings {
    /// Whether this guard alone keeps the player out of the cell at all times.
    pub fn is_permanent(&self, world: &World) -> bool {
        let timeline = &world.sensor(self.guard).timeline;
        if world.assumptions().margin >= FOREVER {
            return !self.prefix.is_empty() || !self.cycle.is_empty();
        }
        let fills = |times: &Spans, end: f64| end == 0.0 || times[..] == [Span::new(0.0, end)];
        let prefix_end = timeline.prefix().last().map_or(0.0, |leg| leg.time.to);
        fills(&self.prefix, prefix_end) && fills(&self.cycle, timeline.period())
    }
}

/// A finite span of time, and the guards whom a flood follows through it.
pub struct Clock {
    /// The guards whose timing counts. Any other guard counts only where he never looks away.
    pub followed: IdSet<SensorId>,
    /// The last time that the flood looks at.
    pub end: f64,
    /// If the clock wraps round, its time goes back by this much at `end`.
    pub period: Option<f64>,
    /// From this time on, the flood does not track when the player reaches a cell in which he can stay for ever. It
    /// lets him be anywhere in that cell from this time, which is generous and makes the flood end sooner.
    pub static_from: f64,
    /// The greatest time by which the player's time runs ahead of the guards'.
    pub lead: f64,
    /// The part of the lead that comes from the gains that the flood ignores, as a distance.
    pub ignored_gain: f64,
    /// Whether a flood leaves out the places from which no exit can be reached within the time limit.
    pub must_finish: bool,
}

impl Clock {
    /// The clocks worth trying at this `resolution`, cheapest first: one that follows nobody, one that wraps round
    /// with each period, and one that runs straight on, to the time limit if there is one.
    pub fn all(world: &World, resolution: f64) -> impl Iterator<Item = Self> {
        let ignored_gain = tuning::PROOF_IGNORED_GAIN * resolution;
        let margin = world.assumptions().margin;
        let lead = (max_slack_gain(world) + ignored_gain) / world.fastest_speed();
        let limit = (world.latest_finish() + lead).min(FOREVER);
        let timeless = move || Self {
            followed: IdSet::default(),
            end: FOREVER,
            period: None,
            static_from: 0.0,
            lead,
            ignored_gain,
            must_finish: true,
        };
        let timeline = |guard: SensorId| &world.sensor(guard).timeline;
        // With an endless margin, whatever is ever seen is always shut, so no guard needs to be followed.
        let is_moving = |&guard: &SensorId| timeline(guard).fixed_pose().is_none() && margin < FOREVER;
        let moving: Vec<_> = world.sensors().ids().filter(is_moving).collect();
        // The distinct periods of the moving guards, and their common period if there is one.
        let mut periods: Vec<_> =
            moving.iter().map(|&guard| timeline(guard).period()).filter(|&period| period > lead).collect();
        periods.sort_by(f64::total_cmp);
        periods.dedup_by(|a, b| is_multiple(*a, *b) && is_multiple(*b, *a));
        if let Some(common) =
            common_period(&periods).filter(|common| !periods.contains(common) && *common > 0.0)
        {
            periods.push(common);
        }
        let rests = move |guard| timeline(guard).period() == 0.0;
        let can_follow = move |guard, end: f64| {
            rests(guard) || end + margin <= tuning::PROOF_MAX_LAPS * timeline(guard).period()
        };
        let followed: IdSet<SensorId> =
            moving.iter().copied().filter(|&guard| can_follow(guard, limit)).collect();
        let prefixes_end =
            followed.iter().map(|guard| timeline(guard).prefix_end() + margin + lead).fold(0.0, f64::max);
        let static_from = if limit < FOREVER { f64::INFINITY } else { prefixes_end };
        let straight = (static_from > 0.0).then(|| Self { followed, end: limit, static_from, ..timeless() });
        let looping = periods.into_iter().filter_map(move |period| {
            let divides_period =
                |&guard: &SensorId| rests(guard) || is_multiple(period, timeline(guard).period());
            // A very long prefix would make the laps of the other guards too many to follow.
            let has_short_prefix =
                |&guard: &SensorId| timeline(guard).prefix_end() <= tuning::PROOF_MAX_LAPS / 2.0 * period;
            let members = moving.iter().copied().filter(divides_period).filter(has_short_prefix);
            let prefixes_end = members.clone().map(|guard| timeline(guard).prefix_end()).fold(0.0, f64::max);
            let end = prefixes_end + margin + 2.0 * lead + period;
            let followed = members.filter(|&guard| can_follow(guard, end)).collect();
            (end < limit).then_some(Self { followed, end, period: Some(period), ..timeless() })
        });
        [timeless()].into_iter().chain(looping).chain(straight)
    }

    /// Whether this is the clock that runs straight to the level's time limit.
    pub fn ends_at_the_limit(&self) -> bool {
        self.period.is_none() && self.end < FOREVER
    }

    /// The safe intervals of a cell: the spans from 0 to `end` in which none of `all_sightings` keeps the player out.
    pub fn safe_intervals<'a>(
        &self,
        world: &World,
        all_sightings: impl Iterator<Item = &'a CertainSightings>,
        effort: &mut Effort<'_>,
    ) -> Spans {
        let margin = world.assumptions().margin;
        let mut shut = Spans::default();
        // Legs and laps that meet except for rounding are joined, as the verifier joins them.
        let blur = 0.2 * TIME_ROUNDING;
        let mut add =
            |span: Span| shut.add(Span::new(span.from * (1.0 - blur), span.to * (1.0 + blur)).grown(margin));
        for sightings in all_sightings {
            if sightings.is_permanent(world) {
                return Spans::default();
            }
            if !self.followed.contains(sightings.guard) {
                continue;
            }
            let timeline = &world.sensor(sightings.guard).timeline;
            sightings.prefix.iter().for_each(|&span| add(span));
            let starts = (0..).map(|lap| timeline.prefix_end() + f64::from(lap) * timeline.period());
            for start in starts.take_while(|&start| !sightings.cycle.is_empty() && start <= self.end + margin)
            {
                sightings.cycle.iter().for_each(|span| add(span.shifted(start)));
                effort.spend(sightings.cycle.len());
            }
        }
        // In the player's time, each shut span begins later by the lead. Rounding shrinks it at both ends.
        let mut intervals = Spans::from(Span::new(0.0, self.end));
        for span in shut.iter() {
            let from = if span.from <= 0.0 { -1.0 } else { span.from * (1.0 + ROUNDING) + self.lead };
            let to = if span.to >= FOREVER { f64::INFINITY } else { span.to * (1.0 - ROUNDING) };
            if from < to {
                intervals.remove(Span::new(from, to));
            }
        }
        intervals
    }
}

/// The greatest distance that a plan can gain on the top speed, since each of its steps may gain ε.
pub fn max_slack_gain(world: &World) -> f64 {
    (limits::PLAN_STEPS + 2) as f64 * world.epsilon()
}
