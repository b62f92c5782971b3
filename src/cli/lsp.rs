//! `lsp`: the language server.

use clap::Args;

use super::failure::Failure;
use super::output::note;

#[derive(Args)]
pub(super) struct Lsp {
    /// Has no effect; some editors add it
    #[arg(long = "stdio")]
    _stdio: bool,
}

impl Lsp {
    pub(super) fn run(&self) -> Result<(), Failure> {
        if std::io::IsTerminal::is_terminal(&std::io::stdin()) {
            note("This waits for an editor's messages. Press Ctrl-C to leave.");
        }
        match puzzengine::serve_editor() {
            Ok(true) => Ok(()),
            // The protocol asks for exit code 1 here.
            Ok(false) => Err(Failure::No),
            Err(error) => Err(Failure::usage(format!("cannot follow the editor: {error}"))),
        }
    }
}
