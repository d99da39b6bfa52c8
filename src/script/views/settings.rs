//! Settings files, their permission rules and their hooks.

use std::sync::Arc;

use rhai::Dynamic;

use super::{Outline, outline, place_properties};
use crate::finding::Location;
use crate::model::Harness;
use crate::model::json::Json;
use crate::model::permissions::{Decision, PermissionRule};
use crate::model::settings::{Hook, SHARED_SETTINGS, Scope, Settings};
use crate::script::values::{Property, View, collected, object, optional, shared, string};

pub fn outlines() -> Vec<Outline> {
    vec![outline::<PermissionsView>(), outline::<PermissionRule>(), outline::<Settings>(), outline::<Hook>()]
}

pub struct PermissionsView(pub Arc<Harness>);

impl PermissionsView {
    fn list(&self, decision: Decision) -> Dynamic {
        collected(self.0.loaded_settings().flat_map(|settings| settings.list(decision)).map(shared))
    }
}

impl View for PermissionsView {
    const NAME: &'static str = "permissions";
    const PROPERTIES: &'static [Property<Self>] = &[
        ("allow", "The allow rules.", |it| it.list(Decision::Allow)),
        ("ask", "The ask rules.", |it| it.list(Decision::Ask)),
        ("deny", "The deny rules.", |it| it.list(Decision::Deny)),
    ];

    fn location(&self) -> Location {
        self.0
            .shared_settings()
            .map_or(SHARED_SETTINGS.into(), |settings| settings.place_of_list(Decision::Default).into())
    }
}

impl View for PermissionRule {
    const NAME: &'static str = "permission rule";
    const PROPERTIES: &'static [Property<Self>] = place_properties![
        ("text", "The rule as written. Like a text, the rule compares and prints as this.", |it| string(&it.text)),
        ("tool", "The tool that it is for.", |it| string(&it.tool)),
        ("specifier", "What its parentheses hold, or `()` if it matches every call.", |it| optional(
            it.specifier.clone()
        )),
    ];

    fn location(&self) -> Location {
        self.place().into()
    }

    fn subject(&self) -> Option<Arc<str>> {
        Some(self.text.value.clone())
    }

    fn text(&self) -> Option<&str> {
        Some(&self.text)
    }
}

impl View for Settings {
    const NAME: &'static str = "settings file";
    const REPEATED: &'static [&'static str] = &["allow", "ask", "deny"];
    const PROPERTIES: &'static [Property<Self>] = &[
        ("path", "Its path.", |it| string(it.path())),
        ("scope", "`shared`, `local` or `runner`. Shared files come first.", |it| {
            string(match it.scope {
                Scope::Shared => "shared",
                Scope::Runner => "runner",
                Scope::Local => "local",
            })
        }),
        ("is_valid", "Whether the agent would load it.", |it| it.problem.is_none().into()),
        ("allow", "Its own allow rules.", |it| collected(it.list(Decision::Allow).map(shared))),
        ("ask", "Its own ask rules.", |it| collected(it.list(Decision::Ask).map(shared))),
        ("deny", "Its own deny rules.", |it| collected(it.list(Decision::Deny).map(shared))),
        ("permissions_key", "A text to report on: its `permissions` key, or else its first line.", |it| {
            object(super::Text {
                place: it.place_of_list(Decision::Default),
                value: Some("permissions".into()),
                subject: None,
            })
        }),
    ];

    fn location(&self) -> Location {
        self.source.top().into()
    }

    fn json(&self) -> Option<&Json> {
        Some(&self.root)
    }
}

impl View for Hook {
    const NAME: &'static str = "hook";
    const PROPERTIES: &'static [Property<Self>] = place_properties![
        ("event", "Such as `PreToolUse`.", |it| string(&it.event)),
        ("matcher", "Its matcher, or an empty string.", |it| string(it.matcher.as_deref().unwrap_or_default())),
        ("kind", "Its `type`, such as `command`.", |it| optional(it.handler.get("type").and_then(Json::as_str))),
        ("command", "Its command, or an empty string.", |it| string(it.command.as_deref().unwrap_or_default())),
        ("timeout", "In seconds, or `()`.", |it| optional(
            it.handler.get("timeout").map(crate::script::values::from_json)
        )),
    ];

    fn location(&self) -> Location {
        self.place().into()
    }

    fn subject(&self) -> Option<Arc<str>> {
        Some(self.command.as_ref().unwrap_or(&self.event).value.clone())
    }

    fn json(&self) -> Option<&Json> {
        Some(&self.handler)
    }
}
