//! Unions and differences, worked out exactly on a fine decimal grid.

use ghostrun_world::geometry::{Rect, Vec2};
use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay::Overlay;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::i_float::int::point::IntPoint;

use super::{MOST_CORNERS, Outline, area};

type Ring = Vec<IntPoint<i64>>;

/// The outer ring, and then the holes.
type Shape = Vec<Ring>;

/// What `rings` enclose an odd number of times, as an engine fills a polygon that crosses itself.
pub fn filled(rings: &[Outline]) -> Vec<Outline> {
    let grid = Grid::around(rings);
    let rings: Vec<_> = rings.iter().map(|it| grid.ring(it)).collect();
    grid.pieces(Overlay::from_subj(&rings).overlay(OverlayRule::Subject, FillRule::EvenOdd))
}

/// The union of simple outlines.
pub fn merged(outlines: &[Outline]) -> Vec<Outline> {
    without(outlines, &[])
}

pub fn without(outlines: &[Outline], removed: &[Outline]) -> Vec<Outline> {
    let grid = Grid::around(outlines.iter().chain(removed));
    let [kept, removed] = [outlines, removed].map(|outlines| {
        let turned = |it: &Outline| {
            if area(it) < 0.0 { grid.ring(it).into_iter().rev().collect() } else { grid.ring(it) }
        };
        outlines.iter().map(turned).collect::<Vec<Ring>>()
    });
    grid.pieces(
        Overlay::from_subj_and_clip(&kept, &removed).overlay(OverlayRule::Difference, FillRule::NonZero),
    )
}

/// Its step is a power of ten, so that round coordinates stay round.
struct Grid {
    steps_in_a_unit: f64,
}

impl Grid {
    fn around<'a>(outlines: impl IntoIterator<Item = &'a Outline>) -> Self {
        let extent = Rect::enclosing(outlines.into_iter().flatten().copied().chain([Vec2::ZERO]));
        let reach = extent.size().max_element().max(1e-9);
        Self { steps_in_a_unit: 10f64.powi(12 - reach.log10().ceil() as i32) }
    }

    fn ring(&self, outline: &[Vec2]) -> Ring {
        let whole = |it: f64| (it * self.steps_in_a_unit).round() as i64;
        outline.iter().map(|it| IntPoint::new(whole(it.x), whole(it.y))).collect()
    }

    /// Cuts shapes in two until none has a hole or too many corners.
    fn pieces(&self, mut shapes: Vec<Shape>) -> Vec<Outline> {
        let mut pieces = Vec::new();
        while let Some(shape) = shapes.pop() {
            match halves(&shape) {
                Some(halves) => shapes.extend(halves),
                None => pieces.push(
                    shape[0]
                        .iter()
                        .map(|it| Vec2::new(it.x as f64, it.y as f64) / self.steps_in_a_unit)
                        .collect(),
                ),
            }
        }
        pieces.reverse();
        pieces
    }
}

fn halves(shape: &Shape) -> Option<Vec<Shape>> {
    if shape.len() == 1 && shape[0].len() <= MOST_CORNERS {
        return None;
    }
    let span = |ring: &Ring, axis: usize| {
        let values = || ring.iter().map(|it| [it.x, it.y][axis]);
        [values().min().unwrap_or(0), values().max().unwrap_or(0)]
    };
    let spans = [0, 1].map(|axis| span(&shape[0], axis));
    let axis = usize::from(spans[1][1] - spans[1][0] > spans[0][1] - spans[0][0]);
    // Through the middle one of the holes, which opens it, or else through the shape's own middle.
    let mut middles: Vec<_> = shape[usize::from(shape.len() > 1)..]
        .iter()
        .map(|it| span(it, axis))
        .map(|[low, high]| low.midpoint(high))
        .collect();
    middles.sort_unstable();
    let middle = Some(middles[middles.len() / 2]).filter(|&it| spans[axis][0] < it && it < spans[axis][1])?;
    let half = |side: usize| {
        let mut window = spans.map(|[low, high]| [low - 1, high + 1]);
        window[axis][side] = middle;
        let corners: Ring =
            [[0, 0], [1, 0], [1, 1], [0, 1]].map(|[x, y]| IntPoint::new(window[0][x], window[1][y])).into();
        Overlay::from_subj_and_clip(shape, &corners).overlay(OverlayRule::Intersect, FillRule::EvenOdd)
    };
    Some([half(0), half(1)].concat())
}
