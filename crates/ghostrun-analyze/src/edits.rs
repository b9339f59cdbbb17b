//! Edits to a level's data. Each turns a question about the level into the question whether the edited level has
//! a plan.

use ghostrun_world::format::spare_guard;
use ghostrun_world::ids::{Id, SensorId};
use ghostrun_world::model::World;
use ghostrun_world::{Level, LevelDef};

/// An edit that needs no argument.
pub type Edit = fn(&mut LevelDef);

/// A copy of `level` with `edit` applied, compiled under the level's own assumptions. If the copy is not a valid
/// level, the error says why.
pub fn edited(level: &Level, edit: impl FnOnce(&mut LevelDef)) -> Result<Level, String> {
    let mut def = level.def().clone();
    edit(&mut def);
    World::of(level).assumptions().compile(def).map_err(|error| error.problem().into())
}

/// Makes a plan end by `time`, in seconds, or by the level's own time limit if that is sooner.
pub fn finish_by(time: f64) -> impl FnOnce(&mut LevelDef) {
    move |def| def.rules.time_limit = Some(def.rules.time_limit.map_or(time, |limit| limit.min(time)))
}

/// Makes `guard` stay up to the end of a plan: the player can neither take the guard down nor win a fight.
pub fn leave_standing(guard: SensorId) -> impl FnOnce(&mut LevelDef) {
    move |def| {
        spare_guard(&mut def.guards[guard.index()]);
        make_unbeatable(def, guard);
    }
}

/// Makes the player lose any fight with `guard` in its first round. It does nothing in a level without combat.
pub fn make_unbeatable(def: &mut LevelDef, guard: SensorId) {
    if let Some(combat) = &def.rules.combat {
        let guard = &mut def.guards[guard.index()];
        guard.health = Some(2.0 * combat.attack);
        guard.attack = Some(combat.health);
    }
}

/// Lets no guard be taken down. The player may still fight.
pub fn forbid_takedowns(def: &mut LevelDef) {
    def.guards.iter_mut().for_each(spare_guard);
}

/// Removes combat, so that being noticed ends the run.
pub fn forbid_fights(def: &mut LevelDef) {
    def.rules.combat = None;
}

/// Makes the player ghost the level, which means no take-down and no fight.
pub fn require_ghosting(def: &mut LevelDef) {
    forbid_takedowns(def);
    forbid_fights(def);
}

/// Removes every guard, and leaves the lasers.
pub fn remove_all_guards(def: &mut LevelDef) {
    def.remove_guards(|_| true);
}

/// Lets a plan take any time.
pub fn remove_time_limit(def: &mut LevelDef) {
    def.rules.time_limit = None;
}
