//! Putting bytes in a regular file so that a failure loses nothing, and the file stays the same
//! file: its owner, its mode and its links are kept.

use super::draft;
use same_file::Handle;
use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// Where a write to `path` lands, with links followed, whether or not a file is there yet.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            return Err(ErrorKind::IsADirectory.into());
        };
        match fs::read_link(&path) {
            Ok(next) => path = folder.join(next),
            Err(_) => return Ok(fs::canonicalize(folder)?.join(name)),
        }
    }
    Err(io::Error::other("its links go round in a circle"))
}

/// Whether the regular file at `path` is the one that `handle` has open.
pub fn is_open_as(path: &Path, handle: io::Result<Handle>) -> bool {
    matches!((Handle::from_path(path), handle), (Ok(file), Ok(open)) if file == open)
}

pub fn check_writable(path: &Path) -> io::Result<()> {
    match fs::metadata(path) {
        // The system would let root write it all the same.
        Ok(file) if file.permissions().readonly() => Err(io::Error::new(
            ErrorKind::PermissionDenied,
            "it is read-only",
        )),
        Ok(_) => match OpenOptions::new().append(true).open(path) {
            Err(error) if is_in_use(&error) => Err(io::Error::other(
                "another augur is writing it, or another program has it open",
            )),
            opened => opened.map(drop),
        },
        Err(_) if path.to_string_lossy().ends_with(std::path::is_separator) => {
            Err(ErrorKind::IsADirectory.into())
        }
        Err(_) => {
            let path = resolve(path)?;
            File::create_new(&path)?;
            fs::remove_file(&path)
        }
    }
}

/// A draft is written beside the file and then takes its name, so that a full disk or a kill
/// leaves the old content. Where that would make it another file, it is written in place.
pub fn write(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let path = resolve(path)?;
    let old = fs::metadata(&path).ok();
    if old.is_some() {
        check_writable(&path)?;
    }
    let mut draft = match draft::create(&path) {
        Ok(draft) => draft,
        // The file may be writable though its folder is not.
        Err(error) if old.is_some() && error.kind() == ErrorKind::PermissionDenied => {
            let mut content = tempfile::tempfile()?;
            fill(&mut content)?;
            return write_in_place(&path, &mut content);
        }
        Err(error) => return Err(error),
    };
    let can_rename = match &old {
        Some(old) => can_stand_in(draft.as_file(), old),
        None => true,
    };
    fill(draft.as_file_mut())?;
    draft.as_file().sync_data()?;
    if can_rename {
        draft.persist(&path)?;
        return Ok(());
    }
    // After a kill half-way this is the only whole content, so it must not look like a draft.
    let copy = free_name_beside(&path);
    let written = write_in_place(&path, &mut draft.persist(&copy)?);
    written.and(fs::remove_file(copy))
}

/// `mine.new.strat` for `mine.strat`; if that is taken, `mine.new2.strat`, and so on.
pub fn free_name_beside(path: &Path) -> PathBuf {
    let extension = path.extension().unwrap_or_default();
    let named = |mark: &str| path.with_extension(mark).with_added_extension(extension);
    let mut name = named("new");
    let mut number = 1;
    while name.symlink_metadata().is_ok() {
        number += 1;
        name = named(&format!("new{number}"));
    }
    name
}

/// Gives the draft the old file's owner and mode, and says whether it can then replace it.
#[cfg(unix)]
fn can_stand_in(draft: &File, old: &Metadata) -> bool {
    use std::os::unix::fs::{MetadataExt, fchown};
    let has_owner = fchown(draft, Some(old.uid()), Some(old.gid())).is_ok();
    draft.set_permissions(old.permissions()).is_ok() && has_owner && old.nlink() == 1
}

/// The standard library shows neither a file's owner nor its links here.
#[cfg(not(unix))]
fn can_stand_in(_: &File, _: &Metadata) -> bool {
    false
}

#[cfg(not(windows))]
pub fn open_alone(path: &Path) -> io::Result<Option<File>> {
    let file = OpenOptions::new()
        .read(true)
        .append(true)
        .create(true)
        .open(path)?;
    // Some network file systems have no locks; only a lock that is held is a reason to stop.
    match file.try_lock() {
        Err(fs::TryLockError::WouldBlock) => Ok(None),
        _ => Ok(Some(file)),
    }
}

/// A lock would keep readers out too here, and a handle that appends may not shorten a file.
#[cfg(windows)]
pub fn open_alone(path: &Path) -> io::Result<Option<File>> {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_SHARE_READ: u32 = 1;
    let mut options = OpenOptions::new();
    options.read(true).write(true).create(true).truncate(false);
    match options.share_mode(FILE_SHARE_READ).open(path) {
        Err(error) if is_in_use(&error) => Ok(None),
        opened => opened.map(Some),
    }
}

fn is_in_use(error: &io::Error) -> bool {
    const ERROR_SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && error.raw_os_error() == Some(ERROR_SHARING_VIOLATION)
}

fn write_in_place(path: &Path, content: &mut File) -> io::Result<()> {
    let mut file = OpenOptions::new().write(true).open(path)?;
    // The file grows first, so that a full disk fails before any old byte is changed.
    let old_length = file.seek(SeekFrom::End(0))?;
    content.seek(SeekFrom::Start(old_length))?;
    io::copy(content, &mut file).inspect_err(|_| _ = file.set_len(old_length))?;
    content.rewind()?;
    file.rewind()?;
    io::copy(&mut content.take(old_length), &mut file)?;
    file.set_len(content.metadata()?.len())?;
    file.sync_data()
}
