//! Refusing a device that gives wrong answers, before a search relies on it.

use crate::samples::Samples;
use crate::twin::Twin;
use anyhow::{Result, bail};
use methuselah::Rule;
use methuselah::device::{Device, Pending};

/// The test has this many candidates of each kind. That is more than one workgroup follows at a time.
const CANDIDATES: usize = 12;
/// Its lives are followed for this many generations, in which even an explosive rule stays small.
const LAST_AGE: u64 = 64;

fn compare<T: PartialEq>(device: &dyn Device, own: Pending<T>, twins: Pending<T>) -> Result<()> {
    if own(&|| false) == twins(&|| false) {
        return Ok(());
    }
    match device.fault() {
        Some(fault) => bail!(fault),
        None => bail!("it gave wrong answers in its self-test; a newer driver may fix that"),
    }
}

/// Fails unless the device answers some questions exactly as the engine does.
pub fn run(device: &dyn Device, rule: Rule) -> Result<()> {
    let twin = Twin { rule };
    let mut samples = Samples::new(rule, 0);
    let cohort = samples.cohort(CANDIDATES, LAST_AGE);
    compare(device, device.follow(&cohort), twin.follow(&cohort))?;
    for previews in [
        samples.children(CANDIDATES),
        samples.roots(CANDIDATES, 16, 12),
    ] {
        compare(device, device.preview(&previews), twin.preview(&previews))?;
    }
    Ok(())
}
