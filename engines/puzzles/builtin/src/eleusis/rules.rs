//! The umpire's rules. Each says which cells may be written next, given those that were accepted.

pub(super) const SIDE: i32 = 10;

/// A bit for each cell.
pub(super) type Cells = u128;
pub(super) const ALL: Cells = (1 << (SIDE * SIDE)) - 1;

/// A name, and whether a cell may lie so many rows down and columns to the right of the last one.
type Step = (&'static str, fn(i32, i32) -> bool);

const STEPS: [Step; 16] = [
    ("diagonal", |down, right| down.abs() == 1 && right.abs() == 1),
    ("straight", |down, right| down.abs() + right.abs() == 1),
    ("king", |down, right| down.abs().max(right.abs()) == 1),
    ("knight", |down, right| (down * right).abs() == 2),
    ("diagonal2", |down, right| down.abs() == 2 && right.abs() == 2),
    ("straight2", |down, right| down * right == 0 && (down + right).abs() == 2),
    ("straight3", |down, right| down * right == 0 && (down + right).abs() == 3),
    ("ring2", |down, right| down.abs().max(right.abs()) == 2),
    ("row", |down, _| down == 0),
    ("column", |_, right| right == 0),
    ("rook", |down, right| down * right == 0),
    ("bishop", |down, right| down.abs() == right.abs()),
    ("below", |down, _| down == 1),
    ("above", |down, _| down == -1),
    ("right", |_, right| right == 1),
    ("left", |_, right| right == -1),
];
/// Clockwise, each with the rows and columns that it goes.
const DIRECTIONS: [(&str, [i32; 2]); 4] =
    [("up", [-1, 0]), ("right", [0, 1]), ("down", [1, 0]), ("left", [0, -1])];

/// The rules, by number: two steps that take turns, or one alone; and then the spirals.
pub(super) struct Family {
    /// By step and by the last cell: the cells that it allows.
    steps: Vec<Vec<Cells>>,
    /// By spiral and by the first cell: the cells in order.
    spirals: Vec<Vec<Vec<u8>>>,
}

const STEP_RULES: usize = STEPS.len() * STEPS.len();
pub(super) const RULES: usize = STEP_RULES + 2 * DIRECTIONS.len();

fn place(cell: i32) -> [i32; 2] {
    [cell / SIDE, cell % SIDE]
}

/// It winds outward from `first`, and passes over what lies off the sheet.
fn spiral(number: usize, first: i32) -> Vec<u8> {
    let ([mut row, mut column], mut cells) = (place(first), vec![first as u8]);
    for leg in 0..4 * SIDE as usize {
        let [down, right] = DIRECTIONS[(number / 2 + leg * [1, 3][number % 2]) % 4].1;
        for _ in 0..=leg / 2 {
            (row, column) = (row + down, column + right);
            let is_on_sheet = (0..SIDE).contains(&row) && (0..SIDE).contains(&column);
            cells.extend(is_on_sheet.then_some((row * SIDE + column) as u8));
        }
    }
    cells
}

impl Family {
    pub(super) fn new() -> Self {
        let reach = |(_, allows): &Step, last: i32| {
            let is_allowed = |&cell: &i32| {
                allows(place(cell)[0] - place(last)[0], place(cell)[1] - place(last)[1])
            };
            (0..SIDE * SIDE).filter(is_allowed).map(|cell| 1 << cell).sum()
        };
        let steps =
            STEPS.iter().map(|step| (0..SIDE * SIDE).map(|last| reach(step, last)).collect());
        let spirals =
            (0..RULES - STEP_RULES).map(|own| (0..SIDE * SIDE).map(|at| spiral(own, at)).collect());
        Self { steps: steps.collect(), spirals: spirals.collect() }
    }

    pub(super) fn name(rule: usize) -> String {
        match (rule.checked_sub(STEP_RULES), rule / STEPS.len(), rule % STEPS.len()) {
            (Some(own), ..) => {
                format!(
                    "spiral-{}-{}",
                    DIRECTIONS[own / 2].0,
                    ["clockwise", "anticlockwise"][own % 2]
                )
            }
            (None, one, other) if one == other => STEPS[one].0.into(),
            (None, one, other) => format!("{}-{}", STEPS[one].0, STEPS[other].0),
        }
    }

    /// Of the `empty` cells. Any will do at first, and whenever the rule leaves none.
    pub(super) fn allowed(&self, rule: usize, accepted: &[usize], empty: Cells) -> Cells {
        let (&[first, ..], &[.., last]) = (accepted, accepted) else { return empty };
        let own = match rule.checked_sub(STEP_RULES) {
            Some(spiral) => {
                self.spirals[spiral][first].get(accepted.len()).map_or(0, |&cell| 1 << cell)
            }
            None => self.steps[[rule % STEPS.len(), rule / STEPS.len()][accepted.len() % 2]][last],
        };
        if own & empty == 0 { empty } else { own & empty }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn allowed(name: &str, accepted: &[usize]) -> Vec<usize> {
        let rule = (0..RULES).find(|&rule| Family::name(rule) == name).unwrap();
        let empty = accepted.iter().fold(ALL, |empty, cell| empty & !(1 << cell));
        let cells = Family::new().allowed(rule, accepted, empty);
        (0..100).filter(|cell| cells >> cell & 1 == 1).collect()
    }

    #[test]
    fn holts_two_rules() {
        assert_eq!(allowed("diagonal", &[44, 55]), [46, 64, 66]);
        let spiral = [44, 45, 55, 54, 53, 43, 33, 34, 35, 36, 46];
        (1..spiral.len())
            .for_each(|n| assert_eq!(allowed("spiral-right-clockwise", &spiral[..n]), [spiral[n]]));
        assert_eq!(allowed("spiral-up-anticlockwise", &[0]), [10]);
    }

    #[test]
    fn two_steps_take_turns_and_a_dead_end_frees_the_sheet() {
        assert_eq!(allowed("knight-straight", &[0]), [12, 21]);
        assert_eq!(allowed("knight-straight", &[0, 12]), [2, 11, 13, 22]);
        assert_eq!(allowed("diagonal", &[11, 0]).len(), 98);
    }
}
