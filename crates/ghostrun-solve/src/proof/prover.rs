//! Step 7 of the proof: repeats the flood, each time assuming all that the player might have done in the last one.

use ghostrun_world::Bodies;
use ghostrun_world::ids::{IdSet, SensorId};
use ghostrun_world::model::{Fact, Facts, Site, World};

use super::Proof;
use super::actions::{max_takedowns, max_takedowns_while_roaming, may_fight};
use super::cell_map::{CellMap, TooLarge};
use super::clock::Clock;
use super::flood::{Reached, StopAt, flood};
use super::reasons::reason;
use crate::effort::Effort;
use crate::tuning;

/// Runs floods, and decides what each may assume. Its cells carry over from one flood to the next.
pub struct Prover<'w> {
    pub world: &'w World,
    pub cell_map: CellMap<'w>,
    effort: Effort<'w>,
}

impl<'w> Prover<'w> {
    pub async fn new(world: &'w World) -> Self {
        let mut effort = Effort::new(world);
        Self { world, cell_map: CellMap::new(world, &mut effort).await, effort }
    }

    /// Tries each clock, with partly seen cells cut down to this `share` of the level's diagonal. Like the methods
    /// below, it returns `Ok(None)` if it finds no proof.
    pub async fn prove_at_resolution(&mut self, share: f64) -> Result<Option<Proof>, TooLarge> {
        self.cell_map.resolution = share * self.world.bounds().size().length();
        for clock in Clock::all(self.world, self.cell_map.resolution) {
            if let Some(proof) = self.prove_with_clock(&clock).await? {
                return Ok(Some(proof));
            }
        }
        Ok(None)
    }

    /// Looks for a proof with one clock.
    ///
    /// Every guard whom the player could beat in a fight is assumed to be down from the start. If that gives no
    /// proof, the guards to whom he could never get a clear line are put back, and it tries again.
    async fn prove_with_clock(&mut self, clock: &Clock) -> Result<Option<Proof>, TooLarge> {
        let mut opponents = beatable_guards(self.world);
        loop {
            let proof = self.prove_without(clock, &opponents).await?;
            if proof.is_some() || opponents.count() == 0 {
                return Ok(proof);
            }
            let in_line = self.opponents_in_line(clock, &opponents).await?;
            if in_line == opponents {
                return Ok(None);
            }
            opponents = in_line;
        }
    }

    /// The facts that are assumed before any flood: the `opponents` are down, and so is every guard whom a noisemaker
    /// could lure.
    pub fn assumed_at_first(&self, opponents: &IdSet<SensorId>) -> Facts {
        let is_removed =
            |&guard: &SensorId| opponents.contains(guard) || self.world.may_lure_by_a_throw(guard);
        self.world.sensors().ids().filter(is_removed).map(Fact::Down).collect()
    }

    /// Those of the `opponents` who could be fought from some cell that the player reaches if they are all down.
    async fn opponents_in_line(
        &mut self,
        clock: &Clock,
        opponents: &IdSet<SensorId>,
    ) -> Result<IdSet<SensorId>, TooLarge> {
        let mut assumed = self.assumed_at_first(opponents);
        let reach = loop {
            let reach = self.flood_with_devices(clock, &mut assumed, StopAt::FixedPoint).await?;
            let count_before = assumed.count();
            reach.victims_in_reach.iter().for_each(|guard| assumed.insert(Fact::Down(guard)));
            if assumed.count() == count_before {
                break reach;
            }
        };
        let mut in_line = IdSet::default();
        for guard in opponents.iter() {
            let mut is_in_line = reach.gave_up;
            for &cell in &reach.cells {
                is_in_line = is_in_line
                    || may_fight(
                        self.world,
                        &self.cell_map.plot(cell),
                        guard,
                        &assumed,
                        &mut self.effort.visibility.work,
                    );
                self.effort.spend_and_yield(1).await;
            }
            if is_in_line {
                in_line.insert(guard);
            }
        }
        Ok(in_line)
    }

    /// Looks for a proof with the `opponents` down from the start.
    ///
    /// It floods, assumes that the guards within reach are down, and floods again, until no more come within reach.
    /// If the level limits the number of take-downs, removing them all would give too much away. It then branches,
    /// with one case for each guard who might be next, and the goal must be out of reach in every case.
    async fn prove_without(
        &mut self,
        clock: &Clock,
        opponents: &IdSet<SensorId>,
    ) -> Result<Option<Proof>, TooLarge> {
        let world = self.world;
        let limit = max_takedowns(self.world);
        let guards = || world.sensors().ids();
        // Each case is the facts that are assumed, and the number of take-downs that they have used.
        let mut cases = vec![(self.assumed_at_first(opponents), 0)];
        let mut ground = Some(Vec::new());
        let mut proof = None::<Proof>;
        let mut ever_down = IdSet::default();
        let mut next = 0;
        while let Some((mut assumed, mut takedowns)) = cases.get(next).cloned() {
            next += 1;
            let (reach, victims) = loop {
                let reach = self.flood_with_devices(clock, &mut assumed, StopAt::Goal).await?;
                if reach.has_goal && first_unmet(world, &assumed).is_none() {
                    return Ok(None);
                }
                let victims = if takedowns < limit {
                    self.removable_guards(clock, &assumed, &reach).await?
                } else {
                    Vec::new()
                };
                let guards_up = guards()
                    .filter(|&guard| world.sensor(guard).is_vulnerable() && !assumed.down().contains(guard))
                    .count();
                // Stop if nobody else can be removed, or if the limit forces a choice between the victims.
                if victims.is_empty() || victims.len() > 1 && limit - takedowns < guards_up {
                    break (reach, victims);
                }
                takedowns += victims.len();
                victims.into_iter().for_each(|guard| assumed.insert(Fact::Down(guard)));
            };
            // The flood has not followed a player who carries a body that he cannot hide. If there could be such a
            // player, its cells are not all that he can reach.
            let is_whole = !reach.is_partial
                && (takedowns >= max_takedowns_while_roaming(world)
                    || victims.len() == reach.victims_in_reach.count());
            ground = ground.filter(|_| is_whole);
            if let Some(ground) = &mut ground {
                ground.extend(self.cell_map.outlines(&reach.cells));
            }
            for case in victims
                .into_iter()
                .map(|guard| (assumed.iter().chain([Fact::Down(guard)]).collect(), takedowns + 1))
            {
                if !cases.contains(&case) {
                    cases.push(case);
                }
            }
            if cases.len() > tuning::PROOF_MAX_CASES {
                return Ok(None);
            }
            let is_at_the_limit = takedowns >= limit && reach.victims_in_reach.count() > 0;
            let reason = reason(
                world,
                clock,
                &reach,
                first_unmet(world, &assumed),
                (is_at_the_limit || cases.len() > 1).then_some(limit),
            );
            proof.get_or_insert_with(|| reason.into());
            ever_down.extend(assumed.down().iter());
        }
        Ok(proof.map(|proof| Proof { ground, within_reach: Some(ever_down), ..proof }))
    }

    /// Floods again and again until no more devices come within reach. What each device brings about is added to
    /// `assumed`, and so holds from the start.
    pub async fn flood_with_devices(
        &mut self,
        clock: &Clock,
        assumed: &mut Facts,
        stop_at: StopAt,
    ) -> Result<Reached, TooLarge> {
        let world = self.world;
        loop {
            // Reaching the goal is not enough while a required fact is missing, so the flood must not stop there.
            let stop_at = if stop_at == StopAt::Goal && first_unmet(world, assumed).is_some() {
                StopAt::FixedPoint
            } else {
                stop_at
            };
            let reach = flood(world, &mut self.cell_map, clock, assumed, stop_at, &mut self.effort).await?;
            let count_before = assumed.count();
            for device in world.devices().iter() {
                let is_in_reach = match device.site {
                    Site::Guard(guard) => assumed.down().contains(guard) && can_fall(world, guard),
                    _ => reach.devices.contains(device.id),
                };
                if is_in_reach
                    && !assumed.contains(device.fact())
                    && device.key.is_none_or(|key| assumed.used().contains(key))
                {
                    let lured = world
                        .sensors()
                        .ids()
                        .filter(|&guard| device.may_lure(guard, world.sensor(guard).traits.hears));
                    // A guard who could be lured might be anywhere, so he counts as down.
                    let granted = device.grants.iter().copied();
                    for fact in granted.chain(lured.map(Fact::Down)).chain([device.fact()]) {
                        assumed.insert(fact);
                    }
                }
            }
            if assumed.count() == count_before
                || stop_at == StopAt::Goal && reach.has_goal
                || stop_at == StopAt::HidingSpot && reach.has_hiding_spot
            {
                return Ok(reach);
            }
        }
    }

    /// The guards within reach whose take-down a plan could go on from. If bodies must go in hiding spots, the player
    /// must be able to reach one with that guard gone, or else be able to shoot him.
    pub async fn removable_guards(
        &mut self,
        clock: &Clock,
        assumed: &Facts,
        reach: &Reached,
    ) -> Result<Vec<SensorId>, TooLarge> {
        let mut victims = Vec::new();
        for guard in reach.victims_in_reach.iter() {
            let mut with_guard_down = assumed.iter().chain([Fact::Down(guard)]).collect();
            if self.world.rules().bodies != Bodies::HidingSpots
                || reach.has_hiding_spot
                || self.world.sensor(guard).traits.shot_range > 0.0
                || self
                    .flood_with_devices(clock, &mut with_guard_down, StopAt::HidingSpot)
                    .await?
                    .has_hiding_spot
            {
                victims.push(guard);
            }
        }
        Ok(victims)
    }
}

/// The guards whom the player could beat in a fight, one to one and from full health.
pub fn beatable_guards(world: &World) -> IdSet<SensorId> {
    world
        .sensors()
        .ids()
        .filter(|&guard| world.sensor(guard).traits.can_be_beaten(world.rules().max_detection))
        .collect()
}

/// The first fact that the level requires and that is not among those `assumed`.
fn first_unmet(world: &World, assumed: &Facts) -> Option<Fact> {
    world.required_facts().find(|&fact| !assumed.contains(fact))
}

/// Whether a take-down or a fight can bring `guard` down.
fn can_fall(world: &World, guard: SensorId) -> bool {
    world.sensor(guard).is_vulnerable()
        || world.sensor(guard).traits.can_be_beaten(world.rules().max_detection)
}
