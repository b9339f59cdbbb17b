//! Finds the blocked passage of a level in which no search can start.
//!
//! If sentries who cannot be removed cut the roadmap in two, every search fails before its first step, and so reports
//! no advance. The survey takes the shortest walk to the goal that ignores them, and finds the last place on it that
//! the player could come to.

use ghostrun_world::model::{Fact, Facts, World};

use super::advance::{Advance, Aim, way_down};
use super::notes::Notes;
use crate::effort::Effort;
use crate::heuristic::{DistanceField, Hazards, goal_nodes};
use crate::roadmap::Roadmap;
use crate::tuning::Round;

/// Offers `notes` an advance that stays at the start, and whose way ahead begins where sentries cut the goal off. It
/// offers nothing if they do not.
pub async fn survey(world: &World, notes: &Notes) {
    let effort = &mut Effort::new(world);
    let Some(resolution) = Round::all(world).next().map(|round| round.resolution()) else { return };
    effort.visibility.set_slack(resolution.slack);
    let Some(roadmap) = &mut Roadmap::dense(world, resolution, None, effort).await else { return };
    let hazards = &mut Hazards::new(world);
    let may_go = |&barrier: &Fact| {
        barrier.down().is_none_or(|guard| {
            world.sensor(guard).is_vulnerable()
                || world.devices().can_turn_off(guard)
                || world.may_be_lured(guard)
        })
    };
    let removable: Facts = hazards.barriers().filter(may_go).collect();
    let mut to_goal =
        DistanceField::new(goal_nodes(world, roadmap, effort).await, Facts::from_iter(hazards.barriers()));
    let mut from_start = DistanceField::new([roadmap.start], removable);
    let way = way_down(&mut to_goal, roadmap.start, roadmap, hazards, effort).await;
    let mut last_reached = 0;
    for (index, &node) in way.iter().enumerate() {
        if from_start.distance(node, roadmap, hazards, effort).await.is_finite() {
            last_reached = index;
        }
    }
    if last_reached + 1 < way.len() {
        let ahead = way[last_reached..].iter().map(|&node| roadmap.at(node)).collect();
        notes.offer(None, Advance { aim: Aim::Goal, ahead, ..Advance::none(world) });
    }
}
