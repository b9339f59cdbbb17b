//! `ghostrun examples`: lists the built-in levels, or writes one out.

use ghostrun::level::examples::{Example, RULES, SCENARIOS};

use crate::arguments::Examples;
use crate::destination::{Claims, Kind};
use crate::examples::{self, PREFIX};
use crate::failure::Failure;
use crate::output;

pub fn run(arguments: &Examples) -> Result<(), Failure> {
    let Some(name) = &arguments.name else { return output::print(&listing()) };
    let text = examples::text(name)?;
    match &arguments.out {
        None => output::print(text),
        Some(path) => Claims::new(arguments.overwrite, []).claim(path, Kind::Example)?.write(text),
    }
}

fn listing() -> String {
    let line = |example: &Example| format!("{:22}{}\n", example.name, example.about);
    let scenarios: String = SCENARIOS.iter().map(line).collect();
    let rules: String = RULES.iter().map(line).collect();
    format!(
        "{scenarios}\n\
         One for each optional rule. Some are impossible because of it.\n\
         {rules}\n\
         Solve one:      ghostrun solve {PREFIX}NAME\n\
         Write one out:  ghostrun examples NAME --out FILE\n"
    )
}
