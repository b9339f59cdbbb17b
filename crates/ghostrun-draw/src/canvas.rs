//! SVG elements, in pixels. The map and the legend draw their symbols with the same calls.

use std::f64::consts::{FRAC_PI_3, FRAC_PI_8};
use std::fmt::Write;

use ghostrun_world::geometry::{Rect, Vec2, direction};
use ghostrun_world::text::printable;

use crate::itinerary::StopKind;

/// The radius of a numbered marker.
pub const MARKER: f64 = 9.5;

#[derive(Default)]
pub struct Canvas(String);

impl Canvas {
    pub fn finish(self) -> String {
        self.0
    }

    /// What is drawn by `inside` is cut to `area`.
    pub fn clipped(&mut self, area: impl IntoIterator<Item = Vec2>, inside: impl FnOnce(&mut Self)) {
        let id = self.0.len();
        let _ = write!(self.0, "<clipPath id=\"clip{id}\">");
        self.polygon("", area);
        let _ = writeln!(self.0, "</clipPath>\n<g clip-path=\"url(#clip{id})\">");
        inside(self);
        self.0.push_str("</g>\n");
    }

    pub fn polygon(&mut self, class: &str, corners: impl IntoIterator<Item = Vec2>) {
        self.through("polygon", class, corners);
    }

    /// One shape made of many, so that no seams show between them.
    pub fn patchwork(&mut self, class: &str, shapes: impl Iterator<Item = Vec<Vec2>>) {
        let _ = write!(self.0, "<path class=\"{class}\" d=\"");
        for shape in shapes {
            for (index, corner) in shape.iter().enumerate() {
                let _ =
                    write!(self.0, "{}{:.1},{:.1}", if index == 0 { 'M' } else { 'L' }, corner.x, corner.y);
            }
            self.0.push('Z');
        }
        self.0.push_str("\"/>\n");
    }

    pub fn line(&mut self, class: &str, points: impl IntoIterator<Item = Vec2>) {
        self.through("polyline", class, points);
    }

    pub fn circle(&mut self, class: &str, centre: Vec2, radius: f64) {
        let _ = writeln!(
            self.0,
            "<circle class=\"{class}\" cx=\"{:.1}\" cy=\"{:.1}\" r=\"{radius:.1}\"/>",
            centre.x, centre.y
        );
    }

    /// `path` is in pixels around `at`.
    pub fn glyph(&mut self, class: &str, path: &str, at: Vec2) {
        let _ = writeln!(
            self.0,
            "<path class=\"{class}\" transform=\"translate({:.1} {:.1})\" d=\"{path}\"/>",
            at.x, at.y
        );
    }

    /// `at` is on the left, halfway up the letters.
    pub fn text(&mut self, class: &str, at: Vec2, text: &str) {
        let _ = writeln!(
            self.0,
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

    pub fn cross(&mut self, class: &str, at: Vec2, arm: f64) {
        for tip in [Vec2::new(arm, arm), Vec2::new(arm, -arm)] {
            self.line(class, [at - tip, at + tip]);
        }
    }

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

    pub fn start(&mut self, at: Vec2) {
        self.polygon(
            "end",
            [Vec2::new(-5.0, -7.0), Vec2::new(8.0, 0.0), Vec2::new(-5.0, 7.0)].map(|corner| at + corner),
        );
    }

    pub fn marker(&mut self, kind: StopKind, at: Vec2, label: &str) {
        match kind {
            StopKind::End => self.circle("end", at, MARKER),
            StopKind::Wait => self.circle("wait", at, MARKER),
            StopKind::Drop => self.polygon("drop", Rect::around(at, MARKER).corners()),
            StopKind::Use => self.polygon(
                "use",
                (0..6).map(|corner| at + direction(f64::from(corner) * FRAC_PI_3) * 1.15 * MARKER),
            ),
            StopKind::Fight => {
                let tip = |tip: u8| {
                    at + direction(f64::from(tip) * FRAC_PI_8)
                        * MARKER
                        * if tip.is_multiple_of(2) { 1.45 } else { 1.0 }
                };
                self.polygon("fight", (0..16).map(tip));
            }
            StopKind::Takedown => {
                self.polygon(
                    "takedown",
                    [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|tip| at + tip * 1.35 * MARKER),
                );
            }
        }
        let class = if kind == StopKind::Wait { "number on-white" } else { "number" };
        let small = if label.len() > 2 { " style=\"font-size:8px\"" } else { "" };
        let _ = writeln!(
            self.0,
            "<text class=\"{class}\"{small} x=\"{:.1}\" y=\"{:.1}\">{label}</text>",
            at.x,
            at.y + 3.7
        );
    }

    fn through(&mut self, element: &str, class: &str, points: impl IntoIterator<Item = Vec2>) {
        let _ = write!(self.0, "<{element} class=\"{class}\" points=\"");
        for (index, point) in points.into_iter().enumerate() {
            let _ = write!(self.0, "{}{:.1},{:.1}", if index == 0 { "" } else { " " }, point.x, point.y);
        }
        self.0.push_str("\"/>\n");
    }
}

/// `text` as it is safe to put in XML or HTML, between tags or in double quotes.
pub fn escaped(text: &str) -> String {
    printable(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}

pub fn shortened(text: &str, most_characters: usize) -> String {
    match text.char_indices().nth(most_characters) {
        Some((cut, _)) => format!("{}…", &text[..cut]),
        None => text.into(),
    }
}
