//! The senses of a guard or a laser: the shape of each, and what it can detect.

mod cone;

pub use cone::Cone;

/// One sense of a guard or a laser.
#[derive(Clone, Debug)]
pub struct Sense {
    /// What the sense detects, and what blocks it.
    pub kind: SenseKind,
    /// The area that the sense covers.
    pub cone: Cone,
    /// The angle from the guard's heading to the cone's axis, in radians counter-clockwise.
    pub aim: f64,
    /// The player is sensed when the cone holds any point within this distance of his centre.
    pub player_radius: f64,
}

/// The kinds of sense, which differ in what they detect and in what blocks them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SenseKind {
    /// Sight of the player in any stance, and of bodies.
    Sight,
    /// Sight that misses a crouched player and a body.
    FarSight,
    /// Smell of the player. Walls and shut doors block it, but screens and cover do not.
    Smell,
    /// Hearing of an upright player who moves on a noisy floor.
    Hearing,
    /// Contact between the player and the guard's own body.
    Touch,
    /// A zone that notices the player at once. Nothing blocks it, but it ends with the guard's floor.
    Proximity,
    /// The beam of a laser.
    Beam,
}

/// What a visibility query looks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Subject {
    /// The player, standing.
    #[default]
    Upright,
    /// The player, crouching.
    Crouched,
    /// The body of a guard who has been taken down.
    Body,
}

impl Subject {
    /// The player in the given stance.
    #[inline]
    pub fn player(is_crouched: bool) -> Self {
        if is_crouched { Self::Crouched } else { Self::Upright }
    }
}

impl SenseKind {
    /// Whether cover and darkness act on this sense.
    pub fn is_sight(self) -> bool {
        matches!(self, Self::Sight | Self::FarSight)
    }

    /// Whether a detection meter delays this sense. Touch, proximity and beams give the player away at once.
    pub(crate) fn is_metered(self) -> bool {
        !matches!(self, Self::Touch | Self::Proximity | Self::Beam)
    }

    /// Whether this sense can detect `subject` at all.
    pub(crate) fn senses(self, subject: Subject) -> bool {
        match self {
            Self::Sight => true,
            Self::FarSight | Self::Hearing => subject == Subject::Upright,
            Self::Smell | Self::Touch | Self::Proximity | Self::Beam => subject != Subject::Body,
        }
    }
}

impl Sense {
    /// The part of `player_radius` that a proof can rely on, given the slack of `epsilon` in the rules.
    pub fn certain_radius(&self, epsilon: f64) -> f64 {
        (self.player_radius - 3.0 * epsilon).max(0.0)
    }
}
