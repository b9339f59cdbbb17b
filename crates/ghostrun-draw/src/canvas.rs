//! Writes SVG elements. Every position and length here is in pixels, and each `class` is one or more CSS classes from
//! the style sheet in `page.rs`. A map and its legend draw their symbols with the same calls, so they always match.

use std::f64::consts::{FRAC_PI_3, FRAC_PI_8};
use std::fmt::Write;

use ghostrun_world::geometry::{Rect, Vec2, direction};
use ghostrun_world::text::printable;

use crate::itinerary::StopKind;

/// The radius of a numbered marker.
pub const MARKER_RADIUS: f64 = 9.5;

/// The text of a series of SVG elements. Later elements are drawn over earlier ones.
///
/// Writing to a `String` cannot fail, so the results of `write!` are ignored here.
#[derive(Default)]
pub struct Canvas {
    svg: String,
}

impl Canvas {
    pub fn finish(self) -> String {
        self.svg
    }

    /// Cuts all that `inside` draws to the polygon `area`.
    pub fn clipped(&mut self, area: impl IntoIterator<Item = Vec2>, inside: impl FnOnce(&mut Self)) {
        // The length of the text so far differs for each clip path, so it serves as a unique id.
        let id = self.svg.len();
        let _ = write!(self.svg, "<clipPath id=\"clip{id}\">");
        self.polygon("", area);
        let _ = writeln!(self.svg, "</clipPath>\n<g clip-path=\"url(#clip{id})\">");
        inside(self);
        self.svg.push_str("</g>\n");
    }

    /// Draws `inside` with this `opacity`, from 0 to 1.
    pub fn faded(&mut self, opacity: f64, inside: impl FnOnce(&mut Self)) {
        if opacity >= 1.0 {
            return inside(self);
        }
        let _ = writeln!(self.svg, "<g opacity=\"{opacity:.2}\">");
        inside(self);
        self.svg.push_str("</g>\n");
    }

    pub fn polygon(&mut self, class: &str, corners: impl IntoIterator<Item = Vec2>) {
        self.with_points("polygon", class, corners);
    }

    /// Draws many polygons as one path, so that no seams show between them.
    pub fn merged_polygons(&mut self, class: &str, shapes: impl Iterator<Item = Vec<Vec2>>) {
        let _ = write!(self.svg, "<path class=\"{class}\" d=\"");
        for shape in shapes {
            for (index, corner) in shape.iter().enumerate() {
                let _ =
                    write!(self.svg, "{}{:.1},{:.1}", if index == 0 { 'M' } else { 'L' }, corner.x, corner.y);
            }
            self.svg.push('Z');
        }
        self.svg.push_str("\"/>\n");
    }

    pub fn line(&mut self, class: &str, points: impl IntoIterator<Item = Vec2>) {
        self.with_points("polyline", class, points);
    }

    pub fn circle(&mut self, class: &str, centre: Vec2, radius: f64) {
        let _ = writeln!(
            self.svg,
            "<circle class=\"{class}\" cx=\"{:.1}\" cy=\"{:.1}\" r=\"{radius:.1}\"/>",
            centre.x, centre.y
        );
    }

    /// Draws the SVG path data `path` with its origin at `at`.
    pub fn glyph(&mut self, class: &str, path: &str, at: Vec2) {
        let _ = writeln!(
            self.svg,
            "<path class=\"{class}\" transform=\"translate({:.1} {:.1})\" d=\"{path}\"/>",
            at.x, at.y
        );
    }

    /// Draws `text`, which may be a user's. `at` is halfway up the letters, and at their left unless `class` aligns
    /// them otherwise.
    pub fn text(&mut self, class: &str, at: Vec2, text: &str) {
        let _ = writeln!(
            self.svg,
            "<text class=\"{class}\" x=\"{:.1}\" y=\"{:.1}\">{}</text>",
            at.x,
            at.y + 4.0,
            escaped(text)
        );
    }

    /// A sample of a line, for a legend.
    pub fn dash(&mut self, class: &str, at: Vec2) {
        self.line(class, [at - Vec2::X * 13.0, at + Vec2::X * 13.0]);
    }

    /// A sample of an area, for a legend.
    pub fn swatch(&mut self, class: &str, at: Vec2) {
        let half = Vec2::new(13.0, 7.0);
        self.polygon(class, Rect::spanning(at - half, at + half).corners());
    }

    /// A sample of a cone, for a legend.
    pub fn cone(&mut self, class: &str, at: Vec2) {
        let corners = [Vec2::new(-13.0, 0.0), Vec2::new(13.0, -9.0), Vec2::new(13.0, 9.0)];
        self.polygon(class, corners.map(|corner| at + corner));
    }

    /// Draws an X whose tips are `arm` from `at` along each axis.
    pub fn cross(&mut self, class: &str, at: Vec2, arm: f64) {
        for tip in [Vec2::new(arm, arm), Vec2::new(arm, -arm)] {
            self.line(class, [at - tip, at + tip]);
        }
    }

    /// Draws a guard as a disc, or as a square if he cannot be taken down.
    pub fn guard(&mut self, at: Vec2, is_invulnerable: bool) {
        match is_invulnerable {
            true => self.polygon("guard", Rect::around(at, 5.0).corners()),
            false => self.circle("guard", at, 5.5),
        }
    }

    pub fn goal(&mut self, at: Vec2, radius: f64) {
        self.circle("goal", at, radius);
        self.circle("end", at, 3.5);
    }

    /// Draws the farthest place that a search has reached, as a pin whose tip is at `at`.
    pub fn farthest(&mut self, at: Vec2) {
        self.glyph("farthest", "M0,0L-6,-11a7,7 0 1 1 12,0Z", at);
    }

    /// Draws the player's start as a triangle.
    pub fn start(&mut self, at: Vec2) {
        self.polygon(
            "end",
            [Vec2::new(-5.0, -7.0), Vec2::new(8.0, 0.0), Vec2::new(-5.0, 7.0)].map(|corner| at + corner),
        );
    }

    /// Draws the marker of a stop, with a shape for each kind. `label` is the stop's number, and is not escaped.
    pub fn marker(&mut self, kind: StopKind, at: Vec2, label: &str) {
        match kind {
            StopKind::End | StopKind::Wait => self.circle(kind.class(), at, MARKER_RADIUS),
            StopKind::Drop => self.polygon(kind.class(), Rect::around(at, MARKER_RADIUS).corners()),
            StopKind::Use => {
                let hexagon =
                    (0..6).map(|corner| at + direction(f64::from(corner) * FRAC_PI_3) * 1.15 * MARKER_RADIUS);
                self.polygon(kind.class(), hexagon);
            }
            StopKind::Fight => {
                let star = (0..16u8).map(|corner| {
                    let length = if corner.is_multiple_of(2) { 1.45 } else { 1.0 };
                    at + direction(f64::from(corner) * FRAC_PI_8) * MARKER_RADIUS * length
                });
                self.polygon(kind.class(), star);
            }
            StopKind::Takedown => {
                let diamond =
                    [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|tip| at + tip * 1.35 * MARKER_RADIUS);
                self.polygon(kind.class(), diamond);
            }
        }
        let class = if kind == StopKind::Wait { "number on-white" } else { "number" };
        let small = if label.len() > 2 { " style=\"font-size:8px\"" } else { "" };
        let _ = writeln!(
            self.svg,
            "<text class=\"{class}\"{small} x=\"{:.1}\" y=\"{:.1}\">{label}</text>",
            at.x,
            at.y + 3.7
        );
    }

    /// Writes an `element` whose shape is a list of points.
    fn with_points(&mut self, element: &str, class: &str, points: impl IntoIterator<Item = Vec2>) {
        let _ = write!(self.svg, "<{element} class=\"{class}\" points=\"");
        for (index, point) in points.into_iter().enumerate() {
            let _ = write!(self.svg, "{}{:.1},{:.1}", if index == 0 { "" } else { " " }, point.x, point.y);
        }
        self.svg.push_str("\"/>\n");
    }
}

/// `text`, made safe to put in XML or HTML, either between tags or in double quotes.
pub fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

/// `text` as lines of at most `max_characters`, broken between words. A longer word is cut short.
pub fn wrapped(text: &str, max_characters: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < max_characters => {
                *line += &format!(" {word}")
            }
            _ => lines.push(shortened(word, max_characters)),
        }
    }
    lines
}

/// `text`, cut to `max_characters` and ended with an ellipsis if it is longer than that.
pub fn shortened(text: &str, max_characters: usize) -> String {
    match text.char_indices().nth(max_characters) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text.into(),
    }
}
