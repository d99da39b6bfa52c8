use super::*;

/// Each case marks its soft words with «».
fn all_have(flaw: Flaw, cases: &[&str]) {
    for case in cases {
        let (start, end) = (case.find('«').unwrap(), case.find('»').unwrap() - '«'.len_utf8());
        assert_eq!(vagueness(&case.replace(['«', '»'], "")), Some(Vagueness { range: start..end, flaw }), "{case}");
    }
}

fn none_is_vague(cases: &[&str]) {
    for case in cases {
        assert_eq!(vagueness(case), None, "{case}");
    }
}

#[test]
fn an_outcome_that_is_not_said() {
    let cases = [
        "Handles input «properly»",
        "Upload «works»",
        "Step 12: Verify the invoice is «correct»",
        "«Handles edge cases»",
        "Check the sidebar «styling»",
        "Shows an «appropriate» banner",
        "`Basket` renders «correctly» at 375px",
        "Given 2 users, when one logs in, then the inbox displays «as expected»",
    ];
    all_have(Flaw::Unstated, &cases);
}

#[test]
fn an_outcome_that_is_an_opinion() {
    let cases = ["The page «looks professional»", "Captions are «readable»", "Step 4: Verify the layout «feels» clean"];
    all_have(Flaw::Taste, &cases);
    all_have(Flaw::Taste, &["Open the menu and confirm «consistent» icon spacing"]);
}

#[test]
fn an_amount_with_no_number() {
    all_have(Flaw::Unmeasured, &["Search is «fast»", "The bundle has a «reasonable» size", "Maps load «quickly»"]);
}

#[test]
fn something_concrete_anchors_a_soft_word() {
    none_is_vague(&[
        "Fails gracefully: exits 1 and prints 'no such file'",
        "Maps load quickly (under 200 ms)",
        "Text is readable by WCAG AA",
        "Tax is calculated correctly",
        "npm run build works",
        "Deleting a user correctly removes their sessions",
    ]);
}

#[test]
fn a_step_claims_nothing() {
    none_is_vague(&[
        "Step 2: Add smooth transitions",
        "Quickly switch between tabs",
        "When the server is working, then GET /health returns 200",
        "Crear un diseño limpio",
        "Ein übersichtliches Layout erstellen",
        "实现美观的界面",
        "使いやすいUIを実装する",
        "깔끔한 UI 구현",
    ]);
}

#[test]
fn a_term_or_a_name_is_no_verdict() {
    none_is_vague(&[
        "",
        "Returns a readable stream",
        "The working tree is clean",
        "Fast-forward merges are refused",
        "Expired tokens do not work",
        "The plan is Professional",
        "Shows the 'Looks good' banner",
        "正常用户可以登录",
        "数据与数据库一致",
    ]);
}

#[test]
fn every_language_is_read() {
    let unstated = [
        "La interfaz funciona «correctamente»",
        "Os dados são exibidos «corretamente»",
        "La page s'affiche «correctement»",
        "Die Seite wird «korrekt» angezeigt",
        "页面显示«正常»",
        "画面が«正しく»表示される",
        "화면이 «올바르게» 표시된다",
    ];
    all_have(Flaw::Unstated, &unstated);
    let taste = [
        "El diseño es «limpio»",
        "O menu é «agradável»",
        "«Élégant» sur mobile",
        "Das Menü ist «übersichtlich»",
        "动画«流畅»",
        "UIが«使いやす»い",
        "UI가 «직관적»이다",
    ];
    all_have(Flaw::Taste, &taste);
}
