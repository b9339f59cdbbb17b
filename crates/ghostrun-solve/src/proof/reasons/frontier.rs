//! Finds what lies between the ground that a flood reached and a destination.
//!
//! It walks back from the destination through the cells that were not reached, as if every door were open and every
//! guard gone. Each way to the destination crosses one of the borders at which that walk meets the reached ground.

use std::collections::VecDeque;

use ghostrun_certificate::format::ClaimKind;
use ghostrun_world::geometry::{BoxTree, Rect, Segment, Vec2};
use ghostrun_world::ids::{DeviceId, SensorId};
use ghostrun_world::model::{Fact, Facts};
use ghostrun_world::visibility::ConvexArea;

use super::case::{Case, Ground, facts_of_any};
use crate::proof::actions::{may_reach, may_use};
use crate::proof::layer::Layer;
use crate::proof::partition::CellId;

/// Somewhere that the player must get to.
#[derive(Clone, Copy, PartialEq)]
pub enum Destination {
    Exit,
    Device(DeviceId),
    /// The places from which this guard is near enough to be taken down.
    Guard(SensorId),
}

/// What closes the ways to a destination. Each list starts with what is nearest to it.
#[derive(Default)]
pub struct Frontier {
    pub doors: Vec<DeviceId>,
    pub guards: Vec<SensorId>,
    /// Whether the player is too slow somewhere: for a guard who looks away, for a meter or for the time limit.
    pub is_a_race: bool,
    /// Whether he is too slow somewhere that no guard watches, which only the time limit explains.
    pub is_late: bool,
    /// Whether a guard always hears the floor that some way crosses.
    pub is_noisy: bool,
    /// The borders at which guards stop the player, each with a point beyond it.
    pub borders: Vec<(Segment, Vec2)>,
    /// For each cell, whether it lies on the destination's side.
    pub is_beyond: Vec<bool>,
}

/// Tells on which side of a frontier a point lies.
pub struct Sides(BoxTree<(CellId, Side)>);

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Reached,
    Beyond,
}

impl Sides {
    /// Covers the points of `area`.
    pub fn new(case: &Case<'_, '_>, ground: &Ground<'_>, frontier: &Frontier, area: Rect) -> Self {
        let beyond = (0..frontier.is_beyond.len()).filter(|&cell| frontier.is_beyond[cell]);
        let cells =
            ground.keys().map(|&cell| (cell, Side::Reached)).chain(beyond.map(|it| (it, Side::Beyond)));
        Self(BoxTree::new(cells.map(|it| (case.extent(it.0), it)).filter(|it| it.0.overlaps(&area))))
    }

    pub fn of(&self, case: &Case<'_, '_>, at: Vec2) -> Option<Side> {
        self.0.near(Rect::around(at, 0.0)).find(|(cell, _)| case.holds(*cell, at)).map(|&(_, side)| side)
    }
}

fn add_new<T: PartialEq>(list: &mut Vec<T>, items: impl IntoIterator<Item = T>) {
    for item in items {
        if !list.contains(&item) {
            list.push(item);
        }
    }
}

impl Case<'_, '_> {
    /// The cells from which the player might be at `destination`, if he opens no more doors than the flood did.
    pub fn cells_at(&self, destination: Destination) -> Vec<CellId> {
        let world = self.world;
        let may = facts_of_any(&self.layers);
        let is_there = |&cell: &CellId| {
            let plot = self.cells.plot(cell);
            match destination {
                Destination::Exit => (world.exits().iter())
                    .any(|&exit| may_reach(world, &plot, exit, Segment::point(exit.at), &may, &mut 0)),
                Destination::Device(device) => may_use(world, &plot, world.device(device), &may, &mut 0),
                Destination::Guard(guard) => {
                    let routine = &self.model.routines[self.model.routine_of(guard, &self.model.clocks[0])];
                    let reach = world.sensor(guard).traits.longest_reach();
                    plot.surroundings(reach).overlaps(&routine.path)
                        && routine.legs.iter().any(|leg| plot.comes_within(leg.path, reach))
                }
            }
        };
        (0..self.cells.partition().len()).filter(is_there).collect()
    }

    /// What keeps a player who is on `ground` from `destination`.
    pub fn frontier(&mut self, ground: &Ground<'_>, destination: Destination) -> Frontier {
        let (world, partition) = (self.world, self.cells.partition());
        let doors = world.devices().doors().map(|door| door.fact());
        let all: Facts = doors.chain(world.sensors().ids().map(Fact::Down)).collect();
        let mut frontier = Frontier { is_beyond: vec![false; partition.len()], ..Frontier::default() };
        let mut queue = VecDeque::from(self.cells_at(destination));
        let mut passages: Vec<_> = world.devices().passages().collect();
        while let Some(cell) = queue.pop_front() {
            if let Some(layers) = ground.get(&cell) {
                // The player gets into this cell, but not to the right part of it in time. A guard may be safe from
                // him in other ways.
                if !matches!(destination, Destination::Guard(_)) {
                    self.blame_watchers(&mut frontier, &[cell], layers);
                }
                continue;
            } else if std::mem::replace(&mut frontier.is_beyond[cell], true) {
                continue;
            }
            for (_, border, other) in (0..).map_while(|index| partition.neighbour(cell, index)) {
                if frontier.is_beyond[other] || !self.is_open(border, &all) {
                    continue;
                }
                match ground.get(&other) {
                    Some(layers) => self.blame(&mut frontier, border, [cell, other], layers),
                    None => queue.push_back(other),
                }
            }
            for (passage, ..) in passages.extract_if(.., |(_, [_, to], _)| self.holds(cell, *to)) {
                let entrances = self.cells_at(Destination::Device(passage.id));
                if let Some(layers) = entrances.iter().find_map(|entrance| ground.get(entrance)) {
                    self.blame_watchers(&mut frontier, &[cell], layers);
                } else {
                    queue.extend(entrances);
                }
            }
        }
        // Only the time limit can keep the flood from entering even the start's cell.
        frontier.is_a_race |= ground.is_empty();
        if frontier.is_a_race {
            // A guard whom the player passed earlier may be what makes him late.
            for (&cell, layers) in ground {
                let watchers = self.watchers(cell, layers).map(|it| it.0);
                add_new(
                    &mut frontier.guards,
                    watchers.filter(|&it| self.model.abstraction.followed.contains(it)),
                );
            }
        }
        frontier
    }

    fn is_open(&mut self, border: Segment, may: &Facts) -> bool {
        !self.barriers.open_parts(border, may, &mut self.effort).is_empty()
    }

    /// Adds what stops a player in `layers` at `border`. `cells` are the one beyond it and the one that he is in.
    fn blame(&mut self, frontier: &mut Frontier, border: Segment, cells: [CellId; 2], layers: &[&Layer]) {
        let world = self.world;
        let may = facts_of_any(layers);
        let placed = border.shifted(ConvexArea::origin(world));
        if self.is_open(border, &may) {
            frontier.borders.push((placed, self.middle(cells[0])));
            return self.blame_watchers(frontier, &cells, layers);
        }
        let around = placed.extent().grown(world.terrain().door_clearance() + world.epsilon());
        let doors = world.terrain().doors().areas_near(around).map(|(door, _)| door);
        let shut: Vec<_> = doors.filter(|&door| !may.used().contains(door)).collect();
        if shut.is_empty() {
            let without = |guard| may.iter().chain([Fact::Down(guard)]).collect::<Facts>();
            let listeners = world.sensors().ids().filter(|&guard| self.is_open(border, &without(guard)));
            add_new(&mut frontier.guards, listeners);
            frontier.is_noisy = true;
        }
        add_new(&mut frontier.doors, shut);
    }

    /// Adds the guard who shuts the first of `cells` for good, or else all those who watch any of them.
    fn blame_watchers(&self, frontier: &mut Frontier, cells: &[CellId], layers: &[&Layer]) {
        let stays = |guard| layers.iter().all(|layer| layer.is_on_watch(guard));
        let sentries = self.watchers(cells[0], layers).filter(|it| it.1).map(|it| it.0);
        if let Some(sentry) = sentries.min_by_key(|&guard| (!stays(guard), !frontier.guards.contains(&guard)))
        {
            return add_new(&mut frontier.guards, [sentry]);
        }
        frontier.is_a_race = true;
        frontier.is_late |= cells.iter().all(|&cell| self.watchers(cell, layers).next().is_none());
        add_new(
            &mut frontier.guards,
            cells.iter().flat_map(|&cell| self.watchers(cell, layers)).map(|it| it.0),
        );
    }

    /// The guards who sense all of `cell` at some time in one of `layers`, each with whether he always notices a player
    /// there at once.
    fn watchers(&self, cell: CellId, layers: &[&Layer]) -> impl Iterator<Item = (SensorId, bool)> {
        let sightings = self.cells.known_survey(cell).into_iter().flat_map(|survey| &survey.sightings);
        let watchers = sightings.map(|sighting| {
            let routine = &self.model.routines[sighting.routine];
            (routine.guard, sighting.kind == ClaimKind::Notices && routine.is_always(&sighting.times))
        });
        watchers.filter(move |&(guard, _)| layers.iter().any(|layer| layer.is_on_watch(guard)))
    }
}
