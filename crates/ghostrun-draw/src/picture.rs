//! The SVG pictures of one level: a map on the left, and a panel with the legend on the right.

use ghostrun_solve::Stuck;
use ghostrun_world::geometry::{Rect, Vec2};
use ghostrun_world::ids::Id;
use ghostrun_world::model::World;
use ghostrun_world::text::{count, number};
use ghostrun_world::{Level, Plan, Point, doubt};

use crate::canvas::Canvas;
use crate::itinerary::{StopKind, stops};
use crate::page::{MARGIN, svg_page, title};
use crate::route::LineKind;
use crate::{map, panel};

/// An SVG picture of a level: its shapes, its guards with their patrols and what they see at t = 0, and
/// `plan` with its stops numbered, beside a legend.
pub fn draw_svg(level: &Level, plan: Option<&Plan>) -> String {
    let stops = plan.map_or(Vec::new(), |plan| stops(level, plan));
    let mut canvas = Canvas::default();
    let map_area = map::draw(&mut canvas, level, plan, &stops).area();
    let panel_bottom = panel::draw(&mut canvas, level, plan, &stops, map_area);
    let summary = plan.map_or("No plan".into(), |plan| {
        let takedowns = count(plan.takedowns().count(), "take-down");
        format!("A plan of {} s with {takedowns}", number(plan.duration()))
    });
    finish(level, &summary, map_area, panel_bottom, canvas)
}

/// An SVG picture of an impossible level, with the `reason` under its title. It shades the `reachable` polygons, and
/// rings each guard whose id is among the `blockers`.
pub fn draw_refutation(level: &Level, reason: &str, reachable: &[Vec<Point>], blockers: &[String]) -> String {
    let mut canvas = Canvas::default();
    let view = map::draw(&mut canvas, level, None, &[]);
    let in_pixels = |shape: &Vec<Point>| shape.iter().map(|&corner| view.pixel(corner)).collect();
    canvas.merged_polygons("reach", reachable.iter().map(in_pixels));
    let sensors = World::of(level).sensors();
    for guard in blockers.iter().filter_map(|id| level.def().guards.get(sensors.find(id)?.index())) {
        let at = view.pixel(guard.at);
        if view.area().contains(at) {
            canvas.circle("blocker", at, 10.0);
        }
    }
    let panel_bottom = panel::draw_for_refutation(&mut canvas, level, view.area());
    finish(level, &format!("Impossible: {reason}"), view.area(), panel_bottom, canvas)
}

/// An SVG picture of an undecided level. It shows the route so far, the farthest place, the passage and the guards of
/// `stuck`, with its sentences beside them.
pub fn draw_stuck(level: &Level, stuck: &Stuck) -> String {
    let mut stops = stops(level, &stuck.route);
    // Only the actions are numbered. The route's end is no finish, and it is not smoothed, so it has many brief waits.
    stops.retain(|stop| !matches!(stop.kind, StopKind::End | StopKind::Wait));
    let mut canvas = Canvas::default();
    let view = map::draw(&mut canvas, level, Some(&stuck.route), &stops);
    let sensors = World::of(level).sensors();
    for guard in stuck.guards.iter().filter_map(|id| sensors.find(id)) {
        let at = view.pixel(map::first_pose(&sensors[guard]).0);
        if view.area().contains(at) {
            canvas.circle("involved", at, 10.0);
        }
    }
    if let Some(passage) = stuck.passage {
        canvas.circle("passage", view.pixel(passage), 18.0);
    }
    canvas.farthest(view.pixel(stuck.at));
    let panel_bottom = panel::draw_for_stuck(&mut canvas, level, stuck, &stops, view.area());
    finish(level, "Unknown: no plan was found, and none was ruled out", view.area(), panel_bottom, canvas)
}

/// An SVG picture of a level with a path through it, and the `summary` under its title. The path is given as
/// `polylines`, since it breaks off wherever it takes a passage.
pub fn draw_way(level: &Level, summary: &str, polylines: &[Vec<Point>]) -> String {
    let mut canvas = Canvas::default();
    let view = map::draw(&mut canvas, level, None, &[]);
    for points in polylines {
        canvas.line(LineKind::Walk.class(), points.iter().map(|&point| view.pixel(point)));
    }
    let panel_bottom = panel::draw(&mut canvas, level, None, &[], view.area());
    finish(level, summary, view.area(), panel_bottom, canvas)
}

/// Makes a whole SVG file that is large enough for the map and the panel.
fn finish(level: &Level, summary: &str, map_area: Rect, panel_bottom: f64, canvas: Canvas) -> String {
    let bottom_right = Vec2::new(map_area.max.x + MARGIN + panel::WIDTH, map_area.max.y.max(panel_bottom));
    svg_page(title(level), &doubt::qualify(summary, &level.doubts()), bottom_right, canvas)
}

#[cfg(test)]
mod tests {
    use roxmltree::{Document, Node};

    use super::*;
    use crate::fixtures::{level, plan};

    fn of_class<'a>(svg: &'a Document<'_>, class: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
        svg.descendants().filter(move |node| node.attribute("class") == Some(class))
    }

    /// The greatest x of a polygon's corners, in pixels.
    fn right_edge(polygon: Node<'_, '_>) -> f64 {
        let points = polygon.attribute("points").unwrap().split(' ');
        points.map(|point| point.split(',').next().unwrap().parse().unwrap()).fold(0.0, f64::max)
    }

    #[test]
    fn the_picture_has_the_level_cones_cut_by_walls_the_numbered_plan_and_a_legend() {
        let text = draw_svg(&level("A"), Some(&plan("A")));
        let svg = Document::parse(&text).unwrap();
        let wall = of_class(&svg, "wall").next().unwrap();
        let cone = of_class(&svg, "cone").next().unwrap();
        // The wall is one unit thick, and the cone ends at its left face.
        let pixels_per_unit = 760.0 / 20.0;
        assert!((right_edge(wall) - pixels_per_unit - right_edge(cone)).abs() < 0.2);
        for class in ["patrol", "carry", "spot"] {
            assert_eq!(of_class(&svg, class).count(), 2, "one {class} on the map and one in the legend");
        }
        let numbers: Vec<_> = of_class(&svg, "number").filter_map(|node| node.text()).collect();
        assert_eq!(numbers, ["1", "2", "3", "4", "1", "2", "3", "4"]);
        for words in ["Legend", "Hiding spot", "Patrol", "12.4 s: take down A"] {
            assert!(text.contains(words), "{words}");
        }
        assert!(!text.contains("Fence:") && !draw_svg(&level("A"), None).contains("Route"));
    }

    #[test]
    fn names_stay_text() {
        let name = "<script>&\"\u{1b}]]>";
        let text = draw_svg(&level(name), Some(&plan(name)));
        let svg = Document::parse(&text).unwrap();
        assert!(svg.descendants().all(|node| !node.has_tag_name("script")));
        assert_eq!(of_class(&svg, "title").next().unwrap().text(), Some("<script>&\"\\u{1b}]]>"));
    }
}
