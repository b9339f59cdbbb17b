//! Chooses which attempts to make, by counterexample-guided abstraction refinement (Edmund Clarke, Orna Grumberg,
//! Somesh Jha, Yuan Lu and Helmut Veith, 2000).
//!
//! The first attempts follow no guard and track no fact. When the player of an attempt gets through, his route shows
//! what to try next: follow a guard whom he passed, track a fact that he used, or make the cells smaller. These
//! candidates wait in one queue, and the one that promises most for its cost goes first. Nothing here can make a proof
//! wrong.

use ghostrun_world::geometry::{Rect, Segment, Span, Vec2};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::{Fact, World};
use ghostrun_world::patrol::FOREVER;
use ghostrun_world::visibility::{ConvexArea, Track};
use rustc_hash::{FxHashMap, FxHashSet};

use super::abstraction::Abstraction;
use super::attempt::Counterexample;
use super::cell_map::Rigour;
use super::flood::Gain;
use super::layer::Act;
use super::model::Model;
use super::resolution::Resolution;
use super::routine::Routine;
use crate::effort::Effort;
use crate::tuning;

/// An attempt that has not been made yet.
#[derive(Clone)]
pub struct Candidate {
    pub abstraction: Abstraction,
    pub resolution: Resolution,
    /// The work that the attempt is expected to take.
    pub work: f64,
    /// How unlikely it is to succeed. The queue is ordered by this times the work.
    pub doubt: f64,
    /// Whether a likely flood with this abstraction has missed the goal, in the attempt before.
    pub is_promising: bool,
}

/// Where the searches are stuck.
#[derive(Clone, Default, PartialEq)]
pub struct Hint {
    /// The guards who watch the way on, the most watchful first.
    pub guards: Vec<SensorId>,
    /// What the searches did last, and what they are trying to do.
    pub facts: Vec<Fact>,
}

impl Candidate {
    /// The first attempt with `abstraction`.
    fn first(world: &World, abstraction: Abstraction, work: f64, doubt: f64) -> Self {
        let diagonal = world.bounds().size().length();
        let ranges = abstraction.followed.iter().map(|guard| world.sensor(guard).range);
        let detail = ranges.reduce(f64::max).map_or(diagonal, |range| range / tuning::PROOF_CELLS_PER_RANGE);
        let size = (tuning::PROOF_FIRST_RESOLUTION * diagonal).min(detail.max(1e-4 * diagonal));
        Self { abstraction, resolution: Resolution::uniform(size), work, doubt, is_promising: false }
    }
}

/// The queue of candidates.
pub struct Refinement<'w> {
    world: &'w World,
    queue: Vec<Candidate>,
    /// The abstractions that have been tried.
    tried: FxHashSet<Abstraction>,
    /// The last hint, and the abstractions that it suggests.
    hint: (Hint, Vec<Abstraction>),
    /// The abstraction in which no guard is followed.
    root: Abstraction,
}

impl<'w> Refinement<'w> {
    /// The first candidates: the level with no guards, and the level with only what its guards always watch.
    pub fn new(world: &'w World) -> Self {
        let has_limit = world.rules().time_limit.is_some();
        let bare = Abstraction { is_straight: has_limit, ..Abstraction::default() };
        let root = timeless(world);
        let everyone = Abstraction { is_straight: true, ..root.following(moving_guards(world)) };
        let first = [
            (bare, 0.1),
            (Abstraction { is_straight: has_limit, ..root.clone() }, 0.5),
            (root.clone(), 1.0),
            (everyone, if has_limit { 2.0 } else { tuning::PROOF_DOUBT_OF_OUTLASTING }),
        ];
        let work = tuning::PROOF_MIN_WORK;
        let queue =
            first.map(|(abstraction, doubt)| Candidate::first(world, abstraction, work, doubt)).into();
        Self { world, queue, tried: FxHashSet::default(), hint: Default::default(), root }
    }

    /// Favours the abstractions that `hint` suggests, in place of those of the last hint.
    pub fn take_hint(&mut self, hint: Hint) {
        if hint == self.hint.0 {
            return;
        }
        let moving = moving_guards(self.world).collect::<Vec<_>>();
        let guards =
            hint.guards.iter().filter(|guard| moving.contains(guard)).take(tuning::PROOF_GUARDS_IN_A_HINT);
        let (mut suggested, mut following) = (Vec::new(), self.root.clone());
        for &guard in guards {
            following = following.following([guard]);
            suggested
                .extend(hint.facts.iter().map(|&fact| following.tracking([fact])).chain([following.clone()]));
        }
        for abstraction in suggested.iter().filter(|it| !self.tried.contains(it)) {
            let (size, work) = (abstraction.followed.count() as f64, 2.0 * tuning::PROOF_MIN_WORK);
            self.queue.push(Candidate::first(
                self.world,
                abstraction.clone(),
                work,
                tuning::PROOF_DOUBT_OF_WIDENING.powf(size),
            ));
        }
        self.hint = (hint, suggested);
    }

    /// Takes the best candidate from the queue.
    pub fn next(&mut self) -> Option<Candidate> {
        let cost = |it: &Candidate| {
            let is_hinted = !it.is_promising && self.hint.1.contains(&it.abstraction);
            it.work * it.doubt * if is_hinted { tuning::PROOF_DOUBT_OF_A_HINT } else { 1.0 }
        };
        let (best, _) = self.queue.iter().map(cost).enumerate().min_by(|a, b| a.1.total_cmp(&b.1))?;
        let candidate = self.queue.remove(best);
        self.queue.retain(|other| other.abstraction != candidate.abstraction);
        self.tried.insert(candidate.abstraction.clone());
        Some(candidate)
    }

    /// Queues `candidate` again, because it needs more than the `work` that it has had.
    pub fn postpone(&mut self, candidate: Candidate, work: f64) {
        self.queue.push(Candidate { work: 2.0 * work, ..candidate });
    }

    /// Queues what might succeed where `failed` did not. That attempt took this much `work`.
    pub async fn learn(
        &mut self,
        (failed, model): (&Candidate, &Model<'_>),
        found: &Counterexample,
        (work, is_refinable): (f64, bool),
        effort: &mut Effort<'_>,
    ) {
        let work = work.max(tuning::PROOF_MIN_WORK);
        let is_promising = found.rigour == Rigour::Certain;
        let doubt = if is_promising { tuning::PROOF_DOUBT_OF_PROMISE } else { failed.doubt.max(1.0) };
        let world = self.world;
        // Whatever finer cells could prove with no guards, they prove with the sentries too.
        if failed.abstraction.watchers.count() == 0 && self.root.watchers.count() > 0 && !is_promising {
            return;
        }
        let has_bins = model.clocks[0].dials() > 1;
        let can_shrink =
            failed.resolution.finest > tuning::PROOF_MIN_CELL_SIZE * world.bounds().size().length();
        if (is_refinable || has_bins || failed.abstraction.is_straight) && can_shrink {
            let is_near_something = |at: Vec2| {
                let around = Rect::around(at + ConvexArea::origin(world), failed.resolution.finest);
                model.routines_sensing(around).next().is_some() || failed.abstraction.followed.count() == 0
            };
            let resolution = failed.resolution.along(found.routes(), is_near_something);
            let growth = if has_bins { 3.0 } else { 1.5 };
            let doubt = if is_promising { doubt } else { doubt * tuning::PROOF_DOUBT_OF_FINER_CELLS };
            self.queue.push(Candidate {
                resolution,
                work: growth * work,
                doubt,
                is_promising,
                ..failed.clone()
            });
        }
        let mut wider = Vec::new();
        let guards = obstructive_guards(model, found, effort).await;
        for (rank, guard) in guards.into_iter().enumerate() {
            let doubt = (1.0 + rank as f64).powf(tuning::PROOF_DOUBT_OF_RANK);
            // What the player fetches from under this guard's eyes, he must also get away with.
            let is_watched = |gain: &&Gain| {
                matches!(gain.act, Act::Use(_)) && obstruction(world, guard, gain.site(world), effort) > 0.0
            };
            let watched = found
                .gains
                .iter()
                .filter(is_watched)
                .map(|gain| gain.fact)
                .filter(|it| is_required(world, *it));
            wider.push((failed.abstraction.following([guard]).tracking(watched.take(1)), doubt));
        }
        let (telling, others): (Vec<_>, Vec<_>) =
            found.gains.iter().partition(|gain| is_telling(model, gain));
        let tracking = |gains: &[&Gain]| failed.abstraction.tracking(gains.iter().map(|gain| gain.fact));
        wider.extend(telling.chunks(1).map(|gain| (tracking(gain), (telling.len() as f64).sqrt())));
        wider.extend((telling.len() > 1).then(|| (tracking(&telling), telling.len() as f64)));
        wider.extend(
            others
                .chunks(1)
                .map(|gain| (tracking(gain), tuning::PROOF_DOUBT_OF_IDLE_FACT * others.len() as f64)),
        );
        for (abstraction, own_doubt) in wider.into_iter().filter(|(it, _)| !self.tried.contains(it)) {
            let doubt = doubt.max(1.0) * own_doubt * tuning::PROOF_DOUBT_OF_WIDENING;
            self.queue.push(Candidate::first(world, abstraction, work, doubt));
        }
        if self.queue.len() > 2 * tuning::PROOF_MAX_CANDIDATES {
            self.queue.sort_by(|a, b| (a.work * a.doubt).total_cmp(&(b.work * b.doubt)));
            self.queue.truncate(tuning::PROOF_MAX_CANDIDATES);
        }
    }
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
fn is_telling(model: &Model<'_>, gain: &Gain) -> bool {
    let (world, rules) = (model.world, model.world.rules());
    let around = Rect::around(gain.site(world), model.resolution.finest);
    let is_watched = model.routines_sensing(around).any(|index| {
        let routine = &model.routines[index];
        gain.fact != Fact::Down(routine.guard)
            && (model.abstraction.followed.contains(routine.guard) || !routine.senses.metered.is_empty())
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

/// The moving guards whom `model` does not follow and who see the routes of `found`, most obstructive first.
///
/// A guard's score is about the time that the routes spend in his view, divided by how long he looks away.
async fn obstructive_guards(
    model: &Model<'_>,
    found: &Counterexample,
    effort: &mut Effort<'_>,
) -> Vec<SensorId> {
    let world = model.world;
    let spacing = model.resolution.finest.max(tuning::PROOF_SAMPLE_SPACING * world.bounds().size().length());
    let (mut squares, mut scores) = (FxHashSet::default(), FxHashMap::<SensorId, f64>::default());
    for step in found.routes().flat_map(|route| route.windows(2)).map(|ends| Segment::new(ends[0], ends[1])) {
        let count = (step.length() / spacing).ceil().max(1.0);
        for at in (0..count as u32).map(|index| step.at(f64::from(index) / count) + ConvexArea::origin(world))
        {
            if squares.insert((at / spacing).floor().to_array().map(|it| it as i64)) {
                let guards = world.sensors().near(Rect::around(at, spacing / 2.0));
                for guard in guards.filter(|&guard| !model.abstraction.followed.contains(guard)) {
                    // Even a guard who does not see this very point may see the real player's way.
                    let is_moving = world.sensor(guard).timeline.fixed_pose().is_none();
                    let least = if is_moving { f64::MIN_POSITIVE } else { 0.0 };
                    *scores.entry(guard).or_default() +=
                        (spacing * obstruction(world, guard, at, effort)).max(least);
                }
                effort.spend_and_yield(4).await;
            }
        }
    }
    // The routes might go round a guard, but they cannot avoid the places where they end.
    let ends = found.route.first().map(|&exit| exit + ConvexArea::origin(world));
    let sites = found.gains.iter().filter(|gain| !matches!(gain.act, Act::Fight(_) | Act::Throw(_)));
    for at in sites.map(|gain| gain.site(world)).chain(ends) {
        let guards = world.sensors().near(Rect::around(at, 0.0));
        for guard in guards.filter(|&guard| !model.abstraction.followed.contains(guard)) {
            let run =
                tuning::PROOF_WEIGHT_OF_SITES * world.sensor(guard).range.min(world.bounds().size().length());
            *scores.entry(guard).or_default() += run * obstruction(world, guard, at, effort);
        }
        effort.spend_and_yield(4).await;
    }
    let mut scores: Vec<_> = scores.into_iter().filter(|&(_, score)| score > 0.0).collect();
    scores.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    scores.into_iter().map(|(guard, _)| guard).collect()
}

/// One over the mean time for which `guard` looks away from `at`. It is 0 if he never looks there, or never moves.
fn obstruction(world: &World, guard: SensorId, at: Vec2, effort: &mut Effort<'_>) -> f64 {
    let timeline = &world.sensor(guard).timeline;
    let time = match timeline.period() {
        _ if timeline.fixed_pose().is_some() => return 0.0,
        0.0 => Span::new(0.0, 2.0 * timeline.prefix_end()),
        period => Span::new(timeline.prefix_end(), timeline.prefix_end() + period),
    };
    let (mut seen, mut looks, mut last) = (0.0, 0.0, f64::NEG_INFINITY);
    // A query that runs out of work only spoils the ranking.
    let _ = effort.visibility.each_sighting(guard, Track::still(at, time), &mut |span: Span| {
        (seen, looks) = (seen + span.length(), looks + f64::from(span.from > last));
        last = span.to * (1.0 + 1e-9);
    });
    looks / (1.05 * time.length() - seen).max(f64::MIN_POSITIVE)
}

fn is_required(world: &World, fact: Fact) -> bool {
    world.required_facts().any(|required| required == fact)
}
