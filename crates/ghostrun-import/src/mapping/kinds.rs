//! What a thing in an editor can mean, and the values that each meaning takes.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Ignore,
    Start,
    Goal,
    Guard,
    Door,
    Item,
    Switch,
    Laser,
    Distraction,
    Passage,
    HealthPack,
    Wall,
    Fence,
    LowWall,
    Screen,
    Cover,
    HidingSpot,
    Dark,
    NoisyFloor,
    Bounds,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unit {
    Number,
    Count,
    /// Where something looks.
    Direction,
    /// An amount or a rate of turning.
    Turn,
    /// The width of a cone.
    Fov,
    Flag,
    OneOf(&'static [&'static str]),
    /// A name, a reference, a point or a list of them, which is passed on as it is.
    Reference,
}

#[derive(Clone, Copy, Debug)]
pub struct Key {
    pub name: &'static str,
    pub unit: Unit,
    /// The object that holds it in a level, if not the thing itself. `None` if the level has no such key.
    pub within: Option<&'static str>,
}

const fn key(name: &'static str, unit: Unit) -> Key {
    Key { name, unit, within: Some("") }
}

const fn number(name: &'static str) -> Key {
    key(name, Unit::Number)
}

const fn inner(within: &'static str, name: &'static str) -> Key {
    Key { name, unit: Unit::Number, within: Some(within) }
}

/// One that only the import reads.
const fn own(name: &'static str, unit: Unit) -> Key {
    Key { name, unit, within: None }
}

const GUARD: &[Key] = &[
    key("facing", Unit::Direction),
    key("fov", Unit::Fov),
    number("range"),
    key("cone", Unit::OneOf(&["sector", "triangle"])),
    number("speed"),
    key("turn_speed", Unit::Turn),
    key("turning", Unit::OneOf(&["in_place", "while_walking", "never"])),
    key("invulnerable", Unit::Flag),
    key("target", Unit::Flag),
    key("hears", Unit::Flag),
    key("around_walls", Unit::Flag),
    number("phase"),
    number("sense_radius"),
    number("smell_radius"),
    number("body_radius"),
    number("takedown_radius"),
    inner("meter", "notice_time"),
    inner("meter", "forget_time"),
    inner("meter", "instant_radius"),
    own("wait", Unit::Number),
    own("repeat", Unit::OneOf(&["loop_if_closed", "loop", "back_and_forth", "once"])),
    own("begin", Unit::OneOf(&["walk", "first_point", "own_place", "nearest"])),
    own("straight", Unit::Flag),
    own("stands", Unit::Flag),
    own("sweep", Unit::Turn),
    own("spin", Unit::Turn),
    own("wall_gap", Unit::Number),
    own("carries", Unit::Reference),
];

/// Those of the level's rules that a property of the map can set.
pub const RULES: &[Key] = &[
    number("takedown_radius"),
    key("bodies", Unit::OneOf(&["vanish", "hiding_spots", "anywhere"])),
    key("clear_all", Unit::Flag),
    number("time_limit"),
];

const RADIUS: Key = number("radius");

/// Each kind with its name in a mapping and its values.
const KINDS: [(Kind, &str, &[Key]); 20] = [
    (Kind::Ignore, "ignore", &[]),
    (
        Kind::Start,
        "start",
        &[number("speed"), RADIUS, number("carry_speed"), number("crouch_speed"), number("visible_radius")],
    ),
    (Kind::Goal, "goal", &[RADIUS, key("through_walls", Unit::Flag)]),
    (Kind::Guard, "guard", GUARD),
    (Kind::Door, "door", &[RADIUS, own("key", Unit::Reference)]),
    (Kind::Item, "item", &[RADIUS, key("required", Unit::Flag), own("id", Unit::Reference)]),
    (Kind::Switch, "switch", &[RADIUS, own("targets", Unit::Reference)]),
    (Kind::Laser, "laser", &[number("on"), number("off"), number("phase")]),
    (
        Kind::Distraction,
        "distraction",
        &[RADIUS, inner("noise", "earshot"), inner("noise", "look_time"), inner("noise", "delay")],
    ),
    (
        Kind::Passage,
        "passage",
        &[
            RADIUS,
            number("time"),
            key("kind", Unit::OneOf(&["stairs", "vent", "drop"])),
            own("to", Unit::Reference),
        ],
    ),
    (Kind::HealthPack, "health_pack", &[RADIUS, number("health")]),
    (Kind::Wall, "wall", &[]),
    (Kind::Fence, "fence", &[]),
    (Kind::LowWall, "low_wall", &[]),
    (Kind::Screen, "screen", &[]),
    (Kind::Cover, "cover", &[]),
    (Kind::HidingSpot, "hiding_spot", &[key("capacity", Unit::Count)]),
    (Kind::Dark, "dark", &[number("sight")]),
    (Kind::NoisyFloor, "noisy_floor", &[number("earshot")]),
    (Kind::Bounds, "bounds", &[]),
];

impl Kind {
    pub fn all() -> impl Iterator<Item = Self> {
        KINDS.iter().map(|it| it.0)
    }

    pub fn name(self) -> &'static str {
        KINDS[self as usize].1
    }

    pub fn plural(self) -> String {
        format!("{}{}", self.name(), if self == Self::Switch { "es" } else { "s" })
    }

    pub fn noun(self) -> String {
        self.name().replace('_', " ")
    }

    pub fn keys(self) -> &'static [Key] {
        KINDS[self as usize].2
    }

    /// One thing at one place. All that is below it in the editor is part of it.
    pub fn is_a_thing(self) -> bool {
        (Self::Start..=Self::HealthPack).contains(&self)
    }

    pub fn is_an_obstacle(self) -> bool {
        (Self::Wall..=Self::Screen).contains(&self)
    }

    pub fn stops_movement(self) -> bool {
        (Self::Wall..=Self::LowWall).contains(&self)
    }
}
