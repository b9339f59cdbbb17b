//! Draws paths that seek and avoid people: `cargo run --example social_paths > social.svg`.

mod scenes;

use ghostrun::drawing::gallery::{self, Exhibit, Overlay};
use ghostrun::{Plan, PlanStep, Relationship, SocialGrid};
use scenes::{Scene, extreme, past_a_bystander, round_a_wall, up_to_a_target};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let scenes = [
        past_a_bystander(-0.2, 5.0),
        past_a_bystander(0.2, 5.0),
        past_a_bystander(-0.2, 2.0),
        up_to_a_target(-1.0),
        up_to_a_target(-0.5),
        up_to_a_target(1.0),
        round_a_wall(4.0),
        round_a_wall(5.0),
        extreme("HECKLER", Relationship::HECKLER),
        extreme("SPY", Relationship::SPY),
        extreme("AMBUSHER", Relationship::AMBUSHER),
        extreme("FRIEND", Relationship::FRIEND),
    ];
    let mut routes = Vec::new();
    for Scene { level, request, .. } in &scenes {
        let path = SocialGrid::new(level, 1.0)?.path(request)?.ok_or("no path")?;
        routes.push([Plan::new(path.points.into_iter().map(|at| PlanStep::new(0.0, at)).collect())]);
    }
    let exhibits = scenes
        .iter()
        .zip(&routes)
        .map(|(scene, route)| Exhibit::new(&scene.level, scene.caption.clone(), Overlay::Paths(route)));
    print!(
        "{}",
        gallery::draw(
            "Socially aware paths",
            "The behaviours in Sturtevant (2013), and the model's extremes",
            &Vec::from_iter(exhibits)
        )
    );
    Ok(())
}
