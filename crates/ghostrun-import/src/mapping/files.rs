//! The files of one mapping: the file that was asked for, and those that it `extends`.

use std::path::{Path, PathBuf};

use ghostrun_world::InputError;
use ghostrun_world::text::printable;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::VERSION;
use super::entry::{Entry, Text, Texts};
use crate::source::{FileStack, Sources, relative_to};

/// Reads the mapping at `path` and all that it extends. Each file comes once, after those that it extends.
pub fn read(path: &Path, sources: &mut Sources) -> Result<Texts, InputError> {
    let text = sources.text("mapping", path)?;
    let mut reader =
        Reader { sources, stack: FileStack::default(), done: Vec::new(), texts: Texts::default() };
    reader.stack.enter(path)?;
    reader.add(path, text)?;
    Ok(reader.texts)
}

struct Reader<'a> {
    sources: &'a mut Sources,
    stack: FileStack,
    /// The canonical paths of the files in `texts`.
    done: Vec<PathBuf>,
    texts: Texts,
}

impl Reader<'_> {
    /// Adds the files that `text` extends, and then `text` itself.
    fn add(&mut self, path: &Path, text: String) -> Result<(), InputError> {
        let mut own = Texts::default();
        own.push(Some(path), text.clone());
        for file in own.iter() {
            let document = document(file, &own)?;
            let entries = Entry::root(&document, &own).entries()?;
            for entry in entries.iter().filter(|entry| entry.key == "extends").flat_map(Entry::items) {
                let written = entry.text().map_err(|_| entry.is_not("a path", "\"../ghostrun.toml\""))?;
                self.add_base(&relative_to(path, written), entry)?;
            }
        }
        self.texts.push(Some(path), text);
        Ok(())
    }

    /// Adds the file that `entry`, an item of `extends`, names.
    fn add_base(&mut self, path: &Path, entry: Entry<'_>) -> Result<(), InputError> {
        let Some(canonical) = path.canonicalize().ok().filter(|path| path.is_file()) else {
            let problem = format!("the mapping {} is missing", printable(&path.display().to_string()));
            return Err(entry.refuse(problem, "write its path from the folder of the file that extends it"));
        };
        if !self.done.contains(&canonical) {
            self.stack.enter(path).map_err(|error| entry.refuse(error.problem(), error.help()))?;
            let text = self.sources.text("mapping", path)?;
            self.add(path, text)?;
            self.stack.leave();
            self.done.push(canonical);
        }
        Ok(())
    }
}

/// Parses one of `texts`, and checks its version. The positions in the result are those of `texts`.
pub fn document<'a>(file: &'a Text, texts: &'a Texts) -> Result<Spanned<DeValue<'a>>, InputError> {
    let table = DeTable::parse(&file.text).map_err(|error| {
        let problem = format!("this is not valid TOML: {}", printable(error.message()));
        let help = "put text in double quotes, and each key = value on a line of its own";
        texts.locate(InputError::new(problem, help), file.start + error.span().map_or(0, |span| span.start))
    })?;
    let document = shifted(Spanned::new(table.span(), DeValue::Table(table.into_inner())), file.start);
    // The version comes first, so that a newer format's keys are not reported as spelling mistakes.
    Entry::root(&document, texts).get("version").iter().try_for_each(check_version)?;
    Ok(document)
}

fn check_version(entry: &Entry<'_>) -> Result<(), InputError> {
    match entry.read::<u32>() {
        Ok(1..=VERSION) => Ok(()),
        Ok(newer @ 1..) => Err(entry.refuse(
            format!("version {newer} is newer than this ghostrun reads, which is up to {VERSION}"),
            "upgrade ghostrun",
        )),
        _ => Err(entry.is_not("a whole number from 1", "version = 1")),
    }
}

/// `value` with every position in it moved on by `offset`.
fn shifted(value: Spanned<DeValue<'_>>, offset: usize) -> Spanned<DeValue<'_>> {
    let moved = |span: std::ops::Range<usize>| span.start + offset..span.end + offset;
    let span = moved(value.span());
    let value = match value.into_inner() {
        DeValue::Array(items) => {
            DeValue::Array(items.into_iter().map(|item| shifted(item, offset)).collect())
        }
        DeValue::Table(table) => DeValue::Table(
            table
                .into_iter()
                .map(|(key, value)| {
                    (Spanned::new(moved(key.span()), key.into_inner()), shifted(value, offset))
                })
                .collect(),
        ),
        single => single,
    };
    Spanned::new(span, value)
}
