use crate::finding::Level;
use crate::rules::{Builtin, Context};
use crate::text::listed;

pub static RULE: Builtin = Builtin {
    id: "change/tests-weakened",
    level: Level::Warning,
    summary: "The change turns a feature passing while it asks less of the tests.",
    explanation: "A suite goes green just as well when the failing test is deleted or skipped, or when the script that \
        runs it is edited. Tests that are added, renamed or moved to another file are fine, and so is a script \
        that only gains a step.",
    bad: &[
        ("base:feature_list.json", r#"[{"id": "F1", "passes": false}]"#),
        ("base:tests/test_import.py", "def test_bad_row():\n    assert refuses(\"x\")"),
        ("feature_list.json", r#"[{"id": "F1", "passes": true}]"#),
        ("tests/test_import.py", "@pytest.mark.skip\ndef test_bad_row():\n    assert refuses(\"x\")"),
    ],
    good: &[
        ("base:feature_list.json", r#"[{"id": "F1", "passes": false}]"#),
        ("feature_list.json", r#"[{"id": "F1", "passes": true}]"#),
        ("tests/test_import.py", "def test_bad_row():\n    assert refuses(\"x\")"),
    ],
    check,
    ..Builtin::BASE
};

fn check(context: &mut Context<'_>) {
    let Some(change) = context.change else { return };
    let passed = listed(change.turned_passing().map(|feature| &feature.name), 3);
    if passed.is_empty() {
        return;
    }
    for mut shift in change.test_shifts() {
        shift.text += &format!(" as it turns {passed} passing");
        super::report(
            context,
            shift,
            "Undo this and make the tests pass as they were. If it is needed, make it a change of its own.",
        );
    }
}
