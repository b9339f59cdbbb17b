//! A Unity project: its settings, and its assets, which refer to each other by the GUIDs in their `.meta`
//! files.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use walkdir::{DirEntry, WalkDir};

use super::csharp::Class;
use super::script::Script;
use super::yaml::{self, Object, id_in};
use crate::read::json::{Fields, Json};
use crate::source::{Sources, folders_above, stem, text_of};

/// If a scene is in no project, at most this many files of its folder are searched for assets.
const MAX_FILES_OUTSIDE_A_PROJECT: usize = 20_000;
/// The GUID is within this many bytes of the start of a `.meta` file.
const META_HEAD_BYTES: u64 = 1024;

pub struct Project<'a> {
    pub sources: &'a mut Sources,
    /// The files in `ProjectSettings` that matter and that cannot be read.
    pub unread_settings: Vec<String>,
    /// The path of each asset, by its GUID.
    assets: HashMap<String, PathBuf>,
    /// The path of each C# file, by the name of the class that it should declare.
    classes: HashMap<String, PathBuf>,
    tag_manager: Json,
    /// The layer collision matrices of 3D and of 2D physics, in that order, as Unity writes them. A missing
    /// matrix is empty.
    matrices: [String; 2],
    /// The objects of the `.asset` files that have been read, by GUID and then by id.
    opened: HashMap<String, HashMap<i64, Rc<Json>>>,
    /// The scripts that have been read, by GUID.
    scripts: HashMap<String, Rc<Script>>,
}

impl<'a> Project<'a> {
    /// Finds the project that holds `scene`, and indexes its assets.
    pub fn around(scene: &Path, sources: &'a mut Sources) -> Self {
        let root = root_of(scene);
        let assets = match &root {
            Some(root) => index(&[root.join("Assets"), root.join("Packages")], usize::MAX),
            None => {
                index(&[Path::new(".").join(scene.parent().unwrap_or(scene))], MAX_FILES_OUTSIDE_A_PROJECT)
            }
        };
        let code = assets.iter().rev().filter(|(_, path)| has_extension(path, "cs"));
        let mut project = Self {
            sources,
            unread_settings: Vec::new(),
            classes: code.map(|(_, path)| (stem(path), path.clone())).collect(),
            assets: assets.into_iter().rev().collect(),
            tag_manager: Json::Null,
            matrices: Default::default(),
            opened: HashMap::new(),
            scripts: HashMap::new(),
        };
        let [tags, physics, physics_2d] =
            ["TagManager", "DynamicsManager", "Physics2DSettings"].map(|name| {
                let file = format!("ProjectSettings/{name}.asset");
                let path = root.as_ref().map(|root| root.join(&file)).filter(|path| path.is_file())?;
                let object = project.objects(&path).and_then(|mut objects| objects.pop());
                project.unread_settings.extend(object.is_none().then_some(file));
                object.map(|object| object.fields)
            });
        project.tag_manager = tags.unwrap_or_default();
        project.matrices = [physics, physics_2d]
            .map(|physics| physics.unwrap_or_default().text("m_LayerCollisionMatrix").into());
        project
    }

    /// The file that `reference` points into.
    pub fn asset(&self, reference: &Json) -> Option<&Path> {
        self.assets.get(reference.text("guid")).map(PathBuf::as_path)
    }

    /// The name of the script or the asset that `reference` points at. It is the GUID if that is not a file of its
    /// own, as with a script in a library.
    pub fn asset_name(&self, reference: &Json) -> String {
        let is_its_own = |path: &&Path| has_extension(path, "cs") || has_extension(path, "asset");
        self.asset(reference).filter(is_its_own).map_or(reference.text("guid").into(), stem)
    }

    /// The text of an asset's `.meta` file, which holds its import settings.
    pub fn meta(&mut self, asset: &Path) -> String {
        let mut path = asset.as_os_str().to_owned();
        path.push(".meta");
        self.text(path.as_ref())
    }

    /// Lists a layer by its number, and also by its name if it has one.
    pub fn layer(&self, number: &str) -> Vec<String> {
        let listed = number.parse().ok().and_then(|number: usize| self.tag_manager["layers"].get(number));
        // Unity 4 has a field for each layer.
        let name = listed.or(self.tag_manager.get(format!("User Layer {number}"))).and_then(Json::as_str);
        [number].into_iter().chain(name.filter(|name| !name.is_empty())).map(Into::into).collect()
    }

    /// A bit for each layer that collides with `layer`, or all bits if there is no matrix. A row of the
    /// matrix is four bytes in hexadecimal, the lowest first.
    pub fn layers_that_stop(&self, layer: u8, is_2d: bool) -> u32 {
        let row =
            self.matrices[usize::from(is_2d)].get(8 * usize::from(layer)..).and_then(|rest| rest.get(..8));
        row.and_then(|digits| u32::from_str_radix(digits, 16).ok()).map_or(u32::MAX, u32::swap_bytes)
    }

    /// The fields of the `ScriptableObject` with this id in the asset with this GUID, such as a guard's settings
    /// or a tile. They are null if they cannot be read.
    pub fn scriptable_object(&mut self, guid: &str, id: i64) -> Rc<Json> {
        if !self.opened.contains_key(guid) {
            let path = self.assets.get(guid).filter(|path| has_extension(path, "asset")).cloned();
            let objects = path.and_then(|path| self.objects(&path)).unwrap_or_default();
            let loaded = objects.into_iter().map(|mut object| {
                self.script(&object.fields).load(&mut object.fields);
                (object.id, Rc::new(object.fields))
            });
            let loaded = loaded.collect();
            self.opened.insert(guid.into(), loaded);
        }
        self.opened[guid].get(&id).cloned().unwrap_or_default()
    }

    /// The `ScriptableObject` that `reference` points at.
    pub fn referred_to(&mut self, reference: &Json) -> Rc<Json> {
        self.scriptable_object(reference.text("guid"), id_in(reference))
    }

    /// The script of the object that has these fields. It is empty if there is none, or its code is missing.
    pub fn script(&mut self, fields: &Json) -> Rc<Script> {
        let guid = fields["m_Script"].text("guid");
        if !self.scripts.contains_key(guid) {
            let mut lineage = Vec::new();
            let mut paths = Vec::new();
            let mut next = self.assets.get(guid).filter(|path| has_extension(path, "cs")).cloned();
            while let Some(path) =
                next.filter(|path| !paths.contains(path) && paths.len() < crate::limits::MAX_DEPTH)
            {
                let class = Class::parse(&self.text(&path), &stem(&path));
                next = class.base.as_ref().and_then(|base| self.classes.get(base)).cloned();
                lineage.push(class);
                paths.push(path);
            }
            self.scripts.insert(guid.into(), Rc::new(Script::new(lineage)));
        }
        self.scripts[guid].clone()
    }

    /// The objects in a file, without its instances expanded.
    pub fn objects(&mut self, path: &Path) -> Option<Vec<Object>> {
        yaml::parse(&self.sources.bytes("asset", path).ok()?).ok()
    }

    /// A file's text, or nothing if it is missing. Scripts often have comments in a local encoding.
    fn text(&mut self, path: &Path) -> String {
        let bytes = self.sources.bytes("asset", path).unwrap_or_default();
        text_of(&bytes).unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into())
    }
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// The folder of the project that holds `scene`. Only the `Assets` folder at the top is special, and folders
/// within it may have the same name or be repositories of their own.
fn root_of(scene: &Path) -> Option<PathBuf> {
    let has = |folder: &Path, name: &str| folder.join(name).is_dir();
    let is_a_project = |folder: &Path| has(folder, "Assets") && has(folder, "ProjectSettings");
    let real = scene.canonicalize().unwrap_or_default();
    let holds_the_scene = |folder: &Path| {
        let is_in = |name: &&str| folder.join(name).canonicalize().is_ok_and(|top| real.starts_with(top));
        has(folder, "Assets") && ["Assets", "Packages"].iter().any(is_in)
    };
    let in_repository = folders_above(scene);
    let folders = || in_repository.iter().map(PathBuf::as_path);
    let root = folders()
        .find(|folder| is_a_project(folder))
        .or_else(|| real.ancestors().find(|folder| is_a_project(folder) && holds_the_scene(folder)))
        .or_else(|| folders().rfind(|folder| holds_the_scene(folder)))
        .or_else(|| folders().find(|folder| has(folder, "Assets")));
    root.map(Path::to_owned)
}

/// The GUID and the path of each asset under `folders`. Where two have the same GUID, the first counts.
fn index(folders: &[PathBuf], max_files: usize) -> Vec<(String, PathBuf)> {
    let walk = |folder: &PathBuf| {
        let entries = WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter();
        entries.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry))
    };
    let files = folders.iter().flat_map(walk).flatten().take(max_files);
    let metas = files.filter(|file| file.file_type().is_file() && has_extension(file.path(), "meta"));
    let mut assets: Vec<_> =
        metas.filter_map(|meta| Some((guid_in(meta.path())?, meta.path().with_extension("")))).collect();
    // A `.meta` file can be left behind when its asset is moved.
    assets.sort_by_cached_key(|(_, path)| !path.exists());
    assets
}

/// Whether Unity passes over this file or folder.
fn is_hidden(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let name = name.strip_suffix(".meta").unwrap_or(&name);
    name.starts_with('.') || name.ends_with('~') || name.eq_ignore_ascii_case("cvs")
}

fn guid_in(meta: &Path) -> Option<String> {
    let mut lines =
        BufReader::new(File::open(meta).ok()?.take(META_HEAD_BYTES)).lines().map_while(Result::ok);
    lines.find_map(|line| Some(line.trim_start_matches('\u{feff}').strip_prefix("guid:")?.trim().into()))
}
