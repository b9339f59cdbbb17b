//! The senses of a guard or a laser: the shape of each, and what it can detect.

mod cone;

pub use cone::Cone;

#[derive(Clone, Debug)]
pub struct Sense {
    pub kind: SenseKind,
    pub cone: Cone,
    /// Radians from the guard's facing to the cone's.
    pub aim: f64,
    /// It senses the player when it holds any point this near to his centre.
    pub player_radius: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SenseKind {
    Sight,
    /// It misses what is low.
    FarSight,
    Smell,
    /// It hears an upright player move on a noisy floor.
    Hearing,
    /// The guard's own body.
    Touch,
    Beam,
}

/// What is looked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Subject {
    #[default]
    Upright,
    Crouched,
    Body,
}

impl Subject {
    #[inline]
    pub fn player(is_crouched: bool) -> Self {
        if is_crouched { Self::Crouched } else { Self::Upright }
    }
}

impl SenseKind {
    pub fn is_sight(self) -> bool {
        matches!(self, Self::Sight | Self::FarSight)
    }

    pub(crate) fn is_metered(self) -> bool {
        !matches!(self, Self::Touch | Self::Beam)
    }

    pub(crate) fn senses(self, subject: Subject) -> bool {
        match self {
            Self::Sight => true,
            Self::FarSight | Self::Hearing => subject == Subject::Upright,
            Self::Smell | Self::Touch | Self::Beam => subject != Subject::Body,
        }
    }
}

impl Sense {
    /// The part of `player_radius` that a proof can rely on, in spite of the slack in the rules.
    pub fn sure_radius(&self, epsilon: f64) -> f64 {
        (self.player_radius - 3.0 * epsilon).max(0.0)
    }
}
