//! The error for a bad input file, which says where the problem is and how to fix it.

use std::fmt;

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;

use crate::text::{printable, quoted};

/// Why a level or a plan was refused, where the problem is, and how to fix it.
///
/// `Display` gives all of that in a few lines, and quotes the line of the file if there is one.
#[derive(Clone, Debug, PartialEq)]
pub struct InputError(Box<Details>);

#[derive(Clone, Debug, Default, PartialEq)]
struct Details {
    problem: String,
    help: String,
    path: Path,
    /// The quoted id of the guard or object that the problem is in.
    owner_id: Option<String>,
    location: Option<Location>,
    file: Option<String>,
}

/// A position in a file's text. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq)]
struct Location {
    line: usize,
    column: usize,
    /// The line's text on either side of the fault, cut to fit a terminal.
    before: String,
    after: String,
}

impl InputError {
    /// What is wrong.
    pub fn problem(&self) -> &str {
        &self.0.problem
    }

    /// How to fix the problem.
    pub fn help(&self) -> &str {
        &self.0.help
    }

    /// The element at fault, such as `guards[2].range`, unless it is the file as a whole.
    pub fn element(&self) -> Option<String> {
        (!self.0.path.is_root()).then(|| self.0.path.to_string())
    }

    /// The line of the file, counted from 1, if it is known.
    pub fn line(&self) -> Option<usize> {
        self.0.location.as_ref().map(|location| location.line)
    }

    /// The character in that line, counted from 1, if it is known.
    pub fn column(&self) -> Option<usize> {
        self.0.location.as_ref().map(|location| location.column)
    }

    /// An error that says what the `problem` is, with `help` on how to fix it. A reader of your own file format can
    /// use this to report errors in the same form.
    pub fn new(problem: impl Into<String>, help: impl Into<String>) -> Self {
        Self(Box::new(Details { problem: problem.into(), help: help.into(), ..Details::default() }))
    }

    /// The file at fault, if it is not the file being read but one that it refers to, such as a tile set.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref()
    }

    /// Names the file at fault. If the error already names one, that one is kept.
    #[must_use]
    pub fn in_file(mut self, file: &std::path::Path) -> Self {
        self.0.file.get_or_insert_with(|| file.display().to_string());
        self
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0.path
    }

    /// Puts `outer` in front of the path, as the error passes up to an enclosing element.
    pub(crate) fn within(mut self, outer: &Path) -> Self {
        self.0.path.0.splice(0..0, outer.0.iter().cloned());
        self
    }

    /// Puts `key` in front of the path.
    pub(crate) fn in_key(self, key: &str) -> Self {
        self.within(&Path::key(key))
    }

    /// Puts the list position `index` in front of the path.
    pub(crate) fn in_item(self, index: usize) -> Self {
        self.within(&Path(vec![Part::Index(index)]))
    }

    /// Names the guard or object that the problem is in.
    pub(crate) fn of(mut self, id: &str) -> Self {
        self.0.owner_id = Some(quoted(id));
        self
    }

    /// Points the error at the byte `offset` in `text`, the file's contents. This sets the line and the column.
    #[must_use]
    pub fn at_offset(mut self, text: &str, offset: usize) -> Self {
        const CONTEXT: usize = 48;
        let (head, tail) = text.split_at_checked(offset).unwrap_or((text, ""));
        let before = head.rsplit('\n').next().unwrap_or_default();
        let after = tail.split('\n').next().unwrap_or_default();
        let column = before.chars().count() + 1;
        let shown = |characters: String| printable(&characters.replace('\t', " "));
        let cut = |is_cut: bool| if is_cut { "…" } else { "" };
        self.0.location = Some(Location {
            line: head.matches('\n').count() + 1,
            column,
            before: cut(column > CONTEXT + 1).to_owned()
                + &shown(before.chars().skip(column.saturating_sub(CONTEXT + 1)).collect()),
            after: shown(after.chars().take(CONTEXT).collect()) + cut(after.chars().nth(CONTEXT).is_some()),
        });
        self
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { problem, help, path, owner_id, location, file } = &*self.0;
        if let Some(file) = file {
            write!(out, "{}: ", printable(file))?;
        }
        if let Some(location) = location {
            write!(out, "line {}: ", location.line)?;
        }
        match owner_id {
            Some(id) => write!(out, "{path} (id {id}): ")?,
            None if !path.is_root() => write!(out, "{path}: ")?,
            None => {}
        }
        writeln!(out, "{problem}")?;
        if let Some(Location { line, before, after, .. }) = location {
            writeln!(out, "{line:>6} | {before}{after}")?;
            writeln!(out, "{:>6} | {}^", "", " ".repeat(before.chars().count()))?;
        }
        write!(out, "help: {help}")
    }
}

impl std::error::Error for InputError {}

/// The keys and list positions that lead from the top of a document to one value.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Path(Vec<Part>);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Part {
    Key(String),
    Index(usize),
}

impl Path {
    pub const ROOT: Self = Self(Vec::new());

    pub fn key(key: &str) -> Self {
        Self::ROOT.then(key)
    }

    pub fn then(&self, key: &str) -> Self {
        Self(self.0.iter().cloned().chain([Part::Key(key.into())]).collect())
    }

    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }

    pub fn parts(&self) -> impl Iterator<Item = &Part> {
        self.0.iter()
    }
}

impl Part {
    /// The value that this part names inside `outer`, after the byte offset at which that value or its key starts.
    pub fn within<'v, 'a>(&self, outer: &'v Value<'a>) -> Option<(usize, &'v Value<'a>)> {
        match self {
            Self::Index(index) => outer.as_array()?.elements.get(*index).map(|item| (item.start(), item)),
            Self::Key(key) => {
                // Take the last entry, so that a key that is given twice is reported at the repeat.
                let entry = outer.as_object()?.properties.iter().rfind(|entry| entry.name.as_str() == key)?;
                Some((entry.start(), &entry.value))
            }
        }
    }
}

impl fmt::Display for Path {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MAX_SHOWN: usize = 8;
        for (position, part) in self.0.iter().enumerate().take(MAX_SHOWN) {
            match part {
                Part::Index(index) => write!(out, "[{index}]")?,
                Part::Key(key) => {
                    let key = quoted(key);
                    write!(out, "{}{}", if position == 0 { "" } else { "." }, &key[1..key.len() - 1])?;
                }
            }
        }
        out.write_str(if self.0.len() > MAX_SHOWN { "…" } else { "" })
    }
}
