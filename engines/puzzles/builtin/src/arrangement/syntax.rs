//! The grammar of one line of an arrangement file.

use parlour_rules::text::quoted;
use parlour_rules::{Error, Result, bail, bail_if};

const DEEPEST: usize = 40;
/// The longer before those that they begin with.
const SYMBOLS: &str = "<-> -> == != <= >= .. // = < > + - * % ^ ( ) [ ] { } ,";
const KEYWORDS: &str = "and or not implies if then else for in";
/// The binary operators below `implies`, from the loosest to the tightest.
const OPERATORS: [&str; 6] = ["or", "and", "== = != < <= > >= in", "..", "+ -", "* // %"];
const COMPARISONS: usize = 2;

pub(super) enum Expression<'a> {
    Number(i64),
    Word(&'a str),
    /// In square brackets, or in braces, where a new word is a name.
    List {
        items: Vec<Self>,
        has_names: bool,
    },
    /// A list with an item for each pass through the clauses.
    Each(Box<Self>, Vec<Clause<'a>>),
    /// A function, or an operator that is not in a chain.
    Call(&'a str, Vec<Self>),
    /// Operators that bind alike, from left to right. `[` takes an item.
    Chain(Box<Self>, Vec<(&'a str, Self)>),
}

pub(super) enum Clause<'a> {
    For(&'a str, Expression<'a>),
    If(Expression<'a>),
}

/// A name with its indices, as in `cell[row in 1..3, 1..3]`. An index need not have a name.
pub(super) struct Head<'a> {
    pub(super) name: &'a str,
    pub(super) indices: Vec<(&'a str, Expression<'a>)>,
}

pub(super) struct Parser<'a> {
    /// The first last.
    tokens: Vec<&'a str>,
    depth: usize,
}

fn is_among(token: &str, words: &str) -> bool {
    words.split(' ').any(|word| word == token)
}

fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_') && !is_among(token, KEYWORDS)
}

impl<'a> Parser<'a> {
    /// Reads the whole of `text` with `read`.
    pub(super) fn read<T>(text: &'a str, read: fn(&mut Self) -> Result<T>) -> Result<T> {
        let (mut rest, mut tokens) = (text.trim(), Vec::new());
        while let Some(first) = rest.chars().next() {
            let word = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
            let symbol =
                || SYMBOLS.split(' ').find(|symbol| rest.starts_with(symbol)).map(str::len);
            let Some(length) = Some(word).filter(|&length| length > 0).or_else(symbol) else {
                let advice = match first {
                    '/' => "; multiply out, or write // to divide and round down",
                    '.' => "; all numbers are whole",
                    '&' | '|' | '!' => "; write and, or, not",
                    _ => "",
                };
                bail!("{} has no meaning here{advice}", quoted(&first.to_string()));
            };
            tokens.push(&rest[..length]);
            rest = rest[length..].trim_start();
        }
        tokens.reverse();
        let mut parser = Self { tokens, depth: 0 };
        let found = read(&mut parser)?;
        if parser.tokens.is_empty() { Ok(found) } else { Err(parser.expected("the end")) }
    }

    fn expected(&self, what: &str) -> Error {
        let found = self.tokens.last().map_or("the end".into(), |token| quoted(token));
        Error::input(format_args!("expected {what}, but found {found}"))
    }

    fn take(&mut self, any_of: &str) -> Option<&'a str> {
        self.tokens.pop_if(|token| is_among(token, any_of))
    }

    fn expect(&mut self, token: &str) -> Result<()> {
        self.take(token).map(drop).ok_or_else(|| self.expected(&quoted(token)))
    }

    fn name(&mut self) -> Result<&'a str> {
        self.tokens.pop_if(|token| is_name(token)).ok_or_else(|| self.expected("a name"))
    }

    /// `NAME in`, if that comes next.
    fn binding(&mut self) -> Option<&'a str> {
        let [.., "in", name] = self.tokens[..] else { return None };
        is_name(name).then(|| self.tokens.truncate(self.tokens.len() - 2)).map(|()| name)
    }

    fn head(&mut self) -> Result<Head<'a>> {
        let mut head = Head { name: self.name()?, indices: Vec::new() };
        while self.take("[").is_some() {
            loop {
                head.indices.push((self.binding().unwrap_or_default(), self.expression()?));
                if self.take(",").is_none() {
                    break self.expect("]")?;
                }
            }
        }
        Ok(head)
    }

    /// `HEAD = EXPRESSION`
    pub(super) fn definition(&mut self) -> Result<(Vec<Head<'a>>, Expression<'a>)> {
        let head = self.head()?;
        self.expect("=")?;
        Ok((vec![head], self.statement()?))
    }

    /// `HEAD, HEAD in EXPRESSION`
    pub(super) fn declaration(&mut self) -> Result<(Vec<Head<'a>>, Expression<'a>)> {
        let mut heads = vec![self.head()?];
        while self.take(",").is_some() {
            heads.push(self.head()?);
        }
        self.expect("in")?;
        Ok((heads, self.expression()?))
    }

    /// An expression, with any clauses after it.
    pub(super) fn statement(&mut self) -> Result<Expression<'a>> {
        let body = self.expression()?;
        self.clauses(body)
    }

    /// `EXPRESSION -> EXPRESSION` with any clauses after it, or a call.
    pub(super) fn symmetry(&mut self) -> Result<Expression<'a>> {
        let from = self.expression()?;
        if let Expression::Call("interchangeable", _) = from {
            return Ok(from);
        }
        let arrow = self.take("-> <->").ok_or_else(|| self.expected("`->` or `<->`"))?;
        let mapping = Expression::Call(arrow, vec![from, self.expression()?]);
        self.clauses(mapping)
    }

    fn clauses(&mut self, body: Expression<'a>) -> Result<Expression<'a>> {
        let mut clauses = Vec::new();
        loop {
            let is_continued = !clauses.is_empty() && matches!(self.tokens[..], [.., "in", _, ","]);
            match self.take(if is_continued { "," } else { "for if" }) {
                Some("if") => clauses.push(Clause::If(self.expression()?)),
                Some(_) => {
                    let name = self.binding().ok_or_else(|| self.expected("a name and `in`"))?;
                    clauses.push(Clause::For(name, self.expression()?));
                }
                None if clauses.is_empty() => return Ok(body),
                None => return Ok(Expression::Each(body.into(), clauses)),
            }
            bail_if!(clauses.len() > DEEPEST, "this is nested too deeply");
        }
    }

    fn nested(&mut self, read: fn(&mut Self) -> Result<Expression<'a>>) -> Result<Expression<'a>> {
        self.depth += 1;
        bail_if!(self.depth > DEEPEST, "this is nested too deeply");
        read(self).inspect(|_| self.depth -= 1)
    }

    fn expression(&mut self) -> Result<Expression<'a>> {
        let premise = self.nested(|parser| parser.chain(0))?;
        Ok(match self.take("implies") {
            Some(word) => {
                Expression::Chain(premise.into(), vec![(word, self.nested(Self::expression)?)])
            }
            None => premise,
        })
    }

    fn chain(&mut self, level: usize) -> Result<Expression<'a>> {
        let Some(operators) = OPERATORS.get(level) else { return self.factor() };
        if level == COMPARISONS && self.take("not").is_some() {
            return Ok(Expression::Call(
                "not",
                vec![self.nested(|parser| parser.chain(COMPARISONS))?],
            ));
        }
        let (first, mut rest) = (self.chain(level + 1)?, Vec::new());
        while let Some(operator) = self.take(operators) {
            rest.push((operator, self.chain(level + 1)?));
        }
        Ok(if rest.is_empty() { first } else { Expression::Chain(first.into(), rest) })
    }

    fn factor(&mut self) -> Result<Expression<'a>> {
        if let Some(minus) = self.take("-") {
            return Ok(Expression::Call(minus, vec![self.nested(Self::factor)?]));
        }
        let (first, mut rest) = (self.primary()?, Vec::new());
        while let Some(bracket) = self.take("[") {
            rest.extend(self.items("]")?.into_iter().map(|index| (bracket, index)));
        }
        if let Some(power) = self.take("^") {
            rest.push((power, self.nested(Self::factor)?));
        }
        Ok(if rest.is_empty() { first } else { Expression::Chain(first.into(), rest) })
    }

    fn items(&mut self, end: &str) -> Result<Vec<Expression<'a>>> {
        let mut items = Vec::new();
        while self.take(end).is_none() {
            items.push(self.statement()?);
            if self.take(",").is_none() {
                self.expect(end)?;
                break;
            }
        }
        Ok(items)
    }

    fn primary(&mut self) -> Result<Expression<'a>> {
        if let Some(digits) = self.tokens.pop_if(|token| token.starts_with(char::is_numeric)) {
            let number = digits.parse().ok().filter(|&number| number <= 10_i64.pow(18));
            let refusal =
                || Error::input(format_args!("{} is not a number up to 10^18", quoted(digits)));
            return number.map(Expression::Number).ok_or_else(refusal);
        }
        match self.take("( [ { if") {
            Some("(") => self.statement().and_then(|inner| self.expect(")").map(|()| inner)),
            Some("if") => {
                let mut parts = vec![self.expression()?];
                for word in ["then", "else"] {
                    self.expect(word)?;
                    parts.push(self.expression()?);
                }
                Ok(Expression::Call("if", parts))
            }
            Some(open) => {
                let mut items = self.items(if open == "[" { "]" } else { "}" })?;
                Ok(match items[..] {
                    [Expression::Each(..)] => items.remove(0),
                    _ => Expression::List { items, has_names: open == "{" },
                })
            }
            None => {
                let name = self.name().map_err(|_| self.expected("a value"))?;
                Ok(match self.take("(") {
                    Some(_) => Expression::Call(name, self.items(")")?),
                    None => Expression::Word(name),
                })
            }
        }
    }
}
