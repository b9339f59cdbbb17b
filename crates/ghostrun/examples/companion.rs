//! A companion crosses a guarded house to join the player.
//!
//! `cargo run --example companion`

use ghostrun::{CompanionState, EventKind, Intruder, Level, Simulation, Tuning};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let level = Level::from_json(include_str!("../levels/manor.json"))?;
    let mut simulation = Simulation::new(&level, Tuning::default())?;
    simulation.place_companion(Some([1.0, 1.0]))?;
    simulation.set_player([30.5, 9.0], false)?;

    let mut state = None;
    while state != Some(CompanionState::Beside) {
        let events = simulation.step(1.0 / 60.0, 20_000)?;
        if events.iter().any(|event| event.kind == EventKind::Glimpsed(Intruder::Companion))
            || simulation.time() > 120.0
        {
            return Err("the companion did not get there unseen".into());
        }
        let companion = simulation.companion().ok_or("no companion")?;
        if state.replace(companion.state) != Some(companion.state) {
            println!("{:5.1} s  {:?} at {:.1?}", simulation.time(), companion.state, companion.at);
        }
    }
    Ok(())
}
