//! The search for nimbers, on Kayles, whose values the Grundy sequence gives by another method.

use std::collections::HashMap;
use std::fs;
use std::ops::ControlFlow;
use std::path::Path;
use std::time::Duration;

use parlour_rules::{ErrorKind, Limits};
use parlour_solve::{Effort, GrundySequence, Impartial, NimberSearch};

/// A part is one byte: the length of a row, from which a move takes one or two pins.
#[derive(Default)]
struct Pins<const IS_KAYLES: bool>;

type Kayles = Pins<true>;
/// Takes only from the end, and lists each move a thousand times, so that a search is long enough to
/// use the store.
type Slow = Pins<false>;

impl<const IS_KAYLES: bool> Impartial for Pins<IS_KAYLES> {
    const NAME: &'static str = if IS_KAYLES { "kayles-1" } else { "slow-1" };

    fn parts(sum: &[u8]) -> impl Iterator<Item = &[u8]> {
        sum.chunks(1)
    }

    fn for_each_option(
        &mut self,
        part: &[u8],
        mut visit: impl FnMut(&[u8]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        for rest in [1, 2].into_iter().filter_map(|taken| part[0].checked_sub(taken)) {
            if IS_KAYLES {
                (0..=rest / 2).try_for_each(|left| visit(&[left, rest - left]))?;
            } else {
                (0..1_000).try_for_each(|_| visit(&[rest]))?;
            }
        }
        ControlFlow::Continue(())
    }

    fn effort(part: &[u8]) -> Effort {
        Effort::new(1.0, f32::from(part[0]).powi(2))
    }
}

const MEMORY: u64 = 16 << 20;
const LONGEST: u8 = 250;

fn values() -> Vec<u8> {
    let mut sequence = GrundySequence::new("0.77".parse().unwrap());
    sequence.cover(1_000, &Limits::default()).unwrap();
    (0..=LONGEST).map(|row| sequence.value(row.into()).unwrap() as u8).collect()
}

fn on_threads(threads: usize, work: impl FnOnce() + Send) {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work);
}

#[test]
fn nimbers_are_right_on_any_number_of_threads() {
    let (values, limits) = (values(), Limits::default());
    for threads in [1, 2, 5] {
        on_threads(threads, || {
            let mut search = NimberSearch::<Kayles>::new(MEMORY);
            for row in (0..=LONGEST).rev() {
                assert_eq!(search.nimber(&[row], &limits), Ok(values[usize::from(row)]));
            }
        });
    }
}

#[test]
fn a_sum_has_only_the_xor_of_its_parts() {
    let values = values();
    for nimber in 0..16 {
        let found = NimberSearch::<Kayles>::new(MEMORY).has_nimber(
            &[27, 200, 15, 200, 40],
            nimber,
            &Limits::default(),
        );
        assert_eq!(found, Ok(nimber == values[27] ^ values[15] ^ values[40]));
    }
}

#[test]
fn a_search_that_runs_out_of_work_can_go_on() {
    let mut search = NimberSearch::<Kayles>::new(MEMORY);
    assert_eq!((search.nimber_within(&[70], 100), search.known(&[70])), (None, None));
    let found = (0..1_000).find_map(|_| search.nimber_within(&[70], 1_000));
    assert_eq!((found, search.known(&[70])), (Some(values()[70]), Some(values()[70])));
}

#[test]
fn limits_end_the_search() {
    let kind = |limits| {
        NimberSearch::<Kayles>::new(MEMORY).nimber(&[LONGEST], &limits).unwrap_err().kind()
    };
    assert_eq!(kind(Limits::default().with_time(Duration::ZERO)), ErrorKind::Undecided);
    let stopped = Limits::default();
    stopped.stop().request();
    assert_eq!(kind(stopped), ErrorKind::Interrupted);
}

#[test]
fn a_proof_holds_all_that_it_rests_on() {
    let (mut search, limits) = (NimberSearch::<Kayles>::new(MEMORY), Limits::default());
    let mut proof = search.proof(&limits);
    assert_eq!(proof.add_nimber(&[27]), Ok(8));
    let listed: HashMap<_, _> = proof.finish().unwrap().into_iter().collect();
    let values = values();
    assert!(listed.iter().all(|(part, &nimber)| values[usize::from(part[0])] == nimber));
    let mut reached = Vec::new();
    let _ = Kayles::default().for_each_option(&[27], |sum| {
        let own = |row| if sum[0] == sum[1] { Some(0) } else { listed.get(&vec![row]).copied() };
        reached.extend(own(sum[0]).zip(own(sum[1])).map(|(left, right)| left ^ right));
        ControlFlow::Continue(())
    });
    assert!((0..8).all(|nimber| reached.contains(&nimber)));
}

/// The work that it takes to find the nimber of a row, with the store in `folder`.
fn work_with_store(folder: &Path, row: u8) -> u64 {
    let mut work = 0;
    on_threads(1, || {
        let mut search = NimberSearch::<Slow>::with_store(
            &Limits::default().with_memory(MEMORY).with_cache(Some(folder.into())),
        );
        assert_eq!(search.nimber(&[row], &Limits::default()), Ok(row % 3));
        work = search.work();
    });
    work
}

#[test]
fn a_store_saves_work_and_damage_to_it_costs_only_work() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, path) = (folder.path(), folder.path().join("slow-1.nimbers"));
    let afresh = work_with_store(folder, 120);
    let sound = fs::read(&path).unwrap();
    let resumed = work_with_store(folder, 120);
    assert!(2 * resumed < afresh, "{resumed} after {afresh}");

    let torn = &sound[..sound.len() - 5];
    fs::write(&path, [torn, b"junk", &sound, torn].concat()).unwrap();
    assert_eq!(work_with_store(folder, 120), resumed);

    for place in [0, 7, 8, 16, 17, 18, 34, sound.len() - 1] {
        let mut damaged = sound.clone();
        damaged[place] ^= 1;
        fs::write(&path, damaged).unwrap();
        work_with_store(folder, 120);
    }
}

#[test]
fn searches_at_once_share_a_store() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let afresh = std::thread::scope(|scope| {
        let searches = [120, 180, 240].map(|row| scope.spawn(move || work_with_store(folder, row)));
        searches.map(|search| search.join().unwrap()).into_iter().max()
    });
    assert!(Some(2 * work_with_store(folder, 240)) < afresh);
}

#[test]
fn a_store_that_cannot_be_written_costs_only_time() {
    let file = tempfile::NamedTempFile::new().unwrap();
    assert_eq!(work_with_store(file.path(), 120), work_with_store(file.path(), 120));
}

/// `S` has a move to the won `T`, which looks easy and takes a million options to refute; and one to
/// the lost `L`, which looks hard and has no move.
#[derive(Default)]
struct Trap<const KNOWS_WORK: bool>;

impl<const KNOWS_WORK: bool> Impartial for Trap<KNOWS_WORK> {
    const NAME: &'static str = "trap";
    const POWER_OF_WORK: Option<f32> = if KNOWS_WORK { Some(1.0) } else { None };

    fn parts(sum: &[u8]) -> impl Iterator<Item = &[u8]> {
        (!sum.is_empty()).then_some(sum).into_iter()
    }

    fn for_each_option(
        &mut self,
        part: &[u8],
        mut visit: impl FnMut(&[u8]) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        match part {
            b"S" => [b"T", b"L"].into_iter().try_for_each(|option| visit(option)),
            b"T" => visit(b"X"),
            b"X" => (0..1_000_u16).try_for_each(|number| visit(&number.to_le_bytes())),
            [_, _] => (0..1_000).try_for_each(|left| visit(if left < 999 { b"L" } else { b"" })),
            _ => ControlFlow::Continue(()),
        }
    }

    fn effort(part: &[u8]) -> Effort {
        Effort::new(1.0, if part == b"L" { 1e4 } else { 1.0 })
    }
}

#[test]
fn a_search_leaves_a_part_that_takes_far_more_work_than_estimated() {
    assert_eq!(NimberSearch::<Trap<false>>::new(1 << 24).has_nimber_within(b"S", 0, 100_000), None);
    let mut search = NimberSearch::<Trap<true>>::new(1 << 24);
    assert_eq!(search.has_nimber_within(b"S", 0, 100_000), Some(false));
}
