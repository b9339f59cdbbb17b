use ghostrun_world::Detection;
use ghostrun_world::ids::SensorId;
use ghostrun_world::model::Fact;

/// How one attempt goes about its search. Lengths are in the level's units.
#[derive(Clone, Debug)]
pub struct Settings {
    /// How far the player may be noticed.
    pub allowed: Detection,
    /// Whether distractions and throws are tried. There can be so many that they crowd out a plain way.
    pub uses_lures: bool,
    pub takedowns: Takedowns,
    pub most_takedowns: usize,
    /// The tasks to do before making for the goal. With `None`, the search heads straight for the
    /// goal by an estimate that is never too high.
    pub agenda: Option<Vec<Fact>>,
    /// The detour that is preferred to a take-down which is not on the agenda.
    pub toll: f64,
    /// The weight of the way left against the way gone. At 1, the first plan found is the fastest.
    pub greed: f64,
    /// Once the attempt has come no closer for this much work, its greed grows.
    pub composure: u64,
    /// Once it has come no closer for this much work, a sketch is made finer there.
    pub patches_after: u64,
    /// Whether a walk may skip nodes, and so run at any angle.
    pub cuts_corners: bool,
    /// The least delay before a walk that was seen is tried again, as the time to walk this many spacings.
    pub least_delay: f64,
    /// An arrival earlier by less than the time to walk this many spacings is no better.
    pub negligible: f64,
    /// A take-down off the agenda tells two states apart only this near to the guard's ground.
    pub memory: f64,
    /// How many times in one stay to try something whose outcome depends on when it is done.
    pub timings: u8,
    pub ration: Option<Ration>,
    pub finish_by: f64,
    /// The work after which the attempt gives up if it has come no closer.
    pub patience: u64,
    /// The work after which it gives up in any case.
    pub work: u64,
}

/// The most stretches of time to enter at one node in one situation.
#[derive(Clone, Copy, Debug)]
pub struct Ration {
    /// Before `renewed_at`, and from then on.
    pub stretches: [u32; 2],
    pub renewed_at: f64,
}

/// Who may be taken down.
#[derive(Clone, Debug, PartialEq)]
pub enum Takedowns {
    Anyone,
    AgendaOnly,
    /// These guards, in this order.
    InOrder(Vec<SensorId>),
}

impl Settings {
    pub fn is_guided(&self) -> bool {
        self.agenda.is_some()
    }
}
