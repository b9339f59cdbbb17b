//! The files that one level is written to.

use std::path::{Path, PathBuf};

use ghostrun::import::to_tiled;
use ghostrun::{Generated, draw_svg};

use crate::destination::{Claims, Destination, Kind};
use crate::failure::Failure;

pub struct Target {
    level: Option<Destination>,
    /// It is claimed for every Tiled map, since any mapping there would change how the map is read.
    mapping: Option<Destination>,
    plan: Option<Destination>,
}

impl Target {
    /// With no `plan`, the plan goes beside the level.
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
        let beside = |ending| file.map(|level| level.path.with_extension(ending));
        let mapping = beside("ghostrun.toml").filter(|_| kind == Kind::TiledMap);
        let mapping = claims.optional(mapping.as_ref(), Kind::MappingOfAMap)?;
        let plan_kind = if kind == Kind::TiledMap { Kind::PlanOfAMap } else { Kind::Plan };
        let plan = claims.optional(plan.or(beside("plan.json").as_ref()), plan_kind)?;
        Ok(Self { level, mapping, plan })
    }

    /// The level's comes first.
    pub fn destinations(&self) -> impl Iterator<Item = &Destination> {
        [&self.level, &self.mapping, &self.plan].into_iter().flatten()
    }

    /// Gives the files that it wrote.
    pub fn write(&self, made: &Generated) -> Result<Vec<&Path>, Failure> {
        let (level, mapping) = match &self.level {
            Some(Destination { kind: Kind::TiledMap, path, .. }) => {
                let map = to_tiled(made.level.def()).map_err(|it| Failure::from(it).in_file(path))?;
                (map.tmx, map.mapping)
            }
            Some(Destination { kind: Kind::Picture, .. }) => (draw_svg(&made.level, Some(&made.plan)), None),
            _ => (made.level.def().to_json(), None),
        };
        let texts =
            [(&self.level, Some(level)), (&self.mapping, mapping), (&self.plan, Some(made.plan.to_json()))];
        let wanted = texts.into_iter().filter_map(|(to, text)| to.as_ref().zip(text));
        wanted.map(|(to, text)| to.write(&text).map(|()| to.path.as_path())).collect()
    }
}

fn kind_of(out: &Path) -> Kind {
    let is_named = |kind: &Kind| out.extension().is_some_and(|it| it.eq_ignore_ascii_case(kind.ending()));
    [Kind::TiledMap, Kind::Picture].into_iter().find(is_named).unwrap_or(Kind::GeneratedLevel)
}
