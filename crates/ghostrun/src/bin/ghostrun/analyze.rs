//! `ghostrun analyze`.

use ghostrun::Analysis;
use ghostrun_analyze::analyze_with;
use ghostrun_draw::report;
use serde_json::json;

use crate::arguments::Analyze;
use crate::destination::{Claims, Kind, write_afterwards};
use crate::failure::Failure;
use crate::progress::Progress;
use crate::{Status, files, levels, output, risk};

pub fn run(arguments: &Analyze) -> Result<Status, Failure> {
    let inputs = || [&arguments.level].into_iter().chain(&arguments.route);
    files::check_sources(inputs())?;
    let html = Claims::new(arguments.overwrite, inputs().chain(arguments.editor.files()))
        .optional(arguments.html.as_ref(), Kind::Page)?;
    let opened = levels::open(&arguments.level, &arguments.editor, arguments.options.bodies)?;
    let level = &opened.level;
    let (recorded, warnings) = (files::read_routes(&arguments.route, level)?, opened.warnings());
    opened.tell();
    output::warn_all(&arguments.level, &warnings);

    let progress = Progress::new(1);
    let on_progress = |phase: &str| progress.show(|| format!("looking for {phase}"));
    let mut analysis = analyze_with(level, &arguments.options(), recorded, &on_progress);
    drop(progress);

    if arguments.json {
        analysis.warnings = warnings;
        let mut document = analysis.to_json_value();
        document["file"] = json!(arguments.level.display().to_string());
        opened.tell_in(&mut document);
        output::print_json(&document)?;
    } else {
        output::print(&text(&analysis))?;
    }
    let draw = || report::draw(level, &analysis.headline(), &json!(analysis));
    Ok(write_afterwards(html, analysis.verdict.into(), draw))
}

fn text(analysis: &Analysis) -> String {
    let mut text = format!("{}\n\n", analysis.headline());
    text.extend(analysis.findings.iter().map(|finding| format!("- {finding}\n")));
    text.extend(analysis.difficulty.map(|it| format!("\nDifficulty: {it:.2}, from 0 to 1.\n")));
    let details = &analysis.details;
    let plans = [&details.plans.fastest, &details.plans.fewest_takedowns, &details.plans.most_forgiving];
    let groups =
        details.route_groups.iter().map(|group| (format!("{:.0}%: ", 100.0 * group.share), &group.typical));
    let unlabelled = |route| (String::new(), route);
    let routes: Vec<_> = plans
        .into_iter()
        .flatten()
        .map(unlabelled)
        .chain(groups)
        .chain(details.recorded_routes.iter().map(unlabelled))
        .collect();
    if !routes.is_empty() {
        text += &format!("\n{}", risk::table(routes));
    }
    text
}
