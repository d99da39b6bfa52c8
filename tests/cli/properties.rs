//! Seeded properties, over harnesses that are cut up and spliced at random.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use fastrand::Rng;
use harness_lint::Linter;
use serde_json::{Value, json};

use crate::support::{FEATURES, Repo, Run, SETTINGS};

type Files = BTreeMap<String, String>;

/// Pieces that parsers trip on.
const SPLINTERS: [&str; 44] = [
    "退",
    "é",
    "İ",
    "👩‍💻",
    "\u{202e}",
    "\u{a0}",
    "\0",
    "\r",
    "\r\n",
    "\n\n",
    "\t",
    " ",
    "`",
    "```\n",
    "\"",
    "\\",
    "\\u00e9",
    "'",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "*",
    ":*",
    "/",
    "../",
    "@",
    "#",
    "## ",
    "├── ",
    "$(",
    " && ",
    " | ",
    ";",
    "<!--",
    "-->",
    "：",
    "。",
    "---\n",
    "2026-02-30",
    "1/2",
    "P1",
];

/// The example trees of every rule, which between them reach every parser.
fn seeds() -> Vec<Files> {
    let rules = Repo::empty().run(&["rules", "--format", "json"]).json();
    let examples = rules["rules"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|rule| ["bad", "good"].map(|side| rule["examples"][side].clone()));
    let without_policies = |mut files: Files| {
        files.retain(|path, _| !path.ends_with(".yaml") && !path.starts_with("base:"));
        files
    };
    examples
        .map(|files| without_policies(serde_json::from_value(files).unwrap()))
        .filter(|files| !files.is_empty())
        .collect()
}

fn mangled(seeds: &[Files], random: &mut Rng) -> Files {
    let mut files: Files = (0..6).flat_map(|_| random.choice(seeds).unwrap().clone()).collect();
    for text in files.values_mut() {
        for _ in 0..random.usize(0..5) {
            let start = text.floor_char_boundary(random.usize(0..=text.len()));
            let end = text.floor_char_boundary(start + random.usize(0..3) * random.usize(0..6));
            let donor = random.choice(seeds).unwrap().values().next().unwrap();
            let from = donor.floor_char_boundary(random.usize(0..=donor.len()));
            let piece = if random.bool() {
                random.choice(SPLINTERS).unwrap()
            } else {
                &donor[from..donor.floor_char_boundary(from + 30)]
            };
            text.replace_range(start..end, piece);
        }
    }
    files
}

/// `FUZZ_SECONDS=600 cargo test spans` keeps going with fresh seeds.
#[test]
fn spans_lie_on_characters_of_their_file_and_every_report_renders() {
    let (seeds, linter) = (seeds(), Linter::new().with_policy("long-running"));
    let until = std::env::var("FUZZ_SECONDS")
        .ok()
        .map(|seconds| Instant::now() + Duration::from_secs(seconds.parse().unwrap()));
    for seed in (0..).take_while(|seed| until.map_or(*seed < 300, |until| Instant::now() < until)) {
        let files = mangled(&seeds, &mut Rng::with_seed(seed));
        let check = || {
            let report = linter.check_files(files.clone()).unwrap();
            for (finding, (line, column)) in
                report.findings().filter_map(|it| it.position.map(|position| (it, position)))
            {
                let text = files[&finding.path].replace("\r\n", "\n");
                assert!(column <= text.split(['\n', '\r']).nth(line - 1).unwrap().chars().count() + 1, "{finding:?}");
            }
            assert!(!report.to_text().contains(|it: char| it.is_control() && !matches!(it, '\n' | '\t')));
            assert!(serde_json::from_str::<Value>(&report.to_json()).is_ok());
        };
        assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(check)).is_ok(), "seed {seed}: {files:#?}");
    }
}

#[test]
fn fingerprints_survive_reformatting_and_reordering() {
    for seed in 0..40 {
        let mut random = Rng::with_seed(seed);
        let mut feature = |id: usize| {
            let status = random.choice(["passing", "pasing", "blocked", "open", "parked"]);
            let check = random.choice(["true", "pytest | tail", "pytest tests/gone.py", "It looks nice"]);
            json!({"id": format!("F{id}"), "status": status, "verification": check, "depends_on": [format!("F{}", id + random.usize(1..4))]})
        };
        let mut features: Vec<_> = (0..8).map(&mut feature).collect();
        let mut lines =
            ["Read `src/gone.rs`.", "@gone.md", "- Write clean code.", "Run `make all`.", "- Test: `[your command]`"];
        let fingerprints = |list: String, instructions: String| {
            let files = [(FEATURES, list), ("AGENTS.md", instructions), ("src/lib.rs", String::new())];
            let mut found: Vec<_> =
                Linter::new().check_files(files).unwrap().findings().map(|it| (it.rule, it.fingerprint)).collect();
            found.sort();
            found
        };
        let before = fingerprints(json!(features).to_string(), lines.join("\n\n"));
        random.shuffle(&mut features);
        random.shuffle(&mut lines);
        assert!(before.len() > 8);
        assert_eq!(
            fingerprints(format!("{:#}", json!({"features": features})), format!("\n\n{}", lines.join("\r\n\r\n"))),
            before,
            "seed {seed}"
        );
    }
}

#[test]
fn fixes_settle_and_never_allow_more() {
    let rules = [
        "Write(a/**)",
        "Glob(*.{a,b})",
        "bash(rm *",
        "Read(/etc/*)",
        "Read(*.{pem,key})",
        "Bsah(x)",
        "WebFetch(a.example)",
        "Edit(a/**)",
    ];
    for seed in 0..12 {
        let (mut random, repo) = (Rng::with_seed(seed), Repo::empty());
        let mut list = || random.choose_multiple(rules, 4);
        let permissions = json!({"allow": list(), "deny": list(), "ask": list()});
        repo.write(SETTINGS, format!("{:#}", json!({"permissions": permissions})))
            .write("AGENTS.md", "a\nb")
            .write("CLAUDE.md", "c");
        repo.run(&["--fix"]);
        let settled = (repo.read(SETTINGS), repo.read("CLAUDE.md"));
        repo.run(&["--fix"]);
        assert_eq!((repo.read(SETTINGS), repo.read("CLAUDE.md")), settled, "seed {seed}");
        assert_eq!(serde_json::from_str::<Value>(&settled.0).unwrap()["permissions"]["allow"], permissions["allow"]);
    }
}

#[test]
fn output_does_not_depend_on_thread_timing() {
    let (seeds, repo) = (seeds(), Repo::empty());
    for seed in 0..30 {
        for (path, text) in mangled(&seeds, &mut Rng::with_seed(seed)) {
            repo.write(&format!("{}{path}", if seed == 0 { String::new() } else { format!("p{seed}/") }), text);
        }
    }
    let output =
        |threads: &str| Run::of(repo.binary().env("RAYON_NUM_THREADS", threads).args(["--format", "json"]), "").out;
    let alone = output("1");
    assert!(alone.len() > 5000);
    ["2", "7", "16"].iter().for_each(|threads| assert_eq!(output(threads), alone));
}
