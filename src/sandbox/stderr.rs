//! Keeps the start and the end of a program's standard error.

/// How much is kept of each.
const KEPT: usize = 24 << 10;

pub fn append(stderr: &mut Vec<u8>, more: &[u8]) {
    stderr.extend(more);
    if stderr.len() > 6 * KEPT {
        shorten(stderr);
    }
}

pub fn shorten(stderr: &mut Vec<u8>) {
    if stderr.len() > 2 * KEPT {
        stderr.splice(KEPT..stderr.len() - KEPT, *b"\n[...]\n");
    }
}
