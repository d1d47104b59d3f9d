//! Writes a preprocessed page: CommonMark through its parser, and each marker's token in its place.

use askbook_core::Slugger;
use askbook_protocol::markup::{CellShape, Element, Inline, Numbering};
use askbook_protocol::{Figure, ScopeKind};
use pulldown_cmark::{BrokenLink, CowStr, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::anchor::{RUN_END, without_directives};
use super::images::docusaurus_url;
use super::lines::dedent;
use super::page::{PageReader, Site};
use super::preprocess::Preprocessed;
use super::token::{MARKER_END, MARKER_START, Token};
use crate::read::html;
use crate::read::writer::Region;

/// How many levels of indented JSX content are parsed as Markdown. Deeper text is still kept.
const MAX_INDENT_DEPTH: usize = 32;
/// Each anchor costs more than the one before, since it must differ from them all.
const MAX_ANCHORS: usize = 20_000;

pub fn render<S: Site>(page: &mut PageReader<S>, preprocessed: &Preprocessed) {
    Renderer::new(page, preprocessed).render(&preprocessed.text, 0);
}

/// Empty if part of the address is for a template to fill in.
fn known_address(address: &str) -> &str {
    if address.contains([MARKER_START, '{']) { "" } else { address }
}

/// What a Markdown heading's anchor is made from.
#[derive(Default)]
struct OpenHeading {
    text: String,
    id: Option<String>,
}

/// Writes one file. A partial gets its own, since Docusaurus numbers the equal headings of each file apart.
struct Renderer<'a, 'b, S> {
    page: &'a mut PageReader<'b, S>,
    preprocessed: &'a Preprocessed,
    slugger: Slugger,
    heading: Option<OpenHeading>,
    headings: usize,
    /// The open image, with its alt text so far.
    image: Option<Figure>,
    in_props: bool,
}

impl<'a, 'b, S: Site> Renderer<'a, 'b, S> {
    fn new(page: &'a mut PageReader<'b, S>, preprocessed: &'a Preprocessed) -> Self {
        let slugger = if page.site.dialect().maintain_case { Slugger::keeping_case() } else { Slugger::default() };
        Self { page, preprocessed, slugger, heading: None, headings: 0, image: None, in_props: false }
    }

    fn render(&mut self, text: &str, depth: usize) {
        let options = Options::ENABLE_TABLES
            | Options::ENABLE_FOOTNOTES
            | Options::ENABLE_STRIKETHROUGH
            | Options::ENABLE_TASKLISTS
            | Options::ENABLE_GFM;
        // [`Name`] is a link whose definition lives elsewhere, as in rustdoc; a[1] and a[i][j] are text.
        let code_link = |link: BrokenLink| {
            (link.link_type == LinkType::Shortcut && link.reference.starts_with('`'))
                .then_some((CowStr::from(""), CowStr::from("")))
        };
        let mut block: Option<String> = None;
        for (event, range) in Parser::new_with_broken_link_callback(text, options, Some(code_link)).into_offset_iter() {
            if depth == 0 {
                self.set_line(range.start);
            }
            let before = &text[..range.start];
            if let Some(heading) = &mut self.heading
                && !matches!(event, Event::Text(_))
            {
                heading.text.push(RUN_END);
            }
            match (event, &mut block) {
                // A range such as 3~5 or a formula such as H~2~O is not struck.
                (Event::Start(Tag::Strikethrough) | Event::End(TagEnd::Strikethrough), _)
                    if before.ends_with(char::is_alphanumeric) && !text[range.clone()].starts_with("~~") =>
                {
                    self.text("~");
                }
                (Event::Text(escaped), None) if before.ends_with('\\') && escaped.starts_with(':') => {
                    self.show(":", "");
                    self.text(&escaped[1..]);
                }
                (Event::Start(Tag::CodeBlock(_)), _) => block = Some(String::new()),
                (Event::Text(text), Some(block)) => block.push_str(&text),
                // Real code was taken out before, so this is text that was indented inside a tag.
                (Event::End(TagEnd::CodeBlock), _) => {
                    let inner = dedent(&block.take().unwrap_or_default().lines().collect::<Vec<_>>());
                    self.page.writer.end_block();
                    if depth < MAX_INDENT_DEPTH { self.render(&inner, depth + 1) } else { self.text(&inner) }
                }
                (event, _) => self.event(event),
            }
            for warning in self.page.writer.take_warnings() {
                self.page.warn(warning);
            }
        }
    }

    /// Notes the line of the file that the preprocessed text has at `offset`.
    fn set_line(&mut self, offset: usize) {
        let lines = &self.preprocessed.lines;
        if let Some(&(_, line)) = lines[..lines.partition_point(|&(start, _)| start <= offset)].last() {
            self.page.set_line(line);
        }
    }

    fn event(&mut self, event: Event) {
        let writer = &mut self.page.writer;
        match event {
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => self.text(&text),
            Event::Code(code) => {
                writer.start_code();
                for (at, part) in code.split(':').enumerate() {
                    self.show(if at > 0 { ":" } else { "" }, "");
                    self.text(part);
                }
                self.page.writer.end_code();
            }
            Event::Start(Tag::Strikethrough) => writer.start_span(&Inline::Struck),
            Event::End(TagEnd::Strikethrough) => writer.end_span(&Inline::Struck),
            Event::TaskListMarker(is_ticked) => writer.checkbox(is_ticked),
            Event::FootnoteReference(_) => writer.link(),
            Event::Start(Tag::Link { link_type, dest_url, .. }) => {
                writer.link();
                let scheme = if link_type == LinkType::Email { "mailto:" } else { "" };
                writer.start_link(&format!("{scheme}{}", known_address(&dest_url)));
            }
            Event::End(TagEnd::Link) => writer.end_link(),
            Event::SoftBreak | Event::HardBreak => writer.text(" "),
            Event::Start(Tag::Heading { level, .. }) => {
                writer.start_heading(level as u8);
                self.heading = Some(OpenHeading::default());
            }
            Event::End(TagEnd::Heading(level)) => {
                let OpenHeading { text, id } = self.heading.take().unwrap_or_default();
                let text = if self.page.site.dialect().has_directives { without_directives(&text) } else { text };
                self.headings += 1;
                let anchor =
                    id.or_else(|| (self.headings <= MAX_ANCHORS).then(|| self.slugger.slug(&text))).unwrap_or_default();
                // Docusaurus counts a first-level heading among the equal ones, but gives it no id.
                writer.end_heading(if level as u8 == 1 { "" } else { &anchor });
                if self.headings == MAX_ANCHORS + 1 {
                    self.page
                        .warn(format!("headings after the first {MAX_ANCHORS} link to the top of the page; split it"));
                }
            }
            Event::Start(Tag::List(first)) => {
                writer.start_list(first.map(|first| Numbering { next: first as i64, ..Numbering::default() }));
            }
            Event::Start(Tag::Item) => writer.start_item(None),
            Event::Start(Tag::Image { dest_url, title, .. }) => {
                let url = known_address(&dest_url).into();
                self.image = Some(Figure { url, alt: String::new(), caption: title.to_string() });
            }
            Event::End(TagEnd::Image) => self.end_image(),
            Event::End(TagEnd::List(_)) => writer.end_list(),
            Event::Start(Tag::TableHead | Tag::TableRow) => writer.start_row(),
            Event::Start(Tag::TableCell) => writer.start_cell(CellShape::default()),
            Event::Start(Tag::Table(_)) | Event::End(TagEnd::Table) => writer.flush(),
            Event::Start(Tag::BlockQuote(Some(kind))) => {
                writer.start_region(Region::Scope(ScopeKind::Aside));
                writer.text(&format!("{kind:?}"));
                writer.end_label();
            }
            Event::End(TagEnd::BlockQuote(Some(_))) => writer.end_region(),
            Event::Start(Tag::Paragraph)
            | Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::HtmlBlock)
            | Event::Rule => {
                writer.end_block();
            }
            _ => {}
        }
    }

    fn end_image(&mut self) {
        let Some(Figure { url, alt, caption }) = self.image.take() else { return };
        let source = |key: &str| (key == "src").then(|| url.clone());
        let element = Element { name: "img", attribute: &source };
        match element.span() {
            Some(Inline::Picture(sign)) if !sign.is_empty() => {
                self.page.writer.text(if alt.is_empty() { &sign } else { "" })
            }
            _ if !element.is_figure() => {}
            _ if self.page.site.dialect().format.is_some() => {
                self.page.writer.image(&docusaurus_url(&url), &alt, &caption);
            }
            _ => self.page.writer.image(&url, &alt, &caption),
        }
    }

    fn text(&mut self, mut text: &str) {
        while let Some((before, marked)) = text.split_once(MARKER_START) {
            self.show(before, before);
            let (number, after) = marked.split_once(MARKER_END).unwrap_or(("", marked));
            if let Some(token) = number.parse().ok().and_then(|number: usize| self.preprocessed.tokens.get(number)) {
                self.token(token);
            }
            text = after;
        }
        self.show(text, text);
    }

    fn show(&mut self, text: &str, in_anchor: &str) {
        self.page.writer.text(text);
        if let Some(image) = &mut self.image {
            image.alt += text;
        }
        if let Some(heading) = &mut self.heading
            && !self.in_props
        {
            heading.text.push_str(in_anchor);
        }
    }

    fn token(&mut self, token: &Token) {
        let writer = &mut self.page.writer;
        match token {
            Token::Nothing => {}
            Token::Space => writer.text(" "),
            Token::Break => writer.end_block(),
            Token::PageBreak => writer.page_break(),
            Token::Literal(text) => writer.text(text),
            Token::Computed { value, code } => self.show(value, &code.replace(':', "")),
            Token::Code { language, title, code } => writer.code_block(language, title, code),
            Token::CodeFile { language, title, specifier } => self.page.code_file(language, title, specifier),
            Token::Api(markdown) => self.page.api(markdown),
            Token::ApiFile(specifier) => self.page.api_file(specifier),
            Token::Exclude => writer.exclude(),
            Token::Math { tex, display } => {
                writer.math(tex, *display);
                self.show("", &tex.replace(':', ""));
            }
            Token::Partial { specifier, props } => self.page.partial(specifier, props),
            Token::Anchor(id) => {
                if let Some(heading) = &mut self.heading {
                    heading.id = Some(id.clone());
                }
            }
            Token::Props { starts } => self.in_props = *starts,
            Token::StartHeading(level) => writer.start_heading(*level),
            Token::EndHeading(id) => writer.end_heading(id),
            Token::StartCode => writer.start_code(),
            Token::EndCode => writer.end_code(),
            Token::StartList(numbering) => writer.start_list(*numbering),
            Token::Item(value) => writer.start_item(*value),
            Token::EndList => writer.end_list(),
            Token::StartSpan(span) => writer.start_span(span),
            Token::EndSpan(span) => writer.end_span(span),
            Token::Link => writer.link(),
            Token::StartLink(address) => writer.start_link(known_address(address)),
            Token::EndLink => writer.end_link(),
            Token::Checkbox(is_ticked) => writer.checkbox(*is_ticked),
            Token::RowGroup { is_head } => writer.start_row_group(*is_head),
            Token::Row => writer.start_row(),
            Token::Cell(shape) => writer.start_cell(*shape),
            Token::EndTable => writer.flush(),
            Token::StartRegion(region) => writer.start_region(*region),
            Token::EndLabel => writer.end_label(),
            Token::EndRegion => writer.end_region(),
            Token::Image { url, alt, caption } => writer.image(url, alt, caption),
            Token::StartFigure => writer.start_figure(),
            Token::EndFigure => writer.end_figure(),
            Token::StartCaption => writer.start_caption(),
            Token::EndCaption => writer.end_caption(),
            Token::Html(source) => {
                if let Err(cause) = html::write_fragment(source, writer) {
                    self.page.warn(format!("in its HTML, {cause}"));
                }
            }
        }
    }
}
