//! When the claims hold by a layer's clock, and how a clock makes endless time finite.
//!
//! A clock shows the player's own time. The rules let each step of a plan gain a little on his top speed, and the
//! checker lets each state be a little later than it should. Both are counted as time that he has spent, so his time
//! runs ahead of the guards' by up to the *lead*. In his own time he never exceeds his top speed.

use crate::claims::{Routine, TIME_ROUNDING};
use crate::format::{self, ClaimKind, FOREVER};
use crate::geometry::{Span, joined, overlap};
use crate::guard::World;
use crate::level::Distraction;

/// The most laps of a guard that a clock may follow, and the most dials that it may have.
const MAX_LAPS: f64 = 1e4;
const MAX_DIALS: usize = 100_000;

/// How far the player's time may be from the guards'.
#[derive(Clone, Copy)]
pub struct Slack {
    /// The greatest time by which his is ahead, apart from `share`.
    pub lead: f64,
    /// The part of the lead that comes from late states. He gets it back when a clock wraps round.
    pub lag: f64,
    /// A bound on the relative error of any time.
    pub share: f64,
}

/// A guard whom a clock follows.
struct Hand {
    guard: usize,
    bins: usize,
    turns: bool,
    tied: bool,
    /// The time that his bins divide, if they divide a time.
    lap: f64,
    /// The share of his cycle, or of a full turn, that he gains at each wrap.
    gain: f64,
    /// Whether he responds to the distraction that starts the clock.
    responds: bool,
}

/// A clock whose wrap has been checked.
pub struct Clock<'a> {
    world: &'a World<'a>,
    slack: Slack,
    hands: Vec<Hand>,
    pub end: f64,
    pub period: Option<f64>,
    pub since: Option<&'a Distraction>,
    /// The number of values that the dial can have.
    pub dials: usize,
    /// For each guard, whether he is motionless and responds to that distraction.
    responders: Vec<bool>,
}

impl<'a> Clock<'a> {
    /// Checks that each guard whom `clock` follows is where it says after every wrap.
    pub fn checked(world: &'a World<'a>, clock: &format::Clock, slack: Slack) -> Result<Self, String> {
        let since = clock.since.as_deref().map(|id| world.distraction(id)).transpose()?;
        let responders: Vec<_> = (0..world.guards.len())
            .map(|guard| since.is_some_and(|it| world.response(guard, it).is_some()))
            .collect();
        let wraps_to = clock.end * (1.0 - slack.share) - clock.period.unwrap_or(0.0) - slack.lag;
        let hands = clock.hands.iter().map(|hand| {
            let guard = world.find(&hand.guard)?;
            let wrong =
                || format!("it was made for another timing of {:?}, or for a smaller margin", hand.guard);
            let mut checked = Hand {
                guard,
                bins: hand.bins,
                turns: hand.turns,
                tied: hand.tied,
                lap: 0.0,
                gain: 0.0,
                responds: responders[guard],
            };
            let Some(period) = clock.period else {
                return (hand.bins == 0 && (since.is_none() || checked.responds))
                    .then_some(checked)
                    .ok_or_else(wrong);
            };
            let turning = if hand.turns { Some(world.path_timeline(guard).ok_or_else(wrong)?) } else { None };
            let timeline = turning.as_ref().map_or_else(|| world.timeline(guard), |(timeline, _)| timeline);
            let [settled, repeated] =
                timeline.first_cycle().or(timeline.rests_from().map(|it| [it; 2])).ok_or_else(wrong)?;
            let laps = timeline.cycle.map_or(1.0, |[from, to]| period / (to - from));
            let is_in_step =
                laps >= 0.5 && (laps - laps.round()).abs() <= TIME_ROUNDING * laps * (1.0 + settled / period);
            checked.lap = if hand.turns { 0.0 } else { repeated - settled };
            checked.gain = match turning {
                Some((_, turn)) => {
                    turn.filter(|_| is_in_step && hand.bins > 0).ok_or_else(wrong)? / 360.0 * laps.round()
                }
                None if hand.bins > 0 && repeated > settled => laps,
                None => is_in_step.then_some(0.0).ok_or_else(wrong)?,
            };
            // A claim may look back by the margin or by a meter's time, and must not find the guard's prefix there.
            let memory =
                world.conditions.margin + world.guards[guard].meter.map_or(0.0, |meter| meter.notice_time);
            (wraps_to - slack.lead >= settled + memory).then_some(checked).ok_or_else(wrong)
        });
        let hands: Vec<_> = hands.collect::<Result<_, String>>()?;
        for (index, hand) in hands.iter().enumerate().filter(|(_, hand)| hand.tied) {
            let is_alike = |other: &&Hand| {
                let settled = world.timeline(hand.guard).first_cycle().map_or(0.0, |cycle| cycle[0]);
                let rounding = TIME_ROUNDING * hand.gain * (1.0 + settled / clock.period.unwrap_or(FOREVER));
                other.bins == hand.bins
                    && !other.turns
                    && !hand.turns
                    && (other.gain - hand.gain).abs() <= rounding
            };
            hands[..index].last().filter(is_alike).ok_or("its clock ties two hands that are not alike")?;
        }
        let dials = hands
            .iter()
            .filter(|hand| !hand.tied)
            .fold(1, |dials: usize, hand| dials.saturating_mul(hand.bins.max(1)));
        let is_sensible =
            clock.period.is_none_or(|period| period > 0.0 && wraps_to >= 0.0 && since.is_none())
                && clock.end < FOREVER;
        if !is_sensible || dials > MAX_DIALS {
            return Err("one of its clocks has an impossible period, or too many bins".into());
        }
        Ok(Self { world, slack, hands, end: clock.end, period: clock.period, since, dials, responders })
    }

    /// The times that the clock may show just after it wraps round.
    pub fn after_wrap(&self) -> Span {
        let time = self.end - self.period.unwrap_or(0.0);
        [time - self.slack.lag - self.slack.share * self.end, time + self.slack.share * self.end]
    }

    /// The times that the clock can show with this `dial`. No time is past the level's limit.
    pub fn span(&self, dial: usize) -> Span {
        let from = if dial > 0 { self.after_wrap()[0] } else { 0.0 };
        [from, self.deadline().min(if self.period.is_some() { self.end } else { FOREVER })]
    }

    /// The time by which the player must have finished.
    pub fn deadline(&self) -> f64 {
        let time_slack =
            (self.world.terrain.epsilon / self.world.level.player.speed.unwrap_or(1.0)).min(1e-6);
        self.world.level.rules.time_limit.map_or(FOREVER, |limit| self.latest(limit + time_slack))
    }

    /// The most that the player's clock can show when the guards' shows `time`.
    pub fn latest(&self, time: f64) -> f64 {
        time * (1.0 + self.slack.share) + self.slack.lead
    }

    /// The dials that can follow `dial` when the clock wraps round.
    pub fn next_dials(&self, dial: usize) -> Vec<usize> {
        let (mut dials, mut place) = (vec![0], 1);
        for hand in self.hands.iter().filter(|hand| hand.bins > 0 && !hand.tied) {
            let moved = (dial / place % hand.bins) as f64 + hand.gain.rem_euclid(1.0) * hand.bins as f64;
            let bins = (moved - 1e-7).floor() as i64..=(moved + 1.0 + 1e-7).floor() as i64;
            let digits = bins.map(|bin| bin.rem_euclid(hand.bins as i64) as usize * place);
            dials = digits.flat_map(|digit| dials.iter().map(move |dial| dial + digit)).collect();
            dials.sort_unstable();
            dials.dedup();
            place *= hand.bins;
        }
        dials
    }

    /// The clock's times at which a claim of this `kind` certainly holds, given that it holds at `times` of `routine`
    /// and that the guard is up and unlured. A claim about a meter's surroundings then means that the meter is full.
    pub fn times_of(&self, dial: usize, routine: &Routine<'_>, kind: ClaimKind, times: &[Span]) -> Vec<Span> {
        let (mut bin, mut digits) = (0, dial);
        let hand = self.hands.iter().find_map(|hand| {
            if !hand.tied {
                (bin, digits) = (digits % hand.bins.max(1), digits / hand.bins.max(1));
            }
            (hand.guard == routine.guard)
                .then(|| (hand, [bin, bin + hand.bins.min(1)].map(|it| it as f64 / hand.bins.max(1) as f64)))
        });
        let turned =
            hand.filter(|(hand, _)| hand.turns).map_or([0.0; 2], |(_, shares)| shares.map(|it| 360.0 * it));
        let since = self.since.filter(|_| self.responders[routine.guard]).map(|it| it.id.as_str());
        if routine.since != since
            || routine.turned[0] > turned[0] + 1e-12
            || routine.turned[1] < turned[1] - 1e-12
        {
            return Vec::new();
        }
        let (margin, cycle) = (self.world.conditions.margin, routine.timeline.first_cycle());
        let notice_time = self.world.guards[routine.guard].meter.map_or(0.0, |meter| meter.notice_time);
        let [later_start, earlier_end] = match kind {
            ClaimKind::Notices => [-margin; 2],
            ClaimKind::SensesAround => [notice_time, 0.0],
            ClaimKind::SensesNear => [notice_time / 2.0; 2],
            _ => [0.0; 2],
        };
        let is_always = |span: &Span| span[0] <= 0.0 && span[1] >= cycle.map_or(FOREVER, |cycle| cycle[1]);
        if later_start <= 0.0 && repeated(routine, times, 0.0).first().is_some_and(is_always) {
            return vec![[-1.0, FOREVER]];
        }
        let Some((hand, shares)) = hand else { return Vec::new() };
        let lap = cycle.map_or(0.0, |[from, to]| to - from);
        let ahead = shares.map(|share| share * hand.lap);
        let spans = repeated(routine, times, self.end + ahead[1] + earlier_end.abs().min(lap) + lap);
        let spans = joined(spans.into_iter().map(|[from, to]| [from + later_start, to - earlier_end]));
        // The guards' time is never ahead of the player's, so a span ends as it does for them but begins later.
        let rounding = 4.0 * TIME_ROUNDING * routine.timeline.phase;
        let on_clock = spans.into_iter().map(|[from, to]| {
            let from = if from <= 0.0 { -1.0 } else { self.latest(from) - ahead[0] + rounding };
            [from, if to >= FOREVER { FOREVER } else { to * (1.0 - self.slack.share) - ahead[1] - rounding }]
        });
        on_clock.filter(|span| span[0] < span[1]).collect()
    }
}

/// `times` of `routine`, with those in its cycle repeated until `end`. Spans that meet but for rounding are joined.
fn repeated(routine: &Routine<'_>, times: &[Span], end: f64) -> Vec<Span> {
    let mut all = times.to_vec();
    if let Some([start, next]) = routine.timeline.first_cycle() {
        let laps = ((end - start) / (next - start)).clamp(0.0, MAX_LAPS) as u32;
        let in_cycle = times.iter().filter_map(|&span| overlap(span, [start, FOREVER]));
        all.extend(
            in_cycle.flat_map(|span| {
                (1..=laps).map(move |lap| span.map(|it| it + f64::from(lap) * (next - start)))
            }),
        );
    }
    joined(all.into_iter().map(|[from, to]| [from, to + TIME_ROUNDING * (to + routine.timeline.phase)]))
}
