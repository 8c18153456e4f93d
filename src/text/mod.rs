//! Text as people save it, and text that is safe to show.

mod decode;
mod names;
mod show;
mod units;

pub use decode::{decode, read_limited, strip_bom, tidy_data};
pub use names::{find_file, is_litter, natural_key};
pub use show::{clip, count, escape, escape_lines, escape_path, excerpt, lossless, nearest};
pub use units::{MIB, parse_duration, parse_size, show_duration, show_size};
