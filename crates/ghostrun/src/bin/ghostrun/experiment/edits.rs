//! Changing a level for an experiment.

use ghostrun::{Level, LevelDef, PatrolStep};
use ghostrun_world::text::{closest, count, quoted};

use crate::arguments::Edits;
use crate::failure::Failure;

/// Between several guards or spots.
const AND: char = '+';

pub fn apply(edits: &Edits, level: &Level) -> Result<Level, Failure> {
    let mut def = level.def().clone();
    def.rules.bodies = edits.bodies.unwrap_or(def.rules.bodies);
    def.rules.takedown_radius = edits.takedown_radius.unwrap_or(def.rules.takedown_radius);
    if let Some(factor) = edits.player_speed {
        def.player.speed *= factor;
        scale(&mut def.player.carry_speed, factor);
        scale(&mut def.player.crouch_speed, factor);
    }
    if let Some(factor) = edits.guard_speed {
        hasten_guards(&mut def, factor);
    }
    if let Some(ids) = &edits.remove_guard {
        remove_guards(&mut def, ids)?;
    }
    for text in edits.move_spot.iter().flat_map(|list| list.split(AND)) {
        move_spot(&mut def, text)?;
    }
    let removed = edits.remove_spot.iter().flat_map(|list| list.split(AND));
    let removed = removed.map(|text| spot_index(&def, text)).collect::<Result<Vec<_>, _>>()?;
    let spots = std::mem::take(&mut def.hiding_spots).into_iter().enumerate();
    def.hiding_spots = spots.filter(|(index, _)| !removed.contains(index)).map(|(_, spot)| spot).collect();
    Ok(Level::new(def)?)
}

fn scale(value: &mut Option<f64>, factor: f64) {
    *value = value.map(|value| value * factor);
}

fn hasten_guards(def: &mut LevelDef, factor: f64) {
    let hasten = |step: &mut PatrolStep| {
        scale(&mut step.speed, factor);
        scale(&mut step.turn_speed, factor);
    };
    for guard in &mut def.guards {
        guard.speed *= factor;
        scale(&mut guard.turn_speed, factor);
        guard.intro.iter_mut().chain(&mut guard.patrol).for_each(hasten);
    }
    def.distractions.iter_mut().flat_map(|it| it.responses.values_mut().flatten()).for_each(hasten);
    def.triggers.iter_mut().flat_map(|it| it.patrols.values_mut().flatten()).for_each(hasten);
}

fn remove_guards(def: &mut LevelDef, list: &str) -> Result<(), Failure> {
    let exists = |id: &str| def.guards.iter().any(|guard| guard.id == id);
    let ids = if exists(list) { vec![list] } else { list.split(AND).collect() };
    if let Some(id) = ids.iter().find(|id| !exists(id)) {
        let help = match closest(id, def.guards.iter().map(|guard| guard.id.as_str())) {
            Some(likely) => format!("write {} if that is what you meant", quoted(likely)),
            None => "use an id from the level's guards".into(),
        };
        return Err(Failure::new(format!("there is no guard {} to remove", quoted(id)), help));
    }
    def.remove_guards(|id| ids.contains(&id));
    Ok(())
}

fn move_spot(def: &mut LevelDef, text: &str) -> Result<(), Failure> {
    let parts = text.split_once(':').and_then(|(index, shift)| {
        let (x, y) = shift.split_once(':')?;
        Some((index, [x.parse::<f64>().ok()?, y.parse().ok()?]))
    });
    let (index, shift) = parts.ok_or_else(|| {
        Failure::new(
            format!("cannot move a hiding spot by {}", quoted(text)),
            "write INDEX:DX:DY, such as 0:5:-2",
        )
    })?;
    let index = spot_index(def, index)?;
    let spot = &mut def.hiding_spots[index];
    let coordinates = spot.rect.iter_mut().flatten().chain(spot.polygon.iter_mut().flatten().flatten());
    coordinates.zip(shift.into_iter().cycle()).for_each(|(coordinate, by)| *coordinate += by);
    Ok(())
}

fn spot_index(def: &LevelDef, text: &str) -> Result<usize, Failure> {
    text.parse().ok().filter(|&index| index < def.hiding_spots.len()).ok_or_else(|| {
        let help = format!("the level has {}, counted from 0", count(def.hiding_spots.len(), "hiding spot"));
        Failure::new(format!("there is no hiding spot {}", quoted(text)), help)
    })
}
