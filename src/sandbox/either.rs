//! Linux has both runners, and the policy says which one is used.

use std::process::ExitCode;

use super::{
    Blob, Command, Contents, Error, Files, Guards, Observation, Policy, Streams, linux, portable,
};

/// Must be called first in `main`, while there is only one thread.
pub fn serve_if_init() -> Option<ExitCode> {
    linux::serve_if_init().or_else(portable::serve_if_init)
}

pub struct Sandbox(Runner);

enum Runner {
    Linux(linux::Sandbox),
    Portable(portable::Sandbox),
}

impl Sandbox {
    /// Starts a sandbox with all of the policy's guards, or fails.
    pub fn start(policy: &Policy, contents: &Contents) -> Result<Sandbox, Error> {
        Ok(Sandbox(if policy.is_portable {
            Runner::Portable(portable::Sandbox::start(policy, contents)?)
        } else {
            Runner::Linux(linux::Sandbox::start(policy, contents)?)
        }))
    }

    pub(super) fn try_out(policy: &Policy) -> Result<Guards, Error> {
        if policy.is_portable {
            portable::Sandbox::try_out(policy)
        } else {
            linux::Sandbox::try_out(policy)
        }
    }

    /// Where the program's files are, as the program sees it.
    pub fn program_folder(&self) -> &str {
        match &self.0 {
            Runner::Linux(sandbox) => sandbox.program_folder(),
            Runner::Portable(sandbox) => sandbox.program_folder(),
        }
    }

    pub fn scratch_folder(&self) -> &str {
        match &self.0 {
            Runner::Linux(sandbox) => sandbox.scratch_folder(),
            Runner::Portable(sandbox) => sandbox.scratch_folder(),
        }
    }

    /// When this returns, every process of the run is gone and the scratch folder is empty.
    pub fn run(
        &mut self,
        command: &Command,
        streams: Streams,
        attachments: &[&Blob],
        files: &Files,
    ) -> Result<Observation, Error> {
        match &mut self.0 {
            Runner::Linux(sandbox) => sandbox.run(command, streams, attachments, files),
            Runner::Portable(sandbox) => sandbox.run(command, streams, attachments, files),
        }
    }
}
