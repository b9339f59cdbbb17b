//! Parses Unity's text files. Each object is one YAML document, under a heading that is not valid YAML.

use std::rc::Rc;

use ghostrun_world::InputError;
use serde_json::Map;
use yaml_rust2::parser::{Event, Parser};

use crate::limits;
use crate::read::json::{Fields, Json};
use crate::source::{malformed, text_of};

/// The classes whose fields are all parsed, besides colliders and effectors.
const CLASSES_READ: [&str; 22] = [
    "GameObject",
    "Transform",
    "RectTransform",
    "MonoBehaviour",
    "PrefabInstance",
    "Prefab",
    "CharacterController",
    "Rigidbody",
    "Rigidbody2D",
    "Grid",
    "Tilemap",
    "TagManager",
    "PhysicsManager",
    "Physics2DSettings",
    "Light",
    "NavMeshAgent",
    "NavMeshObstacle",
    "Animator",
    "AnimatorStateMachine",
    "AnimatorState",
    "Animation",
    "AnimationClip",
];

/// The fields that are read of any other class, such as a renderer. Its other fields can be very large.
const COMMON_FIELDS: [&str; 4] = ["m_GameObject:", "m_Enabled:", "m_DrawMode:", "m_Size: {"];

/// A game object, a component or a prefab instance. Every scalar in its fields is a string.
#[derive(Clone)]
pub struct Object {
    pub id: i64,
    pub class: Rc<str>,
    pub fields: Json,
    /// Whether this is only an alias for an object inside a prefab instance.
    pub is_stripped: bool,
    /// Whether a prefab instance has removed this game object.
    pub is_removed: bool,
    /// For the root of a prefab instance, the file names of the prefab and of the prefabs that it is a
    /// variant of.
    pub prefabs: Vec<String>,
    /// Why the object's contents cannot be read, if they cannot.
    pub unread: Option<String>,
    /// For a game object of a model, the part of its transform that only the model's file has.
    pub unknown: Option<Unknown>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Unknown {
    Scale,
    WorldTransform,
}

impl Object {
    pub fn new(id: i64, class: &str, fields: Json) -> Self {
        Self {
            id,
            class: class.into(),
            fields,
            is_stripped: false,
            is_removed: false,
            prefabs: Vec::new(),
            unread: None,
            unknown: None,
        }
    }

    pub fn is_a_transform(&self) -> bool {
        self.class.ends_with("Transform")
    }

    pub fn is_a_collider(&self) -> bool {
        self.class.contains("Collider") || &*self.class == "CharacterController"
    }

    pub fn is_2d(&self) -> bool {
        self.class.ends_with("2D")
    }

    /// Whether this component is switched on.
    pub fn is_enabled(&self) -> bool {
        self.fields.text("m_Enabled") != "0"
    }

    /// The id of this component's game object.
    pub fn owner(&self) -> i64 {
        id_in(&self.fields["m_GameObject"])
    }
}

/// The id of the object that `reference` points at, or 0 for none.
pub fn id_in(reference: &Json) -> i64 {
    reference.text("fileID").parse().unwrap_or(0)
}

/// Parses every object in a file.
pub fn parse(bytes: &[u8]) -> Result<Vec<Object>, InputError> {
    let text = match text_of(bytes) {
        Ok(text) if text.trim_start().starts_with(['%', '-']) => text,
        Ok(_) => {
            return Err(InputError::new("this is not a Unity scene", "name a .unity or .prefab file"));
        }
        // A binary file holds zero bytes. So does text in UTF-16, which is known by how it starts.
        Err(error) if !bytes.contains(&0) || is_utf16(bytes) => return Err(error),
        Err(_) => {
            let help = "in Unity, open Edit > Project Settings > Editor, set Asset Serialization Mode to Force Text, and save again";
            return Err(InputError::new("this Unity file is saved in binary", help));
        }
    };
    let starts: Vec<_> = text
        .match_indices("--- !u!")
        .map(|(offset, _)| offset)
        .filter(|&offset| offset == 0 || text[..offset].ends_with('\n'))
        .collect();
    limits::check(starts.len(), limits::MAX_NODES, "objects")?;
    let ends = starts.iter().skip(1).copied().chain([text.len()]);
    let read = |(start, end): (usize, usize)| {
        object(&text[start..end]).map_err(|(line, problem)| {
            let offset =
                start + text[start..end].split_inclusive('\n').take(line).map(str::len).sum::<usize>();
            malformed(format!("this is not a valid Unity file: {problem}")).at_offset(&text, offset)
        })
    };
    starts.iter().copied().zip(ends).map(read).collect()
}

/// Whether `bytes` start with a byte-order mark of UTF-16, or with two ASCII characters in that encoding.
fn is_utf16(bytes: &[u8]) -> bool {
    matches!(
        bytes,
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [9..=126, 0, 9..=126, 0, ..] | [0, 9..=126, 0, 9..=126, ..]
    )
}

/// Parses one document. An error has the line, counted from the heading, and the problem.
fn object(document: &str) -> Result<Object, (usize, String)> {
    let (heading, rest) = document.split_once('\n').unwrap_or((document, ""));
    let id = heading.split_whitespace().find_map(|word| word.strip_prefix('&')?.parse().ok());
    let id = id.ok_or((0, "an object has no id".into()))?;
    let class = rest
        .lines()
        .next()
        .and_then(|line| line.trim_end().strip_suffix(':'))
        .ok_or((1, "an object has no class".into()))?;
    let is_stripped = heading.trim_end().ends_with("stripped");
    let is_read =
        CLASSES_READ.contains(&class) || class.contains("Collider") || class.ends_with("Effector2D");
    let fields = match is_read || is_stripped {
        // If a quoted text ends in a line break, Unity puts the closing quote in the first column. YAML needs
        // it indented.
        true => tree(&rest.replace("\n'", "\n        '"))?.get_mut(class).map(Json::take).unwrap_or_default(),
        false => {
            let lines = rest.lines().filter_map(|line| line.strip_prefix("  "));
            let common = lines.filter(|line| COMMON_FIELDS.iter().any(|start| line.starts_with(start)));
            tree(&format!("{{{}}}", Vec::from_iter(common).join(", ")))?
        }
    };
    if !fields.is_object() {
        return Err((1, format!("a {class} has no fields")));
    }
    Ok(Object { is_stripped, ..Object::new(id, class, fields) })
}

/// Converts YAML to JSON, with every scalar as a string. An error has the line and the problem.
pub fn tree(text: &str) -> Result<Json, (usize, String)> {
    let mut parser = Parser::new_from_str(text);
    // The stack of open lists and maps. A map comes with the key whose value is being read.
    let mut open = Vec::<(Json, Option<String>)>::new();
    loop {
        let (event, mark) =
            parser.next_token().map_err(|error| (error.marker().line(), error.info().to_owned()))?;
        let done = match event {
            _ if open.len() > limits::MAX_DEPTH => {
                return Err((mark.line(), "it is nested too deeply".into()));
            }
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
