//! Builds the tree of a Godot scene's nodes, with every instanced and inherited scene expanded and its
//! overrides applied.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use ghostrun_world::InputError;

use super::project::{Document, Project};
use super::text::Section;
use super::variant::{Entries, File};
use crate::limits;
use crate::source::{FileStack, file_name, malformed};

/// One node of an expanded scene.
#[derive(Clone, Default)]
pub struct Entry {
    pub name: String,
    /// The index of the parent, which is an earlier entry.
    pub parent: Option<usize>,
    /// Empty if the class is given only by a scene that cannot be read.
    pub class: String,
    /// The file names of the scenes that the node is an instance of.
    pub scenes: Vec<String>,
    pub groups: Vec<String>,
    pub properties: Entries,
    pub unread: Option<Unread>,
    /// The node's position among its siblings, if it was added to an instance of another scene.
    pub index: Option<usize>,
}

/// Why an instanced scene cannot be read, with its path as it is written.
#[derive(Clone)]
pub enum Unread {
    Missing(String),
    NotText(String),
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
        let unread = |unread| Ok(Rc::from([Entry { unread: Some(unread), ..Entry::default() }]));
        if path.extension().is_none_or(|extension| extension != "tscn" && extension != "escn") {
            return unread(Unread::NotText(written.clone()));
        } else if !path.is_file() {
            return unread(Unread::Missing(written.clone()));
        } else if !self.known.contains_key(path) {
            let tree = self.of(path, &project.read(path)?, project).map_err(|error| error.in_file(path))?;
            self.known.insert(path.clone(), tree.into());
        }
        Ok(self.known[path].clone())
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
            let placeholder = (!placeholder.is_empty()).then(|| project.locate(path, placeholder));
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
        let index = match (attributes.has("parent"), self.entries.is_empty()) {
            (false, true) => self.push(Entry { name: name.into(), ..Entry::default() })?,
            (true, false) => {
                let mut path =
                    attributes.get("parent").text().split('/').filter(|&part| part != ".").chain([name]);
                // A parent that is missing belongs to a scene that could not be read, so a placeholder is
                // made for it.
                path.try_fold(0, |parent, name| self.child(parent, name))?
            }
            _ => {
                return Err(malformed(format!(
                    "the scene must have one root, which comes first, but see \"{name}\""
                )));
            }
        };
        if let Some((inner, file)) = inner {
            self.entries[index] =
                Entry { name: name.into(), parent: self.entries[index].parent, ..inner[0].clone() };
            self.entries[index].scenes.push(file_name(&file.path));
            let offset = self.entries.len() - 1;
            for entry in &inner[1..] {
                let parent = entry.parent.map(|parent| if parent == 0 { index } else { parent + offset });
                self.push(Entry { parent, ..entry.clone() })?;
            }
        }
        let entry = &mut self.entries[index];
        if attributes.has("type") || attributes.has("instance") {
            entry.index = attributes.get("index").text().parse().ok();
        }
        if attributes.has("type") {
            entry.class = attributes.get("type").text().into();
        }
        entry.groups.extend(attributes.get("groups").items().iter().map(|group| group.text().into()));
        entry.properties.pairs.extend_from_slice(&properties.pairs);
        Ok(())
    }

    /// The index of the child called `name`, which is created if there is none.
    fn child(&mut self, parent: usize, name: &str) -> Result<usize, InputError> {
        match self.by_name.get(&(parent, name.into())) {
            Some(&index) => Ok(index),
            None => self.push(Entry { name: name.into(), parent: Some(parent), ..Entry::default() }),
        }
    }

    fn push(&mut self, entry: Entry) -> Result<usize, InputError> {
        let index = self.entries.len();
        limits::check(index, limits::MAX_NODES, "objects")?;
        self.values += entry.properties.pairs.len() + entry.groups.len();
        limits::check(self.values, limits::MAX_VALUES, "values in its properties")?;
        self.by_name.extend(entry.parent.map(|parent| ((parent, entry.name.clone()), index)));
        self.entries.push(entry);
        Ok(index)
    }
}
