//! Resolves Godot's `NodePath`s among the entries of one tree.

use std::collections::HashMap;

use super::tree::Entry;
use super::variant::Variant;

pub struct Paths<'a> {
    entries: &'a [Entry],
    /// Each entry's index, by its parent's index and its name.
    children: HashMap<(usize, &'a str), usize>,
    /// The entries that `%Name` can refer to, by their owner's index and their name.
    unique: HashMap<(usize, &'a str), usize>,
}

impl<'a> Paths<'a> {
    pub fn new(entries: &'a [Entry]) -> Self {
        let mut paths = Self { entries, children: HashMap::new(), unique: HashMap::new() };
        for (index, entry) in entries.iter().enumerate() {
            let Some(parent) = entry.parent else { continue };
            paths.children.insert((parent, &entry.name), index);
            if entry.properties.flag("unique_name_in_owner", false) {
                paths.unique.entry((entry.owner, &entry.name)).or_insert(index);
            }
        }
        paths
    }

    /// The entry that `path` leads to from the entry `from`. A `:property` suffix is ignored.
    pub fn follow(&self, from: usize, path: &str) -> Option<usize> {
        let path = path.split(':').next()?;
        // In a running game the scene's root is `/root/Name`, so skip the three parts "", "root" and "Name".
        let (from, skipped) = if path.starts_with("/root/") { (0, 3) } else { (from, 0) };
        path.split('/').skip(skipped).try_fold(from, |at, name| match (name, name.strip_prefix('%')) {
            // Godot looks among the nodes that this one owns, and then among those of its owner.
            (_, Some(name)) => [at, self.entries[at].owner]
                .iter()
                .find_map(|&owner| self.unique.get(&(owner, name)))
                .copied(),
            (".", _) => Some(at),
            ("..", _) => self.entries[at].parent,
            _ => self.children.get(&(at, name)).copied(),
        })
    }
}

/// The text of a `NodePath`, unless it is empty.
pub fn path_in(value: &Variant) -> Option<&str> {
    match value {
        Variant::Call(name, arguments) if name == "NodePath" => {
            Some(arguments.first()?.text()).filter(|path| !path.is_empty())
        }
        _ => None,
    }
}
