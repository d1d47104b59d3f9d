//! Compares numbers as people write them, with a point or a comma before the fraction.

/// For each figure of `claim`, whether one of `sources` has it. One digit may be a list's number, or a word in a
/// source, so it does not count.
pub(super) fn stated_figures(claim: &str, sources: &[&str]) -> Vec<bool> {
    let stated: Vec<String> = sources.iter().flat_map(|text| figures(text)).flat_map(possible_values).collect();
    let is_stated = |figure: &str| possible_values(figure).iter().any(|it| stated.contains(it));
    figures(claim).filter(|figure| figure.len() > 1).map(is_stated).collect()
}

fn figures(text: &str) -> impl Iterator<Item = &str> {
    let runs = text.split(|c: char| !c.is_ascii_digit() && c != '.' && c != ',');
    runs.map(|run| run.trim_matches(['.', ','])).filter(|run| !run.is_empty())
}

/// The values that a figure may stand for: `1,500` is 1500 or 1.5, and `1,5` only 1.5.
fn possible_values(figure: &str) -> Vec<String> {
    let read = |point: char, separator: char| {
        let (whole, fraction) = figure.split_once(point).unwrap_or((figure, ""));
        // India groups digits in twos, but for the last three.
        let is_grouped = whole.rsplit_once(separator).is_none_or(|(_, last)| last.len() == 3);
        let value = format!("{}.{}", whole.replace(separator, ""), fraction.trim_end_matches('0'));
        (is_grouped && !fraction.contains([point, separator])).then_some(value)
    };
    // A version or a date is only itself.
    [read('.', ','), read(',', '.'), Some(figure.into())].into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use super::stated_figures;

    #[test]
    fn a_figure_is_the_same_in_either_notation() {
        for (claim, source) in
            [("1,5 m", "1.5 m"), ("1.500", "1,500"), ("1.234,50", "1234.5"), ("120.0", "120"), ("v2.4.1", "2.4.1.")]
        {
            assert_eq!(stated_figures(claim, &[source]), [true], "{claim}");
        }
        for (claim, source) in [("1,5 m", "15 m"), ("15 m", "1,5 m"), ("2.4.1", "2.4.2"), ("10", "100")] {
            assert_eq!(stated_figures(claim, &[source]), [false], "{claim}");
        }
    }
}
