//! The kinds of file that commands write, and how each is recognised later.

use std::fmt;
use std::path::Path;

use ghostrun::import::Editor;
use serde_json::Value;

use super::stamp;
use crate::{examples, files};

/// The key in a JSON file's `meta`, and the column of a spreadsheet, that holds the stamp.
const STAMP_KEY: &str = "fingerprint";

/// One kind never takes the place of another.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Example,
    GeneratedLevel,
    ImportedLevel,
    Plan,
    TiledMap,
    /// It is apart from [`Self::Plan`] because `a.json` and `a.tmx` both have theirs in `a.plan.json`.
    PlanOfAMap,
    MappingOfAMap,
    DraftMapping,
    Picture,
    Page,
    TestReport,
    Spreadsheet,
}

impl Kind {
    /// Its noun and its usual ending. The noun is part of the stamp in users' files, so it must not change.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Example => ("example", "json"),
            Self::GeneratedLevel => ("generated level", "json"),
            Self::ImportedLevel => ("imported level", "json"),
            Self::Plan => ("level's plan", "json"),
            Self::TiledMap => ("Tiled map", "tmx"),
            Self::PlanOfAMap => ("Tiled map's plan", "json"),
            Self::MappingOfAMap => ("Tiled map's mapping", "toml"),
            Self::DraftMapping => ("draft mapping", "toml"),
            Self::Picture => ("picture", "svg"),
            Self::Page => ("page", "html"),
            Self::TestReport => ("JUnit report", "xml"),
            Self::Spreadsheet => ("spreadsheet", "csv"),
        }
    }

    pub fn ending(self) -> &'static str {
        self.names().1
    }

    fn label(self) -> String {
        format!("ghostrun {}", self.names().0)
    }

    /// A name is refused if ghostrun would later take the file for an input of another kind.
    pub(super) fn may_be_called(self, path: &Path) -> bool {
        let ends_in = |ending: &str| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(ending));
        ends_in(self.ending())
            || !(files::is_json(path) || ends_in("toml") || Editor::from_extension(path).is_some())
    }

    /// `text` with a stamp where its format has room for one.
    pub fn stamped(self, text: &str) -> String {
        stamp::apply(&self.label(), |stamp| match self {
            // It is recognised by its text, and is there to be read and edited.
            Self::Example => text.into(),
            Self::GeneratedLevel | Self::ImportedLevel | Self::Plan | Self::PlanOfAMap => {
                in_meta(text, stamp)
            }
            Self::MappingOfAMap | Self::DraftMapping => format!("{text}\n# {stamp}\n"),
            // The first line is a declaration or the root's opening tag.
            Self::TiledMap | Self::Picture | Self::Page | Self::TestReport => {
                text.replacen('\n', &format!("\n<!-- {stamp} -->\n"), 1)
            }
            Self::Spreadsheet => in_last_column(text, stamp),
        })
    }

    pub(super) fn has_stamp(self, text: &str) -> bool {
        stamp::is_present(&self.label(), text)
    }

    /// Whether `text` is output of this kind, as it was written.
    pub(super) fn is_unedited(self, text: &str) -> bool {
        if self.has_stamp(text) {
            return stamp::is_intact(&self.label(), text);
        }
        let line = |index| text.lines().nth(index).unwrap_or_default();
        let has_line = |start| text.lines().any(|line| line.starts_with(start));
        match self {
            Self::Example => {
                examples::names().flat_map(examples::text).any(|example| example.lines().eq(text.lines()))
            }
            // These can be made again from a level, so one that has no stamp, such as a picture that
            // the library drew, is known by its layout. A program that edits one lays it out afresh.
            Self::Picture => line(0).ends_with(" role=\"img\">") && has_line("<text class=\"title\" x="),
            Self::Page => line(0) == "<!doctype html>" && has_line("<p class=\"eyebrow\">ghostrun "),
            Self::TestReport => line(1).starts_with("<testsuites name=\"ghostrun\" tests="),
            _ => false,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let noun = self.names().0;
        write!(out, "{} {noun}", if noun.starts_with(['e', 'i']) { "an" } else { "a" })
    }
}

/// A user's `meta` may be no object, or may use the stamp's key. Then that of the goal or the player takes the stamp.
fn in_meta(text: &str, stamp: &str) -> String {
    let Ok(mut file) = serde_json::from_str::<Value>(text) else { return text.into() };
    for pointer in ["", "/goal", "/player"] {
        if let Some(owner) = file.pointer_mut(pointer).filter(|it| has_room_for_a_stamp(&it["meta"])) {
            owner["meta"][STAMP_KEY] = stamp.into();
            break;
        }
    }
    ghostrun_world::to_json(&file)
}

fn has_room_for_a_stamp(meta: &Value) -> bool {
    let is_ours = |value: &Value| value.as_str().is_some_and(|it| it.starts_with("ghostrun "));
    meta.is_null() || meta.as_object().is_some_and(|it| it.get(STAMP_KEY).is_none_or(is_ours))
}

/// Each row must be one line.
fn in_last_column(text: &str, stamp: &str) -> String {
    let cells = [STAMP_KEY].into_iter().chain(std::iter::repeat(stamp));
    text.lines().zip(cells).map(|(row, cell)| format!("{row},{cell}\n")).collect()
}
