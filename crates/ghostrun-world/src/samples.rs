//! Reads the timed points that a game has recorded, from CSV or JSON.

use std::collections::HashMap;

use serde_json::Value;

use crate::format::Plan;
use crate::input::{InputError, decode};
use crate::limits;
use crate::text::{number, quoted};

const COLUMNS_HELP: &str = "name the columns t, x and y";
const SAMPLES_HELP: &str = "write a list of {\"t\": 0, \"x\": 1, \"y\": 2}, or a plan";

/// The values of one sample, by their keys in lower case.
type Fields = HashMap<String, String>;

/// One row or object of a recording.
pub struct Sample {
    /// Each value as text, by its column or key.
    pub fields: Fields,
    /// The byte offset at which the sample starts in the text, if that is known.
    offset: Option<usize>,
}

/// A recording, which has at least one sample.
pub struct Samples {
    /// The samples, in the file's order.
    pub all: Vec<Sample>,
    text: String,
}

impl Samples {
    /// Reads a recording. Whether it is CSV or JSON is decided from the text.
    pub fn read(bytes: &[u8]) -> Result<Self, InputError> {
        let text = decode(bytes)?;
        let all = match text.trim_start().starts_with(['{', '[', '/']) {
            true => match serde_json::Deserializer::from_str(&text).into_iter().collect() {
                Ok(documents) => from_json(documents)?,
                // The plan reader allows comments, and names the line of an error.
                Err(_) => from_json(vec![serde_json::to_value(Plan::from_json(bytes)?).unwrap_or_default()])?,
            },
            false => from_csv(&text)?,
        };
        if all.is_empty() {
            return Err(InputError::new("the file has no points", "give it a row for each t, x and y"));
        }
        Ok(Self { all, text })
    }

    /// Adds to `error` where in the file `sample` is.
    pub fn blame(&self, sample: &Sample, error: InputError) -> InputError {
        if let Some(offset) = sample.offset {
            return error.at_offset(&self.text, offset);
        }
        let count = 1 + self.all.iter().take_while(|&it| !std::ptr::eq(it, sample)).count();
        InputError::new(format!("point {count}: {}", error.problem()), error.help())
    }
}

impl Sample {
    /// The number under the first of `keys` that the sample has.
    pub fn number(&self, keys: &[&str]) -> Result<f64, InputError> {
        let text = keys.iter().find_map(|&key| self.fields.get(key));
        let text = text.ok_or_else(|| {
            InputError::new(format!("there is no {}", keys[0]), "give each point a t, an x and a y")
        })?;
        let value = text.parse::<f64>().ok().filter(|value| value.abs() <= limits::LARGEST);
        value.ok_or_else(|| {
            InputError::new(format!("{} is not a number: {}", keys[0], quoted(text)), "write it like 2.5")
        })
    }

    /// The sample's time, which must not be before `earliest`. For the error's help, `column` names the column that
    /// separates several recordings in one file.
    pub fn time_after(&self, earliest: f64, column: &str) -> Result<f64, InputError> {
        let time = self.number(&["t", "time", "seconds"])?;
        if time >= earliest {
            return Ok(time);
        }
        Err(InputError::new(
            format!("time runs back from {} to {}", number(earliest), number(time)),
            format!(
                "count time from the level's start, and give each {column} its own name in a \"{column}\" column"
            ),
        ))
    }
}

fn from_csv(text: &str) -> Result<Vec<Sample>, InputError> {
    // A title, or Excel's line that names the separator, may come before the headings.
    let is_preamble = |line: &&str| {
        !line.split([',', ';', '\t']).any(|cell| column_name(cell.trim().trim_matches('"')) == "x")
    };
    let preamble: Vec<_> = text.split_inclusive('\n').take_while(is_preamble).collect();
    let is_all_text =
        preamble.iter().all(|line| !line.trim_start().starts_with(|it: char| it.is_ascii_digit()));
    let skipped = Some(preamble.concat().len()).filter(|&it| it < text.len() && is_all_text).unwrap_or(0);
    let first_line = text[skipped..].lines().next().unwrap_or_default();
    let separator = [b'\t', b';'].into_iter().find(|&it| first_line.contains(char::from(it))).unwrap_or(b',');
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).trim(csv::Trim::All).delimiter(separator);
    let (mut names, mut samples) = (Vec::new(), Vec::new());
    for record in builder.from_reader(&text.as_bytes()[skipped..]).records() {
        let record =
            record.map_err(|error| InputError::new(format!("this is not CSV: {error}"), COLUMNS_HELP))?;
        let offset = skipped + record.position().map_or(0, |position| position.byte() as usize);
        let offset = text.len() - text[offset..].trim_start_matches('\n').len();
        let error_here = |problem: &str, help| Err(InputError::new(problem, help).at_offset(text, offset));
        // Where the separator is not a comma, a comma in a number is a decimal one.
        let with_decimal_point = |cell: &str| {
            Some(cell.replace(',', "."))
                .filter(|it| separator != b',' && it.parse::<f64>().is_ok())
                .unwrap_or(cell.into())
        };
        if record.iter().all(str::is_empty) {
            continue;
        } else if names.is_empty()
            && record.len() == 3
            && record.iter().all(|cell| with_decimal_point(cell).parse::<f64>().is_ok())
        {
            names = ["t", "x", "y"].map(String::from).into();
        } else if names.is_empty() {
            names = record.iter().map(column_name).collect();
            if (1..names.len()).any(|it| !names[it].is_empty() && names[..it].contains(&names[it])) {
                return error_here("two columns have the same name", COLUMNS_HELP);
            } else if !names.iter().any(|name| name == "x") {
                return error_here("there is no column x", COLUMNS_HELP);
            }
            continue;
        }
        if record.iter().skip(names.len()).any(|cell| !cell.is_empty()) {
            return error_here(
                "this row has more cells than there are columns",
                "write decimals with a point, or separate cells with ;",
            );
        }
        let cells = names
            .iter()
            .cloned()
            .zip(record.iter().map(with_decimal_point))
            .filter(|(_, cell)| !cell.is_empty());
        samples.push(Sample { fields: cells.collect(), offset: Some(offset) });
    }
    Ok(samples)
}

/// `Time (s)` is `time`. Another unit is kept, so that milliseconds are not taken for seconds.
fn column_name(heading: &str) -> String {
    let heading = heading.to_lowercase();
    ["(s)", "[s]", "(m)", "[m]"]
        .iter()
        .fold(heading.as_str(), |name, unit| name.trim_end_matches(unit))
        .trim()
        .into()
}

/// The samples in a sequence of JSON documents. Each document is a route, a list of routes, or one point of a route
/// that continues in the next documents.
fn from_json(documents: Vec<Value>) -> Result<Vec<Sample>, InputError> {
    let points_of = |value: &'_ Value| -> Option<Vec<Value>> {
        let list = value.pointer("/plan/steps").or(value.get("steps")).unwrap_or(value).as_array()?;
        list.first().is_some_and(|first| !first.is_number()).then(|| list.clone())
    };
    let is_route = |value: &Value| points_of(value).is_some();
    let routes = match &documents[..] {
        [Value::Array(items)] if items.iter().all(is_route) => items.clone(),
        [first, ..] if is_route(first) => documents,
        _ => vec![Value::Array(documents)],
    };
    let mut samples = Vec::new();
    for (count, route) in (1..).zip(&routes) {
        for point in points_of(route)
            .ok_or_else(|| InputError::new(format!("route {count} has no points"), SAMPLES_HELP))?
        {
            let mut fields = fields_of(&point).ok_or_else(|| {
                InputError::new(format!("route {count} holds something that is no point"), SAMPLES_HELP)
            })?;
            if routes.len() > 1 {
                fields.insert("route".into(), count.to_string());
            }
            samples.push(Sample { fields, offset: None });
        }
    }
    Ok(samples)
}

/// The values of a `point`, which is an object or `[t, x, y]`. Returns `None` for anything else.
fn fields_of(point: &Value) -> Option<Fields> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), Into::into);
    let named = |names: &[&str], values: &[Value]| {
        (values.len() == names.len())
            .then(|| names.iter().map(|&it| it.into()).zip(values.iter().map(text)).collect::<Fields>())
    };
    let Value::Object(entries) = point else { return named(&["t", "x", "y"], point.as_array()?) };
    let mut fields: Fields = entries
        .iter()
        .filter(|(_, it)| !it.is_null())
        .map(|(key, it)| (key.to_lowercase(), text(it)))
        .collect();
    match entries.get("at").or(entries.get("position")) {
        Some(Value::Object(axes)) => {
            fields.extend(axes.iter().map(|(key, it)| (key.to_lowercase(), text(it))))
        }
        Some(at) => {
            fields.extend(named(&["x", "y"], at.as_array()?).or(named(&["x", "y", "z"], at.as_array()?))?)
        }
        None => {}
    }
    Some(fields)
}
