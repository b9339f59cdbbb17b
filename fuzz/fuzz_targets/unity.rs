//! Fuzzes the importer with Unity's scenes, prefabs and assets, and with a mapping.

#![no_main]

use ghostrun::import::Editor;

libfuzzer_sys::fuzz_target!(|input: &[u8]| ghostrun_fuzz::import(input, &[Editor::Unity]));
