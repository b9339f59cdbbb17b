//! Measures how often and how soon each hunting method finds a player who has made a noise and then hidden.

use anyhow::Result;
use ghostrun::simulation::ScriptedPlayer;
use ghostrun::{EventKind, Guard, Hunting, Level, LevelDef, NavMesh, PlanStep, Point, Simulation, Tuning};
use ghostrun_world::geometry::{Segment, Vec2};
use ghostrun_world::model::World;

use crate::levels::NamedLevel;
use crate::measure::{median, target_status};

const HUNTS_PER_LEVEL: u64 = 40;
const TEAM_SIZES: [usize; 2] = [1, 3];
/// A hunt that takes longer than this has failed.
const HUNT_SECONDS: u32 = 30;
const TICKS_PER_SECOND: u32 = 20;
const WORK_PER_TICK: u64 = 60_000;

/// Where the player goes after the noise. None of these matches the hunters' own model of the player.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Hider {
    /// The nearest of five random spots that cannot be seen from the noise.
    Near,
    /// A random spot that cannot be seen from the noise.
    Hidden,
    /// A random spot, hidden or not.
    Anywhere,
    /// A different hidden spot every eight seconds.
    Restless,
}

/// One hunt: the level with its hunters, the noise, and the player's movements.
struct Case {
    hider: Hider,
    level: Level,
    /// The hunters' sight range, which is also the unit of the hunt's distances.
    sight: f64,
    /// Where the noise is made.
    noise: Point,
    /// When the player reaches the first spot, in seconds. The player is invisible until then, because
    /// catching a running player would not test the hunt.
    hidden_at: f64,
    steps: Vec<PlanStep>,
}

pub fn run(levels: &[NamedLevel]) -> Result<()> {
    let hiders = [Hider::Near, Hider::Hidden, Hider::Anywhere, Hider::Restless];
    println!(
        "| Hunters | Method | Found | In 15 s | Median s | Near | Hidden | Anywhere | Restless |\n|{}",
        "---|".repeat(9)
    );
    let mut gains = Vec::new();
    for hunters in TEAM_SIZES {
        let mut cases = Vec::new();
        for (level, seed) in
            levels.iter().flat_map(|level| (0..HUNTS_PER_LEVEL).map(move |seed| (level, seed)))
        {
            cases.extend(case(&level.def, hiders[seed as usize % hiders.len()], hunters, seed)?);
        }
        let play = |hunting, (radius, look): (f64, f64)| -> Result<Vec<_>> {
            cases.iter().map(|case| found_at(case, hunting, radius, look)).collect()
        };
        let defaults = (3.0, Tuning::default().look_time);
        // Bryce's method gets the hunt radius and the look time that suit it best. Ours keeps its defaults.
        let settings =
            [2.0, 3.0, 4.5, 6.0].into_iter().flat_map(|radius| [0.0, 0.7, 1.5].map(|look| (radius, look)));
        let tried = settings
            .map(|setting| Ok((setting, play(Hunting::Bryce, setting)?)))
            .collect::<Result<Vec<_>>>()?;
        let ((best_radius, best_look), bryce) =
            tried.into_iter().max_by_key(|(_, times)| times.iter().flatten().count()).unwrap_or_default();
        let ours = play(Hunting::Guesses, defaults)?;
        gains.push(ours.iter().flatten().count() as f64 / bryce.iter().flatten().count() as f64 - 1.0);
        let bryce_label = format!("Bryce, radius {best_radius} sights, look {best_look} s");
        for (name, times) in
            [("Noise only", play(Hunting::NoiseOnly, defaults)?), (&bryce_label, bryce), ("Guesses", ours)]
        {
            let share = |hider: Option<Hider>| {
                let own: Vec<_> = cases
                    .iter()
                    .zip(&times)
                    .filter(|(case, _)| hider.is_none_or(|hider| case.hider == hider))
                    .collect();
                format!(
                    "{:.0}%",
                    100.0 * own.iter().filter(|(_, time)| time.is_some()).count() as f64 / own.len() as f64
                )
            };
            let all = share(None);
            let median_time = median(times.iter().flatten().copied().collect());
            let early = 100.0 * times.iter().flatten().filter(|&&time| time <= 15.0).count() as f64
                / cases.len() as f64;
            let each = hiders.map(|hider| share(Some(hider))).join(" | ");
            println!(
                "| {hunters} | {name} | {all} of {} | {early:.0}% | {median_time:.1} | {each} |",
                cases.len()
            );
        }
    }
    println!();
    for (hunters, gain) in TEAM_SIZES.iter().zip(gains) {
        println!(
            "With {hunters}, {:.0}% more are found than by Bryce. Target 20%: {}.",
            100.0 * gain,
            target_status(gain >= 0.2)
        );
    }
    Ok(())
}

/// Runs one hunt. Returns the time at which a hunter first glimpses the player, or `None` if none does.
/// `radius` is the hunt's radius in sight ranges.
fn found_at(case: &Case, hunting: Hunting, radius: f64, look_time: f64) -> Result<Option<f64>> {
    let mut tuning = Tuning::default();
    tuning.hunting = hunting;
    tuning.hunt_radius = Some(radius * case.sight);
    tuning.look_time = look_time;
    let mut simulation = Simulation::new(&case.level, tuning)?;
    let mut actor = ScriptedPlayer::new(case.steps.clone());
    simulation.make_noise(case.noise, 10.0 * case.sight)?;
    for tick in 1..=HUNT_SECONDS * TICKS_PER_SECOND {
        let time = f64::from(tick) / f64::from(TICKS_PER_SECOND);
        if time < case.hidden_at {
            simulation.step(time - simulation.time(), WORK_PER_TICK)?;
            continue;
        }
        let events = actor.play(&mut simulation, time, WORK_PER_TICK)?;
        if events.iter().any(|event| matches!(event.kind, EventKind::Glimpsed(_))) {
            return Ok(Some(simulation.time()));
        }
    }
    Ok(None)
}

/// Builds a hunt among the level's walls. The hunters start out of sight of the noise. Their sight range is a
/// tenth of the level's diagonal, and at most 6 units. Returns `None` if no suitable spots are found.
fn case(def: &LevelDef, hider: Hider, hunters: usize, seed: u64) -> Result<Option<Case>> {
    let mut bare = LevelDef::new(def.bounds, def.player.start, def.goal.at);
    bare.walls = def.walls.clone();
    bare.fences = def.fences.clone();
    let sight =
        (Vec2::new(def.bounds[2] - def.bounds[0], def.bounds[3] - def.bounds[1]).length() / 10.0).min(6.0);
    bare.player.speed = 0.6 * sight;
    bare.player.radius = (sight / 20.0).min(def.player.radius.max(0.1));
    let Ok(level) = Level::new(bare.clone()) else { return Ok(None) };
    let mut mesh = NavMesh::new(&level, bare.player.radius)?;
    let mut seeds = seed << 32..;
    let noise = mesh.random_reachable(def.player.start, seeds.next().unwrap_or(0))?;
    let is_hidden = |at: Point| {
        World::of(&level).occluders().opaque.is_met_by(Segment::new(noise.into(), at.into()), 0.0)
    };
    // Picks a random spot whose walking distance from the noise is in the given range, measured in sight
    // ranges. Returns the spot and that distance.
    let mut pick_spot = |[min, max]: [f64; 2], must_be_hidden: bool| {
        seeds.by_ref().take(3000).find_map(|spot_seed| {
            let at = mesh
                .random_reachable(noise, spot_seed)
                .ok()
                .filter(|&at| Vec2::from(at).distance(noise.into()) <= max * sight)?;
            let walk = mesh.path(noise, at).ok()?.length / sight;
            ((min..=max).contains(&walk) && (is_hidden(at) || !must_be_hidden)).then_some((at, walk))
        })
    };
    for index in 0..hunters {
        let Some((at, _)) = pick_spot([1.5, 3.0], true) else { return Ok(None) };
        let mut guard = Guard::new(format!("hunter {index}"), at, 70.0, sight);
        guard.speed = sight / 4.0;
        bare.guards.push(guard);
    }
    let spots: Vec<_> = match hider {
        Hider::Near => Vec::from_iter(
            (0..5).filter_map(|_| pick_spot([0.0, 3.0], true)).min_by_key(|(_, walk)| walk.to_bits()),
        ),
        Hider::Hidden => Vec::from_iter(pick_spot([0.0, 3.0], true)),
        Hider::Anywhere => Vec::from_iter(pick_spot([0.0, 3.0], false)),
        Hider::Restless => (0..4).filter_map(|_| pick_spot([0.0, 3.0], true)).collect(),
    };
    let Some(&(first, _)) = spots.first() else { return Ok(None) };
    let mut steps = vec![PlanStep::new(0.0, first)];
    let hidden_at = mesh.path(noise, first)?.length / bare.player.speed;
    for (index, (spot, _)) in (0..).zip(&spots).skip(1) {
        let last = &steps[steps.len() - 1];
        let mut time = last.t.max(8.0 * f64::from(index));
        let mut at = last.at;
        for point in mesh.path(at, *spot)?.points {
            time += Vec2::from(point).distance(at.into()) / bare.player.speed;
            at = point;
            steps.push(PlanStep::new(time, at));
        }
    }
    Ok(Level::new(bare).ok().map(|level| Case { hider, level, sight, noise, hidden_at, steps }))
}
