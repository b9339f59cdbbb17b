//! A Unity project's assets, which refer to each other by the ids in their `.meta` files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use walkdir::WalkDir;

use super::yaml::{self, Object};
use crate::read::json::{Fields, Json};
use crate::source::{Sources, folders_above};

/// The assets that a scene's meaning can depend on.
const ENDINGS: [&str; 9] = ["prefab", "cs", "asset", "fbx", "obj", "blend", "dae", "glb", "gltf"];
/// Files that are looked at beside a scene that is in no project.
const MOST_FILES_OUTSIDE_A_PROJECT: usize = 20_000;

pub struct Project<'a> {
    pub sources: &'a mut Sources,
    assets: HashMap<String, Asset>,
    layer_names: Vec<Json>,
    /// The layer collision matrices of 3D and of 2D physics, as Unity writes them. They are empty if they are not there.
    matrices: [String; 2],
    settings: HashMap<String, Rc<Json>>,
}

#[derive(Clone)]
pub struct Asset {
    pub path: PathBuf,
    /// For a model, whether Unity gives it mesh colliders.
    pub has_colliders: bool,
}

impl<'a> Project<'a> {
    pub fn around(scene: &Path, sources: &'a mut Sources) -> Self {
        let folders = folders_above(scene);
        let root = folders.iter().find(|folder| folder.join("Assets").is_dir());
        let (places, most) = match root {
            Some(root) => (vec![root.join("Assets"), root.join("Packages")], usize::MAX),
            None => (
                folders.iter().take(1).map(|it| Path::new(".").join(it)).collect(),
                MOST_FILES_OUTSIDE_A_PROJECT,
            ),
        };
        let files = places.iter().flat_map(|it| WalkDir::new(it).sort_by_file_name()).flatten().take(most);
        let assets = files.filter_map(|file| asset(file.path())).collect();
        let (layer_names, matrices, settings) = Default::default();
        let mut project = Self { sources, assets, layer_names, matrices, settings };
        let [tags, physics, physics_2d] =
            ["TagManager", "DynamicsManager", "Physics2DSettings"].map(|name| {
                let objects = root
                    .and_then(|root| project.objects(&root.join(format!("ProjectSettings/{name}.asset"))));
                objects.and_then(|mut it| it.pop()).map(|it| it.fields).unwrap_or_default()
            });
        project.layer_names = tags.list("layers").into();
        project.matrices = [physics, physics_2d].map(|it| it.text("m_LayerCollisionMatrix").into());
        project
    }

    pub fn asset(&self, reference: &Json) -> Option<&Asset> {
        self.assets.get(reference.text("guid"))
    }

    /// A layer by its number, and by its name if it has one.
    pub fn layer(&self, number: &str) -> Vec<String> {
        let name = number.parse().ok().and_then(|number: usize| self.layer_names.get(number)?.as_str());
        [number].into_iter().chain(name.filter(|it| !it.is_empty())).map(Into::into).collect()
    }

    /// Bits for the layers that collide with `layer`. A matrix has four bytes in hexadecimal for each, the lowest first.
    pub fn layers_that_stop(&self, layer: u8, is_2d: bool) -> u32 {
        let row = self.matrices[usize::from(is_2d)].get(8 * usize::from(layer)..).and_then(|it| it.get(..8));
        row.and_then(|it| u32::from_str_radix(it, 16).ok()).map_or(u32::MAX, u32::swap_bytes)
    }

    /// The fields of a scriptable object, such as a guard's settings or a tile. With none, defaults stand in.
    pub fn settings(&mut self, reference: &Json) -> Rc<Json> {
        let key = format!("{} {}", reference.text("guid"), reference.text("fileID"));
        if !self.settings.contains_key(&key) {
            let path = self.asset(reference).map(|it| it.path.clone());
            let objects = path
                .filter(|it| it.extension().is_some_and(|it| it == "asset"))
                .and_then(|it| self.objects(&it));
            let object = objects.into_iter().flatten().find(|it| it.id == yaml::id_in(reference));
            self.settings.insert(key.clone(), Rc::new(object.map(|it| it.fields).unwrap_or_default()));
        }
        self.settings[&key].clone()
    }

    fn objects(&mut self, path: &Path) -> Option<Vec<Object>> {
        yaml::parse(&self.sources.bytes("asset", path).ok()?).ok()
    }
}

fn asset(meta: &Path) -> Option<(String, Asset)> {
    let path = meta.with_extension("");
    let ending = path.extension()?.to_string_lossy().to_lowercase();
    if meta.extension()? != "meta" || !ENDINGS.contains(&ending.as_str()) {
        return None;
    }
    let text = Sources::default().text("meta file", meta).ok()?;
    let guid = text.lines().find_map(|line| line.strip_prefix("guid:"))?.trim().into();
    Some((guid, Asset { path, has_colliders: text.contains("addColliders: 1") }))
}
