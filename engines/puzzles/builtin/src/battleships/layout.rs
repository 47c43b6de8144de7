//! Where ships may lie.

use parlour_rules::{Error, Result, Rng, bail, bail_if};

use super::{Battleships, Berth, Cells, Sea, Ship, sort_longest_first};
use crate::lists::joined;

const MOST_SHIPS: usize = 32;
/// How often a fleet is laid out ship by ship before the board counts as too crowded.
const TRIES_AT_FIRST: usize = 20_000;
const TRIES_LATER: usize = 200;
/// Laying out ship by ship favours some layouts. Moving each ship at random so often evens that out.
const SHUFFLES: usize = 8;

impl Battleships {
    pub(super) fn new(size: usize, salvo: usize, mut lengths: Vec<usize>) -> Result<Self> {
        bail_if!(lengths.len() > MOST_SHIPS, "a fleet has at most {MOST_SHIPS} ships");
        sort_longest_first(&mut lengths);
        let mut game = Self { size, salvo, lengths, berths: Vec::new(), spare: Vec::new() };
        game.berths = (0..=game.lengths[0]).map(|length| game.find_berths(length)).collect();
        let mut rng = Rng::seeded(0);
        game.spare =
            (0..TRIES_AT_FIRST).find_map(|_| game.try_layout(&mut rng)).ok_or_else(|| {
                Error::input(
                    "no way was found to lay out the fleet; give a larger size or a smaller fleet",
                )
            })?;
        Ok(game)
    }

    pub(super) fn hull(&self, Ship { bow, stern }: Ship) -> Cells {
        (bow..=stern)
            .step_by(if bow / self.size == stern / self.size { 1 } else { self.size })
            .collect()
    }

    fn find_berths(&self, length: usize) -> Vec<Berth> {
        if !self.lengths.contains(&length) {
            return Vec::new();
        }
        let (size, reach) = (self.size, length - 1);
        let across =
            (0..size * size).filter(|bow| bow % size + reach < size).map(|bow| (bow, bow + reach));
        let down = (0..size * size).filter(|bow| reach > 0 && bow / size + reach < size);
        let berth = |(bow, stern)| {
            let (ship, hull) = (Ship { bow, stern }, self.hull(Ship { bow, stern }));
            let on_border =
                |cell: usize| [cell % size, cell / size].map(|at| at == 0 || at == size - 1);
            let near = |from: usize, to: usize| from.saturating_sub(1)..size.min(to + 2);
            let row = |y: usize| near(bow % size, stern % size).map(move |x| y * size + x);
            let halo = near(bow / size, stern / size).flat_map(row).collect();
            let sides = hull.iter().flat_map(on_border).filter(|&is_on| is_on).count();
            (sides <= 1).then_some(Berth { ship, length, hull, halo })
        };
        across.chain(down.map(|bow| (bow, bow + reach * size))).filter_map(berth).collect()
    }

    /// One of the berths that are clear of `taken`, each as likely as the others.
    fn free_berth(&self, length: usize, taken: Cells, rng: &mut Rng) -> Option<Berth> {
        let mut free = self.berths[length].iter().filter(|berth| !berth.hull.meets(taken));
        let count = Some(free.clone().count()).filter(|&count| count > 0)?;
        free.nth(rng.below(count)).copied()
    }

    fn try_layout(&self, rng: &mut Rng) -> Option<Vec<Berth>> {
        let mut taken = Cells::default();
        let place = |&length: &usize| {
            self.free_berth(length, taken, rng).inspect(|berth| taken = taken | berth.halo)
        };
        self.lengths.iter().map(place).collect()
    }

    pub(super) fn random_fleet(&self, rng: &mut Rng) -> Vec<Ship> {
        let mut layout = (0..TRIES_LATER)
            .find_map(|_| self.try_layout(rng))
            .unwrap_or_else(|| self.spare.clone());
        for moved in (0..SHUFFLES).flat_map(|_| 0..self.lengths.len()) {
            let others = layout.iter().enumerate().filter(|(own, _)| *own != moved);
            let taken = others.fold(Cells::default(), |taken, (_, berth)| taken | berth.halo);
            layout[moved] =
                self.free_berth(self.lengths[moved], taken, rng).unwrap_or(layout[moved]);
        }
        layout.iter().map(|berth| berth.ship).collect()
    }

    pub(super) fn check_fleet(&self, fleet: &[Ship]) -> Result<()> {
        let (mut taken, mut lengths) = (Cells::default(), Vec::new());
        for (number, ship) in (1..).zip(fleet) {
            let fault = |cause: &str| Error::input(format_args!("ship {number} {cause}"));
            let berth = self.berths.iter().flatten().find(|berth| berth.ship == *ship).ok_or_else(|| {
                fault("must be straight, of a length in the fleet, and have at most one cell side on the border")
            })?;
            bail_if!(berth.hull.meets(taken), fault("touches another"));
            taken = taken | berth.halo;
            lengths.push(berth.length);
        }
        sort_longest_first(&mut lengths);
        if lengths != self.lengths {
            let lengths = joined(&self.lengths, "-");
            bail!("the ships' lengths must be {lengths}");
        }
        Ok(())
    }

    /// The cells that the replies allow a ship of `length`: those not shot at, and those of the
    /// salvos that hit such a ship.
    pub(super) fn waters(&self, sea: &Sea, length: usize) -> Cells {
        let clear = sea.salvos.iter().filter(|salvo| !salvo.hits.contains(&length));
        (0..self.size * self.size).collect::<Cells>()
            - clear.flat_map(|salvo| salvo.shots.iter().copied()).collect()
    }

    /// How many cells of the other side's ships of `length` have not been hit.
    pub(super) fn afloat(&self, sea: &Sea, length: usize) -> usize {
        let hits = sea.salvos.iter().flat_map(|salvo| &salvo.hits).filter(|&&hit| hit == length);
        self.lengths.iter().filter(|&&own| own == length).sum::<usize>() - hits.count()
    }
}
