//! Ends runs from another thread, by closing their sandboxes' channels.

use std::os::fd::OwnedFd;
use std::sync::{Arc, Mutex, Weak};

use super::channel::{Channel, close};
use crate::memo::lock;

/// Once cancelled, every sandbox that was or will be started with it fails.
#[derive(Clone, Default)]
pub struct Cancel(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    cancelled: bool,
    sockets: Vec<Weak<OwnedFd>>,
}

impl Cancel {
    pub fn cancel(&self) {
        let mut state = lock(&self.0);
        state.cancelled = true;
        state
            .sockets
            .drain(..)
            .filter_map(|socket| socket.upgrade())
            .for_each(|socket| close(&socket));
    }

    pub fn is_cancelled(&self) -> bool {
        lock(&self.0).cancelled
    }

    pub(super) fn cover(&self, channel: &Channel) {
        let mut state = lock(&self.0);
        if state.cancelled {
            close(&channel.socket);
        }
        state.sockets.retain(|socket| socket.strong_count() > 0);
        state.sockets.push(Arc::downgrade(&channel.socket));
    }
}
