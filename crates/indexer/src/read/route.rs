//! Works out where a site serves a source file, by Docusaurus's rules.

use askbook_protocol::Problem;
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use super::front_matter::FrontMatter;
use crate::options::LinkStyle;
use crate::paths;

const NOT_IN_PATHS: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b'#')
    .add(b'%')
    .add(b'<')
    .add(b'>')
    .add(b'?')
    .add(b'\\')
    .add(b'`')
    .add(b'{')
    .add(b'}');

/// The route of the Markdown file at `path`, from the root of the docs and without a leading slash.
pub fn markdown_route(path: &str, front_matter: &FrontMatter, style: LinkStyle) -> String {
    let (folder, stem) = (paths::parent(path), paths::stem(path));
    match style {
        LinkStyle::File => return path.into(),
        LinkStyle::Html if stem.eq_ignore_ascii_case("readme") => return paths::join(folder, "index.html"),
        LinkStyle::Html => return paths::join(folder, &format!("{stem}.html")),
        LinkStyle::Route => {}
    }
    let keeps_numbers = front_matter.flag("parse_number_prefixes") == Some(false);
    let name = |segment| if keeps_numbers { segment } else { without_number_prefix(segment) };
    let base = folder.split('/').map(name).collect::<Vec<_>>().join("/");
    let slug = match front_matter.get("slug") {
        Some(slug) => slug,
        None if is_folder_index(path) => "./",
        None => front_matter.get("id").unwrap_or(name(stem)),
    };
    let route = paths::clean(&format!("/{}", paths::join(&base, slug)));
    let route = route.trim_start_matches('/');
    if slug.ends_with('/') && !route.is_empty() { format!("{route}/") } else { route.into() }
}

/// Whether the page at `path` stands for its folder.
pub fn is_folder_index(path: &str) -> bool {
    let stem = paths::stem(path).to_lowercase();
    ["index", "readme", paths::name(paths::parent(path))].iter().any(|name| stem == name.to_lowercase())
}

/// `02-setup` without its `02-`. Dates and versions, such as `2024-05-notes` and `1.2-news`, keep their numbers.
pub fn without_number_prefix(name: &str) -> &str {
    const SEPARATORS: [char; 3] = ['-', '_', '.'];
    let after_number = name.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_date_or_version =
        after_number.strip_prefix(SEPARATORS).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()));
    let separated = after_number.trim_start();
    let rest = separated.trim_start_matches(SEPARATORS).trim_start();
    let has_prefix = after_number.len() < name.len() && separated.starts_with(SEPARATORS);
    if has_prefix && !is_date_or_version && !rest.is_empty() && !rest.starts_with(SEPARATORS) { rest } else { name }
}

/// Git Bash takes an argument that starts with a slash for a path, and hands over `C:/Program Files/Git/BOOK/`.
pub fn check_base_url(base_url: &str) -> Result<(), Problem> {
    if !matches!(base_url.trim_start().as_bytes(), [drive, b':', ..] if drive.is_ascii_alphabetic()) {
        return Ok(());
    }
    let message = format!(
        "--base-url must be a URL or a path on the site, such as /docs/, not {base_url}. Git Bash turns such a path \
         into one on disk: put MSYS_NO_PATHCONV=1 before the command, or give the whole URL."
    );
    Err(Problem::new("invalid_option", message))
}

/// The link to `route` on the site at `base_url`.
pub fn link(base_url: &str, route: &str) -> String {
    format!("{}/{}", base_url.trim_end_matches('/'), utf8_percent_encode(route, NOT_IN_PATHS))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::read::front_matter::parse_yaml;

    fn check(path: &str, yaml: &str, expected: &str) {
        let route = markdown_route(path, &parse_yaml(yaml).unwrap(), LinkStyle::Route);
        assert_eq!(link("/docs/", &route), expected, "{path}");
    }

    #[test]
    fn routes_follow_docusaurus() {
        check("01-guide/02 - First steps.mdx", "", "/docs/guide/First%20steps");
        check("01-guide/02-a.md", "parse_number_prefixes: false", "/docs/01-guide/02-a");
        check("2024-05-notes.md", "", "/docs/2024-05-notes");
        check("1.2-news.md", "", "/docs/1.2-news");
        check("404.md", "", "/docs/404");
        check("index.md", "", "/docs/");
        check("guide/README.MD", "id: other", "/docs/guide/");
        check("guide/Guide.md", "", "/docs/guide/");
        check("guide/a.md", "id: b", "/docs/guide/b");
        check("guide/a.md", "slug: /top", "/docs/top");
        check("guide/a.md", "slug: /", "/docs/");
        check("guide/deep/a.md", "slug: ../near/", "/docs/guide/near/");
        check("глава/c#.md", "", "/docs/%D0%B3%D0%BB%D0%B0%D0%B2%D0%B0/c%23");
    }

    #[test]
    fn other_styles_keep_the_path() {
        let route = |path, style| markdown_route(path, &FrontMatter::default(), style);
        assert_eq!(route("01-a/b.md", LinkStyle::Html), "01-a/b.html");
        assert_eq!(route("a/README.md", LinkStyle::Html), "a/index.html");
        assert_eq!(route("01-a/b.md", LinkStyle::File), "01-a/b.md");
    }
}
