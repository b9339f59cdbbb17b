//! Unsaved work, kept in the user's state folder so that it outlives the server and the page.
//!
//! Each tab has one record, which holds its draft and the time of that. A draft that is saved, discarded or built
//! on leaves a tombstone, which is a record with the time alone. The later record wins, so a copy that turns up
//! afterwards, from a slow request or from a browser's storage, cannot bring the draft back.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::hash::Hasher;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::failure::Failure;
use crate::files;

const VERSION: u32 = 1;
/// The oldest beyond these are forgotten.
const MAX_TOMBSTONES: usize = 1000;

/// By the name of the tab.
pub type Records = BTreeMap<String, Record>;

#[derive(Deserialize, Serialize)]
pub struct Record {
    /// In milliseconds since 1970. It rises with each of a tab's drafts.
    at: u64,
    /// Only the page reads this. It is empty in a tombstone.
    #[serde(flatten)]
    draft: Map<String, Value>,
}

impl Record {
    /// A tombstone outranks the draft that has its time.
    fn rank(&self) -> (u64, bool) {
        (self.at, self.draft.is_empty())
    }
}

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

    pub fn read(&self) -> Records {
        let bytes = self.path.as_ref().and_then(|it| std::fs::read(it).ok()).unwrap_or_default();
        let file = serde_json::from_slice::<Value>(&bytes).unwrap_or_default();
        let records = file["drafts"].as_object().into_iter().flatten();
        records.filter_map(|(tab, it)| Some((tab.clone(), Record::deserialize(it).ok()?))).collect()
    }

    /// Each of the `changes` replaces its tab's record, if it outranks that.
    pub fn keep(&self, changes: Records) -> Result<(), Failure> {
        let homeless = || Failure::new("there is no folder for unsaved work", "set XDG_STATE_HOME");
        let path = self.path.as_ref().ok_or_else(homeless)?;
        let mut drafts = self.read();
        for (tab, change) in changes {
            if drafts.get(&tab).is_none_or(|it| it.rank() < change.rank()) {
                drafts.insert(tab, change);
            }
        }
        let mut times = Vec::from_iter(drafts.values().filter(|it| it.draft.is_empty()).map(|it| it.at));
        times.sort_unstable_by_key(|&it| Reverse(it));
        drafts
            .retain(|_, it| !it.draft.is_empty() || times.get(MAX_TOMBSTONES).is_none_or(|&old| it.at > old));
        let mut folder = std::fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        // If this fails, so does the write, which says why.
        let _ = folder.recursive(true).create(path.parent().unwrap_or(path));
        files::write(path, &json!({"version": VERSION, "drafts": drafts}).to_string())
    }
}
