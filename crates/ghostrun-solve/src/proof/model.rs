//! The level as one attempt at a proof sees it: an abstraction, with the clocks and the routines that it calls for.

use ghostrun_certificate::format::ClaimKind;
use ghostrun_world::Bodies;
use ghostrun_world::geometry::{BoxTree, Rect, Span, Spans};
use ghostrun_world::ids::{DeviceId, IdSet, SensorId};
use ghostrun_world::model::{Effect, Fact, World};
use ghostrun_world::patrol::FOREVER;

use super::abstraction::Abstraction;
use super::clock::{Clock, IGNORED_GAIN, ROUNDING, max_slack_gain};
use super::resolution::Resolution;
use super::routine::{Role, Routine};

/// What an attempt is for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// To prove that the level cannot be finished.
    Proof,
    /// To prove that by looking only at the exits, with no cells elsewhere.
    ProofAtTheExits,
    /// To find all the ground that the player can reach, whether or not he could finish from there.
    Ground,
}

/// How a routine's times apply to a clock's.
#[derive(Clone, Copy, PartialEq)]
pub enum Timing {
    /// The guard is not on this routine.
    Unused,
    /// Nothing is known of where he is in it.
    Unknown,
    /// His time is ahead of the clock's by some amount in this span.
    Ahead(Span),
}

/// All that stays the same during one attempt.
pub struct Model<'w> {
    pub world: &'w World,
    pub abstraction: Abstraction,
    pub purpose: Purpose,
    pub resolution: Resolution,
    /// The greatest time by which the player's time runs ahead of the guards'.
    pub lead: f64,
    /// Whether the flood follows the player while he carries a body.
    pub may_carry: bool,
    /// The guards of whom it matters whether they are up.
    pub guards: IdSet<SensorId>,
    /// The clock that starts with the level, and then one for each distraction that is timed.
    pub clocks: Vec<Clock>,
    pub routines: Vec<Routine>,
    /// The indices of the routines that have senses.
    by_view: BoxTree<usize>,
}

impl<'w> Model<'w> {
    /// Returns `None` if no clock can follow the abstraction's guards.
    pub fn new(
        world: &'w World,
        abstraction: &Abstraction,
        purpose: Purpose,
        resolution: Resolution,
    ) -> Option<Self> {
        let may_carry = world.rules().leaves_bodies() && abstraction.tracked.down().count() > 0;
        let slowest = world.fastest_speed().min(world.player().top_speed(may_carry));
        let lead = (max_slack_gain(world) + IGNORED_GAIN * world.epsilon())
            / if may_carry { slowest } else { world.fastest_speed() };
        let clock = Clock::new(world, abstraction, &resolution, lead)?;
        let guards = abstraction.guards(world);
        let mut routines = Vec::new();
        for guard in guards.iter() {
            let hand = clock.hand(guard, 0).map(|(hand, _)| hand);
            routines.push(Routine::whole(world, guard, hand.is_some()));
            routines.extend(
                abstraction.watchers.contains(guard).then(|| Routine::steady(world, guard)).flatten(),
            );
            let timeline = &world.sensor(guard).timeline;
            if let Some(hand) = hand.filter(|_| timeline.drifts()) {
                let end = clock.end.max(timeline.one_lap_after(0.0));
                routines.extend(
                    (0..hand.bins.max(1)).map(|bin| Routine::turned(world, guard, (bin, hand.bins), end)),
                );
            }
        }
        let mut clocks = vec![clock];
        for distraction in timeable_distractions(world) {
            let lured = guards.iter().filter(|&guard| abstraction.tracked.contains(Fact::Lured(guard)));
            let responses: Vec<_> =
                lured.filter_map(|guard| Routine::response(world, guard, distraction)).collect();
            let rests = responses.iter().filter_map(|response| response.legs.last().map(|leg| leg.time.from));
            if let Some(rest) = rests.reduce(f64::max) {
                clocks.push(Clock::since(
                    distraction,
                    responses.iter().map(|it| it.guard),
                    rest + 2.0 * lead,
                ));
                routines.extend(responses);
            }
        }
        let sensing = routines.iter().enumerate().filter(|(_, routine)| {
            routine.view != Rect::EMPTY
                && !(routine.senses.noticing.is_empty() && routine.senses.metered.is_empty())
        });
        let by_view = BoxTree::new(sensing.map(|(index, routine)| (routine.view, index)));
        Some(Self {
            world,
            abstraction: abstraction.clone(),
            purpose,
            resolution,
            lead,
            may_carry,
            guards,
            clocks,
            routines,
            by_view,
        })
    }

    /// The indices of the routines whose senses may cover some of `area`.
    pub fn routines_sensing(&self, area: Rect) -> impl Iterator<Item = usize> {
        self.by_view.near(area).copied()
    }

    /// The index of the routine that tells where `guard` is under `clock`.
    pub fn routine_of(&self, guard: SensorId, clock: &Clock) -> usize {
        let role = clock.since.filter(|_| clock.hand(guard, 0).is_some()).map_or(Role::Whole, Role::Response);
        let found = self.routines.iter().position(|routine| routine.guard == guard && routine.role == role);
        found
            .expect("every guard who matters has a whole routine, and every hand of a distraction a response")
    }

    /// How `routine` applies to `clock` on this `dial`, if its guard is up and no lure has moved him.
    pub fn timing(&self, routine: &Routine, clock: &Clock, dial: usize) -> Timing {
        let (hand, exact) = (clock.hand(routine.guard, dial), Timing::Ahead(Span::instant(0.0)));
        let drifts = self.world.sensor(routine.guard).timeline.drifts();
        match (routine.role, hand) {
            (Role::Response(distraction), Some(_)) if clock.since == Some(distraction) => exact,
            (_, Some(_)) if clock.since.is_some() => Timing::Unused,
            (Role::Turned { bin, .. }, Some((_, on_dial))) if bin == on_dial => exact,
            (Role::Response(_) | Role::Turned { .. }, _) => Timing::Unused,
            (Role::Steady, _) | (Role::Whole, None) => Timing::Unknown,
            (Role::Whole, Some((hand, _))) if hand.bins == 0 || drifts => exact,
            (Role::Whole, Some((hand, bin))) => {
                let width = routine.cycle.map_or(0.0, Span::length) / hand.bins as f64;
                Timing::Ahead(Span::new(bin as f64 * width, (bin + 1) as f64 * width))
            }
        }
    }

    /// The times of `clock` at which a claim of this `kind` certainly holds, given that it holds at `times` of
    /// `routine`. A claim about a meter then means that the meter fills.
    pub fn on_clock(
        &self,
        kind: ClaimKind,
        times: &[Span],
        routine: &Routine,
        timing: Timing,
        clock: &Clock,
    ) -> Spans {
        let ahead = match timing {
            _ if timing != Timing::Unused
                && routine.is_always(times)
                && kind != ClaimKind::SensesAround
                && kind != ClaimKind::SensesNear =>
            {
                return Span::new(-1.0, FOREVER).into();
            }
            Timing::Ahead(ahead) => ahead,
            Timing::Unused | Timing::Unknown => return Spans::default(),
        };
        let margin = self.world.assumptions().margin;
        let notice_time =
            || self.world.sensor(routine.guard).traits.meter.map_or(0.0, |meter| meter.notice_time);
        let (later_start, earlier_end) = match kind {
            ClaimKind::Notices => (-margin, -margin),
            ClaimKind::SensesAround => (notice_time(), 0.0),
            ClaimKind::SensesNear => (notice_time() / 2.0, notice_time() / 2.0),
            _ => (0.0, 0.0),
        };
        let lap = routine.cycle.map_or(0.0, Span::length);
        let spans = routine.repeated(times, clock.end + ahead.to + earlier_end.abs().min(lap));
        let spans: Spans =
            (spans.iter().map(|span| Span::new(span.from + later_start, span.to - earlier_end)))
                .filter(|span| span.length() > 0.0)
                .collect();
        // In the player's time, each span begins later by the lead. Rounding shrinks it at both ends.
        let blur = 1e-12 * self.world.sensor(routine.guard).timeline.time_skipped;
        let slack = blur + 0.1 * self.world.epsilon() / self.world.fastest_speed();
        let on_clock = spans.iter().map(|span| {
            let from = if span.from <= 0.0 {
                -1.0
            } else {
                span.from * (1.0 + ROUNDING) - ahead.from + self.lead + blur
            };
            Span::new(
                from,
                if span.to >= FOREVER { FOREVER } else { span.to * (1.0 - ROUNDING) - ahead.to - slack },
            )
        });
        on_clock.filter(|span| span.from < span.to).collect()
    }

    /// The gain that a flood ignores in a front near `time`. Both are distances. It must exceed rounding, or a flood
    /// might never end.
    #[inline]
    pub fn negligible_gain(&self, time: f64) -> f64 {
        2e-4 * self.world.epsilon() + 4e-15 * time
    }

    /// Whether `fact` is that the player has an item which the level requires.
    pub fn is_a_required_item(&self, fact: Fact) -> bool {
        matches!(fact, Fact::Used(item) if self.world.device(item).is_required)
    }

    /// Whether the abstraction tracks such a fact.
    pub fn tracks_an_item(&self) -> bool {
        self.abstraction.tracked.iter().any(|fact| self.is_a_required_item(fact))
    }

    /// The player's own time by which he must have finished, or [`FOREVER`].
    pub fn deadline(&self) -> f64 {
        (self.world.latest_finish() * (1.0 + ROUNDING) + self.lead).min(FOREVER)
    }

    /// The greatest number of take-downs, given the rules, the shots and the room in the hiding spots.
    pub fn max_takedowns(&self) -> usize {
        let (world, rules) = (self.world, self.world.rules());
        let capacities = world.terrain().capacities();
        let total = |counts: &mut dyn Iterator<Item = Option<u32>>| {
            counts
                .map(|count| count.map_or(usize::MAX, |count| count as usize))
                .fold(0, usize::saturating_add)
        };
        let by_hand = match rules.bodies {
            _ if world.sensors().iter().all(|guard| guard.traits.reach == 0.0) => 0,
            // A player who need not finish can be left holding one more body.
            Bodies::HidingSpots if !capacities.is_empty() || world.lacks_hiding_spots() => {
                total(&mut capacities.iter().copied())
                    .saturating_add((self.purpose == Purpose::Ground).into())
            }
            _ => usize::MAX,
        };
        let shots = total(&mut world.player().weapons.iter().map(|weapon| weapon.shots));
        by_hand.saturating_add(shots).min(total(&mut [rules.max_takedowns].into_iter()))
    }
}

/// The distractions whose responses can be timed. One cannot if another noise, which was made earlier, might sound
/// during the response.
fn timeable_distractions(world: &World) -> impl Iterator<Item = DeviceId> {
    let distractions = world.devices().iter().filter(|device| device.is_a_distraction());
    let is_delayed =
        |effect: &Effect| matches!(effect, Effect::Lure { noise: Some((_, noise)), .. } if noise.delay > 0.0);
    let has_delayed_throws = world.player().noisemakers.iter().any(|noisemaker| noisemaker.noise.delay > 0.0);
    let delayed: Vec<_> = distractions.clone().filter(|it| is_delayed(&it.effect)).map(|it| it.id).collect();
    distractions
        .map(|device| device.id)
        .filter(move |id| !has_delayed_throws && delayed.iter().all(|other| other == id))
}
