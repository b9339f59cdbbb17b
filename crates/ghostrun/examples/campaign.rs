//! Plays three stages of a campaign, each as hard as the last one's result calls for.

use ghostrun::{Campaign, GenerateError, Performance, next_difficulty};

fn main() -> Result<(), GenerateError> {
    let campaign = Campaign::new(7);
    let mut difficulty = 0.3;
    for (stage, deaths) in [0, 4, 1].into_iter().enumerate() {
        let generated = campaign.level(stage, difficulty)?;
        println!(
            "Stage {}, at {difficulty:.2}: {} guards, and beatable in {:.0} s. The player dies {deaths} times.",
            stage + 1,
            generated.level.def().guards.len(),
            generated.plan.duration()
        );
        let mut performance = Performance::default();
        performance.deaths = deaths;
        difficulty = next_difficulty(difficulty, &performance);
    }
    Ok(())
}
