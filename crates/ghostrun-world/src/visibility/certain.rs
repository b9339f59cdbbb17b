use crate::geometry::{Segment, Vec2};
use crate::ids::SensorId;
use crate::model::{Detection, Sensor, World};
use crate::patrol::Leg;
use crate::senses::{Sense, SenseKind, Subject};
use crate::terrain::Region;

/// Whether `guard`, at the start of `leg`, sees a player who is anywhere within `radius` of `centre`.
///
/// A `VisibilityQuery` errs towards "seen", which is right for plans. This errs the other way, which is right for proofs.
pub fn surely_sees(world: &World, guard: SensorId, leg: &Leg, centre: Vec2, radius: f64) -> bool {
    let (eye, radius) = (leg.path.from, radius + world.epsilon());
    let is_near = |region: &Region| region.contains(centre, radius);
    let holds = |sense: &Sense| {
        sense.cone.holds_disc(leg.aimed(sense.aim).facing, centre - eye, radius)
            && !(sense.kind.is_sight()
                && (is_near(world.terrain().cover()) || is_near(&world.occluders().dark)))
    };
    if !world.sensor(guard).sure_senses(world, world.rules().max_detection).any(|sense| holds(&sense)) {
        return false;
    }
    // The sight lines to the disc fan out from the eye, so none strays farther than `radius` from this one.
    let line = Segment::new(eye, centre);
    let may_block = |edge: Segment| {
        let along = edge.delta().normalize_or_zero();
        let [eye_side, far_side] = [eye, centre].map(|point| along.perp_dot(point - edge.from));
        // Lines that leave from a face, or from in front of it, and head away from it do not meet it.
        !(far_side.abs() > radius && eye_side * far_side.signum() >= -world.touch())
    };
    !world.occluders().ever_opaque.met_by(line, radius).any(may_block)
        && !world.terrain().walls().contains(centre, 0.0)
}

impl Sensor {
    /// The senses that end any plan which goes no further than `allowed`, whatever the player's stance, cut down
    /// to the part that does. Cover, darkness and what is opaque still apply to them.
    pub fn sure_senses<'a>(
        &'a self,
        world: &World,
        allowed: Detection,
    ) -> impl Iterator<Item = std::borrow::Cow<'a, Sense>> + use<'a> {
        let (lowest, traits) = (Subject::player(world.player().can_crouch()), self.traits);
        let is_sure = move |sense: &&Sense| {
            sense.kind != SenseKind::Hearing && sense.kind.senses(lowest) && !traits.can_be_beaten(allowed)
        };
        self.senses().filter(is_sure).filter_map(move |sense| match traits.meter {
            Some(meter) if allowed > Detection::Unseen && sense.kind.is_metered() => {
                (meter.instant_radius > 0.0).then(|| {
                    std::borrow::Cow::Owned(Sense {
                        cone: sense.cone.limited(meter.instant_radius),
                        // That radius is measured to his centre.
                        player_radius: 0.0,
                        ..*sense
                    })
                })
            }
            _ => Some(std::borrow::Cow::Borrowed(sense)),
        })
    }
}
