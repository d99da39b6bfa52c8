//! A scratch repository, and runs of the real binary in it.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub const POLICY: &str = ".harness-lint.yaml";
pub const FEATURES: &str = "feature_list.json";
pub const SETTINGS: &str = ".claude/settings.json";

/// A path in this project.
pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub struct Repo {
    pub root: PathBuf,
    /// Holds the root, with room for files outside it.
    pub scratch: tempfile::TempDir,
}

impl Repo {
    /// An empty folder, which becomes a git repository at its first commit.
    pub fn empty() -> Self {
        let scratch = tempfile::tempdir().unwrap();
        let root = scratch.path().join("repo");
        fs::create_dir(&root).unwrap();
        Self { root, scratch }
    }

    /// A copy of `examples/healthy`, committed to `main`. P1 passes, and P2 is in progress.
    pub fn healthy() -> Self {
        let repo = Self::empty();
        repo.copy_in("examples/healthy", "").commit();
        repo
    }

    /// Copies a folder of this project to `destination`.
    pub fn copy_in(&self, folder: &str, destination: &str) -> &Self {
        for entry in
            walkdir::WalkDir::new(project(folder)).into_iter().map(Result::unwrap).filter(|it| it.file_type().is_file())
        {
            let target = self.root.join(destination).join(entry.path().strip_prefix(project(folder)).unwrap());
            fs::create_dir_all(target.parent().unwrap()).unwrap();
            fs::copy(entry.path(), target).unwrap();
        }
        self
    }

    /// Writes a file. One that starts with `#!` is executable.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Self {
        let target = self.root.join(path);
        fs::create_dir_all(target.parent().unwrap()).unwrap();
        fs::write(&target, &content).unwrap();
        #[cfg(unix)]
        if content.as_ref().starts_with(b"#!") {
            fs::set_permissions(&target, std::os::unix::fs::PermissionsExt::from_mode(0o755)).unwrap();
        }
        self
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub fn append(&self, path: &str, text: &str) -> &Self {
        self.write(path, self.read(path) + text)
    }

    #[track_caller]
    pub fn replace(&self, path: &str, old: &str, new: &str) -> &Self {
        let text = self.read(path);
        assert!(text.contains(old), "{path} does not hold {old:?}");
        self.write(path, text.replace(old, new))
    }

    pub fn remove(&self, path: &str) -> &Self {
        fs::remove_file(self.root.join(path)).unwrap();
        self
    }

    pub fn edit_json(&self, path: &str, edit: impl FnOnce(&mut Value)) -> &Self {
        let mut json: Value = serde_json::from_str(&self.read(path)).unwrap();
        edit(&mut json);
        self.write(path, format!("{json:#}\n"))
    }

    /// Sets the keys of `fields` on the feature with this id.
    pub fn set_feature(&self, id: &str, fields: Value) -> &Self {
        self.edit_json(FEATURES, |list| {
            let feature =
                list["features"].as_array_mut().unwrap().iter_mut().find(|feature| feature["id"] == id).unwrap();
            feature.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        })
    }

    /// `program` at the root, cut off from the user's git configuration and cache.
    pub fn command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("GIT")) {
            command.env_remove(name);
        }
        let nothing = self.scratch.path().join("nothing");
        command.current_dir(&self.root).envs([("GIT_CONFIG_GLOBAL", &nothing), ("XDG_CONFIG_HOME", &nothing)]);
        command
            .env("HARNESS_LINT_CACHE", self.scratch.path().join("cache"))
            .envs([("GIT_CONFIG_NOSYSTEM", "1"), ("NO_COLOR", "1")]);
        command
    }

    #[track_caller]
    pub fn git(&self, arguments: &[&str]) -> String {
        let identity = ["-c", "user.name=dev", "-c", "user.email=dev@example.com", "-c", "maintenance.auto=false"];
        let output = self.command("git").args(identity).args(arguments).output().unwrap();
        assert!(output.status.success(), "git {arguments:?}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8_lossy(&output.stdout).trim().to_owned()
    }

    pub fn commit(&self) -> &Self {
        if !self.root.join(".git").exists() {
            self.git(&["init", "-q", "--template=", "-b", "main"]);
        }
        self.git(&["add", "-A"]);
        self.git(&["commit", "-q", "--allow-empty", "-m", "Work"]);
        self
    }

    pub fn binary(&self) -> Command {
        self.command(env!("CARGO_BIN_EXE_harness-lint"))
    }

    #[track_caller]
    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(self.binary().args(arguments), "")
    }

    /// `check --format json` with more arguments.
    #[track_caller]
    pub fn check(&self, arguments: &[&str]) -> Run {
        self.run(&[&["check", "--format", "json"], arguments].concat())
    }
}

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Run {
    #[track_caller]
    pub fn of(command: &mut Command, input: &str) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        // The program may end without reading it.
        let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let run = Self { code: output.status.code().unwrap_or(-1), out: text(output.stdout), err: text(output.stderr) };
        assert!((0..=2).contains(&run.code), "it crashed: {run:#?}");
        run
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }

    #[track_caller]
    pub fn found(&self, rule: &str) -> Vec<Value> {
        self.json()["findings"].as_array().unwrap().iter().filter(|finding| finding["rule"] == rule).cloned().collect()
    }

    #[track_caller]
    pub fn fires(&self, rule: &str, times: usize) -> &Self {
        assert_eq!(self.found(rule).len(), times, "{rule}: {}", self.out);
        self
    }

    /// The new errors and warnings are of these rules, and of no others.
    #[track_caller]
    pub fn only(&self, rules: &[&str]) -> &Self {
        let json = self.json();
        let loud =
            json["findings"].as_array().unwrap().iter().filter(|it| it["level"] != "advice" && it["state"] == "new");
        let found: std::collections::BTreeSet<_> = loud.map(|finding| finding["rule"].as_str().unwrap()).collect();
        assert_eq!(found, rules.iter().copied().collect(), "{}", self.out);
        self
    }

    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, code, "{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn says(&self, text: &str) -> &Self {
        assert!(self.out.contains(text) || self.err.contains(text), "no {text:?} in:\n{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn hides(&self, text: &str) -> &Self {
        assert!(!self.out.contains(text) && !self.err.contains(text), "{text:?} in:\n{}{}", self.out, self.err);
        self
    }
}
