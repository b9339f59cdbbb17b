//! Applies the flags that change a level for an experiment, such as `--remove-guard`.

use ghostrun::experiment::{scale_guard_speeds, scale_player_speeds};
use ghostrun::text::{closest, count, quoted};
use ghostrun::{Level, LevelDef};

use crate::arguments::Edits;
use crate::failure::Failure;

/// Separates several guards or spots in one flag's value, as in `A+B`.
const SEPARATOR: char = '+';

/// A copy of `level` with the `edits` made. Hiding spots are counted as they are before any is removed.
pub fn apply(edits: &Edits, level: &Level) -> Result<Level, Failure> {
    let mut def = level.def().clone();
    def.rules.bodies = edits.bodies.unwrap_or(def.rules.bodies);
    def.rules.takedown_radius = edits.takedown_radius.unwrap_or(def.rules.takedown_radius);
    if let Some(factor) = edits.player_speed {
        scale_player_speeds(&mut def, factor);
    }
    if let Some(factor) = edits.guard_speed {
        scale_guard_speeds(&mut def, factor);
    }
    if let Some(ids) = &edits.remove_guard {
        remove_guards(&mut def, ids)?;
    }
    for text in edits.move_spot.iter().flat_map(|list| list.split(SEPARATOR)) {
        move_spot(&mut def, text)?;
    }
    let removed = edits.remove_spot.iter().flat_map(|list| list.split(SEPARATOR));
    let removed = removed.map(|text| spot_index(&def, text)).collect::<Result<Vec<_>, _>>()?;
    let spots = std::mem::take(&mut def.hiding_spots).into_iter().enumerate();
    def.hiding_spots = spots.filter(|(index, _)| !removed.contains(index)).map(|(_, spot)| spot).collect();
    Ok(Level::new(def)?)
}

fn remove_guards(def: &mut LevelDef, list: &str) -> Result<(), Failure> {
    let exists = |id: &str| def.guards.iter().any(|guard| guard.id == id);
    // An id may itself hold the separator.
    let ids = if exists(list) { vec![list] } else { list.split(SEPARATOR).collect() };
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

/// Moves one hiding spot, as `text` of the form `INDEX:DX:DY` says.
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
    // The coordinates alternate between x and y.
    coordinates.zip(shift.into_iter().cycle()).for_each(|(coordinate, offset)| *coordinate += offset);
    Ok(())
}

fn spot_index(def: &LevelDef, text: &str) -> Result<usize, Failure> {
    text.parse().ok().filter(|&index| index < def.hiding_spots.len()).ok_or_else(|| {
        let help = format!("the level has {}, counted from 0", count(def.hiding_spots.len(), "hiding spot"));
        Failure::new(format!("there is no hiding spot {}", quoted(text)), help)
    })
}
