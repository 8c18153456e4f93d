//! A worker's copies of the problems that it judges, and the judging itself.

use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use tempfile::TempDir;

use super::job::{Job, Needs};
use crate::archive::{self, Budget};
use crate::grade::{self, Graded, Options};
use crate::judge::Suite;
use crate::language::{BuildLimits, JudgeError, Toolbox};
use crate::memo::{Memo, lock};
use crate::problem::Course;
use crate::sandbox::{Files, Isolation};
use crate::submission::{Candidate, Receipt, Submission, SubmittedPrograms, Work};

/// How many problems' tests stay ready.
const KEPT: usize = 3;

type MakeToolbox = dyn Fn(BuildLimits) -> Result<Arc<Toolbox>, JudgeError> + Send + Sync;

pub struct Workshop {
    plain: Arc<Toolbox>,
    make_toolbox: Box<MakeToolbox>,
    /// One for each set of limits, so that a run that needs the machine alone gets it.
    toolboxes: Memo<String, Result<Arc<Toolbox>, JudgeError>>,
    /// The most recently set up is last.
    benches: Mutex<Vec<Arc<Bench>>>,
}

/// One problem, ready to judge.
pub struct Bench {
    hash: String,
    course: Course,
    suite: Suite,
    _folder: TempDir,
}

fn unwritable(error: std::io::Error) -> JudgeError {
    JudgeError(format!("a worker cannot unpack its files: {error}"))
}

impl Workshop {
    pub fn new(
        plain: Arc<Toolbox>,
        make_toolbox: impl Fn(BuildLimits) -> Result<Arc<Toolbox>, JudgeError> + Send + Sync + 'static,
    ) -> Self {
        Self {
            plain,
            make_toolbox: Box::new(make_toolbox),
            toolboxes: Memo::default(),
            benches: Mutex::default(),
        }
    }

    pub(super) fn meets(&self, needs: &Needs) -> bool {
        needs.are_met_by(&self.plain)
    }

    pub(super) fn isolation(&self) -> Isolation {
        self.plain.policy.guards.isolation()
    }

    pub(super) fn bench(&self, job: &Job) -> Option<Arc<Bench>> {
        lock(&self.benches)
            .iter()
            .find(|bench| bench.hash == job.course && bench.suite.seed == job.seed)
            .cloned()
    }

    pub(super) fn set_up(&self, job: &Job, zip: &[u8]) -> Result<Arc<Bench>, JudgeError> {
        let (folder, mut budget) = (archive::scratch().map_err(unwritable)?, Budget::WHOLE);
        let (file, root) = (folder.path().join("course.zip"), folder.path().join("course"));
        let unpacked = fs::write(&file, zip)
            .and_then(|()| archive::unpack(&file, &root, &mut budget))
            .map_err(unwritable)?;
        if let Some(refusal) = unpacked.refusals.first() {
            return Err(unwritable(std::io::Error::other(refusal.reason.clone())));
        }
        let course = Course::open(&root.join("problems"))?;
        let id = course
            .names
            .keys()
            .find(|id| **id == job.problem)
            .ok_or_else(|| JudgeError("the job's problem is not in its course".to_owned()))?;
        let problem = course.load(id).map_err(|broken| grade::broken_problem(&broken))?;
        let toolbox = self.toolboxes.get(format!("{:?}", course.build_limits), || {
            (self.make_toolbox)(course.build_limits)
        })?;
        if let Some(meanwhile) = self.bench(job) {
            return Ok(meanwhile);
        }
        let bench = Arc::new(Bench {
            hash: job.course.clone(),
            suite: Suite::new(problem, toolbox, job.seed),
            course,
            _folder: folder,
        });
        let mut benches = lock(&self.benches);
        if benches.len() == KEPT {
            benches.remove(0);
        }
        benches.push(Arc::clone(&bench));
        Ok(bench)
    }

    /// A suite remembers its errors, and they may be cured.
    pub(super) fn forget(&self, job: &Job) {
        lock(&self.benches).retain(|bench| bench.hash != job.course);
    }
}

impl Bench {
    pub(super) fn judge(&self, job: &Job, source: Vec<u8>) -> Result<Graded, JudgeError> {
        let (folder, sent) = (
            archive::scratch().map_err(unwritable)?,
            Files::from_bytes(source).map_err(unwritable)?,
        );
        let write = |name: &String| {
            let (content, path) =
                (sent.get(name).ok_or(std::io::ErrorKind::NotFound)?, folder.path().join(name));
            fs::create_dir_all(path.with_file_name(""))
                .and_then(|()| fs::write(&path, content))
                .map(|()| path)
        };
        let unknown = || JudgeError("a worker could not tell the program's language".to_owned());
        let mut candidates = Vec::new();
        for (number, names) in job.programs.iter().enumerate() {
            let files: Vec<PathBuf> =
                names.iter().map(write).collect::<Result<_, _>>().map_err(unwritable)?;
            let language = files.first().and_then(|main| self.course.languages.identify(main));
            let language = language.ok_or_else(unknown)?;
            let path = PathBuf::from(number.to_string());
            let receipt = Receipt::default();
            candidates.push(Candidate { start: path.clone(), path, language, files, receipt });
        }
        if candidates.is_empty() {
            return Err(unknown());
        }
        let strays = if job.is_named { None } else { Some(Vec::new()) };
        let work = Work::Found(SubmittedPrograms { candidates, untried: job.untried, strays });
        let submission = Submission { student: String::new(), problem: job.problem.clone(), work };
        Ok(grade::grade_one(
            &submission,
            Ok(&self.suite),
            Options { jobs: 1, seed: job.seed, explain: job.explain },
            1,
        ))
    }
}
