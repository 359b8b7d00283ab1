//! `methuselah._core`. The package in `python/` wraps it, and is the only thing that may call it.

mod measuring;
mod searching;
mod workers;

use pyo3::prelude::*;

#[pymodule]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(measuring::measure, module)?)?;
    module.add_function(wrap_pyfunction!(measuring::measure_many, module)?)?;
    module.add_function(wrap_pyfunction!(measuring::stills, module)?)?;
    module.add_function(wrap_pyfunction!(searching::search, module)?)
}
