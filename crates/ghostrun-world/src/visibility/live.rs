//! Visibility queries for a running game, where the caller supplies the guard's pose in place of a timeline.

use super::{Track, VisibilityQuery};
use crate::geometry::{Segment, Span, Spans};
use crate::ids::SensorId;
use crate::patrol::Leg;
use crate::senses::Subject;

impl VisibilityQuery<'_> {
    /// Whether `guard`, in the pose at the start of `leg`, senses the subject. `movement` is the subject's position
    /// as a tiny segment, which has a length only if the subject is moving and so can be heard.
    pub fn senses(&mut self, guard: SensorId, leg: &Leg, movement: Segment) -> bool {
        let sensed =
            self.seen_on_leg(self.world.sensor(guard), leg, Span::instant(0.0), movement, self.slack);
        !sensed.is_empty() && (self.subject == Subject::Body || !self.out_of_cover(movement).is_empty())
    }

    /// The times at which `guard` senses `track` during `leg`, ignoring cover. If `all_round` gives a range, the
    /// guard also sees in every direction as far as that.
    pub fn sightings_on(
        &mut self,
        guard: SensorId,
        leg: &Leg,
        track: Track,
        all_round: Option<f64>,
    ) -> Spans {
        let mut times = Spans::default();
        self.work += 1;
        let in_view = || leg.view.overlaps(&track.path.extent().grown(self.slack));
        let Some(time) = leg.time.overlap(track.time).filter(|_| in_view()) else { return times };
        let (part, target) = (leg.fractions(time), track.during(time).path);
        let mut seen = self.seen_on_leg(self.world.sensor(guard), leg, part, target, self.slack);
        all_round.into_iter().for_each(|range| seen.add_all(&self.seen_all_round(range, leg, part, target)));
        seen.iter().for_each(|&fractions| times.add(time.part(fractions)));
        times
    }
}
