//! A Godot project's files, and the resources in them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use ghostrun_world::InputError;

use super::script::Script;
use super::text::{Entries, Parser, Section, Variant};
use crate::limits;
use crate::source::{Sources, beside, damaged, folders_above, text_of};

/// One that is in a file of its own has only a class and a `file`, until [`Project::open`] reads it.
#[derive(Debug, Default)]
pub struct Resource {
    pub class: String,
    pub properties: Entries,
    pub file: Option<File>,
    /// The longest chain of resources within it.
    depth: usize,
}

#[derive(Debug)]
pub struct File {
    /// As the scene has it, such as `res://guard.tscn`.
    pub written: String,
    pub path: PathBuf,
}

#[derive(Default)]
pub struct Document {
    pub nodes: Vec<Section>,
    main: Rc<Resource>,
}

pub struct Project<'a> {
    sources: &'a mut Sources,
    /// Where `res://` is, or with no project file each place where it may be.
    roots: Vec<PathBuf>,
    /// Such as `2d_physics/layer_5` and `walls`.
    layer_names: HashMap<String, String>,
    opened: HashMap<PathBuf, Rc<Resource>>,
    scripts: HashMap<PathBuf, Rc<Script>>,
}

impl<'a> Project<'a> {
    pub fn around(scene: &Path, sources: &'a mut Sources) -> Result<Self, InputError> {
        let (mut roots, mut layer_names) = (folders_above(scene), HashMap::new());
        if let Some(root) = roots.iter().find(|folder| folder.join("project.godot").is_file()).cloned() {
            let settings = sources.text("project", &root.join("project.godot"))?;
            let names = settings
                .lines()
                .filter_map(|line| line.split_once('='))
                .filter(|it| it.0.contains("_physics/layer_"));
            layer_names
                .extend(names.map(|(key, name)| (key.trim().into(), name.trim().trim_matches('"').into())));
            roots = vec![root];
        }
        Ok(Self { sources, roots, layer_names, opened: HashMap::new(), scripts: HashMap::new() })
    }

    /// Each physics layer among `bits` by its number and its name. `space` is `2d` or `3d`.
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
        let (mut parser, mut document) = (Parser::new(&text), Document::default());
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
                        1 + section.properties.iter().map(|it| depth_of(it.1)).max().unwrap_or(0);
                    limits::check(resource.depth, limits::DEPTH, "resources within resources")?;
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
                    return Err(damaged("a node has no name").placed(&text, section.offset));
                }
                "node" => document.nodes.push(section),
                _ => {}
            }
        }
        Ok(document)
    }

    pub fn locate(&self, from: &Path, written: &str) -> File {
        let path = written.strip_prefix("res://").map_or(Some(beside(from, written)), |inner| {
            let paths = || self.roots.iter().map(|root| root.join(inner));
            paths().find(|it| it.is_file()).or(paths().next())
        });
        File { written: written.into(), path: path.unwrap_or_default() }
    }

    /// The resource with its properties, or why they cannot be had.
    pub fn open(&mut self, resource: &Rc<Resource>) -> Result<Result<Rc<Resource>, String>, InputError> {
        let Some(File { written, path }) = &resource.file else { return Ok(Ok(resource.clone())) };
        if !path.is_file() {
            return Ok(Err(format!("its {} {written} is missing", resource.class)));
        } else if path.extension().is_none_or(|it| it != "tres") {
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

    /// A script with all that it inherits. One that is missing says nothing, and the mapping's defaults stand in.
    pub fn script(&mut self, path: &Path) -> Result<Rc<Script>, InputError> {
        if !self.scripts.contains_key(path) {
            let mut lineage = self.lineage(path)?;
            let class = std::mem::take(&mut lineage[0].class);
            let defaults = Entries(lineage.into_iter().rev().flat_map(|it| it.defaults.0).collect());
            self.scripts.insert(path.into(), Rc::new(Script { class, defaults }));
        }
        Ok(self.scripts[path].clone())
    }

    /// The script at `path`, then the one that it extends, and so on. A cycle is followed once round.
    fn lineage(&mut self, path: &Path) -> Result<Vec<Script>, InputError> {
        let (mut lineage, mut seen, mut next) = (Vec::new(), HashSet::new(), Some(path.to_owned()));
        while let Some(path) = next.filter(|it| seen.insert(it.canonicalize().unwrap_or_else(|_| it.clone())))
        {
            limits::check(lineage.len(), limits::DEPTH, "scripts that extend each other")?;
            let is_gdscript = path.extension().is_some_and(|it| it == "gd");
            let text =
                is_gdscript.then(|| self.sources.text("script", &path).ok()).flatten().unwrap_or_default();
            lineage.push(Script::read(&text));
            next = Script::base(&text).map(|base| self.locate(&path, base).path);
        }
        Ok(lineage)
    }
}

/// The class of a resource file.
fn check_header(header: Option<Section>) -> Result<String, InputError> {
    let Some(header) = header.filter(|it| ["gd_scene", "gd_resource"].contains(&it.tag.as_str())) else {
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

fn id_in(id: &Variant) -> String {
    id.number().map_or(id.text().into(), |number| number.to_string())
}

/// A resource comes before what uses it, so those of one file cannot form a cycle.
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

fn depth_of(value: &Variant) -> usize {
    match value {
        Variant::Resource(resource) => resource.depth,
        Variant::Dictionary(entries) => {
            1 + entries.iter().map(|(key, it)| depth_of(key).max(depth_of(it))).max().unwrap_or(0)
        }
        _ => value.items().iter().map(|it| 1 + depth_of(it)).max().unwrap_or(0),
    }
}
