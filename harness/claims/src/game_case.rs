//! What a claim says of a game.

use parlour_catalog::records::RecordReader;
use parlour_catalog::{BoundGame, Catalog};
use parlour_files::{Placed, whole_number};
use parlour_rules::{Error, Outcome, Player, Position, Result, unknown_name};

use crate::claim::{Claim, PUZZLE_KEYS, Text, read};
use crate::range::Range;
use crate::template::{Bindings, mentions};

/// A claim with its variables filled in.
pub(crate) struct GameCase {
    pub(crate) game: BoundGame,
    pub(crate) position: Position,
    pub(crate) winner: Option<Outcome>,
    /// For the side to move.
    pub(crate) margin: Option<i32>,
    pub(crate) plies: Option<u64>,
    pub(crate) nimber: Option<u64>,
    /// Each in its standard spelling, with the position that it leads to.
    pub(crate) winning_moves: Option<Vec<(String, Position)>>,
    pub(crate) shortest: Option<u64>,
    pub(crate) longest: Option<u64>,
    pub(crate) period: Option<u64>,
    pub(crate) preperiod: Option<u64>,
    pub(crate) strategy: Text,
}

fn parse_winner(text: &str) -> Result<Outcome> {
    let winners = [
        ("first", Outcome::win(Player::First)),
        ("second", Outcome::win(Player::Second)),
        ("draw", Outcome::DRAW),
    ];
    let found = winners.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
    found
        .map(|(_, outcome)| *outcome)
        .ok_or_else(|| unknown_name("value", text, winners.map(|(name, _)| name)))
}

/// The first player's margin. Beside a winner, the text may be that winner's.
fn parse_margin(text: &str, winner: Option<Outcome>) -> Result<i32> {
    let margin = text.trim().replace('\u{2212}', "-").parse::<i16>();
    let margin = i32::from(margin.map_err(|_| Error::input("expected a whole number of points"))?);
    Ok(if winner == Some(Outcome::win(Player::Second)) { -margin.abs() } else { margin })
}

fn parse_moves(position: &Position, line: &str) -> Result<Vec<(String, Position)>> {
    let read = |text| {
        let (mut child, mut spelling) = (position.clone(), String::new());
        child.play_and_record(text, &mut spelling)?;
        Ok((spelling, child))
    };
    line.split_whitespace().filter(|text| !text.eq_ignore_ascii_case("none")).map(read).collect()
}

impl Claim {
    pub(crate) fn game_case(
        &self,
        catalog: &Catalog,
        game: BoundGame,
        bindings: &Bindings,
    ) -> Result<GameCase> {
        let catalog = &catalog.reading_from(&self.folder);

        if let Some((_, field)) = self.assertions.iter().find(|(key, _)| PUZZLE_KEYS.contains(key))
        {
            let cause = "this is only for puzzles; a game has a winner, plies or a margin";
            return Err(Error::input(cause).at(&field.place));
        }
        let given = read(&self.position, bindings, |text| {
            let reader = RecordReader::new(catalog, Some(&self.spec(bindings)?))?;
            match reader.read_line(text) {
                Some(record) => reader.position(record?),
                None => Ok((game.clone(), game.any().parse_position(text)?)),
            }
        })?;
        let (game, mut position) = given.unwrap_or_else(|| (game.clone(), game.any().start()));
        read(&self.moves, bindings, |line| position.play_line(line))?;
        let number = |field| read(field, bindings, |text| whole_number(text, 0..=u64::MAX));
        let strategy = read(&self.strategy, bindings, |text| Ok(text.to_owned()))?;
        let winner = read(&self.winner, bindings, parse_winner)?;
        let margin = read(&self.margin, bindings, |text| parse_margin(text, winner))?;
        let case = GameCase {
            winner,
            margin: margin.map(|margin| position.turn().signed(margin)),
            plies: number(&self.plies)?,
            nimber: number(&self.nimber)?,
            winning_moves: read(&self.winning_moves, bindings, |line| {
                parse_moves(&position, line)
            })?,
            shortest: number(&self.shortest)?,
            longest: number(&self.longest)?,
            period: number(&self.period)?,
            preperiod: number(&self.preperiod)?,
            strategy: strategy
                .zip(self.strategy.as_ref())
                .map(|(value, field)| Placed { value, place: field.place.clone() }),
            game,
            position,
        };
        self.check_fit(&case).map(|()| case)
    }

    /// Refuses what cannot be asked of this game, or not together.
    fn check_fit(&self, case: &GameCase) -> Result<()> {
        let refuse_if = |is_wrong: bool, fields: &[&Text], message: &str| match fields
            .iter()
            .copied()
            .flatten()
            .next()
        {
            Some(field) if is_wrong => Err(Error::input(message).at(&field.place)),
            _ => Ok(()),
        };
        let game = case.game.any();
        let sequence =
            parlour_check::HeapGame::of(&game.spec()).filter(|theory| theory.code().is_some());
        let (periods, lengths) = ([&self.period, &self.preperiod], [&self.shortest, &self.longest]);
        let details = [&[&self.plies, &self.margin, &self.winning_moves][..], &lengths].concat();
        refuse_if(
            case.position.summands().is_none(),
            &[&self.nimber],
            "only impartial games in normal play have nimbers",
        )?;
        refuse_if(
            !game.has_points(),
            &[&self.margin],
            "only a game that is won on points has a margin",
        )?;
        refuse_if(
            game.has_points(),
            &[&self.plies],
            "a game that is won on points has a margin, not a distance",
        )?;
        refuse_if(
            game.has_points() && case.shortest.or(case.longest).is_some(),
            &[&self.winner, &self.margin, &self.winning_moves],
            "in a game that is won on points, the lengths need a claim of their own",
        )?;
        refuse_if(game.can_repeat(), &lengths, "this game can go on for ever")?;
        let is_octal = matches!(sequence, Some(parlour_check::HeapGame::Octal { .. }));
        refuse_if(!is_octal, &periods, "only octal games in normal play have periods")?;
        let beside_period = [&details[..], &[&self.winner, &self.nimber, &self.strategy]].concat();
        refuse_if(
            case.period.or(case.preperiod).is_some(),
            &beside_period,
            "a period needs a claim of its own",
        )?;
        let beside_strategy = [&details[..], &[&self.nimber]].concat();
        refuse_if(
            case.strategy.is_some(),
            &beside_strategy,
            "a strategy can be claimed only to win; give this a claim of its own",
        )?;
        refuse_if(
            case.winner == Some(Outcome::DRAW),
            &[&self.strategy],
            "a strategy can be claimed only to win",
        )?;

        let Range::Endless { key, .. } = &self.range else { return Ok(()) };
        let not_endless =
            [&details[..], &periods, &[&self.position, &self.moves, &self.strategy]].concat();
        refuse_if(
            true,
            &not_endless,
            "over a range with no end, a claim gives only the start's winner or nimber",
        )?;
        let is_varying = [&self.winner, &self.nimber]
            .into_iter()
            .flatten()
            .chain([&self.game])
            .any(|text| mentions(&text.value, key));
        if is_varying || sequence.is_none_or(|theory| theory.size_key() != key) {
            let message = "only the heaps of an octal game or the petals of Daisy, in normal play and without placeholders, can range with no end";
            return Err(Error::input(message).at(&self.place));
        }
        Ok(())
    }
}
