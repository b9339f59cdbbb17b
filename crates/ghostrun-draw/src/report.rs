//! An analysis as one HTML file that needs nothing else.

use ghostrun_world::{Level, Plan};
use serde_json::{Value, json};

use crate::canvas::escaped;
use crate::plan::title;
use crate::scene::{scene, story};

const STYLE: &str = include_str!("../viewer/viewer.css");
/// Each comes after those that it imports.
const MODULES: [&str; 13] = [
    include_str!("../viewer/dom.js"),
    include_str!("../viewer/motion.js"),
    include_str!("../viewer/sight.js"),
    include_str!("../viewer/props.js"),
    include_str!("../viewer/layers.js"),
    include_str!("../viewer/camera.js"),
    include_str!("../viewer/map.js"),
    include_str!("../viewer/playback.js"),
    include_str!("../viewer/risk.js"),
    include_str!("../viewer/order.js"),
    include_str!("../viewer/spacetime.js"),
    include_str!("../viewer/panels.js"),
    include_str!("../viewer/viewer.js"),
];

/// `analysis` is what `ghostrun analyze --json` prints. The findings can be read even where scripts do not run.
pub fn draw(level: &Level, headline: &str, analysis: &Value) -> String {
    let text = |value: &Value| escaped(value.as_str().unwrap_or_default());
    let findings: String = analysis["findings"]
        .as_array()
        .into_iter()
        .flatten()
        .map(|it| format!("<li>{}</li>\n", text(it)))
        .collect();
    let (mut analysis, mut longest) = (analysis.clone(), None::<f64>);
    for route in routes(&mut analysis) {
        if let Ok(plan) = serde_json::from_value::<Plan>(route["plan"].clone()) {
            (route["story"], longest) =
                (story(level, &plan), Some(longest.unwrap_or(0.0).max(plan.duration())));
        }
    }
    // With no route to follow, it plays for a lap of every guard.
    let (world, def) = (level.world(), level.def());
    let duration = longest
        .unwrap_or_else(|| world.first_laps_end().max(world.bounds.size().length() / def.player.speed));
    let data = json!({"scene": scene(world, duration), "analysis": analysis});
    // No `<` may be left for the browser to take for the end of the script.
    let data = data.to_string().replace('<', "\\u003c");
    // A file has nowhere to import from, so the modules become one.
    let lines = MODULES.iter().flat_map(|module| module.lines()).filter(|line| !line.starts_with("import "));
    let script: String = lines.map(|line| line.trim_start_matches("export ").to_owned() + "\n").collect();
    let (title, headline, verdict) = (escaped(title(level)), escaped(headline), text(&analysis["verdict"]));
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>{title} · ghostrun</title>
<style>{STYLE}</style>
</head>
<body>
<main>
<header>
<p class="eyebrow">ghostrun report</p>
<h1>{title}</h1>
<p class="headline"><span class="verdict {verdict}">{verdict}</span> {headline}</p>
<ul class="findings">
{findings}</ul>
</header>
<div id="viewer"></div>
</main>
<script type="application/json" id="data">{data}</script>
<script type="module">
{script}
showViewer(document.getElementById("viewer"), JSON.parse(document.getElementById("data").textContent));
</script>
</body>
</html>
"#
    )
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
