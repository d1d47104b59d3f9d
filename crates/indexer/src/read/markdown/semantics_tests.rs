//! What a page says by its type, its components and its includes.

use askbook_protocol::indexing::MarkdownFormat;

use super::tests::{Partials, check, read_page};
use super::*;
use crate::read::decode::Decoded;
use crate::read::html;

/// The same HTML means the same in Markdown, in MDX and in a built page.
#[track_caller]
fn check_everywhere(source: &str, expected: &str) {
    check(source, expected);
    assert_eq!(html::read(&format!("<main>{source}</main>")).unwrap().content.text, expected, "as HTML");
}

#[test]
fn raised_and_lowered_text_is_marked() {
    check_everywhere(
        "x<sup>n+1</sup>, H<sub>2</sub>O, the 2<sup>nd</sup> Acme<sup>®</sup>",
        "x^(n+1), H_2O, the 2nd Acme®",
    );
    check_everywhere("In 1990<sup><a href=\"#n\">3</a></sup> and 1991<sup>[4]</sup>.", "In 1990 and 1991.");
    check("It is 25<sup>[1](#note)</sup> or 26[^a].\n\n[^a]: Net.", "It is 25 or 26.\n\nNet.");
}

#[test]
fn struck_text_goes_and_inserted_text_stays() {
    check_everywhere(
        "Pay <s>9</s><ins>7</ins> or <span style=\"text-decoration: line-through\">6</span>5.",
        "Pay 7 or 5.",
    );
    check_everywhere("<del>\n\n<p>Old.</p>\n\n</del>\n\nNew.", "New.");
    check("Use ~~`old`~~ `new` for 3~5 or 7~9 days, ~10 in all.", "Use `new` for 3~5 or 7~9 days, ~10 in all.");
    assert_eq!(read_page("a.md", "<del>a</del> b <del>never closed\n\nc", &NoSite).text, "b never closed\n\nc");
}

#[test]
fn ticks_icons_and_ruby_are_text() {
    check_everywhere(
        "<ul><li><input type=\"checkbox\" checked /> Oil</li><li><input type=\"checkbox\" /> Paint</li></ul>",
        "- [x] Oil\n- [ ] Paint",
    );
    check_everywhere(
        "Linux <i class=\"fa\" aria-label=\"yes\"></i> BSD <svg><title>no</title></svg>",
        "Linux yes BSD no",
    );
    check_everywhere("<ruby>漢字<rp>(</rp><rt>かんじ</rt><rp>)</rp></ruby>です", "漢字(かんじ)です");
}

#[test]
fn lists_count_as_the_page_does() {
    check_everywhere(
        "<ol type=\"I\" start=\"3\"><li>a</li><li>b</li><li value=\"49\">c</li></ol>",
        "- III. a\n- IV. b\n- XLIX. c",
    );
    check_everywhere(
        "<ol style=\"list-style-type: lower-alpha\" start=\"26\"><li>a</li><li>b</li></ol>",
        "- z. a\n- aa. b",
    );
    check_everywhere("<ol reversed><li>a<ul><li>x</li></ul></li><li>b</li></ol>", "2. a\n   - x\n1. b");
    check_everywhere("<ol><li hidden>a</li><li>b</li></ol>", "1. b");
}

#[test]
fn a_fraction_is_told_from_a_power() {
    check_everywhere(
        "<sup>1</sup>/<sub>2</sub> of 2<sup>3</sup>&frasl;4, but 2<sup>3</sup>/4",
        "1/2 of 2 3/4, but 2^3/4",
    );
}

#[test]
fn a_button_or_a_drawing_keeps_its_words() {
    check_everywhere("Click <button>Save</button> now.", "Click Save now.");
    check_everywhere(
        "<svg><title>Flow</title><style>a{}</style><text>In <tspan>tray</tspan></text><text>Out</text></svg>",
        "Flow · In tray · Out",
    );
}

#[test]
fn an_icon_says_yes_or_no_or_earns_a_warning() {
    let table = |cell: &str| format!("<table><tr><th>A</th></tr><tr><td>{cell}</td></tr><tr><td>z</td></tr></table>");
    for (cell, text) in [
        ("<span class=\"bi bi-x-lg\"></span> Export", "✗ Export"),
        ("<img src=\"/img/check.svg\" />", "✓"),
        ("<span class=\"material-icons\" aria-hidden=\"true\">block</span>", "block"),
        ("<svg class=\"space-x-2\"></svg><span class=\"sr-only\">Included</span>", "Included"),
        ("Docs<span class=\"sr-only\"> (opens a tab)</span>", "Docs"),
    ] {
        check_everywhere(&table(cell), &format!("| A |\n| --- |\n| {text} |\n| z |"));
    }
    check("<CheckIcon /> Oil <FontAwesomeIcon icon={faXmark} /> Paint", "✓ Oil ✗ Paint");
    let warnings = html::read(&table("<span class=twemoji><svg><path/></svg></span>")).unwrap().content.warnings;
    assert!(matches!(&warnings[..], [only] if only.contains("only an icon")), "{warnings:?}");
}

#[test]
fn a_header_of_two_rows_names_each_column_once() {
    check_everywhere(
        "<table><thead><tr><th rowspan=\"2\">Plan</th><th colspan=\"2\">Price</th></tr><tr><th>EU</th><th>US</th></tr></thead>\
         <tbody><tr><td>Team</td><td rowspan=\"9\">4</td><td>5</td></tr><tr><td>Solo</td><td>6</td></tr></tbody></table>",
        "| Plan | Price EU | Price US |\n| --- | --- | --- |\n| Team | 4 | 5 |\n| Solo | 4 | 6 |",
    );
}

#[test]
fn parts_of_a_page_can_opt_out() {
    check_everywhere("<div data-pagefind-ignore>\n\nHidden.\n\n</div>\n\nShown.", "Shown.");
    check("## A { data-search-exclude }\n\nHidden.\n\n### B\n\nHidden.\n\n## C\n\nShown.", "## C\n\nShown.");
}

#[test]
fn props_give_their_prose_and_not_their_settings() {
    check(
        "export const cards = [{ term: 'Gear', icon: 'big round cog', note: `It has teeth`, rank: 2 }];\n\n\
         <FAQ items={cards} className=\"row wide\" mode=\"flip\" tip={'Tap a card'} onFlip={() => log('card was turned')} />",
        "Gear\n\nIt has teeth\n\nTap a card",
    );
}

#[test]
fn openapi_props_may_be_in_a_file() {
    let body = r#"{"body": {"content": {"application/json": {"schema": {"required": ["size"], "properties":
        {"size": {"type": "string", "enum": ["s", "m"], "description": "The **box**."}}}}}}}"#;
    let site = Partials(Vec::leak(vec![("./a.json", body)]));
    let content = read_page("a.mdx", "<RequestSchema {...require(\"./a.json\")}>\n</RequestSchema>", &site);
    assert_eq!(content.text, "Request body:\n\n- `size` (string, required, one of `[\"s\",\"m\"]`): The box.");
}

#[test]
fn includes_take_whole_files_lines_and_regions() {
    let site = Partials(&[
        ("a.rs", "one\n// ANCHOR: mid\ntwo\n// ANCHOR_END: mid\nthree"),
        ("b.md", "---\nx: 1\n---\n**Bee**"),
    ]);
    for (source, expected) in [
        ("```rust\n{{#include a.rs:mid}}\n```", "```rust\ntwo\n```"),
        ("```\n{{#rustdoc_include a.rs:3:}}\n```", "```\ntwo\nthree\n```"),
        ("A {{#include b.md}} flies.", "A Bee flies."),
        ("--8<--\nb.md\na.rs:1:1\n--8<--", "Bee\n\none"),
        ("<<< @/a.rs{2} [Title]", "```rs\none\ntwo\nthree\n```"),
        ("```{literalinclude} a.rs\n:language: rust\n:lines: 5\n```\nAfter.", "```rust\nthree\n```\n\nAfter."),
        (
            "```md\n<!--@include: b.md-->\n```\n`{{#include b.md}}`",
            "```md\n<!--@include: b.md-->\n```\n\n`{{#include b.md}}`",
        ),
    ] {
        let content = read_page("page.md", source, &site);
        assert_eq!((content.text.as_str(), content.warnings), (expected, Vec::new()));
    }
}

#[test]
fn warnings_give_the_line_of_the_file() {
    let site = Partials(&[("long.md", "a\nb\nc"), ("loop.md", "\n{{#include loop.md}}")]);
    let warnings =
        read_page("p.mdx", "---\na: 1\n---\n{{#include long.md}}\n{{#include loop.md}}\n\n```\nopen", &site).warnings;
    assert!(
        warnings[0].starts_with("line 5: in loop.md:2, loop.md was not included: it includes itself"),
        "{warnings:?}"
    );
    assert!(warnings[1].starts_with("line 7: the code block"), "{warnings:?}");
}

#[test]
fn the_sites_format_says_whether_a_file_is_mdx() {
    struct Formatted(MarkdownFormat);
    impl Site for Formatted {
        fn dialect(&self) -> Dialect {
            Dialect { format: Some(self.0), ..Dialect::default() }
        }

        fn load(&self, importer: &str, specifier: &str) -> Result<(String, Decoded), String> {
            NoSite.load(importer, specifier)
        }
    }
    let source = "export const n = 2;\n\nIt is {n}.";
    for (format, file, is_mdx) in [
        (MarkdownFormat::Mdx, "a.md", true),
        (MarkdownFormat::Detect, "a.md", false),
        (MarkdownFormat::Detect, "a.mdx", true),
        (MarkdownFormat::Md, "a.mdx", false),
    ] {
        assert_eq!(read_page(file, source, &Formatted(format)).text, if is_mdx { "It is 2." } else { source });
    }
}
