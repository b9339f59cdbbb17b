//! Splits GDScript or C# source into tokens, and finds the brackets among them.

#[derive(Clone, Copy, PartialEq)]
pub enum Language {
    GdScript,
    CSharp,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// A name, a keyword or an annotation. A dotted name, such as `State.IDLE`, is one word.
    Word,
    Number,
    /// A string, with its quotes.
    Text,
    Symbol,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    /// If the token is the first of its line, the number of blanks before it.
    pub indent: Option<usize>,
    follows_a_blank: bool,
}

const PAIRS: [&str; 13] = [":=", "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "=>", "->", "**", "<<"];

/// The tokens of `source`, without its comments.
pub fn tokens(source: &str, language: Language) -> Vec<Token<'_>> {
    let mut tokens = Vec::<Token<'_>>::new();
    let (mut rest, mut indent, mut follows_a_blank) = (source, Some(0), false);
    while let Some(first) = rest.chars().next() {
        let is_csharp = language == Language::CSharp;
        let length = if first == '\n' {
            indent = Some(0);
            1
        } else if first.is_whitespace() {
            indent = indent.map(|blanks| blanks + 1);
            first.len_utf8()
        } else if first == '#' || is_csharp && rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else if is_csharp && rest.starts_with("/*") {
            rest.find("*/").map_or(rest.len(), |end| end + 2)
        } else if first == '\\' {
            // A backslash joins the next line to this one.
            rest.find('\n').map_or(rest.len(), |end| end + 1)
        } else {
            let is_verbatim = tokens.last().is_some_and(|last| last.text == "@");
            let (kind, length) = measure(rest, first, is_verbatim);
            tokens.push(Token { kind, text: &rest[..length], indent: indent.take(), follows_a_blank });
            (rest, follows_a_blank) = (&rest[length..], false);
            continue;
        };
        (rest, follows_a_blank) = (&rest[length..], true);
    }
    tokens
}

/// The kind and the length in bytes of the token that `text` starts with. `first` is its first character.
fn measure(text: &str, first: char, is_verbatim: bool) -> (Kind, usize) {
    let starts_a_name = |text: &str| text.starts_with(|next: char| next.is_alphabetic() || next == '_');
    let after_first = &text[first.len_utf8()..];
    let end = |goes_on: &dyn Fn(usize, char) -> bool| {
        let mut later = text.char_indices().skip(1);
        later.find(|&(at, next)| !(next.is_alphanumeric() || next == '_' || goes_on(at, next)))
    };
    if first == '"' || first == '\'' {
        (Kind::Text, string_length(text, is_verbatim))
    } else if starts_a_name(text) || first == '@' && starts_a_name(after_first) {
        let is_a_dot = |at: usize, next: char| next == '.' && starts_a_name(&text[at + 1..]);
        (Kind::Word, end(&is_a_dot).map_or(text.len(), |(at, _)| at))
    } else if text.strip_prefix('.').unwrap_or(text).starts_with(|next: char| next.is_ascii_digit()) {
        let is_a_part = |at: usize, next: char| {
            next == '.' || matches!(next, '-' | '+') && text[..at].ends_with(['e', 'E'])
        };
        (Kind::Number, end(&is_a_part).map_or(text.len(), |(at, _)| at))
    } else {
        (Kind::Symbol, if PAIRS.iter().any(|pair| text.starts_with(pair)) { 2 } else { first.len_utf8() })
    }
}

/// The length of the string that `text` starts with. A backslash escapes nothing in C#'s verbatim strings.
fn string_length(text: &str, is_verbatim: bool) -> usize {
    let quote = &text[..if text.starts_with("\"\"\"") || text.starts_with("'''") { 3 } else { 1 }];
    let mut characters = text.char_indices().skip(quote.len());
    while let Some((at, character)) = characters.next() {
        if text[at..].starts_with(quote) {
            return at + quote.len();
        } else if character == '\\' && !is_verbatim {
            characters.next();
        }
    }
    text.len()
}

impl Token<'_> {
    /// 1 for an opening bracket, -1 for a closing one, and otherwise 0.
    pub fn nesting(&self) -> isize {
        match self.text {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        }
    }

    /// The text of a string, without its quotes.
    pub fn unquoted(&self) -> &str {
        self.text.trim_matches(['"', '\''])
    }
}

/// The text of the token at `index`, or nothing if there is none.
pub fn text_at<'a>(tokens: &[Token<'a>], index: usize) -> &'a str {
    tokens.get(index).map_or("", |token| token.text)
}

/// Splits `tokens` before the first of `symbols` that is not inside brackets.
pub fn split_before<'t, 'a>(tokens: &'t [Token<'a>], symbols: &[&str]) -> (&'t [Token<'a>], &'t [Token<'a>]) {
    let mut depth = 0;
    let found = tokens.iter().position(|token| {
        let is_found = depth == 0 && symbols.contains(&token.text);
        depth += token.nesting();
        is_found
    });
    tokens.split_at(found.unwrap_or(tokens.len()))
}

/// What is inside the bracket that `tokens` start with, and what follows its closing bracket.
pub fn bracketed<'t, 'a>(tokens: &'t [Token<'a>]) -> (&'t [Token<'a>], &'t [Token<'a>]) {
    let (inside, rest) = split_before(skip(tokens, 1), &[")", "]", "}"]);
    (inside, skip(rest, 1))
}

/// All but the first `count` tokens.
pub fn skip<'t, 'a>(tokens: &'t [Token<'a>], count: usize) -> &'t [Token<'a>] {
    tokens.get(count..).unwrap_or_default()
}

/// The source text of `tokens`, on one line.
pub fn joined(tokens: &[Token<'_>]) -> String {
    let pieces = tokens.iter().flat_map(|token| [if token.follows_a_blank { " " } else { "" }, token.text]);
    pieces.skip(1).collect()
}
