//! A Godot project: finds the files that a scene refers to, and reads their resources and scripts.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use ghostrun_world::InputError;

use super::script::Script;
use super::text::{Parser, Section};
use super::variant::{Entries, File, Resource, Variant};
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
    /// The folder that `res://` stands for. With no `project.godot`, every folder that it might be.
    roots: Vec<PathBuf>,
    /// The names of physics layers, by keys such as `2d_physics/layer_5`.
    layer_names: HashMap<String, String>,
    opened: HashMap<PathBuf, Rc<Resource>>,
    scripts: HashMap<PathBuf, Rc<Script>>,
}

impl<'a> Project<'a> {
    /// Finds the project that holds `scene`.
    pub fn around(scene: &Path, sources: &'a mut Sources) -> Result<Self, InputError> {
        let mut roots = folders_above(scene);
        let mut layer_names = HashMap::new();
        if let Some(root) = roots.iter().find(|folder| folder.join("project.godot").is_file()).cloned() {
            let settings = sources.text("project", &root.join("project.godot"))?;
            let names = settings
                .lines()
                .filter_map(|line| line.split_once('='))
                .filter(|(key, _)| key.contains("_physics/layer_"));
            layer_names
                .extend(names.map(|(key, name)| (key.trim().into(), name.trim().trim_matches('"').into())));
            roots = vec![root];
        }
        Ok(Self { sources, roots, layer_names, opened: HashMap::new(), scripts: HashMap::new() })
    }

    /// Lists each physics layer in `bits` by its number, and also by its name if it has one. `space` is `2d`
    /// or `3d`.
    pub fn layers(&self, space: &str, bits: u32) -> Vec<String> {
        let numbers = (1..=32).filter(|number| bits >> (number - 1) & 1 == 1);
        let name = |number| self.layer_names.get(&format!("{space}_physics/layer_{number}")).cloned();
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
                    resource.file = Some(self.locate(path, section.attributes.get("path").text()));
                    known.insert(format!("ExtResource {id}"), Rc::new(resource));
                }
                "sub_resource" => {
                    resource.depth =
                        1 + section.properties.iter().map(|(_, value)| depth_of(value)).max().unwrap_or(0);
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

    /// Resolves a path that is written in the file `from`.
    pub fn locate(&self, from: &Path, written: &str) -> File {
        let path = written.strip_prefix("res://").map_or(Some(relative_to(from, written)), |inner| {
            let paths = || self.roots.iter().map(|root| root.join(inner));
            paths().find(|candidate| candidate.is_file()).or(paths().next())
        });
        File { written: written.into(), path: path.unwrap_or_default() }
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

    /// A script, with the defaults that it inherits. A missing script has none, so the mapping's defaults
    /// apply.
    pub fn script(&mut self, path: &Path) -> Result<Rc<Script>, InputError> {
        if !self.scripts.contains_key(path) {
            let mut inheritance_chain = self.inheritance_chain(path)?;
            let class = std::mem::take(&mut inheritance_chain[0].class);
            let defaults = Entries {
                pairs: inheritance_chain.into_iter().rev().flat_map(|script| script.defaults.pairs).collect(),
            };
            self.scripts.insert(path.into(), Rc::new(Script { class, defaults }));
        }
        Ok(self.scripts[path].clone())
    }

    /// The script at `path`, then the script that it extends, and so on. A cycle is followed only once.
    fn inheritance_chain(&mut self, path: &Path) -> Result<Vec<Script>, InputError> {
        let mut inheritance_chain = Vec::new();
        let mut seen = HashSet::new();
        let mut next = Some(path.to_owned());
        while let Some(path) =
            next.filter(|file| seen.insert(file.canonicalize().unwrap_or_else(|_| file.clone())))
        {
            limits::check(inheritance_chain.len(), limits::MAX_DEPTH, "scripts that extend each other")?;
            let is_gdscript = path.extension().is_some_and(|extension| extension == "gd");
            let text =
                is_gdscript.then(|| self.sources.text("script", &path).ok()).flatten().unwrap_or_default();
            inheritance_chain.push(Script::read(&text));
            next = Script::base(&text).map(|base| self.locate(&path, base).path);
        }
        Ok(inheritance_chain)
    }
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

/// How deeply resources, arrays and dictionaries nest in `value`.
fn depth_of(value: &Variant) -> usize {
    match value {
        Variant::Resource(resource) => resource.depth,
        Variant::Dictionary(entries) => {
            1 + entries.iter().map(|(key, item)| depth_of(key).max(depth_of(item))).max().unwrap_or(0)
        }
        _ => value.items().iter().map(|item| 1 + depth_of(item)).max().unwrap_or(0),
    }
}
