//! The hooks of a settings file.

use std::sync::Arc;

use super::names;
use crate::model::json::{Json, Member, Problem, Text};
use crate::model::shell::Script;
use crate::text::{Place, Source, paths};

/// Stands for the root once the quotes are gone.
const PROJECT_FOLDER: [&str; 2] = ["$CLAUDE_PROJECT_DIR/", "${CLAUDE_PROJECT_DIR}/"];

#[derive(Debug)]
pub struct Hook {
    pub source: Arc<Source>,
    pub event: Text,
    pub matcher: Option<Text>,
    /// The object with its `type`.
    pub handler: Json,
    pub command: Option<Text>,
}

impl Hook {
    pub fn place(&self) -> Place {
        self.source.place(self.command.as_ref().map_or(self.handler.opening(), |command| command.span))
    }

    /// Whether it can stop a tool call.
    pub fn is_guard(&self) -> bool {
        names::GUARD_EVENTS.has(&self.event)
    }

    /// The command line, parsed. With `args`, no shell is involved, and they are simply its further words.
    pub fn script(&self) -> Script {
        let arguments = self.handler.get("args").into_iter().flat_map(Json::items).filter_map(Json::as_str);
        Script::parse(&self.command.iter().map(|it| &**it).chain(arguments).collect::<Vec<_>>().join(" "))
    }

    /// The script of this repository that its first command runs, and whether it is run without an interpreter.
    pub fn script_file(&self) -> Option<(String, bool)> {
        let script = self.script();
        let first = script.commands.first()?;
        let written = first.script_file()?;
        let relative = PROJECT_FOLDER.iter().find_map(|prefix| written.strip_prefix(prefix)).unwrap_or(written);
        let is_literal = !relative.contains(['$', '~', '%', '*', '\\', ':']) && written.contains('/');
        Some((paths::join("", relative).filter(|_| is_literal)?, first.words[0] == written))
    }
}

/// The exact names in a matcher, or `None` if it is a regular expression.
pub fn matcher_names(matcher: &str) -> Option<impl Iterator<Item = &str>> {
    let is_list = matcher.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_- ,|".contains(&byte));
    is_list.then(|| matcher.split(['|', ',']).map(str::trim).filter(|name| !name.is_empty()))
}

#[derive(Default)]
pub(super) struct Found {
    pub hooks: Vec<Arc<Hook>>,
    pub malformed: Vec<Problem>,
    /// A bad entry where the agent will not run without its guards.
    pub fatal: Option<Problem>,
}

pub(super) fn find(source: &Arc<Source>, root: &Json) -> Found {
    let mut found = Found::default();
    let Some(events) = root.get("hooks") else { return found };
    if !events.is_object() {
        found.malformed.push(problem(events, "`hooks` must be an object that maps each event to a list"));
    }
    for event in events.members().iter().filter(|event| !event.key.starts_with(['_', '$', '/'])) {
        let known = found.malformed.len();
        if !event.value.is_array() {
            found.malformed.push(problem(&event.value, "an event must hold a list of matcher groups"));
        }
        for group in event.value.items() {
            found.add_group(source, event, group);
        }
        if names::GUARD_EVENTS.has(&event.key) && found.fatal.is_none() {
            found.fatal = found.malformed.get(known).cloned();
        } else if !names::EVENTS.has(&event.key) {
            // Under an unknown event, the event is the news, and a newer one may take another shape.
            found.malformed.truncate(known);
        }
    }
    found
}

impl Found {
    fn add_group(&mut self, source: &Arc<Source>, event: &Member, group: &Json) {
        let matcher = group.get("matcher");
        if let Some(matcher) = matcher.filter(|matcher| matcher.as_str().is_none()) {
            return self.malformed.push(problem(matcher, "`matcher` must be a string, such as \"Edit|Write\""));
        }
        let Some(handlers) = group.get("hooks").filter(|handlers| handlers.is_array()) else {
            return self.malformed.push(problem(group, "a matcher group needs an inner `hooks` list"));
        };
        for handler in handlers.items() {
            match handler_fault(handler) {
                Some(fault) => self.malformed.push(fault),
                None => self.hooks.push(Arc::new(Hook {
                    source: source.clone(),
                    event: event.key.clone(),
                    matcher: matcher.and_then(Json::scalar),
                    handler: handler.clone(),
                    command: handler.get("command").and_then(Json::scalar),
                })),
            }
        }
    }
}

fn handler_fault(handler: &Json) -> Option<Problem> {
    let Some(kind) = handler.get("type").and_then(Json::as_str) else {
        return Some(problem(handler, "a hook must be an object with a `type`"));
    };
    if let Some(timeout) = handler.get("timeout").filter(|it| it.as_number().is_none_or(|seconds| seconds <= 0.0)) {
        return Some(problem(timeout, "`timeout` must be a number of seconds above 0"));
    }
    match names::look_up(&names::HANDLERS, kind) {
        Some(field) if handler.get(field).and_then(Json::as_str).is_none() => {
            Some(problem(handler, &format!("a hook of type `{kind}` needs a `{field}` string")))
        }
        Some(_) => None,
        None => {
            let meant = crate::text::nearest(kind, names::pairs(&names::HANDLERS).map(|(known, _)| known))?;
            Some(problem(handler.get("type")?, &format!("there is no such type of hook; `{meant}` is one")))
        }
    }
}

fn problem(json: &Json, reason: &str) -> Problem {
    Problem { span: json.opening(), reason: reason.to_owned() }
}
