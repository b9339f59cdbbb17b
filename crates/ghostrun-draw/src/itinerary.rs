//! A plan as people read it. The text and the picture number the same stops.

use std::fmt::Write;

use ghostrun_world::geometry::{Rect, Vec2};
use ghostrun_world::text::{count, decimals, place, printable};
use ghostrun_world::{Action, Level, Plan, PlanStep, Point};

/// A walk with more turns than this lists none of them.
const MOST_TURNS_LISTED: usize = 3;

/// Something that happens on the way, other than walking.
pub(crate) struct Stop {
    pub kind: StopKind,
    pub at: Point,
    pub time: String,
    pub what: String,
    /// The walk that follows, if one does.
    pub then: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum StopKind {
    End,
    Wait,
    Drop,
    Takedown,
}

/// A plan as a short timed list, with lines such as `3. 12.4 s: take down A`.
///
/// The numbers are those of [`draw_svg`](crate::draw_svg). The text is for people, and its wording may change.
pub fn describe(level: &Level, plan: &Plan) -> String {
    let stops = stops(level, plan);
    let number_width = stops.len().to_string().len() + 1;
    let time_width = stops.iter().map(|stop| stop.time.len()).max().unwrap_or(0);
    let mut text = String::new();
    for (number, Stop { time, what, then, .. }) in (1..).zip(&stops) {
        let then = then.as_ref().map_or(String::new(), |walk| format!(", then {walk}"));
        let _ = writeln!(text, "{number:>number_width$}. {time:>time_width$}: {what}{then}");
    }
    text
}

pub(crate) fn stops(level: &Level, plan: &Plan) -> Vec<Stop> {
    let (Some(first), Some(last)) = (plan.steps.first(), plan.steps.last()) else { return Vec::new() };
    let style = Style::new(level, plan);
    let stop =
        |kind, step: &PlanStep, what| Stop { kind, at: step.at, time: style.time(step.t), what, then: None };
    let mut stops = vec![stop(StopKind::End, first, format!("start at {}", style.place(first.at)))];
    let mut walked: Vec<Point> = Vec::new();
    let mut is_slow = false;
    let mut body = None;
    let mut add = |next: Stop, walked: &mut Vec<Point>, is_slow: &mut bool| {
        if let Some(previous) = stops.last_mut() {
            if next.kind == StopKind::Wait && walked.is_empty() {
                return previous.what += &format!(", {}", next.what);
            }
            previous.then = style.walk(&std::mem::take(walked), std::mem::take(is_slow));
        }
        stops.push(next);
    };
    for (before, step) in std::iter::once(first).chain(&plan.steps).zip(&plan.steps) {
        let (distance, time) = (Vec2::from(before.at).distance(step.at.into()), step.t - before.t);
        if distance > 0.0 {
            walked.push(step.at);
            is_slow |= distance < 0.75 * time * level.world().top_speed(body.is_some());
        } else if time > 0.0 {
            add(
                stop(StopKind::Wait, before, format!("wait {}", style.duration(time))),
                &mut walked,
                &mut is_slow,
            );
        }
        let (kind, what) = match &step.action {
            Some(Action::Takedown(guard)) => {
                body = Some(printable(guard)).filter(|_| level.world().leaves_bodies());
                (StopKind::Takedown, format!("take down {}", printable(guard)))
            }
            Some(Action::Drop) => {
                let verb = if level.world().hides_a_body(step.at.into()) { "hide" } else { "leave" };
                (StopKind::Drop, format!("{verb} the body of {}", body.take().as_deref().unwrap_or("nobody")))
            }
            Some(Action::Distract(id)) => (StopKind::Wait, format!("set off {}", printable(id))),
            _ => continue,
        };
        add(stop(kind, step, what), &mut walked, &mut is_slow);
    }
    add(stop(StopKind::End, last, "finish".into()), &mut walked, &mut is_slow);
    stops
}

/// Shows times and places to a precision that suits the level's units.
struct Style {
    time_decimals: usize,
    bounds: Rect,
}

impl Style {
    fn new(level: &Level, plan: &Plan) -> Self {
        Self { time_decimals: decimals(plan.duration(), 3), bounds: level.world().bounds }
    }

    fn time(&self, time: f64) -> String {
        format!("{time:.*} s", self.time_decimals)
    }

    fn duration(&self, time: f64) -> String {
        format!("{time:.*} s", self.time_decimals.max(decimals(time, 1)))
    }

    fn place(&self, point: Point) -> String {
        place(self.bounds, point)
    }

    fn walk(&self, points: &[Point], is_slow: bool) -> Option<String> {
        let mut places: Vec<_> = points.iter().map(|&point| self.place(point)).collect();
        places.dedup();
        let (end, turns) = places.split_last()?;
        let way = match turns.len() {
            0 => String::new(),
            1..=MOST_TURNS_LISTED => {
                format!(" via {}", turns.join(", "))
            }
            many => format!(" with {}", count(many, "turn")),
        };
        Some(format!("go to {end}{way}{}", if is_slow { ", below top speed" } else { "" }))
    }
}
