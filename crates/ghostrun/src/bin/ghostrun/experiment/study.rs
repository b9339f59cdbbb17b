//! A study: a parameter sweep over some levels and every combination of the values that vary.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use ghostrun::{Bodies, Level, Rules};

use super::axis::{Axis, AxisValue, SOLVER};
use super::edits;
use crate::arguments::{Conditions, Experiment};
use crate::failure::Failure;
use crate::{examples, levels, output};

const MAX_CELLS: usize = 100_000;
/// The limit with `--pictures`, which draws a map for each cell.
const MAX_CELLS_DRAWN: usize = 200;

/// A level as it was read, before any edits.
#[derive(Clone)]
pub struct SourceLevel {
    pub source: PathBuf,
    level: Level,
}

impl SourceLevel {
    pub fn read(source: &Path) -> Result<Self, Failure> {
        Ok(Self {
            source: source.into(),
            level: levels::open_and_tell(source, &Default::default(), None::<Bodies>, true)?,
        })
    }

    /// The file's name without its folder, its extension or the prefix of a built-in level.
    fn short_name(&self) -> String {
        let stem = self.source.file_stem().unwrap_or_default().display().to_string();
        stem.trim_start_matches(examples::PREFIX).into()
    }
}

pub struct Study {
    /// The start of the names of the study's files.
    pub name: String,
    pub title: String,
    /// The first axis is the level. If the solver varies, it is the last.
    pub axes: Vec<Axis>,
    /// Every combination, ordered so that the last axis changes fastest.
    pub cells: Vec<Cell>,
    /// The number of sets for each cell.
    pub sets: u32,
    /// The number of tries in each set.
    pub tries: u32,
    pub seed: u64,
    /// The time that the main solver gets for its one try.
    pub budget: Duration,
    /// Whether routes and hiding zones are drawn, besides the chart.
    pub draws_maps: bool,
    /// The thesis's success rates for the first cells, in percent.
    pub published: &'static [f64],
    source_levels: Vec<SourceLevel>,
}

/// One combination of the axes' values.
pub struct Cell {
    /// The index of the cell's value on each axis.
    pub position: Vec<usize>,
    pub conditions: Conditions,
    /// The level's rules after the cell's edits.
    pub rules: Rules,
}

impl Study {
    /// Builds and validates every cell, so that none fails after others have taken their time. `base` holds the
    /// flags that do not vary.
    pub fn new(
        arguments: &Experiment,
        source_levels: Vec<SourceLevel>,
        varied: Vec<Axis>,
        base: &Conditions,
    ) -> Result<Self, Failure> {
        let mut study = Self {
            name: "results".into(),
            title: "Success rate".into(),
            axes: arrange_axes(&source_levels, varied, base)?,
            cells: Vec::new(),
            sets: arguments.sets,
            tries: arguments.tries,
            seed: arguments.seed,
            budget: arguments.budget,
            draws_maps: arguments.pictures,
            published: &[],
            source_levels,
        };
        let size = study.axes.iter().fold(1usize, |size, axis| size.saturating_mul(axis.values.len()));
        let (max_cells, verb) = if study.draws_maps { (MAX_CELLS_DRAWN, "draw") } else { (MAX_CELLS, "run") };
        if size > max_cells {
            return Err(Failure::new(
                format!("there are more than {max_cells} combinations to {verb}"),
                "vary less",
            ));
        }
        study.cells = (0..size).map(|index| study.cell(index, base)).collect::<Result<_, _>>()?;
        let warning = |cell: &Cell| {
            Some((study.source(cell), cell.conditions.search.zones_warning(cell.rules.bodies)?))
        };
        for (source, warning) in study.cells.iter().filter_map(warning).collect::<BTreeSet<_>>() {
            output::warn(source, &warning);
        }
        Ok(study)
    }

    /// Builds a cell by reading `index` as a mixed-radix number, with one digit for each axis.
    fn cell(&self, mut index: usize, base: &Conditions) -> Result<Cell, Failure> {
        let mut cell =
            Cell { position: vec![0; self.axes.len()], conditions: base.clone(), rules: Rules::default() };
        for (axis, digit) in self.axes.iter().zip(&mut cell.position).rev() {
            *digit = index % axis.values.len();
            index /= axis.values.len();
            axis.values[*digit].apply_to(&mut cell.conditions)?;
        }
        cell.rules = self.level(&cell)?.def().rules.clone();
        Ok(cell)
    }

    pub fn source(&self, cell: &Cell) -> &Path {
        &self.source_levels[cell.position[0]].source
    }

    /// The cell's level, with its edits made.
    pub fn level(&self, cell: &Cell) -> Result<Level, Failure> {
        let SourceLevel { source, level } = &self.source_levels[cell.position[0]];
        edits::apply(&cell.conditions.edits, level).map_err(|failure| failure.in_file(source))
    }

    /// The number of sets that `cell` gets. The main solver gets one, since it always gives the same answer.
    pub fn sets_in(&self, cell: &Cell) -> u32 {
        if cell.conditions.search.sampling().is_some() { self.sets } else { 1 }
    }

    /// The number of tries in all of the sets of `cell`.
    pub fn tries_in(&self, cell: &Cell) -> u64 {
        if cell.conditions.search.sampling().is_some() {
            u64::from(self.sets) * u64::from(self.tries)
        } else {
            1
        }
    }

    /// The label of the value that `cell` has on the axis with this index.
    pub fn label(&self, cell: &Cell, axis: usize) -> &str {
        &self.axes[axis].values[cell.position[axis]].label
    }

    /// The values of `cell` on some of the `axes`, in words.
    pub fn describe(&self, cell: &Cell, axes: impl IntoIterator<Item = usize>) -> String {
        let words = axes.into_iter().map(|axis| match self.axes[axis].name.as_str() {
            name if axis > 0 && name != SOLVER => format!("{name} {}", self.label(cell, axis)),
            _ => self.label(cell, axis).into(),
        });
        words.collect::<Vec<_>>().join(", ")
    }
}

/// All the axes of a study in their order: the level, the varied flags, and then the solver. If no solver is named,
/// every random solver is tried.
fn arrange_axes(
    source_levels: &[SourceLevel],
    mut axes: Vec<Axis>,
    base: &Conditions,
) -> Result<Vec<Axis>, Failure> {
    let mut names = BTreeSet::new();
    if let Some(axis) = axes.iter().find(|axis| !names.insert(axis.name.clone())) {
        return Err(Failure::new(
            format!("{} is varied twice", axis.name),
            "list all its values in one --vary",
        ));
    }
    if base.search.solver.is_none() && !names.contains(SOLVER) {
        axes.push(Axis::random_solvers()?);
    }
    axes.sort_by_key(|axis| axis.name == SOLVER);
    let are_distinct = source_levels.iter().map(SourceLevel::short_name).collect::<BTreeSet<_>>().len()
        == source_levels.len();
    let name = |level: &SourceLevel| {
        if are_distinct { level.short_name() } else { level.source.display().to_string() }
    };
    let values = source_levels.iter().map(|level| AxisValue::new(&name(level), "")).collect();
    axes.insert(0, Axis { name: "level".into(), values });
    Ok(axes)
}
