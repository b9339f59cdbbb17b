//! Unions and differences of polygons. `i_overlay` computes them exactly, on a fine grid of integers.

use ghostrun_world::geometry::{Rect, Vec2};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::Overlay;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;

use super::{MAX_CORNERS, Outline, area};

type Ring = Vec<IntPoint<i64>>;

/// A polygon: its outer ring, and then its holes.
type Shape = Vec<Ring>;

/// Simple outlines that fill `rings` by the even-odd rule, as an engine fills a polygon that crosses itself.
pub fn filled(rings: &[Outline]) -> Vec<Outline> {
    let grid = Grid::around(rings);
    let rings: Vec<_> = rings.iter().map(|ring| grid.ring(ring)).collect();
    grid.pieces(Overlay::from_subj(&rings).overlay(OverlayRule::Subject, FillRule::EvenOdd))
}

/// The union of simple outlines.
pub fn merged(outlines: &[Outline]) -> Vec<Outline> {
    without(outlines, &[])
}

/// Simple outlines that cover the union of `outlines`, less the union of `removed`.
pub fn without(outlines: &[Outline], removed: &[Outline]) -> Vec<Outline> {
    let grid = Grid::around(outlines.iter().chain(removed));
    grid.pieces(difference(&grid, outlines, removed))
}

/// Simple outlines that cover what both `outlines` and `others` cover.
pub fn common(outlines: &[Outline], others: &[Outline]) -> Vec<Outline> {
    without(outlines, &without(outlines, others))
}

/// The rings that bound the union of simple outlines, those of its holes included.
pub fn boundaries(outlines: &[Outline]) -> Vec<Outline> {
    let grid = Grid::around(outlines);
    difference(&grid, outlines, &[]).iter().flatten().map(|ring| grid.outline(ring)).collect()
}

fn difference(grid: &Grid, outlines: &[Outline], removed: &[Outline]) -> Vec<Shape> {
    let [kept, removed] = [outlines, removed].map(|outlines| {
        let counter_clockwise = |outline: &Outline| {
            if area(outline) < 0.0 {
                grid.ring(outline).into_iter().rev().collect()
            } else {
                grid.ring(outline)
            }
        };
        outlines.iter().map(counter_clockwise).collect::<Vec<Ring>>()
    });
    Overlay::from_subj_and_clip(&kept, &removed).overlay(OverlayRule::Difference, FillRule::NonZero)
}

/// The integer grid. Its step is a power of ten, so that round coordinates stay round.
struct Grid {
    steps_per_unit: f64,
}

impl Grid {
    /// A grid with about 10^12 steps across `outlines` and the origin.
    fn around<'a>(outlines: impl IntoIterator<Item = &'a Outline>) -> Self {
        let extent = Rect::enclosing(outlines.into_iter().flatten().copied().chain([Vec2::ZERO]));
        let reach = extent.size().max_element().max(1e-9);
        Self { steps_per_unit: 10f64.powi(12 - reach.log10().ceil() as i32) }
    }

    fn ring(&self, outline: &[Vec2]) -> Ring {
        let to_steps = |coordinate: f64| (coordinate * self.steps_per_unit).round() as i64;
        outline.iter().map(|point| IntPoint::new(to_steps(point.x), to_steps(point.y))).collect()
    }

    fn outline(&self, ring: &Ring) -> Outline {
        ring.iter().map(|point| Vec2::new(point.x as f64, point.y as f64) / self.steps_per_unit).collect()
    }

    /// Converts `shapes` to outlines, cutting them in two until none has a hole or too many corners.
    fn pieces(&self, mut shapes: Vec<Shape>) -> Vec<Outline> {
        let mut pieces = Vec::new();
        while let Some(shape) = shapes.pop() {
            match halves(&shape) {
                Some(halves) => shapes.extend(halves),
                None => pieces.push(self.outline(&shape[0])),
            }
        }
        pieces.reverse();
        pieces
    }
}

/// Cuts `shape` across its longer axis. Returns `None` if it needs no cut, or is too thin for one.
fn halves(shape: &Shape) -> Option<Vec<Shape>> {
    if shape.len() == 1 && shape[0].len() <= MAX_CORNERS {
        return None;
    }
    let span = |ring: &Ring, axis: usize| {
        let values = || ring.iter().map(|point| [point.x, point.y][axis]);
        [values().min().unwrap_or(0), values().max().unwrap_or(0)]
    };
    let spans = [0, 1].map(|axis| span(&shape[0], axis));
    let axis = usize::from(spans[1][1] - spans[1][0] > spans[0][1] - spans[0][0]);
    // Cut through the median hole, which opens that hole. With no holes, cut through the middle of the shape.
    let mut middles: Vec<_> = shape[usize::from(shape.len() > 1)..]
        .iter()
        .map(|ring| span(ring, axis))
        .map(|[low, high]| low.midpoint(high))
        .collect();
    middles.sort_unstable();
    let middle = Some(middles[middles.len() / 2])
        .filter(|&middle| spans[axis][0] < middle && middle < spans[axis][1])?;
    let half = |side: usize| {
        let mut clip_box = spans.map(|[low, high]| [low - 1, high + 1]);
        clip_box[axis][side] = middle;
        let corners: Ring = [[0, 0], [1, 0], [1, 1], [0, 1]]
            .map(|[x, y]| IntPoint::new(clip_box[0][x], clip_box[1][y]))
            .into();
        Overlay::from_subj_and_clip(shape, &corners).overlay(OverlayRule::Intersect, FillRule::EvenOdd)
    };
    Some([half(0), half(1)].concat())
}
