//! Fuzzes the importer with Godot's scenes, resources, scripts and project files, and with a mapping.

#![no_main]

use ghostrun::import::Editor;

libfuzzer_sys::fuzz_target!(|input: &[u8]| ghostrun_fuzz::import(input, &[Editor::Godot]));
