//! The files that one generated level is written to: the level, its plan, and for a Tiled map its mapping.

use std::path::{Path, PathBuf};

use ghostrun::import::to_tiled;
use ghostrun::{Generated, draw_svg};

use crate::destination::{Claims, Destination, Kind};
use crate::failure::Failure;

pub struct LevelFiles {
    /// `None` if the level goes to standard output.
    level: Option<Destination>,
    /// Claimed for every Tiled map, even one that needs no mapping, because any mapping beside the map would
    /// change how it is read.
    mapping: Option<Destination>,
    plan: Option<Destination>,
}

impl LevelFiles {
    /// Claims the files for a level that goes to `out`. With no `plan` path, the plan goes beside the level.
    pub fn claim(
        out: Option<&PathBuf>,
        plan: Option<&PathBuf>,
        claims: &mut Claims,
    ) -> Result<Self, Failure> {
        if let Some(folder) = out.filter(|out| out.is_dir()) {
            let help = "name a file, or give --count for several levels";
            return Err(Failure::new("it is a folder", help).in_file(folder));
        }
        let kind = out.map_or(Kind::GeneratedLevel, |out| kind_of(out));
        let level = claims.optional(out, kind)?;
        // A picture shows the plan, and a pipe has nothing beside it.
        let file = level.as_ref().filter(|level| level.is_a_file() && kind != Kind::Picture);
        let beside = |extension| file.map(|level| level.path.with_extension(extension));
        let mapping = beside("ghostrun.toml").filter(|_| kind == Kind::TiledMap);
        let mapping = claims.optional(mapping.as_ref(), Kind::MappingOfAMap)?;
        let plan_kind = if kind == Kind::TiledMap { Kind::PlanOfAMap } else { Kind::Plan };
        let plan = claims.optional(plan.or(beside("plan.json").as_ref()), plan_kind)?;
        Ok(Self { level, mapping, plan })
    }

    /// The claimed files, with the level's first.
    pub fn destinations(&self) -> impl Iterator<Item = &Destination> {
        [&self.level, &self.mapping, &self.plan].into_iter().flatten()
    }

    /// Writes the files, and returns their paths.
    pub fn write(&self, generated: &Generated) -> Result<Vec<&Path>, Failure> {
        let (level, mapping) = match &self.level {
            Some(Destination { kind: Kind::TiledMap, path, .. }) => {
                let map =
                    to_tiled(generated.level.def()).map_err(|error| Failure::from(error).in_file(path))?;
                (map.tmx, map.mapping)
            }
            Some(Destination { kind: Kind::Picture, .. }) => {
                (draw_svg(&generated.level, Some(&generated.plan)), None)
            }
            _ => (generated.level.def().to_json(), None),
        };
        let texts = [
            (&self.level, Some(level)),
            (&self.mapping, mapping),
            (&self.plan, Some(generated.plan.to_json())),
        ];
        let wanted = texts.into_iter().filter_map(|(to, text)| to.as_ref().zip(text));
        wanted.map(|(to, text)| to.write(&text).map(|()| to.path.as_path())).collect()
    }
}

/// The format that the extension of `out` asks for.
fn kind_of(out: &Path) -> Kind {
    let is_named =
        |kind: &Kind| out.extension().is_some_and(|found| found.eq_ignore_ascii_case(kind.extension()));
    [Kind::TiledMap, Kind::Picture].into_iter().find(is_named).unwrap_or(Kind::GeneratedLevel)
}
