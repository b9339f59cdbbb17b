//! Typed access to the fields of JSON objects. Tiled's XML and Unity's YAML are converted to JSON, and use it
//! too.
//!
//! An absent field has its default. A numeric field that holds something else is an error.

use ghostrun_world::InputError;
use ghostrun_world::geometry::Vec2;
pub use serde_json::Value as Json;

use crate::source::malformed;

pub trait Fields {
    /// The field's text, or an empty string.
    fn text(&self, key: &str) -> &str;
    /// The field's items, or none.
    fn list(&self, key: &str) -> &[Json];
    fn number_or(&self, key: &str, default: f64) -> Result<f64, InputError>;

    /// A number that must be present.
    fn number(&self, key: &str) -> Result<f64, InputError> {
        let number = self.number_or(key, f64::NAN)?;
        if number.is_nan() { Err(malformed(format!("\"{key}\" is missing"))) } else { Ok(number) }
    }

    /// Two numbers as a vector. Each is 0 if it is absent.
    fn pair(&self, x: &str, y: &str) -> Result<Vec2, InputError> {
        Ok(Vec2::new(self.number_or(x, 0.0)?, self.number_or(y, 0.0)?))
    }

    /// A width and a height that must be present and positive.
    fn size(&self, width: &str, height: &str) -> Result<Vec2, InputError> {
        let size = Vec2::new(self.number(width)?, self.number(height)?);
        if size.min_element() < 1e-9 || size.max_element() > 1e9 {
            return Err(malformed(format!(
                "\"{width}\" and \"{height}\" make a size of {} by {}",
                size.x, size.y
            )));
        }
        Ok(size)
    }

    /// An integer that must be present and must fit in `T`.
    fn whole<T: TryFrom<i64>>(&self, key: &str) -> Result<T, InputError> {
        let number = self.number(key)?;
        let whole = T::try_from(number as i64).ok().filter(|_| number.fract() == 0.0);
        whole.ok_or_else(|| malformed(format!("\"{key}\" cannot be {number}")))
    }
}

impl Fields for Json {
    fn text(&self, key: &str) -> &str {
        self[key].as_str().unwrap_or_default()
    }

    fn list(&self, key: &str) -> &[Json] {
        self[key].as_array().map_or(&[], Vec::as_slice)
    }

    fn number_or(&self, key: &str, default: f64) -> Result<f64, InputError> {
        match &self[key] {
            Json::Null => Ok(default),
            value => number_in(value).ok_or_else(|| malformed(format!("\"{key}\" is not a number"))),
        }
    }
}

/// A finite number. XML and YAML give numbers as text, so text is parsed.
pub fn number_in(value: &Json) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|number| number.is_finite())
}

/// A string's text, or any other value as JSON.
pub fn text_in(value: &Json) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}
