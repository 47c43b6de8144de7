use super::*;
use crate::network::NIMBERS;
use crate::network::weights::{SHIPPED, read};
use crate::position_reader;

fn key_of(text: &str) -> Vec<u8> {
    Lands::default().key(&position_reader::read(text).unwrap()).to_vec()
}

#[test]
fn the_gradient_is_the_slope_of_the_loss() {
    let weights = random_weights(&mut Rng::seeded(1));
    let example =
        Example { part: key_of("0*4.AB.1a1a|AC.0.2|BC1").into(), possible: 0b1_0110_0100 };
    let (mut network, mut transposed, mut gradient) =
        (Network::default(), weights.clone(), vec![Row::ZERO; ROWS]);
    transpose(&weights, &mut transposed);
    let (_, slope) = example.loss(|part| network.evaluate(&weights, part));
    network.tape.backward(&transposed, slope, &mut gradient);
    let matrices = (FEATURE_ROWS..ROWS).step_by(WIDTH).map(|first| first..first + WIDTH);
    for rows in matrices.chain(std::iter::once(0..FEATURE_ROWS)) {
        let slope = gradient[rows.clone()].iter().map(|row| row.dot(row)).sum::<f32>().sqrt();
        let [before, after] = [-0.004, 0.004].map(|step| {
            let mut weights = weights.clone();
            rows.clone().for_each(|row| weights[row].add(step / slope, &gradient[row]));
            example.loss(|part| network.evaluate(&weights, part)).0
        });
        let measured = (after - before) / 0.008;
        assert!((measured / slope - 1.0).abs() < 0.1, "{rows:?}: {measured} is not {slope}");
    }
}

#[test]
fn stored_weights_are_near_the_real_ones() {
    let weights = random_weights(&mut Rng::seeded(2));
    let read = read(&stored(&weights));
    assert_eq!([read.len(), SHIPPED.len()], [ROWS; 2]);
    for (mut error, real) in read.into_iter().zip(&weights) {
        error.add(-1.0, real);
        assert!(error.dot(&error) < 1e-4 * real.dot(real));
    }
}

#[test]
fn examples_are_true_and_the_shipped_weights_mostly_know_them() {
    let [mut search, mut other] = [(); 2].map(|()| NimberSearch::<Lands>::new(1 << 28));
    let (mut rng, mut network, mut known) = (Rng::seeded(3), Network::default(), 0);
    let (mut examples, _) = explore(&mut search, &SHIPPED[..].into(), 8, 60_000, &[], &mut rng);
    examples.retain(|example| key::lives(&example.part) < 13);
    rng.shuffle(&mut examples);
    for Example { part, possible } in &examples[..100] {
        let nimber = usize::from(other.nimber_within(part, u64::MAX).unwrap()).min(NIMBERS);
        assert_eq!(possible >> nimber & 1, 1);
        let chances = network.evaluate(&SHIPPED, part).chances;
        known += i32::from(
            chances.get(nimber).is_some_and(|own| chances.iter().all(|chance| chance <= own)),
        );
    }
    assert!(known > 55, "{known}");
}

#[test]
fn an_overrun_raises_the_work_that_is_expected() {
    let (mut search, mut rng) = (NimberSearch::<Lands>::new(1 << 28), Rng::seeded(4));
    let (mut weights, mut network) = (random_weights(&mut rng), Network::default());
    let (_, overruns) = explore(&mut search, &weights[..].into(), 9, 100_000, &[], &mut rng);
    let (mut transposed, mut gradient) = (weights.clone(), vec![Row::ZERO; ROWS]);
    transpose(&weights, &mut transposed);
    let (before, slope) = overruns[0].loss(|part| network.evaluate(&weights, part));
    network.tape.backward(&transposed, slope, &mut gradient);
    weights.iter_mut().zip(&gradient).for_each(|(row, slope)| row.add(-0.001, slope));
    assert!(overruns[0].loss(|part| network.evaluate(&weights, part)).0 < before);
}

#[test]
fn the_shipped_weights_keep_a_search_small() {
    for (start, is_lost) in [("0*19", true), ("0*23", false)] {
        let mut search = NimberSearch::<Lands>::new(1 << 28);
        assert_eq!(search.has_nimber_within(&key_of(start), 0, 1_500_000), Some(is_lost));
    }
}

#[test]
fn a_run_gives_the_same_bytes_on_any_number_of_threads() {
    let run = |threads, seed| {
        let (pool, mut last) =
            (rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap(), Vec::new());
        let mut save = |_: &str, bytes: &[u8]| {
            last = bytes.to_vec();
            Ok::<_, ()>(())
        };
        pool.install(|| learn_sprouts_weights(seed, 3e-5, &mut save)).unwrap();
        last
    };
    let bytes = run(1, 1);
    assert!(bytes == run(3, 1) && bytes != run(1, 2));
}
