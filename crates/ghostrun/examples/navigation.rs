//! Two groups change rooms through one door: `cargo run --example navigation > crowd.svg`.

use ghostrun::drawing::gallery::{self, Exhibit, Overlay};
use ghostrun::{Crowd, Door, Level, LevelDef, NavMesh, Plan, PlanStep, Shape, WalkerState};

const FRAME: f64 = 1.0 / 60.0;
/// The work that one frame may spend on finding paths.
const WORK: u64 = 2_000;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut def = LevelDef::new([0.0, 0.0, 12.0, 8.0], [1.0, 0.5], [11.0, 0.5]);
    def.walls = vec![Shape::rect([5.5, 0.0, 6.5, 3.5]), Shape::rect([5.5, 4.3, 6.5, 8.0])];
    def.doors.push(Door::new("door", Shape::rect([5.9, 3.5, 6.1, 4.3])));
    let level = Level::new(def)?;

    let mut mesh = NavMesh::new(&level, 0.25)?;
    let shut = mesh.path([1.0, 1.0], [11.0, 1.0])?;
    mesh.set_door("door", true)?;
    let open = mesh.path([1.0, 1.0], [11.0, 1.0])?;
    eprintln!(
        "With the door shut a walker gets to {:.2?}. With it open the path is {:.2} long.",
        shut.points.last(),
        open.length
    );

    let mut crowd = Crowd::new(mesh)?;
    let mut walkers = Vec::new();
    for (x, y) in (2..7).flat_map(|row| [(1.0, f64::from(row)), (11.0, f64::from(row))]) {
        let walker = crowd.add([x, y], 1.5)?;
        crowd.send(walker, [12.0 - x, y])?;
        walkers.push((walker, Vec::new()));
    }
    let mut time = 0.0;
    while walkers.iter().any(|&(walker, _)| crowd.state(walker) != Ok(WalkerState::Standing)) {
        crowd.step(FRAME, WORK)?;
        time += FRAME;
        for (walker, trail) in &mut walkers {
            trail.push(PlanStep::new(time, crowd.position(*walker)?));
        }
    }
    let trails = Vec::from_iter(walkers.into_iter().map(|(_, trail)| Plan::new(trail)));
    let caption = ["Ten walkers, one doorway".into(), format!("All are through in {time:.1} s")];
    print!("{}", gallery::draw("A crowd", "", &[Exhibit::new(&level, caption, Overlay::Paths(&trails))]));
    Ok(())
}
