//! Drafts how a guard moves: the route, the way that it is walked, the waits and the turns.

use std::collections::HashSet;

use ghostrun_world::text::number;

use super::fields::{Field, Fields, RADIAN, best};
use super::scripts::{Code, Script, identifiers, squeezed};
use super::survey::Survey;
use super::table::{Table, literal, one_or_list};
use super::vocabulary::{
    COSMETIC, ENOUGH, FACING, GUARD_SPEED, LOOPS, ROUTE, STANDS, SWEEP, TURN_SPEED, WAIT,
};
use super::words::has_word;
use crate::Editor;
use crate::mapping::DIRECTIONS;
use crate::names::{normalized, split_number, without_copy_number};
use crate::scene::{NodeId, Value};

/// A rate of turning is taken for degrees a second from this size on.
const MIN_DEGREES: f64 = 20.0;

/// Drafts the movement of `guards`, whose `fields` these are.
pub fn draft(table: &mut Table, survey: Survey<'_>, guards: &[NodeId], fields: &Fields<'_>) {
    let routes = routes(survey, guards, fields);
    let speeds = fields.numbers(&GUARD_SPEED);
    let has_route = !routes.is_empty();
    if has_route {
        table.set("route", one_or_list(routes));
        fields.draft_speed(table, &speeds);
        draft_walk(table, survey, guards[0], fields);
    } else if !fields.draft(table, "sweep", &fields.numbers(&SWEEP), |_| 1.0) {
        let has_a_speed = fields.draft(table, "speed", &speeds, |field| fields.length_factor(field));
        if has_a_speed || navigates(survey, guards[0]) {
            table.unsure("route", "none was found, so these stand still, though they are built to move");
        } else {
            table.note("route = …   None was found, so these stand still.");
        }
    }
    fields.draft(table, "wait", &fields.numbers(&WAIT), |_| 1.0);
    draft_turns(table, survey, fields, has_route);
    draft_facing(table, survey, fields);
}

/// Drafts the facing from a field that is named for it, or that holds only words such as "left". In a map, a bare
/// `angle` is a facing too. In an engine, a number is not, since the guard's rotation says that.
fn draft_facing(table: &mut Table, survey: Survey<'_>, fields: &Fields<'_>) {
    let is_a_word = |value: &Value| {
        value.as_text().is_some_and(|word| DIRECTIONS.iter().any(|(name, _)| *name == normalized(&word)))
    };
    let score = |field: &Field<'_>| {
        let all = |test: &dyn Fn(&Value) -> bool| {
            !field.values.is_empty() && field.values.iter().all(|value| test(value))
        };
        let named = FACING.score(field.name());
        if all(&is_a_word) {
            Some(ENOUGH + named.unwrap_or(0))
        } else if survey.is_an_engine() {
            named.filter(|_| {
                has_word(field.name(), "facing look face") && all(&|value| matches!(value, Value::Point(_)))
            })
        } else {
            named
                .or((normalized(&field.path) == "angle").then_some(ENOUGH))
                .filter(|_| all(&|value| value.number().is_some()))
        }
    };
    let mut facings: Vec<_> = fields.all.iter().filter_map(|field| Some((field, score(field)?))).collect();
    facings.sort_by_key(|(_, score)| -score);
    fields.draft(table, "facing", &facings, |_| 1.0);
}

/// The sources of the guards' routes, each as TOML.
fn routes(survey: Survey<'_>, guards: &[NodeId], fields: &Fields<'_>) -> Vec<String> {
    let scene = survey.scene;
    let heads: HashSet<_> = scene
        .nodes
        .iter()
        .filter_map(|node| split_number(&node.name))
        .map(|(head, _)| normalized(head))
        .collect();
    let leads_somewhere = |value: &&&Value| match value {
        Value::Text(name) => {
            heads.contains(&normalized(name)) || scene.nodes.iter().any(|node| node.name == *name)
        }
        _ => true,
    };
    let score = |field: &Field<'_>| {
        let values = field.values.iter().filter(leads_somewhere);
        values.map(|value| survey.route_score(field.name(), value)).max().unwrap_or(0)
    };
    let mut sources = Vec::new();
    if let Some(field) =
        fields.all.iter().filter(|field| score(field) >= ENOUGH - 1).min_by_key(|field| -score(field))
    {
        // A list of points that starts at the origin for every guard is measured from the guard.
        let starts_at_origin =
            |value: &&Value| matches!(value.items().first(), Some(Value::Point(at)) if at.length() == 0.0);
        let relative = if field.values.iter().all(starts_at_origin) { ", relative = true" } else { "" };
        sources.push(format!("{{ property = {}{relative} }}", literal(&field.path)));
    }
    let has_a_property = !sources.is_empty();
    for &guard in guards {
        let node = survey.node(guard);
        let is_a_route = |&part: &NodeId| {
            let is_named = ROUTE.best([survey.node(part).name.as_str()]) >= ENOUGH;
            survey.is_a(part, &["Path"])
                || is_named && survey.is_plain(part) && !survey.node(part).is_accessory
        };
        let child = node.children.iter().copied().find(is_a_route).filter(|_| !has_a_property);
        let is_numbered = |other: &NodeId| {
            split_number(&survey.node(*other).name).is_some_and(|(head, _)| head == node.name)
        };
        let source = if node.is_drawn_by_points {
            literal("own_shape")
        } else if scene.self_and_ancestors(guard).any(|above| survey.is_a(above, &["Path"])) {
            literal("parent")
        } else if let Some(child) = child {
            format!("{{ child = {} }}", literal(without_copy_number(&survey.node(child).name)))
        } else if heads.contains(&normalized(&node.name))
            && survey
                .ids()
                .filter(is_numbered)
                .any(|id| !guards.contains(&id) && survey.node(id).classes != node.classes)
        {
            "{ waypoints = \"{name}\" }".into()
        } else {
            continue;
        };
        if !sources.contains(&source) {
            sources.push(source);
        }
    }
    sources
}

/// Drafts how a route is joined, followed and repeated.
fn draft_walk(table: &mut Table, survey: Survey<'_>, guard: NodeId, fields: &Fields<'_>) {
    let code = &fields.code;
    if let Some(flag) = fields.flag(&LOOPS) {
        let values = r#"{ true = "loop", 1 = "loop", false = "back_and_forth", 0 = "back_and_forth" }"#;
        table.set("repeat", format!("{{ property = {}, values = {values} }}", literal(&flag.path)));
    } else if wraps_round(code) && !turns_back(code) {
        table.set("repeat", literal("loop"));
    } else if !turns_back(code) {
        table.set("repeat", literal("loop_if_closed"));
        table.unsure("repeat", "an open route is taken to be walked back and forth, but it may be a loop");
    }
    let jumps_to_the_route = |line: &str| {
        squeezed(line).split_once("position=").is_some_and(|(owner, place)| {
            ["", "global", "this.", "this.global", "self.", "self.global", "transform."].contains(&owner)
                && (place.contains("[0]") || place.contains("(0)"))
        })
    };
    if code.lines().any(jumps_to_the_route) {
        table.set("begin", literal("first_point"));
    }
    if code.has(&["getpointposition("]) && !code.has(&["baked"]) {
        table.set("straight", true);
    }
    if navigates(survey, guard) {
        table.set("around_walls", true);
    }
    if code.has(&["getmeta("]) {
        table.unsure("route", "the script reads metadata, which may tell a guard what to do at a waypoint");
    }
    let is_random = |line: &str| {
        ["randf", "randi", "random.range", "random.value"].iter().any(|text| squeezed(line).contains(text))
    };
    if survey.code(&[guard]).lines().any(|line| is_random(line) && !has_word(line, COSMETIC)) {
        table.unsure("timing", "the script uses random numbers, so these may not keep to a fixed round");
    }
    if let Some(flag) = fields.flag(&STANDS) {
        table.set("stands", flag.setting());
    }
}

fn navigates(survey: Survey<'_>, guard: NodeId) -> bool {
    survey.parts(guard).into_iter().any(|part| survey.is_a(part, &["NavigationAgent", "NavMeshAgent"]))
}

/// Whether an index goes back to 0 at the end of a list, by a remainder, by a test, or by a loop without end.
fn wraps_round(code: &Code<'_>) -> bool {
    let lines: Vec<_> = code.lines().map(squeezed).collect();
    let has_a_count =
        |line: &str| [".size()", ".length", "count", "len("].iter().any(|text| line.contains(text));
    let resets = |line: &String| {
        line.trim_end_matches([';', '}'])
            .strip_suffix("=0")
            .is_some_and(|head| !head.ends_with(['=', '<', '>', '!']))
    };
    lines.iter().enumerate().any(|(index, line)| {
        line.split_once('%').is_some_and(|(_, divisor)| has_a_count(divisor) && !line.contains('"'))
            || ["while(true)", "whiletrue:"].iter().any(|start| line.starts_with(start))
                && lines.get(index + 1).is_some_and(|next| next.starts_with("for") && next.contains("point"))
            || line.contains("if") && has_a_count(line) && lines[index..].iter().take(2).any(resets)
    })
}

/// Whether a script reverses a direction of travel.
fn turns_back(code: &Code<'_>) -> bool {
    code.lines().any(|line| {
        let is_negated = identifiers(line).next().is_some_and(|name| {
            let name = squeezed(name);
            let forms = ["*=-1".into(), format!("=-{name}"), format!("=!{name}"), format!("=not{name}")];
            has_word(line, "direction dir forward reverse reversed step")
                && forms.iter().any(|form| squeezed(line).contains(form))
        });
        is_negated || has_word(line, "backward backwards pong")
    })
}

/// Drafts how a guard turns. A small rate may be radians a second, or the share of a turn that is done in a second,
/// which only its use in a script can tell apart.
fn draft_turns(table: &mut Table, survey: Survey<'_>, fields: &Fields<'_>, has_route: bool) {
    let mut rates = fields.numbers(&TURN_SPEED);
    // A script may declare a rate and never use it.
    rates.retain(|(field, _)| field.largest() > 0.0 && fields.code.uses(field.name()).len() != 1);
    let Some(field) = best(&rates) else {
        if fields.code.has(&["lerpangle(", "slerp(", "rotatetoward"]) {
            table.unsure("turn_speed", "the script turns these gradually, but here they turn at once");
        }
        return;
    };
    let is_used = |texts: &[&str]| fields.is_used(field, texts);
    let is_small = field.largest() < MIN_DEGREES;
    let is_eased = is_used(&["lerp"]);
    if is_eased || is_small && is_used(&["angle*"]) {
        match field.values.is_empty() {
            true => table.set("turn_time", number(field.largest().recip())),
            false => table
                .set("turn_time", format!("{{ property = {}, reciprocal = true }}", literal(&field.path))),
        }
        if is_eased {
            table.unsure(
                "turn_time",
                format!("{} eases each turn, which may then take longer", field.described()),
            );
        }
    } else {
        let is_in_radians =
            is_small && survey.scene.editor == Editor::Godot && !is_used(&["degtorad", "degrees"]);
        if is_small && !is_in_radians {
            return table.unsure(
                "turn_speed",
                format!("{} has no clear unit, so these turn at once", field.described()),
            );
        }
        fields.draft(table, "turn_speed", &rates, |_| if is_in_radians { RADIAN } else { 1.0 });
    }
    if has_route && survey.is_an_engine() {
        draft_turning(table, field, &fields.code);
    }
}

/// Drafts whether a guard walks on while he turns at `rate`. That is sure of an engine's agent, of a function that
/// turns and then moves whatever the angle, and of a part that turns by a script of its own.
fn draft_turning(table: &mut Table, rate: &Field<'_>, code: &Code<'_>) {
    let turners = code.functions_with(rate.name());
    let is_a_turner = |name: &str| {
        turners.iter().any(|lines| {
            let own_name = lines[0].split('(').next().and_then(|head| identifiers(head).next_back());
            own_name == Some(name) && !lines.iter().any(|line| moves(line))
        })
    };
    let turns = |line: &str| has_word(line, "turn rotate face") || identifiers(line).any(is_a_turner);
    if code.lines().any(|line| has_word(line, "yield await") && turns(line)) {
        return;
    }
    let is_a_test = |line: &str| identifiers(line).any(|word| ["if", "elif", "while"].contains(&word));
    let tests_the_angle = |line: &str| is_a_test(line) && has_word(line, "angle rotation dot facing aligned");
    let goes_on = |lines: &&[String]| {
        let Some(at) = lines.iter().rposition(|line| moves(line)) else { return false };
        // After a test of the angle, a move may be in one of its branches, or be skipped.
        let Some(test) = lines[..at].iter().rposition(|line| tests_the_angle(line)) else { return true };
        let branches = &lines[test..at];
        !branches.iter().any(|line| has_word(line, "return velocity speed") && !line.contains(rate.name()))
            && branches.iter().any(|line| has_word(line, "else"))
            && branches.last().is_some_and(|line| has_word(line, "rotate rotation"))
    };
    let only_turns = |script: &&Script| {
        let own = Code(vec![*script]);
        script.mentions(rate.name())
            && own.turns_itself()
            && !own.lines().any(moves)
            && !own.has(&["velocity="])
    };
    let has_a_state = code.lines().any(|line| is_a_test(line) && has_word(line, "turning rotating turned"));
    let is_shown = rate.path.starts_with("NavMeshAgent.")
        || turners.iter().any(goes_on)
        || code.0.iter().any(only_turns);
    table.set("turning", literal(if has_a_state { "in_place" } else { "while_walking" }));
    if has_a_state || !is_shown {
        table.unsure("turning", "the script does not show whether these stop to turn or turn as they walk");
    }
}

/// Whether `line` moves a body.
fn moves(line: &str) -> bool {
    let calls = ["moveand", "translate(", "movetowards(", "moveposition(", ".move(", "position+="];
    calls.iter().any(|call| squeezed(line).contains(call))
}
