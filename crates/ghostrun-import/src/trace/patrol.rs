//! A trace as a guard's steps. All of it is played once, and its last lap is then repeated.

use ghostrun_world::geometry::{Rect, bearing};
use ghostrun_world::text::{quoted, rough};
use ghostrun_world::{LevelDef, PatrolStep, Turning};

use super::{Moment, Trace, turn};
use crate::Report;

/// A guard cannot turn at will while he walks, so he does it in jumps of at most this many degrees.
const JUMP: f64 = 2.0;
/// Moments at which two laps are compared.
const PROBES: u32 = 200;
/// Differences are in fractions of how far he goes and turns in all. Poses this near are the same, and this far are not.
const SAME: f64 = 0.03;
const OTHER: f64 = 0.1;
/// A moment that is this near to halfway between its neighbours is dropped.
const STRAIGHT: f64 = 1e-3;

/// Replaces the routine of the trace's guard.
pub fn follow(trace: &Trace, def: &mut LevelDef, report: &mut Report) {
    let diagonal = Rect::from_corners(def.bounds).size().length();
    let guard = &mut def.guards[trace.guard];
    let size = Rect::enclosing(trace.moments.iter().map(|it| it.at)).size().length().max(diagonal * 1e-3);
    let facings = || trace.moments.iter().filter_map(|it| it.facing);
    let swing = (facings().fold(f64::MIN, f64::max) - facings().fold(f64::MAX, f64::min)).clamp(5.0, 180.0);
    let recorded = Film {
        moments: trace.moments.clone(),
        size,
        swing: if facings().next().is_some() { swing } else { 180.0 },
    };
    let film = Film { moments: faced(&trace.moments, guard.facing), ..recorded };
    let (first, last) = (film.moments[0], film.moments[film.moments.len() - 1]);
    (guard.at, guard.facing) = (first.at.into(), first.facing.unwrap_or_default());
    (guard.turning, guard.turn_speed, guard.around_walls, guard.phase) = (Turning::Never, None, false, 0.0);
    let (whole, recent) = (recorded.start_of_last_lap(f64::INFINITY), || recorded.start_of_last_lap(1.0));
    let lap = whole
        .or_else(recent)
        .map(|it| film.moments.partition_point(|moment| moment.time < recorded.moments[it].time));
    let (once, again) = film.moments.split_at(lap.unwrap_or(film.moments.len() - 1));
    let mut again = again.to_vec();
    guard.intro = Vec::from_iter((first.time > 0.0).then(|| PatrolStep::wait(first.time)));
    guard.intro.extend(film.steps(&[once, &again[..1]].concat()));
    // Closed exactly, so that he ends each lap as he began it.
    let begin = again[0];
    let facing = last.facing.zip(begin.facing).map(|(end, begin)| end + turn(end, begin));
    again.last_mut().into_iter().for_each(|end| *end = Moment { time: end.time, at: begin.at, facing });
    guard.patrol = film.steps(&again);

    let name = quoted(&guard.id);
    match lap {
        Some(_) => report.used.add(
            format!("guard patrol from a trace, with a lap of {} s", rough(last.time - begin.time)),
            &guard.id,
        ),
        None => report.used.add("guard patrol from a trace, played once", &guard.id),
    }
    if lap.is_none() && film.moments.iter().any(|it| film.difference(it, &last) > OTHER) {
        report.warnings.push(format!(
            "the trace of guard {name} has no whole lap, so he stands still after it; record for longer"
        ));
    }
    if lap.is_some() && whole.is_none() {
        let since = rough(begin.time);
        report.warnings.push(format!("only the end of the trace of guard {name} repeats, so he does for ever what he did from {since} s on"));
    }
    if first.time > 0.5 {
        report.warnings.push(format!(
            "the trace of guard {name} begins at {} s, so he stands still until then",
            rough(first.time)
        ));
    }
}

/// Where no facing was recorded, he looks where he goes.
fn faced(moments: &[Moment], mut facing: f64) -> Vec<Moment> {
    if moments[0].facing.is_some() {
        return moments.into();
    }
    let mut faced = Vec::new();
    for (index, moment) in moments.iter().enumerate() {
        faced.extend((index > 0).then_some(Moment { facing: Some(facing), ..*moment }));
        if let Some(next) = moments.get(index + 1).filter(|it| it.at != moment.at) {
            facing += turn(facing, bearing(next.at - moment.at).to_degrees());
        }
        faced.push(Moment { facing: Some(facing), ..*moment });
    }
    faced
}

struct Film {
    moments: Vec<Moment>,
    /// How far he goes and turns in all, which differences are measured by.
    size: f64,
    swing: f64,
}

impl Film {
    fn difference(&self, a: &Moment, b: &Moment) -> f64 {
        a.at.distance(b.at) / self.size
            + a.facing.zip(b.facing).map_or(0.0, |(a, b)| turn(a, b).abs() / self.swing)
    }

    fn at(&self, time: f64) -> Moment {
        let next = self.moments.partition_point(|it| it.time < time).min(self.moments.len() - 1);
        between(&self.moments[next.saturating_sub(1)], &self.moments[next], time)
    }

    /// The moment, before he was last away, from which on he does just what he did a lap earlier, as he has for this
    /// many `laps`.
    fn start_of_last_lap(&self, laps: f64) -> Option<usize> {
        let (first, last) = (self.moments[0], self.moments[self.moments.len() - 1]);
        let away = self.moments.iter().rposition(|it| self.difference(it, &last) > OTHER)?;
        let misfit = |index: usize| {
            let begin = &self.moments[index];
            let (lap, overlap) =
                (last.time - begin.time, (begin.time - first.time).min(laps * (last.time - begin.time)));
            let times = (0..PROBES).map(|it| last.time - overlap * f64::from(it) / f64::from(PROBES));
            times.map(|time| self.difference(&self.at(time), &self.at(time - lap))).sum::<f64>()
                / f64::from(PROBES)
        };
        // The very first facing may not be the one that he comes back with.
        let is_back = |&index: &usize| {
            self.difference(&self.moments[index], &last) <= OTHER
                || index == 0 && first.at.distance(last.at) <= SAME * self.size
        };
        let fits = (0..away)
            .rev()
            .filter(is_back)
            .map(|index| (index, if index == 0 { SAME } else { misfit(index) }));
        let fits: Vec<_> = fits.filter(|it| it.1 <= SAME).take(10_000).collect();
        // Of the shortest laps that fit, the best.
        let shortest = last.time - self.moments[fits.first()?.0].time;
        let alike = fits.into_iter().filter(|it| last.time - self.moments[it.0].time < 1.5 * shortest);
        alike.min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| it.0)
    }

    fn steps(&self, moments: &[Moment]) -> Vec<PatrolStep> {
        let (mut steps, mut from) = (Vec::new(), 0);
        while from + 1 < moments.len() {
            let is_straight = |&to: &usize| {
                moments[from + 1..to].iter().all(|it| {
                    self.difference(it, &between(&moments[from], &moments[to], it.time)) <= STRAIGHT
                })
            };
            let to =
                (from + 2..moments.len().min(from + 256)).take_while(is_straight).last().unwrap_or(from + 1);
            steps.extend(leg(&moments[from], &moments[to]));
            from = to;
        }
        steps
    }
}

fn between(a: &Moment, b: &Moment, time: f64) -> Moment {
    let gone = if b.time > a.time { ((time - a.time) / (b.time - a.time)).clamp(0.0, 1.0) } else { 1.0 };
    Moment {
        time,
        at: a.at.lerp(b.at, gone),
        facing: a.facing.zip(b.facing).map(|(a, b)| a + (b - a) * gone),
    }
}

fn leg(from: &Moment, to: &Moment) -> Vec<PatrolStep> {
    let (time, length) = (to.time - from.time, from.at.distance(to.at));
    let angle = to.facing.zip(from.facing).map_or(0.0, |(to, from)| to - from);
    let face = |moment: Moment| {
        moment.facing.filter(|_| angle != 0.0).map(|it| PatrolStep::face(it.rem_euclid(360.0)))
    };
    if time <= 0.0 {
        return Vec::from_iter(face(*to));
    } else if length <= 1e-9 * time {
        let mut turn = PatrolStep::turn(angle);
        turn.turn_speed = Some(angle.abs() / time);
        return vec![if angle.abs() > 1e-9 * time { turn } else { PatrolStep::wait(time) }];
    }
    let pieces = (angle.abs() / JUMP).ceil().max(1.0);
    let piece = |index: u32| {
        let at = |gone: f64| between(from, to, from.time + time * (f64::from(index) + gone) / pieces);
        let mut walk =
            PatrolStep::move_to(if f64::from(index + 1) == pieces { to.at } else { at(1.0).at }.into());
        walk.speed = Some(length / time);
        face(at(0.5)).into_iter().chain([walk])
    };
    (0..pieces as u32).flat_map(piece).chain(face(*to)).collect()
}
