//! Generated repositories. Files are streamed, since a child's peak memory starts from that of this process.

use std::fs;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::process::Command;

pub struct Repo(tempfile::TempDir);

pub fn copy(from: &Path, to: &Path) {
    for entry in walkdir::WalkDir::new(from).into_iter().map(Result::unwrap) {
        let target = to.join(entry.path().strip_prefix(from).unwrap());
        if entry.file_type().is_dir() {
            fs::create_dir_all(target).unwrap()
        } else {
            fs::copy(entry.path(), target).map(drop).unwrap()
        }
    }
}

impl Repo {
    /// A copy of the healthy example.
    pub fn new() -> Self {
        let repo = Self(tempfile::tempdir().unwrap());
        copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/healthy"), repo.root());
        repo.git(&["init", "-q", "--template=", "-b", "main"]);
        repo
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    fn git(&self, arguments: &[&str]) {
        let settings = [
            "-c",
            "user.name=bench",
            "-c",
            "user.email=bench@example.com",
            "-c",
            "maintenance.auto=false",
            "-c",
            "commit.gpgSign=false",
        ];
        assert!(
            Command::new("git").args(settings).args(arguments).current_dir(self.root()).status().unwrap().success()
        );
    }

    fn write(&self, path: &str, parts: impl IntoIterator<Item = String>) -> &Self {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let mut file = BufWriter::new(fs::File::create(path).unwrap());
        parts.into_iter().for_each(|part| file.write_all(part.as_bytes()).unwrap());
        self
    }

    fn write_between(&self, path: &str, start: &str, items: impl Iterator<Item = String>, end: &str) -> &Self {
        let separated = items.enumerate().map(|(index, item)| if index == 0 { item } else { format!(",\n{item}") });
        self.write(path, std::iter::once(start.to_owned()).chain(separated).chain([end.to_owned()]))
    }

    pub fn commit(&self) -> &Self {
        self.git(&["add", "-A"]);
        self.git(&["commit", "-q", "-m", "Work"]);
        self
    }

    /// A branch whose commits each edit a source file, and whose last one finishes a feature.
    pub fn branch(&self, commits: usize) {
        self.git(&["checkout", "-q", "-b", "change"]);
        for number in 1..commits {
            self.write(&source_path(number), [format!("VERSION = {number}\n")]).commit();
        }
        let edited = |path: &str, old: &str, new: &str| {
            self.write(path, [fs::read_to_string(self.root().join(path)).unwrap().replacen(old, new, 1)]);
        };
        edited(
            "feature_list.json",
            r#""not_started", "evidence": """#,
            r#""passing", "evidence": "`pytest -q`: 9 passed""#,
        );
        edited("progress.md", "# Progress\n", "# Progress\n\n## 2026-12-31\n- F0 is done.\n- Next: F5.\n");
        self.commit();
    }

    /// Source files, eight to a folder, and one in fifty a Markdown page.
    pub fn sources(&self, count: usize) -> &Self {
        (0..count).fold(self, |repo, number| repo.write(&source_path(number), [format!("# Part {number}\n")]))
    }

    /// Four in five pass, one in ten of those with no evidence. One criterion in twenty is vague.
    pub fn features(&self, count: usize) -> &Self {
        let feature = |number: usize| {
            let status = if number.is_multiple_of(5) { "not_started" } else { "passing" };
            let evidence = if number % 10 < 2 || number % 10 == 5 {
                String::new()
            } else {
                format!("`pytest -k f{number}`: 4 passed")
            };
            let second = if number % 10 == 3 { "The page looks good" } else { "An empty body returns 400" };
            format!(
                r#"{{"id": "F{number}", "title": "Shelf {number}", "status": "{status}", "evidence": "{evidence}",
"acceptance": ["GET /s/{number} returns 200", "{second}"], "verification_command": "pytest -k f{number}"}}"#
            )
        };
        let entry = |number: usize| {
            let (month, day) = (1 + number * 12 / count, 1 + number * 12 * 28 / count % 28);
            format!(
                "\n## 2026-{month:02}-{day:02}\n- F{number}: wrote the handler, and moved its query to the store.\n- Next: the shelf after it.\n"
            )
        };
        self.write_between("feature_list.json", "{\"features\": [\n", (0..count).map(feature), "\n]}\n");
        self.write("progress.md", std::iter::once("# Progress\n".to_owned()).chain((0..count).map(entry)))
    }

    pub fn nested_instructions(&self, count: usize) -> &Self {
        let text = |number| {
            format!(
                "# Package {number}\n\nIts code is in `lib{number}.py`. Test it with `python3 -m unittest`.\n\nNever import a sibling.\n"
            )
        };
        (0..count).fold(self, |repo, number| repo.write(&format!("packages/p{number}/AGENTS.md"), [text(number)]))
    }

    pub fn permission_rules(&self, count: usize) -> &Self {
        let rule = |number: usize| match number % 4 {
            _ if number == count / 2 => "\"Bash(ls)\"], \"deny\": [\"Read(.env)\"".to_owned(),
            0 | 1 => format!("\"Bash(npm run task{number} *)\""),
            2 => format!("\"Edit(/area{number}/**)\""),
            _ => format!("\"Write(area{number}/*.lock)\""),
        };
        self.write_between(".claude/settings.json", "{\"permissions\": {\"allow\": [\n", (0..count).map(rule), "]}}\n")
    }

    pub fn dead_paths(&self, count: usize) -> &Self {
        self.sources(count).write(
            "AGENTS.md",
            (0..count).map(|number| format!("- Read `{}`.\n", source_path(number).replace("part", "gone"))),
        )
    }

    /// Rules of the usual kinds: a loop over the features, a pattern in the instructions, a question to the permissions.
    pub fn scripts(&self, count: usize) -> &Self {
        let bodies = [
            r#"for it in harness.features { if it.status == "in-progress" && it.get("owner") == () { report(it, "No owner."); } }"#,
            r#"for file in harness.instructions { for line in file.lines { if line.contains("sudo") { report(line, "No sudo."); } } }"#,
            r#"if harness.can("Bash", "git push origin main") != "deny" { report(harness.permissions, "Deny pushing."); }"#,
            r#"for it in harness.features { if !matches(it.id, "^F[0-9]+$") { report(it, "Odd id."); } }"#,
        ];
        for (number, body) in bodies.iter().cycle().take(count).enumerate() {
            self.write(
                &format!("rules/r{number}.rhai"),
                [format!("//! id: acme/r{number}\n//! summary: A rule.\nfn check(harness, options) {{ {body} }}\n")],
            );
        }
        self.write(".harness-lint.yaml", ["scripts: [rules/]\n".to_owned()])
    }
}

fn source_path(number: usize) -> String {
    format!(
        "pantry/area{}/unit{}/part{number}.{}",
        number / 400,
        number / 8,
        if number % 50 == 49 { "md" } else { "py" }
    )
}
