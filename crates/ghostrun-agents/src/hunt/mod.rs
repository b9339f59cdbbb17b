//! A group of guards who follow one lead together, and how tasks are shared among them.
//!
//! A hunt knows where its members are and what they have perceived. It never knows where the intruder is. It has two
//! phases.
//!
//! 1. **Closing in.** The nearest guard, the *point man*, goes to check the lead. The others flank it, or wait at the
//!    entrances of its room (`approach`).
//! 2. **Searching.** When the lead has come to nothing, the guards rule out the places where the intruder could be
//!    (`guesses`, `viewpoint`), and some may cover the room's exits. `bryce` is a simpler method for this phase.

mod approach;
mod bryce;
mod context;
mod guesses;
mod lead;
mod member;
mod viewpoint;

use ghostrun_world::geometry::Vec2;
use ghostrun_world::ids::SensorId;
use serde::{Deserialize, Serialize};

pub use context::HuntContext;
pub use lead::{Lead, Urgency};

use crate::{Duty, Hunting, Tuning};
use guesses::Guesses;
use member::{Member, Task};

/// The seconds between two tests of which guesses the members see.
const GLANCE_INTERVAL: f64 = 0.1;

/// Nobody covers an exit unless that leaves at least this many guards to search.
const MIN_SEARCHERS: usize = 2;

/// The guards who follow one lead, and how far they have got.
#[derive(Serialize, Deserialize)]
pub struct Hunt {
    pub lead: Lead,
    pub members: Vec<Member>,
    /// When the search around the lead began. It is `None` while the guards close in.
    #[serde(rename = "checked_at")]
    pub search_began: Option<f64>,
    /// Where the lead was when the present tasks were given.
    tasked_for: Vec2,
    /// The guard who was nearest to the lead then, and who checks it.
    point_man: Option<SensorId>,
    /// Whether the wait for backup is over.
    has_waited: bool,
    guesses: Guesses,
    /// When the guesses were last tested against what the members see.
    glanced_at: f64,
    /// For Bryce's method: the hiding places that are left to visit. It is `None` until they have been chosen.
    #[serde(rename = "places")]
    hiding_places: Option<Vec<Vec2>>,
}

impl Hunt {
    pub fn new(lead: Lead) -> Self {
        Self {
            lead,
            members: Vec::new(),
            search_began: None,
            tasked_for: lead.at,
            point_man: None,
            has_waited: false,
            guesses: Guesses::default(),
            glanced_at: lead.time,
            hiding_places: None,
        }
    }

    pub fn has_member(&self, guard: SensorId) -> bool {
        self.members.iter().any(|member| member.guard == guard)
    }

    /// Adds `guard`, who is at `at`, unless he is a member already.
    pub fn join(&mut self, guard: SensorId, at: Vec2) {
        if !self.has_member(guard) {
            self.members.push(Member::new(guard, at));
        }
    }

    /// Removes `guard`. If he was to check the lead, all the tasks are given out again.
    pub fn leave(&mut self, guard: SensorId) {
        self.members.retain(|member| member.guard != guard);
        if self.point_man.take_if(|point_man| *point_man == guard).is_some() && self.search_began.is_none() {
            self.members.iter_mut().for_each(|member| member.task = None);
        }
        self.guesses.release_claims(guard);
    }

    /// Switches to a newer lead, and closes in on it. Guards who are already closing in keep their tasks if the new
    /// lead is no more urgent, and is within `tolerance` of the one that the tasks were given for.
    pub fn follow(&mut self, lead: Lead, tolerance: f64) {
        if self.search_began.is_some()
            || lead.urgency > self.lead.urgency
            || lead.at.distance(self.tasked_for) > tolerance
        {
            self.tasked_for = lead.at;
            self.point_man = None;
            self.has_waited = false;
            for member in &mut self.members {
                member.task = None;
                member.has_flanked = false;
            }
        }
        self.members.iter_mut().for_each(|member| member.gaze = None);
        self.lead = lead;
        self.search_began = None;
        self.hiding_places = None;
        self.guesses = Guesses::default();
    }

    /// Starts the second phase, because the lead has come to nothing.
    pub fn begin_search(&mut self, now: f64) {
        if self.search_began.is_none() {
            self.search_began = Some(now);
            for member in &mut self.members {
                member.task.take_if(|task| task.checks_the_lead());
            }
        }
    }

    /// Whether the hunt has no members, has nowhere left to look, or has run out of time.
    pub fn is_over(&self, tuning: &Tuning, now: f64) -> bool {
        let has_nowhere_left = match tuning.hunting {
            Hunting::Guesses => self.guesses.are_exhausted(),
            Hunting::Bryce => self.hiding_places.as_ref().is_some_and(Vec::is_empty),
            Hunting::NoiseOnly => true,
        };
        let is_done = has_nowhere_left && self.members.iter().all(|member| member.task.is_none());
        self.members.is_empty()
            || self.search_began.is_some_and(|began| is_done || now - began >= tuning.hunt_time)
    }

    /// Ends the tasks that are done, gives new ones and rules out guesses, as far as the work budget allows.
    pub fn update(&mut self, context: &mut HuntContext<'_>) {
        self.end_gathering(context);
        self.end_tasks(context);
        for index in 0..self.members.len() {
            if !self.members[index].is_busy && self.members[index].task.is_none() && context.has_work_left() {
                self.guesses.release_claims(self.members[index].guard);
                self.members[index].task = self.choose_task(index, context);
            }
        }
        // While the lead keeps being renewed the intruder is in sight, and there is nothing to guess.
        let is_lead_fresh = context.now - self.lead.time < 2.0 * GLANCE_INTERVAL;
        let is_glance_due = context.now - self.glanced_at >= GLANCE_INTERVAL * (1.0 - 1e-6) && !is_lead_fresh;
        if context.env.tuning.hunting == Hunting::Guesses && is_glance_due && context.has_work_left() {
            self.glanced_at = context.now;
            self.guesses.replenish(self.lead, context);
            for member in &mut self.members {
                member.gaze = self.guesses.rule_out_seen(member, context);
            }
        }
    }

    /// Whether the guards wait for each other. Nobody goes up to a body before the others are in place.
    fn is_gathering(&self) -> bool {
        self.lead.urgency == Urgency::Body
            && self.members.len() > 1
            && !self.has_waited
            && self.search_began.is_none()
    }

    /// Ends the wait for backup once every guard is in place, or the point man has waited long enough.
    fn end_gathering(&mut self, context: &HuntContext<'_>) {
        if !self.is_gathering() || self.members.iter().all(|member| member.task.is_none()) {
            return;
        }
        let has_waited_enough = |member: &Member| {
            Some(member.guard) == self.point_man
                && member.has_stood_for(context.env.tuning.backup_time, context.now)
        };
        if self.members.iter().all(|member| member.has_stood_for(0.0, context.now))
            || self.members.iter().any(has_waited_enough)
        {
            self.has_waited = true;
            for member in &mut self.members {
                member.task = None;
                member.has_flanked = true;
            }
        }
    }

    fn end_tasks(&mut self, context: &mut HuntContext<'_>) {
        let (tuning, now) = (&context.env.tuning, context.now);
        let has_checked_the_lead = |member: &Member| {
            member.task.as_ref().is_some_and(Task::checks_the_lead)
                && member.has_stood_for(tuning.look_time, now)
        };
        if self.members.iter().any(has_checked_the_lead) {
            self.begin_search(now);
        }
        let is_gathering = self.is_gathering();
        for member in &mut self.members {
            let is_done = match member.duty() {
                _ if member.task.as_ref().is_some_and(|task| task.is_for_guesses) => {
                    // What the guard has not seen after a full turn, he cannot see from there.
                    if member.has_stood_for(360.0 / tuning.turn_speed + 2.0 * GLANCE_INTERVAL, now) {
                        self.guesses.discard_claimed(member.guard);
                    }
                    !self.guesses.has_claim(member.guard)
                }
                // A flanker who can already see where the intruder was noticed need not go any farther round.
                Some(Duty::Flank)
                    if self.lead.urgency == Urgency::Contact
                        && context.would_sense(member.guard, member.at, self.lead.at) =>
                {
                    true
                }
                Some(Duty::Flank) => !is_gathering && member.has_stood_for(0.0, now),
                Some(Duty::Search) => member.has_stood_for(tuning.look_time, now),
                Some(Duty::WaitForBackup) => !is_gathering,
                Some(Duty::CoverExit) => !self.guesses.any_in_the_room(),
                _ => false,
            };
            if is_done {
                member.has_flanked |= member.duty() == Some(Duty::Flank);
                member.task = None;
            }
        }
    }

    /// The next task of the member at `index`, by the method of hunting and the phase.
    fn choose_task(&mut self, index: usize, context: &mut HuntContext<'_>) -> Option<Task> {
        match (context.env.tuning.hunting, self.search_began) {
            (Hunting::Guesses, None) => self.closing_in_task(index, context),
            (Hunting::Guesses, Some(_)) => self.cover_or_search_task(index, context),
            (Hunting::Bryce | Hunting::NoiseOnly, None) => {
                self.has_waited = true;
                if context.env.tuning.hunting == Hunting::Bryce && self.hiding_places.is_none() {
                    self.hiding_places =
                        Some(bryce::hiding_places(self.lead.at, &self.members[index], context));
                }
                Some(Task::new(Duty::Check, self.lead.at, None))
            }
            (Hunting::Bryce, Some(_)) => {
                let member = &self.members[index];
                let places = self
                    .hiding_places
                    .get_or_insert_with(|| bryce::hiding_places(self.lead.at, member, context));
                bryce::take_nearest(places, member.at, context)
                    .map(|place| Task::new(Duty::Search, place, None))
            }
            (Hunting::NoiseOnly, Some(_)) => None,
        }
    }

    fn closing_in_task(&mut self, index: usize, context: &mut HuntContext<'_>) -> Option<Task> {
        self.point_man =
            self.point_man.or_else(|| approach::nearest_member(self.lead.at, &self.members, context));
        let (member, lead) = (&self.members[index], self.lead);
        let is_point_man = self.point_man == Some(member.guard);
        let is_gathering = self.is_gathering();
        if member.has_flanked && !is_point_man && lead.urgency == Urgency::Hint {
            return self.cover_or_search_task(index, context);
        } else if member.has_flanked || is_point_man && !is_gathering {
            return Some(approach::check_task(lead.at, member, context));
        }
        // Where the other guards come in from. The point man takes the nearest entrance whatever they do.
        let has_a_part = |other: &&Member| {
            !is_point_man
                && other.guard != member.guard
                && (other.task.is_some() || Some(other.guard) == self.point_man)
        };
        let comes_from =
            |other: &Member| if other.duty() == Some(Duty::Check) { other.at } else { other.destination() };
        let others: Vec<_> = self.members.iter().filter(has_a_part).map(comes_from).collect();
        match approach::entrance_task(lead.at, member, &others, context) {
            task if task.duty == Duty::Flank || is_gathering => Some(task),
            // One guard is enough to walk up to a noise.
            _ if lead.urgency == Urgency::Hint => {
                self.members[index].has_flanked = true;
                self.search_task(index, context)
            }
            _ => Some(approach::check_task(lead.at, member, context)),
        }
    }

    fn cover_or_search_task(&mut self, index: usize, context: &mut HuntContext<'_>) -> Option<Task> {
        self.cover_task(index, context).or_else(|| self.search_task(index, context))
    }

    /// A task to watch an exit of the lead's room, if the intruder could still be inside and a guard can be spared.
    fn cover_task(&mut self, index: usize, context: &mut HuntContext<'_>) -> Option<Task> {
        let covering = self.members.iter().filter(|member| member.duty() == Some(Duty::CoverExit));
        let covered: Vec<_> = covering.map(Member::destination).collect();
        if self.members.len() - covered.len() <= MIN_SEARCHERS {
            return None;
        }
        self.guesses.replenish(self.lead, context);
        let exits = self.guesses.any_in_the_room().then(|| approach::exits(self.lead.at, context))?;
        // Only a guard who is at an exit already covers it. One who is farther off could be searching the room.
        let (at, max_distance) = (self.members[index].at, context.env.lengths.doorway_width);
        let free =
            exits.into_iter().filter(|exit| !covered.contains(exit) && exit.distance(at) <= max_distance);
        let exit = free.min_by_key(|exit| exit.distance(at).to_bits())?;
        Some(Task::new(Duty::CoverExit, exit, Some(self.lead.at)))
    }

    fn search_task(&mut self, index: usize, context: &mut HuntContext<'_>) -> Option<Task> {
        self.guesses.replenish(self.lead, context);
        let is_room_covered = self.members.iter().any(|member| member.duty() == Some(Duty::CoverExit));
        viewpoint::best_task(&mut self.guesses, &self.members[index], is_room_covered, context)
    }
}
