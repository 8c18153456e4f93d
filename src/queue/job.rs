//! What the grader and the workers tell each other.

use serde::{Deserialize, Serialize};

use crate::language::{Language, Languages, Requirements, Toolbox};
use crate::problem::Problem;
use crate::sandbox::Isolation;
use crate::session::Graded;
use crate::store::Key;

/// One program to judge. It names no student, so equal programs are one job.
#[derive(Clone, Serialize, Deserialize)]
pub struct Job {
    pub problem: String,
    /// The hash of a zip of the course, with only that problem.
    pub course: String,
    /// The hash of the program's files.
    pub source: String,
    /// Their names, for each program that could be the student's, with its start first.
    pub programs: Vec<Vec<String>>,
    /// How many more programs could be.
    pub untried: usize,
    /// False if none of them is named for the problem.
    pub is_named: bool,
    pub seed: u64,
    pub explain: bool,
    /// Keeps it apart from earlier runs, if their results must not be used.
    pub run: Option<String>,
    pub needs: Needs,
}

impl Job {
    pub fn to_bytes(&self) -> Vec<u8> {
        serde_json::to_vec(self).expect("it is only text and numbers")
    }

    pub fn id(&self) -> String {
        Key::of(self.to_bytes()).hex()
    }
}

/// What a worker must have to take a job. Jobs with equal needs share one consumer.
#[derive(Clone, Serialize, Deserialize)]
pub struct Needs {
    version: String,
    tools: Vec<String>,
    /// The program's language, and what the course needs installed for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    installed: Option<(String, Requirements)>,
    /// For a ready executable.
    system: Option<String>,
    isolation: Isolation,
}

fn this_system() -> String {
    format!("{} on {}", std::env::consts::OS, std::env::consts::ARCH)
}

impl Needs {
    pub fn new(problem: &Problem, language: &Language, isolation: Isolation) -> Self {
        let languages = || problem.programs().map(|source| &*source.language).chain([language]);
        let mut tools: Vec<String> = languages().flat_map(Language::tool_names).cloned().collect();
        tools.extend(problem.kit.build_tool().filter(|tool| !tool.starts_with('{')).cloned());
        tools.sort();
        tools.dedup();
        let system = languages().any(Language::is_executable).then(this_system);
        let requirements = problem.kit.requirements.of(language);
        let has_any = requirements.iter().next().is_some();
        let installed = has_any.then(|| (language.id.clone(), requirements));
        Self { version: env!("CARGO_PKG_VERSION").to_owned(), tools, installed, system, isolation }
    }

    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("it is only text")
    }

    /// The name of its consumer, and a part of its jobs' subjects.
    pub fn token(&self) -> String {
        Key::of(self.to_json()).hex()[..16].to_owned()
    }

    pub fn are_met_by(&self, toolbox: &Toolbox) -> bool {
        self.version == env!("CARGO_PKG_VERSION")
            && self.isolation <= toolbox.isolation()
            && self.system.as_ref().is_none_or(|system| *system == this_system())
            && self.tools.iter().all(|tool| toolbox.machine.has_tool(tool))
            && self.has_installed(toolbox)
    }

    /// For a course's own language, that is found out by the job.
    fn has_installed(&self, toolbox: &Toolbox) -> bool {
        let (languages, Some((id, requirements))) = (Languages::builtin(), &self.installed) else {
            return true;
        };
        languages.by_id(id).is_none_or(|language| {
            requirements.iter().all(|own| toolbox.require(language, own, None).is_ok())
        })
    }
}

impl std::fmt::Display for Needs {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let isolation =
            (self.isolation != Isolation::None).then(|| format!("{} isolation", self.isolation));
        let parts = [format!("leastcase {}", self.version)]
            .into_iter()
            .chain(self.tools.clone())
            .chain(self.installed.iter().flat_map(|(_, all)| all.iter()).map(|own| own.to_string()))
            .chain(self.system.clone())
            .chain(isolation);
        out.write_str(&crate::text::escape(parts.collect::<Vec<_>>().join(", ")))
    }
}

#[derive(Serialize, Deserialize)]
pub struct Answer {
    /// With no student. An error is the reason why the job could not be done.
    pub graded: Result<Graded, String>,
    pub isolation: Isolation,
}
