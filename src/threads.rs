//! Spreads a list of blocking jobs over a few threads.

use std::sync::Mutex;

use crate::memo::lock;

/// The results are in the order of `items`.
pub fn map<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    threads: usize,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let items: Vec<T> = items.into_iter().collect();
    let threads = threads.min(items.len());
    let (waiting, done) = (Mutex::new(items.into_iter().enumerate()), Mutex::new(Vec::new()));
    let take = || lock(&waiting).next();
    let drain = || {
        while let Some((index, item)) = take() {
            let result = work(item);
            lock(&done).push((index, result));
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..threads {
            let span = tracing::Span::current();
            scope.spawn(move || span.in_scope(drain));
        }
        drain();
    });
    let mut done = std::mem::take(&mut *lock(&done));
    done.sort_by_key(|(index, _)| *index);
    done.into_iter().map(|(_, result)| result).collect()
}
