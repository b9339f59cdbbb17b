//! The report of an import: what it used, defaulted and ignored, by the names that the user sees in the editor.

use std::collections::HashSet;
use std::fmt::Write;

use ghostrun_world::Doubt;
use ghostrun_world::text::{listed, printable, quoted};
use serde::Serialize;

use crate::Editor;

/// What became of each thing in an editor's file. It serializes to the `import` object of the command's JSON.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub(crate) editor: Editor,
    pub(crate) mapping: Option<String>,
    pub(crate) used: Statements,
    pub(crate) defaulted: Statements,
    pub(crate) ignored: Statements,
    pub(crate) warnings: Vec<String>,
    pub(crate) doubts: Vec<Doubt>,
    /// The doubts about guards' movement, until it is known which guards have a trace.
    #[serde(skip)]
    pub(crate) patrol_doubts: Vec<Doubt>,
}

/// One entry of a [`Report`], such as "guard range = 5", with the things that it is true of.
#[derive(Clone, Debug, Serialize)]
pub struct Statement {
    /// The statement, in English. Its wording may change between releases.
    pub what: String,
    /// The things' names in the editor, each once. It is empty for a statement about the whole level.
    pub names: Vec<String>,
    /// `names` as a set, to find a repeat quickly.
    #[serde(skip)]
    seen: HashSet<String>,
}

/// One of a report's three lists, in the order in which its statements were first made.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(transparent)]
pub(crate) struct Statements(Vec<Statement>);

impl Statements {
    /// States `what` about the thing called `name`, or about the whole level if `name` is empty.
    pub fn add(&mut self, what: impl Into<String>, name: &str) {
        let what = what.into();
        let index = self.0.iter().rposition(|statement| statement.what == what).unwrap_or_else(|| {
            self.0.push(Statement { what, names: Vec::new(), seen: HashSet::new() });
            self.0.len() - 1
        });
        if !name.is_empty() && self.0[index].seen.insert(name.into()) {
            self.0[index].names.push(name.into());
        }
    }
}

impl Report {
    pub(crate) fn new(editor: Editor, mapping: Option<String>) -> Self {
        let (used, defaulted, ignored, warnings, doubts, patrol_doubts) = Default::default();
        Self { editor, mapping, used, defaulted, ignored, warnings, doubts, patrol_doubts }
    }

    /// Completes the doubts, once nothing more will be added.
    pub(crate) fn settle(&mut self) {
        self.doubts.append(&mut self.patrol_doubts);
        self.warnings.extend(self.doubts.iter().map(|doubt| doubt.message.clone()));
    }

    /// The editor that saved the file.
    pub fn editor(&self) -> Editor {
        self.editor
    }

    /// The path of the mapping file, for display. It is `None` if only the conventional names applied.
    pub fn mapping(&self) -> Option<&str> {
        self.mapping.as_deref()
    }

    /// What became part of the level.
    pub fn used(&self) -> &[Statement] {
        &self.used.0
    }

    /// Values that the file does not give, and what was taken for each.
    pub fn defaulted(&self) -> &[Statement] {
        &self.defaulted.0
    }

    /// What is in the file but not in the level, and why.
    pub fn ignored(&self) -> &[Statement] {
        &self.ignored.0
    }

    /// Sentences about what may make the level differ from the game.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The reasons why a verdict about the level may not hold in the game.
    pub fn doubts(&self) -> &[Doubt] {
        &self.doubts
    }

    /// The used, defaulted and ignored lists as text for a person, with long lists of names cut short. The
    /// [warnings](Self::warnings) are not included.
    pub fn text(&self) -> String {
        self.format(false)
    }

    /// Like [`text`](Self::text), with every name.
    pub fn full_text(&self) -> String {
        self.format(true)
    }

    fn format(&self, all_names: bool) -> String {
        let mapping =
            self.mapping().map_or("no mapping".into(), |path| format!("the mapping {}", printable(path)));
        let mut text = format!("Read as {}, with {mapping}.\n", self.editor.name());
        for (title, statements) in
            [("Used", self.used()), ("Defaulted", self.defaulted()), ("Ignored", self.ignored())]
        {
            let _ = writeln!(text, "{title}:{}", if statements.is_empty() { " nothing" } else { "" });
            text.extend(lines(statements, all_names).iter().map(|line| format!("  {line}\n")));
        }
        text
    }
}

/// Formats `statements`. Statements about exactly the same names share a line.
fn lines(statements: &[Statement], all_names: bool) -> Vec<String> {
    let mut groups = Vec::<(&[String], Vec<&str>)>::new();
    for Statement { what, names, .. } in statements {
        match groups.iter_mut().find(|(group_names, _)| group_names == names && !names.is_empty()) {
            Some((_, clauses)) => clauses.push(what),
            None => groups.push((names, vec![what])),
        }
    }
    let line = |(names, mut clauses): (&[String], Vec<&str>)| {
        clauses.sort_unstable();
        // Write a shared first word once, as in "guard fov = 70; range = 5".
        let noun = format!("{} ", clauses[0].split(' ').next().unwrap_or_default());
        for clause in &mut clauses[1..] {
            *clause = clause.strip_prefix(&noun).unwrap_or(clause);
        }
        let names = names.iter().map(|name| quoted(name));
        let names = if all_names { Vec::from_iter(names).join(", ") } else { listed(names) };
        format!("{names}{}{}", if names.is_empty() { "" } else { ": " }, printable(&clauses.join("; ")))
    };
    groups.into_iter().map(line).collect()
}
