//! Whatever readers are given, they never panic; and however markup is nested, they lose no words.

use askbook_core::chunk;
use askbook_protocol::ChunkOptions;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::content::Content;
use super::decode::normalize;
use super::markdown::NoSite;
use super::*;

/// Pieces of every syntax that the readers know, to be joined at random.
const FRAGMENTS: &[&str] = &[
    "\n",
    "\n\n",
    " ",
    "    ",
    "\t",
    "\x0c",
    "é",
    "語",
    "word",
    "# ",
    "## ",
    "- ",
    "1. ",
    "> ",
    "---",
    "+++",
    "|",
    "|-|",
    "`",
    "```",
    "~~~",
    "```{note}",
    "```mdx-code-block",
    "$",
    "$$",
    "\\",
    "*",
    "[",
    "]",
    "](",
    ")",
    "[^",
    "]: ",
    "{",
    "}",
    "{#",
    "{/*",
    "*/}",
    "{ref}",
    "'",
    "\"",
    "//",
    "=",
    ":",
    ":::",
    ":::tip[",
    "!!! ",
    "<",
    ">",
    "/>",
    "</",
    "<!--",
    "-->",
    "<>",
    "<A ",
    "</A>",
    "<h2>",
    "</h2>",
    "<code>",
    "</code>",
    "<pre>",
    "<sup>",
    "</sup>",
    "<sub>",
    "</sub>",
    "<del>",
    "</del>",
    "~~",
    "<rt>",
    "</rt>",
    "<i title=a>",
    "</i>",
    "<td rowspan=2 colspan=2>",
    "<input type=checkbox>",
    "{{#include ",
    "--8<-- ",
    "<<< ",
    "<Card a={[",
    "</pre>",
    "<table>",
    "<tr>",
    "<td>",
    "</table>",
    "<ul>",
    "<li>",
    "</ul>",
    "<TabItem ",
    "<Tabs values=",
    "title=",
    "<math>",
    "<b role=tablist>",
    "<b role=tab>",
    "<b role=tabpanel>",
    "<svg>",
    "</svg>",
    "<a href=x>",
    "</a>",
    "[a](b)",
    "&#xfdd5;",
    "<details>",
    "</details>",
    "<summary>",
    "</summary>",
    "<figure>",
    "</figure>",
    "<figcaption>",
    "</figcaption>",
    "<ol reversed type=i>",
    "<b aria-hidden=true>",
    "<b hidden>",
    "</b>",
    "![",
    "```{figure} ",
    ":alt:",
    "=== \"a\"",
    "///",
    " del=",
    "[!code --",
    "{% if %}",
    "{% endif %}",
    "{{< tab ",
    ">}}",
    "{{< /tab >}}",
    "&&",
    "?",
    "(",
    "import A from './a.md'",
    "export const a = ",
    "&#xfdd0;",
    "&#xfdd1;",
    "&#12;",
    "0",
    "{\"content\":",
    "title: ",
    "&a ",
    "*a",
];

/// Ways to wrap blocks, where `…` stands for them and `W` for a word that shows.
const MDX_WRAPPERS: &[&str] = &[
    "…\n\n…",
    "## W\n\n…",
    ":::note[W]\n…\n:::",
    "<details>\n<summary>W</summary>\n\n…\n\n</details>",
    "<Tabs>\n<TabItem value=\"a\" label=\"W\">\n…\n</TabItem>\n<TabItem value=\"W\">\n\n…\n\n</TabItem>\n</Tabs>",
    "<div style={{margin: 0}}\n  className=\"a\">\n…\n</div>",
    "<table><tr><td>W</td><td>\n\n…\n\n</td></tr></table>",
];
const MDX_LEAVES: &[&str] = &[
    "W **W** [W](a.md) `W` <b>W</b> it's W",
    "W $W_{1}$ costs $5 W",
    "$$\nW\n$$",
    "```js title=\"W\"\nW <a> {W}\n\n# W\n```",
    "| W | W |\n|-|-|\n| W | `W` |",
    "- W\n  - W\n- W",
    "W {/* a */} W <!-- b --> {'W'} ![W](a.png)",
    "### W {#id}",
];
const HTML_WRAPPERS: &[&str] = &[
    "……",
    "<section id=a><h2>W</h2>…</section>",
    "<details><summary>W</summary>…</details>",
    "<ul><li>W…<li>…</ul>",
    "<table><tr><th>W<tr><td>…<td>W</table>",
    "<div><ul role=tablist><li role=tab>W<li role=tab>W</ul><div role=tabpanel>…</div><div role=tabpanel hidden>…</div></div>",
];
const HTML_LEAVES: &[&str] = &[
    "<p>W <em>W</em><br>W <code>W</code></p>",
    "<pre>W\n <b>W</b></pre>",
    "<div>W</div>",
    "<h3>W</h3>",
    "<img alt=W>",
];

fn nested(
    wrappers: &'static [&str],
    leaves: &'static [&str],
    prefixes: &'static [(&str, &str)],
) -> impl Strategy<Value = String> {
    select(leaves).prop_map(String::from).prop_recursive(4, 24, 2, move |inner| {
        (select(wrappers), select(prefixes), inner.clone(), inner).prop_map(|(wrapper, (first, rest), a, b)| {
            let block = wrapper.replacen('…', &a, 1).replacen('…', &b, 1);
            format!("{first}{}", block.replace('\n', &format!("\n{rest}")))
        })
    })
}

/// Gives each `W` of `template` a word of its own.
fn with_words(template: &str) -> (String, Vec<String>) {
    let words: Vec<String> = (0..template.matches('W').count()).map(|number| format!("w{number}x")).collect();
    (words.iter().fold(template.into(), |text, word| text.replacen('W', word, 1)), words)
}

/// The generated words of `text`, in order. Two that ran together match neither.
fn words_of(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| word.starts_with('w') && word.ends_with('x')).collect()
}

fn read_markdown(file: &str, source: &str) -> Content {
    let split = front_matter::split(source);
    markdown::read(file, split.body, &split.front_matter, &NoSite)
}

/// What the chunker relies on.
fn check_invariants(content: Content) {
    assert!(content.annotations.scopes.iter().all(|(range, _)| content.text.get(range.clone()).is_some()));
    let mut end = 0;
    for (range, _) in &content.annotations.links {
        let words = content.text.get(range.clone()).filter(|_| std::mem::replace(&mut end, range.end) <= range.start);
        assert!(words.is_some_and(|words| !words.contains('\n')), "{range:?} in {:?}", content.text);
    }
    assert!(!content.text.contains(['\u{fdd5}', '\u{fdd6}', '\u{fdd7}']), "{:?}", content.text);
    for heading in &content.headings {
        assert!(content.text[heading.offset..].starts_with('#'), "{heading:?} in {:?}", content.text);
    }
    chunk(&content.into_document("page", None), &ChunkOptions::default());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Default::default() })]

    #[test]
    fn no_text_makes_a_reader_panic(fragments in prop::collection::vec(select(FRAGMENTS), 0..60)) {
        let source = fragments.concat();
        check_invariants(read_markdown("page.md", &source));
        check_invariants(read_markdown("page.mdx", &source));
        check_invariants(html::read(&source).unwrap().content);
        check_invariants(text::read(&source));
        records(&source);
        front_matter::split(&format!("---\n{source}\n---\n"));
        front_matter::split(&format!("+++\n{source}\n+++\n"));
    }

    #[test]
    fn a_link_keeps_to_its_own_words(template in nested(HTML_WRAPPERS, HTML_LEAVES, &[("", "")])) {
        let (source, words) = with_words(&template);
        let link_all = |source: String, word: &String| source.replace(&format!(">{word}<"), &format!("><a href={word}>{word}</a><"));
        let content = html::read(&words.iter().fold(source.clone(), link_all)).unwrap().content;
        prop_assert_eq!(&content.text, &html::read(&source).unwrap().content.text);
        for (range, address) in &content.annotations.links {
            prop_assert!(words_of(&content.text[range.clone()]).contains(&address.as_str()), "{address} in {source}");
        }
    }

    #[test]
    fn no_bytes_make_decoding_panic(mark in select(vec![&b""[..], b"\xff\xfe", b"\xfe\xff"]), bytes in any::<Vec<u8>>()) {
        if let Ok(decoded) = decode::decode(&[mark, &bytes].concat(), html::declared_encoding(&bytes)) {
            prop_assert_eq!(normalize(&decoded.text), decoded.text);
        }
    }

    #[test]
    fn mdx_loses_no_word_and_shows_no_markup(
        template in nested(MDX_WRAPPERS, MDX_LEAVES, &[("", ""), ("", ""), ("    ", "    "), ("> ", "> "), ("- ", "  ")])
    ) {
        let (source, words) = with_words(&template);
        let content = read_markdown("page.mdx", &source);
        prop_assert_eq!(words_of(&content.text), words, "{}", source);
        for markup in ["**", "](", "</", ":::", "{/*", "<!--", "className", "{#"] {
            prop_assert!(!content.text.contains(markup), "{markup} in {}\nfrom {source}", content.text);
        }
    }

    #[test]
    fn html_loses_no_word(template in nested(HTML_WRAPPERS, HTML_LEAVES, &[("", "")])) {
        let (source, mut words) = with_words(&template);
        let content = html::read(&source).unwrap().content;
        // A tab's label moves down to its panel.
        let mut found = words_of(&content.text);
        found.sort_unstable();
        words.sort_unstable();
        prop_assert_eq!(found, words, "{}", source);
    }

    #[test]
    fn text_keeps_each_word_on_its_page(fragments in prop::collection::vec(select(&["W ", "W\n", "\n\n", "  ", "\x0c", "# "][..]), 0..40)) {
        let (source, _) = with_words(&fragments.concat());
        let content = text::read(&source);
        let pages = |text| str::trim_end(text).split('\x0c').map(words_of).collect::<Vec<_>>();
        prop_assert_eq!(pages(&content.text), pages(&source));
    }
}
