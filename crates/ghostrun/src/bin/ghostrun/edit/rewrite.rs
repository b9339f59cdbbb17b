//! A level's new text, made by changing only what differs from the old, so that comments, order and layout stay.

use ghostrun_world::{decode, laid_out, read_any, to_json};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::{Map, Value};
use similar::{Algorithm, capture_diff_slices};

const BYTE_ORDER_MARK: &str = "\u{feff}";

pub struct Rewritten {
    pub text: String,
    /// The comments that went with what was removed.
    pub dropped: Vec<String>,
}

/// If `old` is not JSON, the text is laid out afresh.
pub fn rewrite(old: &[u8], level: &Value) -> Rewritten {
    let source = decode(old).unwrap_or_default();
    let edited = parse(&source).and_then(|root| {
        mend_object(&root.object_value()?, level.as_object()?, 1);
        Some(root.to_string())
    });
    let text = edited
        .filter(|it| read_any(it).is_ok_and(|it| is_same(&it, level)))
        .unwrap_or_else(|| to_json(level));
    let [mut dropped, kept] =
        [&source, &text].map(|it| parse(it).map_or(Vec::new(), |it| comments(&it.into())));
    for comment in kept {
        dropped.iter().position(|it| *it == comment).map(|it| dropped.remove(it));
    }
    let mark = if old.starts_with(BYTE_ORDER_MARK.as_bytes()) { BYTE_ORDER_MARK } else { "" };
    let ending = if old.windows(2).any(|it| it == b"\r\n") { "\r\n" } else { "\n" };
    Rewritten { text: mark.to_owned() + &text.replace('\n', ending), dropped }
}

fn parse(text: &str) -> Option<CstRootNode> {
    CstRootNode::parse(text, &ParseOptions::default()).ok()
}

fn comments(node: &CstNode) -> Vec<String> {
    match node.is_comment() {
        true => vec![node.to_string().trim_end().into()],
        false => node.children().iter().flat_map(comments).collect(),
    }
}

/// As a browser sees them: it has one kind of number, and reorders keys that look like numbers.
fn is_same(a: &Value, b: &Value) -> bool {
    likeness(a) == likeness(b)
}

fn likeness(value: &Value) -> String {
    match value {
        Value::Number(number) => (number.as_f64().unwrap_or_default() + 0.0).to_string(),
        Value::Array(items) => format!("[{}]", Vec::from_iter(items.iter().map(likeness)).join(",")),
        Value::Object(entries) => {
            let mut parts =
                Vec::from_iter(entries.iter().map(|(key, it)| format!("{key:?}:{}", likeness(it))));
            parts.sort_unstable();
            format!("{{{}}}", parts.join(","))
        }
        other => other.to_string(),
    }
}

/// The library would spread every object over several lines, but it writes a number's text as it is.
fn verbatim(value: &Value, depth: usize) -> CstInputValue {
    CstInputValue::Number(laid_out(value, depth))
}

/// Says whether `node` now stands for `new`. If not, it must be replaced whole.
fn mend(node: &CstNode, new: &Value, depth: usize) -> bool {
    match (node.as_object(), node.as_array(), new) {
        (Some(object), _, Value::Object(entries)) => mend_object(&object, entries, depth + 1),
        (_, Some(array), Value::Array(items)) if items.is_empty() || node.to_string() != "[]" => {
            mend_array(&array, items, depth + 1);
        }
        _ => return node.to_serde_value().is_some_and(|it| is_same(&it, new)),
    }
    true
}

/// `depth` is that of its values.
fn mend_object(object: &CstObject, new: &Map<String, Value>, depth: usize) {
    let is_on_one_line = depth > 1 && !object.to_string().contains('\n');
    let mut added = new.clone();
    for property in object.properties() {
        match property.decoded_name().and_then(|it| added.shift_remove(&it)) {
            Some(value) if property.value().is_some_and(|it| mend(&it, &value, depth)) => {}
            Some(value) => property.set_value(verbatim(&value, depth)),
            None => property.remove(),
        }
    }
    if is_on_one_line && !added.is_empty() {
        // Appending would spread it over several lines.
        let (text, more) = (object.to_string(), laid_out(&Value::Object(added), depth));
        let open = text[..text.len() - 1].trim_end();
        let comma = if object.properties().is_empty() || open.ends_with(',') { "" } else { ", " };
        object.clone().replace_with(CstInputValue::Number(format!("{open}{comma}{}", &more[1..])));
    } else {
        added.iter().for_each(|(key, value)| drop(object.append(key, verbatim(value, depth))));
    }
}

fn mend_array(array: &CstArray, new: &[Value], depth: usize) {
    let nodes = array.elements();
    // What has an id is followed by it through any other change.
    let identity = |it: &Value| likeness(it.get("id").unwrap_or(it));
    let before = Vec::from_iter(nodes.iter().map(|it| identity(&it.to_serde_value().unwrap_or_default())));
    let after = Vec::from_iter(new.iter().map(identity));
    // From the end, so that the indices of what is yet to come stay right.
    for (_, old, fresh) in
        capture_diff_slices(Algorithm::Myers, &before, &after).iter().rev().map(|it| it.as_tag_tuple())
    {
        let paired = old.len().min(fresh.len());
        for (offset, value) in new[fresh.clone()].iter().enumerate().skip(paired) {
            array.insert(old.start + offset, verbatim(value, depth));
        }
        for (offset, node) in nodes[old].iter().enumerate() {
            match new[fresh.clone()].get(offset) {
                Some(value) if mend(node, value, depth) => {}
                Some(value) => replace(node, verbatim(value, depth)),
                None => node.clone().remove(),
            }
        }
    }
}

fn replace(node: &CstNode, with: CstInputValue) {
    if let Some(object) = node.as_object() {
        object.replace_with(with);
    } else if let Some(array) = node.as_array() {
        array.replace_with(with);
    } else if let Some(number) = node.as_number_lit() {
        number.replace_with(with);
    } else if let Some(text) = node.as_string_lit() {
        text.replace_with(with);
    } else if let Some(truth) = node.as_boolean_lit() {
        truth.replace_with(with);
    } else if let Some(null) = node.as_null_keyword() {
        null.replace_with(with);
    }
}
