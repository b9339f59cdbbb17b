//! What happened in a scenario. `viewer/types.d.ts` describes its JSON as `Replay`.

use std::collections::BTreeMap;

use ghostrun::{AgentError, Event, EventKind, GuardState, Level, Opening, Point, Simulation};

use ghostrun_world::model::World;
use ghostrun_world::text::point;
use serde::Serialize;
use serde_json::{Value, json};

use super::wording;

/// How far a track may be from the truth: as a share of the level's diagonal, and in degrees.
const SLACK: [f64; 2] = [1e-5, 0.05];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    Guard,
    Player,
    Companion,
    Walker,
    PasserBy,
    Character,
}

#[derive(Serialize)]
pub struct Track {
    pub role: Role,
    pub name: String,
    /// Time, place and facing, which change steadily from each to the next. The facing does not wrap.
    pub points: Vec<[f64; 4]>,
    /// Each with the time from which it holds.
    pub states: Vec<(f64, String)>,
    #[serde(skip)]
    slack: f64,
    /// The rates of change with which the last stretch could pass near all the points that it stands for.
    #[serde(skip)]
    rates: [[f64; 2]; 3],
}

#[derive(Serialize)]
pub struct Happening {
    pub t: f64,
    pub guard: Option<String>,
    pub event: Option<EventKind>,
    pub text: String,
}

#[derive(Default)]
pub struct Recording {
    pub summary: String,
    pub duration: f64,
    pub is_cut_short: bool,
    pub events: Vec<Happening>,
    pub tracks: BTreeMap<(Role, usize), Track>,
    pub openings: Vec<Opening>,
    noises: Vec<(f64, Point)>,
    /// When each door opens, and each guard or laser goes down or off.
    opened: BTreeMap<String, f64>,
    downed: BTreeMap<String, f64>,
    diagonal: f64,
}

impl Track {
    pub fn add(&mut self, time: f64, [x, y]: Point, facing: f64) {
        let facing = self
            .points
            .last()
            .map_or(facing, |it| it[3] + (facing - it[3] + 180.0).rem_euclid(360.0) - 180.0);
        let new = [time, x, y, facing];
        let rate = |from: [f64; 4], axis: usize, more: f64| {
            (new[axis + 1] + more - from[axis + 1]) / (time - from[0])
        };
        match self.points[..] {
            [.., last] if last[0] >= time => return,
            [.., from, _]
                if (0..3)
                    .all(|it| (self.rates[it][0]..=self.rates[it][1]).contains(&rate(from, it, 0.0))) =>
            {
                self.points.pop();
            }
            _ => self.rates = [[f64::MIN, f64::MAX]; 3],
        }
        if let Some(&from) = self.points.last() {
            for (axis, ([least, most], slack)) in
                self.rates.iter_mut().zip([self.slack, self.slack, SLACK[1]]).enumerate()
            {
                (*least, *most) = (least.max(rate(from, axis, -slack)), most.min(rate(from, axis, slack)));
            }
        }
        self.points.push(new);
    }

    pub fn set_state(&mut self, time: f64, state: String) {
        if self.states.last().is_none_or(|it| it.1 != state) {
            self.states.push((time, state));
        }
    }
}

impl Recording {
    pub fn new(level: &Level) -> Self {
        let mut recording = Self { diagonal: World::of(level).bounds().size().length(), ..Self::default() };
        for (index, guard) in level.def().guards.iter().enumerate() {
            recording.track(Role::Guard, index).name.clone_from(&guard.id);
        }
        recording
    }

    pub fn track(&mut self, role: Role, index: usize) -> &mut Track {
        self.tracks.entry((role, index)).or_insert_with(|| {
            let number = matches!(role, Role::Walker | Role::Character).then(|| format!(" {}", index + 1));
            let (name, slack) =
                (wording::word(&role) + &number.unwrap_or_default(), SLACK[0] * self.diagonal);
            Track { role, name, points: Vec::new(), states: Vec::new(), slack, rates: Default::default() }
        })
    }

    pub fn note(&mut self, level: &Level, event: &Event) {
        let id = World::of(level).sensors().name(event.guard.0).to_owned();
        if event.kind == EventKind::Became(GuardState::Down) {
            self.downed.insert(id.clone(), event.time);
        }
        self.events.push(Happening {
            t: event.time,
            guard: Some(id),
            event: Some(event.kind),
            text: wording::sentence(level, event),
        });
    }

    pub fn note_a_noise(&mut self, t: f64, at: Point) {
        self.noises.push((t, at));
        self.events.push(Happening {
            t,
            guard: None,
            event: None,
            text: format!("a noise at {}", point(at)),
        });
    }

    pub fn sample(
        &mut self,
        level: &Level,
        simulation: &Simulation,
        time: f64,
        player: Option<Point>,
    ) -> Result<(), AgentError> {
        self.duration = time;
        for guard in simulation.guards().take(level.def().guards.len()) {
            let track = self.track(Role::Guard, guard.id.index());
            track.add(time, guard.at, guard.facing);
            track.set_state(time, wording::state(&guard));
        }
        player.into_iter().for_each(|at| self.track(Role::Player, 0).add(time, at, 0.0));
        if let Some(companion) = simulation.companion() {
            let track = self.track(Role::Companion, 0);
            track.add(time, companion.at, 0.0);
            track.set_state(time, wording::word(&companion.state));
        }
        for door in &level.def().doors {
            if !self.opened.contains_key(&door.id) && simulation.is_door_open(&door.id)? {
                self.opened.insert(door.id.clone(), time);
            }
        }
        Ok(())
    }

    pub fn to_json(&self) -> Value {
        json!({
            "summary": self.summary, "duration": self.duration, "events": self.events,
            "tracks": Vec::from_iter(self.tracks.values()), "noises": self.noises, "opened": self.opened,
            "downed": self.downed, "openings": self.openings,
        })
    }
}
