//! Placeholders such as `{n}` and `{3n-1}`, which a ranged claim fills in.

use parlour_rules::text::quoted;
use parlour_rules::{Result, bail};

/// The variables of one instance of a claim, with their values.
pub(crate) type Bindings = [(String, String)];

/// The parts of `text` between braces.
fn placeholders(text: &str) -> impl Iterator<Item = &str> {
    text.split('{').skip(1).filter_map(|rest| rest.split_once('}')).map(|(inside, _)| inside)
}

/// `3*n - 1` as a factor, a variable and an offset.
fn linear(expression: &str) -> Option<(i128, String, i128)> {
    let expression = expression.replace([' ', '*'], "").to_lowercase();
    let (factor, rest) = expression.split_at(expression.find(|c: char| !c.is_ascii_digit())?);
    let (variable, offset) = rest.split_at(rest.find(['+', '-']).unwrap_or(rest.len()));
    let number = |text: &str, default| {
        if text.is_empty() { Some(default) } else { text.parse::<i64>().ok().map(i128::from) }
    };
    Some((number(factor, 1)?, variable.into(), number(offset, 0)?))
}

pub(crate) fn mentions(text: &str, variable: &str) -> bool {
    placeholders(text).filter_map(linear).any(|(_, name, _)| name == variable)
}

/// By how much each number of `text` grows with a variable, if it is whole numbers and placeholders with
/// `-` or `x` between them.
pub(crate) fn slopes(text: &str) -> Option<Vec<u64>> {
    let mut is_inside = false;
    let separates = |c: char| {
        is_inside = c == '{' || is_inside && c != '}';
        !is_inside && "-xX".contains(c)
    };
    let slope = |term: &str| match term.trim().strip_prefix('{') {
        Some(rest) => {
            let (inside, _) = rest.split_once('}').filter(|(_, after)| after.is_empty())?;
            linear(inside)?.0.try_into().ok()
        }
        None => term.trim().bytes().all(|byte| byte.is_ascii_digit()).then_some(0),
    };
    text.split(separates).map(slope).collect()
}

pub(crate) fn fill(text: &str, bindings: &Bindings) -> Result<String> {
    placeholders(text).try_fold(text.to_owned(), |filled, expression| {
        let value = linear(expression).and_then(|(factor, variable, offset)| {
            let (_, value) = bindings.iter().find(|(name, _)| *name == variable)?;
            if (factor, offset) == (1, 0) {
                return Some(value.clone());
            }
            let product = factor * i128::from(value.parse::<u64>().ok()?);
            Some(product.checked_add(offset)?.to_string())
        });
        let placeholder = format!("{{{expression}}}");
        let Some(value) = value else {
            bail!("{} is not a variable of `for`, or a sum such as {{2n+1}}", quoted(&placeholder))
        };
        Ok(filled.replace(&placeholder, &value))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn placeholders_may_be_linear_in_a_variable() {
        let bindings = [("n".into(), "4".into()), ("drops".into(), "alternate-1".into())];
        assert_eq!(
            fill("{n}-{N}-{2n}-{ 3*n - 1 } {drops}", &bindings).unwrap(),
            "4-4-8-11 alternate-1"
        );
        assert!(
            ["{m}", "{2drops}", "{n*n}", "{}"].iter().all(|text| fill(text, &bindings).is_err())
        );
        assert!(mentions("1-{n+1}", "n") && !mentions("n", "n"));
        assert_eq!(slopes("{7n-2}-5-{ n }"), Some(vec![7, 0, 1]));
        assert!(["1{n}", "{n}0", "{n}{n}"].iter().all(|text| slopes(text).is_none()));
    }
}
