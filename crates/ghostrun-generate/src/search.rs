//! Trying layouts and guards until a level meets its challenge.

use ghostrun_analyze::inquiry::{Answer, ENDLESS, Inquiry};
use ghostrun_analyze::rating::{Rating, frugal, margin_of};
use ghostrun_solve::Objective;
use ghostrun_world::model::World;
use ghostrun_world::rng::Rng;
use ghostrun_world::{Level, Plan, verify};

use crate::challenge::{Challenge, Generated, Proved, TOLERANCE};
use crate::dungeon::{Architect, Dungeon, PLAYER_SPEED};
use crate::error::GenerateError;
use crate::guards::{Guarded, SIGHT, Scale, guard};
use crate::recipe::Recipe;
use crate::routes::different_routes;

const MOST_ATTEMPTS: usize = 16;
const ATTEMPTS_AT_PRECISION: usize = 6;
/// How far the next attempt may aim off, after those that missed.
const MOST_CORRECTION: f64 = 0.15;
/// To save take-downs that the challenge says nothing of, a plan gives up no more of the best margin than leaves this share.
const LEAST_SHARE_OF_THE_MARGIN: f64 = 0.3;
/// For a layout whose prefabs bring guards, in slices for each room.
const WORK_FOR_A_FIRST_PLAN: f64 = 200.0;

/// A dungeon with guards, and the plan that proves it beatable. The same settings and `seed` give the same level.
pub fn generate(dungeon: &Dungeon, challenge: &Challenge, seed: u64) -> Result<Generated, GenerateError> {
    let architect = Architect::new(dungeon)?;
    challenge.check()?;
    if challenge.min_routes > 1 && (dungeon.loops == 0.0 || dungeon.rooms < 3) {
        return Err(GenerateError::new(
            "a dungeon with no loop has only one route",
            "allow loops, and at least three rooms",
        ));
    }
    let scale =
        Scale { pace: f64::from(dungeon.door_width()) / 2.0, second: f64::from(dungeon.door_width()) / 2.0 };
    search(challenge, seed, scale, |recipe, rng, inquiry| {
        let level = architect.build(recipe.takedowns.div_ceil(2), seed, rng)?;
        let plan = inquiry.ask(&level, Objective::Any, WORK_FOR_A_FIRST_PLAN * dungeon.rooms as f64).plan();
        Ok(plan.map(|plan| with_fewest_takedowns(&level, plan, inquiry)).map(|plan| (level, plan)))
    })
}

/// `level` with more guards. It keeps those that it has, its shapes and its rules.
pub fn add_guards(level: &Level, challenge: &Challenge, seed: u64) -> Result<Generated, GenerateError> {
    challenge.check()?;
    let can_take_down = level.def().rules.takedown_radius > 0.0;
    if challenge.least_takedowns() > 0 && !can_take_down && level.def().player.weapons.is_empty() {
        return Err(GenerateError::new("the level's rules forbid take-downs", "give it a takedown_radius"));
    }
    let mut first = None;
    search(challenge, seed, scale_of(level), |_, _, inquiry| {
        let ask = || match inquiry.ask(level, Objective::Any, UNLIMITED_WORK) {
            Answer::Plan(plan, _) => Answer::Plan(with_fewest_takedowns(level, plan, inquiry), None),
            other => other,
        };
        match first.get_or_insert_with(ask) {
            Answer::Impossible(proof) => Err(GenerateError::new(
                format!("the level cannot be beaten as it is: {}", proof.reason),
                "`ghostrun analyze` shows why",
            )),
            answer => Ok(answer.clone().plan().map(|plan| (level.clone(), plan))),
        }
    })
}

/// New guards see as far as the level's own. If it has none, they see about across a room.
fn scale_of(level: &Level) -> Scale {
    let (world, area) = (World::of(level), World::of(level).bounds().size().element_product());
    let mut ranges =
        Vec::from_iter(world.sensors().guards().map(|guard| guard.main.cone.range).filter(|&it| it > 0.0));
    ranges.sort_by(f64::total_cmp);
    let by_walls = 3.0 * (area / world.terrain().solid().edge_count().max(1) as f64).sqrt();
    let usual = (area.sqrt() / 4.0).min(by_walls.max(20.0 * world.player().radius));
    let pace = ranges.get(ranges.len() / 2).map_or(usual, |it| it.min(area.sqrt() / 3.0)) / SIGHT;
    Scale { pace, second: pace * PLAYER_SPEED / world.player().speed }
}

/// `ground` gives a level to put guards in and a plan that beats it, or none if that one will not do.
fn search(
    challenge: &Challenge,
    seed: u64,
    scale: Scale,
    mut ground: impl FnMut(Recipe, &mut Rng, &Inquiry<'_>) -> Result<Option<(Level, Plan)>, GenerateError>,
) -> Result<Generated, GenerateError> {
    let inquiry = Inquiry::new(challenge.budget, 1.0, &|_| {});
    let (mut rng, mut correction, mut best) = (Rng::new(seed), 0.0, None::<(f64, Generated)>);
    for attempt in (0..MOST_ATTEMPTS).take_while(|_| inquiry.has_time()) {
        let recipe = Recipe::new(challenge, correction, &mut rng);
        let (base, plan) = match ground(recipe, &mut rng, &inquiry) {
            Ok(Some(found)) => found,
            Err(error) if best.is_none() => return Err(error),
            _ => continue,
        };
        let guarded = match challenge.adds_guards {
            true => guard(&base, plan, scale, (challenge, recipe), &mut rng, &inquiry),
            false => {
                let is_wanted = challenge.needs_a_rating();
                let rating = is_wanted.then(|| Rating::of(&base, &plan, f64::INFINITY, &inquiry)).flatten();
                Guarded { rating, level: base, plan }
            }
        };
        let Some(mut made) = judged(guarded, challenge, scale, &inquiry) else { continue };
        let badness = made.misses.len() as f64 + challenge.error(made.difficulty);
        made.misses.extend(challenge.miss_in_difficulty(made.difficulty));
        correction += made.difficulty.map_or(0.0, |it| recipe.difficulty - it) / 2.0;
        correction = correction.clamp(-MOST_CORRECTION, MOST_CORRECTION);
        if best.as_ref().is_none_or(|it| badness < it.0) {
            best = Some((badness, made));
        }
        let enough = if attempt < ATTEMPTS_AT_PRECISION { challenge.precision } else { TOLERANCE };
        if best.as_ref().is_some_and(|it| it.0 <= enough) {
            break;
        }
    }
    let (_, mut made) = best.ok_or(GenerateError::Unproved)?;
    // It may then not be the level that its seed stands for.
    made.misses.extend(inquiry.is_cut_short().then(|| "the budget ran out".into()));
    Ok(made)
}

/// With all its misses but that of difficulty.
fn judged(
    Guarded { level, plan, mut rating }: Guarded,
    challenge: &Challenge,
    scale: Scale,
    inquiry: &Inquiry<'_>,
) -> Option<Generated> {
    let mut proved = Proved::default();
    if let Some(rating) = rating.as_mut().filter(|_| challenge.asks_about_takedowns()) {
        (proved.ghostable, proved.required) = rating.takedowns(&level, inquiry);
    }
    let difficulty = rating.as_ref().map(|it| (it.parts.total() * 100.0).round() / 100.0);
    let model = rating.and_then(|rating| {
        let fair =
            if challenge.asks_about_takedowns() { 0.0 } else { LEAST_SHARE_OF_THE_MARGIN * rating.margin };
        rating.model_plan(&level, challenge.min_margin.max(fair), inquiry)
    });
    let plan = model.unwrap_or(plan);
    verify(&level, &plan).ok()?;
    let margin = margin_of(&level, &plan);
    let routes = different_routes(&level, &plan, challenge.min_routes, scale, inquiry);
    let mut made = Generated { level, plan, margin, difficulty, routes, misses: Vec::new() };
    made.misses = challenge.misses_in_kind(&made, &proved);
    Some(made)
}
