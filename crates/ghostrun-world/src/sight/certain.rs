use crate::geometry::{Rect, Segment, Vec2};
use crate::level::World;
use crate::patrol::Leg;

/// Whether `guard`, at the start of `leg`, sees a player who is anywhere within `radius` of `centre`.
///
/// A `Lookout` errs towards "seen", which is right for plans. This errs the other way, which is right for proofs.
pub fn surely_sees(world: &World, guard: usize, leg: &Leg, centre: Vec2, radius: f64) -> bool {
    let (eye, radius) = (leg.path.from, radius + world.epsilon);
    if !world.guards[guard].cone.holds_disc(leg.facing, centre - eye, radius) {
        return false;
    }
    let is_near_cover =
        world.cover.near(Rect::around(centre, radius)).any(|cover| cover.contains(centre, radius));
    // The sight lines to the disc fan out from the eye, so none strays farther than `radius` from this one.
    let line = Segment::new(eye, centre);
    let may_block = |edge: Segment| {
        let along = edge.delta().normalize_or_zero();
        let [eye_side, far_side] = [eye, centre].map(|point| along.perp_dot(point - edge.from));
        // Lines that leave from a face, or from in front of it, and head away from it do not meet it.
        !(far_side.abs() > radius && eye_side * far_side.signum() >= -world.touch)
    };
    !is_near_cover && !world.opaque.met_by(line, radius).any(may_block) && !world.walls.contains(centre, 0.0)
}
