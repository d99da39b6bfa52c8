//! `verify`, with and without `--record`.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Stdio;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{FEATURES, POLICY, Repo, Run, SETTINGS};

const PASSES: &str = "test -f AGENTS.md";
const FAILS: &str = "test -f missing.md";

/// A repository whose features, V1 and so on, have these statuses and commands.
fn with_features(features: &[(&str, &str)]) -> Repo {
    let feature = |(index, (status, command)): (usize, &(&str, &str))| json!({"id": format!("V{}", index + 1), "status": status, "verification_command": command});
    with_list(&format!("{:#}\n", features.iter().enumerate().map(feature).collect::<Value>()))
}

fn with_list(text: &str) -> Repo {
    let repo = Repo::healthy();
    repo.write(FEATURES, text.replace("PASSES", PASSES).replace("FAILS", FAILS)).commit();
    repo
}

fn verify(repo: &Repo, arguments: &[&str]) -> Run {
    repo.run(&[&["verify", "--format", "json"], arguments].concat())
}

fn column(run: &Run, key: &str) -> Value {
    run.json()["features"].as_array().unwrap().iter().map(|feature| feature[key].clone()).collect()
}

fn list(repo: &Repo) -> Value {
    serde_json::from_str(&repo.read(FEATURES)).unwrap()
}

/// Whether a process whose id is in `file` is still alive, once it has had time to die.
fn survives(repo: &Repo, file: &str) -> bool {
    let is_alive = || {
        let state = repo.command("ps").args(["-o", "stat=", "-p", repo.read(file).trim()]).output().unwrap().stdout;
        !matches!(state.trim_ascii(), [] | [b'Z', ..])
    };
    (0..200).all(|_| is_alive() && pause())
}

fn pause() -> bool {
    std::thread::sleep(Duration::from_millis(10));
    true
}

#[test]
fn the_gap_is_broken_claims_over_claims() {
    let repo = with_features(&[
        ("done", PASSES),
        ("done", FAILS),
        ("done", "Open the page"),
        ("done", PASSES),
        ("todo", FAILS),
    ]);
    let report = verify(&repo, &[]).exits(1).json();
    let figures = ["claimed", "verified", "broken", "unverifiable", "gap"].map(|key| report[key].as_f64().unwrap());
    assert_eq!(figures, [4.0, 2.0, 1.0, 1.0, 25.0]);
    repo.run(&["verify"]).says("The verification gap is 25% (1 of 4 claims)").says("[2/2]").says("--record");
    assert_eq!(repo.git(&["status", "--porcelain"]), "");
}

#[test]
fn the_exit_status_never_passes_by_accident() {
    let repo = with_features(&[("done", PASSES), ("done", "It looks right"), ("todo", PASSES)]);
    verify(&repo, &[]).exits(0);
    verify(&repo, &["v3"]).exits(0);
    verify(&repo, &["V1", "V2"]).exits(1);
    verify(&repo, &["V11"]).exits(2).says("no feature is called `V11`");
    verify(&repo, &["--timeout", "0"]).exits(2);
    verify(&with_features(&[("done", "It looks right")]), &[]).exits(1);
    verify(&with_features(&[("todo", FAILS)]), &[]).exits(0);
    verify(repo.append(FEATURES, "]"), &[]).exits(2).says("not a valid list");
}

#[test]
fn a_shared_command_runs_once_from_the_root_with_no_input() {
    let repo = with_features(&[("done", "./count.sh"), ("done", "./count.sh")]);
    repo.write("count.sh", "#!/bin/sh\ncat >> runs\necho ran >> runs\n");
    Run::of(repo.binary().arg("verify").current_dir(repo.root.join("tests")), "typed").exits(0);
    assert_eq!(repo.read("runs"), "ran\n");
}

#[test]
fn a_features_own_folder_counts_if_it_is_inside_the_root() {
    let repo = with_list(
        r#"[{"id": "A", "passes": true, "verify_cmd": "test -f stock.py", "cwd": "pantry"},
            {"id": "B", "passes": true, "verify_cmd": "test -d ./repo", "cwd": ".."}]"#,
    );
    assert_eq!(column(&verify(&repo, &[]), "result"), json!(["verified", "unverifiable"]));
}

#[test]
fn prose_denied_commands_and_dry_runs_run_nothing() {
    let repo = with_features(&[("done", "./mark.sh should leave a mark"), ("done", "cd . && ./mark.sh now")]);
    repo.write("mark.sh", "#!/bin/sh\ntouch mark\n");
    repo.run(&["verify", "--dry-run", "--record"]).exits(0).says("./mark.sh now").says("Would run 1 command");
    let denial = r#"{"permissions": {"deny": ["Bash(./mark.sh *)"]}}"#;
    repo.write(".gitignore", "*.local.json\n").write(".claude/settings.local.json", denial);
    repo.run(&["verify"]).exits(1).says("`Bash(./mark.sh *)` denies it");
    repo.remove(".claude/settings.local.json").write(SETTINGS, denial.replace("]", ",]"));
    repo.run(&["verify"]).exits(1).says("denies it");
    repo.write(SETTINGS, &denial[..30]).run(&["verify"]).exits(2).says("cannot tell which commands are denied");
    assert!(!repo.root.join("mark").exists());
}

#[test]
fn only_a_status_that_tells_the_outcome_verifies() {
    for (command, result) in [
        ("echo fine", "unverifiable"),
        ("./test.sh 1 || true", "unverifiable"),
        ("./test.sh 1 &", "unverifiable"),
        ("./test.sh 0 'Ran 0 tests'", "unverifiable"),
        ("./test.sh 0 'Ran 3 tests'", "verified"),
        ("./test.sh 1 | tail -1", "broken"),
        ("./test.sh 0 | tail -1", "verified"),
        ("./test.sh 1 | head -1", "unverifiable"),
        ("./test.sh 1 | tail -1; ./test.sh 0", "broken"),
        ("./test.sh 1 refused | grep -q refused", "verified"),
        ("./test.sh 0 --exit-zero", "unverifiable"),
    ] {
        let repo = with_features(&[("done", command)]);
        repo.write("test.sh", "#!/bin/sh\necho \"$2\"\nexit $1\n");
        assert_eq!(column(&verify(&repo, &[]), "result"), json!([result]), "{command}");
    }
}

#[test]
fn a_failure_shows_a_bounded_masked_tail() {
    let secret = ["ghp_", "q7Vd2LmX9rT4kPw8Nz3bC6hJ1fS5gY0uEa7R"].concat();
    let repo = with_features(&[("done", &format!("./loud.sh {secret}"))]);
    repo.write(
        "loud.sh",
        "#!/bin/sh\nseq 50000\nprintf '%0900000d\\n\\033[31mlast\\033[0m %s\\377\\n' 7 $1 >&2\nexit 3\n",
    );
    for format in ["human", "json"] {
        let run = repo.run(&["verify", "--record", "--format", format]);
        run.exits(1).says("50000").says("last ghp_***").hides(&secret).hides("\x1b");
        assert!(run.out.len() < 4000);
        assert!(!list(&repo)[0]["evidence"].as_str().unwrap().contains(&secret));
        repo.git(&["checkout", FEATURES]);
    }
}

#[test]
fn nothing_outlives_a_command() {
    for (ending, code) in [("wait", 1), ("exit 0", 0)] {
        let repo = with_features(&[("done", "./serve.sh")]);
        repo.write("serve.sh", format!("#!/bin/sh\ntrap '' TERM\nsleep 60 &\necho $! > child\n{ending}\n"));
        let run = verify(&repo, &["--timeout", "2"]);
        assert_eq!(run.exits(code).json()["features"][0]["commands"][0]["timed_out"], code == 1);
        assert!(!survives(&repo, "child"));
    }
}

#[test]
fn an_interrupt_ends_the_command_and_records_nothing() {
    let repo = with_features(&[("done", "./serve.sh")]);
    repo.write("serve.sh", "#!/bin/sh\nsleep 60 &\necho $! > pid\nmv pid child\nwait\n").commit();
    let mut running = repo.binary().args(["verify", "--record"]).stderr(Stdio::null()).spawn().unwrap();
    assert!((0..2000).any(|_| pause() && repo.root.join("child").exists()));
    repo.command("sh").args(["-c", &format!("kill -INT {}", running.id())]).status().unwrap();
    assert_eq!(running.wait().unwrap().code(), Some(2));
    assert!(!survives(&repo, "child"));
    assert_eq!(repo.git(&["diff"]), "");
}

#[test]
fn a_base_takes_only_the_new_claims() {
    let repo = with_features(&[("done", FAILS), ("todo", PASSES), ("todo", FAILS)]);
    repo.edit_json(FEATURES, |list| list[1]["status"] = "done".into());
    assert_eq!(column(verify(&repo, &["--base", "main"]).exits(0), "id"), json!(["V2"]));
    verify(&repo, &["--base", "nowhere"]).exits(2);
}

#[test]
fn a_status_is_written_as_the_list_spells_it() {
    for (key, legend, [passing, open], wanted) in [
        ("passes", json!([]), [json!(true), json!(false)], None),
        ("status", json!([]), [json!("done"), json!("pending")], None),
        ("State", json!([]), [json!("Complete"), json!("Not Started")], None),
        ("status", json!([]), [json!("PASS"), json!("active")], Some("FAIL")),
        ("status", json!([]), [json!("passing"), json!("deferred")], Some("failing")),
        ("status", json!(["backlog", "doing", "done"]), [json!("done"), json!("doing")], Some("backlog")),
        ("status", json!(["doing", "done"]), [json!("done"), json!("doing")], None),
    ] {
        let features = json!([{"id": "A", key: passing, "verify": FAILS}, {"id": "B", key: open, "verify": PASSES}]);
        let repo = with_list(&json!({"status_values": legend, "features": features}).to_string());
        assert_eq!(column(&verify(&repo, &["--record", "A", "B"]), "recorded"), json!(["reopened", "passed"]));
        let features = &list(&repo)["features"];
        assert_eq!([&features[0][key], &features[1][key]], [&wanted.map_or(open, Value::from), &passing]);
    }
}

#[test]
fn a_status_word_of_the_policy_is_used() {
    let repo = with_features(&[("todo", PASSES)]);
    verify(repo.write(POLICY, "statuses: {passing: [shipped]}\n"), &["--record", "V1"]).exits(0);
    assert_eq!(list(&repo)[0]["status"], "shipped");
}

#[test]
fn evidence_of_any_shape_is_kept_and_the_result_is_accepted() {
    for fields in [
        r#""verify": "PASSES""#,
        r#""verify": "PASSES", "evidence": null"#,
        r#""verify": "PASSES", "evidence": "TODO""#,
        r#""verify": "PASSES", "evidence": "caf\u00e9: 2 tests failed""#,
        r#""verify": ["PASSES", "test -d ./tests"], "proof": ["caf\u00e9: 2 tests failed"]"#,
        r#""verify": "PASSES", "evidence": [{"cmd": "caf\u00e9", "result": "failed"}]"#,
        r#""verify": "PASSES", "evidence": {"note": "caf\u00e9", "result": "failed"}"#,
        r#""verification": {"required": ["PASSES"], "evidence": []}"#,
    ] {
        for frame in [r#"[@]"#, r#"{"userStories": [@]}"#, r#"{"phases": [{"features": [@]}]}"#, r#"{"0": @}"#] {
            let before = frame.replace('@', &format!(r#"{{"description": "Lists stock", "passes": false, {fields}}}"#));
            let repo = with_list(&before);
            for _ in 0..2 {
                verify(&repo, &["--record", "1"]).exits(0);
            }
            let after = repo.read(FEATURES);
            assert_eq!(after.contains("caf\\u00e9"), before.contains("caf"), "{after}");
            assert!(after.matches("passed (exit 0").count() >= 2 && !after.contains('\n'), "{after}");
            assert!(after.contains(&repo.git(&["rev-parse", "--short", "HEAD"])), "{after}");
            for arguments in [&[][..], &["--base", "main"]] {
                repo.check(arguments).exits(0).hides("-evidence");
            }
        }
    }
}

#[test]
fn the_layout_encoding_mode_and_link_stay() {
    let before = "[\r\n\t{\r\n\t\t\"id\" : \"é\",\r\n\t\t\"passes\" : false,\r\n\t\t\"verify\" : \"test -f AGENTS.md\"\r\n\t}  ]";
    let utf16 = |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let (repo, real) = (Repo::healthy(), "docs/work.json");
    repo.remove(FEATURES).write(real, utf16(before));
    symlink(real, repo.root.join(FEATURES)).unwrap();
    fs::set_permissions(repo.root.join(real), fs::Permissions::from_mode(0o640)).unwrap();
    verify(repo.commit(), &["--record", "é"]).exits(0);
    let bytes = fs::read(repo.root.join(real)).unwrap();
    let (start, end) = before.split_once("\r\n\t}").unwrap();
    assert!(bytes.starts_with(&utf16(&format!("{},\r\n\t\t\"evidence\" : \"2", start.replace("false", "true")))));
    assert!(bytes.ends_with(&utf16(&format!("\"\r\n\t}}{end}"))[2..]));
    assert!(repo.root.join(FEATURES).is_symlink());
    assert_eq!(fs::metadata(repo.root.join(real)).unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_list_that_is_not_valid_text_is_never_rewritten() {
    let bytes = b"[{\"id\": \"A\", \"title\": \"caf\xe9\", \"passes\": false, \"verify\": \"test -f AGENTS.md\"}]";
    let repo = Repo::healthy();
    repo.write(FEATURES, bytes).run(&["verify", "--record", "A"]).exits(2).says("1 verified").says("not valid text");
    assert_eq!(fs::read(repo.root.join(FEATURES)).unwrap(), bytes);
}

#[test]
fn an_edit_made_during_the_run_is_kept() {
    let repo = with_features(&[("todo", "./edit.sh"), ("todo", PASSES), ("todo", PASSES)]);
    let mut edited = list(&repo);
    (edited[1]["status"], edited[2]["verification_command"]) = ("blocked".into(), FAILS.into());
    edited.as_array_mut().unwrap().insert(0, json!({"id": "V0", "status": "todo"}));
    repo.write("edited", edited.to_string()).write("edit.sh", format!("#!/bin/sh\ncp edited {FEATURES}\n"));
    let run = verify(&repo, &["--record", "V1", "V2", "V3"]);
    assert_eq!(column(run.exits(1), "recorded"), json!(["passed", "outdated", "outdated"]));
    let mut after = list(&repo);
    assert_eq!(std::mem::replace(&mut after[1], edited[1].clone())["status"], "done");
    assert_eq!(after, edited);
}

#[test]
fn runs_side_by_side_all_land() {
    let repo = with_features(&[("todo", PASSES); 8]);
    std::thread::scope(|scope| {
        for id in (1..=8).map(|number| format!("V{number}")) {
            let repo = &repo;
            scope.spawn(move || verify(repo, &["--record", &id]).exits(0).code);
        }
    });
    assert!(list(&repo).as_array().unwrap().iter().all(|feature| feature["status"] == "done"));
}

#[test]
fn a_killed_write_leaves_the_old_list_or_the_new() {
    let repo = with_features(&[("done", FAILS); 500]);
    let before = repo.read(FEATURES);
    let is_staging = || {
        fs::read_dir(&repo.root)
            .unwrap()
            .flatten()
            .find(|it| it.file_name().as_encoded_bytes().starts_with(b".harness-lint-"))
    };
    for _ in 0..20 {
        let mut command = repo.write(FEATURES, &before).binary();
        let mut running =
            command.args(["verify", "--record"]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while is_staging().is_none() && running.try_wait().unwrap().is_none() {}
        std::thread::sleep(Duration::from_micros(fastrand::u64(..1000)));
        running.kill().and_then(|()| running.wait()).unwrap();
        assert!(repo.read(FEATURES) == before || list(&repo)[499]["status"] == "todo");
        is_staging().into_iter().for_each(|left| fs::remove_file(left.path()).unwrap());
    }
}
