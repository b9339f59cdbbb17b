//! `ghostrun import`: converts an editor's file to level files, or drafts a mapping for it.

use std::path::{Path, PathBuf};

use ghostrun::draw_svg;
use ghostrun::import::Report;
use serde_json::{Value, json};

use crate::arguments::{Import, Overwrite};
use crate::destination::{Claims, Destination, Kind, write_afterwards};
use crate::failure::Failure;
use crate::levels::{self, Opened, Source};
use crate::{Status, files, output};

pub fn run(arguments: &Import) -> Result<Status, Failure> {
    let Import { file, out, svg, .. } = arguments;
    let is_a_folder = |out: &&PathBuf| out.is_dir() || out.as_os_str().as_encoded_bytes().ends_with(b"/");
    match out.as_ref().filter(is_a_folder) {
        _ if arguments.suggest => suggest(arguments).map_err(|failure| failure.or_in_file(file)),
        Some(_) if svg.is_some() => {
            Err(Failure::new("--svg draws one level", "give --out a file, not a folder"))
        }
        Some(folder) => import_all(folder, arguments),
        None => LevelOutput::of(arguments).write(file, &open(file, arguments)?),
    }
}

fn not_an_editor_file() -> Failure {
    Failure::new(
        "this is no file of Tiled, LDtk, Godot or Unity, and no Moving AI grid",
        "name a .tmx, .tmj, .ldtk, .tscn, .unity or .map file",
    )
}

fn suggest(Import { file, out, overwrite, editor, .. }: &Import) -> Result<Status, Failure> {
    let out = Claims::new(*overwrite, [file]).optional(out.as_ref(), Kind::DraftMapping)?;
    let source = Source::read(file)?;
    let draft = source
        .as_editor_file()
        .ok_or_else(not_an_editor_file)?
        .suggest_mapping(source.options(editor).level.as_deref())?;
    write_draft(&draft, out)
}

/// Writes a suggested mapping to `out`, or else to standard output.
pub fn write_draft(draft: &str, out: Option<Destination>) -> Result<Status, Failure> {
    match out {
        Some(out) => out.write(draft)?,
        None => output::print(&Kind::DraftMapping.stamped(draft))?,
    }
    Ok(Status::Done)
}

/// Imports every level of a project into `folder`. A level that fails is reported, and the others are still written.
fn import_all(folder: &Path, arguments: &Import) -> Result<Status, Failure> {
    let sources = levels::each_level(std::slice::from_ref(&arguments.file), &arguments.editor);
    let levels = Vec::from_iter(sources.iter().map(|source| open(source, arguments)));
    let mut claims =
        Claims::new(arguments.overwrite, levels.iter().flatten().flat_map(|opened| &opened.files));
    let claim = |level: &Result<Opened, _>| {
        claims.optional(
            level.as_ref().ok().map(|opened| folder.join(file_name(opened))).as_ref(),
            Kind::ImportedLevel,
        )
    };
    let outs: Vec<_> = levels.iter().map(claim).collect::<Result<_, _>>()?;
    files::make_folder(folder)?;
    let (mut status, mut documents) = (Status::Done, Vec::new());
    for ((source, level), out) in sources.iter().zip(levels).zip(outs) {
        let document = level
            .and_then(|opened| LevelOutput::of(arguments).write_and_report(source, &opened, out.as_ref()));
        documents.push(document.unwrap_or_else(|failure| {
            output::diagnose(&failure.to_string());
            status = Status::BadInput;
            failure.to_json()
        }));
    }
    if arguments.json {
        output::print_json(&documents.into())?;
    }
    Ok(status)
}

/// The name of the level's file in an output folder, without characters that a file system may refuse.
fn file_name(opened: &Opened) -> String {
    let name = opened.level.def().name.as_deref().unwrap_or_default();
    name.replace(|character: char| !character.is_alphanumeric() && !"-_ ".contains(character), "_") + ".json"
}

/// Imports `source`. Unlike [`levels::open`], it refuses a level file.
fn open(source: &Path, arguments: &Import) -> Result<Opened, Failure> {
    let open = || {
        let source = Source::read(source)?;
        source.as_editor_file().ok_or_else(not_an_editor_file)?;
        source.open(&arguments.editor)
    };
    open().map_err(|failure| failure.in_file(source))
}

/// What the flags say about where a level and its report go.
pub struct LevelOutput<'a> {
    pub out: Option<&'a PathBuf>,
    pub svg: Option<&'a PathBuf>,
    pub overwrite: Overwrite,
    pub json: bool,
    /// Whether the report lists every name.
    pub all: bool,
}

impl<'a> LevelOutput<'a> {
    fn of(Import { out, svg, overwrite, json, all, .. }: &'a Import) -> Self {
        Self { out: out.as_ref(), svg: svg.as_ref(), overwrite: *overwrite, json: *json, all: *all }
    }

    /// The destinations of the level and of its picture. Neither may be one of the `inputs`.
    pub fn claim<'p>(
        &self,
        inputs: impl IntoIterator<Item = &'p PathBuf>,
    ) -> Result<[Option<Destination>; 2], Failure> {
        let mut claims = Claims::new(self.overwrite, inputs);
        let both =
            [claims.optional(self.out, Kind::ImportedLevel)?, claims.optional(self.svg, Kind::Picture)?];
        both.iter().flatten().try_for_each(Destination::check_folder)?;
        Ok(both)
    }

    /// Writes the level that came from `source`, its report and its picture.
    pub fn write(&self, source: &Path, opened: &Opened) -> Result<Status, Failure> {
        let [out, svg] = self.claim(&opened.files)?;
        let document = self.write_and_report(source, opened, out.as_ref())?;
        if self.json {
            output::print_json(&document)?;
        } else if out.is_none() {
            output::print(&Kind::ImportedLevel.stamped(&opened.level.def().to_json()))?;
        }
        Ok(write_afterwards(svg, Status::Done, || draw_svg(&opened.level, None)))
    }

    /// Writes the level to `out` if there is one, and prints the report unless `--json` is given. Returns the
    /// document that `--json` prints.
    fn write_and_report(
        &self,
        source: &Path,
        opened: &Opened,
        out: Option<&Destination>,
    ) -> Result<Value, Failure> {
        let (warnings, doubts) = (opened.warnings(), opened.level.doubts());
        let mut document =
            json!({"file": source.display().to_string(), "doubts": doubts, "warnings": warnings});
        opened.tell_in(&mut document);
        let format = if self.all { Report::full_text } else { Report::text };
        let report_text =
            opened.report.as_ref().map(format).unwrap_or_default() + &output::doubt_lines(&doubts);
        if let Some(out) = out {
            out.write(&opened.level.def().to_json())?;
            document["out"] = json!(out.path.display().to_string());
        } else if self.json {
            document["level"] = json!(opened.level.def());
        }
        match out {
            _ if self.json => {}
            Some(out) => output::print(&format!("{report_text}Wrote {}.\n", files::name(&out.path)))?,
            None => output::diagnose(&report_text),
        }
        opened.warn(source, &warnings, self.json);
        Ok(document)
    }
}
