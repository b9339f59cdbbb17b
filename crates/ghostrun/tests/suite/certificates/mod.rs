//! Tests of certificates of impossibility: what the checker accepts and refuses, the file, and the commands.

#[cfg(feature = "cli")]
mod command;
mod damage;
mod forgeries;
mod format;
mod other_levels;
mod pairs;

use ghostrun::plan::VerifyOptions;
use ghostrun::{Certificate, Level, Objective, Search, verify_certificate};
use ghostrun_test_support::options;

#[track_caller]
fn certificate_of(level: &Level) -> Certificate {
    let mut search = Search::new(level, &options(Objective::Any));
    Certificate::of(&mut search).unwrap_or_else(|| panic!("{search:?} for {}", level.def().to_json()))
}

fn check(level: &Level, certificate: &Certificate) -> Result<(), String> {
    verify_certificate(level, certificate, &VerifyOptions::default()).unwrap().result
}
