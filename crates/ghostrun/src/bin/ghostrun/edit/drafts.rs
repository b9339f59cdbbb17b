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

/// The version of the format of the drafts' file.
const VERSION: u32 = 1;
/// When there are more tombstones than this, the oldest are forgotten.
const MAX_TOMBSTONES: usize = 1000;

/// Each browser tab's record, by the name that the tab chose for itself.
pub type Records = BTreeMap<String, Record>;

#[derive(Deserialize, Serialize)]
pub struct Record {
    /// The time of the draft, in milliseconds since 1970. It rises with each of a tab's drafts.
    at: u64,
    /// The draft itself, which only the page reads. It is empty in a tombstone.
    #[serde(flatten)]
    draft: Map<String, Value>,
}

impl Record {
    fn is_tombstone(&self) -> bool {
        self.draft.is_empty()
    }

    /// Orders records by time. A tombstone outranks the draft that has the same time.
    fn rank(&self) -> (u64, bool) {
        (self.at, self.is_tombstone())
    }
}

/// The drafts of one level: one for each tab that has been open on it.
pub struct Drafts {
    /// A fingerprint of the level's path, which is the same in every run.
    pub key: String,
    /// The file that holds the drafts, or `None` if the user has no state folder.
    path: Option<PathBuf>,
}

/// The 64-bit FNV-1a hash of `bytes`, in hexadecimal. It is stored, so it must be the same in every release.
pub fn fingerprint(bytes: &[u8]) -> String {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(bytes);
    format!("{:016x}", hasher.finish())
}

impl Drafts {
    /// The drafts of the level that the command line names as `source`.
    pub fn of(source: &Path) -> Self {
        // Only the folder is canonicalized, because the file need not exist yet.
        let absolute = std::path::absolute(source).unwrap_or(source.into());
        let folder = absolute.parent().and_then(|folder| folder.canonicalize().ok()).unwrap_or_default();
        let canonical = folder.join(absolute.file_name().unwrap_or_default());
        let key = fingerprint(canonical.as_os_str().as_encoded_bytes());
        let state_folder = std::env::var_os("XDG_STATE_HOME")
            .map(PathBuf::from)
            .filter(|folder| folder.is_absolute())
            .or_else(dirs::state_dir)
            .or_else(dirs::data_local_dir);
        let path =
            state_folder.map(|folder| folder.join("ghostrun").join("drafts").join(format!("{key}.json")));
        Self { key, path }
    }

    /// The stored records. A file or a record that cannot be read counts as absent.
    pub fn read(&self) -> Records {
        let bytes = self.path.as_ref().and_then(|path| std::fs::read(path).ok()).unwrap_or_default();
        let file = serde_json::from_slice::<Value>(&bytes).unwrap_or_default();
        let records = file["drafts"].as_object().into_iter().flatten();
        records.filter_map(|(tab, record)| Some((tab.clone(), Record::deserialize(record).ok()?))).collect()
    }

    /// Stores each of the `changes` that outranks the record of its tab.
    pub fn keep(&self, changes: Records) -> Result<(), Failure> {
        let no_folder = || Failure::new("there is no folder for unsaved work", "set XDG_STATE_HOME");
        let path = self.path.as_ref().ok_or_else(no_folder)?;
        let mut drafts = self.read();
        for (tab, change) in changes {
            if drafts.get(&tab).is_none_or(|stored| stored.rank() < change.rank()) {
                drafts.insert(tab, change);
            }
        }
        forget_old_tombstones(&mut drafts);
        let mut folder = std::fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        // If this fails, so does the write, which says why.
        let _ = folder.recursive(true).create(path.parent().unwrap_or(path));
        files::write(path, &json!({"version": VERSION, "drafts": drafts}).to_string())
    }
}

fn forget_old_tombstones(records: &mut Records) {
    let tombstones = records.values().filter(|record| record.is_tombstone());
    let mut times = Vec::from_iter(tombstones.map(|record| record.at));
    times.sort_unstable_by_key(|&time| Reverse(time));
    if let Some(&cutoff) = times.get(MAX_TOMBSTONES) {
        records.retain(|_, record| !record.is_tombstone() || record.at > cutoff);
    }
}
