//! The result of a proof.

use std::sync::Arc;

use ghostrun_certificate::format::Certificate;

use super::abstraction::Abstraction;

/// Why a level has no plan.
#[derive(Clone, Debug)]
pub struct Proof {
    /// The reason, as a phrase for the user.
    pub reason: String,
    /// The evidence. Its own `reason` and `options` are empty.
    pub certificate: Arc<Certificate>,
    /// What the proof had to take into account.
    pub(super) abstraction: Abstraction,
}
