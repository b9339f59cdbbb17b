//! How a Unity project's root and assets are found, and which kinds of file can be prefabs.

use ghostrun_import::Options;

use crate::support::unity::*;
use crate::support::*;

fn with_a_block() -> String {
    scene(&[instance(700, "aa", 0, &[], "")])
}

#[test]
fn an_inner_assets_folder_or_repository_is_not_the_root() {
    let [text, block] = [with_a_block(), block()];
    for (inner, settings) in
        [("Assets/x", "ProjectSettings/x"), ("Assets/x", "x"), (".git", "ProjectSettings/x")]
    {
        let files = [
            ("Assets/Heist/a.unity", &*text),
            (&format!("Assets/Heist/{inner}"), ""),
            (settings, ""),
            ("Assets/Block.prefab", &block),
            ("Assets/Block.prefab.meta", "guid: aa"),
        ];
        assert_eq!(level(&files).walls.len(), 2, "{inner}");
    }
}

#[test]
fn hidden_folders_and_meta_files_with_no_asset_do_not_count() {
    let [text, block] = [with_a_block(), block()];
    for folder in ["Packages/kit/Samples~", "Assets/.old", "Assets/cvs"] {
        let [prefab, meta] = ["prefab", "prefab.meta"].map(|ending| format!("{folder}/Block.{ending}"));
        assert_refused(&[("Assets/a.unity", &text), (&prefab, &block), (&meta, "guid: aa")], &["missing"]);
    }
    let files = [
        ("Assets/a.unity", &*text),
        ("Assets/A.prefab.meta", "guid: aa"),
        ("Assets/M.prefab", &block),
        ("Assets/M.prefab.meta", "guid: aa"),
        ("Assets/Z.prefab.meta", "guid: aa"),
    ];
    assert_eq!(level(&files).walls.len(), 2);
}

#[test]
fn an_image_has_no_colliders_but_another_importers_prefab_may() {
    let text = with_a_block();
    assert_eq!(level(&[("a.unity", &text), ("Statue.psb.meta", "guid: aa")]).walls, []);
    assert_refused(&[("a.unity", &text), ("Cave.tmx.meta", "guid: aa")], &["Cave.tmx", "importer"]);
    assert_refused(
        &[("a.unity", &text), ("Hall.FBX.meta", "guid: aa\naddColliders: 1")],
        &["Hall.FBX", "colliders"],
    );
}

#[test]
fn a_removed_object_stays_removed_and_another_prefabs_overrides_do_not_apply() {
    let prefab =
        block() + &object(20, "Pillar", 11, &at(20.0, 0.0, 0.0)) + &component(22, "BoxCollider2D", "");
    let variant =
        HEAD.to_owned() + &instance(500, "aa", 0, &[], "m_RemovedGameObjects:;   - {fileID: 20, guid: aa}");
    let changes = [(20 ^ 500, "m_IsActive", "1"), (10 ^ 500, "m_IsActive", "0")];
    let stale = format!("{}, guid: ", 10 ^ 500);
    let text =
        scene(&[instance(700, "bb", 0, &changes, "").replace(&format!("{stale}bb"), &format!("{stale}99"))]);
    let def = level(&[
        ("a.unity", &text),
        ("Block.prefab", &prefab),
        ("Block.prefab.meta", "guid: aa"),
        ("Variant.prefab", &variant),
        ("Variant.prefab.meta", "guid: bb"),
    ]);
    assert_spans(&def.walls, [8.5, 9.0, 11.0, 14.5]);
}

#[test]
fn settings_in_binary_are_a_doubt() {
    let import =
        import(&[("Assets/a.unity", &scene(&[])), ("ProjectSettings/Physics2DSettings.asset", "\0\0\0\x16")]);
    assert_in_doubt(&import, "a", "Physics2DSettings");
}

#[test]
fn utf16_with_no_mark_is_not_called_binary() {
    let folder = project(&[]);
    for bytes_of in [u16::to_le_bytes, u16::to_be_bytes] {
        let bytes = Vec::from_iter(scene(&[]).encode_utf16().flat_map(bytes_of));
        std::fs::write(folder.path().join("a.unity"), bytes).unwrap();
        let error = open(&folder, "a.unity", &Options::default()).err().unwrap().to_string();
        assert!(error.contains("byte-order mark") && !error.contains("binary"), "{error}");
    }
}
