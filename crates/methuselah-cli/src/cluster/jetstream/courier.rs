//! An island's network thread. It shares only a mailbox with the search, which never waits for it.

use super::hub::{Hub, Reader, Topic};
use super::messages::{self, Claim, Prospect};
use crate::cluster::summary::Status;
use crate::cluster::{Migration, Terms};
use anyhow::{Result, bail};
use async_nats::connection::State;
use std::collections::BTreeMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

/// How many finds the server keeps for each island.
pub const SLOTS: usize = 8;
/// Its promising parents have this many more, which their niches share in turn.
const PARENT_SLOTS: usize = 32;
const ROUND_EVERY: Duration = Duration::from_secs(1);
const STATUS_EVERY: Duration = Duration::from_secs(5);
const INBOX: usize = 64;
/// No one island can fill more of the inbox than this.
const INBOX_FOR_EACH: usize = 16;
const MAX_LIARS: usize = 10_000;

#[derive(Default)]
pub struct Mailbox {
    pub status: Status,
    /// The island's own best finds, best first.
    pub outbox: Vec<Claim>,
    /// Claims that have not been checked, the most promising last.
    pub inbox: Vec<Claim>,
    /// The island's most promising parents, and the best that others have offered for each slot.
    pub parents_out: Vec<Claim>,
    pub parents_in: BTreeMap<usize, Claim>,
    /// False claims from each island, which send its others to the back of the queue.
    strikes: BTreeMap<String, u64>,
    pub counts: Migration,
    /// Lines for the user.
    pub news: Vec<String>,
}

impl Mailbox {
    fn sort(&mut self) {
        let strikes = |claim: &Claim| self.strikes.get(&claim.island);
        self.inbox.sort_by(|a, b| strikes(b).cmp(&strikes(a)).then(a.merit().total_cmp(&b.merit())));
    }

    fn deliver(&mut self, claim: Claim) {
        if let Some(slot) = parent_slot(&claim) {
            let is_better = self.parents_in.get(&slot).is_none_or(|held| held.merit() < claim.merit());
            if is_better && claim.island != self.status.island && !self.strikes.contains_key(&claim.island) {
                self.parents_in.insert(slot, claim);
            }
            return;
        }
        let from_same = |other: &Claim| other.island == claim.island;
        if !self.inbox.contains(&claim) {
            self.inbox.push(claim.clone());
            self.sort();
        }
        if self.inbox.iter().filter(|other| from_same(other)).count() > INBOX_FOR_EACH {
            self.inbox.remove(self.inbox.iter().position(from_same).unwrap_or(0));
        }
        self.inbox.drain(..self.inbox.len().saturating_sub(INBOX));
    }

    /// The best find, or else the parent with the most room, whose children lead furthest.
    pub fn take_claim(&mut self) -> Option<Claim> {
        self.inbox.pop().or_else(|| Some(self.parents_in.pop_last()?.1))
    }

    pub fn reject(&mut self, claim: Claim) {
        self.counts.rejected += 1;
        if self.strikes.len() >= MAX_LIARS {
            self.strikes.clear();
        }
        *self.strikes.entry(claim.island).or_default() += 1;
        self.sort();
    }
}

#[derive(Clone, Default)]
pub struct SharedMailbox(Arc<Mutex<Mailbox>>);

impl SharedMailbox {
    pub fn lock(&self) -> MutexGuard<'_, Mailbox> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What is known of the server since the last connection. It is learnt afresh after any failure.
struct Link {
    reader: Reader,
    slots: Vec<Option<Claim>>,
    /// The promise of each niche's last published parent.
    promises: BTreeMap<u32, f64>,
    connections: u64,
    status_due: Instant,
}

pub struct Courier {
    hub: Hub,
    problem: Terms,
    island: String,
    mailbox: SharedMailbox,
    link: Option<Link>,
}

/// The slot for a find: its history's, or an empty one, or the weakest. `None` if that holds as good a find.
fn slot_for(claim: &Claim, slots: &[Option<Claim>]) -> Option<usize> {
    let score = |slot: &usize| slots[*slot].as_ref().map_or(f64::NEG_INFINITY, Claim::merit);
    let same_history = slots.iter().position(|held| held.as_ref().is_some_and(|held| held.history == claim.history));
    same_history
        .or_else(|| (0..slots.len()).min_by(|a, b| score(a).total_cmp(&score(b))))
        .filter(|slot| score(slot) < claim.merit())
}

fn parent_slot(claim: &Claim) -> Option<usize> {
    Some(SLOTS + claim.parent?.niche as usize % PARENT_SLOTS)
}

impl Courier {
    pub fn new(hub: Hub, problem: Terms, mailbox: SharedMailbox) -> Self {
        let island = mailbox.lock().status.island.clone();
        Self { hub, problem, island, mailbox, link: None }
    }

    async fn connect(&self, connections: u64) -> Result<Link> {
        self.hub.enrol(&self.problem).await?;
        let mut slots = Vec::new();
        // A resumed island may be behind what it had published, and must not overwrite that with less.
        for slot in 0..SLOTS {
            let held = self.hub.latest(Topic::Finds, &format!("{}.{slot}", self.island)).await?;
            slots.push(held.and_then(|bytes| Claim::decode(&bytes, &self.problem)));
        }
        Ok(Link {
            reader: self.hub.reader(Topic::Finds).await?,
            slots,
            promises: BTreeMap::new(),
            connections,
            status_due: Instant::now(),
        })
    }

    /// Sends what is new and fetches what is waiting.
    pub async fn round(&mut self) -> Result<()> {
        let (statistics, link) = (self.hub.client.statistics(), self.link.take());
        if self.hub.client.connection_state() != State::Connected {
            bail!("the connection is down");
        }
        let connections = statistics.connects.load(Relaxed);
        let mut link = match link.filter(|link| link.connections == connections) {
            Some(link) => link,
            None => self.connect(connections).await?,
        };
        let (outbox, status) = {
            let mailbox = self.mailbox.lock();
            (mailbox.outbox.clone(), mailbox.status.clone())
        };
        for claim in &outbox {
            if let Some(slot) = slot_for(claim, &link.slots) {
                self.hub.publish(Topic::Finds, &format!("{}.{slot}", self.island), messages::encode(claim)).await?;
                link.slots[slot] = Some(claim.clone());
                self.mailbox.lock().counts.published += 1;
            }
        }
        self.mailbox.lock().outbox.retain(|claim| !outbox.contains(claim));
        let parents = std::mem::take(&mut self.mailbox.lock().parents_out);
        for claim in parents {
            let (Some(slot), Some(Prospect { niche, promise })) = (parent_slot(&claim), claim.parent) else { continue };
            if link.promises.get(&niche).is_none_or(|&published| published < promise) {
                self.hub.publish(Topic::Finds, &format!("{}.{slot}", self.island), messages::encode(&claim)).await?;
                link.promises.insert(niche, promise);
                self.mailbox.lock().counts.parents_published += 1;
            }
        }
        if Instant::now() >= link.status_due || !status.running {
            self.hub.publish(Topic::Islands, &self.island, messages::encode(&status)).await?;
            link.status_due = Instant::now() + if status.evaluations == 0 { Duration::ZERO } else { STATUS_EVERY };
        }
        let take = |message: async_nats::jetstream::Message| match Claim::decode(&message.payload, &self.problem) {
            Some(claim) => self.mailbox.lock().deliver(claim),
            None => self.mailbox.lock().counts.rejected += 1,
        };
        link.reader.drain(take).await?;
        self.link = Some(link);
        let counts = &mut self.mailbox.lock().counts;
        counts.messages_sent = statistics.out_messages.load(Relaxed);
        (counts.bytes_sent, counts.bytes_received) =
            (statistics.out_bytes.load(Relaxed), statistics.in_bytes.load(Relaxed));
        Ok(())
    }

    /// Makes a round every second, and a last one when `leaving` fires.
    pub async fn run(mut self, mut leaving: tokio::sync::oneshot::Receiver<()>) {
        let mut was_linked = true;
        loop {
            let is_last = tokio::time::timeout(ROUND_EVERY, &mut leaving).await.is_ok();
            let round = self.round().await;
            match (&round, was_linked) {
                (Err(error), true) => self
                    .mailbox
                    .lock()
                    .news
                    .push(format!("warning: lost touch with the hunt ({error:#}); the search goes on")),
                (Ok(()), false) => self.mailbox.lock().news.push("Back in touch with the hunt.".into()),
                _ => {}
            }
            was_linked = round.is_ok();
            if is_last {
                return;
            }
        }
    }
}
