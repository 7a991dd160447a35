//! The files that a strategy may name: the user's other strategies, and weights.

use anyhow::Result;
use augur::Strategy;
use augur::files::{Files, FolderEntry, MemoryFiles};
use augur::source::Sources;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

/// Those that the page has supplied, and the paths of those that it has not. Clones share the latter.
#[derive(Clone, Default)]
pub struct Weights {
    supplied: BTreeMap<PathBuf, Arc<[u8]>>,
    missing: Arc<Mutex<BTreeSet<PathBuf>>>,
}

impl Weights {
    pub fn insert(&mut self, path: &str, contents: Vec<u8>) {
        self.supplied.insert(path.into(), contents.into());
    }

    pub fn take_missing(&self) -> BTreeSet<PathBuf> {
        std::mem::take(&mut self.missing.lock().expect("there is one thread"))
    }

    fn open(&self, path: PathBuf) -> io::Result<(Box<dyn Read>, u64)> {
        let Some(contents) = self.supplied.get(&path) else {
            let mut missing = self.missing.lock().expect("there is one thread");
            missing.insert(path);
            return Err(io::ErrorKind::NotFound.into());
        };
        let length = contents.len() as u64;
        Ok((Box::new(Cursor::new(Arc::clone(contents))), length))
    }
}

struct PageFiles {
    strategies: MemoryFiles,
    weights: Weights,
}

impl Files for PageFiles {
    fn open(&self, path: &Path) -> io::Result<(Box<dyn Read + '_>, u64)> {
        if path.extension().is_some_and(|ending| ending == "weights") {
            return self.weights.open(self.resolve(path));
        }
        self.strategies.open(path)
    }

    fn resolve(&self, path: &Path) -> PathBuf {
        self.strategies.resolve(path)
    }

    fn list(&self, folder: &Path) -> Vec<FolderEntry> {
        self.strategies.list(folder)
    }
}

/// A strategy's text, with the texts that it may import.
#[derive(Clone, Default, Deserialize, PartialEq)]
pub struct Source {
    pub name: String,
    pub text: String,
    pub others: BTreeMap<String, String>,
}

impl Source {
    pub fn files(&self, weights: &Weights) -> Arc<dyn Files> {
        let others = self.others.iter().map(|(name, text)| (name, &**text));
        let mut strategies: MemoryFiles = others.collect();
        strategies.insert(&self.name, &*self.text);
        let weights = weights.clone();
        Arc::new(PageFiles {
            strategies,
            weights,
        })
    }

    pub fn load(&self, weights: &Weights) -> Result<Strategy> {
        let sources = Sources::read(&self.name, self.files(weights))?;
        Ok(Strategy::new(sources, &[])?)
    }
}

pub fn load_shipped(name: &str, weights: &Weights) -> Result<Strategy> {
    let sources = Sources::read(name, Source::default().files(weights))?;
    Ok(Strategy::new(sources, &[])?)
}
