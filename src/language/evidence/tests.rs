use super::*;

/// Cases are separated by ` | `.
fn all_are(expected: Evidence, cases: &[&str]) {
    for text in cases.iter().flat_map(|line| line.split(" | ")) {
        assert_eq!(judge(text), expected, "{text}");
    }
}

#[test]
fn placeholders_and_bare_assertions_prove_nothing() {
    all_are(Evidence::Filler, &["", "- | N/A | TODO: add the output | [fill in] | command: ; result: | 待补充 | 없음"]);
    all_are(Evidence::Claim, &["Done, works fine | verified | OK | 2026-03-02: added the cart in session 3"]);
    all_are(Evidence::Claim, &["已完成 | Hecho y probado | Concluído | Terminé | Erledigt | 実装完了 | 구현 완료"]);
}

#[test]
fn a_failure_counts_when_it_is_the_last_word() {
    let cases = [
        "3 passed, 2 failed | 2 failed, 3 passed | tsc: 3 errors | 0/5 tests passed | Tests failed: no database",
        "command: npm test; exit_code: 1 | command: npm test; passed: false | result: fail; command: npm test",
        "4 passed\n2027-01-02T10:00:00Z `pytest -k invalid` failed (exit 1, 1.2 s) at commit 1a2b3c4",
        "测试失败 | Las pruebas fallan | 2 testes falharam | Les tests échouent | Tests fehlgeschlagen",
        "テストが失敗しました | 테스트 2개 실패",
    ];
    all_are(Evidence::Failure, &cases);
    assert_eq!(judge(&format!("`run {}` failed (exit 1, 2 s)", "é ".repeat(200))), Evidence::Failure);
}

#[test]
fn a_check_that_did_not_run_is_no_proof() {
    let cases = [
        "Tests were not run because the database is down | Verification pending | command: npm test; result: TODO",
        "Ran 0 tests in 0.0s OK | test result: ok. 0 passed; 0 failed | 4 passed\nNot tested since the rewrite",
        "未测试 | Sin probar | Não testado | Pas encore testé | Nicht getestet | テスト未実施 | 테스트 미실행",
    ];
    all_are(Evidence::NotRun, &cases);
}

#[test]
fn mended_deliberate_and_described_failures_are_proof() {
    let cases = [
        "12 passed, 0 failed | 2 failed\n14 passed | 3 failed, then 3 passed | lint passed: 0 errors",
        "2 tests failed as expected | invalid input fails with 400 | 9 passed; the test fails without the lock",
        "12 passed; e2e not run | 12 passed/3 skipped | Shows 'Payment failed' | 14 passed; 5 failed uploads retried",
        "2027-01-02T10:00:00Z `pytest -k failed` passed (exit 0, 1.2 s) at commit 1a2b3c4",
    ];
    all_are(Evidence::Proof, &cases);
}

#[test]
fn references_observations_and_unknown_languages_are_proof() {
    let cases = [
        "ticket #4521 | SHOP-31 | b72f09a | tests/cart.rs | npm test | 通过 34，失败 0 | Проверено вручную",
        "Verified that clicking Save closes the dialog and adds a row | Tested in Firefox",
    ];
    all_are(Evidence::Proof, &cases);
}

#[test]
fn a_note_must_record_a_check_that_succeeded() {
    for text in ["F2: `npm test -- a.ts`: 4 passed", "pytest 通过", "12/12 tests pass", "F2 is in commit b72f09a"] {
        assert!(records_check(text), "{text}");
    }
    let others = "F2: done and verified | run npm test next | npm test should pass | npm test: 3 failed \
        | 8/10 tests pass | Feature 3 passed | 31 passing | 通过 npm 安装依赖";
    for text in others.split(" | ") {
        assert!(!records_check(text), "{text}");
    }
}

#[test]
fn only_hashes_cited_as_commits_are_commits() {
    let text =
        "commit:b72f09a, 提交 1a2b3c4。Commits `aaa1111`, `bbb2222`; id ccc3333, commit 20260302, commit defaced";
    assert_eq!(commit_hashes(text).collect::<Vec<_>>(), ["b72f09a", "1a2b3c4", "aaa1111", "bbb2222"]);
}

#[test]
fn failures_that_an_experiment_asked_for_are_proof() {
    assert_eq!(
        judge("Mutation probes, all caught. Dropping the guard: 2 failed. Swapping the order: 1 failed."),
        Evidence::Proof
    );
}

#[test]
fn junk_promises_and_short_counts_are_no_proof() {
    for (text, wanted) in [
        ("asdf", Evidence::Claim),
        ("see the code", Evidence::Claim),
        ("will add later", Evidence::Filler),
        ("pending", Evidence::Filler),
        ("npm test: 3/5 passing", Evidence::Failure),
        ("3/5 passing, then 5/5 passing", Evidence::Proof),
        ("41/42 passed, 1 skipped", Evidence::Proof),
    ] {
        assert_eq!(judge(text), wanted, "{text}");
    }
}
