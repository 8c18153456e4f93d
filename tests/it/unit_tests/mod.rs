//! A course's own unit tests.

mod commands;
mod java;
mod points;
mod python;
