//! The messages between the grader and a sandbox. When either side dies, the other reads the
//! end of the channel; that is how nothing outlives a killed grader.

use std::fs::File;
use std::io::{self, IoSlice, IoSliceMut};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use rustix::io::{Errno, retry_on_intr};
use rustix::net::{
    self, RecvAncillaryBuffer, RecvAncillaryMessage, SendAncillaryBuffer, SendAncillaryMessage,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::sandbox::working::WorkingFiles;
use crate::sandbox::{Command, End, Guards, Limits, Pulse, Typing, Wait, Withheld};

const MAX_MESSAGE: usize = 192 << 10;
const MAX_FILES: usize = 7;

#[derive(Serialize, Deserialize)]
pub struct Setup {
    /// Namespaces are required if set; the others are taken if the system has them.
    pub guards: Guards,
    pub readable: Vec<PathBuf>,
    pub limits: Limits,
    pub working_files: WorkingFiles,
    /// Where to keep files if there is no mount namespace.
    pub temp: PathBuf,
}

#[derive(Serialize, Deserialize)]
pub struct Ready {
    pub guards: Guards,
    pub program_folder: String,
    pub scratch_folder: String,
}

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Its files are standard input and output, the attachments, a bundle for the working folder
    /// if it has one, and one for handing back.
    Run { command: Command, feed: Feed, has_files: bool },
    /// It may come too late, and then means nothing.
    Stop,
}

/// How a command gets its standard input.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Feed {
    Whole,
    Typed(Typing),
    /// From the grader, which wants a pulse at each sample.
    Live,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Pulse(Pulse),
    Done(Report),
}

/// Standard error follows as the message's tail.
#[derive(Serialize, Deserialize)]
pub struct Report {
    pub end: End,
    pub cpu: Duration,
    pub memory: u64,
    pub withheld: Option<Withheld>,
    pub waits: Vec<Wait>,
    pub warm_up: Option<Duration>,
}

pub struct Message<T> {
    pub body: T,
    pub tail: Vec<u8>,
    pub files: Vec<File>,
}

/// A message is one packet: a line of JSON, then raw bytes.
pub struct Channel {
    pub socket: Arc<OwnedFd>,
    buffer: Vec<u8>,
}

impl Channel {
    pub fn new(socket: OwnedFd) -> Self {
        Self { socket: Arc::new(socket), buffer: vec![0; MAX_MESSAGE] }
    }

    pub fn pair() -> io::Result<(Channel, OwnedFd)> {
        let (near, far) = net::socketpair(
            net::AddressFamily::UNIX,
            net::SocketType::SEQPACKET,
            net::SocketFlags::CLOEXEC,
            None,
        )?;
        Ok((Channel::new(near), far))
    }

    pub fn send(&self, body: &impl Serialize, tail: &[u8], files: &[BorrowedFd]) -> io::Result<()> {
        let line = serde_json::to_vec(body)?;
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_FILES))];
        let mut control = SendAncillaryBuffer::new(&mut space);
        if !files.is_empty() {
            control.push(SendAncillaryMessage::ScmRights(files));
        }
        let pieces = [IoSlice::new(&line), IoSlice::new(b"\n"), IoSlice::new(tail)];
        retry_on_intr(|| {
            net::sendmsg(&self.socket, &pieces, &mut control, net::SendFlags::NOSIGNAL)
        })?;
        Ok(())
    }

    /// `None` when the other side is gone.
    pub fn receive<T: DeserializeOwned>(&mut self) -> io::Result<Option<Message<T>>> {
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(MAX_FILES))];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let flags = net::RecvFlags::CMSG_CLOEXEC;
        let length = match retry_on_intr(|| {
            net::recvmsg(
                &self.socket,
                &mut [IoSliceMut::new(&mut self.buffer)],
                &mut control,
                flags,
            )
        }) {
            Err(Errno::CONNRESET) => 0,
            received => received?.bytes,
        };
        let Some(line_end) = self.buffer[..length].iter().position(|&byte| byte == b'\n') else {
            return Ok(None);
        };
        let mut files = Vec::new();
        for message in control.drain() {
            if let RecvAncillaryMessage::ScmRights(fds) = message {
                files.extend(fds.map(File::from));
            }
        }
        let body = serde_json::from_slice(&self.buffer[..line_end])?;
        Ok(Some(Message { body, tail: self.buffer[line_end + 1..length].to_vec(), files }))
    }
}

/// Both sides then read the end of the channel.
pub fn close(socket: &OwnedFd) {
    let _ = net::shutdown(socket, net::Shutdown::Both);
}

impl AsFd for Channel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.socket.as_fd()
    }
}
