//! Paths as text. `std::path` would follow Unix rules in wasm even on Windows, where both slashes part folders.

const SLASHES: [char; 2] = ['/', '\\'];

/// `path` inside `folder`, unless it starts with a slash.
pub fn join(folder: &str, path: &str) -> String {
    if folder.is_empty() || path.starts_with('/') {
        path.into()
    } else {
        format!("{}/{path}", without_verbatim_prefix(folder).trim_end_matches(SLASHES))
    }
}

/// Windows gives real paths as `\\?\C:\…` or `\\?\UNC\server\…`, in which neither `/` nor `..` means anything.
fn without_verbatim_prefix(path: &str) -> String {
    match path.strip_prefix(r"\\?\") {
        Some(share) if share.starts_with(r"UNC\") => share.replacen("UNC", r"\", 1),
        Some(drive) if drive.get(1..2) == Some(":") => drive.into(),
        _ => path.into(),
    }
}

/// All but the last segment; empty if there is only one.
pub fn parent(path: &str) -> &str {
    path.rfind(SLASHES).map_or("", |slash| &path[..slash.max(1)])
}

/// The folder that holds `folder`, which need not exist yet.
pub fn above(folder: &str) -> String {
    let path = within(folder, "../.");
    path.strip_suffix("/.").filter(|path| !path.is_empty()).unwrap_or(&path).into()
}

/// `folder`, and then each folder above it.
pub fn ancestors(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |folder| Some(parent(folder)).filter(|up| up != folder))
}

/// The path from `folder` to `path`, with `/` between its segments; `None` if it does not lie there.
pub fn within_folder(folder: &str, path: &str) -> Option<String> {
    let rest = path.strip_prefix(folder.trim_end_matches(SLASHES))?;
    let is_inside = folder.is_empty() || rest.is_empty() || rest.starts_with(SLASHES);
    is_inside.then(|| rest.trim_start_matches(SLASHES).replace('\\', "/"))
}

/// The last segment.
pub fn name(path: &str) -> &str {
    path.rsplit(SLASHES).next().unwrap_or(path)
}

/// The last segment without its extension.
pub fn stem(path: &str) -> &str {
    let name = name(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// The extension in lower case.
pub fn extension(path: &str) -> String {
    name(path).rsplit_once('.').map_or(String::new(), |(_, extension)| extension.to_ascii_lowercase())
}

/// Resolves `.` and `..` as a browser does, without looking at the disk.
pub fn clean(path: &str) -> String {
    let is_absolute = path.starts_with('/');
    let mut segments = Vec::new();
    for segment in path.split('/') {
        match segment {
            "" | "." => {}
            ".." if is_absolute || segments.last().is_some_and(|last| *last != "..") => drop(segments.pop()),
            _ => segments.push(segment),
        }
    }
    format!("{}{}", if is_absolute { "/" } else { "" }, segments.join("/"))
}

/// The file that an index in `folder` calls `path`. A leading `..` is resolved as in a URL, before the folder exists.
pub fn within(folder: &str, path: &str) -> String {
    let (mut folder, mut path) = (folder, path);
    while let Some(rest) = path.strip_prefix("../") {
        let trimmed = folder.trim_end_matches(SLASHES);
        if matches!(name(trimmed), "" | "." | "..") {
            break;
        }
        (folder, path) = (parent(trimmed), rest);
    }
    join(folder, path)
}
