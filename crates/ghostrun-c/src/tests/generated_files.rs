//! Keeps the C header and the C# declarations in step with the exported functions.
//!
//! Both files are generated from this crate's source and checked in, so that their users need no generator.
//! `UPDATE_BINDINGS=1 cargo test -p ghostrun-c` writes them again.

use std::fs;
use std::path::{Path, PathBuf};

fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Compares line by line, since git may have changed the line endings.
#[track_caller]
fn assert_is_current(path: &str, generated: &str) {
    if std::env::var_os("UPDATE_BINDINGS").is_some() {
        fs::write(in_crate(path), generated).unwrap();
    }
    let checked_in = fs::read_to_string(in_crate(path)).unwrap();
    assert!(
        checked_in.lines().eq(generated.lines()),
        "{path} is stale: run this test with UPDATE_BINDINGS=1"
    );
}

#[test]
fn the_header_is_what_the_source_generates() {
    let config = cbindgen::Config::from_file(in_crate("cbindgen.toml")).unwrap();
    let bindings = cbindgen::Builder::new().with_config(config).with_src(in_crate("src/lib.rs")).generate();
    let mut header = Vec::new();
    bindings.unwrap().write(&mut header);
    assert_is_current("include/ghostrun.h", &String::from_utf8(header).unwrap());
}

#[test]
fn the_csharp_declarations_are_what_the_source_generates() {
    let mut sources: Vec<_> =
        fs::read_dir(in_crate("src")).unwrap().map(|entry| entry.unwrap().path()).collect();
    sources.retain(|path| path.extension().is_some_and(|extension| extension == "rs"));
    sources.sort();

    let scratch = tempfile::tempdir().unwrap();
    let output = scratch.path().join("Native.cs");
    sources
        .iter()
        .fold(csbindgen::Builder::default(), csbindgen::Builder::input_extern_file)
        .csharp_namespace("Ghostrun")
        .csharp_class_name("Native")
        .csharp_dll_name("ghostrun_c")
        // On iOS the library is linked into the game itself.
        .csharp_dll_name_if("UNITY_IOS && !UNITY_EDITOR", "__Internal")
        .generate_csharp_file(&output)
        .unwrap();

    // A struct with a `bool` field is not blittable, and some runtimes refuse to pass a pointer to such a struct.
    let declarations = fs::read_to_string(output)
        .unwrap()
        .replace("[MarshalAs(UnmanagedType.U1)] public bool", "public byte");
    assert_is_current("../../engines/unity/Runtime/Native.cs", &declarations);
}
