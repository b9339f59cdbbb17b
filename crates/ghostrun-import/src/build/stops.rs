//! What a guard does where he stops: he faces, waits and looks round at a waypoint, or sweeps or spins at his post.

use ghostrun_world::text::quoted;
use ghostrun_world::{DoubtKind, Guard, InputError, PatrolStep};
use serde_json::Value as Json;

use super::Builder;
use super::entities::Entity;
use crate::mapping::{Kind, Setting};
use crate::scene::{NodeId, Value};

/// The seconds for which a guard holds each look, if nothing says.
const DEFAULT_LOOK_TIME: f64 = 1.0;

/// Leaves at most one of `turn_speed` and `turn_time` in a guard's `json`. Editors write 0 for a number that was never
/// set, so 0 counts as absent.
pub fn keep_one_turn_rate(json: &mut Json) {
    let Some(fields) = json.as_object_mut() else { return };
    fields.retain(|key, value| !(["turn_speed", "turn_time"].contains(&key.as_str()) && *value == 0.0));
    if fields.contains_key("turn_time") {
        fields.remove("turn_speed");
    }
}

impl Builder<'_> {
    /// The steps that `guard` takes at a stop. The values of the `waypoint`, if it is a thing of its own, take priority
    /// over the guard's. If he `keeps_facing`, he ends a look round facing as he did before it.
    pub fn steps_at_a_stop(
        &mut self,
        guard: &Guard,
        entity: &Entity<'_>,
        waypoint: Option<NodeId>,
        keeps_facing: bool,
    ) -> Result<Vec<PatrolStep>, InputError> {
        let mut own = |key: &str| waypoint.map_or(Ok(None), |id| self.value_of_a_waypoint(id, key, entity));
        let (facing, wait, look_time) = (own("facing")?, own("wait")?, own("look_time")?);
        let looks = match [own("look")?, own("look_at")?] {
            [None, None] => ["look", "look_at"].map(|key| entity.values.get(key).cloned()),
            own_looks => own_looks,
        };
        let [angles, directions] =
            looks.map(|list| Vec::from_iter(list.iter().flat_map(Value::items).filter_map(Value::number)));
        let [facing, wait, look_time] = [facing, wait, look_time].map(|own| own?.number());

        let mut steps = Vec::from_iter(facing.map(PatrolStep::face));
        let usual_wait = entity.values.number("wait").filter(|&seconds| seconds != 0.0);
        steps.extend(wait.or(usual_wait).map(PatrolStep::wait));
        if angles.is_empty() && directions.is_empty() {
            return Ok(steps);
        }
        let look_time = look_time.or(entity.values.number("look_time"));
        let pause = PatrolStep::wait(look_time.unwrap_or_else(|| self.guess_look_time(entity)));
        let mut turned = 0.0;
        for angle in angles.into_iter().map(|angle| self.turn_sign() * angle) {
            steps.extend([PatrolStep::turn(angle - turned), pause.clone()]);
            turned = angle;
        }
        steps.extend(directions.iter().flat_map(|&direction| [PatrolStep::face(direction), pause.clone()]));
        if keeps_facing && directions.is_empty() {
            steps.extend((turned != 0.0).then(|| PatrolStep::turn(-turned)));
        } else if keeps_facing {
            steps.push(PatrolStep::face(facing.unwrap_or(guard.facing)));
        }
        Ok(steps)
    }

    /// The patrol of a guard who has no route. He spins, sweeps or looks round, or else he stands still.
    pub fn steps_at_a_post(
        &mut self,
        guard: &Guard,
        entity: &Entity<'_>,
    ) -> Result<Vec<PatrolStep>, InputError> {
        let (values, sign) = (&entity.values, self.turn_sign());
        let amount = |key| values.number(key).filter(|&angle| angle != 0.0).map(|angle| sign * angle);
        if let Some(spin) = amount("spin") {
            let mut turn = PatrolStep::turn(360.0 * spin.signum());
            turn.turn_speed = Some(spin.abs());
            return Ok(vec![turn]);
        }
        let Some(arc) = amount("sweep") else {
            let steps = self.steps_at_a_stop(guard, entity, None, true)?;
            return Ok(if steps.iter().all(|step| step.wait.is_some()) { Vec::new() } else { steps });
        };
        // The lap begins and ends in the middle of a swing, so those two steps share the time of one turn.
        let mut half = PatrolStep::turn(arc / 2.0);
        half.turn_time = guard.turn_time.map(|time| time / 2.0);
        let wait =
            Vec::from_iter(values.number("wait").filter(|&seconds| seconds != 0.0).map(PatrolStep::wait));
        Ok([vec![half.clone()], wait.clone(), vec![PatrolStep::turn(-arc)], wait, vec![half]].concat())
    }

    /// 1 if the game's angles grow counter-clockwise, and -1 otherwise.
    fn turn_sign(&self) -> f64 {
        if self.frame.compass.clockwise { -1.0 } else { 1.0 }
    }

    /// The default for `look_time`, with one doubt for each guard.
    fn guess_look_time(&mut self, guard: &Entity<'_>) -> f64 {
        let message = format!("the look_time of guard {} is a guess, {DEFAULT_LOOK_TIME}", quoted(&guard.id));
        if self.report.patrol_doubts.last().is_none_or(|last| last.message != message) {
            let help = "give the guard the property look_time, or set it under [guard] in the mapping";
            self.doubt_patrol(DoubtKind::Guess, &guard.id, message, help);
        }
        DEFAULT_LOOK_TIME
    }

    /// A waypoint's own value, such as its `wait`. It is read with the setting for the guard's value of that name,
    /// but without that setting's default.
    fn value_of_a_waypoint(
        &mut self,
        id: NodeId,
        name: &str,
        guard: &Entity<'_>,
    ) -> Result<Option<Value>, InputError> {
        let mut setting = Setting {
            default: None,
            ignores_properties: false,
            ..guard.rule.setting(name).cloned().unwrap_or_default()
        };
        let has = |name: &str| self.scene.nodes[id].properties.get(name).is_some();
        setting.property = setting.property.filter(|property| has(property));
        let key = Kind::Guard
            .keys()
            .iter()
            .find(|key| key.name == name && (setting.property.is_some() || has(name)));
        let value = key
            .map(|key| self.value(id, key, Some(&setting), "waypoint", &self.scene.label(id)))
            .transpose()?;
        Ok(value.flatten())
    }
}
