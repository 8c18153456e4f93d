//! Drives the real executable, as a student or an instructor would.

mod alarms;
mod authoring;
mod caching;
mod classics;
mod cli;
mod example_class;
mod explaining;
mod faults;
mod games;
mod gradebooks;
mod html;
mod imported_rules;
mod importing;
mod installing;
mod layers;
mod loading;
mod lsp;
mod manual;
mod neovim;
mod ordinary;
mod outputs;
mod packs;
mod pitfalls;
mod platforms;
mod portable;
#[cfg(feature = "queue")]
mod queue;
mod referees;
mod sandbox;
mod saved_files;
mod scoring;
mod submissions;
mod support;
mod toolchains;
mod worksheets;
mod zeros;
