//! The kinds of file that commands write, and how each is recognised later.

use std::fmt;
use std::path::Path;

use ghostrun::import::Editor;
use ghostrun::level::examples;
use serde_json::Value;

use super::stamp;
use crate::files;

/// The key in a JSON file's `meta`, and the column of a spreadsheet, that holds the stamp.
const STAMP_KEY: &str = "fingerprint";

/// A kind of output. Without `--force`, a file is replaced only by output of its own kind.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Example,
    GeneratedLevel,
    ImportedLevel,
    Plan,
    TiledMap,
    /// A separate kind from [`Self::Plan`], because the plans of `a.json` and `a.tmx` are both `a.plan.json`.
    PlanOfAMap,
    MappingOfAMap,
    DraftMapping,
    Certificate,
    Picture,
    Page,
    TestReport,
    Spreadsheet,
}

impl Kind {
    /// The kind's noun and its usual extension. The noun is part of the stamp in users' files, so it must not change.
    fn noun_and_extension(self) -> (&'static str, &'static str) {
        match self {
            Self::Example => ("example", "json"),
            Self::GeneratedLevel => ("generated level", "json"),
            Self::ImportedLevel => ("imported level", "json"),
            Self::Plan => ("level's plan", "json"),
            Self::TiledMap => ("Tiled map", "tmx"),
            Self::PlanOfAMap => ("Tiled map's plan", "json"),
            Self::MappingOfAMap => ("Tiled map's mapping", "toml"),
            Self::DraftMapping => ("draft mapping", "toml"),
            Self::Certificate => ("certificate", "json"),
            Self::Picture => ("picture", "svg"),
            Self::Page => ("page", "html"),
            Self::TestReport => ("JUnit report", "xml"),
            Self::Spreadsheet => ("spreadsheet", "csv"),
        }
    }

    pub fn extension(self) -> &'static str {
        let (_, extension) = self.noun_and_extension();
        extension
    }

    fn noun(self) -> &'static str {
        let (noun, _) = self.noun_and_extension();
        noun
    }

    /// The words before the hash in a stamp.
    fn label(self) -> String {
        format!("ghostrun {}", self.noun())
    }

    /// Whether `path` is a fit name for this kind. It is not if ghostrun would later take the file for an input
    /// of another kind.
    pub(super) fn suits_name(self, path: &Path) -> bool {
        let ends_in =
            |extension: &str| path.extension().is_some_and(|found| found.eq_ignore_ascii_case(extension));
        ends_in(self.extension())
            || !(files::is_json(path) || ends_in("toml") || Editor::from_extension(path).is_some())
    }

    /// `text` with a stamp where its format has room for one.
    pub fn stamped(self, text: &str) -> String {
        stamp::apply(&self.label(), |stamp| match self {
            // An example is recognised by its whole text, and a certificate by its layout.
            Self::Example | Self::Certificate => text.into(),
            Self::GeneratedLevel | Self::ImportedLevel | Self::Plan | Self::PlanOfAMap => {
                stamp_json(text, stamp)
            }
            Self::MappingOfAMap | Self::DraftMapping => format!("{text}\n# {stamp}\n"),
            // The first line is a declaration or the root's opening tag.
            Self::TiledMap | Self::Picture | Self::Page | Self::TestReport => {
                text.replacen('\n', &format!("\n<!-- {stamp} -->\n"), 1)
            }
            Self::Spreadsheet => stamp_csv(text, stamp),
        })
    }

    pub(super) fn has_stamp(self, text: &str) -> bool {
        stamp::is_present(&self.label(), text)
    }

    /// Whether `text` is output of this kind that has not been edited since it was written.
    pub(super) fn is_unedited(self, text: &str) -> bool {
        if self.has_stamp(text) {
            return stamp::is_intact(&self.label(), text);
        }
        let line = |index| text.lines().nth(index).unwrap_or_default();
        let has_line = |start| text.lines().any(|line| line.starts_with(start));
        match self {
            Self::Example => examples::all().any(|example| example.text.lines().eq(text.lines())),
            // These can be made again from a level, so one that has no stamp, such as a picture that
            // the library drew, is known by its layout. A program that edits one lays it out afresh.
            Self::Picture => line(0).ends_with(" role=\"img\">") && has_line("<text class=\"title\" x="),
            Self::Page => line(0) == "<!doctype html>" && has_line("<p class=\"eyebrow\">ghostrun "),
            Self::TestReport => line(1).starts_with("<testsuites name=\"ghostrun\" tests="),
            Self::Certificate => text.starts_with("{\"certificate\":") && line(1).is_empty(),
            _ => false,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let noun = self.noun();
        write!(out, "{} {noun}", if noun.starts_with(['e', 'i']) { "an" } else { "a" })
    }
}

/// Puts the stamp in the `meta` of a JSON file. If the user's `meta` is not an object, or uses the stamp's key,
/// the `meta` of the goal or of the player takes the stamp instead.
fn stamp_json(text: &str, stamp: &str) -> String {
    let Ok(mut file) = serde_json::from_str::<Value>(text) else { return text.into() };
    for pointer in ["", "/goal", "/player"] {
        if let Some(owner) = file.pointer_mut(pointer).filter(|owner| has_room_for_a_stamp(&owner["meta"])) {
            owner["meta"][STAMP_KEY] = stamp.into();
            break;
        }
    }
    ghostrun::text::to_json(&file)
}

fn has_room_for_a_stamp(meta: &Value) -> bool {
    let is_ours = |value: &Value| value.as_str().is_some_and(|text| text.starts_with("ghostrun "));
    meta.is_null() || meta.as_object().is_some_and(|entries| entries.get(STAMP_KEY).is_none_or(is_ours))
}

/// Adds a column that holds the stamp to CSV `text`, in which each row must be one line.
fn stamp_csv(text: &str, stamp: &str) -> String {
    let cells = [STAMP_KEY].into_iter().chain(std::iter::repeat(stamp));
    text.lines().zip(cells).map(|(row, cell)| format!("{row},{cell}\n")).collect()
}
