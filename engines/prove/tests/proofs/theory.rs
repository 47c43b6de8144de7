//! Proofs that rest on theorems.

use parlour_check::{EmptyBoard, NO_STRATEGY, SproutsStart};
use parlour_files::binary::{Fact, Header, Purpose};
use parlour_prove::Certifier;
use parlour_rules::{ErrorKind, Limits, Position, Rng, mex};
use parlour_solve::MisereQuotient;

use crate::support::{Draft, asking, bound_game, game, scratch};

fn fact(text: &str) -> Fact {
    text.parse().unwrap()
}

/// For the family of the start.
fn for_all(spec: &str, steps: &[u64], claim: &str) -> Draft {
    let (game, limits, (_folder, path)) = (game(spec), Limits::default(), scratch());
    let mut certifier = Certifier::new(&game, &path, &limits);
    let checked = certifier.certify_family(&game.start(), steps, &fact(&format!("_{claim}")));
    assert!(checked.unwrap().header.all_sizes, "{spec}");
    Draft::read(&path)
}

#[test]
fn a_claim_for_all_sizes_must_hold_of_each() {
    let draft = for_all("daisy:petals=3", &[1], " <=l *0");
    draft.assert_refused_after("fails after 2", |forged| forged.header.claims[0] = fact("x >=w"));
    draft.assert_refused_after("one ring", |forged| forged.header.claims[0] = fact("x.x. <=l"));
    draft.assert_refused_after("needs a period", |forged| forged.header.period = None);

    let residue = for_all("octal:heaps=5-71", &[0, 12], " *3");
    for (steps, words) in [(&[0, 6][..], "fails after 1"), (&[12], "each heap"), (&[0, 0], "grow")]
    {
        residue.assert_refused_after(words, |forged| forged.header.steps = steps.into());
    }
    // Heap 57 is one of the last exceptions to the period of Kayles.
    for_all("octal:heaps=69", &[12], " *8")
        .assert_refused_after("does not follow", |forged| forged.header.claims[0] = fact("57 *8"));
}

#[test]
fn any_number_of_a_quotient_changed() {
    let (draft, mut rng) = (for_all("octal:heaps=2,misere=true", &[12], " >=w"), Rng::seeded(1));
    let count = draft.other_blocks[0].1.len() / 2;
    for place in (0..=40).chain((41..count - 168).step_by(37)).chain(count - 168..count) {
        let mut forged = draft.clone();
        let (number, range) =
            (&mut forged.other_blocks[0].1[2 * place], if place > 40 { 40 } else { 2 });
        *number = (*number + 1 + rng.below(range - 1) as u8) % range as u8;
        assert_eq!(forged.check().unwrap_err().kind(), ErrorKind::Failed, "{place}");
    }
    draft.assert_refused_after("needs 168", |forged| {
        forged.other_blocks[0].1.truncate(2 * count - 2)
    });
}

/// These are monoids, so only the test of the moves can refuse them.
#[test]
fn the_quotient_of_a_smaller_heap_or_of_another_game() {
    let draft = for_all("octal:code=0.75,heaps=2,misere=true", &[2], " >=w");
    for code in ["0.77", "0.7", "0.73", "0.35"] {
        draft.assert_refused_after("quotient", |forged| {
            forged.header.game = game(&format!("octal:code={code},misere=true")).spec()
        });
    }
    // That of Kayles to heap 24 has no element for heap 25.
    let numbers = MisereQuotient::covering("0.77".parse().unwrap(), 24, &Limits::default());
    let (mut partial, mut causes) = (draft, Vec::new());
    partial.header =
        Header::new(Purpose::Certificate, game("octal:misere=true").spec(), vec![fact("24 >=w")]);
    partial.header.heap_theory = true;
    partial.other_blocks[0].1 =
        numbers.unwrap().numbers().iter().flat_map(|number| number.to_le_bytes()).collect();
    partial.check().unwrap();
    for image in 0..partial.other_blocks[0].1[0] {
        let mut forged = partial.clone();
        forged.other_blocks[0].1.extend([image, 0]);
        causes.push(forged.check().unwrap_err().to_string());
    }
    for cause in ["from a loss to a loss", "no move to a loss"] {
        assert!(causes.iter().any(|own| own.contains(cause)), "{causes:?}");
    }
}

#[test]
fn a_grundy_value_changed_where_few_heaps_are_rare() {
    let draft =
        Draft::certified("octal:code=0.16,heaps=2000", asking(|question| question.nimber = true));
    for value in (0..32).filter(|&value| value != draft.other_blocks[0].1[4000]) {
        draft.assert_refused_after("heap 2000", |forged| forged.other_blocks[0].1[4000] = value);
    }
}

#[test]
fn the_theorems_of_hex_agree_with_the_solver() {
    let sizes = (1..=19).flat_map(|columns| (1..=19).map(move |rows| (columns, rows)));
    for (columns, rows) in sizes.filter(|(columns, rows)| columns * rows <= 49) {
        for (swap, mover) in [(false, 'x'), (false, 'o'), (true, 'x')] {
            let hex = bound_game(&format!("hex:size={columns}x{rows},swap={swap}"));
            let text = format!("{}:{mover}", ".".repeat(columns * rows));
            let (root, limits) = (hex.any().parse_position(&text).unwrap(), Limits::default());
            let solver = if columns * rows <= 9 { "retrograde" } else { "connections" };
            let value =
                hex.oracle(&root, Some(solver), &limits).unwrap().evaluate(&root).unwrap().value;
            let board = EmptyBoard::of(hex.any(), &text).unwrap();
            assert_eq!(board.fact().value(), Some(value), "{columns}x{rows} {swap} {mover}");
        }
    }
}

#[test]
fn a_theorem_of_hex_applies_only_to_an_empty_board() {
    let draft = for_all("hex:size=2", &[1, 1], " >=w");
    assert!(draft.check().unwrap().lemmas.contains(&NO_STRATEGY[0]));
    draft.assert_refused_after("no theorem", |forged| forged.header.claims[0] = fact("x...:o <=l"));
    draft.assert_refused_after("does not follow", |forged| {
        forged.header.claims.push(fact(".x..:o >=w"))
    });
    draft.assert_refused_after("does not follow", |forged| {
        forged.header.claims[0] = fact("....:x >=w3")
    });
    draft.assert_refused_after("does not follow", |forged| {
        forged.header.game = game("hex:size=2,swap=true").spec()
    });
    draft.assert_refused_after("no theorem", |forged| {
        forged.header.game = game("mnk:size=2,k=2").spec()
    });
    draft.assert_refused_after("only a certificate", |forged| {
        forged.header.purpose = Purpose::Strategy
    });
    draft.assert_refused_after("fails after 1", |forged| forged.header.steps = vec![1, 2]);
    for_all("hex:size=19x3", &[1, 1], " >=w")
        .assert_refused_after("fails after 17", |forged| forged.header.steps = vec![1, 2]);
}

#[test]
fn the_two_games_of_sprouts_reach_the_lengths_of_an_exhaustive_search() {
    for spots in (1..=12).chain([50, 110]) {
        let spec = format!("sprouts:spots={spots},misere={}", spots % 2 == 0);
        let lengths = for_all(&spec, &[1], "").header.claims[0].lengths;
        assert_eq!(lengths, Some((2 * spots, 3 * spots - 1)));
        if spots <= 4 {
            let searched = Draft::certified(&spec, asking(|question| question.lengths = true));
            assert_eq!(
                (searched.header.theorem, searched.header.claims[0].lengths),
                (false, lengths)
            );
        }
    }
    for position in ["0+0", "0.1", "0.0.AB|AB", "2", "!"] {
        assert_eq!(SproutsStart::of(&game("sprouts"), position), None);
    }
    let draft = for_all("sprouts:spots=4", &[1], "");
    draft.assert_refused_after("2n moves", |forged| drop(forged.header.extreme_games[0].pop()));
    draft.assert_refused_after("move 3 of its longest", |forged| {
        forged.header.extreme_games[1].swap(2, 3)
    });
    draft.assert_refused_after("does not follow", |forged| {
        forged.header.claims[0].lengths = Some((8, 12))
    });
    draft.assert_refused_after("no theorem", |forged| {
        forged.header.claims[0].position = "0.0+0.0".into()
    });
}

#[test]
fn misere_grundy_values_are_the_least_that_no_move_leaves() {
    fn by_definition(position: &Position) -> u64 {
        let children = position.outcome().is_none().then(|| position.children().unwrap());
        children.map_or(1, |children| mex(children.iter().map(by_definition).collect()))
    }
    for spec in [
        "nim:heaps=1-1-1",
        "nim:heaps=2-4",
        "daisy:petals=7",
        "octal:heaps=7",
        "tactix:size=3x2",
        "sprouts:spots=2",
    ] {
        let spec = format!("{spec},misere=true");
        let draft = Draft::certified(&spec, asking(|question| question.nimber = true));
        let value = by_definition(&game(&spec).start());
        assert_eq!(draft.header.claims[0].nimber, Some(value), "{spec}");
        draft.assert_refused_after("does not follow", |forged| {
            forged.header.claims[0].nimber = Some(value ^ 1)
        });
    }
}
