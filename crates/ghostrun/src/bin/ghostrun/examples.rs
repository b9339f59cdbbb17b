//! The built-in levels: the five scenarios of Morales Díaz (2019), rebuilt from the thesis's text.

use ghostrun_world::text::{closest, quoted};

use crate::arguments::Examples;
use crate::failure::Failure;
use crate::{files, output};

/// Marks a level's name on the command line as a built-in one.
pub const PREFIX: &str = "example:";

struct Example {
    name: &'static str,
    about: &'static str,
    text: &'static str,
}

macro_rules! example {
    ($name:literal, $about:literal) => {
        Example {
            name: $name,
            about: $about,
            text: include_str!(concat!("../../../levels/", $name, ".json")),
        }
    };
}

const EXAMPLES: [Example; 5] = [
    example!("three-guards", "Open ground, and three guards who watch each other"),
    example!("cathedral-courtyard", "Two sentries with long views, and a patrol around a building"),
    example!("aventa-alley", "Five sentries, with strips of cover along the walls"),
    example!("aventa-station", "Four patrols and a sentry, among fences"),
    example!("albarca-baths", "Five guards, two of whom leave their posts after 200 s"),
];

pub fn names() -> [&'static str; 5] {
    EXAMPLES.map(|example| example.name)
}

pub fn text(name: &str) -> Result<&'static str, Failure> {
    let example = EXAMPLES.iter().find(|example| example.name == name);
    example.map(|example| example.text).ok_or_else(|| {
        let help = match closest(name, names()) {
            Some(likely) => format!("write {PREFIX}{likely} if that is what you meant"),
            None => "`ghostrun examples` lists them".into(),
        };
        Failure::new(format!("there is no built-in level {}", quoted(name)), help)
    })
}

pub fn run(arguments: &Examples) -> Result<(), Failure> {
    let Some(name) = &arguments.name else {
        let list: String = EXAMPLES.iter().map(|it| format!("{:22}{}\n", it.name, it.about)).collect();
        return output::print(&format!(
            "{list}\nSolve one:      ghostrun solve {PREFIX}NAME\nWrite one out:  ghostrun examples NAME --out FILE\n"
        ));
    };
    let text = text(name)?;
    match &arguments.out {
        None => output::print(text),
        Some(path) if path.is_file() && std::fs::read(path).ok().as_deref() != Some(text.as_bytes()) => {
            Err(Failure::new("the file already exists", "choose another name, or delete it first")
                .in_file(path))
        }
        Some(path) => files::write(path, text),
    }
}
