//! Runs an analysis: asks each question about a level, and gathers the answers in an [`Analysis`].
//!
//! The questions come in order of importance, so that a budget that runs out leaves the answers that matter most.
//! Every plan that one question finds is kept, since it may settle a later question too.

use std::time::Instant;

use ghostrun_solve::{Options, Proof, Search, Stuck, Verdict, warnings};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::World;
use ghostrun_world::{Detection, Level, Plan, review};

use crate::difficulty::DifficultyParts;
use crate::explain::explain;
use crate::fastest::{fastest_in, look_for_faster};
use crate::grid::{CellCoverage, Coverage, Grid};
use crate::hairline::ask_for_a_plan_with_room;
use crate::idle::idle_guards;
use crate::inquiry::{Answer, Inquiry};
use crate::margin::BestMargin;
use crate::options::AnalysisOptions;
use crate::random_patrols::RandomPatrols;
use crate::report::{Analysis, BestPlans, FloorMaps, RouteGroup};
use crate::route::{RiskMeter, Route};
use crate::takedowns::{Takedowns, down_in_all, fewest_takedowns_in, has_a_ghost_plan};
use crate::variety::{VariedRoutes, group_routes};
use crate::{findings, play_styles};

/// Only this many of the largest groups of routes are reported.
const MAX_GROUPS: usize = 6;
/// A smaller effort is raised to this, so that every question gets some work.
const MIN_EFFORT: f64 = 0.01;

/// Works out what `level` demands of a player and how hard it is, or why it cannot be beaten.
pub fn analyze(level: &Level, options: &AnalysisOptions) -> Analysis {
    analyze_with(level, options, Vec::new(), &|_| {})
}

/// Does what [`analyze`] does, and also measures the `recorded` routes, each of which is a name and a plan.
///
/// `on_progress` is called often with what is being looked for, such as "the fastest plan".
pub fn analyze_with(
    level: &Level,
    options: &AnalysisOptions,
    recorded: Vec<(String, Plan)>,
    on_progress: &dyn Fn(&str),
) -> Analysis {
    analyze_telling(level, options, recorded, on_progress, &|_| {})
}

/// Does what [`analyze_with`] does. While the level is undecided, it also calls `on_stuck` several times a second with
/// how far the search has got.
pub fn analyze_telling(
    level: &Level,
    options: &AnalysisOptions,
    recorded: Vec<(String, Plan)>,
    on_progress: &dyn Fn(&str),
    on_stuck: &dyn Fn(&Stuck),
) -> Analysis {
    let inquiry = Inquiry::new(options.budget, options.effort.max(MIN_EFFORT), on_progress).telling(on_stuck);
    match level.with_bodies(options.bodies) {
        Ok(level) => {
            let analysis = analyze_within(&level, options.seed, recorded, &inquiry, &|_| {});
            Analysis { warnings: warnings(&level), ..analysis }
        }
        Err(error) => Analysis {
            stuck: Search::new(level, &Options::default()).stuck(),
            ..Analysis::new(Verdict::Unknown, Some(error.problem().into()))
        },
    }
}

/// Analyses `level` within the budget of `inquiry`, and does not look for warnings.
///
/// For a solvable level, `on_partial` is called with the analysis so far when the maps, the margin and the groups of
/// routes arrive.
pub fn analyze_within(
    level: &Level,
    seed: u64,
    recorded: Vec<(String, Plan)>,
    inquiry: &Inquiry<'_>,
    on_partial: &dyn Fn(&Analysis),
) -> Analysis {
    let started = Instant::now();
    let world = World::of(level);
    inquiry.begin("plans against other random patrols", 0.4);
    let random_patrols = RandomPatrols::sample(level, inquiry);
    inquiry.begin("a plan", 0.8);
    let (answer, stuck) = inquiry.ask_for_the_verdict(level);
    inquiry.calibrate();

    let grid = Grid::new(world);
    let mut analyzer = Analyzer {
        level,
        world,
        inquiry,
        grid: &grid,
        risk_meter: RiskMeter::new(world, &grid),
        plans: Vec::from_iter(answer.clone().plan()),
        report: Analysis {
            random_patrols,
            stuck,
            doubts: level.doubts(),
            ..Analysis::new(answer.verdict(), None)
        },
    };
    analyzer.report.recorded_routes =
        recorded.into_iter().map(|(name, plan)| analyzer.measure(name, plan)).collect();
    let coverage = analyzer.map_coverage();
    match answer {
        Answer::Plan(..) => analyzer.study_solvable(coverage.as_ref(), seed, on_partial),
        Answer::Impossible(proof) => analyzer.study_impossible(proof),
        Answer::Unknown(reason) => analyzer.report.reason = Some(reason),
    }

    let mut report = analyzer.report;
    report.complete = !inquiry.is_cut_short();
    let sentences = findings::sentences(level, &report);
    report.findings.extend(sentences);
    report.elapsed_ms = (level.compile_time() + started.elapsed()).as_micros() as f64 / 1e3;
    report
}

/// An analysis in progress.
struct Analyzer<'a> {
    level: &'a Level,
    world: &'a World,
    inquiry: &'a Inquiry<'a>,
    grid: &'a Grid,
    risk_meter: RiskMeter<'a>,
    /// The valid plans found so far. The varied routes are not among them, so that no answer depends on the seed.
    plans: Vec<Plan>,
    report: Analysis,
}

impl Analyzer<'_> {
    /// Measures how much each cell is watched, and puts the maps in the report. `None` if time runs out.
    fn map_coverage(&mut self) -> Option<Coverage> {
        let grid = self.grid;
        self.inquiry.begin("what is watched", 0.4);
        let is_walkable = grid.walkable(self.world, &self.plans);
        let coverage = Coverage::measure(self.world, grid, &is_walkable, self.inquiry)?;
        let rounded_share = |cell: CellCoverage| round_to_thousandths(cell.watched);
        self.report.ground = Some(FloorMaps {
            mean_watched: coverage.mean(|cell| cell.watched),
            never_seen_share: coverage.mean(|cell| cell.is_never_seen.into()),
            body_safe_share: coverage.mean(|cell| cell.hides_a_body.into()),
            columns: grid.columns,
            rows: grid.rows,
            watched: coverage.map(rounded_share),
            never_seen: coverage.map(|cell| cell.is_never_seen),
            body_safe: coverage.map(|cell| cell.hides_a_body),
            heat: Vec::new(),
        });
        Some(coverage)
    }

    fn study_impossible(&mut self, proof: Proof) {
        self.inquiry.begin("the cause", 1.0);
        let explanation = explain(self.level, &proof, self.inquiry);
        let report = &mut self.report;
        report.findings = explanation.sentences();
        report.reason = Some(proof.reason);
        report.difficulty = Some(1.0);
        report.ghostable = Some(false);
        report.proved.ghostable = true;
        report.blockers = explanation.blockers;
        report.proved.blockers = explanation.are_blockers_minimal;
        report.causes = explanation.causes;
        report.reachable_ground = explanation.reachable_ground;
    }

    fn study_solvable(&mut self, coverage: Option<&Coverage>, seed: u64, on_partial: &dyn Fn(&Analysis)) {
        let (level, inquiry) = (self.level, self.inquiry);
        on_partial(&self.report);

        inquiry.begin("the fewest take-downs", 0.2);
        let mut takedowns = Takedowns::default();
        takedowns.look_for_fewer(level, &mut self.plans, inquiry);

        inquiry.begin("sneaking, taking down and fighting", 0.3);
        self.report.approaches = play_styles::compare(level, inquiry);
        self.plans.extend(self.report.approaches.iter().filter_map(|result| result.plan.clone()));

        inquiry.begin("the fastest plan", 0.2);
        let is_fastest_proved = look_for_faster(level, &mut self.plans, inquiry);

        inquiry.begin("a plan with a hair to spare", 0.15);
        let work_with_room = self.decide_hairline();

        inquiry.begin("the most forgiving plan", 0.35);
        let margin = BestMargin::look_for(level, &self.plans, work_with_room, inquiry);
        self.plans.push(margin.plan.clone());
        self.report.margin = Some(margin.value).filter(|value| value.is_finite());
        self.report.margin_unbounded = Some(margin.value.is_infinite());
        self.report.proved.margin = margin.is_proved();
        on_partial(&self.report);

        inquiry.begin("other routes", 0.25);
        self.report_routes(&VariedRoutes::sample(level, &self.plans, seed, inquiry));
        on_partial(&self.report);

        inquiry.begin("required take-downs", 0.6);
        takedowns.settle_all(level, &mut self.plans, inquiry);
        self.report.detection = Some(self.least_detection());
        self.report_takedowns(&takedowns);
        self.report_best_plans(margin.plan);
        self.report.proved.fastest = is_fastest_proved;

        inquiry.begin("guards who make no difference", 1.0);
        let idle = idle_guards(level, &self.report, inquiry);
        self.report.proved.idle_guards = idle.as_ref().is_some_and(|idle| idle.is_complete);
        self.report.idle_guards = idle.map(|idle| self.names(idle.guards));

        let fewest = fewest_takedowns_in(&self.plans);
        let parts =
            coverage.map(|coverage| DifficultyParts::of(level, margin.value, fewest, self.grid, coverage));
        self.report.difficulty_parts = parts;
        self.report.difficulty = parts.map(|parts| round_to_thousandths(parts.total()));
    }

    /// Reports whether every plan needs near-perfect play. Returns the work that the search for an easier plan took.
    fn decide_hairline(&mut self) -> f64 {
        let (answer, work) = ask_for_a_plan_with_room(self.level, self.inquiry);
        let is_hairline = (answer.verdict() != Verdict::Unknown).then(|| answer.is_impossible());
        self.plans.extend(answer.plan());
        // A player who has to be noticed has no margin at all, but that does not mean that the level needs precision.
        if self.least_detection() == Detection::Unseen {
            self.report.hairline = is_hairline;
            self.report.proved.hairline = is_hairline.is_some();
        }
        work
    }

    /// The least that the player is noticed in any of the plans.
    fn least_detection(&self) -> Detection {
        if self.world.rules().max_detection == Detection::Unseen {
            return Detection::Unseen;
        }
        let reviews = self.plans.iter().filter_map(|plan| review(self.level, plan).ok());
        reviews.map(|review| review.detection).min().unwrap_or_default()
    }

    fn report_takedowns(&mut self, takedowns: &Takedowns) {
        let required: Vec<_> = takedowns.required_guards().collect();
        let always_down = down_in_all(self.level, &self.plans);
        let undecided = self.names(always_down.into_iter().filter(|guard| !required.contains(guard)));
        let required = self.names(required);
        let order = takedowns.order(self.level);
        let fewest = fewest_takedowns_in(&self.plans);
        let is_fewest_proved = takedowns.is_fewest_proved(self.level, &self.plans);
        let is_ghosted = has_a_ghost_plan(self.level, &self.plans);
        let is_ghosting_refuted = takedowns.is_ghosting_refuted || fewest > 0 && is_fewest_proved;

        let report = &mut self.report;
        report.fewest_takedowns = Some(fewest);
        report.proved.fewest_takedowns = is_fewest_proved;
        report.ghostable = (is_ghosted || is_ghosting_refuted).then_some(is_ghosted);
        report.proved.ghostable = report.ghostable.is_some();
        report.required_takedowns = undecided.is_empty().then(|| required.clone());
        report.proved.required_takedowns = undecided.is_empty();
        report.surely_required = required;
        report.perhaps_required = undecided;
        let name = |guard| self.world.sensors().name(guard).to_owned();
        report.takedown_order = order.into_iter().map(|pair| pair.map(name)).collect();
    }

    fn report_best_plans(&mut self, most_forgiving: Plan) {
        let fewest = fewest_takedowns_in(&self.plans);
        let fastest = fastest_in(&self.plans).cloned();
        let with_fewest = fastest_in(self.plans.iter().filter(|plan| plan.takedowns().count() == fewest));
        let with_fewest = with_fewest.cloned();
        self.report.fastest = fastest.as_ref().map(Plan::duration);
        self.report.plans = BestPlans {
            fastest: fastest.map(|plan| self.measure("Fastest".into(), plan)),
            fewest_takedowns: with_fewest.map(|plan| self.measure("Fewest take-downs".into(), plan)),
            most_forgiving: Some(self.measure("Most forgiving".into(), most_forgiving)),
        };
    }

    fn report_routes(&mut self, routes: &VariedRoutes) {
        for group in group_routes(self.world, &routes.plans).into_iter().take(MAX_GROUPS) {
            let corners = |plan: &&Plan| plan.steps.iter().map(|step| step.at).collect();
            let paths = group.members.iter().map(corners).collect();
            let share = group.members.len() as f64 / routes.plans.len() as f64;
            let typical = self.measure(group.name, group.typical.clone());
            self.report.route_groups.push(RouteGroup { share, typical, paths });
        }
        self.report.route_count = routes.plans.len();
        self.report.sampled_route_count = routes.from_random_trees;
        if let Some(maps) = &mut self.report.ground {
            maps.heat = routes.heat_map(self.world, self.grid);
        }
    }

    /// Measures a route, coarsely if the budget is already spent.
    fn measure(&mut self, name: String, plan: Plan) -> Route {
        self.risk_meter.is_coarse = self.inquiry.is_over();
        Route::new(self.level, name, plan, &mut self.risk_meter)
    }

    /// The ids that `guards` have in the level file.
    fn names(&self, guards: impl IntoIterator<Item = SensorId>) -> Vec<String> {
        guards.into_iter().map(|guard| self.world.sensors().name(guard).into()).collect()
    }
}

fn round_to_thousandths(value: f64) -> f64 {
    (value * 1e3).round() / 1e3
}
