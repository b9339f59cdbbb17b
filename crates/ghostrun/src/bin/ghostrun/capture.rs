//! `ghostrun capture`: runs a Godot scene, and writes a level of what happens in it.

use ghostrun::import::GodotScene;

use crate::arguments::Capture;
use crate::destination::{Claims, Kind};
use crate::failure::Failure;
use crate::import::{self, LevelOutput};
use crate::progress::Progress;
use crate::{Status, files};

pub fn run(arguments: &Capture) -> Result<Status, Failure> {
    capture(arguments).map_err(|failure| failure.or_in_file(&arguments.flags.scene))
}

fn capture(
    Capture { flags, out, svg, suggest, record, all, overwrite }: &Capture,
) -> Result<Status, Failure> {
    let mut options = flags.godot_options();
    options.record = *record;
    let scene = GodotScene::open(&flags.scene, &options)?;
    let message = format!("running in Godot: {}", files::name(&flags.scene));
    if *suggest {
        let out = Claims::new(*overwrite, [&flags.scene]).optional(out.as_ref(), Kind::DraftMapping)?;
        return import::write_draft(&Progress::during(&message, || scene.suggest_mapping())?, out);
    }
    let output = LevelOutput {
        out: out.as_ref(),
        svg: svg.as_ref(),
        overwrite: *overwrite,
        json: flags.json,
        all: *all,
    };
    // A capture takes a while, so refuse a bad destination first.
    output.claim([&flags.scene])?;
    let captured = Progress::during(&message, || scene.capture(&flags.editor_flags().options()))?;
    output.write(&flags.scene, &crate::levels::Opened::imported(&flags.scene, captured))
}
