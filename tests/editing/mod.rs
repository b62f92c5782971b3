//! `new`, `fmt`, `lsp`, `completions` and `man`, as a user or an editor runs them.

mod editor;
mod files;
mod lsp;
mod manuals;
