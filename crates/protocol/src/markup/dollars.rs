//! Tells a formula between single dollar signs from two prices, or from two variables of a shell.

/// Whether `inside`, which stands between two dollar signs and before the character `next`, is TeX.
pub fn is_formula(inside: &str, next: Option<char>) -> bool {
    let is_tight = !inside.is_empty() && inside.trim() == inside && !inside.contains('`');
    // In `$5-$10` and `$HOME/$USER` the second sign opens something. In `$n$th` it does not.
    let opens_another = next.is_some_and(|next| {
        next.is_ascii_digit()
            || next.is_ascii_uppercase()
            || "{_".contains(next)
            || ((next.is_ascii_lowercase() || next == '(') && inside.ends_with(['/', ':', '=', '-', '_', '.', ',']))
    });
    is_tight && !opens_another && !is_prose_after_amount(inside)
}

/// As in `$20 a month, or 200$`.
fn is_prose_after_amount(inside: &str) -> bool {
    let is_word = |piece: &str| {
        let piece = piece.trim_end_matches([',', '.', ';']);
        piece.starts_with(['[', '⸨'])
            || (piece.len() > 1 && !piece.contains(|c: char| c.is_ascii() && !c.is_ascii_alphabetic()))
    };
    let is_amount = inside.starts_with(|c: char| c.is_ascii_digit());
    let is_variable = inside.bytes().take_while(u8::is_ascii_uppercase).count() > 2;
    (is_amount || is_variable)
        && !inside.contains(['\\', '^', '{', '=', '<', '>', '+'])
        && inside.split(' ').skip(1).any(is_word)
}

#[cfg(test)]
mod tests {
    use super::is_formula;

    fn reads_as_formula(text: &str) -> bool {
        let (inside, after) = text[1..].split_once('$').unwrap();
        is_formula(inside, after.chars().next())
    }

    #[test]
    fn formulas_are_known() {
        for text in
            ["$x$", "$n$th", "$2 x$", "$Na^+$ ions", "$a[1]$", "$2 \\pi r$", "$x,$ so", "$m dv$", "$|e|$", "$ABC$"]
        {
            assert!(reads_as_formula(text), "{text}");
        }
    }

    #[test]
    fn prices_and_variables_are_not() {
        let prices = ["$5-$10", "$5 and $6", "$20 [1], or 20$", "$9 [2], 8$", "$3 a month or 30$", "$5 или 6$"];
        let variables = ["$HOME/$USER", "$PATH:$dir", "${a}/${b}", "$A$B", "$src/$name", "$HOME costs 5$"];
        for text in prices.into_iter().chain(variables) {
            assert!(!reads_as_formula(text), "{text}");
        }
    }
}
