//! Whether any guard on his own routine ever sees any of a shape, with every door open.
//!
//! A guard outside the shape who sees into it also sees where that line crosses its outline. So it is enough
//! to look at the outline, and at whether he ever stands inside.

use std::f64::consts::TAU;

use ghostrun_world::geometry::{Polygon, Segment, Span, Vec2};
use ghostrun_world::level::World;
use ghostrun_world::patrol::Leg;
use ghostrun_world::sight::{Lookout, Subject, Track};
use ghostrun_world::situation::Situation;
use ghostrun_world::text::{number, point};

use super::{Finding, Status};
use crate::inquiry::Inquiry;

/// A leg is halved at most this often in clearing it.
const DEEPEST: u32 = 24;
/// The laps of a guard who drifts in which a sighting is looked for.
const DRIFTING_LAPS: f64 = 1_000.0;

enum Look {
    Never,
    /// When and where.
    Sees(f64, Vec2),
    Unsure,
}

pub fn is_never_seen(world: &World, shape: &Polygon, inquiry: &Inquiry<'_>) -> Finding {
    let (mut unsure_of, unbarred) = (None, Situation::unbarred(world));
    for guard in world.guards_near(shape.extent()) {
        let (timeline, name) = (&world.guards[guard].timeline, world.guard_name(guard));
        let drifts = timeline.drifts();
        let in_cycle = |leg: &Leg| Leg { time: leg.time.shifted(timeline.opening_end()), ..*leg };
        let legs = timeline
            .opening()
            .iter()
            .map(|&leg| (leg, false))
            .chain(timeline.cycle().iter().map(|leg| (in_cycle(leg), drifts)));
        let mut observer = Observer { lookout: Lookout::exact(world), guard, inquiry };
        observer.lookout.look_for(Subject::Upright, &unbarred);
        // Such a cone may lie wholly inside the shape, clear of its outline.
        let is_detached = world.def.player.visible_radius > 0.0
            || world.guards[guard].senses().any(|it| it.cone.polygon.is_some());
        if is_detached && world.guards[guard].area.overlaps(&shape.extent()) {
            unsure_of = Some(name.clone());
        }
        for (leg, faces_any_way) in legs.filter(|(leg, _)| !leg.is_blind()) {
            let inside = shape
                .clip(leg.path, 0.0)
                .first()
                .map(|part| Look::Sees(leg.time.at(part.from), leg.path.at(part.from)));
            for look in inside
                .into_iter()
                .chain(shape.edges().map(|edge| observer.look(&leg, faces_any_way, edge, 0)))
            {
                match look {
                    Look::Never => {}
                    Look::Unsure => unsure_of = Some(name.clone()),
                    Look::Sees(time, at) => {
                        return (
                            Status::Failed,
                            format!("{name} sees {} at {} s", point(at.into()), number(time)),
                        );
                    }
                }
            }
        }
    }
    match unsure_of {
        None if world.guards_near(shape.extent()).any(|guard| world.may_be_lured(guard)) => {
            (Status::Passed, "no guard ever sees it, unless he is lured".into())
        }
        None => (Status::Passed, "no guard ever sees it".into()),
        Some(name) => (
            Status::Undecided,
            format!("{name} was not found to see it, but comes too near to rule that out"),
        ),
    }
}

struct Observer<'a> {
    lookout: Lookout<'a>,
    guard: usize,
    inquiry: &'a Inquiry<'a>,
}

impl Observer<'_> {
    fn look(&mut self, leg: &Leg, faces_any_way: bool, edge: Segment, depth: u32) -> Look {
        let widened = Leg { turn: if faces_any_way { TAU } else { leg.turn }, ..*leg };
        let Ok(perhaps) = self.lookout.in_view_on(self.guard, &widened, edge) else { return Look::Unsure };
        if perhaps.is_empty() {
            return Look::Never;
        }
        let period = self.lookout.world().guards[self.guard].timeline.period();
        let time = Span::new(
            leg.time.from,
            leg.time.to + if faces_any_way && depth < 4 { DRIFTING_LAPS * period } else { 0.0 },
        );
        for at in perhaps.iter().map(|part| edge.at(part.middle())) {
            if let Ok(Some(seen)) = self.lookout.first_sighting(self.guard, Track::still(at, time)) {
                return Look::Sees(seen.from, at);
            }
        }
        let is_still = leg.path.is_point() && (leg.turn == 0.0 || faces_any_way);
        if is_still || depth == DEEPEST || !self.inquiry.has_time() {
            return Look::Unsure;
        }
        match self.look(&leg.part(Span::new(0.0, 0.5)), faces_any_way, edge, depth + 1) {
            Look::Never => self.look(&leg.part(Span::new(0.5, 1.0)), faces_any_way, edge, depth + 1),
            Look::Unsure if depth < 6 => {
                match self.look(&leg.part(Span::new(0.5, 1.0)), faces_any_way, edge, depth + 1) {
                    Look::Never => Look::Unsure,
                    look => look,
                }
            }
            look => look,
        }
    }
}
