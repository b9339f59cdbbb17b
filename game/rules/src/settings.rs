//! The settings that the player can change in the pause menu.

use serde::{Deserialize, Serialize};

/// One of the settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Setting {
    /// A multiplier on the mouse's movement.
    Sensitivity,
    /// The vertical field of view, in degrees.
    FieldOfView,
    /// From 0 (silent) to 1.
    Volume,
}

impl Setting {
    /// Every setting, in the menu's order.
    pub const ALL: [Self; 3] = [Self::Sensitivity, Self::FieldOfView, Self::Volume];

    /// The minimum and the maximum value.
    pub fn range(self) -> [f64; 2] {
        match self {
            Self::Sensitivity => [0.1, 4.0],
            Self::FieldOfView => [50.0, 110.0],
            Self::Volume => [0.0, 1.0],
        }
    }
}

/// The value of each setting. The field names are keys in save files.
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
    fn value_mut(&mut self, setting: Setting) -> &mut f64 {
        match setting {
            Setting::Sensitivity => &mut self.sensitivity,
            Setting::FieldOfView => &mut self.field_of_view,
            Setting::Volume => &mut self.volume,
        }
    }

    /// The value of a setting.
    pub fn get(mut self, setting: Setting) -> f64 {
        *self.value_mut(setting)
    }

    /// Sets a setting to the nearest value in its range. NaN gives the minimum.
    pub fn set(&mut self, setting: Setting, value: f64) {
        let [min, max] = setting.range();
        *self.value_mut(setting) = value.max(min).min(max);
    }
}
