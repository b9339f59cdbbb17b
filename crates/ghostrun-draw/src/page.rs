//! What every SVG picture has around its contents: the title, the style sheet, and a legend under the title.

use ghostrun_world::Level;
use ghostrun_world::geometry::Vec2;

use crate::canvas::{Canvas, escaped, shortened};

/// The empty space around a picture and between its parts, in pixels.
pub const MARGIN: f64 = 24.0;
/// The height of the title and the summary, in pixels.
pub const HEADER_HEIGHT: f64 = 72.0;
/// The width of one letter of plain text, in pixels. It errs on the wide side, since the font is not known.
pub const LETTER_WIDTH: f64 = 7.4;

/// The style sheet. Its colours are from Okabe and Ito's palette for colour-blind readers, and every kind of thing
/// also has its own shape or pattern.
const STYLE: &str = "\
text{font-family:system-ui,'Segoe UI','DejaVu Sans',Arial,sans-serif;font-size:13px;fill:#1f2430}\
.title{font-size:20px;font-weight:700}.heading{font-weight:700}.muted{fill:#5b6270}\
.floor{fill:#f8f7f3}.frame{fill:none;stroke:#3d4350;stroke-width:1.5}\
.wall{fill:#4a5160;stroke:#4a5160;stroke-width:.8;stroke-linejoin:round}\
.fence{fill:url(#slats);stroke:#8a6d3b;stroke-width:1}\
.cover{fill:#009e73;fill-opacity:.28;stroke:#009e73;stroke-width:1}\
.spot{fill:url(#dots);stroke:#b0578a;stroke-width:1.2}\
.cone{fill:#e69f00;fill-opacity:.24;stroke:#d18f00;stroke-opacity:.6;stroke-width:.8;stroke-linejoin:round}\
.far{fill-opacity:.1;stroke-dasharray:3 3}.smell{fill:#009e73;fill-opacity:.08;stroke:#007a59;stroke-dasharray:1 3;stroke-width:1.4}\
.bulk{fill:#d55e00;fill-opacity:.35}.dark{fill:#141a33;fill-opacity:.36}\
.noisy{fill:url(#gravel);stroke:#8a6d3b;stroke-dasharray:2 2}.trigger{fill:#7a4fc0;fill-opacity:.08;stroke:#7a4fc0;stroke-width:1.4;stroke-dasharray:8 3 2 3}\
.screen{fill:#8e98ab;fill-opacity:.55;stroke:#5b6270;stroke-dasharray:4 3}.low{fill:#c3c8d2;stroke:#4a5160;stroke-width:1.4}\
.door{fill:#a8672a;stroke:#6b3d12;stroke-width:2.4}.laser{stroke:#e0173d;stroke-width:2}.timed{stroke-dasharray:7 4}\
.link{stroke:#5b6270;stroke-width:1.2;stroke-dasharray:1 5;stroke-linecap:round}\
.item,.switch,.pack,.lure,.way{stroke:#1f2430;stroke-width:.9;stroke-linejoin:round}\
.item{fill:#f0c419}.switch{fill:#56b4e9}.pack{fill:#009e73}.lure{fill:#cc79a7}.way{fill:#c3c8d2}\
.tag{font-size:11px;fill:#3d4350}.storey{font-size:13px;font-weight:700;fill:#5b6270}\
.lured{fill:none;stroke:#7a4fc0;stroke-width:1.6;stroke-dasharray:6 3}.flight{stroke:#1f2430;stroke-width:1.3;stroke-dasharray:2 3}\
.creep{fill:none;stroke:#0072b2;stroke-width:2.6;stroke-dasharray:6 4}.use{fill:#007a59}.fight{fill:#b3122e}\
.patrol{fill:none;stroke:#b34f00;stroke-opacity:.8;stroke-width:1.2;stroke-dasharray:5 4}\
.guard{fill:#d55e00;stroke:#fff;stroke-width:1.2}\
.name{font-size:12px;font-weight:700;fill:#8f3f00}.name.halo,.tag.halo{fill:#fff;stroke:#fff;stroke-width:3;stroke-linejoin:round}\
.route,.carry,.casing{fill:none;stroke-linecap:round;stroke-linejoin:round}\
.casing{stroke:#fff;stroke-width:5.5;stroke-opacity:.85}.route{stroke:#0072b2;stroke-width:2.6}\
.carry{stroke:#8c2f6b;stroke-width:3.4;stroke-dasharray:1 6}\
.goal{fill:#0072b2;fill-opacity:.12;stroke:#0072b2;stroke-width:2}\
.end,.wait,.takedown,.drop,.use,.fight{stroke:#fff;stroke-width:1.2}.end{fill:#0072b2}.wait{fill:#fff;stroke:#0072b2;stroke-width:1.6}\
.takedown{fill:#1f2430}.drop{fill:#8c2f6b}\
.number{font-size:11px;font-weight:700;text-anchor:middle;fill:#fff}.on-white{fill:#005a8d}\
.leader{stroke:#1f2430;stroke-width:1}.pin{fill:#1f2430}\
.reach{fill:#0072b2;stroke:#0072b2;stroke-width:.7;stroke-linejoin:round;opacity:.25}.blocker{fill:none;stroke:#1f2430;stroke-width:2.5}\
.farthest{fill:#b3122e;stroke:#fff;stroke-width:1.2}.passage{fill:#b3122e;fill-opacity:.12;stroke:#b3122e;stroke-width:2;stroke-dasharray:4 3}\
.involved{fill:none;stroke:#b3122e;stroke-width:2.5}\
.proof{fill:none;stroke:#0072b2;stroke-width:1.4;stroke-linejoin:round}\
.trail{fill:none;stroke:#0072b2;stroke-opacity:.45;stroke-width:1.2;stroke-linejoin:round}\
.safe{fill:#0072b2;fill-opacity:.5;stroke:#005a8d}.exposed{stroke:#b34f00;stroke-width:1.6}\
.grid{stroke:#dfe2e8}.centred{text-anchor:middle}.right{text-anchor:end}.curve{fill:none!important;stroke-width:1.8}\
.series0{fill:#5b6270;stroke:#5b6270}.series1{fill:#0072b2;stroke:#0072b2}.series2{fill:#d55e00;stroke:#d55e00}\
.series3{fill:#009e73;stroke:#009e73}.series4{fill:#cc79a7;stroke:#cc79a7}.series5{fill:#e69f00;stroke:#e69f00}";

/// The fills of fences, noisy floors and hiding spots.
const PATTERNS: &str = "\
<pattern id=\"slats\" width=\"5\" height=\"5\" patternUnits=\"userSpaceOnUse\" patternTransform=\"rotate(45)\">\
<rect width=\"5\" height=\"5\" fill=\"#efe3cb\"/><rect width=\"2\" height=\"5\" fill=\"#8a6d3b\"/></pattern>\
<pattern id=\"gravel\" width=\"8\" height=\"8\" patternUnits=\"userSpaceOnUse\">\
<path d=\"M0,5L2,2L6,6L8,3\" fill=\"none\" stroke=\"#8a6d3b\" stroke-opacity=\".7\"/></pattern>\
<pattern id=\"dots\" width=\"7\" height=\"7\" patternUnits=\"userSpaceOnUse\">\
<rect width=\"7\" height=\"7\" fill=\"#f6e6ef\"/><circle cx=\"3.5\" cy=\"3.5\" r=\"1.1\" fill=\"#cc79a7\"/></pattern>";

/// The title of a level's picture or page.
pub fn title(level: &Level) -> &str {
    level.def().name.as_deref().unwrap_or("Untitled level")
}

/// A whole SVG file, whose `body` reaches as far as the pixel `bottom_right`.
pub fn svg_page(title: &str, summary: &str, bottom_right: Vec2, body: Canvas) -> String {
    let [width, height] = (bottom_right + MARGIN).ceil().to_array();
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" role=\"img\">\n\
         <title>{}</title>\n<style>{STYLE}</style>\n<defs>{PATTERNS}</defs>\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n\
         <text class=\"title\" x=\"{MARGIN}\" y=\"36\">{}</text>\n\
         <text class=\"muted\" x=\"{MARGIN}\" y=\"57\">{}</text>\n{}</svg>\n",
        escaped(&shortened(title, 200)),
        escaped(&shortened(title, (width / 13.0) as usize)),
        escaped(&shortened(summary, (width / LETTER_WIDTH) as usize)),
        body.finish()
    )
}

/// A legend under the header, whose entries run from left to right and wrap.
pub struct Legend {
    /// The pixel at the left of the next entry, halfway up.
    next: Vec2,
    /// The x at which a row wraps.
    right: f64,
}

impl Legend {
    const ROW_HEIGHT: f64 = 24.0;

    pub fn new(right: f64) -> Self {
        Self { next: Vec2::new(MARGIN, HEADER_HEIGHT + Self::ROW_HEIGHT / 2.0), right }
    }

    /// Adds an entry. `symbol` draws its sample around the pixel that it is given.
    pub fn add(&mut self, canvas: &mut Canvas, label: &str, symbol: impl FnOnce(&mut Canvas, Vec2)) {
        let label = shortened(label, 40);
        let width = 34.0 + LETTER_WIDTH * label.chars().count() as f64;
        if self.next.x + width > self.right {
            self.next = Vec2::new(MARGIN, self.next.y + Self::ROW_HEIGHT);
        }
        symbol(canvas, self.next + Vec2::X * 13.0);
        canvas.text("", self.next + Vec2::X * 32.0, &label);
        self.next.x += width + 12.0;
    }

    /// The y from which the picture can go on under the legend.
    pub fn bottom(&self) -> f64 {
        self.next.y + Self::ROW_HEIGHT
    }
}
