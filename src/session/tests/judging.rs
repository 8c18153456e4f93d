use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::Sum;

use crate::judge::Verdict::{self, *};
use crate::language::Turn;
use crate::language::fake::printing;
use crate::sandbox::{End, Observation, Withheld};

fn verdict_of(observation: Observation) -> Verdict {
    Sum::new("", move |_, _| Ok(observation.clone())).with_tests("", [4]).judge().judgement.verdict
}

fn taking(millis: u64, stdout: u32) -> Observation {
    Observation { cpu: Duration::from_millis(millis), ..printing(stdout) }
}

#[test]
fn each_way_to_end_has_its_verdict_whatever_was_printed() {
    for (end, verdict) in [
        (End::Exited(0), Accepted),
        (End::Exited(3), RuntimeError),
        (End::Signaled(11), RuntimeError),
        (End::TaskLimit, RuntimeError),
        (End::CpuLimit, TimeLimit),
        (End::IdleLimit, TimeLimit),
        (End::MemoryLimit, MemoryLimit),
        (End::OutputLimit, OutputLimit),
        (End::ScratchLimit, OutputLimit),
        (End::NotStarted("no such file".to_owned()), Verdict::JudgeError),
    ] {
        assert_eq!(verdict_of(Observation { end, ..printing(5) }), verdict);
    }
    assert_eq!(verdict_of(printing(6)), WrongAnswer);
}

#[test]
fn endless_output_is_ole_even_if_time_runs_out_first() {
    let endless = Observation { end: End::CpuLimit, ..printing("5\n".repeat(100_000)) };
    assert_eq!(verdict_of(endless), OutputLimit);
}

#[test]
fn a_run_near_the_limit_is_repeated_alone() {
    for (slow_runs, verdict, repeats) in [(0, Accepted, 0), (2, Accepted, 2), (3, TimeLimit, 2)] {
        let runs = AtomicU64::new(0);
        let student = move |a, b| {
            Ok(taking(if runs.fetch_add(1, Relaxed) < slow_runs { 1200 } else { 900 }, a + b))
        };
        let sum = Sum::new("", student).with_tests("", [1]);
        assert_eq!(sum.judge().judgement.verdict, verdict);
        let turns: Vec<Turn> = sum.student_runs().iter().map(|call| call.turn).collect();
        assert_eq!(turns, [vec![Turn::Shared], vec![Turn::Alone; repeats]].concat());
    }
}

#[test]
fn a_limit_that_the_reference_cannot_meet_is_not_the_student_s_fault() {
    let slow = |a, b| Ok(taking(1200, a + b));
    let graded = Sum::with_reference("", slow, slow).with_tests("", [1]).judge();
    assert_eq!((graded.judgement.verdict, graded.judgement.score), (Verdict::JudgeError, None));
    assert!(graded.message().contains("raise `time_limit`"), "{}", graded.message());
}

#[test]
fn what_the_sandbox_withheld_matters_only_to_a_failure() {
    let withheld = Some(Withheld::Port);
    assert_eq!(verdict_of(Observation { withheld, ..printing(5) }), Accepted);
    assert_eq!(verdict_of(Observation { withheld, ..printing(6) }), Verdict::JudgeError);
}

#[test]
fn the_executor_s_own_failure_has_no_score_and_is_not_cached() {
    let runs = AtomicU64::new(0);
    let student = move |a, b| match runs.fetch_add(1, Relaxed) {
        0 => Err(crate::error::JudgeError::NotRun("the sandbox failed".to_owned())),
        _ => Ok(printing(a + b)),
    };
    let sum = Sum::new("", student).with_tests("", [1]);
    assert_eq!(sum.judge().judgement.score, None);
    assert_eq!(sum.judge().judgement.score, Some(100.0));
}
