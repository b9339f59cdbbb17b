//! Guards who follow one lead together. A hunt knows where its members are and what they perceived, and nothing else.

mod approach;
mod bryce;
mod guesses;
mod thinking;
mod viewpoint;

use ghostrun_world::geometry::Vec2;
use ghostrun_world::ids::SensorId;
use serde::{Deserialize, Serialize};

pub use thinking::Thinking;

use crate::{Duty, Hunting};
use guesses::Guesses;

/// Seconds between two looks at the guesses.
const GLANCE: f64 = 0.1;

/// This many search before anyone covers an exit.
const SEARCHERS: usize = 2;

/// What was perceived.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Lead {
    pub at: Vec2,
    /// The way that he was seen to go, as a unit vector, or zero.
    pub heading: Vec2,
    pub time: f64,
    pub urgency: Urgency,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Urgency {
    /// A noise or a glimpse.
    Odd,
    /// A body.
    Grave,
    /// Someone was noticed.
    Hot,
}

#[derive(Serialize, Deserialize)]
pub struct Task {
    pub duty: Duty,
    /// Places to pass on the way, the next one last.
    pub stops: Vec<Vec2>,
    pub stand: Vec2,
    /// With none he looks all round.
    pub look_at: Option<Vec2>,
    pub arrived_at: Option<f64>,
    /// It is to see the guesses that he has claimed, and not the lead.
    pub is_for_guesses: bool,
}

impl Task {
    fn new(duty: Duty, stand: Vec2, look_at: Option<Vec2>) -> Self {
        Self { duty, stops: Vec::new(), stand, look_at, arrived_at: None, is_for_guesses: false }
    }

    pub fn is_a_check(&self) -> bool {
        matches!(self.duty, Duty::Check | Duty::Peer) && !self.is_for_guesses
    }

    fn has_stood_for(&self, time: f64, now: f64) -> bool {
        self.arrived_at.is_some_and(|it| now - it >= time)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Member {
    pub guard: SensorId,
    pub at: Vec2,
    pub heading: f64,
    /// He stares or chases, and takes no task.
    pub is_busy: bool,
    pub task: Option<Task>,
    /// A guess that he would see if he turned.
    pub gaze: Option<Vec2>,
    has_flanked: bool,
}

impl Member {
    pub fn duty(&self) -> Option<Duty> {
        self.task.as_ref().map(|it| it.duty)
    }

    /// Where he is, or is going.
    fn post(&self) -> Vec2 {
        self.task.as_ref().map_or(self.at, |it| it.stand)
    }
}

#[derive(Serialize, Deserialize)]
pub struct Hunt {
    pub lead: Lead,
    pub members: Vec<Member>,
    /// When the search around the lead began.
    pub checked_at: Option<f64>,
    /// Where the lead was when the tasks were given.
    tasked_for: Vec2,
    /// The guard who was nearest then.
    point_man: Option<SensorId>,
    has_waited: bool,
    guesses: Guesses,
    glanced_at: f64,
    /// Bryce's hiding places that are left, once they have been chosen.
    places: Option<Vec<Vec2>>,
}

impl Hunt {
    pub fn new(lead: Lead) -> Self {
        Self {
            lead,
            members: Vec::new(),
            checked_at: None,
            tasked_for: lead.at,
            point_man: None,
            has_waited: false,
            guesses: Guesses::default(),
            glanced_at: lead.time,
            places: None,
        }
    }

    pub fn member(&self, guard: SensorId) -> Option<&Member> {
        self.members.iter().find(|it| it.guard == guard)
    }

    pub fn join(&mut self, guard: SensorId, at: Vec2) {
        if self.member(guard).is_none() {
            self.members.push(Member {
                guard,
                at,
                heading: 0.0,
                is_busy: false,
                task: None,
                gaze: None,
                has_flanked: false,
            });
        }
    }

    pub fn leave(&mut self, guard: SensorId) {
        self.members.retain(|it| it.guard != guard);
        if self.point_man.take_if(|it| *it == guard).is_some() && self.checked_at.is_none() {
            self.members.iter_mut().for_each(|it| it.task = None);
        }
        self.guesses.release(guard);
    }

    /// Takes up a newer lead. The tasks stand if it is within `near` of the one that they are for.
    pub fn follow(&mut self, lead: Lead, near: f64) {
        if self.checked_at.is_some()
            || lead.urgency > self.lead.urgency
            || lead.at.distance(self.tasked_for) > near
        {
            (self.tasked_for, self.point_man, self.has_waited) = (lead.at, None, false);
            self.members.iter_mut().for_each(|it| (it.task, it.has_flanked) = (None, false));
        }
        self.members.iter_mut().for_each(|it| it.gaze = None);
        (self.lead, self.checked_at, self.places, self.guesses) = (lead, None, None, Guesses::default());
    }

    /// The lead has come to nothing, and the search around it begins.
    pub fn spread_out(&mut self, now: f64) {
        if self.checked_at.is_none() {
            self.checked_at = Some(now);
            self.members.iter_mut().for_each(|it| drop(it.task.take_if(|task| task.is_a_check())));
        }
    }

    pub fn is_over(&self, tuning: &crate::Tuning, now: f64) -> bool {
        let has_nowhere_left = match tuning.hunting {
            Hunting::Guesses => self.guesses.are_spent(),
            Hunting::Bryce => self.places.as_ref().is_some_and(Vec::is_empty),
            Hunting::NoiseOnly => true,
        };
        let is_done = has_nowhere_left && self.members.iter().all(|it| it.task.is_none());
        self.members.is_empty() || self.checked_at.is_some_and(|it| is_done || now - it >= tuning.hunt_time)
    }

    /// Ends the tasks that are done and gives new ones, as far as the work goes.
    pub fn think(&mut self, mind: &mut Thinking<'_>) {
        self.end_tasks(mind);
        let is_in_sight = mind.now - self.lead.time < 2.0 * GLANCE;
        for index in 0..self.members.len() {
            if !self.members[index].is_busy && self.members[index].task.is_none() && mind.has_work_left() {
                self.guesses.release(self.members[index].guard);
                self.members[index].task = self.task_for(index, mind);
            }
        }
        let is_due = mind.now - self.glanced_at >= GLANCE * (1.0 - 1e-6) && !is_in_sight;
        if mind.env.tuning.hunting == Hunting::Guesses && is_due && mind.has_work_left() {
            self.glanced_at = mind.now;
            self.guesses.keep_up(self.lead, mind);
            self.members.iter_mut().for_each(|it| it.gaze = self.guesses.glance(it, mind));
        }
    }

    fn end_tasks(&mut self, mind: &mut Thinking<'_>) {
        let (tuning, now) = (&mind.env.tuning, mind.now);
        let has_stood =
            |member: &Member, time| member.task.as_ref().is_some_and(|it| it.has_stood_for(time, now));
        if self.is_gathering() && self.members.iter().any(|it| it.task.is_some()) {
            let is_impatient =
                |it: &Member| Some(it.guard) == self.point_man && has_stood(it, tuning.backup_time);
            if self.members.iter().all(|it| has_stood(it, 0.0)) || self.members.iter().any(is_impatient) {
                self.has_waited = true;
                self.members.iter_mut().for_each(|it| (it.task, it.has_flanked) = (None, true));
            }
        }
        let is_checking = |it: &Member| it.task.as_ref().is_some_and(Task::is_a_check);
        if self.members.iter().any(|it| is_checking(it) && has_stood(it, tuning.look_time)) {
            self.spread_out(now);
        }
        let is_gathering = self.is_gathering();
        for member in &mut self.members {
            let is_done = match member.duty() {
                _ if member.task.as_ref().is_some_and(|it| it.is_for_guesses) => {
                    // What he does not see in a full turn, he cannot see from there.
                    has_stood(member, 360.0 / tuning.turn_speed + 2.0 * GLANCE)
                        .then(|| self.guesses.give_up(member.guard));
                    !self.guesses.has_a_claim(member.guard)
                }
                Some(Duty::Flank)
                    if self.lead.urgency == Urgency::Hot
                        && mind.would_sense(member.guard, member.at, self.lead.at) =>
                {
                    true
                }
                Some(Duty::Flank) => !is_gathering && has_stood(member, 0.0),
                Some(Duty::Search) => has_stood(member, tuning.look_time),
                Some(Duty::WaitForBackup) => !is_gathering,
                Some(Duty::CoverExit) => !self.guesses.are_left_inside(),
                _ => false,
            };
            if is_done {
                member.has_flanked |= member.duty() == Some(Duty::Flank);
                member.task = None;
            }
        }
    }

    /// Nobody goes up to a body before the others are in place.
    fn is_gathering(&self) -> bool {
        self.lead.urgency == Urgency::Grave
            && self.members.len() > 1
            && !self.has_waited
            && self.checked_at.is_none()
    }

    fn task_for(&mut self, index: usize, mind: &mut Thinking<'_>) -> Option<Task> {
        match (mind.env.tuning.hunting, self.checked_at) {
            (Hunting::Guesses, None) => self.closing_in(index, mind),
            (Hunting::Guesses, Some(_)) => self.covering(index, mind).or_else(|| self.searching(index, mind)),
            (Hunting::Bryce | Hunting::NoiseOnly, None) => {
                self.has_waited = true;
                if mind.env.tuning.hunting == Hunting::Bryce && self.places.is_none() {
                    self.places = Some(bryce::hiding_places(self.lead.at, &self.members[index], mind));
                }
                Some(Task::new(Duty::Check, self.lead.at, None))
            }
            (Hunting::Bryce, Some(_)) => {
                let member = &self.members[index];
                let places =
                    self.places.get_or_insert_with(|| bryce::hiding_places(self.lead.at, member, mind));
                bryce::take_nearest(places, member.at, mind).map(|it| Task::new(Duty::Search, it, None))
            }
            (Hunting::NoiseOnly, Some(_)) => None,
        }
    }

    fn closing_in(&mut self, index: usize, mind: &mut Thinking<'_>) -> Option<Task> {
        self.point_man = self.point_man.or_else(|| approach::nearest(self.lead.at, &self.members, mind));
        let is_point_man = self.point_man == Some(self.members[index].guard);
        let (member, lead, is_gathering) = (&self.members[index], self.lead, self.is_gathering());
        if member.has_flanked && !is_point_man && lead.urgency == Urgency::Odd {
            return self.covering(index, mind).or_else(|| self.searching(index, mind));
        } else if member.has_flanked || is_point_man && !is_gathering {
            return Some(approach::checking(lead.at, member, mind));
        }
        let is_placed = |it: &&Member| {
            it.guard != member.guard && (it.task.is_some() || Some(it.guard) == self.point_man)
        };
        let comes_from = |it: &Member| if it.duty() == Some(Duty::Check) { it.at } else { it.post() };
        let others: Vec<_> =
            self.members.iter().filter(is_placed).filter(|_| !is_point_man).map(comes_from).collect();
        match approach::entrance(lead.at, member, &others, mind) {
            task if task.duty == Duty::Flank || is_gathering => Some(task),
            // One is enough to walk up to a noise.
            _ if lead.urgency == Urgency::Odd => {
                self.members[index].has_flanked = true;
                self.searching(index, mind)
            }
            _ => Some(approach::checking(lead.at, member, mind)),
        }
    }

    fn covering(&mut self, index: usize, mind: &mut Thinking<'_>) -> Option<Task> {
        let covers = |it: &&Member| it.duty() == Some(Duty::CoverExit);
        let covered: Vec<_> = self.members.iter().filter(covers).map(Member::post).collect();
        if self.members.len() - covered.len() <= SEARCHERS {
            return None;
        }
        self.guesses.keep_up(self.lead, mind);
        let exits = self.guesses.are_left_inside().then(|| approach::exits(self.lead.at, mind))?;
        // It falls to one who has come up to it, and not to one who could be searching the room.
        let (at, reach) = (self.members[index].at, mind.env.lengths.doorway_width);
        let free = exits.into_iter().filter(|it| !covered.contains(it) && it.distance(at) <= reach);
        let exit = free.min_by_key(|it| it.distance(at).to_bits())?;
        Some(Task::new(Duty::CoverExit, exit, Some(self.lead.at)))
    }

    fn searching(&mut self, index: usize, mind: &mut Thinking<'_>) -> Option<Task> {
        self.guesses.keep_up(self.lead, mind);
        let is_covered = self.members.iter().any(|it| it.duty() == Some(Duty::CoverExit));
        viewpoint::best(&mut self.guesses, &self.members[index], is_covered, mind)
    }
}
