//! Builders of small Tiled maps.

use ghostrun_world::Point;
use serde_json::json;

/// A Tiled map of 10 × 10 tiles of 10 pixels, with a start at (0.5, 0.5) and a goal at (9.5, 0.5).
pub fn tmx(inner: &str) -> String {
    format!(
        r#"<?xml version="1.0"?><map orientation="orthogonal" width="10" height="10" tilewidth="10" tileheight="10">{inner}
        <objectgroup name="ends"><object id="90" class="start" x="5" y="95"/><object id="91" type="Goal" x="95" y="95"/></objectgroup></map>"#
    )
}

/// The map of [`tmx`], with `objects` on one layer.
pub fn objects(objects: &str) -> String {
    tmx(&format!(r#"<objectgroup name="things">{objects}</objectgroup>"#))
}

/// A `<properties>` element, from words of the form `name=value`. A value such as `#3` refers to an object.
pub fn properties(pairs: &str) -> String {
    let property = |pair: &str| match pair.split_once('=').unwrap() {
        (name, value) if value.starts_with('#') => {
            format!(r#"<property name="{name}" type="object" value="{}"/>"#, &value[1..])
        }
        (name, value) => format!(r#"<property name="{name}" value="{value}"/>"#),
    };
    format!("<properties>{}</properties>", pairs.split_whitespace().map(property).collect::<String>())
}

/// A point object at a place in the level's coordinates.
pub fn point_object(id: u32, class: &str, name: &str, [x, y]: Point, values: &str) -> String {
    format!(
        r#"<object id="{id}" class="{class}" name="{name}" x="{}" y="{}">{}</object>"#,
        x * 10.0,
        100.0 - y * 10.0,
        properties(values)
    )
}

/// A tile layer for [`tmx`]. Each of `cells` is a column, a row and a global tile id.
pub fn tile_layer(attributes: &str, cells: &[(usize, usize, u32)]) -> String {
    let mut ids = vec![0; 100];
    cells.iter().for_each(|&(x, y, id)| ids[10 * y + x] = id);
    let ids: Vec<_> = ids.iter().map(u32::to_string).collect();
    format!(
        r#"<layer {attributes} width="10" height="10"><data encoding="csv">{}</data></layer>"#,
        ids.join(",")
    )
}

/// Tile 0 has a bar along the top, from the left to the middle. Tile 1 has a property, and tile 2 a class.
pub const TILESET: &str = r#"<tileset name="set" tilewidth="10" tileheight="10"><image source="lost.png"/>
  <tile id="0"><objectgroup><object x="0" y="0" width="5" height="2"/></objectgroup></tile>
  <tile id="1"><properties><property name="collides" type="bool" value="true"/></properties></tile>
  <tile id="2" type="cover"/></tileset>"#;

pub fn json_map(layer: serde_json::Value) -> String {
    let ends = json!([{"id": 1, "type": "start", "x": 5, "y": 95, "point": true}, {"id": 2, "name": "goal", "x": 95, "y": 95}]);
    let layers = json!([layer, {"type": "objectgroup", "name": "ends", "objects": ends}]);
    json!({"type": "map", "orientation": "orthogonal", "width": 10, "height": 10, "tilewidth": 10, "tileheight": 10, "layers": layers}).to_string()
}
