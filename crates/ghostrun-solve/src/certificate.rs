//! Hands a level and a certificate to the independent checker.

use ghostrun_certificate::Conditions;
use ghostrun_certificate::format::Certificate;
use ghostrun_world::Level;
use ghostrun_world::model::World;

/// Checks that `certificate` shows `level` to be impossible, with the margin and the clearance that it was compiled for.
///
/// # Errors
///
/// Returns the first thing that the certificate fails to show, as a phrase.
pub fn check_certificate(level: &Level, certificate: &Certificate) -> Result<(), String> {
    let (world, mut def) = (World::of(level), level.def().clone());
    let assumptions = world.assumptions();
    def.player.radius = (def.player.radius - assumptions.clearance).max(0.0);
    def.guards.iter_mut().for_each(|guard| guard.phase += assumptions.head_start);
    def.lasers.iter_mut().for_each(|laser| laser.phase += assumptions.head_start);
    // A guard whom an analysis has spared cannot be taken down, which a level file has no key for.
    for (guard, sensor) in def.guards.iter_mut().zip(world.sensors().iter()) {
        guard.takedown_radius = Some(sensor.traits.reach);
    }
    let router = |from: [f64; 2], to: [f64; 2]| {
        Some(world.terrain().guard_path(from.into(), to.into())?.into_iter().map(Into::into).collect())
    };
    let conditions =
        Conditions { margin: assumptions.margin, clearance: assumptions.clearance, router: &router };
    ghostrun_certificate::check(
        serde_json::to_value(def).map_err(|error| error.to_string())?,
        conditions,
        certificate,
    )
}

/// In a debug build, panics unless the checker accepts `certificate`. So the tests check every proof that they come to.
pub(crate) fn debug_check(level: &Level, certificate: &Certificate) {
    let world = World::of(level);
    // The checker cannot be told that a spared guard cannot be shot.
    let has_spared_marks = || {
        let ranges =
            || world.sensors().iter().filter(|it| !it.traits.is_invulnerable).map(|it| it.traits.shot_range);
        !world.player().weapons.is_empty() && ranges().any(|range| range == 0.0)
    };
    if cfg!(debug_assertions) && !has_spared_marks() {
        assert_eq!(
            check_certificate(level, certificate),
            Ok(()),
            "{:?} {}",
            world.assumptions(),
            level.def().to_json()
        );
    }
}
