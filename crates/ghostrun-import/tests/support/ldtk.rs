//! Builders of small LDtk projects.

use serde_json::{Value, json};

pub fn entity(class: &str, [x, y]: [u32; 2], fields: Value) -> Value {
    let fields = fields
        .as_object()
        .unwrap()
        .iter()
        .map(|(name, value)| json!({"__identifier": name, "__value": value}));
    json!({"__identifier": class, "iid": format!("{class}{x}"), "px": [x, y], "__grid": [x / 8, y / 8], "__pivot": [0.5, 1],
           "width": 8, "height": 8, "fieldInstances": Value::from_iter(fields)})
}

/// A level of 4 × 3 cells, with a start, a goal and a guard.
pub fn one_level(name: &str) -> Value {
    let guard =
        json!({"fov": 40, "range": 1, "patrol": [{"cx": 3, "cy": 1}], "partner": {"entityIid": "Exit28"}});
    let entities = [
        entity("Player", [4, 24], json!({})),
        entity("Exit", [28, 24], json!({})),
        entity("Enemy", [12, 16], guard),
    ];
    json!({"identifier": name, "pxWid": 32, "pxHei": 24, "fieldInstances": [{"__identifier": "takedown_radius", "__value": 2}],
        "layerInstances": [
            {"__identifier": "Things", "__type": "Entities", "__gridSize": 8, "entityInstances": entities},
            {"__identifier": "Solid", "__type": "IntGrid", "__gridSize": 8, "__cWid": 4, "__cHei": 3, "layerDefUid": 7,
             "__pxTotalOffsetX": 4, "intGridCsv": [1, 1, 5, 0, 0, 0, 0, 0, 0, 0, 0, 0]}]})
}

pub fn game(levels: &[&str]) -> Value {
    let values = json!([{"value": 5, "identifier": "water"}, {"value": 1, "identifier": "walls"}]);
    json!({"jsonVersion": "1.5.3", "defs": {"layers": [{"uid": 7, "intGridValues": values}]}, "levels": Value::from_iter(levels.iter().map(|it| one_level(it)))})
}
