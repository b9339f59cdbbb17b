//! The certainly-seen test for a disc at one instant, and the senses on which a proof may rely.

use crate::geometry::{Segment, Vec2};
use crate::ids::SensorId;
use crate::model::{Detection, Sensor, World};
use crate::patrol::Leg;
use crate::senses::{Sense, SenseKind, Subject};
use crate::terrain::Region;

/// Whether `guard`, in the pose at the start of `leg`, certainly sees a player who is anywhere within `radius` of
/// `centre`.
///
/// A [`super::VisibilityQuery`] errs towards "seen", which is right for plans. This errs towards "not seen", which
/// is right for proofs.
pub fn certainly_sees(world: &World, guard: SensorId, leg: &Leg, centre: Vec2, radius: f64) -> bool {
    let (eye, radius) = (leg.path.from, radius + world.epsilon());
    let is_near = |region: &Region| region.contains(centre, radius);
    let holds = |sense: &Sense| {
        sense.cone.holds_disc(leg.aimed(sense.aim).facing, centre - eye, radius)
            && !(sense.kind.is_sight()
                && (is_near(world.terrain().cover()) || is_near(&world.occluders().dark)))
    };
    if !world.sensor(guard).certain_senses(world, world.rules().max_detection).any(|sense| holds(&sense)) {
        return false;
    }
    // The sight lines to the disc fan out from the eye, so none strays farther than `radius` from the line to its
    // centre.
    let line = Segment::new(eye, centre);
    let may_block = |edge: Segment| {
        let along = edge.delta().normalize_or_zero();
        let [eye_side, far_side] = [eye, centre].map(|point| along.perp_dot(point - edge.from));
        // If the whole disc is on one side of the edge's line, and the eye is on that side or on the line, no sight
        // line crosses the edge.
        !(far_side.abs() > radius && eye_side * far_side.signum() >= -world.touch())
    };
    !world.occluders().ever_opaque.met_by(line, radius).any(may_block)
        && !world.terrain().walls().contains(centre, 0.0)
}

impl Sensor {
    /// The senses that certainly end a plan that may be noticed no further than `allowed`, whatever the player's
    /// stance. A sense that fills a meter is cut down to the meter's instant radius. The caller must still allow
    /// for cover, darkness and occluders.
    pub fn certain_senses<'a>(
        &'a self,
        world: &World,
        allowed: Detection,
    ) -> impl Iterator<Item = std::borrow::Cow<'a, Sense>> + use<'a> {
        let (lowest_stance, traits) = (Subject::player(world.player().can_crouch()), self.traits);
        let is_sure = move |sense: &&Sense| {
            sense.kind != SenseKind::Hearing
                && sense.kind.senses(lowest_stance)
                && !traits.can_be_beaten(allowed)
        };
        self.senses().filter(is_sure).filter_map(move |sense| match traits.meter {
            Some(meter) if allowed > Detection::Unseen && sense.kind.is_metered() => {
                // The instant radius is measured from the guard. This disc around the pivot lies within it.
                let radius = meter.instant_radius - sense.cone.pivot.length();
                (radius > 0.0).then(|| {
                    std::borrow::Cow::Owned(Sense {
                        cone: sense.cone.limited(radius),
                        // The instant radius is measured to the player's centre.
                        player_radius: 0.0,
                        ..*sense
                    })
                })
            }
            _ => Some(std::borrow::Cow::Borrowed(sense)),
        })
    }

    /// The senses that certainly fill this sensor's meter, whatever the player's stance. There are none if no meter
    /// delays them.
    pub fn metered_senses<'a>(&'a self, world: &World) -> impl Iterator<Item = &'a Sense> + use<'a> {
        let lowest_stance = Subject::player(world.player().can_crouch());
        let has_meter = self.traits.meter.is_some() && world.rules().max_detection > Detection::Unseen;
        self.senses().filter(move |sense| {
            has_meter
                && sense.kind.is_metered()
                && sense.kind != SenseKind::Hearing
                && sense.kind.senses(lowest_stance)
        })
    }
}
