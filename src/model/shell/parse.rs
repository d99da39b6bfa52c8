//! From text to a [`Script`]. The grammar is loaded only for a line that has shell syntax in it.

use std::cell::RefCell;

use tree_sitter::{Node, Parser};

use super::{Command, Joint, Script};
use crate::language::command::{Quotes, is_assignment};

/// Claude Code gives up on longer lines too.
const MAX_LENGTH: usize = 10_000;

impl Script {
    pub fn parse(text: &str) -> Self {
        if text.len() > MAX_LENGTH {
            return Self::default();
        }
        // Most lines are words, some of them quoted, perhaps joined by `&&`.
        let has_syntax = |part: &str| part.contains(['|', '&', ';', '<', '>', '(', ')', '`', '\n', '#', '!', '{']);
        let command = |(index, part): (usize, &str)| {
            let words = (!has_syntax(part)).then(|| plain_words(part)).flatten().filter(|words| !words.is_empty())?;
            Some(Command { joint: if index == 0 { Joint::Then } else { Joint::And }, ..command_of(words.into_iter()) })
        };
        if let Some(commands) = text.split(" && ").enumerate().map(command).collect() {
            return Self { commands, is_valid: true, has_control_flow: false };
        }
        with_grammar(text).unwrap_or_default()
    }
}

/// The words of `part` as written, unless a quote is left open or an escape could hide one.
fn plain_words(part: &str) -> Option<Vec<&str>> {
    let mut quotes = Quotes::default();
    let words = part.split(|character: char| !quotes.enclose(character) && character.is_ascii_whitespace());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    (!quotes.is_open() && !part.contains("\\\"") && !part.contains("\\'")).then_some(words)
}

fn command_of<'a>(words: impl Iterator<Item = &'a str>) -> Command {
    let mut command = Command::default();
    for word in words {
        if command.words.is_empty() && is_assignment(word) {
            command.assignments.push(word.to_owned());
        } else {
            command.written.push(word.to_owned());
            command.words.push(unquote(word));
        }
    }
    command
}

/// A word without quotes keeps its backslashes, which in documentation are mostly Windows paths.
fn unquote(word: &str) -> String {
    let split = word.contains(['\'', '"']).then(|| shlex::split(word)).flatten();
    split.map_or_else(|| word.to_owned(), |parts| parts.join(" "))
}

fn with_grammar(text: &str) -> Option<Script> {
    thread_local! {
        static PARSER: RefCell<Parser> = RefCell::new({
            let mut parser = Parser::new();
            parser.set_language(&tree_sitter_bash::LANGUAGE.into()).expect("the grammar suits this tree-sitter");
            parser
        });
    }
    let tree = PARSER.with_borrow_mut(|parser| parser.parse(text, None))?;
    let mut script = Script { is_valid: !tree.root_node().has_error(), ..Script::default() };
    let source = |node: Node<'_>| text.get(node.byte_range()).unwrap_or_default();
    // The grammar's nesting of `&&` and `|` is unreliable, so operators are taken in source order.
    let (mut joint, mut is_negated, mut substituted_until) = (Joint::Then, false, 0);
    let mut pending = vec![tree.root_node()];
    while let Some(node) = pending.pop() {
        let is_substituted = node.start_byte() < substituted_until;
        let children: Vec<_> = node.children(&mut node.walk()).collect();
        match node.kind() {
            "command" | "test_command" | "declaration_command" | "unset_command" => {
                let words =
                    children.iter().filter(|child| !child.kind().ends_with("redirect")).map(|child| source(*child));
                let (joint, is_negated) = (std::mem::take(&mut joint), std::mem::take(&mut is_negated));
                script.commands.push(Command { joint, is_negated, is_substituted, ..command_of(words) });
            }
            "file_redirect" => {
                let owner = script.commands.iter_mut().rfind(|command| command.is_substituted == is_substituted);
                let operator = children.iter().find(|child| !child.is_named()).map_or("", Node::kind);
                let target = node.child_by_field_name("destination").map(|target| unquote(source(target)));
                match (owner, target) {
                    (Some(owner), Some(target)) if operator == "<" => owner.reads.push(target),
                    (Some(owner), Some(target)) if !operator.ends_with('&') && target != "/dev/null" => {
                        owner.writes.push(target)
                    }
                    _ => {}
                }
            }
            "command_substitution" | "process_substitution" => {
                substituted_until = substituted_until.max(node.end_byte())
            }
            "if_statement"
            | "for_statement"
            | "c_style_for_statement"
            | "while_statement"
            | "case_statement"
            | "function_definition" => script.has_control_flow = true,
            "negated_command" => is_negated = true,
            "&&" => joint = Joint::And,
            "||" => joint = Joint::Or,
            "|" | "|&" => joint = Joint::Pipe,
            _ => {}
        }
        // Operators inside a test are its own, and join no commands.
        let is_test = matches!(node.kind(), "binary_expression");
        pending.extend(children.into_iter().rev().filter(|child| child.is_named() || !is_test));
    }
    Some(script)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_come_in_source_order_with_their_joints() {
        let script = Script::parse("CI=1 a 'b c' && d 2>&1 | e > out; f $(g)");
        let seen: Vec<_> = script.commands.iter().map(|it| (it.joint, it.program(), it.is_substituted)).collect();
        let (then, and, pipe) = (Joint::Then, Joint::And, Joint::Pipe);
        assert_eq!(
            seen,
            [(then, "a", false), (and, "d", false), (pipe, "e", false), (then, "f", false), (then, "g", true)]
        );
        assert_eq!(script.commands[0].words, ["a", "b c"]);
        assert_eq!(script.commands[2].writes, ["out"]);
    }

    #[test]
    fn wrappers_are_seen_through() {
        for line in ["timeout 30 uv run --with x python -m pytest -q", "env A=1 npx -y pytest -q"] {
            assert_eq!(Script::parse(line).commands[0].unwrapped(), ["pytest", "-q"]);
        }
    }
}
