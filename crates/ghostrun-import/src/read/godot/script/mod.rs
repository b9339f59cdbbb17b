//! Reads what scripts say of their nodes: their classes, their constants and the defaults of their variables.
//! A scene omits a value that equals its default. No script is ever run.
//!
//! `gdscript` and `csharp` read the `outline` of one file. This module joins the outlines of scripts that
//! extend each other into a [`Script`], and `expression` works out their values.

mod building;
mod csharp;
mod expression;
mod gdscript;
mod outline;
mod tokens;
mod values;

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use ghostrun_world::InputError;

use super::project::Project;
use super::variant::{File, Resource};
use crate::limits;
use crate::source::stem;
pub use building::Building;
use expression::{Context, Term, evaluate, names};
use outline::{Assignment, Base, Function, Member, MemberKind, Outline};
use values::Scope;
pub use values::{CODE, Script};

/// A script that is longer than this, in bytes, or has more members, is not read.
const MAX_SCRIPT_BYTES: usize = 4 << 20;
const MAX_MEMBERS: usize = 5_000;
/// How many steps are followed from a constant to one that is declared later or in another script.
const MAX_STEPS: usize = 8;

/// One script's own declarations.
struct Source {
    /// The script's file. For a built-in script, it is the scene's file with `::` and the script's id.
    path: PathBuf,
    /// The file's name without its ending, or empty for a built-in script.
    stem: String,
    outline: Outline,
    /// The path as it is written, if the script cannot be read.
    unread: Option<String>,
}

/// Reads scripts, and caches each stage by the script's path.
#[derive(Default)]
pub struct Scripts {
    sources: HashMap<PathBuf, Rc<Source>>,
    constants: HashMap<PathBuf, Rc<Scope>>,
    scripts: HashMap<PathBuf, Rc<Script>>,
}

impl Scripts {
    /// The script that `resource` refers to or holds.
    pub fn of(&mut self, resource: &Resource, project: &mut Project<'_>) -> Result<Rc<Script>, InputError> {
        let path = resource.file.as_ref().map_or(&resource.address, |file| &file.path);
        if !self.scripts.contains_key(path) {
            let source = match &resource.file {
                Some(file) => self.source(file, project),
                None => {
                    let text = Some(resource.properties.get("script/source").text());
                    Rc::new(Source::new(path, String::new(), "a built-in script", text))
                }
            };
            let chain = self.inheritance_chain(source, project)?;
            let script = self.join(&chain, project)?;
            self.scripts.insert(path.clone(), Rc::new(script));
        }
        Ok(self.scripts[path].clone())
    }

    fn source(&mut self, File { written, path }: &File, project: &mut Project<'_>) -> Rc<Source> {
        let read = || Rc::new(Source::new(path, stem(path), written, project.script_text(path).as_deref()));
        self.sources.entry(path.clone()).or_insert_with(read).clone()
    }

    /// The scripts that `source` extends, the most basic first, and then itself. A cycle is followed only once.
    fn inheritance_chain(
        &mut self,
        source: Rc<Source>,
        project: &mut Project<'_>,
    ) -> Result<Vec<Rc<Source>>, InputError> {
        let mut chain = Vec::new();
        let mut seen = HashSet::new();
        let mut next = Some(source);
        while let Some(source) =
            next.filter(|it| seen.insert(it.path.canonicalize().unwrap_or_else(|_| it.path.clone())))
        {
            limits::check(chain.len(), limits::MAX_DEPTH, "scripts that extend each other")?;
            let base = match &source.outline.base {
                Some(Base::Path(path)) => Some(project.locate(&source.path, path, "")),
                Some(Base::Class(class)) => project.script_named(class),
                None => None,
            };
            next = base.map(|file| self.source(&file, project));
            chain.push(source);
        }
        chain.reverse();
        Ok(chain)
    }

    /// Works out the values of a chain of scripts, in the order in which Godot makes an object.
    fn join(&mut self, chain: &[Rc<Source>], project: &mut Project<'_>) -> Result<Script, InputError> {
        let mut scope = self.constants_of(chain, 0, project)?;
        let (mut constants, mut variables) = (Vec::new(), Vec::<Member>::new());
        for source in chain {
            for member in &source.outline.members {
                match member.kind {
                    MemberKind::Enumerator => {}
                    MemberKind::Constant => constants.push(member.clone()),
                    MemberKind::Exported | MemberKind::Plain => {
                        self.import(member, &mut scope, 0, project)?;
                        assign(member, &mut scope, &source.path, project);
                        variables.push(member.clone());
                    }
                }
            }
        }
        for (source, Assignment { name, value }) in assignments(chain, |outline| outline.init.as_ref()) {
            if let Some(member) = variables.iter_mut().rfind(|member| member.name == *name) {
                member.value.clone_from(value);
                self.import(member, &mut scope, 0, project)?;
                assign(member, &mut scope, &source.path, project);
            }
        }
        let changes = |name: &str| chain.iter().any(|source| source.outline.changing.contains(name));
        variables.retain(|member| member.kind == MemberKind::Exported || !changes(&member.name));
        let mut ready = Vec::new();
        let made_by = |function_of| assignments(chain, function_of).into_iter().map(|(_, made)| made);
        // A getter whose value cannot be worked out shows the game's state, such as a present speed.
        let context = Context { named: &|name| scope.get(name).cloned(), preload: &|_| None };
        let getters = chain.iter().flat_map(|source| &source.outline.getters);
        let getters: Vec<_> = getters.filter(|getter| evaluate(&getter.value, &context).is_some()).collect();
        let in_order = made_by(|outline| outline.entering.as_ref())
            .chain(chain.iter().flat_map(|source| &source.outline.on_ready))
            .chain(made_by(|outline| outline.ready.as_ref()))
            .chain(getters);
        for assignment in in_order {
            if variables.iter().any(|member| member.name == assignment.name) {
                let member = Member::new(&assignment.name, MemberKind::Plain, &assignment.value);
                self.import(&member, &mut scope, 0, project)?;
                ready.push(assignment.clone());
            }
        }
        // Names are compared loosely and the last counts, so an exported `speed` must come after a `SPEED`.
        let (exported, plain) = variables.into_iter().partition(|member| member.kind == MemberKind::Exported);
        let classes = chain.iter().rev().flat_map(|source| [&source.stem, &source.outline.class]);
        Ok(Script {
            classes: classes.filter(|class| !class.is_empty()).cloned().collect(),
            unread: chain.iter().find_map(|source| source.unread.clone()),
            updates_tiles: chain.iter().any(|source| source.outline.updates_tiles),
            building: chain.iter().map(|source| source.outline.building).max().unwrap_or_default(),
            scope,
            members: [plain, constants, exported].concat(),
            ready,
        })
    }

    /// The constants and enums of a chain of scripts. `steps` counts the scripts that asked for them in turn.
    fn constants_of(
        &mut self,
        chain: &[Rc<Source>],
        steps: usize,
        project: &mut Project<'_>,
    ) -> Result<Scope, InputError> {
        let mut scope = Scope::new();
        for source in chain {
            let is_constant = |it: &&Member| matches!(it.kind, MemberKind::Constant | MemberKind::Enumerator);
            let mut unknown: Vec<_> = source.outline.members.iter().filter(is_constant).collect();
            for _ in 0..MAX_STEPS {
                let count = unknown.len();
                for member in std::mem::take(&mut unknown) {
                    self.import(member, &mut scope, steps, project)?;
                    assign(member, &mut scope, &source.path, project);
                    unknown.extend((!scope.contains_key(&member.name)).then_some(member));
                }
                if unknown.len() == count {
                    break;
                }
            }
        }
        Ok(scope)
    }

    /// Adds to `scope` the constants of other scripts that `member` uses, such as `Tuning.SPEED`.
    fn import(
        &mut self,
        member: &Member,
        scope: &mut Scope,
        steps: usize,
        project: &mut Project<'_>,
    ) -> Result<(), InputError> {
        for name in names(&member.value).chain([member.type_name.as_str()]) {
            let is_wanted = steps < MAX_STEPS && !scope.contains_key(name) && !name.ends_with(".new");
            let Some((owner, constant)) = name.split_once('.').filter(|_| is_wanted) else { continue };
            let file = match scope.get(owner) {
                Some(preloaded) => preloaded.value.resource().and_then(|script| script.file.clone()),
                None => project.script_named(owner),
            };
            let Some(file) = file else { continue };
            if !self.constants.contains_key(&file.path) {
                // The empty entry ends a cycle of scripts that use each other's constants.
                self.constants.insert(file.path.clone(), Rc::default());
                let source = self.source(&file, project);
                let chain = self.inheritance_chain(source, project)?;
                let constants = self.constants_of(&chain, steps + 1, project)?;
                self.constants.insert(file.path.clone(), Rc::new(constants));
            }
            scope.extend(self.constants[&file.path].get(constant).map(|term| (name.into(), term.clone())));
        }
        Ok(())
    }
}

impl Source {
    /// `text` is `None` if the file cannot be read.
    fn new(path: &Path, stem: String, written: &str, text: Option<&str>) -> Self {
        let outline = text.filter(|text| text.len() <= MAX_SCRIPT_BYTES).map(|text| {
            let is_csharp = path.extension().is_some_and(|extension| extension == "cs");
            if is_csharp { csharp::outline(text, &stem) } else { gdscript::outline(text) }
        });
        let outline = outline.filter(|outline| outline.members.len() <= MAX_MEMBERS);
        let unread = outline.is_none().then(|| written.into());
        Self { path: path.into(), stem, outline: outline.unwrap_or_default(), unread }
    }
}

/// Gives `member` its value in `scope`, or removes it if that cannot be worked out. `path` is its script.
fn assign(member: &Member, scope: &mut Scope, path: &Path, project: &Project<'_>) {
    let named = |name: &str| scope.get(name).cloned();
    let term = if member.value.is_empty() {
        let of_an_enum = named(&member.type_name).filter(|term| term.is_integer);
        Some(of_an_enum.unwrap_or_else(|| Term::zero_of(&member.type_name)))
    } else {
        evaluate(
            &member.value,
            &Context { named: &named, preload: &|file| Some(project.preload(path, file)) },
        )
    };
    match term {
        Some(term) => scope.insert(member.name.clone(), term.stored_as(&member.type_name)),
        None => scope.remove(&member.name),
    };
}

/// The assignments that a call of one function makes. A script's function replaces that of its base, unless it
/// calls it.
fn assignments(
    chain: &[Rc<Source>],
    function_of: fn(&Outline) -> Option<&Function>,
) -> Vec<(&Source, &Assignment)> {
    let mut made = Vec::new();
    for source in chain {
        let Some(function) = function_of(&source.outline) else { continue };
        if !function.calls_base {
            made.clear();
        }
        made.extend(function.assignments.iter().take(MAX_MEMBERS).map(|assignment| (&**source, assignment)));
    }
    made
}
