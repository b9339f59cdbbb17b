//! Works out a constant expression of GDScript or C#, by precedence climbing.

use std::f64::consts::{PI, TAU};

use super::outline::without_self;
use super::tokens::{Kind, Language, Token, skip, split_before, text_at, tokens};
use crate::limits::MAX_DEPTH;
use crate::names::normalized;
use crate::read::godot::variant::Variant;

/// An expression that is nested more deeply than this is not worked out.
const MAX_NESTING: usize = 32;
/// One expression copies at most this many values from the names in it. Constants that each hold several of
/// the one before would otherwise grow exponentially.
const MAX_COPIED_VALUES: usize = 2_000;
/// The binary operators, from the one that binds least to the one that binds most.
const OPERATORS: [&[&str]; 5] = [&["|"], &["<<"], &["+", "-"], &["*", "/", "%"], &["**"]];

/// The value of an expression.
#[derive(Clone, Default)]
pub struct Term {
    pub value: Variant,
    /// Whether the value is a number of an integer type, whose division rounds towards zero.
    pub is_integer: bool,
}

impl From<Variant> for Term {
    fn from(value: Variant) -> Self {
        Self { value, is_integer: false }
    }
}

impl Term {
    fn number(number: f64, is_integer: bool) -> Self {
        Self { value: Variant::Number(if is_integer { number.trunc() } else { number }), is_integer }
    }

    /// The value that a variable of a built-in type has when it is given none.
    pub fn zero_of(type_name: &str) -> Self {
        let name = type_name.trim_start_matches("Godot.");
        match name {
            "bool" => Variant::Flag(false).into(),
            "Vector2" | "Vector2i" | "Vector2I" => vector(&[0.0; 2]).into(),
            "Vector3" | "Vector3i" | "Vector3I" => vector(&[0.0; 3]).into(),
            _ => is_an_integer_type(name).map_or(Self::default(), |is_integer| Self::number(0.0, is_integer)),
        }
    }

    /// The value after it is stored in a variable of this type.
    pub fn stored_as(self, type_name: &str) -> Self {
        match (self.value.number(), is_an_integer_type(type_name)) {
            (Some(number), Some(is_integer)) => Self::number(number, is_integer),
            _ => self,
        }
    }
}

/// Whether a type of number holds integers. It is `None` for any other type.
fn is_an_integer_type(name: &str) -> Option<bool> {
    match name {
        "int" | "uint" | "long" | "ulong" | "short" | "byte" => Some(true),
        "float" | "double" => Some(false),
        _ => None,
    }
}

/// What the names in an expression stand for.
pub struct Context<'a> {
    pub named: &'a dyn Fn(&str) -> Option<Term>,
    /// The resource for a path that is given to `preload`.
    pub preload: &'a dyn Fn(&str) -> Option<Variant>,
}

/// The value of `source`, or `None` if only the running game can tell.
pub fn evaluate(source: &str, context: &Context<'_>) -> Option<Term> {
    let tokens = tokens(source, Language::GdScript);
    let mut evaluator = Evaluator { rest: &tokens, context, copied: 0 };
    let term = evaluator.binary(0, 0)?;
    (evaluator.rest.is_empty() && term.value.depth() <= MAX_DEPTH).then_some(term)
}

/// The names that `source` uses.
pub fn names(source: &str) -> impl Iterator<Item = &str> {
    let words = tokens(source, Language::GdScript).into_iter().filter(|token| token.kind == Kind::Word);
    words.map(|token| without_self(token.text))
}

struct Evaluator<'a> {
    /// The tokens that are not consumed yet.
    rest: &'a [Token<'a>],
    context: &'a Context<'a>,
    copied: usize,
}

impl Evaluator<'_> {
    /// Evaluates operands joined by operators that have at least this `precedence`.
    fn binary(&mut self, precedence: usize, depth: usize) -> Option<Term> {
        let mut left = self.operand(depth)?;
        while let operator = text_at(self.rest, 0)
            && let Some(own) = OPERATORS.iter().position(|level| level.contains(&operator))
            && own >= precedence
        {
            self.take(operator);
            left = apply(operator, &left, &self.binary(own + 1, depth + 1)?)?;
        }
        Some(left)
    }

    fn operand(&mut self, depth: usize) -> Option<Term> {
        let (token, rest) = self.rest.split_first().filter(|_| depth < MAX_NESTING)?;
        self.rest = rest;
        let depth = depth + 1;
        match (token.kind, token.text) {
            (Kind::Number, text) => number(text),
            (Kind::Text, _) => Some(Variant::Text(token.unquoted().into()).into()),
            (_, "-") => apply("*", &Term::number(-1.0, true), &self.binary(OPERATORS.len() - 1, depth)?),
            (_, "+" | "&") => self.operand(depth),
            (_, "^") => Some(Variant::Call("NodePath".into(), vec![self.operand(depth)?.value]).into()),
            // A cast in C#, such as `(float)`.
            (_, "(") if is_an_integer_type(text_at(rest, 0)).is_some() && text_at(rest, 1) == ")" => {
                self.rest = skip(rest, 2);
                Some(self.operand(depth)?.stored_as(rest[0].text))
            }
            (_, "(") => self.binary(0, depth).filter(|_| self.take(")")),
            (_, "[") => Some(array(self.items("]", depth)?)),
            (_, "{") if [":", "="].contains(&text_at(rest, 1)) => self.dictionary(depth),
            (_, "{") => Some(array(self.items("}", depth)?)),
            (_, "new") => self.construction(depth),
            (Kind::Word, name) if self.take("(") => {
                let arguments = self.items(")", depth)?;
                self.call(name, arguments)
            }
            (Kind::Word, name) => {
                let term = (self.context.named)(without_self(name)).or_else(|| built_in(name))?;
                self.copied += count_values(&term.value);
                (self.copied <= MAX_COPIED_VALUES).then_some(term)
            }
            _ => None,
        }
    }

    /// Evaluates a list up to and including `end`.
    fn items(&mut self, end: &str, depth: usize) -> Option<Vec<Term>> {
        let mut items = Vec::new();
        while !self.take(end) {
            items.push(self.binary(0, depth).filter(|_| self.take(",") || text_at(self.rest, 0) == end)?);
        }
        Some(items)
    }

    /// Evaluates the rest of `{"a": 1}` or `{a = 1}`.
    fn dictionary(&mut self, depth: usize) -> Option<Term> {
        let mut entries = Vec::new();
        while !self.take("}") {
            let key = match self.rest {
                [name, equals, rest @ ..] if equals.text == "=" => {
                    self.rest = rest;
                    Variant::Text(name.unquoted().into())
                }
                _ => self.binary(0, depth).filter(|_| self.take(":"))?.value,
            };
            entries.push((key, self.binary(0, depth)?.value));
            self.take(",");
        }
        Some(Variant::Dictionary(entries).into())
    }

    /// Evaluates what follows C#'s `new`: a vector, a node path or a collection.
    fn construction(&mut self, depth: usize) -> Option<Term> {
        let (type_name, rest) = split_before(self.rest, &["(", "{"]);
        self.rest = rest;
        let arguments = if self.take("(") { self.items(")", depth)? } else { Vec::new() };
        match type_name {
            _ if self.take("{") => Some(array(self.items("}", depth)?)),
            [name] => self.call(name.text, arguments),
            // The type is left out, as in `Vector2 at = new(1, 2)`.
            [] if !arguments.is_empty() => self.call(&format!("Vector{}", arguments.len()), arguments),
            _ => arguments.is_empty().then(Term::default),
        }
    }

    /// Calls one of the engine's functions or constructors.
    fn call(&self, name: &str, arguments: Vec<Term>) -> Option<Term> {
        let is_integer = arguments.iter().all(|argument| argument.is_integer);
        let numbers: Option<Vec<_>> = arguments.iter().map(|argument| argument.value.number()).collect();
        let real = |number: f64| Some(Term::number(number, false));
        match (engine_name(name).as_str(), numbers.as_deref(), &arguments[..]) {
            ("vector2" | "vector2i", Some(parts @ [_, _]), _) => Some(vector(parts).into()),
            ("vector3" | "vector3i", Some(parts @ [_, _, _]), _) => Some(vector(parts).into()),
            ("vector2" | "vector2i" | "vector3" | "vector3i", _, []) => Some(Term::zero_of(name)),
            ("degtorad", Some([angle]), _) => real(angle.to_radians()),
            ("radtodeg", Some([angle]), _) => real(angle.to_degrees()),
            ("sqrt", Some([number]), _) => real(number.sqrt()),
            ("cos", Some([angle]), _) => real(angle.cos()),
            ("sin", Some([angle]), _) => real(angle.sin()),
            ("pow", Some([base, power]), _) => real(base.powf(*power)),
            ("float" | "int", Some([number]), _) => Some(Term::number(*number, name == "int")),
            ("abs" | "absf" | "absi", Some([number]), _) => Some(Term::number(number.abs(), is_integer)),
            ("min" | "minf" | "mini", Some([a, b]), _) => Some(Term::number(a.min(*b), is_integer)),
            ("max" | "maxf" | "maxi", Some([a, b]), _) => Some(Term::number(a.max(*b), is_integer)),
            ("clamp" | "clampf" | "clampi", Some([number, low, high]), _) => {
                Some(Term::number(number.max(*low).min(*high), is_integer))
            }
            ("nodepath", _, _) => Some(
                Variant::Call("NodePath".into(), arguments.into_iter().map(|it| it.value).collect()).into(),
            ),
            ("color", _, _) => Some(Term::default()),
            ("preload" | "load", _, [path]) => (self.context.preload)(path.value.text()).map(Into::into),
            (name, _, [] | [_]) if name.starts_with("packed") && name.ends_with("array") => {
                Some(arguments.into_iter().next().unwrap_or_default())
            }
            _ => None,
        }
    }

    /// Consumes `symbol` if it is next, and returns whether it was.
    fn take(&mut self, symbol: &str) -> bool {
        let is_next = text_at(self.rest, 0) == symbol;
        self.rest = skip(self.rest, usize::from(is_next));
        is_next
    }
}

/// One spelling for a name that the engine has in both languages, such as `deg_to_rad` and `Mathf.DegToRad`.
fn engine_name(name: &str) -> String {
    let name = normalized(name);
    let prefixes = ["godot.", "system.", "mathf.", "math."];
    prefixes.iter().fold(name.as_str(), |name, prefix| name.trim_start_matches(prefix)).into()
}

/// The value of one of the language's or the engine's own constants.
fn built_in(name: &str) -> Option<Term> {
    let value = match engine_name(name).replace("i.", ".").as_str() {
        "true" | "false" => Variant::Flag(name == "true"),
        "null" => Variant::Null,
        "pi" => Variant::Number(PI),
        "tau" => Variant::Number(TAU),
        "vector2.zero" => vector(&[0.0, 0.0]),
        "vector2.one" => vector(&[1.0, 1.0]),
        "vector2.left" => vector(&[-1.0, 0.0]),
        "vector2.right" => vector(&[1.0, 0.0]),
        "vector2.up" => vector(&[0.0, -1.0]),
        "vector2.down" => vector(&[0.0, 1.0]),
        "vector3.zero" => vector(&[0.0, 0.0, 0.0]),
        "vector3.one" => vector(&[1.0, 1.0, 1.0]),
        "vector3.left" => vector(&[-1.0, 0.0, 0.0]),
        "vector3.right" => vector(&[1.0, 0.0, 0.0]),
        "vector3.up" => vector(&[0.0, 1.0, 0.0]),
        "vector3.down" => vector(&[0.0, -1.0, 0.0]),
        "vector3.forward" => vector(&[0.0, 0.0, -1.0]),
        "vector3.back" => vector(&[0.0, 0.0, 1.0]),
        _ => return None,
    };
    Some(value.into())
}

/// Parses a number such as `1_000`, `0xff` or `2.5f`.
fn number(text: &str) -> Option<Term> {
    let text = text.replace('_', "");
    let in_base = |prefix, base| i64::from_str_radix(text.strip_prefix(prefix)?, base).ok();
    match in_base("0x", 16).or(in_base("0b", 2)).or(text.parse().ok()) {
        Some(integer) => Some(Term::number(integer as f64, true)),
        None => Some(Term::number(text.trim_end_matches(['f', 'F', 'd', 'D']).parse().ok()?, false)),
    }
}

fn vector(parts: &[f64]) -> Variant {
    Variant::Call(format!("Vector{}", parts.len()), parts.iter().copied().map(Variant::Number).collect())
}

fn array(items: Vec<Term>) -> Term {
    Variant::Array(items.into_iter().map(|item| item.value).collect()).into()
}

/// Applies a binary operator to numbers, or to each part of vectors.
fn apply(operator: &str, left: &Term, right: &Term) -> Option<Term> {
    let parts = |term: &Term| match &term.value {
        Variant::Number(number) => Some(vec![*number]),
        Variant::Call(name, parts) if name.starts_with("Vector") && parts.len() > 1 => {
            Some(term.value.numbers())
        }
        _ => None,
    };
    let (left_parts, right_parts) = (parts(left)?, parts(right)?);
    let pairs = left_parts.iter().cycle().zip(right_parts.iter().cycle());
    let results = pairs.take(left_parts.len().max(right_parts.len())).map(|(&a, &b)| match operator {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" => a / b,
        "%" => a % b,
        "**" => a.powf(b),
        "<<" => a * b.exp2(),
        _ => (a as i64 | b as i64) as f64,
    });
    match &Vec::from_iter(results)[..] {
        all if all.iter().any(|part| !part.is_finite()) => None,
        [number] => Some(Term::number(*number, left.is_integer && right.is_integer)),
        all => Some(vector(all).into()),
    }
}

/// The number of values in `value`. A long text counts as several.
fn count_values(value: &Variant) -> usize {
    1 + match value {
        Variant::Text(text) => text.len() / 32,
        Variant::Dictionary(entries) => {
            entries.iter().map(|(key, item)| count_values(key) + count_values(item)).sum()
        }
        _ => value.items().iter().map(count_values).sum(),
    }
}
