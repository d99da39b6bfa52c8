use crate::finding::Level;
use crate::model::cold_start::Question;
use crate::rules::Builtin;

pub const RULE: Builtin = Builtin {
    id: "cold-start/state",
    level: Level::Advice,
    summary: "A fresh agent cannot learn where the work stands.",
    explanation: "A new session remembers nothing, so it redoes finished work or drops what was half done. A feature \
        list with statuses answers, and so do entries in a progress log or hand-over file, and a section \
        on the current status. An empty list and an unfilled template do not.",
    bad: &[("AGENTS.md", "Read `progress.md` first.\n"), ("progress.md", "# Progress\n")],
    good: &[
        ("AGENTS.md", "Read `progress.md` first.\n"),
        ("progress.md", "# Progress\n\n## 2026-05-11\n- Finished ticket sales. Refunds are next.\n"),
    ],
    check: |context| super::ask(context, Question::State),
    ..Builtin::BASE
};
