//! A Python project, with uv, Poetry or pip.

use super::{Job, Stack, is_plain, text, toml};
use crate::snapshot::Snapshot;
use crate::text::paths;

pub const MAKE_VENV: &str = "python3 -m venv .venv";
const REQUIREMENTS: [&str; 3] = ["requirements.txt", "requirements-dev.txt", "dev-requirements.txt"];

pub fn detect(snapshot: &Snapshot) -> Option<Stack> {
    let manifests = ["pyproject.toml", "setup.py", "setup.cfg"].iter().chain(&REQUIREMENTS);
    let declared: Vec<_> = manifests.filter_map(|path| text(snapshot, path)).collect();
    if declared.is_empty() {
        return None;
    }
    let project = text(snapshot, "pyproject.toml").unwrap_or_default();
    let is_managed_by =
        |tool: &&str| snapshot.exists(&format!("{tool}.lock")) || toml::has_table(&project, &format!("tool.{tool}"));
    let manager = ["uv", "poetry"].into_iter().find(is_managed_by);
    let field = |key| toml::string(&project, &["project", "tool.poetry"], key);
    let tool = format!("Python with {}", manager.unwrap_or("pip"));
    let mut stack = Stack { name: field("name"), description: field("description"), ..Stack::of(tool) };
    let extras = toml::keys(&project, "project.optional-dependencies");
    let extras: Vec<_> =
        extras.iter().map(String::as_str).filter(|name| ["dev", "test", "tests", "lint"].contains(name)).collect();
    install(snapshot, manager, &project, &extras).into_iter().for_each(|line| stack.add(Job::Install, line));

    // Many systems refuse pip outside a virtual environment, and an agent's shell does not keep one active.
    let run =
        |line: &str| manager.map_or_else(|| format!(".venv/bin/{line}"), |manager| format!("{manager} run {line}"));
    let uses = |tool: &str, files: &[&str]| {
        let lines = declared.iter().flat_map(|text| text.lines()).filter(|line| !line.trim_start().starts_with('#'));
        lines.flat_map(|line| line.split(|it: char| !it.is_alphanumeric())).any(|word| word == tool)
            || files.iter().any(|file| snapshot.exists(file))
    };
    if uses("pytest", &["pytest.ini", "conftest.py", "tests/conftest.py"]) {
        stack.add(Job::Test, run("pytest"));
    } else if let Some(folder) = ["tests", "test"].into_iter().find(|folder| has_unit_tests(snapshot, folder)) {
        stack.add(Job::Test, run(&format!("python -m unittest discover {folder}")));
    }
    for (job, tool, files, line) in [
        (Job::Lint, "ruff", &["ruff.toml", ".ruff.toml"][..], "ruff check ."),
        (Job::Lint, "flake8", &[".flake8"], "flake8"),
        (Job::Types, "mypy", &["mypy.ini"], "mypy ."),
        (Job::Types, "pyright", &["pyrightconfig.json"], "pyright"),
    ] {
        if !stack.commands.contains_key(&job) && uses(tool, files) {
            stack.add(job, run(line));
        }
    }
    stack.commands.extend(start(snapshot, &project).map(|line| (Job::Start, vec![run(&line)])));
    Some(stack)
}

fn install(snapshot: &Snapshot, manager: Option<&str>, project: &str, extras: &[&str]) -> Vec<String> {
    let options = |option: &str| extras.iter().map(|extra| format!(" {option} {extra}")).collect::<String>();
    match manager {
        Some("uv") => vec![format!("uv sync{}", options("--extra"))],
        Some(manager) => vec![format!("{manager} install{}", options("--extras"))],
        None => {
            let listed = REQUIREMENTS.iter().filter(|file| snapshot.exists(file)).map(|file| format!("-r {file}"));
            let is_package = toml::has_table(project, "project") || snapshot.exists("setup.py");
            let itself = if extras.is_empty() { "-e .".to_owned() } else { format!("-e '.[{}]'", extras.join(",")) };
            let installs =
                listed.chain(is_package.then_some(itself)).map(|what| format!(".venv/bin/pip install {what}"));
            std::iter::once(MAKE_VENV.to_owned()).chain(installs).collect()
        }
    }
}

/// Whether `unittest` would find anything in `folder`. It passes over tests that are written for pytest.
fn has_unit_tests(snapshot: &Snapshot, folder: &str) -> bool {
    let tests =
        snapshot.files_below(folder).filter(|path| paths::file_name(path).starts_with("test") && path.ends_with(".py"));
    tests.take(20).filter_map(|path| text(snapshot, path)).any(|text| text.contains("TestCase"))
}

fn start(snapshot: &Snapshot, project: &str) -> Option<String> {
    let scripts = ["project.scripts", "tool.poetry.scripts"].into_iter().flat_map(|table| toml::keys(project, table));
    let script = scripts.into_iter().find(|name| is_plain(name));
    let django = || snapshot.exists("manage.py").then(|| "python manage.py runserver".to_owned());
    let module = || {
        let mut packages = snapshot.named("__main__.py").map(|path| paths::parent(path).trim_start_matches("src/"));
        packages.find(|name| is_plain(name) && !name.contains('/')).map(|name| format!("python -m {name}"))
    };
    script.or_else(django).or_else(module).or_else(|| snapshot.exists("main.py").then(|| "python main.py".to_owned()))
}
