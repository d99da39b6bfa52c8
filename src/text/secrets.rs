//! Finds credentials in text, and masks them.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

/// So much of a prefixed credential stays readable, to tell which one is meant.
const SHOWN: usize = 4;

/// Names that introduce a credential, as in `API_KEY=…` or `Bearer …`.
const LABELS: [&str; 14] = [
    "KEY", "Key", "key", "TOKEN", "Token", "token", "SECRET", "Secret", "secret", "PASSWORD", "Password", "password",
    "Bearer", "Basic",
];

pub struct Secret {
    pub range: Range<usize>,
    pub kind: &'static str,
    /// Its form proves it. What is merely likely is masked, but not reported.
    pub is_certain: bool,
    shown: usize,
}

enum Marker {
    Prefix { length: usize, kind: &'static str },
    Label,
    Url,
    WebToken,
    PrivateKey,
}

static MARKERS: LazyLock<(AhoCorasick, Vec<Marker>)> = LazyLock::new(|| {
    let rows = include_str!("../data/secrets.txt").lines().filter(|line| !line.starts_with('#'));
    let prefixes = rows.filter_map(|row| {
        let (prefix, rest) = row.split_once(' ')?;
        let (length, kind) = rest.split_once(' ')?;
        Some((prefix, Marker::Prefix { length: length.parse().ok()?, kind }))
    });
    let others = [("://", Marker::Url), ("eyJ", Marker::WebToken), ("PRIVATE KEY-----", Marker::PrivateKey)];
    let (texts, markers): (Vec<_>, Vec<_>) =
        prefixes.chain(LABELS.map(|label| (label, Marker::Label))).chain(others).unzip();
    let mut builder = AhoCorasick::builder();
    builder.match_kind(MatchKind::LeftmostLongest).kind(Some(AhoCorasickKind::ContiguousNFA));
    (builder.build(texts).expect("the markers are few and short"), markers)
});

/// Every credential in `text`, in order and without overlaps.
pub fn find(text: &str) -> Vec<Secret> {
    let (automaton, markers) = &*MARKERS;
    let mut secrets: Vec<Secret> = Vec::new();
    // A run of token characters is judged once, so that a hostile line of repeated markers stays linear.
    let mut judged_to = 0;
    for found in automaton.find_iter(text) {
        let (start, end) = (found.start(), found.end());
        if start < secrets.last().map_or(0, |last| last.range.end) {
            continue;
        }
        let mut token = |least: usize, kind| {
            if start < judged_to || continues_word(&text[..start]) {
                return None;
            }
            judged_to = end + token_length(&text[end..]);
            let body = text[end..judged_to].trim_end_matches('.');
            // A path or a host goes on from a name, and is no part of a token.
            let is_dotted = text[start..end].contains('.') || matches!(markers[found.pattern()], Marker::WebToken);
            let body = if is_dotted { body } else { body.split(['/', '.']).next().unwrap_or(body) };
            let range = start..end + body.len();
            (body.len() >= least && looks_random(body)).then_some(Secret {
                range,
                kind,
                is_certain: true,
                shown: SHOWN,
            })
        };
        secrets.extend(match markers[found.pattern()] {
            Marker::Prefix { length, kind } => token(length, kind),
            Marker::WebToken => token(60, "web token").filter(|it| text[it.range.clone()].matches('.').count() == 2),
            Marker::Label => labelled(text, found.range()),
            Marker::Url => url_password(text, end),
            Marker::PrivateKey => private_key(text, end),
        });
    }
    secrets
}

/// `text` with each credential starred out. Every byte keeps its offset.
pub fn mask(text: &str) -> Cow<'_, str> {
    let mut masked = Cow::Borrowed(text);
    for secret in find(text) {
        let hidden = secret.range.start + secret.shown..secret.range.end;
        let stars =
            text[hidden.clone()].bytes().map(|byte| if byte.is_ascii_whitespace() { byte as char } else { '*' });
        masked.to_mut().replace_range(hidden, &stars.collect::<String>());
    }
    masked
}

/// Whether `before` ends inside a word. The letter of an escape such as `\n` does not count.
fn continues_word(before: &str) -> bool {
    matches!(before.as_bytes(), [rest @ .., last] if last.is_ascii_alphanumeric() && !rest.ends_with(b"\\"))
}

fn token_length(text: &str) -> usize {
    text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"-_./+=".contains(byte)).count()
}

/// Tells a generated value from words, paths and the stand-ins that documentation uses.
fn looks_random(value: &str) -> bool {
    let lower = value.to_ascii_lowercase();
    let is_stand_in = ["example", "xxxx", "your", "placeholder", "changeme", "redacted", "123456", "abcdef", "..."]
        .iter()
        .any(|word| lower.contains(word));
    let class = |byte: &u8| u8::from(byte.is_ascii_digit()) + 2 * u8::from(byte.is_ascii_uppercase());
    let switches = |pair: &&[u8]| pair.iter().all(u8::is_ascii_alphanumeric) && class(&pair[0]) != class(&pair[1]);
    let distinct = value.bytes().fold(0_u128, |seen, byte| seen | 1 << (byte & 127)).count_ones() as usize;
    let is_shouted = !value.bytes().any(|byte| !byte.is_ascii_alphanumeric() || byte.is_ascii_lowercase());
    let is_varied = is_shouted || value.as_bytes().windows(2).filter(switches).count() * 5 >= value.len().min(100);
    !is_stand_in && is_varied && distinct >= (value.len() / 2).min(10)
}

fn labelled(text: &str, label: Range<usize>) -> Option<Secret> {
    let (name, after) = (&text[label.clone()], &text[label.end..]);
    let gap = after.bytes().take(8).take_while(|byte| b"\"'`\\ :=*".contains(byte)).count();
    let is_scheme = matches!(name, "Bearer" | "Basic");
    let is_flag = text[..label.start].ends_with('-');
    if gap == 0 || !(is_scheme || is_flag || after[..gap].contains([':', '='])) {
        return None;
    }
    let rest = &after[gap..];
    let start = label.end + gap;
    let is_password = name.eq_ignore_ascii_case("password");
    let length = if is_password {
        rest.bytes().take(256).take_while(|byte| byte.is_ascii_graphic() && !b"\"'`\\,;()<>&".contains(byte)).count()
    } else {
        token_length(&rest[..rest.floor_char_boundary(4096)])
    };
    let value = rest[..length].trim_end_matches('.');
    let has_own_marker = MARKERS.0.find(value).is_some_and(|found| match MARKERS.1[found.pattern()] {
        Marker::Prefix { length, .. } => {
            found.start() == 0 && value.len() >= found.end() + length && !value.contains('/')
        }
        Marker::WebToken => found.start() == 0 && value.len() > 63 && value.matches('.').count() == 2,
        _ => false,
    });
    let has_digit = value.bytes().any(|byte| byte.is_ascii_digit());
    let is_likely = value.len() >= if is_password { 8 } else { 20 } && has_digit && looks_random(value);
    if !is_likely || value.starts_with(['$', '{', '/']) || has_own_marker {
        return None;
    }
    // A bare "key" also labels cache keys, public keys and commit hashes.
    let owner = text[text.floor_char_boundary(label.start.saturating_sub(24))..label.start].to_ascii_lowercase();
    let is_private =
        !name.eq_ignore_ascii_case("key") || ["api", "secret", "access"].iter().any(|it| owner.contains(it));
    let is_certain = is_private && value.len() >= if is_password { 12 } else { 20 } && !owner.contains("public");
    Some(Secret { range: start..start + value.len(), kind: "credential", is_certain, shown: 0 })
}

fn url_password(text: &str, start: usize) -> Option<Secret> {
    let rest = &text[start..];
    let length =
        rest.bytes().take(512).take_while(|byte| byte.is_ascii_graphic() && !b"/\"'`\\<>".contains(byte)).count();
    let (login, host) = rest[..length].rsplit_once('@')?;
    let (user, password) = login.split_once(':')?;
    if password.is_empty() || password.starts_with(['$', '{', '*', '[']) {
        return None;
    }
    let is_remote = host.contains('.') && !host.starts_with("127.") && !host.contains("example");
    let start = start + user.len() + 1;
    let is_certain = is_remote && password.len() >= 10 && looks_random(password);
    Some(Secret { range: start..start + password.len(), kind: "password in a URL", is_certain, shown: 0 })
}

fn private_key(text: &str, start: usize) -> Option<Secret> {
    let is_body = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/=\\\r\n ".contains(byte);
    let body =
        text[start..start + text[start..].bytes().take_while(is_body).count()].trim_matches(['\\', '\r', '\n', ' ']);
    let has_key_line = body.split(['\\', '\r', '\n', ' ']).any(|line| line.len() >= 40);
    let range = super::Span::of(body, text).range();
    has_key_line.then_some(Secret { range, kind: "private key", is_certain: true, shown: 0 })
}

#[cfg(test)]
mod tests {
    use super::*;

    const RANDOM: &str = "q7Vd2LmX9rT4kPw8Nz3bC6hJ1fS5gY0uEa7R";

    #[test]
    fn credentials_are_found_and_masked_in_place() {
        for text in [
            format!("PGPASSWORD={} psql", &RANDOM[..12]),
            format!("STRIPE_KEY=sk_live_{}", &RANDOM[..24]),
            format!("use ghp_{RANDOM} here"),
            format!("API_KEY=sk-{RANDOM}"),
            format!("\"apiToken\": \"{RANDOM}\""),
            format!("-H 'Authorization: Bearer {RANDOM}'"),
            format!("postgres://app:{RANDOM}@db.acme.io/app"),
            format!("-----BEGIN PRIVATE KEY-----\n{RANDOM}{RANDOM}\n-----END PRIVATE KEY-----"),
        ] {
            assert!(matches!(&find(&text)[..], [secret] if secret.is_certain), "{text}");
            let masked = mask(&text);
            assert!(masked.len() == text.len() && !masked.contains(&RANDOM[4..12]), "{masked}");
        }
    }

    #[test]
    fn stand_ins_and_names_are_not_reported() {
        for text in [
            "sk-ant-xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx",
            "AKIAIOSFODNN7EXAMPLE",
            "task-management-api-with-a-very-long-name-2026",
            "API_KEY=$OPENAI_API_KEY_FOR_THE_STAGING_SITE_2",
            "hf_cache3/models--Ab3--Cd9-0.6B/snapshots/97b0c614be4d77ee51c0cef4e5f07c00f",
            "token: src/lexer/token_kinds_for_v2.rs",
            "postgres://postgres:postgres@localhost:5432/app",
        ] {
            assert!(find(text).iter().all(|secret| !secret.is_certain), "{text}");
        }
    }
}
