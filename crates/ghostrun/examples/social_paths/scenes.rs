//! Scenes like those of figures 3 to 6 in Sturtevant's paper, which does not give their coordinates.

use ghostrun::{Character, Guard, Level, LevelDef, Point, Relationship, Shape, SocialRequest};

pub struct Scene {
    pub caption: [String; 2],
    pub level: Level,
    pub request: SocialRequest,
}

/// A level and a request. The characters are also the level's guards, so that a picture shows where they look.
fn scene(
    caption: [&str; 2],
    from: Point,
    to: Point,
    characters: Vec<Character>,
    walls: &[[f64; 4]],
) -> Scene {
    let mut def = LevelDef::new([-0.5, -0.5, 24.5, 18.5], from, to);
    def.walls = walls.iter().map(|&wall| Shape::rect(wall)).collect();
    for (character, id) in characters.iter().zip(["target", "bystander"]) {
        let mut guard = Guard::new(id, character.at, 180.0, 2.0);
        guard.facing = character.facing;
        def.guards.push(guard);
    }
    let level = Level::new(def).expect("the scenes are valid");
    Scene { caption: caption.map(Into::into), level, request: SocialRequest::new(from, to, characters) }
}

pub const BYSTANDER: Point = [12.0, 9.0];

/// Figures 3 and 4: the walker goes to a friend, past a bystander who faces up the picture.
pub fn past_a_bystander(wish: f64, distance: f64) -> Scene {
    let friend = Character::new([1.0, 13.0], 0.0, Relationship::new(1.0, distance));
    let bystander = Character::new(BYSTANDER, 90.0, Relationship::new(wish, distance));
    let caption = [
        if distance == 5.0 { "Figure 3" } else { "Figure 4" },
        &format!("Wish {wish} for the bystander, distance {distance}"),
    ];
    scene(caption, [23.0, 7.0], [2.0, 13.0], vec![friend, bystander], &[])
}

pub const TARGET: Point = [8.0, 9.0];

/// Figure 5: the walker goes up to the face of a character who faces right.
pub fn up_to_a_target(wish: f64) -> Scene {
    let target = Character::new(TARGET, 0.0, Relationship::new(wish, 5.0));
    scene(["Figure 5", &format!("Wish {wish}")], [16.0, 1.0], [9.0, 9.0], vec![target], &[])
}

/// Figure 6: the walker starts `height` above a character. He can pass a wall in front of the character or behind him.
pub fn round_a_wall(height: f64) -> Scene {
    let target = Character::new([12.0, 3.0], 0.0, Relationship::new(-1.0, 5.0));
    scene(
        ["Figure 6", &format!("Starting {height} above")],
        [13.0, 3.0 + height],
        [13.0, 3.0],
        vec![target],
        &[[7.5, 4.5, 13.5, 5.5]],
    )
}

/// One of the model's four extremes, for a walker who passes a character who faces up the picture.
pub fn extreme(name: &str, relationship: Relationship) -> Scene {
    let caption =
        [name, &format!("Wish {}, distance {}", relationship.wish_to_be_seen, relationship.distance)];
    scene(caption, [1.0, 9.0], [23.0, 9.0], vec![Character::new(BYSTANDER, 90.0, relationship)], &[])
}
