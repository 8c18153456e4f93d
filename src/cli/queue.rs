//! `leastcase worker`, and `grade --queue`.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc::UnboundedSender;

use super::args::{Access, Posting, Shared};
use super::{Status, Stop, Tasks, say};
use crate::language::BuildLimits;
use crate::queue::{self, Link, LocalJudge, Terms};
use crate::sandbox::Isolation;
use crate::session::{Batch, Event};

impl Access {
    fn connect(&self, tasks: &Tasks, address: &str) -> Result<Link, Stop> {
        let access = queue::Access {
            credentials: self.queue_creds.clone(),
            authority: self.queue_ca.clone(),
            identity: self.queue_cert.clone().zip(self.queue_key.clone()),
        };
        Ok(tasks.wait_for(Link::connect(address, &access))?)
    }
}

impl Posting {
    /// False if no queue was asked for.
    pub(super) fn start(
        &self,
        tasks: &Tasks,
        shared: &Shared,
        batch: &Arc<Batch>,
        events: &UnboundedSender<Event>,
    ) -> Result<bool, Stop> {
        let Some(address) = &self.queue else { return Ok(false) };
        let terms = Terms {
            patience: Duration::from_secs(self.patience.into()),
            isolation: shared.wanted_isolation().unwrap_or(Isolation::None),
            is_fresh: shared.no_cache,
        };
        tasks.start(queue::grade(
            self.access.connect(tasks, address)?,
            terms,
            Arc::clone(batch),
            events.clone(),
        ));
        Ok(true)
    }
}

pub fn work(address: &str, access: &Access, shared: Shared) -> Result<Status, Stop> {
    let (tasks, slots) = (Tasks::new()?, shared.options().jobs);
    let plain = shared.toolbox(BuildLimits::default(), &[])?;
    super::setup::warn_of_weakness(&plain);
    let link = access.connect(&tasks, address)?;
    say(&format!("ready for {} at a time; Ctrl-C stops", crate::text::count(slots, "job")));
    tasks.wait_for(queue::serve(
        link,
        LocalJudge::new(shared.options(), plain, move |limits| shared.toolbox(limits, &[])),
        slots,
        say,
    ));
    Ok(Status::Success)
}
