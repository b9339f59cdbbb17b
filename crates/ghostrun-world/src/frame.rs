//! How an imported level lies in the editor that it came from.

use serde::{Deserialize, Serialize};

use crate::format::{LevelDef, Point};

/// Kept in the level's `meta`, under [`Frame::KEY`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// Where the level's (0, 0) is in the editor.
    pub origin: Point,
    /// The editor's units in one of the level's, negative for an axis that points the other way.
    pub scale: Point,
    /// In a 3D scene, the y of the floor. The level's axes are then the editor's x and z.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub floor: Option<f64>,
    pub compass: Compass,
}

/// How a game measures angles, as seen in the level's picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Compass {
    pub radians: bool,
    pub clockwise: bool,
    /// The level's angle for the game's 0.
    pub zero: f64,
}

impl Frame {
    pub const KEY: &str = "editor_frame";
    /// For a level that came from no editor.
    pub const PLAIN: Self = Self {
        origin: [0.0; 2],
        scale: [1.0; 2],
        floor: None,
        compass: Compass { radians: false, clockwise: false, zero: 0.0 },
    };

    pub fn of(def: &LevelDef) -> Option<Self> {
        let frame = Self::deserialize(def.meta.as_ref()?.get(Self::KEY)?).ok()?;
        frame.scale.iter().all(|it| it.is_normal()).then_some(frame)
    }

    /// From the editor's two axes along the ground.
    pub fn to_level(&self, point: Point) -> Point {
        // Adding zero turns -0 into 0.
        [0, 1].map(|axis| (point[axis] - self.origin[axis]) / self.scale[axis] + 0.0)
    }

    pub fn to_editor(&self, point: Point) -> Point {
        [0, 1].map(|axis| self.origin[axis] + point[axis] * self.scale[axis])
    }

    /// As the editor writes a position: `[x, y]`, or `[x, y, z]` in a 3D scene.
    pub fn position(&self, point: Point) -> Vec<f64> {
        let [x, other] = self.to_editor(point);
        [x].into_iter().chain(self.floor).chain([other]).collect()
    }
}

impl Compass {
    /// An amount of turning, in degrees.
    pub fn degrees(&self, angle: f64) -> f64 {
        if self.radians { angle.to_degrees() } else { angle }
    }

    /// A direction, as the level states it.
    pub fn facing(&self, angle: f64) -> f64 {
        self.zero + if self.clockwise { -self.degrees(angle) } else { self.degrees(angle) }
    }
}
