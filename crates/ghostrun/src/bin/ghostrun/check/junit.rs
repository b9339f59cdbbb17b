//! The results as JUnit XML: a suite for each level, and a case for each claim.

use ghostrun_analyze::check::Status;
use ghostrun_draw::escaped;

use super::Checked;

struct Case {
    name: String,
    seconds: f64,
    /// `failure` or `error`, its type and its message.
    trouble: Option<(&'static str, &'static str, String)>,
}

pub fn text(checked: &[Checked]) -> String {
    let suites: Vec<_> =
        checked.iter().map(|level| (escaped(&level.source.display().to_string()), cases(level))).collect();
    let all = totals(suites.iter().flat_map(|(_, cases)| cases));
    let mut xml =
        format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"ghostrun\" {all}>\n");
    for (file, cases) in &suites {
        xml += &format!("  <testsuite name=\"{file}\" {}>\n", totals(cases.iter()));
        for Case { name, seconds, trouble } in cases {
            xml += &format!(
                "    <testcase classname=\"{file}\" name=\"{name}\" file=\"{file}\" time=\"{seconds:.3}\""
            );
            xml += &trouble.as_ref().map_or("/>\n".into(), |(tag, kind, message)| {
                format!("><{tag} type=\"{kind}\" message=\"{0}\">{0}</{tag}></testcase>\n", escaped(message))
            });
        }
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
}

fn cases(level: &Checked) -> Vec<Case> {
    let claims = match &level.claims {
        Ok(claims) => claims,
        Err(failure) => {
            let message = failure.to_string().lines().next().unwrap_or_default().into();
            return vec![Case {
                name: "readable".into(),
                seconds: 0.0,
                trouble: Some(("error", "bad_input", message)),
            }];
        }
    };
    let case = |claim: &super::Claim| {
        // Not `skipped`, which a CI server would let pass.
        let kind = match claim.status {
            Status::Passed => None,
            Status::Failed => Some("failed"),
            Status::Undecided => Some("undecided"),
        };
        Case {
            name: claim.claim.clone(),
            seconds: claim.elapsed_ms / 1e3,
            trouble: kind.map(|kind| ("failure", kind, claim.message.clone())),
        }
    };
    claims.iter().map(case).collect()
}

fn totals<'a>(cases: impl Iterator<Item = &'a Case> + Clone) -> String {
    let with = |tag| cases.clone().filter(|case| case.trouble.as_ref().is_some_and(|it| it.0 == tag)).count();
    let seconds: f64 = cases.clone().map(|case| case.seconds).sum();
    format!(
        "tests=\"{}\" failures=\"{}\" errors=\"{}\" time=\"{seconds:.3}\"",
        cases.clone().count(),
        with("failure"),
        with("error")
    )
}
