//! A scene's nodes, with every instanced and inherited scene spelt out and its overrides applied.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use ghostrun_world::InputError;

use super::resource::{Document, File, Project};
use super::text::{Entries, Section};
use crate::limits;
use crate::source::{Chain, damaged, file_name};

#[derive(Clone, Default)]
pub struct Entry {
    pub name: String,
    /// An earlier entry.
    pub parent: Option<usize>,
    /// Empty if only a scene that cannot be read would tell.
    pub class: String,
    pub scenes: Vec<String>,
    pub groups: Vec<String>,
    pub properties: Entries,
    pub unread: Option<Unread>,
    /// Its place among the children that its parent has from another scene.
    pub index: Option<usize>,
}

/// The scene that a node is an instance of, as it is written.
#[derive(Clone)]
pub enum Unread {
    Missing(String),
    NotText(String),
}

#[derive(Default)]
pub struct Trees {
    chain: Chain,
    known: HashMap<PathBuf, Rc<[Entry]>>,
}

impl Trees {
    /// The scene in a file that another refers to.
    pub fn of_file(
        &mut self,
        File { written, path }: &File,
        project: &mut Project<'_>,
    ) -> Result<Rc<[Entry]>, InputError> {
        let unread = |unread| Ok(Rc::from([Entry { unread: Some(unread), ..Entry::default() }]));
        if path.extension().is_none_or(|it| it != "tscn" && it != "escn") {
            return unread(Unread::NotText(written.clone()));
        } else if !path.is_file() {
            return unread(Unread::Missing(written.clone()));
        } else if !self.known.contains_key(path) {
            let tree = self.of(path, &project.read(path)?, project).map_err(|error| error.in_file(path))?;
            self.known.insert(path.clone(), tree.into());
        }
        Ok(self.known[path].clone())
    }

    pub fn of(
        &mut self,
        path: &Path,
        document: &Document,
        project: &mut Project<'_>,
    ) -> Result<Vec<Entry>, InputError> {
        self.chain.enter(path)?;
        let mut tree = Tree::default();
        for section in &document.nodes {
            let placeholder = section.attributes.get("instance_placeholder").text();
            let placeholder = (!placeholder.is_empty()).then(|| project.locate(path, placeholder));
            let file = section.attributes.get("instance").resource().and_then(|it| it.file.as_ref());
            let inner =
                file.or(placeholder.as_ref()).map(|it| Ok::<_, InputError>((self.of_file(it, project)?, it)));
            tree.add(section, inner.transpose()?)?;
        }
        self.chain.leave();
        if tree.entries.is_empty() {
            return Err(InputError::new("this is not a scene, since it has no nodes", "name a .tscn file"));
        }
        Ok(tree.entries)
    }
}

#[derive(Default)]
struct Tree {
    entries: Vec<Entry>,
    by_name: HashMap<(usize, String), usize>,
    values: usize,
}

impl Tree {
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
                    attributes.get("parent").text().split('/').filter(|&it| it != ".").chain([name]);
                // A parent that is not there belongs to a scene that could not be read.
                path.try_fold(0, |parent, name| self.child(parent, name))?
            }
            _ => {
                return Err(damaged(format!(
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
        entry.groups.extend(attributes.get("groups").items().iter().map(|it| it.text().into()));
        entry.properties.0.extend_from_slice(&properties.0);
        Ok(())
    }

    fn child(&mut self, parent: usize, name: &str) -> Result<usize, InputError> {
        match self.by_name.get(&(parent, name.into())) {
            Some(&index) => Ok(index),
            None => self.push(Entry { name: name.into(), parent: Some(parent), ..Entry::default() }),
        }
    }

    fn push(&mut self, entry: Entry) -> Result<usize, InputError> {
        let index = self.entries.len();
        limits::check(index, limits::NODES, "objects")?;
        self.values += entry.properties.0.len() + entry.groups.len();
        limits::check(self.values, limits::VALUES, "values in its properties")?;
        self.by_name.extend(entry.parent.map(|parent| ((parent, entry.name.clone()), index)));
        self.entries.push(entry);
        Ok(index)
    }
}
