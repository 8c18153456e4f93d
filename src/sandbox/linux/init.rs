//! Init: confines itself once, then runs one command after another until the grader is gone.

use std::fs::File;
use std::io::Write;
use std::os::fd::{AsFd, AsRawFd};
use std::path::PathBuf;

use rustix::fs::{OFlags, fcntl_setfl};
use rustix::io::{FdFlags, fcntl_setfd};
use rustix::pipe::{PipeFlags, pipe_with};

use super::cgroup::Cgroup;
use super::channel::{Channel, Feed, Ready, Reply, Report, Request, Setup};
use super::confine::{Confined, Prepared, confine};
use super::scratch::Scratch;
use super::spawn::Spawner;
use super::supervisor::Supervisor;
use super::typist::Typist;
use super::watch::Watch;
use super::{Context, Error, blob};
use crate::sandbox::working::WorkingFiles;
use crate::sandbox::{Command, End, Files};

/// Exits rather than returns, so that what the keeper owns is dropped by the keeper alone.
pub fn main(channel: &mut Channel, setup: &Setup, files: File, prepared: &Prepared) -> ! {
    if let Err(error) = serve(channel, setup, files, prepared) {
        let _ = channel.send(&Err::<(), _>(error), &[], &[]);
    }
    std::process::exit(0)
}

fn serve(
    channel: &mut Channel,
    setup: &Setup,
    files: File,
    prepared: &Prepared,
) -> Result<(), Error> {
    let Confined { guards, program_folder, scratch_folder, restraints, supervisor } =
        confine(setup, files, prepared)?;
    let ready = Ready {
        guards,
        program_folder: program_folder.display().to_string(),
        scratch_folder: scratch_folder.display().to_string(),
    };
    channel.send(&Ok::<_, Error>(ready), &[], &[]).context("reporting")?;

    let scratch = Scratch { folder: scratch_folder, is_capped: guards.namespaces };
    let mut init = Init {
        spawner: Spawner::new(restraints),
        program_folder,
        working_files: &setup.working_files,
        scratch,
        cgroup: prepared.cgroup,
        kills: 0,
        supervisor,
    };
    while let Some(request) = channel.receive::<Request>().context("reading a command")? {
        let Request::Run { command, feed, has_files } = request.body else { continue };
        let (report, stderr) = init.run(command, feed, has_files, request.files, channel)?;
        channel.send(&Ok::<_, Error>(Reply::Done(report)), &stderr, &[]).context("reporting")?;
    }
    Ok(())
}

struct Init<'a> {
    spawner: Spawner,
    program_folder: PathBuf,
    working_files: &'a WorkingFiles,
    scratch: Scratch,
    cgroup: Option<&'a Cgroup>,
    /// How many processes the cgroup had killed before this run.
    kills: u64,
    supervisor: Option<Supervisor>,
}

impl Init<'_> {
    fn run(
        &mut self,
        mut command: Command,
        feed: Feed,
        has_files: bool,
        files: Vec<File>,
        channel: &mut Channel,
    ) -> Result<(Report, Vec<u8>), Error> {
        let [stdin, stdout, others @ ..] = &files[..] else {
            return Err(Error("a command came without its files".to_owned()));
        };
        let mut others = others.iter();
        for (&place, file) in command.attached_at.iter().zip(&mut others) {
            fcntl_setfd(file, FdFlags::empty()).context("attaching a file")?;
            command.argv[place] = format!("/proc/self/fd/{}", file.as_raw_fd());
        }
        let mut given = Files::default();
        if has_files && let Some(bundle) = others.next() {
            given = blob::read(bundle, u64::MAX)
                .and_then(Files::from_bytes)
                .context("reading its files")?;
        }
        // Writes to a reopened /dev/stdout and to the descriptor must not overwrite each other.
        fcntl_setfl(stdout, OFlags::APPEND).context("preparing the output")?;
        let (stderr_reader, stderr) = pipe_with(PipeFlags::CLOEXEC).context("making a pipe")?;
        fcntl_setfl(&stderr_reader, OFlags::NONBLOCK).context("making a pipe")?;
        command.limits = self.working_files.make_room(command.limits);
        let folder = self
            .working_files
            .set_out(&self.program_folder, &self.scratch.folder, &command, &given)
            .context("preparing the working folder")?;
        drop(given);

        let typist = match feed {
            Feed::Typed(typing) => Some(Typist::new(stdin, typing)?),
            _ => None,
        };
        let stdin = typist.as_ref().map_or(stdin.as_fd(), Typist::stdin);
        let (child, refusal) =
            self.spawner.spawn(&command, &folder, [stdin, stdout.as_fd(), stderr.as_fd()])?;
        let watch = Watch {
            child,
            limits: command.limits,
            stdout,
            stderr: stderr_reader.into(),
            scratch: &self.scratch,
            grader: channel,
            is_live: feed == Feed::Live,
            typist,
        };
        let (mut report, stderr) = watch.finish()?;
        if let Some(supervisor) = &self.supervisor {
            report.withheld = supervisor.finish_run().context("removing what it shared")?;
        }
        if let Some(refusal) = refusal {
            report.end = End::NotStarted(refusal.to_string());
        } else if report.end != End::Exited(0) && self.cgroup_killed() {
            report.end = End::MemoryLimit;
        }

        if let Some(mut bundle) = others.next()
            && let Some(files) =
                command.purpose.collect(&self.scratch.folder, &report.end, command.limits)
        {
            match files {
                Err(error) if error.kind() == std::io::ErrorKind::FileTooLarge => {
                    report.end = End::ScratchLimit
                }
                files => files
                    .and_then(|files| bundle.write_all(&files.to_bytes()))
                    .context("collecting its files")?,
            }
        }
        self.scratch.wipe().context("emptying the scratch folder")?;
        Ok((report, stderr))
    }

    fn cgroup_killed(&mut self) -> bool {
        let kills = self.cgroup.map_or(0, Cgroup::kills);
        std::mem::replace(&mut self.kills, kills) < kills
    }
}
