//! What an import used, defaulted and ignored, by the user's own names.

use std::collections::HashSet;
use std::fmt::Write;

use ghostrun_world::text::{listed, printable, quoted};
use serde::Serialize;

use crate::Editor;

/// An account of an import.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// Where the file comes from.
    pub editor: Editor,
    /// The mapping file, if there was one.
    pub mapping: Option<String>,
    /// What became part of the level.
    pub(crate) used: Lines,
    /// Values that the file does not give.
    pub(crate) defaulted: Lines,
    /// What is not in the level.
    pub(crate) ignored: Lines,
    /// What may make the level differ from the game.
    pub warnings: Vec<String>,
}

/// Statements, each with the names that it holds for.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(transparent)]
pub struct Lines(Vec<Line>);

#[derive(Clone, Debug, Serialize)]
struct Line {
    what: String,
    names: Vec<String>,
    #[serde(skip)]
    known: HashSet<String>,
}

impl Lines {
    pub(crate) fn add(&mut self, what: impl Into<String>, name: &str) {
        let what = what.into();
        let index = self.0.iter().rposition(|line| line.what == what).unwrap_or_else(|| {
            self.0.push(Line { what, names: Vec::new(), known: HashSet::new() });
            self.0.len() - 1
        });
        if !name.is_empty() && self.0[index].known.insert(name.into()) {
            self.0[index].names.push(name.into());
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A line for all that is said of the same names. A long list of them is cut short unless it is to be `whole`.
    fn texts(&self, whole: bool) -> Vec<String> {
        let mut groups = Vec::<(&[String], Vec<&str>)>::new();
        for Line { what, names, .. } in &self.0 {
            match groups.iter_mut().find(|it| it.0 == names && !names.is_empty()) {
                Some((_, statements)) => statements.push(what),
                None => groups.push((names, vec![what])),
            }
        }
        let text = |(names, mut statements): (&[String], Vec<&str>)| {
            statements.sort_unstable();
            // "guard fov = 70; range = 5".
            let noun = format!("{} ", statements[0].split(' ').next().unwrap_or_default());
            statements[1..].iter_mut().for_each(|it| *it = it.strip_prefix(&noun).unwrap_or(it));
            let names = names.iter().map(|name| quoted(name));
            let names = if whole { Vec::from_iter(names).join(", ") } else { listed(names) };
            format!(
                "{names}{}{}",
                if names.is_empty() { "" } else { ": " },
                printable(&statements.join("; "))
            )
        };
        groups.into_iter().map(text).collect()
    }
}

impl Report {
    pub(crate) fn new(editor: Editor, mapping: Option<String>) -> Self {
        let (used, defaulted, ignored, warnings) = Default::default();
        Self { editor, mapping, used, defaulted, ignored, warnings }
    }

    /// The three lists, under a line that names the editor and the mapping.
    pub fn text(&self, whole: bool) -> String {
        let mapping = self
            .mapping
            .as_deref()
            .map_or("no mapping".into(), |it| format!("the mapping {}", printable(it)));
        let mut text = format!("Read as {}, with {mapping}.\n", self.editor.name());
        for (title, lines) in
            [("Used", &self.used), ("Defaulted", &self.defaulted), ("Ignored", &self.ignored)]
        {
            let _ = writeln!(text, "{title}:{}", if lines.is_empty() { " nothing" } else { "" });
            text.extend(lines.texts(whole).iter().map(|line| format!("  {line}\n")));
        }
        text
    }
}
