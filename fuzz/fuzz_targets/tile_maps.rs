//! Fuzzes the importer with Tiled and LDtk files and Moving AI grids, and with a mapping and traces.

#![no_main]

use ghostrun::import::Editor;

libfuzzer_sys::fuzz_target!(|input: &[u8]| ghostrun_fuzz::import(
    input,
    &[Editor::Tiled, Editor::Ldtk, Editor::MovingAi]
));
