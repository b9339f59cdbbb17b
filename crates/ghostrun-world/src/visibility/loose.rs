//! Sight in a running game, where a guard's pose need not come from his timeline.

use super::{Track, VisibilityQuery};
use crate::geometry::{Segment, Span, Spans};
use crate::ids::SensorId;
use crate::patrol::Leg;
use crate::senses::Subject;

impl VisibilityQuery<'_> {
    /// Whether `guard`, at the start of `leg`, senses something that makes the tiny `movement`.
    pub fn senses(&mut self, guard: SensorId, leg: &Leg, movement: Segment) -> bool {
        let sensed =
            self.seen_on_leg(self.world.sensor(guard), leg, Span::instant(0.0), movement, self.slack);
        !sensed.is_empty() && (self.subject == Subject::Body || !self.out_of_cover(movement).is_empty())
    }

    /// The times at which `guard` senses `track` as he does `leg`, cover or no cover. With a range `all_round`,
    /// he looks every way at once.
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
