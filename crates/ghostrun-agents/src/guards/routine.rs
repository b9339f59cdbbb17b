//! Undisturbed guards, who follow the timelines that the solver reasons about.

use std::ops::ControlFlow::Break;

use ghostrun_world::geometry::{BoxTree, Span, Vec2};
use ghostrun_world::level::{Effect, Watcher, World};
use ghostrun_world::patrol::Leg;
use serde::{Deserialize, Serialize};

use super::Guards;
use crate::GuardState;
use crate::simulation::stage::Stage;

pub struct Routines {
    /// For those to whom a distraction or a trigger has given another.
    scripted: Vec<Option<Box<Watcher>>>,
    /// The leg that each was last on.
    legs: Vec<Option<Leg>>,
    spare: Vec<Leg>,
}

/// A guard took up his script in a device at this time of his routine.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Script {
    pub guard: usize,
    pub device: usize,
    time: f64,
}

impl Routines {
    pub fn new(world: &World) -> Self {
        let (scripted, legs) = world.guards.iter().map(|_| (None, None)).unzip();
        let longest = world.guards.iter().map(|it| it.timeline.cycle().len()).max().unwrap_or(0);
        Self { scripted, legs, spare: Vec::with_capacity(4 * longest) }
    }

    pub fn watcher<'a>(&'a self, world: &'a World, guard: usize) -> &'a Watcher {
        self.scripted[guard].as_deref().unwrap_or(&world.guards[guard])
    }

    pub fn calm_state(&self, world: &World, guard: usize) -> GuardState {
        if self.watcher(world, guard).keeps_his_post() { GuardState::Idle } else { GuardState::Patrol }
    }

    pub fn beats(&self, world: &World) -> BoxTree<usize> {
        BoxTree::new((0..world.def.guards.len()).map(|guard| (self.watcher(world, guard).beat, guard)))
    }

    /// `None` if the time is too far off to work out.
    #[inline]
    pub fn pose(&mut self, world: &World, guard: usize, time: f64) -> Option<(Vec2, f64)> {
        let known = &mut self.legs[guard];
        if known.as_ref().is_none_or(|leg| time <= leg.time.from + time * 1e-12 || time > leg.time.to) {
            let timeline = &self.scripted[guard].as_deref().unwrap_or(&world.guards[guard]).timeline;
            *known =
                timeline.visit_legs_reusing(&mut self.spare, Span::instant(time), |it| Break(*it)).ok()?;
        }
        known.as_ref().map(|it| it.pose(time))
    }

    fn take_up(&mut self, world: &World, Script { guard, device, time }: Script) {
        let Effect::Lure { scripts, for_good, .. } = &world.devices[device].effect else { return };
        let Some((_, steps)) = scripts.iter().find(|it| it.0 == guard) else { return };
        if let Ok(Some(next)) =
            self.watcher(world, guard).scripted(world, Span::instant(time), steps, *for_good)
        {
            (self.scripted[guard], self.legs[guard]) = (Some(Box::new(next)), None);
        }
    }
}

impl Guards {
    pub(super) fn follow_routines(&mut self, stage: &Stage) {
        let (world, now) = (stage.world(), self.memory.now);
        for (guard, mind) in self.memory.minds.iter_mut().enumerate().filter(|it| it.1.is_on_his_routine()) {
            let pose = self.routines.pose(world, guard, mind.routine_time(now));
            (mind.at, mind.heading) = pose.unwrap_or((mind.at, mind.heading));
        }
    }

    /// Each guard with a script in `device` does it: now, or if he is away when he is back.
    pub fn run_scripts(&mut self, stage: &Stage, device: usize) {
        let world = stage.world();
        let Effect::Lure { scripts, .. } = &world.devices[device].effect else { return };
        for &(guard, _) in scripts {
            let script =
                Script { guard, device, time: self.memory.minds[guard].routine_time(self.memory.now) };
            self.routines.take_up(world, script);
            self.memory.scripts.push(script);
            if self.memory.minds[guard].is_on_his_routine() {
                self.memory.set_state(guard, self.routines.calm_state(world, guard));
            }
        }
        self.beats = self.routines.beats(world);
    }

    /// After a restore.
    pub fn recall_scripts(&mut self, stage: &Stage) {
        self.memory.scripts.iter().for_each(|&it| self.routines.take_up(stage.world(), it));
        self.beats = self.routines.beats(stage.world());
    }
}
