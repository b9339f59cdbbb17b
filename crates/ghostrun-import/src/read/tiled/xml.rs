//! Converts Tiled's XML to the shape of its JSON, so that one reader serves both formats.

use ghostrun_world::InputError;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use serde_json::{Map, json};

use crate::limits;
use crate::read::json::{Fields, Json};
use crate::source::malformed;

/// An element whose closing tag has not been read yet.
struct Element {
    tag: String,
    /// The attributes, and the children that are finished.
    fields: Map<String, Json>,
    text: String,
}

/// Parses a document. The result has the root element's tag under "root".
pub fn parse(text: &str) -> Result<Json, InputError> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let mut open = Vec::<Element>::new();
    loop {
        let offset = reader.buffer_position() as usize;
        let not_xml = |cause: &dyn std::fmt::Display| {
            malformed(format!("this is not valid XML: {cause}")).at_offset(text, offset)
        };
        let content = match reader.read_event().map_err(|error| not_xml(&error))? {
            Event::Start(start) => {
                limits::check(open.len(), limits::MAX_DEPTH, "levels of nesting")?;
                open.push(element(&start).map_err(|error| not_xml(&error))?);
                continue;
            }
            Event::End(_) => {
                let mut done = open.pop().ok_or_else(|| not_xml(&"nothing is open here"))?;
                match open.last_mut() {
                    Some(parent) => attach(parent, done),
                    None => {
                        done.fields.insert("root".into(), done.tag.into());
                        return Ok(done.fields.into());
                    }
                }
                continue;
            }
            Event::Text(content) => content.to_string(),
            Event::CData(content) => content.to_string(),
            Event::GeneralRef(name) => {
                quick_xml::escape::unescape(&format!("&{};", &*name)).map_err(|error| not_xml(&error))?.into()
            }
            Event::Eof => return Err(not_xml(&"it ends too soon")),
            _ => continue,
        };
        open.last_mut().into_iter().for_each(|element| element.text.push_str(&content));
    }
}

fn element(start: &BytesStart<'_>) -> Result<Element, quick_xml::Error> {
    let mut fields = Map::new();
    for attribute in start.attributes() {
        let attribute = attribute?;
        fields.insert(
            attribute.key.as_ref().into(),
            attribute.normalized_value(XmlVersion::Implicit1_0)?.into(),
        );
    }
    Ok(Element { tag: start.name().as_ref().into(), fields, text: String::new() })
}

/// Puts a finished element into its parent, where the JSON format has it.
fn attach(parent: &mut Element, Element { tag, mut fields, text }: Element) {
    let mut push = |key: &str, item: Json| match parent.fields.get_mut(key) {
        Some(Json::Array(items)) => items.push(item),
        _ => drop(parent.fields.insert(key.into(), Json::Array(vec![item]))),
    };
    match (parent.tag.as_str(), tag.as_str()) {
        ("data" | "chunk", "tile") => push("data", fields.remove("gid").unwrap_or(0.into())),
        ("map", "tileset") => push("tilesets", fields.into()),
        ("tileset", "tile") => push("tiles", fields.into()),
        ("objecttypes", "objecttype") => push("objecttypes", fields.into()),
        ("objectgroup", "object") => push("objects", fields.into()),
        ("map" | "group", "layer" | "objectgroup" | "imagelayer" | "group") => {
            fields.insert("type".into(), if tag == "layer" { "tilelayer".into() } else { tag.into() });
            push("layers", fields.into());
        }
        (_, "property" | "item") => {
            fields.entry("value").or_insert(text.into());
            push(if tag == "item" { "value" } else { "properties" }, fields.into());
        }
        (_, "data" | "chunk") => {
            if !fields.contains_key("chunks") {
                fields.entry("data").or_insert(text.into());
            }
            match tag.as_str() {
                "chunk" => push("chunks", fields.into()),
                _ => parent.fields.extend(fields),
            }
        }
        (_, "properties") => parent.fields.extend(fields),
        ("tile", "image") => {
            let size = ["width", "height"]
                .map(|key| (format!("image{key}"), fields.remove(key).unwrap_or_default()));
            parent.fields.extend(size);
        }
        (_, "ellipse" | "point" | "capsule") => drop(parent.fields.insert(tag, true.into())),
        (_, "polygon" | "polyline") => {
            let point =
                |pair: &str| pair.split_once(',').map_or(json!({"x": ""}), |(x, y)| json!({"x": x, "y": y}));
            parent
                .fields
                .insert(tag, Json::from(fields).text("points").split_whitespace().map(point).collect());
        }
        _ => drop(parent.fields.insert(tag, fields.into())),
    }
}
