//! What `ghostrun solve --certificate` writes, and what it says when it writes nothing.

use ghostrun::{Certificate, Verdict};

use super::report::Answer;
use crate::destination::{Destination, write_afterwards};
use crate::{Status, output};

/// Writes the certificate of `answer`, if it has one. Returns `status`, or `BadInput` if the file cannot be written.
pub(super) fn write(to: Destination, answer: &Answer, status: Status) -> Status {
    let Some(certificate) = &answer.certificate else {
        let why = match answer.solution.outcome.verdict {
            Verdict::Solved => "the level has a plan",
            _ => "the level is not proved impossible",
        };
        // An earlier certificate may be the only evidence about another level, so it is not deleted.
        let is_stale = to.is_a_file() && to.path.metadata().is_ok_and(|file| file.len() > 0);
        let stale = if is_stale { "; the file that is there is not from this run" } else { "" };
        output::warn(&to.path, &format!("no certificate is written, because {why}{stale}"));
        return status;
    };
    let text = certificate.to_json();
    if text.len() > Certificate::MAX_FILE_BYTES {
        output::warn(&to.path, "the certificate has passed the checker, but is too large for verify to read");
    }
    write_afterwards(Some(to), status, || text)
}
