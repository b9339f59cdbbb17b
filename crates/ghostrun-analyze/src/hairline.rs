//! Decides whether a level is a *hairline* one, in which every plan needs near-perfect play.
//!
//! A level is a hairline one if no plan has both a small clearance in space and a margin of the time that it takes to
//! walk that far. Tight places that the level forces on the player, such as a start beside a wall, do not count.

use ghostrun_solve::{Options, natural_spacing, prove};
use ghostrun_world::Level;
use ghostrun_world::geometry::{Segment, Span, Vec2};
use ghostrun_world::model::{Assumptions, Site, World};
use ghostrun_world::visibility::{Track, VisibilityQuery};

use crate::inquiry::{Answer, Inquiry};

/// The work, in slices, for a plan with room to spare.
const WORK: f64 = 1_000.0;
/// The work, in slices, for a second try at proving that there is no such plan.
const WORK_FOR_A_PROOF: f64 = 500.0;
/// The clearance that a plan must have, as a share of the level's resolution.
const CLEARANCE_SHARE: f64 = 0.08;

/// The clearance, in the level's units, that some plan must have for the level not to be a hairline one.
pub fn hairline_clearance(level: &Level) -> f64 {
    CLEARANCE_SHARE * natural_spacing(World::of(level))
}

/// Asks for a plan with the hairline clearance and margin. Returns the answer, and the work that the search took.
pub fn ask_for_a_plan_with_room(level: &Level, inquiry: &Inquiry<'_>) -> (Answer, f64) {
    let world = World::of(level);
    let clearance = hairline_clearance(level);
    let extra_radius = clearance_from_walls(world, clearance);
    let mut def = level.def().clone();
    def.player.radius += extra_radius;
    let assumptions = Assumptions { margin: clearance / def.player.speed, clearance, head_start: 0.0 };
    let with_room = match assumptions.compile(def) {
        Ok(with_room) => with_room,
        Err(error) => return (Answer::Unknown(error.problem().into()), 0.0),
    };
    let answer = inquiry.ask_with(&with_room, Options::default(), WORK);
    let work = inquiry.last_work();
    if matches!(answer, Answer::Impossible(_))
        && has_a_fixed_place_beside_a_cone(world, World::of(&with_room), clearance)
    {
        // No plan keeps clear of that cone, but that takes no trick. So only the walls and the timing may count.
        let beside_cones = Assumptions { clearance: 0.0, ..assumptions }.compile(with_room.def().clone());
        let proof = beside_cones.ok().and_then(|level| prove(&level, inquiry.allowance(WORK_FOR_A_PROOF)));
        let unknown = || Answer::Unknown("a place that the player must be in is beside a cone".into());
        return (proof.map_or_else(unknown, Answer::Impossible), work);
    }
    (answer, work)
}

/// The clearance from walls to ask for. It is less than `clearance` if a fixed place is too close to a wall.
fn clearance_from_walls(world: &World, clearance: f64) -> f64 {
    let fits_every_fixed_place = |&extra: &f64| {
        let radius = world.player().radius + 2.0 * extra;
        fixed_places(world, clearance).all(|at| {
            world.bounds().grown(-radius).contains(at)
                && !world.terrain().solid().is_met_by(Segment::point(at), radius)
        })
    };
    [clearance, clearance / 4.0].into_iter().find(fits_every_fixed_place).unwrap_or(0.0)
}

/// The places where the level puts the player, or which the player must come within `clearance` of in order to use.
fn fixed_places(world: &World, clearance: f64) -> impl Iterator<Item = Vec2> {
    let devices = world.devices().iter().filter_map(move |device| match device.site {
        Site::Spot(at) if device.radius <= clearance => Some(at),
        _ => None,
    });
    let exits = world.exits().iter().filter(move |exit| exit.radius <= clearance).map(|exit| exit.at);
    let passage_ends = world.devices().passages().map(|(_, [_, to], _)| to);
    devices.chain(exits).chain(passage_ends).chain([world.start()])
}

/// Whether some fixed place is unseen in `world` but seen in `with_room`, whose cones are grown by the clearance. It
/// looks at two moments: the start, and the time when every routine has finished its prefix.
fn has_a_fixed_place_beside_a_cone(world: &World, with_room: &World, clearance: f64) -> bool {
    let is_unseen = |world: &World, track: Track| {
        let mut visibility = VisibilityQuery::exact(world);
        visibility.margin = 0.0;
        visibility.any_to_see(track, |_| true) == Ok(None)
    };
    let moments = [0.0, world.sensors().prefixes_end()].map(Span::instant);
    let mut tracks = fixed_places(world, clearance).flat_map(|at| moments.map(|time| Track::still(at, time)));
    tracks.any(|track| is_unseen(world, track) && !is_unseen(with_room, track))
}
