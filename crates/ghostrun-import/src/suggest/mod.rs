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
mod objects;
mod obstacles;
mod patrols;
mod scripts;
mod survey;
mod table;
mod vocabulary;
mod words;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use crate::mapping::VERSION;
use crate::scene::{NodeId, Scene};
use cast::{Cast, Scored};
use fields::{Field, Fields, best};
use matches::selectors;
use scripts::Scripts;
use survey::Survey;
use table::{Table, comment, literal, some_of};
use vocabulary::{CAMERA, CARRIES, CROUCH_SPEED, INSTANT, KEY, NOTICE_TIME, PLAYER_SPEED};

/// The most types of guard that get a rule.
const MAX_GUARD_TYPES: usize = 30;

/// The text of a draft for `scene`, which was read from `path` and from the `opened` files.
pub fn suggest(scene: &Scene, path: &Path, opened: &[PathBuf]) -> String {
    let survey = Survey { scene, scripts: &Scripts::of(scene, path, opened) };
    let mut cast = Cast::new(survey);
    let mut players = cast.players();
    cast.take(&leaders(survey, &players));
    let guards: Vec<_> = cast.guards().into_iter().map(|(id, _)| id).collect();
    cast.take(&guards);
    let goals = cast.goals();
    let ends = [leaders(survey, &players), leaders(survey, &goals)].concat();
    cast.take(&ends);
    let objects = objects::draft(survey, &mut cast, &ends);
    if players.is_empty() {
        players = cast.loners();
    }

    let editor = scene.editor.name();
    let mut text =
        comment(&format!("A draft for {editor}. Check it, and save it as ghostrun.toml beside your levels."));
    text += &format!("version = {VERSION}\n");
    if let Some(side) = guards.iter().take(MAX_GUARD_TYPES).find_map(|&guard| cones::forward(survey, guard)) {
        text += &format!("\n[units]\nzero = \"{side}\"\n");
    }
    text += &start_or_goal(survey, "start", &players, player_values(survey, &leaders(survey, &players)));
    text += &start_or_goal(survey, "goal", &goals, Table::default());
    text += &guard_rules(survey, &guards);
    text += &match survey.is_an_engine() {
        true => obstacles::of_an_engine(survey, &cast, players.first().map(|&(id, _)| id), &guards),
        false => obstacles::of_a_map(survey, &cast),
    };
    text + &objects + &inventory::unreadable(survey) + &inventory::names(survey)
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

/// The rule for the start or the goal, with the other candidates in a comment.
fn start_or_goal(survey: Survey<'_>, kind: &str, ranked: &[Scored], mut table: Table) -> String {
    let chosen = leaders(survey, ranked);
    let rivals = ranked.iter().filter(|(id, score)| score + 3 >= ranked[0].1 && !chosen.contains(id));
    let rivals = some_of(rivals.map(|&(id, _)| literal(&survey.scene.label(id))));
    if !rivals.is_empty() {
        table.note(format!("Unsure of the {kind}. It may be {rivals}."));
    }
    let rule = table.written(kind, &selectors(survey, &chosen, &[]));
    if rule.is_empty() { not_found(kind) } else { rule }
}

fn not_found(kind: &str) -> String {
    Table::default().offered(kind, &["name = \"…\"".into()], &format!("Nothing here looks like a {kind}."))
}

fn player_values(survey: Survey<'_>, players: &[NodeId]) -> Table {
    let fields = Fields::of(survey, players);
    let mut table = Table::default();
    let speeds = fields.ranked(&PLAYER_SPEED, |field| {
        (field.largest() > 0.0).then(|| 4 * i32::from(fields.code.falls_back_on(field.name())))
    });
    fields.draft_length(&mut table, "speed", &speeds);
    fields.draft(&mut table, "crouch_speed", &fields.numbers(&CROUCH_SPEED), |field| {
        fields.length_factor(field)
    });
    table
}

/// A rule for each type of guard. A variant of a prefab comes before its base, whose rule matches it too.
fn guard_rules(survey: Survey<'_>, guards: &[NodeId]) -> String {
    let mut types = BTreeMap::<_, Vec<_>>::new();
    for &id in guards {
        let (names, is_a_camera) = (type_of(survey, id), CAMERA.best(survey.labels(id)) > 0);
        types.entry((std::cmp::Reverse(names.len()), is_a_camera, names)).or_default().push(id);
    }
    let (mut text, mut earlier) = (String::new(), Vec::new());
    for ((_, is_a_camera, _), mut ids) in types.into_iter().take(MAX_GUARD_TYPES) {
        ids.sort_unstable();
        let fields = Fields::of(survey, &ids);
        let selectors = selectors(survey, &ids, &earlier);
        let mut table = Table::default();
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
        let times = fields.numbers(&NOTICE_TIME);
        // Guards with a flag that makes them notice at once get a rule of their own, with no `notice_time`.
        if let Some(flag) = fields.flag(&INSTANT).filter(|_| best(&times).is_some())
            && let [selector] = &selectors[..]
            && !selector.contains("where")
            && ids.iter().any(|&id| {
                survey.node(id).properties.get(&flag.path).and_then(|value| value.flag()) == Some(true)
            })
        {
            text += &table
                .written("guard", &[format!("{selector}, where = {{ {} = true }}", literal(&flag.path))]);
        }
        if fields.draft(&mut table, "notice_time", &times, |_| 1.0) {
            cones::draft_instant_radius(&mut table, survey, ids[0]);
        }
        text += &table.written("guard", &selectors);
        earlier.extend(ids);
    }
    if text.is_empty() { not_found("guard") } else { text }
}
