use crate::finding::Level;
use crate::rules::{Builtin, Context};
use crate::text::count;

pub static RULE: Builtin = Builtin {
    id: "instructions/truncated",
    level: Level::Error,
    summary: "An agent's size limit cuts an instruction file short.",
    explanation: "The agent says nothing about what it dropped. Codex reads 32 KiB in all, from the root down to the folder \
        where the session starts (`project_doc_max_bytes`, in `codex-rs/core/src/agents_md.rs` of \
        <https://github.com/openai/codex>). Claude Code skips a file over 4 MiB at launch, and cuts one that it \
        loads on demand at 40,000 characters: <https://code.claude.com/docs/en/memory>.",
    bad: &[
        (".codex/config.toml", "project_doc_max_bytes = 32"),
        ("AGENTS.md", "Amounts are integer cents.\nDates are in UTC."),
    ],
    good: &[(".codex/config.toml", "project_doc_max_bytes = 32"), ("AGENTS.md", "Amounts are integer cents.")],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    for cut in context.harness.cuts() {
        let source = cut.file.source();
        let (line, agent) = (source.line_number(cut.offset), cut.agent.title());
        let setting = if cut.start_folder.is_empty() {
            String::new()
        } else {
            format!(" in a session that starts in {}/", cut.start_folder)
        };
        let message = format!("{agent} loses the last {}{setting}", count(source.line_count() + 1 - line, "line"));
        let help = format!("Its limit is {}. Move detail to topic documents, and link to them.", cut.limit);
        let finding = context.report(source.place_of(source.line(line)), message, help);
        finding.about(cut.agent.name()).labelled("cut from here").sized(source.text.len() - cut.offset);
    }
}
