use super::Sense;
use crate::geometry::{Segment, Vec2};
use crate::level::{Region, World};
use crate::patrol::Leg;

/// Whether `guard`, at the start of `leg`, sees a player who is anywhere within `radius` of `centre`.
///
/// A `Lookout` errs towards "seen", which is right for plans. This errs the other way, which is right for proofs.
pub fn surely_sees(world: &World, guard: usize, leg: &Leg, centre: Vec2, radius: f64) -> bool {
    let (eye, radius) = (leg.path.from, radius + world.epsilon);
    let is_near = |region: &Region| region.contains(centre, radius);
    let holds = |sense: &Sense| {
        sense.cone.holds_disc(leg.aimed(sense.aim).facing, centre - eye, radius)
            && !(sense.organ.is_an_eye() && (is_near(&world.cover) || is_near(&world.veils.dark)))
    };
    if !world.guards[guard].sure_senses(world, world.tolerance).any(|sense| holds(&sense)) {
        return false;
    }
    // The sight lines to the disc fan out from the eye, so none strays farther than `radius` from this one.
    let line = Segment::new(eye, centre);
    let may_block = |edge: Segment| {
        let along = edge.delta().normalize_or_zero();
        let [eye_side, far_side] = [eye, centre].map(|point| along.perp_dot(point - edge.from));
        // Lines that leave from a face, or from in front of it, and head away from it do not meet it.
        !(far_side.abs() > radius && eye_side * far_side.signum() >= -world.touch)
    };
    !world.veils.ever_opaque.met_by(line, radius).any(may_block) && !world.walls.contains(centre, 0.0)
}
