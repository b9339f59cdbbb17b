//! Finds the Tiled project that a map belongs to, and reads its custom types.

use std::path::{Path, PathBuf};

use ghostrun_world::InputError;
use ghostrun_world::text::{printable, quoted};
use serde_json::json;

use super::parse;
use crate::read::json::{Fields, Json};
use crate::source::{Sources, file_name, folders_above, json_of, relative_to};

/// The names under which Tiled exports custom types. They are looked for if a map has no project.
const EXPORTED_TYPES: [&str; 3] = ["propertytypes.json", "objecttypes.xml", "objecttypes.json"];
/// A project that is not above the map is looked for in the subfolders of this many folders above it.
const NEIGHBOURHOOD: usize = 3;
/// At most this many entries of each of those folders are looked into.
const MAX_NEIGHBOURS: usize = 200;

/// The custom types that apply to a map.
#[derive(Default)]
pub struct CustomTypes {
    /// Classes and enums, in the form of a project's `propertyTypes`. Of two with one name, the first counts.
    pub types: Vec<Json>,
    /// Why some types may be lacking.
    pub caveat: Option<String>,
}

impl CustomTypes {
    /// Reads the types of the project of `map`, or else the nearest exported types.
    pub fn of(map: &Path, sources: &mut Sources) -> Result<Self, InputError> {
        let folders = folders_above(map);
        if let Some(project) = project_of(map, &folders) {
            return Self::of_project(&project, sources);
        }
        let exported = folders.iter().flat_map(|folder| EXPORTED_TYPES.map(|name| folder.join(name)));
        let types = exported.into_iter().find(|path| path.is_file()).map(|path| types_in(&path, sources));
        Ok(Self { types: types.transpose()?.unwrap_or_default(), caveat: None })
    }

    fn of_project(path: &Path, sources: &mut Sources) -> Result<Self, InputError> {
        let project = json_of(&sources.text("project", path)?).map_err(|error| error.in_file(path))?;
        let mut found = Self::default();
        // Before Tiled 1.9, the classes of objects are in a file of their own. They replace the project's.
        match project.text("objectTypesFile") {
            "" => {}
            name if relative_to(path, name).is_file() => {
                found.types = types_in(&relative_to(path, name), sources)?;
            }
            name => {
                found.caveat = Some(format!(
                    "the defaults of classes are unknown, since {} is missing; restore it, or take objectTypesFile out of {}",
                    quoted(name),
                    printable(&file_name(path))
                ));
            }
        }
        found.types.extend_from_slice(project.list("propertyTypes"));
        Ok(found)
    }
}

/// The nearest project above `map` that lists a folder with the map in it. Failing that, it is such a project
/// in a neighbouring folder, and then the nearest project above the map, whatever it lists.
fn project_of(map: &Path, folders: &[PathBuf]) -> Option<PathBuf> {
    let projects_in = |folder: &PathBuf| {
        let mut paths = entries(folder);
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "tiled-project"));
        paths
    };
    let home = Path::new(".").join(map.parent()?).canonicalize().ok()?;
    let lists_the_map = |project: &PathBuf| {
        let json = Sources::default().text("project", project).and_then(|text| json_of(&text));
        let holds_the_map = |folder: &str| {
            let folder = Path::new(".").join(relative_to(project, folder));
            folder.canonicalize().is_ok_and(|folder| home.starts_with(folder))
        };
        json.is_ok_and(|json| json.list("folders").iter().filter_map(Json::as_str).any(holds_the_map))
    };
    let above: Vec<_> = folders.iter().flat_map(projects_in).collect();
    let neighbours = folders
        .iter()
        .take(NEIGHBOURHOOD)
        .flat_map(|folder| entries(folder).into_iter().take(MAX_NEIGHBOURS));
    let beside = neighbours.flat_map(|folder| projects_in(&folder));
    above.iter().cloned().chain(beside).find(lists_the_map).or_else(|| above.first().cloned())
}

/// What is in `folder`, sorted by name. It is empty for a file.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let listing = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    let mut paths: Vec<_> = listing.map(|entry| folder.join(entry.file_name())).collect();
    paths.sort();
    paths
}

/// Reads a file of exported custom types, or of the object types of a Tiled before 1.9.
fn types_in(path: &Path, sources: &mut Sources) -> Result<Vec<Json>, InputError> {
    let file = parse(&sources.text("file of types", path)?).map_err(|error| error.in_file(path))?;
    let as_member = |property: &Json| {
        let mut member = property.clone();
        // XML gives the value under "default", and leaves an empty one out.
        if let Some(default) = property.get("default") {
            member["value"] = default.clone();
        }
        member
    };
    let as_custom_type = |entry: &Json| match entry.text("type") {
        "class" | "enum" => entry.clone(),
        _ => {
            let members = Json::from_iter(entry.list("properties").iter().map(as_member));
            json!({"name": entry["name"], "useAs": ["object", "tile"], "members": members})
        }
    };
    Ok(file.as_array().map_or(file.list("objecttypes"), Vec::as_slice).iter().map(as_custom_type).collect())
}
