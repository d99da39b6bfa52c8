//! Every rule's examples run as tests, and what is generated from the rules is fresh.

use std::collections::BTreeMap;

use crate::support::{Repo, project};

/// The rule reference as the binary makes it now.
fn reference() -> String {
    Repo::empty().run(&["rules", "--format", "markdown"]).exits(0).out.clone()
}

/// Compares a generated file with `text`, or rewrites it when `UPDATE_DOCS` is set.
#[track_caller]
pub fn assert_fresh(path: &str, text: &str) {
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(project(path), text).unwrap();
    }
    let stored = std::fs::read_to_string(project(path)).unwrap_or_default().replace("\r\n", "\n");
    assert!(stored == text, "{path} is out of date. Run: UPDATE_DOCS=1 cargo test");
}

#[test]
fn the_rule_reference_is_fresh() {
    assert_fresh("docs/rules.md", &reference());
}

fn rules() -> Vec<serde_json::Value> {
    Repo::empty().run(&["rules", "--format", "json"]).json()["rules"].as_array().unwrap().clone()
}

#[test]
fn every_rule_fires_on_its_bad_example_and_not_on_its_good_one() {
    let mut wrong = Vec::new();
    for rule in rules() {
        let id = rule["id"].as_str().unwrap();
        assert!(rule["explanation"].as_str().unwrap().len() > 40, "{id} does not explain the harm");
        for (side, fires) in [("bad", true), ("good", false)] {
            let files: BTreeMap<String, String> = serde_json::from_value(rule["examples"][side].clone()).unwrap();
            assert!(!files.is_empty(), "{id} has no {side} example");
            let repo = Repo::empty();
            for (path, text) in files.iter().filter_map(|(path, text)| Some((path.strip_prefix("base:")?, text))) {
                repo.write(path, text);
            }
            let has_base = files.keys().any(|path| path.starts_with("base:"));
            if has_base {
                repo.commit();
            }
            for (path, text) in files.iter().filter(|(path, _)| !path.starts_with("base:")) {
                // Even an example's secret is masked on its way out.
                repo.write(path, text.replace(&"*".repeat(36), "w3Kd8Lq2Zx7Tm4Rb9Nf6Hc1Js5Gy0Ue8Av3P"));
            }
            let mut arguments = if rule["level"] == "off" { vec!["--policy", "long-running"] } else { vec![] };
            arguments.extend(if id.starts_with("change/") { &["--base", "HEAD~"][..] } else { &[] });
            if repo.commit().check(&arguments).found(id).is_empty() == fires {
                wrong.push(format!("{id} ({side})"));
            }
        }
    }
    assert!(wrong.is_empty(), "these examples do not show what they claim: {wrong:#?}");
}

#[test]
fn the_shipped_scripts_pass_their_own_tests() {
    Repo::empty()
        .run(&["test", project("rules").to_str().unwrap()])
        .exits(0)
        .says("permissions/missing-deny")
        .hides("none ");
}

/// Each preset's levels follow from those of the rules, so that a new rule cannot be forgotten.
#[test]
fn the_presets_are_fresh() {
    let hardened = [
        "instructions/too-long",
        "features/missing-criteria",
        "features/unverifiable-criteria",
        "features/weak-evidence",
        "features/contradicting-evidence",
        "permissions/missing-allow",
        "permissions/missing-deny",
    ];
    let rules = rules();
    for preset in ["recommended", "minimal", "strict", "long-running"] {
        let path = format!("policies/{preset}.yaml");
        let stored = std::fs::read_to_string(project(&path)).unwrap().replace("\r\n", "\n");
        let mut text = format!("{}rules:\n", stored.split("rules:\n").next().unwrap());
        for rule in &rules {
            let (id, own) = (rule["id"].as_str().unwrap(), rule["level"].as_str().unwrap());
            let level = match (preset, own) {
                ("recommended", _) => own,
                ("minimal", "warning" | "advice") => "off",
                ("strict", _) if hardened.contains(&id) => "error",
                ("strict", "advice") | ("long-running", "off") => "warning",
                _ => continue,
            };
            text += &format!("  {id}: {level}\n");
        }
        assert_fresh(&path, &text);
    }
}
