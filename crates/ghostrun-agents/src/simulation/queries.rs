//! What a game can ask a simulation. Nothing here changes it.

use ghostrun_world::geometry::{Span, Vec2};
use ghostrun_world::model::SensorKind;
use ghostrun_world::senses::{Sense, SenseKind};
use ghostrun_world::visibility::{Track, VisibilityQuery, visible_outline};
use ghostrun_world::{Level, Point};

use super::Simulation;
use crate::{AgentError, CompanionStatus, GuardId, GuardState, GuardStatus, Opening};

impl Simulation {
    /// The level that is running.
    pub fn level(&self) -> &Level {
        &self.env.level
    }

    /// The seconds that have passed.
    pub fn time(&self) -> f64 {
        self.guards.blackboard.now
    }

    /// The guard or laser with this `id` in the level.
    ///
    /// # Errors
    ///
    /// [`AgentError::NoSuchId`] if the level has none.
    pub fn guard_id(&self, id: &str) -> Result<GuardId, AgentError> {
        self.world().sensors().find(id).map(GuardId).ok_or_else(|| AgentError::NoSuchId(id.into()))
    }

    /// One guard as he is now.
    ///
    /// # Errors
    ///
    /// [`AgentError::StaleId`] if the level has no such guard.
    pub fn guard(&self, guard: GuardId) -> Result<GuardStatus, AgentError> {
        self.world().sensors().get(guard.0).ok_or(AgentError::StaleId)?;
        Ok(self.guards.status(&self.env, guard.0))
    }

    /// The level's guards and then its lasers.
    pub fn guards(&self) -> impl ExactSizeIterator<Item = GuardStatus> {
        self.world().sensors().ids().map(|guard| self.guards.status(&self.env, guard))
    }

    /// The guards and lasers whose longest sense reaches to within `distance` of `at`, ignoring walls. A game that
    /// draws cones near the player can skip the others.
    pub fn guards_near(&self, at: Point, distance: f64) -> impl Iterator<Item = GuardStatus> {
        self.guards().filter(move |guard| {
            Vec2::from(at).distance(guard.at.into()) <= distance + self.world().sensor(guard.id.0).range
        })
    }

    /// The areas that a guard sees or smells now, for drawing: one outline for each such sense, cut by walls and shut
    /// doors. Each outline is a fan, so every two neighbouring points make a triangle with the guard's position. A cone
    /// that is a polygon, or that has a pivot, is drawn as the sector around it.
    ///
    /// # Errors
    ///
    /// [`AgentError::StaleId`] if the level has no such guard.
    pub fn cone_outlines(&self, guard: GuardId) -> Result<Vec<Vec<Point>>, AgentError> {
        let status = self.guard(guard)?;
        let outline = |sense: &Sense| {
            let pose = (status.at.into(), status.facing.to_radians() + sense.aim);
            let corners = visible_outline(self.world(), &sense.cone, pose, self.env.door_facts(), &mut 0);
            corners.into_iter().map(Point::from).collect()
        };
        let senses = self.world().sensor(guard.0).senses();
        Ok(senses
            .filter(|sense| sense.kind.is_sight() || sense.kind == SenseKind::Smell)
            .map(outline)
            .collect())
    }

    /// Whether a laser's beam is on now. It is false between blinks, once the laser is switched off, and for a guard.
    ///
    /// # Errors
    ///
    /// [`AgentError::StaleId`] if the level has no such laser or guard.
    pub fn is_laser_on(&self, laser: GuardId) -> Result<bool, AgentError> {
        let state = self.guard(laser)?.state;
        let SensorKind::Laser { beam, .. } = self.world().sensor(laser.0).kind else { return Ok(false) };
        // The beam is on if it would sense someone who stood in the middle of it.
        let middle = Track::still(beam.from.midpoint(beam.to), Span::instant(self.time()));
        let sighting = VisibilityQuery::exact(self.world()).first_sighting(laser.0, middle);
        Ok(state != GuardState::Down && matches!(sighting, Ok(Some(_))))
    }

    /// The companion, if one has been placed.
    pub fn companion(&self) -> Option<CompanionStatus> {
        self.party.companion.as_ref().map(|companion| companion.status(&self.env, self.party.player))
    }

    /// The doorways and the mouths of corridors that guards know of.
    pub fn openings(&self) -> &[Opening] {
        &self.env.openings
    }
}
