//! All the ground that the player can reach unseen, whether or not he could finish the level from there.

use ghostrun_world::Level;
use ghostrun_world::geometry::{Segment, Vec2};
use ghostrun_world::model::{Fact, World};

use super::actions::most_takedowns_while_roaming;
use super::atlas::TooFine;
use super::clock::Clock;
use super::flood::{Reach, Until};
use super::{PICTURE_GRAIN, Prover, beatable_guards};
use crate::effort::run_while;

/// Convex shapes that hold all that the player can reach unseen within any time limit: the smallest set that is
/// found while `may_go_on`, or else `known`, which is another such set if there is one.
pub fn reachable_ground(
    level: &Level,
    known: Option<Vec<Vec<Vec2>>>,
    may_go_on: impl FnMut() -> bool,
) -> Option<Vec<Vec<Vec2>>> {
    let (world, mut smallest) = (World::of(level), known);
    let task = async {
        let mut prover = Prover::new(world).await;
        prover.atlas.grain = PICTURE_GRAIN * world.bounds().size().length();
        for clock in Clock::all(world, prover.atlas.grain) {
            let Ok(reach) = prover.roam(&Clock { must_finish: false, ..clock }).await else { return };
            let ground = prover.atlas.outlines(&reach.cells);
            if !reach.is_partial && smallest.as_ref().is_none_or(|it| area(&ground) < area(it)) {
                smallest = Some(ground);
            }
            if !reach.has_goal && world.rules().time_limit.is_none() {
                return;
            }
        }
    };
    run_while(task, may_go_on);
    smallest
}

impl Prover<'_> {
    /// Each round removes every guard in reach, so the nth take-down of any plan is made by the nth round.
    async fn roam(&mut self, clock: &Clock) -> Result<Reach, TooFine> {
        let mut gone = self.gone_at_first(&beatable_guards(self.world));
        let mut rounds_left = most_takedowns_while_roaming(self.world);
        loop {
            let reach = self.spread(clock, &mut gone, Until::Done).await?;
            if rounds_left == 0 || reach.is_partial || reach.prey.count() == 0 {
                return Ok(reach);
            }
            // A player who cannot get rid of a body can still walk about with it.
            let is_stuck = self.disposable(clock, &gone, &reach).await?.is_empty();
            rounds_left = if is_stuck { 0 } else { rounds_left - 1 };
            reach.prey.iter().for_each(|guard| gone.insert(Fact::Down(guard)));
        }
    }
}

fn area(shapes: &[Vec<Vec2>]) -> f64 {
    let triangles = shapes.iter().flat_map(|shape| shape.windows(2).map(|side| (shape[0], side)));
    triangles.map(|(apex, side)| Segment::new(side[0], side[1]).side(apex).abs() / 2.0).sum()
}
