//! A hunt's three streams on the server.

use super::address::Address;
use super::connection::{Connection, Refusal, TIMEOUT};
use super::messages::{self, MAX_BYTES, VERSION, Versioned};
use crate::cluster::Terms;
use anyhow::{Context as _, Result, anyhow, bail};
use async_nats::jetstream::consumer::PullConsumer;
use async_nats::jetstream::{self, Message};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use futures_util::TryStreamExt;
use serde_json::{Value, json};
use std::time::{Duration, Instant};

const FETCH: usize = 200;
const WEEK: Duration = Duration::from_secs(7 * 24 * 3600);

#[derive(Clone, Copy)]
pub enum Topic {
    /// One message, which the first island writes and nobody can replace.
    Problem,
    /// A few slots for each island, each holding only its latest message.
    Finds,
    /// Each island's latest status.
    Islands,
}

pub struct Hub {
    pub connection: Connection,
    address: Address,
}

impl Hub {
    pub async fn connect(address: &Address) -> Result<Self> {
        Ok(Self { connection: Connection::open(address).await?, address: address.clone() })
    }

    fn prefix(&self, topic: Topic) -> String {
        format!("methuselah.{}.{}", self.address.name(), ["problem", "finds", "islands"][topic as usize])
    }

    fn stream_name(&self, topic: Topic) -> String {
        self.prefix(topic).replace('.', "_")
    }

    /// Each has a size, since an account may require one.
    fn config(&self, topic: Topic) -> Value {
        let mut config = match topic {
            Topic::Problem => json!({ "max_bytes": 64 << 10, "max_msgs": 1, "discard": "new" }),
            Topic::Finds => json!({ "max_bytes": 8 << 20, "max_msgs_per_subject": 1 }),
            Topic::Islands => {
                json!({ "max_bytes": 1 << 20, "max_msgs_per_subject": 1, "max_age": WEEK.as_nanos() as u64 })
            }
        };
        config["name"] = self.stream_name(topic).into();
        config["subjects"] = json!([format!("{}.>", self.prefix(topic))]);
        (config["max_msg_size"], config["num_replicas"]) = (MAX_BYTES.into(), self.address.replicas().into());
        config
    }

    async fn info(&self, topic: Topic) -> Result<Value> {
        self.connection.call(format!("STREAM.INFO.{}", self.stream_name(topic)), json!({})).await
    }

    /// The most bytes that a message may have.
    pub fn max_bytes(&self) -> usize {
        self.connection.client.max_payload().min(MAX_BYTES)
    }

    /// Returns once the server has stored the message.
    pub async fn publish(&self, topic: Topic, key: &str, bytes: Vec<u8>) -> Result<()> {
        self.connection.request(format!("{}.{key}", self.prefix(topic)), bytes).await.map(drop)
    }

    pub async fn latest(&self, topic: Topic, key: &str) -> Result<Option<Vec<u8>>> {
        let wanted = json!({ "last_by_subj": format!("{}.{key}", self.prefix(topic)) });
        match self.connection.call(format!("STREAM.MSG.GET.{}", self.stream_name(topic)), wanted).await {
            Ok(answer) => Ok(Some(BASE64_STANDARD.decode(answer["message"]["data"].as_str().unwrap_or_default())?)),
            Err(error) if Refusal::is(&error, Refusal::NO_MESSAGE) => Ok(None),
            Err(error) => Err(error),
        }
    }

    pub async fn problem(&self) -> Result<Terms> {
        let address = &self.address;
        let bytes = match self.latest(Topic::Problem, "first").await {
            Ok(Some(bytes)) => bytes,
            Err(error) if !Refusal::is(&error, Refusal::NO_STREAM) => {
                return Err(error.context(format!("cannot read the hunt at {address}")));
            }
            _ => bail!("there is no hunt at {address}; check its name, or start it with `methuselah search --cluster`"),
        };
        messages::decode(&bytes).with_context(|| match serde_json::from_slice::<Versioned<()>>(&bytes) {
            Ok(Versioned { version, .. }) if version > VERSION => {
                format!("the hunt uses message version {version}; install a newer methuselah")
            }
            _ => format!("the problem recorded at {address} cannot be read; start a hunt with another name"),
        })
    }

    async fn set_up(&self, own: &Terms) -> Result<()> {
        for topic in [Topic::Problem, Topic::Finds, Topic::Islands] {
            let info = match self.info(topic).await {
                Err(error) if Refusal::is(&error, Refusal::NO_STREAM) => {
                    self.connection.call(format!("STREAM.CREATE.{}", self.stream_name(topic)), self.config(topic)).await
                }
                info => info,
            }?;
            let replicas = info["config"]["num_replicas"].as_u64().unwrap_or(1);
            if replicas < self.address.replicas() {
                bail!("it was begun with replicas={replicas}; join it so, or use another hunt name");
            }
        }
        if self.latest(Topic::Problem, "first").await?.is_none() {
            // The server refuses every problem but the first, so another island may just have won.
            let published = self.publish(Topic::Problem, "first", messages::encode(own)).await;
            return if self.latest(Topic::Problem, "first").await?.is_some() { Ok(()) } else { published };
        }
        Ok(())
    }

    /// Sets the hunt up if this is its first island, and otherwise checks that the problems agree.
    pub async fn enrol(&self, own: &Terms) -> Result<()> {
        self.set_up(own).await.with_context(|| format!("cannot set up the hunt at {}", self.address))?;
        let parts = self.problem().await?.parts().into_iter().zip(own.parts());
        let differences: Vec<String> = parts
            .filter(|(theirs, ours)| theirs != ours)
            .map(|(theirs, ours)| format!("{theirs}, not {ours}"))
            .collect();
        if !differences.is_empty() {
            bail!(
                "the hunt at {} has {}; use its options, or another hunt name",
                self.address,
                differences.join(", and ")
            );
        }
        Ok(())
    }

    /// Passes on every message after number `seen`, and returns the number of the last.
    ///
    /// The consumer that this needs is deleted at once, so that any number of islands can share a quota of one.
    pub async fn read(&self, topic: Topic, seen: u64, take: impl FnMut(Message)) -> Result<u64> {
        let last = self.info(topic).await?["state"]["last_seq"].as_u64().unwrap_or(0);
        // A stream that has been made again counts from 1.
        let seen = if last < seen { 0 } else { seen };
        // An empty stream is read all the same, so that an island learns as it joins if it may not.
        if last == seen && seen > 0 {
            return Ok(last);
        }
        let (stream, start) = (self.stream_name(topic), Instant::now());
        let config = json!({
            "deliver_policy": "by_start_sequence",
            "opt_start_seq": seen + 1,
            "ack_policy": "none",
            "inactive_threshold": TIMEOUT.as_nanos() as u64,
            "mem_storage": true,
            "num_replicas": 1,
        });
        let consumer = loop {
            match self
                .connection
                .call(format!("CONSUMER.CREATE.{stream}"), json!({ "stream_name": stream, "config": config }))
                .await
            {
                Err(error) if Refusal::is(&error, Refusal::TOO_MANY_CONSUMERS) && start.elapsed() < 2 * TIMEOUT => {
                    tokio::time::sleep(Duration::from_millis(100)).await;
                }
                made => break made?,
            }
        };
        let name = consumer["name"].as_str().unwrap_or_default();
        let drained = self.connection.unless_denied(self.drain(&stream, name, take)).await;
        // The server deletes it by itself a little later, so a failure here does no harm.
        _ = self.connection.call(format!("CONSUMER.DELETE.{stream}.{name}"), Value::Null).await;
        Ok(drained?.max(last))
    }

    async fn drain(&self, stream: &str, consumer: &str, mut take: impl FnMut(Message)) -> Result<u64> {
        let context = jetstream::new(self.connection.client.clone());
        let (consumer, mut last): (PullConsumer, _) = (context.get_consumer_from_stream(consumer, stream).await?, 0);
        loop {
            let (mut batch, mut count) = (consumer.fetch().max_messages(FETCH).messages().await?, 0);
            while let Some(message) =
                tokio::time::timeout(TIMEOUT, batch.try_next()).await?.map_err(|error| anyhow!("{error}"))?
            {
                (last, count) = (message.info().map_or(last, |info| info.stream_sequence), count + 1);
                take(message);
            }
            if count < FETCH {
                return Ok(last);
            }
        }
    }
}
