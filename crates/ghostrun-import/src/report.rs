//! The report of an import: what it used, defaulted and ignored, by the names that the user sees in the editor.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::fmt::Write;

use ghostrun_world::Doubt;
use ghostrun_world::text::{listed, printable, quoted};
use serde::Serialize;

use crate::Editor;
use crate::mapping::{Accept, Kind};

/// The short account gives at most this many names in a line.
const MAX_NAMES: usize = 4;

/// What became of each thing in an editor's file. It serializes to the `import` object of the command's JSON.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    pub(crate) editor: Editor,
    pub(crate) mapping: Option<String>,
    pub(crate) used: Statements,
    pub(crate) defaulted: Statements,
    pub(crate) ignored: Statements,
    accepted: Statements,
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
    /// Whether the statement has so little bearing on a verdict that the short account only counts its names.
    #[serde(skip)]
    is_minor: bool,
}

/// One of a report's lists, in the order in which its statements were first made.
#[derive(Clone, Debug, Default, Serialize)]
#[serde(transparent)]
pub(crate) struct Statements(Vec<Statement>);

impl Statements {
    /// States `what` about the thing called `name`, or about the whole level if `name` is empty.
    pub fn add(&mut self, what: impl Into<String>, name: &str) {
        self.state(what.into(), name, false);
    }

    /// Like [`add`](Self::add), for a statement that only the full account shows.
    pub fn add_minor(&mut self, what: impl Into<String>, name: &str) {
        self.state(what.into(), name, true);
    }

    /// Whether `what` has been stated about anything.
    pub fn states(&self, what: &str) -> bool {
        self.0.iter().any(|statement| statement.what == what)
    }

    fn state(&mut self, what: String, name: &str, is_minor: bool) {
        let index = self.0.iter().rposition(|statement| statement.what == what).unwrap_or_else(|| {
            self.0.push(Statement { what, names: Vec::new(), seen: HashSet::new(), is_minor });
            self.0.len() - 1
        });
        if !name.is_empty() && self.0[index].seen.insert(name.into()) {
            self.0[index].names.push(name.into());
        }
    }
}

impl Report {
    pub(crate) fn new(editor: Editor, mapping: Option<String>) -> Self {
        let (used, defaulted, ignored, accepted, warnings, doubts, patrol_doubts) = Default::default();
        Self { editor, mapping, used, defaulted, ignored, accepted, warnings, doubts, patrol_doubts }
    }

    /// Completes the report, once nothing more will be added. It sets aside the doubts that the mapping accepts, and
    /// ends the help of each other one with the line that would accept it.
    pub(crate) fn settle(&mut self, accept: &Accept) {
        self.move_remarks_on_used_things();
        self.doubts.append(&mut self.patrol_doubts);
        let (accepted, open): (Vec<_>, _) = self.doubts.drain(..).partition(|doubt| accept.covers(doubt));
        accepted.iter().for_each(|doubt| self.accepted.add(doubt.kind.as_str(), &doubt.name));
        self.doubts = merged(open);
        for doubt in &mut self.doubts {
            doubt.help +=
                &format!("; to accept this, write under [accept] in the mapping: {}", accept.line_for(doubt));
            if !doubt.others.is_empty() {
                doubt.message += &format!(" (likewise {})", some_of(&doubt.others));
            }
            self.warnings.push(doubt.message.clone());
        }
    }

    /// What is ignored about a thing that is used, such as one of a guard's colliders, is said with what is used of it.
    /// So no name is both used and ignored.
    fn move_remarks_on_used_things(&mut self) {
        let used: HashSet<_> = self.used().iter().flat_map(|statement| statement.names.clone()).collect();
        for statement in &mut self.ignored.0 {
            let remark = format!("used without {}", statement.what);
            for name in statement.names.extract_if(.., |name| used.contains(name)) {
                if !statement.is_minor {
                    self.used.add(&remark, &name);
                }
            }
        }
        self.ignored.0.retain(|statement| !statement.names.is_empty() || statement.seen.is_empty());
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

    /// The doubts that the mapping accepts. Each statement is a [kind](ghostrun_world::DoubtKind::as_str) of doubt.
    pub fn accepted(&self) -> &[Statement] {
        &self.accepted.0
    }

    /// Sentences about what may make the level differ from the game. They include the message of each
    /// [doubt](Self::doubts).
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The reasons why a verdict about the level may not hold in the game, but for those that the mapping accepts.
    /// The level holds the same list.
    pub fn doubts(&self) -> &[Doubt] {
        &self.doubts
    }

    /// Two lines for a person: how the file was read, and which guards it has and what was ignored.
    pub fn summary(&self) -> String {
        let guards = self.used().iter().find(|statement| statement.what == Kind::Guard.noun());
        let ignored = self.ignored().iter().filter(|statement| !statement.is_minor);
        let ignored = Vec::from_iter(ignored.flat_map(|statement| statement.names.iter().cloned()));
        let or_none = |names: &[String]| if names.is_empty() { "none".into() } else { some_of(names) };
        format!(
            "{} `ghostrun import` gives the whole account.\nGuards: {}. Ignored: {}.\n",
            self.heading(),
            or_none(guards.map_or(&[], |guards| &guards.names)),
            or_none(&ignored)
        )
    }

    /// The used, defaulted, ignored and accepted lists as text for a person. Long lists of names are cut short, and
    /// sprites, sounds and the like are only counted. The [warnings](Self::warnings) and doubts are not included.
    pub fn text(&self) -> String {
        self.format(false)
    }

    /// Like [`text`](Self::text), with every name.
    pub fn full_text(&self) -> String {
        self.format(true)
    }

    fn heading(&self) -> String {
        let mapping =
            self.mapping().map_or("no mapping".into(), |path| format!("the mapping {}", printable(path)));
        format!("Read as {}, with {mapping}.", self.editor.name())
    }

    fn format(&self, all_names: bool) -> String {
        let mut text = self.heading() + "\n";
        let accepted = Some(("Accepted doubts", self.accepted())).filter(|(_, list)| !list.is_empty());
        let lists = [("Used", self.used()), ("Defaulted", self.defaulted()), ("Ignored", self.ignored())];
        for (title, statements) in lists.into_iter().chain(accepted) {
            let _ = writeln!(text, "{title}:{}", if statements.is_empty() { " nothing" } else { "" });
            let (shown, counted): (Vec<_>, Vec<_>) =
                statements.iter().partition(|statement| all_names || !statement.is_minor);
            text.extend(lines(&shown, all_names).iter().map(|line| format!("  {line}\n")));
            if let amount @ 1.. = counted.iter().map(|statement| statement.names.len()).sum() {
                let _ = writeln!(
                    text,
                    "  {amount} such as sprites, sounds and unread properties, which --all lists"
                );
            }
        }
        text
    }
}

/// Makes one doubt of those that say the same about different things.
fn merged(doubts: Vec<Doubt>) -> Vec<Doubt> {
    let mut merged = Vec::<Doubt>::new();
    let mut positions = HashMap::<_, (usize, HashSet<String>)>::new();
    for doubt in doubts {
        let wording = (doubt.kind, doubt.message.replace(&quoted(&doubt.name), ""), doubt.help.clone());
        match positions.entry(wording) {
            Entry::Vacant(entry) => {
                entry.insert((merged.len(), HashSet::from([doubt.name.clone()])));
                merged.push(doubt);
            }
            Entry::Occupied(mut entry) => {
                let (position, names) = entry.get_mut();
                merged[*position].others.extend(names.insert(doubt.name.clone()).then_some(doubt.name));
            }
        }
    }
    merged
}

/// The first few of `names` in quotes, and how many more there are.
fn some_of(names: &[String]) -> String {
    let shown = if names.len() > MAX_NAMES { MAX_NAMES - 1 } else { names.len() };
    let more = (shown < names.len()).then(|| format!("{} more", names.len() - shown));
    listed(names[..shown].iter().map(|name| quoted(name)).chain(more))
}

/// Formats `statements`. Statements about exactly the same names share a line.
fn lines(statements: &[&Statement], all_names: bool) -> Vec<String> {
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
        let names = if all_names {
            Vec::from_iter(names.iter().map(|name| quoted(name))).join(", ")
        } else {
            some_of(names)
        };
        format!("{names}{}{}", if names.is_empty() { "" } else { ": " }, printable(&clauses.join("; ")))
    };
    groups.into_iter().map(line).collect()
}
