//! The generate-and-test loop, which tries layouts and guards until a level meets its challenge.

use ghostrun_analyze::inquiry::{Answer, Inquiry, UNLIMITED_WORK};
use ghostrun_analyze::margin::margin_of;
use ghostrun_analyze::rating::{Rating, with_fewest_takedowns};
use ghostrun_solve::Objective;
use ghostrun_world::model::World;
use ghostrun_world::rng::Rng;
use ghostrun_world::{Level, Plan, verify};

use crate::builder::DungeonBuilder;
use crate::challenge::{Challenge, Generated, Proved, TOLERANCE};
use crate::dungeon::{Dungeon, PLAYER_SPEED};
use crate::error::GenerateError;
use crate::guards::{Guarded, SIGHT_RANGE, Scale, place_guards};
use crate::routes::different_routes;
use crate::targets::Targets;

const MAX_ATTEMPTS: usize = 16;
/// The first attempts must meet the challenge's `precision`. Later ones need only meet [`TOLERANCE`].
const ATTEMPTS_AT_PRECISION: usize = 6;
/// The most by which an attempt aims above or below the difficulty, to make up for earlier attempts that missed.
const MAX_CORRECTION: f64 = 0.15;
/// If the challenge says nothing about take-downs, the level's plan may trade margin for fewer take-downs, but keeps at
/// least this fraction of the best margin.
const MIN_MARGIN_FRACTION: f64 = 0.3;
/// The work limit for solving a new layout, whose prefabs may bring guards. It is in the solver's slices for each room.
const FIRST_PLAN_WORK_PER_ROOM: f64 = 200.0;

/// A dungeon with guards, and the plan that proves it beatable. The same settings and `seed` give the same level.
///
/// # Errors
///
/// [`GenerateError::Settings`] if the settings are out of range or cannot be met, and [`GenerateError::Unproved`] if
/// the budget runs out before any level is proved beatable. A beatable level that falls short of the challenge is not
/// an error: see [`Generated::misses`].
pub fn generate(dungeon: &Dungeon, challenge: &Challenge, seed: u64) -> Result<Generated, GenerateError> {
    let builder = DungeonBuilder::new(dungeon)?;
    challenge.check()?;
    if challenge.min_routes > 1 && (dungeon.loops == 0.0 || dungeon.rooms < 3) {
        return Err(GenerateError::new(
            "a dungeon with no loop has only one route",
            "allow loops, and at least three rooms",
        ));
    }
    let scale =
        Scale { pace: f64::from(dungeon.door_width()) / 2.0, second: f64::from(dungeon.door_width()) / 2.0 };
    search(challenge, seed, scale, |targets, rng, inquiry| {
        let level = builder.build(targets.takedowns.div_ceil(2), seed, rng)?;
        let plan =
            inquiry.ask(&level, Objective::Any, FIRST_PLAN_WORK_PER_ROOM * dungeon.rooms as f64).plan();
        Ok(plan.map(|plan| with_fewest_takedowns(&level, plan, inquiry)).map(|plan| (level, plan)))
    })
}

/// A copy of `level` with more guards. It keeps the level's own guards, shapes and rules.
///
/// # Errors
///
/// [`GenerateError::Settings`] if the challenge is out of range or cannot be met under the level's rules, or if the
/// level is already impossible. [`GenerateError::Unproved`] if the budget runs out before a plan is found.
pub fn add_guards(level: &Level, challenge: &Challenge, seed: u64) -> Result<Generated, GenerateError> {
    challenge.check()?;
    let can_take_down = level.def().rules.takedown_radius > 0.0;
    if challenge.min_takedowns() > 0 && !can_take_down && level.def().player.weapons.is_empty() {
        return Err(GenerateError::new("the level's rules forbid take-downs", "give it a takedown_radius"));
    }
    // Every attempt starts from the same level, so it is solved only once.
    let mut first_answer = None;
    search(challenge, seed, scale_of(level), |_, _, inquiry| {
        let ask = || match inquiry.ask(level, Objective::Any, UNLIMITED_WORK) {
            Answer::Plan(plan, _) => Answer::Plan(with_fewest_takedowns(level, plan, inquiry), None),
            other => other,
        };
        match first_answer.get_or_insert_with(ask) {
            Answer::Impossible(proof) => Err(GenerateError::new(
                format!("the level cannot be beaten as it is: {}", proof.reason),
                "`ghostrun analyze` shows why",
            )),
            answer => Ok(answer.clone().plan().map(|plan| (level.clone(), plan))),
        }
    })
}

/// The scale of new guards in a level that a user drew. They see as far as the level's median guard does. If it has
/// none, they see about across a room.
fn scale_of(level: &Level) -> Scale {
    let world = World::of(level);
    let area = World::of(level).bounds().size().element_product();
    let mut ranges = Vec::from_iter(
        world.sensors().guards().map(|guard| guard.typical_sight().cone.range).filter(|&range| range > 0.0),
    );
    ranges.sort_by(f64::total_cmp);
    let by_walls = 3.0 * (area / world.terrain().solid().edge_count().max(1) as f64).sqrt();
    let usual = (area.sqrt() / 4.0).min(by_walls.max(20.0 * world.player().radius));
    let pace = ranges.get(ranges.len() / 2).map_or(usual, |range| range.min(area.sqrt() / 3.0)) / SIGHT_RANGE;
    Scale { pace, second: pace * PLAYER_SPEED / world.player().speed }
}

/// Makes attempts until one meets the challenge, and returns the best. For each attempt, `base_level` gives a level to
/// add guards to and a plan that beats it, or `None` to skip the attempt.
fn search(
    challenge: &Challenge,
    seed: u64,
    scale: Scale,
    mut base_level: impl FnMut(Targets, &mut Rng, &Inquiry<'_>) -> Result<Option<(Level, Plan)>, GenerateError>,
) -> Result<Generated, GenerateError> {
    let inquiry = Inquiry::new(challenge.budget, 1.0, &|_| {});
    let mut rng = Rng::new(seed);
    let mut correction = 0.0;
    let mut best = None::<(f64, Generated)>;
    for attempt in (0..MAX_ATTEMPTS).take_while(|_| inquiry.has_time()) {
        let targets = Targets::new(challenge, correction, &mut rng);
        let (base, plan) = match base_level(targets, &mut rng, &inquiry) {
            Ok(Some(found)) => found,
            Err(error) if best.is_none() => return Err(error),
            _ => continue,
        };
        let guarded = match challenge.adds_guards {
            true => place_guards(&base, plan, scale, challenge, targets, &mut rng, &inquiry),
            false => {
                let is_wanted = challenge.needs_a_rating();
                let rating = is_wanted.then(|| Rating::of(&base, &plan, f64::INFINITY, &inquiry)).flatten();
                Guarded { rating, level: base, plan }
            }
        };
        let Some(mut generated) = evaluate(guarded, challenge, scale, &inquiry) else { continue };
        let badness = generated.misses.len() as f64 + challenge.difficulty_error(generated.difficulty);
        generated.misses.extend(challenge.difficulty_miss(generated.difficulty));
        correction += generated.difficulty.map_or(0.0, |measured| targets.difficulty - measured) / 2.0;
        correction = correction.clamp(-MAX_CORRECTION, MAX_CORRECTION);
        if best.as_ref().is_none_or(|&(least, _)| badness < least) {
            best = Some((badness, generated));
        }
        let enough = if attempt < ATTEMPTS_AT_PRECISION { challenge.precision } else { TOLERANCE };
        if best.as_ref().is_some_and(|&(badness, _)| badness <= enough) {
            break;
        }
    }
    let (_, mut generated) = best.ok_or(GenerateError::Unproved)?;
    // A search that was cut short may not have reached the level that its seed stands for.
    generated.misses.extend(inquiry.is_cut_short().then(|| "the budget ran out".into()));
    Ok(generated)
}

/// Chooses and verifies the level's plan, finds its routes, and lists what it misses apart from the difficulty. `None`
/// if the plan fails verification.
fn evaluate(
    Guarded { level, plan, mut rating }: Guarded,
    challenge: &Challenge,
    scale: Scale,
    inquiry: &Inquiry<'_>,
) -> Option<Generated> {
    let mut proved = Proved::default();
    if let Some(rating) = rating.as_mut().filter(|_| challenge.asks_about_takedowns()) {
        (proved.ghostable, proved.required) = rating.takedowns(&level, inquiry);
    }
    let difficulty = rating.as_ref().map(|rating| (rating.parts.total() * 100.0).round() / 100.0);
    let model = rating.and_then(|rating| {
        let min_margin =
            if challenge.asks_about_takedowns() { 0.0 } else { MIN_MARGIN_FRACTION * rating.margin };
        rating.model_plan(&level, challenge.min_margin.max(min_margin), inquiry)
    });
    let plan = model.unwrap_or(plan);
    verify(&level, &plan).ok()?;
    let margin = margin_of(&level, &plan);
    let routes = different_routes(&level, &plan, challenge.min_routes, scale, inquiry);
    let mut generated = Generated { level, plan, margin, difficulty, routes, misses: Vec::new() };
    generated.misses = challenge.other_misses(&generated, &proved);
    Some(generated)
}
