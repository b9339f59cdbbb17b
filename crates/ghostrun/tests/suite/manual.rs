//! Tests of the Markdown manual: its links resolve, its index is complete, and its tutorial is true.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

/// The parts of a Markdown page that these tests look at.
#[derive(Default)]
struct Page {
    /// The destination of each link and picture, as written.
    links: Vec<String>,
    /// The anchor of each heading.
    anchors: HashSet<String>,
    code_blocks: Vec<CodeBlock>,
}

/// A fenced code block.
struct CodeBlock {
    /// What follows the opening fence, such as `json levels/vault.json`.
    info: String,
    text: String,
}

impl Page {
    fn read(path: &Path) -> Self {
        let markdown = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
        let mut page = Self::default();
        // The text since the start of the latest heading or code block.
        let mut text = String::new();
        let mut fence_info = None;
        for event in Parser::new_ext(&markdown, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.to_string());
                }
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) => {
                    text.clear();
                    fence_info = Some(info.to_string());
                }
                Event::Text(part) | Event::Code(part) => text.push_str(&part),
                Event::End(TagEnd::Heading(_)) => {
                    page.anchors.insert(anchor(&text));
                }
                Event::End(TagEnd::CodeBlock) => {
                    if let Some(info) = fence_info.take() {
                        page.code_blocks.push(CodeBlock { info, text: text.clone() });
                    }
                }
                _ => {}
            }
        }
        page
    }
}

/// The anchor that GitHub gives a heading: lower case, with no punctuation, and hyphens for spaces.
fn anchor(heading: &str) -> String {
    let is_kept = |letter: &char| letter.is_alphanumeric() || matches!(letter, ' ' | '-' | '_');
    heading.to_lowercase().chars().filter(is_kept).collect::<String>().replace(' ', "-")
}

/// The root folder of the repository.
fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// The files and folders directly inside `folder`.
fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

fn is_markdown(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "md")
}

/// The Markdown files in a folder and in all folders below it.
fn pages_under(folder: &Path) -> Vec<PathBuf> {
    entries(folder)
        .flat_map(|path| if path.is_dir() { pages_under(&path) } else { vec![path] })
        .filter(|path| is_markdown(path))
        .collect()
}

/// Whether a relative link on the page at `from` leads to a file, and to a heading if it names one.
fn resolves(from: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { from.to_owned() } else { from.parent().unwrap().join(file) };
    target.exists() && (anchor.is_empty() || Page::read(&target).anchors.contains(anchor))
}

#[test]
fn every_relative_link_and_anchor_resolves() {
    let mut pages = pages_under(&repository().join("docs"));
    pages.extend(entries(repository()).filter(|path| is_markdown(path)));
    let mut broken = Vec::new();
    for page in &pages {
        for link in Page::read(page).links {
            if !link.contains("://") && !resolves(page, &link) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "these links are broken:\n{}", broken.join("\n"));
}

#[test]
fn a_missing_file_or_heading_counts_as_a_broken_link() {
    let index = repository().join("docs/README.md");
    assert!(resolves(&index, "reference/rules.md#take-downs"));
    assert!(!resolves(&index, "reference/rules.md#takedowns"));
    assert!(!resolves(&index, "rules.md"));
}

#[test]
fn the_index_lists_every_page() {
    let docs = repository().join("docs");
    let index = docs.join("README.md");
    let listed: HashSet<PathBuf> = Page::read(&index).links.iter().map(|link| docs.join(link)).collect();
    let mut missing = pages_under(&docs);
    missing.retain(|page| *page != index && !listed.contains(page));
    assert!(missing.is_empty(), "add these pages to docs/README.md: {missing:?}");
}

/// Follows the tutorial in an empty folder, as a reader would.
///
/// A block marked `json FILE` is saved as that file, a block marked `diff FILE` is an edit to it, and a
/// `console` block holds commands with their output.
#[test]
fn the_tutorial_shows_what_its_commands_print() {
    let folder = tempfile::tempdir().unwrap();
    let mut sessions = 0;
    for block in Page::read(&repository().join("docs/tutorial.md")).code_blocks {
        match block.info.split_whitespace().collect::<Vec<_>>()[..] {
            ["json", file] => {
                let path = folder.path().join(file);
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(path, block.text).unwrap();
            }
            ["diff", file] => apply_diff(&folder.path().join(file), &block.text),
            ["console"] => {
                assert_eq!(run_session(folder.path(), &block.text), block.text);
                sessions += 1;
            }
            // Installing ghostrun, opening the editor and a CI service's settings cannot run here.
            ["sh" | "yaml"] => {}
            _ => panic!("this test would skip the block marked {:?}", block.info),
        }
    }
    assert!(sessions > 0);
    for output in ["vault.svg", "report.html", "results.xml"] {
        assert!(folder.path().join(output).exists(), "{output}");
    }
}

/// Edits a file by one hunk of a unified diff, whose old lines must occur in the file exactly once.
fn apply_diff(file: &Path, hunk: &str) {
    let without = |sign: char| -> String {
        hunk.split_inclusive('\n').filter(|line| !line.starts_with(sign)).map(|line| &line[1..]).collect()
    };
    let old_lines = without('+');
    let new_lines = without('-');
    let text = fs::read_to_string(file).unwrap();
    assert_eq!(text.matches(&old_lines).count(), 1, "{hunk}\ndoes not fit\n{text}");
    fs::write(file, text.replace(&old_lines, &new_lines)).unwrap();
}

/// Runs the lines of a console block that begin with `$ `, and returns the block with their real output.
///
/// It needs no shell. It knows `ghostrun ARGUMENTS`, with or without `> FILE`, and `echo $?`.
fn run_session(folder: &Path, session: &str) -> String {
    let mut transcript = String::new();
    let mut exit_code = None;
    for line in session.lines().filter_map(|line| line.strip_prefix("$ ")) {
        transcript += &format!("$ {line}\n");
        if line == "echo $?" {
            transcript += &format!("{}\n", exit_code.expect("a command comes before `echo $?`"));
            continue;
        }
        let (command, redirect) = match line.split_once(" > ") {
            Some((command, file)) => (command, Some(file)),
            None => (line, None),
        };
        let arguments = command.strip_prefix("ghostrun ").expect("only ghostrun can be run");
        let output = std::process::Command::new(env!("CARGO_BIN_EXE_ghostrun"))
            .args(arguments.split_whitespace())
            .current_dir(folder)
            .output()
            .unwrap();
        exit_code = output.status.code();
        transcript += &String::from_utf8_lossy(&output.stderr);
        match redirect {
            Some(file) => fs::write(folder.join(file), &output.stdout).unwrap(),
            None => transcript += &String::from_utf8_lossy(&output.stdout),
        }
    }
    // The page shows paths as they are printed on Unix.
    transcript.replace(std::path::MAIN_SEPARATOR, "/")
}
