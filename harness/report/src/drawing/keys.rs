//! A PNG has only the built-in font, set from left to right. What that cannot show gets a numbered key.

use std::cmp::Reverse;

use parlour_rules::sort_by_key;

use super::figure::Figure;
use super::font::can_draw;
use super::shapes::{Shape, as_text};

impl Figure {
    /// The figure as a PNG shows it, if that differs.
    pub(super) fn keyed(&self) -> Option<Self> {
        let is_keyed = |shape: &Shape| matches!(shape, Shape::Text(_, text, _) if !can_draw(text));
        self.shapes.iter().any(is_keyed).then_some(())?;
        let (mut figure, mut keys) =
            (self.clone(), Vec::from_iter(self.keys.iter().map(|name| as_text(name))));
        for shape in &mut figure.shapes {
            if let Shape::Text(_, text, _) = shape
                && !can_draw(text)
            {
                *text = with_keys(text, &mut keys);
            }
        }
        let place = match keys.len() > self.keys.len() {
            true => "The SVG form of this picture has it.",
            false => "plot-keys.csv and the SVG form of this picture have it.",
        };
        figure.footnote(&format!(
            "A number in brackets stands for a name that this font cannot draw. {place}"
        ));
        Some(figure)
    }
}

/// A word that is part of no known name is added to the `keys`.
fn with_keys(text: &str, keys: &mut Vec<String>) -> String {
    let key = |index: usize| format!("[{}]", index + 1);
    let is_cut = |name: &String| {
        text.split_once('…')
            .is_some_and(|(head, tail)| name.starts_with(head) && name.ends_with(tail))
    };
    if let [index] = Vec::from_iter((0..keys.len()).filter(|&index| is_cut(&keys[index])))[..] {
        return key(index);
    }
    let mut longest_first = Vec::from_iter(0..keys.len());
    sort_by_key(&mut longest_first, |&index| Reverse(keys[index].len()));
    let replace = |text: String, index: usize| text.replace(&keys[index], &key(index));
    let text = longest_first.into_iter().fold(text.to_owned(), replace);
    let word = |word: &str| match can_draw(word) {
        true => word.to_owned(),
        false => key(keys.iter().position(|known| known == word).unwrap_or_else(|| {
            keys.push(word.into());
            keys.len() - 1
        })),
    };
    Vec::from_iter(text.split(' ').map(word)).join(" ")
}

#[test]
fn what_the_font_lacks_or_would_reverse_is_numbered() {
    assert!(
        can_draw("Ærø Ωμέγα Жук") && !can_draw("囲碁") && !can_draw("שלום") && !can_draw("سلام")
    );
    let mut keys = vec!["囲碁".to_owned(), "囲碁 2 long".into()];
    let texts = ["囲碁 2 long beats 囲碁.", "囲…ng", "a שלום b שלום"]
        .map(|text| with_keys(text, &mut keys));
    assert_eq!(texts, ["[2] beats [1].", "[2]", "a [3] b [3]"]);
}
