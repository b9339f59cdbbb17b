//! Reads and writes the save file. A save is replaced atomically, and a file that cannot be loaded is never
//! overwritten.

use std::fs;
use std::hash::Hasher;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};

use crate::Profile;

const FORMAT: &str = "underwick";
const VERSION: u64 = 1;

/// Where a player's progress is kept.
pub struct SaveFile {
    path: PathBuf,
    /// Set when a file could be neither loaded nor moved aside. Saving is then refused.
    is_blocked: bool,
}

impl SaveFile {
    /// Does not read the file yet.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), is_blocked: false }
    }

    /// Returns `None` if there is no save. A file that cannot be loaded is moved aside, and the error message
    /// says why and where to.
    pub fn load(&mut self) -> Result<Option<Profile>, String> {
        let read = match fs::read(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            read => read.map_err(|error| format!("it cannot be read ({error})")),
        };
        read.and_then(|bytes| parse(&bytes)).map(Some).map_err(|cause| {
            let kept = self.move_aside();
            self.is_blocked = kept.is_err();
            let outcome = match kept {
                Ok(kept) => format!("It is kept as {}.", kept.display()),
                Err(error) => format!("It could not be moved ({error}), so this game will not be saved."),
            };
            format!("The save {} cannot be used: {cause}. {outcome}", self.path.display())
        })
    }

    /// Renames the file to the first unused name of the form `NAME.kept-N`, and returns that path.
    fn move_aside(&self) -> io::Result<PathBuf> {
        if !self.path.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        let mut names = (1..).map(|number| PathBuf::from(format!("{}.kept-{number}", self.path.display())));
        let free = names.find(|path| path.symlink_metadata().is_err()).ok_or(io::ErrorKind::AlreadyExists)?;
        fs::rename(&self.path, &free).map(|()| free)
    }

    /// Writes a temporary file beside the save, and then renames it over the save.
    pub fn store(&self, profile: &Profile) -> Result<(), String> {
        self.write(profile)
            .map_err(|error| format!("The game could not be saved to {}: {error}.", self.path.display()))
    }

    fn write(&self, profile: &Profile) -> io::Result<()> {
        if self.is_blocked {
            return Err(io::Error::other("a save that cannot be used is in the way"));
        }
        let profile = json!(profile);
        let save =
            json!({"format": FORMAT, "version": VERSION, "checksum": checksum(&profile), "profile": profile});
        let folder = self.path.parent().filter(|path| *path != Path::new("")).unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(format!("{save:#}\n").as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(&self.path).map(drop).map_err(|failure| failure.error)
    }
}

/// The 64-bit FNV-1a hash of the profile's compact JSON. It covers the values and not the file's bytes, so a
/// changed line ending or an added byte-order mark does no harm.
fn checksum(profile: &Value) -> String {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(profile.to_string().as_bytes());
    format!("{:016x}", hasher.finish())
}

/// Reads a save after checking its format, version and checksum. The error says what is wrong with it.
fn parse(bytes: &[u8]) -> Result<Profile, String> {
    // Malformed bytes become U+FFFD, which the parser or the checksum then refuses.
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    let save: Value = serde_json::from_str(&text).map_err(|error| format!("it is damaged ({error})"))?;
    match save["version"].as_u64().filter(|_| save["format"] == FORMAT) {
        Some(VERSION) if save["checksum"] == checksum(&save["profile"]) => {
            Profile::deserialize(&save["profile"]).map_err(|error| format!("it is damaged ({error})"))
        }
        Some(VERSION) => Err("it is damaged (its checksum is wrong)".into()),
        Some(newer) if newer > VERSION => Err(format!("it is of version {newer}, from a later release")),
        _ => Err("it is not a save of Underwick".into()),
    }
}

#[cfg(test)]
mod tests;
