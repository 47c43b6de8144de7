//! What a certificate brings for the checker's theorems, and certificates about endless families.

use parlour_check::{Checked, EmptyBoard, HeapGame, SproutsStart};
use parlour_files::binary::{Fact, Header, Purpose};
use parlour_rules::{Error, ErrorKind, Position, Result};

use crate::Certifier;
use crate::heap_values::HeapValues;

/// Has `header` prove the lengths of its root, which is this start.
///
/// The shortest game draws a loop at each spot, and joins its two spots on the inside. The longest joins
/// them on the outside, which leaves a life there. Each further spot is joined to that life twice, and the two
/// lives of that loop on the outside again.
pub(crate) fn add_extreme_games(header: &mut Header, start: SproutsStart) {
    let beside = |spots: u64, rest: &str| match (spots, rest) {
        (0, "" | "2") => "!".into(),
        (0, _) => rest.into(),
        (_, "") => format!("0*{spots}"),
        _ => format!("0*{spots}.{rest}"),
    };
    let game = |rests: &[&str]| {
        let of_spot = |left| Vec::from_iter(rests.iter().map(|rest| beside(left, rest)));
        Vec::from_iter((0..start.spots).rev().flat_map(of_spot))
    };
    header.extreme_games = vec![game(&["AB|AB", ""]), game(&["12", "AB|AB", "2"]).split_off(1)];
    (header.theorem, header.claims[0].lengths) = (true, start.fact().lengths);
}

impl Certifier<'_> {
    /// Proves the period of an octal game's Grundy values, or of its misere quotient.
    ///
    /// # Errors
    /// `Input` if the game has neither; otherwise as [`certify`](Self::certify).
    pub fn certify_period(&mut self) -> Result<Checked> {
        let (header, values) = self.theory_of(&self.game.start())?;
        self.check_facts(header, Vec::new(), values.as_ref())
    }

    /// Proves a theory that covers the family in which the sizes of `root` grow by `steps`. If `claim` holds of
    /// them all, the certificate says so.
    ///
    /// # Errors
    /// As [`certify_period`](Self::certify_period).
    pub fn certify_family(
        &mut self,
        root: &Position,
        steps: &[u64],
        claim: &Fact,
    ) -> Result<Checked> {
        let (header, values) = self.theory_of(root)?;
        let claim =
            Fact { position: root.text(), lengths: header.claims[0].lengths, ..claim.clone() };
        let steps = if steps == [1] { Vec::new() } else { steps.into() };
        let for_all = Header { claims: vec![claim], all_sizes: true, steps, ..header.clone() };
        match self.check_facts(for_all, Vec::new(), values.as_ref()) {
            Err(error) if error.kind() == ErrorKind::Failed => {
                self.check_facts(header, Vec::new(), values.as_ref())
            }
            checked => checked,
        }
    }

    fn theory_of(&self, root: &Position) -> Result<(Header, Option<HeapValues>)> {
        let (game, position) = (self.game, root.text());
        let mut header =
            Header::new(Purpose::Certificate, game.spec(), vec![Fact::about(root.text())]);
        let mut values = None;
        if let Some(board) = EmptyBoard::of(game, &position) {
            (header.theorem, header.claims[0]) = (true, Fact { position, ..board.fact() });
        } else if let Some(start) = SproutsStart::of(game, &position) {
            add_extreme_games(&mut header, start);
        } else {
            let none = || Error::input("no theory covers all sizes of this game");
            let heaps = HeapGame::of(game).ok_or_else(none)?;
            values = Some(HeapValues::covering(&heaps, u64::MAX, self.limits)?.ok_or_else(none)?);
            header.heap_theory = true;
        }
        Ok((header, values))
    }
}
