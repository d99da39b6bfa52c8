//! Rules for paths, which are gitignore patterns with four anchors.

use std::sync::Arc;

use gix_glob::wildmatch::Mode;

use super::{Decision, PermissionRule, Permissions};
use crate::model::settings::names;
use crate::text::paths;

/// A path in the terms of each anchor that can reach it.
struct Target {
    in_project: Option<String>,
    in_home: Option<String>,
    absolute: Option<String>,
}

impl Permissions {
    pub(super) fn file(&self, list: Decision, tool: &str, path: &str) -> Option<&Arc<PermissionRule>> {
        let is_edit = matches!(tool, "Edit" | "Write" | "NotebookEdit");
        if is_edit && list == Decision::Allow && path.split('/').any(|part| names::PROTECTED.has(part)) {
            return None;
        }
        let family = if is_edit { "Edit" } else { "Read" };
        // A ban on reading is one on editing too, and leave to edit is leave to read.
        let implied = match list {
            Decision::Deny if is_edit && tool != "NotebookEdit" => self.path_rule(list, "Read", path),
            Decision::Allow if !is_edit => self.path_rule(list, "Edit", path),
            _ => None,
        };
        self.whole_tool(list, tool)
            .or_else(|| self.whole_tool(list, family))
            .or_else(|| self.path_rule(list, family, path))
            .or(implied)
    }

    pub(super) fn path_rule(&self, list: Decision, tool: &str, path: &str) -> Option<&Arc<PermissionRule>> {
        let target = self.target(path);
        let rules: Vec<_> = self.candidates(list, tool, path).collect();
        let is_relative = |rule: &PermissionRule| !rule.pattern().starts_with(['/', '~']);
        let anchored = rules.iter().find(|rule| !is_relative(rule) && target.is_under(rule.pattern()));
        // From the top folder down, so that an exception cannot reopen anything inside a blocked folder.
        let relative = || {
            let path = target.in_project.as_deref()?;
            let mut levels = path.match_indices('/').map(|(slash, _)| &path[..slash]).chain([path]);
            levels.find_map(|level| {
                let names = |rule: &PermissionRule| {
                    is_relative(rule) && matches_relative(rule, level, level.len() == path.len())
                };
                let is_exception = |rule: &PermissionRule| rule.pattern().starts_with('!');
                let is_lifted = |index: usize| {
                    let mut later =
                        rules[index + 1..].iter().filter(|it| Arc::ptr_eq(&it.source, &rules[index].source));
                    later.any(|it| is_exception(it) && names(it))
                };
                (0..rules.len())
                    .find(|&index| !is_exception(rules[index]) && names(rules[index]) && !is_lifted(index))
                    .map(|index| &rules[index])
            })
        };
        anchored.or_else(relative).copied()
    }

    fn target(&self, path: &str) -> Target {
        if let Some(in_home) = path.strip_prefix("~/") {
            return Target { in_project: None, in_home: paths::join("", in_home), absolute: None };
        }
        let root = self.root.trim_start_matches('/');
        let absolute = path.strip_prefix('/').map_or_else(|| paths::join(root, path), |rest| paths::join("", rest));
        let inside = absolute.as_deref().filter(|path| paths::is_within(path, root));
        Target {
            in_project: inside.map(|path| path[root.len()..].trim_start_matches('/').to_owned()),
            in_home: None,
            absolute,
        }
    }
}

impl PermissionRule {
    fn pattern(&self) -> &str {
        self.specifier.as_deref().unwrap_or_default()
    }
}

impl Target {
    fn is_under(&self, pattern: &str) -> bool {
        let anchors = [("//", &self.absolute), ("~/", &self.in_home), ("/", &self.in_project)];
        let anchored = anchors.into_iter().find_map(|(anchor, path)| Some((pattern.strip_prefix(anchor)?, path)));
        anchored.is_some_and(|(pattern, path)| {
            path.as_deref().is_some_and(|path| {
                paths::ancestors(path).any(|level| matches(pattern, level, level.len() == path.len()))
            })
        })
    }
}

fn matches_relative(rule: &PermissionRule, path: &str, is_whole: bool) -> bool {
    let pattern = rule.pattern().trim_start_matches('!').trim_start_matches("./");
    let name =
        pattern.strip_suffix("/**").filter(|_| rule.decision.is_guard()).unwrap_or(pattern.trim_end_matches('/'));
    if name.contains('/') {
        matches(pattern, path, is_whole)
    } else {
        matches(&format!("**/{pattern}"), path, is_whole)
    }
}

/// `folder/**` also covers a call on the folder itself, but does not make it a blocked folder on the way down.
fn matches(pattern: &str, path: &str, is_whole: bool) -> bool {
    let fits = |pattern: &str| gix_glob::wildmatch(pattern.into(), path.into(), Mode::NO_MATCH_SLASH_LITERAL);
    !path.is_empty()
        && (fits(pattern.trim_end_matches('/')) || (is_whole && pattern.strip_suffix("/**").is_some_and(fits)))
}
