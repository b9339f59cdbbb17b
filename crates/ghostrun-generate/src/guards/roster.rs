//! The guards that have been added to a level so far, always with a plan that gets past them.

use ghostrun_analyze::edits::{edited, forbid_takedowns};
use ghostrun_analyze::inquiry::Inquiry;
use ghostrun_analyze::rating::find_plan_with_margin;
use ghostrun_world::model::World;
use ghostrun_world::{Level, LevelDef, Plan};

use super::routine::{Role, Routine, Scale};

/// A base level with some added guards.
#[derive(Clone)]
pub struct Roster<'a> {
    base: &'a Level,
    scale: Scale,
    /// Every guard's lap lasts a whole number of these, in seconds.
    pub base_period: f64,
    /// Whether the plan must have no take-downs.
    pub forbids_takedowns: bool,
    /// The guards who have been added.
    pub routines: Vec<Routine>,
    /// The base level with those guards.
    pub level: Level,
    /// A plan that beats `level`.
    pub plan: Plan,
}

impl<'a> Roster<'a> {
    pub fn new(base: &'a Level, scale: Scale, plan: Plan) -> Self {
        Self {
            base,
            scale,
            base_period: 1.0,
            forbids_takedowns: false,
            routines: Vec::new(),
            level: base.clone(),
            plan,
        }
    }

    /// The base level with a guard for each of `routines`. Each gets an unused id such as `sentry-2`.
    pub fn def_with(&self, routines: &[Routine]) -> LevelDef {
        let mut def = self.base.def().clone();
        let mut numbers = [0; 3];
        for routine in routines {
            let number = &mut numbers[routine.role as usize];
            let ids = std::iter::repeat_with(|| {
                *number += 1;
                format!("{}-{number}", Role::noun(routine.role))
            });
            let id = ids.into_iter().find(|id| World::of(self.base).sensors().find(id).is_none());
            def.guards.push(routine.to_guard(id.unwrap_or_default(), self.scale, self.base_period));
        }
        def
    }

    /// Replaces the added guards with `routines` if the solver then finds a plan with this `margin`. Returns whether it
    /// did.
    pub fn try_replace(&mut self, routines: Vec<Routine>, margin: f64, inquiry: &Inquiry<'_>) -> bool {
        let Ok(level) = Level::new(self.def_with(&routines)) else { return false };
        let without_takedowns =
            self.forbids_takedowns.then(|| edited(&level, forbid_takedowns).ok()).flatten();
        let plan = find_plan_with_margin(without_takedowns.as_ref().unwrap_or(&level), margin, inquiry);
        let Some(plan) = plan else { return false };
        self.routines = routines;
        self.level = level;
        self.plan = plan;
        true
    }

    /// Adds as many of the `groups` as leave a plan with this `margin`, each group whole or not at all. Returns whether
    /// each was added.
    ///
    /// It tries all at once and bisects on failure, so that the usual case takes one search.
    pub fn try_add(&mut self, groups: &[Vec<Routine>], margin: f64, inquiry: &Inquiry<'_>) -> Vec<bool> {
        let is_added = groups.is_empty()
            || inquiry.has_time()
                && self.try_replace([self.routines.clone(), groups.concat()].concat(), margin, inquiry);
        if is_added || groups.len() == 1 || !inquiry.has_time() {
            return vec![is_added; groups.len()];
        }
        let (first, second) = groups.split_at(groups.len() / 2);
        [self.try_add(first, margin, inquiry), self.try_add(second, margin, inquiry)].concat()
    }
}
