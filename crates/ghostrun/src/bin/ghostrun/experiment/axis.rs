//! An axis of an experiment: one thing that varies, with its values, as `--vary` gives it.

use clap::{CommandFactory, FromArgMatches};
use ghostrun::text::{closest, printable, quoted};

use crate::arguments::{Conditions, problem_in};
use crate::failure::Failure;

/// The name of the axis that varies the solver.
pub const SOLVER: &str = "solver";
/// The value that leaves a flag as it is.
const NONE: &str = "none";
/// A range such as `1..10` must have fewer steps than this.
const MAX_RANGE_STEPS: f64 = 1_000.0;

#[derive(Clone)]
pub struct Axis {
    /// What tables and charts call the axis. For `--vary` it is the name of the flag.
    pub name: String,
    pub values: Vec<AxisValue>,
}

/// One value on an axis.
#[derive(Clone)]
pub struct AxisValue {
    pub label: String,
    /// The flags that set this value, such as `--focus=0.3`.
    flags: Vec<String>,
}

impl AxisValue {
    /// `flags` are separated by spaces.
    pub fn new(label: &str, flags: &str) -> Self {
        Self { label: label.into(), flags: flags.split_whitespace().map(Into::into).collect() }
    }

    /// Sets this value's flags in `conditions`, and leaves the others. The flags go through the command line's own
    /// parser, so they mean the same here as there.
    pub fn apply_to(&self, conditions: &mut Conditions) -> Result<(), Failure> {
        let words = ["ghostrun"].into_iter().chain(self.flags.iter().map(String::as_str));
        // A flag's default would overwrite the value that an earlier axis, or the command line, has set.
        let parser = Conditions::command_for_update().mut_args(|flag| flag.default_value(None));
        parser
            .try_get_matches_from(words)
            .and_then(|matches| conditions.update_from_arg_matches(&matches))
            .map_err(|error| {
                Failure::new(
                    format!("--vary: {}", printable(&problem_in(&error))),
                    "see `ghostrun experiment --help`",
                )
            })
    }
}

impl Axis {
    /// Parses the text after `--vary`, such as `takedown-radius=1,2,5`.
    pub fn parse(text: &str) -> Result<Self, Failure> {
        let Some((name, values)) = text.split_once('=') else {
            return Err(Failure::new(
                format!("--vary {} has no values", quoted(text)),
                "write such as --vary takedown-radius=1,2,5",
            ));
        };
        let name = name.trim().trim_start_matches('-').replace('_', "-");
        let command = Conditions::command();
        let names: Vec<_> = command.get_arguments().filter_map(|flag| flag.get_long()).collect();
        if !names.contains(&name.as_str()) {
            let help = match closest(&name, names.iter().copied()) {
                Some(likely) => format!("write {likely} if that is what you meant"),
                None => format!("choose from {}", names.join(", ")),
            };
            return Err(Failure::new(format!("--vary cannot vary {}", quoted(&name)), help));
        }
        let mut labels = Vec::new();
        for item in values.split(',').map(str::trim) {
            labels.extend(expand_range(item)?.unwrap_or_else(|| vec![item.into()]));
        }
        let value = |label: String| AxisValue {
            flags: Vec::from_iter((label != NONE).then(|| format!("--{name}={label}"))),
            label,
        };
        Ok(Self { values: labels.into_iter().map(value).collect(), name })
    }

    /// The axis of all four random solvers.
    pub fn random_solvers() -> Result<Self, Failure> {
        Self::parse(&format!("{SOLVER}=rrt-naive,rrt-bias,rrt-prediction,rrt-correction"))
    }

    pub fn labels(&self) -> Vec<String> {
        self.values.iter().map(|value| value.label.clone()).collect()
    }
}

/// The numbers of `FIRST..LAST` or `FIRST..LAST:STEP`, or `None` if `text` is not a range.
fn expand_range(text: &str) -> Result<Option<Vec<String>>, Failure> {
    let numbers = text.split_once("..").and_then(|(first, rest)| {
        let (last, step) = rest.split_once(':').unwrap_or((rest, "1"));
        // Refuse `1...5`, which would otherwise be read as the range from 1 to 0.5.
        Some([
            first.parse::<f64>().ok()?,
            last.parse().ok().filter(|_| !last.starts_with('.'))?,
            step.parse().ok()?,
        ])
    });
    let Some([first, last, step]) = numbers else { return Ok(None) };
    let steps = (last - first) / step;
    if !(0.0..MAX_RANGE_STEPS).contains(&steps) || !step.is_finite() || (steps - steps.round()).abs() > 1e-6 {
        return Err(Failure::new(
            format!(
                "--vary: the range {} does not land on its end within {MAX_RANGE_STEPS} steps",
                quoted(text)
            ),
            "write FIRST..LAST:STEP, such as 0..1:0.25",
        ));
    }
    // Round to twelve digits, so that 0.1 + 0.2 is labelled 0.3.
    let label = |value: f64| format!("{value:.11e}").parse().unwrap_or(value).to_string();
    let before_last = (0..steps.round() as u32).map(|index| first + f64::from(index) * step);
    Ok(Some(before_last.chain([last]).map(label).collect()))
}
