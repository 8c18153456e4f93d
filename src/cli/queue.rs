//! `leastcase worker`, and `grade --queue`.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use tokio::sync::mpsc::UnboundedSender;

use super::args::Shared;
use super::{Status, Stop, Tasks, say};
use crate::grade::{Batch, Event};
use crate::language::BuildLimits;
use crate::queue::{self, Link, Terms, Workshop};
use crate::sandbox::Isolation;

#[derive(Args)]
#[command(next_help_heading = "Many machines")]
pub struct Posting {
    /// Post the work to this NATS server, for `leastcase worker` to judge
    #[arg(long, value_name = "URL")]
    queue: Option<String>,
    /// Give JE to what is left after this long with no worker at work, or no server
    #[arg(long, value_name = "SECONDS", default_value_t = 600, requires = "queue")]
    patience: u32,
    #[command(flatten)]
    access: Access,
}

#[derive(Args)]
pub struct Access {
    /// A NATS credentials file
    #[arg(long, value_name = "FILE", env = "NATS_CREDS")]
    queue_creds: Option<PathBuf>,
    /// Use TLS, and trust this certificate authority
    #[arg(long, value_name = "FILE", env = "NATS_CA")]
    queue_ca: Option<PathBuf>,
    /// Use TLS, and show this client certificate
    #[arg(long, value_name = "FILE", env = "NATS_CERT", requires = "queue_key")]
    queue_cert: Option<PathBuf>,
    /// That certificate's key
    #[arg(long, value_name = "FILE", env = "NATS_KEY", requires = "queue_cert")]
    queue_key: Option<PathBuf>,
}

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
        Workshop::new(plain, move |limits| shared.toolbox(limits, &[])),
        slots,
        say,
    ));
    Ok(Status::Success)
}
