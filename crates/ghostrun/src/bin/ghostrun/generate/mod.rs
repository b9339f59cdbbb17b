//! `ghostrun generate`.

mod order;
mod target;

use std::path::Path;

use ghostrun::{GenerateError, Generated, draw_svg};
use ghostrun_draw::gallery::{self, Exhibit, Overlay};
use ghostrun_world::text::{count, listed, rough};
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::arguments::{FormatWord, Generate, word};
use crate::destination::{Claims, Kind, write_afterwards};
use crate::failure::Failure;
use crate::progress::Progress;
use crate::{Status, files, output, workers};
use order::Order;
use target::Target;

/// A contact sheet shows the first this many.
const MOST_ON_A_SHEET: u32 = 48;

/// What became of one level.
struct Report {
    made: Option<Generated>,
    status: Status,
    line: String,
    json: Value,
}

pub fn run(arguments: &Generate) -> Result<Status, Failure> {
    files::check_sources(arguments.add_to.iter().chain(&arguments.prefab))?;
    let order = Order::new(arguments)?;
    let claims = Claims::new(arguments.overwrite, &order.inputs);
    match arguments.count.or(arguments.campaign).zip(arguments.out.as_ref()) {
        Some((count, folder)) => several(&order, count, folder, claims, arguments),
        None => one(&order, claims, arguments),
    }
}

fn one(order: &Order, mut claims: Claims, arguments: &Generate) -> Result<Status, Failure> {
    let target = Target::claim(arguments.out.as_ref(), arguments.plan.as_ref(), &mut claims)?;
    let svg = claims.optional(arguments.svg.as_ref(), Kind::Picture)?;
    target.destinations().chain(&svg).try_for_each(|it| it.check_folder())?;
    let Report { made, status, line, mut json } = deliver(order, 0, &target)?;
    // It is stamped as a file is, since the shell may send it to one.
    let text = |made: &Generated| Kind::GeneratedLevel.stamped(&made.level.def().to_json());
    match (&made, &arguments.out) {
        _ if arguments.json => {
            if let Some(made) = &made {
                (json["plan"], json["routes"]) = (json!(made.plan), json!(made.routes));
                json["level"] = json!(arguments.out.is_none().then(|| text(made).parse::<Value>().ok()));
            }
            output::print_json(&json)?;
        }
        (Some(made), None) => {
            output::print(&text(made))?;
            output::diagnose(&line);
        }
        (None, None) => output::diagnose(&line),
        _ => output::print(&(line + "\n"))?,
    }
    Ok(made.map_or(status, |it| write_afterwards(svg, status, || draw_svg(&it.level, Some(&it.plan)))))
}

fn several(
    order: &Order,
    count: u32,
    folder: &Path,
    mut claims: Claims,
    arguments: &Generate,
) -> Result<Status, Failure> {
    let (extension, digits) =
        (word(arguments.format.unwrap_or(FormatWord::Json)), order.label(count - 1).1.to_string().len());
    let target = |index| {
        let (kind, number) = order.label(index);
        Target::claim(Some(&folder.join(format!("{kind}-{number:0digits$}.{extension}"))), None, &mut claims)
    };
    let targets: Vec<_> = (0..count).map(target).collect::<Result<_, _>>()?;
    let sheet = claims.claim(&arguments.svg.clone().unwrap_or(folder.join("sheet.svg")), Kind::Picture)?;
    files::make_folder(folder)?;
    sheet.check_folder()?;
    let progress = Progress::new(count.into());
    let make = |(index, target): (usize, &Target)| {
        progress.show(|| target.destinations().take(1).map(|it| files::name(&it.path)).collect());
        let mut report = deliver(order, index as u32, target)?;
        report.made.take_if(|_| index as u32 >= MOST_ON_A_SHEET);
        progress.finish_job();
        Ok(report)
    };
    let pool = workers::pool(arguments.threads, targets.len())?;
    let reports: Vec<_> =
        pool.install(|| targets.par_iter().enumerate().map(make).collect::<Result<_, Failure>>())?;
    drop(progress);
    if arguments.json {
        output::print_json(&reports.iter().map(|it| it.json.clone()).collect())?;
    } else {
        let lines: String = reports.iter().map(|it| it.line.replace('\n', " ") + "\n").collect();
        output::print(&format!("{lines}The contact sheet is {}.\n", files::name(&sheet.path)))?;
    }
    let status = reports.iter().map(|it| it.status).max().unwrap_or(Status::Done);
    Ok(write_afterwards(Some(sheet), status, || contact_sheet(order, &reports)))
}

/// Makes a level and writes it.
fn deliver(order: &Order, index: u32, target: &Target) -> Result<Report, Failure> {
    let (kind, label) = order.label(index);
    let made = match order.make(index) {
        Ok(made) => made,
        Err(GenerateError::Settings { problem, help, .. }) => return Err(Failure::new(problem, help)),
        Err(error) => {
            let line = format!("Missed: for {kind} {label}, {error}. Nothing was written.");
            let json = json!({kind: label, "met": false, "misses": [error.to_string()], "files": []});
            return Ok(Report { made: None, status: Status::Unknown, line, json });
        }
    };
    let written = target.write(&made)?;
    let mut json = made.summary_json();
    (json[kind], json["files"]) = (json!(label), written.iter().map(|it| it.display().to_string()).collect());
    let margin = if made.margin.is_finite() {
        format!("a margin of {} s", rough(made.margin))
    } else {
        "no risk".into()
    };
    let mut line =
        format!("Beatable in {} s with {margin}: {}.", rough(made.plan.duration()), summary(&made));
    if !made.misses.is_empty() {
        line =
            format!("Missed: {}. This is the nearest that was found.\n{line}", listed(made.misses.clone()));
    }
    if !written.is_empty() {
        line += &format!("\nWrote {}.", listed(written.iter().map(|it| files::name(it))));
    }
    let status = if made.misses.is_empty() { Status::Done } else { Status::Unknown };
    Ok(Report { made: Some(made), status, line, json })
}

fn summary(made: &Generated) -> String {
    let difficulty = made.difficulty.map_or(String::new(), |it| format!(", difficulty {it:.2}"));
    format!(
        "{}, {}{difficulty}",
        count(made.level.def().guards.len(), "guard"),
        count(made.plan.takedowns().count(), "take-down")
    )
}

fn contact_sheet(order: &Order, reports: &[Report]) -> String {
    let exhibits = Vec::from_iter((0..).zip(reports).filter_map(|(index, report)| {
        let ((kind, label), made) = (order.label(index), report.made.as_ref()?);
        let heading = format!("{kind} {label}{}", if made.misses.is_empty() { "" } else { ", which missed" });
        Some(Exhibit {
            level: &made.level,
            caption: [heading, summary(made)],
            overlay: Overlay::Proof(&made.plan),
        })
    }));
    let shown = format!(
        "{} of {}, each with the plan that proves it beatable",
        exhibits.len(),
        count(reports.len(), "level")
    );
    gallery::draw("Generated levels", &shown, &exhibits)
}
