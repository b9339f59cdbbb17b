//! A Unity project: its settings, and its assets, which refer to each other by the GUIDs in their `.meta`
//! files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use walkdir::WalkDir;

use super::yaml::{self, Object};
use crate::read::json::{Fields, Json};
use crate::source::{Sources, folders_above};

/// The extensions of the assets that can affect a level.
const EXTENSIONS: [&str; 9] = ["prefab", "cs", "asset", "fbx", "obj", "blend", "dae", "glb", "gltf"];
/// If a scene is in no project, at most this many files of its folder are searched for assets.
const MAX_FILES_OUTSIDE_A_PROJECT: usize = 20_000;

pub struct Project<'a> {
    pub sources: &'a mut Sources,
    /// By GUID.
    assets: HashMap<String, Asset>,
    layer_names: Vec<Json>,
    /// The layer collision matrices of 3D and of 2D physics, in that order, as Unity writes them. A missing
    /// matrix is empty.
    matrices: [String; 2],
    settings: HashMap<String, Rc<Json>>,
}

#[derive(Clone)]
pub struct Asset {
    pub path: PathBuf,
    /// For a model, whether Unity generates mesh colliders for it.
    pub has_colliders: bool,
}

impl<'a> Project<'a> {
    /// Finds the project that holds `scene`, and indexes its assets.
    pub fn around(scene: &Path, sources: &'a mut Sources) -> Self {
        let folders = folders_above(scene);
        let root = folders.iter().find(|folder| folder.join("Assets").is_dir());
        let (places, max_files) = match root {
            Some(root) => (vec![root.join("Assets"), root.join("Packages")], usize::MAX),
            None => (
                folders.iter().take(1).map(|folder| Path::new(".").join(folder)).collect(),
                MAX_FILES_OUTSIDE_A_PROJECT,
            ),
        };
        let files =
            places.iter().flat_map(|place| WalkDir::new(place).sort_by_file_name()).flatten().take(max_files);
        let assets = files.filter_map(|file| asset(file.path())).collect();
        let (layer_names, matrices, settings) = Default::default();
        let mut project = Self { sources, assets, layer_names, matrices, settings };
        let [tags, physics, physics_2d] =
            ["TagManager", "DynamicsManager", "Physics2DSettings"].map(|name| {
                let objects = root
                    .and_then(|root| project.objects(&root.join(format!("ProjectSettings/{name}.asset"))));
                objects.and_then(|mut objects| objects.pop()).map(|object| object.fields).unwrap_or_default()
            });
        project.layer_names = tags.list("layers").into();
        project.matrices = [physics, physics_2d].map(|physics| physics.text("m_LayerCollisionMatrix").into());
        project
    }

    pub fn asset(&self, reference: &Json) -> Option<&Asset> {
        self.assets.get(reference.text("guid"))
    }

    /// Lists a layer by its number, and also by its name if it has one.
    pub fn layer(&self, number: &str) -> Vec<String> {
        let name = number.parse().ok().and_then(|number: usize| self.layer_names.get(number)?.as_str());
        [number].into_iter().chain(name.filter(|name| !name.is_empty())).map(Into::into).collect()
    }

    /// A bit for each layer that collides with `layer`, or all bits if there is no matrix. A row of the
    /// matrix is four bytes in hexadecimal, the lowest first.
    pub fn layers_that_stop(&self, layer: u8, is_2d: bool) -> u32 {
        let row =
            self.matrices[usize::from(is_2d)].get(8 * usize::from(layer)..).and_then(|rest| rest.get(..8));
        row.and_then(|digits| u32::from_str_radix(digits, 16).ok()).map_or(u32::MAX, u32::swap_bytes)
    }

    /// The fields of the `ScriptableObject` that `reference` points at, such as a guard's settings or a tile.
    /// It is null if they cannot be read, and defaults then apply.
    pub fn settings(&mut self, reference: &Json) -> Rc<Json> {
        let key = format!("{} {}", reference.text("guid"), reference.text("fileID"));
        if !self.settings.contains_key(&key) {
            let path = self.asset(reference).map(|asset| asset.path.clone());
            let objects = path
                .filter(|path| path.extension().is_some_and(|extension| extension == "asset"))
                .and_then(|path| self.objects(&path));
            let object = objects.into_iter().flatten().find(|object| object.id == yaml::id_in(reference));
            self.settings
                .insert(key.clone(), Rc::new(object.map(|object| object.fields).unwrap_or_default()));
        }
        self.settings[&key].clone()
    }

    fn objects(&mut self, path: &Path) -> Option<Vec<Object>> {
        yaml::parse(&self.sources.bytes("asset", path).ok()?).ok()
    }
}

/// The GUID and the asset that a `.meta` file describes, if that asset can affect a level.
fn asset(meta: &Path) -> Option<(String, Asset)> {
    let path = meta.with_extension("");
    let ending = path.extension()?.to_string_lossy().to_lowercase();
    if meta.extension()? != "meta" || !EXTENSIONS.contains(&ending.as_str()) {
        return None;
    }
    let text = Sources::default().text("meta file", meta).ok()?;
    let guid = text.lines().find_map(|line| line.strip_prefix("guid:"))?.trim().into();
    Some((guid, Asset { path, has_colliders: text.contains("addColliders: 1") }))
}
