//! The folder that keeps solved tables.
//!
//! A table is written as `KEY.part` and renamed to `KEY.table` once it is whole. Whoever writes it
//! holds a lock on the part, which the system frees if the process dies.

use super::build::{Needs, build};
use super::file::{Header, Meaning, Solved};
use super::layout::Layout;
use super::{Progress, SolveOptions, size_text};
use crate::strategy::Table;
use anyhow::{Context, Result, ensure};
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::{env, io, sync::mpsc, thread, time::Duration};

const MAX_MEMORY: u64 = 24_000_000_000;
/// A file up to this size is checked whole when it is opened, which takes a few milliseconds.
const QUICK_TO_CHECK: u64 = 16 << 20;
const ELSEWHERE: &str = "set AUGUR_CACHE to another folder";

pub struct Cache {
    pub folder: PathBuf,
}

/// How much of a cached file is checked before it is used.
#[derive(Clone, Copy, PartialEq)]
pub enum Checking {
    AsNeeded,
    Everything,
}

pub struct Fetched {
    pub solved: Solved,
    pub was_cached: bool,
}

/// A file in the cache.
pub struct Listed {
    pub path: PathBuf,
    pub bytes: u64,
    pub is_finished: bool,
    /// `None` if it cannot be read.
    pub header: Option<Header>,
}

impl Cache {
    /// The given folder, or `AUGUR_CACHE`, or augur's part of the platform's cache.
    pub fn locate(given: Option<&Path>) -> Result<Self> {
        let named = env::var_os("AUGUR_CACHE").filter(|folder| !folder.is_empty());
        let folder = match given.map(PathBuf::from).or(named.map(PathBuf::from)) {
            Some(folder) => folder,
            None => dirs::cache_dir()
                .context("this system has no cache folder; set AUGUR_CACHE to one")?
                .join("augur"),
        };
        Ok(Self { folder })
    }

    /// Opens a table, and first solves it if it is missing or damaged.
    pub fn fetch(
        &self,
        table: &Table,
        four_chance: f64,
        checking: Checking,
        options: &SolveOptions,
        observer: &mut dyn FnMut(Progress),
    ) -> Result<Fetched> {
        let meaning = Meaning::new(table, four_chance);
        let path = self.folder.join(meaning.key()).with_extension("table");
        let part_path = path.with_extension("part");
        let open = |checking| open(&path, table, &meaning, checking);
        let cached = |solved| Fetched {
            solved,
            was_cached: true,
        };
        match open(checking) {
            Ok(solved) => return Ok(cached(solved)),
            Err(why) if path.is_file() => observer(Progress::Unusable {
                label: &table.label,
                why: format!("{why:#}"),
            }),
            Err(_) => {}
        }

        let part = self.lock(&part_path, &table.label, options, observer)?;
        // Another process may have solved it meanwhile.
        if let Ok(solved) = open(Checking::Everything) {
            _ = fs::remove_file(&part_path);
            return Ok(cached(solved));
        }
        let written = self.write(&part, table, four_chance, options, observer);
        let renamed = written.and_then(|()| Ok(fs::rename(&part_path, &path)?));
        if renamed.is_err() {
            _ = fs::remove_file(&part_path);
        }
        drop(part);
        let solved = renamed
            .and_then(|()| open(Checking::AsNeeded))
            .with_context(|| {
                format!(
                    "cannot solve the table `{}` into {}",
                    table.label,
                    self.folder.display()
                )
            })?;
        Ok(Fetched {
            solved,
            was_cached: false,
        })
    }

    fn lock(
        &self,
        path: &Path,
        label: &str,
        options: &SolveOptions,
        observer: &mut dyn FnMut(Progress),
    ) -> Result<File> {
        let cannot_write = || {
            let folder = self.folder.display();
            format!("cannot write the table `{label}` to {folder} ({ELSEWHERE})")
        };
        fs::create_dir_all(&self.folder).with_context(cannot_write)?;
        let mut has_waited = false;
        loop {
            // It is opened afresh each time, because its holder will rename it.
            let file = File::options()
                .write(true)
                .create(true)
                .truncate(false)
                .open(path);
            let file = file.with_context(cannot_write)?;
            match file.try_lock() {
                Ok(()) => return Ok(file),
                Err(TryLockError::WouldBlock) => {}
                Err(TryLockError::Error(error)) => return Err(error).with_context(cannot_write),
            }
            if !has_waited {
                observer(Progress::Waiting { label });
                has_waited = true;
            }
            ensure!(
                !options.cancel.is_cancelled(),
                "the wait for the table `{label}` was cancelled"
            );
            thread::sleep(Duration::from_millis(50));
        }
    }

    fn write(
        &self,
        part: &File,
        table: &Table,
        four_chance: f64,
        options: &SolveOptions,
        observer: &mut dyn FnMut(Progress),
    ) -> Result<()> {
        part.set_len(0)?;
        let needs = Needs::of(table);
        ensure!(
            needs.memory <= MAX_MEMORY,
            "it needs {} of memory, and the limit is {}; add a wall, or lower the cells' limits",
            size_text(needs.memory),
            size_text(MAX_MEMORY)
        );
        let free = fs4::available_space(&self.folder)?;
        ensure!(
            needs.disk <= free,
            "it needs up to {} of disk space, and {} is free; make room, give it a `keep`, or {ELSEWHERE}",
            size_text(needs.disk),
            size_text(free)
        );
        let label = &table.label;
        let boards = table.formation.boards() as u64;
        observer(Progress::Started {
            label,
            boards,
            needs,
        });

        // The pool solves, while this thread tells the observer.
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(options.threads)
            .build()?;
        let (sender, shares) = mpsc::channel();
        let mut outcome = Ok(());
        pool.in_place_scope(|scope| {
            scope.spawn(|_| {
                outcome = build(table, four_chance, part, move |share| {
                    ensure!(!options.cancel.is_cancelled(), "it was cancelled");
                    Ok(sender.send(share)?)
                });
            });
            for share in shares {
                observer(Progress::Advanced { share });
            }
        });
        outcome?;
        observer(Progress::Finished {
            label,
            bytes: part.metadata()?.len(),
        });
        Ok(())
    }

    /// Only files that are named as augur names them: the folder may hold others.
    pub fn list(&self) -> Result<Vec<Listed>> {
        let cannot_read = || format!("cannot read {}", self.folder.display());
        let entries = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.with_context(cannot_read)?,
        };
        let mut files = Vec::new();
        for entry in entries {
            let path = entry.with_context(cannot_read)?.path();
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if let Some((key, ending @ ("table" | "part"))) = name.split_once('.')
                && key.len() == 32
                && key.bytes().all(|digit| digit.is_ascii_hexdigit())
                && let Ok(metadata) = path.metadata()
            {
                let header = File::open(&path)
                    .ok()
                    .and_then(|file| Header::read(&file).ok());
                files.push(Listed {
                    bytes: metadata.len(),
                    is_finished: ending == "table",
                    header: header.map(|(header, _)| header),
                    path,
                });
            }
        }
        files.sort_by(|x, y| x.path.cmp(&y.path));
        Ok(files)
    }

    /// Deletes every table but those that are being solved, and gives those that it deleted.
    pub fn clear(&self) -> Result<Vec<Listed>> {
        let mut files = self.list()?;
        files.retain(|file| file.is_finished || !is_locked(&file.path));
        for file in &files {
            fs::remove_file(&file.path)
                .with_context(|| format!("cannot delete {}", file.path.display()))?;
        }
        Ok(files)
    }
}

fn is_locked(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| matches!(file.try_lock(), Err(TryLockError::WouldBlock)))
}

fn open(path: &Path, table: &Table, meaning: &Meaning, checking: Checking) -> Result<Solved> {
    let solved = Solved::open(
        &File::open(path)?,
        path,
        meaning,
        Layout::new(table.formation),
    )?;
    if checking == Checking::Everything || solved.size() <= QUICK_TO_CHECK {
        solved.check_every_page()?;
    }
    Ok(solved)
}
