//! The game, and its engine.

use parlour_files::whole_number;
use parlour_puzzle_rules::{HiddenEngine, HiddenGame};
use parlour_rules::drawing::{Mark, Tone};
use parlour_rules::{Outcome, Player, Result, Rng, Status, Turn, bail, bail_if};

use super::rules::{ALL, Cells, Family, RULES, SIDE};
use crate::sheet::Sheet;

const SHEET: Sheet = Sheet { size: SIDE as usize };
const CELLS: usize = SHEET.size * SHEET.size;
pub(super) const LETTERS: usize = 10;
/// The game is drawn after so many.
const ROUNDS: usize = 200;
const DRAW: &str = "draw:";

pub(super) struct Eleusis(pub(super) Family);

/// The cells that were asked for. Both players hear all the replies.
#[derive(Clone, Default)]
pub(super) struct Asked {
    /// Whether the rule is drawn. Each player hides a number, and their sum picks it, so neither knows it.
    has_rule: bool,
    replies: Vec<(usize, bool)>,
    accepted: Vec<usize>,
    written: Cells,
}

#[derive(Clone, Default)]
pub(super) struct State {
    numbers: Vec<usize>,
    asked: Asked,
}

impl Asked {
    pub(super) fn add(&mut self, cell: usize, is_allowed: bool) {
        self.replies.push((cell, is_allowed));
        self.accepted.extend(is_allowed.then_some(cell));
        self.written |= Cells::from(is_allowed) << cell;
    }

    fn empty_cells(&self) -> Vec<usize> {
        (0..CELLS).filter(|cell| self.written >> cell & 1 == 0).collect()
    }

    fn letters_left(&self, player: Player) -> usize {
        LETTERS - self.replies.iter().skip(player.index()).step_by(2).filter(|own| own.1).count()
    }
}

impl State {
    fn rule(&self) -> usize {
        self.numbers.iter().sum::<usize>() % RULES
    }
}

impl Eleusis {
    fn allowed(&self, rule: usize, asked: &Asked) -> Cells {
        self.0.allowed(rule, &asked.accepted, ALL & !asked.written)
    }

    pub(super) fn allows(&self, rule: usize, asked: &Asked, cell: usize) -> bool {
        self.allowed(rule, asked) >> cell & 1 == 1
    }

    /// The cell that most of `rules` allow. Of several it is the nearest to the middle, and then the first.
    pub(super) fn likeliest_cell(&self, rules: &[usize], asked: &Asked) -> usize {
        let mut votes = [0; CELLS];
        for mut cells in rules.iter().map(|&rule| self.allowed(rule, asked)) {
            while cells != 0 {
                votes[cells.trailing_zeros() as usize] += 1;
                cells &= cells - 1;
            }
        }
        let off_middle = |line: usize| (2 * line).abs_diff(SHEET.size - 1).pow(2);
        let rank = |&cell: &usize| {
            (-votes[cell], off_middle(cell / SHEET.size) + off_middle(cell % SHEET.size))
        };
        asked.empty_cells().into_iter().min_by_key(rank).unwrap_or_default()
    }
}

impl HiddenGame for Eleusis {
    type State = State;
    type View = Asked;
    /// A number for the draw, and then a cell.
    type Move = usize;

    fn start(&self) -> State {
        State::default()
    }

    fn status(&self, State { numbers, asked }: &State) -> Status {
        match Player::BOTH.into_iter().find(|&player| asked.letters_left(player) == 0) {
            Some(winner) => Status::Over(Outcome::win(winner)),
            None if asked.replies.len() == 2 * ROUNDS => Status::Over(Outcome::DRAW),
            None => Status::ToMove(Player::BOTH[(numbers.len() + asked.replies.len()) % 2]),
        }
    }

    fn view<'a>(&self, state: &'a State, _: Player) -> &'a Asked {
        &state.asked
    }

    fn random_move(&self, asked: &Asked, rng: &mut Rng) -> usize {
        let empty = asked.empty_cells();
        if asked.has_rule { empty[rng.below(empty.len())] } else { rng.below(RULES) }
    }

    fn play(&self, state: &mut State, &chosen: &usize) {
        if state.asked.has_rule {
            state.asked.add(chosen, self.allows(state.rule(), &state.asked, chosen));
        } else {
            state.numbers.push(chosen);
            state.asked.has_rule = state.numbers.len() == 2;
        }
    }

    fn parse_move(&self, asked: &Asked, text: &str) -> Result<usize> {
        if !asked.has_rule {
            let Some(number) = text.strip_prefix(DRAW) else {
                bail!("expected {DRAW} and a number")
            };
            return Ok(whole_number(number, 0..=RULES as u64 - 1)? as usize);
        }
        let cell = SHEET.parse_cell(text)?;
        bail_if!(asked.accepted.contains(&cell), "that cell is not empty");
        Ok(cell)
    }

    fn move_text(&self, asked: &Asked, &chosen: &usize) -> String {
        if asked.has_rule { SHEET.cell_text(chosen) } else { format!("{DRAW}{chosen}") }
    }

    fn reply_text(&self, state: &State, &cell: &usize) -> Option<String> {
        let reply = || if self.allows(state.rule(), &state.asked, cell) { "yes" } else { "no" };
        state.asked.has_rule.then(|| reply().into())
    }

    fn marks(&self, state: &State) -> Vec<Mark> {
        let (asked, middle) = (&state.asked, |cell| SHEET.in_cell(0, cell, 0.5));
        let rule = if asked.has_rule { Family::name(state.rule()) } else { "not yet drawn".into() };
        let [first, second] = Player::BOTH.map(|player| asked.letters_left(player));
        let caption = vec![
            format!("the rule: {rule}"),
            format!("letters left: first {first}, second {second}"),
        ];
        let (mut marks, mut written) = (SHEET.marks(0, caption), 0);
        let since = asked.replies.iter().rposition(|own| own.1).unwrap_or(0);
        for (number, &(cell, is_allowed)) in asked.replies.iter().enumerate() {
            let (player, is_latest) = (Player::BOTH[number % 2], number + 1 == asked.replies.len());
            let tone = if is_latest { Tone::Accent } else { Tone::Muted };
            if is_allowed {
                written += 1;
                marks.push(
                    Mark::disc(middle(cell), 0.26).filled(Tone::Piece(player)).stroked(tone, 0.03),
                );
                let ink = [Tone::Paper, Tone::Ink][player.index()];
                marks.push(Mark::text(middle(cell), 0.28, written.to_string(), ink));
            } else if number > since {
                marks.push(Mark::text(middle(cell), 0.4, "×".into(), tone));
            }
        }
        marks
    }
}

#[derive(Clone)]
pub(super) struct Consistent;

impl HiddenEngine<Eleusis> for Consistent {
    fn choose(&mut self, game: &Eleusis, asked: &Asked, turn: &mut Turn<'_>) -> Result<usize> {
        if !asked.has_rule {
            return Ok(game.random_move(asked, turn.rng));
        }
        let (mut rules, mut before) = (Vec::from_iter(0..RULES), Asked::default());
        for &(cell, is_allowed) in &asked.replies {
            rules.retain(|&rule| game.allows(rule, &before, cell) == is_allowed);
            before.add(cell, is_allowed);
        }
        Ok(game.likeliest_cell(&rules, asked))
    }
}
