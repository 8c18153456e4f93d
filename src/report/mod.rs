//! Shows results. Text is written with ANSI styles, which the stream strips where they are
//! not wanted; all that comes from a user is escaped first.

mod brief;
mod check;
mod class;
mod doctor;
mod figure;
mod json;
mod proof;
mod style;

pub use brief::{headline, summary, unstyled};
pub use check::write_check;
pub use class::{Line, write_class};
pub use doctor::{Diagnosis, Toolchain, isolation_warning, write_doctor};
pub use json::{write_json, write_results};
pub use proof::{proof_json, write_proof};
pub use style::{ERROR, WARNING};
