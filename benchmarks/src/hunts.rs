//! How often and how soon each way of hunting finds a player who has made a noise and hidden.

use anyhow::Result;
use ghostrun::simulation::ScriptedPlayer;
use ghostrun::{EventKind, Guard, Hunting, Level, LevelDef, NavMesh, PlanStep, Point, Simulation, Tuning};
use ghostrun_world::geometry::{Segment, Vec2};
use ghostrun_world::model::World;

use crate::levels::Named;
use crate::measure::{judged, median};

const HUNTS_IN_A_LEVEL: u64 = 40;
const TEAMS: [usize; 2] = [1, 3];
const SECONDS: u32 = 30;
const TICKS: u32 = 20;
const WORK: u64 = 60_000;

/// Where the player goes after the noise. None of these is the model that the hunters have of him.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Hider {
    /// The nearest of five places that are out of the noise's view.
    Near,
    /// Any such place.
    Hidden,
    /// Any place at all.
    Anywhere,
    /// Another hidden place every eight seconds.
    Restless,
}

struct Case {
    hider: Hider,
    level: Level,
    sight: f64,
    noise: Point,
    /// When he has got to his first place. Until then nobody sees him, since to catch him running takes no hunt.
    hidden_at: f64,
    steps: Vec<PlanStep>,
}

pub fn run(levels: &[Named]) -> Result<()> {
    let hiders = [Hider::Near, Hider::Hidden, Hider::Anywhere, Hider::Restless];
    println!(
        "| Hunters | Method | Found | In 15 s | Median s | Near | Hidden | Anywhere | Restless |\n|{}",
        "---|".repeat(9)
    );
    let mut gains = Vec::new();
    for hunters in TEAMS {
        let mut cases = Vec::new();
        for (level, seed) in levels.iter().flat_map(|it| (0..HUNTS_IN_A_LEVEL).map(move |seed| (it, seed))) {
            cases.extend(case(&level.def, hiders[seed as usize % hiders.len()], hunters, seed)?);
        }
        let play = |hunting, (radius, look): (f64, f64)| -> Result<Vec<_>> {
            cases.iter().map(|case| found_at(case, hunting, radius, look)).collect()
        };
        let defaults = (3.0, Tuning::default().look_time);
        // Bryce's method gets whichever settings suit it best, and ours its defaults.
        let settings =
            [2.0, 3.0, 4.5, 6.0].into_iter().flat_map(|radius| [0.0, 0.7, 1.5].map(|look| (radius, look)));
        let tried = settings.map(|it| Ok((it, play(Hunting::Bryce, it)?))).collect::<Result<Vec<_>>>()?;
        let (best, bryce) =
            tried.into_iter().max_by_key(|it| it.1.iter().flatten().count()).unwrap_or_default();
        let ours = play(Hunting::Guesses, defaults)?;
        gains.push(ours.iter().flatten().count() as f64 / bryce.iter().flatten().count() as f64 - 1.0);
        let bryces = format!("Bryce, radius {} sights, look {} s", best.0, best.1);
        for (name, times) in
            [("Noise only", play(Hunting::NoiseOnly, defaults)?), (&bryces, bryce), ("Guesses", ours)]
        {
            let share = |hider: Option<Hider>| {
                let own: Vec<_> = cases
                    .iter()
                    .zip(&times)
                    .filter(|it| hider.is_none_or(|hider| it.0.hider == hider))
                    .collect();
                format!(
                    "{:.0}%",
                    100.0 * own.iter().filter(|it| it.1.is_some()).count() as f64 / own.len() as f64
                )
            };
            let (all, soon) = (share(None), median(times.iter().flatten().copied().collect()));
            let early =
                100.0 * times.iter().flatten().filter(|&&it| it <= 15.0).count() as f64 / cases.len() as f64;
            let each = hiders.map(|it| share(Some(it))).join(" | ");
            println!("| {hunters} | {name} | {all} of {} | {early:.0}% | {soon:.1} | {each} |", cases.len());
        }
    }
    println!();
    for (hunters, gain) in TEAMS.iter().zip(gains) {
        println!(
            "With {hunters}, {:.0}% more are found than by Bryce. Target 20%: {}.",
            100.0 * gain,
            judged(gain >= 0.2)
        );
    }
    Ok(())
}

/// `None` if he is not found, as a hunter's first glimpse of him counts.
fn found_at(case: &Case, hunting: Hunting, radius: f64, look_time: f64) -> Result<Option<f64>> {
    let mut tuning = Tuning::default();
    (tuning.hunting, tuning.hunt_radius, tuning.look_time) = (hunting, Some(radius * case.sight), look_time);
    let (mut simulation, mut actor) =
        (Simulation::new(&case.level, tuning)?, ScriptedPlayer::new(case.steps.clone()));
    simulation.make_noise(case.noise, 10.0 * case.sight)?;
    for tick in 1..=SECONDS * TICKS {
        let time = f64::from(tick) / f64::from(TICKS);
        if time < case.hidden_at {
            simulation.step(time - simulation.time(), WORK)?;
            continue;
        }
        let events = actor.play(&mut simulation, time, WORK)?;
        if events.iter().any(|it| matches!(it.kind, EventKind::Glimpsed(_))) {
            return Ok(Some(simulation.time()));
        }
    }
    Ok(None)
}

/// The level's walls, with hunters who see a tenth of its diagonal, or 6 units if that is less. They start out of the
/// noise's view. `None` if the places are not to be had.
fn case(def: &LevelDef, hider: Hider, hunters: usize, seed: u64) -> Result<Option<Case>> {
    let mut bare = LevelDef::new(def.bounds, def.player.start, def.goal.at);
    (bare.walls, bare.fences) = (def.walls.clone(), def.fences.clone());
    let sight =
        (Vec2::new(def.bounds[2] - def.bounds[0], def.bounds[3] - def.bounds[1]).length() / 10.0).min(6.0);
    (bare.player.speed, bare.player.radius) = (0.6 * sight, (sight / 20.0).min(def.player.radius.max(0.1)));
    let Ok(level) = Level::new(bare.clone()) else { return Ok(None) };
    let (mut mesh, mut draws) = (NavMesh::new(&level, bare.player.radius)?, seed << 32..);
    let noise = mesh.random_reachable(def.player.start, draws.next().unwrap_or(0))?;
    let is_hidden = |at: Point| {
        World::of(&level).occluders().opaque.is_met_by(Segment::new(noise.into(), at.into()), 0.0)
    };
    // With its walk from the noise, which is between these many sights.
    let mut place = |[least, most]: [f64; 2], must_be_hidden: bool| {
        draws.by_ref().take(3000).find_map(|draw| {
            let at = mesh
                .random_reachable(noise, draw)
                .ok()
                .filter(|&it| Vec2::from(it).distance(noise.into()) <= most * sight)?;
            let walk = mesh.path(noise, at).ok()?.length / sight;
            ((least..=most).contains(&walk) && (is_hidden(at) || !must_be_hidden)).then_some((at, walk))
        })
    };
    for index in 0..hunters {
        let Some((at, _)) = place([1.5, 3.0], true) else { return Ok(None) };
        let mut guard = Guard::new(format!("hunter {index}"), at, 70.0, sight);
        guard.speed = sight / 4.0;
        bare.guards.push(guard);
    }
    let stops: Vec<_> = match hider {
        Hider::Near => {
            Vec::from_iter((0..5).filter_map(|_| place([0.0, 3.0], true)).min_by_key(|it| it.1.to_bits()))
        }
        Hider::Hidden => Vec::from_iter(place([0.0, 3.0], true)),
        Hider::Anywhere => Vec::from_iter(place([0.0, 3.0], false)),
        Hider::Restless => (0..4).filter_map(|_| place([0.0, 3.0], true)).collect(),
    };
    let Some(&(first, _)) = stops.first() else { return Ok(None) };
    let (mut steps, hidden_at) =
        (vec![PlanStep::new(0.0, first)], mesh.path(noise, first)?.length / bare.player.speed);
    for (index, (stop, _)) in (0..).zip(&stops).skip(1) {
        let last = &steps[steps.len() - 1];
        let (mut time, mut at) = (last.t.max(8.0 * f64::from(index)), last.at);
        for point in mesh.path(at, *stop)?.points {
            time += Vec2::from(point).distance(at.into()) / bare.player.speed;
            at = point;
            steps.push(PlanStep::new(time, at));
        }
    }
    Ok(Level::new(bare).ok().map(|level| Case { hider, level, sight, noise, hidden_at, steps }))
}
