//! A level and its plan as one SVG picture.

mod canvas;
mod map;
mod panel;

use ghostrun_world::text::{count, number};

use crate::itinerary::stops;
use crate::{Level, Plan};
use canvas::{Canvas, escaped, shortened};

const MARGIN: f64 = 24.0;
const HEADER: f64 = 72.0;

/// Colours are from Okabe and Ito's palette, and every kind of thing also has its own shape or pattern.
const STYLE: &str = "\
text{font-family:system-ui,'Segoe UI','DejaVu Sans',Arial,sans-serif;font-size:13px;fill:#1f2430}\
.title{font-size:20px;font-weight:700}.heading{font-weight:700}.muted{fill:#5b6270}\
.floor{fill:#f8f7f3}.frame{fill:none;stroke:#3d4350;stroke-width:1.5}\
.wall{fill:#4a5160;stroke:#4a5160;stroke-width:.8;stroke-linejoin:round}\
.fence{fill:url(#slats);stroke:#8a6d3b;stroke-width:1}\
.cover{fill:#009e73;fill-opacity:.28;stroke:#009e73;stroke-width:1}\
.spot{fill:url(#dots);stroke:#b0578a;stroke-width:1.2}\
.cone{fill:#e69f00;fill-opacity:.24;stroke:#d18f00;stroke-opacity:.6;stroke-width:.8;stroke-linejoin:round}\
.patrol{fill:none;stroke:#b34f00;stroke-opacity:.8;stroke-width:1.2;stroke-dasharray:5 4}\
.guard{fill:#d55e00;stroke:#fff;stroke-width:1.2}\
.name{font-size:12px;font-weight:700;fill:#8f3f00}.halo{fill:#fff;stroke:#fff;stroke-width:3;stroke-linejoin:round}\
.route,.carry,.casing{fill:none;stroke-linecap:round;stroke-linejoin:round}\
.casing{stroke:#fff;stroke-width:5.5;stroke-opacity:.85}.route{stroke:#0072b2;stroke-width:2.6}\
.carry{stroke:#8c2f6b;stroke-width:3.4;stroke-dasharray:1 6}\
.goal{fill:#0072b2;fill-opacity:.12;stroke:#0072b2;stroke-width:2}\
.end,.wait,.takedown,.drop{stroke:#fff;stroke-width:1.2}.end{fill:#0072b2}.wait{fill:#fff;stroke:#0072b2;stroke-width:1.6}\
.takedown{fill:#1f2430}.drop{fill:#8c2f6b}\
.number{font-size:11px;font-weight:700;text-anchor:middle;fill:#fff}.on-white{fill:#005a8d}\
.leader{stroke:#1f2430;stroke-width:1}.pin{fill:#1f2430}";

const PATTERNS: &str = "\
<pattern id=\"slats\" width=\"5\" height=\"5\" patternUnits=\"userSpaceOnUse\" patternTransform=\"rotate(45)\">\
<rect width=\"5\" height=\"5\" fill=\"#efe3cb\"/><rect width=\"2\" height=\"5\" fill=\"#8a6d3b\"/></pattern>\
<pattern id=\"dots\" width=\"7\" height=\"7\" patternUnits=\"userSpaceOnUse\">\
<rect width=\"7\" height=\"7\" fill=\"#f6e6ef\"/><circle cx=\"3.5\" cy=\"3.5\" r=\"1.1\" fill=\"#cc79a7\"/></pattern>";

/// An SVG picture of a level: its shapes, its guards with their patrols and what they see at t = 0, and
/// `plan` with its stops numbered, beside a legend.
pub fn draw_svg(level: &Level, plan: Option<&Plan>) -> String {
    let stops = plan.map_or(Vec::new(), |plan| stops(level, plan));
    let mut body = Canvas::default();
    let map = map::draw(&mut body, level, plan, &stops);
    let panel_bottom = panel::draw(&mut body, level, plan, &stops, map);
    let (width, height) =
        ((map.max.x + panel::WIDTH + 2.0 * MARGIN).ceil(), (map.max.y.max(panel_bottom) + MARGIN).ceil());

    let name = level.def().name.as_deref().unwrap_or("Untitled level");
    let title = escaped(&shortened(name, (width / 14.0) as usize));
    let summary = plan.map_or("No plan".into(), |plan| {
        format!(
            "A plan of {} s with {}",
            number(plan.duration()),
            count(plan.takedowns().count(), "take-down")
        )
    });
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" role=\"img\">\n\
         <title>{}</title>\n<style>{STYLE}</style>\n<defs>{PATTERNS}</defs>\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n\
         <text class=\"title\" x=\"{MARGIN}\" y=\"36\">{title}</text>\n\
         <text class=\"muted\" x=\"{MARGIN}\" y=\"57\">{summary}</text>\n{}</svg>\n",
        escaped(&shortened(name, 200)),
        body.finish()
    )
}
