//! Unity scenes: prefabs, colliders, scripts, tilemaps and the layer collision matrix.

use ghostrun_import::Options;

use crate::support::unity::*;
use crate::support::*;

#[test]
fn overrides_reach_through_a_variant_and_transforms_add_up() {
    let def = level(&borrowed(&nested()));
    assert_eq!(
        Vec::from_iter(def.walls.iter().map(|it| it.rect)),
        [Some([9.0, 1.0, 10.0, 5.0]), Some([12.5, 2.0, 13.5, 4.0])]
    );
    assert_eq!(named(&def.walls, "Mine\n").len(), 1);
}

#[test]
fn round_colliders_are_scaled_as_unity_scales_them() {
    let scaled = "m_LocalScale: {x: 2, y: -3, z: 1}";
    let ring = "m_Points:;   m_Paths:;   - [{x: 0, y: 0}, {x: 3, y: 0}, {x: 3, y: 3}, {x: 0, y: 3}];   - [{x: 1, y: 1}, {x: 2, y: 1}, {x: 2, y: 2}, {x: 1, y: 2}]";
    for (class, fields, extent) in [
        ("CircleCollider2D", "m_Radius: 1; m_Offset: {x: 0, y: 1}", [-3.0, -6.0, 3.0, 0.0]),
        ("CapsuleCollider2D", "m_Size: {x: 1, y: 2}; m_Direction: 0", [-1.0, -3.0, 1.0, 3.0]),
        ("CapsuleCollider2D", "m_Size: {x: 1, y: 2}; m_Direction: 1", [-3.0, -3.0, 3.0, 3.0]),
        ("BoxCollider2D", "m_Size: {x: 1, y: 1}; m_EdgeRadius: 0.5", [-1.5, -2.0, 1.5, 2.0]),
        ("EdgeCollider2D", "m_Points: [{x: 0, y: 0}, {x: 1, y: 0}, {x: 1, y: 1}]", [0.0, -3.0, 2.0, 0.0]),
        ("PolygonCollider2D", ring, [0.0, -9.0, 6.0, 0.0]),
    ] {
        let def = level(&[("a.unity", &scene(&[object(10, "It", 0, scaled), component(12, class, fields)]))]);
        assert_spans(&def.walls, extent);
        assert!(!covers(&def.walls, [3.0, -4.5]), "{class}");
    }
}

#[test]
fn a_3d_scene_is_seen_from_above() {
    let mesh = |id: u32| format!("m_Mesh: {{fileID: {id}, guid: 0000000000000000e000000000000000, type: 0}}");
    let objects = [
        object(10, "Ground", 0, "m_LocalScale: {x: 5, y: 1, z: 5}")
            + &component(12, "MeshCollider", &mesh(10209)),
        object(
            20,
            "Wall",
            0,
            &format!("{}; m_LocalRotation: {{x: 0, y: 0.7071068, z: 0, w: 0.7071068}}", at(0.0, 1.0, 3.0)),
        ),
        component(22, "BoxCollider", "m_Size: {x: 4, y: 2, z: 1}; m_Center: {x: 0, y: 0, z: 1}"),
        object(30, "Log", 0, &at(8.0, 1.0, 0.0))
            + &component(32, "CapsuleCollider", "m_Radius: 1; m_Height: 6; m_Direction: 2"),
        object(40, "Ball", 0, &at(0.0, 2.3, -9.0)) + &component(42, "SphereCollider", "m_Radius: 1"),
        object(50, "Guard (1)", 21, &at(0.0, 0.0, 3.0)),
        component(1002, "CharacterController", "m_Radius: 0.4; m_Height: 2; m_Center: {x: 0, y: 1, z: 0}"),
    ];
    let folder = project(&[("a.unity", &scene(&objects))]);
    let def = open(&folder, "a.unity", &Options::default()).unwrap().level.def().clone();
    assert_spans(&named(&def.walls, "Wall"), [0.5, 1.0, 1.5, 5.0]);
    assert_spans(&named(&def.walls, "Log"), [7.0, -3.0, 9.0, 3.0]);
    assert!(covers(&def.walls, [0.75, -9.0]) && !covers(&def.walls, [0.81, -9.0]));
    assert_eq!((def.guards[0].at, def.guards[0].facing, def.player.radius), ([3.0, 3.0], 0.0, 0.4));
    let hill = scene(&[object(10, "Hill", 0, ""), component(12, "MeshCollider", &mesh(4300000))]);
    assert_refused(&[("a.unity", &hill)], &["\"Hill\"", "MeshCollider"]);
}

#[test]
fn script_fields_give_values_and_routes() {
    let script = "m_Script: {fileID: 11500000, guid: cc, type: 3}; <Pace>k__BackingField: 2.5; settings: {fileID: 114, guid: dd, type: 2}; holder: {fileID: 0}; stops: []";
    let prefab = format!(
        "{HEAD}{}{}",
        object(10, "Sentry", 0, "") + &component(12, "MonoBehaviour", script),
        object(20, "Post", 11, &at(4.0, 0.0, 0.0))
    );
    let changes = [
        (12, "holder", "&31"),
        (12, "stops.Array.size", "2"),
        (12, "stops.Array.data[0]", "&41"),
        (12, "stops.Array.data[1]", "&50"),
    ];
    let objects = [
        instance(700, "aa", 0, &changes, ""),
        object(30, "Beat", 0, "m_Children:; - {fileID: 51}; - {fileID: 41}"),
        object(40, "Second", 31, &at(1.0, 2.0, 0.0)),
        object(50, "First", 31, &at(3.0, 4.0, 0.0)),
    ];
    let files = [
        ("Assets/a.unity", scene(&objects)),
        ("Assets/Sentry.prefab", prefab),
        ("Assets/Keen.asset", format!("{HEAD}{}", document(114, "MonoBehaviour", "viewAngle: 33"))),
        ("Assets/Sentry.prefab.meta", "guid: aa".into()),
        ("Assets/GuardAI.cs.meta", "guid: cc".into()),
        ("Assets/Keen.asset.meta", "guid: dd".into()),
    ];
    for (route, first) in [
        ("{ property = 'holder' }", [3.0, 4.0]),
        ("{ property = 'stops' }", [1.0, 2.0]),
        ("'children'", [4.0, 0.0]),
        ("{ child = 'Post' }", [4.0, 0.0]),
    ] {
        let mapping = format!(
            "[guard]\nmatch.class = 'GuardAI'\nspeed.property = 'Pace'\nfov.property = 'settings.viewAngle'\nroute = {route}"
        );
        let guard = level(&[borrowed(&files), vec![("ghostrun.toml", &mapping)]].concat()).guards.remove(0);
        assert_eq!((guard.speed, guard.fov, guard.intro[0].move_to), (2.5, 33.0, Some(first)), "{route}");
    }
}

#[test]
fn a_tilemap_collides_by_its_cells_on_a_named_layer() {
    let tiles = "m_Tiles:; - first: {x: -1, y: 2, z: 0};   second: {m_TileIndex: 0}; - first: {x: 0, y: 2, z: 0};   second: {m_TileIndex: 0}; m_TileAssetArray:; - m_Data: {fileID: 114, guid: ee}";
    let text = scene(&[
        object(10, "Grid", 0, &at(1.0, 0.0, 0.0))
            + &component(12, "Grid", "m_CellSize: {x: 2, y: 2, z: 0}; m_CellLayout: 0"),
        object(20, "Stone", 11, "")
            + &component(22, "Tilemap", tiles)
            + &component(23, "TilemapCollider2D", "m_Enabled: 1"),
    ]);
    let layers =
        format!("{HEAD}{}", document(1, "TagManager", "layers:; - Default; - ; - ; - ; - ; - ; - Water"));
    let import = import(&[
        ("Assets/a.unity", &text),
        ("ProjectSettings/TagManager.asset", &layers),
        ("ghostrun.toml", "fence.match.layer = 'Water'"),
    ]);
    assert_eq!(
        (&import.level.def().walls[..], import.level.def().fences[0].rect),
        (&[][..], Some([-1.0, 4.0, 3.0, 6.0]))
    );
    assert_in_doubt(&import, "Stone", "fill their cells");
    assert_refused(
        &[("a.unity", &text.replace("m_CellLayout: 0", "m_CellSwizzle: 1"))],
        &["\"Stone\"", "grid"],
    );
}

#[test]
fn binary_scenes_lost_prefabs_and_cycles_are_refused_by_name() {
    assert_refused(&[("a.unity", "\0\0\0\0\0\0\0\0\0\0\0\x162021.3.1f1\0")], &["binary", "Force Text"]);
    let mut files = nested();
    assert_refused(&borrowed(&files[..1]), &["Mine", "missing", "guid bb"]);
    files[1].1 = format!("{HEAD}{}", instance(1, "bb", 0, &[], ""));
    assert_refused(&borrowed(&files), &["cycle", "Variant.prefab → Block.prefab → Variant.prefab"]);
    assert_refused(
        &[("a.unity", &scene(&[object(10, "Hen", 21, ""), object(20, "Egg", 11, "")]))],
        &["\"Hen\"", "cycle"],
    );
}

#[test]
fn added_waypoints_keep_their_order_and_an_array_is_sized_first() {
    let prefab = format!(
        "{HEAD}{}{}",
        object(10, "Guard", 0, "m_Children: []"),
        component(12, "MonoBehaviour", "stops: []")
    );
    let prefab = prefab + &component(13, "Light", "m_SpotAngle: 82");
    let added = |id: i64| {
        format!(
            ";   - targetCorrespondingSourceObject: {{fileID: 11, guid: aa}};     insertIndex: -1;     addedObject: {{fileID: {id}}}"
        )
    };
    let changes = [(12, "stops.Array.data[0]", "&31"), (12, "stops.Array.size", "1")];
    let guard = instance(700, "aa", 0, &changes, &format!("m_AddedGameObjects:{}{}", added(31), added(21)));
    let text = scene(&[
        guard,
        object(20, "B", 11 ^ 700, &at(2.0, 0.0, 0.0)),
        object(30, "A", 11 ^ 700, &at(1.0, 0.0, 0.0)),
    ]);
    for route in ["'children'", "{ property = 'stops' }"] {
        let mapping = format!("[guard]\nfov.property = 'Light.SpotAngle'\nroute = {route}");
        let def = level(&[
            ("a.unity", &text),
            ("a.prefab", &prefab),
            ("a.prefab.meta", "guid: aa"),
            ("ghostrun.toml", &mapping),
        ]);
        assert_eq!((def.guards[0].intro[0].move_to, def.guards[0].fov), (Some([1.0, 0.0]), 82.0));
    }
}

#[test]
fn a_model_stands_where_its_root_is() {
    let changes = [
        (5, "m_Name", "Statue"),
        (6, "m_LocalPosition.x", "4"),
        (6, "m_LocalPosition.y", "2"),
        (9, "m_LocalPosition.x", "0.2"),
    ];
    let with_a_collider_on = |source: i64| {
        let stripped = format!(
            "--- !u!1 &40 stripped\nGameObject:\n  m_CorrespondingSourceObject: {{fileID: {source}, guid: aa}}\n  m_PrefabInstance: {{fileID: 700}}\n"
        );
        scene(&[
            instance(700, "aa", 0, &changes, ""),
            stripped,
            component(42, "BoxCollider2D", "m_Enabled: 1"),
        ])
    };
    let import = import(&[("a.unity", &with_a_collider_on(5)), ("a.fbx.meta", "guid: aa")]);
    assert_spans(&import.level.def().walls, [3.5, 1.5, 4.5, 2.5]);
    assert_in_doubt(&import, "Statue", "scale");
    assert_refused(&[("a.unity", &with_a_collider_on(8)), ("a.fbx.meta", "guid: aa")], &["within its model"]);
}

#[test]
fn composites_and_meshes_made_at_run_time_are_not_misread() {
    let import_with = |class: &str, fields: &str| {
        scene(&[
            object(10, "It", 0, ""),
            component(12, class, fields),
            component(13, "CompositeCollider2D", "m_IsTrigger: 1"),
        ])
    };
    assert_eq!(level(&[("a.unity", &import_with("BoxCollider2D", "m_UsedByComposite: 1"))]).walls, []);
    assert_eq!(level(&[("a.unity", &import_with("BoxCollider", "m_Enabled: 1"))]).walls, []);
    assert_refused(&[("a.unity", &import_with("MeshCollider", "m_Mesh: {fileID: 0}"))], &["\"It\"", "mesh"]);
}

/// Physics settings in which every layer collides with every other, but for 6 with 9.
fn matrix(class: &str) -> String {
    let row = |layer| match layer {
        6 => "fffdffff",
        9 => "bfffffff",
        _ => "ffffffff",
    };
    HEAD.to_owned()
        + &document(1, class, &format!("m_LayerCollisionMatrix: {}", String::from_iter((0..32).map(row))))
}

#[test]
fn what_the_layer_matrix_lets_the_player_through_is_a_wall_only_if_the_mapping_names_it() {
    let rock = object(10, "Rock", 0, &at(3.0, 0.0, 0.0)).replace("Layer: 6", "Layer: 9");
    let text = scene(&[component(1002, "CircleCollider2D", ""), rock, component(12, "BoxCollider2D", "")]);
    let settings = matrix("Physics2DSettings");
    let walls = ["", "wall.match.layer = '9'"].map(|mapping| {
        let files = [
            ("Assets/a.unity", &*text),
            ("ProjectSettings/Physics2DSettings.asset", &settings),
            ("ghostrun.toml", mapping),
        ];
        level(&files).walls.len()
    });
    assert_eq!(walls, [0, 1]);
}

#[test]
fn a_guards_collider_is_the_body_if_it_is_solid_and_the_layer_matrix_lets_it_stop_the_player() {
    let radius = |class: &str, fields: &str, layer: u8, file: &str| {
        let own = if class.ends_with("2D") { "CircleCollider2D" } else { "SphereCollider" };
        let guard =
            object(10, "Guard", 0, &at(3.0, 0.0, 0.0)).replace("Layer: 6", &format!("Layer: {layer}"));
        let text = scene(&[component(1002, own, ""), guard, component(12, class, fields)]);
        let settings = matrix(if file == "DynamicsManager" { "PhysicsManager" } else { file });
        let file = format!("ProjectSettings/{file}.asset");
        level(&[("Assets/a.unity", &text), (&file, &settings)]).guards[0].body_radius
    };
    let [flat, deep] = ["Physics2DSettings", "DynamicsManager"];
    for (class, fields, layer, file, expected) in [
        ("CharacterController", "m_Radius: 0.4; m_Height: 2; m_Center: {x: 0, y: 1, z: 0}", 8, deep, 0.4),
        ("CapsuleCollider", "m_Radius: 0.3; m_Height: 3; m_Direction: 1", 8, deep, 0.3),
        ("CapsuleCollider", "m_IsTrigger: 1", 8, deep, 0.0),
        ("CapsuleCollider", "m_Enabled: 0", 8, deep, 0.0),
        ("CapsuleCollider", "", 9, deep, 0.0),
        ("CapsuleCollider", "", 9, flat, 0.5),
        ("CapsuleCollider", "m_IncludeLayers:;   m_Bits: 64", 9, deep, 0.5),
        ("CircleCollider2D", "", 9, flat, 0.0),
        ("CircleCollider2D", "", 8, flat, 0.5),
    ] {
        let found = radius(class, fields, layer, file);
        assert!((found - expected).abs() < 1e-4, "{class} {fields} on {layer}: {found}");
    }
}
