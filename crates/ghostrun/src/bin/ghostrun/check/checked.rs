//! The result of checking one level file.

use std::path::PathBuf;

use ghostrun::Doubt;
use ghostrun::check::{self, Check, CheckReport};
use ghostrun::import::Report;
use serde_json::{Value, json};

use crate::failure::Failure;
use crate::output;
use crate::status::Status;

pub struct CheckedLevel {
    pub source: PathBuf,
    /// The results for the level's claims, or why the level could not be read.
    pub result: Result<CheckReport, Failure>,
    /// The report of the import, if the level came from an editor's file.
    pub import: Option<Report>,
}

impl CheckedLevel {
    /// The result for each claim. There is none if the level could not be read.
    pub fn checks(&self) -> &[Check] {
        self.result.as_ref().map_or(&[], |report| &report.checks)
    }

    /// The open doubts about the level's import.
    pub fn doubts(&self) -> &[Doubt] {
        self.result.as_ref().map_or(&[], |report| &report.doubts)
    }

    /// The worst status of any claim.
    pub fn status(&self) -> Status {
        if self.result.is_err() {
            return Status::BadInput;
        }
        let status = |check: &Check| match check.status {
            check::Status::Passed => Status::Done,
            check::Status::Failed => Status::Refuted,
            check::Status::Undecided => Status::Unknown,
        };
        self.checks().iter().map(status).max().unwrap_or(Status::Done)
    }

    /// The level's entry in the list that `--json` prints.
    pub fn to_json(&self) -> Value {
        // The level's own report replaces `passed`, if the level could be read.
        let mut entry = json!({"file": self.source.display().to_string(), "passed": false});
        if let Some(import) = &self.import {
            entry["import"] = json!(import);
        }
        let result = self.result.as_ref().map_or_else(Failure::to_json, CheckReport::to_json_value);
        output::merge_json(&mut entry, result);
        entry
    }
}
