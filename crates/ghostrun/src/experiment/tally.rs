//! The results of many tries: counts, the success rate with its confidence interval, and a few plans to draw.

use std::time::Duration;

use ghostrun_solve::Sampler;

use crate::drawing::chart::Rate;
use crate::level::Point;
use crate::plan::Plan;

/// The quantile of the standard normal distribution for a two-sided interval of 95%.
const Z_95: f64 = 1.959_964;

/// The results of one or more sets of tries.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Tally {
    /// How many tries were made.
    pub tries: u64,
    /// How many tries found a plan.
    pub successes: u64,
    /// The time that all the tries took together.
    pub elapsed: Duration,
    /// The number of samples that each successful try drew.
    pub samples: Statistics,
    /// The success rate of each set.
    pub set_rates: Statistics,
    /// The first plans that were found, up to [`Tally::MAX_PLANS`].
    pub plans: Vec<Plan>,
    /// What the first set learned about hiding bodies.
    pub zones: KnownZones,
    /// Whether another seed might give other results.
    is_random: bool,
}

/// The places that a random solver knows to hide a body, or to expose one.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct KnownZones {
    /// Where a body stayed hidden in a plan. For calculated zones, a sample of the floor that is never seen.
    pub safe: Vec<Point>,
    /// Where a body was found.
    pub exposed: Vec<Point>,
    /// The distance around each place within which the solver expects the same.
    pub radius: f64,
}

impl KnownZones {
    /// What `sampler` knows so far.
    pub(super) fn of(sampler: &Sampler<'_>) -> Self {
        let spots = sampler.spots();
        Self {
            safe: spots.safe.iter().map(|&spot| spot.into()).collect(),
            exposed: spots.exposed.iter().map(|&spot| spot.into()).collect(),
            radius: spots.radius,
        }
    }
}

impl Tally {
    /// How many plans a tally keeps.
    pub const MAX_PLANS: usize = 30;

    /// Counts one try. `samples` is `None` for the main solver, which draws none.
    pub(super) fn add_try(&mut self, plan: Option<Plan>, samples: Option<u64>) {
        self.tries += 1;
        self.is_random = samples.is_some();
        let Some(plan) = plan else { return };
        self.successes += 1;
        if let Some(samples) = samples {
            self.samples.merge(Statistics::of(samples as f64));
        }
        self.keep_plans([plan]);
    }

    /// Records the success rate of a set, after its last try.
    pub(super) fn end_set(&mut self) {
        self.set_rates = Statistics::of(self.rate().value);
    }

    /// Adds the results of a `later` set.
    pub fn merge(&mut self, later: Self) {
        if self.tries == 0 {
            self.zones = later.zones;
            self.is_random = later.is_random;
        }
        self.tries += later.tries;
        self.successes += later.successes;
        self.elapsed += later.elapsed;
        self.samples.merge(later.samples);
        self.set_rates.merge(later.set_rates);
        self.keep_plans(later.plans);
    }

    fn keep_plans(&mut self, plans: impl IntoIterator<Item = Plan>) {
        self.plans.extend(plans.into_iter().take(Self::MAX_PLANS.saturating_sub(self.plans.len())));
    }

    /// The success rate with its 95% confidence interval. The main solver's interval has no width, and with no
    /// tries every number is NaN.
    ///
    /// The interval is the Wilson score interval (Wilson, 1927, "Probable Inference, the Law of Succession, and
    /// Statistical Inference"). Unlike the normal approximation, it stays accurate for rates near 0 and 1.
    pub fn rate(&self) -> Rate {
        let tries = self.tries as f64;
        let value = self.successes as f64 / tries;
        // The term z²/n of Wilson's formula.
        let weight = if self.is_random { Z_95 * Z_95 / tries } else { 0.0 };
        let spread = (weight * (value * (1.0 - value) + weight / 4.0)).sqrt();
        let bound = |offset: f64| ((value + weight / 2.0 + offset) / (1.0 + weight)).clamp(0.0, 1.0);
        Rate { value, low: bound(-spread), high: bound(spread) }
    }

    /// The mean time of a try.
    pub fn milliseconds_per_try(&self) -> f64 {
        self.elapsed.as_secs_f64() * 1e3 / self.tries as f64
    }
}

/// The mean, the standard deviation and the range of some numbers, kept as running sums.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Statistics {
    count: f64,
    sum: f64,
    sum_of_squares: f64,
    range: Option<[f64; 2]>,
}

impl Statistics {
    fn of(value: f64) -> Self {
        Self { count: 1.0, sum: value, sum_of_squares: value * value, range: Some([value; 2]) }
    }

    fn merge(&mut self, other: Self) {
        self.count += other.count;
        self.sum += other.sum;
        self.sum_of_squares += other.sum_of_squares;
        self.range = match (self.range, other.range) {
            (Some([min, max]), Some([other_min, other_max])) => {
                Some([min.min(other_min), max.max(other_max)])
            }
            (range, None) | (None, range) => range,
        };
    }

    /// The minimum and the maximum, or `None` if there are no numbers.
    pub fn range(self) -> Option<[f64; 2]> {
        self.range
    }

    /// The mean, or `None` if there are no numbers.
    pub fn mean(self) -> Option<f64> {
        (self.count > 0.0).then(|| self.sum / self.count)
    }

    /// The sample standard deviation, or `None` if there are fewer than two numbers.
    pub fn deviation(self) -> Option<f64> {
        let squared_errors = self.sum_of_squares - self.sum * self.mean()?;
        (self.count > 1.0).then(|| (squared_errors.max(0.0) / (self.count - 1.0)).sqrt())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_is_wilsons() {
        for (successes, tries, ends) in
            [(81, 263, [0.2553, 0.3662]), (0, 20, [0.0, 0.1611]), (20, 20, [0.8389, 1.0])]
        {
            let rate = Tally { successes, tries, is_random: true, ..Tally::default() }.rate();
            assert_eq!([rate.low, rate.high].map(|end| (end * 1e4).round() / 1e4), ends);
        }
    }

    #[test]
    fn merged_statistics_cover_every_value() {
        let mut statistics = Statistics::default();
        [2.0, 8.0, 5.0].into_iter().for_each(|value| statistics.merge(Statistics::of(value)));
        assert_eq!(
            (statistics.mean(), statistics.deviation(), statistics.range),
            (Some(5.0), Some(3.0), Some([2.0, 8.0]))
        );
    }
}
