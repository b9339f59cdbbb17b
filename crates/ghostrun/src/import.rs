//! Reads levels from Tiled, LDtk, Godot, Unity and Moving AI files, and writes levels for Tiled.
//!
//! This module needs the feature `import`, which is on by default. A game that ships only level files can turn
//! it off, and leave out the readers.
//!
//! # Importing a level
//!
//! Wrap a file's path and bytes in an [`EditorFile`], and [import](EditorFile::import) it. Tilesets, prefabs and
//! other files that it refers to are read from disk, relative to that path. The [`Report`] says what became of each
//! thing in the file. Show it to the designer, because a wall that was ignored changes the verdict.
//!
//! ```
//! use ghostrun::import::{EditorFile, Options};
//!
//! let tmx = br#"<map orientation="orthogonal" width="10" height="10" tilewidth="16" tileheight="16">
//!   <objectgroup name="things">
//!     <object class="start" x="8" y="152"/>
//!     <object class="goal" x="152" y="8"/>
//!     <object class="wall" name="pillar" x="64" y="64" width="32" height="32"/>
//!     <object class="Lamp" name="desk lamp" x="40" y="40"/>
//!   </objectgroup>
//! </map>"#;
//! let file = EditorFile::detect("hall.tmx".as_ref(), tmx).ok_or("not an editor's file")?;
//! let import = file.import(&Options::default())?;
//!
//! // One tile is one unit, and y points up.
//! assert_eq!(import.level.def().player.start, [0.5, 0.5]);
//! assert_eq!(import.report.ignored()[0].names, ["desk lamp"]);
//! print!("{}", import.report.text());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Mappings
//!
//! A *mapping* is a TOML file that says what a game's own names mean. An import uses [`Options::mapping`], or else
//! the nearest `ghostrun.toml`. Where there is no rule, conventional names such as `wall`, `guard`, `start` and
//! `goal` apply. [`EditorFile::suggest_mapping`] drafts a mapping from the names in a file.
//!
//! ```
//! use ghostrun::import::{EditorFile, Options};
//!
//! let tmx = br#"<map orientation="orthogonal" width="10" height="10" tilewidth="16" tileheight="16">
//!   <objectgroup name="things">
//!     <object class="Hero" x="8" y="152"/>
//!     <object class="Exit" x="152" y="8"/>
//!     <object class="Sentry" name="Ann" x="80" y="80"/>
//!   </objectgroup>
//! </map>"#;
//! let file = EditorFile::detect("hall.tmx".as_ref(), tmx).ok_or("not an editor's file")?;
//! # let folder = tempfile::tempdir()?;
//! # let mapping_path = folder.path().join("ghostrun.toml");
//! std::fs::write(&mapping_path, file.suggest_mapping(None)?)?;
//!
//! let mut options = Options::default();
//! options.mapping = Some(mapping_path);
//! assert_eq!(file.import(&options)?.level.def().guards[0].id, "Ann");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Traces and drift
//!
//! A *trace* is a recording of guards in the running game, as CSV or JSON. [`Options::traces`] turns traces into
//! patrols. [`drift`] measures how far a level's patrols are from a trace.
//!
//! ```
//! use ghostrun::{Guard, Level, LevelDef, import};
//!
//! let mut def = LevelDef::new([0.0, 0.0, 20.0, 10.0], [1.0, 1.0], [19.0, 5.0]);
//! def.guards.push(Guard::new("porter", [14.0, 5.0], 70.0, 3.0));
//! let trace = b"guard,t,x,y\nporter,0,14,5\nporter,1,14,7\n";
//!
//! let drifts = import::drift(&Level::new(def)?, "trace.csv".as_ref(), trace)?;
//! assert_eq!(drifts[0].position.max, 2.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Asking Godot
//!
//! A [`GodotScene`] runs a scene in the user's own Godot. It can [capture](GodotScene::capture) the level that the
//! running game has, and [confirm](GodotScene::confirm) a plan by playing it there. Both run the game's code.
//!
//! ```no_run
//! use ghostrun::import::{Ending, GodotOptions, GodotScene, Options};
//!
//! let scene = GodotScene::open("game/cellar.tscn".as_ref(), &GodotOptions::default())?;
//! let level = scene.capture(&Options::default())?.level;
//! let plan = ghostrun::solve(&level, &ghostrun::Options::default().with_min_margin(0.5)).plan.ok_or("no plan")?;
//! assert_eq!(scene.confirm(&level, &plan, &Options::default())?.ending, Ending::Undetected);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Exporting to Tiled
//!
//! ```
//! use ghostrun::{LevelDef, Shape, import};
//!
//! let mut def = LevelDef::new([0.0, 0.0, 20.0, 10.0], [1.0, 1.0], [19.0, 5.0]);
//! def.walls.push(Shape::rect([8.0, 0.0, 9.0, 6.0]));
//!
//! let map = import::to_tiled(&def)?;
//! assert!(map.tmx.contains("<objectgroup") && map.mapping.is_none());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub use ghostrun_import::{
    Confirmation, Deviation, Drift, Editor, EditorFile, Ending, GodotOptions, GodotScene, Import,
    LevelFilter, MAX_FILE_BYTES, Options, PathPattern, PatternList, Report, Statement, TiledMap, drift,
    to_tiled,
};
