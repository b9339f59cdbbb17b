//! The order in which a level is questioned, so that a budget that runs out leaves the answers that matter most.

use std::time::Instant;

use ghostrun_solve::{Objective, Verdict, warnings};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::World;
use ghostrun_world::{Detection, Level, Plan, review};

use crate::difficulty::Parts;
use crate::explain::explain;
use crate::ground::{Grid, Watch};
use crate::hairline::ask_for_a_hair;
use crate::inquiry::{Answer, ENDLESS, Inquiry};
use crate::margin::Margin;
use crate::options::AnalysisOptions;
use crate::pace::{self, fastest_in};
use crate::report::{Analysis, Ground, RouteGroup};
use crate::route::{RiskGauge, Route};
use crate::seeds::RandomPatrols;
use crate::takedowns::{Takedowns, common_to, fewest_in, has_a_ghost};
use crate::variety::{Variety, groups};
use crate::{approaches, findings, idle};

/// Smaller groups are counted, but not described.
const MOST_GROUPS: usize = 6;

/// Works out what `level` demands of a player and how hard it is, or why it cannot be beaten.
pub fn analyze(level: &Level, options: &AnalysisOptions) -> Analysis {
    analyze_with(level, options, Vec::new(), &|_| {})
}

/// Also measures the `recorded` routes, and tells `on_progress` often what is being looked for.
pub fn analyze_with(
    level: &Level,
    options: &AnalysisOptions,
    recorded: Vec<(String, Plan)>,
    on_progress: &dyn Fn(&str),
) -> Analysis {
    let inquiry = Inquiry::new(options.budget, options.effort.max(0.01), on_progress);
    match level.with_bodies(options.bodies) {
        Ok(level) => {
            let analysis = analyze_within(&level, options.seed, recorded, &inquiry, &|_| {});
            Analysis { warnings: warnings(&level), ..analysis }
        }
        Err(error) => Analysis::new(Verdict::Unknown, Some(error.problem().into())),
    }
}

/// Shows `on_finding` the report so far as its coverage, its margin and its route groups arrive.
pub fn analyze_within(
    level: &Level,
    seed: u64,
    recorded: Vec<(String, Plan)>,
    inquiry: &Inquiry<'_>,
    on_finding: &dyn Fn(&Analysis),
) -> Analysis {
    let (started, world) = (Instant::now(), World::of(level));
    inquiry.begin("plans against other random patrols", 0.4);
    let random_patrols = RandomPatrols::sample(level, inquiry);
    inquiry.begin("a plan", 0.8);
    let answer = inquiry.ask(level, Objective::Any, ENDLESS);
    inquiry.calibrate();
    let grid = Grid::new(world);
    let mut analyst = Analyst {
        level,
        inquiry,
        on_finding,
        grid: &grid,
        meter: RiskGauge::new(world, &grid),
        plans: Vec::from_iter(answer.clone().plan()),
        report: Analysis::new(Verdict::Solved, None),
    };
    analyst.report.details.random_patrols = random_patrols;
    analyst.report.details.recorded_routes =
        recorded.into_iter().map(|(name, plan)| analyst.route(name, plan)).collect();
    let watch = analyst.survey();
    let mut causes = Vec::new();
    match answer {
        Answer::Plan(..) => analyst.question(watch.as_ref(), seed),
        Answer::Unknown(reason) => {
            (analyst.report.verdict, analyst.report.reason) = (Verdict::Unknown, Some(reason))
        }
        Answer::Impossible(proof) => {
            inquiry.begin("the cause", 1.0);
            let (explanation, report) = (explain(level, &proof, inquiry), &mut analyst.report);
            causes = explanation.sentences();
            (report.verdict, report.reason, report.difficulty) =
                (Verdict::Impossible, Some(proof.reason), Some(1.0));
            (report.ghostable, report.proved.ghostable) = (Some(false), true);
            (report.blockers, report.proved.blockers) =
                (explanation.blockers, explanation.are_blockers_minimal);
            (report.details.causes, report.details.reachable_ground) =
                (explanation.causes, explanation.ground);
        }
    }
    let mut report = analyst.report;
    report.details.complete = !inquiry.is_cut_short();
    report.findings = causes.into_iter().chain(findings::of(level, &report)).collect();
    report.details.elapsed_ms = (level.compile_time() + started.elapsed()).as_micros() as f64 / 1e3;
    report
}

struct Analyst<'a> {
    level: &'a Level,
    inquiry: &'a Inquiry<'a>,
    on_finding: &'a dyn Fn(&Analysis),
    grid: &'a Grid,
    meter: RiskGauge<'a>,
    /// Valid plans, none of which depends on the seed.
    plans: Vec<Plan>,
    report: Analysis,
}

impl Analyst<'_> {
    fn survey(&mut self) -> Option<Watch> {
        let (world, grid) = (World::of(&self.level), self.grid);
        self.inquiry.begin("what is watched", 0.4);
        let watch = Watch::survey(world, grid, &grid.walkable(world, &self.plans), self.inquiry)?;
        let spots = || watch.spots.iter();
        self.report.details.ground = Some(Ground {
            mean_watched: watch.mean(|spot| spot.watched),
            never_seen_share: watch.mean(|spot| spot.is_never_seen.into()),
            body_safe_share: watch.mean(|spot| spot.hides_a_body.into()),
            columns: grid.columns,
            rows: grid.rows,
            watched: spots().map(|spot| spot.map(|it| (it.watched * 1e3).round() / 1e3)).collect(),
            never_seen: spots().map(|spot| spot.map(|it| it.is_never_seen.into())).collect(),
            body_safe: spots().map(|spot| spot.map(|it| it.hides_a_body.into())).collect(),
            heat: Vec::new(),
        });
        Some(watch)
    }

    fn question(&mut self, watch: Option<&Watch>, seed: u64) {
        let (level, inquiry, mut takedowns) = (self.level, self.inquiry, Takedowns::default());
        (self.on_finding)(&self.report);
        inquiry.begin("the fewest take-downs", 0.2);
        takedowns.look_for_fewer(level, &mut self.plans, inquiry);
        inquiry.begin("sneaking, taking down and fighting", 0.3);
        self.report.details.approaches = approaches::compare(level, inquiry);
        self.plans.extend(self.report.details.approaches.iter().filter_map(|it| it.plan.clone()));
        inquiry.begin("the fastest plan", 0.2);
        let too_soon = pace::look_for_faster(level, &mut self.plans, inquiry);
        inquiry.begin("a plan with a hair to spare", 0.15);
        let (roomy, known_work) = ask_for_a_hair(level, inquiry);
        let hairline = (roomy.verdict() != Verdict::Unknown).then(|| roomy.is_impossible());
        self.plans.extend(roomy.plan());
        // A plan that must be noticed has nothing to spare, and is no trick for that.
        if self.least_detection() == Detection::Unseen {
            (self.report.details.hairline, self.report.proved.hairline) = (hairline, hairline.is_some());
        }
        inquiry.begin("the most forgiving plan", 0.35);
        let margin = Margin::look_for(level, &self.plans, known_work, inquiry);
        self.plans.push(margin.plan.clone());
        self.report.margin = Some(margin.value).filter(|value| value.is_finite());
        self.report.margin_unbounded = Some(margin.value.is_infinite());
        self.report.proved.margin = margin.is_proved();
        (self.on_finding)(&self.report);
        inquiry.begin("other routes", 0.25);
        self.describe_routes(&Variety::gather(level, &self.plans, seed, inquiry));
        (self.on_finding)(&self.report);
        inquiry.begin("required take-downs", 0.6);
        takedowns.look_for_required(level, &mut self.plans, inquiry);
        self.report.detection = Some(self.least_detection());
        self.note_takedowns(&takedowns);
        self.note_best_plans(&margin, too_soon);
        inquiry.begin("guards who make no difference", 1.0);
        let idle = idle::idle_guards(level, &self.report, inquiry);
        self.report.proved.idle_guards = idle.as_ref().is_some_and(|it| it.is_complete);
        self.report.details.idle_guards = idle.map(|it| self.ids(it.guards));

        let parts =
            watch.map(|watch| Parts::of(level, margin.value, fewest_in(&self.plans), self.grid, watch));
        (self.report.details.difficulty_parts, self.report.difficulty) =
            (parts, parts.map(|it| (it.total() * 1e3).round() / 1e3));
    }

    fn least_detection(&self) -> Detection {
        let plans =
            self.plans.iter().filter(|_| World::of(&self.level).rules().max_detection > Detection::Unseen);
        plans
            .filter_map(|plan| review(self.level, plan).ok())
            .map(|it| it.detection)
            .min()
            .unwrap_or_default()
    }

    fn note_takedowns(&mut self, takedowns: &Takedowns) {
        let required: Vec<_> = takedowns.required.iter().map(|(guard, _)| *guard).collect();
        let undecided =
            self.ids(common_to(self.level, &self.plans).into_iter().filter(|it| !required.contains(it)));
        let order = takedowns
            .order(self.level)
            .into_iter()
            .map(|pair| pair.map(|it| World::of(&self.level).sensors().name(it).into()))
            .collect();
        let is_ghosted = has_a_ghost(self.level, &self.plans);
        let (required, fewest, report) = (self.ids(required), fewest_in(&self.plans), &mut self.report);
        (report.fewest_takedowns, report.proved.fewest_takedowns) =
            (Some(fewest), takedowns.is_fewest(self.level, &self.plans));
        let needs_one = fewest > 0 && report.proved.fewest_takedowns;
        report.ghostable = (is_ghosted || takedowns.is_ghost_refuted || needs_one).then_some(is_ghosted);
        report.proved.ghostable = report.ghostable.is_some();
        report.proved.required_takedowns = undecided.is_empty();
        report.required_takedowns = undecided.is_empty().then(|| required.clone());
        (report.details.surely_required, report.details.perhaps_required, report.details.takedown_order) =
            (required, undecided, order);
    }

    fn note_best_plans(&mut self, margin: &Margin, too_soon: Option<f64>) {
        let fewest = fewest_in(&self.plans);
        let gentle: Vec<_> =
            self.plans.iter().filter(|plan| plan.takedowns().count() == fewest).cloned().collect();
        let [fastest, gentlest] = [&self.plans, &gentle].map(|plans| fastest_in(plans).cloned());
        self.report.fastest = fastest.as_ref().map(Plan::duration);
        self.report.proved.fastest = too_soon.is_some();
        self.report.details.plans.fastest = fastest.map(|plan| self.route("Fastest".into(), plan));
        self.report.details.plans.fewest_takedowns =
            gentlest.map(|plan| self.route("Fewest take-downs".into(), plan));
        self.report.details.plans.most_forgiving =
            Some(self.route("Most forgiving".into(), margin.plan.clone()));
    }

    fn describe_routes(&mut self, variety: &Variety) {
        for group in groups(World::of(&self.level), &variety.plans).into_iter().take(MOST_GROUPS) {
            let paths =
                group.members.iter().map(|plan| plan.steps.iter().map(|step| step.at).collect()).collect();
            let share = group.members.len() as f64 / variety.plans.len() as f64;
            let typical = self.route(group.name, group.typical.clone());
            self.report.details.route_groups.push(RouteGroup { share, typical, paths });
        }
        let details = &mut self.report.details;
        (details.route_count, details.sampled_route_count) = (variety.plans.len(), variety.sampled);
        details
            .ground
            .iter_mut()
            .for_each(|ground| ground.heat = variety.heat(World::of(&self.level), self.grid));
    }

    fn route(&mut self, name: String, plan: Plan) -> Route {
        self.meter.is_hurried = self.inquiry.is_over();
        Route::new(self.level, name, plan, &mut self.meter)
    }

    fn ids(&self, guards: impl IntoIterator<Item = SensorId>) -> Vec<String> {
        guards.into_iter().map(|guard| World::of(&self.level).sensors().name(guard).into()).collect()
    }
}
