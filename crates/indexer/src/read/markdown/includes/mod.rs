//! Puts included files into a page before it is parsed, as mdBook, MkDocs, VitePress and MyST do.

mod syntax;

use syntax::Include;

use super::page::{PageReader, Site};
use crate::paths;
use crate::read::code::fenced;
use crate::read::front_matter;

pub(super) const REMEDY: &str = "index the built HTML to get its text";
const SNIPPET: &str = "--8<--";

impl<S: Site> PageReader<'_, S> {
    /// `body` with its includes, and for each line of that, the line of the open file that it comes from.
    pub(super) fn expand_includes(&mut self, body: &str, first_line: usize) -> (String, Vec<usize>) {
        // Docusaurus has imports instead, and shows these as text.
        let has_includes = self.site.dialect().format.is_none();
        let (mut text, mut source_lines) = (String::with_capacity(body.len()), Vec::new());
        let mut lines = body.lines().zip(first_line..);
        let mut open_fence: Option<&str> = None;
        while let Some((line, number)) = lines.next() {
            self.set_line(number);
            let mut following = lines.by_ref().map(|(line, _)| line);
            let expanded = if has_includes { self.expand(line, open_fence.is_some(), &mut following) } else { None };
            let (fence, info) = split_fence(line.trim());
            if expanded.is_none() && fence.len() >= 3 && !fence.starts_with(':') && !info.contains('`') {
                open_fence = match open_fence {
                    Some(open) => (!fence.starts_with(open) || !info.is_empty()).then_some(open),
                    None => Some(fence),
                };
            }
            let indent = &line[..line.len() - line.trim_start().len()];
            for part in expanded.as_deref().unwrap_or(line.trim_start()).split('\n') {
                text.extend([indent, part, "\n"]);
                source_lines.push(number);
            }
        }
        (text, source_lines)
    }

    /// What stands in place of `line`, and of as many of the `following` lines as belong to it. `None` leaves it as it is.
    fn expand<'a>(
        &mut self,
        line: &'a str,
        is_code: bool,
        following: &mut impl Iterator<Item = &'a str>,
    ) -> Option<String> {
        let line = line.trim();
        // In code, an include that leads nowhere may be an example of one, so its text stays.
        let or_nothing = |text: Option<String>| text.or((!is_code).then(String::new));
        if let Some((before, include, after)) = Include::of_mdbook(line) {
            return Some(format!("{before}{}{after}", or_nothing(self.included(&include))?));
        }
        if let Some(target) = line.strip_prefix(SNIPPET).filter(|rest| rest.trim_start().starts_with(['"', '\''])) {
            return or_nothing(self.included(&Include::of_snippet(target)));
        }
        if is_code {
            return None;
        }
        if line == SNIPPET {
            let files = following.map(str::trim).take_while(|&file| file != SNIPPET).filter(|file| !file.is_empty());
            let texts: Vec<_> = files.filter_map(|file| self.included(&Include::of_snippet(file))).collect();
            return Some(texts.join("\n\n"));
        }
        if let Some(include) = Include::of_vitepress(line) {
            return or_nothing(self.included(&include));
        }
        let (fence, info) = split_fence(line);
        if let Some((name @ ("{include" | "{literalinclude"), path)) = info.split_once('}')
            && fence.len() >= 3
        {
            let options: Vec<_> = following.take_while(|line| !line.trim().starts_with(fence)).collect();
            if let Some(include) = Include::of_myst(name != "{include", path.trim(), &options) {
                return or_nothing(self.included(&include));
            }
            self.warn(format!("{} was not included: its options select a part of it; {REMEDY}", path.trim()));
            return Some(String::new());
        }
        None
    }

    fn included(&mut self, include: &Include) -> Option<String> {
        let warning = |cause| format!("{} was not included: {cause}; correct the path, or {REMEDY}", include.path);
        self.read_included(include).map_err(|cause| self.warn(warning(cause))).ok()
    }

    fn read_included(&mut self, include: &Include) -> Result<String, String> {
        let (file, text) =
            self.load(include.path, |site, includer| site.include(includer, include.path, include.base))?;
        self.check_depth(&file, "includes")?;
        let text = include.select(&text)?;
        self.included_bytes += text.len();
        if let Some(language) = &include.language {
            return Ok(format!("\n{}\n", fenced(language, "", &text)));
        }
        if paths::extension(&file) != "md" {
            return Ok(text);
        }
        let split = front_matter::split(&text);
        self.open_files.push((file, 0));
        let (text, _) = self.expand_includes(split.body, split.front_matter.lines + 1);
        self.open_files.pop();
        Ok(text.trim_end().into())
    }
}

/// The backticks, tildes or colons that `line` starts with, and the rest.
fn split_fence(line: &str) -> (&str, &str) {
    line.split_at(line.len() - line.trim_start_matches(['`', '~', ':']).len())
}
