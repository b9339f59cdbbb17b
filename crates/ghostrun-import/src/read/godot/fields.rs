//! Turns the variables of Godot's scripts and resources into nodes' properties.

use std::rc::Rc;

use ghostrun_world::InputError;

use super::Reader;
use super::builders::note_builder;
use super::classes::is_a_path;
use super::paths::{Paths, path_in};
use super::script::{CODE, Script};
use super::shapes::{self, points_2d, points_3d};
use super::tree::Entry;
use super::variant::{Entries, Resource, Variant};
use crate::limits;
use crate::scene::{NodeId, Properties, Value, Vec3};

/// Custom resources are read to this depth within each other. They may refer to each other in a cycle.
const MAX_RESOURCE_DEPTH: usize = 3;

/// Godot's own properties, which are read elsewhere or say nothing about the game's rules.
pub const BUILT_IN: [&str; 14] = [
    "position",
    "rotation",
    "scale",
    "skew",
    "transform",
    "script",
    "collision_layer",
    "collision_mask",
    "motion_mode",
    "unique_name_in_owner",
    "z_index",
    "visible",
    "polygon",
    "tile_map_data",
];

/// The state of reading one node's properties.
struct Fields<'r, 'a> {
    reader: &'r mut Reader<'a>,
    /// Finds the node that a `NodePath` leads to.
    follow: &'r dyn Fn(&str) -> Option<NodeId>,
    caveats: Vec<String>,
    /// How many custom resources hold the value that is being read.
    depth: usize,
    /// A running total of the values in resources, to check against the limit.
    values: usize,
}

impl Reader<'_> {
    /// Gives each node its properties and its script's class names. `ids` holds the scene's node for each of
    /// `entries`.
    pub fn add_fields(
        &mut self,
        entries: &[Entry],
        ids: &[NodeId],
        paths: &Paths<'_>,
    ) -> Result<(), InputError> {
        for (index, entry) in entries.iter().enumerate() {
            let script = self.script_of(&entry.properties)?;
            let mut stated = Entries::default();
            for former in entry.former_scripts.iter().rev() {
                stated.overlay(&self.scripts.of(former, &mut self.project)?.carried_over(&script));
            }
            stated.overlay(&entry.properties);
            // A path's curve is its figure.
            stated.pairs.retain(|(name, _)| !(is_a_path(&entry.class) && &**name == "curve"));
            let follow = |path: &str| paths.follow(index, path).map(|found| ids[found]);
            let mut fields =
                Fields { reader: self, follow: &follow, caveats: Vec::new(), depth: 0, values: 0 };
            let mut properties = fields.properties(&script, &stated)?;
            // A ray has no body to hold its mask, which says what blocks a guard's sight.
            if entry.class.starts_with("RayCast") {
                properties
                    .set("collision_mask", Value::Number(entry.properties.number("collision_mask", 1.0)));
            }
            let caveats = fields.caveats;
            self.scene.count_values(&properties)?;
            let node = &mut self.scene.nodes[ids[index]];
            node.properties = properties;
            let metadata = entry.properties.iter().filter_map(|(name, _)| name.strip_prefix("metadata/"));
            node.metadata = metadata.map(Into::into).collect();
            node.classes.extend_from_slice(&script.classes);
            node.caveats.extend(caveats);
            node.unread_script.clone_from(&script.unread);
            if script.updates_tiles {
                node.caveats.push("its script changes the tiles' data while the game runs".into());
            }
            note_builder(&mut self.scene, ids[index], script.building);
        }
        Ok(())
    }

    /// The script of a node or a resource. With none, it is a script that declares nothing.
    fn script_of(&mut self, properties: &Entries) -> Result<Rc<Script>, InputError> {
        let script = properties.get("script").resource();
        script.map_or(Ok(Rc::default()), |script| self.scripts.of(script, &mut self.project))
    }
}

impl Fields<'_, '_> {
    /// The values of a node or a resource that has `script`, and whose file has the `stated` values.
    fn properties(&mut self, script: &Script, stated: &Entries) -> Result<Properties, InputError> {
        let values = script.values(stated, &mut self.caveats);
        let mut pairs = Vec::new();
        for (name, variant) in values.iter() {
            let name = name.strip_prefix("metadata/").unwrap_or(name);
            if !(BUILT_IN.contains(&name) || name.starts_with('_') || name.contains('/'))
                || script.exports(name)
            {
                pairs.push((name.to_owned(), self.value(variant)?));
            }
        }
        Ok(pairs.into_iter().collect())
    }

    fn value(&mut self, variant: &Variant) -> Result<Value, InputError> {
        self.values += 1;
        limits::check(self.values, limits::MAX_VALUES, "values in its properties")?;
        if let Some(path) = path_in(variant) {
            let target = (self.follow)(path);
            let key = target.map_or(path.into(), |id| format!("#{id}"));
            self.reader.scene.links.extend(target.map(|id| (key.clone(), id)));
            return Ok(Value::Link(key));
        }
        Ok(match variant {
            Variant::Array(items) => {
                Value::List(items.iter().map(|item| self.value(item)).collect::<Result<_, _>>()?)
            }
            Variant::Dictionary(entries) => {
                let named = entries.iter().filter(|(key, _)| !key.text().is_empty());
                let members = named.map(|(key, item)| Ok((key.text().to_owned(), self.value(item)?)));
                let members: Vec<_> = members.collect::<Result<_, InputError>>()?;
                if members.is_empty() { Value::Nothing } else { Value::Record(members.into_iter().collect()) }
            }
            Variant::Resource(resource) => self.resource(resource)?,
            _ => plain_value(variant),
        })
    }

    /// The value of a curve, or of a custom resource, which holds the game's own settings such as `stats.speed`.
    fn resource(&mut self, resource: &Rc<Resource>) -> Result<Value, InputError> {
        let is_a_curve = ["Curve2D", "Curve3D"].contains(&resource.class.as_str());
        if !is_a_curve && (resource.class != "Resource" || self.depth == MAX_RESOURCE_DEPTH) {
            return Ok(Value::Nothing);
        }
        let opened = match self.reader.project.open(resource) {
            Ok(Ok(opened)) => opened,
            Ok(Err(cause)) if is_a_curve => {
                self.caveats.push(cause);
                return Ok(Value::Nothing);
            }
            Err(error) if is_a_curve => return Err(error),
            _ => return Ok(Value::Nothing),
        };
        if is_a_curve {
            let line = shapes::of_resource(&opened).unwrap_or_default().pop();
            self.values += line.as_ref().map_or(0, |line| line.points().len());
            return Ok(line.filter(|line| !line.points().is_empty()).map_or(Value::Nothing, Value::Curve));
        }
        let script = self.reader.script_of(&opened.properties)?;
        self.depth += 1;
        let members = self.properties(&script, &opened.properties);
        self.depth -= 1;
        members.map(Value::Record)
    }
}

/// Converts a value that is on no node, so that a `NodePath` or a resource in it means nothing.
pub fn plain_value(variant: &Variant) -> Value {
    let list = |items: &[Variant]| Value::List(items.iter().map(plain_value).collect());
    match variant {
        Variant::Flag(flag) => Value::Flag(*flag),
        Variant::Number(number) => Value::Number(*number),
        Variant::Text(text) => Value::Text(text.clone()),
        Variant::Array(items) => list(items),
        Variant::Call(name, arguments) => match (name.as_str(), &arguments[..]) {
            ("Vector2" | "Vector2i" | "Vector3" | "Vector3i", _) => {
                let numbers = variant.numbers();
                Value::Point(Vec3::from([0, 1, 2].map(|axis| numbers.get(axis).copied().unwrap_or(0.0))))
            }
            ("PackedVector2Array", _) => {
                Value::List(points_2d(variant).iter().map(|point| Value::Point(point.extend(0.0))).collect())
            }
            ("PackedVector3Array", _) => {
                Value::List(points_3d(variant).into_iter().map(Value::Point).collect())
            }
            (CODE, [code]) => Value::Code(code.text().into()),
            ("PackedStringArray" | "PackedFloat32Array" | "PackedFloat64Array", _) => list(arguments),
            _ => Value::Nothing,
        },
        _ => Value::Nothing,
    }
}
