//! What the player can adjust.

use serde::{Deserialize, Serialize};

/// One of the settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Setting {
    /// A factor on the mouse's movement.
    Sensitivity,
    /// From top to bottom, in degrees.
    FieldOfView,
    /// From silent to full.
    Volume,
}

impl Setting {
    /// In the order of the menu.
    pub const ALL: [Self; 3] = [Self::Sensitivity, Self::FieldOfView, Self::Volume];

    /// The least and the most.
    pub fn range(self) -> [f64; 2] {
        match self {
            Self::Sensitivity => [0.1, 4.0],
            Self::FieldOfView => [50.0, 110.0],
            Self::Volume => [0.0, 1.0],
        }
    }
}

/// The value of each.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    sensitivity: f64,
    field_of_view: f64,
    volume: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { sensitivity: 1.0, field_of_view: 70.0, volume: 0.7 }
    }
}

impl Settings {
    fn slot(&mut self, setting: Setting) -> &mut f64 {
        match setting {
            Setting::Sensitivity => &mut self.sensitivity,
            Setting::FieldOfView => &mut self.field_of_view,
            Setting::Volume => &mut self.volume,
        }
    }

    /// Its value.
    pub fn get(mut self, setting: Setting) -> f64 {
        *self.slot(setting)
    }

    /// To the nearest value in its range.
    pub fn set(&mut self, setting: Setting, value: f64) {
        let [least, most] = setting.range();
        *self.slot(setting) = value.max(least).min(most);
    }
}
