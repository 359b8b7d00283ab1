//! `methuselah._core`. The package in `python/` wraps it, and is the only thing that may call it.

mod comparing;
mod functions;
mod keywords;
mod lives;
mod measuring;
mod searching;
mod workers;

use pyo3::prelude::*;
use std::ffi::OsString;

/// The same as the program's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Runs the `methuselah` command, and gives its exit status. It takes over the process's signals.
#[pyfunction]
fn command(python: Python, arguments: Vec<OsString>) -> u8 {
    python.detach(|| methuselah_cli::main(arguments))
}

#[pymodule]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(command, module)?)?;
    module.add_function(wrap_pyfunction!(comparing::combinations, module)?)?;
    module.add_function(wrap_pyfunction!(comparing::compare, module)?)?;
    module.add_function(wrap_pyfunction!(comparing::split_values, module)?)?;
    module.add_function(wrap_pyfunction!(lives::cells_at, module)?)?;
    module.add_function(wrap_pyfunction!(lives::census, module)?)?;
    module.add_function(wrap_pyfunction!(lives::mcps, module)?)?;
    module.add_function(wrap_pyfunction!(lives::populations, module)?)?;
    module.add_function(wrap_pyfunction!(measuring::measure, module)?)?;
    module.add_function(wrap_pyfunction!(measuring::measure_many, module)?)?;
    module.add_function(wrap_pyfunction!(measuring::stills, module)?)?;
    module.add_function(wrap_pyfunction!(searching::load, module)?)?;
    module.add_function(wrap_pyfunction!(searching::resume, module)?)?;
    module.add_function(wrap_pyfunction!(searching::search, module)?)
}
