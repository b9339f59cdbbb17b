//! Proposes the attempts to make, by counterexample-guided abstraction refinement (Edmund Clarke, Orna Grumberg,
//! Somesh Jha, Yuan Lu and Helmut Veith, 2000).
//!
//! The first attempts follow no guard and track no fact. When the player of an attempt gets through, his route shows
//! what to try next: follow a guard whom he passed, track a fact that he used, or make the cells smaller. Nothing here
//! can make a proof wrong.

use ghostrun_world::geometry::Rect;
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::{Fact, World};
use ghostrun_world::patrol::FOREVER;

use super::abstraction::Abstraction;
use super::agenda::Candidate;
use super::attempt::Counterexample;
use super::cell_map::Rigour;
use super::flood::Gain;
use super::layer::Act;
use super::model::Model;
use super::routine::Routine;
use super::suspects::{obstruction, suspects};
use super::waypoint::Tightness;
use crate::effort::Effort;
use crate::tuning;

/// Where the searches are stuck.
#[derive(Clone, Default, PartialEq)]
pub struct Hint {
    /// The guards who watch the way on, the most watchful first.
    pub guards: Vec<SensorId>,
    /// What the searches are trying to do, or else what they did last and cannot get away from.
    pub fact: Option<Fact>,
}

/// The first candidates: the level with no guards, with only what they always watch, and with all their first laps.
pub fn first(world: &World) -> Vec<Candidate> {
    let has_limit = world.rules().time_limit.is_some();
    let (root, unlikely) = (root(world), tuning::PROOF_DOUBT_OF_OUTLASTING);
    let everyone = Abstraction { is_straight: true, ..root.following(moving_guards(world)) };
    let first = [
        (Abstraction { is_straight: has_limit, ..Abstraction::default() }, 0.1),
        (root, 0.5),
        (timeless(world), if has_limit { unlikely } else { 1.0 }),
        (everyone, if has_limit { 2.0 } else { unlikely }),
    ];
    first
        .map(|(abstraction, doubt)| Candidate::first(world, abstraction, tuning::PROOF_MIN_WORK, doubt))
        .into()
}

/// The candidates that `hint` suggests. Each follows one more of its guards than the one before.
pub fn hinted(world: &World, hint: &Hint) -> Vec<Candidate> {
    let victim = hint.fact.and_then(Fact::down);
    // A guard who can be lured away is of no use to a proof once the player has come near him.
    let others =
        hint.guards.iter().copied().filter(|&it| Some(it) != victim && !world.may_lure_by_a_throw(it));
    let guards =
        victim.into_iter().chain(others).filter(|&it| world.sensor(it).timeline.fixed_pose().is_none());
    let (mut abstraction, mut doubt) = (root(world).tracking(hint.fact), 1.0);
    let candidates = guards.take(tuning::PROOF_GUARDS_IN_A_HINT).map(|guard| {
        (abstraction, doubt) = (abstraction.following([guard]), doubt * tuning::PROOF_DOUBT_OF_WIDENING);
        Candidate::first(world, abstraction.clone(), 2.0 * tuning::PROOF_MIN_WORK, doubt)
    });
    candidates.collect()
}

/// An attempt that has failed.
pub struct Failure<'a, 'w> {
    /// Its `work` is what the attempt really took, and its `near_misses` include this one.
    pub candidate: Candidate,
    pub model: &'a Model<'w>,
    pub found: &'a Counterexample,
    /// Whether the attempt before, with larger cells, was a near miss and this one is not.
    pub ends_near_misses: bool,
}

impl Failure<'_, '_> {
    /// Whether the attempt followed no guard, in a level that has sentries. Whatever else such attempts could prove, they
    /// prove with the sentries too.
    pub fn is_outdone(&self) -> bool {
        let Candidate { abstraction, near_misses, .. } = &self.candidate;
        abstraction.watchers.count() == 0 && *near_misses == 0 && root(self.model.world).watchers.count() > 0
    }

    /// The next attempt with the same abstraction, if a finer one could differ. `has_coarse_cells` tells whether a finer
    /// resolution would divide some cell.
    pub fn finer(&self, has_coarse_cells: bool) -> Option<Candidate> {
        let (failed, model, found) = (&self.candidate, self.model, self.found);
        let has_bins = model.clocks[0].dials() > 1;
        let skips_first_laps = model.clocks[0].period.is_some() && model.clocks[0].static_from == 0.0;
        let has_leaps = found.routes().flatten().any(|point| point.tightness == Tightness::Leap);
        let can_shrink =
            failed.resolution.finest > tuning::PROOF_MIN_CELL_SIZE * model.world.bounds().size().length();
        let is_all_tight = model.clocks.iter().all(|clock| clock.hands.is_empty())
            || found.routes().flatten().all(|point| point.tightness == Tightness::Loose);
        (can_shrink
            && (has_coarse_cells
                || has_bins
                || has_leaps
                || skips_first_laps
                || failed.abstraction.is_straight))
            .then(|| Candidate {
                resolution: failed.resolution.along(found.routes(), is_all_tight),
                work: failed.work * if has_bins { 4.0 } else { 2.0 },
                doubt: failed.doubt
                    * if found.rigour == Rigour::Certain { 1.0 } else { tuning::PROOF_DOUBT_OF_FINER_CELLS },
                is_a_long_shot: self.has_time_to_spare(),
                ..failed.clone()
            })
    }

    /// Whether the player escaped every look by far more than small cells could take from him.
    fn has_time_to_spare(&self) -> bool {
        let (model, found) = (self.model, self.found);
        let has_other_limits = model.abstraction.tracked.down().count() > 0
            || model.routines.iter().any(|routine| !routine.senses.metered.is_empty());
        let least = found.routes().flatten().map(|point| point.to_spare).fold(f64::INFINITY, f64::min);
        found.rigour == Rigour::Likely
            && !has_other_limits
            && model.abstraction.followed.count() > 0
            && least > tuning::PROOF_CELLS_TO_SPARE * model.resolution.finest
    }

    /// The first attempts with the abstractions that pay attention to one more thing.
    pub async fn wider(&self, effort: &mut Effort<'_>) -> Vec<Candidate> {
        let (guards, facts) = (self.with_more_guards(effort).await, self.with_more_facts(effort));
        let Candidate { work, doubt, .. } = self.candidate;
        let first = |(abstraction, own_doubt): (Abstraction, f64)| {
            Candidate::first(
                self.model.world,
                abstraction,
                work,
                doubt * own_doubt * tuning::PROOF_DOUBT_OF_WIDENING,
            )
        };
        // Guards who all but stop the player need only a little help, and with larger cells that would not show.
        let helped =
            guards.iter().filter(|_| self.ends_near_misses).map(|(abstraction, own_doubt)| Candidate {
                abstraction: abstraction.clone(),
                work: work * if abstraction.is_straight { 1.0 } else { 2.0 },
                doubt: *own_doubt,
                ..self.candidate.clone()
            });
        let helped: Vec<_> = helped.collect();
        guards.into_iter().chain(facts).map(first).chain(helped).collect()
    }

    /// Each abstraction comes with a factor on its doubt, here and in `with_more_facts`.
    async fn with_more_guards(&self, effort: &mut Effort<'_>) -> Vec<(Abstraction, f64)> {
        let (model, world, abstraction) = (self.model, self.model.world, &self.model.abstraction);
        let suspects = suspects(model, self.found, effort).await;
        // A clock that runs straight on needs no bins, so it can follow many guards for little more than one.
        if abstraction.is_straight {
            let counts =
                (0..usize::BITS).map(|power| 1 << (2 * power)).take_while(|&it| it / 4 < suspects.len());
            let first = |count: usize| suspects.iter().take(count).map(|suspect| suspect.guard);
            return counts.map(|count| (abstraction.following(first(count)), 1.0)).collect();
        }
        let lap = |guard: SensorId| world.sensor(guard).timeline.period();
        // Neither do guards with equal laps need more bins than one.
        let peers =
            suspects.first().map(|first| moving_guards(world).filter(|&it| lap(it) == lap(first.guard)));
        let peers = peers.map(|guards| (abstraction.following(guards), 1.5));
        let wider = suspects.into_iter().zip(1..).map(|(suspect, rank)| {
            let doubt = f64::from(rank).powf(tuning::PROOF_DOUBT_OF_RANK)
                * if suspect.is_a_stranger { tuning::PROOF_DOUBT_OF_STRANGERS } else { 1.0 };
            // What the player fetches from under this guard's eyes, he must also get away with.
            let mut items = self.found.gains.iter().filter(|gain| model.is_a_required_item(gain.fact));
            let watched =
                items.find(|gain| obstruction(world, suspect.guard, gain.site(world), effort) > 0.0);
            (abstraction.following([suspect.guard]).tracking(watched.map(|gain| gain.fact)), doubt)
        });
        wider.chain(peers).collect()
    }

    fn with_more_facts(&self, effort: &mut Effort<'_>) -> Vec<(Abstraction, f64)> {
        let (telling, idle): (Vec<_>, Vec<_>) =
            self.found.gains.iter().partition(|gain| is_telling(self.model, gain, effort));
        let tracking = |gains: &[&Gain]| self.model.abstraction.tracking(gains.iter().map(|gain| gain.fact));
        let each = telling.chunks(1).map(|gain| (tracking(gain), (telling.len() as f64).sqrt()));
        let all = (telling.len() > 1).then(|| (tracking(&telling), telling.len() as f64));
        let doubt_of_idle = tuning::PROOF_DOUBT_OF_IDLE_FACT * idle.len() as f64;
        each.chain(all).chain(idle.chunks(1).map(|gain| (tracking(gain), doubt_of_idle))).collect()
    }
}

/// The abstraction that the others grow from. Its time runs straight on if the level has a time limit.
fn root(world: &World) -> Abstraction {
    Abstraction { is_straight: world.rules().time_limit.is_some(), ..timeless(world) }
}

/// The abstraction in which guards count only where they never look away. With an endless margin, that is wherever
/// they ever look.
pub fn timeless(world: &World) -> Abstraction {
    let has_noisy_floors = !world.occluders().noisy_floors.is_empty();
    let is_sentry = |guard| {
        Routine::steady(world, guard).is_some() || has_noisy_floors && world.sensor(guard).traits.hears
    };
    let watchers = world.sensors().ids().filter(|&guard| is_sentry(guard)).collect();
    Abstraction { watchers, ..Abstraction::default() }
        .following(moving_guards(world).filter(|_| world.assumptions().margin >= FOREVER))
}

/// The guards and lasers that ever move, turn or blink.
pub fn moving_guards(world: &World) -> impl Iterator<Item = SensorId> {
    world.sensors().ids().filter(|&guard| world.sensor(guard).timeline.fixed_pose().is_none())
}

/// Whether it may well matter when or where the player brings about the fact of `gain`.
fn is_telling(model: &Model<'_>, gain: &Gain, effort: &mut Effort<'_>) -> bool {
    let (world, rules) = (model.world, model.world.rules());
    let around = Rect::around(gain.site(world), model.resolution.finest);
    let is_watched = model.routines_sensing(around).any(|index| {
        let routine = &model.routines[index];
        let is_seen = model.abstraction.followed.contains(routine.guard)
            && obstruction(world, routine.guard, gain.site(world), effort) > 0.0;
        gain.fact != Fact::Down(routine.guard) && (is_seen || !routine.senses.metered.is_empty())
    });
    let is_costly = match gain.act {
        Act::Strike(_) => rules.leaves_bodies() || model.max_takedowns() < model.guards.count(),
        Act::Shoot(_) => model.max_takedowns() < model.guards.count(),
        Act::Fight(_) => true,
        Act::Use(device) => world.device(device).is_a_distraction(),
        _ => false,
    };
    is_watched || is_costly || model.abstraction.is_straight || world.devices().passages().next().is_some()
}
