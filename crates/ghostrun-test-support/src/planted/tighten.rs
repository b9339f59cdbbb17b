//! Tightens the numbers of a planted level until its plan only just passes.

use ghostrun_world::LevelDef;

use super::draft::Draft;

/// A number of a level, in the list entry with an index. It is `None` if the level has no such number.
type Knob = fn(&mut LevelDef, usize) -> Option<&mut f64>;

/// Each number of the whole level that is tightened, and the value towards which it moves.
const RULES: &[(Knob, f64)] = &[
    (|def, _| Some(&mut def.rules.meter.as_mut()?.notice_time), 0.0),
    (|def, _| Some(&mut def.rules.combat.as_mut()?.health), 0.0),
    (|def, _| Some(&mut def.rules.takedown_radius), 0.0),
    (|def, _| def.rules.takedown_arc.as_mut(), 0.0),
    (|def, _| def.player.carry_speed.as_mut(), 0.0),
];

/// The same for the numbers that each entry of a list has.
const ENTRIES: &[(Knob, f64)] = &[
    (|def, index| Some(&mut def.guards.get_mut(index)?.range), 16.0),
    (|def, index| Some(&mut def.guards.get_mut(index)?.fov), 175.0),
    (|def, index| Some(&mut def.guards.get_mut(index)?.meter.as_mut()?.notice_time), 0.0),
    (|def, index| Some(&mut def.guards.get_mut(index)?.smell_radius), 6.0),
    (|def, index| Some(&mut def.guards.get_mut(index)?.sense_radius), 6.0),
    (|def, index| def.guards.get_mut(index)?.takedown_radius.as_mut(), 0.0),
    (|def, index| def.lasers.get_mut(index)?.off.as_mut(), 0.0),
    (|def, index| Some(&mut def.items.get_mut(index)?.radius), 0.0),
    (|def, index| Some(&mut def.switches.get_mut(index)?.radius), 0.0),
    (|def, index| Some(&mut def.doors.get_mut(index)?.radius), 0.0),
    (|def, index| Some(&mut def.dark.get_mut(index)?.sight), 1.0),
    (|def, index| Some(&mut def.noisy_floors.get_mut(index)?.earshot), 16.0),
    (|def, index| Some(&mut def.player.weapons.get_mut(index)?.range), 0.0),
    (|def, index| Some(&mut def.player.noisemakers.get_mut(index)?.noise.look_time), 0.0),
    (|def, index| Some(&mut def.distractions.get_mut(index)?.noise.as_mut()?.look_time), 0.0),
    (|def, index| def.distractions.get_mut(index)?.responses.values_mut().next()?[1].wait.as_mut(), 0.0),
];

/// Tightens most of the level's numbers, and may add objectives and limits that the plan meets.
pub(super) fn tighten(draft: &mut Draft) {
    let takedowns = draft.plan.takedowns().count() as u32;
    if takedowns > 0 {
        draft.def.player.carry_speed = Some(draft.def.player.speed);
    }
    if draft.rng.chance(0.3) {
        draft.def.rules.max_takedowns = Some(takedowns);
    }
    if takedowns > 0 && draft.rng.chance(0.3) {
        draft.attempt(demand_all_clear);
    }
    if draft.rng.bool() {
        draft.def.rules.time_limit = Some(draft.plan.duration() * draft.rng.pick(&[1.0, 1.0, 1.1, 1.5]));
    }
    let halvings = draft.rng.pick(&[3, 4, 5, 9]);
    for &(knob, extreme) in RULES {
        bisect(draft, halvings, extreme, |def| knob(def, 0));
    }
    let longest_list = draft.def.guards.len().max(draft.def.items.len());
    for (&(knob, extreme), index) in
        ENTRIES.iter().flat_map(|it| (0..longest_list).map(move |index| (it, index)))
    {
        if draft.rng.chance(0.75) {
            bisect(draft, halvings, extreme, |def| knob(def, index));
        }
    }
}

/// Turns on `clear_all`, and makes every guard whom the plan leaves standing invulnerable.
fn demand_all_clear(draft: &mut Draft) -> Option<()> {
    for guard in draft.def.guards.iter_mut().filter(|guard| !guard.target) {
        guard.invulnerable |= draft.plan.takedowns().all(|id| id != guard.id);
    }
    draft.def.rules.clear_all = true;
    Some(())
}

/// Moves a number towards `extreme` as far as the plan allows. A number that is 0 stands for a rule that is off.
fn bisect(
    draft: &mut Draft,
    halvings: u32,
    mut extreme: f64,
    knob: impl Fn(&mut LevelDef) -> Option<&mut f64>,
) {
    let Some(&mut mut valid) = knob(&mut draft.def).filter(|value| **value != 0.0) else { return };
    for _ in 0..halvings {
        let middle = draft.snapped((valid + extreme) / 2.0);
        if middle == valid || middle == extreme {
            break;
        }
        *knob(&mut draft.def).unwrap() = middle;
        *if draft.verdict() == Some(Ok(())) { &mut valid } else { &mut extreme } = middle;
    }
    *knob(&mut draft.def).unwrap() = valid;
}
