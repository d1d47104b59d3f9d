//! The native `askbook` command.

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    let arguments = std::env::args_os().skip(1).map(|argument| argument.to_string_lossy().into_owned());
    pollster::block_on(askbook::run(&askbook::Native, arguments.collect())).into()
}

/// Under Node, the library is the command.
#[cfg(target_arch = "wasm32")]
fn main() {}
