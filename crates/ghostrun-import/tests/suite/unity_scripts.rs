//! The values of Unity scripts: what the code gives, renamed fields, references and overridden lists.

use ghostrun_import::Import;

use crate::support::unity::*;
use crate::support::*;

const SCRIPT: &str = "m_Script: {fileID: 11500000, guid: cc}";
const SENTRY: &str = r#"
using UnityEngine; // class Sentry { public float pace = 99; }
namespace Game {
    [RequireComponent(typeof(Light))]
    public class Sentry : Base.Watcher<int>, IAlert {
        const float Far = 12f;
        [Header("a } b")] public float pace = 2.5f, sight = Far;
        [SerializeField, FormerlySerializedAs("oldAngle")] float angle = 30;
        [field: SerializeField] public float Turn { get; private set; } = 45;
        private float hearing = .5f;
        private float timer = 7;
        public float derived = Far * 2, started = 1, sometimes = 3;
        public int[] stops = { 1, 2 };
        class Inner { public float inner = 8; }
        void Start() { started = 6; if (pace > 1) { sometimes = 9; } }
        void Update() { timer -= 1; pace = 0; }
    }
}"#;

/// Imports a prefab instance whose script is Sentry, with `rule` in the mapping's rule for guards.
fn sentry(stored: &str, more: &str, changes: &[(i64, &str, &str)], rule: &str) -> Import {
    let script = component(12, "MonoBehaviour", &format!("{SCRIPT}; {stored}"));
    import(&[
        ("a.unity", &scene(&[instance(700, "aa", 0, changes, "")])),
        ("Tom.prefab", &format!("{HEAD}{}{script}{more}", object(10, "Tom", 0, ""))),
        ("Tom.prefab.meta", "guid: aa"),
        ("Sentry.cs", SENTRY),
        ("Sentry.cs.meta", "guid: cc"),
        ("Watcher.cs", "abstract class Watcher<T> : MonoBehaviour { public float inherited = 4; }"),
        ("Watcher.cs.meta", "guid: c2"),
        ("Spinner.cs.meta", "guid: c3"),
        ("Kind.asset", &asset("eyes: {fileID: 114, guid: d2}")),
        ("Kind.asset.meta", "guid: d1"),
        ("Eyes.asset", &asset("reach: 17; kind: {fileID: 114, guid: d1}")),
        ("Eyes.asset.meta", "guid: d2"),
        ("ghostrun.toml", &format!("[guard]\nmatch.class = 'Watcher'\n{rule}")),
    ])
}

/// The value of `property`, or 77 if it has none.
fn value(stored: &str, more: &str, changes: &[(i64, &str, &str)], property: &str) -> f64 {
    let rule = format!("range = {{ property = '{property}', default = 77 }}");
    sentry(stored, more, changes, &rule).level.def().guards[0].range
}

#[test]
fn a_field_has_the_value_that_it_has_at_the_first_frame() {
    for (stored, property, expected) in [
        ("", "pace", 2.5),
        ("pace: 3", "pace", 3.0),
        ("", "sight", 12.0),
        ("", "Turn", 45.0),
        ("", "inherited", 4.0),
        ("hearing: 9", "hearing", 0.5),
        ("", "timer", 77.0),
        ("", "derived", 77.0),
        ("derived: 5", "derived", 5.0),
        ("", "inner", 77.0),
        ("started: 2", "started", 6.0),
        ("", "sometimes", 3.0),
    ] {
        assert_eq!(value(stored, "", &[], property), expected, "{property} with {stored:?}");
    }
}

#[test]
fn a_former_name_counts_in_a_prefab_and_in_an_override() {
    assert_eq!(value("oldAngle: 50", "", &[], "angle"), 50.0);
    assert_eq!(value("angle: 50", "", &[(12, "oldAngle", "60")], "angle"), 60.0);
    assert_eq!(value("oldAngle: 50", "", &[(12, "angle", "70"), (12, "oldAngle", "60")], "angle"), 70.0);
}

#[test]
fn a_field_and_a_component_of_the_same_name_do_not_hide_each_other() {
    let more = component(13, "NavMeshAgent", "m_Speed: 3.25") + &component(14, "Light", "m_Range: 8");
    let found = ["NavMeshAgent.Speed", "Light.Range", "light"]
        .map(|it| value("navMeshAgent: {fileID: 13}; light: 2", &more, &[], it));
    assert_eq!(found, [3.25, 8.0, 2.0]);
}

#[test]
fn a_field_that_two_scripts_have_needs_the_name_of_one() {
    let spinner = component(13, "MonoBehaviour", "m_Script: {fileID: 11500000, guid: c3}; pace: 90");
    assert_eq!(["Sentry.pace", "Spinner.pace"].map(|it| value("pace: 3", &spinner, &[], it)), [3.0, 90.0]);
    assert_warns(
        &sentry("pace: 3", &spinner, &[], "speed.property = 'pace'"),
        &["Sentry.pace or Spinner.pace"],
    );
}

#[test]
fn references_lead_through_assets_and_managed_objects() {
    assert_eq!(value("kind: {fileID: 114, guid: d1}", "", &[], "kind.eyes.reach"), 17.0);
    let managed =
        "sense: {rid: 41}; references:;   RefIds:;   - rid: 41;     data: {reach: 6, next: {rid: 41}}";
    assert_eq!(value(managed, "", &[], "sense.reach"), 6.0);
    assert_eq!(value(managed, "", &[(12, "managedReferences[41].reach", "7")], "sense.reach"), 7.0);
    let numbered = "sense: {id: 0}; references:;   00000000:;     data: {reach: 5}";
    assert_eq!(value(numbered, "", &[], "sense.reach"), 5.0);
}

#[test]
fn an_instance_grows_and_shrinks_a_list_of_points() {
    let route = |stored: &str, changes: &[(i64, &str, &str)]| {
        let import =
            sentry(stored, "", changes, "route.property = 'beat'\nrepeat = 'loop'\nbegin = 'first_point'");
        let mut points =
            Vec::from_iter(import.level.def().guards[0].patrol.iter().filter_map(|step| step.move_to));
        points.sort_by(|a, b| a.partial_cmp(b).unwrap());
        points
    };
    let two =
        [(12, "beat.Array.size", "2"), (12, "beat.Array.data[1].y", "4"), (12, "beat.Array.data[2].y", "9")];
    assert_eq!(route("beat: []", &two), [[0.0, 0.0], [0.0, 4.0]]);
    assert_eq!(route("beat: [{x: 3, y: 3}]", &two), [[0.0, 4.0], [3.0, 3.0]]);
    assert_eq!(route("beat: [{x: 1, y: 1}, {x: 2, y: 2}, {x: 3, y: 3}]", &two), [[1.0, 1.0], [2.0, 4.0]]);
}
