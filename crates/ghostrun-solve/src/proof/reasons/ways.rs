//! Says why no way leads to a destination: walls, doors, guards or time.

use ghostrun_world::Detection;
use ghostrun_world::geometry::{Segment, Span, Vec2};
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::Fact;
use ghostrun_world::text::{listed, number, rough};
use ghostrun_world::visibility::Track;

use super::case::{Case, Ground};
use super::frontier::{Destination, Frontier, Side, Sides};
use super::words::{self, Clauses, because};
use crate::proof::barriers::narrow_gaps;
use crate::tuning;

impl Case<'_, '_> {
    /// Why a player who has brought about `facts` cannot get to `destination`.
    pub fn why_unreached(&mut self, facts: &[Fact], destination: Destination) -> Clauses {
        let (world, ground) = (self.world, self.ground_with(facts));
        let frontier = self.frontier(&ground, destination);
        let name = match destination {
            Destination::Exit if world.exits().len() > 1 => "an exit".into(),
            Destination::Exit => "the goal".into(),
            Destination::Device(device) => words::device(world, world.device(device)),
            Destination::Guard(guard) => world.sensors().describe(guard),
        };
        if frontier.is_a_race {
            let way = format!("way {} {name}", if facts.is_empty() { "to" } else { "there and on to" });
            return self.why_too_slow((way, destination), &ground, &frontier);
        }
        let name = if facts.is_empty() { name } else { format!("{name} from there") };
        let doors = frontier.doors.iter().map(|&door| words::device(world, world.device(door)));
        match (&frontier.doors[..], &frontier.guards[..]) {
            ([], []) => vec![self.walled_off(&name, &ground, &frontier, !facts.is_empty())],
            (&[door], []) if facts.is_empty() => {
                let (need, rest) = self.why_shut(door, destination);
                because(format!("{name} is behind {}{need}", listed(doors)), rest)
            }
            (&[door, ..], guards) => {
                let all = listed(doors.chain(guards.iter().map(|&guard| world.sensors().describe(guard))));
                let (need, rest) = self.why_shut(door, destination);
                let first = words::device(world, world.device(door));
                let need = need.strip_prefix(", which").map(|need| format!("{first}{need}"));
                because(
                    format!("every way to {name} is closed by {all}"),
                    need.into_iter().chain(rest).collect(),
                )
            }
            ([], guards) => {
                let verb = if guards.len() == 1 { "bars" } else { "bar" };
                let how = self.senses_that_count(&frontier);
                let clause = format!("{} {verb} every way to {name}{how}", words::guards(world, guards));
                because(clause, self.why_all_stay(guards))
            }
        }
    }

    /// Why the player loses the race on every `way`, such as "way to the goal", that leads to `destination`.
    fn why_too_slow(
        &mut self,
        (mut way, destination): (String, Destination),
        ground: &Ground<'_>,
        frontier: &Frontier,
    ) -> Clauses {
        let world = self.world;
        let notice_time = |guard: SensorId| {
            let meter = world.sensor(guard).traits.meter;
            meter.filter(|_| world.rules().max_detection > Detection::Unseen).map(|it| it.notice_time)
        };
        let can_be_outrun = |&guard: &SensorId| {
            world.sensor(guard).timeline.fixed_pose().is_none()
                || notice_time(guard).is_some()
                || self.model.abstraction.tracked.contains(Fact::Lured(guard))
        };
        let (rivals, sentries): (Vec<_>, Vec<_>) = frontier.guards.iter().copied().partition(can_be_outrun);
        if self.time_limit().is_some() && destination != Destination::Exit {
            way += " and on to an exit";
        }
        let doors = frontier.doors.iter().map(|&door| words::device(world, world.device(door)));
        let avoided = listed(doors.chain(sentries.iter().map(|&guard| world.sensors().describe(guard))));
        if !avoided.is_empty() {
            way = format!("{way} that avoids {avoided}");
        }
        let figures = match rivals[..] {
            [guard] => self.figures(guard, notice_time(guard), ground, frontier),
            _ => None,
        };
        let who = words::guards(world, &rivals);
        let mut meters: Vec<_> = rivals.iter().filter_map(|&guard| notice_time(guard).map(number)).collect();
        meters.dedup();
        let meters =
            (!meters.is_empty()).then(|| format!("{} s{}", listed(meters), self.senses_that_count(frontier)));
        let limit = self.time_limit().map(|limit| format!("the time limit of {} s", number(limit)));
        let clause = match (figures, &limit) {
            (Some(figures), _) if !frontier.is_late => format!("{who} watches every {way}: {figures}"),
            (_, Some(limit)) if rivals.is_empty() => format!("{limit} is too short for any {way}"),
            (_, Some(limit)) if frontier.is_late => {
                format!("{limit} is too short for any {way}, with {who} to get past")
            }
            _ if rivals.is_empty() => format!("there is no {way} on which the player goes unnoticed"),
            _ => {
                let way = limit.iter().fold(way, |way, limit| format!("{way} within {limit}"));
                match (meters, &rivals[..]) {
                    (Some(time), [_]) => {
                        format!("{who} notices the player on every {way}, with a notice_time of {time}")
                    }
                    (Some(time), _) => format!(
                        "one of {who} notices the player on every {way}, with a notice_time of {time}"
                    ),
                    (None, &[guard]) if world.sensor(guard).is_a_guard() => {
                        format!("{who} leaves no gap long enough on any {way}")
                    }
                    (None, [_]) => format!("{who} is never off for long enough on any {way}"),
                    (None, _) => format!("{who} together leave no gap long enough on any {way}"),
                }
            }
        };
        // With a time limit, a guard may only be too far off to remove in time.
        let is_worth_telling = limit.is_none() && frontier.guards.iter().any(|&guard| self.has_remedy(guard));
        because(
            clause,
            if is_worth_telling { self.why_all_stay(&frontier.guards) } else { self.failed_removal() },
        )
    }

    /// How long it takes to cross the view of `guard`, if that is more than his `notice_time` or his gap allows.
    fn figures(
        &mut self,
        guard: SensorId,
        notice_time: Option<f64>,
        ground: &Ground<'_>,
        frontier: &Frontier,
    ) -> Option<String> {
        let world = self.world;
        let allowed_by_meter = notice_time.filter(|_| world.sensor(guard).timeline.fixed_pose().is_some());
        // A player who is faster with a body may or may not have one here.
        if notice_time.is_some() != allowed_by_meter.is_some() || world.fastest_speed() > world.player().speed
        {
            return None;
        }
        let crossing = self.crossing(guard, ground, frontier)?;
        if notice_time.is_some() && self.may_be_noticed_at_once(guard, &crossing.points) {
            return None;
        }
        let time = crossing.length / world.player().speed;
        let allowed = allowed_by_meter.or_else(|| self.gap(guard, &crossing))?;
        let [from, to] =
            [crossing.points.first()?, crossing.points.last()?].map(|&at| words::place(world, at));
        let is_straight = crossing.points[0].distance(*crossing.points.last()?) > 0.9999 * crossing.length;
        let margin = if world.assumptions().margin > 0.0 { " after the margin" } else { "" };
        let (takes, has) = (rough(time), rough(allowed));
        (time > allowed && takes != has).then(|| match notice_time {
            Some(notice_time) => format!(
                "the crossing takes about {takes} s in view, and notice_time is {} s",
                number(notice_time)
            ),
            None => {
                let about = if is_straight { "" } else { "about " };
                format!(
                    "from {from} to {to} the crossing takes {about}{takes} s, and the gap is {has} s{margin}"
                )
            }
        })
    }

    /// Whether the walk through `points` comes in range of a sense of `guard` that does not wait for his meter.
    fn may_be_noticed_at_once(&self, guard: SensorId, points: &[Vec2]) -> bool {
        let (world, sensor) = (self.world, self.world.sensor(guard));
        sensor.certain_senses(world, world.rules().max_detection).any(|sense| {
            let reach = sense.cone.range + sense.cone.pivot.length() + sense.player_radius;
            let mut legs = points.windows(2).map(|ends| Segment::new(ends[0], ends[1]));
            legs.any(|leg| leg.distance_squared(sensor.patrol_bounds.min) <= reach * reach)
        })
    }

    /// Whether `guard` senses the point `at` all through his first lap.
    pub fn always_senses(&mut self, guard: SensorId, at: Vec2) -> bool {
        let timeline = &self.world.sensor(guard).timeline;
        let time = Span::new(0.0, timeline.one_lap_after(0.0).max(timeline.prefix_end()) + 1.0);
        let mut seen = 0.0;
        let query =
            self.effort.visibility.each_sighting(guard, Track::still(at, time), |it| seen += it.length());
        query.is_ok() && seen >= 0.9999 * time.length()
    }

    /// Says that obstacles alone close the way, and names a drop or a gap that looks like a way but is none.
    fn walled_off(&self, name: &str, ground: &Ground<'_>, frontier: &Frontier, is_a_return: bool) -> String {
        let world = self.world;
        let is_beyond =
            |at| (0..frontier.is_beyond.len()).any(|it| frontier.is_beyond[it] && self.holds(it, at));
        let mut drops = world.devices().passages().filter(|&(_, [from, to], _)| {
            let has_way_back = world.devices().passages().any(|(_, ends, _)| ends == [to, from]);
            !has_way_back && is_beyond(from) && ground.keys().any(|&cell| self.holds(cell, to))
        });
        if let Some((drop, ..)) = drops.next() {
            return format!("{} is one-way, and no other way leads to {name}", words::device(world, drop));
        }
        let is_plain = !is_a_return && world.terrain().floors().is_empty();
        let obstacles = Some(self.obstacles_round(frontier)).filter(|kinds| is_plain && !kinds.is_empty());
        match (self.narrow_gap(ground, frontier), obstacles) {
            (Some(gap), _) => format!(
                "no way to {name} is wide enough: the gap at {} is {} wide, and {} needs {}",
                words::place(world, gap.at(0.5)),
                number(gap.length()),
                words::player_radius(world),
                number(2.0 * world.player().radius)
            ),
            (_, Some(obstacles)) => format!("{obstacles} close every way to {name}"),
            _ => format!("no way leads to {name}"),
        }
    }

    /// The kinds of obstacle that border on the destination's side of `frontier`, as a list.
    fn obstacles_round(&self, frontier: &Frontier) -> String {
        let (terrain, mut is_met) = (self.world.terrain(), [false; 3]);
        for cell in (0..frontier.is_beyond.len()).filter(|&cell| frontier.is_beyond[cell]) {
            let area = self.extent(cell).grown(self.world.player().radius + 4.0 * self.world.epsilon());
            is_met[0] |= terrain.walls().indexed_near(area).any(|it| it.0 < terrain.listed_walls().len());
            for (index, _) in terrain.fences().indexed_near(area) {
                is_met[if index < terrain.listed_fences().len() { 1 } else { 2 }] = true;
            }
        }
        let kinds = ["walls", "fences", "low walls"].into_iter().zip(is_met);
        listed(kinds.filter(|it| it.1).map(|it| it.0.to_string()))
    }

    /// A gap that is too narrow for the player, and that has `ground` on one side and the destination on the
    /// other.
    fn narrow_gap(&self, ground: &Ground<'_>, frontier: &Frontier) -> Option<Segment> {
        let (world, terrain) = (self.world, self.world.terrain());
        let radius = Some(world.player().radius).filter(|&radius| radius > 0.0)?;
        let sides = Sides::new(self, ground, frontier, world.bounds());
        let side = |gap: Segment, sign: f64| {
            let step = gap.delta().perp() * (sign * radius / gap.length());
            let points = (1..=tuning::REASON_MAX_NODES).map(|count| gap.at(0.5) + step * count as f64);
            let is_in_line =
                |&at: &Vec2| terrain.solid().met_by(Segment::new(gap.at(0.5), at), 0.0).next().is_none();
            points
                .take_while(is_in_line)
                .filter(|&at| terrain.has_room_at(at))
                .find_map(|at| sides.of(self, at))
        };
        let corners = terrain.walls().edges().chain(terrain.fences().edges()).map(|edge| edge.from);
        let gaps = corners.flat_map(|corner| narrow_gaps(world, corner)).take(tuning::REASON_MAX_GAPS);
        let joins_both = |&gap: &Segment| {
            let ends = [side(gap, 1.0), side(gap, -1.0)];
            ends.contains(&Some(Side::Reached)) && ends.contains(&Some(Side::Beyond))
        };
        // Of the lines across one gap, the shortest is its width.
        gaps.filter(joins_both).min_by(|a, b| a.length().total_cmp(&b.length()))
    }
}
