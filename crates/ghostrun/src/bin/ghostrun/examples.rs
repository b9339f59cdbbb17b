//! The built-in levels.

use ghostrun_world::text::{closest, quoted};

use crate::arguments::Examples;
use crate::destination::{Claims, Kind};
use crate::failure::Failure;
use crate::output;

/// Marks a level's name on the command line as a built-in one.
pub const PREFIX: &str = "example:";

struct Example {
    name: &'static str,
    about: &'static str,
    text: &'static str,
}

macro_rules! example {
    ($folder:literal, $name:literal, $about:literal) => {
        Example {
            name: $name,
            about: $about,
            text: include_str!(concat!("../../../levels/", $folder, $name, ".json")),
        }
    };
}

/// The five scenarios of Morales Díaz (2019), rebuilt from the thesis's text, and two showcases.
const SCENARIOS: &[Example] = &[
    example!("", "three-guards", "Open ground, and three guards who watch each other"),
    example!("", "cathedral-courtyard", "Two sentries with long views, and a patrol around a building"),
    example!("", "aventa-alley", "Five sentries, with strips of cover along the walls"),
    example!("", "aventa-station", "Four patrols and a sentry, among fences"),
    example!("", "albarca-baths", "Five guards, two of whom leave their posts after 200 s"),
    example!("", "heist", "Twenty guards, a key, a switch, a distraction and a body to hide"),
    example!("", "manor", "Rooms, a corridor and windows, in which to watch guards hunt"),
];

/// Each turns on one optional rule, and says in a comment what changes its verdict.
const RULES: &[Example] = &[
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

pub fn names() -> impl Iterator<Item = &'static str> {
    SCENARIOS.iter().chain(RULES).map(|example| example.name)
}

/// Each name with what it shows, the scenarios and then the rules.
pub fn catalogue() -> [Vec<[&'static str; 2]>; 2] {
    [SCENARIOS, RULES].map(|list| list.iter().map(|it| [it.name, it.about]).collect())
}

pub fn text(name: &str) -> Result<&'static str, Failure> {
    let example = SCENARIOS.iter().chain(RULES).find(|example| example.name == name);
    example.map(|example| example.text).ok_or_else(|| {
        let help = match closest(name, names()) {
            Some(likely) => format!("write {PREFIX}{likely} if that is what you meant"),
            None => "`ghostrun examples` lists them".into(),
        };
        Failure::new(format!("there is no built-in level {}", quoted(name)), help)
    })
}

pub fn run(arguments: &Examples) -> Result<(), Failure> {
    let Some(name) = &arguments.name else {
        let [scenarios, rules] = [SCENARIOS, RULES]
            .map(|list| list.iter().map(|it| format!("{:22}{}\n", it.name, it.about)).collect::<String>());
        return output::print(&format!(
            "{scenarios}\nOne for each optional rule. Some are impossible because of it.\n{rules}\nSolve one:      ghostrun solve {PREFIX}NAME\nWrite one out:  ghostrun examples NAME --out FILE\n"
        ));
    };
    let text = text(name)?;
    match &arguments.out {
        None => output::print(text),
        Some(path) => Claims::new(arguments.overwrite, []).claim(path, Kind::Example)?.write(text),
    }
}
