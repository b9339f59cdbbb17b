//! A level's data, and the questions that can be asked of it.

use std::path::{Path, PathBuf};

use ghostrun::level::Frame;
use ghostrun::solver::Solution;
use ghostrun::{Challenge, Dungeon, Level, Performance, Plan, Search, next_difficulty, verify, warnings};
use ghostrun_import::{Editor, FILE_BYTES, File, Options};
use godot::classes::FileAccess;
use godot::classes::file_access::ModeFlags;
use godot::prelude::*;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::space::Space;
use crate::task::GhostrunTask;
use crate::values::{json_of, or_logged, read, read_with, without_lines};
use crate::{answer, contents};

/// A level, and how it lies in the scene.
#[derive(Clone)]
pub struct Placed {
    pub level: Level,
    pub space: Space,
    /// The one that the generator proved it with.
    plan: Option<Plan>,
    /// What an import warned of.
    doubts: Vec<String>,
}

impl Placed {
    /// One that came from a Godot scene keeps that scene's coordinates.
    fn new(level: Level, editor: Option<Editor>) -> Self {
        let frame = Frame::of(level.def()).filter(|_| editor == Some(Editor::Godot));
        Self { level, space: frame.map_or(Space::scaled(1.0), Space), plan: None, doubts: Vec::new() }
    }

    fn read(path: &GString) -> Result<Self, String> {
        let mut file =
            FileAccess::open(path, ModeFlags::READ).ok_or("there is no such file, or it cannot be read")?;
        // One byte too many is enough for the readers to refuse it.
        let length = file.get_length().min(FILE_BYTES as u64 + 1);
        let bytes = file.get_buffer(length as i64);
        let (path, bytes) = (PathBuf::from(file.get_path_absolute().to_string()), bytes.as_slice());
        let Some(editor) = Editor::by_name(&path).or_else(|| Editor::by_contents(bytes)) else {
            return Level::from_json(bytes).map(|it| Self::new(it, None)).map_err(|it| it.to_string());
        };
        let import =
            File { editor, path: &path, bytes }.import(&Options::default()).map_err(|it| it.to_string())?;
        Ok(Self { doubts: import.report.warnings, ..Self::new(import.level, Some(editor)) })
    }

    fn with(&self, additions: &AnyDictionary) -> Result<Self, String> {
        let mut json = json!(self.level.def());
        merge(&mut json, json_of(&additions.to_variant(), self.space)?);
        let level = Level::from_json(json.to_string()).map_err(|it| without_lines(&it))?;
        Ok(Self { plan: self.plan.clone().filter(|it| verify(&level, it).is_ok()), level, ..self.clone() })
    }
}

/// Objects are merged, lists of objects are joined, and any other value is replaced.
fn merge(base: &mut Value, addition: Value) {
    match (base, addition) {
        (Value::Object(base), Value::Object(addition)) => {
            addition
                .into_iter()
                .for_each(|(key, value)| merge(base.entry(key).or_insert(Value::Null), value));
        }
        (Value::Array(base), Value::Array(addition)) if addition.iter().all(Value::is_object) => {
            base.extend(addition)
        }
        (base, addition) => *base = addition,
    }
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct HowHeDid {
    gave_up: bool,
    deaths: u32,
    times_seen: u32,
    time_ratio: f64,
}

/// A level's data, which never changes. Its places are along the ground: x and y in 2D, and x and z in 3D.
///
/// One that could not be made says why in `get_error`, and is otherwise empty.
#[derive(GodotClass)]
#[class(tool, no_init)]
pub struct GhostrunMap {
    made: Result<Placed, String>,
}

impl GhostrunMap {
    fn of(made: Result<Placed, String>) -> Gd<Self> {
        Gd::from_object(Self { made })
    }

    pub fn placed(&self) -> Result<&Placed, String> {
        self.made.as_ref().map_err(String::clone)
    }

    fn tell<T: Default>(&self, about: impl FnOnce(&Placed) -> T) -> T {
        self.made.as_ref().map(about).unwrap_or_default()
    }
}

#[godot_api]
impl GhostrunMap {
    /// Reads the text of a level file.
    #[func]
    fn from_json(text: String) -> Gd<Self> {
        Self::of(Level::from_json(text).map(|it| Placed::new(it, None)).map_err(|it| it.to_string()))
    }

    /// Reads a level file, or imports one of Godot, Tiled, LDtk or Unity with the mapping that is near it.
    #[func]
    fn from_file(path: GString) -> Gd<Self> {
        Self::of(Placed::read(&path).map_err(|it| format!("{path}: {it}")))
    }

    /// For the add-on's own use: the ground of a running scene, from the text of a scene that refers to no file. It gives the
    /// map, and for each guard in the text his `body_radius` and `takedown_radius`.
    #[func]
    fn _from_survey(scene: String, band: Vector2) -> VarArray {
        let file = File { editor: Editor::Godot, path: Path::new("level.tscn"), bytes: scene.as_bytes() };
        let options =
            Options { stands_alone: true, band: Some(band.to_array().map(f64::from)), ..Options::default() };
        let mut radii = PackedVector2Array::new();
        let ground = file.import(&options).and_then(|import| {
            // Its guards only mark bodies and places, which must be within the bounds and on this storey.
            let mut def = import.level.def().clone();
            let sizes = def.guards.drain(..).map(|it| [it.body_radius, it.takedown_radius.unwrap_or(0.0)]);
            radii.extend(sizes.map(|it| Vector2::from_array(it.map(|it| it as f32))));
            Level::new(def)
        });
        let placed = ground.map(|it| Placed::new(it, Some(Editor::Godot))).map_err(|it| it.problem().into());
        VarArray::from_iter([Self::of(placed).to_variant(), radii.to_variant()])
    }

    /// Starts on a guarded dungeon. The task's result is a map, with the plan that beats it.
    #[func]
    fn generate(dungeon: AnyDictionary, challenge: AnyDictionary) -> Gd<GhostrunTask> {
        let dungeon = read_with("dungeon", &dungeon, Dungeon::from_json);
        let challenge = read::<Challenge>("challenge", &challenge);
        let work = move || {
            let challenge = challenge?;
            let made = ghostrun::generate(&dungeon?, &challenge, challenge.requested_seed())
                .map_err(|it| it.to_string())?;
            Ok(Placed { plan: Some(made.plan), doubts: made.misses, ..Placed::new(made.level, None) })
        };
        GhostrunTask::start(None, work, |it| Self::of(it).to_variant())
    }

    /// The difficulty to follow a level of this one, by `gave_up`, `deaths`, `times_seen` and `time_ratio`.
    #[func]
    fn next_difficulty(difficulty: f64, performance: AnyDictionary) -> f64 {
        let (did, mut it): (HowHeDid, _) =
            (or_logged(read("performance", &performance)), Performance::default());
        (it.gave_up, it.deaths, it.times_seen, it.time_ratio) =
            (did.gave_up, did.deaths, did.times_seen, did.time_ratio);
        next_difficulty(difficulty, &it)
    }

    /// A copy with more keys of the level format. Vectors are places in the scene. It keeps its plan only if that is still valid.
    #[func]
    fn with(&self, additions: AnyDictionary) -> Gd<Self> {
        Self::of(self.placed().and_then(|it| it.with(&additions)))
    }

    /// A copy in which one of the level's units is this many pixels or metres.
    #[func]
    fn with_scale(&self, scale: f64) -> Gd<Self> {
        let scaled = |it: &Placed| match (1e-9..=1e9).contains(&scale) {
            true => Ok(Placed { space: Space::scaled(scale), ..it.clone() }),
            false => Err(format!("a scale must be above 0, and is {scale}")),
        };
        Self::of(self.placed().and_then(scaled))
    }

    /// Empty if all is well.
    #[func]
    fn get_error(&self) -> String {
        self.placed().err().unwrap_or_default()
    }

    /// What is probably not meant, and what a generated map misses of its challenge.
    #[func]
    fn get_warnings(&self) -> PackedStringArray {
        self.tell(|map| {
            let own = warnings(&map.level)
                .into_iter()
                .filter(|it| !it.is_note)
                .map(|it| format!("{}: {}", it.element, it.message));
            map.doubts.iter().cloned().chain(own).map(|it| GString::from(&it)).collect()
        })
    }

    /// The text of its level file.
    #[func]
    fn to_json(&self) -> String {
        self.tell(|it| it.level.def().to_json())
    }

    /// Starts a search, with options that are named as the command's flags. The task's result is an answer.
    #[func]
    fn solve(&self, options: AnyDictionary) -> Gd<GhostrunTask> {
        let asked = self.placed().and_then(|map| {
            let options: ghostrun::Options = read("options", &options)?;
            let level = map.level.with_bodies(options.bodies).map_err(|error| error.to_string())?;
            Ok((Placed { level, ..map.clone() }, options))
        });
        let (map, options) = match asked {
            Ok(asked) => asked,
            Err(error) => return GhostrunTask::done(answer::of_an_error(&error).to_variant()),
        };
        let mut search = Search::new(&map.level, &options);
        let canceller = search.canceller();
        let work = move || (Solution::of(&mut search, &|_| {}), map);
        GhostrunTask::start(Some(canceller), work, |(solution, map)| {
            answer::of_a_solution(&map, &solution).to_variant()
        })
    }

    /// The answer that a generated map was proved with. It is empty for any other.
    #[func]
    fn get_answer(&self) -> VarDictionary {
        self.tell(|map| map.plan.as_ref().map(|it| answer::of_a_plan(map, it)).unwrap_or_default())
    }

    /// The ground that the player stays on.
    #[func]
    fn get_bounds(&self) -> Rect2 {
        self.tell(|it| it.space.rect(it.level.def().bounds))
    }

    /// The height of the floor, for one that was read from a 3D scene. It is null for any other.
    #[func]
    fn get_floor(&self) -> Variant {
        self.tell(|map| map.space.0.floor.map(|it| it.to_variant()).unwrap_or_default())
    }

    /// His `start`, `radius`, `speed`, `carry_speed` and `crouch_speed`, which is 0 if crouching hides nothing.
    #[func]
    fn get_player(&self) -> VarDictionary {
        self.tell(contents::player)
    }

    /// Each has `id`, `at`, `facing`, `range` and `invulnerable`.
    #[func]
    fn get_guards(&self) -> Array<VarDictionary> {
        self.tell(contents::guards)
    }

    /// Each has a `kind` such as "wall", a `name`, its `outline`, and the convex `parts` of that.
    #[func]
    fn get_areas(&self) -> Array<VarDictionary> {
        self.tell(contents::areas)
    }

    /// Each has a `kind` such as "exit", an `id`, `at` and `radius`. A laser also has `to`.
    #[func]
    fn get_objects(&self) -> Array<VarDictionary> {
        self.tell(contents::objects)
    }
}
