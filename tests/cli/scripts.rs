//! Rhai rules: the API, the sandbox, `test` and `new-rule`.

use crate::support::{POLICY, Repo, project};

fn with_script(body: &str) -> Repo {
    let repo = Repo::healthy();
    repo.write(POLICY, "scripts: [rules/]\n");
    repo.write(
        "rules/trial.rhai",
        format!("//! id: acme/trial\n//! summary: A trial.\nfn check(harness, options) {{\n{body}\n}}\n"),
    );
    repo
}

#[test]
fn the_api_gives_the_whole_model() {
    let facts = [
        ("harness.features.map(|it| it.id)", r#"["P1", "P2"]"#),
        ("harness.features[-1].get(\"dependsOn\")", r#"["P1"]"#),
        ("harness.features[0].criteria[1].line", "9"),
        ("harness.features[0].verification[0].starts_with(\"python3\")", "true"),
        ("harness.features.filter(|it| harness.has_evidence(it)).len()", "1"),
        ("harness.features.some(|it| it.criteria.some(|text| text.line > it.line))", "true"),
        ("harness.instructions[0].sections[1].title", "Layout"),
        ("harness.instructions[0].commands.contains(\"./init.sh\")", "true"),
        ("\"Read(.env)\" in harness.permissions.deny", "true"),
        ("\"first: \" + harness.permissions.deny[0]", "first: Bash(git push *)"),
        ("harness.settings[0].get(\"permissions.deny\").len()", "2"),
        ("harness.progress[0].latest.date", "2026-05-11"),
        ("harness.can(\"Read\", \"a/.env\")", "deny"),
        ("harness.glob(\"tests/*.py\")", "[tests/test_stock.py]"),
        ("harness.exists(\"pantry\") && harness.file(\"init.sh\").lines[0] == \"#!/bin/sh\"", "true"),
        ("captures(harness.read(\"AGENTS.md\"), \"^# (.+)$\")[1]", "pantry"),
        ("{ let s = \"é\"; s.pad(4, \"ab\"); s }", "éaba"),
        ("harness.change == () && harness.hooks.is_empty()", "true"),
    ];
    let run = with_script(&facts.map(|(code, _)| format!("print({code});")).join("\n")).check(&[]);
    assert_eq!(run.exits(0).err.lines().collect::<Vec<_>>(), facts.map(|(_, value)| value));
}

#[test]
fn constants_reach_functions_and_closures() {
    let repo = with_script("print(ids(harness).filter(|id| id != SKIPPED[0]).join(GLUE) + GLUE);");
    let top = "const GLUE = \"+\";\nconst SKIPPED = [\"P1\"];\nfn ids(harness) { harness.features.map(|it| it.id) + SKIPPED }\n";
    assert_eq!(repo.append("rules/trial.rhai", top).run(&[]).err, "P2+\n");
}

#[test]
fn any_model_value_or_path_is_a_place() {
    let body = r#"report(harness.features[1].criteria[0], "a"); report(harness.permissions.deny[1], "b"); report("SECURITY.md", "c", "Add it.");"#;
    let found = with_script(body).check(&[]).found("acme/trial");
    let places: Vec<_> = found
        .iter()
        .map(|it| format!("{}:{} {} {}", it["path"], it["line"], it["subject"], it["help"]).replace('"', ""))
        .collect();
    assert_eq!(
        places,
        [
            ".claude/settings.json:4 Read(.env) A trial.",
            "SECURITY.md:null null Add it.",
            "feature_list.json:19 P2 A trial."
        ]
    );
}

#[test]
fn a_fault_is_exit_2_at_its_line() {
    for (body, explanation) in [
        ("let x = ;", "syntax error"),
        ("throw \"no way\";", "no way"),
        ("harness.featurs;", "Did you mean `features`?"),
        ("harness.features[0].owner;", "no property of feature"),
        ("harness.exist(\"a\");", "Did you mean `exists`?"),
        ("options.max;", "max"),
        ("matches(\"a\", \"(\");", "regular expression"),
        ("harness.read(\"../secret\");", "outside"),
        ("import \"other\" as other;", "import"),
        ("let s = \"\"; s.pad(2000000000, 'x');", "memory limit"),
        ("eval(\"1\");", "eval"),
        ("timestamp();", "no function"),
        ("sleep(9);", "may not sleep"),
    ] {
        with_script(body).run(&[]).exits(2).says("rules/trial.rhai:4:").says(explanation);
    }
}

#[test]
fn a_runaway_script_is_stopped_and_named() {
    for body in [
        "loop { }",
        "check(harness, options);",
        r#"let s = "x"; loop { s += s; }"#,
        "let a = []; a.pad(1000000000, 0);",
        "let a = []; loop { a = [take(a)]; }",
    ] {
        with_script(body).run(&[]).exits(2).says("trial.rhai").says("was stopped");
    }
}

#[test]
fn a_script_reads_nothing_that_is_ignored() {
    let repo = with_script(
        r#"for path in [".env", "link", ".git/config"] { try { print(harness.read(path)); } catch { print("refused"); } }"#,
    );
    repo.write(".gitignore", ".env").write(".env", "PRIVATE");
    #[cfg(unix)]
    std::os::unix::fs::symlink(".env", repo.root.join("link")).unwrap();
    assert_eq!(repo.run(&[]).err, "refused\n".repeat(3));
}

#[test]
fn a_new_rule_works_as_written_and_its_tests_can_fail() {
    let repo = Repo::healthy();
    repo.run(&["test"]).exits(1).says("no test cases");
    repo.run(&["new-rule", "acme/owner"]).exits(0);
    repo.run(&["new-rule", "acme/second"]).exits(0);
    repo.run(&["new-rule", "acme/owner"]).exits(2);
    assert_eq!(repo.read(POLICY), "scripts: [rules/]\n");
    repo.run(&["test"]).exits(0).says("4 passed, 0 failed");
    repo.check(&[]).only(&["acme/owner", "acme/second"]);
    repo.replace("rules/owner.rhai", "== ()", "!= ()")
        .run(&["test", "rules/owner.test.yaml"])
        .exits(1)
        .says("fired on good input")
        .says("stayed silent");
}

#[test]
fn the_manual_lists_every_name_and_its_examples_run() {
    let page = std::fs::read_to_string(project("docs/scripting.md")).unwrap().replace("\r\n", "\n");
    let (prose, _) = page.split_once("### Functions").unwrap();
    crate::catalogue::assert_fresh(
        "docs/scripting.md",
        &format!("{prose}{}", Repo::empty().run(&["model", "--format", "markdown"]).out),
    );
    let blocks = |language: &str| {
        prose
            .split(&format!("```{language}\n"))
            .skip(1)
            .map(|rest| rest.split("```").next().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    let (scripts, cases, repo) = (blocks("rhai"), blocks("yaml"), Repo::empty());
    assert!(scripts.len() > 1 && scripts.len() == cases.len());
    for (number, (script, cases)) in scripts.iter().zip(cases).enumerate() {
        repo.write(&format!("{number}.rhai"), script).write(&format!("{number}.test.yaml"), cases);
    }
    repo.run(&["test", "."]).exits(0).hides("none ");
}
