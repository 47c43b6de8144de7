//! What a program that embeds the library can count on.

use std::sync::{Arc, Mutex};

use parlour_api::rules::{ErrorKind, Stop};
use parlour_api::{Event, Parlour, TournamentRequest};

const UGI_ENGINE: &str = r#"echo $$ >>pids; while read -r word rest; do case $word in
    ugi) echo ugiok;; isready) echo readyok;; go) echo bestmove 1:1;; quit) sleep 60;; esac; done"#;

#[test]
fn an_outside_engine_plays_and_is_ended_without_a_guard() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("match.toml");
    let engines =
        "engine = [{ name = 'mine', command = ['sh', 'engine.sh'] }, { spec = 'perfect' }]";
    std::fs::write(&file, format!("games = ['nim:heaps=2']\nrounds = 2\n{engines}")).unwrap();
    std::fs::write(folder.path().join("engine.sh"), UGI_ENGINE).unwrap();
    let mut request = TournamentRequest::from_file(file);
    request.out = Some(folder.path().join("out"));
    let run = Parlour::default().tournament(&request).unwrap();
    let summary = serde_json::json!(run);
    let mine = &summary["overall"]["ratings"][1];
    assert_eq!(
        (&mine["engine"], &mine["losses"], &mine["forfeits"]),
        (&"mine".into(), &4.into(), &0.into())
    );
    for pid in std::fs::read_to_string(folder.path().join("pids")).unwrap().lines() {
        assert!(
            !std::process::Command::new("sh")
                .args(["-c", "kill -0 $0", pid])
                .output()
                .unwrap()
                .status
                .success()
        );
    }
}

#[test]
fn a_stopped_run_has_some_of_each_game_and_resumes_in_order() {
    let (folder, stop, seen) =
        (tempfile::tempdir().unwrap(), Stop::default(), Arc::new(Mutex::new(0)));
    let mut request = TournamentRequest::from_toml(
        "games = ['nim', 'daisy', 'hex:size=3']\nrounds = 1000000000\ngrade = false\n\
         engine = [{ spec = 'random' }, { spec = 'uct:iterations=200' }]",
    );
    request.out = Some(folder.path().into());
    let (own_stop, played_at_end) = (stop.clone(), seen.clone());
    let parlour = Parlour::default().with_threads(1).with_stop(stop).with_progress(move |event| {
        if let Event::Games { played: played @ 6.., .. } = event {
            *played_at_end.lock().unwrap() = played;
            own_stop.request();
        }
    });
    assert_eq!(parlour.tournament(&request).unwrap_err().kind(), ErrorKind::Interrupted);
    let journal = std::fs::read_to_string(folder.path().join("journal.jsonl")).unwrap();
    for game in ["nim:", "daisy:", "hex:"] {
        assert!(journal.lines().skip(2).take(6).any(|line| line.contains(game)), "{game}");
    }

    let played = *seen.lock().unwrap();
    request.rounds = Some(played);
    assert_eq!(Parlour::default().tournament(&request).unwrap().kept, played);
    let games = std::fs::read_to_string(folder.path().join("games.csv")).unwrap();
    let mut order = Vec::from_iter(games.lines().filter_map(|line| line.split(',').next()));
    order.dedup();
    assert_eq!(order, ["game", "nim", "daisy", "hex:size=3"]);
}

/// No other test of this program may use rayon's global pool.
#[test]
fn jobs_leave_the_global_pool_unbuilt() {
    let folder = tempfile::tempdir().unwrap();
    let mut request = TournamentRequest::from_toml(
        "games = ['teeko', 'sprouts:spots=6']\nrounds = 1\nengine = [{ spec = 'random' }, { spec = 'perfect' }]",
    );
    request.out = Some(folder.path().into());
    assert_eq!(Parlour::default().tournament(&request).unwrap().summary.ranking()[0].0, "perfect");
    assert!(rayon::ThreadPoolBuilder::new().build_global().is_ok());
}
