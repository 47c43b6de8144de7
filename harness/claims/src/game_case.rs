//! What a claim says of a game.

use parlour_catalog::records::RecordReader;
use parlour_catalog::{BoundGame, Catalog};
use parlour_check::{HeapGame, has_misere_grundy_values};
use parlour_files::{Placed, whole_number};
use parlour_rules::{Error, Outcome, Player, Position, Result, Value, unknown_name};

use crate::claim::{Claim, PUZZLE_KEYS};
use crate::template::Bindings;

/// A claim with its variables filled in.
pub(crate) struct GameCase {
    pub(crate) game: BoundGame,
    pub(crate) position: Position,
    pub(crate) winner: Option<Outcome>,
    pub(crate) at_least: Option<(Player, Value)>,
    pub(crate) within: Option<u64>,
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
    pub(crate) quotient_order: Option<u64>,
    pub(crate) strategy: Option<Placed<String>>,
}

impl GameCase {
    /// Then it is about the rules, and no position.
    pub(crate) fn is_about_period(&self) -> bool {
        self.period.or(self.preperiod).or(self.quotient_order).is_some()
    }
}

fn parse_choice<T: Copy>(text: &str, choices: &[(&'static str, T)]) -> Result<T> {
    let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text));
    Ok(found.ok_or_else(|| unknown_name("value", text, choices.iter().map(|(name, _)| *name)))?.1)
}

fn parse_winner(text: &str) -> Result<Outcome> {
    let [first, second] = Player::BOTH.map(Outcome::win);
    parse_choice(text, &[("first", first), ("second", second), ("draw", Outcome::DRAW)])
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
        place_in_range: usize,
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
        let (seats, values) = (
            [("first", Player::First), ("second", Player::Second)],
            [("draw", Value::Draw), ("win", Value::Win)],
        );
        let player = self.read("player", bindings, |text| parse_choice(text, &seats))?;
        let at_least = self.read("at_least", bindings, |text| parse_choice(text, &values))?;
        let case = GameCase {
            winner,
            at_least: player.zip(at_least),
            within: number("within")?,
            quotient_order: number("quotient_order")?,
            margin: margin.map(|margin| position.turn().signed(margin)),
            plies: number("plies")?,
            nimber: number("nimber")?.or(self.nimbers.get(place_in_range).copied()),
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
        let octal = HeapGame::of(game).filter(|heaps| heaps.code.is_some() && !heaps.is_daisy);
        let (points, has_lengths) = (game.has_points(), case.shortest.or(case.longest).is_some());
        let has_nimbers = case.position.summands().is_some() || has_misere_grundy_values(game);
        let has_winner =
            case.winner.map_or(case.strategy.is_some() && case.at_least.is_none(), |winner| {
                winner != Outcome::DRAW
            });
        let (is_strategy, is_period) = (case.strategy.is_some(), case.is_about_period());
        let details = "plies margin nimber nimbers winning_moves shortest longest";
        let rules = [
            (case.at_least.is_none(), "at_least", "this needs a player: first or second"),
            (case.at_least.is_none(), "player", "in a game, this has no effect without at_least"),
            (!has_winner, "within", "this needs a winner: first or second"),
            (
                !has_nimbers,
                "nimber nimbers",
                "only impartial games have nimbers, and in misere play only the built-in ones",
            ),
            (!points, "margin", "only a game that is won on points has a margin"),
            (points, "plies within", "a game that is won on points has a margin, not a distance"),
            (
                points && has_lengths,
                "winner at_least margin winning_moves",
                "in a game that is won on points, the lengths need a claim of their own",
            ),
            (game.can_repeat(), "shortest longest", "this game can go on for ever"),
            (octal.is_none(), "period preperiod", "only octal games have periods"),
            (
                !octal.is_some_and(|octal| octal.misere),
                "quotient_order",
                "only an octal game in misere play has a quotient",
            ),
            (
                is_period,
                &format!("{details} winner at_least strategy"),
                "a period needs a claim of its own",
            ),
            (is_period, "position moves", "this has no effect on a period"),
            (
                is_strategy,
                details,
                "a strategy can be claimed only to win or not to lose; give this a claim of its own",
            ),
            (
                case.winner == Some(Outcome::DRAW),
                "strategy",
                "a strategy can be claimed only to win; for one that never loses, give at_least and player",
            ),
            (
                is_strategy && case.winner.is_some(),
                "at_least",
                "a strategy has a winner or this, not both",
            ),
            (
                is_strategy
                    && points
                    && game.can_repeat()
                    && case.at_least.is_some_and(|(_, value)| value == Value::Draw),
                "at_least",
                "endless play is no draw in this game, so a strategy can be claimed only to win",
            ),
        ];
        let mut broken = rules.iter().filter(|(applies, ..)| *applies);
        broken.try_for_each(|(_, keys, message)| self.refuse(keys, message))
    }
}
