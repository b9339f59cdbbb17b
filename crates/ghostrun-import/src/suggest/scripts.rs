//! Reads a game's GDScript and C# as lines of text, for evidence of how a value is used. Nothing is run.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use crate::names::normalized;
use crate::scene::Scene;
use crate::source::{Sources, file_name, has_extension, stem};

/// The most lines that are read of one script.
const MAX_LINES: usize = 5_000;
/// The most base classes that are followed from one script.
const MAX_BASES: usize = 4;

pub struct Script {
    pub file: String,
    /// The lines that hold code, without comments and indentation. A call's arguments are on its line.
    lines: Vec<String>,
    /// The variables and constants of the class whose first value is a plain number.
    pub numbers: Vec<(String, f64)>,
    pub reads_input: bool,
    pub changes_scene: bool,
    /// The normalized name of the class that this one extends.
    base: Option<String>,
}

/// The scripts that a scene uses, by the normalized stems of their files.
#[derive(Default)]
pub struct Scripts(HashMap<String, Script>);

/// The scripts of one thing and its parts.
pub struct Code<'a>(pub Vec<&'a Script>);

impl Scripts {
    /// Finds the scripts of `scene` among `candidates`. Of several files with one name, the first is taken.
    pub fn of<'f>(scene: &Scene, candidates: impl Iterator<Item = &'f PathBuf>) -> Self {
        let mut scripts = Self::default();
        let mut files = HashMap::new();
        for file in candidates.filter(|file| has_extension(file, &["gd", "cs"])) {
            files.entry(normalized(&stem(file))).or_insert(file);
        }
        let classes: HashSet<_> = scene.nodes.iter().flat_map(|node| &node.classes).collect();
        let mut wanted: Vec<_> = classes.into_iter().map(|class| normalized(class)).collect();
        while let Some(name) = wanted.pop() {
            if let Some(file) = files.remove(&name)
                && let Ok(text) = Sources::default().text("script", file)
            {
                let script = Script::read(file_name(file), &text);
                wanted.extend(script.base.clone());
                scripts.0.insert(name, script);
            }
        }
        scripts
    }

    /// The script of `class`, and then those that it extends.
    pub fn of_class(&self, class: &str) -> impl Iterator<Item = &Script> + use<'_> {
        let own = self.0.get(&normalized(class));
        std::iter::successors(own, |script| self.0.get(script.base.as_ref()?)).take(1 + MAX_BASES)
    }
}

impl Script {
    fn read(file: String, text: &str) -> Self {
        let is_gdscript = file.ends_with(".gd");
        let code = text.lines().take(MAX_LINES);
        let code = code.filter_map(|line| line.split(if is_gdscript { "#" } else { "//" }).next());
        let numbers = code.clone().filter_map(|line| declared_number(line, is_gdscript)).collect();
        let mut lines = Vec::<String>::new();
        for line in code.map(str::trim).filter(|line| identifiers(line).next().is_some()) {
            match lines.last_mut().filter(|last| last.ends_with(['(', ','])) {
                Some(unfinished) => unfinished.push_str(line),
                None => lines.push(line.into()),
            }
        }
        let base = lines.iter().find_map(|line| {
            let rest = match is_gdscript {
                true => line.split_once("extends ")?.1.rsplit('/').next()?,
                false => line.split_once("class ")?.1.split_once(':')?.1,
            };
            identifiers(rest).next().map(normalized)
        });
        let has = |texts: &[&str]| lines.iter().any(|line| texts.iter().any(|text| line.contains(text)));
        Self {
            reads_input: has(&["Input.", "InputValue", "InputAction", "Keyboard.current"]),
            changes_scene: has(&["change_scene", "ChangeScene", "LoadScene"]),
            file,
            numbers,
            base,
            lines,
        }
    }

    pub fn mentions(&self, name: &str) -> bool {
        self.lines.iter().any(|line| identifiers(line).any(|word| word == name))
    }
}

impl Code<'_> {
    pub fn lines(&self) -> impl Iterator<Item = &str> {
        self.0.iter().flat_map(|script| &script.lines).map(String::as_str)
    }

    /// Whether any line holds one of `texts`, which are written as [`squeezed`] gives them.
    pub fn has(&self, texts: &[&str]) -> bool {
        self.lines().map(squeezed).any(|line| texts.iter().any(|text| line.contains(text)))
    }

    /// The squeezed lines that use the variable `name`, with `@` in its place.
    pub fn uses(&self, name: &str) -> Vec<String> {
        let lines = self.lines().filter(|line| identifiers(line).any(|word| word == name));
        lines.map(|line| squeezed(&line.replace('@', "").replace(name, "@"))).collect()
    }

    /// The lines of each function whose body uses `name`.
    pub fn functions_with(&self, name: &str) -> Vec<&[String]> {
        let all = self.0.iter().flat_map(|script| script.lines.chunk_by(|_, line| !starts_a_function(line)));
        let mentions = |line: &String| identifiers(line).any(|word| word == name);
        all.filter(|lines| starts_a_function(&lines[0]) && lines.iter().any(mentions)).collect()
    }

    /// Whether a line turns the node that the scripts are on.
    pub fn turns_itself(&self) -> bool {
        self.lines().map(squeezed).any(|line| {
            let owners = ["self.", "this.", "transform.", "global"];
            let rest =
                owners.iter().fold(line.as_str(), |rest, owner| rest.strip_prefix(owner).unwrap_or(rest));
            ["rotation", "rotate(", "rotatey(", "lookat("].iter().any(|start| {
                rest.strip_prefix(start).is_some_and(|tail| {
                    start.ends_with('(')
                        || tail.trim_start_matches("degrees").starts_with(['=', '+', '-', '.'])
                })
            })
        })
    }

    /// Whether `name` is what a plain `else` chooses, and so applies while the player holds no extra key.
    pub fn falls_back_on(&self, name: &str) -> bool {
        self.0.iter().any(|script| {
            script.lines.iter().enumerate().any(|(index, line)| {
                let Some((_, rest)) = line.split_once("else").filter(|(_, rest)| !rest.contains("if")) else {
                    return false;
                };
                let next = script.lines.get(index + 1).filter(|_| identifiers(rest).next().is_none());
                identifiers(next.map_or(rest, String::as_str)).any(|word| word == name)
            })
        })
    }
}

/// Whether `line` is like `func look():` or `private void Look() {`.
fn starts_a_function(line: &str) -> bool {
    let Some((head, _)) = line.split_once('(') else { return false };
    let statements =
        ["if", "elif", "return", "new", "await", "while", "for", "match", "and", "or", "not", "signal"];
    head.split_whitespace().count() > 1
        && !head.contains(['=', '.', '@', '&', '|', ':'])
        && !line.ends_with(';')
        && !identifiers(head).any(|word| statements.contains(&word))
}

/// `line` in lower case, without spaces and underscores, so that GDScript's and C#'s spellings are the same.
pub fn squeezed(line: &str) -> String {
    line.to_lowercase().replace([' ', '\t', '_'], "")
}

pub fn identifiers(line: &str) -> impl DoubleEndedIterator<Item = &str> {
    line.split(|character: char| !character.is_alphanumeric() && character != '_')
        .filter(|word| !word.is_empty())
}

/// The name and the value in a line such as `var speed := 2.5` or `private float speed = 2.5f;`. Local variables
/// are left out.
fn declared_number(line: &str, is_gdscript: bool) -> Option<(String, f64)> {
    let (head, value) = line.rsplit_once('=')?;
    let value = value
        .trim()
        .trim_end_matches([';', ':', 'f'])
        .parse()
        .ok()
        .filter(|value: &f64| value.is_finite())?;
    let has = |words: &[&str]| identifiers(head).any(|word| words.contains(&word));
    let indent: usize = line
        .chars()
        .take_while(|character| character.is_whitespace())
        .map(|space| if space == '\t' { 4 } else { 1 })
        .sum();
    let mut words = identifiers(head);
    let name = if is_gdscript {
        words.find(|word| ["var", "const"].contains(word)).filter(|_| indent == 0)?;
        words.next()?
    } else {
        words.rfind(|word| ["float", "double", "int"].contains(word))?;
        let is_a_member =
            indent <= 4 || has(&["public", "private", "protected", "const", "SerializeField", "Export"]);
        identifiers(head.split('{').next()?).next_back().filter(|_| is_a_member)?
    };
    Some((name.into(), value))
}
