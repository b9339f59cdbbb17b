//! The outline of one script: what it declares, in the same form for GDScript and C#. Expressions are kept as
//! source text.

use std::collections::HashSet;

use super::building::Building;
use super::tokens::{Kind, Token, bracketed, joined, skip, split_before, text_at};

const ASSIGNMENTS: [&str; 5] = ["=", "+=", "-=", "*=", "/="];

#[derive(Default)]
pub struct Outline {
    /// The name of the script's class, or empty.
    pub class: String,
    pub base: Option<Base>,
    pub members: Vec<Member>,
    /// The constructor, which runs before a scene's values are set.
    pub init: Option<Function>,
    /// The function `_enter_tree`, which is the first to run after a scene's values are set.
    pub entering: Option<Function>,
    /// The initial values of the `@onready` variables, which are assigned next.
    pub on_ready: Vec<Assignment>,
    /// The function `_ready`, which runs last.
    pub ready: Option<Function>,
    /// What each getter returns, if that may depend on a scene's values.
    pub getters: Vec<Assignment>,
    /// The variables that are assigned anywhere but in the assignments above.
    pub changing: HashSet<String>,
    /// Whether the script changes the data of a tile map's tiles while the game runs.
    pub updates_tiles: bool,
    pub building: Building,
}

/// How a script names the one that it extends.
pub enum Base {
    Class(String),
    Path(String),
}

#[derive(Clone, Copy, PartialEq)]
pub enum MemberKind {
    Constant,
    /// An enum or one of its values. Expressions can use it, but it is no property.
    Enumerator,
    Exported,
    /// A variable that is not exported.
    Plain,
}

#[derive(Clone)]
pub struct Member {
    pub name: String,
    pub kind: MemberKind,
    /// The declared type, or empty.
    pub type_name: String,
    /// The expression for the initial value, or empty.
    pub value: String,
    pub setter: Option<Setter>,
}

/// What a variable's setter stores: `value`, which is an expression of `parameter`.
#[derive(Clone)]
pub struct Setter {
    pub parameter: String,
    pub value: String,
}

#[derive(Default)]
pub struct Function {
    /// The assignments that are made on every call, in order.
    pub assignments: Vec<Assignment>,
    /// Whether the base script's function of the same name runs too.
    pub calls_base: bool,
}

#[derive(Clone)]
pub struct Assignment {
    pub name: String,
    pub value: String,
}

impl Member {
    pub fn new(name: impl Into<String>, kind: MemberKind, value: impl Into<String>) -> Self {
        Self { name: name.into(), kind, type_name: String::new(), value: value.into(), setter: None }
    }
}

impl Assignment {
    /// Reads a statement such as `speed = 2`. The value of `speed *= 2` is `speed * (2)`.
    pub fn read(statement: &[Token<'_>]) -> Option<Self> {
        let [target, operator, value @ ..] = statement else { return None };
        let name = without_self(target.text);
        let is_an_assignment =
            target.kind == Kind::Word && !name.contains('.') && ASSIGNMENTS.contains(&operator.text);
        is_an_assignment.then(|| match operator.text.trim_end_matches('=') {
            "" => Self { name: name.into(), value: joined(value) },
            operator => Self { name: name.into(), value: format!("{name} {operator} ({})", joined(value)) },
        })
    }
}

impl Outline {
    /// Adds an enum. `tokens` start after the keyword. The enum's own name stands for 0, which is the value of
    /// a variable of that type that has no initial value.
    pub fn add_enum(&mut self, tokens: &[Token<'_>]) {
        let (head, body) = split_before(tokens, &["{"]);
        let prefix = head.first().map_or(String::new(), |name| format!("{}.", name.text));
        self.members.extend(head.first().map(|name| Member::new(name.text, MemberKind::Enumerator, "0")));
        let (mut rest, mut next) = (bracketed(body).0, "0".to_owned());
        while !rest.is_empty() {
            let (item, after) = split_before(rest, &[","]);
            let name = format!("{prefix}{}", text_at(item, 0));
            let implied = std::mem::replace(&mut next, format!("{name} + 1"));
            let value = if text_at(item, 1) == "=" { joined(skip(item, 2)) } else { implied };
            self.members.push(Member::new(name, MemberKind::Enumerator, value));
            rest = skip(after, 1);
        }
    }

    /// Notes each variable that `code` assigns to, in whole or in part.
    pub fn note_changes(&mut self, code: &[Token<'_>]) {
        for (index, token) in code.iter().enumerate().filter(|(_, token)| token.kind == Kind::Word) {
            let next = [1, 2].map(|step| text_at(code, index + step));
            let is_a_step = next == ["+", "+"] || next == ["-", "-"];
            if ASSIGNMENTS.contains(&next[0]) || is_a_step {
                self.changing.extend(without_self(token.text).split('.').next().map(Into::into));
            }
        }
    }
}

/// `name` without the `self.` or `this.` before it.
pub fn without_self(name: &str) -> &str {
    name.strip_prefix("self.").or(name.strip_prefix("this.")).unwrap_or(name)
}
