//! Runs one program's tests, several at once if asked, and no more of them than the score needs.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, Once};

use super::{Failure, Mark, ResultCache, RunOptions, Suite, Verdict, judge_one};
use crate::language::{JudgeError, Program, Runner};
use crate::memo::lock;

#[derive(Default)]
pub struct Findings {
    /// In order. A test past its group's first failure may be among them.
    pub marks: Vec<(usize, Result<Mark, JudgeError>)>,
    /// The first of the failures that were run, rather than remembered.
    pub failure: Option<Failure>,
}

pub fn run(
    suite: &Suite,
    program: &Arc<Program>,
    options: RunOptions,
    cache: &ResultCache,
) -> Findings {
    // Someone who is watching hears of a failure sooner if the large files wait their turn.
    let mut order: Vec<usize> = (0..suite.len()).collect();
    if options.watcher.is_some() {
        order.sort_by_cached_key(|&index| {
            (suite.is_concealed(index), suite.planned(index).is_large(&suite.problem))
        });
    }
    let next = AtomicUsize::new(0);
    let last_needed: Vec<_> =
        suite.problem.groups.iter().map(|_| AtomicUsize::new(usize::MAX)).collect();
    let (findings, announced) = (Mutex::new(Findings::default()), Once::new());
    let announce = |failure: &Failure| {
        if let Some(watcher) = options.watcher {
            announced.call_once(|| watcher.failing(failure.judgement(suite, program)));
        }
    };
    let lane = || {
        let mut runner = Runner::new(Arc::clone(program));
        while let Some(&index) = order.get(next.fetch_add(1, Relaxed)) {
            let planned = suite.planned(index);
            if index > last_needed[planned.group].load(Relaxed) {
                continue;
            }
            let mut attempt = || {
                let Some(test) = suite.test(index)? else { return Ok(None) };
                let trial = judge_one(suite, &mut runner, &test)?;
                let mark = Mark::new(&trial);
                if mark.verdict != Verdict::Accepted {
                    let failure = Failure { index, test, trial };
                    announce(&failure);
                    let first = &mut lock(&findings).failure;
                    *first = first
                        .take()
                        .into_iter()
                        .chain([failure])
                        .min_by_key(|failure| failure.index);
                }
                Ok(Some(mark))
            };
            let Some(mark) = cache.mark(planned.key).map(Ok).or_else(|| attempt().transpose())
            else {
                continue;
            };
            if mark.as_ref().map_or(true, |mark| options.ends_group(suite, index, mark)) {
                last_needed[planned.group].fetch_min(index, Relaxed);
            }
            options.watcher.inspect(|watcher| watcher.tested(order.len()));
            lock(&findings).marks.push((index, mark));
        }
    };
    std::thread::scope(|scope| {
        for _ in 1..options.lanes.min(suite.len()) {
            scope.spawn(lane);
        }
        lane();
    });
    let mut findings = std::mem::take(&mut *lock(&findings));
    findings.marks.sort_by_key(|(index, _)| *index);
    findings
}
