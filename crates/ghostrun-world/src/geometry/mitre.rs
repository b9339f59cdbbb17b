//! The corners of a polygon's outline when each side is moved outwards: a mitre join, with a limit on its length.

use super::Vec2;

/// A corner is cut square if the dot product of its sides' normals is at most this, as its mitre would be too long.
/// A lower value gives a graph of corners fewer nodes, but longer mitres, which close gaps.
const SHARP_CORNER_COSINE: f64 = -0.3;

/// Where a corner goes when the two sides that meet at it move outwards by one unit, as offsets from the corner.
///
/// `before` and `after` are the sides' outward unit normals, in counter-clockwise order around the polygon. A blunt
/// corner gives one point, the mitre. A sharp one gives two: the ends of a square cap if `is_convex`, or else the ends
/// of the moved sides.
#[inline]
pub fn mitre_offsets(before: Vec2, after: Vec2, is_convex: bool) -> impl Iterator<Item = Vec2> {
    let cosine = before.dot(after);
    let offsets = match cosine > SHARP_CORNER_COSINE {
        true => [Some((before + after) / (1.0 + cosine)), None],
        false if is_convex => [Some(before + before.perp()), Some(after - after.perp())],
        false => [Some(before), Some(after)],
    };
    offsets.into_iter().flatten()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_right_angle_is_mitred_and_a_spike_is_cut_square() {
        assert_eq!(Vec::from_iter(mitre_offsets(Vec2::X, Vec2::Y, true)), [Vec2::ONE]);
        assert_eq!(Vec::from_iter(mitre_offsets(Vec2::X, -Vec2::X, true)), [Vec2::ONE, Vec2::new(-1.0, 1.0)]);
    }
}
