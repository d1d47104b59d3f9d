//! Rendering, checked through a compact spelling of the tree.

use proptest::prelude::*;

use super::*;
use crate::text::markers::tests::markers_of;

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
    let of = |node| match node {
        &Node::Element(ref element) => [vec![element], elements(&element.children)].concat(),
        Node::Text(_) => vec![],
    };
    nodes.iter().flat_map(of).collect()
}

#[track_caller]
fn check(text: &str, expected: &str) {
    assert_eq!(spell(&rendered(text, false)), expected);
}

#[test]
fn markers_become_badges_outside_code() {
    check("**So.**[1] And `x [1]`", "<p <strong So.><span.cite <button.badge 1>> And <code x [1]>>");
    check("[1]: a note", "<p <span.cite <button.badge 1>>: a note>");
    check("See [2](above).", "<p See<span.cite  <button.badge 2>>(above).>");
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
fn each_block_has_its_direction() {
    let nodes = rendered("`colcon build --all now` ROS چلائیں\n\nIn English.", false);
    let directions: Vec<_> = elements(&nodes).iter().map(|element| (element.tag, element.get("dir"))).collect();
    assert_eq!(directions, [("p", Some("rtl")), ("code", Some("ltr")), ("p", Some("ltr"))]);
}

#[test]
fn a_passage_keeps_its_symbols_and_marks_its_sentence() {
    let text = "One. Call `go` now. See __init__.";
    let expected = "<p One. <mark Call ><mark <code go>><mark  now.> See __<span init>__.>";
    assert_eq!(spell(&passage(text, 5..19, &str::to_owned)), expected);
}

#[test]
fn deep_nesting_is_flattened() {
    assert_eq!(elements(&rendered(&format!("{} deep", ">".repeat(5000)), false)).len(), MAX_DEPTH);
}

#[test]
fn no_prefix_of_an_answer_shows_raw_markup() {
    let text = "A **bold** `word` [1].\n\n- one [2]\n- $x^2$\n\n| a | b |\n|---|---|\n| c | d |\n\n```py\nx\n```\nEnd.";
    for end in 0..=text.len() {
        let shown = spell(&rendered(&text[..end], true));
        assert!(!shown.contains(['*', '`', '[', '$', '|']) && !shown.contains("<h3"), "{shown}");
    }
}

proptest! {
    #![proptest_config(crate::text::seeded())]
    #[test]
    fn any_text_renders_without_a_stray_link(
        text in r"(\[1\]|\]\(x:y\)|```|\$\$|<a href=x>|&amp;|[a é⸨⸩0*_`$|>#!\[\\\n\t-]){0,50}",
        marked in (0..60usize, 0..60usize),
    ) {
        let marked = crate::text::byte_offset(&text, marked.0)..crate::text::byte_offset(&text, marked.1);
        for nodes in [rendered(&text, true), rendered(&text, false), passage(&text, marked, &str::to_owned)] {
            prop_assert!(elements(&nodes).iter().all(|element| element.get("href").is_none()));
        }
    }
}
