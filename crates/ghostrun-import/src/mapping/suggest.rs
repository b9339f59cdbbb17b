//! A first draft of a mapping, from the names in a file.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use ghostrun_world::text::{printable, terminal_safe};

use super::{Kind, Selector, VERSION};
use crate::names::{original, plain};
use crate::scene::{Gap, Node, NodeId, Scene, Sort, Value};

/// Words in a name that hint at its meaning. The first kind that has one of them wins.
const HINTS: [(Kind, &[&str]); 8] = [
    (
        Kind::Ignore,
        &["path", "route", "waypoint", "spawner", "manager", "sprite", "sound", "light", "box", "camera"],
    ),
    (Kind::Start, &["player", "hero", "start"]),
    (Kind::Goal, &["goal", "exit", "finish", "destination", "collectible"]),
    (Kind::Guard, &["guard", "enemy", "sentry", "turret", "soldier"]),
    (Kind::Screen, &["sight", "occlu"]),
    (Kind::Fence, &["fence", "water", "walkable", "window"]),
    (Kind::Wall, &["wall", "collision", "obstacle", "solid"]),
    (Kind::Cover, &["cover", "bush"]),
];

/// Words in the name of a guard's property, for each of his values.
const GUARD_HINTS: [(&str, &[&str]); 7] = [
    ("turn_speed", &["turn", "rotationspeed"]),
    ("notice_time", &["detect", "notice"]),
    ("wait", &["wait", "pause", "idle"]),
    ("range", &["range", "distance", "viewradius"]),
    ("fov", &["fov", "fieldofview", "viewangle", "cone"]),
    ("facing", &["facing", "direction", "look"]),
    ("speed", &["speed"]),
];

const MOST_NAMES_LISTED: usize = 60;

/// By the key of `match` that would pick them, each name with the nodes that have it.
type Inventory = BTreeMap<&'static str, BTreeMap<String, Vec<NodeId>>>;

pub fn suggest(scene: &Scene) -> String {
    let inventory = inventory(scene);
    let mut text = format!(
        "# A draft for {}. Check each line, and save it as ghostrun.toml beside your levels.\nversion = {VERSION}\n",
        scene.editor.name()
    );
    let length = if !scene.editor.is_an_engine() { "tiles" } else { "units" };
    let zero = if scene.is_3d { "up" } else { "right" };
    let _ = write!(
        text,
        "\n[units]\nlength = \"{length}\"\nangles = \"degrees\"\nfov = \"full\"\nzero = \"{zero}\"\nclockwise = false\n"
    );
    for kind in HINTS.iter().map(|it| it.0).filter(|&it| it != Kind::Ignore) {
        text += &rule(scene, &inventory, kind);
    }
    let unread: BTreeSet<_> = (0..scene.nodes.len())
        .filter(|&it| matches!(scene.nodes[it].gap, Some(Gap::Contents(_))))
        .map(|it| original(&scene.label(it)).to_owned())
        .collect();
    if !unread.is_empty() {
        let _ = write!(
            text,
            "\n# These cannot be read. If they have no bearing on stealth, take the # off these lines.\n# [[ignore]]\n# match = {{ name = {} }}\n",
            list(unread)
        );
    }
    text += "\n# The names in the file, each with how many things have it:\n";
    for (key, names) in &inventory {
        let shown = names
            .iter()
            .take(MOST_NAMES_LISTED)
            .map(|(name, nodes)| format!("{} ({})", literal(name), nodes.len()));
        let more = if names.len() > MOST_NAMES_LISTED { ", …" } else { "" };
        let _ = writeln!(text, "#   {key}: {}{more}", Vec::from_iter(shown).join(", "));
    }
    text
}

fn inventory(scene: &Scene) -> Inventory {
    let mut inventory = Inventory::new();
    for (id, node) in scene.nodes.iter().enumerate().skip(1).filter(|it| {
        !(it.1.is_off || it.1.is_a_guess || it.1.is_drawn_by_points && scene.editor.is_an_engine())
    }) {
        // What a prefab is made of is not what a level is made of.
        let is_a_detail = scene
            .upwards(id)
            .skip(1)
            .any(|it| !scene.nodes[it].prefabs.concat().is_empty() && scene.nodes[it].sort == Sort::Object);
        let own = [original(&node.name).to_owned()];
        let is_named = node.sort == Sort::Object
            && !node.classes.iter().any(|it| {
                node.name.starts_with(it.as_str()) && !it.is_empty() && !scene.editor.is_an_engine()
            });
        let marks =
            Vec::from_iter(node.properties.iter().filter(|_| node.sort == Sort::Tile).map(|it| it.0.clone()));
        let names: [(_, &[String]); 8] = [
            ("where", &marks),
            ("physics_layer", if node.body.is_some() { &node.physics_layers } else { &[] }),
            (
                "layer",
                if node.sort == Sort::Layer && !node.children.is_empty() {
                    std::slice::from_ref(&node.name)
                } else {
                    &[]
                },
            ),
            ("name", if is_named { &own } else { &[] }),
            ("class", if node.sort == Sort::Layer { &[] } else { &node.classes }),
            ("prefab", &node.prefabs),
            ("tag", &node.tags),
            (
                "tile",
                if node.name.starts_with("value ") {
                    &node.tile_ids[..node.tile_ids.len().min(1)]
                } else {
                    &[]
                },
            ),
        ];
        for (key, names) in names.into_iter().filter(|it| !is_a_detail || it.0 == "physics_layer") {
            for name in names.iter().filter(|it| !it.is_empty()) {
                inventory.entry(key).or_default().entry(name.clone()).or_default().push(id);
            }
        }
    }
    inventory
}

fn hinted(name: &str) -> Option<Kind> {
    HINTS.iter().find(|it| it.1.iter().any(|hint| plain(name).contains(hint))).map(|it| it.0)
}

fn rule(scene: &Scene, inventory: &Inventory, kind: Kind) -> String {
    let keys: &[&str] = match (kind.is_a_thing(), scene.editor.is_an_engine()) {
        (true, true) => &["prefab", "tag", "name", "class"],
        (true, false) => &["class", "prefab", "name", "layer", "where"],
        (false, true) if kind.is_an_obstacle() => &["physics_layer"],
        (false, true) => &["prefab", "tag", "name"],
        (false, false) => &["layer", "class", "where"],
    };
    let found = |key: &&'static str| {
        let names = inventory.get(key)?.iter().filter(|it| hinted(it.0) == Some(kind));
        Some((*key, names.collect::<Vec<_>>())).filter(|it| !it.1.is_empty())
    };
    // One way of picking a thing is enough, but an area may be on a layer and of a class.
    let mut found: Vec<_> = keys.iter().filter_map(found).collect();
    if kind == Kind::Start {
        // There is one start, and "Player" is likelier to be it than "player_head".
        found
            .iter_mut()
            .for_each(|it| it.1 = Vec::from_iter(it.1.iter().copied().min_by_key(|it| it.0.len())));
        found.sort_by_key(|it| it.1[0].0.split('.').next().map(str::len));
    }
    found.truncate(if kind.is_a_thing() { 1 } else { 2 });
    let selector = |(key, names): &(&str, Vec<(&String, _)>)| match *key {
        "where" => names.iter().map(|it| format!("{{ where = {{ {} = \"*\" }} }}", literal(it.0))).collect(),
        _ => vec![format!("{{ {key} = {} }}", list(names.iter().map(|it| it.0.clone())))],
    };
    let mut selectors: Vec<_> = found.iter().flat_map(selector).collect();
    if kind == Kind::Wall
        && (selectors.is_empty() || !scene.editor.is_an_engine())
        && scene.nodes.iter().any(Node::is_solid)
    {
        selectors.push("{ solid = true }".into());
    }
    let name = kind.name();
    let mut text = match &selectors[..] {
        [] if is_met_by_convention(scene, kind) => format!("\n[[{name}]]\n"),
        [] if kind.is_a_thing() || kind == Kind::Wall => {
            return format!(
                "\n# No name here suggests a {name}.\n# [[{name}]]\n# match = {{ name = \"…\" }}\n"
            );
        }
        [] => return String::new(),
        [only] => format!("\n[[{name}]]\nmatch = {only}\n"),
        _ => format!("\n[[{name}]]\nmatch = [{}]\n", selectors.join(", ")),
    };
    if matches!(kind, Kind::Start | Kind::Guard) {
        text += &values(
            scene,
            kind,
            found.iter().flat_map(|it| &it.1).flat_map(|it| it.1.iter().copied()).take(100),
        );
    }
    text
}

fn is_met_by_convention(scene: &Scene, kind: Kind) -> bool {
    let selectors = Selector::conventional(kind, scene.editor);
    (1..scene.nodes.len()).any(|id| selectors.iter().any(|it| it.nearness(scene, id).is_some()))
}

fn values(scene: &Scene, kind: Kind, things: impl Iterator<Item = NodeId>) -> String {
    let (mut properties, mut cone) = (BTreeMap::new(), None);
    for thing in things {
        // In Unity a script may be on any part. In Godot, the parts' own properties would drown the script's.
        let nodes = if scene.editor == crate::Editor::Unity { scene.downwards(thing) } else { vec![thing] };
        let is_his =
            |name: &str| !name.starts_with("m_") || scene.nodes[thing].properties.get(name).is_some();
        for (name, value) in
            nodes.into_iter().flat_map(|it| scene.nodes[it].properties.iter()).filter(|it| is_his(it.0))
        {
            match value {
                Value::Record(members) => {
                    properties.extend(members.iter().map(|(member, it)| (format!("{name}.{member}"), it)))
                }
                Value::Nothing => {}
                _ => drop(properties.insert(name.clone(), value)),
            }
        }
        let is_a_cone = |it: &NodeId| {
            ["cone", "vision", "sight", "detectionarea"]
                .iter()
                .any(|hint| plain(&scene.nodes[*it].name).contains(hint))
        };
        let has_a_polygon = |it: &NodeId| {
            scene
                .downwards(*it)
                .iter()
                .any(|&it| scene.nodes[it].classes.iter().any(|it| it.contains("Polygon")))
        };
        cone = cone.or(scene
            .downwards(thing)
            .into_iter()
            .skip(1)
            .filter(is_a_cone)
            .find(has_a_polygon)
            .filter(|_| kind == Kind::Guard));
    }
    let (mut text, mut left) = (String::new(), properties.clone());
    for (key, hints) in GUARD_HINTS.iter().filter(|it| kind.keys().iter().any(|key| key.name == it.0)) {
        let fits = |name: &String, value: &Value| {
            hints.iter().any(|it| plain(name).contains(it)) && value.number().is_some()
        };
        let _ = match left.iter().find(|it| fits(it.0, it.1)).map(|it| it.0.clone()) {
            Some(name) => writeln!(
                text,
                "{key} = {{ property = {} }}",
                literal(&left.remove_entry(&name).map(|it| it.0).unwrap_or(name))
            ),
            None if ["fov", "range", "speed"].contains(key) => {
                writeln!(text, "# {key} = …   # The file does not say, so look in the game's code.")
            }
            None => Ok(()),
        };
    }
    text.extend(cone.map(|it| format!("cone_from = {}\n", literal(&scene.nodes[it].name))));
    let is_a_route = |value: &Value| {
        value.items().iter().any(|it| matches!(it, Value::Link(_)))
            || matches!(value, Value::List(items) if items.iter().all(|it| matches!(it, Value::Point(_))))
    };
    let is_hinted =
        |name: &str| ["path", "route", "patrol", "point", "node"].iter().any(|it| plain(name).contains(it));
    let route = left
        .iter()
        .filter(|it| is_a_route(it.1) && (is_hinted(it.0) || matches!(it.1, Value::List(_))))
        .max_by_key(|it| is_hinted(it.0));
    if let Some((name, _)) = route.filter(|_| kind == Kind::Guard) {
        let _ = writeln!(text, "route = {{ property = {} }}", literal(name));
    }
    if !properties.is_empty() {
        let shown = properties
            .iter()
            .take(MOST_NAMES_LISTED)
            .map(|(name, value)| printable(&format!("{name} = {}", value.shown())));
        let _ = writeln!(text, "# Its properties: {}", Vec::from_iter(shown).join(", "));
    }
    text
}

/// On one line, whatever it holds.
fn literal(text: &str) -> String {
    terminal_safe(&serde_json::Value::from(text).to_string())
}

fn list(names: impl IntoIterator<Item = String>) -> String {
    match &Vec::from_iter(names.into_iter().map(|it| literal(&it)))[..] {
        [only] => only.clone(),
        names => format!("[{}]", names.join(", ")),
    }
}
