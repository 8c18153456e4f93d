use std::sync::{Arc, Mutex};

use super::{Sum, wrong_if};
use crate::judge::Verdict;
use crate::memo::lock;
use crate::session::{Batch, Event, Request};

fn inputs_run(sum: &Sum) -> Vec<String> {
    sum.student_runs().into_iter().map(|call| call.stdin).collect()
}

#[test]
fn a_failure_that_settles_the_score_ends_the_runs() {
    let sum = Sum::new("", wrong_if(|a, _| a == 2)).with_tests("", 1..=9);
    sum.judge();
    assert_eq!(inputs_run(&sum), ["1 1\n", "2 1\n"]);
}

#[test]
fn the_result_is_the_same_on_any_number_of_cores() {
    for cores in 1..=8 {
        let sum = Sum::new("", wrong_if(|a, _| a % 7 == 0)).with_tests("", 1..=40);
        let session = sum.session(cores, false);
        let graded = sum.check(&session, session.request());
        assert_eq!((graded.failing_test(), graded.judgement.tests.len()), (Some("test/7"), 7));
    }
}

#[test]
fn only_a_new_test_is_run_again() {
    let sum = Sum::new("", wrong_if(|_, _| false)).with_tests("", [1, 3]);
    sum.judge();
    assert_eq!(inputs_run(&sum).len(), 2);
    sum.judge();
    assert_eq!(inputs_run(&sum).len(), 0);
    let sum = sum.with_tests("", [2]);
    assert_eq!(sum.judge().judgement.tests.len(), 3);
    assert_eq!(inputs_run(&sum), ["2 1\n"]);
}

#[test]
fn a_cached_failure_that_becomes_the_first_is_run_again_to_be_shown() {
    let sum = Sum::new("scoring = 'per-test'", wrong_if(|a, _| a < 3)).with_tests("", 1..=3);
    sum.judge();
    sum.student_runs();
    std::fs::remove_file(sum.folder.path().join("problems/sum/tests/1.in")).unwrap();
    assert_eq!(sum.judge().run_summary().unwrap().input.lines, ["2 1"]);
    assert_eq!(inputs_run(&sum), ["2 1\n"]);
}

#[test]
fn a_watcher_hears_of_each_test_and_of_a_failure_before_the_end() {
    let sum = Sum::new("scoring = 'per-test'", wrong_if(|a, _| a == 2)).with_tests("", 1..=3);
    let (session, heard) = (sum.session(1, false), Mutex::new(Vec::new()));
    let listen = |event| {
        lock(&heard).push(match event {
            Event::Tested { total } => format!("one of {total}"),
            Event::Interim(graded) => graded.failing_test().unwrap().to_owned(),
            _ => "something else".to_owned(),
        });
    };
    sum.check(&session, Request { on_event: Some(&listen), ..session.request() });
    assert_eq!(*lock(&heard), ["one of 3", "test/2", "one of 3", "one of 3"]);
}

#[test]
fn a_batch_answers_each_submission_once_and_judges_copies_once() {
    let sum = Sum::new("", wrong_if(|_, _| false)).with_tests("", [1]);
    let submissions = Vec::from_iter((0..10).map(|_| sum.submission()));
    let batch = Batch { session: sum.session(4, false), course: sum.course(), submissions };
    let (sender, mut events) = tokio::sync::mpsc::unbounded_channel();
    let runtime = tokio::runtime::Builder::new_current_thread().build().unwrap();
    runtime.block_on(Arc::new(batch).grade(sender));
    let mut answered = Vec::new();
    while let Ok(Event::Graded(index, graded, _)) = events.try_recv() {
        assert_eq!(graded.judgement.verdict, Verdict::Accepted);
        answered.push(index);
    }
    answered.sort();
    assert_eq!(answered, Vec::from_iter(0..10));
    assert_eq!(inputs_run(&sum).len(), 1);
}
