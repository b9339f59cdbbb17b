//! Drafts a mapping for a scene by weighing evidence: the words in names, the values, how things are built, and how
//! scripts use them.
//!
//! `cast` scores the things for each role, `fields` scores their values, and `matches` finds the conditions that pick
//! them. The words and their weights are all in `vocabulary`.

mod cast;
mod cones;
mod fields;
mod inventory;
mod matches;
mod mends;
mod objects;
mod obstacles;
mod patrols;
mod project;
mod scripts;
mod survey;
mod table;
mod vocabulary;
mod words;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use crate::Editor;
use crate::mapping::VERSION;
use crate::scene::{NodeId, Scene};
use cast::{Cast, Scored};
use fields::{CLOSE, Field, Fields, best};
use matches::selectors;
use project::Project;
use survey::Survey;
use table::{Table, comment, literal, some_of};
use vocabulary::{CAMERA, CARRIES, CROUCH_SPEED, KEY, PLAYER_SPEED};

/// The most types of guard that get a rule.
const MAX_GUARD_TYPES: usize = 30;

/// The text of a draft for `scene`, which was read from `path` and from the `opened` files.
pub fn suggest(scene: &Scene, path: &Path, opened: &[PathBuf]) -> String {
    let survey = Survey { scene, project: &Project::of(scene, path, opened) };
    let mut cast = Cast::new(survey);
    let mut players = cast.players();
    cast.take(&leaders(survey, &players));
    let guards: Vec<_> = cast.guards().into_iter().map(|(id, _)| id).collect();
    cast.take(&guards);
    let goals = cast.goals();
    let ends = [leaders(survey, &players), leaders(survey, &goals)].concat();
    cast.take(&ends);
    let mut unsure = Table::default();
    let objects = objects::draft(survey, &mut cast, &ends, &mut unsure);
    let is_unnamed = players.is_empty();
    if is_unnamed {
        players = cast.loners();
    }

    let editor = scene.editor.name();
    let mut text =
        comment(&format!("A draft for {editor}. Check it, and save it as ghostrun.toml beside your levels."));
    text +=
        &comment("Each `unsure` line is a doubt on every verdict. Settle what it says, and then delete it.");
    text += &format!("version = {VERSION}\n");
    let side = guards.iter().take(MAX_GUARD_TYPES).find_map(|&guard| cones::forward(survey, guard));
    if let Some(side) = side.filter(|&side| side != if scene.is_3d { "up" } else { "right" }) {
        text += &format!("\n[units]\nzero = \"{side}\"\n");
    }
    let chosen = leaders(survey, &players);
    let stand_ins = if is_unnamed { stand_ins(survey, &players) } else { String::new() };
    let blank = if stand_ins.is_empty() { Table::default() } else { Table::optional() };
    text += &start_or_goal(survey, "start", &players, is_unnamed, player_values(survey, &chosen, blank));
    text += &stand_ins;
    let is_unnamed = goals.first().is_some_and(|&(id, _)| !cast.is_called_a_goal(id));
    text += &start_or_goal(survey, "goal", &goals, is_unnamed, Table::default());
    let mut rest = match survey.is_an_engine() {
        true => obstacles::of_an_engine(survey, &cast, players.first().map(|&(id, _)| id), &guards),
        false => obstacles::of_a_map(survey, &cast),
    };
    rest += &(objects + &doubles(survey, &cast, &players) + &mends::unreadable(survey, &cast));
    let draft = |stuck: &[NodeId]| format!("{text}{}{rest}", guard_rules(survey, &cast, &guards, stuck));
    mends::mended(scene, &guards, draft, &mut unsure) + &unsure.headed("unsure") + &inventory::names(survey)
}

/// For a game of several heroes, the rules for the maps that lack the first of `players` and have another.
fn stand_ins(survey: Survey<'_>, players: &[Scored]) -> String {
    let mut maps = Vec::from_iter(&survey.project.maps);
    let mut text = String::new();
    for (rank, &(id, _)) in players.iter().enumerate() {
        let has_it = |classes: &BTreeSet<String>| survey.own_classes(id).any(|class| classes.contains(class));
        let levels = maps.extract_if(.., |(_, classes)| has_it(classes));
        let levels = Vec::from_iter(levels.map(|(name, _)| literal(name)));
        if rank > 0 && !levels.is_empty() {
            let mut table = Table::default();
            table.set("levels", format!("[{}]", levels.join(", ")));
            table.unsure("match", "these levels lack the usual player, so this is taken for it");
            text += &player_values(survey, &[id], table).written("player", &selectors(survey, &[id], &[]));
        }
    }
    text
}

/// The rule for the other bodies that the user steers, such as a disguise. They would otherwise be walls.
fn doubles(survey: Survey<'_>, cast: &Cast<'_>, players: &[Scored]) -> String {
    let is_a_double = |&id: &NodeId| {
        !cast.is_taken(id)
            && survey.is_a_character(id)
            && survey.code(&[id]).0.iter().any(|it| it.reads_input)
    };
    let doubles = Vec::from_iter(players.iter().map(|&(id, _)| id).filter(is_a_double));
    let mut table = Table::optional();
    table.unsure(
        "match",
        "these are steered as the player is, so they are taken for other forms of the player",
    );
    table.written("ignore", &selectors(survey, &doubles, &[]))
}

/// What things of one type share: their prefabs, or else their classes.
fn type_of(survey: Survey<'_>, id: NodeId) -> Vec<&str> {
    let prefabs: Vec<_> =
        survey.node(id).prefabs.iter().map(String::as_str).filter(|file| !file.is_empty()).collect();
    if prefabs.is_empty() || !survey.is_an_engine() { survey.own_classes(id).collect() } else { prefabs }
}

/// The best of `ranked`, and the others of its type. Things that have no type must have its score.
fn leaders(survey: Survey<'_>, ranked: &[Scored]) -> Vec<NodeId> {
    let Some(&(first, top)) = ranked.first() else { return Vec::new() };
    let leading = type_of(survey, first);
    let alike = ranked
        .iter()
        .filter(|&&(id, score)| type_of(survey, id) == leading && (score == top || !leading.is_empty()));
    alike.map(|&(id, _)| id).collect()
}

/// The rule for the start or the goal. It is unsure if there are close rivals, or if no name speaks for the choice.
fn start_or_goal(
    survey: Survey<'_>,
    kind: &str,
    ranked: &[Scored],
    is_unnamed: bool,
    mut table: Table,
) -> String {
    let chosen = leaders(survey, ranked);
    let rivals = ranked.iter().filter(|(id, score)| score + CLOSE >= ranked[0].1 && !chosen.contains(id));
    // Scripts find the player by its tag, so a thing without the tag is no rival to one that has it.
    let is_settled = |id: NodeId| survey.is_tagged_player(ranked[0].0) && !survey.is_tagged_player(id);
    let rivals = some_of(rivals.filter(|(id, _)| !is_settled(*id)).map(|&(id, _)| survey.scene.label(id)));
    if !rivals.is_empty() {
        table.unsure("match", format!("the {kind} may instead be {rivals}"));
    } else if is_unnamed {
        table.unsure("match", format!("nothing in its name says that this is the {kind}"));
    }
    let rule = table.written(kind, &selectors(survey, &chosen, &[]));
    if rule.is_empty() { not_found(survey, kind) } else { rule }
}

fn not_found(survey: Survey<'_>, kind: &str) -> String {
    let mut reason = format!("Nothing here looks like a {kind}.");
    if survey.scene.editor == Editor::Godot && !survey.scene.is_live {
        reason += " If a script creates it, draft with `ghostrun capture --suggest`.";
    }
    Table::default().offered(kind, &["name = \"…\"".into()], &reason)
}

fn player_values(survey: Survey<'_>, players: &[NodeId], mut table: Table) -> Table {
    let fields = Fields::of(survey, players);
    let speeds = fields.ranked(&PLAYER_SPEED, |field| {
        (field.largest() > 0.0).then(|| 4 * i32::from(fields.code.falls_back_on(field.name())))
    });
    let has_root_motion = fields.code.has(&["animator.deltaposition", "anim.deltaposition", "getrootmotion"]);
    if has_root_motion && best(&speeds).is_none() {
        table.note("speed = …   An animation moves the player (root motion), so measure this in the game.");
    } else {
        fields.draft_speed(&mut table, &speeds);
        if has_root_motion {
            table.unsure("root_motion", "an animation moves the player, so measure the speed in the game");
        }
    }
    fields.draft(&mut table, "crouch_speed", &fields.numbers(&CROUCH_SPEED), |field| {
        fields.length_factor(field)
    });
    table
}

/// A rule for each type of guard. A variant of a prefab comes before its base, whose rule matches it too. The
/// `stuck` guards find no way round the walls.
fn guard_rules(survey: Survey<'_>, cast: &Cast<'_>, guards: &[NodeId], stuck: &[NodeId]) -> String {
    let mut types = BTreeMap::<_, Vec<_>>::new();
    for &id in guards {
        let (names, is_a_camera) = (type_of(survey, id), CAMERA.best(survey.labels(id)) > 0);
        types.entry((std::cmp::Reverse(names.len()), is_a_camera, names)).or_default().push(id);
    }
    // If a game has several types, a level may lack any of them.
    let blank = if types.len() > 1 { Table::optional() } else { Table::default() };
    let (mut text, mut earlier) = (String::new(), Vec::new());
    for ((_, is_a_camera, _), mut ids) in types.into_iter().take(MAX_GUARD_TYPES) {
        ids.sort_unstable();
        let fields = Fields::of(survey, &ids);
        let mut table = blank.clone();
        if ids.iter().all(|&id| !cast.is_called_a_guard(id)) {
            table.unsure("match", "these are built like guards, but nothing in their names says so");
        }
        cones::draft(&mut table, survey, ids[0], &fields);
        patrols::draft(&mut table, survey, &ids, &fields);
        if is_a_camera {
            table.set("invulnerable", true);
        }
        let holds_a_key = |field: &Field<'_>| {
            field.values.iter().filter_map(|value| value.as_text()).any(|name| KEY.fits(&name))
        };
        if let Some(field) = best(&fields.ranked(&CARRIES, |field| holds_a_key(field).then_some(0))) {
            table.set("carries", field.setting());
        }
        let exception = cones::draft_noticing(&mut table, &fields);
        let rule = table.written("guard", &selectors(survey, &ids, &earlier));
        if !rule.is_empty() {
            text += &(rule + &cones::near_cone(survey, ids[0], &fields) + &exception);
            text += &mends::straight_walkers(survey, stuck.iter().filter(|id| ids.contains(id)));
        }
        earlier.extend(ids);
    }
    if text.is_empty() { not_found(survey, "guard") } else { text }
}
