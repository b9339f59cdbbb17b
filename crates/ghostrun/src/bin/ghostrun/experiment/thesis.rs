//! `--thesis`: the experiments in chapter 5 of Morales Díaz (2019), "Solving the Take Down and Body Hiding
//! Problems", with the success rates that the thesis reports.

use std::path::Path;

use super::axis::{Axis, AxisValue};
use super::study::{SourceLevel, Study};
use crate::arguments::Experiment;
use crate::examples;
use crate::failure::Failure;

const TEST: &str = "three-guards";
/// Levels that the command line names join every study that has this level.
const THIEF: &str = "cathedral-courtyard";
const STATION: &str = "aventa-station";
const ALLEY: &str = "aventa-alley";
const BATHS: &str = "albarca-baths";

/// A curve has many points, so curves and maps divide the number of sets by this.
const SETS_DIVISOR: u32 = 5;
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

/// An axis of a design.
#[derive(Clone, Copy)]
enum Vary {
    /// The text that would follow `--vary`.
    Flag(&'static str),
    /// The axis's name, and a label and flags for each value.
    Named(&'static str, &'static [(&'static str, &'static str)]),
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// A table, with the published success rates in percent, in the order of its rows.
    Table(&'static [f64]),
    /// A chart of the success rate against a setting.
    Curves,
    /// Pictures of routes and hiding zones.
    Maps,
}

/// The recipe for one study.
struct Design {
    kind: Kind,
    /// The start of the names of the study's files.
    name: &'static str,
    title: &'static str,
    /// The names of built-in levels.
    levels: &'static [&'static str],
    /// The flags that hold in every cell, separated by spaces.
    flags: &'static str,
    /// What varies besides the level and the solver.
    varied: &'static [Vary],
}

const DESIGNS: &[Design] = &[
    Design {
        kind: Kind::Table(&[19.4, 47.8, 47.3, 37.5]),
        name: "table-5.1",
        title: "Table 5.1: take-downs",
        levels: &[STATION],
        flags: "",
        varied: &[],
    },
    Design {
        kind: Kind::Table(&[78.4, 98.1, 97.2, 93.6, 40.2, 73.0, 76.8, 66.6, 37.4, 60.2, 61.2, 51.9]),
        name: "table-5.2",
        title: "Table 5.2: a guard removed",
        levels: &[STATION],
        flags: "",
        varied: &[Vary::Flag("remove-guard=A,B,C")],
    },
    Design {
        kind: Kind::Table(&[24.9, 60.9, 56.4, 46.5]),
        name: "table-5.3",
        title: "Table 5.3: preset zones",
        levels: &[STATION],
        flags: "--bodies=hiding_spots",
        varied: &[Vary::Named(
            "upper right spot",
            &[("kept", ""), ("removed", "--remove-spot=1"), ("moved", "--move-spot=1:-13:-36")],
        )],
    },
    Design {
        kind: Kind::Table(&[35.9, 93.0, 94.4, 69.2]),
        name: "table-5.4",
        title: "Table 5.4: take-downs",
        levels: &[ALLEY],
        flags: "",
        varied: &[],
    },
    Design {
        kind: Kind::Table(&[5.3, 22.7, 18.0, 10.7]),
        name: "table-5.5",
        title: "Table 5.5: take-downs",
        levels: &[BATHS],
        flags: "",
        varied: &[],
    },
    Design {
        kind: Kind::Table(&[23.6, 44.7, 42.1, 34.6]),
        name: "table-5.6",
        title: "Table 5.6: learned zones",
        levels: &[STATION],
        flags: "--bodies=anywhere",
        varied: &[],
    },
    Design {
        kind: Kind::Table(&[33.4, 77.4, 79.5, 57.9, 34.6, 93.6, 93.2, 69.5]),
        name: "table-5.7",
        title: "Table 5.7: hiding bodies",
        levels: &[ALLEY],
        flags: "",
        varied: &[ZONES],
    },
    Design {
        kind: Kind::Table(&[8.3, 10.6, 12.6, 12.3, 11.0, 23.6, 22.1, 13.4]),
        name: "table-5.8",
        title: "Table 5.8: hiding bodies",
        levels: &[BATHS],
        flags: "",
        varied: &[ZONES],
    },
    Design {
        kind: Kind::Table(&[]),
        name: "improvements",
        title: "Section 6.1: rrt-bias with each improvement",
        levels: &[THIEF, STATION, ALLEY, BATHS],
        flags: "--solver=rrt-bias --bodies=hiding_spots",
        varied: &[IMPROVEMENTS],
    },
    Design {
        kind: Kind::Table(&[]),
        name: "improvements-small",
        title: "Section 6.1: the same with small trees and no bodies",
        levels: &[TEST, THIEF, ALLEY],
        flags: "--solver=rrt-bias --samples=100",
        varied: &[IMPROVEMENTS],
    },
    Design {
        kind: Kind::Curves,
        name: "calculated-zones",
        title: "Calculated zones",
        levels: &[THIEF, STATION, ALLEY, BATHS],
        flags: "--bodies=anywhere --hiding-zones=calculated",
        varied: &[],
    },
    Design {
        kind: Kind::Curves,
        name: "test-radius",
        title: "Figures 5.13 and 5.15: reach and guard speed",
        levels: &[TEST],
        flags: "--samples=7000",
        varied: &[Vary::Flag("takedown-radius=1..10"), Vary::Flag("guard-speed=1,4,7,10")],
    },
    Design {
        kind: Kind::Curves,
        name: "test-speed",
        title: "Figure 5.14: guard speed",
        levels: &[TEST],
        flags: "--samples=7000 --takedown-radius=3",
        varied: &[Vary::Flag("guard-speed=1..10")],
    },
    Design {
        kind: Kind::Curves,
        name: "thief-radius",
        title: "Figure 5.16: reach",
        levels: &[THIEF],
        flags: "--player-speed=0.5 --guard-speed=10",
        varied: &[Vary::Flag("takedown-radius=1..10")],
    },
    Design {
        kind: Kind::Curves,
        name: "thief-speed",
        title: "Figure 5.17: guard speed",
        levels: &[THIEF],
        flags: "--player-speed=0.5 --takedown-radius=5",
        varied: &[Vary::Flag("guard-speed=1..10")],
    },
    Design {
        kind: Kind::Curves,
        name: "test-drop",
        title: "Figures 5.21a and 5.22: drop probability",
        levels: &[TEST],
        flags: "--takedown-radius=3 --hiding-bias=0",
        varied: &[Vary::Flag("drop-probability=0.1,0.2..1:0.2"), ZONES],
    },
    Design {
        kind: Kind::Curves,
        name: "test-bias",
        title: "Figure 5.21b: hiding bias",
        levels: &[TEST],
        flags: "--takedown-radius=3 --drop-probability=0.5",
        varied: &[Vary::Flag("hiding-bias=0,0.1,0.2..1:0.2"), ZONES],
    },
    Design {
        kind: Kind::Curves,
        name: "thief-drop",
        title: "Figures 5.24 and 5.26: drop probability",
        levels: &[THIEF],
        flags: "--player-speed=0.7 --guard-speed=4 --hiding-bias=0",
        varied: &[Vary::Flag("drop-probability=0.1,0.2..1:0.2"), ZONES],
    },
    Design {
        kind: Kind::Curves,
        name: "thief-bias",
        title: "Figures 5.25 and 5.27: hiding bias",
        levels: &[THIEF],
        flags: "--player-speed=0.7 --guard-speed=4 --drop-probability=0.5",
        varied: &[Vary::Flag("hiding-bias=0,0.1,0.2..1:0.2"), ZONES],
    },
    Design {
        kind: Kind::Maps,
        name: "takedowns",
        title: "Take-downs",
        levels: &[TEST, THIEF, STATION, ALLEY, BATHS],
        flags: "",
        varied: &[],
    },
    Design {
        kind: Kind::Maps,
        name: "learned",
        title: "Learned zones",
        levels: &[TEST, THIEF, STATION, ALLEY, BATHS],
        flags: "--bodies=anywhere",
        varied: &[],
    },
];

/// Builds a study for each design. Flags on the command line hold wherever a design does not set them.
pub fn studies(arguments: &Experiment, extra_levels: Vec<SourceLevel>) -> Result<Vec<Study>, Failure> {
    let study = |&Design { kind, name, title, levels, flags, varied }: &Design| {
        let mut source_levels = Vec::new();
        for &level in levels {
            source_levels.push(SourceLevel::read(Path::new(&format!("{}{level}", examples::PREFIX)))?);
            source_levels.extend(extra_levels.iter().filter(|_| level == THIEF).cloned());
        }
        let mut base = arguments.conditions.clone();
        AxisValue::new("", flags).apply_to(&mut base)?;
        let mut study =
            Study::new(arguments, source_levels, varied.iter().map(axis).collect::<Result<_, _>>()?, &base)?;
        study.name = name.into();
        study.title = title.into();
        study.draws_maps = kind == Kind::Maps;
        match kind {
            // The published rows are those of all four solvers.
            Kind::Table(published) if base.search.solver.is_none() => study.published = published,
            Kind::Table(_) => {}
            Kind::Curves | Kind::Maps => study.sets = study.sets.div_ceil(SETS_DIVISOR),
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
            values: values.iter().map(|(label, flags)| AxisValue::new(label, flags)).collect(),
        }),
    }
}
