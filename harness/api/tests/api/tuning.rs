//! SPSA, on an engine whose best values are known.

use std::fs;
use std::sync::Arc;

use parlour_api::rules::{AnyEngine, Error, Key, Position, Reply, Result, Turn};
use parlour_api::{EngineEntry, Parlour, TournamentRequest, TuneRequest, Tuning, builtin};
use tempfile::TempDir;

const FILE: &str = "games = ['nim:heaps=5']
sprt = { elo0 = 0, elo1 = 30 }
[[engine]]
spec = 'planted'
tune.x = { start = 0.9, min = -1.0, max = 1.0 }
tune.n = { start = 10, min = 0, max = 100 }";

/// It takes the whole heap with this chance, and otherwise leaves one.
struct Planted(f64);

impl AnyEngine for Planted {
    fn choose(&mut self, _: &Position, turn: &mut Turn<'_>, text: &mut String) -> Result<Reply> {
        let opening = if turn.rng.chance(self.0) { "1:5" } else { "1:4" };
        text.push_str(if turn.history.is_empty() { opening } else { "1:1" });
        Ok(Reply::Moved)
    }
}

/// Its engine is best at x = -0.3 and n = 70.
fn parlour() -> Parlour {
    const KEYS: [Key; 2] = [Key::new("x", "0", ""), Key::new("n", "0", "")];
    let planted = EngineEntry::new("planted", "", &KEYS, |_, params, _| {
        let x = params.parsed("x", |text| text.parse::<f64>().map_err(Error::input))?;
        let n = params.parsed("n", |text| text.parse::<u8>().map_err(Error::input))?;
        let miss = ((x + 0.3) / 2.0).powi(2) + ((f64::from(n) - 70.0) / 100.0).powi(2);
        Ok(Arc::new(move || Box::new(Planted(0.95 - miss))))
    });
    Parlour::new(builtin().with_engine(planted))
}

fn request(folder: &TempDir, text: &str, rounds: u64) -> TuneRequest {
    let mut request = TuneRequest::new(folder.path().join("t.toml"));
    fs::write(&request.file, text).unwrap();
    (request.out, request.rounds) = (Some(folder.path().join("out")), Some(rounds));
    request
}

fn values(tuning: &Tuning) -> Vec<f64> {
    tuning.parameters.iter().map(|parameter| parameter.value).collect()
}

#[test]
fn a_planted_optimum_is_found_and_confirmed() {
    for seed in 1..=3 {
        let folder = TempDir::new().unwrap();
        let mut request = request(&folder, FILE, 6000);
        request.confirm = true;
        let tuning = parlour().with_seed(seed).tune(&request).unwrap();
        let [x, n] = values(&tuning)[..] else { panic!("there are two parameters") };
        println!("seed {seed}: x = {x}, n = {n}");
        assert!((x + 0.3).abs() < 0.2 && (n - 70.0).abs() < 10.0 && n.fract() == 0.0, "{x}, {n}");
        assert_eq!(serde_json::json!(tuning)["confirmation"]["sprt"]["accepted"], "H1");
        assert!(
            ["tune-x.svg", "tune-n.png"].iter().all(|plot| tuning
                .folder
                .join("plots")
                .join(plot)
                .exists())
        );
    }
}

#[test]
fn a_tuning_resumes_to_the_same_values_on_any_threads() {
    let folder = TempDir::new().unwrap();
    let request = request(&folder, &format!("batch = 3\n{FILE}"), 1000);
    let read = |name: &str| fs::read_to_string(folder.path().join("out").join(name)).unwrap();
    let whole = parlour().with_threads(1).tune(&request).unwrap();
    let (journal, course) = (read("journal.jsonl"), read("tuning.csv"));
    assert_eq!(journal.lines().count(), 2 + 334);
    assert!(
        course.starts_with("round,x,n\n0,0.9,10.0\n")
            && course.lines().last().unwrap().starts_with("1000,")
    );

    // A step is missing in the middle, and the last line is cut short.
    let kept = journal.split_inclusive('\n').filter(|line| !line.contains("\"number\":40,"));
    fs::write(
        folder.path().join("out/journal.jsonl"),
        &String::from_iter(kept)[..journal.len() / 2],
    )
    .unwrap();
    assert_eq!(values(&parlour().with_threads(3).tune(&request).unwrap()), values(&whole));
    assert_eq!((read("tuning.csv"), read("journal.jsonl").len()), (course, journal.len()));
}

#[test]
fn a_change_or_a_wrong_file_is_refused_with_its_cause() {
    let folder = TempDir::new().unwrap();
    let tune = |text: &str, rounds| parlour().tune(&request(&folder, text, rounds));
    tune(FILE, 10).unwrap();
    let journal = fs::read(folder.path().join("out/journal.jsonl")).unwrap();
    assert!(
        tune(FILE, 20).unwrap_err().to_string().contains("rounds is 10 in the journal, but now 20")
    );
    for (old, new, cause) in [
        ("start = 10", "start = 11", "start is 10.0 in the journal"),
        ("sprt =", "seed = 2\nsprt =", "the seed is 1"),
        ("heaps=5", "heaps=6", "game is"),
        ("start = 0.9", "start = 2", "line 5: start: expected a number from -1 to 1"),
        ("start = 0.9", "start = nan", "line 5: start: expected a number"),
        ("max = 100", "max = 0", "line 6: n: max must be above min"),
        ("max = 100", "max = 3", "write 3.0 to allow fractions"),
        ("max = 100", "max = 1000", "line 5: tune: "),
        (", max = 100", "", "give start, min and max"),
        ("tune.n", "tune.m", "unknown key `m`"),
        ("'planted'", "'planted:n=3'", "the spec sets this key too"),
        ("'nim:heaps=5'", "'nim', 'hex'", "one game and one engine"),
    ] {
        let error = tune(&FILE.replace(old, new), 10).unwrap_err().to_string();
        assert!(error.contains(cause), "{new}: {error}");
    }
    let plain = "games = ['nim']\nengine = [{ spec = 'random' }, { spec = 'perfect' }]";
    assert!(tune(plain, 10).unwrap_err().to_string().contains("there is nothing to tune"));
    for (text, cause) in
        [(FILE, "this file is for `parlour tune`"), (plain, "the journal of a tuning")]
    {
        let mut request = TournamentRequest::from_toml(text);
        request.out = Some(folder.path().join("out"));
        assert!(parlour().tournament(&request).unwrap_err().to_string().contains(cause), "{cause}");
    }
    assert_eq!(fs::read(folder.path().join("out/journal.jsonl")).unwrap(), journal);
}
