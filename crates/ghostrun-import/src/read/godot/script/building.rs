//! Recognises code that makes or resizes collision, which a scene's file does not show.

use super::tokens::{Kind, Token, text_at};
use crate::names::normalized;

/// The methods of a mesh that add a static body to it.
const BODY_MAKERS: [&str; 3] =
    ["createtrimeshcollision", "createconvexcollision", "createmultipleconvexcollisions"];
/// The properties that give a shape its size.
const SIZES: [&str; 5] = ["size", "radius", "height", "points", "segments"];

/// The most that a script does to collision.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Building {
    #[default]
    Nothing,
    /// The same as `Shapes`, but it also runs in the editor, which saves the result unless that is in an instance.
    ShapesAsATool,
    /// It makes, sets or resizes a shape or a polygon.
    Shapes,
    /// It makes a static body.
    Bodies,
}

impl Building {
    pub fn of(code: &[Token<'_>]) -> Self {
        let words = code.iter().enumerate().filter(|(_, token)| token.kind == Kind::Word);
        let of_word = |(index, word): (usize, &Token<'_>)| {
            Self::of_word(text_at(code, index.wrapping_sub(1)), word.text, text_at(code, index + 1))
        };
        let is_a_tool =
            code.windows(2).any(|pair| matches!([pair[0].text, pair[1].text], ["@tool", _] | ["[", "Tool"]));
        match words.map(of_word).max().unwrap_or_default() {
            Self::Shapes if is_a_tool => Self::ShapesAsATool,
            building => building,
        }
    }

    /// What a dotted name does between the tokens `before` and `after`.
    fn of_word(before: &str, word: &str, after: &str) -> Self {
        let made = word.strip_suffix(".new").or((before == "new").then_some(word)).unwrap_or_default();
        if made.is_empty() && !["(", "=", "+=", "-=", "*=", "/="].contains(&after) {
            return Self::Nothing;
        }
        let parts: Vec<_> = word.split('.').map(normalized).collect();
        let last = parts.last().map_or("", String::as_str);
        let is_assigned = after != "(" && before != "var";
        let resizes = parts.windows(2).any(|pair| pair[0].contains("shape") && SIZES.contains(&&*pair[1]));
        if made.contains("StaticBody") || BODY_MAKERS.contains(&last) {
            Self::Bodies
        } else if made.contains("CollisionShape")
            || made.contains("CollisionPolygon")
            || is_assigned && (resizes || last == "shape" || last == "polygon")
        {
            Self::Shapes
        } else {
            Self::Nothing
        }
    }
}
