//! Giving a search its GPU, and moving a run between a GPU and the processor.

use crate::UsageError;
use crate::clock::Clock;
use anyhow::{Result, anyhow};
use methuselah::device::Device;
use methuselah::{Rule, Search};
use std::fmt;
use std::sync::{Arc, LazyLock};

/// What the program is doing in [`attach`].
pub const STARTING: &str = "starting the GPU";

/// Each thread that is starting a device holds this too.
static STARTERS: LazyLock<Arc<()>> = LazyLock::new(Arc::default);

/// Whether a driver is still at work for a sitting that has ended without waiting for it. If the
/// process ends in the usual way meanwhile, that takes the driver apart under it, and it may crash.
pub fn is_starting() -> bool {
    Arc::strong_count(&STARTERS) > 1
}

/// A device that has been opened. If nobody takes it, it is closed before its starter is let go.
struct Started {
    device: Arc<dyn Device>,
    _starter: Arc<()>,
}

#[cfg(feature = "gpu")]
fn open(rule: Rule) -> Result<Arc<dyn Device>> {
    let wanted = std::env::var("METHUSELAH_GPU").ok();
    let wanted = wanted.as_deref().filter(|name| !name.is_empty());
    Ok(Arc::new(methuselah_gpu::Gpu::open(wanted, rule)?))
}

#[cfg(not(feature = "gpu"))]
fn open(_: Rule) -> Result<Arc<dyn Device>> {
    Err(anyhow!(
        "this build has no GPU support; install it again with \
         `cargo install --locked --path crates/methuselah-cli --features gpu`"
    ))
}

fn attach_or(remedy: &'static str, search: &mut Search, clock: &Clock) -> Result<()> {
    if search.options().gpu {
        let rule = search.options().rule;
        let _starter = STARTERS.clone();
        let start = move || match open(rule) {
            Ok(device) => Ok(Started { device, _starter }),
            Err(error) => Err(anyhow!("{error:#}. {remedy}")),
        };
        search.set_device(clock.wait_for(STARTING, start)?.device);
    }
    Ok(())
}

/// Opens and tests a device for a new search, if its options ask for one.
pub fn attach(search: &mut Search, clock: &Clock) -> Result<()> {
    attach_or(
        "Or leave out --gpu, to search on the processor",
        search,
        clock,
    )
}

/// The same for a run that has been opened, after moving it to a GPU or off one if that is `wanted`.
/// Returns what the user should be told.
pub fn reattach(
    search: &mut Search,
    wanted: Option<bool>,
    clock: &Clock,
) -> Result<Option<String>> {
    let was_on_a_gpu = search.options().gpu;
    let is_on_a_gpu = wanted.unwrap_or(was_on_a_gpu);
    let moved = search.set_gpu(is_on_a_gpu);
    moved.map_err(|error| UsageError(error.to_string()))?;
    let remedy =
        "The run is unchanged, and `methuselah resume --no-gpu` continues it on the processor";
    attach_or(remedy, search, clock)?;

    let place = if is_on_a_gpu {
        "a GPU"
    } else {
        "the processor"
    };
    let is_news = is_on_a_gpu != was_on_a_gpu && search.has_changed_hardware();
    Ok(is_news.then(|| {
        format!(
            "This run moves to {place}. It keeps its finds and its parents, but no single command \
             repeats it."
        )
    }))
}

/// The error of a search whose device has failed while it ran.
#[derive(Debug)]
pub struct Lost {
    name: String,
    cause: String,
}

impl fmt::Display for Lost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "the GPU {:?} has failed: {}. The run is saved, and `methuselah resume` tries the GPU \
             again, or `methuselah resume --no-gpu` continues on the processor",
            self.name, self.cause
        )
    }
}

impl std::error::Error for Lost {}

/// Fails if the search has a device that has stopped answering.
pub(crate) fn check(search: &Search) -> Result<(), Lost> {
    if let Some(device) = search.device()
        && let Some(cause) = device.fault()
    {
        let name = device.name().into();
        return Err(Lost { name, cause });
    }
    Ok(())
}
