//! Explains why a level is impossible, by finding what would have to change for it to have a plan.

use ghostrun_solve::{Proof, reachable_ground};
use ghostrun_world::ids::Id;
use ghostrun_world::model::World;
use ghostrun_world::{Bodies, Level, LevelDef, Point};
use serde::Serialize;

use crate::edits::{Edit, remove_all_guards, remove_time_limit};
use crate::inquiry::{Answer, Inquiry};
use crate::wording::named_guards;

/// The work, in slices, for whether one edit of the level has a plan.
const WORK: f64 = 3_000.0;
/// The work, in slices, for tightening the area that the player can reach.
const WORK_FOR_REACHABLE_AREA: f64 = 1_000.0;

/// Something that makes a level impossible.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// The level is impossible even with no guards, no lasers and no time limit.
    Walls,
    /// The level is solvable with no time limit.
    TimeLimit,
    /// The level is solvable if bodies vanish.
    HidingSpots,
    /// The level is solvable with no guards.
    Guards,
    /// The level is impossible with no guards, but solvable if the lasers go too.
    Lasers,
}

/// Why a level is impossible.
#[derive(Clone, Debug, Default)]
pub struct Explanation {
    /// The causes that are proved. One that is undecided is left out.
    pub causes: Vec<Cause>,
    /// The ids of guards whose removal makes the level solvable. It is empty if removing every guard is not enough,
    /// and `None` if that is undecided.
    pub blockers: Option<Vec<String>>,
    /// Whether the level is proved impossible again with any one of the blockers put back.
    pub are_blockers_minimal: bool,
    /// Convex shapes that contain every place that the player can reach unseen. It is empty if the shapes were not
    /// worked out.
    pub reachable_ground: Vec<Vec<Point>>,
    /// Whether the level is impossible with no guards, but solvable if the time limit goes too.
    is_too_short_with_no_guards: bool,
}

/// Explains a level that `proof` shows to be impossible.
pub fn explain(level: &Level, proof: &Proof, inquiry: &Inquiry<'_>) -> Explanation {
    let mut explanation = find_causes(level, inquiry);
    let shapes = reachable_ground(level, Some(proof), inquiry.allowance(WORK_FOR_REACHABLE_AREA));
    explanation.reachable_ground =
        shapes.iter().flatten().map(|shape| shape.iter().map(|&corner| corner.into()).collect()).collect();
    explanation
}

/// Finds the causes and the blockers of a level that is proved impossible, but not the area that can be reached.
pub fn find_causes(level: &Level, inquiry: &Inquiry<'_>) -> Explanation {
    let def = level.def();
    let has_limit = def.rules.time_limit.is_some();
    let has_lasers = !def.lasers.is_empty();
    let ask = |edits: &[Edit]| inquiry.ask_edited(level, WORK, |def| edits.iter().for_each(|edit| edit(def)));
    let is_solved = |edits: &[Edit]| ask(edits).plan().is_some();

    let mut explanation = Explanation::default();
    match ask(&[remove_all_guards]) {
        Answer::Plan(..) => {
            let search = BlockerSearch::run(level, inquiry);
            explanation.blockers = Some(search.removed_ids());
            explanation.are_blockers_minimal = search.is_minimal;
            explanation.causes.push(Cause::Guards);
        }
        Answer::Impossible(_) => {
            explanation.blockers = Some(Vec::new());
            explanation.are_blockers_minimal = true;
            if !has_limit && !has_lasers
                || ask(&[remove_all_guards, remove_lasers, remove_time_limit]).is_impossible()
            {
                explanation.causes.push(Cause::Walls);
                return explanation;
            }
            if has_lasers && is_solved(&[remove_all_guards, remove_lasers]) {
                explanation.causes.push(Cause::Lasers);
            }
            explanation.is_too_short_with_no_guards =
                has_limit && is_solved(&[remove_all_guards, remove_time_limit]);
        }
        Answer::Unknown(_) => {}
    }
    if has_limit && is_solved(&[remove_time_limit]) {
        explanation.causes.push(Cause::TimeLimit);
    }
    if def.rules.bodies == Bodies::HidingSpots && is_solved(&[|def| def.rules.bodies = Bodies::Vanish]) {
        explanation.causes.push(Cause::HidingSpots);
    }
    explanation
}

/// Apply this only after `remove_all_guards`, because it also stops the switches from turning off cameras.
fn remove_lasers(def: &mut LevelDef) {
    def.lasers.clear();
    def.switches.iter_mut().for_each(|switch| switch.turns_off.clear());
}

/// Finds a minimal set of guards whose removal makes a level solvable. It starts with every guard removed, and puts
/// them back by divide and conquer, which takes few questions if few guards are to blame.
struct BlockerSearch<'a> {
    level: &'a Level,
    inquiry: &'a Inquiry<'a>,
    /// For each guard, whether he is still removed. The level always has a plan without those guards.
    is_removed: Vec<bool>,
    /// Whether putting back each guard who stays removed was proved to make the level impossible.
    is_minimal: bool,
}

impl<'a> BlockerSearch<'a> {
    /// `level` must be impossible, and solvable with no guards.
    fn run(level: &'a Level, inquiry: &'a Inquiry<'a>) -> Self {
        let guard_count = level.def().guards.len();
        let mut search = Self { level, inquiry, is_removed: vec![true; guard_count], is_minimal: true };
        search.put_back(&Vec::from_iter(0..guard_count), true);
        search
    }

    /// Puts back as many of `guards` as leave the level solvable, and returns whether that was all of them.
    /// `is_known_to_fail` says that putting all of them back at once has already been tried.
    fn put_back(&mut self, guards: &[usize], is_known_to_fail: bool) -> bool {
        // A single guard is always tried, because minimality needs a proof and not only a failed search.
        if !is_known_to_fail || guards.len() == 1 {
            let mut is_removed = self.is_removed.clone();
            guards.iter().for_each(|&guard| is_removed[guard] = false);
            let sensors = World::of(self.level).sensors();
            let stays_removed = |id: &str| sensors.find(id).is_some_and(|guard| is_removed[guard.index()]);
            match self.inquiry.ask_edited(self.level, WORK, |def| def.remove_guards(stays_removed)) {
                Answer::Plan(..) => {
                    self.is_removed = is_removed;
                    return true;
                }
                answer if guards.len() == 1 => self.is_minimal &= answer.is_impossible(),
                _ => {}
            }
        }
        if guards.len() > 1 {
            let (first_half, second_half) = guards.split_at(guards.len() / 2);
            // If the whole first half goes back, the second half on top of it is the set that has just failed.
            let is_first_half_back = self.put_back(first_half, false);
            self.put_back(second_half, is_first_half_back);
        }
        false
    }

    fn removed_ids(&self) -> Vec<String> {
        let guards = self.level.def().guards.iter().zip(&self.is_removed);
        guards.filter(|&(_, &is_removed)| is_removed).map(|(guard, _)| guard.id.clone()).collect()
    }
}

impl Explanation {
    /// The explanation in plain sentences, whose wording may change.
    pub fn sentences(&self) -> Vec<String> {
        let mut sentences: Vec<_> = self.causes.iter().map(|&cause| self.sentence(cause)).collect();
        if self.is_too_short_with_no_guards {
            let sentence = if self.causes.contains(&Cause::TimeLimit) {
                "The limit is too short even with no guards."
            } else {
                "The time limit is too short even with no guards, but no plan was found with only the limit gone. \
                 With both gone there is one."
            };
            sentences.push(sentence.into());
        }
        sentences
    }

    fn sentence(&self, cause: Cause) -> String {
        let article = if self.causes.len() > 1 { "a" } else { "the" };
        match cause {
            Cause::Walls => "The layout is the cause: even with no guards there is no way.".into(),
            Cause::Lasers => "Lasers are a cause: even with no guards they bar the way.".into(),
            Cause::TimeLimit => format!("The time limit is {article} cause: without it there is a plan."),
            Cause::HidingSpots => {
                format!("The hiding spots are {article} cause: if bodies vanished, there would be a plan.")
            }
            Cause::Guards => {
                let ids = self.blockers.as_deref().unwrap_or_default();
                let minimality = match (self.are_blockers_minimal, ids.len()) {
                    (_, 1) => "",
                    (true, _) => ", and with any one of them back it is not",
                    (false, _) => ", though fewer might do",
                };
                format!("Without {} it is solvable{minimality}.", named_guards(ids))
            }
        }
    }
}
