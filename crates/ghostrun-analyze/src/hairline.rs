//! Whether every plan needs near-perfect play.

use ghostrun_solve::{Options, natural_spacing, prove};
use ghostrun_world::Level;
use ghostrun_world::geometry::{Segment, Span, Vec2};
use ghostrun_world::model::{Assumptions, Site, World};
use ghostrun_world::visibility::{Track, VisibilityQuery};

use crate::inquiry::{Answer, Inquiry, edited};

const WORK: f64 = 1_000.0;
const WORK_FOR_A_PROOF: f64 = 500.0;
/// A hair's breadth, in natural spacings.
const HAIR: f64 = 0.08;

pub fn hair(level: &Level) -> f64 {
    HAIR * natural_spacing(World::of(level))
}

/// Asks for a plan with a hair to spare, in space and in time. Also returns the work that the search took.
pub fn ask_for_a_hair(level: &Level, inquiry: &Inquiry<'_>) -> (Answer, f64) {
    let (world, hair) = (World::of(level), hair(level));
    // A start or a goal that is hard by a wall is no trick of the player's.
    let fits = |extra: f64| {
        let radius = world.player().radius + 2.0 * extra;
        fixed_places(world, hair).all(|at| {
            world.bounds().grown(-radius).contains(at)
                && !world.terrain().solid().is_met_by(Segment::point(at), radius)
        })
    };
    let extra = [hair, hair / 4.0].into_iter().find(|&extra| fits(extra)).unwrap_or(0.0);
    let mut def = level.def().clone();
    def.player.radius += extra;
    let assumptions = Assumptions { margin: hair / def.player.speed, clearance: hair, head_start: 0.0 };
    let roomy = match assumptions.compile(def) {
        Ok(roomy) => roomy,
        Err(error) => return (Answer::Unknown(error.problem().into()), 0.0),
    };
    let (answer, work) = (inquiry.ask_with(&roomy, Options::default(), WORK), inquiry.last_work());
    if !matches!(answer, Answer::Unknown(_)) {
        return (answer, work);
    }
    // A proof ignores the clearance from cones, but a player who has it could show that much more of himself.
    let wider = edited(&roomy, |def| def.player.visible_radius += extra).ok();
    let proof = wider
        .filter(|_| extra > 0.0 && !is_hard_by_a_cone(world, World::of(&roomy), hair))
        .and_then(|wider| prove(&wider, inquiry.allowance(WORK_FOR_A_PROOF)));
    (proof.map_or(answer, Answer::Impossible), work)
}

/// The places that the level puts the player on, or makes him come within `hair` of.
fn fixed_places(world: &World, hair: f64) -> impl Iterator<Item = Vec2> {
    let devices = world.devices().iter().filter_map(move |device| match device.site {
        Site::Spot(at) if device.radius <= hair => Some(at),
        _ => None,
    });
    let exits = world.exits().iter().filter(move |exit| exit.radius <= hair).map(|exit| exit.at);
    devices.chain(exits).chain(world.devices().passages().map(|(_, [_, to], _)| to)).chain([world.start()])
}

/// Whether a fixed place is unseen in `world` but seen in `roomy`, at first or once the guards have settled.
/// That is no trick of the player's either.
fn is_hard_by_a_cone(world: &World, roomy: &World, hair: f64) -> bool {
    let moments = [0.0, world.sensors().prefixes_end()].map(Span::instant);
    fixed_places(world, hair).flat_map(|at| moments.map(|time| Track::still(at, time))).any(|spot| {
        let [is_unseen, has_room] = [world, roomy].map(|world| {
            let mut visibility = VisibilityQuery::exact(world);
            visibility.margin = 0.0;
            visibility.any_to_see(spot, |_| true) == Ok(None)
        });
        is_unseen && !has_room
    })
}
