//! Each test gives Markdown or MDX, and the content that it must become.

use super::*;
use crate::read::decode::Decoded;
use crate::read::front_matter;

/// A site whose files are in memory.
pub(super) struct Partials(pub &'static [(&'static str, &'static str)]);

impl Site for Partials {
    fn load(&self, _: &str, source: &str) -> Result<(String, Decoded), String> {
        let found = self.0.iter().find(|(name, _)| *name == source);
        found
            .map(|&(name, text)| (name.into(), Decoded { text: text.into(), warning: None }))
            .ok_or("no such file".into())
    }
}

pub(super) fn read_page(file: &str, source: &str, site: &impl Site) -> Content {
    let split = front_matter::split(source);
    read(file, split.body, &split.front_matter, site)
}

#[track_caller]
fn check_as(file: &str, source: &str, expected: &str) {
    let content = read_page(file, source, &NoSite);
    assert_eq!((content.text.as_str(), content.warnings), (expected, Vec::new()), "as {file}");
}

/// Docusaurus reads both extensions as MDX, and other generators read `.md` as CommonMark.
#[track_caller]
pub(super) fn check(source: &str, expected: &str) {
    check_as("page.md", source, expected);
    check_as("page.mdx", source, expected);
}

#[track_caller]
fn check_imperfect(source: &str, expected: &str, warning: &str) {
    let content = read_page("page.mdx", source, &NoSite);
    assert_eq!(content.text, expected);
    assert!(content.warnings.iter().any(|found| found.contains(warning)), "{:?}", content.warnings);
}

#[track_caller]
fn check_anchors(source: &str, expected: &[(&str, &str)]) {
    let content = read_page("page.mdx", source, &NoSite);
    let found: Vec<_> =
        content.headings.iter().map(|heading| (heading.title.as_str(), heading.anchor.as_str())).collect();
    assert_eq!(found, expected);
    assert!(content.headings.iter().all(|heading| content.text[heading.offset..].starts_with('#')));
}

#[test]
fn inline_markup_goes_and_its_text_stays() {
    check("A **bold**, _slanted_ [link](a.md \"tip\")\nand ![a robot](r.png).", "A bold, slanted link and a robot.");
    check(
        "See [one][1], [`Two`] and <https://example.org/a>.\n\n[1]: <a b.md>",
        "See one, `Two` and https://example.org/a.",
    );
    check("Keep a[i][j], 2 < 3 &amp; \\*this\\*.", "Keep a[i][j], 2 < 3 & *this*.");
    check("Press <kbd>Ctrl</kbd>+<code>a_b</code>,<br/>then <b>H</b>ome.", "Press `Ctrl`+`a_b`, then Home.");
    check("Use `<Tabs>{a}` or `` a`b ``.", "Use `<Tabs>{a}` or `` a`b ``.");
    check("Claim.[^1]\n\n[^1]: The proof.", "Claim.\n\nThe proof.");
}

#[test]
fn plain_markdown_keeps_placeholders_and_braces() {
    let text = "Pass Vec<String> to <your name> at <head node address> as {\"a\": 1} or {id}.";
    check_as("page.md", text, text);
}

#[test]
fn lists_quotes_and_tables_keep_their_shape() {
    check(
        "* one\n  - [x] inner\n* two\n\n3. three\n4. four\n\n> quoted",
        "- one\n  - [x] inner\n- two\n\n3. three\n4. four\n\nquoted",
    );
    check("a | b\n-|-\n`x \\| y` | **1**<br/>2", "| a | b |\n| --- | --- |\n| `x \\| y` | 1 2 |");
    check(
        "<table>\n  <tr><th>Key</th><th>Use</th></tr>\n  <tr>\n    <td>`a`</td>\n    <td>\n\n**first**\n\n</td>\n  </tr>\n</table>\nAfter.",
        "| Key | Use |\n| --- | --- |\n| `a` | first |\n\nAfter.",
    );
    check("<ul>\n<li>one</li>\n<li>two</li>\n</ul>", "- one\n- two");
}

#[test]
fn code_keeps_its_title_and_loses_display_comments() {
    check(
        "```js title=\"src/a.js\" {1} showLineNumbers\n// highlight-next-line\nimport a from 'a';\n\n  <b>{a}</b>\n```",
        "```js title=\"src/a.js\"\nimport a from 'a';\n\n  <b>{a}</b>\n```",
    );
    check("````md\n```sh\nls\n```\n````", "````md\n```sh\nls\n```\n````");
    check("1. Run:\n   ```sh\n   ls\n   ```\n2. Done", "1. Run:\n\n```sh\nls\n```\n\n2. Done");
    check("> ~~~rust,ignore\n> a > b\n> ~~~\n> more", "```rust\na > b\n```\n\nmore");
    check(
        "<CodeBlock language=\"js\" title=\"a.js\">\n{`let a = \\`b\\`;`}\n</CodeBlock>",
        "```js title=\"a.js\"\nlet a = `b`;\n```",
    );
    check("<pre><code>a &lt; <em>b</em>\n  c</code></pre>", "```\na < b\n  c\n```");
    check(
        "```mermaid\ngraph TD\n  A[Sense] --> B[Act]\n  style A fill:#f9f\n```",
        "```mermaid\ngraph TD\n  A[Sense] --> B[Act]\n```",
    );
}

#[test]
fn indentation_makes_code_only_outside_mdx() {
    check_as("page.md", "Text:\n\n    <b>a</b>\n\n      *b*\n\nEnd", "Text:\n\n```\n<b>a</b>\n\n  *b*\n```\n\nEnd");
    check_as("page.mdx", "Text:\n\n    <b>a</b> *b*", "Text:\n\na b");
}

#[test]
fn formulas_stay_tex_and_prices_stay_text() {
    check("Half is $\\frac{a_1}{b_*} < c_*$.", "Half is $\\frac{a_1}{b_*} < c_*$.");
    check("Thus\n$$\n  \\sum_{i}\n- x\n$$\nholds.", "Thus\n\n$$\n\\sum_{i}\n- x\n$$\n\nholds.");
    check("> $$\n> a\n> $$\n\n```math\nb^{2}\n```", "$$\na\n$$\n\n$$\nb^{2}\n$$");
    check("From $5 to **$10**, or $HOME/*a*/$USER.", "From $5 to $10, or $HOME/a/$USER.");
}

#[test]
fn every_tab_comes_with_its_label() {
    let source = "import Tabs from '@theme/Tabs';\nimport {\n  TabItem,\n} from '@theme/TabItem'\n\n\
        <Tabs groupId=\"os\" values={[\n  {label: 'On a Mac', value: 'mac'},\n]}>\n\
        \x20 <TabItem value=\"win\" label=\"Windows\" default>Use **winget**.</TabItem>\n\
        \x20 <TabItem value=\"mac\">\n    ## Brew\n    ```sh\n    brew install\n    ```\n  </TabItem>\n\
        \x20 <TabItem value=\"linux\">\n\n        - apt\n        - dnf\n\n  </TabItem>\n</Tabs>";
    check(source, "Windows\n\nUse winget.\n\nOn a Mac\n\n## Brew\n\n```sh\nbrew install\n```\n\nlinux\n\n- apt\n- dnf");
}

#[test]
fn nested_details_part_their_words() {
    check(
        "<details><summary>Outer</summary>one<details><summary>Inner</summary>two</details></details>",
        "Outer\n\none\n\nInner\n\ntwo",
    );
    check("<Details summary={<summary>Why?</summary>}>\n    Because *so*.\n</Details>", "Why?\n\nBecause so.");
}

#[test]
fn admonitions_show_their_title_or_kind() {
    check(":::tip\n:wrench: Oil.\n:::", "Tip\n\n:wrench: Oil.");
    check(":::{tip}\n:class: a b\nOil it.\n:::", "Tip\n\nOil it.");
    check(
        "::::danger[Mind **the** gap]{.wide}\n\n:::note Old style\nInner\n:::\n\n::::",
        "Mind the gap\n\nOld style\n\nInner",
    );
    check("> [!WARNING]\n> Hot.", "Warning\n\nHot.");
    check("<Admonition type=\"info\">Fact.</Admonition>", "Info\n\nFact.");
    check("!!! note \"Read this\"\n\n    A *note*.\n\n=== \"C\"\n    Tab.", "Read this\n\nA note.\n\nC\n\nTab.");
}

#[test]
fn myst_directives_and_roles_give_their_text() {
    let source = "(label)=\n```{note}\n:class: wide\nSee {ref}`the guide <guide>`.\n```\n```{code-block} c\nint a;\n```\n```{toctree}\na/b\n```";
    check_as("page.md", source, "Note\n\nSee the guide.\n\n```c\nint a;\n```");
}

#[test]
fn scripts_and_comments_show_nothing() {
    check(
        "a <!-- b\n\nc --> d {/* it's\n\n} */}e\n<style>{`p { color: red }`}</style>\n\n<head><title>f</title></head>",
        "a d e",
    );
    check(
        "export const Box = ({children}) => (\n  <div>\n\n    {children}\n  </div>\n);\n\n<Box\n  on={() => a > b}\n>Hi</Box>",
        "Hi",
    );
    check("import the module, then\n\nexport default values.", "import the module, then\n\nexport default values.");
    check("```mdx-code-block\nimport A from 'a';\n\n<A>\n```\n\nInside\n\n```mdx-code-block\n</A>\n```", "Inside");
}

#[test]
fn expressions_give_the_text_that_is_known() {
    check(
        "---\nname: Arm\n---\n{frontMatter.name}{' '}v{version} has {6} {'joints'}{list.length}.\n\nexport const version = '2.1';",
        "Arm v2.1 has 6 joints.",
    );
    check_as("page.mdx", "{items.map((item) => <p key={item.id}>It's here</p>)}", "It's here");
    check("<Card title=\"A `card`\" href=\"/a\" description='Its text' />", "A `card`\n\nIts text");
}

#[test]
fn imperfect_mdx_keeps_its_text_and_warns() {
    check_imperfect("Set {name} first.", "Set {name} first.", "{name}");
    check_imperfect("An open { brace\n\nMore", "An open { brace\n\nMore", "never closed");
    check_imperfect("Returns Vec<String> here", "Returns Vec<String> here", "<String>");
    check_imperfect("<Box a=\"b\">\nText", "Text", "<Box> is never closed");
    check_imperfect("A <!-- note\n\nMore", "A <!-- note\n\nMore", "comment");
    check_imperfect("```js\nlet a;", "```js\nlet a;\n```", "code block");
    check_imperfect("export const a = {\n\nText", "export const a = {\n\nText", "never ends");
}

#[test]
fn anchors_are_those_of_docusaurus() {
    check_anchors(
        "# Set up\n## Set up\n### Set up\nOld\n---",
        &[("Set up", ""), ("Set up", "set-up-1"), ("Set up", "set-up-2"), ("Old", "old")],
    );
    check_anchors(
        "## A {#own}\n## B \\{#b_2}\n## C {/* #c3 */}\n## D <!-- #d4 -->\n## A",
        &[("A", "own"), ("B", "b_2"), ("C", "c3"), ("D", "d4"), ("A", "a")],
    );
    check_anchors("## The `Rc<T>` [type](a.md), *again*?", &[("The Rc<T> type, again?", "the-rct-type-again")]);
    check_anchors("## New <Badge text=\"beta\" />\n## پہلا باب", &[("New beta", "new-"), ("پہلا باب", "پہلا-باب")]);
    check_anchors("<h2 id=\"raw\">Raw</h2>\n\n<h3>\n  None\n</h3>", &[("Raw", "raw"), ("None", "")]);
}

#[test]
fn partials_are_read_in_place() {
    let site = Partials(&[
        (
            "./_hello.mdx",
            "---\ntitle: no\n---\nimport Inner from '@site/inner.md';\n\n## Hello\nHi {props.name}.\n\n<Inner />",
        ),
        ("@site/inner.md", "Inner text."),
        ("./a.py", "print(1)\n"),
    ]);
    let source = "## Hello\n<Hello name=\"Ada\" />\n\n<CodeBlock language=\"py\">{code}</CodeBlock>\n\n\
        import Hello from './_hello.mdx';\nimport code from '!!raw-loader!./a.py';";
    let content = read_page("page.md", source, &site);
    assert_eq!(content.text, "## Hello\n\n## Hello\n\nHi Ada.\n\nInner text.\n\n```py\nprint(1)\n```");
    assert_eq!(content.headings.iter().map(|heading| &heading.anchor).collect::<Vec<_>>(), ["hello", "hello"]);
    assert_eq!(content.warnings, Vec::<String>::new());
}

#[test]
fn a_missing_or_circular_partial_is_a_warning() {
    let site = Partials(&[("./loop.mdx", "import Loop from './loop.mdx';\n\nOnce <Loop />")]);
    let content = read_page(
        "page.mdx",
        "import A from './loop.mdx';\nimport B from './gone.mdx';\n\n<A />\n\n<B />\n\nEnd",
        &site,
    );
    assert_eq!(content.text, "Once\n\nEnd");
    assert!(
        content.warnings[0].contains("imports itself") && content.warnings[1].contains("./gone.mdx"),
        "{:?}",
        content.warnings
    );
}

#[test]
fn front_matter_is_read_even_if_broken() {
    let check = |source, title, body, warns| {
        let split = front_matter::split(source);
        assert_eq!(
            (split.front_matter.get("title"), split.body, split.warning.is_some()),
            (title, body, warns),
            "{source}"
        );
        split.front_matter
    };
    let keys = check(
        "---\ntitle: 1.10\ntags:\n  - a\n  - {label: b, permalink: /b}\nsidebar_position: 2\nlevel: [x, y]\n---\nText",
        Some("1.10"),
        "Text",
        false,
    );
    assert_eq!(
        (keys.tags(), keys.metadata(&["level".into()]).collect::<Vec<_>>()),
        (vec!["a".into(), "b".into()], vec![("level".into(), "x, y".into())])
    );
    assert!(check("---\ntitle: A: b\ndraft: true\n---\nText", Some("A: b"), "Text", true).hidden().is_some());
    assert!(check("---\nunlisted: yes\n\nText", None, "\nText", true).hidden().is_some());
    assert!(check("+++\ntitle = \"A\"\ndraft = true\n+++\nText", Some("A"), "Text", false).hidden().is_some());
    check("---\n# nothing yet\n---\nText", None, "Text", false);
    check("---\nJust a rule.\n\n---\nText", None, "---\nJust a rule.\n\n---\nText", false);
}
