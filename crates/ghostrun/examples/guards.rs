//! A game's loop: the player drops something in the library and hides, and the game is saved in mid-hunt.
//!
//! `cargo run --example guards`

use ghostrun::{EventKind, GuardState, Level, Simulation, Tuning};

const FRAME: f64 = 1.0 / 60.0;
/// The work that one frame may spend on searches.
const WORK: u64 = 20_000;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let level = Level::from_json(include_str!("../levels/manor.json"))?;
    let mut tuning = Tuning::default();
    tuning.seed = 7;
    let mut simulation = Simulation::new(&level, tuning)?;
    simulation.make_noise([17.0, 18.0], 20.0)?;

    for frame in 0..3600 {
        if frame == 600 {
            simulation = Simulation::restore(&level, simulation.save())?;
        }
        simulation.set_player([9.2, 11.0], false)?;
        for event in simulation.step(FRAME, WORK)? {
            if let EventKind::Became(_) | EventKind::Began(_) = event.kind {
                println!(
                    "{:5.1} s  {:8}  {:?}",
                    event.time,
                    level.def().guards[event.guard.index()].id,
                    event.kind
                );
            }
        }
        // A game would draw each guard here, from his `at` and `facing`.
        if simulation.guards().any(|guard| guard.state == GuardState::Attack) {
            println!("Caught.");
            return Ok(());
        }
    }
    println!("Not found.");
    Ok(())
}
