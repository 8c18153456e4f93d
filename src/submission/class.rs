//! Turns a folder or a platform's download into one submission for each student and problem.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::choose::{Candidates, NOT_A_PROGRAM, choose};
use super::claim::{Claim, Root};
use super::names::problem_named;
use super::platform::{self, Platform};
use super::stage::Stage;
use super::{Handed, Receipt, Student, Submission, Work};
use crate::archive::{self, Budget};
use crate::document::BadFile;
use crate::problem::Course;
use crate::text::{self, name_of};

pub struct Intake<'a> {
    /// A folder or an archive.
    pub path: &'a Path,
    /// All of it is this student's.
    pub student: Option<&'a str>,
    /// An upload is for this problem if no file of it is named for one.
    pub sole_problem: Option<&'a str>,
}

pub struct Class {
    pub platform: Option<Platform>,
    pub students: Vec<Student>,
    pub warnings: Vec<String>,
    /// The names of what may be a student's work, but is under no student's name.
    pub unclaimed: Vec<String>,
    programs: BTreeMap<(String, String), Handed>,
    losses: Vec<Loss>,
    /// By student, the names of files that are no program.
    strays: HashMap<String, Vec<String>>,
    /// The programs' files may be in it.
    _stage: Stage,
}

/// Work that could not be read. A name that is `None` may be any.
struct Loss {
    student: Option<String>,
    problem: Option<String>,
    place: PathBuf,
    receipt: Receipt,
    reason: String,
}

impl Loss {
    /// Whether it may be a later version of this program, or a part of it.
    fn spoils(&self, handed: &Handed) -> bool {
        let (own, other) = (&self.receipt, &handed.receipt);
        let is_later_file = self.problem.is_some() && own.order() > other.order();
        let is_beside = self.place.starts_with(handed.files[0].with_file_name(""));
        own.attempt > other.attempt
            || is_later_file
            || (is_beside && handed.language.takes(&self.place))
    }
}

/// Files whose paths are read from one root.
pub(super) struct Tree {
    pub folder: PathBuf,
    pub root: Root,
    pub files: Vec<PathBuf>,
}

pub fn find_class(course: &Course, intake: &Intake) -> Result<Class, BadFile> {
    let (mut stage, mut folder) = (Stage::default(), intake.path.to_owned());
    let mut name = folder.canonicalize().map_or(String::new(), |folder| name_of(&folder));
    let is_packed = !folder.is_dir();
    if is_packed {
        let mut budget = Budget::WHOLE;
        (name, folder) = (archive::stem(&folder).unwrap_or(name), stage.new_folder()?);
        let unpacked = stage.unpack(intake.path, &folder, &mut budget);
        unpacked.map_err(|error| BadFile::whole(intake.path, error))?;
    }
    let download = match intake.student {
        Some(student) => Some(platform::of_one_student(student, &folder)),
        None => platform::recognise(course, &folder, &mut stage),
    };
    let mut unclaimed = download.as_ref().map_or(Vec::new(), |download| download.unclaimed.clone());
    let (platform, (students, trees)) = match download {
        Some(download) => (download.platform, download.stage(&mut stage)?),
        None => {
            while let Some(inner) = wrapped(course, &folder, &name).filter(|_| is_packed) {
                folder = inner;
            }
            (None, plain(course, &folder, name, &mut stage)?)
        }
    };
    let mut class = sort_out(course, &trees, intake.sole_problem, stage);
    let named = class.programs.keys().map(|(student, _)| student);
    let named = named.chain(class.losses.iter().filter_map(|loss| loss.student.as_ref()));
    let all = named.map(|key| Student::named(key)).chain(students);
    let by_key: BTreeMap<_, _> =
        all.map(|student| (text::natural_key(&student.key), student)).collect();
    class.warnings.sort();
    for (owner, names) in &class.strays {
        let has_program = names.iter().any(|name| platform::is_source_name(course, name));
        if has_program && !by_key.contains_key(&text::natural_key(owner)) {
            unclaimed.push(owner.clone());
        }
    }
    unclaimed.sort();
    Ok(Class { platform, unclaimed, students: by_key.into_values().collect(), ..class })
}

/// The one folder in an archive, if it holds the class and is not one student's.
fn wrapped(course: &Course, folder: &Path, archive_name: &str) -> Option<PathBuf> {
    let [only] = text::entries(folder).try_into().ok()?;
    let is_student = |path: &&PathBuf| {
        let name = archive::stem(path).or_else(|| path.is_dir().then(|| name_of(path)));
        name.is_some_and(|name| problem_named(&course.names, &name).is_none())
    };
    let holds_class = ["submissions", archive_name].contains(&&*name_of(&only))
        || text::entries(&only).iter().filter(is_student).count() > 1;
    (only.is_dir() && holds_class).then_some(only)
}

/// A folder in one of our own layouts. Its archives are opened in a twin of it.
fn plain(
    course: &Course,
    folder: &Path,
    name: String,
    stage: &mut Stage,
) -> Result<(Vec<Student>, Vec<Tree>), BadFile> {
    let listing = stage.list(folder);
    let (archives, files): (Vec<_>, Vec<_>) =
        listing.files.into_iter().partition(|file| archive::stem(file).is_some());
    let mut trees = vec![Tree { folder: folder.to_owned(), root: Root::Class, files }];
    if !archives.is_empty() {
        let twin = stage.new_folder()?;
        let open = |file: &PathBuf| {
            stage.open(file, &twin.join(file.strip_prefix(folder).unwrap_or(file)))
        };
        let files = archives.iter().flat_map(open).collect();
        trees.push(Tree { folder: twin, root: Root::Class, files });
    }
    let has_claims = |root: &Root| {
        let claims = |tree: &Tree| {
            tree.files.iter().any(|file| root.claim(course, &tree.folder, file).is_some())
        };
        trees.iter().any(claims)
    };
    // The folder may itself be one student's, or one problem's.
    let named = Root::Named(name);
    if !has_claims(&Root::Class) && has_claims(&named) {
        trees.iter_mut().for_each(|tree| tree.root = named.clone());
        return Ok((Vec::new(), trees));
    }
    let names = listing.top_folders.iter().map(|folder| name_of(folder));
    let names =
        names.filter(|name| problem_named(&course.names, name).is_none() && !name.starts_with('.'));
    Ok((names.map(|name| Student::named(&name)).collect(), trees))
}

/// The problem of a download in which every file that is named for one is named for the same.
fn only_one_named(course: &Course, trees: &[Tree]) -> Option<String> {
    let uploads = trees.iter().filter(|tree| matches!(tree.root, Root::Student(_)));
    let claims = uploads.flat_map(|tree| {
        tree.files.iter().filter_map(|file| tree.root.claim(course, &tree.folder, file))
    });
    let mut named: BTreeSet<String> = claims.map(|claim| claim.problem).collect();
    named.pop_first().filter(|_| named.is_empty())
}

/// The class, less its students.
fn sort_out(
    course: &Course,
    trees: &[Tree],
    sole_problem: Option<&str>,
    mut stage: Stage,
) -> Class {
    let sole_problem = sole_problem.map(str::to_owned).or_else(|| only_one_named(course, trees));
    let mut units: BTreeMap<(String, String), Candidates> = BTreeMap::new();
    let mut spare = BTreeSet::new();
    for Tree { folder, root, files } in trees {
        let (mut unnamed, mut has_named_program) = (Vec::new(), false);
        for file in files.iter().cloned() {
            // A header is no program of its own, even if it is named for a problem.
            let is_program =
                |claim: &Claim| claim.unit != file || !course.languages.is_companion(&file);
            let Some(claim) = root.claim(course, folder, &file).filter(is_program) else {
                unnamed.push(file);
                continue;
            };
            has_named_program |= course.languages.identify(&file).is_some();
            let candidates = units.entry((claim.student, claim.problem)).or_default();
            candidates.entry((claim.unit, claim.copy)).or_default().push(file);
        }
        match (root, &sole_problem) {
            (Root::Student(student), Some(problem)) if !has_named_program => {
                let candidates = units.entry((student.clone(), problem.to_owned())).or_default();
                candidates.insert((folder.clone(), 0), unnamed);
            }
            _ => spare.extend(unnamed),
        }
    }
    let (mut programs, mut adopted) = (BTreeMap::new(), BTreeSet::new());
    for (key, candidates) in units {
        let Some(mut handed) = choose(course, &key.1, candidates, &mut stage) else { continue };
        let folder = handed.files[0].with_file_name("");
        let own = spare.range(folder.clone()..).take_while(|other| other.starts_with(&folder));
        handed.adopt(&own.cloned().collect::<Vec<_>>());
        adopted.extend(handed.files[1..].iter().cloned());
        programs.insert(key, handed);
    }
    spare.difference(&adopted).for_each(|file| stage.warn(file, NOT_A_PROGRAM));

    let used: BTreeSet<&PathBuf> = programs.values().flat_map(|handed| &handed.files).collect();
    let mut strays: HashMap<String, Vec<String>> = HashMap::new();
    for Tree { folder, root, files } in trees {
        for file in files.iter().filter(|file| !used.contains(file)) {
            if let (Some(student), problem) = root.owners(course, folder, file)
                && (problem.is_none() || course.languages.identify(file).is_none())
            {
                strays.entry(student).or_default().push(name_of(file));
            }
        }
    }

    let loss = |(path, reason): &(PathBuf, String)| {
        let tree = trees.iter().find(|tree| path.starts_with(&tree.folder))?;
        let (student, problem) = tree.root.owners(course, &tree.folder, path);
        Some(Loss {
            student,
            problem,
            place: path.clone(),
            receipt: stage.receipt(path),
            reason: reason.clone(),
        })
    };
    let losses = stage.losses.iter().filter_map(loss).collect();
    let warnings = std::mem::take(&mut stage.warnings);
    Class {
        platform: None,
        students: Vec::new(),
        warnings,
        unclaimed: Vec::new(),
        programs,
        losses,
        strays,
        _stage: stage,
    }
}

impl Class {
    /// The problems for which anyone handed a program in.
    pub fn attempted(&self) -> BTreeSet<&str> {
        self.programs.keys().map(|(_, problem)| problem.as_str()).collect()
    }

    /// One for every student and each of these problems, in that order. Their files last as long
    /// as the class does.
    pub fn take_submissions(&mut self, problems: &[String]) -> Vec<Submission> {
        let mut submissions = Vec::new();
        for student in self.students.iter().map(|student| &student.key) {
            for problem in problems {
                let handed = self.programs.remove(&(student.clone(), problem.clone()));
                let hides_it = |loss: &&Loss| {
                    loss.student.as_ref().is_none_or(|own| own == student)
                        && loss.problem.as_ref().is_none_or(|own| own == problem)
                        && handed.as_ref().is_none_or(|handed| loss.spoils(handed))
                };
                let work = match (self.losses.iter().find(hides_it), handed) {
                    (Some(loss), _) => Work::Lost(loss.reason.clone()),
                    (None, handed) => handed.map_or_else(
                        || Work::Missing(self.strays.get(student).cloned().unwrap_or_default()),
                        Work::Found,
                    ),
                };
                submissions.push(Submission {
                    student: student.clone(),
                    problem: problem.clone(),
                    work,
                });
            }
        }
        submissions
    }
}
