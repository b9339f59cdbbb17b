//! The colliders of guards, which become their `body_radius`.

use fastrand::Rng;
use ghostrun_world::geometry::Vec2;

use crate::seeds;
use crate::support::corridor::{in_a_corridor, scene};
use crate::support::godot::{block, scene_3d};
use crate::support::*;

#[test]
fn the_body_holds_a_collider_of_any_shape_and_offset_with_little_to_spare() {
    for seed in seeds(40) {
        let mut random = Rng::with_seed(seed);
        let [x, y, width, height, turn] = [(); 5].map(|()| 1.0 + 9.0 * random.f64());
        let centre = Vec2::new(x, y);
        let (shape, farthest) = if seed % 2 == 0 {
            (format!("CircleShape2D\" id=\"own\"]\nradius = {width}"), centre.length() + width)
        } else {
            let corner = Vec2::from_angle(-turn).rotate(centre).abs() + Vec2::new(width, height) / 2.0;
            (format!("RectangleShape2D\" id=\"own\"]\nsize = Vector2({width}, {height})"), corner.length())
        };
        let pose = format!("position = Vector2({x}, {y})\nrotation = {turn}");
        let import = in_a_corridor(&scene("CharacterBody2D", &shape, &pose, "rotation = 1"), "");
        let radius = import.level.def().guards[0].body_radius;
        assert!((farthest..1.006 * farthest).contains(&radius), "seed {seed}: {radius} for {farthest}");
        assert!(import.report.full_text().contains("the circle around its collider"));
    }
}

#[test]
fn in_3d_only_what_is_at_the_players_height_counts() {
    let radius = |height| {
        let text = scene_3d(&block("Guard", [0.0, height, 0.0], [0.6, 1.0, 0.8]));
        level(&[("a.tscn", &text)]).guards[0].body_radius
    };
    assert_near([10.5, 12.4].map(radius), [0.5025, 0.0]);
}

#[test]
fn in_tiled_the_collision_shape_of_a_guards_tile_counts_and_the_size_of_an_object_does_not() {
    let map = tmx(
        r#"<tileset firstgid="1" name="folk" tilewidth="10" tileheight="10" tilecount="1" columns="1"><tile id="0"><objectgroup>
        <object id="1" x="2" y="2" width="6" height="6"><ellipse/></object></objectgroup></tile></tileset>
        <objectgroup name="things"><object id="1" class="guard" name="a" gid="1" x="40" y="50" width="10" height="10"/>
        <object id="2" class="guard" name="b" x="70" y="20" width="10" height="10"/></objectgroup>"#,
    );
    let guards = level(&[("a.tmx", &map)]).guards;
    assert_near([guards[0].body_radius, guards[1].body_radius], [0.3, 0.0]);
}
