//! Loads the benchmark's levels from a folder that holds `classic`, `mcgill` and `planted`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ghostrun::{Level, LevelDef};

/// A level, and its file's name without the extension.
pub struct NamedLevel {
    pub name: String,
    pub def: LevelDef,
}

/// The folder of levels.
pub struct Levels {
    pub root: PathBuf,
}

impl Levels {
    /// Loads one level, given a name such as `planted/ghost-02`.
    pub fn named(&self, name: &str) -> Result<NamedLevel> {
        read(&self.root.join(format!("{name}.json")))
    }

    pub fn all_named(&self, names: &[&str]) -> Result<Vec<NamedLevel>> {
        names.iter().map(|name| self.named(name)).collect()
    }

    pub fn all_in(&self, folder: &str) -> Result<Vec<NamedLevel>> {
        self.files(folder)?.iter().map(|path| read(path)).collect()
    }

    pub fn without_takedowns(&self, folder: &str) -> Result<Vec<NamedLevel>> {
        let mut levels = self.all_in(folder)?;
        levels.retain(|level| level.def.rules.takedown_radius == 0.0);
        Ok(levels)
    }

    /// The level files in `folder`, sorted by name. Plan files are left out.
    pub fn files(&self, folder: &str) -> Result<Vec<PathBuf>> {
        let folder = self.root.join(folder);
        let entries = folder.read_dir().with_context(|| format!("cannot list {}", folder.display()))?;
        let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        paths.retain(|path| {
            path.to_str().is_some_and(|text| text.ends_with(".json") && !text.ends_with(".plan.json"))
        });
        paths.sort();
        Ok(paths)
    }
}

fn read(path: &Path) -> Result<NamedLevel> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let name = path.file_stem().unwrap_or_default().display().to_string();
    Ok(NamedLevel { name, def: Level::from_json(bytes)?.def().clone() })
}
