//! Builds the tree of a Godot scene's nodes, with every instanced and inherited scene expanded and its
//! overrides applied.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use ghostrun_world::InputError;
use ghostrun_world::text::quoted;

use super::classes::{is_a_shape, is_csg};
use super::models;
use super::project::{Document, Project};
use super::text::Section;
use super::variant::{Entries, File, Resource};
use crate::limits;
use crate::source::{FileStack, file_name, malformed};

/// One node of an expanded scene.
#[derive(Clone, Default)]
pub struct Entry {
    pub name: String,
    /// The index of the parent, which is an earlier entry.
    pub parent: Option<usize>,
    /// The index of the root of the scene whose file adds the node.
    pub owner: usize,
    /// The number by which Godot 4.6 and later find the node after it is renamed or moved.
    pub unique_id: Option<i64>,
    /// Empty if the class is given only by a scene that cannot be read.
    pub class: String,
    /// The file names of the scenes that the node is an instance of.
    pub scenes: Vec<String>,
    pub groups: Vec<String>,
    pub properties: Entries,
    /// The scripts that the node had before an override replaced them, oldest first.
    pub former_scripts: Vec<Rc<Resource>>,
    pub unread: Option<Unread>,
    /// Whether the node is an instance placeholder, whose scene is loaded only when a script asks for it.
    pub is_placeholder: bool,
    pub caveats: Vec<String>,
    /// The node's position among its siblings, if it was added to an instance of another scene.
    pub index: Option<usize>,
}

/// Why an instanced scene cannot be read, with its path as it is written.
#[derive(Clone)]
pub enum Unread {
    Missing(String),
    NotText(String),
    /// A model with collision.
    Solid(String),
    /// A model with no collision.
    Artwork,
    /// A model with no collision of its own, below whose inner nodes a scene adds some.
    HoldsBodies,
}

/// Expands scenes, and caches each by its path.
#[derive(Default)]
pub struct Trees {
    stack: FileStack,
    known: HashMap<PathBuf, Rc<[Entry]>>,
}

impl Trees {
    /// The entries of a scene that another scene refers to. A scene that cannot be read gives one entry that
    /// says so.
    pub fn of_file(
        &mut self,
        File { written, path }: &File,
        project: &mut Project<'_>,
    ) -> Result<Rc<[Entry]>, InputError> {
        let unread = |unread| Rc::from([Entry { unread: Some(unread), ..Entry::default() }]);
        if let Some(known) = self.known.get(path) {
            return Ok(known.clone());
        } else if path.extension().is_none_or(|extension| extension != "tscn" && extension != "escn") {
            let reason = match models::has_collision(path, project) {
                Some(true) => Unread::Solid(written.clone()),
                Some(false) => Unread::Artwork,
                None => Unread::NotText(written.clone()),
            };
            return Ok(self.known.entry(path.clone()).or_insert(unread(reason)).clone());
        } else if !path.is_file() {
            return Ok(unread(Unread::Missing(written.clone())));
        }
        let tree = self.of(path, &project.read(path)?, project).map_err(|error| error.in_file(path))?;
        Ok(self.known.entry(path.clone()).or_insert(tree.into()).clone())
    }

    /// Expands `document`, which was read from `path`. The first entry is the root.
    pub fn of(
        &mut self,
        path: &Path,
        document: &Document,
        project: &mut Project<'_>,
    ) -> Result<Vec<Entry>, InputError> {
        self.stack.enter(path)?;
        let mut tree = Tree::default();
        for section in &document.nodes {
            let placeholder = section.attributes.get("instance_placeholder").text();
            let placeholder = (!placeholder.is_empty()).then(|| project.locate(path, placeholder, ""));
            let file = section.attributes.get("instance").resource().and_then(|scene| scene.file.as_ref());
            let inner = file
                .or(placeholder.as_ref())
                .map(|file| Ok::<_, InputError>((self.of_file(file, project)?, file)));
            tree.add(section, inner.transpose()?)?;
        }
        self.stack.leave();
        if tree.entries.is_empty() {
            return Err(InputError::new("this is not a scene, since it has no nodes", "name a .tscn file"));
        }
        Ok(tree.entries)
    }
}

/// A scene while it is being expanded.
#[derive(Default)]
struct Tree {
    entries: Vec<Entry>,
    /// Each entry's index, by its parent's index and its name.
    by_name: HashMap<(usize, String), usize>,
    /// Each entry's index, by its owner's index and its unique id.
    by_id: HashMap<(usize, i64), usize>,
    /// A running total, to check against the limit.
    values: usize,
}

impl Tree {
    /// Applies one `[node]` section, which adds a node or overrides one. `inner` is the scene that it
    /// instances, with that scene's file.
    fn add(
        &mut self,
        Section { attributes, properties, .. }: &Section,
        inner: Option<(Rc<[Entry]>, &File)>,
    ) -> Result<(), InputError> {
        let name = attributes.get("name").text();
        if attributes.has("parent") == self.entries.is_empty() {
            return Err(malformed(format!(
                "the scene must have one root, which comes first, but see \"{name}\""
            )));
        }
        let index = if self.entries.is_empty() || attributes.has("type") || inner.is_some() {
            self.create(attributes, inner)?
        } else if let Some(index) = self.overridden(attributes)? {
            index
        } else {
            // The node is gone from the scene that had it, so Godot drops the override.
            return Ok(());
        };
        let entry = &mut self.entries[index];
        if properties.has("script") {
            entry.former_scripts.extend(entry.properties.get("script").resource().cloned());
        }
        entry.groups.extend(attributes.get("groups").items().iter().map(|group| group.text().into()));
        entry.properties.overlay(properties);
        Ok(())
    }

    /// Adds the node of a section that has a type or instances a scene, and returns its index.
    fn create(
        &mut self,
        attributes: &Entries,
        inner: Option<(Rc<[Entry]>, &File)>,
    ) -> Result<usize, InputError> {
        let mut entry = match &inner {
            Some((inner, file)) => {
                let scenes = inner[0].scenes.iter().cloned().chain([file_name(&file.path)]).collect();
                Entry { scenes, ..inner[0].clone() }
            }
            None => Entry { class: attributes.get("type").text().into(), ..Entry::default() },
        };
        entry.name = attributes.get("name").text().into();
        entry.unique_id = unique_id(attributes);
        entry.index = attributes.get("index").text().parse().ok();
        entry.is_placeholder = attributes.has("instance_placeholder");
        if attributes.has("parent") {
            let parent = self.parent(attributes)?;
            entry.parent = parent.or(Some(0));
            if parent.is_none() {
                let path = attributes.get("parent").text();
                entry.caveats.push(format!(
                    "its parent {} is gone, so Godot's editor moves it to the scene's root, and an exported game drops it",
                    quoted(path)
                ));
                // Godot renames such a node, so that no path in the file leads to it or to its children.
                entry.name = format!("{}#{}", path.replace('/', "_"), entry.name);
            }
        }
        if let Some(&twin) = entry.parent.and_then(|parent| self.by_name.get(&(parent, entry.name.clone()))) {
            let caveat =
                "a later node has the same name and parent, so Godot may leave this one out of the game";
            self.entries[twin].caveats.push(caveat.into());
        }
        let index = self.push(entry)?;
        for entry in inner.iter().flat_map(|(inner, _)| &inner[1..]) {
            let parent = entry.parent.map(|parent| parent + index);
            self.push(Entry { parent, owner: entry.owner + index, ..entry.clone() })?;
        }
        Ok(index)
    }

    /// The node that a section overrides. If it was renamed or moved, Godot looks for its unique id in the
    /// instance that holds its parent.
    fn overridden(&mut self, attributes: &Entries) -> Result<Option<usize>, InputError> {
        let parent = self.parent(attributes)?.unwrap_or(0);
        let by_name = self.child(parent, attributes.get("name").text())?;
        let instance = self.self_and_ancestors(parent).find(|&index| !self.entries[index].scenes.is_empty());
        Ok(by_name.or_else(|| self.by_id.get(&(instance.unwrap_or(0), unique_id(attributes)?)).copied()))
    }

    /// The parent that a section names: by its path, or else by the unique ids of the instances that lead to it.
    fn parent(&mut self, attributes: &Entries) -> Result<Option<usize>, InputError> {
        let path: Vec<_> = attributes.get("parent").text().split('/').filter(|&part| part != ".").collect();
        limits::check(path.len(), limits::MAX_DEPTH, "levels of nesting")?;
        let mut by_path = Some(0);
        for name in path {
            by_path = by_path.map_or(Ok(None), |parent| self.child(parent, name))?;
        }
        let ids = attributes.get("parent_id_path").numbers();
        let by_ids = ids.iter().try_fold(0, |owner, &id| self.by_id.get(&(owner, id as i64)).copied());
        Ok(by_path.or(by_ids.filter(|_| !ids.is_empty())))
    }

    /// The index of the child called `name`. A scene that cannot be read may hold any node, so inside one the
    /// child is made up.
    fn child(&mut self, parent: usize, name: &str) -> Result<Option<usize>, InputError> {
        match self.by_name.get(&(parent, name.into())) {
            Some(&index) => Ok(Some(index)),
            None if self.entries[parent].class.is_empty() => {
                self.push(Entry { name: name.into(), parent: Some(parent), ..Entry::default() }).map(Some)
            }
            None => Ok(None),
        }
    }

    fn self_and_ancestors(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |&child| self.entries[child].parent)
    }

    fn push(&mut self, entry: Entry) -> Result<usize, InputError> {
        let index = self.entries.len();
        limits::check(index, limits::MAX_NODES, "objects")?;
        self.values += entry.properties.pairs.len() + entry.groups.len();
        limits::check(self.values, limits::MAX_VALUES, "values in its properties")?;
        self.by_name.extend(entry.parent.map(|parent| ((parent, entry.name.clone()), index)));
        self.by_id.extend(entry.unique_id.filter(|_| index > 0).map(|id| ((entry.owner, id), index)));
        self.entries.push(entry);
        self.note_if_inside_a_model(index);
        Ok(index)
    }

    /// If the entry `index` is a shape below a model's inner node, the model is more than artwork.
    fn note_if_inside_a_model(&mut self, index: usize) {
        let class = &self.entries[index].class;
        if !is_a_shape(class) && !is_csg(class) && class != "GridMap" {
            return;
        }
        let is_inner = |&at: &usize| self.entries[at].class.is_empty() && self.entries[at].unread.is_none();
        let above = self.self_and_ancestors(index).take(limits::MAX_DEPTH);
        let model = above.skip_while(|at| !is_inner(at)).find(|at| !is_inner(at));
        if let Some(model) = model.filter(|&at| matches!(self.entries[at].unread, Some(Unread::Artwork))) {
            self.entries[model].unread = Some(Unread::HoldsBodies);
        }
    }
}

fn unique_id(attributes: &Entries) -> Option<i64> {
    attributes.get("unique_id").number().map(|id| id as i64)
}
