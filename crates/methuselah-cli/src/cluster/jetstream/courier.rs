//! An island's network thread, which carries messages between the mailbox and the server.

use super::hub::{Hub, Message, Topic};
use super::mailbox::{FIND_SLOTS, SharedMailbox, parent_slot};
use super::messages::{self, Claim};
use super::roster::Roster;
use crate::cluster::Terms;
use crate::cluster::summary::Status;
use anyhow::{Result, bail};
use async_nats::connection::State;
use futures_util::future::{Either, select};
use std::collections::BTreeMap;
use std::pin::pin;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};
use tokio::sync::oneshot;

/// The courier pauses for this long in each round of fetching and sending.
const PAUSE: Duration = Duration::from_secs(1);
const STATUS_EVERY: Duration = Duration::from_secs(5);

/// What the courier knows of the server's streams. It is learnt afresh after any failure or reconnection, because the
/// server may have lost messages meanwhile.
struct Link {
    /// How many times the client had connected when this was learnt.
    connections: u64,
    /// The number of the last message that was read from the stream of finds.
    last_find: u64,
    /// The number of the last message that was read from the stream of statuses.
    last_status: u64,
    /// What the server holds in each of the island's slots for finds.
    slots: Vec<Option<Claim>>,
    /// For each niche, the promise of the parent that was published last.
    promises: BTreeMap<u32, f64>,
    next_status: Instant,
}

impl Link {
    fn is_status_due(&self, status: &Status) -> bool {
        Instant::now() >= self.next_status || !status.running
    }

    /// The slot that a find should go in: the one with its history, or else an empty one, or else the weakest.
    /// There is none if that slot holds as good a find.
    fn slot_for(&self, find: &Claim) -> Option<usize> {
        let merit_in = |slot: usize| match &self.slots[slot] {
            Some(held) => held.merit(),
            None => f64::NEG_INFINITY,
        };
        let has_same_history = |held: &Option<Claim>| {
            held.as_ref()
                .is_some_and(|held| held.history == find.history)
        };
        let slot = match self.slots.iter().position(has_same_history) {
            Some(slot) => slot,
            None => (0..self.slots.len()).min_by(|&a, &b| merit_in(a).total_cmp(&merit_in(b)))?,
        };
        (merit_in(slot) < find.merit()).then_some(slot)
    }
}

/// The best find that any island has been seen to publish. If it vanishes, the server has lost messages.
struct BestSeen {
    key: String,
    merit: f64,
}

#[derive(PartialEq, Eq)]
enum Sending {
    Stored,
    TooLarge,
}

pub struct Courier {
    hub: Hub,
    terms: Terms,
    island: String,
    mailbox: SharedMailbox,
    link: Option<Link>,
    best_seen: Option<BestSeen>,
    has_warned_of_size: bool,
}

impl Courier {
    pub fn new(hub: Hub, terms: Terms, mailbox: SharedMailbox) -> Self {
        let island = mailbox.lock().status.island.clone();
        Self {
            hub,
            terms,
            island,
            mailbox,
            link: None,
            best_seen: None,
            has_warned_of_size: false,
        }
    }

    /// Fetches and sends in turn. When `leaving` fires, it sends for a last time and returns.
    pub async fn run(mut self, mut leaving: oneshot::Receiver<()>) {
        let mut was_in_touch = true;
        loop {
            let fetch_and_pause = async {
                let fetched = self.fetch().await;
                tokio::time::sleep(PAUSE).await;
                fetched
            };
            let mut is_leaving = false;
            let fetched = match select(pin!(fetch_and_pause), &mut leaving).await {
                Either::Left((fetched, _)) => fetched,
                Either::Right(_) => {
                    is_leaving = true;
                    Ok(())
                }
            };
            let round = self.send_news().await.and(fetched);
            self.report(&round, was_in_touch);
            was_in_touch = round.is_ok();
            if is_leaving {
                return;
            }
        }
    }

    /// Tells the user when touch with the server is lost, and when it is regained.
    fn report(&self, round: &Result<()>, was_in_touch: bool) {
        let mut mailbox = self.mailbox.lock();
        match round {
            Err(error) if was_in_touch => {
                mailbox.news.push(format!(
                    "warning: lost touch with the hunt ({error:#}); the search continues on its own"
                ));
                // The other islands' finds no longer arrive, so this one must do all the work again.
                mailbox.roster = Roster::default();
            }
            Ok(()) if !was_in_touch => mailbox.news.push("Back in touch with the hunt.".into()),
            _ => {}
        }
    }

    /// Sends what is new, after enrolling in the hunt if need be.
    pub async fn send_news(&mut self) -> Result<()> {
        // The link is put back only at the end, so that any failure drops it.
        let earlier_link = self.link.take();
        let client = &self.hub.connection.client;
        if client.connection_state() != State::Connected {
            bail!("the connection is down");
        }
        let connections = client.statistics().connects.load(Relaxed);
        // The status is read first, so that one which says that the island has left follows its last finds.
        let status = self.mailbox.lock().status.clone();
        let mut link = match earlier_link.filter(|link| link.connections == connections) {
            // Looking for lost messages takes a request, so it is done only as often as the status is sent.
            Some(link) if !link.is_status_due(&status) || self.server_holds_best().await? => link,
            _ => self.make_link(connections).await?,
        };
        self.send_finds(&mut link).await?;
        self.send_parents(&mut link).await?;
        if link.is_status_due(&status) {
            self.send_status(&mut link, &status).await?;
        }
        self.link = Some(link);
        self.count_traffic();
        Ok(())
    }

    async fn make_link(&mut self, connections: u64) -> Result<Link> {
        self.hub.enrol(&self.terms).await?;
        // A resumed island may be behind what it had published, and must not overwrite that with less.
        let mut slots = Vec::new();
        for slot in 0..FIND_SLOTS {
            slots.push(self.claim_at(&self.key_of(slot)).await?);
        }
        if !self.server_holds_best().await? {
            self.best_seen = None;
            self.mailbox.lock().offers_migrants = true;
        }
        Ok(Link {
            connections,
            last_find: 0,
            last_status: 0,
            slots,
            promises: BTreeMap::new(),
            next_status: Instant::now(),
        })
    }

    fn key_of(&self, slot: usize) -> String {
        format!("{}.{slot}", self.island)
    }

    async fn claim_at(&self, key: &str) -> Result<Option<Claim>> {
        let bytes = self.hub.latest(Topic::Finds, key).await?;
        Ok(bytes.and_then(|bytes| Claim::decode(&bytes, &self.terms)))
    }

    /// Whether the server still has the best find that it was seen to have, or a better one in the same slot.
    async fn server_holds_best(&self) -> Result<bool> {
        let Some(best) = &self.best_seen else {
            return Ok(true);
        };
        let held = self.claim_at(&best.key).await?;
        Ok(held.is_some_and(|claim| claim.merit() >= best.merit))
    }

    async fn send_finds(&mut self, link: &mut Link) -> Result<()> {
        // The finds stay in the mailbox until the server has them, so that those left there can be counted as unsent.
        let finds = self.mailbox.lock().finds_out.clone();
        for find in &finds {
            if let Some(slot) = link.slot_for(find)
                && self.send_claim(slot, find).await? == Sending::Stored
            {
                link.slots[slot] = Some(find.clone());
                self.mailbox.lock().counts.published += 1;
            }
        }
        let mut mailbox = self.mailbox.lock();
        mailbox.finds_out.retain(|find| !finds.contains(find));
        Ok(())
    }

    async fn send_parents(&mut self, link: &mut Link) -> Result<()> {
        let parents = std::mem::take(&mut self.mailbox.lock().parents_out);
        for claim in parents {
            let Some(prospect) = claim.parent else {
                continue;
            };
            let published = link.promises.get(&prospect.niche);
            if published.is_none_or(|&promise| promise < prospect.promise)
                && self.send_claim(parent_slot(prospect), &claim).await? == Sending::Stored
            {
                link.promises.insert(prospect.niche, prospect.promise);
                self.mailbox.lock().counts.parents_published += 1;
            }
        }
        Ok(())
    }

    async fn send_claim(&mut self, slot: usize, claim: &Claim) -> Result<Sending> {
        let bytes = messages::encode(claim);
        let limit = self.hub.max_bytes();
        if bytes.len() > limit {
            if !self.has_warned_of_size {
                self.has_warned_of_size = true;
                self.mailbox.lock().news.push(format!(
                    "warning: finds of over {limit} bytes are not shared; raise the server's max_payload"
                ));
            }
            return Ok(Sending::TooLarge);
        }
        let key = self.key_of(slot);
        self.hub.publish(Topic::Finds, &key, bytes).await?;
        Ok(Sending::Stored)
    }

    async fn send_status(&self, link: &mut Link, status: &Status) -> Result<()> {
        let bytes = messages::encode(status);
        self.hub
            .publish(Topic::Islands, &self.island, bytes)
            .await?;
        // A status from before the first candidate shows no rate, so the next round replaces it.
        if status.evaluations > 0 {
            link.next_status = Instant::now() + STATUS_EVERY;
        }
        Ok(())
    }

    /// Fetches what is new. The caller may drop this part-way, and the link then stays valid.
    async fn fetch(&mut self) -> Result<()> {
        let fetched = self.fetch_both_streams().await;
        if fetched.is_err() {
            self.link = None;
        }
        fetched
    }

    async fn fetch_both_streams(&mut self) -> Result<()> {
        let Some(link) = &mut self.link else {
            return Ok(());
        };
        let finds = self.hub.read(Topic::Finds, link.last_find).await?;
        link.last_find = finds.last;
        for message in finds.messages {
            receive(message, &self.terms, &mut self.best_seen, &self.mailbox);
        }
        let statuses = self.hub.read(Topic::Islands, link.last_status).await?;
        link.last_status = statuses.last;
        for message in &statuses.messages {
            self.mailbox.lock().roster.note(message);
        }
        self.mailbox.lock().has_caught_up = true;
        self.count_traffic();
        Ok(())
    }

    fn count_traffic(&self) {
        let statistics = self.hub.connection.client.statistics();
        let counts = &mut self.mailbox.lock().counts;
        counts.messages_sent = statistics.out_messages.load(Relaxed);
        counts.bytes_sent = statistics.out_bytes.load(Relaxed);
        counts.bytes_received = statistics.in_bytes.load(Relaxed);
    }
}

/// Puts a message from the stream of finds in the mailbox, unless it is malformed.
fn receive(
    message: Message,
    terms: &Terms,
    best_seen: &mut Option<BestSeen>,
    mailbox: &SharedMailbox,
) {
    let Some(claim) = Claim::decode(&message.bytes, terms) else {
        mailbox.lock().counts.rejected += 1;
        return;
    };
    let merit = claim.merit();
    if claim.parent.is_none() && best_seen.as_ref().is_none_or(|best| best.merit < merit) {
        let key = message.key;
        *best_seen = Some(BestSeen { key, merit });
    }
    mailbox.lock().deliver(claim);
}
