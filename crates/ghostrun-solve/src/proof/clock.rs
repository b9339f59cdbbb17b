//! Which guards a flood follows through time, and how it makes endless time finite.
//!
//! A clock's times are the player's own. They run ahead of the guards' times by what he has gained through the rules'
//! slack in speed, which is at most the *lead*. In his own time he never exceeds his top speed.

use ghostrun_world::geometry::{Span, direction};
use ghostrun_world::ids::{DeviceId, SensorId};
use ghostrun_world::limits;
use ghostrun_world::model::World;
use ghostrun_world::patrol::{FOREVER, Timeline, common_period, is_multiple};

use super::abstraction::Abstraction;
use super::resolution::Resolution;
use crate::tuning;

/// A bound on the relative error of a time, here and in the checker, including all the gains that a flood ignores. The
/// player gets this share of any time in his favour.
pub const ROUNDING: f64 = 2e-7;
/// A bound on the rest of the gains that a flood ignores between two wraps of its clock, as a distance in ε.
pub const IGNORED_GAIN: f64 = 1e4;

/// The greatest distance that a plan can gain on the top speed, since each of its steps may gain ε.
pub fn max_slack_gain(world: &World) -> f64 {
    (limits::PLAN_STEPS + 2) as f64 * world.epsilon()
}

/// A guard whom a clock follows.
#[derive(Clone, Copy)]
pub struct Hand {
    pub guard: SensorId,
    /// With 0, the guard repeats himself when the clock wraps round. Otherwise he gets ahead of the clock by some part
    /// of his lap, or of a full turn if his facing drifts. That is known to within one of this many equal bins.
    pub bins: usize,
    /// Whether he has the same lap as the hand before him, and so is always in the same bin.
    pub is_tied: bool,
    /// The share of a lap or a turn that he gains at each wrap.
    gain: f64,
}

impl Hand {
    /// The hand of a guard who keeps step with the clock.
    fn exact(guard: SensorId) -> Self {
        Self { guard, bins: 0, is_tied: false, gain: 0.0 }
    }

    /// The number of values of his own digit of the dial.
    fn digits(&self) -> usize {
        if self.is_tied { 1 } else { self.bins.max(1) }
    }
}

/// A way to measure time, and the guards who are followed through it.
///
/// The bins of all the hands together are one number, the *dial*. It starts at 0, and changes only when the clock wraps
/// round.
pub struct Clock {
    pub hands: Vec<Hand>,
    /// The time up to which the hands are followed.
    pub end: f64,
    /// If the clock wraps round, its time goes back by this much at `end`.
    pub period: Option<f64>,
    /// The distraction that starts this clock, if it does not start with the level.
    pub since: Option<DeviceId>,
    /// From this time on, the flood does not track when the player reaches a cell in which he can stay for ever.
    pub static_from: f64,
    /// The time that the player gets back when the clock wraps round, for the gains that the flood has ignored.
    refund: f64,
}

impl Clock {
    /// The clock of `abstraction`, as precise as cells of this `resolution` deserve. Returns `None` if it would
    /// have too many laps.
    pub fn new(world: &World, abstraction: &Abstraction, resolution: &Resolution, lead: f64) -> Option<Self> {
        let timeline = |guard: SensorId| &world.sensor(guard).timeline;
        let margin = world.assumptions().margin;
        let mut followed: Vec<_> = abstraction.followed.iter().collect();
        followed.sort_by(|&a, &b| timeline(b).period().total_cmp(&timeline(a).period()));
        let longest_lap = followed.first().map_or(0.0, |&guard| timeline(guard).period());
        let notice_time = |guard| world.sensor(guard).traits.meter.map_or(0.0, |meter| meter.notice_time);
        let prefixes = followed.iter().map(|&guard| timeline(guard).prefix_end() + notice_time(guard));
        let settled = prefixes.reduce(f64::max).map_or(0.0, |prefix| prefix + margin + 2.0 * lead);
        let straight = |end: f64, static_from: f64| {
            let can_follow = |&&guard: &&SensorId| {
                timeline(guard).period() == 0.0 || end <= tuning::PROOF_MAX_LAPS * timeline(guard).period()
            };
            let hands = followed.iter().filter(can_follow).copied().map(Hand::exact).collect();
            Self { hands, end, period: None, since: None, static_from, refund: 0.0 }
        };
        // With an endless margin, whatever is ever seen is always shut.
        if margin >= FOREVER {
            return Some(straight(0.0, 0.0));
        }
        let fineness = resolution.fineness();
        if abstraction.is_straight {
            let crossing = world.bounds().size().length() / world.player().speed;
            let horizon = tuning::PROOF_FIRST_HORIZON * crossing.max(longest_lap) * fineness;
            let limit = world.latest_finish() + 2.0 * lead;
            let end = if longest_lap == 0.0 { settled } else { horizon };
            return Some(straight(end.min(limit), if limit < FOREVER { FOREVER } else { end }));
        }
        if longest_lap == 0.0 {
            return Some(straight(settled, settled));
        }
        let bins = |length: f64| (length / (tuning::PROOF_BIN_SIZE * resolution.finest)).ceil().max(4.0);
        let bins_of_lap = |lap: f64| bins(lap * world.player().speed);
        // The period holds a whole number of laps of each guard, unless bins are cheaper for that guard.
        let mut period = followed.iter().map(|&guard| natural_period(timeline(guard))).fold(0.0, f64::max);
        for &guard in &followed {
            let lap = timeline(guard).period();
            match common_period(&[period, lap]) {
                Some(common) if common <= period * bins_of_lap(lap) || timeline(guard).drifts() => {
                    period = common
                }
                _ => {}
            }
        }
        let end = (settled + period) * (1.0 + 4.0 * ROUNDING);
        let hand = |&guard: &SensorId| {
            let (timeline, range) = (timeline(guard), world.sensor(guard).range);
            let lap = timeline.period();
            let (bins, gain) = match timeline.drifts() {
                _ if lap > 0.0 && end > tuning::PROOF_MAX_LAPS * lap => return None,
                true if is_multiple(period, lap) => {
                    (bins(std::f64::consts::PI * range), turns_in(timeline, period)?)
                }
                true => return None,
                false if lap == 0.0 || is_multiple(period, lap) => (0.0, 0.0),
                false => (bins_of_lap(lap), period / lap),
            };
            Some(Hand {
                guard,
                bins: bins.min(tuning::PROOF_MAX_DIALS as f64) as usize,
                gain,
                is_tied: false,
            })
        };
        let hands = within_dials(world, followed.iter().map(hand).collect::<Option<_>>()?)?;
        // A first lap is often a little unlike the others. How soon the player can use that matters only to a fine
        // attempt, but an intro matters to all.
        let has_intro = followed.iter().any(|&guard| has_intro(timeline(guard)));
        let refund = lead * IGNORED_GAIN * world.epsilon() / max_slack_gain(world) + ROUNDING * end;
        let is_timed = has_intro || fineness >= tuning::PROOF_FINENESS_FOR_FIRST_LAPS;
        let static_from = if is_timed { end - period - refund } else { 0.0 };
        Some(Self { hands, end, period: Some(period), since: None, static_from, refund })
    }

    /// The clock that starts when `distraction` is set off, and follows the responses of `guards` until `end`.
    pub fn since(distraction: DeviceId, guards: impl Iterator<Item = SensorId>, end: f64) -> Self {
        let hands = guards.map(Hand::exact).collect();
        Self { hands, end, period: None, since: Some(distraction), static_from: end, refund: 0.0 }
    }

    /// The number of values that the dial can have.
    pub fn dials(&self) -> usize {
        self.hands.iter().map(Hand::digits).product()
    }

    /// The times that the clock can show with this `dial`.
    pub fn span(&self, dial: usize) -> Span {
        match self.period {
            Some(_) if dial > 0 => Span::new(self.after_wrap().from, self.end),
            Some(_) => Span::new(0.0, self.end),
            None => Span::new(0.0, FOREVER),
        }
    }

    /// The times that the clock may show just after it wraps round.
    pub fn after_wrap(&self) -> Span {
        let time = self.end - self.period.unwrap_or(0.0);
        Span::new(time - self.refund, time + ROUNDING * self.end)
    }

    /// The hand of `guard`, and its bin on `dial`.
    pub fn hand(&self, guard: SensorId, mut dial: usize) -> Option<(Hand, usize)> {
        let mut bin = 0;
        self.hands.iter().find_map(|&hand| {
            if !hand.is_tied {
                (bin, dial) = (dial % hand.digits(), dial / hand.digits());
            }
            (hand.guard == guard).then_some((hand, bin))
        })
    }

    /// The dials that can follow `dial` when the clock wraps round. A hand's bin moves, and then overlaps two or three.
    pub fn next_dials(&self, dial: usize) -> Vec<usize> {
        let (mut dials, mut place) = (vec![0], 1);
        for hand in self.hands.iter().filter(|hand| hand.bins > 0 && !hand.is_tied) {
            let moved = (dial / place % hand.bins) as f64 + hand.gain.rem_euclid(1.0) * hand.bins as f64;
            let bins = (moved - 1e-6).floor() as i64..=(moved + 1.0 + 1e-6).floor() as i64;
            let digits = bins.map(|bin| bin.rem_euclid(hand.bins as i64) as usize * place);
            dials = digits.flat_map(|digit| dials.iter().map(move |dial| dial + digit)).collect();
            place *= hand.bins;
        }
        dials
    }
}

/// `hands`, which are in order of their laps, with those of equal laps tied and with few enough bins for a clock.
fn within_dials(world: &World, mut hands: Vec<Hand>) -> Option<Vec<Hand>> {
    let timeline = |hand: Hand| &world.sensor(hand.guard).timeline;
    let has_bins_of_lap = |hand: Hand| hand.bins > 0 && !timeline(hand).drifts();
    for index in 1..hands.len() {
        let pair = [hands[index - 1], hands[index]];
        let [longer, shorter] = pair.map(|hand| timeline(hand).period());
        hands[index].is_tied =
            pair.into_iter().all(has_bins_of_lap) && longer < 1.5 * shorter && is_multiple(longer, shorter);
    }
    while hands.iter().map(|hand| hand.digits() as f64).product::<f64>() > tuning::PROOF_MAX_DIALS as f64 {
        let finest = hands.iter_mut().max_by_key(|hand| hand.digits()).filter(|hand| hand.digits() > 4)?;
        finest.bins = finest.bins * 4 / 5;
    }
    for index in 1..hands.len() {
        if hands[index].is_tied {
            hands[index].bins = hands[index - 1].bins;
        }
    }
    Some(hands)
}

/// Whether much of a guard's prefix is unlike the laps that follow it.
fn has_intro(timeline: &Timeline) -> bool {
    const SAMPLES: usize = 16;
    let (end, period) = (timeline.prefix_end(), timeline.period());
    let is_unlike = |time: f64| {
        let poses = [time, time + period * (end / period).ceil()].map(|time| timeline.pose(time));
        let [Ok((at, heading)), Ok((later_at, later_heading))] = poses else { return true };
        let is_same_way = timeline.drifts() || direction(heading).abs_diff_eq(direction(later_heading), 1e-6);
        !is_same_way || !at.abs_diff_eq(later_at, 1e-6 * at.length())
    };
    let times = (0..SAMPLES).map(|index| end * (index as f64 + 0.5) / SAMPLES as f64);
    end > 0.0 && (period == 0.0 || times.filter(|&time| is_unlike(time)).count() > SAMPLES / 3)
}

/// A guard's lap or, if his facing drifts, the laps in which he makes about one full turn. Each wrap of a clock blurs
/// his bin, so a shorter period would blur it many times during one dash.
fn natural_period(timeline: &Timeline) -> f64 {
    let laps = timeline.turn_per_lap().filter(|_| timeline.drifts()).map_or(1.0, |turn| 360.0 / turn.abs());
    timeline.period() * laps.round().clamp(1.0, tuning::PROOF_MAX_LAPS / 4.0)
}

/// The full turns that a guard whose facing drifts makes in `time`, which is a whole number of his laps. Returns `None`
/// unless he turns by the same angle in each lap.
fn turns_in(timeline: &Timeline, time: f64) -> Option<f64> {
    Some(timeline.turn_per_lap()? / 360.0 * (time / timeline.period()).round())
}
