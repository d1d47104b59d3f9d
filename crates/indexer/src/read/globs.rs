//! The globs of `--include` and `--exclude`.

use askbook_protocol::Problem;

use super::decode::normalize;
use crate::paths;

/// Refuses a malformed glob. `verb` is what the globs are for.
pub fn validate(globs: &[String], verb: &str) -> Result<(), Problem> {
    globs.iter().try_for_each(|glob| {
        fast_glob::validate(glob)
            .map_err(|error| Problem::new("invalid_option", format!("cannot {verb} \"{glob}\": {error}.")))
    })
}

/// As [`matches`], but `*.pdf` also takes in `MANUAL.PDF`.
pub fn includes(glob: &str, path: &str) -> bool {
    let in_lower_case = |(name, extension): (&str, &str)| format!("{name}.{}", extension.to_lowercase());
    matches(glob, path) || path.rsplit_once('.').is_some_and(|parts| matches(glob, &in_lower_case(parts)))
}

/// Whether `glob` spells out `name` as one of its segments.
pub fn names(glob: &str, name: &str) -> bool {
    glob.split('/').any(|segment| normalize(segment) == normalize(name))
}

pub fn any_matches(globs: &[String], path: &str) -> bool {
    globs.iter().any(|glob| matches(glob, path))
}

/// A glob matches a path or one of its folders. Without a slash it matches a name at any depth.
pub fn matches(glob: &str, path: &str) -> bool {
    let (glob, path) = (glob.trim_end_matches('/'), normalize(path));
    let pattern = normalize(glob.trim_start_matches("./").trim_start_matches('/'));
    let mut prefixes = path.match_indices('/').map(|(slash, _)| &path[..slash]).chain([path.as_str()]);
    prefixes
        .any(|prefix| fast_glob::glob_match(&pattern, if glob.contains('/') { prefix } else { paths::name(prefix) }))
}
