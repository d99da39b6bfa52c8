//! A package.json, with its package manager.

use super::{Job, Stack, text};
use crate::model::cold_start::is_unwritten_script;
use crate::model::json;
use crate::snapshot::Snapshot;

const LOCK_FILES: [(&str, &str); 6] = [
    ("pnpm-lock.yaml", "pnpm"),
    ("pnpm-workspace.yaml", "pnpm"),
    ("yarn.lock", "yarn"),
    ("bun.lock", "bun"),
    ("bun.lockb", "bun"),
    ("package-lock.json", "npm"),
];

pub fn detect(snapshot: &Snapshot) -> Option<Stack> {
    let package = json::parse(&text(snapshot, "package.json")?).root?;
    let field = |key| package.get(key)?.as_str().filter(|text| !text.trim().is_empty()).map(str::to_owned);
    let declared = field("packageManager").unwrap_or_default();
    let by_name = LOCK_FILES.iter().find(|(_, manager)| declared.split('@').next() == Some(manager));
    let manager =
        by_name.or_else(|| LOCK_FILES.iter().find(|(file, _)| snapshot.exists(file))).map_or("npm", |it| it.1);
    let mut stack =
        Stack { name: field("name"), description: field("description"), ..Stack::of(format!("Node with {manager}")) };
    let install = if manager == "npm" && snapshot.exists("package-lock.json") { "ci" } else { "install" };
    stack.add(Job::Install, format!("{manager} {install}"));
    let is_written = |name: &&&str| {
        let script = package.get("scripts").and_then(|scripts| scripts.get(name)?.as_str());
        script.is_some_and(|body| !is_unwritten_script(body))
    };
    for job in Job::ALL.into_iter().filter(|job| *job != Job::Install) {
        match job.target_names().iter().find(is_written) {
            // `bun test` is Bun's own runner, and not the script.
            Some(name @ &("test" | "start")) if manager != "bun" => stack.add(job, format!("{manager} {name}")),
            Some(name) => stack.add(job, format!("{manager} run {name}")),
            None => {}
        }
    }
    Some(stack)
}
