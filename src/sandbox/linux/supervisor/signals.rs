//! Keeps a run's signals and process groups among its own processes.

use libc::pid_t;
use rustix::io::Errno;

use super::listener::Answer;
use crate::sandbox::linux::processes;

/// A process that forked and changed its group for ever could never be caught.
const MAX_REGROUPINGS: u32 = 4096;

#[derive(Default)]
pub struct Signals {
    regroupings: u32,
}

impl Signals {
    /// `group` is 0 for a new one.
    pub fn regroup(&mut self, group: pid_t) -> Result<Answer, Errno> {
        self.regroupings = self.regroupings.saturating_add(1);
        let is_own =
            group == 0 || processes::is_descendant(group) || processes::is_own_group(group);
        if is_own && self.regroupings <= MAX_REGROUPINGS {
            Ok(Answer::Proceed)
        } else {
            Err(Errno::PERM)
        }
    }
}

/// `target` is read as `kill` reads it.
pub fn allow_if_own(target: pid_t) -> Result<Answer, Errno> {
    match target {
        0 => Ok(Answer::Proceed),
        1.. if processes::is_descendant(target) => Ok(Answer::Proceed),
        ..=-2 if processes::is_own_group(target.wrapping_neg()) => Ok(Answer::Proceed),
        // As in a pid namespace, there is no other process.
        _ => Err(Errno::SRCH),
    }
}
