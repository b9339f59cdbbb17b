//! The native classes under the Godot add-on's nodes. They convert between Godot's values and the public API of
//! `ghostrun`, hold no rule of their own, and are tested in the engine.

mod answer;
mod cones;
mod contents;
mod map;
mod navigation;
mod placed;
mod run;
mod space;
mod task;
mod values;

use godot::prelude::*;

struct Ghostrun;

#[gdextension(entry_symbol = ghostrun_init)]
unsafe impl ExtensionLibrary for Ghostrun {
    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            task::join_abandoned_threads();
        }
    }
}
