//! A winning strategy that a person can follow. As in the solver's proofs, each part of it has a carrier, the cells
//! that it needs. So one response serves for every move outside that, and a part serves wherever its carrier is free.

mod bridges;

use bridges::{Graph, MOST_CELLS, Nodes, cells_of};
use parlour_games_common::bit_sets::members;
use parlour_games_common::bitboard::Cells;
use parlour_rules::{
    Continuation, Error, Limits, Player, Response, Result, StrategyTree, Value, bail_if,
    sort_by_key,
};

use crate::game::{Hex, State};
use crate::solver::WinningCells;

/// Nobody would read a larger tree.
const MOST_NODES: usize = 5_000;

/// What wins with the opponent to move, wherever we have the `stones` and the `carrier` is empty.
#[derive(Clone)]
struct Part {
    stones: Nodes,
    carrier: Nodes,
    then: Continuation,
}

struct Builder<'a> {
    hex: &'a Hex,
    root: &'a State,
    /// The winner's.
    colour: Player,
    graph: Graph,
    solver: WinningCells,
    /// For each of the `nodes`.
    parts: Vec<Part>,
    nodes: Vec<Vec<Response>>,
}

/// The tree of the winner of `root`, which is unfinished.
pub(crate) fn tree(hex: &Hex, root: &State, limits: &Limits) -> Result<StrategyTree> {
    let grid = hex.board.grid;
    bail_if!(
        grid.cells() > MOST_CELLS,
        "a strategy's tree is for boards of at most {MOST_CELLS} cells"
    );
    bail_if!(
        hex.swap_is_open(root),
        "a strategy's tree begins once the swap has been taken or refused; give those --moves"
    );
    let mut solver = WinningCells::new(hex, limits);
    let mover_wins = solver.find(root)?.is_some();
    let colour = if mover_wins { root.colour_to_move } else { !root.colour_to_move };
    let nodes_of = |cells: Cells| {
        (0..grid.cells()).filter(|&cell| cells.contains(cell)).map(|cell| 1 << cell).sum()
    };
    let (own, empty) =
        (nodes_of(root.stones[colour.index()]), nodes_of(hex.board.empty(&root.stones)));
    let graph = Graph::new(grid, colour);
    let mut builder =
        Builder { hex, root, colour, graph, solver, parts: Vec::new(), nodes: Vec::new() };
    let opening = match mover_wins {
        true => builder.respond(own, empty)?.0,
        false => {
            Response { after: Vec::new(), play: Vec::new(), then: builder.part(own, empty)?.then }
        }
    };
    Ok(StrategyTree { opening, nodes: builder.nodes })
}

impl Builder<'_> {
    /// A part that needs no new node: a chain, or else the known part with the smallest carrier.
    fn ready_part(&self, own: Nodes, empty: Nodes) -> Option<Part> {
        let Some(chain) = self.graph.chain(own, empty) else {
            let holds = |part: &&Part| part.stones & !own == 0 && part.carrier & !empty == 0;
            return self
                .parts
                .iter()
                .filter(holds)
                .min_by_key(|part| part.carrier.count_ones())
                .cloned();
        };
        let names =
            chain.pairs.iter().map(|pair| pair.map(|cell| self.hex.board.grid.cell_text(cell)));
        let then = if chain.pairs.is_empty() {
            Continuation::Over(Value::Win)
        } else {
            Continuation::Pairs(names.collect())
        };
        let carrier = cells_of(&chain.pairs);
        Some(Part { stones: chain.stones, carrier, then })
    }

    /// For a position in which the opponent is to move, and has lost. All the other cells count as his.
    fn part(&mut self, own: Nodes, empty: Nodes) -> Result<Part> {
        if let Some(part) = self.ready_part(own, empty) {
            return Ok(part);
        }
        // What we would play if he passed, and then the moves that would spoil that.
        let (otherwise, mut whole) = self.respond(own, empty)?;
        let (mut mustplay, mut responses) = (whole.carrier, Vec::new());
        while mustplay != 0 {
            // The move that sets us back most is answered first, since that answer may do for others too.
            let setback = |&cell: &usize| self.graph.stones_needed(own, empty & !(1 << cell));
            let cell = members(mustplay).max_by_key(setback).unwrap_or(0);
            let (response, part) = self.respond(own, empty & !(1 << cell))?;
            let after =
                members(mustplay & !part.carrier).map(|cell| self.hex.board.grid.cell_text(cell));
            responses.push(Response { after: after.collect(), ..response });
            mustplay &= part.carrier;
            (whole.stones, whole.carrier) =
                (whole.stones | part.stones, whole.carrier | part.carrier);
        }
        bail_if!(
            self.nodes.len() == MOST_NODES,
            Error::undecided(format_args!(
                "the strategy has over {MOST_NODES} parts; give --moves for a later position"
            ))
        );
        whole.then = Continuation::Node(self.nodes.len());
        responses.push(otherwise);
        self.nodes.push(responses);
        self.parts.push(whole.clone());
        Ok(whole)
    }

    /// Our move in a won position, and all that it needs.
    fn respond(&mut self, own: Nodes, empty: Nodes) -> Result<(Response, Part)> {
        let after = |cell: usize| (own | 1 << cell, empty & !(1 << cell));
        let ready = members(empty)
            .filter_map(|cell| Some((cell, self.ready_part(after(cell).0, after(cell).1)?)));
        let (cell, part) = match ready.min_by_key(|(_, part)| part.carrier.count_ones()) {
            Some(found) => found,
            None => {
                let cell = self.nearest_win(own, empty)?;
                (cell, self.part(after(cell).0, after(cell).1)?)
            }
        };
        let play = vec![self.hex.board.grid.cell_text(cell)];
        let response = Response { after: Vec::new(), play, then: part.then.clone() };
        Ok((
            response,
            Part { stones: part.stones & !(1 << cell), carrier: part.carrier | 1 << cell, ..part },
        ))
    }

    /// Of the winning moves, one that comes nearest to a chain; and of those, one that the opponent can set back least.
    fn nearest_win(&mut self, own: Nodes, empty: Nodes) -> Result<usize> {
        let needed = |cell: usize, lost: Nodes| {
            self.graph.stones_needed(own | 1 << cell, empty & !(1 << cell | lost))
        };
        let mut moves = Vec::from_iter(members(empty).map(|cell| (needed(cell, 0), cell)));
        sort_by_key(&mut moves, |&one| one);
        for equals in moves.chunk_by(|a, b| a.0 == b.0) {
            let setbacks =
                |cell: usize| members(empty).map(|his| needed(cell, 1 << his)).sum::<usize>();
            let mut ranked = Vec::from_iter(equals.iter().map(|&(_, cell)| (setbacks(cell), cell)));
            sort_by_key(&mut ranked, |&one| one);
            for (_, cell) in ranked {
                let state = self.state(own | 1 << cell, empty & !(1 << cell), !self.colour);
                if self.solver.find(&state)?.is_none() {
                    return Ok(cell);
                }
            }
        }
        Err(Error::failed("the solver finds no winning move in a position that it calls won"))
    }

    fn state(&self, own: Nodes, empty: Nodes, colour_to_move: Player) -> State {
        let mut stones = [Cells::default(); 2];
        for cell in (0..self.hex.board.grid.cells()).filter(|cell| empty >> cell & 1 == 0) {
            let owner = if own >> cell & 1 == 1 { self.colour } else { !self.colour };
            stones[owner.index()].insert(cell);
        }
        State { stones, colour_to_move, ..*self.root }
    }
}
