//! The save file. It is replaced whole or not at all, and one that cannot be used is never written over.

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
    /// Set when a file that could not be used could not be moved aside either.
    is_in_the_way: bool,
}

impl SaveFile {
    /// Nothing is read yet.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), is_in_the_way: false }
    }

    /// `None` if there is no save. One that cannot be used is moved aside, and the error says why and where to.
    pub fn load(&mut self) -> Result<Option<Profile>, String> {
        let read = match fs::read(&self.path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            read => read.map_err(|it| format!("it cannot be read ({it})")),
        };
        read.and_then(|it| parse(&it)).map(Some).map_err(|cause| {
            let kept = self.move_aside();
            self.is_in_the_way = kept.is_err();
            let fate = match kept {
                Ok(kept) => format!("It is kept as {}.", kept.display()),
                Err(error) => format!("It could not be moved ({error}), so this game will not be saved."),
            };
            format!("The save {} cannot be used: {cause}. {fate}", self.path.display())
        })
    }

    fn move_aside(&self) -> io::Result<PathBuf> {
        if !self.path.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        let mut names = (1..).map(|number| PathBuf::from(format!("{}.kept-{number}", self.path.display())));
        let free = names.find(|it| it.symlink_metadata().is_err()).ok_or(io::ErrorKind::AlreadyExists)?;
        fs::rename(&self.path, &free).map(|()| free)
    }

    /// Writes it beside the old one, and then puts it in that one's place.
    pub fn store(&self, profile: &Profile) -> Result<(), String> {
        self.write(profile)
            .map_err(|error| format!("The game could not be saved to {}: {error}.", self.path.display()))
    }

    fn write(&self, profile: &Profile) -> io::Result<()> {
        if self.is_in_the_way {
            return Err(io::Error::other("a save that cannot be used is in the way"));
        }
        let profile = json!(profile);
        let save =
            json!({"format": FORMAT, "version": VERSION, "checksum": checksum(&profile), "profile": profile});
        let folder = self.path.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(format!("{save:#}\n").as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(&self.path).map(drop).map_err(|it| it.error)
    }
}

/// Of the values, so that a tool which changes only line endings or a byte-order mark does no harm.
fn checksum(profile: &Value) -> String {
    let mut hasher = fnv::FnvHasher::default();
    hasher.write(profile.to_string().as_bytes());
    format!("{:016x}", hasher.finish())
}

fn parse(bytes: &[u8]) -> Result<Profile, String> {
    // Malformed bytes become U+FFFD, which the parser or the checksum then refuses.
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    let save: Value = serde_json::from_str(&text).map_err(|it| format!("it is damaged ({it})"))?;
    match save["version"].as_u64().filter(|_| save["format"] == FORMAT) {
        Some(VERSION) if save["checksum"] == checksum(&save["profile"]) => {
            Profile::deserialize(&save["profile"]).map_err(|it| format!("it is damaged ({it})"))
        }
        Some(VERSION) => Err("it is damaged (its checksum is wrong)".into()),
        Some(newer) if newer > VERSION => Err(format!("it is of version {newer}, from a later release")),
        _ => Err("it is not a save of Underwick".into()),
    }
}
