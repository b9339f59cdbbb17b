//! A Godot project: finds the files that a scene refers to, and reads their resources.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use ghostrun_world::InputError;

use super::index::{Index, header_attribute};
use super::text::{Parser, Section};
use super::variant::{File, Resource, Variant};
use crate::limits;
use crate::source::{Sources, folders_above, malformed, relative_to, text_of};

/// A parsed `.tscn` or `.tres` file.
#[derive(Default)]
pub struct Document {
    pub nodes: Vec<Section>,
    /// The `[resource]` section of a `.tres` file.
    main: Rc<Resource>,
}

pub struct Project<'a> {
    sources: &'a mut Sources,
    /// The folder that `res://` stands for. With no `project.godot`, every folder that it might be, nearest
    /// first.
    roots: Vec<PathBuf>,
    /// The first of `roots` in which a `res://` path led to a file.
    proven_root: OnceCell<PathBuf>,
    /// The values in `project.godot`, by keys such as `layer_names/2d_physics/layer_5`.
    settings: HashMap<String, String>,
    index: OnceCell<Index>,
    opened: HashMap<PathBuf, Rc<Resource>>,
}

impl<'a> Project<'a> {
    /// Finds the project that holds `scene`.
    pub fn around(scene: &Path, sources: &'a mut Sources) -> Result<Self, InputError> {
        let (roots, settings) = match root_of(scene) {
            Some(root) => {
                let settings = settings_in(&sources.text("project", &root.join("project.godot"))?);
                (vec![root], settings)
            }
            None => (folders_above(scene), HashMap::new()),
        };
        let (proven_root, index, opened) = Default::default();
        Ok(Self { sources, roots, proven_root, settings, index, opened })
    }

    /// Lists each physics layer in `bits` by its number, and also by its name if it has one. `space` is `2d`
    /// or `3d`.
    pub fn layers(&self, space: &str, bits: u32) -> Vec<String> {
        let numbers = (1..=32).filter(|number| bits >> (number - 1) & 1 == 1);
        let name =
            |number| self.settings.get(&format!("layer_names/{space}_physics/layer_{number}")).cloned();
        numbers.flat_map(|number| [Some(number.to_string()), name(number)]).flatten().collect()
    }

    pub fn read(&mut self, path: &Path) -> Result<Document, InputError> {
        let bytes = self.sources.bytes("file", path)?;
        self.parse(path, &bytes).map_err(|error| error.in_file(path))
    }

    pub fn parse(&self, path: &Path, bytes: &[u8]) -> Result<Document, InputError> {
        if bytes.starts_with(b"RSRC") || bytes.starts_with(b"RSCC") {
            return Err(InputError::new(
                "this is a binary Godot file",
                "in Godot, use Save As with the ending .tscn or .tres",
            ));
        }
        let text = text_of(bytes)?;
        let mut parser = Parser::new(&text);
        let mut document = Document::default();
        let class = check_header(parser.section(&|_, _| Ok(Variant::Null))?)?;
        let mut known = HashMap::new();
        while let Some(section) = parser.section(&|name, arguments| resolve(name, arguments, &known))? {
            let id = id_in(section.attributes.get("id"));
            let mut resource =
                Resource { class: section.attributes.get("type").text().into(), ..Resource::default() };
            match section.tag.as_str() {
                "ext_resource" => {
                    let [written, uid] = ["path", "uid"].map(|key| section.attributes.get(key).text());
                    resource.file = Some(self.locate(path, written, uid));
                    known.insert(format!("ExtResource {id}"), Rc::new(resource));
                }
                "sub_resource" => {
                    resource.depth =
                        1 + section.properties.iter().map(|(_, value)| value.depth()).max().unwrap_or(0);
                    resource.address = format!("{}::{id}", path.display()).into();
                    limits::check(resource.depth, limits::MAX_DEPTH, "resources within resources")?;
                    known.insert(
                        format!("SubResource {id}"),
                        Rc::new(Resource { properties: section.properties, ..resource }),
                    );
                }
                "resource" => {
                    document.main =
                        Rc::new(Resource { class: class.clone(), properties: section.properties, ..resource })
                }
                "node" if section.attributes.get("name").text().is_empty() => {
                    return Err(malformed("a node has no name").at_offset(&text, section.offset));
                }
                "node" => document.nodes.push(section),
                _ => {}
            }
        }
        Ok(document)
    }

    /// Resolves a path that is written in the file `from`. As in Godot, a `uid` that some file has wins over the
    /// path, which is stale if that file was moved. The path may itself be a uid.
    pub fn locate(&self, from: &Path, written: &str, uid: &str) -> File {
        let path = match written.strip_prefix("res://") {
            Some(inner) => {
                let found = self.roots.iter().find(|root| root.join(inner).is_file());
                let found = found.inspect(|&root| drop(self.proven_root.set(root.clone())));
                found.or(self.roots.first()).map(|root| root.join(inner)).unwrap_or_default()
            }
            None => relative_to(from, written),
        };
        let uid = if written.starts_with("uid://") { written } else { uid };
        let by_uid = (!uid.is_empty()).then(|| self.index()?.file_with(uid, &path)).flatten();
        File { written: written.into(), path: by_uid.unwrap_or(path) }
    }

    fn index(&self) -> Option<&Index> {
        let root = self.proven_root.get().or(self.roots.first())?;
        Some(self.index.get_or_init(|| Index::new(root)))
    }

    /// The script that other scripts know as `name`: a global class or an autoload.
    pub fn script_named(&self, name: &str) -> Option<File> {
        let autoload = self.settings.get(&format!("autoload/{name}"));
        let autoload = autoload.map(|path| self.locate(Path::new(""), path.trim_start_matches('*'), ""));
        autoload.or_else(|| Some(File { written: name.into(), path: self.index()?.script_of(name)?.clone() }))
    }

    /// The contents of a file, if it can be read.
    pub fn bytes(&mut self, path: &Path) -> Option<Vec<u8>> {
        self.sources.bytes("file", path).ok()
    }

    /// The source of a GDScript or C# file, if it can be read.
    pub fn script_text(&mut self, path: &Path) -> Option<String> {
        let is_a_script = path.extension().is_some_and(|extension| extension == "gd" || extension == "cs");
        is_a_script.then(|| self.sources.text("script", path).ok())?
    }

    /// The resource that the script `from` gets from `preload(written)`. It is not opened yet.
    pub fn preload(&self, from: &Path, written: &str) -> Variant {
        let file = self.locate(from, written, "");
        let class = header_attribute(&file.path, "type").unwrap_or_default();
        Variant::Resource(Rc::new(Resource { class, file: Some(file), ..Resource::default() }))
    }

    /// Loads an external resource, or returns a built-in one as it is. The inner error says why the resource
    /// is unavailable, which matters only if the level needs it. The outer error is for a malformed file.
    pub fn open(&mut self, resource: &Rc<Resource>) -> Result<Result<Rc<Resource>, String>, InputError> {
        let Some(File { written, path }) = &resource.file else { return Ok(Ok(resource.clone())) };
        if !path.is_file() {
            return Ok(Err(format!("its {} {written} is missing", resource.class)));
        } else if path.extension().is_none_or(|extension| extension != "tres") {
            return Ok(Err(format!(
                "its {} {written} is not saved as text, in a .tres file",
                resource.class
            )));
        } else if !self.opened.contains_key(path) {
            let main = self.read(path)?.main;
            self.opened.insert(path.clone(), main);
        }
        Ok(Ok(self.opened[path].clone()))
    }
}

/// The nearest folder above `scene` that holds a `project.godot`. The search goes on past the root of a
/// repository, which may be a submodule. It follows the path as it is written first, because the scene may be
/// in a linked folder whose target is outside the project.
fn root_of(scene: &Path) -> Option<PathBuf> {
    let as_written = std::iter::successors(scene.parent(), |folder| folder.file_name().and(folder.parent()));
    let resolved = Path::new(".").join(scene.parent()?).canonicalize().unwrap_or_default();
    let mut folders = as_written.chain(resolved.ancestors());
    folders.find(|folder| folder.join("project.godot").is_file()).map(Into::into)
}

/// The values of `project.godot` that fit on one line, without their quotes. Each key starts with its section.
fn settings_in(text: &str) -> HashMap<String, String> {
    let mut section = "";
    let mut settings = HashMap::new();
    for line in text.lines().map(str::trim) {
        match line.split_once('=') {
            Some((key, value)) => {
                settings.insert(format!("{section}/{}", key.trim()), value.trim().trim_matches('"').into());
            }
            None => section = line.strip_prefix('[').and_then(|it| it.strip_suffix(']')).unwrap_or(section),
        }
    }
    settings
}

/// Checks that the header is that of a Godot 4 file. Returns the resource's class, which is empty for a
/// scene.
fn check_header(header: Option<Section>) -> Result<String, InputError> {
    let Some(header) = header.filter(|section| ["gd_scene", "gd_resource"].contains(&section.tag.as_str()))
    else {
        return Err(InputError::new("this is not a Godot scene", "name a .tscn file"));
    };
    match header.attributes.number("format", 3.0) {
        3.0 | 4.0 => Ok(header.attributes.get("type").text().into()),
        ..3.0 => Err(InputError::new(
            "this file is from Godot 3 or earlier",
            "open the project in Godot 4, and save it",
        )),
        format => Err(InputError::new(
            format!("format {format} is newer than this ghostrun reads"),
            "upgrade ghostrun",
        )),
    }
}

/// A resource's id, which is a text or a number.
fn id_in(id: &Variant) -> String {
    id.number().map_or(id.text().into(), |number| number.to_string())
}

/// Replaces a call of `SubResource` or `ExtResource` by the resource. A resource must be defined before it is
/// used, so the resources of one file cannot form a cycle.
fn resolve(
    name: String,
    arguments: Vec<Variant>,
    known: &HashMap<String, Rc<Resource>>,
) -> Result<Variant, String> {
    if name != "SubResource" && name != "ExtResource" {
        return Ok(Variant::Call(name, arguments));
    }
    let key = format!("{name} {}", arguments.first().map(id_in).unwrap_or_default());
    known.get(&key).cloned().map(Variant::Resource).ok_or(format!("{key} is not defined before it is used"))
}
