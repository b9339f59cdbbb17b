//! Deals with what is on another floor of a 3D scene. That is an error until the mapping picks a floor. From then
//! on it is left out, with a doubt if it could see the player.

use ghostrun_world::text::{number, quoted};
use ghostrun_world::{DoubtKind, InputError};

use super::Builder;
use crate::mapping::Kind;
use crate::scene::{NodeId, Vec3};

impl Builder<'_> {
    /// Whether the node `id`, which the editor calls `name`, is left out because its place `at` is on another floor.
    pub fn leaves_on_another_floor(
        &mut self,
        id: NodeId,
        at: Vec3,
        kind: Kind,
        name: &str,
    ) -> Result<bool, InputError> {
        let Some(floor) = &self.floor else { return Ok(false) };
        let height_of = |id: NodeId| floor.other_height(self.scene, self.scene.nodes[id].at());
        let Some(height) = floor.other_height(self.scene, at) else { return Ok(false) };
        let is_picked = self.mapping.space.floor.is_some();
        let problem = self.on_another_floor(&format!("{} {}", kind.noun(), quoted(name)), height);
        let is_the_last =
            self.roles.entities().all(|(other, rule)| rule.kind != kind || height_of(other).is_some());
        if kind == Kind::Start && is_the_last && !floor.has_given_start {
            let help = format!(
                "set floor = {} under [space] in the mapping, or start on this floor with --start X,Z",
                number(height)
            );
            return Err(InputError::new(problem, help));
        } else if !is_picked {
            let more = match kind {
                Kind::Goal if is_the_last => ", and give a goal on it with --goal X,Z",
                Kind::Guard | Kind::Laser => ", which leaves this one out with a doubt",
                _ => "",
            };
            return Err(InputError::new(problem, self.help_to_pick_the_floor() + more));
        }
        if matches!(kind, Kind::Guard | Kind::Laser) {
            let help = "correct floor under [space] in the mapping, or if nothing on this floor is seen from there, add an [[ignore]] rule for it";
            self.doubt(DoubtKind::IgnoredGuard, name, format!("{problem}, so it is left out"), help);
        }
        self.report_ignored(id, "on another floor");
        Ok(true)
    }

    /// Checks that the `points` of the route of the guard `id` are on the floor. If the mapping picks the floor,
    /// a route that leaves it is walked as if it were flat.
    pub fn check_floor_of_route(
        &mut self,
        id: &str,
        mut points: impl Iterator<Item = Vec3>,
    ) -> Result<(), InputError> {
        let Some(floor) = &self.floor else { return Ok(()) };
        let Some(height) = points.find_map(|point| floor.other_height(self.scene, point)) else {
            return Ok(());
        };
        let problem = self.on_another_floor(&format!("the route of guard {}", quoted(id)), height);
        if self.mapping.space.floor.is_none() {
            return Err(InputError::new(
                problem,
                self.help_to_pick_the_floor() + ", which flattens the route",
            ));
        }
        let help = "keep the route on one floor, or if the guard never sees this floor, add an [[ignore]] rule for it";
        self.doubt(DoubtKind::Approximation, id, format!("{problem}, and is taken to be flat"), help);
        Ok(())
    }

    /// Says that `what` is at `height`, and not on the floor.
    fn on_another_floor(&self, what: &str, height: f64) -> String {
        format!(
            "{what} is on another floor: at y = {}, where the floor is at y = {}",
            number(height),
            self.floor_height()
        )
    }

    fn help_to_pick_the_floor(&self) -> String {
        let floor = self.floor_height();
        format!(
            "a level is one floor; to take the start's alone, set floor = {floor} under [space] in the mapping"
        )
    }

    /// The height of the floor, as a mapping writes it.
    pub fn floor_height(&self) -> String {
        number(self.floor.as_ref().map_or(0.0, |floor| floor.height))
    }
}
