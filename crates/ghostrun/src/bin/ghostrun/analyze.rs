//! `ghostrun analyze`, which prints what a level demands of a player, and may write it as an HTML report.

use ghostrun::analysis::{Analysis, analyze_telling};
use ghostrun::doubt;
use ghostrun::drawing::draw_report;
use serde_json::json;

use crate::arguments::Analyze;
use crate::bulletin::Bulletin;
use crate::destination::{Claims, Kind, write_afterwards};
use crate::failure::Failure;
use crate::progress::Progress;
use crate::status::Status;
use crate::{files, levels, output, risk};

pub fn run(arguments: &Analyze) -> Result<Status, Failure> {
    let inputs = || [&arguments.level].into_iter().chain(&arguments.route);
    files::check_sources(inputs())?;
    let html = Claims::new(arguments.overwrite, inputs().chain(arguments.editor.files()))
        .optional(arguments.html.as_ref(), Kind::Page)?;
    let opened = levels::open(&arguments.level, &arguments.editor, arguments.options.bodies)?;
    let level = &opened.level;
    let recorded = files::read_routes(&arguments.route, level)?;
    let warnings = opened.warnings();
    opened.tell();
    opened.warn(&arguments.level, &warnings, arguments.json);

    let progress = Progress::new(1);
    let on_progress = |phase: &str| progress.show(|| format!("looking for {phase}"));
    let bulletin = Bulletin::new(&arguments.level, &progress);
    let mut analysis =
        analyze_telling(level, &arguments.options(), recorded, &on_progress, &|stuck| bulletin.offer(stuck));
    drop(progress);

    if arguments.json {
        // These include the warnings of an import, which the analysis does not know.
        analysis.warnings = warnings;
        let mut document = analysis.to_json_value();
        document["file"] = json!(arguments.level.display().to_string());
        opened.tell_in(&mut document);
        output::print_json(&document)?;
    } else {
        output::print(&text(&analysis))?;
    }
    Ok(write_afterwards(html, analysis.verdict.into(), || draw_report(level, &analysis)))
}

/// The verdict, the findings, the difficulty and a table of the routes.
fn text(analysis: &Analysis) -> String {
    let mut text = format!("{}\n{}\n", analysis.headline(), doubt::describe(&analysis.doubts));
    for finding in &analysis.findings {
        text += &format!("- {finding}\n");
    }
    if let Some(difficulty) = analysis.difficulty {
        text += &format!("\nDifficulty: {difficulty:.2}, from 0 to 1.\n");
    }
    if analysis.routes().next().is_some() {
        text += &format!("\n{}", risk::table_heading());
    }
    text.extend(analysis.plans.iter().map(|route| risk::table_row("", route)));
    for group in &analysis.route_groups {
        text += &risk::table_row(&format!("{:.0}%: ", 100.0 * group.share), &group.typical);
    }
    text.extend(analysis.recorded_routes.iter().map(|route| risk::table_row("", route)));
    text
}
