//! Each test gives HTML in the shape that a generator writes, and the content that it must become.

use super::*;

#[track_caller]
fn check(html: &str, expected: &str, anchors: &[&str]) {
    let content = read(html).unwrap().content;
    assert_eq!(content.text, expected);
    assert_eq!(content.headings.iter().map(|heading| &heading.anchor).collect::<Vec<_>>(), anchors);
}

#[test]
fn mdbook() {
    check(
        r##"<nav id="sidebar">Contents</nav><h1 class="menu-title">Book</h1><main>
        <h1 id="intro"><a class="header" href="#intro">Intro</a></h1><p>Use <code>a &lt; b</code>,<br>always.</p>
        <pre class="playground"><code class="language-rust"><span class="boring">fn main() {
</span>let a = 1;</code></pre></main>"##,
        "# Intro\n\nUse `a < b`, always.\n\n```rust\nlet a = 1;\n```",
        &["intro"],
    );
}

#[test]
fn mkdocs() {
    check(
        r##"<main><div class="md-sidebar">Menu</div><article class="md-content__inner">
        <h2 id="use">Use<a class="headerlink" href="#use">&para;</a></h2>
        <div class="tabbed-set"><input type="radio"><div class="tabbed-labels"><label>C</label><label>Go</label></div>
        <div class="tabbed-content"><div class="tabbed-block">one</div><div class="tabbed-block">two</div></div></div>
        <div class="language-c highlight"><table class="highlighttable"><tr><td class="linenos"><pre>1</pre></td>
        <td class="code"><pre><code>int a;</code></pre></td></tr></table></div>
        <p>So <span class="arithmatex">\(a^2\)</span>.</p><div class="arithmatex">\[b\]</div></article></main>"##,
        "## Use\n\nC\n\none\n\nGo\n\ntwo\n\n```c\nint a;\n```\n\nSo $a^2$.\n\n$$\nb\n$$",
        &["use"],
    );
}

#[test]
fn sphinx() {
    check(
        r##"<div class="body" role="main"><section id="api"><span id="label"></span><h1>API<a class="headerlink" href="#api">¶</a></h1>
        <dl><dt class="sig" id="arm.move"><span>move</span>(<em>to</em>)<a class="headerlink" href="#arm.move">¶</a></dt><dd><p>Moves.</p></dd></dl>
        <div class="math" id="equation-a"><span class="eqno">(1)<a class="headerlink">¶</a></span>\[x\]</div>
        <div class="highlight-python"><div class="highlight"><pre><span class="linenos">1</span>a = 1</pre></div></div>
        <h2>No anchor</h2></section></div><div class="sphinxsidebar">Search</div>"##,
        "# API\n\n###### move(to)\n\nMoves.\n\n$$\nx\n$$\n\n```python\na = 1\n```\n\n## No anchor",
        &["api", "arm.move", ""],
    );
}

#[test]
fn docusaurus() {
    check(
        r##"<main><nav>Home</nav><div class="theme-doc-markdown"><h2 class="anchor" id="a">A<a href="#a" class="hash-link">&#8203;</a></h2>
        <div><ul role="tablist"><li role="tab">One</li><li role="tab">Two</li></ul>
        <div><div role="tabpanel">first</div><div role="tabpanel" hidden>second</div></div></div>
        <details><summary>Out</summary>x<details><summary>In</summary>y</details></details>
        <p><span class="katex"><span class="katex-mathml"><math><semantics><mfrac><mi>a</mi><mi>b</mi></mfrac>
        <annotation encoding="application/x-tex">\frac{a}{b}</annotation></semantics></math></span><span class="katex-html">ab</span></span></p>
        <pre class="language-js"><code><span class="token-line">a<br></span><div class="token-line">b<br></div></code></pre><button>Copy</button>
        </div><footer>Edit this page</footer></main>"##,
        "## A\n\nOne\n\nfirst\n\nTwo\n\nsecond\n\nOut\n\nx\n\nIn\n\ny\n\n$\\frac{a}{b}$\n\n```js\na\nb\n```",
        &["a"],
    );
}

#[test]
fn a_page_without_landmarks_loses_only_its_frame() {
    check(
        "<header>Site</header><a name=top></a><H1>Title</H1><ol start=3><li><p>a<li>b</ol>\
         <table><tr><th>k<th>v<tr><td>1<td><p>x<p>y</table><script>let a</script><footer>Legal</footer>",
        "# Title\n\n3. a\n4. b\n\n| k | v |\n| --- | --- |\n| 1 | x y |",
        &["top"],
    );
}

#[test]
fn deep_nesting_is_refused() {
    assert!(read(&"<div>".repeat(200)).is_ok());
    assert!(read(&"<div>".repeat(1_000_000)).is_err_and(|cause| cause.contains("256")));
}

#[test]
fn the_declared_encoding_is_found() {
    assert_eq!(declared_encoding(b"<meta charset='Shift_JIS'>"), Some(encoding_rs::SHIFT_JIS));
    assert_eq!(declared_encoding(b"<meta content=\"text/html; charset=koi8-r\">"), Some(encoding_rs::KOI8_R));
}
