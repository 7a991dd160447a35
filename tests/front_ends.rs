//! Compiles the front ends as an outside crate, so that they can use only the library's public items.

#[cfg(feature = "browser")]
#[path = "../src/browser/mod.rs"]
mod browser;
#[path = "../src/cli/mod.rs"]
mod cli;
#[path = "../src/lsp/mod.rs"]
mod lsp;
#[path = "../src/tui/mod.rs"]
mod tui;

fn main() {
    // Named and not called: the front ends are checked, and no code is made for them.
    let _ = (cli::main, cli::main_as);
    // The browser's benchmark uses these.
    #[cfg(feature = "browser")]
    let _ = (browser::Session::press, browser::Session::evaluate);
}
