//! Adds the hook to Claude Code's settings.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::edit::{Splice, json, spliced};
use crate::error::{Error, Result};
use crate::model::settings::{Hook, SHARED_SETTINGS, Scope, Settings};
use crate::text::{Source, Span, paths};

/// The events that the hook answers, each with its matcher.
const EVENTS: [(&str, Option<&str>); 3] = [("SessionStart", None), ("PostToolUse", Some("Edit|Write")), ("Stop", None)];

/// The text of the shared settings with the hook added and all else kept, or `None` if every event has it already.
pub fn install(settings_text: Option<&str>) -> Result<Option<String>> {
    let text = settings_text.filter(|text| !text.trim().is_empty()).unwrap_or("{}");
    let source = Arc::new(Source::decode(SHARED_SETTINGS, text.as_bytes()));
    let settings = Settings::parse(source.clone(), Scope::Shared);
    if let Some(problem) = &settings.problem {
        return Err(refusal(&settings, problem.span, &problem.reason));
    }
    let is_missing = |event: &str| !settings.hooks.iter().any(|hook| &*hook.event == event && is_ours(hook));
    let missing = EVENTS.into_iter().filter(|(event, _)| is_missing(event));
    let groups: Vec<_> = missing.map(|(event, matcher)| (event, group(matcher))).collect();
    if groups.is_empty() {
        return Ok(None);
    }
    let text = match settings.root.members() {
        [] => format!("{:#}\n", json!({"hooks": as_events(groups)})).replace('\n', source.line_ending()),
        _ => spliced(&source, additions(&settings, groups)?),
    };
    Ok(Some(String::from_utf8_lossy(&source.encode(&text)).into_owned()))
}

fn is_ours(hook: &Hook) -> bool {
    hook.script().commands.iter().any(|command| {
        let mut words = command.words.iter().skip_while(|word| !paths::file_name(word).starts_with("harness-lint"));
        words.any(|word| word == "hook")
    })
}

fn group(matcher: Option<&str>) -> Value {
    let handlers = json!([{"type": "command", "command": "harness-lint hook"}]);
    matcher.map_or_else(|| json!({"hooks": handlers}), |matcher| json!({"matcher": matcher, "hooks": handlers}))
}

fn as_events(groups: Vec<(&str, Value)>) -> Value {
    groups.into_iter().map(|(event, group)| (event, json!([group]))).collect()
}

fn additions(settings: &Settings, groups: Vec<(&str, Value)>) -> Result<Vec<Splice>> {
    let source = &settings.source;
    let Some(events) = settings.root.get("hooks") else {
        return Ok(vec![json::push_members(source, &settings.root, &[("hooks", as_events(groups))])]);
    };
    if !events.is_object() {
        return Err(refusal(settings, events.opening(), "`hooks` is not an object"));
    }
    let (mut splices, mut new_events) = (Vec::new(), Vec::new());
    for (event, group) in groups {
        match events.get(event) {
            Some(list) if list.is_array() => splices.push(json::push_items(source, list, &[group])),
            Some(other) => return Err(refusal(settings, other.opening(), &format!("`{event}` is not a list"))),
            None => new_events.push((event, json!([group]))),
        }
    }
    splices.push(json::push_members(source, events, &new_events));
    Ok(splices)
}

fn refusal(settings: &Settings, span: Span, reason: &str) -> Error {
    Error::new(format!("cannot add the hook to the settings: {reason}"))
        .at(settings.at(span))
        .with_help("Mend the file, then try again.")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_event_gets_the_hook_once_and_the_rest_is_kept() {
        let own = r#"{"hooks": [{"type": "command", "command": "make tidy"}]}"#;
        for before in [
            None,
            Some("{\r\n\t\"model\": \"opus\"\r\n}\r\n".to_owned()),
            Some(r#"{"hooks": {}}"#.to_owned()),
            Some(format!(r#"{{"hooks": {{"Stop": [{own}], "SessionStart": []}}}}"#)),
        ] {
            let after = install(before.as_deref()).unwrap().unwrap();
            let settings = Settings::parse(Arc::new(Source::new("settings.json", &after)), Scope::Shared);
            assert!(settings.problem.is_none() && settings.malformed_hooks.is_empty(), "{after}");
            assert_eq!(settings.hooks.iter().filter(|hook| is_ours(hook)).count(), EVENTS.len());
            let mut rest = after.chars();
            assert!(before.unwrap_or_default().chars().all(|kept| rest.any(|it| it == kept)), "{after}");
            assert_eq!(install(Some(&after)).unwrap(), None);
        }
    }

    #[test]
    fn settings_of_the_wrong_shape_are_refused() {
        for text in ["{", "[]", r#"{"hooks": []}"#, r#"{"hooks": {"Stop": {}}}"#] {
            assert!(install(Some(text)).is_err(), "{text}");
        }
    }
}
