//! Lanes: several open lists in one search, and the share of the work that each gets.
//!
//! With one open list, a search commits to the first version of an action that looks like progress. If that was a lure
//! at the wrong moment, the search then visits all that follows from it, lap after lap, before it tries another
//! moment. So a search may keep one open list, or *lane*, for each world state, and share its work among them.
//!
//! A lane runs for free while it comes closer to the goal. Once it stalls, it gets work in proportion to its *share*,
//! as in Levin's universal search (Leonid Levin, 1973, "Universal Sequential Search Problems"). A new lane's share is
//! that of the lane it came from, times a factor for the [`Branch`], divided by k if it is the k-th such branch. Those
//! fractions add up so slowly that hundreds of lures each get a short try, while the first ones get a long one.
//!
//! Shares and stalls are compared by their logarithms, in whole *grades*, of which two make a factor of 2.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::open_list::OpenList;
use super::weighting::Weighting;
use crate::tuning::{self, SearchSettings};

/// An index into [`Lanes`].
pub type LaneId = u32;

/// How promising the action is that opens a lane.
#[derive(Clone, Copy)]
pub enum Branch {
    /// It achieves a subgoal.
    Planned,
    /// It costs nothing, like dropping a body where it is never found.
    Free,
    /// It has a penalty.
    Unplanned,
}

/// One open list, with its own heuristic weight.
struct Lane<T> {
    open: OpenList<T>,
    weighting: Weighting,
    /// The least heuristic of any state in this lane.
    closest: f64,
    /// The work that this lane has had since `closest` last fell.
    stall: u64,
    /// The lane's share of the work, in grades.
    share: i32,
    /// How many lanes have branched from this one, for each kind of [`Branch`].
    branches: [u64; 3],
}

impl<T> Lane<T> {
    fn new(settings: &SearchSettings, share: i32) -> Self {
        let (open, weighting) = (OpenList::default(), Weighting::new(settings));
        Self { open, weighting, closest: f64::INFINITY, stall: 0, share, branches: [0; 3] }
    }

    /// The lane with the lowest turn runs next.
    #[inline]
    fn turn(&self) -> i32 {
        grades(self.stall + tuning::LANE_TRIAL_WORK) - self.share
    }
}

/// The logarithm of `count`, in grades. It is computed with integers, so that every machine agrees.
#[inline]
fn grades(count: u64) -> i32 {
    u128::from(count).pow(2).ilog2() as i32
}

/// All the open lists of one search.
pub struct Lanes<T> {
    lanes: Vec<Lane<T>>,
    /// The lane that the last item came from.
    running: LaneId,
    /// Every other lane that holds an item, by its turn.
    waiting: BinaryHeap<Reverse<(i32, LaneId)>>,
    /// The total work when the running lane was last charged.
    charged_up_to: u64,
    /// The heuristic that the search had to beat when a lane last took the lead, and that lane's share.
    lead: (f64, i32),
    items: usize,
}

impl<T: Copy> Lanes<T> {
    /// The lane in which the player starts.
    pub const FIRST: LaneId = 0;

    pub fn new(settings: &SearchSettings, spent: u64) -> Self {
        Self {
            lanes: vec![Lane::new(settings, 0)],
            running: Self::FIRST,
            waiting: BinaryHeap::new(),
            charged_up_to: spent,
            lead: (f64::INFINITY, 0),
            items: 0,
        }
    }

    /// The number of items in all lanes.
    pub fn len(&self) -> usize {
        self.items
    }

    /// Opens a lane for what follows an action in the running lane.
    pub fn branch(&mut self, settings: &SearchSettings, branch: Branch) -> LaneId {
        let parent = &mut self.lanes[self.running as usize];
        parent.branches[branch as usize] += 1;
        let gain = match branch {
            Branch::Planned => tuning::PLANNED_LANE_GRADES,
            Branch::Free => 0,
            Branch::Unplanned => -tuning::UNPLANNED_LANE_GRADES,
        };
        let share = parent.share + gain - grades(parent.branches[branch as usize]);
        self.lanes.push(Lane::new(settings, share));
        self.lanes.len() as LaneId - 1
    }

    /// Records that a state with this `heuristic` has been reached in `lane`.
    #[inline]
    pub fn record(&mut self, settings: &SearchSettings, lane: LaneId, heuristic: f64, spacing: f64) {
        let lane = &mut self.lanes[lane as usize];
        if heuristic < lane.closest {
            (lane.closest, lane.stall) = (heuristic, 0);
        }
        lane.weighting.end_stall(settings, heuristic, spacing);
        // A lane that gets well past all the others has proved itself, however unlikely it looked.
        if heuristic < self.lead.0 - tuning::LANE_LEAD * spacing {
            lane.share = lane.share.max(self.lead.1);
            self.lead = (heuristic, lane.share);
        }
    }

    /// Queues `item` in `lane`. Its priority is `cost` plus its weighted `heuristic`.
    #[inline]
    pub fn push(&mut self, id: LaneId, (cost, heuristic): (f64, f64), item: T) {
        let lane = &mut self.lanes[id as usize];
        if id != self.running && lane.open.len() == 0 {
            self.waiting.push(Reverse((lane.turn(), id)));
        }
        lane.open.push(cost + lane.weighting.weighted(heuristic), item);
        self.items += 1;
    }

    /// Charges the running lane for the work up to the total `spent`, and raises its weight if it has stalled for
    /// long enough. Returns the work of sorting its items again.
    #[inline]
    pub fn charge(
        &mut self,
        settings: &SearchSettings,
        spent: u64,
        heuristic_of: impl Fn(&T) -> f64,
    ) -> usize {
        let lane = &mut self.lanes[self.running as usize];
        lane.stall += spent - std::mem::replace(&mut self.charged_up_to, spent);
        let Some(increase) = lane.weighting.raise(settings, lane.stall, lane.closest) else { return 0 };
        lane.open.reorder(|item| increase * heuristic_of(item));
        lane.open.len() / 4
    }

    /// Drops every item, and makes the weights start again.
    pub fn clear(&mut self, settings: &SearchSettings) {
        for lane in &mut self.lanes {
            *lane =
                Lane { closest: lane.closest, branches: lane.branches, ..Lane::new(settings, lane.share) };
        }
        (self.waiting, self.items) = (BinaryHeap::new(), 0);
    }

    /// The best item of the lane whose turn it is.
    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        if let Some(&Reverse((turn, next))) = self.waiting.peek() {
            let running = &self.lanes[self.running as usize];
            if running.open.len() == 0 || turn < running.turn() {
                self.waiting.pop();
                self.waiting
                    .extend((running.open.len() > 0).then(|| Reverse((running.turn(), self.running))));
                self.running = next;
            }
        }
        let item = self.lanes[self.running as usize].open.pop()?;
        self.items -= 1;
        Some(item)
    }
}
