//! A strategy that has been read and checked.

use crate::snapshot::{Contents, Snapshot};
use crate::work;
use augur::files::Files;
use augur::source::Sources;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyBytes;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

type Parameters = Vec<(String, f64)>;
/// A snapshot in a pickle: each path's bytes, and each path's resolved form.
type Saved<Bytes> = (BTreeMap<OsString, Bytes>, BTreeMap<OsString, OsString>);

#[pyclass(frozen, module = "_augur2048.native")]
pub struct Strategy {
    pub strategy: augur::Strategy,
    snapshot: Arc<Snapshot>,
}

#[pymethods]
impl Strategy {
    /// A file, or else a shipped strategy.
    #[staticmethod]
    fn open(py: Python<'_>, path: PathBuf, parameters: Parameters) -> PyResult<Self> {
        let snapshot = Snapshot::of_disk();
        let is_shipped = |name| path.as_os_str() == name;
        if !path.is_file() && augur::Strategy::shipped_names().any(is_shipped) {
            return Self::load(
                py,
                path,
                Snapshot::restored(Contents::default()),
                parameters,
            );
        }
        // This keeps a huge file from being read whole. `load` reports a failure.
        _ = snapshot.read_strategy(&path);
        Self::load(py, path, snapshot, parameters)
    }

    #[staticmethod]
    fn from_text(py: Python<'_>, text: &str, parameters: Parameters) -> PyResult<Self> {
        let path = PathBuf::from("<text>");
        let snapshot = Snapshot::of_disk();
        snapshot.insert(&path, text);
        Self::load(py, path, snapshot, parameters)
    }

    #[staticmethod]
    fn restore(
        py: Python<'_>,
        name: PathBuf,
        saved: Saved<PyBackedBytes>,
        parameters: Parameters,
    ) -> PyResult<Self> {
        let mut contents = Contents::default();
        for (path, bytes) in saved.0 {
            contents.files.insert(path.into(), Arc::from(&*bytes));
        }
        for (path, resolved) in saved.1 {
            contents.resolved.insert(path.into(), resolved.into());
        }
        Self::load(py, name, Snapshot::restored(contents), parameters)
    }

    fn save<'py>(&self, py: Python<'py>) -> Saved<Bound<'py, PyBytes>> {
        let contents = self.snapshot.contents().clone();
        let file = |(path, bytes): (PathBuf, Arc<[u8]>)| (path.into(), PyBytes::new(py, &bytes));
        let spelling = |(path, resolved): (PathBuf, PathBuf)| (path.into(), resolved.into());
        (
            contents.files.into_iter().map(file).collect(),
            contents.resolved.into_iter().map(spelling).collect(),
        )
    }

    fn name(&self) -> &str {
        self.strategy.sources().name()
    }

    fn text(&self) -> &str {
        self.strategy.sources().root_text()
    }

    fn warnings(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        let strategy = self.strategy.clone();
        work::run(py, Some(1), move |_, _| {
            let found = strategy.diagnostics();
            Ok(found.iter().map(ToString::to_string).collect())
        })
    }
}

impl Strategy {
    fn load(
        py: Python<'_>,
        path: PathBuf,
        snapshot: Snapshot,
        parameters: Parameters,
    ) -> PyResult<Self> {
        work::run(py, Some(1), move |_, _| {
            let snapshot = Arc::new(snapshot);
            let sources = Sources::read(path, snapshot.clone())?;
            let strategy = augur::Strategy::new(sources, &parameters)?;
            Ok(Self { strategy, snapshot })
        })
    }
}

#[pyfunction]
pub fn shipped_strategies() -> Vec<&'static str> {
    augur::Strategy::shipped_names().collect()
}
