//! How sites mark up what is not plain prose.

/// What holds text that is not the book's: controls, navigation, line numbers and scripts.
pub const NOT_BOOK_TEXT: &str = "script,style,noscript,template,svg,nav,:not(p,li,dd,td)>button,select,textarea,[role=tablist],\
    ask-book,.hash-link,.headerlink,.linenos,.lineno,[contenteditable]:not([contenteditable=false]),\
    .chapter-part :is(.credit,.message,.code-bar,.unseen)";

/// The text on the reading screen. Its `data-title`, `data-section` and `data-url` name its original.
pub const CHAPTER_TEXT: &str = ".chapter-part .quotable";

/// The outermost element of a formula, as KaTeX, MathJax and plain MathML draw it.
pub const FORMULA: &str = ".katex-display,.katex,mjx-container,math";

/// Elements that a blank line sets apart, and those that only start a line.
pub const BLOCKS: &str = "p,div,h1,h2,h3,h4,h5,h6,ul,ol,dl,table,blockquote,pre,section,article,figure,details,header";
pub const LINES: &str = "li,tr,dt,dd,summary,figcaption";

/// A link from a heading to its own page. One with no words is a permalink.
pub const HEADING_LINK: &str = ":is(h1,h2,h3,h4,h5,h6)>a[href^='#']";

/// The links to notes that have no `<sup>` around them.
pub const NOTE_MARK: &str = "[data-footnote-ref],.footnote-reference,.footnote-ref";

/// What a passage leaves out although the page shows it.
pub const UNREAD: &str = "del,s,strike,rp,sup>a";
