//! An analysis in plain sentences.

use ghostrun_solve::Verdict;
use ghostrun_world::model::World;
use ghostrun_world::text::{count, listed, quoted, rough};
use ghostrun_world::{Detection, Level};

use crate::draws::has_random_patrols;
use crate::hairline::hair;
use crate::report::Analysis;
use crate::timing::reason_for_timing;

impl Analysis {
    /// The verdict, as one sentence.
    #[doc(hidden)]
    pub fn headline(&self) -> String {
        let reason = self.reason.as_deref().unwrap_or_default();
        match self.verdict {
            Verdict::Solved if self.detection == Some(Detection::Glimpsed) => {
                "This level can be beaten, but no plan was found that is never glimpsed.".into()
            }
            Verdict::Solved if self.detection == Some(Detection::Fought) => {
                "This level can be beaten, but no plan was found without a fight.".into()
            }
            Verdict::Solved => "This level can be beaten unseen.".into(),
            Verdict::Impossible => format!("This level cannot be beaten: {reason}."),
            Verdict::Unknown => format!("No plan was found, and none was ruled out: {reason}."),
        }
    }
}

pub fn of(level: &Level, report: &Analysis) -> Vec<String> {
    let details = &report.details;
    let hairline = (details.hairline == Some(true)).then(|| {
        let hair = hair(level);
        let time = rough(hair / level.def().player.speed);
        format!("It takes a hairline trick: no plan has {} units and {time} s to spare.", rough(hair))
    });
    let idle = details.idle_guards.as_ref().filter(|idle| !idle.is_empty()).map(|idle| {
        let who = if idle.len() == 1 { guards(idle) } else { format!("any one of {}", guards(idle)) };
        format!(
            "Removing {who} would not make the level 3% faster, add 15% to its margin or save a take-down."
        )
    });
    let routes = details.route_groups.first().filter(|_| details.route_groups.len() > 1).map(|group| {
        let name = &group.typical.name;
        format!(
            "Of {} varied routes, {} go the commonest way: {}{}.",
            details.route_count,
            percent(group.share),
            name[..1].to_lowercase(),
            &name[1..]
        )
    });
    let ground = details.ground.as_ref().filter(|_| !level.def().guards.is_empty()).map(|ground| {
        let (watched, unseen) = (percent(ground.mean_watched), percent(ground.never_seen_share));
        let world = World::of(level);
        let conditions = [
            (!world.terrain().doors().is_empty()).then_some("the doors shut"),
            world.sensors().guard_ids().any(|guard| world.may_be_lured(guard)).then_some("no guard lured"),
        ];
        let opening = match listed(conditions.into_iter().flatten().map(String::from)) {
            none if none.is_empty() => "The".into(),
            conditions => format!("With {conditions}, the"),
        };
        format!("{opening} average spot is watched {watched} of the time, and {unseen} of the ground is never seen.")
    });
    let recorded = (!details.recorded_routes.is_empty()).then(|| {
        let seen = details
            .recorded_routes
            .iter()
            .filter(|it| it.tightest.as_ref().is_some_and(|it| it.margin == 0.0));
        format!(
            "The player is seen on {} of {}.",
            seen.count(),
            count(details.recorded_routes.len(), "recorded route")
        )
    });
    let cut_short =
        (!details.complete).then(|| "The budget ran out before every question was settled.".into());
    let sentences = [
        details.random_patrols.as_ref().map(|it| it.sentence()),
        has_random_patrols(level).then(|| {
            format!(
                "The verdict and all other findings are for a patrol_seed of {}.",
                level.def().rules.patrol_seed
            )
        }),
        hairline,
        takedowns(report),
        required(level, report),
        order(report),
        pace(report),
        details.approaches.iter().map(|it| it.sentence()).reduce(|first, next| format!("{first} {next}")),
        margin(level, report),
        idle,
        routes,
        ground,
        recorded,
        cut_short,
    ];
    sentences.into_iter().flatten().collect()
}

fn takedowns(report: &Analysis) -> Option<String> {
    let fewest = count(report.fewest_takedowns?, "take-down");
    Some(match (report.ghostable, report.proved.fewest_takedowns) {
        (Some(true), _) => "It can be ghosted: no guard need be taken down.".into(),
        (Some(false), _) if report.fewest_takedowns == Some(0) => {
            "It cannot be ghosted, but fights can stand in for take-downs.".into()
        }
        (None, _) if report.fewest_takedowns == Some(0) => {
            "The best plan found has a fight. A way with none is not ruled out.".into()
        }
        (_, true) => format!("It cannot be ghosted: it takes at least {fewest}."),
        (Some(false), false) => {
            format!("It cannot be ghosted. The best plan found has {fewest}, but fewer are not ruled out.")
        }
        (None, false) => format!("The best plan found has {fewest}. A way with none is not ruled out."),
    })
}

fn required(level: &Level, report: &Analysis) -> Option<String> {
    let (sure, perhaps) = (&report.details.surely_required, &report.details.perhaps_required);
    let sentences = [
        (!sure.is_empty()).then(|| match level.def().rules.combat {
            Some(_) => format!("Every plan takes down or fights {}.", guards(sure)),
            None => format!("Every plan takes down {}.", guards(sure)),
        }),
        (!perhaps.is_empty())
            .then(|| format!("No plan was found that spares {}, but one is not ruled out.", guards(perhaps))),
        (report.ghostable == Some(false) && report.required_takedowns == Some(Vec::new()))
            .then(|| "No one guard must go down, so the player has a choice.".into()),
    ];
    sentences.into_iter().flatten().reduce(|first, second| format!("{first} {second}"))
}

fn order(report: &Analysis) -> Option<String> {
    let pairs = &report.details.takedown_order;
    let is_a_chain = pairs.len() > 1 && pairs.windows(2).all(|it| it[0][1] == it[1][0]);
    let order = match is_a_chain {
        true => {
            listed([&pairs[0][0]].into_iter().chain(pairs.iter().map(|[_, next]| next)).map(|id| quoted(id)))
                + " go down in that order"
        }
        false => listed(
            pairs.iter().map(|[first, second]| format!("{} goes before {}", quoted(first), quoted(second))),
        ),
    };
    (!pairs.is_empty()).then(|| format!("In every plan, {order}."))
}

fn pace(report: &Analysis) -> Option<String> {
    let time = rough(report.fastest?);
    Some(match report.proved.fastest {
        true => format!("The fastest plan takes {time} s, proved to within 3%."),
        false => format!("The fastest plan found takes {time} s."),
    })
}

fn margin(level: &Level, report: &Analysis) -> Option<String> {
    report.detection.filter(|&it| it == Detection::Unseen)?;
    let route = report.details.plans.most_forgiving.as_ref()?;
    let Some(margin) = report.margin else {
        let fact = "one plan keeps to ground that no guard who is still up ever sees";
        return Some(match reason_for_timing(level, &route.plan) {
            Some(reason) => {
                format!("{}. That plan may still need close timing, since {reason}.", capitalised(fact))
            }
            None if level.def().rules.time_limit.is_some() || has_random_patrols(level) => {
                capitalised(fact) + "."
            }
            None => format!("Timing does not matter: {fact}."),
        });
    };
    let (found, quality) = if report.proved.margin { ("", ", proved to within 15%") } else { (" found", "") };
    let moment = route.tightest.as_ref().map_or(String::new(), |it| {
        format!(" It is tightest at {} s, with {}.", rough(it.t), it.sensor(level))
    });
    Some(format!("The most forgiving plan{found} has a margin of {} s{quality}.{moment}", rough(margin)))
}

pub(crate) fn guards(ids: &[String]) -> String {
    format!("{} {}", if ids.len() == 1 { "guard" } else { "guards" }, listed(ids.iter().map(|id| quoted(id))))
}

fn capitalised(words: &str) -> String {
    words[..1].to_uppercase() + &words[1..]
}

pub(crate) fn percent(share: f64) -> String {
    match 100.0 * share {
        percent if percent > 0.0 && percent < 1.0 => "under 1%".into(),
        percent if percent > 99.0 && percent < 100.0 => "over 99%".into(),
        percent => format!("{percent:.0}%"),
    }
}
