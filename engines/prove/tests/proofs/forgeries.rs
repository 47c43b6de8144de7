//! False proofs whose checksums are valid.

use std::sync::Arc;

use parlour_files::binary::{BlockKind, Fact, Header, Purpose};
use parlour_prove::write_table;
use parlour_rules::{AnyGame, ErrorKind, Game, Limits, Outcome, Player, Result, Score};

use crate::support::{Draft, asking, bound_game, game, scratch};

fn table(spec: &str, moves: &str) -> Draft {
    let (bound, limits, (_folder, path)) = (bound_game(spec), Limits::default(), scratch());
    let mut root = bound.any().start();
    root.play_line(moves).unwrap();
    write_table(bound.any(), &bound.oracle(&root, None, &limits).unwrap(), &root, &path, &limits)
        .unwrap();
    Draft::read(&path)
}

fn fact(text: &str) -> Fact {
    text.parse().unwrap()
}

#[test]
fn any_one_value_flipped_or_distance_changed_or_row_left_out_of_a_table() {
    for draft in [
        table("nim:heaps=2-3-3", ""),
        table("hex:size=3x2,swap=true", ""),
        table("sprouts:spots=2,misere=true", ""),
    ] {
        for (place, original) in draft.facts.iter().enumerate() {
            let score = original.exact().unwrap();
            let inflated = score.before_move(true).before_move(true);
            for wrong in [-score, inflated, Score::DRAW] {
                draft.assert_refused_after("does not follow", |forged| {
                    forged.facts[place] = original.clone().with_score(wrong)
                });
            }
            if score.plies() > Some(0) {
                draft.assert_refused_after("", |forged| drop(forged.facts.remove(place)));
            }
        }
    }
}

#[test]
fn any_one_reply_left_out_of_a_certificate() {
    for spec in ["hex:size=3", "sprouts:spots=3", "daisy:petals=10,misere=true"] {
        let draft = Draft::of_value(spec);
        // The first player wins each of these, so a lower bound is about a position after a reply.
        let replies: Vec<_> =
            (0..draft.facts.len()).filter(|&place| draft.facts[place].lower.is_some()).collect();
        assert!(replies.len() > 3, "{spec}");
        for place in replies {
            draft
                .assert_refused_after("does not follow", |forged| drop(forged.facts.remove(place)));
        }
    }
}

#[test]
fn a_bound_passed_off_as_the_exact_distance() {
    let draft = Draft::of_value("hex:size=3");
    draft.assert_refused_after("claim", |forged| {
        forged.header.claims[0].upper = forged.header.claims[0].lower
    });
    let exact = Draft::certified("hex:size=3", asking(|question| question.distance = true));
    assert_eq!(exact.header.claims[0].exact(), Some(Score::win_in(5)));
    for plies in [3, 7] {
        exact.assert_refused_after("does not follow", |forged| {
            let wrong = fact(&format!(".........:x =w{plies}"));
            forged.facts.retain(|fact| fact.position != wrong.position);
            forged.facts.push(wrong.clone());
            forged.header.claims[0] = wrong;
        });
    }
}

#[test]
fn a_proof_for_other_rules() {
    let cases = [
        ("teeko:patterns=58", "teeko:patterns=44"),
        ("teeko:patterns=58", "teeko:patterns=58,centre=false"),
        ("hex:size=3", "hex:size=3,swap=true"),
        ("hex:size=3", "hex:size=4"),
        ("sprouts:spots=3", "sprouts:spots=3,misere=true"),
        ("octal:code=0.77,heaps=30", "octal:code=0.07,heaps=30"),
    ];
    for (proved, other) in cases {
        let draft = Draft::of_value(proved);
        assert!(draft.check_as(&game(other)).unwrap_err().to_string().contains("the proof is for"));
        draft.assert_refused_after("", |forged| forged.header.game = game(other).spec());
    }
}

#[test]
fn a_proof_for_another_position() {
    let draft = Draft::of_value("hex:size=3");
    draft.assert_refused_after("claim", |forged| {
        forged.header.claims[0].position = "x...o....:x".into()
    });
    let theory =
        Draft::certified("nim:heaps=1000000-999999", asking(|question| question.distance = true));
    assert!(theory.header.heap_theory);
    theory.assert_refused_after("claim", |forged| {
        forged.header.claims[0].position = "1000000-1000000".into()
    });
}

#[test]
fn a_move_left_out_of_the_winning_moves() {
    let draft = Draft::certified("hex:size=3", asking(|question| question.every_move = true));
    draft.assert_refused_after("no claim values", |forged| drop(forged.header.claims.remove(5)));
}

#[test]
fn a_wrong_nimber_or_length() {
    let draft = Draft::certified(
        "sprouts:spots=3",
        asking(|question| (question.nimber, question.lengths) = (true, true)),
    );
    assert_eq!(draft.header.claims[0], fact("0*3 *1 6..8"));
    for place in 0..draft.facts.len() {
        draft.assert_refused_after("does not follow", |forged| {
            let Fact { nimber, lengths, .. } = &mut forged.facts[place];
            *nimber = nimber.map(|nimber| nimber ^ 1);
            *lengths = lengths.map(|(shortest, longest)| (shortest, longest + 1));
        });
    }
    draft.assert_refused_after("does not follow", |forged| {
        forged.header.game = game("sprouts:misere=true").spec()
    });
    let draft = Draft::certified("nim", asking(|question| question.nimber = true));
    draft.assert_refused_after("does not follow", |forged| {
        forged.header.game = game("nim:misere=true").spec()
    });
    Draft::of_value("hex:size=2")
        .assert_refused_after("no nimbers", |forged| forged.facts[0].nimber = Some(1));
}

#[test]
fn a_wrong_grundy_value_or_period() {
    let draft = Draft::certified("octal:heaps=1000000", asking(|question| question.nimber = true));
    assert_eq!(draft.header.period, Some((71, 12)));
    draft.assert_refused_after("heap 40 has", |forged| forged.other_blocks[0].1[2 * 40] ^= 1);
    draft.assert_refused_after("needs 168", |forged| forged.other_blocks[0].1.truncate(2 * 167));
    draft
        .assert_refused_after("do not have period", |forged| forged.header.period = Some((70, 12)));
    draft.assert_refused_after("do not have period", |forged| forged.header.period = Some((71, 6)));
    draft.assert_refused_after("claim", |forged| forged.header.period = None);
}

#[test]
fn a_certificate_passed_off_as_a_table_or_a_strategy() {
    let draft = Draft::certified("hex:size=3", asking(|question| question.distance = true));
    draft.assert_refused_after("does not follow", |forged| forged.header.purpose = Purpose::Table);
    draft.assert_refused_after("names no move", |forged| forged.header.purpose = Purpose::Strategy);
    draft.assert_refused_after("illegal", |forged| {
        forged.header.line = vec![".........:x".into(), "xx.......:o".into()]
    });
}

#[test]
#[ignore = "slow: checks the sliding phase of Teeko twice"]
fn one_code_changed_in_teekos_table() {
    let draft = table("teeko", "a1 a2 c1 c2 e1 e2 a5 e5");
    draft.assert_refused_after("does not follow", |forged| {
        let codes = &mut forged.other_blocks[100].1[1..];
        let draw = codes.iter().position(|&code| code == 1).unwrap();
        codes[draw] = 3 + 2 * 9;
    });
}

#[test]
fn a_losing_strategy_for_a_won_position() {
    let mut draft = Draft::of_value("nim:heaps=2");
    (draft.header.purpose, draft.header.claims) = (Purpose::Strategy, vec![fact("2 >=w")]);
    draft.facts = vec![fact("2 >=w1 ->0")];
    for (words, facts) in [
        ("its move is not", ["2 >=w1 ->1", "1 >=w1 ->0"]),
        ("nimbers", ["1 *1", "2 *2"]),
        ("for no bound", ["2 >=w1 ->0", "5 ->9"]),
    ] {
        draft.assert_refused_after(words, |forged| forged.facts = facts.map(fact).into());
    }
    draft.assert_refused_after("lines", |forged| {
        forged.other_blocks.push((BlockKind::Facts, b"0\n".repeat(200_000)))
    });
}

#[test]
fn a_searched_proof_with_a_nimber_changed_or_left_out() {
    for spec in ["sprouts:spots=7", "sprouts:spots=9", "sprouts:spots=7,misere=true"] {
        let draft = Draft::of_value(spec);
        let last = draft.facts.len() - 1;
        draft.assert_refused_after("does not follow", |forged| {
            forged.facts[last].nimber = forged.facts[last].nimber.map(|nimber| nimber ^ 1);
        });
        draft.assert_refused_after("does not follow", |forged| forged.facts.truncate(last / 2));
        draft.assert_refused_after("the claim", |forged| {
            let Fact { position, lower, .. } = &forged.header.claims[0];
            let opposite = if lower.is_some() { "<=l" } else { ">=w" };
            forged.header.claims[0] = fact(&format!("{position} {opposite}"));
        });
    }
}

/// `222` equals nothing, so two moves lead from either position to an equal one.
#[test]
fn a_misere_loss_cannot_rest_on_an_equal_position() {
    let mut draft = Draft::of_value("sprouts:spots=2,misere=true");
    draft.header.claims = vec![fact("222+222 <=l")];
    draft.facts = vec![fact("222+222 *0"), fact("222 *0")];
    assert!(draft.check().is_err());
}

fn bare(purpose: Purpose, spec: &str, claim: &str) -> Draft {
    let header = Header::new(purpose, game(spec).spec(), vec![fact(claim)]);
    Draft { header, facts: Vec::new(), other_blocks: Vec::new() }
}

#[test]
fn a_claim_that_rests_on_nimbers_names_their_theorem_and_is_no_strategy() {
    for claim in ["7-7-5 >=w", "7-7 *0", "7-7 <=l"] {
        let draft = bare(Purpose::Certificate, "nim", claim);
        assert!(draft.check().unwrap().lemmas.contains(&"the Sprague-Grundy theorem"));
        draft.assert_refused_after("does not follow", |forged| {
            forged.header.purpose = Purpose::Strategy
        });
        draft.assert_refused_after("claims nothing", |forged| {
            forged.header.claims.insert(0, fact("7-7"))
        });
    }
}

/// Another game under a built-in one's name and keys.
struct Impostor(&'static str);

impl Game for Impostor {
    type State = ();
    type Move = ();

    fn spec(&self) -> String {
        game(self.0).spec()
    }

    fn start(&self) {}

    fn turn(&self, (): &()) -> Player {
        Player::First
    }

    fn outcome(&self, (): &()) -> Option<Outcome> {
        Some(Outcome::DRAW)
    }

    fn moves(&self, (): &(), _: &mut Vec<()>) {}

    fn play(&self, (): &mut (), (): &()) {}

    fn parse_move(&self, (): &(), _: &str) -> Result<()> {
        Ok(())
    }

    fn write_move(&self, (): &(), (): &(), _: &mut String) {}

    fn parse_position(&self, _: &str) -> Result<()> {
        Ok(())
    }

    fn write_position(&self, (): &(), text: &mut String) {
        text.push_str(&game(self.0).start().text());
    }
}

#[test]
fn a_plug_in_is_not_checked_by_the_rules_of_the_game_whose_name_it_takes() {
    for spec in ["hex:size=2", "hex:size=5", "nim:heaps=100-200-300", "daisy", "sprouts"] {
        let refusal = Draft::of_value(spec).check_as(&AnyGame::new(Arc::new(Impostor(spec))));
        assert_eq!(refusal.unwrap_err().kind(), ErrorKind::Failed, "{spec}");
    }
}

#[test]
fn a_plug_in_does_not_share_the_cache_of_the_game_whose_name_it_takes() {
    for spec in ["hex", "morris", "sprouts", "teeko"] {
        assert_eq!(game(spec).cache_key(), game(spec).spec());
        assert_ne!(AnyGame::new(Arc::new(Impostor(spec))).cache_key(), game(spec).spec());
    }
}
