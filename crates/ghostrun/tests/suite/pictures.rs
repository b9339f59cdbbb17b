//! The picture and the timed list.

use ghostrun::{Level, describe, draw_svg};
use roxmltree::{Document, Node};
use serde_json::json;

use crate::support::{dash, plan, room};

fn level(id: &str) -> Level {
    let walker = json!({"id": "w", "at": [3, 8], "fov": 10, "range": 1, "patrol": [{"move": [6, 8]}, {"move": [3, 8]}]});
    room(json!({
        "name": id, "walls": [{"rect": [14, 2, 15, 10]}], "hiding_spots": [{"rect": [11, 0, 13, 2]}],
        "guards": [{"id": id, "at": [10, 6], "fov": 40, "range": 9}, walker],
        "rules": {"takedown_radius": 6, "bodies": "hiding_spots"}
    }))
}

fn heist(id: &str) -> ghostrun::Plan {
    let [start, behind, spot] = [[1.0, 1.0], [9.0, 1.0], [12.0, 1.0]];
    plan(&[
        (0.0, start, ""),
        (4.4, start, ""),
        (12.4, behind, id),
        (15.4, spot, "drop"),
        (22.4, [19.0, 1.0], ""),
    ])
}

fn of_class<'a>(svg: &'a Document<'_>, class: &'a str) -> impl Iterator<Item = Node<'a, 'a>> {
    svg.descendants().filter(move |node| node.attribute("class") == Some(class))
}

fn rightmost(shape: Node<'_, '_>) -> f64 {
    let points = shape.attribute("points").unwrap().split(' ');
    points.map(|point| point.split(',').next().unwrap().parse().unwrap()).fold(0.0, f64::max)
}

#[test]
fn a_plan_reads_as_a_short_timed_list() {
    let expected = " 1.  0.0 s: start at (1.0, 1.0), wait 4.4 s, then go to (9.0, 1.0)
 2. 12.4 s: take down A, then go to (12.0, 1.0)
 3. 15.4 s: hide the body of A, then go to (19.0, 1.0)
 4. 22.4 s: finish
";
    assert_eq!(describe(&level("A"), &heist("A")), expected);
}

#[test]
fn the_picture_has_the_level_cones_cut_by_walls_the_numbered_plan_and_a_legend() {
    let text = draw_svg(&level("A"), Some(&heist("A")));
    let svg = Document::parse(&text).unwrap();
    let (wall, cone) = (of_class(&svg, "wall").next().unwrap(), of_class(&svg, "cone").next().unwrap());
    let one_unit = 760.0 / 20.0;
    assert!((rightmost(wall) - one_unit - rightmost(cone)).abs() < 0.2);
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
    let text = draw_svg(&level(name), Some(&heist(name)));
    let svg = Document::parse(&text).unwrap();
    assert!(svg.descendants().all(|node| !node.has_tag_name("script")));
    assert_eq!(of_class(&svg, "title").next().unwrap().text(), Some("<script>&\"\\u{1b}]]>"));
    assert!(!describe(&level(name), &heist(name)).contains('\u{1b}'));
}

#[test]
fn times_and_places_suit_tiny_units() {
    let tiny = room(
        json!({"bounds": [0, 0, 0.02, 0.01], "player": {"start": [0.001, 0.001]}, "goal": {"at": [0.019, 0.001]}}),
    );
    let mut plan = dash(0.0);
    plan.steps
        .iter_mut()
        .for_each(|step| (step.t, step.at) = (step.t / 1e3, step.at.map(|value| value / 1e3)));
    assert!(describe(&tiny, &plan).contains("go to (0.0190, 0.0010)\n 2. 0.0180 s: finish"));
}
