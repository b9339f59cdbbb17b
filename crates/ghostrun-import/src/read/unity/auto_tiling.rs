//! Auto Tiling: a 2D collider is resized as its sliced or tiled sprite is.

use ghostrun_world::InputError;
use ghostrun_world::geometry::{Rect, Vec2};

use crate::outline::{Outline, area, common, merged};
use crate::read::json::{Fields, Json};

/// A collider is not repeated more often than this.
const MAX_COPIES: f64 = 2_000.0;
/// Lengths that differ by less than this fraction of the sprite's size are the same.
const SLACK: f64 = 1e-4;

pub struct AutoTiling {
    axes: [Axis; 2],
    /// Whether the middle of the sprite is repeated. Otherwise it is stretched.
    is_tiled: bool,
    /// In the adaptive tile mode, the fraction of a tile by which the copies stretch before one is added.
    stretch_threshold: Option<f64>,
}

/// The sprite along x or y. Each array holds its start, the two ends of its middle between the borders, and its
/// end, in local coordinates.
struct Axis {
    old: [f64; 4],
    new: [f64; 4],
}

/// A stretch of the sprite along one axis, and the stretch where it is drawn.
type Slice = [[f64; 2]; 2];

impl AutoTiling {
    /// How a collider follows its sprite, if it does. The collider keeps a copy of the renderer's settings, which
    /// a prefab instance does not always override, so the renderer's own come first.
    pub fn of(collider: &Json, renderer: &Json) -> Result<Option<Self>, InputError> {
        let copy = &collider["m_SpriteTilingProperty"];
        let mode = renderer.number_or("m_DrawMode", copy.number_or("drawMode", 0.0)?)?;
        let old_size = copy["oldSize"].pair("x", "y")?;
        if collider.text("m_AutoTiling") != "1" || mode == 0.0 || old_size.min_element() <= 0.0 {
            return Ok(None);
        }
        let new_size = renderer.get("m_Size").unwrap_or(&copy["newSize"]).pair("x", "y")?;
        let pivot = copy["pivot"].pair("x", "y")?;
        let borders = [copy["border"].pair("x", "y")?, copy["border"].pair("z", "w")?];
        let axes = [0, 1].map(|axis| {
            let marks = |size: f64| {
                // Borders shrink if the sprite is too small for them.
                let fit = (size.abs() / (borders[0][axis] + borders[1][axis])).min(1.0).copysign(size);
                let start = -pivot[axis] * size;
                [start, start + borders[0][axis] * fit, start + size - borders[1][axis] * fit, start + size]
            };
            Axis { old: marks(old_size[axis]), new: marks(new_size[axis]) }
        });
        let threshold = copy.number_or("adaptiveTilingThreshold", 0.5)?;
        let stretch_threshold = (copy.text("adaptiveTiling") == "1").then_some(threshold);
        Ok(Some(Self { axes, is_tiled: mode == 2.0, stretch_threshold }))
    }

    /// What becomes of a collider with these local outlines, or why that cannot be worked out.
    pub fn applied(&self, outlines: &[Outline]) -> Result<Vec<Outline>, String> {
        let outlines: Vec<_> = outlines.iter().filter(|outline| outline.len() > 2).cloned().collect();
        let extent = Rect::enclosing(outlines.iter().flatten().copied());
        let covered: f64 = outlines.iter().map(|outline| area(outline).abs()).sum();
        let is_a_box = covered >= extent.size().element_product() * (1.0 - SLACK);
        let [columns, rows] =
            [0, 1].map(|axis| self.slices(axis, [extent.min[axis], extent.max[axis]], is_a_box));
        if (columns.len() * rows.len()) as f64 > MAX_COPIES {
            return Err(format!("Auto Tiling repeats its collider more than {MAX_COPIES} times"));
        }
        let mut pieces = Vec::new();
        for (column, row) in columns.iter().flat_map(|column| rows.iter().map(move |row| (column, row))) {
            let [[from, to], [new_from, new_to]] =
                [0, 1].map(|side| [0, 1].map(|end| Vec2::new(column[side][end], row[side][end])));
            let drawn = |corner: &Vec2| new_from + (*corner - from) / (to - from) * (new_to - new_from);
            let within = common(&outlines, &[Rect::spanning(from, to).corners().into()]);
            pieces.extend(within.iter().map(|piece| piece.iter().map(drawn).collect::<Outline>()));
        }
        Ok(merged(&pieces))
    }

    /// The slices along one axis, for a collider that reaches from `low` to `high`.
    fn slices(&self, axis: usize, [low, high]: [f64; 2], is_a_box: bool) -> Vec<Slice> {
        let Axis { old, new } = self.axes[axis];
        let slack = SLACK * (old[3] - old[0]);
        let [period, length] = [old[2] - old[1], new[2] - new[1]];
        // The copies of a box that spans the middle join up, so it is stretched too.
        let spans_the_middle = is_a_box && low <= old[1] + slack && high >= old[2] - slack;
        let count = match self.stretch_threshold {
            _ if !self.is_tiled || spans_the_middle || period <= slack => 1.0,
            Some(threshold) => (length.abs() / period - threshold).ceil().max(1.0),
            None => length.abs() / period,
        };
        let copy = |index: usize| {
            let share = (count - index as f64).min(1.0);
            let start = new[1] + length * index as f64 / count;
            [[old[1], old[1] + period * share], [start, start + length * share / count]]
        };
        // What the collider has beyond the sprite moves with the sprite's edge.
        let [before, after] = [(old[0] - low).max(0.0), (high - old[3]).max(0.0)];
        let outwards = 1f64.copysign(new[3] - new[0]);
        let borders = [
            [[old[0] - before, old[1]], [new[0] - before * outwards, new[1]]],
            [[old[2], old[3] + after], [new[2], new[3] + after * outwards]],
        ];
        let copies = (0..count.min(2.0 * MAX_COPIES).ceil() as usize).map(copy);
        copies.chain(borders).filter(|[[from, to], _]| to - from > slack / 100.0).collect()
    }
}
