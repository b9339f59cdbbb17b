//! Fields of JSON, and of XML and YAML that have been read into the same shape. A field that is absent has its
//! default. One that is there but is not what it should be is an error.

use ghostrun_world::InputError;
use ghostrun_world::geometry::Vec2;
pub use serde_json::Value as Json;

use crate::source::damaged;

pub trait Fields {
    fn text(&self, key: &str) -> &str;
    fn list(&self, key: &str) -> &[Json];
    fn number_or(&self, key: &str, default: f64) -> Result<f64, InputError>;

    fn number(&self, key: &str) -> Result<f64, InputError> {
        let number = self.number_or(key, f64::NAN)?;
        if number.is_nan() { Err(damaged(format!("\"{key}\" is missing"))) } else { Ok(number) }
    }

    /// Each is 0 if it is absent.
    fn pair(&self, x: &str, y: &str) -> Result<Vec2, InputError> {
        Ok(Vec2::new(self.number_or(x, 0.0)?, self.number_or(y, 0.0)?))
    }

    fn size(&self, width: &str, height: &str) -> Result<Vec2, InputError> {
        let size = Vec2::new(self.number(width)?, self.number(height)?);
        if size.min_element() < 1e-9 || size.max_element() > 1e9 {
            return Err(damaged(format!(
                "\"{width}\" and \"{height}\" make a size of {} by {}",
                size.x, size.y
            )));
        }
        Ok(size)
    }

    fn whole<T: TryFrom<i64>>(&self, key: &str) -> Result<T, InputError> {
        let number = self.number(key)?;
        let whole = T::try_from(number as i64).ok().filter(|_| number.fract() == 0.0);
        whole.ok_or_else(|| damaged(format!("\"{key}\" cannot be {number}")))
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
            value => number_in(value).ok_or_else(|| damaged(format!("\"{key}\" is not a number"))),
        }
    }
}

pub fn number_in(value: &Json) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()).filter(|number| number.is_finite())
}

/// A number or a text as text.
pub fn word_in(value: &Json) -> String {
    value.as_str().map_or_else(|| value.to_string(), Into::into)
}
