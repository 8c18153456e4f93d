//! The files that `new` writes, built into the binary.

use include_dir::{Dir, DirEntry, include_dir};

static PROBLEM: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/starter/problem");

/// Each file's path, with `/`, and its content.
pub type Files = Vec<(String, Vec<u8>)>;

fn files(folder: &Dir, prefix: &str) -> Files {
    let of_entry = |entry: &DirEntry| match entry {
        DirEntry::Dir(inner) => files(inner, prefix),
        DirEntry::File(file) => vec![(
            format!("{prefix}{}", crate::text::slashed(file.path())),
            file.contents().to_vec(),
        )],
    };
    folder.entries().iter().flat_map(of_entry).collect()
}

/// `id` needs no quoting.
pub fn problem(id: &str) -> Files {
    let named = |(name, content): (String, Vec<u8>)| {
        (name, String::from_utf8_lossy(&content).replace("@ID@", id).into_bytes())
    };
    files(&PROBLEM, "").into_iter().map(named).collect()
}
