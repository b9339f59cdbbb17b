//! `ghostrun path`: the player's shortest path through a level, ignoring guards.

use ghostrun::drawing::draw_way;
use ghostrun::level::{Bodies, Frame, Level, Point};
use ghostrun::navigation::{ShortestWay, shortest_way};
use ghostrun::text::{number, point};
use serde_json::{Value, json};

use crate::arguments::ShortestPath;
use crate::destination::{Claims, Kind, write_afterwards};
use crate::failure::Failure;
use crate::{Status, levels, output};

pub fn run(arguments: &ShortestPath) -> Result<Status, Failure> {
    let ShortestPath { level: source, json, svg, overwrite, editor } = arguments;
    let svg =
        Claims::new(*overwrite, editor.files().chain([source])).optional(svg.as_ref(), Kind::Picture)?;
    let level = levels::open_and_tell(source, editor, None::<Bodies>, *json)?;
    let report = Report::new(shortest_way(&level));
    if let Some(length) = report.doubtful_length {
        output::warn(
            source,
            &format!("a way of {} may exist, by a gap or a reach that is too close to call", number(length)),
        );
    }
    if *json {
        output::print_json(&report.to_json(&level))?;
    } else {
        output::print(&report.to_text(&level))?;
    }
    Ok(write_afterwards(svg, report.status, || draw_way(&level, &report.summary, &report.polylines)))
}

/// What the command prints and draws.
struct Report {
    status: Status,
    summary: String,
    /// `None` if no path was found.
    length: Option<f64>,
    doubtful_length: Option<f64>,
    /// The parts of the path. The player takes a passage between each part and the next.
    polylines: Vec<Vec<Point>>,
}

impl Report {
    fn new(result: ShortestWay) -> Self {
        let no_path = |status, summary: &str| Self {
            status,
            summary: summary.into(),
            length: None,
            doubtful_length: None,
            polylines: Vec::new(),
        };
        match result {
            ShortestWay::Found { ways, doubtful_length, .. } => {
                let length = ways.iter().map(|way| way.length).sum();
                Self {
                    status: Status::Done,
                    summary: format!("The shortest way, ignoring guards, is {} long", number(length)),
                    length: Some(length),
                    doubtful_length,
                    polylines: ways.into_iter().map(|way| way.points).collect(),
                }
            }
            ShortestWay::Impossible => {
                no_path(Status::Refuted, "No way leads to the goal, even with no guards")
            }
            ShortestWay::Unknown => {
                no_path(Status::Unknown, "Unknown: it turns on a gap or a reach that is too close to call")
            }
        }
    }

    fn to_json(&self, level: &Level) -> Value {
        let points = self.polylines.concat();
        // The index in `points` at which each polyline but the first begins.
        let starts =
            self.polylines.iter().scan(0, |count, line| Some(std::mem::replace(count, *count + line.len())));
        let after_passages = Vec::from_iter(starts.skip(1));
        let mut document = json!({"length": self.length, "points": points, "after_passages": after_passages});
        document["doubts"] = json!(level.doubts());
        if let Some(frame) = Frame::of(level.def()) {
            document["editor_points"] = points.iter().map(|&at| json!(frame.position(at))).collect();
        }
        if let Some(length) = self.doubtful_length {
            document["doubtful_length"] = json!(length);
        }
        if self.length.is_none() {
            document["reason"] = json!(self.summary);
        }
        document
    }

    fn to_text(&self, level: &Level) -> String {
        let lines =
            |points: &Vec<Point>| points.iter().map(|&at| format!("  {}\n", point(at))).collect::<String>();
        let parts = Vec::from_iter(self.polylines.iter().map(lines));
        output::verdict_lines(&format!("{}.", self.summary), &level.doubts())
            + &parts.join("  by a passage to\n")
    }
}
