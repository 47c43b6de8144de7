//! The files that users write.

use super::support::{proved, with_file};

#[track_caller]
fn refuses(spec: &str, text: &str, cause: &str) {
    let error = with_file(spec, text).err().expect("it is accepted").to_string();
    assert!(error.contains(cause), "{error}");
}

#[test]
fn a_matrix_reads_alike_with_or_without_names() {
    let forms = [
        "2,-3\n-1,2",
        "Morra\n\n,one,two\none,2,-3\ntwo,-1,2\n,,\n",
        ",1,2\n1,2,-3\n2,-1,2",
        "me;one;two\none;2,0;\u{2212}3\ntwo;-1;4/2",
        "one\ttwo\n2\t-3\n-1\t2",
        "# rows only\none,2,-3\ntwo,-1,2",
        " 2 -3\n-1  2",
    ];
    for text in forms {
        assert_eq!(
            proved(&with_file("matrix:file=f", text).unwrap()).valuation.value,
            "1/8",
            "{text}"
        );
    }
    refuses("matrix:file=f", "2,-3\n-1", "line 2: it has 1 payoffs");
    refuses("matrix:file=f", "2,-3\n-1,x", "line 2, column 2: `x` is not a number");
    refuses("matrix:file=f", "2,3O\n-1,2", "line 1, column 2");
    refuses("matrix:file=f", "1;1,000\n2;3", "thousands or decimals");
    refuses("matrix:file=f", "2,n/a\n-1,2", "line 1, column 2");
    refuses("matrix:file=f", "a,2,-3\nb,-1,2\nTotal,1,-1", "is a sum");
    refuses("matrix:file=f", "1/0", "not a number");
    refuses("matrix:file=f", "", "no payoffs");
    refuses("matrix:file=f", ",a,b\n#1,5,5\nz,1,2", "line 2: this may be a row or a comment");
    refuses("matrix:file=f", "fingers,1,2\none,2,-3\ntwo,-1,2", "line 1: these may be payoffs");
    for text in ["½,1\n¼,0", "$1,2\n$3,4", "(1),2\n(3),4"] {
        refuses("matrix:file=f", text, "line 1, column 1");
    }
}

#[test]
fn counts_beside_words_are_not_words() {
    let total = |text| {
        proved(&with_file("coincidences:words=f,length=5,minimise=total", text).unwrap())
            .valuation
            .total
    };
    assert_eq!(total("word,count\napple,12345\nbrick,99\ncloud,54321"), total("apple brick cloud"));
    assert_ne!(total("apple brick cloud 12345"), total("apple brick cloud"));
}

#[test]
fn missionaries_and_cannibals_take_eleven_crossings() {
    let text = "travellers = [{ name = 'missionary', count = 3 }, { name = 'cannibal', count = 3 }]\n\
        [[rule]]\noutnumber = ['cannibal', 'missionary']";
    let answer = proved(&with_file("crossing:file=f", text).unwrap());
    assert_eq!((answer.valuation.steps, answer.puzzle.solutions), (Some(11), Some(4)));
    assert_eq!(
        proved(&with_file("crossing:file=f,count=4", text).unwrap()).valuation.value,
        "loss"
    );
}

#[test]
fn an_ill_formed_crossing_names_the_cause() {
    let refuses = |text, cause| refuses("crossing:file=f", text, cause);
    refuses("seats = 2", "no [[traveller]]");
    refuses("travellers = ['a', 'A']", "is taken");
    refuses(
        "travellers = ['wolf', 'goat']\n[[rule]]\napart = ['wolf', 'gaot']",
        "line 3: apart: unknown name `gaot`",
    );
    refuses(
        "travellers = ['wolf', 'goat']\n[[rule]]\napart = ['wolf', 'goat']",
        "where they start",
    );
    refuses("travellers = [{ name = 'a', weight = 5 }]", "need a load");
    refuses("travellers = [{ name = 'a', weight = -5 }]", "from 0");
    refuses("couples = 32\nseats = 30", "ways to load");
}

#[test]
fn pouring_with_a_tap() {
    let steps = |text| proved(&with_file("pouring:file=f", text).unwrap()).valuation.steps;
    assert_eq!(steps("capacity = [3, 5]\ntap = true\nmeasure = 4"), Some(6));
    assert_eq!(steps("capacity = [2, 6]\ntap = true\nmeasure = 5"), None);
    assert_eq!(steps("capacity = '8-5-3'\ngoal = [4, 4, 'x']"), Some(7));
    refuses(
        "pouring:file=f",
        "capacity = [3, 5]\ngoal = [4, 0]",
        "line 2: goal: the goal has more in vessel 1",
    );
    refuses("pouring:file=f,goal=1", "capacity = 3\nmeasure = 1", "does not go with");
}

#[test]
fn a_word_list_ignores_case_and_repeats() {
    let count = |spec, text| proved(&with_file(spec, text).unwrap()).puzzle.secrets;
    assert_eq!(
        count("coincidences:words=f", "word\nshirt\nSHIRT\n\"skirt\",\ncre\u{300}me\ncrème"),
        Some(3)
    );
    assert_eq!(count("coincidences:words=f,length=3", "cat\nshirt\ndog"), Some(2));
    refuses("coincidences:words=f", "shirt\ncat\nskirt", "line 2: `CAT`");
    refuses("coincidences:words=f", "# none", "no word");
}
