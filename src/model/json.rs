//! JSON whose values know where they stand, and that survives the usual slips.

use std::sync::Arc;

use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner, ScannerOptions, ast, common::Ranged};

use crate::text::Span;

const STRICT: ParseOptions = ParseOptions {
    allow_comments: false,
    allow_loose_object_property_names: false,
    allow_trailing_commas: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

/// A string as its reader sees it, and where it is written.
#[derive(Clone, Debug)]
pub struct Text {
    pub value: Arc<str>,
    pub span: Span,
}

impl Text {
    /// The span of `range` of the value, or of the whole literal if escapes have moved its bytes.
    pub fn narrow(&self, range: std::ops::Range<usize>) -> Span {
        let start = self.span.start() + 1;
        let is_verbatim = self.span.range().len() == self.value.len() + 2;
        if is_verbatim { Span::new(start + range.start, start + range.end) } else { self.span }
    }
}

impl std::ops::Deref for Text {
    type Target = str;

    fn deref(&self) -> &str {
        &self.value
    }
}

/// Cloning is cheap: the content is shared.
#[derive(Clone, Debug)]
pub struct Json {
    pub span: Span,
    pub value: Value,
}

#[derive(Clone, Debug)]
pub enum Value {
    Null,
    Bool(bool),
    Number(Arc<str>),
    String(Arc<str>),
    Array(Arc<[Json]>),
    Object(Arc<[Member]>),
}

#[derive(Clone, Debug)]
pub struct Member {
    pub key: Text,
    pub value: Json,
}

/// Why a file, or a part of it, cannot be used.
#[derive(Clone, Debug)]
pub struct Problem {
    pub span: Span,
    pub reason: String,
}

#[derive(Default)]
pub struct Parsed {
    /// The value, or what could be recovered of it.
    pub root: Option<Json>,
    pub problem: Option<Problem>,
    /// The text after the problem is not in `root`.
    pub is_partial: bool,
}

pub fn parse(text: &str) -> Parsed {
    let attempt = |input: &str, options: &ParseOptions, limit: usize| {
        let parsed = jsonc_parser::parse_to_ast(input, &CollectOptions::default(), options)?;
        Ok(parsed.value.map(|value| Converter { limit, keys: Default::default() }.convert(value)))
    };
    let error: jsonc_parser::errors::ParseError = match attempt(text, &STRICT, text.len()) {
        Ok(root) => return Parsed { root, ..Parsed::default() },
        Err(error) => error,
    };
    let start = text.floor_char_boundary(error.range().start);
    let span = Span::new(start, text.ceil_char_boundary(error.range().end.min(text.len())).max(start));
    let mut reason = error.kind().to_string();
    reason[..1].make_ascii_lowercase();
    let problem = Some(Problem { span, reason });
    match attempt(text, &ParseOptions::default(), text.len()) {
        Ok(root) => Parsed { root, problem, is_partial: false },
        Err(error) => {
            let closed = close_early(text, error.range().start);
            let root = closed.and_then(|(closed, cut)| attempt(&closed, &ParseOptions::default(), cut).ok().flatten());
            Parsed { root, problem, is_partial: true }
        }
    }
}

/// The text up to the last whole object of an array, with its open brackets closed, and where it was cut.
fn close_early(text: &str, fault: usize) -> Option<(String, usize)> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let (mut closers, mut best) = (String::new(), None::<(usize, String)>);
    while let Ok(Some(token)) = scanner.scan() {
        // A fault at the opening bracket means that the text ends too soon, so all of it is sound.
        if closers.len() > 64 || (scanner.token_start() > fault && !text[fault..].starts_with(['{', '['])) {
            break;
        }
        match token {
            Token::OpenBrace => closers.push('}'),
            Token::OpenBracket => closers.push(']'),
            Token::CloseBrace | Token::CloseBracket => drop(closers.pop()),
            _ => {}
        }
        let is_shallow = best.as_ref().is_none_or(|(_, open)| closers.len() <= open.len());
        if token == Token::CloseBrace && (closers.ends_with(']') || closers.is_empty()) && is_shallow {
            best = Some((scanner.token_end(), closers.clone()));
        }
    }
    best.map(|(cut, closers)| (text[..cut].chars().chain(closers.chars().rev()).collect(), cut))
}

struct Converter {
    /// Brackets that recovery added lie past this offset, where the real text has something else.
    limit: usize,
    keys: rustc_hash::FxHashSet<Arc<str>>,
}

impl Converter {
    fn span(&self, node: &impl Ranged) -> Span {
        Span::new(node.start(), node.end().min(self.limit))
    }

    fn convert(&mut self, node: ast::Value<'_>) -> Json {
        let span = self.span(&node);
        let value = match node {
            ast::Value::NullKeyword(_) => Value::Null,
            ast::Value::BooleanLit(literal) => Value::Bool(literal.value),
            ast::Value::NumberLit(literal) => Value::Number(literal.value.into()),
            ast::Value::StringLit(literal) => Value::String(literal.value.into()),
            ast::Value::Array(array) => Value::Array(array.elements.into_iter().map(|it| self.convert(it)).collect()),
            ast::Value::Object(object) => {
                Value::Object(object.properties.into_iter().map(|it| self.member(it)).collect())
            }
        };
        Json { span, value }
    }

    fn member(&mut self, property: ast::ObjectProp<'_>) -> Member {
        let name = property.name.as_str();
        let value = self.keys.get(name).cloned().unwrap_or_else(|| {
            let key: Arc<str> = name.into();
            self.keys.insert(key.clone());
            key
        });
        Member { key: Text { value, span: self.span(&property.name) }, value: self.convert(property.value) }
    }
}

impl Member {
    /// From the key to the end of the value.
    pub fn span(&self) -> Span {
        Span::new(self.key.span.start(), self.value.span.end())
    }
}

impl Json {
    /// The last member called `key`, which is the one that JavaScript readers take.
    pub fn member(&self, key: &str) -> Option<&Member> {
        self.members().iter().rfind(|member| &*member.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&Json> {
        self.member(key).map(|member| &member.value)
    }

    /// Like [`Json::get`], but then in any letter case and with any separator.
    pub fn get_loosely(&self, key: &str) -> Option<&Json> {
        fn letters(key: &str) -> impl Iterator<Item = u8> {
            key.bytes().filter(|byte| !b"_- ".contains(byte)).map(|byte| byte.to_ascii_lowercase())
        }
        let is_alike = |member: &&Member| letters(&member.key).eq(letters(key));
        self.get(key).or_else(|| self.members().iter().rfind(is_alike).map(|member| &member.value))
    }

    pub fn members(&self) -> &[Member] {
        if let Value::Object(members) = &self.value { members } else { &[] }
    }

    pub fn items(&self) -> &[Json] {
        if let Value::Array(items) = &self.value { items } else { &[] }
    }

    pub fn is_object(&self) -> bool {
        matches!(self.value, Value::Object(_))
    }

    pub fn is_array(&self) -> bool {
        matches!(self.value, Value::Array(_))
    }

    pub fn is_null(&self) -> bool {
        matches!(self.value, Value::Null)
    }

    pub fn type_name(&self) -> &'static str {
        match self.value {
            Value::Null => "null",
            Value::Bool(_) => "boolean",
            Value::Number(_) => "number",
            Value::String(_) => "string",
            Value::Array(_) => "array",
            Value::Object(_) => "object",
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Value::String(text) = &self.value { Some(text) } else { None }
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Value::Bool(flag) = self.value { Some(flag) } else { None }
    }

    pub fn as_number(&self) -> Option<f64> {
        if let Value::Number(digits) = &self.value { digits.parse().ok() } else { None }
    }

    /// A string, number or boolean as text.
    pub fn scalar(&self) -> Option<Text> {
        let value = match &self.value {
            Value::String(text) | Value::Number(text) => text.clone(),
            Value::Bool(flag) => flag.to_string().into(),
            _ => return None,
        };
        Some(Text { value, span: self.span })
    }

    /// The value as one line of prose, with objects as `key: value; key: value`. Empty values leave no trace.
    pub fn flatten(&self) -> Text {
        let filled = |json: &Json| Some(json.flatten()).filter(|text| !text.trim().is_empty());
        let parts: Vec<_> = match &self.value {
            Value::Array(items) => items.iter().filter_map(filled).map(|text| text.to_string()).collect(),
            Value::Object(members) => {
                members.iter().filter_map(|it| Some(format!("{}: {}", &*it.key, &*filled(&it.value)?))).collect()
            }
            _ => Vec::new(),
        };
        self.scalar().unwrap_or_else(|| Text { value: parts.join("; ").into(), span: self.span })
    }

    /// The first character, to point at a value that may be huge.
    pub fn opening(&self) -> Span {
        if self.is_object() || self.is_array() {
            Span::new(self.span.start(), self.span.start() + 1)
        } else {
            self.span
        }
    }
}
