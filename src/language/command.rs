//! Tells a command line from prose.

use crate::text::{Vocabulary, is_unspaced, paths};

const DATA: &str = include_str!("../data/programs.txt");
static PROGRAMS: Vocabulary = Vocabulary::new(DATA, "programs");
static EVERYDAY: Vocabulary = Vocabulary::new(DATA, "everyday");
static SUBCOMMANDS: Vocabulary = Vocabulary::new(DATA, "subcommands");
static PROSE: Vocabulary = Vocabulary::new(DATA, "prose");

/// Whether `word` is the path of a script that can be run as it stands.
pub fn is_script_path(word: &str) -> bool {
    let is_script = matches!(paths::extension(word), Some("sh" | "bash" | "ps1" | "bat" | "cmd"));
    let is_relative = word.starts_with("./") || word.starts_with(".\\");
    is_script
        || (is_relative && !word.ends_with('/') && matches!(paths::extension(&word[2..]), None | Some("py" | "exe")))
}

/// Whether `word` names a program that is commonly run, by itself or by its path.
pub fn is_program(word: &str) -> bool {
    if word.bytes().all(|byte| !matches!(byte, b'.' | b'/')) {
        return PROGRAMS.has(word) || EVERYDAY.has(word);
    }
    PROGRAMS.has(paths::file_name(word)) || is_script_path(word)
}

/// Whether `text` begins as a command line does, whatever follows.
pub fn opens_with_command(text: &str) -> bool {
    let words = text.trim_start_matches(['(', '!', ' ']).split_ascii_whitespace();
    let mut words = words.skip_while(|word| is_assignment(word));
    let Some(program) = words.next() else { return false };
    if PROGRAMS.has(paths::file_name(program)) || is_script_path(program) || matches!(program, "[" | "[[") {
        return true;
    }
    let is_argument = |word: &str| word.contains(['-', '/', '.', ':', '"', '\'', '$', '=']) || SUBCOMMANDS.has(word);
    match program {
        "echo" | "true" | "false" | "exit" | "printf" | "sleep" | "timeout" => true,
        "make" | "just" | "task" => words.next().is_none_or(|target| is_argument(target) || words.next().is_none()),
        _ => EVERYDAY.has(program) && words.next().is_some_and(is_argument),
    }
}

/// Whether the whole of `text` is a command line, with no prose around it.
pub fn is_command(text: &str) -> bool {
    opens_with_command(text) && !reads_as_prose(text)
}

/// Follows the quotes of a command line, one character at a time.
#[derive(Default)]
pub struct Quotes(Option<char>);

impl Quotes {
    /// Whether the next character is a quote, or stands between two.
    pub fn enclose(&mut self, character: char) -> bool {
        let was_open = self.is_open();
        match self.0 {
            Some(open) if open == character => self.0 = None,
            None if matches!(character, '"' | '\'') => self.0 = Some(character),
            _ => {}
        }
        was_open || self.is_open()
    }

    pub fn is_open(&self) -> bool {
        self.0.is_some()
    }
}

/// Whether `text` has, outside quotes, the words or marks of a sentence.
pub fn reads_as_prose(text: &str) -> bool {
    let mut quotes = Quotes::default();
    let unquoted = text.split(|character: char| quotes.enclose(character) || character.is_whitespace());
    let (mut previous, mut is_loop, mut is_free_text) = ("", false, false);
    for word in unquoted.filter(|word| !word.is_empty()).take_while(|word| *word != "#") {
        is_loop |= matches!(word, "for" | "if" | "while") && (previous.is_empty() || previous.ends_with([';', '&']));
        is_free_text = matches!(word, "echo" | "printf") || (is_free_text && !word.contains([';', '&', '|']));
        let is_foreign =
            word.contains(|it| is_unspaced(it) || matches!(it, '→' | '—' | '–' | '。' | '，' | '（' | '：' | '`'));
        let is_remark = (word.starts_with('(') && !previous.is_empty() && !previous.ends_with(['&', '|', ';', '!']))
            || matches!(word, "->" | "=>")
            || (word.len() > 1 && word.ends_with([':', ',']));
        let is_joining = PROSE.has(word.trim_end_matches('.')) && !previous.starts_with('-') && !is_loop;
        if !is_free_text && (is_foreign || is_remark || is_joining) {
            return true;
        }
        previous = word;
    }
    false
}

/// The first command that `text` names anywhere, up to where prose resumes.
pub fn find_command(text: &str) -> Option<&str> {
    let is_break = |character: char| !character.is_ascii() || "`,;()\n".contains(character);
    text.split(is_break).find_map(|piece| {
        let words = || piece.split_ascii_whitespace();
        let offset = |word: &str| word.as_ptr() as usize - piece.as_ptr() as usize;
        // A command shows itself in its first words, and looking no further keeps a long text linear.
        let opens = |&start: &usize| opens_with_command(&piece[start..piece.len().min(start + 120)]);
        let start = words().filter(|word| is_program(word)).map(offset).find(opens)?;
        let is_prose = |word: &&str| offset(word) > start && PROSE.has(word.trim_end_matches(['.', ':']));
        let end = words().find(is_prose).map_or(piece.len(), offset);
        Some(piece[start..end].trim_end_matches([' ', '.', ':', '\r']))
    })
}

/// Whether `word` is a shell assignment such as `CI=1`.
pub fn is_assignment(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, _)| {
        !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_are_told_from_prose() {
        for text in
            ["CI=1 npm test -- a.ts", "go test ./...", "make seed", "./check.sh", "grep -q 'is the' a", "test -f a"]
        {
            assert!(is_command(text), "{text}");
        }
        for text in [
            "npm test passes",
            "go to the page",
            "make sure it is fast",
            "test login",
            "npm test 通过",
            "pytest (12 ok)",
        ] {
            assert!(!is_command(text), "{text}");
        }
    }

    #[test]
    fn a_command_is_found_inside_a_sentence() {
        assert_eq!(find_command("Run npm run lint and see no output."), Some("npm run lint"));
        assert_eq!(find_command("先运行cargo test。"), Some("cargo test"));
        assert_eq!(find_command("Go to the test page"), None);
    }
}
