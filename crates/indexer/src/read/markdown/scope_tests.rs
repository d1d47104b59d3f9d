//! What limits a fact: its tab, its aside, its condition, and the mark on its line of code.

use super::tests::{Partials, check, read_page};
use super::*;
use crate::read::html;

/// Each scope as `Kind label: its text after the label`.
fn scopes(content: &Content) -> Vec<String> {
    let describe = |(range, scope): &(std::ops::Range<usize>, askbook_protocol::Scope)| {
        let (_, text) = content.text[range.clone()].split_once("\n\n").unwrap_or_default();
        format!("{:?} {}: {}", scope.kind, scope.label, text.replace("\n\n", " / "))
    };
    content.annotations.scopes.iter().map(describe).collect()
}

fn read_any(file: &str, source: &str) -> Content {
    if file.ends_with("html") { html::read(source).unwrap().content } else { read_page(file, source, &NoSite) }
}

#[test]
fn every_way_to_write_tabs_gives_the_same_scopes() {
    for (file, source) in [
        (
            "a.mdx",
            "<Tabs>\n<TabItem value=\"w\" label=\"Win\">one</TabItem>\n<TabItem value=\"Mac\">two</TabItem>\n</Tabs>",
        ),
        ("a.mdx", "<Tabs items={['Win', 'Mac']}>\n<Tabs.Tab>one</Tabs.Tab>\n<Tabs.Tab>two</Tabs.Tab>\n</Tabs>"),
        ("a.mdx", "<Tabs>\n<Tab title=\"Win\">\none\n</Tab>\n<Tab title=\"Mac\">\ntwo\n</Tab>\n</Tabs>"),
        ("a.md", "=== \"Win\"\n\n    one\n\n=== \"Mac\"\n    two"),
        ("a.md", "=== \":material-apple: Win\"\n    one\n=== \"Mac\"\n    two"),
        (
            "a.md",
            "{{< tabs items=\"Win,Mac\" >}}\n{{< tab >}}one{{< /tab >}}\n{{< tab >}}two{{< /tab >}}\n{{< /tabs >}}",
        ),
        (
            "a.html",
            "<ul class=nav-tabs><li><a href=#w>Win</a><li><a href=#m>Mac</a></ul><div><div class=tab-pane>one</div><div class=tab-pane>two</div></div>",
        ),
        (
            "a.html",
            "<div class=tab><button>Win</button><button>Mac</button></div><div class=tabcontent>one</div><div class=tabcontent style=display:none>two</div>",
        ),
        ("a.md", "/// tab | Win\none\n///\n\n/// tab | Mac\ntwo\n///"),
        ("a.md", "::::{tab-set}\n:::{tab-item} Win\n:sync: w\none\n:::\n:::{tab-item} Mac\ntwo\n:::\n::::"),
        ("a.md", "```{tab} Win\none\n```\n```{tab} Mac\ntwo\n```"),
        (
            "a.md",
            "{{< tabs \"os\" >}}\n{{% tab \"Win\" %}} one {{% /tab %}}\n{{< tab header=\"Mac\" >}}\ntwo\n{{< /tab >}}\n{{< /tabs >}}",
        ),
        (
            "a.md",
            "{% tabs %}\n{% tab title=\"Win\" %}\none\n{% endtab %}\n{% tab title=\"Mac\" %}\ntwo\n{% endtab %}\n{% endtabs %}",
        ),
        (
            "a.html",
            "<div><p role=tablist><a role=tab>Win</a><a role=tab>Mac</a><div role=tabpanel>one</div><div role=tabpanel hidden>two</div></div>",
        ),
        (
            "a.html",
            "<input type=radio><label>Win</label><div class=sd-tab-content>one</div><input type=radio><label>Mac</label><div class=tab-content>two</div>",
        ),
    ] {
        let content = read_any(file, &format!("{source}\n\nAfter."));
        assert_eq!(content.text, "Win\n\none\n\nMac\n\ntwo\n\nAfter.", "{source}");
        assert_eq!(scopes(&content), ["Tab Win: one", "Tab Mac: two"], "{source}");
    }
}

#[test]
fn every_way_to_write_an_aside_gives_the_same_scope() {
    for (file, source) in [
        ("a.md", ":::warning\nHot.\n:::"),
        ("a.md", ":::tip[Warning]{icon=\"heart\"}\nHot.\n:::"),
        ("a.md", "::: {.callout-warning}\nHot.\n:::"),
        ("a.md", "!!! warning inline end\n    Hot."),
        ("a.md", "> [!WARNING]\n> Hot."),
        ("a.md", "<details><summary>Warning</summary>Hot.</details>"),
        ("a.md", "{% hint style=\"warning\" %}\nHot.\n{% endhint %}"),
        ("a.mdx", "<Aside type=\"warning\">Hot.</Aside>"),
        ("a.mdx", "<Warning>\nHot.\n</Warning>"),
        ("a.mdx", "<Accordion title=\"Warning\">\nHot.\n</Accordion>"),
        ("a.html", "<main><div class='admonition'><p class=admonition-title>Warning<p>Hot.</div>"),
        (
            "a.html",
            "<main><aside aria-label=Warning><p class=starlight-aside__title aria-hidden=true><svg></svg>Warning<div>Hot.</div></aside>",
        ),
        ("a.html", "<main><details><summary>Warning</summary>Hot.</details>"),
    ] {
        let content = read_any(file, &format!("{source}\n\nAfter."));
        assert_eq!(content.text, "Warning\n\nHot.\n\nAfter.", "{source}");
        assert_eq!(scopes(&content), ["Aside Warning: Hot."], "{source}");
    }
}

#[test]
fn scopes_nest_and_end_with_their_indentation() {
    let content =
        read_any("a.md", "1. Go.\n\n    === \"Win\"\n        !!! tip\n            - a\n        - b\n\n2. Stop.");
    assert_eq!(scopes(&content), ["Tab Win: Tip / - a / - b", "Aside Tip: - a"].map(|it| it.replace("- ", "   - ")));
}

#[test]
fn a_lazy_panel_goes_to_the_selected_tab() {
    let tabs = "<div><ul role=tablist><li role=tab aria-selected=true>Win<li role=tab>Mac</ul><div role=tabpanel>one</div></div>";
    assert_eq!(scopes(&read_any("a.html", tabs)), ["Tab Mac: ", "Tab Win: one"]);
}

#[test]
fn only_the_branch_that_shows_is_read() {
    let site = Partials(&[("./b.mdx", "{props.on && <p>Yes.</p>}{props.off ? 'walrus' : 'No.'}")]);
    for (expression, expected) in [
        ("{ON && <p>It's on: yes?</p>}", "It's on: yes?"),
        ("{!ON && <p>walrus</p>}", ""),
        ("{ON && OFF && (\n  <p>walrus</p>\n)}", ""),
        ("{OFF && 'walrus'}", ""),
        ("{OFF ? <b>a: walrus</b> : ON ? (<i>Shown: 1.</i>) : null}", "Shown: 1."),
        ("{PLAN === 'free' ? 'Free.' : 'walrus'}", "Free."),
        ("{frontMatter.beta && <p>walrus</p>}", ""),
        ("{frontMatter.name || 'Nameless.'}", "Nameless."),
        ("{process.env.STAFF ? <p>walrus</p> : <p>walrus</p>}", ""),
        ("{list.map((it) => it.staff && <p>walrus</p>)}", ""),
        ("{(() => { if (staff) return <p>walrus</p>; })()}", ""),
        ("{list?.map((it) => <p>Why? A && b.</p>)}", "Why? A && b."),
        ("<B on />", "Yes.\n\nNo."),
    ] {
        let names =
            "import B from './b.mdx';\nexport const ON = true;\nexport const OFF = false;\nexport const PLAN = 'free';";
        let content = read_page("a.mdx", &format!("{names}\n\n{expression}"), &site);
        assert_eq!((content.text.as_str(), content.warnings), (expected, Vec::new()), "{expression}");
    }
    check("{false && <p>walrus</p>}\n\nShown.", "Shown.");
}

#[test]
fn what_is_not_displayed_goes_and_what_is_folded_away_stays() {
    for hidden in
        ["hidden", "style=\"color: red; DISPLAY : none\"", "style=\"visibility:hidden\"", "class=\"a d-none\""]
    {
        let source = format!("A <span {hidden}>walrus <img src=\"w.png\" /></span>b.\n\n<pre {hidden}>walrus</pre>");
        for content in ["a.md", "a.mdx", "a.html"].map(|file| read_any(file, &source)) {
            assert_eq!((content.text.as_str(), content.annotations.figures), ("A b.", Vec::new()), "{source}");
        }
    }
    for shown in [
        "hidden=\"until-found\"",
        "hidden role=\"tabpanel\"",
        "class=\"hidden md:block\"",
        "hidden class=\"accordion-body\"",
    ] {
        assert_eq!(read_any("a.html", &format!("<div {shown}>Shown.</div>")).text, "Shown.");
    }
    assert_eq!(read_any("a.md", "Shown.\n\n<div style=\"display: none\">\n\nwalrus").text, "Shown.");
    check("<div hidden={false}>Shown.</div><div style={{ margin: 0, display: 'none' }}>walrus</div>", "Shown.");
}

#[test]
fn removed_and_added_lines_are_marked() {
    for (file, source) in [
        ("a.md", "```js ins={3} del={\"Old\":2-2}\na\nb\nc\n```"),
        ("a.md", "```js\na // [!code focus]\nb // [!code --]\n# [!code ++:1]\nc\n```"),
        ("a.md", "```js\na\n// diff-remove\nb\n// diff-add-start\nc\n// diff-add-end\n```"),
        (
            "a.html",
            "<pre><span class=line>a</span>\n<span class='line diff remove'>b</span>\n<span class='line diff add'>c</span></pre>",
        ),
        (
            "a.html",
            "<pre><span class=token-line>a<br></span><span class='token-line code-block-diff-remove-line'>b<br></span><span class='diff-add'>c</span></pre>",
        ),
    ] {
        assert_eq!(read_any(file, source).text, "```diff\n  a\n- b\n+ c\n```", "{source}");
    }
    check("```sh del=\" --force\"\nrm a --force\n```", "```sh\nrm a\n```");
    check("```diff\n-a\n+b\n```", "```diff\n-a\n+b\n```");
}

#[test]
fn template_tags_give_their_content_and_keep_their_secrets() {
    let source = "A{%- comment -%}\n```\nwalrus{% endcomment %} {# walrus #}b {{</* shown */>}}.\n\n\
                  {% if staff %}{% if a %}x{% endif %}walrus{% endif %}\n\n{{< highlight go >}}\n*a*\n{{< /highlight >}}\n\n`{% raw %}`";
    let content = read_any("a.md", source);
    assert_eq!(content.text, "A b {{< shown >}}.\n\n```go\n*a*\n```\n\n`{% raw %}`");
    assert!(matches!(&content.warnings[..], [only] if only.starts_with("line 5: the text under \"{% if staff %}\"")));
}

#[test]
fn each_dialect_hides_in_its_own_way() {
    for source in [
        "% walrus\n\n```{only} staff\nwalrus\n```\n\n:::{todo}\nwalrus\n:::\n\n```{code-cell} sh\n:tags: [remove-cell]\nwalrus\n```",
        "```{note}\n:class: d-none\nwalrus\n```\n\n::::{admonition} walrus\n:name: a\n:class: tip hidden\n\nwalrus\n::::",
        "```{code-block} sh\n:class: d-none\nwalrus\n```\n\n:::{figure} a.png\n:alt: walrus\n:class: d-none\nwalrus\n:::",
        "```{image} a.png\n:alt: walrus\n:class: d-none\n```\n\n```{note}\n---\nclass: [tip, hidden]\n---\nwalrus\n```",
        ":::{note}\n:class: \"sd-d-none\"\nwalrus\n:::\n\n```{figure} a.png\n:figclass: hidden\nwalrus\n```",
        "::: {.content-hidden}\nwalrus\n:::\n\n::: {.content-visible when-profile=\"staff\"}\nwalrus\n:::",
        "walrus\n{: .d-none }\n\nwalrus\n{: style=\"display:none\"}\n\n{::comment}\nwalrus\n{:/comment}",
        "```{eval-rst}\n.. walrus\n\n   walrus\n```",
        "{--walrus--}{>>walrus<<} {del}`walrus`",
        "<div v-if=\"staff\">walrus</div><template>walrus</template>",
        "```rust\n# let walrus = 1;\n```\n\n```sh,hidelines=~\n~walrus\n```",
    ] {
        assert_eq!(read_any("a.md", &format!("{source}\n\nShown.")).text, "Shown.", "{source}");
    }
    let styles = "<style>/* a */ .a, #b { display: none } @media print { .c { display: none } } .d{display:none} .d.on{display:block}</style>";
    let body = "<p class=a>walrus<p id=b>walrus<p class=c>One.<p class='d on'>Two.<svg><g display=none><text>walrus</text></g></svg>";
    let content = read_any("a.html", &format!("{styles}{body}"));
    assert_eq!((content.text.as_str(), content.has_hidden_text), ("One.\n\nTwo.", true));
}

#[test]
fn each_dialect_says_what_it_shows() {
    for (file, source, expected) in [
        (
            "a.md",
            "It takes {~~9~>12~~} m{sup}`2` {++now++}. ![A cog](c.png){ width=300 }",
            "It takes 12 m^2 now. A cog",
        ),
        ("a.md", "```{deprecated} 2.0\nUse b.\n```", "Deprecated since version 2.0\n\nUse b."),
        (
            "a.md",
            "```{list-table} Limits\n:header-rows: 1\n\n* - Plan\n  - Seats\n* - Free\n  - 3 or\n    4\n```",
            "Limits\n\n| Plan | Seats |\n| --- | --- |\n| Free | 3 or 4 |",
        ),
        ("a.md", "A set {a, b} or f(x){x}.\n% of it", "A set {a, b} or f(x){x}. % of it"),
        ("a.mdx", "<CodeGroup>\n```sh On a Mac\nbrew\n```\n</CodeGroup>", "```sh title=\"On a Mac\"\nbrew\n```"),
        (
            "a.mdx",
            "<ParamField path=\"limit\" type=\"integer\" default=\"25\" required>Rows.</ParamField>",
            "limit, integer, required, default 25\n\nRows.",
        ),
        (
            "a.html",
            "<button aria-controls=a>Ship?</button><div id=a hidden>No.</div><button class=accordion>Pay?</button>Yes.",
            "Ship?\n\nNo.\n\nPay?\n\nYes.",
        ),
        ("a.html", "<p>Now <span class=line-through>25</span> 20<span style='display:block'>5</span>", "Now 20\n\n5"),
        (
            "a.html",
            "<p>Plans cost five a seat.</p><article><p>We moved.</article>",
            "Plans cost five a seat.\n\nWe moved.",
        ),
    ] {
        assert_eq!(read_any(file, source).text, expected);
    }
}

#[test]
fn figures_have_their_address_alt_text_and_caption() {
    for (file, source) in [
        ("a.md", "![A pump](p.png \"Figure 2: Inside\")"),
        ("a.md", "![A *pump*](p.png)\n*Figure 2: Inside*"),
        ("a.md", "<img src=\"p.png\" alt=\"A pump\" />\n\n<span class=\"caption\">Figure 2: Inside</span>"),
        ("a.md", "```{figure} p.png\n:width: 9\n:alt: A pump\n:name: n\n\nFigure 2: Inside\n```"),
        ("a.md", "{{< figure src=\"p.png\" alt=\"A pump\" caption=\"Figure 2: Inside\" >}}"),
        ("a.mdx", "<figure>\n<figcaption>Figure 2: Inside</figcaption>\n\n![A pump](p.png)\n\n</figure>"),
        (
            "a.html",
            "<img src=i.png width=16><figure><img src=p.png alt='A pump'><figcaption>Figure 2: Inside</figcaption></figure>",
        ),
    ] {
        let figures = read_any(file, source).annotations.figures;
        let found: Vec<_> = figures.iter().map(|(_, it)| [&it.url, &it.alt, &it.caption]).collect();
        assert_eq!(found, [["p.png", "A pump", "Figure 2: Inside"]], "{source}");
    }
    assert_eq!(read_any("a.md", "![](p.png)\n\nFigure 2 shows more.").annotations.figures[0].1.caption, "");
}

#[test]
fn an_image_that_was_escaped_twice_says_what_its_author_wrote() {
    let content =
        read_any("a.html", "<img src=p.png alt='Q&amp;A: Jo&amp;#39;s <pump>' title='&amp;quot;In&amp;quot;'>");
    let (_, figure) = &content.annotations.figures[0];
    assert_eq!([&figure.alt, &figure.caption], ["Q&A: Jo's <pump>", "\"In\""]);
    assert!(content.text.contains("Q&A: Jo's"), "{}", content.text);
}
