//! An analysis or a replay as one HTML file that needs nothing else.

use ghostrun_world::model::{Fact, World};
use ghostrun_world::{Level, Plan};
use serde_json::{Value, json};

use crate::assets::{REPORT_SCRIPT, REPORT_STYLE};
use crate::canvas::escaped;
use crate::plan::title;
use crate::scene::{idle_time, scene, story};

/// `analysis` is what `ghostrun analyze --json` prints. The findings can be read even where scripts do not run.
pub fn draw(level: &Level, headline: &str, analysis: &Value) -> String {
    let text = |value: &Value| escaped(value.as_str().unwrap_or_default());
    let findings: String = analysis["findings"]
        .as_array()
        .into_iter()
        .flatten()
        .map(|it| format!("<li>{}</li>\n", text(it)))
        .collect();
    let (mut analysis, world) = (analysis.clone(), World::of(level));
    let duration = add_stories(level, &mut analysis).unwrap_or_else(|| idle_time(world));
    let data = json!({"scene": scene(level, duration), "analysis": analysis});
    let verdict = text(&analysis["verdict"]);
    let header = format!(
        "<p class=\"headline\"><span class=\"verdict {verdict}\">{verdict}</span> {}</p>\n<ul class=\"findings\">\n{findings}</ul>",
        escaped(headline)
    );
    page(level, "report", &header, "showViewer", &data)
}

/// `replay` is what `ghostrun simulate --json` prints, and `plan` is the player's part in it.
pub fn draw_replay(level: &Level, plan: Option<&Plan>, replay: &Value) -> String {
    let world = World::of(level);
    let mut story =
        plan.map_or_else(|| json!({"facts": {}, "lines": [], "marks": []}), |it| story(level, it));
    // What the guards do is in the replay, and may not be what the plan reckoned on.
    story["routines"] = json!([]);
    story["lines"].as_array_mut().into_iter().for_each(|lines| lines.retain(|it| it["class"] != "lured"));
    let guards =
        world.sensors().ids().map(|it| (Fact::Down(it), &replay["downed"][world.sensors().name(it)]));
    let doors = world.devices().doors().map(|it| (it.fact(), &replay["opened"][&it.name]));
    guards.chain(doors).for_each(|(fact, time)| story["facts"][fact.to_string()] = time.clone());
    let data = json!({"scene": scene(level, replay["duration"].as_f64().unwrap_or(0.0)), "story": story, "replay": replay});
    let header =
        format!("<p class=\"headline\">{}.</p>", escaped(replay["summary"].as_str().unwrap_or_default()));
    page(level, "replay", &header, "showReplay", &data)
}

/// `show` names the viewer's function that is given `data`.
fn page(level: &Level, kind: &str, header: &str, show: &str, data: &Value) -> String {
    // No `<` may be left for the browser to take for the end of the script.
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
ghostrunViewer.{show}(document.getElementById("viewer"), JSON.parse(document.getElementById("data").textContent));
</script>
</body>
</html>
"#
    )
}

/// Gives each route of `analysis` its story, and returns the time of the longest.
pub fn add_stories(level: &Level, analysis: &mut Value) -> Option<f64> {
    let tell = |route: &mut Value| {
        let plan = serde_json::from_value::<Plan>(route["plan"].clone()).ok()?;
        route["story"] = story(level, &plan);
        Some(plan.duration())
    };
    routes(analysis).into_iter().filter_map(tell).reduce(f64::max)
}

fn routes(analysis: &mut Value) -> Vec<&mut Value> {
    let mut routes = Vec::new();
    for (key, value) in analysis.as_object_mut().into_iter().flatten() {
        match (key.as_str(), value) {
            ("plans", Value::Object(plans)) => routes.extend(plans.values_mut()),
            ("recorded_routes", Value::Array(recorded)) => routes.extend(recorded),
            ("route_groups", Value::Array(groups)) => {
                routes.extend(groups.iter_mut().map(|group| &mut group["typical"]))
            }
            _ => {}
        }
    }
    routes
}
