//! A thread of init that answers the system calls which are harmless in the scratch folder and
//! harmful elsewhere. A seccomp filter cannot read a path, and Landlock does not cover them.
//!
//! A program can change its memory and its descriptors while it waits for the answer. So whatever
//! rests on those is done here, on our own copy; a call is let through only where the kernel's own
//! guards would be enough.

mod caller;
mod calls;
mod files;
mod ipc;
mod listener;
mod signals;
mod sockets;

use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};

use rustix::io::Errno;

use super::seccomp::Rules;
use crate::memo::lock;
use crate::sandbox::{Context, Error, Withheld};
use caller::Caller;
use calls::Call;
use listener::{Answer, Listener};

pub use calls::Duties;

pub struct Supervisor(Arc<Shared>);

struct Shared {
    /// Set once the filter is in place, or is known not to be.
    listener: OnceLock<Option<Listener>>,
    state: Mutex<State>,
}

struct State {
    files: files::Files,
    sockets: sockets::Sockets,
    signals: signals::Signals,
    ipc: ipc::Ipc,
    withheld: Option<Withheld>,
}

impl Supervisor {
    /// Filters the calling thread and all that it starts, and returns the calls that are covered.
    /// `None` if the system cannot do that.
    pub fn start(
        duties: Duties,
        scratch: &Path,
        ruleset: Option<&OwnedFd>,
    ) -> Result<Option<(Supervisor, Rules)>, Error> {
        let ruleset = ruleset.map(OwnedFd::try_clone).transpose().context("sharing the rules")?;
        let state = State {
            files: files::Files::new(scratch, duties).context("opening the scratch folder")?,
            sockets: sockets::Sockets::new(duties.has_namespaces, ruleset),
            signals: signals::Signals::default(),
            ipc: ipc::Ipc::new(duties.has_namespaces),
            withheld: None,
        };
        let shared = Arc::new(Shared { listener: OnceLock::new(), state: Mutex::new(state) });
        // The thread comes first, so that it does not inherit the filter.
        let own = Arc::clone(&shared);
        let serve = move || {
            if let Some(listener) = own.listener.wait() {
                // With nobody to answer, init would wait for ever.
                let _ = std::panic::catch_unwind(|| serve(listener, &own.state));
                std::process::abort();
            }
        };
        std::thread::Builder::new().spawn(serve).context("starting its supervisor")?;
        let rules = duties.rules().context("making a seccomp filter")?;
        if shared.listener.get_or_init(|| Listener::install(rules.clone())).is_none() {
            return Ok(None);
        }
        Ok(Some((Supervisor(shared), rules)))
    }

    /// Call it when the run's processes are gone. Returns the first thing that the run was denied
    /// only because of the isolation level.
    pub fn finish_run(&self) -> io::Result<Option<Withheld>> {
        let mut state = lock(&self.0.state);
        state.sockets.forget_run();
        state.signals = signals::Signals::default();
        state.ipc.remove_all()?;
        Ok(state.withheld.take())
    }
}

fn serve(listener: &Listener, state: &Mutex<State>) {
    let init = std::process::id();
    while let Ok(notice) = listener.receive() {
        let answer = if notice.pid == init {
            Answer::Proceed
        } else {
            // Held until the call is done, so that nothing happens after `finish_run`.
            let mut state = lock(state);
            if !listener.is_waiting(notice.id) {
                continue;
            }
            let call = Call::decode(notice.data.nr.into(), notice.data.args);
            state.answer(&Caller::new(notice.pid), call).unwrap_or_else(Answer::Fail)
        };
        listener.answer(notice.id, answer);
    }
}

impl State {
    fn answer(&mut self, caller: &Caller, call: Call) -> Result<Answer, Errno> {
        let State { files, sockets, signals, ipc, withheld } = self;
        let mut withhold = |what| *withheld = withheld.or(Some(what));
        match call {
            Call::Change { file, change } => files.change(caller, file, change, &mut withhold),
            Call::Open { path, flags, mode } => {
                files.open(caller, path, flags, mode, &mut withhold)
            }
            Call::MakeFolder { path, mode } => files.make_folder(caller, path, mode, &mut withhold),
            Call::Unlink { path } => files.unlink(caller, path),
            Call::Link { from, to } => files.link(caller, from, to),
            Call::Rename { from, to, flags } => files.rename(caller, from, to, flags),
            Call::MemoryFile { flags } => files.unnamed(flags & libc::MFD_CLOEXEC != 0),
            Call::Socket { domain, kind, protocol } => sockets.make(domain, kind, protocol),
            Call::Bind { fd, address } => sockets.bind(caller, files, fd, address, &mut withhold),
            Call::Listen { fd } => sockets.listen(caller, fd),
            Call::Connect { fd, address } => sockets.connect(caller, files, fd, address),
            Call::OnProcess { target } => signals::allow_if_own(target),
            Call::Regroup { group } => signals.regroup(group),
            Call::MakeIpc { bytes } => ipc.make(bytes, &mut withhold),
            Call::Ignored => Ok(Answer::Done),
            Call::Unsupported => Err(Errno::OPNOTSUPP),
            Call::Harmless => Ok(Answer::Proceed),
        }
    }
}
