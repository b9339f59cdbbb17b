//! The files that one level is written to.

use std::path::{Path, PathBuf};

use ghostrun::{Generated, draw_svg};
use ghostrun_import::to_tiled;

use crate::arguments::FormatWord;
use crate::failure::Failure;
use crate::files;

pub struct Target {
    pub level: PathBuf,
    format: FormatWord,
}

impl Target {
    /// Refuses a file that must not be written over, before time is spent on the level.
    pub fn new(level: PathBuf, inputs: &[PathBuf]) -> Result<Self, Failure> {
        let format = match level.extension().map(|it| it.to_string_lossy().to_lowercase()).as_deref() {
            Some("tmx") => FormatWord::Tmx,
            Some("svg") => FormatWord::Svg,
            _ => FormatWord::Json,
        };
        let target = Self { level, format };
        let refusal = |problem: &str, help: &str| Err(Failure::new(problem, help).in_file(&target.level));
        if files::is_one_of(&target.level, inputs) {
            return refusal(
                "--out would write in place of a file that the level is made from",
                "name another file",
            );
        } else if target.level.is_dir() {
            return refusal("it is a folder", "name a file, or give --count for several levels");
        } else if format == FormatWord::Tmx {
            let taken = [target.level.clone(), target.mapping()].into_iter().find(|it| it.exists());
            return taken.map_or(Ok(target), |it| Err(files::already_exists(&it)));
        } else if files::is_the_users_own(&target.level) || files::holds_an_editors(&target.level) {
            return refusal(
                "--out cannot write this kind of file, or over an editor's",
                "name a new .json, .tmx or .svg file",
            );
        }
        Ok(target)
    }

    fn mapping(&self) -> PathBuf {
        self.level.with_extension("ghostrun.toml")
    }

    /// Where the plan goes unless the user says. A picture shows it, and a pipe has nothing beside it.
    pub fn plan(&self) -> Option<PathBuf> {
        let is_a_file = !self.level.exists() || self.level.is_file() && !self.level.starts_with("/dev");
        (self.format != FormatWord::Svg && is_a_file).then(|| self.level.with_extension("plan.json"))
    }

    /// Gives the files that it wrote.
    pub fn write(&self, made: &Generated) -> Result<Vec<PathBuf>, Failure> {
        let (text, mapping) = match self.format {
            FormatWord::Json => (made.level.def().to_json(), None),
            FormatWord::Svg => (draw_svg(&made.level, Some(&made.plan)), None),
            FormatWord::Tmx => {
                to_tiled(made.level.def()).map_err(|it| Failure::from(it).in_file(&self.level))?
            }
        };
        let texts = [(self.level.clone(), text)].into_iter().chain(mapping.map(|it| (self.mapping(), it)));
        texts.map(|(path, text)| files::write(&path, &text).map(|()| path)).collect()
    }
}

pub fn check_plan(plan: &Path, level: Option<&Target>, inputs: &[PathBuf]) -> Result<(), Failure> {
    let is_the_level = level.is_some_and(|it| it.level == plan || files::is_one_of(plan, [&it.level]));
    let holds_something_else =
        plan.is_file() && plan.metadata().is_ok_and(|it| it.len() > 0) && files::read_plan(plan).is_err();
    if is_the_level || holds_something_else || files::is_the_users_own(plan) || files::is_one_of(plan, inputs)
    {
        let help = "name another file with --plan, such as plan.json";
        return Err(Failure::new("the plan would be written in place of something else", help).in_file(plan));
    }
    Ok(())
}
