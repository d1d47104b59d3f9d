//! How sites mark up what is not plain prose.

/// What holds text that is not the book's: controls, navigation, line numbers and scripts.
pub const NOT_BOOK_TEXT: &str = "script,style,noscript,template,svg,nav,button,select,textarea,[role=tablist],\
    ask-book,.hash-link,.headerlink,.linenos,.lineno,[contenteditable]:not([contenteditable=false])";

/// The outermost element of a formula, as KaTeX, MathJax and plain MathML draw it.
pub const FORMULA: &str = ".katex-display,.katex,mjx-container,math";
