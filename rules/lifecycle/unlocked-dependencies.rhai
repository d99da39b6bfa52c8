//! id: lifecycle/unlocked-dependencies
//! level: off
//! summary: A manifest has no lock file.
//!
//! Without a lock file, each session may install other versions, and a failure can come from nowhere in the
//! repository. Only the manifests at the root are checked.
fn check(harness, options) {
    let lock_files = #{
        "package.json": ["package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb"],
        "pyproject.toml": ["uv.lock", "poetry.lock", "pdm.lock", "pylock.toml", "requirements.txt"],
        "Pipfile": ["Pipfile.lock"],
        "Cargo.toml": ["Cargo.lock"],
        "go.mod": ["go.sum"],
        "Gemfile": ["Gemfile.lock"],
        "composer.json": ["composer.lock"],
    };
    for manifest in lock_files.keys() {
        let locks = lock_files[manifest];
        if !harness.exists(manifest) || locks.some(|lock| harness.exists(lock)) {
            continue;
        }
        // A module that requires nothing has no go.sum.
        if manifest != "go.mod" || harness.read(manifest).contains("require") {
            report(manifest, `${manifest} has no lock file`, `Install the dependencies and commit the lock file, such as ${locks[0]}.`);
        }
    }
}
