//! The browser's files, embedded from `viewer/public`: the editor's page, the style sheets and the bundled scripts.
//!
//! `npm run bundle` in `viewer` makes the bundles from the JavaScript sources. The bundles are checked in, so
//! building this crate needs no Node.

use include_dir::{Dir, include_dir};

static PUBLIC: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/viewer/public");

/// The style sheet that a report holds inline.
pub(crate) const REPORT_STYLE: &str = include_str!("../viewer/public/viewer.css");
/// The script that a report holds inline. It defines the global `ghostrunViewer`.
pub(crate) const REPORT_SCRIPT: &str = include_str!("../viewer/public/report.bundle.js");

/// The media type and the text of the editor's file at the path of a URL, or `None` if there is no such file.
pub fn find(path: &str) -> Option<(&'static str, &'static str)> {
    let name = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let media_type = match name.rsplit('.').next()? {
        "js" => "text/javascript",
        "css" => "text/css",
        "svg" => "image/svg+xml",
        "html" => "text/html",
        _ => return None,
    };
    Some((media_type, PUBLIC.get_file(name)?.contents_utf8()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_file_that_the_editors_page_links_to_is_embedded() {
        let (_, page) = find("/").unwrap();
        let links: Vec<_> = page.split('"').filter(|value| value.starts_with('/')).collect();
        assert!(links.contains(&"/editor.bundle.js"));
        for link in links {
            assert!(find(link).is_some(), "{link}");
        }
    }

    /// An HTML parser ends an inline script at `</script`, and after `<!--` it may miss the real end.
    #[test]
    fn nothing_in_the_inline_script_or_style_ends_its_element() {
        let script = REPORT_SCRIPT.to_lowercase();
        assert!(!script.contains("</script") && !script.contains("<!--"));
        assert!(!REPORT_STYLE.to_lowercase().contains("</style"));
    }
}
