//! The files of the viewer and of the editor's page, each by its path in `viewer`.

macro_rules! embedded {
    ($($path:literal),* $(,)?) => { &[$(($path, include_str!(concat!("../viewer/", $path)))),*] };
}

pub const STYLE: &str = include_str!("../viewer/viewer.css");

/// Each comes after those that it imports.
pub const VIEWER: &[(&str, &str)] = embedded![
    "dom.js",
    "motion.js",
    "sight.js",
    "props.js",
    "layers.js",
    "camera.js",
    "map.js",
    "playback.js",
    "risk.js",
    "order.js",
    "spacetime.js",
    "panels.js",
    "viewer.js",
    "replay.js",
];

const EDITOR: &[(&str, &str)] = embedded![
    "editor/answers.js",
    "editor/api.js",
    "editor/commands.js",
    "editor/cones.js",
    "editor/desk.js",
    "editor/dialogs.js",
    "editor/disk.js",
    "editor/drafts.js",
    "editor/drawing.js",
    "editor/editor.css",
    "editor/fields.js",
    "editor/geometry.js",
    "editor/handles.js",
    "editor/icon.svg",
    "editor/index.html",
    "editor/json.js",
    "editor/kinds.js",
    "editor/main.js",
    "editor/parse.js",
    "editor/people.js",
    "editor/play.js",
    "editor/print.js",
    "editor/properties.js",
    "editor/recovery.js",
    "editor/references.js",
    "editor/routes.js",
    "editor/saving.js",
    "editor/selection.js",
    "editor/stage.js",
    "editor/timeline.js",
    "editor/toolbar.js",
    "editor/tools.js",
    "editor/trees.js",
    "editor/verdict.js",
    "editor/welcome.js",
];

/// The media type and the text of what the editor's page has at this path of a URL.
pub fn find(path: &str) -> Option<(&'static str, &'static str)> {
    let path = if path == "/" { "editor/index.html" } else { path.strip_prefix('/')? };
    let (_, text) = VIEWER.iter().chain(EDITOR).chain(&[("viewer.css", STYLE)]).find(|it| it.0 == path)?;
    let kind = match path.rsplit('.').next()? {
        "js" => "text/javascript",
        "css" => "text/css",
        "svg" => "image/svg+xml",
        _ => "text/html",
    };
    Some((kind, text))
}
