//! Runs one built program many times in one sandbox, with its language's allowances.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::{Flavour, Language, Program, Source, Toolbox, Trouble};
use crate::sandbox::{self, Blob, Command, Contents, End, Files, Limits, Outcome, Sandbox};
use crate::text::{self, MIB};

const SCRATCH_BYTES: u64 = 64 * MIB;

/// The JVM refuses a larger stack.
const MAX_RUNTIME_STACK: u64 = 1024 * MIB;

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

    fn limits(&self, program: &Program) -> Limits {
        let language = &program.source.language;
        let (cpu, stack) = (self.time_for(language), self.memory + language.extra_memory);
        let memory =
            if program.flavour == Flavour::Debug { 2 * stack + DEBUG_MEMORY } else { stack };
        Limits {
            cpu,
            idle: cpu + cpu.min(Duration::from_secs(1)),
            memory,
            stack,
            output: self.output,
            scratch: SCRATCH_BYTES,
        }
    }

    /// Why a run did not succeed, in words.
    pub fn describe(&self, outcome: &Outcome, language: &Language) -> String {
        let mut time = text::show_duration(self.time_for(language));
        if language.time_factor != 1.0 {
            time += &format!(
                " ({} × {} for {})",
                text::show_duration(self.time),
                language.time_factor,
                language.name
            );
        }
        match &outcome.end {
            End::Exited(code) => {
                let stderr = String::from_utf8_lossy(&outcome.stderr);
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
                format!("it wrote more than {} of files", text::show_size(SCRATCH_BYTES))
            }
            End::TaskLimit => {
                format!("it started more than {} processes and threads", sandbox::MAX_TASKS)
            }
            End::NotStarted(reason) => format!("it cannot be started on this machine: {reason}"),
        }
    }
}

/// A sandbox, and a command whose placeholders can be filled in for it.
pub(super) struct Shell {
    pub sandbox: Sandbox,
    words: Vec<String>,
    search_path: String,
    limits: Limits,
}

impl Shell {
    pub fn start(
        toolbox: &Toolbox,
        source: &Source,
        files: &Files,
        command: &[String],
        limits: Limits,
    ) -> Result<Shell, Trouble> {
        let own_tool = toolbox.tool(&source.language, command)?;
        let tools: Vec<_> =
            own_tool.iter().cloned().chain(toolbox.tools(&source.language)?).collect();
        let mut words = command.to_vec();
        if let Some(tool) = own_tool {
            words[0] = tool.path;
        }
        let folders = tools.iter().filter_map(|tool| Path::new(&tool.path).parent()?.to_str());
        let search_path =
            folders.chain(["/usr/local/bin:/usr/bin:/bin"]).collect::<Vec<_>>().join(":");
        let toolchain: Vec<_> = tools.into_iter().flat_map(|tool| tool.folders).collect();
        Ok(Shell {
            sandbox: Sandbox::start(
                &toolbox.policy,
                &Contents { files, toolchain: &toolchain, limits, cancel: &source.cancel },
            )?,
            words,
            search_path,
            limits,
        })
    }

    /// `memory` is the limit as the problem states it, which a virtual machine is told of.
    pub fn command(&self, source: &Source, limits: Limits, memory: u64, is_build: bool) -> Command {
        let (folder, scratch) = (self.sandbox.program_folder(), self.sandbox.scratch_folder());
        // Never a bare name, which could be taken for an option.
        let path = |name: &String| format!("{}/{name}", if is_build { "." } else { folder });
        let fill = |placeholder: &str| match placeholder {
            "{source}" | "{sources}" => Some(path(&source.compiled[0])),
            "{class}" => Some(source.class.clone()),
            "{out}" if is_build => Some(format!("{scratch}/{}", sandbox::BUILD_FOLDER)),
            "{folder}" | "{out}" => Some(folder.to_owned()),
            "{memory_mib}" => Some((memory / MIB).to_string()),
            "{memory_mib+32}" => Some((memory / MIB + 32).to_string()),
            "{stack_kib}" => Some(
                (memory.min(MAX_RUNTIME_STACK).min(sandbox::stack_ceiling() / 8 * 7) >> 10)
                    .to_string(),
            ),
            _ => None,
        };
        let fill_piece = |piece: &str| {
            let (before, placeholder) = piece.split_at(piece.rfind('{').unwrap_or(0));
            fill(placeholder).map_or_else(|| piece.to_owned(), |value| format!("{before}{value}"))
        };
        let expand = |word: &String| match word.as_str() {
            "{sources}" => source.compiled.iter().map(path).collect(),
            _ => vec![word.split_inclusive('}').map(fill_piece).collect()],
        };
        let own = [
            format!("PATH={}", self.search_path),
            format!("HOME={scratch}"),
            format!("TMPDIR={scratch}"),
            "LANG=C.UTF-8".to_owned(),
        ];
        // The first setting of a name is the one that counts.
        let env = source.language.env.iter().cloned().chain(own).collect();
        Command { argv: self.words.iter().flat_map(expand).collect(), env, limits, is_build }
    }
}

/// The sandbox is made at the first run, and made again after any trouble.
pub struct Runner {
    pub program: Arc<Program>,
    shell: Option<Shell>,
    is_quick: bool,
}

impl Runner {
    pub fn new(program: Arc<Program>) -> Self {
        Self { program, shell: None, is_quick: false }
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
    ) -> Result<Outcome, Trouble> {
        self.run_with_arguments(toolbox, allowance, input, &[])
    }

    pub fn run_with_arguments(
        &mut self,
        toolbox: &Toolbox,
        allowance: Allowance,
        input: &Blob,
        arguments: &[String],
    ) -> Result<Outcome, Trouble> {
        let _sharing = toolbox.machine.read();
        self.run_now(toolbox, allowance, input, arguments)
    }

    /// Waits until no other program runs, and keeps the others waiting.
    pub fn run_alone(
        &mut self,
        toolbox: &Toolbox,
        allowance: Allowance,
        input: &Blob,
    ) -> Result<Outcome, Trouble> {
        let _alone = toolbox.machine.write();
        self.run_now(toolbox, allowance, input, &[])
    }

    fn run_now(
        &mut self,
        toolbox: &Toolbox,
        allowance: Allowance,
        input: &Blob,
        arguments: &[String],
    ) -> Result<Outcome, Trouble> {
        let Program { source, files, flavour, .. } = &*self.program;
        let limits = allowance.limits(&self.program);
        let words = if self.is_quick { &source.language.quick_run } else { &source.language.run };
        let is_roomy = |shell: &Shell| {
            shell.limits.memory >= limits.memory && shell.limits.output >= limits.output
        };
        let mut shell = match self.shell.take().filter(is_roomy) {
            Some(shell) => shell,
            None => Shell::start(
                toolbox,
                source,
                files,
                words,
                Limits { output: limits.output.max(SCRATCH_BYTES), ..limits },
            )?,
        };
        let mut command = shell.command(source, limits, allowance.memory, false);
        command.argv.extend_from_slice(arguments);
        if *flavour == Flavour::Debug {
            command.env.extend_from_slice(&source.language.errors().debug_env);
        }
        let mut outcome = shell.sandbox.run(&command, input)?;
        self.shell = Some(shell);
        if matches!(outcome.end, End::Exited(1..) | End::Signaled(_))
            && source.language.errors().ran_out_of_memory(&outcome.stderr)
        {
            outcome.end = End::MemoryLimit;
        }
        Ok(outcome)
    }
}
