//! `ghostrun import`.

use std::path::{Path, PathBuf};

use ghostrun::draw_svg;
use ghostrun::results::warnings_as_json;
use serde_json::{Value, json};

use crate::arguments::Import;
use crate::failure::Failure;
use crate::levels::{self, Opened, Source};
use crate::{Status, files, output};

pub fn run(arguments: &Import) -> Result<Status, Failure> {
    let Import { file, out, svg, .. } = arguments;
    svg.iter().try_for_each(|svg| files::check_output("--svg", svg, [file], "level.svg"))?;
    let is_a_folder = |out: &&PathBuf| out.is_dir() || out.as_os_str().as_encoded_bytes().ends_with(b"/");
    match out.as_ref().filter(is_a_folder) {
        _ if arguments.suggest => suggest(arguments).map_err(|failure| failure.or_in_file(file)),
        Some(_) if svg.is_some() => {
            Err(Failure::new("--svg draws one level", "give --out a file, not a folder"))
        }
        Some(folder) => import_all(folder, arguments),
        None => {
            let (opened, document) = import(file, |_| out.clone(), arguments)?;
            match (arguments.json, out) {
                (true, _) => output::print_json(&document)?,
                (false, None) => output::print(&opened.level.def().to_json())?,
                (false, Some(_)) => {}
            }
            Ok(files::write_afterwards(svg.as_ref(), Status::Done, || draw_svg(&opened.level, None)))
        }
    }
}

fn not_an_editors() -> Failure {
    Failure::new(
        "this is no file of Tiled, LDtk, Godot or Unity, and no Moving AI grid",
        "name a .tmx, .tmj, .ldtk, .tscn, .unity or .map file",
    )
}

fn suggest(Import { file, out, editor, .. }: &Import) -> Result<Status, Failure> {
    let source = Source::read(file)?;
    let draft =
        source.as_editors().ok_or_else(not_an_editors)?.suggest(source.options(editor).level.as_deref())?;
    match out {
        Some(out) if out.exists() => {
            return Err(files::already_exists(out));
        }
        Some(out) => files::write(out, &draft)?,
        None => output::print(&draft)?,
    }
    Ok(Status::Done)
}

/// One level that cannot be imported does not hold up the rest.
fn import_all(folder: &Path, arguments: &Import) -> Result<Status, Failure> {
    files::make_folder(folder)?;
    let (mut status, mut documents) = (Status::Done, Vec::new());
    for source in levels::each_level(std::slice::from_ref(&arguments.file), &arguments.editor) {
        let out =
            |opened: &Opened| {
                let name = opened.level.def().name.as_deref().unwrap_or_default();
                Some(folder.join(
                    name.replace(|it: char| !it.is_alphanumeric() && !"-_ ".contains(it), "_") + ".json",
                ))
            };
        documents.push(import(&source, out, arguments).map_or_else(
            |failure| {
                output::diagnose(&failure.to_string());
                status = Status::BadInput;
                failure.to_json()
            },
            |(_, document)| document,
        ));
    }
    if arguments.json {
        output::print_json(&documents.into())?;
    }
    Ok(status)
}

/// Writes the level to its `out` if it has one, and gives the account of it that `--json` prints.
fn import(
    source: &Path,
    out: impl Fn(&Opened) -> Option<PathBuf>,
    arguments: &Import,
) -> Result<(Opened, Value), Failure> {
    let open = || {
        let source = Source::read(source)?;
        source.as_editors().ok_or_else(not_an_editors)?;
        source.open(&arguments.editor)
    };
    let opened = open().map_err(|failure| failure.in_file(source))?;
    let (out, warnings) = (out(&opened), opened.warnings());
    let mut document = json!({"file": source.display().to_string(), "warnings": warnings_as_json(&warnings)});
    opened.tell_in(&mut document);
    let account = opened.report.as_ref().map(|it| it.text(arguments.all)).unwrap_or_default();
    if let Some(out) = &out {
        check_is_no_source(out, &opened)?;
        files::write(out, &opened.level.def().to_json())?;
        document["out"] = json!(out.display().to_string());
    } else if arguments.json {
        document["level"] = json!(opened.level.def());
    }
    match out {
        _ if arguments.json => {}
        Some(out) => output::print(&format!("{account}Wrote {}.\n", files::name(&out)))?,
        None => output::diagnose(&account),
    }
    output::warn_all(source, &warnings);
    Ok((opened, document))
}

fn check_is_no_source(out: &Path, opened: &Opened) -> Result<(), Failure> {
    if files::is_the_users_own(out) || files::is_one_of(out, &opened.files) || files::holds_an_editors(out) {
        return Err(Failure::new(
            "--out would write in place of an editor's file or a mapping",
            "name another file, such as level.json",
        )
        .in_file(out));
    }
    Ok(())
}
