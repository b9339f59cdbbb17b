//! Unsaved work, kept in the user's state folder so that it outlives the server and the page.

use std::hash::Hasher;
use std::path::{Path, PathBuf};

use serde_json::{Map, Value, json};

use crate::failure::Failure;
use crate::files;

const VERSION: u32 = 1;

/// Of one level. Each page that is open on it has its own, by a name that the page chooses.
pub struct Drafts {
    /// The same in every run on the same level.
    pub key: String,
    path: Option<PathBuf>,
}

/// A short name for `bytes`, which is the same in every release.
pub fn fingerprint(bytes: &[u8]) -> String {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(bytes);
    format!("{:016x}", hasher.finish())
}

impl Drafts {
    pub fn of(source: &Path) -> Self {
        let whole = std::path::absolute(source).unwrap_or(source.into());
        let folder = whole.parent().and_then(|it| it.canonicalize().ok()).unwrap_or_default();
        let key =
            fingerprint(folder.join(whole.file_name().unwrap_or_default()).as_os_str().as_encoded_bytes());
        let state = std::env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|it| it.is_absolute());
        let state = state.or_else(dirs::state_dir).or_else(dirs::data_local_dir);
        Self { path: state.map(|it| it.join("ghostrun").join("drafts").join(format!("{key}.json"))), key }
    }

    pub fn read(&self) -> Map<String, Value> {
        let bytes = self.path.as_ref().and_then(|it| std::fs::read(it).ok()).unwrap_or_default();
        let file = serde_json::from_slice::<Value>(&bytes).unwrap_or_default();
        file["drafts"].as_object().cloned().unwrap_or_default()
    }

    /// Each of the `changes` replaces the draft of its name, and null removes that.
    pub fn keep(&self, changes: Map<String, Value>) -> Result<(), Failure> {
        let homeless = || Failure::new("there is no folder for unsaved work", "set XDG_STATE_HOME");
        let path = self.path.as_ref().ok_or_else(homeless)?;
        let mut drafts = self.read();
        drafts.extend(changes);
        drafts.retain(|_, it| !it.is_null());
        if drafts.is_empty() {
            // There may be none.
            let _ = std::fs::remove_file(path);
            return Ok(());
        }
        let mut folder = std::fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        // If this fails, so does the write, which says why.
        let _ = folder.recursive(true).create(path.parent().unwrap_or(path));
        files::write(path, &json!({"version": VERSION, "drafts": drafts}).to_string())
    }
}
