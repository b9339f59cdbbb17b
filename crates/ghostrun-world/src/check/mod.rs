//! The exact check of a plan.

mod audit;
mod fault;

pub use audit::Audit;
pub use fault::{Fault, FaultKind};

use crate::format::Plan;
use crate::level::Level;
use crate::sight::Lookout;

/// Checks a plan against every rule, in continuous time, and returns its first fault if it has one.
///
/// It never passes a plan that is seen, however briefly. It may refuse one that comes within a
/// hundred-millionth of the level's diagonal of a cone.
pub fn verify(level: &Level, plan: &Plan) -> Result<(), Fault> {
    let mut lookout = Lookout::exact(level.world());
    let mut audit = Audit::new(level.world(), &plan.steps);
    while audit.check_next(&mut lookout)? {}
    Ok(())
}
