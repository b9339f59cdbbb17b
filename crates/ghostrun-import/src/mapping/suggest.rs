//! Drafts a mapping by guessing from the names in a scene. Each guess is a search for hint words.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use ghostrun_world::text::{printable, terminal_safe};

use super::{Kind, Selector, VERSION};
use crate::names::{normalized, without_copy_number};
use crate::scene::{Node, NodeId, NodeType, Scene, Unreadable, Value};

/// For each kind, the words that hint at it when they occur in a name. The first kind with a hit wins, so
/// `Ignore` keeps a "GuardPath" from being taken for a guard.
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

/// For each key of a guard, the words that hint at it in a property's name. A property goes to the first key
/// that it fits.
const GUARD_HINTS: [(&str, &[&str]); 7] = [
    ("turn_speed", &["turn", "rotationspeed"]),
    ("notice_time", &["detect", "notice"]),
    ("wait", &["wait", "pause", "idle"]),
    ("range", &["range", "distance", "viewradius"]),
    ("fov", &["fov", "fieldofview", "viewangle", "cone"]),
    ("facing", &["facing", "direction", "look"]),
    ("speed", &["speed"]),
];

const MAX_NAMES_LISTED: usize = 60;

/// The names in a scene: from a key of `match` such as `class`, to each name under that key, to the nodes
/// that have the name.
type Inventory = BTreeMap<&'static str, BTreeMap<String, Vec<NodeId>>>;

/// The text of the draft: the units, a rule for each kind that is hinted at, and comments that list the
/// scene's names.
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
    for kind in HINTS.iter().map(|&(kind, _)| kind).filter(|&kind| kind != Kind::Ignore) {
        text += &rule(scene, &inventory, kind);
    }
    let unread: BTreeSet<_> = (0..scene.nodes.len())
        .filter(|&id| matches!(scene.nodes[id].unreadable, Some(Unreadable::Contents(_))))
        .map(|id| without_copy_number(&scene.label(id)).to_owned())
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
            .take(MAX_NAMES_LISTED)
            .map(|(name, nodes)| format!("{} ({})", literal(name), nodes.len()));
        let more = if names.len() > MAX_NAMES_LISTED { ", …" } else { "" };
        let _ = writeln!(text, "#   {key}: {}{more}", Vec::from_iter(shown).join(", "));
    }
    text
}

fn inventory(scene: &Scene) -> Inventory {
    let mut inventory = Inventory::new();
    for (id, node) in scene.nodes.iter().enumerate().skip(1).filter(|(_, node)| {
        !(node.is_disabled || node.is_synthetic || node.is_drawn_by_points && scene.editor.is_an_engine())
    }) {
        // Skip the insides of a prefab: a mapping should name the instances that the designer placed.
        let is_inside_a_prefab = scene.self_and_ancestors(id).skip(1).any(|ancestor| {
            !scene.nodes[ancestor].prefabs.concat().is_empty()
                && scene.nodes[ancestor].node_type == NodeType::Object
        });
        let own_name = [without_copy_number(&node.name).to_owned()];
        let is_named = node.node_type == NodeType::Object
            && !node.classes.iter().any(|class| {
                node.name.starts_with(class.as_str()) && !class.is_empty() && !scene.editor.is_an_engine()
            });
        let tile_properties = Vec::from_iter(
            node.properties.iter().filter(|_| node.node_type == NodeType::Tile).map(|(name, _)| name.clone()),
        );
        let names: [(_, &[String]); 8] = [
            ("where", &tile_properties),
            ("physics_layer", if node.body.is_some() { &node.physics_layers } else { &[] }),
            (
                "layer",
                if node.node_type == NodeType::Layer && !node.children.is_empty() {
                    std::slice::from_ref(&node.name)
                } else {
                    &[]
                },
            ),
            ("name", if is_named { &own_name } else { &[] }),
            ("class", if node.node_type == NodeType::Layer { &[] } else { &node.classes }),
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
        for (key, names) in
            names.into_iter().filter(|&(key, _)| !is_inside_a_prefab || key == "physics_layer")
        {
            for name in names.iter().filter(|name| !name.is_empty()) {
                inventory.entry(key).or_default().entry(name.clone()).or_default().push(id);
            }
        }
    }
    inventory
}

/// The kind that `name` hints at, if any.
fn hinted(name: &str) -> Option<Kind> {
    HINTS
        .iter()
        .find(|(_, hints)| hints.iter().any(|hint| normalized(name).contains(hint)))
        .map(|&(kind, _)| kind)
}

/// The draft's table for `kind`. It is a comment or empty if no name hints at that kind.
fn rule(scene: &Scene, inventory: &Inventory, kind: Kind) -> String {
    // The keys of `match` to try, the most reliable first.
    let keys: &[&str] = match (kind.is_an_entity(), scene.editor.is_an_engine()) {
        (true, true) => &["prefab", "tag", "name", "class"],
        (true, false) => &["class", "prefab", "name", "layer", "where"],
        (false, true) if kind.is_an_obstacle() => &["physics_layer"],
        (false, true) => &["prefab", "tag", "name"],
        (false, false) => &["layer", "class", "where"],
    };
    let found = |key: &&'static str| {
        let names = inventory.get(key)?.iter().filter(|(name, _)| hinted(name) == Some(kind));
        Some((*key, names.collect::<Vec<_>>())).filter(|(_, names)| !names.is_empty())
    };
    // One selector is enough for an entity. An area gets two, since some may be picked by layer and others by
    // class.
    let mut found: Vec<_> = keys.iter().filter_map(found).collect();
    if kind == Kind::Start {
        // There is one start, so take the shortest name: "Player" is likelier than "player_head".
        for (_, names) in &mut found {
            *names = Vec::from_iter(names.iter().copied().min_by_key(|(name, _)| name.len()));
        }
        found.sort_by_key(|(_, names)| {
            let (shortest, _) = names[0];
            shortest.split('.').next().map(str::len)
        });
    }
    found.truncate(if kind.is_an_entity() { 1 } else { 2 });
    let selector = |(key, names): &(&str, Vec<(&String, _)>)| match *key {
        "where" => {
            names.iter().map(|(name, _)| format!("{{ where = {{ {} = \"*\" }} }}", literal(name))).collect()
        }
        _ => vec![format!("{{ {key} = {} }}", list(names.iter().map(|&(name, _)| name.clone())))],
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
        [] if kind.is_an_entity() || kind == Kind::Wall => {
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
            found.iter().flat_map(|(_, names)| names).flat_map(|(_, nodes)| nodes.iter().copied()).take(100),
        );
    }
    text
}

fn is_met_by_convention(scene: &Scene, kind: Kind) -> bool {
    let selectors = Selector::conventional(kind, scene.editor);
    (1..scene.nodes.len()).any(|id| selectors.iter().any(|selector| selector.distance(scene, id).is_some()))
}

/// The lines of a start's or a guard's table that say where its values, its cone and its route come from.
fn values(scene: &Scene, kind: Kind, entities: impl Iterator<Item = NodeId>) -> String {
    // Gather the entities' properties, and look for a descendant that is drawn as the cone.
    let mut properties = BTreeMap::new();
    let mut cone = None;
    for entity in entities {
        // In Unity a script may be on any descendant. In Godot the descendants' built-in properties would
        // outnumber the script's, so only the entity's own are read.
        let nodes = if scene.editor == crate::Editor::Unity { scene.subtree(entity) } else { vec![entity] };
        let is_relevant =
            |name: &str| !name.starts_with("m_") || scene.nodes[entity].properties.get(name).is_some();
        for (name, value) in nodes
            .into_iter()
            .flat_map(|id| scene.nodes[id].properties.iter())
            .filter(|(name, _)| is_relevant(name))
        {
            match value {
                Value::Record(members) => properties
                    .extend(members.iter().map(|(member, value)| (format!("{name}.{member}"), value))),
                Value::Nothing => {}
                _ => drop(properties.insert(name.clone(), value)),
            }
        }
        let is_a_cone = |id: &NodeId| {
            ["cone", "vision", "sight", "detectionarea"]
                .iter()
                .any(|hint| normalized(&scene.nodes[*id].name).contains(hint))
        };
        let has_a_polygon = |id: &NodeId| {
            scene
                .subtree(*id)
                .iter()
                .any(|&child| scene.nodes[child].classes.iter().any(|class| class.contains("Polygon")))
        };
        cone = cone.or(scene
            .subtree(entity)
            .into_iter()
            .skip(1)
            .filter(is_a_cone)
            .find(has_a_polygon)
            .filter(|_| kind == Kind::Guard));
    }
    // Give each key the first unused numeric property whose name hints at it.
    let mut text = String::new();
    let mut unused = properties.clone();
    for (key, hints) in GUARD_HINTS.iter().filter(|(name, _)| kind.keys().iter().any(|key| key.name == *name))
    {
        let fits = |name: &String, value: &Value| {
            hints.iter().any(|hint| normalized(name).contains(hint)) && value.number().is_some()
        };
        let _ = match unused.iter().find(|(name, value)| fits(name, value)).map(|(name, _)| name.clone()) {
            Some(name) => {
                unused.remove(&name);
                writeln!(text, "{key} = {{ property = {} }}", literal(&name))
            }
            None if ["fov", "range", "speed"].contains(key) => {
                writeln!(text, "# {key} = …   # The file does not say, so look in the game's code.")
            }
            None => Ok(()),
        };
    }
    text.extend(cone.map(|id| format!("cone_from = {}\n", literal(&scene.nodes[id].name))));
    // The route is a property that holds references or points, preferably one with a telling name.
    let is_a_route = |value: &Value| {
        value.items().iter().any(|item| matches!(item, Value::Link(_)))
            || matches!(value, Value::List(items) if items.iter().all(|item| matches!(item, Value::Point(_))))
    };
    let is_hinted = |name: &str| {
        ["path", "route", "patrol", "point", "node"].iter().any(|hint| normalized(name).contains(hint))
    };
    let route = unused
        .iter()
        .filter(|(name, value)| is_a_route(value) && (is_hinted(name) || matches!(value, Value::List(_))))
        .max_by_key(|(name, _)| is_hinted(name));
    if let Some((name, _)) = route.filter(|_| kind == Kind::Guard) {
        let _ = writeln!(text, "route = {{ property = {} }}", literal(name));
    }
    if !properties.is_empty() {
        let shown = properties
            .iter()
            .take(MAX_NAMES_LISTED)
            .map(|(name, value)| printable(&format!("{name} = {}", value.described())));
        let _ = writeln!(text, "# Its properties: {}", Vec::from_iter(shown).join(", "));
    }
    text
}

/// `text` as a TOML string on one line. JSON's escapes are valid in TOML.
fn literal(text: &str) -> String {
    terminal_safe(&serde_json::Value::from(text).to_string())
}

/// One name as a TOML string, or several as a TOML array.
fn list(names: impl IntoIterator<Item = String>) -> String {
    match &Vec::from_iter(names.into_iter().map(|name| literal(&name)))[..] {
        [only] => only.clone(),
        names => format!("[{}]", names.join(", ")),
    }
}
