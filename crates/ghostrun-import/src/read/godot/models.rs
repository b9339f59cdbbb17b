//! Decides whether Godot's importer gives a model any collision. The model's shapes themselves are not read.

use std::path::Path;

use super::project::Project;
use crate::read::json::{Fields, Json};

/// The words in an object's name that make the importer add collision, when they follow `-`, `_`, `.` or `$`.
const HINTS: [&str; 7] = ["col", "convcol", "colonly", "convcolonly", "rigid", "vehicle", "wheel"];

/// Whether an instance of the model at `path` has collision. It is `None` if that cannot be told, as for any
/// format but glTF.
pub fn has_collision(path: &Path, project: &mut Project<'_>) -> Option<bool> {
    let mut settings = path.as_os_str().to_owned();
    settings.push(".import");
    let settings =
        String::from_utf8_lossy(&project.bytes(settings.as_ref()).unwrap_or_default()).into_owned();
    if settings.contains("\"generate/physics\": true") {
        return Some(true);
    }
    path.extension().filter(|&extension| extension == "glb" || extension == "gltf")?;
    let gltf: Json = serde_json::from_slice(json_in(&project.bytes(path)?)?).ok()?;
    let mut objects = gltf.list("nodes").iter().chain(gltf.list("meshes"));
    let is_physical = |extension: &Json| {
        extension.as_str().is_some_and(|name| name.contains("physics") || name.contains("collider"))
    };
    if objects.any(|object| has_a_hint(object.text("name")))
        || gltf.list("extensionsUsed").iter().any(is_physical)
    {
        return Some(true);
    }
    // An import script may add anything, and a root of another class may be a body.
    let is_set = |key: &str| {
        let mut values = settings.lines().filter_map(|line| line.strip_prefix(key));
        values.any(|value| !["\"\"", "\"Node3D\""].contains(&value.trim()))
    };
    (!is_set("import_script/path=") && !is_set("nodes/root_type=")).then_some(false)
}

/// The JSON of a glTF file. In a binary one, it is the first chunk, whose length follows a header of 12 bytes.
fn json_in(bytes: &[u8]) -> Option<&[u8]> {
    if !bytes.starts_with(b"glTF") {
        return Some(bytes);
    }
    let length = u32::from_le_bytes(*bytes.get(12..)?.first_chunk()?);
    bytes.get(20..)?.get(..length as usize)
}

/// Godot passes over the number of a copy, as in `Wall-col.001`.
fn has_a_hint(name: &str) -> bool {
    let name = name.to_lowercase();
    let name = name.trim_end_matches(|last: char| last.is_ascii_digit() || " ._".contains(last));
    HINTS.iter().any(|hint| {
        name.contains(&format!("${hint}"))
            || name.strip_suffix(hint).is_some_and(|rest| rest.ends_with(['-', '_', '.']))
    })
}
