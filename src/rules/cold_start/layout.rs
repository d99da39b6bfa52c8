use crate::finding::Level;
use crate::model::cold_start::Question;
use crate::rules::Builtin;

pub const RULE: Builtin = Builtin {
    id: "cold-start/layout",
    level: Level::Advice,
    summary: "A fresh agent cannot learn how the code is organised.",
    explanation: "Without a map, each session spends context on exploring, and puts new code in the wrong place. A \
        map is a drawn tree or a list of at least three real folders, files or modules with their jobs. A \
        list of documents or harness files is none.",
    bad: &[("AGENTS.md", "## Layout\n\nThe code is in the usual places.\n")],
    good: &[
        (
            "AGENTS.md",
            "## Layout\n- `api/` answers requests.\n- `store/` holds the queries.\n- `web/` is the shop front.\n",
        ),
        ("api/main.go", "package main\n"),
        ("store/tickets.go", "package store\n"),
        ("web/index.html", "<h1>Tickets</h1>\n"),
    ],
    check: |context| super::ask(context, Question::Layout),
    ..Builtin::BASE
};
