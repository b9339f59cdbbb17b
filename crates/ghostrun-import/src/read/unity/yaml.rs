//! Unity's text files: one YAML document for each object, under a heading that is not quite YAML.

use std::rc::Rc;

use ghostrun_world::InputError;
use serde_json::Map;
use yaml_rust2::parser::{Event, Parser};

use crate::limits;
use crate::read::json::{Fields, Json};
use crate::source::{damaged, text_of};

/// Besides colliders. The rest, such as renderers, are known by their class alone.
const CLASSES_READ: [&str; 14] = [
    "GameObject",
    "Transform",
    "RectTransform",
    "MonoBehaviour",
    "PrefabInstance",
    "Prefab",
    "CharacterController",
    "Grid",
    "Tilemap",
    "TagManager",
    "PhysicsManager",
    "Physics2DSettings",
    "Light",
    "NavMeshAgent",
];

/// A game object, a component or a prefab instance. Every single value in its fields is text.
#[derive(Clone)]
pub struct Object {
    pub id: i64,
    pub class: Rc<str>,
    pub fields: Json,
    /// It only stands for an object of a prefab instance.
    pub is_stripped: bool,
    /// For the root of a prefab instance, the prefab's file and those that it is a variant of.
    pub prefabs: Vec<String>,
    /// Why what it holds cannot be read.
    pub unread: Option<String>,
    /// For a game object of a model, what is not known of its transform.
    pub unknown: Option<Unknown>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Unknown {
    Scale,
    Place,
}

impl Object {
    pub fn new(id: i64, class: &str, fields: Json) -> Self {
        Self {
            id,
            class: class.into(),
            fields,
            is_stripped: false,
            prefabs: Vec::new(),
            unread: None,
            unknown: None,
        }
    }

    pub fn is_a_transform(&self) -> bool {
        self.class.ends_with("Transform")
    }
}

/// The object that a reference leads to, or 0 for none.
pub fn id_in(reference: &Json) -> i64 {
    reference.text("fileID").parse().unwrap_or(0)
}

pub fn parse(bytes: &[u8]) -> Result<Vec<Object>, InputError> {
    let text = match text_of(bytes) {
        Ok(text) if text.trim_start().starts_with(['%', '-']) => text,
        Ok(_) => {
            return Err(InputError::new("this is not a Unity scene", "name a .unity or .prefab file"));
        }
        Err(error) if !bytes.contains(&0) => return Err(error),
        // Binary files hold zero bytes, and text files never do.
        Err(_) => {
            let help = "in Unity, open Edit > Project Settings > Editor, set Asset Serialization Mode to Force Text, and save again";
            return Err(InputError::new("this Unity file is saved in binary", help));
        }
    };
    let starts: Vec<_> = text
        .match_indices("--- !u!")
        .map(|it| it.0)
        .filter(|&it| it == 0 || text[..it].ends_with('\n'))
        .collect();
    limits::check(starts.len(), limits::NODES, "objects")?;
    let ends = starts.iter().skip(1).copied().chain([text.len()]);
    let read = |(start, end): (usize, usize)| {
        object(&text[start..end]).map_err(|(line, problem)| {
            let offset =
                start + text[start..end].split_inclusive('\n').take(line).map(str::len).sum::<usize>();
            damaged(format!("this is not a valid Unity file: {problem}")).placed(&text, offset)
        })
    };
    starts.iter().copied().zip(ends).map(read).collect()
}

/// An error has its line, counted from the heading.
fn object(document: &str) -> Result<Object, (usize, String)> {
    let (heading, rest) = document.split_once('\n').unwrap_or((document, ""));
    let id = heading.split_whitespace().find_map(|word| word.strip_prefix('&')?.parse().ok());
    let id = id.ok_or((0, "an object has no id".into()))?;
    let class = rest
        .lines()
        .next()
        .and_then(|line| line.trim_end().strip_suffix(':'))
        .ok_or((1, "an object has no class".into()))?;
    let fields = match CLASSES_READ.contains(&class) || class.contains("Collider") {
        // Unity ends a text that ends in a line break with a quote in the first column.
        true => tree(&rest.replace("\n'", "\n        '"))?.get_mut(class).map(Json::take).unwrap_or_default(),
        false => {
            let owner = rest.lines().find_map(|line| line.trim().strip_prefix("m_GameObject: {fileID: "));
            serde_json::json!({"m_GameObject": {"fileID": owner.map(|it| it.trim_end_matches('}'))}})
        }
    };
    if !fields.is_object() {
        return Err((1, format!("a {class} has no fields")));
    }
    Ok(Object { is_stripped: heading.trim_end().ends_with("stripped"), ..Object::new(id, class, fields) })
}

fn tree(text: &str) -> Result<Json, (usize, String)> {
    let mut parser = Parser::new_from_str(text);
    // Each list or map that is open, with the key that awaits its value.
    let mut open = Vec::<(Json, Option<String>)>::new();
    loop {
        let (event, mark) =
            parser.next_token().map_err(|error| (error.marker().line(), error.info().to_owned()))?;
        let done = match event {
            _ if open.len() > limits::DEPTH => return Err((mark.line(), "it is nested too deeply".into())),
            Event::MappingStart(..) | Event::SequenceStart(..) => {
                let is_a_map = matches!(event, Event::MappingStart(..));
                open.push((if is_a_map { Map::new().into() } else { Json::Array(Vec::new()) }, None));
                continue;
            }
            Event::MappingEnd | Event::SequenceEnd => open.pop().unwrap_or_default().0,
            Event::Scalar(text, ..) => text.into(),
            Event::Alias(_) | Event::StreamEnd => Json::Null,
            _ => continue,
        };
        match open.last_mut() {
            Some((Json::Array(items), _)) => items.push(done),
            Some((Json::Object(entries), awaiting)) => match awaiting.take() {
                Some(key) => drop(entries.insert(key, done)),
                None => *awaiting = Some(done.as_str().unwrap_or_default().into()),
            },
            _ => return Ok(done),
        }
    }
}
