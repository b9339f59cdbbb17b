//! `ghostrun diff`, which analyses a level before and after an edit, and prints the answers that have changed.

use std::path::Path;

use ghostrun::Verdict;
use ghostrun::analysis::{Diff, analyze_with};
use serde_json::json;

use crate::failure::Failure;
use crate::progress::Progress;
use crate::status::Status;
use crate::{arguments, files, levels, output, workers};

pub fn run(arguments::Diff { old, new, json, options, editor }: &arguments::Diff) -> Result<Status, Failure> {
    files::check_sources([old, new])?;
    let open = |source: &Path| levels::open_and_tell(source, editor, options.bodies, *json);
    let old_level = open(old)?;
    let new_level = open(new)?;

    let progress = Progress::new(1);
    let on_progress = |phase: &str| progress.show(|| format!("looking for {phase}"));
    let analyze = |level| analyze_with(level, options, Vec::new(), &on_progress);
    let (before, after) = workers::pool(None, 2)?.join(|| analyze(&old_level), || analyze(&new_level));
    drop(progress);

    let diff = Diff::between(&before, &after);
    if *json {
        let mut document = json!({"old": old.display().to_string(), "new": new.display().to_string()});
        output::merge_json(&mut document, diff.to_json_value());
        output::print_json(&document)?;
    } else {
        output::print(&text(&diff))?;
    }
    let is_undecided = [before.verdict, after.verdict].contains(&Verdict::Unknown);
    Ok(if is_undecided { Status::Unknown } else { Status::Done })
}

fn text(diff: &Diff) -> String {
    let mut lines: Vec<_> = diff.changes.iter().map(|change| change.message.as_str()).collect();
    if lines.is_empty() {
        lines.push("No answer has changed.");
    }
    if !diff.complete {
        lines.push("The budget ran out, so some changes may be missed or may not be real.");
    }
    output::doubt_lines(&diff.doubts) + &lines.join("\n") + "\n"
}
