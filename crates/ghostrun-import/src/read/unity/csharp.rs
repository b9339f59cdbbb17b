//! Reads as much of a C# class as decides the values of its fields: its base class, its fields with their
//! attributes and initialisers, and the plain assignments in its methods.

use std::collections::HashMap;

use serde_json::json;

use crate::read::json::Json;

const NUMBER_TYPES: [&str; 8] = ["float", "int", "double", "long", "uint", "short", "byte", "ushort"];
/// The operators of two characters that assign, and those that could be mistaken for one that does.
const PAIRS: [&str; 11] = ["+=", "-=", "*=", "/=", "++", "--", "==", "!=", "<=", ">=", "=>"];

#[derive(Default)]
pub struct Class {
    pub base: Option<String>,
    pub fields: Vec<Field>,
    pub methods: HashMap<String, Method>,
}

pub struct Field {
    /// The name under which Unity stores the field.
    pub name: String,
    /// The names in its `[FormerlySerializedAs]` attributes.
    pub former_names: Vec<String>,
    pub is_serialized: bool,
    /// Whether it is not serialized, and no code changes it from its initialiser.
    pub is_constant: bool,
    pub is_a_number: bool,
    pub initialiser: Option<Expression>,
}

#[derive(Default)]
pub struct Method {
    /// The assignments that are not within a condition or a loop, each as a field's name and its new value.
    pub assignments: Vec<(String, Expression)>,
    pub calls_base: bool,
}

pub enum Expression {
    /// A value, in the form that it has in a scene.
    Literal(Json),
    /// The text of anything else.
    Code(String),
}

impl Class {
    /// Reads the class `name` in `source`, or else the first class. What is not understood is passed over.
    pub fn parse(source: &str, name: &str) -> Self {
        let tokens = tokens(source);
        let start = tokens.windows(2).position(|pair| pair == ["class", name]);
        let Some(start) = start.or_else(|| tokens.iter().position(|&token| token == "class")) else {
            return Self::default();
        };
        let (header, body) = split_before(&tokens[start..], &["{"]);
        let bases = split_before(split_before(header, &["where"]).0, &[":"]).1;
        let base = split_before(bases, &[",", "<"]).0.last().map(|&base| base.into());
        let mut class = Self { base, ..Self::default() };
        let mut writes = HashMap::<&str, usize>::new();
        for pair in tokens.windows(2) {
            let target = match *pair {
                [target, "=" | "+=" | "-=" | "*=" | "/=" | "++" | "--"]
                | ["++" | "--" | "ref" | "out", target] => target,
                _ => continue,
            };
            *writes.entry(target).or_default() += 1;
        }
        statements(inside(body)).for_each(|member| class.add_member(member, &writes));
        class
    }

    /// `writes` says how often the file assigns to each name.
    fn add_member(&mut self, mut member: &[&str], writes: &HashMap<&str, usize>) {
        let mut attributes = Vec::<&str>::new();
        while member.first() == Some(&"[") {
            attributes.extend(inside(member));
            member = &member[group_length(member)..];
        }
        let (head, rest) = split_before(member, &["=", "(", "{", ";", "=>", ","]);
        let [modifiers @ .., of_type, name] = head else { return };
        let has =
            |words: &[&str]| words.iter().any(|word| modifiers.contains(word) || attributes.contains(word));
        let is_a_property = match rest.first().copied() {
            Some("(") => {
                self.methods.insert((*name).into(), Method::parse(&rest[group_length(rest)..]));
                return;
            }
            Some("{") if inside(rest).windows(2).any(|pair| pair == ["get", ";"]) => true,
            Some("=" | ";" | ",") => false,
            _ => return,
        };
        let is_serialized = (has(&["SerializeField", "SerializeReference"])
            || has(&["public"]) && !is_a_property)
            && !has(&["static", "const", "readonly", "NonSerialized"]);
        let is_a_number = NUMBER_TYPES.contains(of_type);
        let former_names = attributes.windows(3).filter(|call| call[0] == "FormerlySerializedAs");
        let former_names: Vec<String> = former_names.map(|call| call[2].trim_matches('"').into()).collect();
        // One declaration can list several fields, as in `float range = 5, angle = 90;`.
        let declarators = [&[*name], &rest[if is_a_property { group_length(rest) } else { 0 }..]].concat();
        for declarator in arguments(declarators.strip_suffix(&[";"]).unwrap_or(&declarators)) {
            let (name, initialiser) = match *declarator {
                [name, "=", ref value @ ..] => (name, Some(Expression::parse(value))),
                [name] if is_serialized && (is_a_number || *of_type == "bool") => {
                    (name, Some(Expression::Literal("0".into())))
                }
                [name] => (name, None),
                _ => continue,
            };
            let is_left_alone = !has(&["public"]) && writes.get(name) == Some(&1);
            self.fields.push(Field {
                name: if is_a_property { format!("<{name}>k__BackingField") } else { name.into() },
                former_names: former_names.clone(),
                is_serialized,
                is_constant: !is_serialized && (has(&["const", "readonly"]) || is_left_alone),
                is_a_number,
                initialiser,
            });
        }
    }
}

impl Method {
    /// `body` is what follows the method's parameters.
    fn parse(body: &[&str]) -> Self {
        let body = body.strip_prefix(&["=>"]).unwrap_or_else(|| inside(body));
        let assignment =
            |statement: &[&str]| match *statement.strip_prefix(&["this", "."]).unwrap_or(statement) {
                [name, "=", ref value @ .., ";"] => Some((name.into(), Expression::parse(value))),
                [name, operator @ ("+=" | "-=" | "*=" | "/="), ref value @ .., ";"] => Some((
                    name.into(),
                    Expression::Code(format!("{name} {} {}", &operator[..1], value.concat())),
                )),
                _ => None,
            };
        Self {
            assignments: statements(body).filter_map(assignment).collect(),
            calls_base: body.contains(&"base"),
        }
    }
}

impl Expression {
    fn parse(tokens: &[&str]) -> Self {
        let literal = match *tokens {
            ["true"] => Some("1".into()),
            ["false"] => Some("0".into()),
            [text] if text.starts_with('"') => Some(text.trim_matches('"').into()),
            ["new", "Vector2" | "Vector3", "(", ref coordinates @ .., ")"] => {
                let numbers: Option<Vec<_>> = arguments(coordinates).map(number).collect();
                numbers.map(|numbers| json!({"x": numbers.first(), "y": numbers.get(1), "z": numbers.get(2)}))
            }
            _ => number(tokens).map(Json::from),
        };
        literal.map_or_else(|| Self::Code(tokens.concat()), Self::Literal)
    }
}

/// The text of the number that `tokens` spell, such as -2.5 for `-2.5f`.
fn number(tokens: &[&str]) -> Option<String> {
    let ([digits] | ["-" | "+", digits]) = *tokens else { return None };
    let is_numeric = digits.starts_with(|first: char| first.is_ascii_digit() || first == '.');
    let text = tokens.concat().replace('_', "");
    let number: f64 = text.trim_end_matches(['f', 'F', 'd', 'D', 'm', 'M', 'L', 'u']).parse().ok()?;
    is_numeric.then(|| number.to_string())
}

/// Splits `source` into words, numbers, strings and operators, without its comments and directives.
fn tokens(source: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    let mut rest = source.trim_start();
    while let Some(first) = rest.chars().next() {
        let through = |end: &str| rest[1..].find(end).map_or(rest.len(), |offset| 1 + offset + end.len());
        let is_a_number =
            rest.strip_prefix('.').unwrap_or(rest).starts_with(|digit: char| digit.is_ascii_digit());
        let is_in_word = |next: char| next.is_alphanumeric() || next == '_' || is_a_number && next == '.';
        let (length, is_kept) = match first {
            '#' => (through("\n"), false),
            _ if rest.starts_with("//") => (through("\n"), false),
            _ if rest.starts_with("/*") => (through("*/"), false),
            _ if rest.starts_with("@\"") => {
                (rest[2..].find('"').map_or(rest.len(), |offset| offset + 3), true)
            }
            '"' | '\'' => (quoted_length(rest, first), true),
            _ if is_in_word(first) => (rest.find(|next| !is_in_word(next)).unwrap_or(rest.len()), true),
            _ if PAIRS.iter().any(|pair| rest.starts_with(pair)) => (2, true),
            _ => (first.len_utf8(), true),
        };
        tokens.extend(is_kept.then_some(&rest[..length]));
        rest = rest[length..].trim_start();
    }
    tokens
}

/// The length in bytes of the string or the character at the start of `text`. It ends with its line at the latest.
fn quoted_length(text: &str, quote: char) -> usize {
    let mut characters = text.char_indices().skip(1);
    while let Some((offset, character)) = characters.next() {
        if character == quote || character == '\n' {
            return offset + 1;
        } else if character == '\\' {
            characters.next();
        }
    }
    text.len()
}

/// Splits `tokens` before the first that is one of `marks`.
fn split_before<'a, 't>(tokens: &'a [&'t str], marks: &[&str]) -> (&'a [&'t str], &'a [&'t str]) {
    tokens.split_at(tokens.iter().position(|token| marks.contains(token)).unwrap_or(tokens.len()))
}

/// The number of tokens up to the bracket that closes the first one. It is 1 if the first is not a bracket.
fn group_length(tokens: &[&str]) -> usize {
    let mut depth = 0isize;
    let is_last = |token: &&str| {
        depth += isize::from(["(", "[", "{"].contains(token)) - isize::from([")", "]", "}"].contains(token));
        depth <= 0
    };
    tokens.iter().position(is_last).map_or(tokens.len(), |last| last + 1)
}

/// What is within the brackets at the start of `tokens`.
fn inside<'a, 't>(tokens: &'a [&'t str]) -> &'a [&'t str] {
    tokens.get(1..group_length(tokens).saturating_sub(1)).unwrap_or_default()
}

/// Splits `tokens` after each place outside brackets where `is_end` holds for the token there and the next one.
fn split_outside_brackets<'a, 't>(
    mut tokens: &'a [&'t str],
    is_end: fn(&str, &str) -> bool,
) -> impl Iterator<Item = &'a [&'t str]> {
    std::iter::from_fn(move || {
        let mut length = group_length(tokens);
        while length < tokens.len() && !is_end(tokens[length - 1], tokens[length]) {
            length += group_length(&tokens[length..]);
        }
        tokens.split_off(..length).filter(|piece| !piece.is_empty())
    })
}

/// The members of a class, or the statements of a block.
fn statements<'a, 't>(tokens: &'a [&'t str]) -> impl Iterator<Item = &'a [&'t str]> {
    split_outside_brackets(tokens, |last, next| {
        last == ";" || last == "}" && !["=", ";", ","].contains(&next)
    })
}

/// The items of a list that commas divide.
fn arguments<'a, 't>(tokens: &'a [&'t str]) -> impl Iterator<Item = &'a [&'t str]> {
    split_outside_brackets(tokens, |last, _| last == ",")
        .map(|item| item.strip_suffix(&[","]).unwrap_or(item))
}
