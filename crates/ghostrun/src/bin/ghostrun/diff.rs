//! `ghostrun diff`.

use std::path::Path;

use ghostrun::Verdict;
use ghostrun_analyze::analyze_with;
use ghostrun_analyze::diff::changes;
use serde_json::json;

use crate::arguments::Diff;
use crate::failure::Failure;
use crate::progress::Progress;
use crate::{Status, files, levels, output, workers};

pub fn run(Diff { old, new, json, options, editor }: &Diff) -> Result<Status, Failure> {
    files::check_sources([old, new])?;
    let read = |source: &Path| levels::open_and_tell(source, editor, options.bodies);
    let (levels, progress) = ([read(old)?, read(new)?], Progress::new(1));
    let analyze = |level| {
        analyze_with(level, options, Vec::new(), &|phase| progress.show(|| format!("looking for {phase}")))
    };
    let (before, after) = workers::pool(None, 2)?.join(|| analyze(&levels[0]), || analyze(&levels[1]));
    drop(progress);

    let (changes, is_complete) =
        (changes(&before, &after), before.details.complete && after.details.complete);
    if *json {
        let [old, new] = [old, new].map(|source| source.display().to_string());
        output::print_json(&json!({"old": old, "new": new, "complete": is_complete, "changes": changes}))?;
    } else {
        let mut lines: Vec<_> = changes.iter().map(|change| change.message.as_str()).collect();
        lines.extend(lines.is_empty().then_some("No answer has changed."));
        lines.extend(
            (!is_complete).then_some("The budget ran out, so some changes may be missed or may not be real."),
        );
        output::print(&(lines.join("\n") + "\n"))?;
    }
    Ok(if [before.verdict, after.verdict].contains(&Verdict::Unknown) {
        Status::Unknown
    } else {
        Status::Done
    })
}
