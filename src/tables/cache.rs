//! The folder that keeps solved tables.
//!
//! A solver keeps its [journal](super::journal) in a draft, `KEY.part`, and holds a lock on it, which
//! the system frees if the process dies. The next solver goes on from that draft. The table is written
//! as a second draft, `KEY.new.part`, and renamed to `KEY.table` once it is whole.
//!
//! Where the file system has no locks, each solver has drafts of its own, with random letters after
//! the key, and shows that it is alive by touching them.

use super::build::{Needs, build};
use super::file::{Header, Meaning, Solved, page_count};
use super::journal::Journal;
use super::{Preparing, SolveOptions};
use crate::error::{Context, ErrorKind, Result, ensure, error};
use crate::files;
use crate::simd::Simd;
use crate::strategy::Table;
use crate::text::size_text;
#[cfg(not(target_family = "wasm"))]
use fs4::available_space;
use same_file::Handle;
use serde::{Serialize, Serializer};
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, SystemTime};
use std::{env, io, thread};

const MAX_MEMORY: u64 = 24_000_000_000;
/// A file up to this size is checked whole when it is opened, which takes a few milliseconds.
const QUICK_TO_CHECK: u64 = 16 << 20;
const ELSEWHERE: &str = "set AUGUR_CACHE to another folder";
/// How often a solver touches its draft, and how long an untouched one without a lock counts as live.
const TOUCH_INTERVAL: Duration = Duration::from_secs(5);
const STALE: Duration = Duration::from_secs(120);
/// How long the journal of a solve that was stopped waits for the next one.
const RESUMABLE: Duration = Duration::from_secs(7 * 24 * 3600);

/// The folder that keeps solved tables. Any number of processes can share it.
pub struct Cache {
    /// It is made when the first table is solved.
    pub folder: PathBuf,
    /// Tests replace it, to stand in for a file system without locks.
    pub(super) try_lock: fn(&File) -> Result<(), TryLockError>,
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

/// A file in the cache. It serialises as `augur solve --list --json` has it.
#[derive(Clone, Debug, Serialize)]
pub struct CachedTable {
    /// The label under which it was first solved. This and the next two are `None` if it is unreadable.
    pub table: Option<String>,
    /// As [`SolvedTable::boards`](super::SolvedTable::boards).
    pub boards: Option<u64>,
    /// The chance of a 4 that it was solved for.
    pub four_chance: Option<f64>,
    /// The file's size.
    pub bytes: u64,
    /// False while it is being solved, or if that was cut short.
    pub finished: bool,
    /// Where it is.
    #[serde(serialize_with = "as_text")]
    pub path: PathBuf,
}

fn as_text<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}

impl Cache {
    /// The given folder, or `AUGUR_CACHE`, or augur's part of the platform's cache.
    pub fn locate(given: Option<&Path>) -> Result<Self> {
        let named = env::var_os("AUGUR_CACHE").filter(|folder| !folder.is_empty());
        let folder = match given.map(PathBuf::from).or(named.map(PathBuf::from)) {
            Some(folder) => folder,
            None => dirs::cache_dir()
                .ok_or_else(|| {
                    error!(
                        Table,
                        "this system has no cache folder; set AUGUR_CACHE to one"
                    )
                })?
                .join("augur"),
        };
        Ok(Self {
            folder,
            try_lock: File::try_lock,
        })
    }

    fn path_of(&self, meaning: &Meaning) -> PathBuf {
        self.folder.join(meaning.key()).with_extension("table")
    }

    /// Opens a table if it is there.
    pub(super) fn find(&self, table: &Table, four_chance: f64) -> Option<Solved> {
        let meaning = Meaning::new(table, four_chance);
        open(&self.path_of(&meaning), table, &meaning, Checking::AsNeeded).ok()
    }

    /// Opens a table, and first solves it if it is missing or damaged.
    pub(super) fn fetch(
        &self,
        table: &Table,
        four_chance: f64,
        checking: Checking,
        options: &SolveOptions,
        observer: &mut dyn FnMut(Preparing),
    ) -> Result<Fetched> {
        let meaning = Meaning::new(table, four_chance);
        let path = self.path_of(&meaning);
        self.remove_abandoned_drafts();
        let open = |checking| open(&path, table, &meaning, checking);
        let cached = |solved| Fetched {
            solved,
            was_cached: true,
        };
        match open(checking) {
            Ok(solved) => return Ok(cached(solved)),
            Err(why) if path.is_file() => observer(Preparing::Unusable {
                label: &table.label,
                why: why.to_string(),
            }),
            Err(_) => {}
        }

        let simd = Simd::from_environment()?;
        let draft = self.open_draft(&path, &table.label, options, observer);
        let (part, part_path) = draft.with_kind(ErrorKind::Table)?;
        // Another process may have solved it meanwhile.
        if let Ok(solved) = open(Checking::Everything) {
            _ = fs::remove_file(&part_path);
            return Ok(cached(solved));
        }
        let was_begun = part.metadata().is_ok_and(|draft| draft.len() > 0);
        let new_path = part_path.with_extension("new.part");
        let drafts = (&part, new_path.as_path());
        let written = self.write(drafts, table, four_chance, simd, options, observer);
        let renamed = written.and_then(|()| Ok(fs::rename(&new_path, &path)?));
        if renamed.is_err() {
            _ = fs::remove_file(&new_path);
        }
        // A lack of disk or memory must not cost an earlier solve's layers.
        let is_stopped = renamed
            .as_ref()
            .is_err_and(|why| was_begun || why.kind() == ErrorKind::Cancelled);
        if !(is_stopped && is_shared(&part_path)) {
            _ = fs::remove_file(&part_path);
        }
        drop(part);
        let solved = renamed
            .and_then(|()| open(Checking::AsNeeded))
            .with_kind(ErrorKind::Table)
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

    /// Waits for any other process that has a lock on the table's draft.
    fn open_draft(
        &self,
        table_path: &Path,
        label: &str,
        options: &SolveOptions,
        observer: &mut dyn FnMut(Preparing),
    ) -> Result<(File, PathBuf)> {
        let path = table_path.with_extension("part");
        let cannot_write = || {
            let folder = self.folder.display();
            format!("cannot write the table `{label}` to {folder} ({ELSEWHERE})")
        };
        fs::create_dir_all(&self.folder).with_context(cannot_write)?;
        let mut has_waited = false;
        loop {
            // It is opened afresh each time, because its holder will rename it.
            let file = File::options()
                .read(true)
                .write(true)
                .create(true)
                .truncate(false)
                .open(&path);
            let file = file.with_context(cannot_write)?;
            match (self.try_lock)(&file) {
                Ok(()) if has_name(&file, &path) => return Ok((file, path)),
                // It was renamed or removed just before the lock was free.
                Ok(()) => continue,
                Err(TryLockError::WouldBlock) => {}
                Err(TryLockError::Error(_)) => {
                    // One with content belongs to a solver on a machine that does have locks.
                    if file.metadata().is_ok_and(|draft| draft.len() == 0) {
                        _ = fs::remove_file(&path);
                    }
                    return self.create_own_draft(table_path).with_context(cannot_write);
                }
            }
            if !has_waited {
                observer(Preparing::Waiting { label });
                has_waited = true;
            }
            ensure!(
                !options.cancel.is_cancelled(),
                Cancelled,
                "the wait for the table `{label}` was cancelled"
            );
            thread::sleep(Duration::from_millis(50));
        }
    }

    fn create_own_draft(&self, table_path: &Path) -> io::Result<(File, PathBuf)> {
        // Not `tempfile_in`, which would make the table private to its owner.
        let draft = tempfile::Builder::new()
            .prefix(table_path.file_stem().unwrap_or_default())
            .suffix(".part")
            .make_in(&self.folder, |path| File::create_new(path))?;
        Ok(draft.keep()?)
    }

    fn write(
        &self,
        (part, new_path): (&File, &Path),
        table: &Table,
        four_chance: f64,
        simd: Simd,
        options: &SolveOptions,
        observer: &mut dyn FnMut(Preparing),
    ) -> Result<()> {
        let mut journal = Journal::open(part, &Header::new(table, four_chance).line())?;
        let needs = Needs::of(table);
        ensure!(
            needs.memory <= MAX_MEMORY,
            Table,
            "it needs {} of memory, and the limit is {}; add a wall, or lower the cells' limits or `keep`",
            size_text(needs.memory),
            size_text(MAX_MEMORY)
        );
        let disk = needs.disk + needs.journal.saturating_sub(journal.size());
        let free = available_space(&self.folder)?;
        ensure!(
            disk <= free,
            Table,
            "it needs up to {} of disk space, and {} is free; make room, make the table smaller, or {ELSEWHERE}",
            size_text(disk),
            size_text(free)
        );
        let label = &table.label;
        let boards = table.boards() as u64;
        observer(Preparing::Solving {
            label,
            boards,
            memory: needs.memory,
            disk,
        });
        if !journal.records().is_empty() {
            observer(Preparing::Resuming { label });
        }
        let output = || {
            let file = File::create(new_path)?;
            // Where there are locks, this shows that the draft is alive however long it is untouched.
            _ = (self.try_lock)(&file);
            Ok(file)
        };

        // The pool solves, while this thread tells the observer.
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(options.threads)
            .build()
            .map_err(|why| error!(Table, "cannot start its threads: {why}"))?;
        let (sender, shares) = mpsc::channel();
        let cancel = &options.cancel;
        let progress = move |share| {
            ensure!(!cancel.is_cancelled(), Cancelled, "it was cancelled");
            // The receiver outlives the scope.
            _ = sender.send(share);
            Ok(())
        };
        let mut outcome = Ok(());
        pool.in_place_scope(|scope| {
            scope.spawn(|_| {
                outcome = build(table, four_chance, simd, &mut journal, output, progress);
            });
            loop {
                match shares.recv_timeout(TOUCH_INTERVAL) {
                    Ok(share) => observer(Preparing::Advanced { share }),
                    Err(RecvTimeoutError::Timeout) => {}
                    Err(RecvTimeoutError::Disconnected) => break,
                }
                _ = part.set_modified(SystemTime::now());
            }
        });
        outcome?;
        observer(Preparing::Solved {
            label,
            bytes: new_path.metadata()?.len(),
        });
        Ok(())
    }

    /// Only files that are named as augur names them: the folder may hold others.
    fn paths(&self) -> Result<Vec<PathBuf>> {
        let cannot_read = || files::cannot_read(&self.folder);
        let entries = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.with_context(cannot_read)?,
        };
        let mut paths = Vec::new();
        for entry in entries {
            let entry = entry.with_context(cannot_read)?;
            let name = entry.file_name();
            if let Some((key, rest)) = name.to_string_lossy().split_at_checked(32)
                && key.bytes().all(|digit| digit.is_ascii_hexdigit())
                && (rest == ".table" || rest.ends_with(".part"))
            {
                paths.push(entry.path());
            }
        }
        paths.sort();
        Ok(paths)
    }

    /// Its tables, in the order of their paths.
    pub fn list(&self) -> Result<Vec<CachedTable>> {
        let listed = |path: PathBuf| {
            let header = File::open(&path)
                .ok()
                .and_then(|file| Header::read(&file).ok());
            let header = header.map(|(header, _)| header);
            let meaning = header.as_ref().map(|header| &header.meaning);
            Some(CachedTable {
                boards: meaning.map(Meaning::boards),
                four_chance: meaning.map(|meaning| meaning.four_chance),
                table: header.map(|header| header.label),
                bytes: path.metadata().ok()?.len(),
                finished: !is_draft(&path),
                path,
            })
        };
        Ok(self.paths()?.into_iter().filter_map(listed).collect())
    }

    /// Deletes every table but those that are being solved, and gives those that it deleted.
    pub fn clear(&self) -> Result<Vec<CachedTable>> {
        let mut deleted = Vec::new();
        for file in self.list()? {
            let removed = if file.finished {
                fs::remove_file(&file.path).map(|()| true)
            } else {
                self.remove_if_abandoned(&file.path, Duration::ZERO)
            };
            match removed {
                Ok(true) => deleted.push(file),
                Ok(false) => {}
                // Another process has renamed or removed it.
                Err(error) if error.kind() == io::ErrorKind::NotFound => {}
                Err(error) => {
                    return Err(error)
                        .with_context(|| format!("cannot delete {}", file.path.display()));
                }
            }
        }
        Ok(deleted)
    }

    /// A failure does not matter: cached tables need no writing.
    fn remove_abandoned_drafts(&self) {
        for path in self.paths().unwrap_or_default() {
            if is_draft(&path) {
                _ = self.remove_if_abandoned(&path, RESUMABLE);
            }
        }
    }

    /// Gives whether it removed the draft. One that a solver could go on from stays for `wait`.
    fn remove_if_abandoned(&self, draft: &Path, wait: Duration) -> io::Result<bool> {
        let file = File::options().write(true).open(draft)?;
        let metadata = file.metadata()?;
        let age = metadata.modified()?.elapsed().unwrap_or_default();
        let is_abandoned = match (self.try_lock)(&file) {
            Err(TryLockError::WouldBlock) => false,
            // Its solver may have renamed it since it was opened, and a new one may have the name.
            Ok(()) if is_shared(draft) => {
                (age >= wait || metadata.len() == 0) && has_name(&file, draft)
            }
            _ => age > STALE,
        };
        if is_abandoned {
            // The lock is still held, so no solver takes the draft over meanwhile.
            fs::remove_file(draft)?;
        }
        Ok(is_abandoned)
    }
}

#[cfg(target_family = "wasm")]
fn available_space(_: &Path) -> io::Result<u64> {
    Err(io::ErrorKind::Unsupported.into())
}

fn has_name(file: &File, path: &Path) -> bool {
    files::is_open_as(path, file.try_clone().and_then(Handle::from_file))
}

/// Whether it is the journal that any solver of its table would use.
fn is_shared(draft: &Path) -> bool {
    draft.file_stem().is_some_and(|key| key.len() == 32)
}

fn is_draft(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending == "part")
}

fn open(path: &Path, table: &Table, meaning: &Meaning, checking: Checking) -> Result<Solved> {
    let solved = Solved::open(&File::open(path)?, path, meaning, page_count(table))?;
    if checking == Checking::Everything || solved.size() <= QUICK_TO_CHECK {
        solved.check_every_page()?;
    }
    Ok(solved)
}
