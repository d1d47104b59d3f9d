//! Keeps a link, an include or an import from publishing a key, or any other file of the machine that builds a book.

use crate::host::Files;
use crate::paths;

/// Whether `file` lies in `folder`, under no hidden name. Both are real paths.
pub fn is_visible_in(folder: &str, file: &str) -> bool {
    // Every package that pnpm installs lies under that name.
    let is_hidden = |name: &str| name.starts_with('.') && name != ".pnpm";
    paths::within_folder(folder, file).is_some_and(|rest| !rest.split('/').any(is_hidden))
}

/// Whether `path` is a link to something hidden, or to something outside its own folder and all of `folders`.
pub fn is_stray_link(files: &impl Files, path: &str, folders: &[String]) -> bool {
    let (Ok(target), Ok(own_folder)) = (files.real_path(path), files.real_path(paths::parent(path))) else {
        // Reading it will name what is wrong with it.
        return false;
    };
    !folders.iter().chain([&own_folder]).any(|folder| is_visible_in(folder, &target))
}
