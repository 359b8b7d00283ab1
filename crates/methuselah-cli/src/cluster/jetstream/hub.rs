//! A hunt's three streams on the server.

use super::address::Address;
use super::messages::{self, MAX_BYTES, VERSION, Versioned};
use crate::cluster::Terms;
use anyhow::{Context as _, Result, anyhow, bail};
use async_nats::jetstream::consumer::{AckPolicy, DeliverPolicy, PullConsumer, pull};
use async_nats::jetstream::stream::{Config, DiscardPolicy, LastRawMessageErrorKind};
use async_nats::jetstream::{self, Context, Message};
use futures_util::TryStreamExt;
use std::time::Duration;

pub const TIMEOUT: Duration = Duration::from_secs(5);
const FETCH: usize = 200;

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
    pub client: async_nats::Client,
    context: Context,
    address: Address,
}

impl Hub {
    pub async fn connect(address: &Address) -> Result<Self> {
        let options = address.login().await?.connection_timeout(TIMEOUT).ping_interval(4 * TIMEOUT).name("methuselah");
        let connection = tokio::time::timeout(2 * TIMEOUT, options.connect(address.server())).await;
        let client = connection.map_err(|_| anyhow!("no answer")).and_then(|client| client.map_err(|error| anyhow!("{error}"))).with_context(|| {
            format!("cannot connect to the NATS server {}; check the address and credentials, and that `nats-server -js` is running", address.server())
        })?;
        let mut context = jetstream::new(client.clone());
        context.set_timeout(TIMEOUT);
        Ok(Self { client, context, address: address.clone() })
    }

    fn prefix(&self, topic: Topic) -> String {
        format!("methuselah.{}.{}", self.address.name(), ["problem", "finds", "islands"][topic as usize])
    }

    fn stream_name(&self, topic: Topic) -> String {
        self.prefix(topic).replace('.', "_")
    }

    fn config(&self, topic: Topic) -> Config {
        let (name, subjects) = (self.stream_name(topic), vec![format!("{}.>", self.prefix(topic))]);
        let common = Config { name, subjects, max_message_size: MAX_BYTES as i32, ..Config::default() };
        let latest_only = Config { max_messages_per_subject: 1, ..common.clone() };
        match topic {
            Topic::Problem => Config { max_messages: 1, discard: DiscardPolicy::New, ..common },
            Topic::Finds => Config { max_bytes: 64 << 20, ..latest_only },
            Topic::Islands => Config { max_bytes: 4 << 20, max_age: Duration::from_secs(7 * 24 * 3600), ..latest_only },
        }
    }

    /// Returns once the server has stored the message.
    pub async fn publish(&self, topic: Topic, key: &str, bytes: Vec<u8>) -> Result<()> {
        self.context.publish(format!("{}.{key}", self.prefix(topic)), bytes.into()).await?.await?;
        Ok(())
    }

    pub async fn latest(&self, topic: Topic, key: &str) -> Result<Option<Vec<u8>>> {
        let stream = self.context.get_stream_no_info(self.stream_name(topic)).await?;
        match stream.get_last_raw_message_by_subject(&format!("{}.{key}", self.prefix(topic))).await {
            Ok(message) => Ok(Some(message.payload.into())),
            Err(error) if error.kind() == LastRawMessageErrorKind::NoMessageFound => Ok(None),
            Err(error) => bail!("{error}"),
        }
    }

    pub async fn problem(&self) -> Result<Terms> {
        let missing = || {
            format!(
                "there is no hunt at {}; check its name, or start it with `methuselah search --cluster`",
                self.address
            )
        };
        let bytes = self.latest(Topic::Problem, "first").await.with_context(missing)?.with_context(missing)?;
        messages::decode(&bytes).with_context(|| match serde_json::from_slice::<Versioned<()>>(&bytes) {
            Ok(Versioned { version, .. }) if version > VERSION => {
                format!("the hunt uses message version {version}; install a newer methuselah")
            }
            _ => format!("the problem recorded at {} cannot be read; start a hunt with another name", self.address),
        })
    }

    /// Sets the hunt up if this is its first island, and otherwise checks that the problems agree.
    pub async fn enrol(&self, own: &Terms) -> Result<()> {
        for topic in [Topic::Problem, Topic::Finds, Topic::Islands] {
            let made = self.context.get_or_create_stream(self.config(topic)).await.map_err(|error| anyhow!("{error}"));
            made.with_context(|| {
                format!("cannot set up the hunt at {}; the server needs JetStream (`nats-server -js`)", self.address)
            })?;
        }
        // The server refuses every problem but the first, so the reading below decides.
        let _ = self.publish(Topic::Problem, "first", messages::encode(own)).await;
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

    /// Delivers everything that the stream holds, and then what arrives.
    pub async fn reader(&self, topic: Topic) -> Result<Reader> {
        let config = pull::Config {
            deliver_policy: DeliverPolicy::All,
            ack_policy: AckPolicy::None,
            inactive_threshold: Duration::from_secs(60),
            ..pull::Config::default()
        };
        Ok(Reader(self.context.get_stream(self.stream_name(topic)).await?.create_consumer(config).await?))
    }
}

pub struct Reader(PullConsumer);

impl Reader {
    /// Passes on every message that is waiting.
    pub async fn drain(&self, mut take: impl FnMut(Message)) -> Result<()> {
        loop {
            let (mut batch, mut count) = (self.0.fetch().max_messages(FETCH).messages().await?, 0);
            while let Some(message) =
                tokio::time::timeout(TIMEOUT, batch.try_next()).await?.map_err(|error| anyhow!("{error}"))?
            {
                take(message);
                count += 1;
            }
            if count < FETCH {
                return Ok(());
            }
        }
    }
}
