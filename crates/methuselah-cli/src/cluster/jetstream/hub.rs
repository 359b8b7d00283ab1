//! A hunt's three streams on the server.
//!
//! A *stream* is a numbered list of stored messages. Each message has a *subject*, which here is
//! `methuselah.HUNT.TOPIC.KEY`. Each topic has a stream, which keeps only the latest message for each key.

use super::address::Address;
use super::connection::{Connection, Refusal};
use super::messages::{self, MAX_BYTES, VERSION};
use crate::cluster::Terms;
use anyhow::{Context as _, Result, bail};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use futures_util::future::try_join_all;
use methuselah_run::wording;
use serde::Deserialize;
use serde_json::{Map, Value, json};
use std::ops::Range;
use std::time::{Duration, SystemTime};

/// Up to this many requests for messages are under way at once, so that a distant server's delay is paid less often.
const MAX_REQUESTS_AT_ONCE: u64 = 32;
/// Large messages get fewer requests at once, because a server drops a client that falls far behind.
const MAX_BYTES_AT_ONCE: u64 = 500_000;
/// The server forgets an island that has been silent for a week.
const STATUS_LIFETIME: Duration = Duration::from_secs(7 * 24 * 3600);
/// The key of the one message in the problem's stream.
const PROBLEM_KEY: &str = "first";

#[derive(Clone, Copy)]
pub enum Topic {
    /// The hunt's terms, which the first island writes and nobody can replace.
    Problem,
    /// Finds and parents. Each island has a few slots for them, with the keys `ISLAND.SLOT`.
    Finds,
    /// The status of each island, with its name as the key.
    Islands,
}

impl Topic {
    fn name(self) -> &'static str {
        match self {
            Self::Problem => "problem",
            Self::Finds => "finds",
            Self::Islands => "islands",
        }
    }
}

pub struct Message {
    /// Its place in the stream, counted from 1.
    pub number: u64,
    pub key: String,
    pub bytes: Vec<u8>,
    /// When the server stored it, by the server's clock.
    pub published: SystemTime,
}

/// The result of reading a stream to its end.
pub struct Reading {
    pub messages: Vec<Message>,
    /// The number of the stream's last message. The next reading starts after it.
    pub last: u64,
}

/// A message as JetStream returns it.
#[derive(Deserialize)]
struct StoredMessage {
    seq: u64,
    subject: String,
    /// The bytes, in Base64.
    #[serde(default)]
    data: String,
    time: String,
}

/// What JetStream says of the contents of a stream.
#[derive(Default, Deserialize)]
#[serde(default)]
struct StreamState {
    first_seq: u64,
    last_seq: u64,
    messages: u64,
    bytes: u64,
}

pub struct Hub {
    pub connection: Connection,
    address: Address,
}

impl Hub {
    pub async fn connect(address: &Address) -> Result<Self> {
        Ok(Self {
            connection: Connection::open(address).await?,
            address: address.clone(),
        })
    }

    /// The key `>` stands for every key.
    fn subject(&self, topic: Topic, key: &str) -> String {
        format!("methuselah.{}.{}.{key}", self.address.name(), topic.name())
    }

    fn stream_name(&self, topic: Topic) -> String {
        format!("methuselah_{}_{}", self.address.name(), topic.name())
    }

    async fn call(&self, operation: &str, topic: Topic, body: Value) -> Result<Value> {
        let operation = format!("STREAM.{operation}.{}", self.stream_name(topic));
        self.connection.call(&operation, body).await
    }

    /// Every stream has a limit on its size, since an account may require one.
    fn stream_config(&self, topic: Topic) -> Value {
        let mut config = match topic {
            Topic::Problem => json!({ "max_bytes": 64 << 10, "max_msgs": 1, "discard": "new" }),
            Topic::Finds => json!({ "max_bytes": 8 << 20, "max_msgs_per_subject": 1 }),
            Topic::Islands => json!({
                "max_bytes": 1 << 20,
                "max_msgs_per_subject": 1,
                "max_age": STATUS_LIFETIME.as_nanos() as u64,
            }),
        };
        config["name"] = self.stream_name(topic).into();
        config["subjects"] = json!([self.subject(topic, ">")]);
        config["max_msg_size"] = MAX_BYTES.into();
        config["num_replicas"] = self.address.replicas().into();
        config
    }

    async fn info(&self, topic: Topic) -> Result<Value> {
        self.call("INFO", topic, json!({})).await
    }

    /// Returns what `info` would, after making the stream if it does not exist.
    async fn open_stream(&self, topic: Topic) -> Result<Value> {
        match self.info(topic).await {
            Err(error) if Refusal::is(&error, Refusal::NO_STREAM) => {}
            info => return info,
        }
        match self.call("CREATE", topic, self.stream_config(topic)).await {
            Ok(info) => Ok(info),
            // If another island has just made it, the server may count it against the quota a second time.
            Err(refusal) => self.info(topic).await.map_err(|_| refusal),
        }
    }

    /// The most bytes that a message may have.
    pub fn max_bytes(&self) -> usize {
        self.connection.client.max_payload().min(MAX_BYTES)
    }

    /// Returns once the server has stored the message.
    pub async fn publish(&self, topic: Topic, key: &str, bytes: Vec<u8>) -> Result<()> {
        let subject = self.subject(topic, key);
        self.connection.request(&subject, bytes).await?;
        Ok(())
    }

    async fn get(&self, topic: Topic, wanted: Value) -> Result<Option<Message>> {
        let answer = match self.call("MSG.GET", topic, wanted).await {
            Err(error) if Refusal::is(&error, Refusal::NO_MESSAGE) => return Ok(None),
            answer => answer?,
        };
        let stored = StoredMessage::deserialize(&answer["message"])?;
        let prefix = self.subject(topic, "");
        Ok(Some(Message {
            number: stored.seq,
            key: stored.subject.trim_start_matches(&prefix).into(),
            bytes: BASE64_STANDARD.decode(stored.data)?,
            published: humantime::parse_rfc3339(&stored.time)?,
        }))
    }

    pub async fn latest(&self, topic: Topic, key: &str) -> Result<Option<Vec<u8>>> {
        let wanted = json!({ "last_by_subj": self.subject(topic, key) });
        let message = self.get(topic, wanted).await?;
        Ok(message.map(|message| message.bytes))
    }

    /// The hunt's terms. A hunt that release 0.1.0 began names no generation limit, and gets `unnamed_limit`.
    pub async fn terms(&self, unnamed_limit: u64) -> Result<Terms> {
        let address = &self.address;
        let stored = match self.latest(Topic::Problem, PROBLEM_KEY).await {
            Err(error) if Refusal::is(&error, Refusal::NO_STREAM) => None,
            stored => stored.with_context(|| format!("cannot read the hunt at {address}"))?,
        };
        let Some(bytes) = stored else {
            bail!(
                "there is no hunt at {address}; check its name, or start it with `methuselah search --cluster`"
            );
        };
        if let Some(version) = messages::version_of(&bytes)
            && version > VERSION
        {
            bail!("the hunt uses message version {version}; install a newer methuselah");
        }
        decode_terms(&bytes, unnamed_limit).with_context(|| {
            format!(
                "the problem recorded at {address} cannot be read; start a hunt with another name"
            )
        })
    }

    async fn has_terms(&self) -> Result<bool> {
        Ok(self.latest(Topic::Problem, PROBLEM_KEY).await?.is_some())
    }

    /// Makes whichever streams are missing, and records `own` as the hunt's terms if it has none.
    async fn set_up(&self, own: &Terms) -> Result<()> {
        for topic in [Topic::Problem, Topic::Finds, Topic::Islands] {
            let info = self.open_stream(topic).await?;
            let replicas = info["config"]["num_replicas"].as_u64().unwrap_or(1);
            if replicas < self.address.replicas() {
                bail!(
                    "it was started with replicas={replicas}; join it with the same number, or use another hunt name"
                );
            }
        }
        if self.has_terms().await? {
            return Ok(());
        }
        let bytes = messages::encode(own);
        let published = self.publish(Topic::Problem, PROBLEM_KEY, bytes).await;
        // The server refuses every problem but the first. That is no failure if another island has just been first.
        if self.has_terms().await? {
            return Ok(());
        }
        published
    }

    /// Sets the hunt up if this is its first island, and otherwise checks that the island has the hunt's terms.
    pub async fn enrol(&self, own: &Terms) -> Result<()> {
        let address = &self.address;
        self.set_up(own)
            .await
            .with_context(|| format!("cannot set up the hunt at {address}"))?;
        let theirs = self.terms(own.max_generations).await?;
        if let Some(differences) = wording::differences(&theirs.options(), &own.options()) {
            bail!("the hunt at {address} has {differences}; use its options, or another hunt name");
        }
        Ok(())
    }

    /// Reads every message whose number is above `seen`, in order.
    ///
    /// Messages are asked for one by one. JetStream's usual way is a *consumer*, but that would count against a quota,
    /// and a cluster may put it on a server that is down.
    pub async fn read(&self, topic: Topic, seen: u64) -> Result<Reading> {
        let state = StreamState::deserialize(&self.info(topic).await?["state"])?;
        // A stream that has been deleted and made again counts from 1.
        let was_made_again = state.last_seq < seen;
        let first_unseen = if was_made_again { 1 } else { seen + 1 };
        let start = state.first_seq.max(first_unseen);
        let end = state.last_seq + 1;

        let mean_bytes = state.bytes.max(1).div_ceil(state.messages.max(1));
        let at_once = (MAX_BYTES_AT_ONCE / mean_bytes).clamp(1, MAX_REQUESTS_AT_ONCE);
        let length = end.saturating_sub(start).div_ceil(at_once).max(1);
        let readers = (start..end)
            .step_by(length as usize)
            .map(|first| self.read_range(topic, first..end.min(first + length)));
        let ranges = try_join_all(readers).await?;
        Ok(Reading {
            messages: ranges.into_iter().flatten().collect(),
            last: state.last_seq,
        })
    }

    /// Most numbers belong to messages that have been replaced, so each request is for the next message that exists.
    async fn read_range(&self, topic: Topic, mut numbers: Range<u64>) -> Result<Vec<Message>> {
        let mut messages = Vec::new();
        while !numbers.is_empty() {
            let next = json!({ "seq": numbers.start, "next_by_subj": self.subject(topic, ">") });
            match self.get(topic, next).await? {
                Some(message) if numbers.contains(&message.number) => {
                    numbers.start = message.number + 1;
                    messages.push(message);
                }
                _ => break,
            }
        }
        Ok(messages)
    }
}

/// Fills in the two fields that release 0.1.0 did not write.
fn decode_terms(bytes: &[u8], unnamed_limit: u64) -> Option<Terms> {
    let mut fields: Map<String, Value> = messages::decode(bytes)?;
    fields.entry("symmetry").or_insert("C1".into());
    fields
        .entry("max_generations")
        .or_insert(unnamed_limit.into());
    serde_json::from_value(fields.into()).ok()
}
