//! An analysis or a replay as one HTML file, which embeds the viewer and its data and so works offline.

use ghostrun_agents::Recording;
use ghostrun_analyze::Analysis;
use ghostrun_world::model::{Fact, World};
use ghostrun_world::{Doubt, Level, Plan};
use serde_json::{Value, json};

use crate::assets::{REPORT_SCRIPT, REPORT_STYLE};
use crate::canvas::escaped;
use crate::page::title;
use crate::scene::Scene;
use crate::story::{AnalysisWithStories, Story};

/// The report that `ghostrun analyze --html` writes: one HTML page with the findings, the maps and playback of each
/// route. `analysis` must be of `level`. The findings can be read even where scripts do not run.
pub fn draw_report(level: &Level, analysis: &Analysis) -> String {
    let verdict = analysis.verdict.as_str();
    let headline = escaped(&analysis.headline());
    let findings: String =
        analysis.findings.iter().map(|finding| format!("<li>{}</li>\n", escaped(finding))).collect();
    let doubts = doubt_list(&analysis.doubts);
    let doubtful = if doubts.is_empty() { "" } else { " doubtful" };
    let header = format!(
        "<p class=\"headline\"><span class=\"verdict {verdict}{doubtful}\">{verdict}</span> {headline}</p>\n\
         {doubts}<ul class=\"findings\">\n{findings}</ul>"
    );
    let analysis = AnalysisWithStories::new(level, analysis);
    let data = json!({"scene": Scene::new(level, analysis.duration()), "analysis": analysis});
    html_page(level, "report", &header, "showViewer", &data)
}

/// The page that `ghostrun simulate --html` writes, which plays back a `recording` of a scenario in `level`.
/// `plan` is the route that the player followed, if the scenario has a player.
pub fn draw_replay(level: &Level, plan: Option<&Plan>, recording: &Recording) -> String {
    let world = World::of(level);
    let mut story = plan.map(|plan| Story::new(level, plan)).unwrap_or_default();
    // The recording has what the guards really did, which may not be what the plan expected.
    story.remove_lured_guards();
    for sensor in world.sensors().ids() {
        story.set_fact(Fact::Down(sensor), recording.downed.get(world.sensors().name(sensor)).copied());
    }
    for door in world.devices().doors() {
        story.set_fact(door.fact(), recording.opened.get(&door.name).copied());
    }
    let scene = Scene::new(level, Some(recording.duration));
    let data = json!({"scene": scene, "story": story, "replay": recording});
    let header =
        format!("<p class=\"headline\">{}.</p>{}", escaped(&recording.summary), doubt_list(&level.doubts()));
    html_page(level, "replay", &header, "showReplay", &data)
}

/// The HTML of a list of `doubts`, each with its help. It is empty if there are none.
fn doubt_list(doubts: &[Doubt]) -> String {
    let item = |doubt: &Doubt| {
        format!(
            "<li><b>Doubt:</b> {}. <small>Help: {}</small></li>\n",
            escaped(&doubt.message),
            escaped(&doubt.help)
        )
    };
    let items = String::from_iter(doubts.iter().map(item));
    if items.is_empty() { items } else { format!("<ul class=\"doubts\">\n{items}</ul>\n") }
}

/// A whole page. `header` is HTML that goes under the title, and `entry_point` names the viewer's function that is
/// given `data`.
fn html_page(level: &Level, kind: &str, header: &str, entry_point: &str, data: &Value) -> String {
    // A `<` in a user's text could start `</script>` and end the element, so each is written as a JSON escape.
    let data = data.to_string().replace('<', "\\u003c");
    let title = escaped(title(level));
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{title} · ghostrun</title>
<style>{REPORT_STYLE}</style>
</head>
<body>
<main>
<header>
<p class="eyebrow">ghostrun {kind}</p>
<h1>{title}</h1>
{header}
</header>
<div id="viewer"></div>
</main>
<script type="application/json" id="data">{data}</script>
<script type="module">
{REPORT_SCRIPT}
ghostrunViewer.{entry_point}(document.getElementById("viewer"), JSON.parse(document.getElementById("data").textContent));
</script>
</body>
</html>
"#
    )
}
