//! Arrangements and tilings, against known counts and against trying every assignment.

use parlour_puzzle_check::{Goal, Proof, check};
use parlour_puzzle_rules::Puzzle;
use parlour_rules::{ErrorKind, Limits, Rng};

use super::support::{certified, proved, puzzle, with_file};

const QUEENS: &str = r#"
constants = ["n = 8", "rows = 1..n"]
unknowns = ["queen[rows] in rows"]
constraints = ["different(queen)", "different(queen[r] + r for r in rows)", "different(queen[r] - r for r in rows)"]
symmetries = ["queen[r] -> queen[n + 1 - r] for r in rows", "queen[r] == c -> queen[c] == r for r in rows, c in rows"]
"#;

fn arrangement(text: &str) -> Puzzle {
    with_file("arrangement:file=f", text).unwrap()
}

/// Up to symmetry and in all, by the solver and by the checker.
fn counts(puzzle: &Puzzle) -> (u128, Option<u128>) {
    let details = proved(puzzle).puzzle;
    (details.solutions.unwrap(), details.before_symmetry)
}

#[test]
fn well_known_counts() {
    assert_eq!(counts(&arrangement(QUEENS)), (12, Some(92)));
    assert_eq!(counts(&with_file("arrangement:file=f,set=n:6", QUEENS).unwrap()), (1, Some(4)));
    let magic = r#"
        unknowns = ["x[1..3, 1..3] in 1..9"]
        constraints = ["different(x)", "sum(x[i]) == sum(x[j, i] for j in 1..3) == 15 for i in 1..3",
            "sum(x[i, i] for i in 1..3) == 15", "sum(x[i, 4 - i] for i in 1..3) == 15"]
        symmetries = ["x[1] <-> x[3]", "x[r, c] -> x[c, r] for r in 1..3, c in 1..3"]"#;
    assert_eq!(counts(&arrangement(magic)), (1, Some(8)));
    // Too many to list, so the checker uses Burnside's lemma too. OEIS A000031 and A002076.
    let necklaces = |colours: &str, more: &str| {
        let turn = "bead[i] -> bead[i % n + 1] for i in 1..n";
        counts(&arrangement(&format!(
            "constants = ['n = 12']\nunknowns = ['bead[1..n] in {colours}']\nsymmetries = ['{turn}', {more}]"
        )))
    };
    assert_eq!(necklaces("0..1", ""), (352, Some(4096)));
    assert_eq!(necklaces("0..2", ""), (44_368, Some(531_441)));
    let recolourings = ["(c + 1) % 3", "2 - c"]
        .map(|new| format!("'bead[i] == c -> bead[i] == {new} for i in 1..n, c in 0..2'"));
    assert_eq!(necklaces("0..2", &recolourings.join(", ")), (7_434, Some(531_441)));
    let money = r#"
        unknowns = ["S, E, N, D, M, O, R, Y in 0..9"]
        constraints = ["different(S, E, N, D, M, O, R, Y)", "S > 0 and M > 0",
            "1000*(S + M) + 100*(E + O) + 10*(N + R) + D + E = 10000*M + 1000*O + 100*N + 10*E + Y"]"#;
    let solution = proved(&arrangement(money)).puzzle.solution.unwrap();
    assert_eq!(solution.join(" "), "S=9 E=5 N=6 D=7 M=1 O=0 R=8 Y=2");
}

#[test]
fn well_known_tilings() {
    for (keys, expected) in [
        ("board=8x8,pieces=any*domino", (12_988_816, None)),
        ("board=4x4,pieces=8*I2,symmetry", (9, Some(36))),
        ("board=6x6,pieces=any*I2,symmetry", (930, Some(6728))),
        ("board=.###/####/####/###.,pieces=any*I2", (0, None)),
        ("board=20x3,pieces=pentominoes,symmetry", (2, Some(8))),
        ("board=5x4,pieces=tetrominoes", (0, None)),
        ("board=4x4,pieces=any*I4+any*O4+any*T4+any*L4+any*S4", (117, None)),
        ("board=70x2,pieces=any*##", (308_061_521_170_129, None)),
        ("board=4x2,pieces=L4+J4", (2, None)),
        ("board=4x2,pieces=L4+J4,flip=false", (0, None)),
        ("board=4x2,pieces=2*L4,flip=false", (1, None)),
        ("board=3x2,pieces=2*I2+any*I1,turn=false", (4, None)),
    ] {
        assert_eq!(counts(&puzzle(&format!("tiling:{keys}"))), expected, "{keys}");
    }
    let file = "board = \"\"\"\n  ###\n  #.#\n  ###\n\"\"\"\npieces = ['any*I2']";
    assert_eq!(counts(&with_file("tiling:file=f", file).unwrap()), (2, None));
}

type Formula = (String, Box<dyn Fn(&[i64]) -> i64>);

fn number(rng: &mut Rng, depth: u32) -> Formula {
    let (unknown, constant) = (rng.below(4), rng.below(7) as i64 - 3);
    if depth == 0 {
        return match rng.chance(0.75) {
            true => (format!("x[{unknown}]"), Box::new(move |x| x[unknown])),
            false => (format!("({constant})"), Box::new(move |_| constant)),
        };
    }
    let [(a, f), (b, g)] = [(); 2].map(|()| {
        let depth = rng.below(depth as usize) as u32;
        number(rng, depth)
    });
    match rng.below(11) {
        0 | 1 => (format!("({a} + {b})"), Box::new(move |x| f(x) + g(x))),
        2 => (format!("({a} - 70 * {b})"), Box::new(move |x| f(x) - 70 * g(x))),
        3 => (format!("({a} * {b})"), Box::new(move |x| f(x) * g(x))),
        4 => {
            (format!("({a} // (1 + abs({b})))"), Box::new(move |x| f(x).div_euclid(1 + g(x).abs())))
        }
        5 => {
            (format!("({a} % (1 + abs({b})))"), Box::new(move |x| f(x).rem_euclid(1 + g(x).abs())))
        }
        6 => (format!("min({a}, {b}, 2)"), Box::new(move |x| f(x).min(g(x)).min(2))),
        7 => (format!("max({a}, -{b})"), Box::new(move |x| f(x).max(-g(x)))),
        8 => (
            format!("[{a}, 1, x[0]][1 + {b} % 3]"),
            Box::new(move |x| [f(x), 1, x[0]][g(x).rem_euclid(3) as usize]),
        ),
        9 => truth(rng, depth - 1),
        _ => {
            let (c, h) = truth(rng, depth - 1);
            (
                format!("(if {c} then {a} else {b})"),
                Box::new(move |x| if h(x) == 1 { f(x) } else { g(x) }),
            )
        }
    }
}

fn truth(rng: &mut Rng, depth: u32) -> Formula {
    if depth > 0 && rng.chance(0.4) {
        let [(a, f), (b, g)] = [(); 2].map(|()| truth(rng, depth - 1));
        return match rng.below(4) {
            0 => (format!("({a} and {b})"), Box::new(move |x| f(x) & g(x))),
            1 => (format!("({a} or {b})"), Box::new(move |x| f(x) | g(x))),
            2 => (format!("({a} implies {b})"), Box::new(move |x| (1 - f(x)) | g(x))),
            _ => (format!("(not {a})"), Box::new(move |x| 1 - f(x))),
        };
    }
    let [(a, f), (b, g), (c, h)] = [(); 3].map(|()| number(rng, depth));
    match rng.below(6) {
        0 => (format!("({a} == {b})"), Box::new(move |x| (f(x) == g(x)).into())),
        1 => (format!("({a} != {b})"), Box::new(move |x| (f(x) != g(x)).into())),
        2 => (format!("({a} >= {b})"), Box::new(move |x| (f(x) >= g(x)).into())),
        3 => {
            (format!("({a} < {b} <= {c})"), Box::new(move |x| (f(x) < g(x) && g(x) <= h(x)).into()))
        }
        4 => {
            (format!("({a} in [{b}, {c}])"), Box::new(move |x| [g(x), h(x)].contains(&f(x)).into()))
        }
        _ => (
            format!("different({a}, {b}, {c})"),
            Box::new(move |x| (f(x) != g(x) && g(x) != h(x) && f(x) != h(x)).into()),
        ),
    }
}

#[test]
fn random_puzzles_have_the_solutions_that_trying_everything_finds() {
    const VALUES: [i64; 5] = [-2, 0, 1, 2, 4];
    let (mut rng, mut solvable) = (Rng::seeded(22), 0);
    for round in 0..1500 {
        let constraints =
            Vec::from_iter((0..1 + round % 3).map(|_| truth(&mut rng, round / 3 % 4)));
        let (goal, value) = number(&mut rng, 2);
        let sign = [0, 0, 0, 1, -1][round as usize % 5];
        let mut text = format!(
            "unknowns = ['x[0..3] in {VALUES:?}']\nconstraints = {:?}\n",
            Vec::from_iter(constraints.iter().map(|own| &own.0))
        );
        text += &[format!("minimise = '{goal}'"), String::new(), format!("maximise = '{goal}'")]
            [(sign + 1) as usize];
        let all = (0..625).map(|n| [1, 5, 25, 125].map(|unit| VALUES[n / unit % 5]));
        let values = Vec::from_iter(
            all.filter(|x| constraints.iter().all(|own| own.1(x) == 1)).map(|x| sign * value(&x)),
        );
        let best = values.iter().max();
        let count = values.iter().filter(|&own| Some(own) == best).count() as u128;
        let found = proved(&arrangement(&text)).puzzle;
        let optimum = best.filter(|_| sign != 0).map(|best| sign * best);
        assert_eq!((found.solutions, found.optimum), (Some(count), optimum), "{text}");
        solvable += usize::from(count > 0);
    }
    assert!((500..1400).contains(&solvable), "{solvable}");
}

#[test]
fn a_mistake_in_the_file_is_named_with_its_line() {
    let deep = format!("{}1{} == x", "(".repeat(500), ")".repeat(500));
    for (constraint, cause) in [
        ("x / 2 == 1", "write // to divide"),
        ("x + ", "expected a value, but found the end"),
        ("x == z", "unknown word `z`"),
        ("x + 1", "true or false"),
        ("alldifferent(y)", "did you mean `different`"),
        ("y[4] == 1", "an index is 4"),
        ("y[x + 1] == 1", "an index may be 4"),
        ("hat == 0", "a name and a number"),
        ("hat < blue", "a name is not a number"),
        ("y == 1", "expected one value, but found a list"),
        ("3 // (x - 1) == 1", "a divisor must be at least 1"),
        ("x^40 * y[1]^40 > 5", "may pass 10^18"),
        ("sum(i for i in 1..3 if x == i) == 1", "cannot depend on an unknown"),
        (&deep, "nested too deeply"),
    ] {
        let text = format!(
            "unknowns = ['x, y[1..3] in 1..3', 'hat in {{red, blue}}']\nconstraints = [\n'true',\n'{constraint}']"
        );
        let error = with_file("arrangement:file=f", &text).err().unwrap();
        assert_eq!(error.kind(), ErrorKind::Input);
        assert!(
            error.to_string().contains("f line 4: constraints: ")
                && error.to_string().contains(cause),
            "{error}"
        );
    }
    for huge in ["x in 1..10^15", "x[1..100, 1..100] in 0..1"] {
        let error =
            with_file("arrangement:file=f", &format!("unknowns = ['{huge}']")).err().unwrap();
        assert_eq!(error.kind(), ErrorKind::Undecided, "{error}");
    }
}

#[test]
fn the_checker_refuses_a_wrong_count_list_best_value_or_symmetry() {
    let refuses = |text: &str, count: Option<&str>, listed: &[&str], cause: &str| {
        let mut certificate = certified(&arrangement(QUEENS), None).1;
        let (count, listed) =
            (count.map(String::from), listed.iter().map(|&own| own.into()).collect());
        certificate.proofs = vec![Proof::Solutions { count, listed }];
        let error = check(&arrangement(text), &certificate, &Limits::default()).unwrap_err();
        assert!(error.kind() == ErrorKind::Failed && error.to_string().contains(cause), "{error}");
    };
    let (one, mirrored) = ("queen=1,5,8,6,3,7,2,4", "queen=4,2,7,3,6,8,5,1");
    refuses(QUEENS, Some("11"), &[one], "given as 11, but it is 12");
    refuses(QUEENS, Some("1"), &[one], "accounts for 8 solutions, but there are 92");
    refuses(QUEENS, Some("0"), &[], "but there are 92");
    refuses(QUEENS, None, &[], "lists no solution");
    refuses(QUEENS, Some("12"), &[one, mirrored], "a symmetry of one");
    refuses(QUEENS, Some("12"), &["queen=1,2,3,4,5,6,7,8"], "it breaks `different(queen[r] - r");
    refuses("unknowns = ['x in 1..5']\nmaximise = 'x'", None, &["x=4"], "a better solution");
    let lopsided =
        "unknowns = ['x, y in 1..2']\nconstraints = ['x <= y']\nsymmetries = ['x <-> y']";
    refuses(lopsided, Some("2"), &["x=1 y=1"], "f line 3: symmetries: this is no symmetry");
    refuses(lopsided, Some("2"), &["x=1 y=1", "x=1 y=2"], "after a symmetry, it breaks");

    let tiling = puzzle("tiling:board=2x2,pieces=2*I2");
    let mut certificate = certified(&tiling, None).1;
    certificate.proofs = vec![Proof::Assignment { goal: Goal::Works, text: "a1+b1 a1+a2".into() }];
    let error = check(&tiling, &certificate, &Limits::default()).unwrap_err();
    assert!(error.to_string().contains("does not cover each cell once"), "{error}");
}
