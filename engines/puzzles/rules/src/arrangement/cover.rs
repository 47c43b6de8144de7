//! Exact cover with a supply of pieces.

use super::Choice;

/// One way to lay a piece, or several that go together.
#[derive(Clone)]
pub struct Placement {
    /// In rising order.
    pub cells: Vec<usize>,
    /// Its place in the supply.
    pub piece: usize,
    /// How many of that piece it takes.
    pub copies: usize,
}

/// Each cell must be covered once, and each piece used as often as the supply says.
#[derive(Clone)]
pub struct Cover {
    /// How many cells there are. They are covered in order.
    pub cells: usize,
    /// For each piece, how many there are; `None` for any number.
    pub supply: Vec<Option<usize>>,
    /// The choices.
    pub placements: Vec<Placement>,
}

impl Cover {
    /// A problem with as many solutions as `symmetry` leaves unchanged: it lays each orbit whole.
    pub(super) fn fixed_by(&self, symmetry: &[Choice]) -> Self {
        let mut placements = Vec::new();
        for (first, Placement { piece, .. }) in self.placements.iter().enumerate() {
            let next = |&own: &usize| Some(symmetry[own] as usize).filter(|&next| next != first);
            let orbit = Vec::from_iter(std::iter::successors(Some(first), next));
            let mut cells =
                Vec::from_iter(orbit.iter().flat_map(|&own| &self.placements[own].cells).copied());
            parlour_rules::sort_by(&mut cells, Ord::cmp);
            if orbit.iter().all(|&own| own >= first) && cells.is_sorted_by(|a, b| a < b) {
                placements.push(Placement { cells, piece: *piece, copies: orbit.len() });
            }
        }
        Self { cells: self.cells, supply: self.supply.clone(), placements }
    }

    /// Why these placements are no solution, if they are none.
    pub(super) fn fault(&self, solution: &[Choice]) -> Option<&'static str> {
        let (mut layers, mut used) = (vec![0; self.cells], vec![0; self.supply.len()]);
        for placement in solution.iter().map(|&choice| &self.placements[choice as usize]) {
            placement.cells.iter().for_each(|&cell| layers[cell] += 1);
            used[placement.piece] += placement.copies;
        }
        if layers.iter().any(|&count| count != 1) {
            return Some("it does not cover each cell once");
        }
        let is_right = |(wanted, used): (&Option<usize>, usize)| wanted.is_none_or(|n| n == used);
        (!self.supply.iter().zip(used).all(is_right)).then_some("it does not use the given pieces")
    }
}
