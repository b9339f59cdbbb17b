//! The transform between an imported level's coordinates and those of the editor that it came from.

use serde::{Deserialize, Serialize};

use crate::format::{LevelDef, Point};
use crate::geometry::Rect;
use crate::text::{number, place};

/// How a level's coordinates map to an editor's. An importer stores it in the level's `meta`, under [`Frame::KEY`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// Where the level's (0, 0) is in the editor.
    pub origin: Point,
    /// How many of the editor's units make one of the level's, on each axis. It is negative for an axis that points
    /// the other way.
    pub scale: Point,
    /// In a 3D scene, the y of the floor. The level's axes are then the editor's x and z.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub floor: Option<f64>,
    /// How the editor's angles map to the level's.
    pub compass: Compass,
}

/// How a game measures angles, as seen in the level's picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Compass {
    /// Whether the game's angles are in radians. Otherwise they are in degrees.
    pub radians: bool,
    /// Whether the game's angles grow clockwise.
    pub clockwise: bool,
    /// The level's angle, in degrees, that the game calls 0.
    pub zero: f64,
}

impl Frame {
    /// The key in a level's `meta` under which its frame is stored.
    pub const KEY: &str = "editor_frame";
    /// The frame that changes nothing, for a level that came from no editor.
    pub const PLAIN: Self = Self {
        origin: [0.0; 2],
        scale: [1.0; 2],
        floor: None,
        compass: Compass { radians: false, clockwise: false, zero: 0.0 },
    };

    /// The frame that is stored in `def`, or `None` if it has no usable one.
    pub fn of(def: &LevelDef) -> Option<Self> {
        let frame = Self::deserialize(def.meta.as_ref()?.get(Self::KEY)?).ok()?;
        frame.scale.iter().all(|it| it.is_normal()).then_some(frame)
    }

    /// Converts a point on the editor's two horizontal axes to the level's coordinates.
    pub fn to_level(&self, point: Point) -> Point {
        // Adding zero turns -0 into 0.
        [0, 1].map(|axis| (point[axis] - self.origin[axis]) / self.scale[axis] + 0.0)
    }

    /// Converts a point of the level to the editor's two horizontal axes.
    pub fn to_editor(&self, point: Point) -> Point {
        [0, 1].map(|axis| self.origin[axis] + point[axis] * self.scale[axis])
    }

    /// Converts a point of the level to a position as the editor writes it: `[x, y]`, or `[x, y, z]` in a 3D scene.
    pub fn position(&self, point: Point) -> Vec<f64> {
        let [x, other] = self.to_editor(point);
        [x].into_iter().chain(self.floor).chain([other]).collect()
    }

    /// The frame in which messages about `def` give positions: its editor's, or else the level's own.
    pub fn for_messages(def: &LevelDef) -> Self {
        Self::of(def).unwrap_or(Self::PLAIN)
    }

    /// A point of the level as a message gives it: `(x, y)` in the editor's coordinates, or `(x, y, z)` in a 3D scene.
    pub fn describe(&self, point: Point) -> String {
        // Adding the origin leaves a rounding error where the editor has 0.
        let noise = 1e-12 * self.origin[0].abs().max(self.origin[1].abs());
        let written = |value: f64| number(if value.abs() < noise { 0.0 } else { value });
        format!("({})", Vec::from_iter(self.position(point).into_iter().map(written)).join(", "))
    }

    /// A point on the editor's two horizontal axes, to a precision that suits a level with these `bounds`.
    pub fn describe_roughly(&self, bounds: Rect, point: Point) -> String {
        let [min, max] = [bounds.min, bounds.max].map(|corner| self.to_editor(corner.into()).into());
        place(Rect::spanning(min, max), self.to_editor(point))
    }
}

impl Compass {
    /// Converts the size of a turn from the game's unit to degrees.
    pub fn degrees(&self, angle: f64) -> f64 {
        if self.radians { angle.to_degrees() } else { angle }
    }

    /// Converts a direction from the game's convention to the level's: degrees counter-clockwise from +x.
    pub fn facing(&self, angle: f64) -> f64 {
        self.zero + if self.clockwise { -self.degrees(angle) } else { self.degrees(angle) }
    }
}
