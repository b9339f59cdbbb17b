//! Reads the outline of a GDScript file.

use std::collections::HashMap;

use super::building::Building;
use super::expression::names;
use super::outline::{Assignment, Base, Function, Member, MemberKind, Outline, Setter};
use super::tokens::{Kind, Language, Token, bracketed, joined, skip, split_before, text_at, tokens};

/// Annotations that begin with `@export`, but export no variable.
const NOT_EXPORTS: [&str; 4] =
    ["@export_category", "@export_group", "@export_subgroup", "@export_tool_button"];

/// One statement, which may span lines inside its brackets.
#[derive(Clone, Copy)]
struct Statement<'t> {
    indent: usize,
    tokens: &'t [Token<'t>],
}

pub fn outline(source: &str) -> Outline {
    let tokens = tokens(source, Language::GdScript);
    let statements = statements(&tokens);
    // Each declaration is a statement with no indent, and then the statements of its block.
    let declarations = || statements.chunk_by(|_, next| next.indent > 0);
    let functions: HashMap<_, _> = declarations()
        .filter(|declaration| text_at(declaration[0].tokens, 0) == "func")
        .map(|declaration| (text_at(declaration[0].tokens, 1), declaration))
        .collect();
    let updates_tiles = functions.contains_key("_tile_data_runtime_update");
    let mut outline = Outline { updates_tiles, building: Building::of(&tokens), ..Outline::default() };
    let (mut is_exported, mut is_on_ready) = (false, false);
    for declaration in declarations() {
        let mut head = declaration[0].tokens;
        while let annotation = text_at(head, 0)
            && (annotation.starts_with('@') || annotation == "static")
        {
            is_exported |= annotation.starts_with("@export") && !NOT_EXPORTS.contains(&annotation);
            is_on_ready |= annotation == "@onready";
            head = if text_at(head, 1) == "(" { bracketed(skip(head, 1)).1 } else { skip(head, 1) };
        }
        match (text_at(head, 0), text_at(head, 1)) {
            // An annotation on a line of its own belongs to the next declaration.
            ("", _) => continue,
            ("class_name" | "extends", _) => read_heading(head, &mut outline),
            ("enum", _) => outline.add_enum(skip(head, 1)),
            ("const", _) => outline.members.push(member(head, MemberKind::Constant).0),
            ("var", _) => {
                let (mut variable, accessors) =
                    member(head, if is_exported { MemberKind::Exported } else { MemberKind::Plain });
                let block = [&[Statement { indent: 1, tokens: accessors }], &declaration[1..]].concat();
                variable.setter = setter(&variable.name, &block, &functions);
                let assignment = |value| Assignment { name: variable.name.clone(), value };
                if is_on_ready && !variable.value.is_empty() {
                    outline.on_ready.push(assignment(variable.value.clone()));
                }
                // The getter of an exported variable may return a copy that its setter keeps, which is not followed.
                let is_followed = |value: &String| !is_exported || names(value).any(|it| it == variable.name);
                outline.getters.extend(getter(&block).filter(is_followed).map(assignment));
                declaration[1..].iter().for_each(|statement| outline.note_changes(statement.tokens));
                outline.members.push(variable);
            }
            ("func", "_init") => outline.init = Some(function(declaration, &mut outline)),
            ("func", "_enter_tree") => outline.entering = Some(function(declaration, &mut outline)),
            ("func", "_ready") => outline.ready = Some(function(declaration, &mut outline)),
            _ => declaration.iter().for_each(|statement| outline.note_changes(statement.tokens)),
        }
        (is_exported, is_on_ready) = (false, false);
    }
    outline
}

/// Splits tokens at each `;` and each new line that is not inside brackets.
fn statements<'t>(tokens: &'t [Token<'t>]) -> Vec<Statement<'t>> {
    let mut depth = 0;
    let lines = tokens.chunk_by(|token, next| {
        depth = (depth + token.nesting()).max(0);
        depth > 0 || next.indent.is_none()
    });
    let mut statements = Vec::new();
    for line in lines {
        // What follows a `;` after a colon is in the block that the colon opens.
        let opens_a_block = ["if", "elif", "else", "for", "while", "func"].contains(&line[0].text);
        for (index, tokens) in line.split(|token| token.text == ";").enumerate() {
            let indent = line[0].indent.unwrap_or(0) + usize::from(opens_a_block && index > 0);
            statements.push(Statement { indent, tokens });
        }
    }
    statements
}

/// Reads `class_name` and `extends`, which may share a line.
fn read_heading(head: &[Token<'_>], outline: &mut Outline) {
    for pair in head.windows(2) {
        match (pair[0].text, pair[1].kind) {
            ("class_name", _) => outline.class = pair[1].text.into(),
            ("extends", Kind::Text) => outline.base = Some(Base::Path(pair[1].unquoted().into())),
            ("extends", _) => outline.base = Some(Base::Class(pair[1].text.into())),
            _ => {}
        }
    }
}

/// Reads `var name: Type = value:` or a constant. Also returns what follows the last colon.
fn member<'t>(head: &'t [Token<'t>], kind: MemberKind) -> (Member, &'t [Token<'t>]) {
    let mut member = Member::new(text_at(head, 1), kind, "");
    let mut rest = skip(head, 2);
    if text_at(rest, 0) == ":" && !["set", "get"].contains(&text_at(rest, 1)) {
        let (type_name, after) = split_before(skip(rest, 1), &["=", ":"]);
        (member.type_name, rest) = (joined(type_name), after);
    }
    if ["=", ":="].contains(&text_at(rest, 0)) {
        let (value, after) = split_before(skip(rest, 1), &[":"]);
        (member.value, rest) = (joined(value), after);
    }
    (member, skip(rest, 1))
}

/// The setter of the variable `name`, which `block` holds or names as one of `functions`.
fn setter<'t>(
    name: &str,
    block: &[Statement<'t>],
    functions: &HashMap<&str, &[Statement<'t>]>,
) -> Option<Setter> {
    let named = block.iter().flat_map(|statement| statement.tokens.windows(3));
    let declaration = match named.into_iter().find(|three| three[0].text == "set" && three[1].text == "=") {
        Some(three) => *functions.get(three[2].text)?,
        None => &block[block.iter().position(|statement| text_at(statement.tokens, 0) == "set")?..],
    };
    let parameter = text_at(split_before(declaration[0].tokens, &["("]).1, 1).into();
    let assignments = body(declaration).into_iter().filter(|&(_, always_runs)| always_runs);
    let mut assignments = assignments.filter_map(|(statement, _)| Assignment::read(statement));
    let stored = assignments.rfind(|assignment| assignment.name == name)?;
    Some(Setter { parameter, value: stored.value })
}

/// The expression that the getter in `block` returns, if it does nothing else.
fn getter(block: &[Statement<'_>]) -> Option<String> {
    let declaration = &block[block.iter().position(|statement| text_at(statement.tokens, 0) == "get")?..];
    let (first, _) = body(declaration).into_iter().find(|(statement, _)| !statement.is_empty())?;
    (text_at(first, 0) == "return").then(|| joined(skip(first, 1)))
}

/// The statements of the function that `declaration` starts with, and whether each runs on every call.
fn body<'t>(declaration: &[Statement<'t>]) -> Vec<(&'t [Token<'t>], bool)> {
    let head = declaration[0];
    let block = declaration[1..].iter().take_while(|statement| statement.indent > head.indent);
    let indent = declaration.get(1).map(|statement| statement.indent);
    let on_the_same_line = skip(split_before(head.tokens, &[":"]).1, 1);
    let mut has_waited = false;
    let later = block.map(|statement| {
        has_waited |= statement.tokens.iter().any(|token| token.text == "await");
        (statement.tokens, Some(statement.indent) == indent && !has_waited)
    });
    [(on_the_same_line, true)].into_iter().chain(later).collect()
}

/// Reads `_init`, `_enter_tree` or `_ready`.
fn function(declaration: &[Statement<'_>], outline: &mut Outline) -> Function {
    let mut function = Function::default();
    for (statement, always_runs) in body(declaration) {
        function.calls_base |=
            ["super", "super._init", "super._enter_tree", "super._ready"].contains(&text_at(statement, 0));
        match Assignment::read(statement).filter(|_| always_runs) {
            Some(assignment) => function.assignments.push(assignment),
            None => outline.note_changes(statement),
        }
    }
    function
}
