//! Tests of each answer that an analysis marks as proved, against brute force.
//!
//! `GHOSTRUN_SEEDS=2000 cargo test claims::` runs them on more levels.

use std::sync::LazyLock;

use ghostrun_solve::{Objective, Verdict, natural_spacing, with_safety_margins};
use ghostrun_test_support::random::Rng;
use ghostrun_test_support::{options, seeds, solve_within};
use ghostrun_world::geometry::Polygon;
use ghostrun_world::model::World;
use ghostrun_world::{Bodies, Level, LevelDef, Plan, PlanStep, review, verify};
use serde_json::Value;

use super::brute_force::{Found, search};
use super::{edited, has_finding, ids, report, small_levels};

/// A level, its analysis as JSON, and what brute force found in it.
struct Case {
    level: Level,
    report: Value,
    found: Found,
}

/// An analysis spends its whole budget on a level with no verdict, so those are left out.
static CASES: LazyLock<Vec<Case>> = LazyLock::new(|| {
    let levels = seeds(48).map(small_levels::level);
    let decided = levels.filter(|level| solve_within(level, Objective::Any, 500).verdict != Verdict::Unknown);
    let case = |level| {
        let mut report = report(&level, 0.3);
        (report["ground"], report["route_groups"]) = Default::default();
        Case { report, found: search(&level), level }
    };
    decided.map(case).collect()
});

/// Asserts that `holds` is never false, and that it is true for at least `min_cases` cases.
/// `holds` returns `None` for a case whose report makes no claim.
#[track_caller]
fn assert_always(min_cases: usize, holds: impl Fn(&Case) -> Option<bool>) {
    let mut count = 0;
    for case in CASES.iter() {
        let Some(is_true) = holds(case) else { continue };
        assert!(is_true, "{}\n{}", case.level.def().to_json(), case.report["findings"]);
        count += 1;
    }
    println!("{count} of {} levels have the claim", CASES.len());
    assert!(count >= min_cases, "only {count} levels have the claim");
}

impl Case {
    /// The answer at `key`, if the report marks it as proved.
    fn proved(&self, key: &str) -> Option<&Value> {
        (self.report["proved"][key] == true).then(|| &self.report[key])
    }

    /// One of the report's plans, if it is valid.
    fn plan(&self, name: &str) -> Option<Plan> {
        let plan = Plan::from_json(self.report["plans"][name]["plan"].to_string()).ok()?;
        verify(&self.level, &plan).is_ok().then_some(plan)
    }

    /// Whether `holds` is true of every brute-force plan and the ids of the guards who go down in it.
    fn all_plans(&self, holds: impl Fn(&Plan, &[String]) -> bool) -> bool {
        self.found.plans.iter().all(|(plan, fallen)| holds(plan, fallen))
    }

    /// Whether brute force or the solver finds a plan once `edit` is applied to the level.
    fn is_solvable_if(&self, edit: impl FnOnce(&mut LevelDef)) -> bool {
        let level = edited(&self.level, edit);
        !search(&level).plans.is_empty() || solve_within(&level, Objective::Any, 10_000).plan.is_some()
    }

    /// Whether brute force finds no plan once `edit` is applied to the level.
    fn has_no_plan_if(&self, edit: impl FnOnce(&mut LevelDef)) -> bool {
        search(&edited(&self.level, edit)).plans.is_empty()
    }
}

/// Whether brute force finds no plan that keeps this safety margin and this clearance.
fn has_no_plan_with(level: &Level, margin: f64, clearance: f64) -> bool {
    let wanted = options(Objective::Any).with_min_margin(margin).with_clearance(clearance);
    with_safety_margins(level.clone(), &wanted).map_or(true, |level| search(&level).plans.is_empty())
}

#[test]
fn brute_force_solves_most_solvable_levels_and_no_impossible_one() {
    assert_always(5, |case| (case.report["verdict"] == "impossible").then_some(case.found.plans.is_empty()));
    let solved = CASES.iter().filter(|case| case.report["verdict"] == "solved");
    let missed = solved.clone().filter(|case| case.found.plans.is_empty()).count();
    assert!(5 * missed < solved.count(), "{missed} are missed");
}

#[test]
fn ghostable() {
    assert_always(20, |case| {
        let is_a_ghost = |plan: &Plan| {
            plan.takedowns().next().is_none()
                && review(&case.level, plan).is_ok_and(|review| review.fought.is_empty())
        };
        Some(match case.proved("ghostable")?.as_bool()? {
            false => case.all_plans(|_, fallen| !fallen.is_empty()),
            true if case.level.def().rules.combat.is_none() => is_a_ghost(&case.plan("fewest_takedowns")?),
            true => is_a_ghost(&Plan::from_json(case.report["approaches"][0]["plan"].to_string()).ok()?),
        })
    });
}

#[test]
fn fewest_takedowns() {
    assert_always(15, |case| {
        let fewest = case.proved("fewest_takedowns")?.as_u64()? as usize;
        let has_a_plan = case.plan("fewest_takedowns").is_some_and(|plan| plan.takedowns().count() == fewest);
        Some(has_a_plan && case.all_plans(|plan, _| plan.takedowns().count() >= fewest))
    });
}

#[test]
fn required_takedowns() {
    assert_always(5, |case| {
        let required = Some(ids(&case.report["surely_required"])).filter(|list| !list.is_empty())?;
        Some(
            case.all_plans(|_, fallen| {
                required.iter().all(|id| fallen.iter().any(|fallen_id| fallen_id == id))
            }),
        )
    });
    // A target goes down in every plan, so a complete list includes every target.
    assert_always(1, |case| {
        let (def, required) = (case.level.def(), ids(case.proved("required_takedowns")?));
        let mut demanded =
            def.guards.iter().filter(|guard| guard.target || def.rules.clear_all && !guard.invulnerable);
        demanded.clone().next()?;
        Some(demanded.all(|guard| required.contains(&guard.id.as_str())))
    });
}

#[test]
fn takedown_order() {
    assert_always(1, |case| {
        let pairs = case.report["takedown_order"].as_array().filter(|list| !list.is_empty())?;
        Some(case.all_plans(|_, fallen| {
            let place = |id: &Value| fallen.iter().position(|fallen_id| id == fallen_id);
            pairs.iter().all(|pair| place(&pair[0]).is_some() && place(&pair[0]) < place(&pair[1]))
        }))
    });
}

#[test]
fn fastest() {
    assert_always(5, |case| {
        let fastest = case.proved("fastest")?.as_f64()?;
        let has_a_plan = case.plan("fastest").is_some_and(|plan| (plan.duration() - fastest).abs() < 1e-9);
        Some(has_a_plan && case.all_plans(|plan, _| plan.duration() > 0.97 * fastest))
    });
}

#[test]
fn margin() {
    assert_always(10, |case| {
        let margin = case.proved("margin")?.as_f64();
        let wanted =
            options(Objective::Any).with_min_margin(margin.map_or(f64::INFINITY, |margin| 0.99 * margin));
        let has_a_plan = case.plan("most_forgiving").is_some_and(|plan| {
            verify(&with_safety_margins(case.level.clone(), &wanted).unwrap(), &plan).is_ok()
        });
        Some(has_a_plan && margin.is_none_or(|margin| has_no_plan_with(&case.level, 1.15 * margin, 0.0)))
    });
}

#[test]
fn where_timing_does_not_matter_the_player_may_pause_anywhere() {
    assert_always(3, |case| {
        has_finding(&case.report, "Timing does not matter").then_some(())?;
        let (plan, mut rng) = (case.plan("most_forgiving").unwrap(), Rng::new(0));
        Some((0..20).all(|_| {
            let (mut steps, mut delay) = (Vec::new(), 0.0);
            for step in &plan.steps {
                steps.push(step.clone());
                steps.last_mut().unwrap().t += delay;
                if !World::of(&case.level).devices().enters_passage(step) {
                    delay += rng.between(0.0, 7.0);
                    steps.push(PlanStep::new(step.t + delay, step.at));
                }
            }
            verify(&case.level, &Plan::new(steps)).is_ok()
        }))
    });
}

#[test]
fn hairline() {
    assert_always(10, |case| {
        let (is_hairline, speed) = (case.report["hairline"].as_bool()?, case.level.def().player.speed);
        let hair = 0.08 * natural_spacing(World::of(&case.level));
        let is_true = !is_hairline || has_no_plan_with(&case.level, hair / speed, hair);
        Some(is_true && case.proved("hairline").is_some())
    });
}

#[test]
fn idle_guards() {
    assert_always(1, |case| {
        let idle = Some(ids(&case.report["idle_guards"])).filter(|list| !list.is_empty())?;
        let [fastest, fewest] = ["fastest", "fewest_takedowns"].map(|key| case.report[key].as_f64().unwrap());
        Some(idle.iter().all(|idle| {
            let without = edited(&case.level, |def| def.remove_guards(|id| id == *idle));
            let is_no_better = |(plan, _): &(Plan, _)| {
                verify(&case.level, plan).is_ok()
                    || plan.duration() > 0.97 * fastest && plan.takedowns().count() as f64 >= fewest
            };
            let margin = case.proved("margin").and_then(Value::as_f64);
            search(&without).plans.iter().all(is_no_better)
                && margin.is_none_or(|margin| has_no_plan_with(&without, 1.15 * margin, 0.0))
        }))
    });
}

#[test]
fn approaches() {
    assert_always(2, |case| {
        let approaches = case.report["approaches"].as_array().filter(|list| !list.is_empty())?;
        Some(approaches.iter().all(|approach| {
            let keeps_to_it = |plan: &Plan| {
                let fights = review(&case.level, plan).map(|review| review.fought.len());
                fights.is_ok_and(|fights| fights == 0 || approach["way"] == "fight")
                    && (plan.takedowns().next().is_none() || approach["way"] == "take_down")
            };
            match approach["verdict"].as_str() {
                Some("solved") => keeps_to_it(&Plan::from_json(approach["plan"].to_string()).unwrap()),
                Some("impossible") => case.all_plans(|plan, _| !keeps_to_it(plan)),
                _ => true,
            }
        }))
    });
}

#[test]
fn blockers() {
    assert_always(3, |case| {
        let blockers = ids(case.proved("blockers")?);
        if blockers.is_empty() {
            return Some(case.has_no_plan_if(|def| def.remove_guards(|_| true)));
        }
        let is_needed = |back: &&str| {
            case.has_no_plan_if(|def| def.remove_guards(|id| blockers.contains(&id) && id != *back))
        };
        Some(
            case.is_solvable_if(|def| def.remove_guards(|id| blockers.contains(&id)))
                && blockers.iter().all(is_needed),
        )
    });
}

#[test]
fn causes() {
    assert_always(5, |case| {
        let causes = Some(ids(&case.report["causes"])).filter(|list| !list.is_empty())?;
        let clear = |def: &mut LevelDef| {
            def.remove_guards(|_| true);
            def.lasers.clear();
        };
        Some(causes.iter().all(|&cause| match cause {
            "guards" => case.is_solvable_if(|def| def.remove_guards(|_| true)),
            "time_limit" => case.is_solvable_if(|def| def.rules.time_limit = None),
            "hiding_spots" => case.is_solvable_if(|def| def.rules.bodies = Bodies::Vanish),
            "lasers" => case.has_no_plan_if(|def| def.remove_guards(|_| true)) && case.is_solvable_if(clear),
            _ => case.has_no_plan_if(|def| {
                clear(def);
                def.rules.time_limit = None;
            }),
        }))
    });
}

#[test]
fn reachable_ground() {
    assert_always(5, |case| {
        let shapes: Vec<Vec<[f64; 2]>> =
            serde_json::from_value(case.report["reachable_ground"].clone()).unwrap();
        let shapes = Vec::from_iter(
            shapes.into_iter().map(|corners| Polygon::new(corners.into_iter().map(Into::into).collect())),
        );
        let is_held = |&at: &[f64; 2]| shapes.iter().any(|shape| shape.contains(at.into(), 1e-6));
        (!shapes.is_empty()).then(|| case.found.places.iter().all(is_held))
    });
}
