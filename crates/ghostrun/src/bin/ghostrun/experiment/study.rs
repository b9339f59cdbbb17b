//! One sweep: some levels, and every combination of what is varied.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

use ghostrun::{Bodies, Level, Rules};

use super::axis::{Axis, SOLVER, Value};
use super::edits;
use crate::arguments::{Conditions, Experiment};
use crate::failure::Failure;
use crate::{examples, levels, output};

const MOST_CELLS: usize = 100_000;
const MOST_CELLS_DRAWN: usize = 200;

/// A level as it was read.
#[derive(Clone)]
pub struct Subject {
    pub source: PathBuf,
    level: Level,
}

impl Subject {
    pub fn read(source: &Path) -> Result<Self, Failure> {
        Ok(Self {
            source: source.into(),
            level: levels::open_and_tell(source, &Default::default(), None::<Bodies>)?,
        })
    }

    fn short_name(&self) -> String {
        let stem = self.source.file_stem().unwrap_or_default().display().to_string();
        stem.trim_start_matches(examples::PREFIX).into()
    }
}

pub struct Study {
    /// Its files are called this.
    pub name: String,
    pub title: String,
    /// The level comes first, and the solver, if it is varied, last.
    pub axes: Vec<Axis>,
    /// The last axis changes fastest.
    pub cells: Vec<Cell>,
    pub sets: u32,
    pub tries: u32,
    pub seed: u64,
    pub budget: Duration,
    pub draws_maps: bool,
    /// The percentages that were published for the first cells.
    pub published: &'static [f64],
    subjects: Vec<Subject>,
}

/// One combination.
pub struct Cell {
    /// Its index on each axis.
    pub position: Vec<usize>,
    pub conditions: Conditions,
    /// After the edits.
    pub rules: Rules,
}

impl Study {
    /// Every combination is checked here, so that none fails after others have taken their time.
    pub fn new(
        arguments: &Experiment,
        subjects: Vec<Subject>,
        varied: Vec<Axis>,
        base: &Conditions,
    ) -> Result<Self, Failure> {
        let mut study = Self {
            name: "results".into(),
            title: "Success rate".into(),
            axes: arranged(&subjects, varied, base)?,
            cells: Vec::new(),
            sets: arguments.sets,
            tries: arguments.tries,
            seed: arguments.seed,
            budget: arguments.budget,
            draws_maps: arguments.pictures,
            published: &[],
            subjects,
        };
        let size = study.axes.iter().fold(1usize, |size, axis| size.saturating_mul(axis.values.len()));
        let (most, verb) = if study.draws_maps { (MOST_CELLS_DRAWN, "draw") } else { (MOST_CELLS, "run") };
        if size > most {
            return Err(Failure::new(
                format!("there are more than {most} combinations to {verb}"),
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

    fn cell(&self, mut index: usize, base: &Conditions) -> Result<Cell, Failure> {
        let mut cell =
            Cell { position: vec![0; self.axes.len()], conditions: base.clone(), rules: Rules::default() };
        for (axis, place) in self.axes.iter().zip(&mut cell.position).rev() {
            (*place, index) = (index % axis.values.len(), index / axis.values.len());
            axis.values[*place].apply_to(&mut cell.conditions)?;
        }
        cell.rules = self.level(&cell)?.def().rules.clone();
        Ok(cell)
    }

    pub fn source(&self, cell: &Cell) -> &Path {
        &self.subjects[cell.position[0]].source
    }

    pub fn level(&self, cell: &Cell) -> Result<Level, Failure> {
        let Subject { source, level } = &self.subjects[cell.position[0]];
        edits::apply(&cell.conditions.edits, level).map_err(|failure| failure.in_file(source))
    }

    /// The sets, and the tries in each. The main solver would give the same answer every time.
    pub fn shape(&self, cell: &Cell) -> (u32, u32) {
        if cell.conditions.search.sampling().is_some() { (self.sets, self.tries) } else { (1, 1) }
    }

    pub fn tries_in(&self, cell: &Cell) -> u64 {
        let (sets, tries) = self.shape(cell);
        u64::from(sets) * u64::from(tries)
    }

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

fn arranged(subjects: &[Subject], mut axes: Vec<Axis>, base: &Conditions) -> Result<Vec<Axis>, Failure> {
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
    let are_distinct =
        subjects.iter().map(Subject::short_name).collect::<BTreeSet<_>>().len() == subjects.len();
    let name = |it: &Subject| if are_distinct { it.short_name() } else { it.source.display().to_string() };
    let levels = subjects.iter().map(|subject| Value::new(&name(subject), "")).collect();
    axes.insert(0, Axis { name: "level".into(), values: levels });
    Ok(axes)
}
