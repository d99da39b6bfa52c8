//! What `new-rule` writes: a working rule, its test, and the policy entry that loads it.

use std::sync::Arc;

use super::TEST_ENDING;
use crate::edit::NewFile;
use crate::engine::Project;
use crate::error::{Error, Result};
use crate::policy::POLICY_FILES;
use crate::rules::is_valid_id;
use crate::text::{Source, paths};
use crate::yaml;

const FOLDER: &str = "rules";

pub struct Scaffold {
    pub files: [NewFile; 2],
    /// The policy file and its new text, unless it already loads the rule's folder.
    pub policy: Option<(Arc<Source>, String)>,
}

pub fn scaffold(project: &Project, id: &str) -> Result<Scaffold> {
    if !is_valid_id(id) {
        return Err(Error::new(format!("`{id}` is not a rule id"))
            .with_help("Write it as `group/name`, such as `acme/feature-owner`."));
    }
    if project.policy.rules.contains_key(id) {
        return Err(Error::new(format!("there is already a rule `{id}`")).with_help("Choose another id."));
    }
    let existing = POLICY_FILES.iter().find_map(|name| project.snapshot.read(name).ok());
    let source = existing.unwrap_or_else(|| Arc::new(Source::new(POLICY_FILES[0], "")));
    let loaded = script_paths(&source.text).unwrap_or_default();
    let own_folder =
        loaded.iter().filter_map(|path| paths::join("", path)).find(|path| project.snapshot.is_folder(path));
    let folder = own_folder.as_deref().unwrap_or(FOLDER);
    let is_free = |stem: &String| {
        [".rhai", TEST_ENDING].iter().all(|ending| project.snapshot.entry(&format!("{stem}{ending}")).is_none())
    };
    let stems =
        [paths::file_name(id).to_owned(), id.replace('/', "-")].map(|name| paths::join(folder, &name).unwrap_or(name));
    let stem = stems
        .iter()
        .find(|stem| is_free(stem))
        .ok_or_else(|| Error::new(format!("`{}.rhai` already exists", stems[1])))?;
    // A folder of that name may hold other things, so then only the new file is loaded.
    let entry = if project.snapshot.entry(FOLDER).is_some() { format!("{stem}.rhai") } else { format!("{FOLDER}/") };
    let policy =
        own_folder.is_none().then(|| with_script(&source, &entry).map(|text| (source.clone(), text))).transpose()?;
    let file = |ending: &str, text: &str| NewFile {
        path: format!("{stem}{ending}"),
        text: text.replace("RULE_ID", id),
        is_executable: false,
    };
    let files = [
        file(".rhai", include_str!("templates/rule.rhai")),
        file(TEST_ENDING, include_str!("templates/rule.test.yaml")),
    ];
    Ok(Scaffold { files, policy })
}

fn script_paths(policy: &str) -> Option<Vec<String>> {
    let root: serde_json::Value = yaml::parse_text(policy).ok()?;
    let scripts = root.get("scripts")?;
    let entries = std::iter::once(scripts).chain(scripts.as_array().into_iter().flatten());
    Some(entries.filter_map(|entry| entry.as_str()).map(str::to_owned).collect())
}

/// The policy's text with `entry` added to `scripts`, and its comments and layout kept.
fn with_script(source: &Source, entry: &str) -> Result<String> {
    let (text, end) = (&source.text, source.line_ending());
    let mut edited = text.clone();
    match source.lines().zip(1..).find(|(line, _)| line.starts_with("scripts:")) {
        None if text.is_empty() || text.ends_with('\n') => edited += &format!("scripts: [{entry}]{end}"),
        None => edited += &format!("{end}scripts: [{entry}]{end}"),
        Some((line, number)) => {
            let value = line["scripts:".len()..].split(" #").next().unwrap_or_default().trim();
            let span = source.span_of(value);
            let first_item = source
                .lines()
                .skip(number)
                .map(|next| next.split_once("- "))
                .find(|item| item.is_none_or(|(indent, _)| !indent.contains('#')));
            match value {
                "" => {
                    let indent = first_item
                        .flatten()
                        .map(|(indent, _)| indent)
                        .filter(|indent| indent.trim().is_empty())
                        .unwrap_or("  ");
                    edited.insert_str(source.span_of(line).end(), &format!("{end}{indent}- {entry}"));
                }
                "[]" => edited.replace_range(span.range(), &format!("[{entry}]")),
                _ if value.starts_with('[') => edited.insert_str(span.start() + 1, &format!("{entry}, ")),
                _ => edited.replace_range(span.range(), &format!("[{value}, {entry}]")),
            }
        }
    }
    let wanted = script_paths(text).unwrap_or_default().len() + 1;
    match script_paths(&edited).filter(|paths| paths.len() == wanted && paths.iter().any(|path| path == entry)) {
        Some(_) => Ok(edited),
        None => Err(Error::new(format!("cannot tell how to add to `scripts` in {}", source.path))
            .with_help(format!("Create the folder `{FOLDER}/`, add it to `scripts`, and run this again."))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_entry_joins_any_form_of_list() {
        for (before, after) in [
            ("# ours\nfail-on: error", "# ours\nfail-on: error\nscripts: [r/]\n"),
            ("scripts: [a.rhai] # ours\n", "scripts: [r/, a.rhai] # ours\n"),
            ("scripts: a.rhai\n", "scripts: [a.rhai, r/]\n"),
            ("scripts:\r\n- a.rhai\r\n", "scripts:\r\n- r/\r\n- a.rhai\r\n"),
        ] {
            assert_eq!(with_script(&Source::new("p", before), "r/").unwrap(), after);
        }
    }
}
