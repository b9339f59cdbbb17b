//! The tactics: the different ways in which each round looks for a first plan.
//!
//! A search that fails has mostly been unlucky. Its lattice misses the one good place, or its subgoals are in the
//! wrong order. A different search then does better than a longer one, so each tactic has a lattice of its own.

/// What a subgoal order may rely on. The relaxed problem cannot tell that a lure is too short, or that a take-down is
/// one too many. So when one order fails, the portfolio makes another with other means.
#[derive(Clone, Copy, PartialEq)]
pub enum AllowedMeans {
    /// Take-downs, devices and lures. A sentry is ignored if a meter or a fight may let the player through his view.
    Any,
    /// The same, but a lure is used only if nothing else leads on, and a sentry's view is risked only after that.
    Cautious,
    /// Take-downs, and the devices that are not lures.
    NoLures,
    /// No take-downs, except of guards who must go down or who carry something. This is for a level that limits
    /// take-downs, or in which a key or a lure can spare a guard.
    NoTakedowns,
    /// Also use every switch, distraction and health pack that can be reached. This helps against patrols, which
    /// block the path without being barriers.
    Everything,
}

/// Which searches a tactic runs.
#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// `Round::with_lanes`, which heads for the nearest of the next few subgoals.
    Nearest,
    /// `Round::in_strict_order`, with the subgoals from first to last.
    Forwards,
    /// `Round::in_strict_order`, with the subgoals from last to first as far as the barriers allow.
    Backwards,
    /// `Round::prefer_waiting`, then `Round::prefer_exploring`, and then detours round the place where they stuck.
    Detours,
    /// `Round::straight_to_goal`.
    Straight,
}

/// One way to look for a plan.
#[derive(Clone, Copy)]
pub struct Tactic {
    /// The spacing of its lattice, as a multiple of the round's.
    pub spacing: f64,
    pub means: AllowedMeans,
    pub style: Style,
}

/// The tactics of each round, in order.
pub const TACTICS: [Tactic; 7] = [
    Tactic { spacing: 1.0, means: AllowedMeans::Cautious, style: Style::Nearest },
    Tactic { spacing: 0.9, means: AllowedMeans::NoLures, style: Style::Nearest },
    Tactic { spacing: 1.3, means: AllowedMeans::Everything, style: Style::Nearest },
    Tactic { spacing: 0.8, means: AllowedMeans::Everything, style: Style::Forwards },
    Tactic { spacing: 1.15, means: AllowedMeans::NoTakedowns, style: Style::Backwards },
    Tactic { spacing: 1.1, means: AllowedMeans::Any, style: Style::Detours },
    Tactic { spacing: 1.0, means: AllowedMeans::Any, style: Style::Straight },
];
