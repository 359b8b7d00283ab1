//! Where a hunt is, and how to log in. Secrets stay in here: nothing prints or stores them.

use anyhow::{Context, Result};
use async_nats::ConnectOptions;
use methuselah_run::UsageError;
use std::fmt;
use url::Url;

#[derive(Clone)]
pub struct Address {
    /// Scheme, host and port only.
    server: String,
    name: String,
    user: Option<String>,
    password: Option<String>,
}

pub fn is_name(text: &str) -> bool {
    (1..=64).contains(&text.len()) && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_')
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

impl Address {
    pub fn parse(text: &str) -> Result<Self> {
        let decode = |part: &str| {
            (!part.is_empty()).then(|| percent_encoding::percent_decode_str(part).decode_utf8_lossy().into_owned())
        };
        let parse = |url: Url| {
            let name = Some(url.path().trim_matches('/')).filter(|name| !name.is_empty()).unwrap_or("default");
            let is_valid =
                matches!(url.scheme(), "nats" | "tls") && is_name(name) && url.query().or(url.fragment()).is_none();
            let server =
                format!("{}://{}:{}", url.scheme(), url.host_str().filter(|_| is_valid)?, url.port().unwrap_or(4222));
            Some(Self {
                server,
                name: name.into(),
                user: decode(url.username()),
                password: url.password().and_then(decode),
            })
        };
        // The text is not repeated in the error, since it may hold a password.
        let wrong = "write the hunt's address as nats://HOST:PORT/NAME or tls://HOST:PORT/NAME, with only letters, digits, - and _ \
                     in the name, and with any punctuation in a password percent-encoded";
        Ok(Url::parse(text).ok().and_then(parse).ok_or(UsageError(wrong.into()))?)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn server(&self) -> &str {
        &self.server
    }

    /// From the address itself, or else from the variables that NATS's own tools read.
    pub async fn login(&self) -> Result<ConnectOptions> {
        let mut options = ConnectOptions::new().require_tls(self.server.starts_with("tls:"));
        let user = self.user.clone().or_else(|| variable("NATS_USER"));
        options = match (user, self.password.clone().or_else(|| variable("NATS_PASSWORD"))) {
            (Some(user), Some(password)) => options.user_and_password(user, password),
            (token, _) => token.or_else(|| variable("NATS_TOKEN")).into_iter().fold(options, ConnectOptions::token),
        };
        if let Some(path) = variable("NATS_CREDS") {
            options = options
                .credentials_file(path)
                .await
                .context("cannot read the credentials file that NATS_CREDS names")?;
        }
        if let Some(path) = variable("NATS_NKEY") {
            options = options.nkey(
                std::fs::read_to_string(path).context("cannot read the seed file that NATS_NKEY names")?.trim().into(),
            );
        }
        if let Some(path) = variable("NATS_CA") {
            options = options.add_root_certificates(path.into()).require_tls(true);
        }
        if let Some((certificate, key)) = variable("NATS_CERT").zip(variable("NATS_KEY")) {
            options = options.add_client_certificate(certificate.into(), key.into()).require_tls(true);
        }
        Ok(options)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.server, self.name)
    }
}
