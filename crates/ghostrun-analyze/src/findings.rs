//! Puts the answers of an analysis into plain sentences.
//!
//! Each function here writes about one topic, and returns `None` if there is nothing to say. A sentence that is not
//! proved says "found" or "not ruled out".

use ghostrun_world::model::World;
use ghostrun_world::text::{count, listed, quoted, rough};
use ghostrun_world::{Detection, Level};

use crate::every_draw::has_random_patrols;
use crate::hairline::hairline_clearance;
use crate::play_styles::StyleResult;
use crate::random_patrols::RandomPatrols;
use crate::report::Analysis;
use crate::route::Route;
use crate::timing::reason_for_timing;
use crate::wording::{named_guards, percent};

/// The findings of `report`, in the order in which they are shown.
pub fn sentences(level: &Level, report: &Analysis) -> Vec<String> {
    let findings = [
        report.stuck.as_ref().map(|stuck| stuck.sentence.clone()),
        report.stuck.as_ref().and_then(|stuck| stuck.bounds.sentence.clone()),
        report.random_patrols.as_ref().map(RandomPatrols::sentence),
        patrol_seed(level),
        hairline(level, report),
        takedown_count(report),
        required_takedowns(level, report),
        takedown_order(report),
        fastest_time(report),
        paragraph(report.approaches.iter().map(StyleResult::sentence)),
        margin(level, report),
        idle_guards(report),
        commonest_route(report),
        coverage(level, report),
        recorded_routes(report),
        (!report.complete).then(|| "The budget ran out before every question was settled.".into()),
    ];
    findings.into_iter().flatten().collect()
}

/// Joins sentences into one finding.
fn paragraph(sentences: impl IntoIterator<Item = String>) -> Option<String> {
    sentences.into_iter().reduce(|text, next| format!("{text} {next}"))
}

fn patrol_seed(level: &Level) -> Option<String> {
    let seed = level.def().rules.patrol_seed;
    has_random_patrols(level)
        .then(|| format!("The verdict and all other findings are for a patrol_seed of {seed}."))
}

fn hairline(level: &Level, report: &Analysis) -> Option<String> {
    (report.hairline == Some(true)).then(|| {
        let clearance = hairline_clearance(level);
        let time = rough(clearance / level.def().player.speed);
        format!("It takes a hairline trick: no plan has {} units and {time} s to spare.", rough(clearance))
    })
}

fn takedown_count(report: &Analysis) -> Option<String> {
    let fewest = count(report.fewest_takedowns?, "take-down");
    let needs_no_takedown = report.fewest_takedowns == Some(0);
    Some(match (report.ghostable, report.proved.fewest_takedowns) {
        (Some(true), _) => "It can be ghosted: no guard need be taken down.".into(),
        (Some(false), _) if needs_no_takedown => {
            "It cannot be ghosted, but fights can stand in for take-downs.".into()
        }
        (None, _) if needs_no_takedown => {
            "The best plan found has a fight. A way with none is not ruled out.".into()
        }
        (_, true) => format!("It cannot be ghosted: it takes at least {fewest}."),
        (Some(false), false) => {
            format!("It cannot be ghosted. The best plan found has {fewest}, but fewer are not ruled out.")
        }
        (None, false) => format!("The best plan found has {fewest}. A way with none is not ruled out."),
    })
}

fn required_takedowns(level: &Level, report: &Analysis) -> Option<String> {
    let mut sentences = Vec::new();
    if !report.surely_required.is_empty() {
        let verb = if level.def().rules.combat.is_some() { "takes down or fights" } else { "takes down" };
        sentences.push(format!("Every plan {verb} {}.", named_guards(&report.surely_required)));
    }
    if !report.perhaps_required.is_empty() {
        let guards = named_guards(&report.perhaps_required);
        sentences.push(format!("No plan was found that spares {guards}, but one is not ruled out."));
    }
    if report.ghostable == Some(false) && report.required_takedowns.as_ref().is_some_and(Vec::is_empty) {
        sentences.push("No one guard must go down, so the player has a choice.".into());
    }
    paragraph(sentences)
}

fn takedown_order(report: &Analysis) -> Option<String> {
    let pairs = &report.takedown_order;
    let [first_guard, _] = pairs.first()?;
    // In a chain, each pair starts with the guard that ends the pair before it.
    let is_a_chain = pairs.len() > 1 && pairs.windows(2).all(|adjacent| adjacent[0][1] == adjacent[1][0]);
    let order = if is_a_chain {
        let guards = std::iter::once(first_guard).chain(pairs.iter().map(|[_, next]| next));
        listed(guards.map(|id| quoted(id))) + " go down in that order"
    } else {
        listed(
            pairs.iter().map(|[first, second]| format!("{} goes before {}", quoted(first), quoted(second))),
        )
    };
    Some(format!("In every plan, {order}."))
}

fn fastest_time(report: &Analysis) -> Option<String> {
    let time = rough(report.fastest?);
    Some(if report.proved.fastest {
        format!("The fastest plan takes {time} s, proved to within 3%.")
    } else {
        format!("The fastest plan found takes {time} s.")
    })
}

fn margin(level: &Level, report: &Analysis) -> Option<String> {
    if report.detection != Some(Detection::Unseen) {
        return None;
    }
    let route = report.plans.most_forgiving.as_ref()?;
    let Some(margin) = report.margin else { return Some(unbounded_margin(level, route)) };
    let (found, precision) =
        if report.proved.margin { ("", ", proved to within 15%") } else { (" found", "") };
    let tightest = route.tightest.as_ref().map_or(String::new(), |moment| {
        format!(" It is tightest at {} s, with {}.", rough(moment.t), moment.sensor(level))
    });
    Some(format!("The most forgiving plan{found} has a margin of {} s{precision}.{tightest}", rough(margin)))
}

/// Describes a `route` that stays in areas that are never seen. Such a route may still need timing.
fn unbounded_margin(level: &Level, route: &Route) -> String {
    let fact = "plan keeps to ground that no guard who is still up ever sees";
    match reason_for_timing(level, &route.plan) {
        Some(reason) => format!("One {fact}. That plan may still need close timing, since {reason}."),
        None if level.def().rules.time_limit.is_some() || has_random_patrols(level) => format!("One {fact}."),
        None => format!("Timing does not matter: one {fact}."),
    }
}

fn idle_guards(report: &Analysis) -> Option<String> {
    let ids = report.idle_guards.as_ref().filter(|ids| !ids.is_empty())?;
    let guards = if ids.len() == 1 { named_guards(ids) } else { format!("any one of {}", named_guards(ids)) };
    Some(format!(
        "Removing {guards} would not make the level 3% faster, add 15% to its margin or save a take-down."
    ))
}

fn commonest_route(report: &Analysis) -> Option<String> {
    let [largest, _, ..] = &report.route_groups[..] else { return None };
    let (initial, rest) = largest.typical.name.split_at(1);
    Some(format!(
        "Of {} varied routes, {} go the commonest way: {}{rest}.",
        report.route_count,
        percent(largest.share),
        initial.to_lowercase(),
    ))
}

fn coverage(level: &Level, report: &Analysis) -> Option<String> {
    let maps = report.ground.as_ref().filter(|_| !level.def().guards.is_empty())?;
    let world = World::of(level);
    let mut conditions = Vec::new();
    if !world.terrain().doors().is_empty() {
        conditions.push("the doors shut".to_owned());
    }
    if world.sensors().guard_ids().any(|guard| world.may_be_lured(guard)) {
        conditions.push("no guard lured".to_owned());
    }
    let start =
        if conditions.is_empty() { "The".into() } else { format!("With {}, the", listed(conditions)) };
    Some(format!(
        "{start} average spot is watched {} of the time, and {} of the ground is never seen.",
        percent(maps.mean_watched),
        percent(maps.never_seen_share)
    ))
}

fn recorded_routes(report: &Analysis) -> Option<String> {
    let routes = &report.recorded_routes;
    let seen = routes.iter().filter(|route| route.is_seen()).count();
    (!routes.is_empty())
        .then(|| format!("The player is seen on {seen} of {}.", count(routes.len(), "recorded route")))
}
