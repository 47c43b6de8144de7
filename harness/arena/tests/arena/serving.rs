//! Our engines over GTP and UGI.

use parlour_arena::journal::Protocol;

use crate::support::served;

/// Checks each answer of a dialogue whose lines are `command -> answer`.
fn gtp(game: &str, engine: &str, dialogue: &str) {
    let (commands, answers): (Vec<_>, Vec<_>) =
        dialogue.lines().map(|line| line.trim().split_once(" -> ").unwrap()).unzip();
    let output = served(Protocol::Gtp, game, engine, commands.join("\n").as_bytes());
    assert_eq!(output.split_terminator("\n\n").map(str::trim).collect::<Vec<_>>(), answers);
}

#[test]
fn gtp_answers_with_the_standard_words() {
    gtp(
        "hex",
        "random",
        "7 protocol_version -> =7 2
         8\tfoo -> ?8 unknown command
         known_command genmove # why -> = true
         known_command foo -> = false
         boardsize 20 -> ? unacceptable size
         boardsize x -> ? syntax error
         komi 0.5 -> =
         undo -> ? cannot undo
         play BLACK I9 -> =
         play w i9 -> ? illegal move
         play w l1 -> ? illegal move
         play w swap-pieces -> ? illegal move
         play red a1 -> ? syntax error
         final_score -> ? cannot score
         time_left b 10 -> =
         time_left w 10 0 -> =",
    );
    let input = b"\xef\xbb\xbf# hello\r\n\r\n  na\x01me\r\nquit\nname\n";
    assert_eq!(served(Protocol::Gtp, "hex", "random", input), "= Parlour\n\n= \n\n");
}

#[test]
fn gtp_keeps_no_stale_state() {
    for engine in ["perfect", "mcts:iterations=500", "uct:iterations=2000"] {
        gtp(
            "hex:size=3",
            engine,
            "play b a1 -> =
             play b a2 -> =
             genmove b -> = a3
             final_score -> = B+
             genmove w -> = resign
             undo -> =
             reg_genmove b -> = a3
             boardsize 2 1 -> =
             undo -> ? cannot undo
             play w a1 -> =
             genmove w -> = b1
             final_score -> = W+
             boardsize 1 -> =
             genmove w -> = a1",
        );
    }
}

#[test]
fn gtp_knows_both_swaps() {
    gtp(
        "hex:size=2,swap=true",
        "first-move",
        "play w swap-pieces -> ? illegal move
         play b b1 -> =
         play w swap-pieces -> =
         play b a2 -> ? illegal move
         play b b1 -> =
         undo -> =
         undo -> =
         play w swap-sides -> =
         play w b1 -> ? illegal move
         play w swap-pieces -> ? illegal move",
    );
    // The centre wins, so it is taken over, but only once.
    let output = served(
        Protocol::Gtp,
        "hex:size=3,swap=true",
        "perfect",
        b"play b b2\nreg_genmove w\nplay w swap-sides\ngenmove w\n",
    );
    assert_eq!(output.matches("swap").count(), 1, "{output}");
    assert!(output.starts_with("= \n\n= swap-pieces\n\n") && !output.contains('?'), "{output}");
}

#[test]
fn gtp_knows_every_command_that_it_lists() {
    let listed = served(Protocol::Gtp, "hex:size=3", "random", b"list_commands\n");
    let commands = listed[2..].replace("quit\n", "");
    let output = served(Protocol::Gtp, "hex:size=3", "random", commands.as_bytes());
    assert_eq!(output.split_terminator("\n\n").count(), commands.trim().lines().count());
    assert!(!output.contains("unknown"), "{output}");
}

#[test]
fn gtp_keeps_to_the_spec_and_uses_its_overtime() {
    let search = |engine, limits| {
        let input = format!("{limits}\ngenmove b\nparlour-last_search\n");
        served(Protocol::Gtp, "hex", engine, input.as_bytes())
    };
    assert!(search("uct", "parlour-limits nodes 55").contains("iterations 55 "));
    assert!(search("uct:iterations=77", "parlour-limits nodes 55").contains("iterations 77 "));
    let output = search("uct", "time_settings 0.01 0.2 1");
    let seconds: f64 = output.split_whitespace().last().unwrap().parse().unwrap();
    assert!(seconds > 0.1, "{output}");
}

fn ugi(engine: &str, input: &str) -> Vec<String> {
    served(Protocol::Ugi, "nim:heaps=1-2", engine, input.as_bytes())
        .lines()
        .map(String::from)
        .collect()
}

#[test]
fn ugi_answers_queries_and_searches() {
    let asked = "query p1turn\nquery gameover\nquery result\n";
    let input = format!(
        "isready\r\nposition startpos moves 2:1\n{asked}query moves\nposition fen 0-3 moves 2:3\n{asked}uginewgame\ngo depth 3\n"
    );
    let answers = ugi("perfect", &input).join("|").replace("response ", "");
    assert_eq!(answers, "readyok|false|false|none|1:1 2:1|false|true|p1win|bestmove 2:1");
    assert_eq!(ugi("random", "ugi").last().unwrap(), "ugiok");
}

#[test]
fn ugi_options_choose_the_game_and_the_budget() {
    let input = "setoption name UGI_Game value hex:size=5\ngo nodes 55\nsetoption name Iterations value 77\ngo nodes 55\n";
    let mut answers = ugi("uct", input);
    answers.retain(|line| !line.starts_with("info multipv"));
    assert!(
        answers[0].starts_with("info nodes 55 ") && answers[2].starts_with("info nodes 77 "),
        "{answers:?}"
    );
}

#[test]
fn an_endless_ugi_search_answers_after_stop() {
    let answers = ugi("random", "position fen 1\ngo infinite\nisready\nstop\nisready\n");
    assert_eq!(answers, ["readyok", "bestmove 1:1", "readyok"]);
    assert!(ugi("uct", "go infinite\n").last().unwrap().starts_with("bestmove"));
}

#[test]
fn ugi_never_leaves_a_controller_waiting_or_plays_on_a_stale_position() {
    let answers =
        ugi("random", "position startpos moves 9:9\ngo\nquery result\nposition fen 0\ngo\n");
    let answers: Vec<_> =
        answers.iter().filter(|line| !line.starts_with("info string error")).collect();
    assert_eq!(answers, ["bestmove none", "response none", "bestmove none"]);
}

#[test]
fn an_overlong_line_is_refused_and_the_next_one_served() {
    let long = "x".repeat(17 << 20);
    assert_eq!(ugi("random", &format!("{long}\nisready\n"))[1], "readyok");
    let output = served(Protocol::Gtp, "hex", "random", format!("{long}\nname\n").as_bytes());
    assert_eq!(output, "? the line is over 16 MiB\n\n= Parlour\n\n");
}

#[test]
fn gtp_swaps_as_hexgui_expects() {
    // HexGui sends neither our swap of sides nor its own, and takes ours back with the stone.
    gtp(
        "hex:size=3x2,swap=true",
        "perfect",
        "play b b1 -> =
         genmove w -> = swap-sides
         undo -> =
         undo -> ? cannot undo",
    );
    let answers =
        served(Protocol::Gtp, "hex:size=3x2,swap=true", "perfect", b"genmove b\ngenmove w");
    assert!(answers.matches("= ").count() == 2 && !answers.contains("swap"), "{answers}");
}

#[test]
fn ugi_ends_a_game_that_repeats_and_takes_the_clocks_of_uci() {
    let (drops, round) = ("a1 e1 a3 e3 a5 e5 c1 c5", " a1-a2 e1-e2 a2-a1 e2-e1");
    for (rounds, over) in
        [(1, "response false\nresponse none\n"), (2, "response true\nresponse draw\n")]
    {
        let input = format!(
            "position startpos moves {drops}{}\nquery gameover\nquery result",
            round.repeat(rounds)
        );
        assert_eq!(served(Protocol::Ugi, "teeko", "random", input.as_bytes()), over);
    }
    // Without the clock this search would take an hour.
    let answer = served(Protocol::Ugi, "hex", "uct:iterations=4000000000", b"go wtime 20 btime 20");
    assert!(answer.contains("bestmove"), "{answer}");
}
