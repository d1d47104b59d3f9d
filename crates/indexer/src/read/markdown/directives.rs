//! Preprocesses the admonitions, tabs and figures that Markdown dialects write with marks at the start of a line.

use askbook_protocol::ScopeKind;
use askbook_protocol::markup::Inline;

use super::braces::hides;
use super::lines::{SourceLine, without_bullets};
use super::preprocess::Preprocessor;
use super::tag::split_name;
use super::token::Token;
use crate::read::writer::Region;

/// MyST directives whose argument is a file or a format, not a title.
const UNTITLED: &[&str] =
    &["button-link", "button-ref", "contents", "grid", "include", "literalinclude", "raw", "tab-set"];
/// Those whose content a site shows only in some builds, or never.
const HIDDEN: &[&str] = &["only", "ifconfig", "todo"];
/// Those whose argument is a version, with what Sphinx puts before it.
const VERSIONED: [(&str, &str); 4] = [
    ("deprecated", "Deprecated since"),
    ("versionadded", "Added in"),
    ("versionchanged", "Changed in"),
    ("versionremoved", "Removed in"),
];
const ADMONITIONS: &str =
    "attention caution danger deprecated error example failure hint important info note success tip warning";

impl Preprocessor {
    /// Reads a line that opens or closes a directive, and returns its length. Its options are in the text `below`.
    pub(super) fn directive(&mut self, line: &SourceLine, below: &str) -> Option<usize> {
        let is_slashed = line.text.starts_with("///") && !self.is_mdx;
        if !line.text.starts_with(":::") && !is_slashed {
            return self.indented_directive(line);
        }
        let opening = line.text.trim_start_matches([':', '/']).trim_start();
        let (kind, title) = if options_hide(below.lines()) { (HIDDEN[0], "") } else { kind_and_title(opening) };
        // MkDocs's `/// tab | Title` must be told from a comment of Rust or C#.
        let is_comment = if opening.is_empty() {
            self.open_directives.is_empty()
        } else {
            !title.is_empty() && !title.starts_with('|')
        };
        if is_slashed && is_comment {
            return None;
        }
        self.open_containers = self.open_containers.saturating_add_signed(if opening.is_empty() { -1 } else { 1 });
        self.expects_options = opening.starts_with('{');
        self.standalone(line.prefix, |this| {
            if opening.is_empty() {
                this.open_directives.pop().into_iter().flatten().for_each(|end| this.emit(end));
            } else {
                let ends = this.start_directive(kind, title.trim_start_matches('|'));
                this.open_directives.push(ends);
            }
        });
        Some(line.length)
    }

    /// MkDocs's `!!! note "Title"` and `=== "Tab"`, which last as long as their content is indented.
    fn indented_directive(&mut self, line: &SourceLine) -> Option<usize> {
        let marks = ["!!! ", "??? ", "???+ ", "=== ", "===+ ", "===! "];
        let (kind, title) = split_name(marks.iter().find_map(|mark| line.text.strip_prefix(mark))?, "-");
        let title =
            ["inline", "end"].iter().fold(title.trim(), |title, word| title.trim_start_matches(word).trim_start());
        let is_tab = line.text.starts_with('=');
        let is_quoted = title.starts_with('"') && title.ends_with('"');
        if !is_quoted && (!title.is_empty() || is_tab) {
            return None;
        }
        self.indented_containers.push(without_bullets(line.prefix));
        let scope = if is_tab { ScopeKind::Tab } else { ScopeKind::Aside };
        self.standalone(line.prefix, |this| this.start_scope(scope, kind, title.trim_matches('"')));
        Some(line.length)
    }

    pub(super) fn end_indented_containers(&mut self, line: &SourceLine) {
        // The bullet of a list that follows is no indentation.
        let indent = line.prefix.len() - line.prefix.trim_start_matches([' ', '\t', '>']).len();
        while let Some(prefix) = self.indented_containers.pop_if(|prefix| indent <= prefix.len()) {
            self.standalone(&prefix, |this| this.emit(Token::EndRegion));
        }
    }

    /// Starts a directive, and gives the tokens that end it.
    pub(super) fn start_directive(&mut self, kind: &str, argument: &str) -> Vec<Token> {
        if matches!(kind, "figure" | "image") {
            self.emit(Token::StartFigure);
            self.directive_image = Some(self.out.tokens.len());
            self.emit(Token::Image { url: argument.trim().into(), alt: String::new(), caption: String::new() });
            // The place of its alt text.
            self.emit(Token::Nothing);
            self.emit(Token::StartCaption);
            return vec![Token::EndCaption, Token::EndFigure];
        }
        // Docusaurus may have an admonition called `todo`.
        if HIDDEN.contains(&kind) && argument.trim() != "html" && (kind != "todo" || self.is_myst) {
            self.out.has_hidden_text = true;
            self.emit(Token::StartSpan(Inline::Hidden));
            return vec![Token::EndSpan(Inline::Hidden)];
        }
        if let Some((_, words)) =
            VERSIONED.iter().find(|(name, _)| *name == kind && argument.trim().starts_with(char::is_numeric))
        {
            self.start_scope(ScopeKind::Aside, kind, &format!("{words} version {}", argument.trim()));
            return vec![Token::EndRegion];
        }
        let scope = if matches!(kind, "tab" | "tab-item" | "group-tab") { ScopeKind::Tab } else { ScopeKind::Aside };
        self.start_scope(scope, kind, if UNTITLED.contains(&kind) { "" } else { argument });
        vec![Token::EndRegion]
    }

    /// Starts a tab or an aside with what it shows on top: its title, or else its kind.
    pub(super) fn start_scope(&mut self, scope: ScopeKind, kind: &str, title: &str) {
        self.emit(Token::StartRegion(Region::Scope(scope)));
        match admonition_title(kind) {
            Some(default) if title.trim().is_empty() => self.emit(Token::Literal(default)),
            _ => {
                let is_icon = |word: &&str| word.len() > 2 && word.starts_with(':') && word.ends_with(':');
                self.nested(&Vec::from_iter(title.split_whitespace().filter(|word| !is_icon(word))).join(" "), false);
            }
        }
        self.emit(Token::EndLabel);
    }

    /// Whether `line` is an option of the MyST directive above it.
    pub(super) fn directive_option(&mut self, line: &str) -> bool {
        let expects_options = std::mem::take(&mut self.expects_options);
        let image = self.directive_image.take().filter(|_| expects_options);
        if let Some((at, text)) = image.zip(line.strip_prefix(":alt:"))
            && let [Token::Image { alt, .. }, shown, ..] = &mut self.out.tokens[at..]
        {
            (*alt, *shown) = (text.into(), Token::Literal(text.into()));
        } else if !expects_options || !is_directive_option(line) {
            return false;
        }
        (self.expects_options, self.directive_image) = (true, image);
        true
    }
}

/// What an admonition of this kind shows if it has no title.
pub fn admonition_title(kind: &str) -> Option<String> {
    let known = ADMONITIONS.split(' ').find(|known| known.eq_ignore_ascii_case(kind))?;
    Some(known[..1].to_uppercase() + &known[1..])
}

/// From Docusaurus's `note[Title]{.class}`, MyST's `{note} Title` or Quarto's `{.callout-note title="Title"}`.
fn kind_and_title(opening: &str) -> (&str, &str) {
    if let Some(classes) = opening.strip_prefix("{.").or(opening.strip_prefix("{#")) {
        if hides(opening.trim_matches(['{', '}'])) {
            return (HIDDEN[0], "");
        }
        let kind = classes.split_once("callout-").map_or("", |(_, rest)| split_name(rest, "").0);
        return (kind, classes.split_once("title=\"").and_then(|(_, rest)| rest.split('"').next()).unwrap_or_default());
    }
    let (kind, title) = split_name(opening.trim_start_matches('{'), "-_");
    let title = title.trim_start_matches('}').trim_end_matches(':');
    let has_attributes = |(title, inside): &(&str, &str)| title.ends_with(']') || inside.starts_with(['.', '#']);
    let title = title.rsplit_once('{').filter(has_attributes).map_or(title, |(title, _)| title).trim();
    (kind, title.strip_prefix('[').and_then(|title| title.strip_suffix(']')).unwrap_or(title))
}

/// Whether the options that open `body`, after colons or as YAML, give its directive a class that is not displayed.
pub fn options_hide<'a>(body: impl Iterator<Item = &'a str>) -> bool {
    let mut lines = body.map(|line| SourceLine::first_of(line).text).peekable();
    let is_yaml = lines.next_if_eq(&"---").is_some();
    let is_option =
        |line: &&str| if is_yaml { *line != "---" } else { line.starts_with(':') && !line.starts_with("::") };
    lines.take_while(is_option).filter_map(|line| line.trim_start_matches(':').split_once(':')).any(|(name, value)| {
        matches!(name, "class" | "figclass" | "class-container")
            && hides(&format!("class=\"{}\"", value.replace(['"', '\'', '[', ']', ','], " ")))
    })
}

/// An alt text and a caption are shown, so they are none.
pub fn is_directive_option(line: &str) -> bool {
    let Some(rest) = line.strip_prefix(':') else { return false };
    let (name, after) = split_name(rest, "-_");
    !name.is_empty() && (after == ":" || after.starts_with(": ")) && !matches!(name, "alt" | "caption")
}
