//! Plans and writes the harness files that a repository lacks, from its real stack. It prints nothing.

mod drafts;
mod layout;
mod stack;

use std::sync::Arc;

use self::drafts::{Drafts, Names};
use self::layout::Part;
use self::stack::{Job, Stack};
use crate::edit::{self, NewFile};
use crate::engine::Project;
use crate::error::{Error, Result};
use crate::hook;
use crate::model::Harness;
use crate::model::cold_start::{Question, is_boilerplate};
use crate::model::discovery::Kind;
use crate::model::instructions::Role;
use crate::model::settings::SHARED_SETTINGS;
use crate::policy::{POLICY_FILES, PRESETS};
use crate::snapshot::{ReadError, Snapshot};
use crate::text::{Source, listed, paths};

const AGENTS: &str = "AGENTS.md";
const CLAUDE: &str = "CLAUDE.md";

#[derive(Default)]
pub struct Plan {
    /// What the project is built with.
    pub tools: Vec<String>,
    pub new: Vec<NewFile>,
    /// The files that are there already, or have something in their way.
    pub kept: Vec<String>,
    /// The existing settings, and their text with the hooks added.
    pub hooked: Option<(Arc<Source>, String)>,
    /// What only the owner can supply.
    pub open: Vec<String>,
}

impl Plan {
    /// `organisation` is what `--policy` gave, which the new policy file extends if it is a preset.
    pub fn new(project: &Project, organisation: Option<&str>, wants_hooks: bool) -> Result<Self> {
        let harness = project.whole_harness()?;
        let (snapshot, stack, names) = (&*project.snapshot, Stack::detect(&harness), Names::find(&harness));
        let is_long_running = project.policy.rule("lifecycle/missing-checklist")?.is_on();
        let drafts = Drafts { harness: &harness, stack: &stack, names: &names, is_long_running };
        let mut plan = Self { tools: stack.tools.clone(), ..Self::default() };
        plan.add_instructions(&drafts);
        plan.add_settings(&drafts, wants_hooks)?;
        plan.add(snapshot, &names.features, drafts.features());
        plan.add(snapshot, &names.log, drafts.log());
        if let Some(script) = drafts.script() {
            plan.add(snapshot, &names.script, script);
        }
        if is_long_running {
            plan.add(snapshot, &names.checklist, drafts.checklist());
            plan.add(snapshot, &names.handoff, drafts.handoff());
            plan.add(snapshot, &names.rubric, drafts.rubric());
        }
        let preset = organisation.filter(|name| PRESETS.iter().any(|(preset, _)| preset == name));
        let policy_file = POLICY_FILES.iter().find(|name| snapshot.entry(name).is_some()).unwrap_or(&POLICY_FILES[0]);
        plan.add(snapshot, policy_file, drafts::policy(preset.unwrap_or("recommended")));
        plan.note_open_work(&harness, &names);
        Ok(plan)
    }

    pub fn write(&self, snapshot: &Snapshot) -> Result<()> {
        if let Some((source, text)) = &self.hooked
            && !edit::update(snapshot, source, text)?
        {
            return Err(Error::new(format!("`{}` changed while `init` ran", source.path)).with_help("Run it again."));
        }
        self.new.iter().try_for_each(|file| edit::create(snapshot, file))
    }

    fn adds(&self, path: &str) -> bool {
        self.new.iter().any(|file| file.path == path)
    }

    /// Plans a file, unless anything at all is at `path` or in the way of it.
    fn add(&mut self, snapshot: &Snapshot, path: &str, text: String) {
        let is_file_above =
            || paths::ancestors(path).skip(1).any(|it| snapshot.entry(it).is_some() && !snapshot.is_folder(it));
        if snapshot.resolve(path) == Err(ReadError::Missing) && !is_file_above() {
            self.new.push(NewFile { path: path.to_owned(), is_executable: text.starts_with("#!"), text });
        } else {
            self.kept.push(path.to_owned());
        }
    }

    fn add_instructions(&mut self, drafts: &Drafts<'_>) {
        let (harness, snapshot) = (drafts.harness, &*drafts.harness.snapshot);
        let unreadable = harness.unreadable.iter().filter(|file| file.kind == Kind::Instructions(Role::Root));
        let existing: Vec<_> =
            harness.root_instructions().flat_map(|file| &file.names).chain(unreadable.map(|it| &it.path)).collect();
        let spelled = |name: &str| existing.iter().find(|path| paths::file_name(path).eq_ignore_ascii_case(name));
        let awaits_agents =
            harness.root_instructions().any(|file| file.source().lines().any(|it| it.trim() == "@AGENTS.md"));
        self.kept.extend([AGENTS, CLAUDE].into_iter().filter_map(spelled).map(|path| (*path).clone()));
        // Beside a CLAUDE.md that does not import it, an AGENTS.md would be a second voice.
        if spelled(AGENTS).is_none() && (spelled(CLAUDE).is_none() || awaits_agents) {
            self.add_agents_file(drafts);
        } else {
            let unanswered =
                Question::ALL.into_iter().filter(|&it| it != Question::State && harness.answer(it).is_none());
            self.open.extend(unanswered.map(|question| harness.advice(question)));
        }
        if spelled(CLAUDE).is_none() {
            self.add(snapshot, CLAUDE, format!("@{}\n", spelled(AGENTS).map_or(AGENTS, |path| path)));
        }
    }

    fn add_agents_file(&mut self, drafts: &Drafts<'_>) {
        let (snapshot, stack) = (&*drafts.harness.snapshot, drafts.stack);
        let folder = snapshot.surroundings.root.as_deref().and_then(|root| root.file_name()?.to_str());
        let title = stack.name.as_deref().or(folder).unwrap_or("Instructions");
        let declared = stack.description.as_deref().filter(|text| !is_boilerplate(text));
        let written = || drafts.harness.answer(Question::What).map(|answer| answer.place.text());
        let description = declared.or_else(written).map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "));
        let parts = layout::parts(snapshot);
        self.add(snapshot, AGENTS, drafts.instructions(title, description.as_deref(), &parts));
        let unexplained: Vec<_> =
            parts.iter().filter(|part| part.is_unexplained).map(|Part { path, .. }| path).collect();
        let lacks = |jobs: &[Job]| stack.commands_for(jobs).next().is_none();
        let blanks = [
            (description.is_none(), "open with what the project does, and for whom".to_owned()),
            (!unexplained.is_empty(), format!("say what these are for: {}", listed(unexplained, 6))),
            (lacks(&[Job::Start, Job::Build]), "give the command that starts the project".to_owned()),
            (lacks(&[Job::Test]), "give the test command".to_owned()),
            (true, "add what an agent must leave alone to Boundaries".to_owned()),
        ];
        self.open.extend(
            blanks.into_iter().filter(|(is_open, _)| *is_open).map(|(_, what)| format!("In {AGENTS}, {what}.")),
        );
    }

    fn add_settings(&mut self, drafts: &Drafts<'_>, wants_hooks: bool) -> Result<()> {
        let snapshot = &*drafts.harness.snapshot;
        self.add(snapshot, SHARED_SETTINGS, drafts.settings());
        if !wants_hooks {
            return Ok(());
        }
        if let Some(file) = self.new.iter_mut().find(|file| file.path == SHARED_SETTINGS) {
            hook::install(Some(&file.text))?.into_iter().for_each(|text| file.text = text);
            return Ok(());
        }
        let refused = |reason| Error::new(format!("cannot add the hooks: `{SHARED_SETTINGS}` {reason}"));
        let source = snapshot.read(SHARED_SETTINGS).map_err(refused)?;
        if let Some(text) = hook::install(Some(&source.text))? {
            self.kept.retain(|path| path != SHARED_SETTINGS);
            self.hooked = Some((source, text));
        }
        Ok(())
    }

    fn note_open_work(&mut self, harness: &Harness, names: &Names) {
        if harness.features().next().is_none() {
            let features = &names.features;
            self.open.push(format!(
                "In {features}, list the work, with criteria and a verification command for each feature."
            ));
        }
        if let Some(file) = harness.main_instructions().filter(|_| !self.adds(AGENTS)) {
            let own = [&names.features, &names.log, &names.script, &names.checklist, &names.handoff, &names.rubric];
            let is_unnamed = |path: &&String| self.adds(path) && !file.source().text.contains(paths::file_name(path));
            let unnamed: Vec<_> = own.into_iter().filter(is_unnamed).collect();
            if !unnamed.is_empty() {
                self.open.push(format!("In {}, tell the agent to use {}.", file.path(), listed(unnamed, 6)));
            }
        }
        if self.adds(SHARED_SETTINGS) {
            self.open.push(format!("In {SHARED_SETTINGS}, deny whatever else must never happen."));
        }
        if self.adds(&names.script) {
            self.open
                .push(format!("Run ./{} once: the commands were read from the project, and not tried.", names.script));
        }
    }
}
