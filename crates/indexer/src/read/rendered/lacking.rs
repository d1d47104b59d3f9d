//! Finds the parts of a source that its built page does not show.

use std::collections::BTreeSet;
use std::ops::Range;

use askbook_core::{blocks_of, bullet_length};
use askbook_protocol::{BlockKind, Scope, ScopeKind};
use askbook_text::sentence::sentences;

use crate::read::content::Content;
use crate::read::words::words;

/// The words of the built page, and its pairs of neighbouring words.
struct Shown<'a> {
    words: BTreeSet<&'a str>,
    pairs: BTreeSet<&'a [String]>,
}

impl Shown<'_> {
    /// A value that the build fills in parts one pair, but a sentence that is not there shares few.
    fn has(&self, text: &str) -> bool {
        let words = words(text);
        let missing_pairs = words.windows(2).filter(|pair| !self.pairs.contains(pair)).count();
        words.iter().all(|word| self.words.contains(word.as_str())) && missing_pairs <= 1 + words.len() / 8
    }

    /// A formula may be built as a drawing, and a list numbered in another way.
    fn has_prose(&self, text: &str) -> bool {
        text[bullet_length(text).unwrap_or(0)..].split('$').step_by(2).all(|part| self.has(part))
    }
}

/// The bytes of the sentences, lines and blocks of `source` that `built` lacks, in order. The page also shows `title`.
pub fn lacking(source: &Content, built: &Content, title: &str) -> Vec<Range<usize>> {
    let all = [words(&built.text), words(title)].concat();
    let shown = Shown { words: all.iter().map(String::as_str).collect(), pairs: all.windows(2).collect() };
    let unbuilt = unbuilt(source, built, &shown);
    let is_unbuilt =
        |byte: usize| unbuilt.get(unbuilt.partition_point(|it| it.end <= byte)).is_some_and(|it| it.start <= byte);
    let mut lacking = Vec::new();
    for (bytes, block) in blocks_of(&source.text, &[]) {
        if block.kind == BlockKind::Formula || is_unbuilt(bytes.start) {
            continue;
        }
        let is_shown = |unit: &Range<usize>| {
            let text = &source.text[unit.clone()];
            if block.kind == BlockKind::Code { shown.has(text) } else { shown.has_prose(text) }
        };
        let (kept, lost): (Vec<_>, Vec<_>) = units(&source.text, &bytes, block.kind).into_iter().partition(is_shown);
        if kept.is_empty() && !lost.is_empty() {
            lacking.push(bytes.start..source.text.len() - source.text[bytes.end..].trim_start_matches('\n').len());
        } else {
            lacking.extend(lost);
        }
    }
    lacking
}

/// What readers see though it is not in the HTML, in order: diagrams, lazy tabs, and the titles that a theme words.
fn unbuilt(source: &Content, built: &Content, shown: &Shown) -> Vec<Range<usize>> {
    let is_bare = |(range, scope): &&(Range<usize>, Scope)| range.len() == scope.label.len();
    let lazy_tabs: BTreeSet<_> =
        built.annotations.scopes.iter().filter(is_bare).map(|(_, scope)| &scope.label).collect();
    let mut ranges = source.drawn_in_browser.clone();
    for (range, scope) in &source.annotations.scopes {
        let content = source.text.get(range.clone()).and_then(|text| text.split("\n\n").nth(1));
        match scope.kind {
            ScopeKind::Tab if lazy_tabs.contains(&scope.label) => ranges.push(range.clone()),
            ScopeKind::Aside if !scope.label.contains(' ') && content.is_some_and(|it| shown.has_prose(it)) => {
                ranges.push(range.start..range.start + 1);
            }
            _ => {}
        }
    }
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|inner, outer| inner.end <= outer.end);
    ranges
}

/// The sentences or lines of a block that have words, each with the space after it.
fn units(text: &str, block: &Range<usize>, kind: BlockKind) -> Vec<Range<usize>> {
    let whole = &text[block.clone()];
    let mut starts: Vec<usize> = match kind {
        BlockKind::Prose => sentences(whole).into_iter().map(|sentence| sentence.start).collect(),
        _ => [0].into_iter().chain(whole.match_indices('\n').map(|(at, _)| at + 1)).collect(),
    };
    if kind == BlockKind::Code {
        // The fences stay or go with the block.
        starts.remove(0);
    } else {
        starts.push(whole.len());
    }
    let units = starts.windows(2).map(|pair| block.start + pair[0]..block.start + pair[1]);
    units.filter(|unit| text[unit.clone()].contains(char::is_alphanumeric)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::front_matter::FrontMatter;
    use crate::read::{html, markdown};

    #[track_caller]
    fn check(source: &str, built: &str, expected: &str) -> Content {
        let mut source = markdown::read("a.mdx", source, &FrontMatter::default(), &markdown::NoSite);
        source.remove(&lacking(&source, &html::read(built).unwrap().content, "Title"));
        assert_eq!(source.text.trim_end(), expected);
        source
    }

    #[test]
    fn sentences_rows_and_sections_that_are_not_built_go() {
        let content = check(
            "# Title\n\nThe fee is ten pounds. <Staff>It is five pounds for the staff.</Staff> The staff is here for five.\n\n\
             <Staff>\n## Keys\n\n```sh title=\"walrus\"\nopen walrus\n```\n</Staff>\n\n## Days\n\n- Monday\n- Walrus day\n- Friday",
            "<p>The fee is ten pounds. The staff is here for five. It opens.<h2>Days</h2><ul><li>Monday<li>Friday</ul>",
            "# Title\n\nThe fee is ten pounds. The staff is here for five.\n\n## Days\n\n- Monday\n- Friday",
        );
        let headings: Vec<_> = content.headings.iter().map(|it| &content.text[it.offset..][..7]).collect();
        assert_eq!(headings, ["# Title", "## Days"]);
    }

    #[test]
    fn what_the_browser_draws_stays() {
        let tabs = "<Tabs lazy>\n<TabItem value=\"A\">One.</TabItem>\n<TabItem value=\"B\">Two.</TabItem>\n</Tabs>";
        let content = check(
            &format!(
                "Gone now.\n\n```mermaid\ngraph TD\n```\n\n<BrowserOnly>{{() => <p>Late.</p>}}</BrowserOnly>\n\n{tabs}\n\n:::note\nSo $x$ is.\n:::"
            ),
            "<div><p role=tablist><a role=tab aria-selected=true>A</a><a role=tab>B</a><div role=tabpanel>One.</div></div>\
             <p>Remarque<p>So <svg></svg> is.",
            "```mermaid\ngraph TD\n```\n\nLate.\n\nA\n\nOne.\n\nB\n\nTwo.\n\nNote\n\nSo $x$ is.",
        );
        assert_eq!(&content.text[content.annotations.scopes[1].0.clone()], "B\n\nTwo.");
    }
}
