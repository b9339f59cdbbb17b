//! The built-in levels, which the command calls `example:NAME`.
//!
//! ```
//! use ghostrun::level::{Level, examples};
//!
//! let example = examples::find("three-guards").ok_or("no such example")?;
//! assert_eq!(Level::from_json(example.text)?.def().guards.len(), 3);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

/// A built-in level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Example {
    /// Its name, such as `three-guards`.
    pub name: &'static str,
    /// What the level shows, in one line.
    pub about: &'static str,
    /// The text of its level file.
    pub text: &'static str,
}

macro_rules! example {
    ($folder:literal, $name:literal, $about:literal) => {
        Example {
            name: $name,
            about: $about,
            text: include_str!(concat!("../../levels/", $folder, $name, ".json")),
        }
    };
}

/// The five scenarios of Morales Díaz (2019), rebuilt from the thesis's text, and two showcases.
pub const SCENARIOS: &[Example] = &[
    example!("", "three-guards", "Open ground, and three guards who watch each other"),
    example!("", "cathedral-courtyard", "Two sentries with long views, and a patrol around a building"),
    example!("", "aventa-alley", "Five sentries, with strips of cover along the walls"),
    example!("", "aventa-station", "Four patrols and a sentry, among fences"),
    example!("", "albarca-baths", "Five guards, two of whom leave their posts after 200 s"),
    example!("", "heist", "Twenty guards, a key, a switch, a distraction and a body to hide"),
    example!("", "manor", "Rooms, a corridor and windows, in which to watch guards hunt"),
];

/// One level for each optional rule. A comment in each level says what would change its verdict.
pub const RULES: &[Example] = &[
    example!("rules/", "meter", "Dash through two cones, and wait between them for the meter to empty"),
    example!("rules/", "instant-radius", "A meter that is no help close up"),
    example!("rules/", "cones", "A guard who looks away, but has a peripheral cone"),
    example!("rules/", "polygon-cone", "A searchlight with a cone of any shape"),
    example!("rules/", "sense-radius", "A guard who cannot be crept up on"),
    example!("rules/", "smell", "A dog whom cover does not fool"),
    example!("rules/", "visible-radius", "A gap that hides the player's centre, but not his shoulder"),
    example!("rules/", "screen", "Smoke that hides the player and lets him through"),
    example!("rules/", "guard-body", "A guard asleep in the doorway"),
    example!("rules/", "crouch", "Creep through a far cone"),
    example!("rules/", "low-wall", "Creep along behind a low wall"),
    example!("rules/", "dark", "Keep to the shadows"),
    example!("rules/", "noisy-floor", "Creep over gravel"),
    example!("rules/", "door", "Open one door, and leave another shut"),
    example!("rules/", "key", "Fetch a key for a locked door"),
    example!("rules/", "carried-key", "Take down the guard who has the key"),
    example!("rules/", "switch", "Turn off a camera and a laser, and open a door"),
    example!("rules/", "loot", "A gem that is always watched"),
    example!("rules/", "target", "A target whose bodyguard never looks away"),
    example!("rules/", "exits", "The front door is watched, but there is a window"),
    example!("rules/", "timed-laser", "Slip through three beams while each is off"),
    example!("rules/", "floors", "Up the stairs, through a vent and down a drop"),
    example!("rules/", "takedown-time", "A take-down that there is no time for"),
    example!("rules/", "from-behind", "A guard with his back to the wall"),
    example!("rules/", "guard-reach", "One guard who can be grabbed from farther off"),
    example!("rules/", "weapon", "One dart for a guard who is out of reach"),
    example!("rules/", "takedown-limit", "Two guards in the way, and one take-down"),
    example!("rules/", "spot-capacity", "Two bodies, and a cupboard for one"),
    example!("rules/", "back-and-forth", "A patrol that walks back the way it came"),
    example!("rules/", "phase", "A camera that starts part of the way through its cycle"),
    example!("rules/", "around-walls", "A guard who must walk round a long fence"),
    example!("rules/", "trigger", "Step on a plate, and the guard changes his route"),
    example!("rules/", "random-patrol", "A guard who picks his stops by lot; try analyze"),
    example!("rules/", "distraction", "Ring a bell, and the guard goes to answer it"),
    example!("rules/", "thrown-noise", "Throw a coin, and the guard leaves the doorway to look"),
    example!("rules/", "placed-noise", "Put down an alarm clock, and be elsewhere when it rings"),
    example!("rules/", "combat", "Fight past a guard who cannot be avoided"),
    example!("rules/", "health-pack", "Heal between two fights"),
    example!("rules/", "three-ways", "One guard and three ways past him; try analyze"),
];

/// Every built-in level: the [`SCENARIOS`], then the [`RULES`].
pub fn all() -> impl Iterator<Item = &'static Example> {
    SCENARIOS.iter().chain(RULES)
}

/// The built-in level with this name, if there is one.
pub fn find(name: &str) -> Option<&'static Example> {
    all().find(|example| example.name == name)
}
