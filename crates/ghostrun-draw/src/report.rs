//! An analysis as one HTML file that needs nothing else.

use ghostrun_world::Level;
use serde_json::{Value, json};

use crate::canvas::escaped;
use crate::plan::title;
use crate::scene::scene;

const STYLE: &str = include_str!("../viewer/viewer.css");
/// Each comes after those that it imports.
const MODULES: [&str; 11] = [
    include_str!("../viewer/dom.js"),
    include_str!("../viewer/motion.js"),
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
    let data = json!({"scene": scene(level.world(), duration(level, analysis)), "analysis": analysis});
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

/// Long enough for every route, or with none for a lap of every guard.
fn duration(level: &Level, analysis: &Value) -> f64 {
    let list = |key: &str| analysis[key].as_array().into_iter().flatten();
    let plans = analysis["plans"].as_object().into_iter().flat_map(|plans| plans.values());
    let routes =
        plans.chain(list("recorded_routes")).chain(list("route_groups").map(|group| &group["typical"]));
    let ends = routes.filter_map(|route| route["plan"]["steps"].as_array()?.last()?["t"].as_f64());
    let world = level.world();
    let crossing = world.bounds.size().length() / world.def.player.speed;
    ends.reduce(f64::max).unwrap_or_else(|| world.first_laps_end().max(crossing))
}
