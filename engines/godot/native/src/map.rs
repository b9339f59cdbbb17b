//! `GhostrunMap`: a level's data as a class for GDScript, with loading, generating and solving.

use std::path::Path;

use ghostrun::import::{Editor, EditorFile, Options};
use ghostrun::solver::Solution;
use ghostrun::{Challenge, Dungeon, Level, Performance, Search, next_difficulty, warnings};
use godot::prelude::*;
use serde::Deserialize;

use crate::placed::Placed;
use crate::space::Space;
use crate::task::GhostrunTask;
use crate::values::{or_logged, read, read_with};
use crate::{answer, contents};

/// The dictionary that `next_difficulty` takes.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct PerformanceArgument {
    gave_up: bool,
    deaths: u32,
    times_seen: u32,
    time_ratio: f64,
}

/// A level's data, which never changes. Its positions are on the floor plane: x and y in 2D, and x and z in 3D.
///
/// A map that could not be made says why in `get_error`, and is otherwise empty.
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

    /// The result of `query`, or an empty value if the map could not be made.
    fn query<T: Default>(&self, query: impl FnOnce(&Placed) -> T) -> T {
        self.made.as_ref().map(query).unwrap_or_default()
    }
}

#[godot_api]
impl GhostrunMap {
    /// Reads the text of a level file.
    #[func]
    fn from_json(text: String) -> Gd<Self> {
        Self::of(
            Level::from_json(text).map(|level| Placed::new(level, None)).map_err(|error| error.to_string()),
        )
    }

    /// Reads a level file, or imports one of Godot, Tiled, LDtk or Unity with the mapping that is near it.
    #[func]
    fn from_file(path: GString) -> Gd<Self> {
        Self::of(Placed::read(&path).map_err(|error| format!("{path}: {error}")))
    }

    /// For the add-on's own use: the static geometry of a running scene, from the text of a scene that refers to no
    /// file. It gives the map, and for each guard in the text his `body_radius` and `takedown_radius`.
    #[func]
    fn _from_survey(scene: String, band: Vector2) -> VarArray {
        let file = EditorFile::new(Editor::Godot, Path::new("level.tscn"), scene.as_bytes());
        let mut options = Options::default();
        options.skip_mapping_search = true;
        options.band = Some(band.to_array().map(f64::from));
        let mut radii = PackedVector2Array::new();
        let level = file.import(&options).and_then(|import| {
            // The scene's guards only mark bodies and places, which must be within the bounds and on this floor.
            let mut def = import.level.def().clone();
            let sizes =
                def.guards.drain(..).map(|guard| [guard.body_radius, guard.takedown_radius.unwrap_or(0.0)]);
            radii.extend(sizes.map(|pair| Vector2::from_array(pair.map(|radius| radius as f32))));
            Level::new(def)
        });
        let placed = level
            .map(|level| Placed::new(level, Some(Editor::Godot)))
            .map_err(|error| error.problem().into());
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
                .map_err(|error| error.to_string())?;
            Ok(Placed { plan: Some(made.plan), notes: made.misses, ..Placed::new(made.level, None) })
        };
        GhostrunTask::start(None, work, |made| Self::of(made).to_variant())
    }

    /// The difficulty of the next level, after one of this `difficulty`, from the player's `gave_up`, `deaths`,
    /// `times_seen` and `time_ratio`.
    #[func]
    fn next_difficulty(difficulty: f64, performance: AnyDictionary) -> f64 {
        let given: PerformanceArgument = or_logged(read("performance", &performance));
        let mut performance = Performance::default();
        performance.gave_up = given.gave_up;
        performance.deaths = given.deaths;
        performance.times_seen = given.times_seen;
        performance.time_ratio = given.time_ratio;
        next_difficulty(difficulty, &performance)
    }

    /// A copy with more keys of the level format. Vectors are places in the scene. It keeps its plan only if that is
    /// still valid.
    #[func]
    fn with(&self, additions: AnyDictionary) -> Gd<Self> {
        Self::of(self.placed().and_then(|map| map.with(&additions)))
    }

    /// A copy in which one of the level's units is this many pixels or metres.
    #[func]
    fn with_scale(&self, scale: f64) -> Gd<Self> {
        let scaled = |map: &Placed| match (1e-9..=1e9).contains(&scale) {
            true => Ok(Placed { space: Space::scaled(scale), ..map.clone() }),
            false => Err(format!("a scale must be above 0, and is {scale}")),
        };
        Self::of(self.placed().and_then(scaled))
    }

    /// Why the map could not be made. It is empty if all is well.
    #[func]
    fn get_error(&self) -> String {
        self.placed().err().unwrap_or_default()
    }

    /// What is probably not meant, and what a generated map misses of its challenge.
    #[func]
    fn get_warnings(&self) -> PackedStringArray {
        self.query(|map| {
            let own = warnings(&map.level)
                .into_iter()
                .filter(|warning| !warning.is_note)
                .map(|warning| format!("{}: {}", warning.element, warning.message));
            map.notes.iter().cloned().chain(own).map(|text| GString::from(&text)).collect()
        })
    }

    /// The text of its level file.
    #[func]
    fn to_json(&self) -> String {
        self.query(|map| map.level.def().to_json())
    }

    /// Starts a search, with options that are named as the command's flags. The task's result is an answer.
    #[func]
    fn solve(&self, options: AnyDictionary) -> Gd<GhostrunTask> {
        let request = self.placed().and_then(|map| {
            let options: ghostrun::Options = read("options", &options)?;
            let level = map.level.with_bodies(options.bodies).map_err(|error| error.to_string())?;
            Ok((Placed { level, ..map.clone() }, options))
        });
        let (map, options) = match request {
            Ok(request) => request,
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
        self.query(|map| map.plan.as_ref().map(|plan| answer::of_a_plan(map, plan)).unwrap_or_default())
    }

    /// The rectangle that the player stays in.
    #[func]
    fn get_bounds(&self) -> Rect2 {
        self.query(|map| map.space.rect(map.level.def().bounds))
    }

    /// The height of the floor, for a map that was read from a 3D scene. It is null for any other.
    #[func]
    fn get_floor(&self) -> Variant {
        self.query(|map| map.space.0.floor.map(|height| height.to_variant()).unwrap_or_default())
    }

    /// The player's `start`, `radius`, `speed`, `carry_speed` and `crouch_speed`, which is 0 if crouching hides
    /// nothing.
    #[func]
    fn get_player(&self) -> VarDictionary {
        self.query(contents::player)
    }

    /// Each guard has `id`, `at`, `facing`, `range` and `invulnerable`.
    #[func]
    fn get_guards(&self) -> Array<VarDictionary> {
        self.query(contents::guards)
    }

    /// Each area has a `kind` such as "wall", a `name`, its `outline`, and the convex `parts` of that.
    #[func]
    fn get_areas(&self) -> Array<VarDictionary> {
        self.query(contents::areas)
    }

    /// Each object has a `kind` such as "exit", an `id`, `at` and `radius`. A laser also has `to`.
    #[func]
    fn get_objects(&self) -> Array<VarDictionary> {
        self.query(contents::objects)
    }
}
