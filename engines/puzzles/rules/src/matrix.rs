//! Zero-sum games of one simultaneous move, in exact fractions.

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};
use parlour_rules::text::quoted;
use parlour_rules::{Error, Player, Result, bail};

/// An exact number.
pub type Fraction = num_rational::BigRational;

/// Reads a number such as `-3`, `0.125`, `1e-3`, `3/8` or `37.5%`, exactly.
///
/// ```
/// # use parlour_puzzle_rules::parse_fraction;
/// assert_eq!(parse_fraction("37.5%")?, parse_fraction("3/8")?);
/// # Ok::<(), parlour_rules::Error>(())
/// ```
///
/// # Errors
/// If it is none of these.
pub fn parse_fraction(text: &str) -> Result<Fraction> {
    let plain = text.trim().replace(['\u{2212}', '\u{2013}'], "-").to_lowercase();
    let read = || {
        let quotient = plain.split_once('/').or_else(|| Some((plain.strip_suffix('%')?, "100")));
        let (above, below) = quotient.unwrap_or((&plain, "1"));
        Some(decimal(above.trim())? / decimal(below.trim()).filter(|below| !below.is_zero())?)
    };
    read().ok_or_else(|| {
        Error::input(format_args!("{} is not a number such as -3, 0.25 or 3/8", quoted(text)))
    })
}

fn decimal(text: &str) -> Option<Fraction> {
    const MOST_DIGITS: usize = 100_000;
    let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let (whole, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = [whole.strip_prefix(['+', '-']).unwrap_or(whole), decimals].concat();
    if digits.len() > MOST_DIGITS || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let power = i32::from(exponent.parse::<i8>().ok()?) - decimals.len() as i32;
    let size = Fraction::from(digits.parse::<BigInt>().ok()?)
        * Fraction::from(BigInt::from(10)).pow(power);
    Some(if whole.starts_with('-') { -size } else { size })
}

/// What the first player wins from the second when he picks a row and the other a column.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Matrix {
    names: [Vec<String>; 2],
    payoffs: Vec<Vec<Fraction>>,
}

impl Matrix {
    /// `names` are those of the rows and of the columns. They are made fit for notation.
    ///
    /// # Errors
    /// If the table is empty or does not match its names, or a side has a name twice.
    pub fn new(names: [Vec<String>; 2], payoffs: Vec<Vec<Fraction>>) -> Result<Self> {
        let is_odd = |c: char| c.is_whitespace() || c.is_control() || c == '=';
        let names = names.map(|side| side.iter().map(|name| name.replace(is_odd, "_")).collect());
        let [rows, columns]: &[Vec<String>; 2] = &names;
        let fits = payoffs.len() == rows.len() && payoffs.iter().all(|r| r.len() == columns.len());
        if !fits || names.iter().any(|side| side.is_empty() || side.contains(&String::new())) {
            bail!("a table needs a named row and column, and every payoff");
        }
        for side in &names {
            let is_repeat = |&(place, name): &(usize, &String)| side[..place].contains(name);
            if let Some((_, name)) = side.iter().enumerate().find(is_repeat) {
                bail!("two moves are named {}", quoted(name));
            }
        }
        Ok(Self { names, payoffs })
    }

    /// The names of a player's moves.
    pub fn moves(&self, player: Player) -> &[String] {
        &self.names[player.index()]
    }

    /// What `player` wins by his move `own` against the move `other`.
    pub fn payoff(&self, player: Player, own: usize, other: usize) -> Fraction {
        match player {
            Player::First => self.payoffs[own][other].clone(),
            Player::Second => -&self.payoffs[other][own],
        }
    }

    /// Reads a move by its name, or else by its number from 1.
    ///
    /// # Errors
    /// If the player has no such move.
    pub fn parse_move(&self, player: Player, text: &str) -> Result<usize> {
        let names = self.moves(player);
        let by_number = || text.parse::<usize>().ok()?.checked_sub(1).filter(|&n| n < names.len());
        (names.iter().position(|name| name == text))
            .or_else(|| names.iter().position(|name| name.eq_ignore_ascii_case(text)))
            .or_else(by_number)
            .ok_or_else(|| parlour_rules::unknown_name("move", text, names.iter().map(|n| &**n)))
    }

    /// Reads a mixed strategy: one move, or a probability for each move, such as `3/8-5/8`.
    ///
    /// # Errors
    /// If it is neither, or the probabilities do not add up to 1.
    pub fn parse_mix(&self, player: Player, text: &str) -> Result<Vec<Fraction>> {
        let (text, count) = (text.trim(), self.moves(player).len());
        let parts: Vec<_> = text.split(['-', ',', ';', ' ']).filter(|p| !p.is_empty()).collect();
        match self.parse_move(player, text) {
            Ok(only) => {
                return Ok((0..count)
                    .map(|own| BigInt::from(u8::from(own == only)).into())
                    .collect());
            }
            Err(error) if parts.len() < 2 && parse_fraction(text).is_err() => return Err(error),
            Err(_) => {}
        }
        if text.starts_with('-') || ["--", ",-", ";-", " -"].iter().any(|sign| text.contains(sign))
        {
            bail!("a probability cannot be negative");
        }
        let mix = parts.into_iter().map(parse_fraction).collect::<Result<Vec<_>>>()?;
        self.check_mix(player, &mix).map(|()| mix)
    }

    /// Passes if `mix` gives each of the player's moves a probability.
    ///
    /// # Errors
    /// If it does not, or they do not add up to 1.
    pub fn check_mix(&self, player: Player, mix: &[Fraction]) -> Result<()> {
        let (count, sum) = (self.moves(player).len(), mix.iter().sum::<Fraction>());
        if mix.len() != count {
            Err(Error::input(format_args!(
                "expected a probability for each of the {player} player's {count} moves, not {}",
                mix.len()
            )))
        } else if mix.iter().any(Signed::is_negative) {
            Err(Error::input("a probability cannot be negative"))
        } else if !sum.is_one() {
            Err(Error::input(format_args!("the probabilities add up to {sum}, not 1")))
        } else {
            Ok(())
        }
    }

    /// What `player` wins on average by `mix` against the move `other`.
    pub fn mean_payoff(&self, player: Player, mix: &[Fraction], other: usize) -> Fraction {
        let used = mix.iter().enumerate().filter(|(_, share)| !share.is_zero());
        used.map(|(own, share)| self.payoff(player, own, other) * share).sum()
    }

    /// The least that `player` wins on average by `mix`, and the reply that holds him to it.
    pub fn guarantee(&self, player: Player, mix: &[Fraction]) -> (Fraction, usize) {
        let replies = 0..self.moves(!player).len();
        replies.map(|other| (self.mean_payoff(player, mix, other), other)).min().unwrap_or_default()
    }
}
