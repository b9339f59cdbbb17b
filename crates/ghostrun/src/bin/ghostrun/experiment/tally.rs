//! What the tries of one combination came to.

use std::time::Duration;

use ghostrun::Plan;
use ghostrun_draw::chart::Rate;
use ghostrun_solve::Spots;

pub const ROUTES_DRAWN: usize = 30;
/// The normal quantile for an interval of 95%.
const Z: f64 = 1.959_964;

#[derive(Default)]
pub struct Tally {
    pub tries: u64,
    pub successes: u64,
    pub elapsed: Duration,
    /// The samples that each success took.
    pub samples: Spread,
    /// The success rate of each set.
    pub set_rates: Spread,
    /// The first plans, and what the first set learned.
    pub plans: Vec<Plan>,
    pub spots: Spots,
    /// Whether another run might come out differently.
    is_random: bool,
}

impl Tally {
    pub fn add_try(&mut self, plan: Option<Plan>, samples: Option<u64>) {
        self.tries += 1;
        self.is_random = samples.is_some();
        let Some(plan) = plan else { return };
        self.successes += 1;
        samples.into_iter().for_each(|samples| self.samples.absorb(Spread::of(samples as f64)));
        self.keep([plan]);
    }

    /// The tally of a set, after its last try.
    pub fn ended(self, keeps_drawings: bool) -> Self {
        let set_rates = Spread::of(self.rate().value);
        match keeps_drawings {
            true => Self { set_rates, ..self },
            false => Self { set_rates, plans: Vec::new(), spots: Spots::default(), ..self },
        }
    }

    pub fn absorb(&mut self, set: Self) {
        if self.tries == 0 {
            (self.spots, self.is_random) = (set.spots, set.is_random);
        }
        self.tries += set.tries;
        self.successes += set.successes;
        self.elapsed += set.elapsed;
        self.samples.absorb(set.samples);
        self.set_rates.absorb(set.set_rates);
        self.keep(set.plans);
    }

    fn keep(&mut self, plans: impl IntoIterator<Item = Plan>) {
        self.plans.extend(plans.into_iter().take(ROUTES_DRAWN - self.plans.len()));
    }

    /// With Wilson's interval, which unlike the normal one holds up near 0 and 1.
    pub fn rate(&self) -> Rate {
        let tries = self.tries as f64;
        let value = self.successes as f64 / tries;
        let prior = if self.is_random { Z * Z / tries } else { 0.0 };
        let half = (prior * (value * (1.0 - value) + prior / 4.0)).sqrt();
        let [low, high] =
            [-half, half].map(|by| ((value + prior / 2.0 + by) / (1.0 + prior)).clamp(0.0, 1.0));
        Rate { value, low, high }
    }

    pub fn milliseconds_per_try(&self) -> f64 {
        self.elapsed.as_secs_f64() * 1e3 / self.tries as f64
    }
}

/// A summary of some numbers.
#[derive(Clone, Copy, Default)]
pub struct Spread {
    count: f64,
    sum: f64,
    sum_of_squares: f64,
    pub range: Option<[f64; 2]>,
}

impl Spread {
    fn of(value: f64) -> Self {
        Self { count: 1.0, sum: value, sum_of_squares: value * value, range: Some([value; 2]) }
    }

    fn absorb(&mut self, other: Self) {
        self.count += other.count;
        self.sum += other.sum;
        self.sum_of_squares += other.sum_of_squares;
        self.range =
            self.range.into_iter().chain(other.range).reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
    }

    pub fn mean(self) -> Option<f64> {
        (self.count > 0.0).then(|| self.sum / self.count)
    }

    /// The sample standard deviation.
    pub fn deviation(self) -> Option<f64> {
        let scatter = self.sum_of_squares - self.sum * self.mean()?;
        (self.count > 1.0).then(|| (scatter.max(0.0) / (self.count - 1.0)).sqrt())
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
    fn a_spread_sums_up_its_parts() {
        let mut spread = Spread::default();
        [2.0, 8.0, 5.0].into_iter().for_each(|value| spread.absorb(Spread::of(value)));
        assert_eq!(
            (spread.mean(), spread.deviation(), spread.range),
            (Some(5.0), Some(3.0), Some([2.0, 8.0]))
        );
    }
}
