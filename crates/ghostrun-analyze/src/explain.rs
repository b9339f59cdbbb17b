//! Why a level is impossible, in terms of what would have to change.

use ghostrun_solve::{Proof, reachable_ground};
use ghostrun_world::ids::Id;
use ghostrun_world::model::World;
use ghostrun_world::{Bodies, Level, LevelDef, Point};
use serde::Serialize;

use crate::findings;
use crate::inquiry::{Answer, Inquiry};

const WORK: f64 = 3_000.0;
const WORK_FOR_THE_PICTURE: f64 = 1_000.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    /// The level is impossible even with no guards, no lasers and no time limit.
    Walls,
    /// It is solvable with no time limit.
    TimeLimit,
    /// It is solvable if bodies vanish.
    HidingSpots,
    /// It is solvable with no guards.
    Guards,
    /// It is impossible with no guards, but solvable if the lasers go too.
    Lasers,
}

#[derive(Clone, Debug, Default)]
pub struct Explanation {
    /// Each is proved. One that is undecided is left out.
    pub causes: Vec<Cause>,
    /// Whether the level is impossible with no guards, but solvable if the time limit goes too.
    is_too_short_with_no_guards: bool,
    /// Guards without whom it is solvable. Empty if it is not even then.
    pub blockers: Option<Vec<String>>,
    /// Whether it is proved impossible again with any one of them put back.
    pub are_blockers_minimal: bool,
    /// Convex shapes that hold all that the player can reach unseen. Empty if they were not worked out.
    pub ground: Vec<Vec<Point>>,
}

pub fn explain(level: &Level, proof: &Proof, inquiry: &Inquiry<'_>) -> Explanation {
    let explanation = find_causes(level, inquiry);
    let ground = reachable_ground(level, proof.ground.clone(), inquiry.allowance(WORK_FOR_THE_PICTURE))
        .unwrap_or_default();
    let ground = ground.iter().map(|shape| shape.iter().map(|&corner| corner.into()).collect()).collect();
    Explanation { ground, ..explanation }
}

/// All but the ground, for a level that is proved impossible.
pub fn find_causes(level: &Level, inquiry: &Inquiry<'_>) -> Explanation {
    let (def, mut explanation) = (level.def(), Explanation::default());
    let ask = |edits: &[Edit]| inquiry.ask_if(level, WORK, |def| edits.iter().for_each(|edit| edit(def)));
    let is_solved = |edits: &[Edit]| ask(edits).plan().is_some();
    let (has_limit, has_lasers) = (def.rules.time_limit.is_some(), !def.lasers.is_empty());
    match ask(&[no_guards]) {
        Answer::Plan(..) => {
            let mut search =
                Blockers { level, inquiry, removed: vec![true; def.guards.len()], is_minimal: true };
            search.put_back(&Vec::from_iter(0..def.guards.len()), true);
            let removed = def.guards.iter().zip(&search.removed).filter(|(_, is_removed)| **is_removed);
            explanation.blockers = Some(removed.map(|(guard, _)| guard.id.clone()).collect());
            explanation.are_blockers_minimal = search.is_minimal;
            explanation.causes.push(Cause::Guards);
        }
        Answer::Impossible(_) => {
            (explanation.blockers, explanation.are_blockers_minimal) = (Some(Vec::new()), true);
            if !has_limit && !has_lasers || ask(&[no_guards, no_lasers, no_limit]).is_impossible() {
                explanation.causes.push(Cause::Walls);
                return explanation;
            }
            explanation
                .causes
                .extend((has_lasers && is_solved(&[no_guards, no_lasers])).then_some(Cause::Lasers));
            explanation.is_too_short_with_no_guards = has_limit && is_solved(&[no_guards, no_limit]);
        }
        Answer::Unknown(_) => {}
    }
    explanation.causes.extend((has_limit && is_solved(&[no_limit])).then_some(Cause::TimeLimit));
    if def.rules.bodies == Bodies::HidingSpots && is_solved(&[|def| def.rules.bodies = Bodies::Vanish]) {
        explanation.causes.push(Cause::HidingSpots);
    }
    explanation
}

type Edit = fn(&mut LevelDef);

fn no_guards(def: &mut LevelDef) {
    def.remove_guards(|_| true);
}

fn no_limit(def: &mut LevelDef) {
    def.rules.time_limit = None;
}

/// After `no_guards`, so that the switches have nothing else to turn off.
fn no_lasers(def: &mut LevelDef) {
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
            let is_removed = |id: &str| {
                World::of(&self.level).sensors().find(id).is_some_and(|guard| removed[guard.index()])
            };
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
        let article = if self.causes.len() > 1 { "a" } else { "the" };
        let sentence = |cause: &Cause| match cause {
            Cause::Walls => "The layout is the cause: even with no guards there is no way.".into(),
            Cause::Lasers => "Lasers are a cause: even with no guards they bar the way.".into(),
            Cause::TimeLimit => format!("The time limit is {article} cause: without it there is a plan."),
            Cause::HidingSpots => {
                format!("The hiding spots are {article} cause: if bodies vanished, there would be a plan.")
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
        let limit = self.is_too_short_with_no_guards.then(|| {
            match self.causes.contains(&Cause::TimeLimit) {
                true => "The limit is too short even with no guards.",
                false => "The time limit is too short even with no guards, but no plan was found with only the limit gone. With both gone there is one.",
            }
            .into()
        });
        self.causes.iter().map(sentence).chain(limit).collect()
    }
}
