//! Choosing the positions of a table.

use parlour_rules::{
    Evaluation, Game, KeyIndex, Limits, Oracle, Player, Rank, Ranked, Result, Value, evaluate_move,
    list_moves, slices_from,
};

use super::TableOptions;

const MOST_WALKED_POSITIONS: usize = 1 << 31;

/// Visits every legal position of a game, or with `true` one of each class, until the visitor
/// returns false.
pub type Enumerate<G> =
    fn(&G, bool, &mut dyn FnMut(&<G as Game>::State) -> Result<bool>) -> Result<()>;

/// The [`Enumerate`] of a ranked game: the start, and then from its slice down, which is the order of
/// play.
///
/// # Errors
/// If `visit` fails.
pub fn enumerate_ranked<G: Ranked>(
    game: &G,
    one_of_each_class: bool,
    visit: &mut dyn FnMut(&G::State) -> Result<bool>,
) -> Result<()> {
    let (mut states, lengths, start) = (Vec::new(), game.slice_lengths(), game.start());
    let (start_rank, start_text) = (game.rank(&start), game.position_text(&start));
    if !visit(&start)? {
        return Ok(());
    }
    for slice in slices_from(start_rank.slice, &|slice| game.next_slices(slice)).into_iter().rev() {
        for rank in (0..lengths[slice]).map(|index| Rank { slice, index }) {
            let Some(state) = game.unrank(rank) else { continue };
            states.clear();
            if one_of_each_class {
                states.push(state);
            } else {
                game.expand(&state, &mut states);
            }
            if rank == start_rank {
                states
                    .retain(|state| !one_of_each_class && game.position_text(state) != start_text);
            }
            for state in &states {
                if !visit(state)? {
                    return Ok(());
                }
            }
        }
    }
    Ok(())
}

type Visitor<'a, G> =
    dyn FnMut(&<G as Game>::State, Option<&<G as Game>::Move>) -> Result<bool> + 'a;

pub(super) enum Selection<G: Game> {
    All { enumerate: Enumerate<G>, symmetry: bool, count: u64 },
    Walked(Box<Walk<G>>),
}

impl<G: Game> Selection<G> {
    pub(super) fn all(
        game: &G,
        enumerate: Enumerate<G>,
        symmetry: bool,
        limits: &Limits,
    ) -> Result<Self> {
        let mut count = 0;
        enumerate(game, symmetry, &mut |_| {
            count += 1;
            if count % 4096 == 0 {
                limits.check()?;
            }
            Ok(true)
        })?;
        Ok(Self::All { enumerate, symmetry, count })
    }

    /// A strategy lists the opponent's positions only `with_replies`.
    pub(super) fn count(&self, with_replies: bool) -> u64 {
        match self {
            Self::All { count, .. } => *count,
            Self::Walked(walk) if walk.options.strategy && !with_replies => {
                walk.strategy_moves.iter().flatten().count() as u64
            }
            Self::Walked(walk) => walk.texts.len() as u64,
        }
    }

    /// Visits each position, with its move if a strategy fixes one, until the visitor returns false.
    pub(super) fn for_each(
        &self,
        game: &G,
        with_replies: bool,
        visit: &mut Visitor<'_, G>,
    ) -> Result<()> {
        let walk = match self {
            Self::All { enumerate, symmetry, .. } => {
                return enumerate(game, *symmetry, &mut |state| visit(state, None));
            }
            Self::Walked(walk) => walk,
        };
        for (number, text) in walk.texts.iter().enumerate() {
            let strategy_move = walk.strategy_moves.get(number).and_then(Option::as_ref);
            let is_listed = with_replies || !walk.options.strategy || strategy_move.is_some();
            if is_listed && !visit(&game.parse_position(text)?, strategy_move)? {
                break;
            }
        }
        Ok(())
    }
}

/// The positions met on a breadth-first walk. They are kept as text and read back before use, so
/// that a row's moves fit its position as a reader will parse it.
pub(super) struct Walk<G: Game> {
    options: TableOptions,
    seen: KeyIndex,
    texts: Vec<Box<str>>,
    text_bytes: usize,
    /// For a strategy, whether the strategist is to move in each position.
    is_strategists: Vec<bool>,
    strategy_moves: Vec<Option<G::Move>>,
}

impl<G: Game> Walk<G> {
    pub(super) fn from_root(
        game: &G,
        oracle: &dyn Oracle<G>,
        root: &G::State,
        options: TableOptions,
        limits: &Limits,
    ) -> Result<Self> {
        let mut walk = Self {
            options,
            seen: KeyIndex::default(),
            texts: Vec::new(),
            text_bytes: 0,
            is_strategists: Vec::new(),
            strategy_moves: Vec::new(),
        };
        if let (None, false, Some(classes)) =
            (options.depth, options.strategy, game.class_count_estimate(root))
        {
            limits.check_memory(
                classes * 64.0,
                format_args!("a table of some {classes:.1e} positions needs"),
            )?;
        }
        walk.add(game, root, oracle.evaluate(root)?.value != Value::Loss);
        let (mut depth, mut next) = (0, 0);
        while next < walk.texts.len() {
            let is_last = options.depth == Some(depth);
            for number in std::mem::replace(&mut next, walk.texts.len())..next {
                walk.check_size(limits)?;
                walk.visit(game, oracle, number, is_last)?;
            }
            depth += 1;
        }
        Ok(walk)
    }

    fn visit(
        &mut self,
        game: &G,
        oracle: &dyn Oracle<G>,
        number: usize,
        is_last: bool,
    ) -> Result<()> {
        let state = game.parse_position(&self.texts[number])?;
        let is_strategists = self.is_strategists[number];
        let mut moves = Vec::new();
        if self.options.strategy && is_strategists {
            moves.extend(self.strategy_move(game, oracle, (number, &state))?);
            self.strategy_moves.resize(number, None);
            self.strategy_moves.push(moves.first().cloned());
        } else if !is_last {
            list_moves(game, &state, &mut moves)?;
        }
        let strategist: Player =
            if is_strategists { game.turn(&state) } else { !game.turn(&state) };
        for listed in moves.iter().filter(|_| !is_last) {
            let child = game.child(&state, listed);
            self.add(game, &child, game.turn(&child) == strategist);
        }
        Ok(())
    }

    /// A best move, so that a win always gets nearer. To keep the strategy small it prefers a
    /// position already in it, then the fewest replies.
    fn strategy_move(
        &self,
        game: &G,
        oracle: &dyn Oracle<G>,
        (number, state): (usize, &G::State),
    ) -> Result<Option<G::Move>> {
        let evaluation: Evaluation = oracle.evaluate(state)?;
        let (mut moves, mut replies) = (Vec::new(), Vec::new());
        list_moves(game, state, &mut moves)?;
        let mut best: Option<(usize, G::Move)> = None;
        for listed in moves {
            if evaluate_move(game, oracle, state, &listed)?.keeps(&evaluation) {
                let child = game.child(state, &listed);
                list_moves(game, &child, &mut replies)?;
                let cost = if self.number_of(game, (number, state), &child).is_some() {
                    0
                } else {
                    replies.len()
                };
                if best.as_ref().is_none_or(|(least, _)| cost < *least) {
                    best = Some((cost, listed));
                }
            }
        }
        Ok(best.map(|(_, chosen)| chosen))
    }

    /// A strategy may meet one class with either side to move, and needs a move only for its own.
    fn key_of(&self, game: &G, state: &G::State, is_strategists: bool) -> Vec<u8> {
        let mut key = vec![u8::from(self.options.strategy && is_strategists)];
        match self.options.symmetry {
            true => game.write_class(state, &mut key),
            false => key.extend(game.position_text(state).bytes()),
        }
        key
    }

    /// The number of the `child` of `state`, which has the number `parent`.
    pub(super) fn number_of(
        &self,
        game: &G,
        (parent, state): (usize, &G::State),
        child: &G::State,
    ) -> Option<u32> {
        let is_strategists = self.is_strategists[parent] == (game.turn(child) == game.turn(state));
        self.seen.find(&self.key_of(game, child, is_strategists))
    }

    fn add(&mut self, game: &G, state: &G::State, is_strategists: bool) {
        if self.seen.insert(&self.key_of(game, state, is_strategists)).1 {
            let text = game.position_text(state);
            self.text_bytes += text.len();
            self.texts.push(text.into());
            self.is_strategists.push(is_strategists);
        }
    }

    fn check_size(&self, limits: &Limits) -> Result<()> {
        const OVERHEAD_PER_TEXT: usize = 48;
        let count = self.texts.len();
        let bytes = self.seen.memory() + self.text_bytes + count * OVERHEAD_PER_TEXT;
        let bytes = if count > MOST_WALKED_POSITIONS { f64::MAX } else { bytes as f64 };
        limits.check()?;
        limits.check_memory(bytes, format_args!("the table's first {count} positions need"))
    }
}
