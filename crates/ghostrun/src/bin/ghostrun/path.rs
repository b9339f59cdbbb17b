//! `ghostrun path`.

use ghostrun::drawing::draw_way;
use ghostrun::{Bodies, Point};
use ghostrun_agents::{Passability, shortest_way};
use ghostrun_world::frame::Frame;
use ghostrun_world::text::{number, point};
use serde_json::json;

use crate::arguments::ShortestPath;
use crate::destination::{Claims, Kind, write_afterwards};
use crate::failure::Failure;
use crate::{Status, levels, output};

pub fn run(arguments: &ShortestPath) -> Result<Status, Failure> {
    let ShortestPath { level: source, json, svg, overwrite, editor } = arguments;
    let svg =
        Claims::new(*overwrite, editor.files().chain([source])).optional(svg.as_ref(), Kind::Picture)?;
    let level = levels::open_and_tell(source, editor, None::<Bodies>)?;
    let passability = shortest_way(&level);
    let doubtful = if let Passability::Open { doubtful, .. } = passability { doubtful } else { None };
    if let Some(length) = doubtful {
        output::warn(
            source,
            &format!("a way of {} may exist, by a gap or a reach that is too close to call", number(length)),
        );
    }
    let (status, ways) = match passability {
        Passability::Open { ways, .. } => (Status::Done, ways),
        Passability::Barred => (Status::Refuted, Vec::new()),
        Passability::Undecided => (Status::Unknown, Vec::new()),
    };
    let length = (status == Status::Done).then(|| ways.iter().map(|it| it.length).sum::<f64>());
    let summary = match (length, status) {
        (Some(length), _) => format!("The shortest way, ignoring guards, is {} long", number(length)),
        (None, Status::Refuted) => "No way leads to the goal, even with no guards".into(),
        (None, _) => "Unknown: it turns on a gap or a reach that is too close to call".into(),
    };
    let stretches: Vec<Vec<Point>> = ways.iter().map(|it| it.points.clone()).collect();
    if *json {
        let jumps =
            stretches.iter().scan(0, |count, it| Some(std::mem::replace(count, *count + it.len()))).skip(1);
        let mut document =
            json!({"length": length, "points": stretches.concat(), "after_passages": Vec::from_iter(jumps)});
        if let Some(frame) = Frame::of(level.def()) {
            document["editor_points"] =
                stretches.concat().into_iter().map(|it| json!(frame.position(it))).collect();
        }
        doubtful.into_iter().for_each(|it| document["doubtful_length"] = json!(it));
        if length.is_none() {
            document["reason"] = json!(summary);
        }
        output::print_json(&document)?;
    } else {
        let lines = stretches
            .iter()
            .map(|points| points.iter().map(|&it| format!("  {}\n", point(it))).collect::<String>());
        output::print(&format!("{summary}.\n{}", Vec::from_iter(lines).join("  by a passage to\n")))?;
    }
    Ok(write_afterwards(svg, status, || draw_way(&level, &summary, &stretches)))
}
