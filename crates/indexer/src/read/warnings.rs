//! Keeps warnings and notes short.

const MAX_PER_FILE: usize = 10;

/// One broken file must not bury the warnings about the others.
pub fn limit_per_file(warnings: &[String]) -> Vec<String> {
    fn file(warning: &str) -> &str {
        warning.split(':').next().unwrap_or_default()
    }
    let mut kept = Vec::new();
    for group in warnings.chunk_by(|a, b| file(a) == file(b)) {
        kept.extend(group.iter().take(MAX_PER_FILE).cloned());
        if group.len() > MAX_PER_FILE {
            kept.push(format!("{}: and {} more", file(&group[0]), group.len() - MAX_PER_FILE));
        }
    }
    kept
}

/// The first few `names`, and how many more there are.
pub fn list_first(names: &[String], most: usize) -> String {
    let (named, more) = names.split_at(most.min(names.len()));
    named.join(", ") + &if more.is_empty() { String::new() } else { format!(" and {} more", more.len()) }
}

/// The start of `text`, to show in a warning.
pub fn excerpt(text: &str) -> String {
    text.chars().take_while(|&c| c != '\n').take(40).collect()
}
