//! Drives the real executable, as a student or an instructor would.

mod classics;
mod cli;
mod example_class;
mod explaining;
mod faults;
mod games;
mod layers;
mod loading;
mod lsp;
mod neovim;
mod pitfalls;
mod portable;
mod sandbox;
mod saved_files;
mod submissions;
mod support;
