//! Guards who make no difference.

use ghostrun_solve::{Objective, Options};
use ghostrun_world::{Level, Plan, verify};

use crate::inquiry::{Inquiry, edited, finish_by};
use crate::margin::{self, Margin};
use crate::pace::{self, fastest_in};
use crate::takedowns::{common_to, fewest_in};

const WORK: f64 = 60.0;

/// The guards without any one of whom no plan was found that is faster, takes fewer down or forgives more.
/// `None` if time ran out, or if the searches are too brief to tell.
pub fn idle_guards(
    level: &Level,
    plans: &[Plan],
    margin: &Margin,
    inquiry: &Inquiry<'_>,
) -> Option<Vec<usize>> {
    let (fastest, fewest, needed) =
        (fastest_in(plans)?.duration(), fewest_in(plans), common_to(level, plans));
    // With errands to run, a search this brief may come nowhere near the fastest plan, and then says nothing.
    if !level.world().is_basic {
        inquiry.seek_if(level, WORK, finish_by(fastest / pace::PRECISION))?;
    }
    let mut idle = Vec::new();
    for guard in (0..level.def().guards.len()).filter(|guard| !needed.contains(guard)) {
        let without =
            edited(level, |def| def.remove_guards(|id| id == level.world().guard_id(guard))).ok()?;
        // A plan that works with him there too shows only that the first search missed it.
        let is_his_doing = |plan: Plan| verify(level, &plan).is_err();
        let forgives_more = || {
            let options = Options::default().with_min_margin(margin::PRECISION * margin.value);
            margin.value.is_finite() && inquiry.seek(&without, options, WORK).is_some()
        };
        let is_faster = || {
            inquiry.seek_if(&without, WORK, finish_by(pace::PRECISION * fastest)).is_some_and(is_his_doing)
        };
        let is_gentler = || {
            let plan = (fewest > 0).then(|| {
                inquiry.seek(&without, Options::default().with_objective(Objective::FewestTakedowns), WORK)
            });
            plan.flatten().filter(|plan| plan.takedowns().count() < fewest).is_some_and(is_his_doing)
        };
        if !(forgives_more() || is_faster() || is_gentler()) {
            idle.push(guard);
        }
        inquiry.has_time().then_some(())?;
    }
    Some(idle)
}
