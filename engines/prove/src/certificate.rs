//! From a question about a position to a checked certificate.

use parlour_check::{
    Checked, EmptyBoard, HeapGame, Rules, SproutsStart, Task, has_misere_grundy_values, with_rules,
};
use parlour_files::binary::{Fact, Header, Purpose};
use parlour_rules::{
    AnyGame, AnyOracle, Error, Knowledge, Limits, Player, Position, Result, Score, Value, bail_if,
    if_decided,
};

use crate::heap_values::HeapValues;
use crate::prover::{Prover, check_size};
use crate::theory::add_extreme_games;
use crate::{Certifier, bounds, lengths, nimbers, table};

/// Nim with more classes than this is left to Bouton's theorem.
const MOST_SEARCHED_NIM: f64 = 2_000.0;
/// The same for a misere quotient, for the theorems of Hex, and for the lengths of Sprouts.
const MOST_SEARCHED_MISERE: f64 = 20_000.0;
const MOST_SEARCHED_CELLS: u128 = 49;
const MOST_SEARCHED_SPOTS: u64 = 5;
/// Once its proof is this large, a ranked game's whole table is the cheaper certificate. The proof of
/// a draw that can go on for ever is either small or much of the table, so it is given up early.
const MOST_BYTES_FOR_A_DRAW: u64 = 16 << 20;
const MOST_BYTES_FOR_A_WIN: u64 = 1 << 30;
const PROOF_BYTES_AN_INDEX: u64 = 8;
/// A claim is held several times over, as text and as a position.
const BYTES_PER_CLAIM_BYTE: f64 = 10.0;
const BYTES_PER_MOVE: usize = 100;
const MOST_BYTES_FOR_CLAIMS: u64 = 2 << 30;

/// What a certificate is to settle about a position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Question {
    /// Win, draw or loss.
    pub value: bool,
    /// The value with its exact distance.
    pub distance: bool,
    /// The value, and whether a win takes at most this many plies.
    pub within: Option<u64>,
    /// Whether this player gets at least a draw, which takes half the proof of a draw.
    pub never_loses: Option<Player>,
    /// Whether a value may rest on a theorem about Hex, and on no move.
    pub allows_theorem: bool,
    /// The Grundy value, in either convention.
    pub nimber: bool,
    /// The value with its margin on points.
    pub margin: bool,
    /// The value after every move.
    pub every_move: bool,
    /// The shortest and the longest way to finish.
    pub lengths: bool,
}

impl Certifier<'_> {
    /// Answers `question`, writes the certificate, and has the checker read it back. `oracles`
    /// is asked for whichever are needed. The claims of the result are the answer: the first is about
    /// `root`, and the others about its children, in the order of its moves.
    ///
    /// # Errors
    /// `Undecided` if the limits run out; `Failed` if the checker refuses the proof.
    pub fn certify(
        &mut self,
        root: &Position,
        question: Question,
        oracles: &dyn Fn(Knowledge) -> Result<AnyOracle>,
    ) -> Result<Checked> {
        let (game, limits) = (self.game, self.limits);
        let position = root.text();
        let mut header =
            Header::new(Purpose::Certificate, game.spec(), vec![Fact::about(root.text())]);
        let is_only_value = !(question.needs_distance() || question.every_move || question.lengths);
        let board =
            EmptyBoard::of(game, &position).filter(|_| question.allows_theorem && is_only_value);
        if let Some(board) = board.filter(|board| board.cells() > MOST_SEARCHED_CELLS) {
            (header.theorem, header.claims[0]) = (true, Fact { position, ..board.fact() });
            return self.check_facts(header, Vec::new(), None);
        }
        let (theory, heap_values) = heap_theory(game, root, question, limits)?.unzip();
        let knowledge = match &theory {
            _ if question.margin => Knowledge::Margin,
            _ if question.needs_distance() => Knowledge::Distance,
            Some(HeapGame { code: Some(_), misere: true, .. }) => Knowledge::MisereQuotient,
            Some(HeapGame { code: Some(_), .. }) => Knowledge::Nimber,
            _ => Knowledge::Value,
        };
        let values = question.needs_values().then(|| oracles(knowledge)).transpose()?;
        if let Some(oracle) = &values {
            let has_distances = theory.as_ref().is_none_or(|theory| theory.code.is_none());
            header.claims[0] = claim_about(root, oracle, question, has_distances)?;
            let children = question.every_move.then(|| children_within(root, limits));
            for child in children.transpose()?.unwrap_or_default() {
                limits.check()?;
                header.claims.push(claim_about(
                    &child,
                    oracle,
                    Question::default(),
                    has_distances,
                )?);
            }
        }
        let mut nimbers = None;
        if question.nimber {
            header.claims[0].nimber = match &theory {
                Some(nim @ HeapGame { code: None, .. }) => {
                    Some(nim.nim_value(&nim.heaps(&position)?))
                }
                _ => {
                    let is_misere = has_misere_grundy_values(game);
                    let knowledge =
                        if is_misere { Knowledge::MisereGrundy } else { Knowledge::Nimber };
                    nimbers.insert(oracles(knowledge)?).evaluate(root)?.nimber
                }
            };
        }
        let start = SproutsStart::of(game, &position).filter(|_| question.lengths);
        if let Some(start) = start.filter(|start| start.spots > MOST_SEARCHED_SPOTS) {
            add_extreme_games(&mut header, start);
        }

        let [values, nimbers] =
            [&values, &nimbers].map(|oracle| oracle.as_ref().filter(|_| theory.is_none()));
        let lengths = (question.lengths && !header.theorem).then_some(root);
        (header.every_move, header.heap_theory) = (question.every_move, theory.is_some());
        self.unchecked = Some(header.clone());
        let only_values = values.filter(|_| nimbers.is_none() && lengths.is_none());
        if let Some(oracle) = only_values {
            let claimed = header.claims.iter().map(|claim| game.parse_position(&claim.position));
            if let Some(derivation) =
                oracle.derivation(&claimed.collect::<Result<Vec<_>>>()?, limits)?
            {
                return self.check_derivation(header, derivation);
            }
        }

        let by_table = |header, oracle| {
            self.check_file(|path| {
                table::write_all(header, game, oracle, root, path, limits).map(drop)
            })
        };
        // A margin is proved by the exact gain of all that can follow.
        if let Some(oracle) = values.filter(|_| header.claims[0].margin.is_some()) {
            let mixed = || Error::input("the lengths of a game need a claim apart from its margin");
            return by_table(header, only_values.map(|_| oracle).ok_or_else(mixed)?);
        }
        let is_drawn = header
            .claims
            .iter()
            .any(|claim| [claim.lower, claim.upper].contains(&Some(Score::DRAW)));
        let table = only_values
            .and_then(|oracle| Some((oracle, table_cost(game, root, oracle, is_drawn)?)));
        let gathering = &limits
            .clone()
            .with_memory(limits.memory().min(table.map_or(u64::MAX, |(_, most)| most)));
        let claims = &mut header.claims;
        let collect = CollectFacts { game, values, nimbers, lengths, claims, limits: gathering };
        let facts = match (with_rules(game, true, collect), table) {
            (Err(error), Some((oracle, _)))
                if error.lacks_memory() && gathering.memory() < limits.memory() =>
            {
                return by_table(header, oracle);
            }
            (facts, _) => facts?,
        };
        self.check_facts(header, facts, heap_values.flatten().as_ref())
    }
}

impl Question {
    fn needs_distance(self) -> bool {
        self.distance || self.within.is_some()
    }

    fn needs_values(self) -> bool {
        self.value
            || self.needs_distance()
            || self.margin
            || self.every_move
            || self.never_loses.is_some()
    }
}

/// The heap game whose theory is to answer `question`, if one is, and the values that the theory needs.
fn heap_theory(
    game: &AnyGame,
    root: &Position,
    question: Question,
    limits: &Limits,
) -> Result<Option<(HeapGame, Option<HeapValues>)>> {
    let Some(heaps) = HeapGame::of(game) else { return Ok(None) };
    let largest = heaps.heaps(&root.text())?.into_iter().max().unwrap_or(0);
    let exceeds = |most| root.class_count_estimate().is_some_and(|classes| classes > most);
    let covering = || HeapValues::covering(&heaps, largest, limits);
    let values = match heaps {
        HeapGame { code: None, .. } => exceeds(MOST_SEARCHED_NIM).then_some(None),
        _ if question.needs_distance() => None,
        HeapGame { misere: false, .. } => Some(covering()?),
        _ if question.nimber || !question.needs_values() || !exceeds(MOST_SEARCHED_MISERE) => None,
        // Where there is no quotient, a table may still fit, and gets half of the time.
        _ => {
            let share = limits
                .time_left()
                .into_iter()
                .fold(limits.clone(), |all, left| all.with_time(left / 2));
            if_decided(HeapValues::covering(&heaps, largest, &share))?
        }
    };
    Ok(values.map(|values| (heaps, values)))
}

/// The size of a proof past which the ranked table of `root` is cheaper, if `oracle` has that table.
fn table_cost(game: &AnyGame, root: &Position, oracle: &AnyOracle, is_drawn: bool) -> Option<u64> {
    let ranking = game.ranking()?;
    oracle.probe(root).ok()??.gain()?;
    let indices = ranking.slices_for(root)?.into_iter().map(|slice| ranking.lengths()[slice]);
    let bytes = indices.fold(0, u64::saturating_add).saturating_mul(PROOF_BYTES_AN_INDEX);
    Some(if is_drawn {
        MOST_BYTES_FOR_A_DRAW
    } else {
        bytes.clamp(MOST_BYTES_FOR_A_DRAW, MOST_BYTES_FOR_A_WIN)
    })
}

/// The children, if a claim about each fits both the limits and a file's directory.
fn children_within(root: &Position, limits: &Limits) -> Result<Vec<Position>> {
    root.check_room_for_moves(BYTES_PER_MOVE, limits)?;
    let moves = root.moves()?.len();
    let bytes = moves as f64 * (root.text().len() + 40) as f64 * BYTES_PER_CLAIM_BYTE;
    let limits = limits.clone().with_memory(limits.memory().min(MOST_BYTES_FOR_CLAIMS));
    limits.check_memory(bytes, format_args!("claims about {moves} moves need"))?;
    root.children()
}

/// No more than `question` needs of the score: else only the bounds that settle the value.
fn claim_about(
    position: &Position,
    oracle: &AnyOracle,
    question: Question,
    has_distances: bool,
) -> Result<Fact> {
    let evaluation = oracle.evaluate(position)?;
    if evaluation.margin.is_some() {
        return Ok(Fact { margin: evaluation.margin, ..Fact::about(position.text()) });
    }
    let score = Score::new(evaluation.value, evaluation.plies.filter(|_| has_distances));
    let is_exact =
        question.distance || question.within.is_some_and(|most| score.plies() > Some(most));
    let defender = question.never_loses.filter(|_| !question.value && !question.needs_distance());
    let mut claim = Fact::about(position.text()).with_score(score);
    match (score.value(), defender.map(|player| player == position.turn())) {
        _ if is_exact => {}
        (Value::Win, _) | (Value::Draw, Some(true)) => claim.upper = None,
        (Value::Loss, _) | (Value::Draw, Some(false)) => claim.lower = None,
        (Value::Draw, None) => {}
    }
    Ok(claim)
}

struct CollectFacts<'a> {
    game: &'a AnyGame,
    values: Option<&'a AnyOracle>,
    nimbers: Option<&'a AnyOracle>,
    lengths: Option<&'a Position>,
    claims: &'a mut [Fact],
    limits: &'a Limits,
}

impl Task for CollectFacts<'_> {
    type Output = Vec<Fact>;

    fn run<R: Rules>(self, rules: &R) -> Result<Vec<Fact>> {
        let Self { game, claims, limits, .. } = self;
        let mut facts = Vec::new();
        if let Some(oracle) = self.values {
            let prover = Prover { rules, game, oracle, limits };
            let searched = nimbers::from_search(game, oracle, claims, Knowledge::Value)?;
            facts.extend(searched.map_or_else(|| bounds::prove(&prover, claims), Ok)?);
        }
        if let Some(oracle) = self.nimbers {
            let prover = Prover { rules, game, oracle, limits };
            let searched = nimbers::from_search(game, oracle, &claims[..1], Knowledge::Nimber)?;
            facts
                .extend(searched.map_or_else(|| nimbers::prove(&prover, &claims[0].position), Ok)?);
        }
        if let Some(root) = self.lengths {
            check_lengths_are_in_reach(game, root, limits)?;
            let (found, proof) = lengths::prove(rules, &claims[0].position, limits)?;
            claims[0].lengths = Some(found);
            facts.extend(proof);
        }
        Ok(facts)
    }
}

fn check_lengths_are_in_reach(game: &AnyGame, root: &Position, limits: &Limits) -> Result<()> {
    bail_if!(game.can_repeat(), "this game can go on for ever, so it has no longest game");
    let parts = root.summands().unwrap_or_else(|| vec![root.clone()]);
    let classes = parts.iter().filter_map(Position::class_count_estimate).fold(0.0, f64::max);
    check_size(classes as usize, limits)
}
