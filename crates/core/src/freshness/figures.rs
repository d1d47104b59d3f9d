//! Finds the figures of a stored reference among those that the book has now.

use askbook_protocol::{CitedText, Figure, Passage, ReferenceFigure, safe_image};

/// For each figure of `cited`, its address on `page`, or "". No address is taken from `cited`, which may be imported.
pub fn figure_urls(cited: &CitedText, page: &[Passage]) -> Vec<String> {
    let same_passage = page.iter().find(|it| it.text == cited.full_text && it.figures.len() == cited.figures.len());
    let all = || page.iter().flat_map(|passage| &passage.figures);
    let url = |(at, stored): (usize, &ReferenceFigure)| {
        let has_its_words = |it: &&Figure| it.alt == stored.alt && it.caption == stored.caption;
        let by_place = same_passage.map(|passage| &passage.figures[at]).filter(has_its_words);
        let by_address = || all().find(|it| !it.url.is_empty() && it.url == stored.url);
        let by_words = || {
            let first = all().find(has_its_words).filter(|it| !it.alt.is_empty() || !it.caption.is_empty())?;
            all().filter(has_its_words).all(|it| it.url == first.url).then_some(first)
        };
        by_place.or_else(by_address).or_else(by_words).map(|it| safe_image(&it.url)).unwrap_or_default()
    };
    cited.figures.iter().enumerate().map(url).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Figures are written `url:alt`.
    #[track_caller]
    fn check(stored: &str, (text, now): (&str, &str), expected: &str) {
        let figures = |list: &str| -> Vec<Figure> {
            let parts = list.split(' ').filter_map(|it| it.rsplit_once(':'));
            parts.map(|(url, alt)| Figure { url: url.into(), alt: alt.into(), ..Figure::default() }).collect()
        };
        let stored = figures(stored).into_iter().map(ReferenceFigure::from).collect();
        let cited = CitedText { full_text: "same".into(), figures: stored, ..CitedText::default() };
        let page = [Passage { text: text.into(), figures: figures(now), ..Passage::default() }];
        assert_eq!(figure_urls(&cited, &page).join(" "), expected);
    }

    #[test]
    fn a_figure_is_known_by_its_place_its_address_or_its_words() {
        check("/a: /b:", ("same", "/a2: /b2:"), "/a2 /b2");
        check(":pump", ("same", "data:image/png,x:pump"), "data:image/png,x");
        check("/a:pump", ("edited", "/b:cog /a:rotor"), "/a");
        check("/a:pump", ("edited", "/b:cog /a2:pump"), "/a2");
    }

    #[test]
    fn none_is_guessed() {
        check("/a:", ("edited", "/b:"), "");
        check("/a:image", ("edited", "/b:image /c:image"), "");
    }

    #[test]
    fn a_stored_address_is_never_given_back() {
        check("/logout:cog", ("same", "/a:pump"), "");
        check("https://elsewhere.example/a:pump", ("same", "/a:pump"), "/a");
        check("/a:pump", ("same", "javascript:x:pump"), "");
    }
}
