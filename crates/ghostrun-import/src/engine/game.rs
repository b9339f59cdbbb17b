//! Runs one job on a scene, and turns what goes wrong into an error that names the cause.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use ghostrun_world::InputError;
use ghostrun_world::text::{number, printable, quoted};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value as Json, json};
use tempfile::TempDir;

use super::program::{Program, new_home};
use super::project::{ProjectCopy, SCRIPT_FOLDER};
use crate::mapping::Engine;
use crate::source::{Sources, file_name};

/// Godot's number of physics frames in a second, unless the project sets another.
const DEFAULT_FRAME_RATE: u32 = 60;
/// An error quotes at most this many of Godot's own messages.
const MAX_QUOTED_ERRORS: usize = 3;

/// What Godot prints about a script in GDScript, about one in C# and about an autoload that it cannot load.
const BROKEN_SCRIPT: [&str; 3] = [
    "ERROR: Failed to load script",
    "ERROR: Cannot instantiate C# script",
    "ERROR: Failed to instantiate an autoload",
];
/// What Godot prints before the path of a file that a scene needs, when it goes on without that file.
const MISSING_FILE: &str = "referenced non-existent resource at: ";

/// How to run Godot. Start from [`GodotOptions::default`], and set the fields that you need.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GodotOptions {
    /// Godot's program. By default it is `$GODOT`, or else `godot4` or `godot` on the `PATH`.
    pub program: Option<PathBuf>,
    /// A folder in which to keep the copy of the project, so that it is not imported afresh each time. By default
    /// the copy is temporary.
    pub cache: Option<PathBuf>,
    /// Godot is stopped if one run of it takes longer than this. The default is five minutes.
    pub timeout: Duration,
    /// For how many seconds of the game's time a capture records the guards. By default it records for as long as
    /// it takes to find their laps, within a limit.
    pub record: Option<f64>,
}

impl Default for GodotOptions {
    fn default() -> Self {
        Self { program: None, cache: None, timeout: Duration::from_secs(300), record: None }
    }
}

/// A scene of a Godot project, together with the Godot that runs it.
///
/// Its methods run the game's own code, with the user's rights. They do so in a copy of the project, and with an
/// empty `user://`.
pub struct GodotScene {
    pub(super) path: PathBuf,
    pub(super) options: GodotOptions,
    /// The game draws as many frames in a second as its physics has. Otherwise a guard whom `_process` or a tween
    /// moves would be recorded in jerks.
    pub(super) frame_rate: u32,
    program: Program,
    project: PathBuf,
    /// The scene's path within the project, which starts with `res://`.
    resource: String,
    copy: OnceCell<ProjectCopy>,
    /// Holds the copy, if the options name no cache.
    temporary_cache: TempDir,
}

/// A job's reply, and the errors that the game's scripts had meanwhile.
pub struct Reply<T> {
    pub content: T,
    pub script_errors: Vec<ScriptError>,
    /// The files that the scene needs, and that Godot could not load.
    pub missing_files: Vec<String>,
}

#[derive(Clone, PartialEq)]
pub struct ScriptError {
    /// The name of the script's file.
    pub file: String,
    /// What went wrong, and where.
    pub message: String,
}

/// The ways in which a job can fail, as the scripts report them.
#[derive(Deserialize)]
#[serde(tag = "failure", rename_all = "snake_case")]
enum Failure {
    SharedSaves,
    BadSnippet { key: String },
    Unsettled { path: String, time: f64 },
    Interrupted { cause: String, time: f64 },
    NoNode { path: String },
    NoInputAction { name: String },
    NoSign { sign: usize },
}

impl GodotScene {
    /// Finds the scene's project and a Godot to run it with. None of the game's code runs yet.
    ///
    /// # Errors
    ///
    /// The file is missing, is not a scene or is in no project, or there is no Godot 4.4 or later.
    pub fn open(path: &Path, options: &GodotOptions) -> Result<Self, InputError> {
        let whole = path
            .canonicalize()
            .map_err(|error| InputError::new(format!("cannot read it: {error}"), "check the path"))?;
        if !whole.extension().is_some_and(|extension| extension == "tscn" || extension == "scn") {
            return Err(InputError::new("this is no scene of Godot", "name a .tscn or .scn file"));
        }
        let project =
            whole.ancestors().find(|folder| folder.join("project.godot").is_file()).ok_or_else(|| {
                InputError::new(
                    "no folder above it has a project.godot",
                    "name the scene where its project keeps it",
                )
            })?;
        let within = whole.strip_prefix(project).unwrap_or(&whole).iter().map(OsStr::to_string_lossy);
        Ok(Self {
            path: path.into(),
            options: options.clone(),
            frame_rate: physics_rate(project).unwrap_or(DEFAULT_FRAME_RATE),
            program: Program::find(options.program.as_deref(), options.timeout)?,
            project: project.into(),
            resource: format!("res://{}", Vec::from_iter(within).join("/")),
            copy: OnceCell::new(),
            temporary_cache: new_home()?,
        })
    }

    /// Starts the scene afresh, and runs the script called `job` on it with `request`.
    pub(super) fn run<T: DeserializeOwned>(
        &self,
        job: &str,
        mut request: Json,
        engine: &Engine,
    ) -> Result<Reply<T>, InputError> {
        let home = new_home()?;
        let [request_path, reply_path] = ["request.json", "reply.json"].map(|name| home.path().join(name));
        request["job"] = json!(job);
        request["home"] = json!(file_name(home.path()));
        request["before"] = json!(engine.before);
        std::fs::write(&request_path, request.to_string()).map_err(|error| {
            InputError::new(format!("cannot write a temporary file: {error}"), "check the variable TMPDIR")
        })?;
        let host = format!("res://{SCRIPT_FOLDER}/host.gd");
        let rate = self.frame_rate.to_string();
        let words = ["--headless", "--fixed-fps", &rate, &self.resource, "--script", &host, "--path"];
        let paths = [self.copy()?.root.as_ref(), "--".as_ref(), request_path.as_ref(), reply_path.as_ref()];
        let arguments = [&words.map(OsStr::new)[..], &paths].concat();
        let log = self.program.run(&arguments, &home, "running the scene")?.log;
        if !reply_path.exists() {
            let problem = format!("Godot could not run the scene{}", said_in(&log));
            let help =
                "run the scene in this Godot, and mend what it reports; C# needs Godot .NET and a build";
            return Err(InputError::new(problem, help));
        }
        let reply = Sources::default().bytes("reply of Godot", &reply_path)?;
        let failure = serde_json::from_slice::<Failure>(&reply).ok();
        // Godot runs a scene without the scripts that do not load, and that is not the game.
        let missing_files = missing_files(&log);
        let lacks_a_script = missing_files.iter().any(|path| path.ends_with(".gd") || path.ends_with(".cs"));
        if (lacks_a_script || BROKEN_SCRIPT.iter().any(|words| log.contains(words)))
            && !matches!(failure, Some(Failure::BadSnippet { .. }))
        {
            return Err(InputError::new(
                format!("a script of the game does not load{}", said_in(&log)),
                "mend the script, or use the version of Godot that the project is for; C# needs Godot .NET and a build",
            ));
        } else if let Some(failure) = failure {
            return Err(failure.into_error(engine, &log));
        }
        let content = serde_json::from_slice(&reply).map_err(|error| {
            let problem = format!("what Godot recorded cannot be read ({error}){}", said_in(&log));
            InputError::new(problem, "look for a node whose position or shape is not a number")
        })?;
        Ok(Reply { content, script_errors: script_errors(&log), missing_files })
    }

    fn copy(&self) -> Result<&ProjectCopy, InputError> {
        if let Some(copy) = self.copy.get() {
            return Ok(copy);
        }
        let cache = self.options.cache.as_deref().unwrap_or(self.temporary_cache.path());
        let copy = ProjectCopy::of(&self.project, cache, &self.program)?;
        Ok(self.copy.get_or_init(|| copy))
    }
}

impl std::fmt::Debug for GodotScene {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.debug_struct("GodotScene").field("path", &self.path).finish_non_exhaustive()
    }
}

impl Failure {
    fn into_error(self, engine: &Engine, log: &str) -> InputError {
        match self {
            Self::SharedSaves => InputError::new(
                "this Godot cannot be given a user:// of its own, so the game could overwrite your saves",
                "use a Godot that is not in a sandbox such as Flatpak",
            ),
            Self::BadSnippet { key } => InputError::new(
                format!("{key} under [engine] in the mapping is not valid GDScript{}", said_in(log)),
                "correct it",
            ),
            Self::Unsettled { path, time } => InputError::new(
                format!(
                    "the scene never settles: after {} s, walls such as {} still come and go",
                    number(time),
                    quoted(&path)
                ),
                "if it takes longer to build, raise warm_up under [engine] in the mapping; otherwise stop that with before there",
            ),
            Self::Interrupted { cause, time } => InputError::new(
                format!("the scene never settles: {cause} after {} s{}", number(time), said_in(log)),
                "if a menu, a cut scene or a timer does that, turn it off with before under [engine] in the mapping",
            ),
            Self::NoNode { path } => InputError::new(
                format!(
                    "the running scene has no 2D or 3D node {}, which is the level's player",
                    quoted(&path)
                ),
                "capture the scene again, or correct [start] in the mapping",
            ),
            Self::NoInputAction { name } => InputError::new(
                format!("the project has no input action {}", quoted(&name)),
                "correct move under [engine] in the mapping, with names from the project's Input Map",
            ),
            Self::NoSign { sign } => {
                let sign = &engine.detection[sign];
                let (sort, name) = match &sign.signal {
                    Some(signal) => ("signal", signal.as_str()),
                    None => ("property", sign.property.as_deref().unwrap_or_default()),
                };
                let holder = match sign.on.as_str() {
                    "guards" => "no guard has".into(),
                    "player" => "the player does not have".into(),
                    "any" => "no node has".into(),
                    name => format!("no node called {} has", quoted(name)),
                };
                InputError::new(
                    format!("{holder} a {sort} {}", quoted(name)),
                    "correct detection under [engine] in the mapping; with on = \"any\", any node may have it",
                )
            }
        }
    }
}

/// The number of physics frames in a second that the settings of `project` give.
fn physics_rate(project: &Path) -> Option<u32> {
    let settings = Sources::default().bytes("project", &project.join("project.godot")).ok()?;
    let settings = String::from_utf8_lossy(&settings);
    let (_, rate) = (settings.lines().filter_map(|line| line.split_once('=')))
        .find(|(key, _)| key.trim() == "common/physics_ticks_per_second")?;
    rate.trim().parse().ok().filter(|&rate| rate > 0)
}

/// The first errors in Godot's log, as a clause to end a message with. Errors of scripts are the most telling.
fn said_in(log: &str) -> String {
    let of_scripts = script_errors(log).into_iter().map(|error| error.message);
    let is_about_loading = |line: &&str| ["res://", "load"].iter().any(|word| line.contains(word));
    let of_the_engine = log.lines().filter_map(|line| line.strip_prefix("ERROR: ")).filter(is_about_loading);
    let errors = Vec::from_iter(of_scripts.chain(of_the_engine.map(printable)).take(MAX_QUOTED_ERRORS));
    if errors.is_empty() { String::new() } else { format!(". Godot said:\n  {}", errors.join("\n  ")) }
}

fn missing_files(log: &str) -> Vec<String> {
    let paths = log
        .lines()
        .filter_map(|line| Some(line.split_once(MISSING_FILE)?.1.trim_end().trim_end_matches('.')));
    BTreeSet::from_iter(paths).into_iter().map(printable).collect()
}

/// The distinct errors of scripts in Godot's log. Each is a line, followed by one such as
/// `at: _ready (res://guard.gd:12)`.
fn script_errors(log: &str) -> Vec<ScriptError> {
    let mut errors = Vec::new();
    for (line, next) in log.lines().zip(log.lines().skip(1)) {
        let Some(message) = line.strip_prefix("SCRIPT ERROR: ") else { continue };
        let place = next.split_once('(').map_or("", |(_, place)| place.trim_end().trim_end_matches(')'));
        let file = file_name(Path::new(place.rsplit_once(':').map_or(place, |(file, _)| file)));
        let error = ScriptError { file, message: printable(&format!("{place}: {message}")) };
        if !errors.contains(&error) && errors.len() < 10 * MAX_QUOTED_ERRORS {
            errors.push(error);
        }
    }
    errors
}
