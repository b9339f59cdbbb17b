//! The kinds of element that a node can become, and the values that each kind takes.

/// What a node can become. The order matters: the methods below test ranges of it.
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
    Trigger,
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
    Floor,
    Bounds,
    Weapon,
    Noisemaker,
    Checkpoint,
    SafeArea,
}

/// The type of a value, which decides how it is checked and converted.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ValueType {
    Number,
    Count,
    /// The direction in which something looks.
    Direction,
    /// An angle or a rate of turning.
    Turn,
    /// Lists of those two.
    Directions,
    Turns,
    /// The opening angle of a cone.
    Fov,
    Flag,
    OneOf(&'static [&'static str]),
    /// A name, a reference, a point or a list of them. It is passed on unconverted.
    Reference,
    /// A list of a patrol's steps.
    Steps,
    /// A list of steps, or a table of such lists by the names of guards.
    StepsByGuard,
}

/// A value that a kind takes, such as a guard's `fov`.
#[derive(Clone, Copy, Debug)]
pub struct Key {
    pub name: &'static str,
    pub unit: ValueType,
    /// Where the value goes in the element's JSON: `Some("")` for the element itself, or the name of an inner
    /// object such as `meter`. It is `None` for a value that only the import reads.
    pub within: Option<&'static str>,
    /// Whether a property of this name is read only if the mapping asks for it.
    pub must_be_asked_for: bool,
}

impl Key {
    const fn if_asked(self) -> Self {
        Self { must_be_asked_for: true, ..self }
    }

    /// Whether a game's scripts often use this name for something else.
    pub fn has_a_generic_name(&self) -> bool {
        ["target", "key", "radius", "phase", "on", "off", "time", "kind", "to", "delay"].contains(&self.name)
    }
}

const fn key(name: &'static str, unit: ValueType) -> Key {
    Key { name, unit, within: Some(""), must_be_asked_for: false }
}

const fn number(name: &'static str) -> Key {
    key(name, ValueType::Number)
}

/// A number that belongs to the element's inner object `within`.
const fn inner(within: &'static str, name: &'static str) -> Key {
    Key { within: Some(within), ..number(name) }
}

/// A key that only the import reads, and that a level file does not have.
const fn import_only(name: &'static str, unit: ValueType) -> Key {
    Key { within: None, ..key(name, unit) }
}

const FOV: Key = key("fov", ValueType::Fov);
const CONE: Key = key("cone", ValueType::OneOf(&["sector", "triangle"]));
const BEAM_WIDTH: Key = import_only("beam_width", ValueType::Number);
const CONE_SCALE: Key = import_only("cone_scale", ValueType::Number);
const CONE_SEES: Key = import_only("cone_sees", ValueType::OneOf(&["centre", "body"]));

/// The values of a `[[guard.cones]]` table.
pub const EXTRA_CONE: &[Key] = &[
    FOV,
    number("range"),
    CONE,
    BEAM_WIDTH,
    CONE_SCALE,
    CONE_SEES,
    key("aim", ValueType::Turn),
    key("far", ValueType::Flag),
    key("proximity", ValueType::Flag),
];

const GUARD: &[Key] = &[
    key("facing", ValueType::Direction),
    FOV,
    number("range"),
    CONE,
    BEAM_WIDTH,
    CONE_SCALE,
    CONE_SEES,
    number("speed"),
    key("turn_speed", ValueType::Turn),
    number("turn_time"),
    key("turning", ValueType::OneOf(&["in_place", "while_walking", "never"])),
    key("invulnerable", ValueType::Flag),
    key("target", ValueType::Flag),
    key("hears", ValueType::Flag),
    key("around_walls", ValueType::Flag),
    number("phase"),
    number("sense_radius"),
    number("smell_radius"),
    number("body_radius"),
    number("takedown_radius"),
    inner("meter", "notice_time"),
    inner("meter", "forget_time"),
    inner("meter", "instant_radius"),
    import_only("wait", ValueType::Number),
    import_only(
        "half_turn",
        ValueType::OneOf(&["clockwise", "counterclockwise", "right", "up", "left", "down"]),
    ),
    import_only("look", ValueType::Turns),
    import_only("look_at", ValueType::Directions),
    import_only("look_time", ValueType::Number),
    import_only("required_takedown", ValueType::Flag),
    import_only("repeat", ValueType::OneOf(&["loop_if_closed", "loop", "back_and_forth", "once"])),
    import_only("begin", ValueType::OneOf(&["walk", "first_point", "own_place", "nearest"])),
    import_only("straight", ValueType::Flag),
    import_only("stands", ValueType::Flag),
    import_only("sweep", ValueType::Turn),
    import_only("spin", ValueType::Turn),
    import_only("wall_gap", ValueType::Number),
    import_only("carries", ValueType::Reference),
    number("health").if_asked(),
    number("attack").if_asked(),
    key("back_and_forth", ValueType::Flag).if_asked(),
    import_only("intro", ValueType::Steps).if_asked(),
    import_only("patrol", ValueType::Steps).if_asked(),
    import_only("random", ValueType::Flag).if_asked(),
    import_only("max_wait", ValueType::Number).if_asked(),
];

/// The keys of a guard that only describe his routine, which a capture records in their place.
pub const ROUTINE: [&str; 21] = [
    "speed",
    "turn_speed",
    "turn_time",
    "half_turn",
    "around_walls",
    "phase",
    "wait",
    "look",
    "look_at",
    "look_time",
    "repeat",
    "begin",
    "straight",
    "sweep",
    "spin",
    "wall_gap",
    "back_and_forth",
    "intro",
    "patrol",
    "random",
    "max_wait",
];

/// Pairs of a guard's keys that say one thing in two ways. If a guard has both, the second counts.
pub const RIVALS: [(&str, &str); 4] =
    [("turn_speed", "turn_time"), ("fov", "beam_width"), ("beam_width", "cone_from"), ("route", "patrol")];

/// The level's rules. Their properties are those of the map itself.
pub const RULES: &[Key] = &[
    number("takedown_radius"),
    key("bodies", ValueType::OneOf(&["vanish", "hiding_spots", "anywhere"])),
    key("clear_all", ValueType::Flag),
    number("time_limit"),
    number("takedown_time"),
    key("takedown_arc", ValueType::Turn),
    key("max_takedowns", ValueType::Count),
    number("guard_clearance"),
    key("patrol_seed", ValueType::Count),
    inner("meter", "notice_time").if_asked(),
    inner("meter", "forget_time").if_asked(),
    inner("meter", "instant_radius").if_asked(),
    inner("combat", "health").if_asked(),
    inner("combat", "attack").if_asked(),
    inner("combat", "guard_health").if_asked(),
    inner("combat", "guard_attack").if_asked(),
    inner("combat", "round_time").if_asked(),
];

/// The claims of the level's intent that a property of the map itself can make.
pub const INTENT: &[Key] = &[
    key("solvable", ValueType::Flag),
    key("ghostable", ValueType::Flag),
    key("safe_start", ValueType::Flag),
    number("min_margin"),
    number("fastest_at_least"),
    number("fastest_at_most"),
];

const RADIUS: Key = number("radius");
const ID: Key = import_only("id", ValueType::Reference);
const GUARDS: Key = import_only("guards", ValueType::Reference);
const WAIT: Key = import_only("wait", ValueType::Number);

/// Each kind, with its name in a mapping and its keys. The order is that of [`Kind`].
const KINDS: &[(Kind, &str, &[Key])] = &[
    (Kind::Ignore, "ignore", &[]),
    (
        Kind::Start,
        "start",
        &[
            number("speed"),
            RADIUS,
            number("carry_speed"),
            number("crouch_speed"),
            number("visible_radius"),
            import_only("rotates", ValueType::Flag),
        ],
    ),
    (Kind::Goal, "goal", &[RADIUS, key("through_walls", ValueType::Flag)]),
    (Kind::Guard, "guard", GUARD),
    (
        Kind::Door,
        "door",
        &[
            RADIUS,
            import_only("key", ValueType::Reference),
            import_only("needs", ValueType::OneOf(&["all", "any"])).if_asked(),
            ID.if_asked(),
        ],
    ),
    (
        Kind::Item,
        "item",
        &[RADIUS, key("required", ValueType::Flag), ID, import_only("carried_by", ValueType::Reference)],
    ),
    (Kind::Switch, "switch", &[RADIUS, import_only("targets", ValueType::Reference)]),
    (Kind::Laser, "laser", &[number("on"), number("off"), number("phase")]),
    (
        Kind::Distraction,
        "distraction",
        &[
            RADIUS,
            inner("noise", "earshot"),
            inner("noise", "look_time"),
            inner("noise", "delay"),
            import_only("noise_at", ValueType::Reference),
            import_only("responses", ValueType::StepsByGuard).if_asked(),
            GUARDS.if_asked(),
            WAIT.if_asked(),
        ],
    ),
    (Kind::Trigger, "trigger", &[import_only("patrols", ValueType::StepsByGuard), GUARDS, WAIT]),
    (
        Kind::Passage,
        "passage",
        &[
            RADIUS,
            number("time"),
            key("kind", ValueType::OneOf(&["stairs", "vent", "drop"])),
            import_only("to", ValueType::Reference),
        ],
    ),
    (Kind::HealthPack, "health_pack", &[RADIUS, number("health")]),
    (Kind::Wall, "wall", &[]),
    (Kind::Fence, "fence", &[]),
    (Kind::LowWall, "low_wall", &[]),
    (Kind::Screen, "screen", &[]),
    (Kind::Cover, "cover", &[]),
    (Kind::HidingSpot, "hiding_spot", &[key("capacity", ValueType::Count)]),
    (Kind::Dark, "dark", &[number("sight")]),
    (Kind::NoisyFloor, "noisy_floor", &[number("earshot")]),
    (Kind::Floor, "floor", &[]),
    (Kind::Bounds, "bounds", &[]),
    (
        Kind::Weapon,
        "weapon",
        &[ID.if_asked(), number("range").if_asked(), key("shots", ValueType::Count).if_asked()],
    ),
    (
        Kind::Noisemaker,
        "noisemaker",
        &[
            ID.if_asked(),
            key("count", ValueType::Count).if_asked(),
            number("range").if_asked(),
            inner("noise", "earshot").if_asked(),
            inner("noise", "look_time").if_asked(),
            inner("noise", "delay").if_asked(),
        ],
    ),
    (Kind::Checkpoint, "checkpoint", &[import_only("spawn", ValueType::Reference)]),
    (Kind::SafeArea, "safe_area", &[]),
];

impl Kind {
    pub fn all() -> impl Iterator<Item = Self> {
        KINDS.iter().map(|&(kind, _, _)| kind)
    }

    /// The kind that a mapping's table of this name is a rule for.
    pub fn named(name: &str) -> Option<Self> {
        let kind = Self::all().find(|kind| kind.name() == name || kind.plural() == name);
        kind.or((name == "player").then_some(Self::Start))
    }

    /// The name in a mapping, such as `low_wall`.
    pub fn name(self) -> &'static str {
        let (_, name, _) = KINDS[self as usize];
        name
    }

    pub fn plural(self) -> String {
        format!("{}{}", self.name(), if self == Self::Switch { "es" } else { "s" })
    }

    /// The name in a message, such as "low wall".
    pub fn noun(self) -> String {
        self.name().replace('_', " ")
    }

    pub fn keys(self) -> &'static [Key] {
        let (_, _, keys) = KINDS[self as usize];
        keys
    }

    /// Whether this kind is an entity: one element with an id, at one place. An entity's descendants in the
    /// editor are parts of it.
    pub fn is_an_entity(self) -> bool {
        (Self::Start..=Self::HealthPack).contains(&self)
    }

    /// Whether this kind is something that the player has from the start, and that no node stands for.
    pub fn is_equipment(self) -> bool {
        matches!(self, Self::Weapon | Self::Noisemaker)
    }

    pub fn is_an_area(self) -> bool {
        (Self::Wall..=Self::Bounds).contains(&self)
    }

    /// Whether this kind is a claim of the level's intent. A node can be that besides having a role.
    pub fn is_a_claim(self) -> bool {
        matches!(self, Self::Checkpoint | Self::SafeArea)
    }

    /// Whether this kind blocks movement, sight or both.
    pub fn is_an_obstacle(self) -> bool {
        (Self::Wall..=Self::Screen).contains(&self)
    }

    pub fn stops_movement(self) -> bool {
        (Self::Wall..=Self::LowWall).contains(&self)
    }
}
