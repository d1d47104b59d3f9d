//! Finds what the style sheets of a page do not display.

use std::collections::BTreeSet;
use std::rc::Rc;

use scraper::{ElementRef, Html, Selector};

use super::select::{selector, with_element};

/// How many rules of one sheet may hide, and how many may display. Each of the former is tried on every element.
const MAX_HIDING: usize = 500;
const MAX_SHOWING: usize = 5000;

/// How the names of the classes, attributes and pseudo-classes end that a click or a script changes.
const STATES: &[&str] = &[
    "active",
    "checked",
    "closed",
    "collapsed",
    "current",
    "expanded",
    "focus",
    "folded",
    "hover",
    "js",
    "modal",
    "open",
    "opened",
    "selected",
    "show",
    "shown",
    "target",
    "visible",
    "within",
];

/// Gives the sheet at an address, after those that it imports.
pub type LoadSheets<'a> = &'a mut dyn FnMut(&str) -> Vec<Rc<StyleSheet>>;

/// The rules of one sheet that set `display`.
#[derive(Default)]
pub struct StyleSheet {
    /// The addresses of the sheets that it imports for every screen.
    pub imports: Vec<String>,
    hiding: Vec<Rule>,
    showing: Vec<Rule>,
    /// The names of what is displayed in some state, as `answer` is by `.open .answer`.
    opened: BTreeSet<String>,
}

struct Rule {
    selector: Selector,
    /// The last class, tag or other name in the selector.
    subject: String,
    /// Whether it is important, and about how many ids, classes and names it has.
    weight: (bool, usize, usize, usize),
    position: usize,
}

impl StyleSheet {
    pub fn parse(css: &str) -> Self {
        let css: String = css.split("/*").map(|part| part.split_once("*/").map_or(part, |(_, after)| after)).collect();
        let imports = css.split('{').next().unwrap_or_default().split(';').filter_map(import).map(Into::into);
        let mut sheet = Self { imports: imports.collect(), ..Self::default() };
        // For each open block, whether it has a condition. What `@media print` hides is shown on some screen.
        let mut blocks = Vec::new();
        for rule in css.split('}') {
            let mut parts = rule.split('{');
            let declarations = parts.next_back().unwrap_or_default().replace(char::is_whitespace, "");
            let mut heads = parts.map(|part| part.rsplit(';').next().unwrap_or_default().trim());
            let Some(selectors) = heads.next_back() else {
                blocks.pop();
                continue;
            };
            for head in heads {
                let is_plain = head.starts_with("@layer") || head.strip_prefix("@media ").is_some_and(is_every_screen);
                blocks.push(!is_plain || blocks.last() == Some(&true));
            }
            let Some(value) = declarations.rsplit(';').find_map(|it| it.strip_prefix("display:")) else { continue };
            if !value.starts_with("none") || blocks.last() != Some(&true) {
                split_list(selectors).for_each(|selector| sheet.add(selector.trim(), value));
            }
        }
        sheet
    }

    fn add(&mut self, css: &str, display: &str) {
        let names: Vec<_> = names_in(css).collect();
        let has_state = names.iter().any(|name| name.rsplit(['-', '_']).next().is_some_and(|it| STATES.contains(&it)));
        let position = self.hiding.len() + self.showing.len();
        let (rules, limit) = if !display.starts_with("none") {
            if has_state {
                self.opened.extend(css.rsplit([' ', '>', '+', '~']).take(1).flat_map(names_in).map(Into::into));
            }
            (&mut self.showing, MAX_SHOWING)
        // The attribute is judged by its value elsewhere.
        } else if has_state || css == "[hidden]" {
            return;
        } else {
            (&mut self.hiding, MAX_HIDING)
        };
        if rules.len() < limit
            && let Ok(selector) = Selector::parse(css)
        {
            let (ids, classes) = (css.matches('#').count(), css.matches(['.', '[']).count());
            let weight = (display.ends_with("!important"), ids, classes, names.len());
            rules.push(Rule { selector, subject: names.last().copied().unwrap_or_default().into(), weight, position });
        }
    }
}

/// The sheets of a page, in its order.
pub struct StyleSheets(Vec<Rc<StyleSheet>>);

impl StyleSheets {
    pub fn of(document: &Html, load: LoadSheets) -> Self {
        let elements = selector!(":is(style, link[rel~=stylesheet]):not([rel~=alternate], [disabled], noscript *)");
        let mut sheets = Vec::new();
        for element in document.select(elements).filter(|it| it.attr("media").is_none_or(is_every_screen)) {
            if let Some(address) = element.attr("href") {
                sheets.extend(load(address));
            } else {
                let sheet = StyleSheet::parse(&element.text().collect::<String>());
                sheets.extend(sheet.imports.iter().flat_map(|address| load(address)));
                sheets.push(Rc::new(sheet));
            }
        }
        Self(sheets)
    }

    /// A closed tab is not hidden, nor is what a click opens, what some screen displays, or a page that is loading.
    pub fn hides(&self, element: ElementRef) -> bool {
        let is_opened = |rule: &Rule| self.0.iter().any(|sheet| sheet.opened.contains(&rule.subject));
        let strongest = |rules: fn(&StyleSheet) -> &[Rule], counts: &dyn Fn(&Rule) -> bool| {
            let all = self.0.iter().enumerate().flat_map(|(at, sheet)| rules(sheet).iter().map(move |it| (at, it)));
            let matching = all.filter(|(_, rule)| rule.selector.matches(&element) && counts(rule));
            matching.map(|(at, rule)| (rule.weight, at, rule.position)).max()
        };
        let hiding = strongest(|sheet| &sheet.hiding, &|rule| !is_opened(rule));
        hiding.is_some()
            && hiding > strongest(|sheet| &sheet.showing, &|_| true)
            && !matches!(element.value().name(), "body" | "main")
            && !with_element(element, |it| it.is_panel())
    }
}

fn names_in(selector: &str) -> impl Iterator<Item = &str> {
    selector.split(|c: char| !c.is_alphanumeric() && c != '-' && c != '_').filter(|name| !name.is_empty())
}

fn is_every_screen(media: &str) -> bool {
    media.split(',').any(|query| matches!(query.trim(), "" | "all" | "screen" | "only screen"))
}

/// The address in a statement such as `@import url("a.css") screen`.
fn import(statement: &str) -> Option<&str> {
    let marks = ['"', '\'', '(', ')'];
    let rest = statement.trim().strip_prefix("@import")?.trim_start().trim_start_matches("url");
    let (address, media) = rest.trim_start_matches(marks).split_once(marks)?;
    is_every_screen(media.trim_start_matches(marks)).then_some(address)
}

/// The selectors of a list. A comma in brackets, as in `:is(a, b)`, parts none.
fn split_list(selectors: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0;
    selectors.split(move |character| {
        depth += i32::from(matches!(character, '(' | '[')) - i32::from(matches!(character, ')' | ']'));
        character == ',' && depth == 0
    })
}
