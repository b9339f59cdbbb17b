//! The words that games use for each thing and each value, with their weights. A score of [`ENOUGH`] is drafted.

use super::words::Meaning;

/// The least score at which a guess becomes a line of the draft.
pub const ENOUGH: i32 = 4;

/// Words that make a name that of a helper or a part, and not of the thing itself.
const HELPERS: &str = "manager container holder parent group list pool ui hud menu button canvas label text icon \
    sound audio music sfx sprite model mesh skin animation anim effect particle shadow bar hint path route \
    waypoint bullet projectile weapon gun hitbox hurtbox";
/// Words that are often added to the name of a place.
const PLACES: &str = "area zone trigger point position pos marker spot location level game object tile";
/// Words that tie a value to something other than plain walking and looking.
const ACTIONS: &str = "bullet projectile shoot shot fire attack melee weapon gun throw jump fall climb swim dash \
    roll slide air knockback anim animation sound audio noise hear hearing zoom mouse stop stopping stuck debug \
    cooldown fade reload health damage";
const ALARMED: &str =
    "chase chasing pursuit pursue hunt flee search investigate investigation lose lost forget";
const SEEING: &str = "view vision sight see cone detect detection spot fov";
const TURNING: &str = "turn turning rotate rotation rot angular spin";

/// Words of a line of code that changes only how the game looks or sounds.
pub const COSMETIC: &str = "sound sounds audio voice stream clip clips pitch volume sfx color colour modulate \
    texture material particle particles";
/// Words for the things that a level is built of, and cannot do without.
pub const STRUCTURE: &str = "wall walls floor ground level map room building house terrain world environment env \
    stage corridor geometry collision";

pub static PLAYER: Meaning = Meaning::new(
    &[(7, "player hero protagonist"), (5, "start thief spy ninja avatar"), (4, "spawn entrance")],
    &[
        (0, PLACES),
        (0, "character controller control movement mover move first third person"),
        (-7, HELPERS),
        (-7, "enemy guard npc item camera cam detector detection animation stream video patrol"),
    ],
);
pub static GOAL: Meaning = Meaning::new(
    &[
        (7, "goal exit finish"),
        (5, "win end ending victory escape extraction destination objective"),
        (3, "portal teleporter treasure flag complete next"),
        (1, "collectible stair"),
    ],
    &[
        (0, PLACES),
        (0, "line item scene lift elevator"),
        (-7, HELPERS),
        (-7, "dead death kill hazard laser trap spike camera screen patrol enemy guard sign light post"),
    ],
);
pub static GUARD: Meaning = Meaning::new(
    &[
        (6, "guard enemy enemies sentry sentinel watchman patroller cctv"),
        (4, "soldier police cop turret monster zombie mob watcher searchlight"),
        (2, "camera cam drone robot bot npc ghost dog patrol observer ai"),
    ],
    &[
        (2, "security surveillance"),
        (0, "controller movement mover character spawn"),
        (-7, HELPERS),
        (-7, "player point post rail room house tower spawner wall door"),
    ],
);
/// A guard that is a machine, and cannot be taken down.
pub static CAMERA: Meaning = Meaning::new(&[(4, "camera cam cctv turret searchlight")], &[]);
/// The part of a guard that sees.
pub static SENSOR: Meaning = Meaning::new(
    &[(5, SEEING), (5, "detector sensor eye los observer perception flashlight")],
    &[(0, "area zone trigger field point line player"), (-6, ACTIONS), (-6, "instant catch camera")],
);
/// The part of a guard that notices a player who is close, on any side.
pub static NEARNESS: Meaning = Meaning::new(&[(4, "instant proximity peripheral")], &[]);
pub static ROUTE: Meaning = Meaning::new(
    &[(5, "route patrol waypoint path beat"), (2, "point stop post target marker")],
    &[
        (1, "way"),
        (0, "collection holder parent list"),
        (-6, "camera cam spawn fire shoot detection scene file"),
    ],
);
pub static NEXT_LEVEL: Meaning =
    Meaning::new(&[(2, "scene level map")], &[(2, "next target destination load"), (0, "path name")]);
pub static KEY: Meaning =
    Meaning::new(&[(5, "key keycard")], &[(0, "card pickup item"), (-7, HELPERS), (-7, "door bind light")]);
pub static LOOT: Meaning = Meaning::new(
    &[(5, "coin gem diamond loot jewel intel star collectible collectable")],
    &[(0, "pickup item controller"), (-7, HELPERS)],
);
pub static DOOR: Meaning = Meaning::new(
    &[(5, "door gate")],
    &[(0, "locked slide sliding"), (-7, HELPERS), (-7, "frame switch way open")],
);
/// The flag of a door that needs a key.
pub static LOCKED: Meaning =
    Meaning::new(&[(4, "locked"), (2, "require required need")], &[(2, "key keycard"), (0, "door")]);
pub static CHECKPOINT: Meaning =
    Meaning::new(&[(6, "checkpoint respawn savepoint")], &[(0, PLACES), (-7, HELPERS), (-7, "patrol guard")]);
/// Things that bear on stealth, and whose rules a draft cannot work out.
pub static DEVICE: Meaning = Meaning::new(
    &[(5, "laser spike trap vent switch lever noisy hazard alarm")],
    &[(0, PLACES), (0, "fence beam unit"), (-7, HELPERS), (-7, "light")],
);

const SURFACES: &str = "layer tile area zone object";
const ARTWORK: &str = "art decor decoration deco shadow top background bg visual paper no non";
pub static WALL: Meaning = Meaning::new(
    &[(5, "wall collision collider collide collidable obstacle solid blocked blocking blocker impassable")],
    &[(0, "layer object"), (-5, ARTWORK), (-5, "low half")],
);
pub static FENCE: Meaning = Meaning::new(
    &[(5, "fence water window glass pit hole lava railing chasm")],
    &[(0, SURFACES), (-5, ARTWORK), (-5, "shallow")],
);
pub static COVER: Meaning = Meaning::new(
    &[(5, "cover hide hiding hideout concealment"), (3, "bush bushes grass")],
    &[(0, SURFACES), (0, "spot place"), (2, "tall"), (-5, ARTWORK), (-5, "body")],
);

pub static PLAYER_SPEED: Meaning = Meaning::new(
    &[(5, "speed pace spd"), (4, "velocity")],
    &[
        (2, "walk walking move movement normal"),
        (1, "player"),
        (0, "max top ground"),
        (-1, "run running"),
        (-3, "sprint sprinting current min"),
        (-6, ACTIONS),
        (-6, TURNING),
        (
            -6,
            "camera cam pan look aim aiming sneak sneaking crouch crouching crawl carry multiplier factor damp \
            smooth lerp bob change rate threshold",
        ),
    ],
);
pub static CROUCH_SPEED: Meaning = Meaning::new(
    &[(0, "speed")],
    &[
        (5, "crouch crouching crouched sneak sneaking"),
        (0, "move walk"),
        (-6, "multiplier factor transition"),
    ],
);
pub static GUARD_SPEED: Meaning = Meaning::new(
    &[(5, "speed pace spd"), (4, "velocity")],
    &[
        (3, "patrol patrolling"),
        (2, "walk walking move movement normal"),
        (0, "max guard enemy"),
        (-2, "min current"),
        (-4, "run running sprint alert"),
        (-4, ALARMED),
        (-6, ACTIONS),
        (-6, TURNING),
        (-6, SEEING),
        (-6, "camera pan look aim scan sweep multiplier factor damp smooth lerp threshold"),
    ],
);
pub static TURN_SPEED: Meaning = Meaning::new(
    &[(0, "speed rate")],
    &[(5, TURNING), (4, "sweep pan"), (0, "look max"), (-2, "scan"), (-4, ALARMED), (-6, ACTIONS)],
);
pub static RANGE: Meaning = Meaning::new(
    &[(4, "range"), (2, "distance dist radius length reach depth")],
    &[
        (3, SEEING),
        (2, "ray raycast look light"),
        (0, "max guard enemy player"),
        (-4, ALARMED),
        (-6, ACTIONS),
        (-6, "close near min peripheral catch patrol wander waypoint path arrive angle agent alarm"),
    ],
);
pub static FOV: Meaning = Meaning::new(
    &[(6, "fov"), (2, "angle arc degree deg spread aperture field")],
    &[
        (3, "view vision sight see cone detect detection spot"),
        (0, "half max rad radian guard enemy"),
        (-4, ALARMED),
        (-6, ACTIONS),
        (-6, TURNING),
        (
            -6,
            "range distance dist radius length sweep scan facing start current min step dot cos resolution \
            inner count",
        ),
    ],
);
pub static CONE_SCALE: Meaning =
    Meaning::new(&[(1, "scale")], &[(4, SEEING), (0, "area"), (-6, "time speed")]);
pub static SENSE_RADIUS: Meaning =
    Meaning::new(&[(1, "range radius distance")], &[(4, "peripheral proximity sense"), (-6, ACTIONS)]);
pub static NOTICE_TIME: Meaning = Meaning::new(
    &[(1, "time delay duration second sec")],
    &[
        (4, "detect detection notice spot spotted see seen reaction react suspicion"),
        (2, "cone vision sight view"),
        (1, "limit alert alarm catch"),
        (0, "player max until before"),
        (-6, ALARMED),
        (-6, ACTIONS),
        (-6, "last since current check reset end stop"),
    ],
);
pub static WAIT: Meaning = Meaning::new(
    &[(5, "wait waiting pause dwell"), (4, "idle")],
    &[
        (1, "patrol waypoint point"),
        (0, "time duration second sec max"),
        (-6, ALARMED),
        (-6, ACTIONS),
        (-6, "timer speed chance alert"),
    ],
);
pub static SWEEP: Meaning = Meaning::new(
    &[(4, "sweep"), (1, "angle arc")],
    &[(3, "scan pan swing"), (0, "max"), (-6, "speed time duration rate")],
);
pub static FACING: Meaning = Meaning::new(
    &[(5, "facing heading"), (4, "direction dir orientation")],
    &[(1, "look face start initial"), (-6, "offset sprite travel path move current target")],
);
pub static STANDS: Meaning = Meaning::new(&[(4, "stationary static stand standing still immobile")], &[]);
pub static INSTANT: Meaning =
    Meaning::new(&[(2, "instant instantly")], &[(2, SEEING), (2, "detected"), (0, "player")]);
pub static CARRIES: Meaning =
    Meaning::new(&[(4, "carries carry carried loot drop holds")], &[(0, "item key")]);
pub static LOOPS: Meaning =
    Meaning::new(&[(4, "loop looping looped cyclic circular")], &[(0, "path patrol route")]);
/// The physics layers that stop a guard's rays.
pub static SIGHT_MASK: Meaning = Meaning::new(
    &[(2, "mask layer")],
    &[
        (4, "obstacle obstruction occlusion occluder wall block blocking"),
        (3, SEEING),
        (2, "ray raycast"),
        (0, "collision"),
        (-6, ACTIONS),
        (-6, "target player ground ignore"),
    ],
);
