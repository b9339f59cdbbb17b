//! Reads the outline of a C# file.

use super::building::Building;
use super::outline::{Assignment, Base, Function, Member, MemberKind, Outline};
use super::tokens::{Kind, Language, Token, bracketed, joined, skip, split_before, text_at, tokens};

const MODIFIERS: [&str; 11] = [
    "public",
    "private",
    "protected",
    "internal",
    "static",
    "readonly",
    "const",
    "new",
    "override",
    "virtual",
    "required",
];

/// Reads the class that is called `name`. Godot takes only the class that has its file's name for a script.
pub fn outline(source: &str, name: &str) -> Outline {
    let tokens = tokens(source, Language::CSharp);
    let mut outline = Outline { class: name.into(), building: Building::of(&tokens), ..Outline::default() };
    for part in tokens.split(|token| token.text == "enum").skip(1) {
        outline.add_enum(part);
    }
    let start = tokens.windows(2).position(|pair| pair[0].text == "class" && pair[1].text == name);
    let (head, body) = split_before(skip(&tokens, start.unwrap_or(tokens.len())), &["{"]);
    let base = split_before(head, &[":"]).1.get(1).and_then(|base| base.text.rsplit('.').next());
    outline.base = base.map(|base| Base::Class(base.into()));
    // A property may give the value of a field that is declared after it, so properties come last.
    let mut properties = Vec::new();
    for declaration in statements(bracketed(body).0) {
        read_declaration(declaration, &mut outline, &mut properties);
    }
    outline.members.extend(properties);
    outline
}

/// Splits the body of a class or a method. Each part ends at a `;`, which is left out, or with a block.
fn statements<'t>(body: &'t [Token<'t>]) -> Vec<&'t [Token<'t>]> {
    let (mut depth, mut has_a_value) = (0, false);
    let parts = body.chunk_by(|token, next| {
        depth += token.nesting();
        has_a_value |= depth == 0 && ["=", "=>"].contains(&token.text);
        let ends = depth == 0 && (token.text == ";" || token.text == "}" && !has_a_value && next.text != "=");
        has_a_value &= !ends;
        !ends
    });
    parts.map(|part| split_before(part, &[";"]).0).collect()
}

/// Reads one member of the class into `outline`, or into `properties` if it is a property.
fn read_declaration(mut declaration: &[Token<'_>], outline: &mut Outline, properties: &mut Vec<Member>) {
    let mut kind = MemberKind::Plain;
    while text_at(declaration, 0) == "[" {
        let (attributes, rest) = bracketed(declaration);
        if attributes.iter().any(|token| ["Export", "Godot.Export"].contains(&token.text)) {
            kind = MemberKind::Exported;
        }
        declaration = rest;
    }
    let (head, rest) = split_before(declaration, &["=", "=>", "{", "("]);
    let has = |word: &str| head.iter().any(|token| token.text == word);
    let Some((name, before)) = head.split_last() else { return };
    if has("const") || has("static") && has("readonly") {
        kind = MemberKind::Constant;
    }
    let type_name =
        joined(&Vec::from_iter(before.iter().copied().filter(|it| !MODIFIERS.contains(&it.text))));
    let member = |name: &str, value: &[Token<'_>]| Member {
        type_name: type_name.clone(),
        ..Member::new(name, kind, joined(value))
    };
    match text_at(rest, 0) {
        _ if ["enum", "class", "struct", "record", "interface", "delegate"].into_iter().any(has) => {}
        "(" if name.text == outline.class => {
            outline.init = Some(Function { calls_base: true, ..function(rest, outline) })
        }
        "(" if name.text == "_EnterTree" => outline.entering = Some(function(rest, outline)),
        "(" if name.text == "_Ready" => outline.ready = Some(function(rest, outline)),
        "(" => {
            outline.updates_tiles |= name.text == "_TileDataRuntimeUpdate";
            outline.note_changes(rest);
        }
        "=>" => {
            outline.getters.push(Assignment { name: name.text.into(), value: joined(skip(rest, 1)) });
            properties.push(member(name.text, skip(rest, 1)));
        }
        "{" => {
            let (accessors, after) = bracketed(rest);
            outline.note_changes(accessors);
            let value = if after.is_empty() { returned(accessors) } else { skip(after, 1) };
            if after.is_empty() && !value.is_empty() && kind == MemberKind::Plain {
                outline.getters.push(Assignment { name: name.text.into(), value: joined(value) });
            }
            properties.push(member(name.text, value));
        }
        _ => {
            // One declaration may hold several fields, as in `float a = 1, b = 2`.
            let mut field = &declaration[before.len()..];
            while field.first().is_some_and(|token| token.kind == Kind::Word) {
                let (first, others) = split_before(field, &[","]);
                outline.members.push(member(first[0].text, skip(first, 2)));
                field = if ["=", ",", ""].contains(&text_at(others, 2)) { skip(others, 1) } else { &[] };
            }
        }
    }
}

/// The expression that a property's getter returns, if it does nothing else.
fn returned<'t>(accessors: &'t [Token<'t>]) -> &'t [Token<'t>] {
    let getter = skip(split_before(accessors, &["get"]).1, 1);
    match [text_at(getter, 0), text_at(getter, 1)] {
        ["=>", _] => split_before(skip(getter, 1), &[";"]).0,
        ["{", "return"] => split_before(skip(getter, 2), &[";"]).0,
        // A longer getter is kept whole, as an expression that cannot be worked out.
        ["{", _] => bracketed(getter).0,
        _ => &[],
    }
}

/// Reads the constructor, `_EnterTree` or `_Ready`. `tokens` start at its parameters.
fn function(tokens: &[Token<'_>], outline: &mut Outline) -> Function {
    let body = split_before(tokens, &["{", "=>"]).1;
    let mut function = Function::default();
    let mut has_waited = false;
    for statement in statements(if text_at(body, 0) == "{" { bracketed(body).0 } else { skip(body, 1) }) {
        function.calls_base |= ["base._EnterTree", "base._Ready"].contains(&text_at(statement, 0));
        has_waited |= statement.iter().any(|token| token.text == "await");
        match Assignment::read(statement).filter(|_| !has_waited) {
            Some(assignment) => function.assignments.push(assignment),
            None => outline.note_changes(statement),
        }
    }
    function
}
