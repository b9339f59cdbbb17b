//! Certificates: the evidence that a level has no plan, and its check by separate code.
//!
//! A [`Certificate`] is to the verdict "impossible" what a plan is to "solved". The checker shares no code with the
//! solver, and judges what the certificate says about the level that it is given.
//!
//! ```
//! use ghostrun::certificate::{Certificate, verify_certificate};
//! use ghostrun::level::{Level, LevelDef};
//! use ghostrun::plan::VerifyOptions;
//! use ghostrun::solver::{Options, Search};
//!
//! let mut def = LevelDef::new([0.0, 0.0, 10.0, 10.0], [1.0, 1.0], [9.0, 1.0]);
//! def.rules.time_limit = Some(5.0);
//! let hurried = Level::new(def.clone())?;
//! let mut search = Search::new(&hurried, &Options::default());
//! let text = Certificate::of(&mut search).ok_or("it is not proved impossible")?.to_json();
//!
//! let (certificate, options) = (Certificate::from_json(text)?, VerifyOptions::default());
//! assert!(verify_certificate(&hurried, &certificate, &options)?.holds());
//!
//! def.rules.time_limit = Some(9.0);
//! assert!(!verify_certificate(&Level::new(def)?, &certificate, &options)?.holds());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Errors
//!
//! [`Certificate::from_json`] returns an [`InputError`] for a file that is malformed, too large or of a newer version.
//! A certificate that does not hold is not an error, but a [`CertificateVerification`] with a fault.

mod file;

use std::fmt;
use std::sync::Arc;

use ghostrun_certificate::format::Certificate as Evidence;
use ghostrun_solve::{Search, check_certificate, proof_of, run_to_end, withdraw_proof};
use serde_json::{Value, json};

use crate::doubt::Doubt;
use crate::level::{InputError, Level};
use crate::plan::VerifyOptions;
use crate::text;

/// The evidence that a level has no plan. It is cheap to clone.
#[derive(Clone, PartialEq)]
pub struct Certificate(Arc<Evidence>);

impl Certificate {
    /// The size of the largest file that [`from_json`](Self::from_json) reads, which is 256 MiB.
    pub const MAX_FILE_BYTES: usize = 256 << 20;

    /// Runs `search` to its end, if it has not ended already, and returns the certificate if the level is impossible.
    ///
    /// The certificate has passed the checker, whose time does not count against the search's budget. A proof that the
    /// checker refuses is a bug in ghostrun. The search's verdict then becomes unknown, and its reason says why.
    pub fn of(search: &mut Search) -> Option<Self> {
        let reason = run_to_end(search).reason?;
        let evidence = Evidence::clone(&proof_of(search)?.certificate);
        let options = VerifyOptions::from(search.options()).flags();
        Self(Arc::new(Evidence { reason, options, ..evidence })).confirmed_for(search)
    }

    /// Returns the certificate if it holds for the level of `search`, and otherwise withdraws the search's verdict.
    fn confirmed_for(self, search: &mut Search) -> Option<Self> {
        let fault = match verify_certificate(search.level(), &self, &search.options().into()) {
            Ok(CertificateVerification { result: Ok(()), .. }) => return Some(self),
            Ok(CertificateVerification { result: Err(fault), .. }) => fault,
            Err(error) => error.problem().into(),
        };
        withdraw_proof(search, format!("the checker refused the proof, which is a bug in ghostrun: {fault}"));
        None
    }

    /// Whether a file is meant as a certificate, which is so if it has the key `certificate`. It may be malformed.
    pub fn is_in(bytes: impl AsRef<[u8]>) -> bool {
        file::is_certificate(bytes.as_ref())
    }

    /// Reads a certificate file. It is plain JSON, with no comments, in UTF-8 or in UTF-16 with a byte-order mark.
    ///
    /// # Errors
    ///
    /// The bytes are not such a file, are of a newer version, or are more than [`Self::MAX_FILE_BYTES`].
    pub fn from_json(bytes: impl AsRef<[u8]>) -> Result<Self, InputError> {
        file::read(bytes.as_ref(), Self::MAX_FILE_BYTES).map(|evidence| Self(evidence.into()))
    }

    /// The text of a certificate file, which is one line.
    pub fn to_json(&self) -> String {
        serde_json::to_string(&*self.0).expect("a certificate has no map whose keys could fail") + "\n"
    }

    /// The version of the certificate's format.
    pub fn version(&self) -> u32 {
        self.0.version
    }

    /// Why the level is impossible, in the solver's words. The checker does not check this.
    pub fn reason(&self) -> &str {
        &self.0.reason
    }

    /// The options that the level was solved with, as [`VerifyOptions::flags`] writes them. They are only a note: the
    /// checker uses the options that it is given.
    pub fn options(&self) -> &str {
        &self.0.options
    }
}

impl fmt::Debug for Certificate {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Certificate")
            .field("reason", &self.reason())
            .field("options", &self.options())
            .finish_non_exhaustive()
    }
}

/// What the checker says of a certificate, in the form that `ghostrun verify` reports.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CertificateVerification {
    /// An error is the first thing that the certificate fails to show, as a phrase. It does not mean that the level has
    /// a plan.
    pub result: Result<(), String>,
    /// What to try, if the certificate does not hold and says that it was made with other options.
    pub help: Option<String>,
    /// The reasons why the result may not hold in the game that the level was imported from.
    pub doubts: Vec<Doubt>,
}

impl CertificateVerification {
    /// Whether the certificate proves that the level has no plan.
    pub fn holds(&self) -> bool {
        self.result.is_ok()
    }

    /// What `ghostrun verify --json` prints for a certificate.
    pub fn to_json(&self) -> String {
        text::to_json(&self.to_json_value())
    }

    /// The JSON of [`to_json`](Self::to_json) as a value, to which a caller can add keys of its own.
    pub fn to_json_value(&self) -> Value {
        let fault = self.result.as_ref().err();
        json!({
            "verdict": if self.holds() { "valid" } else { "invalid" },
            "valid": self.holds(),
            "fault": fault.map(|message| json!({"kind": "unproved", "message": message, "help": self.help})),
            "doubts": self.doubts,
        })
    }
}

/// Checks that `certificate` proves `level` to have no plan with the margin, the clearance and the rule for bodies
/// in `options`. The check always runs to its end, whatever the options' budget.
///
/// # Errors
///
/// Fails if the level is not valid under those options. A certificate that does not hold is not an error.
pub fn verify_certificate(
    level: &Level,
    certificate: &Certificate,
    options: &VerifyOptions,
) -> Result<CertificateVerification, InputError> {
    let result = check_certificate(&options.apply_to(level)?, &certificate.0);
    let help =
        (result.is_err() && certificate.options() != options.flags()).then(|| {
            match text::printable(certificate.options()).as_str() {
                "" => "it was made with no --bodies, --min-margin or --clearance, so leave those out".into(),
                flags => format!("it was made with {flags}, so verify it with the same"),
            }
        });
    Ok(CertificateVerification { result, help, doubts: level.doubts() })
}

#[cfg(test)]
mod tests {
    use ghostrun_test_support::{gate, options, room};

    use super::*;
    use crate::solver::{Objective, Solution, Verdict};

    #[test]
    fn a_proof_that_the_checker_refuses_leaves_the_verdict_unknown() {
        let mut search = Search::new(&room(gate(5.5)), &options(Objective::Any));
        let mut evidence = Evidence::clone(&Certificate::of(&mut search).unwrap().0);
        evidence.claims.clear();
        assert_eq!(Certificate(evidence.into()).confirmed_for(&mut search), None);

        let Solution { outcome, explanation, .. } = Solution::of(&mut search, &|_| {});
        assert_eq!(outcome.verdict, Verdict::Unknown);
        assert!(outcome.reason.unwrap().starts_with("the checker refused the proof"));
        assert!(outcome.stuck.is_some() && explanation.is_none());
        assert_eq!(Certificate::of(&mut search), None);
    }
}
