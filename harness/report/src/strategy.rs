//! A game's strategy for people: as indented text, as LaTeX, and as boards.

use std::collections::{HashSet, VecDeque};

use parlour_files::latex_text;
use parlour_rules::drawing::Drawing;
use parlour_rules::text::printable;
use parlour_rules::{
    AnyGame, Continuation, Limits, Player, Position, Response, Result, StrategyTree, Value, bail_if,
};

use crate::drawing::Figure;
use crate::panels::sheet;

const MOST_LATEX_LINES: usize = 20_000;
/// Deeper lines are not indented further in LaTeX, where they would leave the page.
const DEEPEST_INDENT: usize = 20;
const MOST_BOARDS: usize = 120;

/// A [`StrategyTree`], line by line.
pub struct WrittenStrategy<'a> {
    game: &'a AnyGame,
    root: &'a Position,
    title: String,
    lines: Vec<Line<'a>>,
    /// By node: its label, if some line leads to it from afar.
    labels: Vec<Option<usize>>,
}

struct Line<'a> {
    depth: usize,
    response: &'a Response,
    /// Whether it is the only line of its node.
    is_alone: bool,
    /// The node whose lines follow it.
    opens: Option<usize>,
    /// A game that leads here, if there is one.
    moves: Option<String>,
}

impl<'a> WrittenStrategy<'a> {
    /// `tree` gets `value` for `strategist` from `root`.
    ///
    /// # Errors
    /// If the limits run out.
    pub fn new(
        (game, root): (&'a AnyGame, &'a Position),
        tree: &'a StrategyTree,
        (strategist, value): (Player, Value),
        limits: &Limits,
    ) -> Result<Self> {
        let owners = owners(tree);
        let (mut lines, mut is_cited) = (Vec::new(), vec![false; tree.nodes.len()]);
        let mut waiting = vec![(0, &tree.opening, &[][..], Some((root.clone(), String::new())))];
        while let Some((depth, response, siblings, before)) = waiting.pop() {
            limits.check()?;
            let reached = before.and_then(|before| example(before, response, siblings));
            let opens = match response.then {
                Continuation::Node(node) if std::ptr::eq(owners[node], response) => Some(node),
                Continuation::Node(node) | Continuation::Equivalent(node) => {
                    is_cited[node] = true;
                    None
                }
                _ => None,
            };
            let below = opens.map_or(&[][..], |node| &tree.nodes[node]);
            waiting
                .extend(below.iter().rev().map(|next| (depth + 1, next, below, reached.clone())));
            let moves = reached.map(|(_, moves)| moves);
            lines.push(Line { depth, response, is_alone: siblings.len() == 1, opens, moves });
        }
        let mut labels = vec![None; tree.nodes.len()];
        let cited = lines.iter().filter_map(|line| line.opens).filter(|&node| is_cited[node]);
        cited.zip(1..).for_each(|(node, label)| labels[node] = Some(label));
        let aim = if value == Value::Win { "wins" } else { "never loses" };
        let title = format!("How the {strategist} player {aim} {}", game.spec());
        Ok(Self { game, root, title, lines, labels })
    }

    /// How many lines its tree has.
    pub fn rows(&self) -> u64 {
        self.lines.len() as u64
    }

    fn words(&self, line: &Line<'_>) -> String {
        let Response { after, play, then } = line.response;
        let condition = match &after[..] {
            _ if line.depth == 0 => String::new(),
            [] if line.is_alone => "after any move: ".into(),
            [] => "after any other move: ".into(),
            [only] => format!("if he plays {only}: "),
            [some @ .., last] => format!("if he plays {} or {last}: ", some.join(", ")),
        };
        let own = (!play.is_empty()).then(|| format!("play {}", play.join(" then ")));
        let label =
            |node: usize| self.labels[node].map_or(String::new(), |label| format!(" [{label}]"));
        let rest = match then {
            Continuation::Node(node) if line.opens.is_some() => {
                let waits = if line.depth == 0 { "he begins" } else { "he moves again" };
                return format!("{condition}{}{}", own.unwrap_or(waits.into()), label(*node));
            }
            Continuation::Node(node) => format!("go on as at{}", label(*node)),
            Continuation::Equivalent(node) => format!("go on by symmetry with{}", label(*node)),
            Continuation::Over(Value::Win) => "you have won".into(),
            Continuation::Over(value) => format!("it is a {value}"),
            Continuation::Pairs(pairs) => {
                format!(
                    "keep the pairs {}",
                    Vec::from_iter(pairs.iter().map(|pair| pair.join("/"))).join(" ")
                )
            }
            Continuation::Unlisted => "the rest is not listed".into(),
        };
        format!("{condition}{}{rest}", own.map_or(String::new(), |own| own + "; "))
    }

    fn legend(&self) -> Vec<&'static str> {
        let has = |kind: fn(&Continuation) -> bool| {
            self.lines.iter().any(|line| kind(&line.response.then))
        };
        let sentences = [
            (true, "The lines indented below a move of yours answer his next move."),
            (
                self.labels.iter().any(Option::is_some),
                "A number in brackets after your move marks a place that other lines lead to.",
            ),
            (
                has(|then| matches!(then, Continuation::Equivalent(_))),
                "By symmetry, your position is that one turned, reflected or rearranged; change the moves likewise.",
            ),
            (
                has(|then| matches!(then, Continuation::Pairs(_))),
                "To keep pairs: when he takes one cell of a pair, take the other. After any other move, take a cell of a free pair.",
            ),
        ];
        sentences
            .into_iter()
            .filter_map(|(is_needed, sentence)| is_needed.then_some(sentence))
            .collect()
    }

    /// In a game of heaps or petals, one of each kind of position that the strategy leaves to the opponent.
    fn safe_positions(&self) -> Vec<String> {
        let spec = self.game.spec();
        if !matches!(spec.split(':').next(), Some("nim" | "daisy" | "octal")) {
            return Vec::new();
        }
        let (mut classes, mut safe) = (HashSet::new(), Vec::new());
        for line in self.lines.iter().filter(|line| line.opens.is_some()) {
            let mut position = self.root.clone();
            let is_legal =
                line.moves.as_ref().is_some_and(|moves| position.play_line(moves).is_ok());
            safe.extend((is_legal && classes.insert(position.class())).then(|| position.text()));
        }
        safe
    }

    const SAFE: &'static str =
        "The safe positions, which you leave to him, apart from the order of their parts:";

    /// As indented text.
    pub fn text(&self) -> String {
        let mut blocks = vec![printable(&self.title).into_owned(), self.root.diagram()];
        if let safe @ [_, ..] = &self.safe_positions()[..] {
            blocks.push(format!("{}\n  {}", Self::SAFE, safe.join("\n  ")));
        }
        let tree = self
            .lines
            .iter()
            .map(|line| format!("{}{}\n", "  ".repeat(line.depth), printable(&self.words(line))));
        blocks.extend([self.legend().join("\n"), tree.collect()]);
        blocks.join("\n\n")
    }

    /// As a LaTeX document, which needs no package.
    ///
    /// # Errors
    /// If it would be too long.
    pub fn latex(&self) -> Result<String> {
        let count = self.lines.len();
        bail_if!(
            count > MOST_LATEX_LINES,
            "LaTeX is for at most {MOST_LATEX_LINES} lines, and this has {count}; try --symmetry or --depth"
        );
        let typewriter = |text: &str| {
            let line = |line: &str| format!("\\mbox{{{}}}", latex_text(line).replace(' ', "~"));
            format!(
                "{{\\ttfamily\\frenchspacing {}\\par}}",
                Vec::from_iter(text.lines().map(line)).join("\\\\\n")
            )
        };
        let title = latex_text(&self.title).replace(',', ",\\allowbreak{}");
        let mut blocks = vec![format!("\\section*{{{title}}}"), typewriter(&self.root.diagram())];
        if let safe @ [_, ..] = &self.safe_positions()[..] {
            blocks.extend([Self::SAFE.into(), typewriter(&safe.join("\n"))]);
        }
        let tree = self.lines.iter().map(|line| {
            let indent = line.depth.min(DEEPEST_INDENT);
            format!(
                "\\hspace*{{{indent}em}}\\hangindent={}em {}\\par\n",
                indent + 2,
                latex_text(&self.words(line))
            )
        });
        blocks.extend([self.legend().join("\n"), tree.collect()]);
        let body = blocks.join("\n\n\\medskip\n");
        Ok(format!(
            "\\documentclass{{article}}\n\\setlength{{\\parindent}}{{0pt}}\n\\begin{{document}}\n\\raggedright\n{body}\\end{{document}}\n"
        ))
    }

    /// A board for each line, of as many levels as fit on a sheet.
    ///
    /// # Errors
    /// If the game cannot be drawn, or the limits run out.
    pub fn boards(&self, limits: &Limits) -> Result<Figure> {
        let within = |deepest| self.lines.iter().filter(move |line| line.depth <= deepest);
        let deepest =
            (1..=MOST_BOARDS).take_while(|&deepest| within(deepest).count() <= MOST_BOARDS).last();
        let (mut frames, mut labels, mut above) = (Vec::new(), Vec::new(), Vec::new());
        for line in within(deepest.unwrap_or(1)).take(MOST_BOARDS) {
            limits.check()?;
            let Some(moves) = &line.moves else { continue };
            let drawing = self.root.draw(moves)?;
            frames.push(Vec::from_iter(drawing.frame(drawing.frames() - 1).cloned()));
            above.truncate(line.depth);
            let place = above.last().map_or(String::new(), |parent| format!(", from {parent}"));
            above.push(frames.len());
            let words = self.words(line);
            labels.push((
                frames.len() - 1,
                format!(
                    "Board {}{place}\n{}",
                    frames.len(),
                    words.replacen(": ", ":\n", 1).replace("; ", ";\n")
                ),
            ));
        }
        let cut = (labels.len() < self.lines.len())
            .then_some("These are the first levels; a txt file has all.");
        let lead =
            "Each board shows the position after your move; where he had several, it shows one.";
        let caption =
            Vec::from_iter([lead].into_iter().chain(self.legend().into_iter().skip(1)).chain(cut))
                .join(" ");
        sheet(&self.title, &caption, &Drawing::of_frames(frames), &labels)
    }
}

/// For each node, the response nearest to the root that leads to it. The node is written out there.
fn owners(tree: &StrategyTree) -> Vec<&Response> {
    let (mut owners, mut waiting) = (vec![None; tree.nodes.len()], VecDeque::from([&tree.opening]));
    while let Some(response) = waiting.pop_front() {
        if let Continuation::Node(node) = response.then
            && owners[node].is_none()
        {
            owners[node] = Some(response);
            waiting.extend(&tree.nodes[node]);
        }
    }
    owners.into_iter().map(|owner| owner.unwrap_or(&tree.opening)).collect()
}

/// The position and the game after one of the moves that `response` answers, and after the answer.
fn example(
    (mut position, mut moves): (Position, String),
    response: &Response,
    siblings: &[Response],
) -> Option<(Position, String)> {
    let is_other = |text: &String| siblings.iter().all(|sibling| !sibling.after.contains(text));
    let his = match response.after.first() {
        None if !siblings.is_empty() => Some(position.moves().ok()?.into_iter().find(is_other)?),
        listed => listed.cloned(),
    };
    for text in his.iter().chain(&response.play) {
        position.play(text).ok()?;
        moves.extend([" ", text]);
    }
    Some((position, moves))
}
