//! Runs one built program many times in one sandbox, with its language's allowances.

use std::sync::Arc;
use std::time::Duration;

use super::shell::Shell;
use super::{BuildKind, JudgeError, Language, Program, Toolbox};
use crate::sandbox::{self, Blob, End, Limits, Observation, Purpose, Streams};
use crate::text::{self, MIB};

const SCRATCH_BYTES: u64 = 64 * MIB;
const SCRATCH_ENTRIES: u64 = 512;

/// Sanitizers need this much besides the program's own memory.
const DEBUG_MEMORY: u64 = 1024 * MIB;

/// What a problem allows, before a language's factor and extra memory.
#[derive(Clone, Copy, Debug)]
pub struct Allowance {
    pub time: Duration,
    pub memory: u64,
    pub output: u64,
}

impl Allowance {
    pub fn time_for(&self, language: &Language) -> Duration {
        self.time.mul_f64(language.time_factor)
    }

    pub fn with_time(self, time: Duration) -> Self {
        Self { time, ..self }
    }

    /// How long the program may sleep or wait.
    pub fn idle_for(&self, language: &Language) -> Duration {
        let cpu = self.time_for(language);
        cpu + cpu.min(Duration::from_secs(1))
    }

    fn limits(&self, program: &Program) -> Limits {
        let language = &program.source.language;
        let (cpu, stack) = (self.time_for(language), self.memory + language.extra_memory);
        let memory =
            if program.build_kind == BuildKind::Debug { 2 * stack + DEBUG_MEMORY } else { stack };
        Limits {
            cpu,
            idle: self.idle_for(language),
            memory,
            stack,
            output: self.output,
            scratch: SCRATCH_BYTES,
            entries: SCRATCH_ENTRIES,
        }
    }

    /// Why a run did not succeed, in words.
    pub fn describe(&self, observation: &Observation, language: &Language) -> String {
        let mut time = text::show_duration(self.time_for(language));
        if language.time_factor != 1.0 {
            time += &format!(
                " ({} × {} for {})",
                text::show_duration(self.time),
                language.time_factor,
                language.name
            );
        }
        match &observation.end {
            End::Exited(code) => {
                let stderr = String::from_utf8_lossy(&observation.stderr);
                let last_words = stderr
                    .lines()
                    .rfind(|line| !line.trim().is_empty())
                    .map(|line| format!(": {}", text::clip(&text::escape(line), 160)));
                format!("it ended with exit code {code}{}", last_words.unwrap_or_default())
            }
            End::Signaled(signal) => sandbox::describe_signal(*signal),
            End::CpuLimit => format!("it passed the time limit of {time}"),
            End::IdleLimit => format!("it slept or waited past the time limit of {time}"),
            End::MemoryLimit => {
                format!("it passed the memory limit of {}", text::show_size(self.memory))
            }
            End::OutputLimit => format!(
                "it printed far too much; the output limit is {}",
                text::show_size(self.output)
            ),
            End::ScratchLimit => {
                let bytes = text::show_size(SCRATCH_BYTES);
                format!("it wrote more than {bytes} of files, or more than {SCRATCH_ENTRIES} files")
            }
            End::TaskLimit => {
                format!("it started more than {} processes and threads", sandbox::MAX_TASKS)
            }
            End::Stopped => "it was stopped".to_owned(),
            End::NotStarted(reason) => format!("it cannot be started on this machine: {reason}"),
        }
    }
}

/// One argument of a program.
pub enum Argument<'a> {
    Word(&'a str),
    /// The path of a file that holds these bytes.
    File(&'a Blob),
    /// This path in the folder that is handed back.
    Out(&'a str),
}

/// The sandbox is made at the first run, and made again after any error.
pub struct Runner {
    pub program: Arc<Program>,
    shell: Option<Shell>,
    is_quick: bool,
    /// Takes the place of the language's own.
    command: Option<Vec<String>>,
}

impl Runner {
    pub fn new(program: Arc<Program>) -> Self {
        Self { program, shell: None, is_quick: false, command: None }
    }

    /// For a tool that looks at the program.
    pub(super) fn with_command(program: Arc<Program>, command: Vec<String>) -> Self {
        Self { command: Some(command), ..Self::new(program) }
    }

    /// For the many runs of a search, whose result must then be confirmed by an ordinary run.
    pub fn quick(program: Arc<Program>) -> Self {
        Self { is_quick: !program.source.language.quick_run.is_empty(), ..Self::new(program) }
    }

    pub fn is_quick(&self) -> bool {
        self.is_quick
    }

    pub fn run(
        &mut self,
        toolbox: &Toolbox,
        allowance: Allowance,
        input: &Blob,
    ) -> Result<Observation, JudgeError> {
        self.run_with(toolbox, allowance, input, &[])
    }

    pub fn run_with(
        &mut self,
        toolbox: &Toolbox,
        allowance: Allowance,
        input: &Blob,
        arguments: &[Argument],
    ) -> Result<Observation, JudgeError> {
        toolbox
            .take_turn(false, || self.run_now(toolbox, allowance, Streams::Data(input), arguments))
    }

    /// For a caller that is inside [`Toolbox::take_turn`].
    pub fn run_now(
        &mut self,
        toolbox: &Toolbox,
        allowance: Allowance,
        streams: Streams,
        arguments: &[Argument],
    ) -> Result<Observation, JudgeError> {
        let Program { source, files, build_kind, .. } = &*self.program;
        let mut limits = allowance.limits(&self.program);
        if matches!(streams, Streams::Live { .. }) {
            // Waiting for the other side is no fault, so the caller judges it.
            limits.idle = Duration::from_secs(24 * 3600);
        }
        let words = if self.is_quick { &source.language.quick_run } else { &source.language.run };
        let words = self.command.as_ref().unwrap_or(words);
        let is_roomy = |shell: &Shell| {
            shell.limits.memory >= limits.memory && shell.limits.output >= limits.output
        };
        let mut shell = match self.shell.take().filter(is_roomy) {
            Some(shell) => shell,
            None => Shell::start(
                toolbox,
                source,
                files,
                &source.data,
                words,
                Limits { output: limits.output.max(SCRATCH_BYTES), ..limits },
                None,
            )?,
        };
        let mut command = shell.command(source, limits, allowance.memory, Purpose::Run);
        let mut attachments = Vec::new();
        for argument in arguments {
            command.argv.push(match *argument {
                Argument::Word(word) => word.to_owned(),
                Argument::File(blob) => {
                    command.attached_at.push(command.argv.len());
                    attachments.push(blob);
                    String::new()
                }
                Argument::Out(name) => {
                    command.purpose = Purpose::Review;
                    format!("{}/{name}", shell.out_folder())
                }
            });
        }
        if *build_kind == BuildKind::Debug {
            command.env.extend_from_slice(&source.language.errors().debug_env);
        }
        let mut observation = shell.sandbox.run(&command, streams, &attachments)?;
        self.shell = Some(shell);
        if matches!(observation.end, End::Exited(1..) | End::Signaled(_))
            && source.language.errors().ran_out_of_memory(&observation.stderr)
        {
            observation.end = End::MemoryLimit;
        }
        Ok(observation)
    }
}
