//! Cones from a mapping: parts, pivots, scales, beams, extra cones, and cones that see the player's body.

use fastrand::Rng;
use ghostrun_import::Import;
use ghostrun_world::geometry::{Polygon, Segment, Span, Vec2};
use ghostrun_world::ids::{Id, SensorId};
use ghostrun_world::model::World;
use ghostrun_world::patrol::Leg;
use ghostrun_world::visibility::VisibilityQuery;
use ghostrun_world::{DoubtKind, Guard};

use crate::seeds;
use crate::support::*;

const CAPSULE: &str = "CapsuleShape2D\" id=\"player\"]\nheight = 42.0";
const BOX: &str = "RectangleShape2D\" id=\"player\"]\nsize = Vector2(20, 30)";

/// A guard at the origin with a triangle `Eye` 20 above it, and a circle `Touch`. `eye` is more lines for the eye.
fn scene(player: &str, eye: &str) -> String {
    format!(
        r#"[gd_scene format=3]
[sub_resource type="{player}
[sub_resource type="CircleShape2D" id="circle"]
radius = 35.0
[node name="Level" type="Node2D"]
[node name="Player" type="CharacterBody2D" parent="."]
position = Vector2(-400, -400)
[node name="Shape" type="CollisionShape2D" parent="Player"]
rotation = -1.5707964
shape = SubResource("player")
[node name="Goal" type="Node2D" parent="."]
position = Vector2(400, 400)
[node name="Guard" type="Node2D" parent="."]
metadata/size = 0.5
[node name="Touch" type="Area2D" parent="Guard"]
[node name="Shape" type="CollisionShape2D" parent="Guard/Touch"]
shape = SubResource("circle")
[node name="Eye" type="Area2D" parent="Guard"]
position = Vector2(0, -20)
{eye}
[node name="Shape" type="CollisionPolygon2D" parent="Guard/Eye"]
polygon = PackedVector2Array(0, 0, 100, -30, 100, 30)
"#
    )
}

fn imported(scene: &str, keys: &str) -> Import {
    import(&[("a.tscn", scene), ("ghostrun.toml", &format!("start.speed = 100\n[guard]\n{keys}"))])
}

fn guard(eye: &str, keys: &str) -> Guard {
    imported(&scene(CAPSULE, eye), keys).level.def().guards[0].clone()
}

#[track_caller]
fn assert_cone(guard: &Guard, pivot: [f64; 2], corners: &[[f64; 2]]) {
    let polygon =
        |corners: &[[f64; 2]]| Polygon::new(corners.iter().map(|&it| Vec2::from(it).round()).collect());
    assert_eq!((guard.fov, guard.range, guard.cones.len(), guard.cones[0].pivot), (0.0, 0.0, 1, pivot));
    assert_eq!(polygon(guard.cones[0].polygon.as_ref().unwrap()).corners(), polygon(corners).corners());
}

const TRIANGLE: [[f64; 2]; 3] = [[0.0, 0.0], [100.0, 30.0], [100.0, -30.0]];

#[test]
fn a_part_turns_about_what_the_mapping_says() {
    let with = |pivot: &str| guard("", &format!("cone_from = 'Eye'\ncone_pivot = {pivot}"));
    assert_cone(&with("'part'"), [0.0, 20.0], &TRIANGLE);
    assert_cone(&with("'guard'"), [0.0, 0.0], &TRIANGLE.map(|[x, y]| [x, y + 20.0]));
    assert_cone(&with("[0, -5]"), [0.0, 5.0], &TRIANGLE.map(|[x, y]| [x, y + 15.0]));
    let stated = guard("", "fov = 40\nrange = 9\ncone_pivot = [3, -5]");
    assert_eq!((stated.range, stated.cones[0].range, stated.cones[0].pivot), (0.0, Some(9.0), [3.0, 5.0]));
}

#[test]
fn a_pivot_that_is_guessed_is_a_doubt() {
    let doubts = |keys: &str| {
        let import = imported(&scene(CAPSULE, ""), keys);
        assert_eq!(import.level.def().guards[0].cones[0].pivot, [0.0, 20.0]);
        Vec::from_iter(
            import.report.doubts().iter().filter(|it| it.help.contains("cone_pivot")).map(|it| it.kind),
        )
    };
    assert_eq!(doubts("cone_from = 'Eye'"), [DoubtKind::Guess]);
    assert_eq!(doubts("cone_from = 'Eye'\ncone_pivot = 'part'"), []);
}

#[test]
fn a_part_that_turns_by_itself_gives_the_facing() {
    let turned = guard("rotation = 1.5707964", "cone_from = 'Eye'\ncone_pivot = 'part'");
    assert_cone(&turned, [0.0, 20.0], &TRIANGLE);
    assert_eq!(turned.facing, 270.0);
}

#[test]
fn a_part_is_scaled_about_its_origin() {
    let half = TRIANGLE.map(|corner| corner.map(|it| it / 2.0));
    for keys in ["cone_scale.property = 'size'", "range = { property = 'size', times = 100 }"] {
        for eye in ["", "scale = Vector2(3, 3)"] {
            assert_cone(&guard(eye, &format!("cone_from = 'Eye'\n{keys}")), [0.0, 20.0], &half);
        }
    }
    assert_eq!(guard("", "fov = 40\nrange = 10\ncone_scale = 2").range, 20.0);
}

#[test]
fn every_shape_of_a_part_counts() {
    let behind = "[node name=\"Back\" type=\"CollisionPolygon2D\" parent=\"Guard/Eye\"]\npolygon = PackedVector2Array(-5, 0, -40, -9, -40, 9)";
    assert_eq!(guard(behind, "cone_from = 'Eye'").cones.len(), 2);
    assert_eq!(guard("", "cone_from = ['Eye', 'Touch']").cones.len(), 2);
}

#[test]
fn a_beam_is_as_wide_at_both_ends() {
    let corners = [[0.0, -4.0], [90.0, -4.0], [90.0, 4.0], [0.0, 4.0]];
    assert_cone(&guard("", "beam_width = 8\nrange = 90"), [0.0, 0.0], &corners);
}

#[test]
fn extra_cones_have_their_own_values() {
    let keys = "fov = 40\nrange = 90\n[[guard.cones]]\nfov = 20\nrange = 200\naim = 30\nfar = true\n\
        [[guard.cones]]\ncone_from = 'Touch'\nproximity = true";
    let guard = guard("", keys);
    let cones = Vec::from_iter(
        guard.cones.iter().map(|it| (it.fov, it.range.map(f64::round), it.aim, it.far, it.proximity)),
    );
    assert_eq!(
        cones,
        [(Some(20.0), Some(200.0), 30.0, true, false), (Some(360.0), Some(35.0), 0.0, false, true)]
    );
    assert_eq!((guard.fov, guard.range), (40.0, 90.0));
}

#[test]
fn a_cone_that_makes_no_sense_is_refused() {
    for (keys, word) in [
        ("cone_pivot = 'part'", "cone_from"),
        ("cone_pivot = 'eye'", "offset"),
        ("cones = [{ fov = 30 }]", "range"),
        ("cones = [{ fov = 30, range = 1, ame = 3 }]", "aim"),
        ("cone_from = 'Eye'\ncone_scale = -1", "cone_scale"),
    ] {
        assert_refused(
            &[("a.tscn", &scene(CAPSULE, "")), ("ghostrun.toml", &format!("[guard]\n{keys}"))],
            &[word],
        );
    }
}

#[test]
fn a_cone_that_sees_the_body_sees_the_player_just_when_it_overlaps_the_collider() {
    // Each collider is the points within a radius of a core.
    let capsule = (CAPSULE, vec![Vec2::new(-11.0, 0.0), Vec2::new(11.0, 0.0)], 10.0);
    let block =
        (BOX, [[-15.0, -10.0], [15.0, -10.0], [15.0, 10.0], [-15.0, 10.0]].map(Vec2::from).into(), 0.0);
    for (player, core, radius) in [capsule, block] {
        let import =
            imported(&scene(player, ""), "cone_from = 'Eye'\ncone_pivot = 'part'\ncone_sees = 'body'");
        let mut query = VisibilityQuery::exact(World::of(&import.level));
        let mut counts = [0, 0];
        for seed in seeds(3000) {
            let mut random = Rng::with_seed(seed);
            let heading = 7.0 * random.f64();
            let place = |corner: Vec2| Vec2::new(0.0, 20.0) + Vec2::from_angle(heading).rotate(corner);
            let cone = Polygon::new(TRIANGLE.map(|corner| place(corner.into())).into());
            let at = place(Vec2::new(160.0 * random.f64() - 30.0, 120.0 * random.f64() - 60.0));
            let body = Polygon::new(core.iter().map(|&corner| at + corner).collect());
            let is_within = |gap: f64| body.edges().any(|edge| !cone.clip(edge, gap).is_empty());
            let pose = Leg::steady(Span::WHOLE, Segment::point(Vec2::ZERO), heading);
            let is_seen = query.senses(SensorId::from_index(0), &pose, Segment::point(at));
            // A box has no radius to give up, so it is shrunk by a unit at each side instead.
            let shrunk = Polygon::new(core.iter().map(|&corner| at + corner - corner.signum()).collect());
            let is_deep = match radius > 0.0 {
                true => is_within(radius - 1.0),
                false => shrunk.edges().any(|edge| !cone.clip(edge, 0.0).is_empty()),
            };
            assert!(if is_seen { is_within(radius + 0.1) } else { !is_deep }, "seed {seed}: {is_seen}");
            counts[usize::from(is_seen)] += 1;
        }
        assert!(counts[0] > 0 && counts[1] > 0);
    }
}
