//! What a claim says of a game.

use parlour_catalog::records::RecordReader;
use parlour_catalog::{BoundGame, Catalog};
use parlour_check::HeapGame;
use parlour_files::{Placed, whole_number};
use parlour_rules::{Error, Outcome, Player, Position, Result, unknown_name};

use crate::claim::{Claim, PUZZLE_KEYS};
use crate::range::Cases;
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
    pub(crate) strategy: Option<Placed<String>>,
}

fn parse_winner(text: &str) -> Result<Outcome> {
    let names = ["first", "second", "draw"];
    let found = names.iter().position(|name| name.eq_ignore_ascii_case(text));
    let found = found.ok_or_else(|| unknown_name("value", text, names))?;
    Ok(Player::BOTH.get(found).map_or(Outcome::DRAW, |&winner| Outcome::win(winner)))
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
        self.refuse(
            PUZZLE_KEYS,
            "this is only for puzzles; a game has a winner, plies or a margin",
        )?;
        let given = self.read("position", bindings, |text| {
            let reader = RecordReader::new(catalog, Some(&self.spec(bindings)?))?;
            match reader.read_line(text) {
                Some(record) => reader.position(record?),
                None => Ok((game.clone(), game.any().parse_position(text)?)),
            }
        })?;
        let (game, mut position) = given.unwrap_or_else(|| (game.clone(), game.any().start()));
        self.read("moves", bindings, |line| position.play_line(&game.any().moves_in(line)))?;
        let number = |key| self.read(key, bindings, |text| whole_number(text, 0..=u64::MAX));
        let strategy = self.read("strategy", bindings, |text| Ok(text.to_owned()))?;
        let winner = self.read("winner", bindings, parse_winner)?;
        let margin = self.read("margin", bindings, |text| parse_margin(text, winner))?;
        let winning_moves =
            self.read("winning_moves", bindings, |line| parse_moves(&position, line));
        let place = |text: &Placed<String>| text.place.clone();
        let strategy = strategy.zip(self.text("strategy").map(place));
        let case = GameCase {
            winner,
            margin: margin.map(|margin| position.turn().signed(margin)),
            plies: number("plies")?,
            nimber: number("nimber")?,
            winning_moves: winning_moves?,
            shortest: number("shortest")?,
            longest: number("longest")?,
            period: number("period")?,
            preperiod: number("preperiod")?,
            strategy: strategy.map(|(value, place)| Placed { value, place }),
            game,
            position,
        };
        self.check_fit(&case).map(|()| case)
    }

    /// Refuses what cannot be asked of this game, or not together.
    fn check_fit(&self, case: &GameCase) -> Result<()> {
        let game = case.game.any();
        let sequence = HeapGame::of(game).filter(|theory| theory.code().is_some());
        let (points, has_lengths) = (game.has_points(), case.shortest.or(case.longest).is_some());
        let details = "plies margin winning_moves shortest longest";
        let rules = [
            (
                case.position.summands().is_none(),
                "nimber",
                "only impartial games in normal play have nimbers",
            ),
            (!points, "margin", "only a game that is won on points has a margin"),
            (points, "plies", "a game that is won on points has a margin, not a distance"),
            (
                points && has_lengths,
                "winner margin winning_moves",
                "in a game that is won on points, the lengths need a claim of their own",
            ),
            (game.can_repeat(), "shortest longest", "this game can go on for ever"),
            (
                !matches!(sequence, Some(HeapGame::Octal { .. })),
                "period preperiod",
                "only octal games in normal play have periods",
            ),
            (
                case.period.or(case.preperiod).is_some(),
                &format!("{details} winner nimber strategy"),
                "a period needs a claim of its own",
            ),
            (
                case.period.or(case.preperiod).is_some(),
                "position moves",
                "this has no effect on a period",
            ),
            (
                case.strategy.is_some(),
                &format!("{details} nimber"),
                "a strategy can be claimed only to win; give this a claim of its own",
            ),
            (
                case.winner == Some(Outcome::DRAW),
                "strategy",
                "a strategy can be claimed only to win",
            ),
        ];
        for (_, keys, message) in rules.iter().filter(|(applies, ..)| *applies) {
            self.refuse(keys, message)?;
        }

        let Cases::Endless { key, .. } = &self.range.cases else { return Ok(()) };
        let message = "over a range with no end, a claim gives only the start's winner or nimber";
        self.refuse(&format!("{details} period preperiod position moves strategy"), message)?;
        let texts = [self.text("winner"), self.text("nimber"), Some(&self.game)];
        let is_varying = texts.iter().flatten().any(|text| mentions(&text.value, key));
        if is_varying || sequence.is_none_or(|theory| theory.size_key() != key) {
            let message = "only the heaps of an octal game or the petals of Daisy, in normal play and without placeholders, can range with no end";
            return Err(Error::input(message).at(&self.place));
        }
        Ok(())
    }
}
