//! Writes the results of `ghostrun check` as JUnit XML, with a test suite for each level and a test case for each
//! claim.

use std::time::Duration;

use ghostrun::Doubt;
use ghostrun::check::{Check, Status};
use ghostrun::text::printable;
use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::checked::CheckedLevel;
use crate::failure::Failure;

pub fn text(levels: &[CheckedLevel]) -> String {
    let mut report = Report::new("ghostrun");
    report.add_test_suites(levels.iter().map(suite));
    report.set_time(report.test_suites.iter().filter_map(|suite| suite.time).sum());
    report.to_string().expect("writing UTF-8 text to memory cannot fail")
}

fn suite(level: &CheckedLevel) -> TestSuite {
    // `quick-junit` escapes markup, but drops control characters. `printable` keeps those, as visible escapes.
    let file = printable(&level.source.display().to_string());
    let cases = match &level.result {
        Ok(report) => report.checks.iter().map(|check| claim_case(check, &report.doubts)).collect(),
        Err(failure) => vec![unreadable_case(failure)],
    };
    let mut suite = TestSuite::new(&file);
    suite.set_time(cases.iter().filter_map(|case| case.time).sum());
    for mut case in cases {
        case.set_classname(&file);
        case.extra.insert("file".into(), file.as_str().into());
        suite.add_test_case(case);
    }
    suite
}

/// The case of one claim. The claim about the import lists the level's `doubts`, each with its help.
fn claim_case(check: &Check, doubts: &[Doubt]) -> TestCase {
    let mut status = match check.status {
        Status::Passed => TestCaseStatus::success(),
        Status::Failed => non_success(NonSuccessKind::Failure, "failed", &check.message),
        // It is not `skipped`, which a CI server would let pass.
        Status::Undecided => non_success(NonSuccessKind::Failure, "undecided", &check.message),
    };
    if check.claim == Check::IMPORT {
        let lines = |doubt: &Doubt| {
            format!("doubt: {}\nhelp: {}\n", printable(&doubt.message), printable(&doubt.help))
        };
        status.set_description(String::from_iter(doubts.iter().map(lines)));
    }
    // A claim's key is unique, and a name from the scene need not be.
    let Check { claim, title, .. } = check;
    let name = if title.starts_with(claim) { claim.clone() } else { format!("{claim}: {title}") };
    let mut case = TestCase::new(name, status);
    case.set_time(Duration::from_secs_f64(check.elapsed_ms / 1e3));
    case
}

/// The one case of a level that could not be read.
fn unreadable_case(failure: &Failure) -> TestCase {
    let message = failure.to_string();
    let first_line = message.lines().next().unwrap_or_default();
    let mut case = TestCase::new("readable", non_success(NonSuccessKind::Error, "bad_input", first_line));
    case.set_time(Duration::ZERO);
    case
}

/// CI servers differ in whether they show an element's `message` or its text, so both have the message.
fn non_success(kind: NonSuccessKind, type_name: &str, message: &str) -> TestCaseStatus {
    let message = printable(message);
    let mut status = TestCaseStatus::non_success(kind);
    status.set_type(type_name).set_message(&message).set_description(&message);
    status
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::destination::Kind;

    #[test]
    fn markup_and_control_characters_stay_text_in_a_stamped_report() {
        let hostile = "]]><x a=\"&\">\u{1b}[2J\u{ffff}";
        let level =
            CheckedLevel { source: hostile.into(), result: Err(Failure::new(hostile, "")), import: None };
        let xml = Kind::TestReport.stamped(&text(&[level]));
        let document = roxmltree::Document::parse(&xml).unwrap();
        let element = |name| document.descendants().find(|node| node.has_tag_name(name)).unwrap();
        let shown = "]]><x a=\"&\">\\u{1b}[2J\\u{ffff}";
        assert_eq!(element("testsuite").attribute("name"), Some(shown));
        assert_eq!(["classname", "file"].map(|key| element("testcase").attribute(key)), [Some(shown); 2]);
        let message = format!("error: {shown}");
        assert_eq!([element("error").attribute("message"), element("error").text()], [Some(&*message); 2]);
    }
}
