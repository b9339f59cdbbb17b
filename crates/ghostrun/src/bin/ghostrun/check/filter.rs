//! Applies `--include`, `--exclude` and the mappings' `[check]` tables to the files that `ghostrun check` finds.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use ghostrun::import::{LevelFilter, PathPattern, PatternList};
use ghostrun::text::quoted;

use crate::arguments::Check;
use crate::failure::Failure;
use crate::levels::split_source;
use crate::output;

/// The lists of the two flags come first in [`Filter::lists`].
const FLAGS: [usize; 2] = [0, 1];

/// Decides which files are checked, and remembers which patterns have matched.
pub struct Filter {
    lists: Vec<List>,
    /// For each folder, the indices of the lists that apply to its files.
    by_folder: HashMap<PathBuf, Vec<usize>>,
    /// The mapping of `--mapping`, which replaces those in the folders.
    mapping: Option<PathBuf>,
}

/// The patterns of one flag, or of one key in one mapping.
struct List {
    is_include: bool,
    /// Each pattern, and whether it has matched a file.
    patterns: Vec<(PathPattern, bool)>,
    /// The mapping as messages name it, and its canonical path. It is `None` for a flag.
    mapping: Option<(PathBuf, PathBuf)>,
    /// Whether all that the patterns could match is searched, and not just a part of the mapping's folder.
    is_searched_whole: bool,
}

impl Filter {
    pub fn new(arguments: &Check) -> Self {
        let lists =
            vec![List::new(true, &arguments.include, None), List::new(false, &arguments.exclude, None)];
        Self { lists, by_folder: HashMap::new(), mapping: arguments.editor.mapping.clone() }
    }

    /// Whether to check a level that the command line names. Only the flags apply to it.
    pub fn takes_named(&mut self, level: &Path) -> bool {
        self.takes(&FLAGS, Path::new(""), level)
    }

    /// Whether to check a level that was found in the folder `root`.
    pub fn takes_found(&mut self, root: &Path, level: &Path) -> Result<bool, Failure> {
        let lists = self.lists_for(&split_source(level).0)?;
        Ok(self.takes(&lists, root, level))
    }

    /// Whether the folder at `path`, which was found in `root`, is excluded with all that is in it.
    pub fn excludes_folder(&mut self, root: &Path, path: &Path) -> bool {
        let is_given = self.mapping.is_some();
        self.lists_for(path).unwrap_or_default().into_iter().any(|index| {
            let list = &mut self.lists[index];
            !list.is_include && list.matches(root, path, true, is_given)
        })
    }

    /// Warns of each pattern that matched no file. It is an error if that may have left a level unchecked.
    pub fn report_unmatched(&self) -> Result<(), Failure> {
        for list in &self.lists {
            let key = if list.is_include { "include" } else { "exclude" };
            let place =
                if list.mapping.is_some() { format!("{key} under [check]") } else { format!("--{key}") };
            for (pattern, _) in list.patterns.iter().filter(|(_, has_matched)| !has_matched) {
                let problem = format!(
                    "the pattern {} of {place} matches none of the files that could be levels",
                    quoted(&pattern.to_string())
                );
                match &list.mapping {
                    _ if list.is_include && list.is_searched_whole => {
                        let help = "correct it or remove it; * stays within one name, and ** spans folders";
                        let failure = Failure::new(problem, help);
                        return Err(list
                            .mapping
                            .iter()
                            .fold(failure, |failure, (file, _)| failure.in_file(file)));
                    }
                    Some((file, _)) => output::warn(file, &problem),
                    None => output::diagnose(&format!("warning: {problem}")),
                }
            }
        }
        Ok(())
    }

    /// Whether `level` gets past all of `lists`. One level of a project also matches as its project's file.
    fn takes(&mut self, lists: &[usize], root: &Path, level: &Path) -> bool {
        let (file, is_given) = (split_source(level).0, self.mapping.is_some());
        let mut is_taken = true;
        for &index in lists {
            let list = &mut self.lists[index];
            if !list.patterns.is_empty() {
                let is_matched = list.matches(root, &file, false, is_given)
                    | (file != level && list.matches(root, level, false, is_given));
                is_taken &= is_matched == list.is_include;
            }
        }
        is_taken
    }

    /// The indices of the lists that apply to `file`. It reads each folder's mappings once.
    fn lists_for(&mut self, file: &Path) -> Result<Vec<usize>, Failure> {
        let folder = file.parent().unwrap_or(file);
        if let Some(known) = self.by_folder.get(folder) {
            return Ok(known.clone());
        }
        let mut indices = FLAGS.to_vec();
        for mapping in
            self.mapping.clone().map_or_else(|| LevelFilter::mappings_above(file), |given| vec![given])
        {
            let filter = LevelFilter::of_mapping(&mapping)?;
            // The flag --include replaces the mappings' lists of that name.
            let include = filter.include.filter(|_| self.lists[FLAGS[0]].patterns.is_empty());
            indices.extend(include.map(|list| self.index_of(true, &list)));
            indices.extend(filter.exclude.map(|list| self.index_of(false, &list)));
        }
        self.by_folder.insert(folder.into(), indices.clone());
        Ok(indices)
    }

    /// The index of a mapping's list, which is added if it is new.
    fn index_of(&mut self, is_include: bool, list: &PatternList) -> usize {
        let path = canonical(&list.mapping);
        let is_the_same = |known: &List| {
            known.is_include == is_include && known.mapping.as_ref().is_some_and(|(_, other)| *other == path)
        };
        self.lists.iter().position(is_the_same).unwrap_or_else(|| {
            self.lists.push(List::new(is_include, &list.patterns, Some((list.mapping.clone(), path))));
            self.lists.len() - 1
        })
    }
}

impl List {
    fn new(is_include: bool, patterns: &[PathPattern], mapping: Option<(PathBuf, PathBuf)>) -> Self {
        let patterns = patterns.iter().map(|pattern| (pattern.clone(), false)).collect();
        Self { is_include, patterns, is_searched_whole: mapping.is_none(), mapping }
    }

    /// Whether any pattern matches `path`, which was found in `root`. `is_given` says that `--mapping` is.
    ///
    /// A flag's pattern starts from `root` or from the current folder. A mapping's starts from its own folder,
    /// or from `root` if the mapping is kept apart from the game.
    fn matches(&mut self, root: &Path, path: &Path, is_a_folder: bool, is_given: bool) -> bool {
        let in_root = names_in(path.strip_prefix(root).unwrap_or(path));
        let (main, other) = match self.mapping.as_ref().and_then(|(_, file)| file.parent()) {
            None => (in_root, Some(names_in(path))),
            Some(home) => {
                let root = canonical(root);
                self.is_searched_whole |= root == home || !root.starts_with(home);
                match root.join(&in_root).strip_prefix(home) {
                    Ok(in_home) => (in_home.into(), is_given.then_some(in_root)),
                    Err(_) => (in_root, None),
                }
            }
        };
        let mut is_matched = false;
        for (pattern, has_matched) in &mut self.patterns {
            let other = other.as_ref().filter(|_| pattern.is_anchored());
            if [&main].into_iter().chain(other).any(|path| pattern.matches(path, is_a_folder)) {
                (is_matched, *has_matched) = (true, true);
            }
        }
        is_matched
    }
}

/// `path` without a leading `./` or `/`, as patterns are.
fn names_in(path: &Path) -> PathBuf {
    path.components().filter(|part| !matches!(part, Component::CurDir | Component::RootDir)).collect()
}

fn canonical(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}
