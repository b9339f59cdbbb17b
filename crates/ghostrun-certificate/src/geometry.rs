//! Plain geometry: spans, segments, polygons and an index of boxes.

use glam::DVec2;

/// The numbers from the first to the second.
pub type Span = [f64; 2];
/// The points between two ends.
pub type Segment = [DVec2; 2];
/// The least and the greatest corner of a box.
pub type Rect = [DVec2; 2];

/// The numbers that are in both spans, if there are any.
pub fn overlap(a: Span, b: Span) -> Option<Span> {
    Some([a[0].max(b[0]), a[1].min(b[1])]).filter(|span| span[0] <= span[1])
}

/// The least span that holds all of `values`. It is reversed if there are none.
pub fn hull(values: impl IntoIterator<Item = f64>) -> Span {
    values.into_iter().fold([f64::INFINITY, f64::NEG_INFINITY], |span, it| [span[0].min(it), span[1].max(it)])
}

/// `spans` in order, with those that overlap joined.
pub fn joined(spans: impl IntoIterator<Item = Span>) -> Vec<Span> {
    let mut spans: Vec<_> = spans.into_iter().filter(|span| span[0] <= span[1]).collect();
    spans.sort_by(|a, b| a[0].total_cmp(&b[0]));
    spans.dedup_by(|next, kept| {
        let is_joined = next[0] <= kept[1];
        kept[1] = if is_joined { kept[1].max(next[1]) } else { kept[1] };
        is_joined
    });
    spans
}

/// The parts of `whole` that are not in any of `cuts`. Each keeps its ends.
pub fn without(whole: Span, cuts: impl IntoIterator<Item = Span>) -> Vec<Span> {
    let (mut parts, mut from) = (Vec::new(), whole[0]);
    for cut in joined(cuts).into_iter().filter(|cut| cut[0] <= whole[1] && cut[1] >= whole[0]) {
        parts.extend((from < cut[0]).then_some([from, cut[0]]));
        from = if cut[1] < whole[1] { cut[1] } else { f64::INFINITY };
    }
    parts.extend((from <= whole[1]).then_some([from, whole[1]]));
    parts
}

/// The fractions, from 0 to 1, at which a linear function with these `ends` is not negative.
pub fn not_negative([from, to]: [f64; 2]) -> Option<Span> {
    match (from >= 0.0, to >= 0.0) {
        (true, true) => Some([0.0, 1.0]),
        (true, false) => Some([0.0, from / (from - to)]),
        (false, true) => Some([from / (from - to), 1.0]),
        (false, false) => None,
    }
}

/// The part of `segment` between two `fractions`.
pub fn part([from, to]: Segment, fractions: Span) -> Segment {
    fractions.map(|fraction| if fraction == 1.0 { to } else { from + (to - from) * fraction })
}

/// The point of `segment` that is nearest to `point`.
pub fn nearest([from, to]: Segment, point: DVec2) -> DVec2 {
    let fraction =
        if from == to { 0.0 } else { (point - from).dot(to - from) / (to - from).length_squared() };
    from + (to - from) * fraction.clamp(0.0, 1.0)
}

/// The unit normal on the left of `segment`, if it has a direction.
pub fn normal([from, to]: Segment) -> Option<DVec2> {
    (to - from).try_normalize().map(DVec2::perp)
}

/// The fractions of `segment` that are within `gap` of `other`.
pub fn within(segment: Segment, other: Segment, gap: f64) -> Option<Span> {
    let [length, along] = [segment[0].distance(segment[1]), other[0].distance(other[1])];
    let Some(unit) = (segment[1] - segment[0]).try_normalize() else {
        return (nearest(other, segment[0]).distance(segment[0]) <= gap).then_some([0.0, 1.0]);
    };
    let discs = other.into_iter().filter_map(|centre| {
        let (foot, height) = ((centre - segment[0]).dot(unit), (centre - segment[0]).perp_dot(unit).abs());
        let half = (height <= gap).then(|| ((gap - height) * (gap + height)).sqrt())?;
        overlap([(foot - half) / length, (foot + half) / length], [0.0, 1.0])
    });
    let strip = normal(other).and_then(|across| {
        let limits = [(across, gap), (-across, gap), (-across.perp(), 0.0), (across.perp(), along)];
        let mut spans = limits
            .into_iter()
            .map(|(axis, room)| not_negative(segment.map(|it| axis.dot(it - other[0]) + room)));
        spans.try_fold([0.0, 1.0], |all, span| overlap(all, span?))
    });
    Some(hull(discs.chain(strip).flatten())).filter(|span| span[0] <= span[1])
}

/// The sides of the polygon with these `corners`.
pub fn sides(corners: &[DVec2]) -> impl Iterator<Item = Segment> + Clone {
    (0..corners.len()).map(|index| [corners[index], corners[(index + 1) % corners.len()]])
}

/// The part of a convex polygon where the linear function `height` is not negative.
pub fn clipped(corners: &[DVec2], height: impl Fn(DVec2) -> f64) -> Vec<DVec2> {
    let mut kept = Vec::new();
    for [from, to] in sides(corners) {
        let (a, b) = (height(from), height(to));
        kept.extend((a >= 0.0).then_some(from));
        kept.extend((a < 0.0 && b > 0.0 || a > 0.0 && b < 0.0).then(|| from + (to - from) * (a / (a - b))));
    }
    kept
}

/// Whether `point` is inside a polygon, or within `gap` of its outline.
pub fn contains(corners: &[DVec2], point: DVec2, gap: f64) -> bool {
    let passes_right = |&[a, b]: &Segment| {
        (a.y > point.y) != (b.y > point.y) && ((b - a).perp_dot(point - a) > 0.0) == (b.y > a.y)
    };
    sides(corners).filter(passes_right).count() % 2 == 1
        || sides(corners).any(|side| nearest(side, point).distance(point) <= gap)
}

/// Whether one of `axes` shows `segment` to be more than `gap` from the convex hull of `points`.
pub fn are_apart(
    points: &[DVec2],
    segment: Segment,
    gap: f64,
    mut axes: impl Iterator<Item = DVec2>,
) -> bool {
    axes.any(|axis| {
        let [own, other] = [points, &segment]
            .map(|points| hull(points.iter().map(|&it| axis.dot(it - nearer_end(segment)))));
        own[0] > other[1] + gap || other[0] > own[1] + gap
    })
}

/// The end of `segment` that is nearer to the origin. Heights that are measured from a far end are mostly rounding.
fn nearer_end([from, to]: Segment) -> DVec2 {
    if from.length_squared() < to.length_squared() { from } else { to }
}

/// Whether `segment` comes within `gap` of a convex polygon.
pub fn comes_within(corners: &[DVec2], segment: Segment, gap: f64) -> bool {
    let axes = sides(corners).chain([segment]).filter_map(normal).chain([DVec2::X, DVec2::Y]);
    !are_apart(corners, segment, gap, axes.clone())
        && (!are_apart(corners, segment, 0.0, axes)
            || sides(corners).any(|side| within(side, segment, gap).is_some()))
}

/// Whether a convex polygon comes within `gap` of any polygon `shape`.
pub fn meets(corners: &[DVec2], shape: &[DVec2], gap: f64) -> bool {
    sides(shape).any(|side| comes_within(corners, side, gap))
        || corners.iter().take(1).any(|&it| contains(shape, it, 0.0))
}

/// The box around `points`, grown by `gap`.
pub fn extent<'a>(points: impl IntoIterator<Item = &'a DVec2>, gap: f64) -> Rect {
    let [min, max] = points
        .into_iter()
        .fold([DVec2::INFINITY, DVec2::NEG_INFINITY], |[min, max], &it| [min.min(it), max.max(it)]);
    [min - gap, max + gap]
}

/// The distance between two boxes.
pub fn gap_between(a: Rect, b: Rect) -> f64 {
    (a[0] - b[1]).max(b[0] - a[1]).max(DVec2::ZERO).length()
}

/// Things with boxes, in a tree that finds those near a place.
pub struct Index<T> {
    bounds: Rect,
    items: Vec<(Rect, T)>,
    halves: Vec<Self>,
}

impl<T> Index<T> {
    pub fn new(mut items: Vec<(Rect, T)>) -> Self {
        let bounds = extent(items.iter().flat_map(|(rect, _)| rect), 0.0);
        if items.len() <= 8 {
            return Self { bounds, items, halves: Vec::new() };
        }
        let axis = (bounds[1] - bounds[0]).max_position();
        items.sort_by(|a, b| (a.0[0] + a.0[1])[axis].total_cmp(&(b.0[0] + b.0[1])[axis]));
        let upper = items.split_off(items.len() / 2);
        Self { bounds, items: Vec::new(), halves: vec![Self::new(items), Self::new(upper)] }
    }

    /// The things whose boxes overlap `area`.
    pub fn near(&self, area: Rect) -> Vec<&T> {
        let overlaps = |rect: Rect| rect[0].cmple(area[1]).all() && area[0].cmple(rect[1]).all();
        let (mut found, mut pending) = (Vec::new(), vec![self]);
        while let Some(node) = pending.pop() {
            found.extend(node.items.iter().filter(|(rect, _)| overlaps(*rect)).map(|(_, item)| item));
            pending.extend(node.halves.iter().filter(|half| overlaps(half.bounds)));
        }
        found
    }
}
