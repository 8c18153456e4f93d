//! `leastcase grade`.

use std::path::PathBuf;
use std::sync::Arc;

use indicatif::{ProgressBar, ProgressStyle};

use super::args::{Format, Grade, Shared};
use super::setup::require_problem;
use super::{Status, Stop, print, say, warn};
use crate::grade::{self, Event, Graded};
use crate::judge::Verdict;
use crate::language::Toolbox;
use crate::problem::{Broken, Course};
use crate::submission::{self, Submission};
use crate::{report, text};

pub fn run(args: &Grade, shared: &Shared) -> Result<Status, Stop> {
    let mut root = args.path.clone().unwrap_or_else(|| PathBuf::from("submissions"));
    let course = shared.course(&root)?;
    if args.path.is_none() && !root.exists() {
        root = course.problems_folder.with_file_name(&root);
    }
    if !root.is_dir() {
        let next = if root.exists() {
            "`leastcase check` takes a single program"
        } else {
            "name the folder of submissions, as in `leastcase grade week3`"
        };
        return Err(Stop::Message(format!("{} is not a folder; {next}", text::escape_path(&root))));
    }
    args.problem.iter().try_for_each(|id| require_problem(&course, id))?;

    let mut class = submission::find_class(&course, &root);
    class
        .submissions
        .retain(|submission| args.problem.is_empty() || args.problem.contains(&submission.problem));
    let mut warnings = [course.warnings.clone(), class.warnings].concat();
    if class.submissions.is_empty() {
        warnings.push(format!(
            "{}: no submissions; they go in STUDENT/ID.EXT or ID/STUDENT.EXT",
            text::escape_path(&root)
        ));
    }
    warnings.iter().for_each(|warning| warn(warning));

    let toolbox = shared.toolbox_for(&course, &root)?;
    let batch = Batch { course: Arc::new(course), toolbox, shared };
    if shared.format == Format::Text {
        let (lines, status) = batch.grade(class.submissions, report::Line::from, &mut warnings)?;
        print(|out| report::write_class(out, &lines)).map(|()| status)
    } else {
        let (results, status) = batch.grade(class.submissions, |graded| graded, &mut warnings)?;
        print(|out| {
            report::write_results(
                out,
                &results,
                batch.toolbox.policy.guards.isolation(),
                shared.seed,
                &warnings,
            )
        })
        .map(|()| status)
    }
}

pub struct Batch<'a> {
    pub course: Arc<Course>,
    pub toolbox: Arc<Toolbox>,
    pub shared: &'a Shared,
}

impl Batch<'_> {
    /// Returns what `keep` makes of each result, in the order of `submissions`.
    pub(super) fn grade<T>(
        &self,
        submissions: Vec<Submission>,
        keep: impl Fn(Graded) -> T,
        warnings: &mut Vec<String>,
    ) -> Result<(Vec<T>, Status), Stop> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .build()
            .map_err(|error| Stop::Message(format!("no threads can be started: {error}")))?;
        let bar = progress_bar(submissions.len());
        let mut results: Vec<Option<T>> = submissions.iter().map(|_| None).collect();
        let mut status = Status::Success;

        let (sender, mut events) = tokio::sync::mpsc::unbounded_channel();
        runtime.spawn(grade::grade(
            Arc::clone(&self.course),
            Arc::clone(&self.toolbox),
            submissions,
            self.shared.options(),
            sender,
        ));
        while let Some(event) = runtime.block_on(events.recv()) {
            match event {
                Event::BrokenProblem(broken) => {
                    bar.suspend(|| say_broken(&broken, warnings));
                    status = Status::Incomplete;
                }
                Event::Graded(index, graded) => {
                    if graded.judgement.verdict == Verdict::JudgeError {
                        status = Status::Incomplete;
                    }
                    bar.set_message(format!(
                        "{} {} {}",
                        text::escape(&graded.student),
                        graded.problem,
                        graded.judgement.verdict.names().0
                    ));
                    bar.inc(1);
                    results[index] = Some(keep(*graded));
                }
            }
        }
        bar.finish_and_clear();
        warn_of_cache(&self.toolbox, warnings);
        let results = results.into_iter().collect::<Option<_>>();
        Ok((
            results.ok_or_else(|| {
                Stop::Message("grading stopped early, which is a bug in leastcase".to_owned())
            })?,
            status,
        ))
    }
}

pub fn say_broken(broken: &Broken, warnings: &mut Vec<String>) {
    broken.iter().for_each(|file| say(&file.render()));
    warnings.extend(broken.iter().map(ToString::to_string));
}

pub fn warn_of_cache(toolbox: &Toolbox, warnings: &mut Vec<String>) {
    warnings.extend(toolbox.store.trouble().inspect(|trouble| warn(trouble)).map(str::to_owned));
}

/// Drawn only on a terminal.
fn progress_bar(submissions: usize) -> ProgressBar {
    if submissions < 2 {
        return ProgressBar::hidden();
    }
    let style = ProgressStyle::with_template("grading {bar:30} {pos}/{len}  {wide_msg}")
        .expect("a valid template");
    let bar = ProgressBar::new(submissions as u64).with_style(style);
    bar.tick();
    bar
}
