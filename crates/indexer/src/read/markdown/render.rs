//! Writes a preprocessed page: CommonMark through its parser, and each marker's token in its place.

use std::collections::BTreeMap;

use askbook_core::Slugger;
use askbook_protocol::indexing::MarkdownFormat;
use askbook_protocol::markup::{CellShape, Inline};
use pulldown_cmark::{BrokenLink, CowStr, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::anchor::{RUN_END, without_directives};
use super::lines::dedent;
use super::openapi;
use super::page::{MAX_PARTIAL_DEPTH, PageReader, Site};
use super::preprocess::{Preprocessed, Syntax, preprocess};
use super::token::{MARKER_END, MARKER_START, Token};
use crate::paths;
use crate::read::code::strip_display_lines;
use crate::read::front_matter::{self, FrontMatter};
use crate::read::javascript::Scope;

/// How many levels of indented JSX content are parsed as Markdown. Deeper text is still kept.
const MAX_INDENT_DEPTH: usize = 32;
/// Each anchor costs more than the one before, since it must differ from them all.
const MAX_ANCHORS: usize = 20_000;

impl<S: Site> PageReader<'_, S> {
    pub fn write_file(
        &mut self,
        file: &str,
        body: &str,
        front_matter: &FrontMatter,
        mut values: BTreeMap<String, String>,
    ) {
        values.extend(front_matter.entries().map(|(key, value)| (format!("frontMatter.{key}"), value)));
        self.open_files.push((file.into(), 0));
        let (body, lines) = self.expand_includes(body, front_matter.lines + 1);
        let scope = Scope { values, ..Default::default() };
        let mut preprocessed = preprocess(&body, scope, self.syntax_of(file, front_matter));
        let in_file = |line: usize| lines.get(line).or(lines.last()).copied().unwrap_or(1);
        preprocessed.lines.iter_mut().for_each(|(_, line)| *line = in_file(*line));
        for (line, warning) in std::mem::take(&mut preprocessed.warnings) {
            self.set_line(in_file(line));
            self.warn(warning);
        }
        self.no_index |= preprocessed.no_index;
        Renderer::new(self, &preprocessed).render(&preprocessed.text, 0);
        self.open_files.pop();
    }

    fn syntax_of(&self, file: &str, front_matter: &FrontMatter) -> Syntax {
        let format = match front_matter.get("mdx.format") {
            Some("md") => Some(MarkdownFormat::Md),
            Some("mdx") => Some(MarkdownFormat::Mdx),
            Some(_) => Some(MarkdownFormat::Detect),
            None => self.site.dialect().format,
        };
        match (format, paths::extension(file).as_str()) {
            (_, "ipynb" | "json") | (Some(MarkdownFormat::Md), _) => Syntax::CommonMark,
            (Some(MarkdownFormat::Mdx), _) | (_, "mdx") => Syntax::Mdx,
            (Some(MarkdownFormat::Detect), _) => Syntax::CommonMark,
            (None, _) => Syntax::Unknown,
        }
    }

    fn partial(&mut self, specifier: &str, props: &BTreeMap<String, String>) {
        let Some((file, text)) = self.import(specifier) else { return };
        if self.is_too_deep(&file) {
            return self.warn(format!(
                "{specifier} was left out: it imports itself, or partials nest over {MAX_PARTIAL_DEPTH} deep"
            ));
        }
        let split = front_matter::split(&text);
        self.writer.end_block();
        self.write_file(&file, split.body, &split.front_matter, props.clone());
    }

    fn code_file(&mut self, language: &str, title: &str, specifier: &str) {
        if let Some((_, code)) = self.import(specifier) {
            self.writer.code_block(language, title, &strip_display_lines(language, &code));
        }
    }

    /// Writes the props of an OpenAPI component, which its generator may have put in a file of their own.
    fn api(&mut self, markdown: &str) {
        if !self.is_too_deep(openapi::PROPS_NAME) {
            self.writer.end_block();
            self.write_file(openapi::PROPS_NAME, markdown, &FrontMatter::default(), BTreeMap::new());
        }
    }

    fn api_file(&mut self, specifier: &str) {
        match self.import(specifier).map(|(_, text)| askbook_core::parse_json(&text)) {
            Some(Ok(props)) => self.api(&openapi::markdown(&props)),
            Some(Err(error)) => self.warn(format!("{specifier} was left out: it is not valid JSON ({error})")),
            None => {}
        }
    }

    fn import(&mut self, specifier: &str) -> Option<(String, String)> {
        let loaded = self.load(|site, importer| site.load(importer, specifier));
        loaded.map_err(|cause| self.warn(format!("{specifier} was left out: {cause}"))).ok()
    }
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
    in_props: bool,
}

impl<'a, 'b, S: Site> Renderer<'a, 'b, S> {
    fn new(page: &'a mut PageReader<'b, S>, preprocessed: &'a Preprocessed) -> Self {
        let slugger = if page.site.dialect().maintain_case { Slugger::keeping_case() } else { Slugger::default() };
        Self { page, preprocessed, slugger, heading: None, headings: 0, in_props: false }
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
            Event::Start(Tag::Link { .. }) | Event::FootnoteReference(_) => writer.link(),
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
            Event::Start(Tag::List(first)) => writer.start_list(first),
            Event::Start(Tag::Item) => writer.start_item(),
            Event::End(TagEnd::List(_)) => writer.end_list(),
            Event::Start(Tag::TableHead | Tag::TableRow) => writer.start_row(),
            Event::Start(Tag::TableCell) => writer.start_cell(CellShape::default()),
            Event::Start(Tag::Table(_)) | Event::End(TagEnd::Table) => writer.flush(),
            Event::Start(Tag::BlockQuote(Some(kind))) => writer.label(&format!("{kind:?}")),
            Event::Start(Tag::Paragraph)
            | Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::HtmlBlock)
            | Event::Rule => {
                writer.end_block();
            }
            _ => {}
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
            Token::Code { language, title, code } => {
                writer.code_block(language, title, &strip_display_lines(language, code))
            }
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
            Token::StartList { ordered } => writer.start_list(ordered.then_some(1)),
            Token::Item => writer.start_item(),
            Token::EndList => writer.end_list(),
            Token::StartSpan(span) => writer.start_span(span),
            Token::EndSpan(span) => writer.end_span(span),
            Token::Link => writer.link(),
            Token::Checkbox(is_ticked) => writer.checkbox(*is_ticked),
            Token::RowGroup { is_head } => writer.start_row_group(*is_head),
            Token::Row => writer.start_row(),
            Token::Cell(shape) => writer.start_cell(*shape),
            Token::EndTable => writer.flush(),
        }
    }
}
