//! The guards that have been added to a level so far, with a plan that gets past them.

use ghostrun_analyze::edits::{edited, forbid_takedowns};
use ghostrun_analyze::inquiry::Inquiry;
use ghostrun_analyze::rating::find_plan_with_margin;
use ghostrun_world::model::World;
use ghostrun_world::{Level, LevelDef, Plan};

use super::beat::{Beat, Role, Scale};

#[derive(Clone)]
pub struct Staff<'a> {
    base: &'a Level,
    scale: Scale,
    /// Every routine lasts a whole number of these, in seconds.
    pub bar: f64,
    /// Whether the plan is to do without take-downs.
    pub is_ghostly: bool,
    pub beats: Vec<Beat>,
    pub level: Level,
    pub plan: Plan,
}

impl<'a> Staff<'a> {
    pub fn new(base: &'a Level, scale: Scale, plan: Plan) -> Self {
        Self { base, scale, bar: 1.0, is_ghostly: false, beats: Vec::new(), level: base.clone(), plan }
    }

    /// The level with these `beats` in place of any that have been added.
    pub fn def_with(&self, beats: &[Beat]) -> LevelDef {
        let (mut def, mut numbers) = (self.base.def().clone(), [0; 3]);
        for beat in beats {
            let number = &mut numbers[beat.role as usize];
            let ids = std::iter::repeat_with(|| {
                *number += 1;
                format!("{}-{number}", Role::noun(beat.role))
            });
            let id = ids.into_iter().find(|it| World::of(&self.base).sensors().find(it).is_none());
            def.guards.push(beat.guard(id.unwrap_or_default(), self.scale, self.bar));
        }
        def
    }

    /// Changes to these `beats` if some plan then has this `margin`.
    pub fn try_out(&mut self, beats: Vec<Beat>, margin: f64, inquiry: &Inquiry<'_>) -> bool {
        let Ok(level) = Level::new(self.def_with(&beats)) else { return false };
        let ghosts = self.is_ghostly.then(|| edited(&level, forbid_takedowns).ok()).flatten();
        let plan = find_plan_with_margin(ghosts.as_ref().unwrap_or(&level), margin, inquiry);
        plan.map(|plan| (self.beats, self.level, self.plan) = (beats, level, plan)).is_some()
    }

    /// Takes on as many of the `squads` as leave a plan with this `margin`, each whole or not at all. Says which.
    pub fn hire(&mut self, squads: &[Vec<Beat>], margin: f64, inquiry: &Inquiry<'_>) -> Vec<bool> {
        let is_hired = squads.is_empty()
            || inquiry.has_time()
                && self.try_out([self.beats.clone(), squads.concat()].concat(), margin, inquiry);
        if is_hired || squads.len() == 1 || !inquiry.has_time() {
            return vec![is_hired; squads.len()];
        }
        let (first, second) = squads.split_at(squads.len() / 2);
        [self.hire(first, margin, inquiry), self.hire(second, margin, inquiry)].concat()
    }
}
