//! Builds a level in code, solves it and verifies the plan: `cargo run --example solve_in_code`.

use ghostrun::{
    Bodies, Guard, Level, LevelDef, Options, PatrolStep, Plan, PlanStep, Shape, describe, solve, verify,
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (start, goal) = ([1.0, 1.0], [19.0, 8.0]);
    let mut def = LevelDef::new([0.0, 0.0, 20.0, 10.0], start, goal);
    def.player.speed = 1.5;
    def.walls.push(Shape::rect([8.0, 0.0, 9.0, 3.0]));
    def.hiding_spots.push(Shape::rect([0.0, 8.0, 2.0, 10.0]));
    def.rules.takedown_radius = 1.0;
    def.rules.bodies = Bodies::HidingSpots;

    let mut porter = Guard::new("porter", [11.0, 2.0], 70.0, 6.0);
    porter.turn_speed = Some(120.0);
    porter.patrol =
        vec![PatrolStep::move_to([11.0, 8.0]), PatrolStep::wait(2.0), PatrolStep::move_to([11.0, 2.0])];
    def.guards.push(porter);
    def.guards.push(Guard::new("sentry", [15.0, 8.0], 80.0, 6.0));
    let level = Level::new(def)?;

    let outcome = solve(&level, &Options::default());
    let plan = outcome.plan.ok_or(outcome.reason.unwrap_or_default())?;
    verify(&level, &plan)?;
    print!("{}", describe(&level, &plan));

    let dash = Plan::new(vec![PlanStep::new(0.0, start), PlanStep::new(13.0, goal)]);
    if let Err(fault) = verify(&level, &dash) {
        println!("\nA straight dash fails: {fault}.");
    }
    Ok(())
}
