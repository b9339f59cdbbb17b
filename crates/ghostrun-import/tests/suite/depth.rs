//! Deep nesting, long chains and cycles end in a level or an error, even on the small stack of a test's thread.

use crate::support::*;

const DEEP: usize = 50_000;
/// More files than may refer to each other in a row.
const LONG: usize = 200;

fn nested(open: &str, close: &str) -> String {
    open.repeat(DEEP) + &close.repeat(DEEP)
}

/// A scene whose guard has the first of `count` scripts. The last one gives the guard a range, and extends `last_base`.
fn scripts(count: usize, last_base: &str) -> Vec<(String, String)> {
    let guard = "[node name=\"Guard\" type=\"Marker2D\" parent=\".\"]\nscript = ExtResource(\"s\")";
    let scene = godot::scene("[ext_resource type=\"Script\" path=\"res://0.gd\" id=\"s\"]", guard);
    let script = |index: usize| match index + 1 {
        next if next < count => format!("extends \"{next}.gd\""),
        _ => format!("extends \"{last_base}\"\n@export var range := 77"),
    };
    let scripts = (0..count).map(|index| (format!("{index}.gd"), script(index)));
    [("a.tscn".into(), scene)].into_iter().chain(scripts).collect()
}

fn as_strs(files: &[(String, String)]) -> Vec<(&str, &str)> {
    files.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect()
}

#[test]
fn a_chain_of_scripts_is_followed_to_its_end_or_refused() {
    for last_base in ["missing.gd", "0.gd", "./././5.gd"] {
        assert_eq!(level(&as_strs(&scripts(100, last_base))).guards[0].range, 77.0);
    }
    assert_refused(&as_strs(&scripts(2_000, "missing.gd")), &["limit of 128", "scripts"]);
}

#[test]
fn a_script_inherits_however_many_others_the_scene_has() {
    let mut files = scripts(2, "missing.gd");
    let props = 0..1_500;
    let resources: String = props
        .clone()
        .map(|it| format!("[ext_resource type=\"Script\" path=\"p{it}.gd\" id=\"p{it}\"]\n"))
        .collect();
    let nodes: String = props
        .map(|it| {
            format!("[node name=\"p{it}\" type=\"Node\" parent=\".\"]\nscript = ExtResource(\"p{it}\")\n")
        })
        .collect();
    for (before, more) in [("[node name=\"Level\"", resources), ("[node name=\"Guard\"", nodes)] {
        files[0].1 = files[0].1.replace(before, &(more + before));
    }
    assert_eq!(level(&as_strs(&files)).guards[0].range, 77.0);
}

#[test]
fn long_chains_of_files_are_refused() {
    let scene = |index: usize| {
        let resource = format!("[ext_resource type=\"PackedScene\" path=\"{}.tscn\" id=\"1\"]", index + 1);
        (
            format!("{index}.tscn"),
            format!("[gd_scene format=3]\n{resource}\n[node name=\"A\" instance=ExtResource(\"1\")]"),
        )
    };
    assert_refused(&as_strs(&Vec::from_iter((0..LONG).map(scene))), &["files within files"]);
    let prefab = |index: usize| {
        let text = format!("--- !u!1 &1\nPrefabInstance:\n  m_SourcePrefab: {{guid: g{}}}\n", index + 1);
        [(format!("{index}.prefab"), text), (format!("{index}.prefab.meta"), format!("guid: g{index}"))]
    };
    assert_refused(&as_strs(&Vec::from_iter((0..LONG).flat_map(prefab))), &["files within files"]);
}

#[test]
fn deep_nesting_is_refused_in_every_format() {
    let resource = |id: usize| format!("[sub_resource id=\"{}\"]\ninner = SubResource(\"{id}\")\n", id + 1);
    let resources = "[sub_resource id=\"0\"]\n".to_owned() + &String::from_iter((0..DEEP).map(resource));
    let child = |id: usize| {
        format!(
            "--- !u!1 &-{0}\nGameObject:\n  m_Name: a\n--- !u!4 &{0}\nTransform:\n  m_GameObject: {{fileID: -{0}}}\n  m_Father: {{fileID: {id}}}\n",
            id + 1
        )
    };
    let script = |value: String| format!("--- !u!1 &1\nMonoBehaviour:\n  a:\n    {value}\n");
    for (name, text, cause) in [
        ("a.tmj", nested("{\"layers\":[", "]}"), "recursion"),
        ("a.ldtk", nested("[", "]"), "recursion"),
        ("a.tscn", godot::scene("", &format!("a = {}", nested("[", "]"))), "nesting"),
        ("a.tscn", godot::scene("", &format!("a = {}", nested("Array[a](", ")"))), "nesting"),
        (
            "a.tscn",
            godot::scene("", &format!("[node name=\"a\" parent=\"{}\"]", "a/".repeat(DEEP))),
            "nesting",
        ),
        ("a.tscn", godot::scene(&resources, ""), "resources within resources"),
        ("a.unity", (0..5_000).map(child).collect(), "nesting"),
        ("a.unity", script("- ".repeat(DEEP)), "too deeply"),
        ("a.unity", script(nested("{a: ", "}")), "not a valid Unity file"),
    ] {
        assert_refused(&[(name, &text)], &[cause]);
    }
    let key = "a.".repeat(DEEP) + "a";
    for mapping in [format!("a = {}", nested("[", "]")), format!("{key} = 1"), format!("[{key}]")] {
        assert_refused(&[("a.tmx", &tmx("")), ("ghostrun.toml", &mapping)], &["ghostrun.toml"]);
    }
    let recording = nested("[", "]");
    assert!(ghostrun_world::samples::Samples::read(recording.as_bytes()).is_err());
}
