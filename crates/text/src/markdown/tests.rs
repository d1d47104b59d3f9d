//! Rendering, checked through a compact spelling of the tree.

use proptest::prelude::*;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use super::renderer::MAX_DEPTH;
use super::*;
use crate::markers::tests::markers_of;

fn rendered(text: &str, streaming: bool) -> Vec<Node> {
    let link = |url: &str| (url == "/known").then(|| url.to_owned());
    answer(&Answer { text, markers: &markers_of(text), streaming, quoted: false, link: &link }, &str::to_owned)
}

/// Writes each element as `<tag.class children>`.
fn spell(nodes: &[Node]) -> String {
    let spell_one = |node: &Node| match node {
        Node::Text(text) => text.clone(),
        Node::Element(element) => {
            let class = element.get("class").map(|class| format!(".{class}")).unwrap_or_default();
            format!("<{}{class} {}>", element.tag, spell(&element.children))
        }
    };
    nodes.iter().map(spell_one).collect()
}

fn elements(nodes: &[Node]) -> Vec<&Element> {
    let mut all = Vec::new();
    for node in nodes {
        if let Node::Element(element) = node {
            all.push(element);
            all.extend(elements(&element.children));
        }
    }
    all
}

#[track_caller]
fn check(text: &str, expected: &str) {
    assert_eq!(spell(&rendered(text, false)), expected);
}

#[test]
fn only_a_chapter_keeps_the_levels_of_its_headings() {
    let text = "# A\n## B\n### C\n###### D";
    let answer = Answer { text, markers: &[], streaming: false, quoted: false, link: &|_| None };
    assert_eq!(spell(&chapter(&answer, &str::to_owned)), "<h3 A><h4 B><h5 C><h6 D>");
    assert_eq!(spell(&rendered(text, false)), "<h3 A><h3 B><h3 C><h3 D>");
}

#[test]
fn markers_become_badges_outside_code() {
    check("**So.**[1] And `x [1]`", "<p <strong So.><span.cite <button.badge 1>> And <code x [1]>>");
    check("[1]: a note", "<p <span.cite <button.badge 1>>: a note>");
    check("See [2](above).", "<p See<span.cite  <button.badge 2>>(above).>");
}

#[test]
fn no_badge_stands_alone_under_a_block() {
    let cite = |number| format!("<span.cite <button.badge {number}>>");
    let (one, two) = (cite(1), cite(2));
    let code = format!("<div.code <div.code-bar <span sh{one}{two}><button.copy copyCode>><pre <code x\n>>>");
    check("```sh\nx\n```\n[1], [2].", &code);
    check("> ```sh\n> x\n> ```\n>\n> [1][2]", &format!("<blockquote {code}>"));
    check("- ```sh\n  x\n  ```\n\n[1] [2]\nNext.", &format!("<ul <li {code}>><p \nNext.>"));
    check("| a | b |\n|-|-|\n\n[1]", &format!("<div.table <table <tr <th a><th b{one}>>>>"));
    for text in ["$$x$$ [1][2]", "$$\nx\n$$\n[1]\n\n[2]", "```math\nx\n```\n\n[1][2]"] {
        check(text, &format!("<p <span.cited-formula <span.maths display x>{one}{two}>>"));
    }
    check("So.\n\n[1]", &format!("<p So.{one}>"));
    check("So.\n\n[1] says so.", &format!("<p So.><p {one} says so.>"));
}

#[test]
fn code_and_formulas_keep_their_signs() {
    check(r"`grep 'a\|b'`", r"<p <code grep 'a\|b'>>");
    check("$$\na\n> b\n$$", "<p <span.maths display a\n> b>>");
    let text = "- 5 | `a`\n> 3\n\n$$\nx\n\n$$";
    assert_eq!(spell(&verbatim(text, 0..0, &str::to_owned)), "<p - 5 | <code a>\n> 3><p <span.maths display x>>");
}

#[test]
fn nothing_active_gets_through() {
    check("<img src=x onerror=go()>", "<p <img src=x onerror=go()>>");
    check("![a cat](https://example.org/cat.png)", "<p <span a cat>>");
    check("[a](javascript:go()) [b](/known)", "<p <span a> <a b>>");
}

#[test]
fn tables_and_code_get_a_frame() {
    check("| a | b |\n| - | -: |\n| 1 | 2 |", "<div.table <table <tr <th a><th.end b>><tr <td 1><td.end 2>>>>");
    let bar = "<div.code-bar <span py><button.copy copyCode>>";
    check("```py\nif x\n```", &format!("<div.code {bar}<pre <code <span.keyword if> x\n>>>"));
}

#[test]
fn prices_are_not_maths() {
    check(r"From $5-$10, or $5 and $6, \(x\)", "<p From $5-$10, or $5 and $6, <span.maths x>>");
}

#[test]
fn variables_and_products_stay_as_written() {
    for text in ["$HOME/$USER", "${a}/${b}", "2*3*4", "(a+b)*c*(d)", "x**2 + y**2"] {
        check(text, &format!("<p {text}>"));
    }
    check("$20 [1], or 20$", "<p $20<span.cite  <button.badge 1>,> or 20$>");
}

#[test]
fn bars_in_code_and_formulas_stay_in_their_cell() {
    let row = |row: &str| spell(&rendered(&format!("| a | b |\n|-|-|\n{row}"), false)).replace("<tr <th a><th b>>", "");
    let table = |cells: &str| format!("<div.table <table <tr {cells}>>>");
    assert_eq!(
        row("| $|e|$ | `a|b` [1] |"),
        table("<td <span.maths |e|>><td <code a|b><span.cite  <button.badge 1>>>")
    );
    assert_eq!(row("| $$ | $$ |"), table("<td $$><td $$>"));
    assert_eq!(row("| x | P(a|b) |"), table("<td x><td P(a|b)>"));
}

#[test]
fn fences_and_environments_are_maths() {
    check("```math\nx^2\n```", "<p <span.maths display x^2>>");
    let align = "\\begin{align*}\na &= b \\\\\n- c\n\\end{align*}";
    check(&format!("So:\n{align}"), &format!("<p So:\n<span.maths display {align}>>"));
    check(r"\begin{document} x \end{document}", r"<p \begin{document} x \end{document}>");
    assert_eq!(spell(&rendered("So \\begin{align} a", true)), "<p So>");
    assert_eq!(spell(&rendered("```math\n\\frac{a}{", true)), "<p >");
}

#[test]
fn each_block_has_its_direction() {
    let nodes = rendered("`colcon build --all now` ROS چلائیں\n\nIn English.", false);
    let directions: Vec<_> = elements(&nodes).iter().map(|element| (element.tag, element.get("dir"))).collect();
    assert_eq!(directions, [("p", Some("rtl")), ("code", Some("ltr")), ("p", Some("ltr"))]);
}

#[test]
fn a_passage_keeps_its_symbols_and_marks_its_sentence() {
    let text = "One. Call `go` now. See __init__.";
    let expected = "<p One. <mark Call ><mark <code go>><mark  now.> See __init__.>";
    assert_eq!(spell(&passage(text, 5..19, &str::to_owned)), expected);
}

#[test]
fn deep_nesting_stays_text() {
    assert_eq!(elements(&rendered(&format!("{} deep", ">".repeat(5000)), false)).len(), MAX_DEPTH + 1);
    assert!(elements(&rendered(&format!("{}a{}", "*a ".repeat(5000), " b*".repeat(5000)), false)).len() < 5000);
}

#[test]
fn no_prefix_of_an_answer_shows_raw_markup() {
    let text = "A **bold** `word` [1].\n\n- one [2]\n- $x^2$\n\n| a | b |\n|---|---|\n| c | d |\n\n```py\nx\n```\nEnd.";
    for end in 0..=text.len() {
        let shown = spell(&rendered(&text[..end], true));
        assert!(!shown.contains(['*', '`', '[', '$', '|']) && !shown.contains("<h3"), "{shown}");
    }
}

#[test]
fn sloppy_lists_and_formulas_keep_their_shape() {
    check("1. a\n  - b\n\t- c\n2. d", "<ol <li <p a><ul <li <p b>><li <p c>>>><li <p d>>>");
    check("> $$\n> a\n> - b\n> $$", "<blockquote <p <span.maths display a\n- b>>>");
    check("It was\n1984. Then", "<p It was\n1984. Then>");
}

/// The tags and text of a tree, less what the two parsers frame differently: paragraphs, wrappers and colours.
fn outline(nodes: &[Node]) -> String {
    let of = |node: &Node| match node {
        Node::Text(text) => text.clone(),
        Node::Element(element) => match (element.tag, element.get("class")) {
            (_, Some("code-bar")) => String::new(),
            (_, Some("maths" | "maths display")) => format!("<maths {}>", outline(&element.children)),
            ("p" | "div" | "pre" | "span", _) => outline(&element.children),
            ("th", _) => format!("<td {}>", outline(&element.children)),
            (tag, _) => format!("<{tag} {}>", outline(&element.children)),
        },
    };
    nodes.iter().map(of).collect()
}

/// The same outline, as pulldown-cmark reads the text.
fn reference_outline(text: &str) -> String {
    let options = Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_MATH;
    let name = |tag| match tag {
        Tag::Heading { .. } => "h3",
        Tag::BlockQuote(_) => "blockquote",
        Tag::CodeBlock(_) => "code",
        Tag::List(Some(_)) => "ol",
        Tag::List(None) => "ul",
        Tag::Item => "li",
        Tag::Table(_) => "table",
        Tag::TableHead | Tag::TableRow => "tr",
        Tag::TableCell => "td",
        Tag::Emphasis => "em",
        Tag::Strong => "strong",
        Tag::Strikethrough => "del",
        _ => "a",
    };
    let of = |event| match event {
        Event::Start(Tag::Paragraph) | Event::End(TagEnd::Paragraph) => String::new(),
        Event::Start(tag) => format!("<{} ", name(tag)),
        Event::End(_) => ">".into(),
        Event::Text(text) => text.into_string(),
        Event::Code(code) => format!("<code {code}>"),
        Event::InlineMath(tex) | Event::DisplayMath(tex) => format!("<maths {}>", tex.trim()),
        Event::SoftBreak => "\n".into(),
        Event::Rule => "<hr >".into(),
        other => panic!("unexpected {other:?}"),
    };
    Parser::new_ext(text, options).map(of).collect()
}

/// A line of prose with nested markup, and with signs that only look like it.
fn prose() -> impl Strategy<Value = String> {
    let word = r"[a-c]{1,3}|é語|a_b_c|a \* b|a\*\(b\)|`\*x`|``a`b``|\$a_1\*b_2\$|a\\\*|a&amp;b|a\[b\]c|\[a\]\(/known\)";
    let phrase = word.prop_recursive(2, 8, 3, |inner| {
        let signs = prop::sample::select(vec!["*", "**", "***", "_", "__", "~~", ""]);
        (signs, prop::collection::vec(inner, 1..3))
            .prop_map(|(signs, words)| format!("{signs}a {} c{signs}", words.join(" ")))
    });
    prop::collection::vec(phrase, 1..4).prop_map(|phrases| phrases.join(" "))
}

fn document() -> impl Strategy<Value = String> {
    let leaf = prop_oneof![
        (prose(), prose()).prop_map(|(a, b)| format!("{a}\n{b}")),
        prose().prop_map(|title| format!("## {title}")),
        prose().prop_map(|title| format!("{title}\n===")),
        (prose(), prose()).prop_map(|(a, b)| format!("| {a} | x |\n|:--|--:|\n| `\\|` | {b} |")),
        "[a-c*# ]{0,5}x".prop_map(|code| format!("```py\n{code}\n\n- if y\n```")),
        Just("$$\nx^2\n$$".to_owned()),
        Just("___".to_owned()),
    ];
    leaf.prop_recursive(3, 12, 3, |inner| {
        let frames = vec![("> ", "> "), ("- ", "  "), ("1. ", "   "), ("10) ", "    "), ("", "")];
        (prop::sample::select(frames), prop::collection::vec(inner, 1..4)).prop_map(|((first, rest), blocks)| {
            let framed = |block: &String| format!("{first}{}", block.replace('\n', &format!("\n{rest}")));
            blocks.iter().map(framed).collect::<Vec<_>>().join("\n\n")
        })
    })
}

proptest! {
    #![proptest_config(crate::seeded())]
    #[test]
    fn reads_documents_as_pulldown_cmark_does(text in document()) {
        prop_assert_eq!(outline(&rendered(&text, false)), reference_outline(&text));
    }

    #[test]
    fn any_text_renders_without_a_stray_link(
        text in r"(\[1\]|\]\(x:y\)|```|\$\$|<a href=x>|&amp;|[a é⸨⸩0*_~.=`$|<>()#!\[\]\\\r\n\t-]){0,50}",
        marked in (0..60usize, 0..60usize),
    ) {
        let marked = crate::byte_offset(&text, marked.0)..crate::byte_offset(&text, marked.1);
        for nodes in [rendered(&text, true), rendered(&text, false), passage(&text, marked.clone(), &str::to_owned), verbatim(&text, marked, &str::to_owned)] {
            prop_assert!(elements(&nodes).iter().all(|element| element.get("href").is_none()));
        }
    }
}
