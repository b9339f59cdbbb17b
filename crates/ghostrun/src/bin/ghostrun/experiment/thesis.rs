//! The experiments in chapter 5 of Morales Díaz (2019), and the success rates that he reports.

use std::path::Path;

use super::axis::{Axis, Value};
use super::study::{Study, Subject};
use crate::arguments::Experiment;
use crate::examples;
use crate::failure::Failure;

const TEST: &str = "three-guards";
/// Levels on the command line are run wherever this one is.
const THIEF: &str = "cathedral-courtyard";
const STATION: &str = "aventa-station";
const ALLEY: &str = "aventa-alley";
const BATHS: &str = "albarca-baths";

/// A curve has many points, so each gets this fraction of a table's sets.
const FEWER_SETS: u32 = 5;
const ZONES: Vary = Vary::Named(
    "zones",
    &[("preset", "--bodies=hiding_spots"), ("learned", "--bodies=anywhere --hiding-zones=learned")],
);

const IMPROVEMENTS: Vary = Vary::Named(
    "improvement",
    &[
        ("none", ""),
        ("focus", "--focus=0.3"),
        ("fewer", "--prefer-fewer-guards"),
        ("reachable", "--choose-reachable"),
        ("anywhere", "--act-anywhere"),
        ("all", "--focus=0.3 --prefer-fewer-guards --choose-reachable --act-anywhere"),
    ],
);

#[derive(Clone, Copy)]
enum Vary {
    /// As after `--vary`.
    Flag(&'static str),
    /// A label and flags for each value.
    Named(&'static str, &'static [(&'static str, &'static str)]),
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// With the published percentages, in the order of the rows.
    Table(&'static [f64]),
    Curves,
    Maps,
}

/// A file name, a title, levels, flags, and what varies besides the solver.
struct Design(Kind, &'static str, &'static str, &'static [&'static str], &'static str, &'static [Vary]);

#[rustfmt::skip]
const DESIGNS: &[Design] = &[
    Design(Kind::Table(&[19.4, 47.8, 47.3, 37.5]),
        "table-5.1", "Table 5.1: take-downs", &[STATION], "", &[]),
    Design(Kind::Table(&[78.4, 98.1, 97.2, 93.6, 40.2, 73.0, 76.8, 66.6, 37.4, 60.2, 61.2, 51.9]),
        "table-5.2", "Table 5.2: a guard removed", &[STATION], "", &[Vary::Flag("remove-guard=A,B,C")]),
    Design(Kind::Table(&[24.9, 60.9, 56.4, 46.5]),
        "table-5.3", "Table 5.3: preset zones", &[STATION], "--bodies=hiding_spots",
        &[Vary::Named("upper right spot", &[("kept", ""), ("removed", "--remove-spot=1"), ("moved", "--move-spot=1:-13:-36")])]),
    Design(Kind::Table(&[35.9, 93.0, 94.4, 69.2]),
        "table-5.4", "Table 5.4: take-downs", &[ALLEY], "", &[]),
    Design(Kind::Table(&[5.3, 22.7, 18.0, 10.7]),
        "table-5.5", "Table 5.5: take-downs", &[BATHS], "", &[]),
    Design(Kind::Table(&[23.6, 44.7, 42.1, 34.6]),
        "table-5.6", "Table 5.6: learned zones", &[STATION], "--bodies=anywhere", &[]),
    Design(Kind::Table(&[33.4, 77.4, 79.5, 57.9, 34.6, 93.6, 93.2, 69.5]),
        "table-5.7", "Table 5.7: hiding bodies", &[ALLEY], "", &[ZONES]),
    Design(Kind::Table(&[8.3, 10.6, 12.6, 12.3, 11.0, 23.6, 22.1, 13.4]),
        "table-5.8", "Table 5.8: hiding bodies", &[BATHS], "", &[ZONES]),
    Design(Kind::Table(&[]),
        "improvements", "Section 6.1: rrt-bias with each improvement", &[THIEF, STATION, ALLEY, BATHS],
        "--solver=rrt-bias --bodies=hiding_spots",
        &[IMPROVEMENTS]),
    Design(Kind::Table(&[]),
        "improvements-small", "Section 6.1: the same with small trees and no bodies", &[TEST, THIEF, ALLEY],
        "--solver=rrt-bias --samples=100", &[IMPROVEMENTS]),
    Design(Kind::Curves,
        "calculated-zones", "Calculated zones", &[THIEF, STATION, ALLEY, BATHS], "--bodies=anywhere --hiding-zones=calculated", &[]),
    Design(Kind::Curves,
        "test-radius", "Figures 5.13 and 5.15: reach and guard speed", &[TEST], "--samples=7000",
        &[Vary::Flag("takedown-radius=1..10"), Vary::Flag("guard-speed=1,4,7,10")]),
    Design(Kind::Curves,
        "test-speed", "Figure 5.14: guard speed", &[TEST], "--samples=7000 --takedown-radius=3",
        &[Vary::Flag("guard-speed=1..10")]),
    Design(Kind::Curves,
        "thief-radius", "Figure 5.16: reach", &[THIEF], "--player-speed=0.5 --guard-speed=10",
        &[Vary::Flag("takedown-radius=1..10")]),
    Design(Kind::Curves,
        "thief-speed", "Figure 5.17: guard speed", &[THIEF], "--player-speed=0.5 --takedown-radius=5",
        &[Vary::Flag("guard-speed=1..10")]),
    Design(Kind::Curves,
        "test-drop", "Figures 5.21a and 5.22: drop probability", &[TEST], "--takedown-radius=3 --hiding-bias=0",
        &[Vary::Flag("drop-probability=0.1,0.2..1:0.2"), ZONES]),
    Design(Kind::Curves,
        "test-bias", "Figure 5.21b: hiding bias", &[TEST], "--takedown-radius=3 --drop-probability=0.5",
        &[Vary::Flag("hiding-bias=0,0.1,0.2..1:0.2"), ZONES]),
    Design(Kind::Curves,
        "thief-drop", "Figures 5.24 and 5.26: drop probability", &[THIEF], "--player-speed=0.7 --guard-speed=4 --hiding-bias=0",
        &[Vary::Flag("drop-probability=0.1,0.2..1:0.2"), ZONES]),
    Design(Kind::Curves,
        "thief-bias", "Figures 5.25 and 5.27: hiding bias", &[THIEF], "--player-speed=0.7 --guard-speed=4 --drop-probability=0.5",
        &[Vary::Flag("hiding-bias=0,0.1,0.2..1:0.2"), ZONES]),
    Design(Kind::Maps,
        "takedowns", "Take-downs", &[TEST, THIEF, STATION, ALLEY, BATHS], "", &[]),
    Design(Kind::Maps,
        "learned", "Learned zones", &[TEST, THIEF, STATION, ALLEY, BATHS], "--bodies=anywhere", &[]),
];

/// Flags on the command line hold wherever a design does not set them.
pub fn studies(arguments: &Experiment, more_thieves: Vec<Subject>) -> Result<Vec<Study>, Failure> {
    let study = |&Design(kind, name, title, levels, flags, varied): &Design| {
        let mut subjects = Vec::new();
        for &level in levels {
            subjects.push(Subject::read(Path::new(&format!("{}{level}", examples::PREFIX)))?);
            subjects.extend(more_thieves.iter().filter(|_| level == THIEF).cloned());
        }
        let mut base = arguments.conditions.clone();
        Value::new("", flags).apply_to(&mut base)?;
        let mut study =
            Study::new(arguments, subjects, varied.iter().map(axis).collect::<Result<_, _>>()?, &base)?;
        (study.name, study.title, study.draws_maps) = (name.into(), title.into(), kind == Kind::Maps);
        match kind {
            // The published rows are those of all four solvers.
            Kind::Table(published) if base.search.solver.is_none() => study.published = published,
            Kind::Table(_) => {}
            Kind::Curves | Kind::Maps => study.sets = study.sets.div_ceil(FEWER_SETS),
        }
        Ok(study)
    };
    DESIGNS.iter().map(study).collect()
}

fn axis(vary: &Vary) -> Result<Axis, Failure> {
    match *vary {
        Vary::Flag(text) => Axis::parse(text),
        Vary::Named(name, values) => Ok(Axis {
            name: name.into(),
            values: values.iter().map(|(label, flags)| Value::new(label, flags)).collect(),
        }),
    }
}
