//! Proves that walls hide all of an area from all of a guard's path.
//!
//! The sight lines between two convex shapes fill the *shaft* between them. If a connected chain of edges runs from
//! one side of the shaft to the other, every sight line crosses that chain. No single edge need hide the area, so this
//! settles the seams between tiles, which the shadows of single edges leave open for as long as the eye moves.

use ghostrun_world::geometry::{HalfPlane, Polygon, Segment, Span, Spans, Vec2};
use ghostrun_world::model::World;
use ghostrun_world::terrain::Barriers;

/// A shaft that holds more edges than this is not tested, because the work is quadratic in their number.
const MAX_EDGES: usize = 512;

/// Whether `barriers` certainly cross every line from a point of `eye` to a point within `radius` of the convex `area`.
/// It adds the number of edges that it tests to `work`.
pub fn is_cut_off(
    world: &World,
    barriers: &Barriers,
    eye: Segment,
    area: &Polygon,
    radius: f64,
    work: &mut u64,
) -> bool {
    // An edge that the guard stands on does not block his view, so the chain must keep that far from both ends.
    let width = radius + 2.0 * world.terrain().face_depth();
    let (end_width, gap) = (width + 2.0 * world.epsilon(), world.epsilon() / 2.0);
    let mut nearby = barriers.near(eye.extent().union(area.extent()).grown(end_width)).peekable();
    if nearby.peek().is_none() || !area.clip(eye, end_width).is_empty() {
        return false;
    }
    let [Some(left), Some(right)] = [1.0, -1.0].map(|sign| Side::new(eye, area, width, sign)) else {
        return false;
    };

    // Keep the parts of the edges that are in the shaft, and clear of both of its ends.
    let mut links = Vec::new();
    for edge in nearby.map(|edge| edge.segment) {
        *work += 1;
        let inside = [&left, &right].into_iter().try_fold(Span::WHOLE, |span, side| {
            span.where_not_negative(side.inside.height(edge.from), side.inside.height(edge.to))
        });
        let Some(mut inside) = inside.map(Spans::from) else { continue };
        edge.within(eye, end_width).into_iter().for_each(|near| inside.remove(near));
        area.clip(edge, end_width).iter().for_each(|&near| inside.remove(near));
        links.extend(inside.iter().map(|&span| edge.part(span)));
        if links.len() > MAX_EDGES {
            return false;
        }
    }

    // Follow the links from the left side until one touches the right side.
    let mut reached = vec![left.line];
    while let Some(link) = reached.pop() {
        *work += links.len() as u64 / 4;
        let before = reached.len();
        reached.extend(links.extract_if(.., |other| other.comes_within(link, gap)));
        if reached[before..].iter().any(|link| link.comes_within(right.line, gap)) {
            return true;
        }
    }
    false
}

/// One side of a shaft.
struct Side {
    /// The side itself, from beside the eye to beside the area.
    line: Segment,
    /// The half-plane that holds the shaft.
    inside: HalfPlane,
}

impl Side {
    /// The common tangent of `eye` and `area`, moved outwards by `width`. `sign` is 1 for the side on the left as seen
    /// from the eye, and -1 for the other.
    fn new(eye: Segment, area: &Polygon, width: f64, sign: f64) -> Option<Self> {
        let eyes = [eye.from, eye.to];
        let through = |from: Vec2, to: Vec2| {
            let inside = HalfPlane { on: from, inward: -sign * (to - from).try_normalize()?.perp() };
            let overhang = -inside.heights(&eyes).from.min(inside.heights(area.corners()).from);
            Some((overhang, Segment::new(from, to), inside))
        };
        let lines =
            eyes.iter().flat_map(|&from| area.corners().iter().filter_map(move |&to| through(from, to)));
        // Nothing hangs over the tangent, apart from rounding error.
        let (_, line, inside) = lines.min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(Self { line: line.shifted(-inside.inward * width), inside: inside.grown(width) })
    }
}
