//! Names every item that `cargo doc -p parlour` shows, so that losing one fails the build. Lines are only
//! ever added here.

#![expect(dead_code, reason = "it is enough that these compile")]

use parlour::puzzles::*;
use parlour::records::*;
use parlour::rules::conformance::{check_ranking, check_rules, check_symmetries};
use parlour::rules::drawing::*;
use parlour::rules::*;
use parlour::*;

/// After each type: its functions, constants and variants, and then its fields.
macro_rules! name {
    ($($owner:ty: $($item:ident)* $(. $field:ident)*;)*) => {$(
        $(let _ = <$owner>::$item;)*
        let _ = |_value: &$owner| { $(let _ = &_value.$field;)* };
    )*};
}

fn rules<G: Ranked + Symmetric>(_: EngineFactory, _: Point, _: Records<'_>) -> Result<()> {
    name! {
        G: spec start turn outcome moves play parse_move write_move parse_position write_position
            write_class merges_moves can_repeat lead levelled lead_if_stopped summands
            move_count_bound class_count_estimate random_move playout diagram cells draw status child
            position_text move_text slice_lengths rank unrank expand next_slices unmoves
            symmetry_count map_state map_move;
        G::State: ; G::Move: ;
        dyn AnyEngine: choose new_game iterations;
        dyn Engine<G>: choose new_game iterations;
        dyn Oracle<G>: evaluate covers probe;
        dyn Solver<G>: name solve knows solve_for;
        dyn RecordFormat: extensions read_document write read_line charset;
        AnyGame: spec merges_moves can_repeat has_points start parse_position;
        AnyOracle: evaluate evaluate_move probe best_move;
        Budget: KEYS iterations from_params;
        Cell: new corners .name .centre .shape .piece;
        CellShape: Square Hexagon;
        Clock: Unlimited PerMove;
        Drawing: new add frames marks frame bounds;
        Error: kind;
        ErrorKind: Input Io ClosedPipe Failed Undecided Interrupted;
        Evaluation: new with_nimber before_move preference keeps .value .plies .nimber .margin;
        Key: new optional for_the_start .name .default .help;
        Knowledge: Value Distance Nimber Margin;
        Limits: with_time without_time_limit with_memory with_cache cache time_left with_stop stop
            memory check;
        Mark: new disc line text filled stroked .shape .fill .stroke;
        Meter: seat tick done allows time_left left;
        Outcome: DRAW win without_a_move winner value_for;
        Params: path is_set flag duration;
        Player: First Second BOTH index;
        Position: turn status outcome ending final_evaluation lead lead_if_stopped levelled play
            play_and_record play_line moves children summands cells draw random_move text class diagram;
        Rank: .slice .index;
        Record: end plies push .place .game .moves .setups .players .outcome .reason .event .number
            .round .warnings;
        Reply: Moved Resigned;
        Rng: seeded from_identity fork bits below below_wide chance;
        Shape: Polygon Curve Disc Text;
        Status: ToMove Over;
        Stop: request is_requested check;
        Tone: Paper Faint Muted Ink Accent Piece;
        Turn: new .rng .stop .clock .deadline .iterations .history .repetitions;
        Value: Loss Draw Win name of_nimber of_lead outcome;
    }
    let _ = (check_rules::<G>, check_ranking::<G>, check_symmetries::<G>, list_moves::<G>);
    let _ =
        (plain_playout::<G>, piece_marks, MOVE_LIST_LIMIT, AnyGame::new::<G>, AnyGame::typed::<G>);
    let _ = (AnyOracle::new::<G>, AnyOracle::typed::<G>, Position::new::<G>, Position::state::<G>);
    let _ = (Evaluation::of_finished::<G>, Evaluation::of_nimber::<G>, Drawing::of_boards::<G>);
    let _ =
        (Rng::shuffle::<u8>, Params::number::<u8>, Params::choice::<u8>, Drawing::of_frames([]));
    let _ = (
        Error::new(ErrorKind::Io, "").at(""),
        Error::input(""),
        Error::failed(""),
        Error::undecided(""),
    );
    let _ = |left, increment, game: &G, state, params: &Params, turn| {
        let _ = (Clock::Running { left, increment }, params.parsed("", |_| Ok(())));
        Budget::iterations(1).run(Player::First, turn, &mut vec![()], |_, _, _| ());
        Drawing::of_states(game, state, &[], |_, _| Vec::new())
    };
    Limits::default().check_memory(0.0, "")
}

fn catalog<G: Ranked + Symmetric, E: Engine<G> + 'static>(
    game: G,
    solvers: [impl Solver<G> + 'static; 2],
    format: impl RecordFormat + 'static,
    create: fn(Budget) -> E,
) {
    name! {
        Binding<G>: new symmetric ranked heuristic finish;
        BoundGame: any solver_names oracle oracle_knowing stored_oracle dependable_oracle perft
            check_conformance write_table;
        Catalog: default with_game with_engine with_puzzle with_hidden_engine games engines game engine;
        EngineEntry: .name .summary .keys;
        GameEntry: records .name .summary .keys;
        Pace: Instant Seconds Unknown;
        TableOptions: default .depth .symmetry .strategy;
        TableSize: .rows .bytes;
    }
    let [search, solver] = solvers;
    let bound =
        Binding::new(game).search(search, Pace::Instant).solver(solver).mcts(create).finish();
    let engines =
        erase_engine(&bound.any().typed().unwrap(), move || create(Budget::iterations(1)));
    let _ = (builtin, run, EngineEntry::new("", "", &[], move |_, _, _| Ok(engines.clone())));
    let _ = GameEntry::new("", "", &[], move |_| Ok(bound.clone())).with_records(format);
}

fn puzzles<G: HiddenGame, E: HiddenEngine<G> + Clone + Sync + 'static>(
    (game, engine): (G, E),
    (path, secret): (impl PathPuzzle + 'static, impl SecretPuzzle + 'static),
    _: (Canonical<'_>, Fraction, Query, &Visit<'_>),
) {
    name! {
        G: start status view random_move play parse_move move_text reply_text marks;
        G::State: ; G::View: ; G::Move: ;
        E: choose new_game;
        dyn PathPuzzle: start is_goal moves position_text parse_position lemma state_estimate options play;
        dyn SecretPuzzle: secret_count secret_text replies reply parse_query query_text query_words
            reply_words nouns aim winning_reply guess answer answer_text parse_secret parse_answer list
            symmetry;
        Aim: new .minimise .limit;
        Battleships: size lengths open_cells shots_due;
        Code: new;
        CodeDuel: length alphabet symbols secrets reply;
        HiddenEngineEntry: .name .summary .keys;
        Matrix: new moves payoff parse_move parse_mix check_mix mean_payoff guarantee;
        MatrixMatch: matrix rounds;
        Measure: Worst Total;
        Notebook: .hidden .guesses;
        Order: Place Fire;
        Puzzle: spec refereed;
        PuzzleEntry: .name .summary .keys;
        QueryList: new partial push is_complete count query;
        Rounds: .player .played .score;
        Salvo: .shots .hits;
        Sea: .player .fleet .salvos;
        Settings: AIM_KEYS is_given number given_number flag file aim;
        Ship: .bow .stern;
        Step: .text .words;
    }
    let _ = (Puzzle::path(path).with_contest(game), Puzzle::secret(secret), Settings::choice::<u8>);
    let _ =
        PuzzleEntry::new("", "", &[], |settings| settings.parsed("", |_| Ok(Puzzle::default())));
    let _ = HiddenEngineEntry::new("", "", &[], move |_: &G, _, _| Ok(engine.clone()));
}

fn jobs(event: Event<'_>) -> Result<()> {
    name! {
        Parlour: new default with_stop solve table check verify tournament report rate analyse;
        Event: Activity Note Warning;
        Start: default .position .record .number .ply .moves;
        SolveRequest: .game .start .each_move .solver .table .nimber .certificate .secret .strategy;
        Answer: .game .position .valuation .nimber .puzzle .moves .certificate .reason;
        MoveAnswer: .text .valuation;
        Valuation: .to_move .value .plies .margin .steps .total .exact;
        PuzzleDetails: .solver .secrets .mean .lengths .opening .solution .words .solutions .reachable
            .margin .first .second .guarantee .exploitability .best_reply;
        Share: .text .probability;
        TableRequest: .game .out .start .options .picture .solver;
        Picture: Moves Distances;
        WrittenTable: .game .file .rows .exact;
        CheckRequest: .file .game .start;
        Checked: .file .game .position .statement .facts .lemmas .parts;
        VerifyRequest: .paths .out .certificates;
        Verdict: is_unexpected .name .source .game .conclusion .expect .finding .certificates .facts
            .lemmas .counterexample;
        Conclusion: Proved Refuted Undecided;
        Counterexample: .game .position .board .line .ending;
        Ply: .player .text .position .board;
        TournamentRequest: default .out .rounds .log .shard .except;
        Run: .summary .folder .kept;
        ReportRequest: .folder .shards .prior;
        RateRequest: .file .first .second .result .prior;
        Summary: ranking; Ratings: ranking;
        AnalyseRequest: .game .start .engine;
        Analysis: .game .first .second .result .reason .engine .moves .end;
        MoveAnalysis: .ply .player .text .before .after .mistake .better .engine_move;
        AnalyseRequest: .search_all; MoveAnalysis: .search; Parlour: audit search; ErrorKind: Crashed;
        AuditRequest: .game .engine .sample;
        AuditRequest: .table; AnalyseRequest: .table; TableOptions: .values_only;
        VerifyRequest: .shard; Parlour: merge_verdicts;
        Audit: .game .engine .exploitability .seats .sample .reason;
        SeatAudit: .player .value .score .line;
        SampleAudit: .positions .uniform .critical .mistake_share .interval;
        Search: .chosen .iterations .moves;
        SearchedMove: .text .visits .value .proved;
        ReportRequest: .anchor .bare .latex; RateRequest: .anchor .out .bare .latex;
        TableOptions: .sample; PuzzleDetails: .before_symmetry .optimum; Verdict: .unchecked;
        Parlour: tune; TuneRequest: .file .out .rounds .confirm; TunedParameter: .key .start .value;
        Tuning: .parameters .rounds .forfeits .folder .sprt_file .confirmation;
    }
    let _ = matches!(
        event,
        Event::Positions { done: 0, total: 0, .. }
            | Event::Games { played: 0, total: 0, llr: None, .. }
    );
    let _ = (
        TableRequest::new("", ""),
        CheckRequest::new(""),
        VerifyRequest::new([""], ""),
        RateRequest::new(""),
        AuditRequest::new("", ""),
    );
    let _ = (
        TournamentRequest::from_file(""),
        TournamentRequest::from_toml(""),
        ReportRequest::new(""),
        TuneRequest::new(""),
    );
    let parlour =
        Parlour::default().with_threads(1).with_memory(1).with_time_limit(None).with_seed(1);
    let parlour = parlour.with_cache(usual_cache()).with_progress(|_| {});
    parlour.solve_each(&SolveRequest::new(""), "".as_ref(), |_| Ok(()))?;
    parlour.check_each(&CheckRequest::new(""), |_, _| Ok(()))?;
    parlour.analyse_each(&AnalyseRequest::new(""), |_| Ok(()))
}
