//! Mixed strategies, checked against every reply in exact fractions.

use parlour_puzzle_rules::{Fraction, Matrix, parse_fraction};
use parlour_rules::{Error, Player, Result};

use crate::errors::{agree, other_kind};
use crate::{Fault, Finding, Findings, Proof};

pub(crate) fn check(matrix: &Matrix, proof: &Proof, checked: &mut Findings) -> Result<()> {
    checked.facts +=
        (matrix.moves(Player::First).len() * matrix.moves(Player::Second).len()) as u64;
    let finding = match proof {
        Proof::Equilibrium { value, first, second } => {
            let (least, _) = guarantee(matrix, Player::First, first)?;
            let most = -guarantee(matrix, Player::Second, second)?.0;
            if least != most {
                return Err(Error::failed(format_args!(
                    "this is no equilibrium: the first player's mix makes sure of {least}, and the second's holds him only to {most}"
                )));
            }
            agree("the value", value.as_deref().map(parse_fraction).transpose()?, most)?;
            let statement = format!("the value for the first player is {least}");
            Finding { statement, value: Some(least), is_least: true, ..Finding::default() }
        }
        Proof::Mix { is_second, mix } => {
            let known = checked.findings.iter().find_map(|finding| finding.value.clone());
            let value =
                known.ok_or_else(|| Error::failed("a mix needs an equilibrium before it"))?;
            let (player, due) =
                if *is_second { (Player::Second, -value) } else { (Player::First, value) };
            let (least, reply) = guarantee(matrix, player, mix)?;
            let (reply, loss) = (&matrix.moves(!player)[reply], &due - &least);
            let ending =
                format!("against {reply} it gets {least} on average, where {due} can be had");
            Finding {
                statement: format!(
                    "the {player} player's mix {} makes sure of {least}, so its exploitability is {loss}",
                    mix.join("-")
                ),
                fault: (least < due).then(|| Fault { line: Vec::new(), ending }),
                value: Some(least),
                exploitability: Some(loss),
                ..Finding::default()
            }
        }
        _ => return Err(other_kind()),
    };
    checked.findings.push(finding);
    Ok(())
}

fn guarantee(matrix: &Matrix, player: Player, mix: &[String]) -> Result<(Fraction, usize)> {
    let mix = mix.iter().map(|share| parse_fraction(share)).collect::<Result<Vec<_>>>()?;
    matrix.check_mix(player, &mix).map(|()| matrix.guarantee(player, &mix))
}
