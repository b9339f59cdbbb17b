//! Keeps a private copy of a Godot project. Godot writes into a project when it imports it, and a game may too, so
//! Godot only ever runs in the copy.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use ghostrun_world::InputError;
use ghostrun_world::text::printable;
use walkdir::{DirEntry, WalkDir};

use super::program::{Program, new_home};

/// Where ghostrun's scripts go in the copy. Godot reports no warnings for what is under `addons`.
pub const SCRIPT_FOLDER: &str = "addons/ghostrun_host";
/// Godot's own folder of imported files.
const IMPORTED: &str = ".godot";
/// A project with more files than this is refused.
const MAX_FILES: usize = 500_000;

macro_rules! scripts {
    ($($name:literal)*) => { [$(($name, include_str!(concat!("scripts/", $name)))),*] };
}
const SCRIPTS: [(&str, &str); 13] = scripts!(
    "capture.gd" "confirm.gd" "control.gd" "detection.gd" "driver.gd" "host.gd" "shapes.gd" "snippets.gd"
    "solids.gd" "space.gd" "survey.gd" "tracks.gd" "values.gd"
);

/// The size and the time of change of each file in a project, by its path within the project.
type Listing = BTreeMap<PathBuf, (u64, SystemTime)>;

/// A copy that is up to date and imported. No other process uses it until it is dropped.
pub struct ProjectCopy {
    pub root: PathBuf,
    _lock: File,
}

impl ProjectCopy {
    /// Brings the copy of `project` in the folder `cache` up to date.
    pub fn of(project: &Path, cache: &Path, program: &Program) -> Result<Self, InputError> {
        let name = project.file_name().unwrap_or_default().to_string_lossy();
        let folder = cache.join(format!("{name}-{:016x}", fingerprint(&project)));
        let failed = |error: io::Error| {
            let problem =
                format!("cannot copy the project to {}: {error}", printable(&folder.display().to_string()));
            InputError::new(problem, "check that the project can be read, and that there is room for a copy")
        };
        let root = folder.join("project");
        fs::create_dir_all(&root).map_err(failed)?;
        let lock = File::create(folder.join("lock")).map_err(failed)?;
        fs4::FileExt::lock(&lock).map_err(failed)?;

        // The stamp tells whether the project, its copy or the Godot has changed since the last import.
        let original = listing(project, cache).map_err(failed)?;
        let stamp = || {
            let mut copied = listing(&root, cache)?;
            copied.retain(|path, _| !path.starts_with(IMPORTED));
            Ok(fingerprint(&(&original, copied, program.version())).to_string())
        };
        let stamp_path = folder.join("stamp");
        if fs::read_to_string(&stamp_path).ok() != Some(stamp().map_err(failed)?) {
            mirror(project, &original, &root, cache).map_err(failed)?;
            let arguments = [OsStr::new("--headless"), "--import".as_ref(), "--path".as_ref(), root.as_ref()];
            let import = || Ok(program.run(&arguments, &new_home()?, "importing the project")?.has_succeeded);
            // A project's first import can crash as Godot quits. If the second fails too, the scene may still load.
            if import()? || import()? {
                fs::write(stamp_path, stamp().map_err(failed)?).map_err(failed)?;
            }
        }
        write_scripts(&root.join(SCRIPT_FOLDER)).map_err(failed)?;
        Ok(Self { root, _lock: lock })
    }
}

fn fingerprint(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Lists the files that Godot needs. The folder `cache` is left out, in case the project holds it.
fn listing(root: &Path, cache: &Path) -> io::Result<Listing> {
    let is_needed = |entry: &DirEntry| {
        let path = entry.path().strip_prefix(root).unwrap_or(entry.path());
        let is_hidden = entry.file_type().is_dir() && entry.file_name().as_encoded_bytes().starts_with(b".");
        let is_unneeded =
            [SCRIPT_FOLDER, ".godot/editor", ".godot/shader_cache"].map(Path::new).contains(&path);
        entry.depth() == 0
            || !(is_hidden && path != Path::new(IMPORTED) || is_unneeded || entry.path() == cache)
    };
    let mut files = Listing::new();
    for entry in WalkDir::new(root).follow_links(true).into_iter().filter_entry(is_needed) {
        let entry = match entry {
            // A link that leads nowhere, or in a circle, adds no file.
            Err(error) if error.io_error().is_none_or(|cause| cause.kind() == io::ErrorKind::NotFound) => {
                continue;
            }
            entry => entry?,
        };
        if entry.file_type().is_file() {
            let facts = entry.metadata()?;
            let path = entry.path().strip_prefix(root).unwrap_or(entry.path());
            files.insert(path.into(), (facts.len(), facts.modified()?));
        }
        if files.len() > MAX_FILES {
            return Err(io::Error::other(format!("it has more than the limit of {MAX_FILES} files")));
        }
    }
    Ok(files)
}

/// Makes the files under `copy` equal to the `original` ones under `project`. What Godot generated is kept.
fn mirror(project: &Path, original: &Listing, copy: &Path, cache: &Path) -> io::Result<()> {
    let copied = listing(copy, cache)?;
    let is_generated = |path: &Path| {
        let is_a_companion =
            path.extension().is_some_and(|extension| extension == "import" || extension == "uid");
        path.starts_with(IMPORTED) || is_a_companion && original.contains_key(&path.with_extension(""))
    };
    for path in copied.keys().filter(|&path| !original.contains_key(path) && !is_generated(path)) {
        fs::remove_file(copy.join(path))?;
    }
    for (path, (_, modified)) in original.iter().filter(|&(path, facts)| copied.get(path) != Some(facts)) {
        let target = copy.join(path);
        fs::create_dir_all(target.parent().unwrap_or(copy))?;
        // `fs::copy` would also copy the permissions, and Godot could not import a project that is read-only.
        let mut file = File::create(target)?;
        io::copy(&mut File::open(project.join(path))?, &mut file)?;
        file.set_modified(*modified)?;
    }
    Ok(())
}

fn write_scripts(folder: &Path) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    // The file `.gdignore` keeps Godot's importer out of the folder.
    SCRIPTS.iter().chain([&(".gdignore", "")]).try_for_each(|(name, text)| fs::write(folder.join(name), text))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_copy_follows_its_project_and_keeps_what_godot_generated() {
        let [project, copy] = [(); 2].map(|()| tempfile::tempdir().unwrap());
        let [project, copy, cache] = [project.path(), copy.path(), Path::new("nowhere")];
        let write = |root: &Path, path: &str, text: &str| {
            fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
            fs::write(root.join(path), text).unwrap();
        };
        for path in ["a.gd", "art/b.png", ".git/HEAD", ".godot/editor/state"] {
            write(project, path, "new");
        }
        for path in ["a.gd", "a.gd.uid", "gone.gd", "gone.gd.uid", "save.json", ".godot/imported/b"] {
            write(copy, path, "older");
        }
        mirror(project, &listing(project, cache).unwrap(), copy, cache).unwrap();
        let paths = Vec::from_iter(listing(copy, cache).unwrap().into_keys());
        assert_eq!(paths, [".godot/imported/b", "a.gd", "a.gd.uid", "art/b.png"].map(PathBuf::from));
        assert_eq!(fs::read_to_string(copy.join("a.gd")).unwrap(), "new");
        assert!(!copy.join(".git").exists());
    }
}
