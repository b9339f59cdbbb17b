//! Builders of small Unity scenes and prefabs. In a list of fields, `; ` stands for a new line.

use ghostrun_import::Import;

pub const HEAD: &str = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n";

pub fn document(id: i64, class: &str, fields: &str) -> String {
    format!("--- !u!1 &{id}\n{class}:\n  {}\n", fields.replace("; ", "\n  "))
}

/// A game object with the id `id`, and its transform with the next.
pub fn object(id: i64, name: &str, parent: i64, transform: &str) -> String {
    document(id, "GameObject", &format!("m_Name: {name}; m_Layer: 6; m_TagString: Untagged; m_IsActive: 1"))
        + &document(
            id + 1,
            "Transform",
            &format!("m_GameObject: {{fileID: {id}}}; m_Father: {{fileID: {parent}}}; {transform}"),
        )
}

pub fn component(id: i64, class: &str, fields: &str) -> String {
    document(id, class, &format!("m_GameObject: {{fileID: {}}}; {fields}", id / 10 * 10))
}

pub fn at(x: f64, y: f64, z: f64) -> String {
    format!("m_LocalPosition: {{x: {x}, y: {y}, z: {z}}}")
}

/// A prefab instance. Each of `changes` is an override: the target's id, the property's path and the value.
pub fn instance(id: i64, guid: &str, parent: i64, changes: &[(i64, &str, &str)], more: &str) -> String {
    let change = |(target, path, value): &(i64, &str, &str)| {
        let (value, reference) = value.strip_prefix('&').map_or((*value, "0"), |id| ("", id));
        format!(
            ";   - target: {{fileID: {target}, guid: {guid},;       type: 3}};     propertyPath: {path};     value: {value};     objectReference: {{fileID: {reference}}}"
        )
    };
    let changes: String = changes.iter().map(change).collect();
    let fields = format!(
        "m_Modification:;   m_TransformParent: {{fileID: {parent}}};   m_Modifications:{changes};   {more}; m_SourcePrefab: {{fileID: 100100000, guid: {guid}, type: 3}}"
    );
    document(id, "PrefabInstance", &fields)
}

pub fn scene(objects: &[String]) -> String {
    format!(
        "{HEAD}{}{}{}",
        object(1000, "Player", 0, &at(-20.0, 0.0, 0.0)),
        object(1010, "Finish", 0, &at(-20.0, 0.0, 0.0)),
        objects.concat()
    )
}

pub fn block() -> String {
    let triangle = "m_Points:;   m_Paths:;   - - {x: 0, y: 0};     - {x: 2, y: 0};     - {x: 0, y: 1}";
    let post = component(13, "CircleCollider2D", "m_Radius: 0.5; m_Offset: {x: 0, y: 5}");
    format!(
        "{HEAD}{}{}{post}",
        object(10, "Block", 0, &at(9.0, 9.0, 0.0)),
        component(12, "PolygonCollider2D", triangle)
    )
}

/// A scene with an instance of a variant of a block, and the files of both.
pub fn nested() -> Vec<(&'static str, String)> {
    let variant = instance(
        500,
        "aa",
        0,
        &[(11, "m_LocalScale.x", "2"), (11, "m_LocalPosition.y", "0")],
        "m_RemovedComponents:;   - {fileID: 13, guid: aa}",
    );
    let path = "m_Points.m_Paths.Array.data[0].Array";
    let changes = [
        (11 ^ 500, "m_LocalPosition.x", "1"),
        (10 ^ 500, "m_Name", "'Mine\n\n'"),
        (12 ^ 500, &format!("{path}.size") as &str, "4"),
        (12 ^ 500, &format!("{path}.data[2].x"), "2"),
    ];
    let objects = [
        object(
            20,
            "Room",
            0,
            &format!("{}; m_LocalRotation: {{x: 0, y: 0, z: 0.7071068, w: 0.7071068}}", at(10.0, 0.0, 0.0)),
        ),
        instance(700, "bb", 21, &changes, ""),
        format!(
            "--- !u!4 &77 stripped\nTransform:\n  m_CorrespondingSourceObject: {{fileID: {}, guid: bb}}\n  m_PrefabInstance: {{fileID: 700}}\n",
            11 ^ 500
        ),
        object(30, "Added", 77, &at(0.0, -3.0, 0.0)),
        component(32, "BoxCollider2D", "m_Size: {x: 1, y: 1}; m_Offset: {x: 1, y: 0}"),
        component(33, "BoxCollider2D", "m_Enabled: 0"),
        component(34, "BoxCollider2D", "m_IsTrigger: 1"),
        component(35, "SpriteRenderer", "this is: [never read"),
    ];
    vec![
        ("Assets/Scenes/a.unity", scene(&objects)),
        ("Assets/Block.prefab", block()),
        ("Assets/Variant.prefab", format!("{HEAD}{variant}")),
        ("Assets/Block.prefab.meta", "guid: aa".into()),
        ("Assets/Variant.prefab.meta", "fileFormatVersion: 2\nguid: bb".into()),
    ]
}

/// The file of a `ScriptableObject`, whose id is 114.
pub fn asset(fields: &str) -> String {
    format!("{HEAD}{}", document(114, "MonoBehaviour", fields))
}

/// The messages of the doubts about the game object `name`.
pub fn doubts_about(import: &Import, name: &str) -> Vec<String> {
    let doubts = import.report.doubts().iter().filter(|doubt| doubt.name == name);
    doubts.map(|doubt| doubt.message.clone()).collect()
}

#[track_caller]
pub fn assert_in_doubt(import: &Import, name: &str, words: &str) {
    assert!(doubts_about(import, name).iter().any(|it| it.contains(words)), "{:?}", import.report.doubts());
}
