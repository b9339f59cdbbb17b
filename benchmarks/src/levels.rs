//! The levels of the benchmark, in a folder that holds `classic`, `mcgill` and `planted`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use ghostrun::{Level, LevelDef};

pub struct Named {
    pub name: String,
    pub def: LevelDef,
}

pub struct Levels(pub PathBuf);

impl Levels {
    /// `name` is such as `planted/ghost-02`.
    pub fn named(&self, name: &str) -> Result<Named> {
        read(&self.0.join(format!("{name}.json")))
    }

    pub fn all_named(&self, names: &[&str]) -> Result<Vec<Named>> {
        names.iter().map(|name| self.named(name)).collect()
    }

    pub fn all_in(&self, folder: &str) -> Result<Vec<Named>> {
        self.files(folder)?.iter().map(|path| read(path)).collect()
    }

    pub fn without_takedowns(&self, folder: &str) -> Result<Vec<Named>> {
        let mut levels = self.all_in(folder)?;
        levels.retain(|level| level.def.rules.takedown_radius == 0.0);
        Ok(levels)
    }

    /// The level files in `folder`, in order.
    pub fn files(&self, folder: &str) -> Result<Vec<PathBuf>> {
        let folder = self.0.join(folder);
        let entries = folder.read_dir().with_context(|| format!("cannot list {}", folder.display()))?;
        let mut paths = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        paths.retain(|path| {
            path.to_str().is_some_and(|it| it.ends_with(".json") && !it.ends_with(".plan.json"))
        });
        paths.sort();
        Ok(paths)
    }
}

fn read(path: &Path) -> Result<Named> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let name = path.file_stem().unwrap_or_default().display().to_string();
    Ok(Named { name, def: Level::from_json(bytes)?.def().clone() })
}
