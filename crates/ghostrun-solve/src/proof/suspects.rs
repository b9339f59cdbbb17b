//! Ranks the guards who might stop the player of a counterexample, if the next attempt followed them.

use ghostrun_world::geometry::{Rect, Segment, Span, Vec2};
use ghostrun_world::ids::{IdSet, SensorId};
use ghostrun_world::model::World;
use ghostrun_world::visibility::{ConvexArea, Track};
use rustc_hash::{FxHashMap, FxHashSet};

use super::attempt::Counterexample;
use super::layer::Act;
use super::model::Model;
use crate::effort::Effort;
use crate::tuning;

/// A moving guard who is not followed, and who is near the routes of a counterexample.
pub struct Suspect {
    pub guard: SensorId,
    /// About the time that the routes spend in his view, divided by how long he looks away.
    score: f64,
    /// Whether the routes get past a followed guard at places that he does not watch. The player can then usually
    /// rest between the two, so following both shows no more than following one.
    pub is_a_stranger: bool,
}

/// The suspects of `found`, most obstructive first.
pub async fn suspects(model: &Model<'_>, found: &Counterexample, effort: &mut Effort<'_>) -> Vec<Suspect> {
    let (world, followed) = (model.world, &model.abstraction.followed);
    let mut passed = IdSet::default();
    // Each guard's score, and the followed guards who watch some of the same places.
    let mut known = FxHashMap::<SensorId, (f64, IdSet<SensorId>)>::default();
    for (at, weight) in samples(model, found) {
        let moving = world
            .sensors()
            .near(Rect::around(at, weight.unwrap_or(0.0) / 2.0))
            .filter(|&guard| world.sensor(guard).timeline.fixed_pose().is_none());
        let (watchers, others): (Vec<_>, Vec<_>) = moving
            .map(|guard| (guard, obstruction(world, guard, at, effort)))
            .partition(|&(guard, _)| followed.contains(guard));
        let watchers = watchers.iter().filter(|&&(_, amount)| amount > 0.0).map(|&(guard, _)| guard);
        watchers.clone().for_each(|guard| passed.insert(guard));
        for (guard, amount) in others {
            let (score, neighbours) = known.entry(guard).or_default();
            let range = world.sensor(guard).range.min(world.bounds().size().length());
            // Even a guard who does not see this very point may see the real player's way, so he is listed.
            *score += amount * weight.unwrap_or(tuning::PROOF_WEIGHT_OF_SITES * range);
            watchers.clone().filter(|_| amount > 0.0).for_each(|watcher| neighbours.insert(watcher));
        }
        effort.spend_and_yield(4).await;
    }
    let suspect = |(guard, (score, neighbours)): (SensorId, (f64, IdSet<SensorId>))| Suspect {
        guard,
        score,
        is_a_stranger: passed.count() > 0 && neighbours.count() == 0,
    };
    let mut suspects: Vec<_> = known.into_iter().map(suspect).collect();
    suspects.sort_by(|a, b| {
        a.is_a_stranger.cmp(&b.is_a_stranger).then(b.score.total_cmp(&a.score)).then(a.guard.cmp(&b.guard))
    });
    suspects
}

/// Points along the routes of `found`, each with the length of route that it stands for. The places where the routes
/// end have no length. A route might go round a guard, but it cannot avoid those.
fn samples(model: &Model<'_>, found: &Counterexample) -> Vec<(Vec2, Option<f64>)> {
    let (world, origin) = (model.world, ConvexArea::origin(model.world));
    let spacing = model.resolution.finest.max(tuning::PROOF_SAMPLE_SPACING * world.bounds().size().length());
    let steps =
        found.routes().flat_map(|route| route.windows(2)).map(|ends| Segment::new(ends[0].at, ends[1].at));
    let points = steps.flat_map(|step| {
        let count = (step.length() / spacing).ceil().max(1.0);
        (0..count as u32).map(move |index| step.at(f64::from(index) / count) + origin)
    });
    let mut squares = FxHashSet::default();
    let points = points.filter(|&at| squares.insert((at / spacing).floor().to_array().map(|it| it as i64)));
    let sites = found.gains.iter().filter(|gain| !matches!(gain.act, Act::Fight(_) | Act::Throw(_)));
    let ends = sites.map(|gain| gain.site(world)).chain(found.route.first().map(|exit| exit.at + origin));
    points.map(|at| (at, Some(spacing))).chain(ends.map(|at| (at, None))).collect()
}

/// One over the mean time for which `guard` looks away from `at`. It is 0 if he never looks there, or never moves.
pub fn obstruction(world: &World, guard: SensorId, at: Vec2, effort: &mut Effort<'_>) -> f64 {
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
