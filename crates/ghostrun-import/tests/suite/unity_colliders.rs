//! What changes a Unity collider: Auto Tiling, composites, rigid bodies, layer overrides and effectors.

use ghostrun_world::Shape;

use crate::support::unity::*;
use crate::support::*;

fn walls(objects: &[String]) -> Vec<Shape> {
    level(&[("a.unity", &scene(objects))]).walls
}

/// A box collider on a game object of its own, which is centred on `x` and is a child of the transform 11.
fn child_box(id: i64, x: f64, side: f64, fields: &str) -> String {
    object(id, &format!("Box {id}"), 11, &at(x, 0.0, 0.0))
        + &component(id + 2, "BoxCollider2D", &format!("m_Size: {{x: {side}, y: {side}}}; {fields}"))
}

fn composite(fields: &str) -> String {
    object(10, "Whole", 0, "")
        + &component(12, "Rigidbody2D", "")
        + &component(13, "CompositeCollider2D", fields)
}

#[test]
fn auto_tiling_follows_the_sprite_and_keeps_its_borders() {
    let tiled = |size: &str, border: f64, mode: u8, renderer: &str| {
        let tiling = format!(
            "m_AutoTiling: 1; m_Size: {size}; m_SpriteTilingProperty:;   border: {{x: {border}, y: 0, z: {border}, w: 0}};   pivot: {{x: 0.5, y: 0.5}};   oldSize: {{x: 1, y: 1}};   newSize: {{x: 3, y: 1}};   drawMode: {mode}"
        );
        walls(&[
            object(10, "It", 0, ""),
            component(12, "BoxCollider2D", &tiling),
            component(13, "SpriteRenderer", renderer),
        ])
    };
    assert_spans(&tiled("{x: 1, y: 1}", 0.0, 2, ""), [-1.5, -0.5, 1.5, 0.5]);
    assert_spans(&tiled("{x: 1, y: 1}", 0.0, 2, "m_Size: {x: 2, y: 7}"), [-1.0, -3.5, 1.0, 3.5]);
    assert_spans(&tiled("{x: 1, y: 1}", 0.0, 2, "m_DrawMode: 0"), [-0.5, -0.5, 0.5, 0.5]);
    assert_spans(&tiled("{x: 0.8, y: 1}", 0.25, 1, ""), [-1.4, -0.5, 1.4, 0.5]);
    assert_spans(&tiled("{x: 0.5, y: 1}", 0.0, 1, ""), [-0.75, -0.5, 0.75, 0.5]);
    let posts = tiled("{x: 0.5, y: 1}", 0.0, 2, "");
    assert_eq!(
        [-1.0, -0.5, 0.0, 0.5, 1.0].map(|x| covers(&posts, [x, 0.0])),
        [true, false, true, false, true]
    );
}

#[test]
fn a_part_has_the_composites_offset_and_edge_radius_in_place_of_its_own() {
    for (fields, extent) in [
        ("m_GeometryType: 0; m_EdgeRadius: 0.25", [2.75, -1.25, 5.25, 1.25]),
        ("m_GeometryType: 1; m_EdgeRadius: 0.25", [3.0, -1.0, 5.0, 1.0]),
        ("m_GeometryType: 1; m_Offset: {x: 1, y: 2}", [4.0, 1.0, 6.0, 3.0]),
    ] {
        let found =
            walls(&[composite(fields), child_box(20, 4.0, 2.0, "m_UsedByComposite: 1; m_EdgeRadius: 3")]);
        assert_spans(&named(&found, "Box 20"), extent);
    }
}

#[test]
fn a_collider_with_a_rigid_body_of_its_own_is_no_part_of_a_composite_above_it() {
    let objects = [composite("m_IsTrigger: 1"), child_box(20, 4.0, 2.0, "m_UsedByComposite: 1")];
    assert_eq!(walls(&objects), []);
    assert_eq!(walls(&[objects.concat(), component(23, "Rigidbody2D", "")]).len(), 1);
}

#[test]
fn an_outline_is_hollow_and_has_no_seam_between_its_parts() {
    let parts = child_box(20, -20.0, 6.0, "m_UsedByComposite: 1")
        + &child_box(30, -15.0, 6.0, "m_UsedByComposite: 1");
    let found = walls(&[composite("m_GeometryType: 0; m_EdgeRadius: 0.1"), parts.clone()]);
    assert_spans(&found, [-23.1, -3.1, -11.9, 3.1]);
    assert_eq!([-23.0, -18.0, -17.0, -12.0].map(|x| covers(&found, [x, 0.0])), [true, false, false, true]);
    assert_refused(&[("a.unity", &scene(&[composite("m_GeometryType: 1"), parts]))], &["start", "inside"]);
}

#[test]
fn operations_apply_in_their_order() {
    for (operation, order, expected) in [
        (1, 1, [true, true, true]),
        (2, 1, [false, true, false]),
        (3, 1, [true, false, false]),
        (4, 1, [true, false, true]),
        (3, -1, [true, true, true]),
    ] {
        let found = walls(&[
            composite("m_GeometryType: 1"),
            child_box(20, 2.0, 4.0, &format!("m_CompositeOperation: {operation}; m_CompositeOrder: {order}")),
            child_box(30, 0.0, 4.0, "m_CompositeOperation: 1"),
        ]);
        assert_eq!([-1.0, 1.0, 3.0].map(|x| covers(&found, [x, 0.0])), expected, "{operation} {order}");
    }
}

#[test]
fn the_saved_shape_of_a_composite_counts_if_unity_does_not_make_it_again() {
    let saved = "m_CompositePaths:;   m_Paths:;   - [{x: 0, y: 0}, {x: 1, y: 0}, {x: 1, y: 1}]";
    for (generation, extent) in [(0, [3.0, -1.0, 5.0, 1.0]), (1, [0.0, 0.0, 1.0, 1.0])] {
        let whole = composite(&format!("m_GenerationType: {generation}; {saved}"));
        assert_spans(&walls(&[whole, child_box(20, 4.0, 2.0, "m_UsedByComposite: 1")]), extent);
    }
}

#[test]
fn a_body_that_is_not_simulated_switches_off_the_colliders_that_are_attached_to_it() {
    let found = walls(&[
        object(10, "Off", 0, "") + &component(12, "Rigidbody2D", "m_Simulated: 0"),
        child_box(20, 0.0, 1.0, ""),
        child_box(30, 4.0, 1.0, "") + &component(33, "Rigidbody2D", "m_Simulated: 1"),
        child_box(40, 8.0, 1.0, "").replace("Untagged", "EditorOnly") + &component(43, "Rigidbody2D", ""),
    ]);
    assert_spans(&found, [3.5, -0.5, 4.5, 0.5]);
}

#[test]
fn layer_overrides_are_settled_by_their_priorities() {
    let [include, exclude] = ["m_IncludeLayers:;   m_Bits: 64", "m_ExcludeLayers:;   m_Bits: 64"];
    let urgent = format!("{include}; m_LayerOverridePriority: 1");
    for (of_player, of_wall, of_body, count) in [
        ("", "", "", 1),
        ("", exclude, "", 0),
        ("", "", exclude, 0),
        ("", "m_ExcludeLayers:;   m_Bits: 1", "", 1),
        (exclude, "", "", 0),
        (exclude, include, "", 0),
        (exclude, &urgent, "", 1),
    ] {
        let player = component(1002, "CircleCollider2D", of_player);
        let body = object(10, "Body", 0, "") + &component(12, "Rigidbody2D", of_body);
        assert_eq!(
            walls(&[player, body, child_box(20, 0.0, 1.0, of_wall)]).len(),
            count,
            "{of_player} {of_wall}"
        );
    }
}

#[test]
fn a_one_way_platform_is_a_doubt_and_its_mask_says_what_it_stops() {
    let platform = |fields: &str| {
        let objects = [
            component(1002, "CircleCollider2D", ""),
            object(10, "Ledge", 0, "") + &component(12, "BoxCollider2D", "m_UsedByEffector: 1"),
            component(13, "PlatformEffector2D", fields),
        ];
        import(&[("a.unity", &scene(&objects))])
    };
    assert_in_doubt(&platform("m_UseOneWay: 1"), "Ledge", "one way");
    assert!(doubts_about(&platform("m_UseOneWay: 0"), "Ledge").is_empty());
    assert_eq!(platform("m_UseColliderMask: 1; m_ColliderMask:;   m_Bits: 1").level.def().walls, []);
}

#[test]
fn a_turned_collider_keeps_its_size_in_a_mirrored_parent() {
    let found = walls(&[
        object(10, "Mirror", 0, "m_LocalScale: {x: -1, y: 1, z: 1}"),
        object(20, "Log", 11, "m_LocalRotation: {x: 0, y: 0, z: 0.38268343, w: 0.92387953}"),
        component(22, "CapsuleCollider2D", "m_Size: {x: 6, y: 1}; m_Direction: 1"),
    ]);
    assert!(covers(&found, [-2.0, 2.0]) && !covers(&found, [2.0, 2.0]));
}

#[test]
fn a_character_controller_is_wider_by_its_skin() {
    let controller = component(
        1002,
        "CharacterController",
        "m_Radius: 0.4; m_SkinWidth: 0.08; m_Center: {x: 0, y: 1, z: 0}",
    );
    assert_near([level(&[("a.unity", &scene(&[controller]))]).player.radius], [0.48]);
}

#[test]
fn a_navigation_obstacle_is_a_wall_only_if_a_rule_names_it() {
    let text = scene(&[
        component(1002, "CapsuleCollider", "m_Center: {x: 0, y: 1, z: 0}"),
        object(10, "Crate", 0, &at(0.0, 1.0, 0.0)),
        component(12, "NavMeshObstacle", "m_Shape: 1; m_Extents: {x: 1, y: 1, z: 2}"),
        object(20, "Guard", 0, &at(5.0, 0.0, 0.0)) + &component(22, "NavMeshAgent", ""),
    ]);
    let unnamed = import(&[("a.unity", &text)]);
    assert_eq!(unnamed.level.def().walls, []);
    assert_in_doubt(&unnamed, "Guard", "\"Crate\"");
    let def = level(&[("a.unity", &text), ("ghostrun.toml", "wall.match.class = 'NavMeshObstacle'")]);
    assert_spans(&def.walls, [-1.0, -2.0, 1.0, 2.0]);
}

#[test]
fn a_crate_that_can_be_pushed_is_a_doubt() {
    for (fields, count) in
        [("m_BodyType: 0; m_Constraints: 4", 1), ("m_BodyType: 0; m_Constraints: 7", 0), ("m_BodyType: 2", 0)]
    {
        let objects = [
            object(10, "Crate", 0, ""),
            component(12, "Rigidbody2D", fields),
            component(13, "BoxCollider2D", ""),
        ];
        assert_eq!(doubts_about(&import(&[("a.unity", &scene(&objects))]), "Crate").len(), count, "{fields}");
    }
}

#[test]
fn a_collider_that_an_animation_moves_from_the_start_is_a_doubt() {
    let controller = HEAD.to_owned()
        + &document(1, "AnimatorStateMachine", "m_DefaultState: {fileID: -2}")
        + &document(-2, "AnimatorState", "m_Motion: {fileID: 7400000, guid: bb, type: 2}");
    let animator = ("Animator", "m_Controller: {fileID: 9100000, guid: aa,;   type: 2}");
    let legacy = ("Animation", "m_Animation: {fileID: 7400000, guid: bb, type: 2}");
    for ((class, fields), path, end, count) in [
        (animator, "Box 20", 5, 1),
        (legacy, "", 5, 1),
        (animator, "Box 20", 0, 0),
        (animator, "Picture", 5, 0),
    ] {
        let curves = format!(
            "m_PositionCurves:; - curve:;     m_Curve:;     - value: {{x: 0}};     - value: {{x: {end}}};   path: {path}"
        );
        let gate = object(10, "Gate", 0, "") + &component(12, class, fields);
        let text = scene(&[gate, child_box(20, 0.0, 1.0, ""), object(30, "Picture", 11, "")]);
        let import = import(&[
            ("Assets/a.unity", &text),
            ("Assets/Gate.controller", &controller),
            ("Assets/Gate.controller.meta", "guid: aa"),
            ("Assets/Slide.anim", &(HEAD.to_owned() + &document(7400000, "AnimationClip", &curves))),
            ("Assets/Slide.anim.meta", "guid: bb"),
        ]);
        assert_eq!(doubts_about(&import, "Gate").len(), count, "{class} {path} {end}");
    }
}

#[test]
fn files_from_windows_give_the_same_walls() {
    let files = nested();
    let windows: Vec<_> =
        files.iter().map(|(name, text)| (*name, format!("\u{feff}{}", text.replace('\n', "\r\n")))).collect();
    assert_eq!(level(&borrowed(&windows)).walls, level(&borrowed(&files)).walls);
}
