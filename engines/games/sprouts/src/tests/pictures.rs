//! Drawings, judged by their geometry alone.

use parlour_rules::drawing::{Drawing, Mark, Shape, Tone};
use parlour_rules::{Game, Rng};

use super::geometry::{Frame, Regions, encloses};
use super::{Link, State, every_move, position, random_states, sprouts};
use crate::key;
use crate::layout::{Corner, Spot};

fn regions_of(state: &State) -> Regions {
    let regions = state.layout.corners().split_inclusive(|corner| corner.ends_region());
    let spots = |boundary: &[Corner]| boundary.iter().map(|corner| corner.spot()).collect();
    regions
        .map(|region| region.split_inclusive(|corner| corner.ends_boundary()).map(spots).collect())
        .collect()
}

/// One form for all orders of regions and boundaries, and for mirror images if they `may_mirror`.
fn sorted(regions: Regions, may_mirror: bool) -> Regions {
    let least = |region: &Vec<Vec<Spot>>, mirror: bool| {
        let least_rotation = |boundary: &Vec<Spot>| {
            let mut walk = boundary.clone();
            if mirror {
                walk.reverse();
            }
            (0..walk.len()).map(|by| [&walk[by..], &walk[..by]].concat()).min().unwrap()
        };
        let mut boundaries: Vec<_> = region.iter().map(least_rotation).collect();
        boundaries.sort();
        boundaries
    };
    let mut regions: Regions =
        regions.iter().map(|it| least(it, false).min(least(it, may_mirror))).collect();
    regions.sort();
    regions
}

/// A game to the end. Where moves are few, any labelled one may be played.
fn random_game(start: &State, rng: &mut Rng) -> Vec<Link> {
    let (game, mut state, mut moves) = (sprouts(1), start.clone(), Vec::new());
    while game.outcome(&state).is_none() {
        let chosen = if game.position_text(&state).len() < 30 && start.layout.spots() < 9 {
            let all = every_move(&state);
            all[rng.below(all.len())]
        } else {
            game.random_move(&state, rng, &mut Vec::new())
        };
        game.play(&mut state, &chosen);
        moves.push(chosen);
    }
    moves
}

fn check(start: &State, moves: &[Link], may_mirror: bool) {
    let (game, mut state) = (sprouts(1), start.clone());
    let drawing = game.draw(start, moves).unwrap_or_else(|error| panic!("{start:?}: {error}"));
    assert_eq!(drawing.frames(), moves.len() + 1);
    Frame::new(drawing.frame(moves.len())).check_spacing(0.5);
    for frame in 0..drawing.frames() {
        if frame > 0 {
            game.play(&mut state, &moves[frame - 1]);
        }
        if moves.len() < 40 || frame % 16 == 8 {
            let seen = sorted(Frame::new(drawing.frame(frame)).regions(), may_mirror);
            assert_eq!(seen, sorted(regions_of(&state), may_mirror), "{start:?} {moves:?} {frame}");
        }
    }
}

fn check_random_games(counts: &[(u16, usize)]) {
    for &(spots, games) in counts {
        let (start, mut rng) = (sprouts(spots).start(), Rng::seeded(spots.into()));
        (0..games).for_each(|_| check(&start, &random_game(&start, &mut rng), false));
    }
}

fn play(start: &State, line: &str) -> Vec<Link> {
    let (game, mut state) = (sprouts(1), start.clone());
    let each = line.split_whitespace().map(|text| {
        let chosen = game.parse_move(&state, text).unwrap();
        game.play(&mut state, &chosen);
        chosen
    });
    each.collect()
}

fn drawing(start: &str, line: &str) -> Drawing {
    sprouts(1).draw(&position(start), &play(&position(start), line)).unwrap()
}

#[test]
fn random_games_are_drawn_true_and_without_crossings() {
    check_random_games(&[(1, 3), (2, 40), (3, 70), (4, 50), (5, 25), (7, 10), (12, 2)]);
}

#[test]
#[ignore = "takes seconds"]
fn large_games_are_drawn_true_and_without_crossings() {
    check_random_games(&[(6, 60), (9, 25), (15, 8), (25, 3), (50, 2)]);
    // Each loop within the one before.
    let loops = (1..30).map(|spot| format!("{spot}({}){spot}[{}-30] ", 30 + spot, spot + 1));
    let start = sprouts(30).start();
    check(&start, &play(&start, &loops.collect::<String>()), false);
}

#[test]
fn a_game_that_has_barely_begun_is_spread_out() {
    let start = sprouts(50).start();
    check(&start, &play(&start, "1(51)50 7(52)7[3,9-12]"), false);
    let [near, far] = drawing("0*50", "").bounds();
    assert!(far.0 - near.0 < 3.0 * (far.1 - near.1), "{near:?} {far:?}");
}

#[test]
fn games_from_position_strings_are_drawn_true() {
    let (game, mut rng) = (sprouts(1), Rng::seeded(1));
    let given = ["!", "1", "2222", "ABC|ABC", "12A.122B|2A|2B", "0.2+0*2", "1ab1ba.0", "1A|2A"];
    // A key has its regions mirrored and its small regions merged, as other programs' strings do.
    let reached = random_states(5, 5).into_iter().chain(random_states(8, 1)).map(|state| {
        let layout = key::layout(&game.class(&state));
        game.position_text(&State { layout, ..state })
    });
    for text in given.map(String::from).into_iter().chain(reached) {
        let start = position(&text);
        check(&start, &random_game(&start, &mut rng), true);
    }
}

#[test]
fn a_position_that_fits_in_no_plane_is_refused() {
    for text in ["A.B|A.B", "ABCD|ACBD", "1A.1B|1B.1C|1C.1A"] {
        let error = sprouts(1).draw(&position(text), &[]).unwrap_err();
        assert!(error.to_string().contains("fit together in a plane"), "{text}");
    }
}

#[test]
fn a_loop_goes_round_the_spots_that_it_lists() {
    let drawing = drawing("0*5", "1(6)1[2-4]");
    let curves = drawing.frame(1).filter_map(|mark| match &mark.shape {
        Shape::Curve(_, pieces) => Some(pieces.iter().map(|piece| piece[1])),
        _ => None,
    });
    let rim: Vec<_> = curves.flatten().collect();
    let enclosed = drawing.frame(0).filter_map(|mark| match &mark.shape {
        Shape::Text(at, _, text) if encloses(&[&rim[..], &rim[..1]].concat(), *at) => {
            Some(&text[..])
        }
        _ => None,
    });
    assert_eq!(enclosed.collect::<Vec<_>>(), ["2", "3", "4"]);
}

#[test]
fn only_the_latest_move_is_marked() {
    let drawing = drawing("0*3", "1(4)2 4(5)3");
    let is_accented = |mark: &&Mark| matches!(mark.stroke, Some((Tone::Accent, _)));
    let marked = |frame| Vec::from_iter(drawing.frame(frame).filter(is_accented));
    assert_eq!([0, 1, 2].map(|frame| marked(frame).len()), [0, 3, 3]);
    assert!(marked(1).iter().all(|mark| !marked(2).contains(mark)));
}

/// Where each spot lies, as shares of the picture's width and height.
fn places(drawing: &Drawing) -> Vec<(String, [f64; 2])> {
    let corners = drawing.marks().find_map(|(mark, _)| match &mark.shape {
        Shape::Polygon(corners) => Some([corners[0], corners[2]]),
        _ => None,
    });
    let [near, far] = corners.expect("it grew on a sheet");
    let places = drawing.frame(drawing.frames() - 1).filter_map(|mark| match &mark.shape {
        Shape::Text((x, y), _, text) => {
            Some((text.clone(), [(x - near.0) / (far.0 - near.0), (y - near.1) / (far.1 - near.1)]))
        }
        _ => None,
    });
    places.collect()
}

#[test]
fn a_growing_picture_is_true_and_keeps_its_spots_in_place() {
    let (game, mut rng) = (sprouts(1), Rng::seeded(2));
    let starts =
        [("0", 3), ("0*2", 30), ("0*3", 60), ("0*5", 12), ("0*7", 1), ("1A|2A", 5), ("0.2+0*2", 5)];
    for (text, _) in starts.into_iter().flat_map(|start| std::iter::repeat_n(start, start.1)) {
        let (start, mut before) = (position(text), Vec::new());
        let (moves, mut state) = (random_game(&start, &mut rng), start.clone());
        for plies in 0..=moves.len() {
            let drawing = game.draw_so_far(&start, &moves[..plies]).unwrap();
            let (frame, now) = (Frame::new(drawing.frame(plies)), places(&drawing));
            frame.check_spacing(1.2);
            let may_mirror = text.contains('|');
            assert_eq!(sorted(frame.regions(), may_mirror), sorted(regions_of(&state), may_mirror));
            for (spot, [x, y]) in std::mem::replace(&mut before, now) {
                let (_, new) = before.iter().find(|(other, _)| *other == spot).unwrap();
                assert!((x - new[0]).hypot(y - new[1]) < 0.01, "{spot} in {:?}", &moves[..plies]);
            }
            moves.get(plies).into_iter().for_each(|chosen| game.play(&mut state, chosen));
        }
    }
}
