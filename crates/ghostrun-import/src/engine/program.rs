//! Finds the user's Godot, and runs it under a time limit.

use std::ffi::OsStr;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use ghostrun_world::InputError;
use ghostrun_world::text::{number, printable, quoted};
use tempfile::TempDir;

/// The oldest minor version of Godot 4 that has all that the scripts use.
const OLDEST_MINOR_VERSION: u32 = 4;
/// A game that prints more than this many bytes is stopped, before it fills the disk.
const MAX_LOG_BYTES: u64 = 64 << 20;
const POLL_INTERVAL: Duration = Duration::from_millis(10);
const INSTALL_HELP: &str =
    "install Godot 4.4 or later, and name its program with --godot FILE or the environment variable GODOT";

/// The variables that tell Godot where the user's saves and settings are.
const HOME_VARIABLES: &[&str] = if cfg!(windows) {
    &["APPDATA"]
} else if cfg!(target_os = "macos") {
    &["HOME"]
} else {
    &["XDG_DATA_HOME", "XDG_CONFIG_HOME"]
};

/// A Godot that is known to be new enough.
#[derive(Debug)]
pub struct Program {
    path: PathBuf,
    timeout: Duration,
    version: String,
}

/// What a run of Godot printed, and whether it reported success.
pub struct Output {
    pub log: String,
    pub has_succeeded: bool,
}

impl Program {
    /// Uses `given`, or else `$GODOT`, or else the first suitable Godot on the `PATH`.
    pub fn find(given: Option<&Path>, timeout: Duration) -> Result<Self, InputError> {
        let from_environment = std::env::var_os("GODOT").filter(|path| !path.is_empty()).map(PathBuf::from);
        if let Some(path) = given.map(Into::into).or(from_environment) {
            return Self::at(path, timeout);
        }
        let found = ["godot4", "godot"].into_iter().find_map(|name| Self::at(name.into(), timeout).ok());
        found.ok_or_else(|| {
            InputError::new(
                "this needs Godot 4.4 or later, and the PATH has none called godot4 or godot",
                INSTALL_HELP,
            )
        })
    }

    /// Asks the program at `path` for its version.
    fn at(path: PathBuf, timeout: Duration) -> Result<Self, InputError> {
        let mut program = Self { path, timeout, version: String::new() };
        let arguments = ["--headless", "--version"].map(OsStr::new);
        program.version = program.run(&arguments, &new_home()?, "telling its version")?.log;
        let minor_version = |line: &str| line.strip_prefix("4.")?.split('.').next()?.parse::<u32>().ok();
        if program.version.lines().filter_map(minor_version).any(|minor| minor >= OLDEST_MINOR_VERSION) {
            return Ok(program);
        }
        let version = quoted(program.version.lines().next().unwrap_or_default());
        let problem =
            format!("{} is not Godot 4.4 or later: it gives its version as {version}", program.name());
        Err(InputError::new(problem, INSTALL_HELP))
    }

    pub fn version(&self) -> &str {
        &self.version
    }

    /// Runs Godot to its end. Its `user://` and its settings are in `home`. `task` completes "while …" in an error.
    pub fn run(&self, arguments: &[&OsStr], home: &TempDir, task: &str) -> Result<Output, InputError> {
        let cannot_run = |error: std::io::Error| {
            InputError::new(format!("cannot run {}: {error}", self.name()), INSTALL_HELP)
        };
        let log_path = home.path().join("output.log");
        let log = File::create(&log_path).map_err(cannot_run)?;
        let mut child = Command::new(&self.path)
            .args(arguments)
            .envs(HOME_VARIABLES.iter().map(|name| (name, home.path())))
            .stdin(Stdio::null())
            .stdout(log.try_clone().map_err(cannot_run)?)
            .stderr(log.try_clone().map_err(cannot_run)?)
            .spawn()
            .map_err(cannot_run)?;
        let started = Instant::now();
        let status = loop {
            if let Some(status) = child.try_wait().map_err(cannot_run)? {
                break status;
            }
            let is_flooding = log.metadata().is_ok_and(|file| file.len() > MAX_LOG_BYTES);
            if is_flooding || started.elapsed() > self.timeout {
                child.kill().and_then(|()| child.wait()).map_err(cannot_run)?;
                return Err(self.stopped(is_flooding, task));
            }
            std::thread::sleep(POLL_INTERVAL);
        };
        let log = std::fs::read(log_path).map_err(cannot_run)?;
        Ok(Output { log: String::from_utf8_lossy(&log).into(), has_succeeded: status.success() })
    }

    fn stopped(&self, is_flooding: bool, task: &str) -> InputError {
        if is_flooding {
            let problem =
                format!("Godot printed more than {} MiB while {task}, and was stopped", MAX_LOG_BYTES >> 20);
            return InputError::new(problem, "run the scene in Godot, and mend what it keeps printing");
        }
        let seconds = number(self.timeout.as_secs_f64());
        InputError::new(
            format!("Godot was still {task} after {seconds} s, and was stopped"),
            "if the project is large, raise --timeout; otherwise look for a script that never returns",
        )
    }

    fn name(&self) -> String {
        printable(&self.path.display().to_string())
    }
}

/// An empty folder for the saves and settings of one run, so that a game never touches the user's own.
pub fn new_home() -> Result<TempDir, InputError> {
    TempDir::with_prefix("ghostrun-").map_err(|error| {
        InputError::new(format!("cannot make a temporary folder: {error}"), "check the variable TMPDIR")
    })
}
