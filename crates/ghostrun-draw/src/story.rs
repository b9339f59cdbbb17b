//! A route's *story*, which is how the route changes a [`Scene`](crate::Scene) over time and what the viewer draws for
//! it. The structs here mirror the interfaces in `viewer/types.d.ts`.

use ghostrun_analyze::Analysis;
use ghostrun_analyze::route::Route;
use ghostrun_solve::Stuck;
use ghostrun_world::geometry::Vec2;
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::{Fact, World};
use ghostrun_world::state::WorldState;
use ghostrun_world::verify::replay;
use ghostrun_world::{Level, Plan, Point};
use serde::{Serialize, Serializer};
use serde_json::json;

use crate::itinerary::{Stop, StopKind, stops};
use crate::route::{Line, LineKind, lines};
use crate::scene::Routine;

/// How one route changes a [`Scene`](crate::Scene) over time, and what the viewer draws for it. Serialize it as JSON.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Story {
    /// Each fact, with the time in seconds at which it becomes true. With `None`, it never does.
    #[serde(serialize_with = "serialize_facts")]
    facts: Vec<(Fact, Option<f64>)>,
    /// Each routine that a lure gives to a guard, in order of time.
    routines: Vec<(SensorId, Routine)>,
    #[serde(serialize_with = "serialize_lines")]
    lines: Vec<Line>,
    marks: Vec<Mark>,
}

/// An event on a route, which the viewer marks on the map and on its timeline.
#[derive(Clone, Debug, Serialize)]
struct Mark {
    /// The CSS class.
    kind: &'static str,
    t: f64,
    at: Point,
    label: String,
}

fn serialize_facts<S: Serializer>(facts: &[(Fact, Option<f64>)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(facts.iter().map(|(fact, time)| (fact.to_string(), time)))
}

fn serialize_lines<S: Serializer>(lines: &[Line], serializer: S) -> Result<S::Ok, S::Error> {
    #[derive(Serialize)]
    struct Polyline {
        class: &'static str,
        points: Vec<Point>,
    }
    let polyline = |line: &Line| Polyline {
        class: line.kind.class(),
        points: line.points.iter().map(Vec2::to_array).collect(),
    };
    serializer.collect_seq(lines.iter().map(polyline))
}

impl Story {
    /// The story of `plan`, which need not be valid.
    pub fn new(level: &Level, plan: &Plan) -> Self {
        let world = World::of(level);
        let mut story = Self {
            lines: lines(world, plan),
            marks: stops(level, plan).into_iter().filter_map(Mark::new).collect(),
            ..Self::default()
        };
        // The world state changes only between one segment of the replay and the next, and after the last.
        let (segments, end_state) = replay(world, &plan.steps);
        let start_state = WorldState::new(0.0);
        let mut before = &start_state;
        let mut time = 0.0;
        for segment in &segments {
            story.record_changes(world, before, &segment.world_state, time, plan.duration());
            before = &segment.world_state;
            time = segment.track.time.to;
        }
        story.record_changes(world, before, &end_state, time, plan.duration());
        story
    }

    /// Records the facts and the routines that are new in `after`, at `time`. The plan ends at `end_time`.
    fn record_changes(
        &mut self,
        world: &World,
        before: &WorldState,
        after: &WorldState,
        time: f64,
        end_time: f64,
    ) {
        let new_facts = after.facts.iter().filter(|&fact| !before.facts.contains(fact));
        self.facts.extend(new_facts.map(|fact| (fact, Some(time))));
        let version =
            |state: &WorldState, guard| state.sight.as_ref().map_or(0, |sight| sight.version(guard));
        for guard in after.sight.iter().flat_map(|sight| sight.lured_guards()) {
            if version(after, guard) != version(before, guard) {
                let routine = Routine::new(world, &after.sensor(world, guard).timeline, time, end_time);
                self.routines.push((guard, routine));
            }
        }
    }

    /// Leaves out what the plan expects lured guards to do.
    pub(crate) fn remove_lured_guards(&mut self) {
        self.routines.clear();
        self.lines.retain(|line| line.kind != LineKind::LuredGuard);
    }

    /// Sets the time at which `fact` becomes true, in place of the plan's. With `None`, it never does.
    pub(crate) fn set_fact(&mut self, fact: Fact, time: Option<f64>) {
        match self.facts.iter_mut().find(|(known, _)| *known == fact) {
            Some((_, known_time)) => *known_time = time,
            None => self.facts.push((fact, time)),
        }
    }
}

impl Mark {
    /// `None` for the start, the finish and a wait, which are not marked.
    fn new(stop: Stop) -> Option<Self> {
        if matches!(stop.kind, StopKind::End | StopKind::Wait) {
            return None;
        }
        let (initial, rest) = stop.event.split_at(1);
        Some(Self { kind: stop.kind.class(), t: stop.t, at: stop.at, label: initial.to_uppercase() + rest })
    }
}

/// A route as the viewer takes it. It serializes as the [`Route`] does, with one more key, `story`.
#[derive(Clone, Debug, Serialize)]
pub struct RouteWithStory<'a> {
    #[serde(flatten)]
    route: &'a Route,
    story: Story,
}

impl<'a> RouteWithStory<'a> {
    /// `route` must have been measured in `level`.
    pub fn new(level: &Level, route: &'a Route) -> Self {
        Self { route, story: Story::new(level, &route.plan) }
    }
}

/// A [`Stuck`] as the viewer takes it. It serializes with one more key, `story`, which is that of its route.
#[derive(Clone, Debug, Serialize)]
pub struct StuckWithStory<'a> {
    #[serde(flatten)]
    stuck: &'a Stuck,
    story: Story,
}

impl<'a> StuckWithStory<'a> {
    /// `stuck` must be of a search of `level`.
    pub fn new(level: &Level, stuck: &'a Stuck) -> Self {
        Self { stuck, story: Story::new(level, &stuck.route) }
    }
}

/// An analysis as the viewer takes it. It serializes as the [`Analysis`] does, with each route a [`RouteWithStory`].
#[derive(Clone, Copy, Debug)]
pub struct AnalysisWithStories<'a> {
    level: &'a Level,
    analysis: &'a Analysis,
}

impl<'a> AnalysisWithStories<'a> {
    /// `analysis` must be of `level`.
    pub fn new(level: &'a Level, analysis: &'a Analysis) -> Self {
        Self { level, analysis }
    }

    /// The time in seconds at which the last of the routes ends, or `None` if there is no route.
    pub fn duration(&self) -> Option<f64> {
        self.analysis.routes().map(|route| route.plan.duration()).reduce(f64::max)
    }
}

impl Serialize for AnalysisWithStories<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Analysis { plans, route_groups, recorded_routes, stuck, .. } = self.analysis;
        let with_story = |route| RouteWithStory::new(self.level, route);
        let mut json = json!(self.analysis);
        json["plans"] = json!({
            "fastest": plans.fastest.as_ref().map(with_story),
            "fewest_takedowns": plans.fewest_takedowns.as_ref().map(with_story),
            "most_forgiving": plans.most_forgiving.as_ref().map(with_story),
        });
        for (index, group) in route_groups.iter().enumerate() {
            json["route_groups"][index]["typical"] = json!(with_story(&group.typical));
        }
        json["recorded_routes"] = json!(Vec::from_iter(recorded_routes.iter().map(with_story)));
        json["stuck"] = json!(stuck.as_ref().map(|stuck| StuckWithStory::new(self.level, stuck)));
        json.serialize(serializer)
    }
}
