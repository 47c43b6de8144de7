//! A strategy as nested lines of words, from which its text, its graph and its picture are made.

use std::fmt::{self, Display};
use std::io::Write;

use num_traits::Zero;
use parlour_files::dot_text;
use parlour_puzzle_rules::arrangement::Arrangement;
use parlour_puzzle_rules::{Matrix, PathPuzzle, SecretPuzzle, Tree, split};
use parlour_rules::text::counted;
use parlour_rules::{Player, Result};

use crate::{Equilibrium, Shortest, Solutions};

/// A tree of words. Each branch comes before those below it.
#[derive(Clone, Debug)]
pub struct Outline {
    /// The first is the root.
    pub branches: Vec<Branch>,
}

/// One node of an [`Outline`].
#[derive(Clone, Debug)]
pub struct Branch {
    /// How many lie above it.
    pub depth: usize,
    /// What leads here.
    pub condition: String,
    /// What to do, or what is found.
    pub action: String,
}

impl Display for Branch {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let colon = if self.condition.is_empty() { "" } else { ": " };
        write!(formatter, "{}{colon}{}", self.condition, self.action)
    }
}

impl Outline {
    fn add(&mut self, depth: usize, condition: impl Into<String>, action: impl Into<String>) {
        self.branches.push(Branch { depth, condition: condition.into(), action: action.into() });
    }

    /// With a `deepest` level, what lies below that is only counted.
    pub fn of_tree(
        rules: &dyn SecretPuzzle,
        secrets: &[u32],
        tree: &Tree,
        deepest: Option<u32>,
    ) -> Self {
        let mut outline = Self { branches: Vec::new() };
        let mut waiting = vec![(0, String::new(), secrets.to_vec(), tree)];
        while let Some((depth, condition, secrets, tree)) = waiting.pop() {
            match tree {
                Tree::Answer(answer) => {
                    outline.add(depth, condition, format!("answer {}", rules.answer_text(*answer)))
                }
                Tree::Ask(query, _) if deepest == Some(depth as u32) && secrets.len() > 1 => {
                    let within = counted(tree.depth(), rules.nouns());
                    let rest = format!("{} secrets, within {within}", secrets.len());
                    outline.add(depth, condition, format!("{} ({rest})", rules.query_words(query)));
                }
                Tree::Ask(query, _) => {
                    outline.add(depth, condition, rules.query_words(query));
                    for (reply, part) in split(rules, &secrets, query).into_iter().rev() {
                        waiting.extend(
                            tree.branch(reply)
                                .map(|next| (depth + 1, rules.reply_words(reply), part, next)),
                        );
                    }
                }
            }
        }
        outline
    }

    pub(crate) fn of_path(rules: &dyn PathPuzzle, root: &[u8], found: &Shortest) -> Self {
        let (mut outline, start) = (Self { branches: Vec::new() }, rules.position_text(root));
        let steps =
            found.solution.as_ref().map(|line| counted(line.len() as u64, ["move", "moves"]));
        outline.add(0, "", format!("{} from {start}", steps.unwrap_or("no solution".into())));
        for (number, (step, after)) in (1..).zip(found.solution.iter().flatten()) {
            outline.add(1, format!("{number}. {}", step.words), rules.position_text(after));
        }
        outline
    }

    /// The value, and each player's mix.
    pub fn of_equilibrium(matrix: &Matrix, found: &Equilibrium) -> Self {
        let mut outline = Self { branches: Vec::new() };
        outline.add(0, "", format!("value {} for the first player", found.value));
        for player in Player::BOTH {
            outline.add(1, "", format!("the {player} player's mix"));
            let shares = matrix.moves(player).iter().zip(&found.mixes[player.index()]);
            shares
                .filter(|(_, share)| !share.is_zero())
                .for_each(|(name, share)| outline.add(2, name, share.to_string()));
        }
        outline
    }

    /// The count, and the lines of each solution.
    pub(crate) fn of_solutions(rules: &Arrangement, found: &Solutions) -> Self {
        let mut outline = Self { branches: Vec::new() };
        outline.add(0, "", found.summary(rules));
        for (number, solution) in (1..).zip(&found.listed) {
            outline.add(1, "", format!("solution {number}"));
            rules.notation.picture(solution).into_iter().for_each(|line| outline.add(2, "", line));
        }
        outline
    }

    /// Indented text.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.branches.iter().map(|branch| format!("{}{branch}", "  ".repeat(branch.depth)))
    }

    /// For each branch, the place of the one above it; the root has none.
    pub fn parents(&self) -> Vec<Option<usize>> {
        let mut above = Vec::new();
        let parent = |(place, branch): (usize, &Branch)| {
            above.truncate(branch.depth);
            let parent = above.last().copied();
            above.push(place);
            parent
        };
        self.branches.iter().enumerate().map(parent).collect()
    }

    pub(crate) fn write_dot(&self, out: &mut impl Write) -> Result<()> {
        writeln!(out, "digraph strategy {{\n  rankdir=LR;\n  node [shape=box];")?;
        for (place, (branch, parent)) in self.branches.iter().zip(self.parents()).enumerate() {
            writeln!(out, "  n{place} [label={}];", dot_text(&branch.action))?;
            if let Some(parent) = parent {
                writeln!(out, "  n{parent} -> n{place} [label={}];", dot_text(&branch.condition))?;
            }
        }
        Ok(writeln!(out, "}}")?)
    }
}
