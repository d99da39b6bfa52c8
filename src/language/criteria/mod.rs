//! Finds criteria that claim an outcome which no test could decide.
//!
//! A soft word alone proves little. It counts when it stands where a verdict stands, in a claim rather than a step, and
//! when nothing concrete beside it says what it means.

#[cfg(test)]
mod tests;

use std::ops::Range;
use std::sync::LazyLock;

use super::command;
use super::lexicon::{Kinds, Lexicon, Shape, Token};

// The data file says what each section holds.
const MANNER: Kinds = 1;
const WORKS: Kinds = 1 << 1;
const RIGHT: Kinds = 1 << 2;
const COPES: Kinds = 1 << 3;
const TASTE: Kinds = 1 << 4;
const PRAISE: Kinds = 1 << 5;
const STYLISH: Kinds = 1 << 6;
const AMOUNT: Kinds = 1 << 7;
const DEGREE: Kinds = 1 << 8;
const TOPIC: Kinds = 1 << 9;
const HARMLESS: Kinds = 1 << 10;
const LOOK: Kinds = 1 << 11;
const ASPECT: Kinds = 1 << 12;
const EMPTY_VERB: Kinds = 1 << 13;
const COPULA: Kinds = 1 << 14;
const LINK: Kinds = 1 << 15;
const CONDITION: Kinds = 1 << 16;
const CHECK: Kinds = 1 << 17;
const THEN: Kinds = 1 << 18;
const ACTION: Kinds = 1 << 19;
const FINAL_ACTION: Kinds = 1 << 20;
const RESULT: Kinds = 1 << 21;
const STANDARD: Kinds = 1 << 22;
const LABEL: Kinds = 1 << 23;
const PARTICLE: Kinds = 1 << 24;
const FITTING: Kinds = 1 << 25;
const PACE: Kinds = 1 << 26;
const SOFT: Kinds =
    FITTING | PACE | MANNER | WORKS | RIGHT | COPES | TASTE | PRAISE | STYLISH | AMOUNT | DEGREE | TOPIC;

static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    let sections = [
        (MANNER, "manner"),
        (WORKS, "works"),
        (RIGHT, "right"),
        (FITTING, "fitting"),
        (COPES, "copes"),
        (TASTE, "taste"),
        (PRAISE, "praise"),
        (STYLISH, "stylish"),
        (AMOUNT, "amount"),
        (PACE, "pace"),
        (DEGREE, "degree"),
        (TOPIC, "topic"),
        (HARMLESS, "harmless"),
        (LOOK, "look"),
        (ASPECT, "aspect"),
        (EMPTY_VERB, "empty-verb"),
        (COPULA, "copula"),
        (LINK, "link"),
        (CONDITION, "condition"),
        (CHECK, "check"),
        (THEN, "then"),
        (ACTION, "action"),
        (FINAL_ACTION, "final-action"),
        (RESULT, "result"),
        (STANDARD, "standard"),
        (LABEL, "label"),
        (PARTICLE, "particle"),
    ];
    Lexicon::new(include_str!("../../data/criteria.txt"), &sections)
});

/// A longer criterion is a specification, and a soft word in it is seldom the whole outcome.
const LONGEST_CRITERION: usize = 400;

/// Why no test could decide a criterion.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    /// The outcome is not said: "works", "correctly".
    Unstated,
    /// The outcome is an opinion: "looks professional", "readable".
    Taste,
    /// The outcome is an amount with no number: "fast", "reasonable size".
    Unmeasured,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Vagueness {
    /// The soft words within the text.
    pub range: Range<usize>,
    pub flaw: Flaw,
}

/// The first soft words on which the outcome of `criterion` rests.
pub fn vagueness(criterion: &str) -> Option<Vagueness> {
    if criterion.len() > LONGEST_CRITERION || !LEXICON.mentions(criterion, SOFT) {
        return None;
    }
    let mut tokens = Vec::with_capacity(32);
    tokens.extend(LEXICON.tokens(criterion).filter(|token| !token.is(PARTICLE)));
    let tokens = without_numbering(&tokens);
    let offset = |token: &Token| token.text.as_ptr() as usize - criterion.as_ptr() as usize;
    tokens.iter().enumerate().filter(|(_, token)| token.is(SOFT)).find_map(|(index, &soft)| {
        let lead = &tokens[..index];
        // What comes before "verify" or "then" is set-up: its values say nothing about the outcome.
        let start = lead.iter().rposition(|token| token.is(CHECK | THEN)).map_or(0, |verb| verb + 1);
        let claim = Claim { setup: &lead[..start], before: &lead[start..], soft, after: &tokens[index + 1..] };
        let flaw = claim.flaw().filter(|&flaw| !claim.is_step() && !claim.is_anchored(flaw))?;
        let names_command =
            flaw == Flaw::Unstated && command::find_command(&criterion[offset(&tokens[start])..]).is_some();
        (!names_command).then(|| Vagueness { range: offset(&soft)..offset(&soft) + soft.text.len(), flaw })
    })
}

/// Drops "Step 4:", "2." and "- [ ]".
fn without_numbering<'a>(mut tokens: &'a [Token<'a>]) -> &'a [Token<'a>] {
    loop {
        tokens = match tokens {
            [first, rest @ ..] if first.is_break() => rest,
            [label, number, rest @ ..] if label.is(LABEL) && number.shape == Shape::Number => rest,
            [id, mark, rest @ ..] if mark.is_break() && id.text.ends_with(|it: char| it.is_ascii_digit()) => rest,
            _ => return tokens,
        };
    }
}

/// A soft word in its sentence.
struct Claim<'a> {
    setup: &'a [Token<'a>],
    before: &'a [Token<'a>],
    soft: Token<'a>,
    after: &'a [Token<'a>],
}

impl Claim<'_> {
    /// What the word leaves open, if it stands where a verdict stands.
    fn flaw(&self) -> Option<Flaw> {
        let (soft, previous, next) = (self.soft, self.previous(), self.next());
        // A capital in mid-sentence makes a name: "the plan is Professional".
        if !previous.is_break() && soft.text.starts_with(char::is_uppercase) && !soft.is(TOPIC) {
            return None;
        }
        let words: usize = self.before.iter().chain(self.after).map(Token::words).sum();
        let is_last = next.is_break() || next.is(LINK | CHECK);
        let ends_phrase = is_last || next.is(CONDITION);
        // Unspaced scripts need no "is", and Romance ones put the adjective after its noun.
        let is_predicate = ends_phrase && (previous.is(COPULA | SOFT | LOOK | ASPECT) || soft.is_unspaced());
        let describes_look = self.describes(LOOK) || (is_predicate && self.before.iter().any(|token| token.is(LOOK)));
        let has_empty_verb = previous.is(EMPTY_VERB | WORKS) || next.is(EMPTY_VERB | WORKS | COPES);
        let is_checked = self.setup.last().is_some_and(|verb| verb.is(CHECK)) || next.is(CHECK);
        let readings = [
            (TASTE, Flaw::Taste, words <= 20),
            (PRAISE, Flaw::Taste, words <= 12 && (is_predicate || describes_look)),
            (STYLISH, Flaw::Taste, words <= 12 && describes_look),
            (AMOUNT, Flaw::Unmeasured, words <= 14),
            (PACE, Flaw::Unmeasured, words <= 12 && (ends_phrase || has_empty_verb)),
            (DEGREE, Flaw::Unmeasured, words <= 10 && (is_predicate || self.describes(ASPECT))),
            (MANNER, Flaw::Unstated, (words <= 12 && has_empty_verb) || (words <= 8 && ends_phrase)),
            (RIGHT, Flaw::Unstated, words <= 8 && (is_predicate || self.describes(ASPECT | LOOK))),
            (FITTING, Flaw::Unstated, words <= 8),
            (WORKS, Flaw::Unstated, words <= 7 && is_last),
            (COPES, Flaw::Unstated, words <= 4 && ends_phrase),
            (TOPIC, Flaw::Unstated, words <= 4 && is_checked && is_last && !self.has_verb()),
        ];
        readings.into_iter().find(|&(kind, _, holds)| holds && soft.is(kind)).map(|(_, flaw, _)| flaw)
    }

    fn previous(&self) -> Token<'_> {
        self.before.last().copied().unwrap_or_default()
    }

    fn next(&self) -> Token<'_> {
        self.after.first().copied().unwrap_or_default()
    }

    fn has_verb(&self) -> bool {
        self.before.iter().any(|token| token.is(COPULA | EMPTY_VERB | WORKS | ACTION))
    }

    /// Whether the word is an adjective of one of these nouns.
    fn describes(&self, nouns: Kinds) -> bool {
        let is_in_phrase = |token: &&Token| !token.is_break() && !token.is(LINK | CONDITION | COPULA);
        self.previous().is(nouns) || self.after.iter().take(2).take_while(is_in_phrase).any(|token| token.is(nouns))
    }

    /// Whether the word belongs to something to do or to assume, which claims no outcome.
    fn is_step(&self) -> bool {
        let opener = self.before.first().or(self.soft.is_unspaced().then_some(&self.soft));
        let opens_with_action = self.setup.is_empty() && opener.is_some_and(|token| token.is(ACTION));
        // "Upload works" and "Delete button is readable" only look like orders.
        let is_sentence = self.soft.is(WORKS) || self.before.iter().skip(1).any(|token| token.is(COPULA | WORKS));
        let is_premise = self.after.iter().any(|token| token.is(THEN)) && self.setup.is_empty();
        let last = self.after.iter().rfind(|token| !token.is_break());
        (opens_with_action && (is_premise || !is_sentence)) || last.is_some_and(|token| token.is(FINAL_ACTION))
    }

    /// Whether something concrete says what the word means here.
    fn is_anchored(&self, flaw: Flaw) -> bool {
        // A screen size says where to look, not what to see.
        let is_value = |token: &Token| {
            let is_screen = token.text.strip_suffix("px").is_some_and(|size| size.len() > 2);
            let is_term = matches!(token.text, "2D" | "3D" | "2FA");
            token.is(STANDARD) || (token.shape == Shape::Number && !is_screen && !is_term)
        };
        let is_literal = |token: &Token| matches!(token.shape, Shape::Code | Shape::Quotation);
        let introduces =
            |token: &Token| matches!(token.text, ":" | "：" | "(" | "（" | "—" | "–" | "→" | "=" | ";" | "；");
        let mut elaboration = self.after.iter().skip_while(|token| !introduces(token));
        let is_spelled_out = elaboration.any(|token| token.shape != Shape::Mark && !token.is(SOFT));
        let mut around = self.before.iter().chain(self.after);
        if is_spelled_out || self.after.iter().any(|token| is_value(token) || is_literal(token)) {
            return true;
        }
        match flaw {
            Flaw::Taste => self.before.iter().any(|token| token.is(STANDARD)),
            Flaw::Unmeasured => self.before.iter().any(is_value),
            // A name before the word is only its subject: "`Cart` renders correctly".
            Flaw::Unstated => {
                around.any(|token| is_value(token) || token.is(RESULT) || token.shape == Shape::Quotation)
                    || self.after.iter().any(|token| token.shape == Shape::Name)
            }
        }
    }
}
