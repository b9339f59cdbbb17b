//! All that is found out about one version of a level, the quickest first.

use std::time::Duration;

use ghostrun::solver::SolverName;
use ghostrun::{
    Analysis, AnalysisOptions, Intent, Level, Objective, Options, Outcome, Search, Verdict, describe,
    warnings,
};
use ghostrun_analyze::analyze_within;
use ghostrun_analyze::check::{Check, check_within};
use ghostrun_analyze::explain::find_causes;
use ghostrun_analyze::inquiry::Inquiry;
use ghostrun_analyze::route::tightest;
use ghostrun_draw::report::add_stories;
use ghostrun_draw::scene::{idle_time, scene, story};
use ghostrun_world::ids::Id;
use ghostrun_world::model::World;
use serde_json::{Value, json};

use super::http::Reply;
use super::request::Request;
use crate::failure::Failure;
use crate::solve::report::verdict;

/// The slow questions wait this long for the next change, so that a drag has the machine to itself.
const SETTLING: Duration = Duration::from_millis(200);

pub fn tell(asked: &Request, reply: &Reply) -> Result<(), Failure> {
    let (objective, solver) =
        (asked.word("objective", Objective::Any)?, asked.word("solver", SolverName::Auto)?);
    let level = &asked.level()?;
    let options = Options::default().with_objective(objective).with_solver(solver.into());
    let (is_wanted, depth) = (|| reply.is_wanted(), AnalysisOptions::default());
    let inquiry = || Inquiry::new(depth.budget, depth.effort, &|_| {}).while_wanted(&is_wanted);
    let mut stage = Stage { level, reply, shown_until: idle_time(World::of(level)) };
    stage.tell();

    let Some(outcome) = solve_while_wanted(level, &options, reply) else { return Ok(()) };
    stage.extend_to(outcome.plan.as_ref().map(|it| it.duration()));
    reply.tell(&json!({"outcome": summary(level, &outcome, objective)}));
    if outcome.verdict == Verdict::Impossible {
        let found = find_causes(level, &inquiry());
        reply.tell(&json!({"causes": {"blockers": found.blockers, "sentences": found.sentences()}}));
    }
    if !reply.pause(SETTLING) {
        return Ok(());
    }
    reply.tell(&json!({"warnings": warnings(level)}));
    if level.def().intent != Intent::default() {
        let checks = check_within(level, inquiry).into_iter().map(|it| pointed(level, &it));
        reply.tell(&json!({"checks": Vec::from_iter(checks)}));
    }
    let partly = |analysis: &Analysis| {
        reply.tell(&json!({"analysis": with_stories(level, analysis).0, "is_whole": false}));
    };
    let analysis = analyze_within(level, depth.seed, Vec::new(), &inquiry(), &partly);
    let (analysis, longest) = with_stories(level, &analysis);
    stage.extend_to(longest);
    reply.tell(&json!({"analysis": analysis, "is_whole": true}));
    Ok(())
}

pub fn solve_while_wanted(level: &Level, options: &Options, reply: &Reply) -> Option<Outcome> {
    let mut search = Search::new(level, options);
    while search.run_for(Duration::ZERO).is_none() {
        reply.is_wanted().then_some(())?;
    }
    Some(search.finish())
}

struct Stage<'a> {
    level: &'a Level,
    reply: &'a Reply,
    shown_until: f64,
}

impl Stage<'_> {
    fn tell(&self) {
        self.reply.tell(&json!({"scene": scene(&self.level, self.shown_until)}));
    }

    /// A guard whose facing never repeats is in a scene only up to a time.
    fn extend_to(&mut self, time: Option<f64>) {
        let drifts = World::of(&self.level).sensors().iter().any(|it| it.timeline.drifts());
        if let Some(time) = time.filter(|&it| drifts && it > self.shown_until) {
            self.shown_until = time;
            self.tell();
        }
    }
}

fn summary(level: &Level, outcome: &Outcome, objective: Objective) -> Value {
    let course = outcome.plan.as_ref().map(|plan| {
        json!({
            "plan": plan, "story": story(level, plan), "takedowns": Vec::from_iter(plan.takedowns()),
            "tightest": tightest(level, plan).ok(), "words": describe(level, plan),
        })
    });
    json!({"verdict": outcome.verdict.as_str(), "sentence": verdict(outcome, objective), "course": course})
}

/// With the time of its longest route.
fn with_stories(level: &Level, analysis: &Analysis) -> (Value, Option<f64>) {
    let mut analysis = json!(analysis);
    let longest = add_stories(level, &mut analysis);
    (analysis, longest)
}

/// With the element that it is about.
fn pointed(level: &Level, check: &Check) -> Value {
    let mut required = level.def().intent.required_takedowns.iter().enumerate();
    let guard = required.find(|(index, _)| check.claim == format!("required_takedowns[{index}]"));
    let element = match guard.and_then(|(_, id)| World::of(level).sensors().find(id)) {
        Some(guard) => format!("guards[{}]", guard.index()),
        None if check.claim == "safe_start" => "player".into(),
        None => format!("intent.{}", check.claim),
    };
    json!({"claim": check.claim, "status": check.status, "message": check.message, "element": element})
}
