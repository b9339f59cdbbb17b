//! Why a level is impossible, in terms of what would have to change.

use ghostrun_solve::{Proof, reachable_ground};
use ghostrun_world::{Bodies, Level, LevelDef, Point};
use serde::Serialize;

use crate::findings;
use crate::inquiry::{Answer, Inquiry};

const WORK: f64 = 3_000.0;
const WORK_FOR_THE_PICTURE: f64 = 1_000.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    Walls,
    TimeLimit,
    HidingSpots,
    Guards,
    Lasers,
}

#[derive(Clone, Debug, Default)]
pub struct Explanation {
    /// Changing any one of these alone makes the level solvable, but for walls and lasers, which bar the way with no guards.
    pub causes: Vec<Cause>,
    /// Guards without whom it is solvable. Empty if it is not even then.
    pub blockers: Option<Vec<String>>,
    /// Whether it is proved impossible again with any one of them put back.
    pub are_blockers_minimal: bool,
    /// Convex shapes that hold all that the player can reach unseen.
    pub ground: Vec<Vec<Point>>,
}

pub fn explain(level: &Level, proof: &Proof, inquiry: &Inquiry<'_>) -> Explanation {
    let explanation = find_causes(level, inquiry);
    let ground = reachable_ground(level, inquiry.allowance(WORK_FOR_THE_PICTURE))
        .unwrap_or_else(|| proof.ground.clone());
    let ground = ground.iter().map(|shape| shape.iter().map(|&corner| corner.into()).collect()).collect();
    Explanation { ground, ..explanation }
}

/// All but the ground, for a level that is proved impossible.
pub fn find_causes(level: &Level, inquiry: &Inquiry<'_>) -> Explanation {
    let (def, mut explanation) = (level.def(), Explanation::default());
    let is_solved = |edit: fn(&mut LevelDef)| inquiry.ask_if(level, WORK, edit).plan().is_some();
    match inquiry.ask_if(level, WORK, |def| def.remove_guards(|_| true)) {
        Answer::Plan(..) => {
            let mut search =
                Blockers { level, inquiry, removed: vec![true; def.guards.len()], is_minimal: true };
            search.put_back(&Vec::from_iter(0..def.guards.len()), true);
            let removed = def.guards.iter().zip(&search.removed).filter(|(_, is_removed)| **is_removed);
            explanation.blockers = Some(removed.map(|(guard, _)| guard.id.clone()).collect());
            explanation.are_blockers_minimal = search.is_minimal;
            explanation.causes.push(Cause::Guards);
            if def.rules.time_limit.is_some() && is_solved(|def| def.rules.time_limit = None) {
                explanation.causes.push(Cause::TimeLimit);
            }
            if def.rules.bodies == Bodies::HidingSpots && is_solved(|def| def.rules.bodies = Bodies::Vanish) {
                explanation.causes.push(Cause::HidingSpots);
            }
        }
        Answer::Impossible(_) => {
            (explanation.blockers, explanation.are_blockers_minimal) = (Some(Vec::new()), true);
            explanation.causes.extend(match inquiry.ask_if(level, WORK, strip) {
                Answer::Plan(..) => Some(Cause::TimeLimit),
                Answer::Impossible(_) if !def.lasers.is_empty() && is_solved(strip_of_lasers_too) => {
                    Some(Cause::Lasers)
                }
                Answer::Impossible(_) => Some(Cause::Walls),
                Answer::Unknown(_) => None,
            });
        }
        Answer::Unknown(_) => {}
    }
    explanation
}

fn strip(def: &mut LevelDef) {
    def.remove_guards(|_| true);
    def.rules.time_limit = None;
}

fn strip_of_lasers_too(def: &mut LevelDef) {
    strip(def);
    def.lasers.clear();
    def.switches.iter_mut().for_each(|it| it.turns_off.clear());
}

struct Blockers<'a> {
    level: &'a Level,
    inquiry: &'a Inquiry<'a>,
    /// The level is solvable without these.
    removed: Vec<bool>,
    is_minimal: bool,
}

impl Blockers<'_> {
    /// Puts back as many of `guards` as leave the level solvable, by halves. Returns whether that was all.
    fn put_back(&mut self, guards: &[usize], is_known_to_fail: bool) -> bool {
        if !is_known_to_fail || guards.len() == 1 {
            let mut removed = self.removed.clone();
            guards.iter().for_each(|&guard| removed[guard] = false);
            let is_removed =
                |id: &str| self.level.world().guard_index(id).is_some_and(|guard| removed[guard]);
            match self.inquiry.ask_if(self.level, WORK, |def| def.remove_guards(is_removed)) {
                Answer::Plan(..) => {
                    self.removed = removed;
                    return true;
                }
                answer if guards.len() == 1 => self.is_minimal &= answer.is_impossible(),
                _ => {}
            }
        }
        if guards.len() > 1 {
            let (first, second) = guards.split_at(guards.len() / 2);
            let is_first_back = self.put_back(first, false);
            self.put_back(second, is_first_back);
        }
        false
    }
}

impl Explanation {
    pub fn sentences(&self) -> Vec<String> {
        let has_guards = self.causes.contains(&Cause::Guards);
        let sentence = |cause: &Cause| match cause {
            Cause::Walls => "The layout is the cause: even with no guards there is no way.".into(),
            Cause::Lasers => "Lasers are the cause: even with no guards they bar the way.".into(),
            Cause::TimeLimit if has_guards => {
                "The time limit is also a cause: without it there is a plan.".into()
            }
            Cause::TimeLimit => "The time limit is the cause: it is too short even with no guards.".into(),
            Cause::HidingSpots => {
                "The hiding spots are also a cause: if bodies vanished, there would be a plan.".into()
            }
            Cause::Guards => {
                let ids = self.blockers.as_deref().unwrap_or_default();
                let quality = match (self.are_blockers_minimal, ids.len()) {
                    (_, 1) => "",
                    (true, _) => ", and with any one of them back it is not",
                    (false, _) => ", though fewer might do",
                };
                format!("Without {} it is solvable{quality}.", findings::guards(ids))
            }
        };
        self.causes.iter().map(sentence).collect()
    }
}
