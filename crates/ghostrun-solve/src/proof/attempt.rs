//! One attempt at a proof: floods again and again, each time assuming all that the player might have gained.

use ghostrun_world::model::{Fact, Facts, Site};

use super::barriers::Barriers;
use super::cell_map::{CellMap, Rigour, TooLarge};
use super::flood::{Flood, Gain};
use super::model::Model;
use super::waypoint::Waypoint;
use crate::effort::Effort;

/// How the player of a model might finish the level.
pub struct Counterexample {
    /// The rigour of the flood that found it. With `Certain`, the likely flood had found none.
    pub rigour: Rigour,
    /// The way to an exit, as in `Flood::finish`.
    pub route: Vec<Waypoint>,
    pub gains: Vec<Gain>,
}

impl Counterexample {
    /// If `model` tracks a required item and has no time limit, forgets the ways to the others. Each item can then be
    /// fetched on an errand of its own, so other abstractions deal with those.
    pub fn forget_other_errands(&mut self, model: &Model<'_>) {
        if model.tracks_an_item()
            && !model.abstraction.is_straight
            && model.world.devices().passages().next().is_none()
        {
            self.gains.retain(|gain| !model.is_a_required_item(gain.fact));
        }
    }

    /// The ways to the exit and to each gain.
    pub fn routes(&self) -> impl Iterator<Item = &[Waypoint]> {
        [&self.route[..]].into_iter().chain(self.gains.iter().map(|gain| &gain.route[..]))
    }
}

/// An attempt in progress. Its cells and its assumptions carry over from one flood to the next.
pub struct Attempt<'a, 'w> {
    model: &'a Model<'w>,
    pub cells: CellMap<'a, 'w>,
    /// The facts that hold from the start.
    assumed: Facts,
    gains: Vec<Gain>,
    /// The total work at which the attempt fails.
    work_limit: u64,
}

impl<'a, 'w> Attempt<'a, 'w> {
    pub fn new(model: &'a Model<'w>, barriers: &'a Barriers<'w>, work_limit: u64) -> Self {
        let ignored = model.world.sensors().ids().filter(|&guard| !model.guards.contains(guard));
        // A door that needs no key is as good as open to a player who can get to it.
        let (world, tracked) = (model.world, &model.abstraction.tracked);
        let unlocked = world.devices().doors().filter(|door| {
            door.site == Site::Door
                && door.key.is_none()
                && door.radius > world.player().radius
                && !tracked.contains(door.fact())
        });
        let assumed = ignored.map(Fact::Down).chain(unlocked.map(|door| door.fact())).collect();
        Self { model, cells: CellMap::new(model, barriers), assumed, gains: Vec::new(), work_limit }
    }

    /// Returns the flood that is a proof, or how the player might finish. A likely flood goes first, because its route is
    /// nearer to a real one, and because it tells whether the attempt is a near miss.
    pub async fn run(
        &mut self,
        effort: &mut Effort<'w>,
    ) -> Result<Result<Flood<'a, 'w>, Counterexample>, TooLarge> {
        if let Err(found) = self.settle(Rigour::Likely, effort).await? {
            return Ok(Err(found));
        }
        self.settle(Rigour::Certain, effort).await
    }

    /// Floods until the player gains nothing more, and returns the last flood. If he might finish, returns how.
    pub async fn settle(
        &mut self,
        rigour: Rigour,
        effort: &mut Effort<'w>,
    ) -> Result<Result<Flood<'a, 'w>, Counterexample>, TooLarge> {
        loop {
            let mut flood =
                Flood::run(self.model, &mut self.cells, (rigour, &self.assumed), self.work_limit, effort)
                    .await?;
            let is_settled = flood.gains.is_empty();
            self.gains.append(&mut flood.gains);
            if let Some(route) = flood.finish {
                return Ok(Err(Counterexample { rigour, route, gains: std::mem::take(&mut self.gains) }));
            } else if is_settled {
                return Ok(Ok(flood));
            }
            self.assumed = flood.may;
            let is_gone = |routine: usize| {
                let guard = self.model.routines[routine].guard;
                self.assumed.contains(Fact::Down(guard)) || self.assumed.contains(Fact::Lured(guard))
            };
            self.cells.forget_surveys_of(is_gone);
        }
    }
}
