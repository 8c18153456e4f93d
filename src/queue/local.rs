//! A worker's copies of the courses that it judges, and the judging itself.

use std::fs;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use tempfile::TempDir;

use super::job::{Job, Needs};
use crate::archive::{self, Budget};
use crate::error::{JudgeError, QueueError};
use crate::language::{BuildLimits, Toolbox};
use crate::memo::{Memo, lock};
use crate::problem::Course;
use crate::sandbox::{Files, Isolation};
use crate::session::{self, Graded, Options, Request, Session};
use crate::store::Key;
use crate::submission::{Candidate, Receipt, Submission, SubmittedPrograms, Work};

/// How many unpacked courses stay on the disk.
const KEPT: usize = 3;

pub struct LocalJudge {
    session: Session,
    /// For asking what this machine has.
    toolbox: Arc<Toolbox>,
    /// The most recently unpacked is last.
    courses: Mutex<Vec<Arc<UnpackedCourse>>>,
}

pub struct UnpackedCourse {
    hash: String,
    course: Course,
    folder: TempDir,
}

fn unwritable(error: std::io::Error) -> JudgeError {
    QueueError::CannotUnpack(error.to_string()).into()
}

impl LocalJudge {
    pub fn new(
        options: Options,
        toolbox: Arc<Toolbox>,
        make_toolbox: impl Fn(BuildLimits) -> Result<Arc<Toolbox>, JudgeError> + Send + Sync + 'static,
    ) -> Self {
        // One for each set of limits, so that a run that needs the machine alone gets it.
        let toolboxes = Memo::default();
        let session = Session::lasting(options, move |course: &Course| {
            toolboxes.get(course.build_limits.key(), || make_toolbox(course.build_limits))
        });
        Self { session, toolbox, courses: Mutex::default() }
    }

    pub(super) fn meets(&self, needs: &Needs) -> bool {
        needs.are_met_by(&self.toolbox)
    }

    pub(super) fn isolation(&self) -> Isolation {
        self.toolbox.isolation()
    }

    pub(super) fn course_of(&self, job: &Job) -> Option<Arc<UnpackedCourse>> {
        lock(&self.courses).iter().find(|course| course.hash == job.course).cloned()
    }

    pub(super) fn unpack(&self, job: &Job, zip: &[u8]) -> Result<Arc<UnpackedCourse>, JudgeError> {
        let (folder, mut budget) = (archive::scratch().map_err(unwritable)?, Budget::WHOLE);
        let (file, root) = (folder.path().join("course.zip"), folder.path().join("course"));
        let unpacked = fs::write(&file, zip)
            .and_then(|()| archive::unpack(&file, &root, &mut budget))
            .map_err(unwritable)?;
        if let Some(refusal) = unpacked.refusals.first() {
            return Err(unwritable(std::io::Error::other(refusal.reason.clone())));
        }
        let course = Course::open(&root.join("problems"))?;
        if let Some(meanwhile) = self.course_of(job) {
            return Ok(meanwhile);
        }
        let course = Arc::new(UnpackedCourse { hash: job.course.clone(), course, folder });
        let mut courses = lock(&self.courses);
        if courses.len() == KEPT {
            courses.remove(0);
        }
        courses.push(Arc::clone(&course));
        Ok(course)
    }

    pub(super) fn judge(
        &self,
        job: &Job,
        unpacked: &UnpackedCourse,
        source: Vec<u8>,
    ) -> Result<Graded, JudgeError> {
        let course = &unpacked.course;
        if !course.names.contains_key(&job.problem) {
            return Err(QueueError::UnknownProblem.into());
        }
        // A suite reads its files from that very folder.
        let key = Key::of(unpacked.folder.path().as_os_str().as_encoded_bytes()).and(&job.problem);
        let suite = self.session.suite_by_key(key, course, job.seed, || {
            course.load(&job.problem).map_err(|broken| session::broken_problem(&broken))
        })?;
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
        let unknown = || JudgeError::from(QueueError::UnknownLanguage);
        let mut candidates = Vec::new();
        for (number, names) in job.programs.iter().enumerate() {
            let files: Vec<PathBuf> =
                names.iter().map(write).collect::<Result<_, _>>().map_err(unwritable)?;
            let language = files.first().and_then(|main| course.languages.identify(main));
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
        let request = Request { explain: job.explain, cores: 1, ..self.session.request() };
        Ok(self.session.grade(&submission, Ok(&suite), request))
    }
}
