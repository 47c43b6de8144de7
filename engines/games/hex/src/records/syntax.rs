//! The syntax of SGF, as far as it takes to find the main line of each game.

use parlour_rules::text::quoted;
use parlour_rules::{Error, Result, bail};

/// Some programs do not escape these.
const NAMES: [&str; 3] = ["PB", "PW", "EV"];
const LONGEST_NAME: usize = 300;

pub(super) struct Node {
    pub(super) line: usize,
    /// A property with several values comes once for each.
    pub(super) properties: Vec<(String, String)>,
}

impl Node {
    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.properties.iter().find(|(own, _)| own == name).map(|(_, value)| value.trim())
    }
}

pub(super) struct MainLine<'a> {
    /// At least the root.
    pub(super) nodes: Vec<Node>,
    /// The text before it and, if it is the last game, the text after it.
    pub(super) skipped: [&'a str; 2],
}

/// The games of a collection. It keeps no tree, so variations may nest to any depth.
pub(super) struct MainLines<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> MainLines<'a> {
    /// `None` unless a game begins in `text`. Words may come before it, as in a mail.
    pub(super) fn of(text: &'a str) -> Option<Self> {
        next_game(text).map(|_| Self { rest: text, line: 1 })
    }

    fn advance(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.line += taken.bytes().filter(|&byte| byte == b'\n').count();
        self.rest = rest;
        taken
    }

    fn peek(&mut self) -> Option<char> {
        self.advance(self.rest.len() - self.rest.trim_start().len());
        self.rest.chars().next()
    }

    fn game(&mut self) -> Result<Vec<Node>> {
        let (mut nodes, mut depth) = (Vec::<Node>::new(), 0_usize);
        // The first variation of each node comes first, so the main line ends at the first `)`.
        let (mut on_main_line, mut names_its_game) = (true, false);
        loop {
            match self.peek() {
                Some('(') => depth += 1,
                Some(')') => (depth, on_main_line) = (depth - 1, false),
                Some(';') if on_main_line => {
                    nodes.push(Node { line: self.line, properties: Vec::new() });
                }
                Some(';') => {}
                Some(_) => {
                    let name = self.name()?;
                    names_its_game |= name == "GM";
                    while self.peek() == Some('[') {
                        let value = self.value(&name, names_its_game)?;
                        if let Some(node) = nodes.last_mut().filter(|_| on_main_line) {
                            node.properties.push((name.clone(), value));
                        }
                    }
                    continue;
                }
                None => bail!("the record is cut short: a `)` is missing"),
            }
            self.advance(1);
            if depth == 0 {
                return Ok(nodes);
            }
        }
    }

    fn name(&mut self) -> Result<String> {
        let Some((name, length)) = property_name(self.rest) else {
            let found = quoted(self.rest.lines().next().unwrap_or_default());
            bail!("expected a property such as B[a1] at {found}");
        };
        self.advance(length);
        Ok(name)
    }

    /// Little Golem, which writes no `GM`, does not even escape a backslash.
    fn value(&mut self, name: &str, has_escapes: bool) -> Result<String> {
        self.advance(1);
        let loose = NAMES.contains(&name).then(|| end_of_name(self.rest, has_escapes)).flatten();
        let end = loose.or_else(|| unescaped_ends(self.rest).next());
        let end = end.ok_or_else(|| Error::input(format_args!("{name}[ has no closing `]`")))?;
        let written = self.advance(end);
        self.advance(1);
        Ok(if written.contains('\\') { unescape(written) } else { written.into() })
    }
}

impl<'a> Iterator for MainLines<'a> {
    type Item = Result<MainLine<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        let before = self.advance(next_game(self.rest)?);
        let nodes = self.game();
        let after = if next_game(self.rest).is_none() { self.rest } else { "" };
        let mut game = nodes.map(|nodes| MainLine { nodes, skipped: [before, after] });
        // A `)` too many must not pass for the end of the game.
        if game.is_ok() && self.peek() == Some(';') && opens_node(self.rest) {
            game = Err(Error::input("moves follow the `)` that ends the game"));
        }
        Some(game.map_err(|error| {
            self.rest = "";
            error.at(format_args!("line {}", self.line))
        }))
    }
}

fn next_game(text: &str) -> Option<usize> {
    let mut is_comment = false;
    let mut marks = text.match_indices(['(', '#', '\n']);
    marks.find_map(|(at, mark)| {
        is_comment =
            mark == "#" && (at == 0 || text[..at].ends_with('\n')) || is_comment && mark != "\n";
        (mark == "(" && !is_comment && opens_node(&text[at + 1..])).then_some(at)
    })
}

/// Whether `text` begins with `;` and then a property, another node or a variation.
fn opens_node(text: &str) -> bool {
    let rest = text.trim_start().strip_prefix(';').map(str::trim_start);
    rest.is_some_and(|rest| rest.starts_with([';', '(']) || property_name(rest).is_some())
}

/// The name in capitals, and its length as written. Before `FF[4]`, `SiZe` stood for `SZ`.
fn property_name(text: &str) -> Option<(String, usize)> {
    let length = text.bytes().take_while(u8::is_ascii_alphabetic).count();
    let (written, rest) = text.split_at(length);
    if length == 0 || !rest.trim_start().starts_with('[') {
        return None;
    }
    let capitals = || written.chars().filter(char::is_ascii_uppercase).collect();
    Some((if length > 2 { capitals() } else { written.to_ascii_uppercase() }, length))
}

fn unescaped_ends(text: &str) -> impl Iterator<Item = usize> {
    let mut is_escaped = false;
    text.bytes().enumerate().filter_map(move |(at, byte)| {
        let ends = byte == b']' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        ends.then_some(at)
    })
}

/// The first `]` of the line after which the record can go on.
fn end_of_name(text: &str, has_escapes: bool) -> Option<usize> {
    let line = text[..text.floor_char_boundary(LONGEST_NAME)].lines().next()?;
    let goes_on = |at: &usize| {
        let rest = text[at + 1..].trim_start();
        if let Some(rest) = rest.strip_prefix(')') {
            let rest = rest.trim_start_matches([')', ' ']);
            return rest.is_empty() || rest.starts_with(['(', '\r', '\n']);
        }
        let is_property = |(name, length): (String, usize)| {
            name.len() == 2 || length == 1 && rest.starts_with(['B', 'W', 'C', 'N'])
        };
        opens_node(rest.strip_prefix('(').unwrap_or(rest))
            || property_name(rest).is_some_and(is_property)
    };
    if has_escapes {
        unescaped_ends(line).find(goes_on)
    } else {
        line.match_indices(']').map(|(at, _)| at).find(goes_on)
    }
}

fn unescape(written: &str) -> String {
    let (mut text, mut letters) = (String::new(), written.chars());
    while let Some(letter) = letters.next() {
        match (letter == '\\').then(|| letters.next()).flatten() {
            Some('\n') => {}
            escaped => text.push(escaped.unwrap_or(letter)),
        }
    }
    text
}
