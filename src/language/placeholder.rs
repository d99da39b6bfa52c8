//! Template text that nobody filled in.

use super::cues::{PLACEHOLDER, SAMPLE_VALUE};
use super::evidence::{self, Evidence};

/// The first blank in `line`, such as `[your test command]` or `{{PROJECT_NAME}}`.
pub fn find(line: &str) -> Option<&str> {
    memchr::memchr3_iter(b'[', b'{', b'<', line.as_bytes()).find_map(|start| {
        let rest = &line[start..line.floor_char_boundary(start + 200)];
        let (opening, closing) = match rest.as_bytes() {
            [b'{', b'{', ..] => (2, "}}"),
            [b'<', ..] => (1, ">"),
            _ => (1, "]"),
        };
        let end = rest.find(closing).filter(|&end| end >= opening)? + closing.len();
        let inside = rest[opening..end - closing.len()].trim();
        let (before, after) = (line[..start].trim_end_matches('`'), line[start + end..].trim_start_matches('`'));
        // A blank stands for a whole value. Inside a sentence, a path or a link it is notation.
        let is_whole_value = before.trim_end_matches(['*', ' ']).ends_with([':', '：', '#', '-', '>', '|', '—'])
            && before.ends_with([' ', '：'])
            || before.trim_matches(['*', ' ', '.']).bytes().all(|byte| byte.is_ascii_digit());
        let is_last = after.trim_matches([' ', '.', '*', '|', '。']).is_empty();
        let is_blank = match opening {
            2 => {
                inside.len() > 2
                    && inside.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_')
                    && !before.ends_with('$')
            }
            // Angle brackets also mark what a reader supplies, as in `<list>`, so it takes a phrase to make them a blank.
            _ => {
                (rest.starts_with('[') || (rest.starts_with('<') && inside.contains(' ')))
                    && PLACEHOLDER.opens(inside).is_some()
            }
        };
        let is_in_code = line[line.floor_char_boundary(start.saturating_sub(400))..start].matches('`').count() % 2 == 1;
        let is_asked_for = (opening == 2 && !is_in_code && inside.starts_with("PROJECT_"))
            || rest.starts_with('[')
                && inside.starts_with("your ")
                && before.ends_with(' ')
                && !after.starts_with(['(', '[', ':']);
        (is_blank && ((is_whole_value && is_last) || is_asked_for)).then(|| &rest[..end])
    })
}

/// Whether a title, criterion or command of a feature is still what its template said.
pub fn is_sample_value(value: &str) -> bool {
    let value = value.trim();
    let unnumbered = value.trim_end_matches(|character: char| character.is_ascii_digit() || " #.".contains(character));
    SAMPLE_VALUE.is(unnumbered) || (value.starts_with(['[', '{']) && find(value) == Some(value))
}

/// Whether a document or script says nothing: it holds only headings, comments, labels, filler and blanks.
pub fn is_stub(text: &str) -> bool {
    let says_something = |line: &str| {
        let content = line
            .trim_start_matches(|it: char| "-*>|. \t".contains(it) || it.is_ascii_digit())
            .trim_start_matches("[ ]");
        let value = content
            .split_once([':', '：'])
            .map_or(content, |(_, value)| value)
            .trim_matches(['*', '`', '|', '-', '_', ' ', '\r']);
        let is_blank =
            value.starts_with(['[', '(', '<', '{']) && value.ends_with([']', ')', '>', '}']) && !value.contains("](");
        let is_frame = line.trim_start().starts_with('#') || line.starts_with("set -") || line.starts_with("```");
        !is_frame && !is_blank && value.contains(char::is_alphanumeric) && evidence::judge(value) != Evidence::Filler
    };
    !text.lines().any(says_something)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blanks_are_told_from_notation() {
        assert_eq!(find("- Build: `[your build command]`"), Some("[your build command]"));
        assert_eq!(find("- Test: `<your test command>`"), Some("<your test command>"));
        assert_eq!(find("It is {{PROJECT_NAME}} here."), Some("{{PROJECT_NAME}}"));
        assert_eq!(find("Run `login <your user name>` first"), None);
        assert_eq!(find("# {{PROJECT_NAME}}"), Some("{{PROJECT_NAME}}"));
        for line in [
            "- [ ] list",
            "See [your guide](a.md)",
            "`app/[list]/page.tsx`",
            "x: ${{ SECRET_NAME }}",
            "type: list[list]",
        ] {
            assert_eq!(find(line), None, "{line}");
        }
        assert!(is_sample_value("Criterion 1") && !is_sample_value("Criterion 1 is shown first"));
    }
}
