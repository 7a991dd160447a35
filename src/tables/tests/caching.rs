//! What is solved again, and what happens when something goes wrong.

use super::*;
use crate::error::ErrorKind;
use crate::simd::Simd;
use std::fs::{self, File, TryLockError};
use std::time::{Duration, SystemTime};

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    for tables in [small(""), small("keep: 30"), small("loose: 1\n keep: 300")] {
        let bytes = |threads| {
            let folder = Folder::new();
            let options = SolveOptions {
                threads,
                ..folder.options()
            };
            OpenTables::open(&tables, 0.1, &options, &mut |_| {}).unwrap();
            fs::read(folder.only_file()).unwrap()
        };
        assert_eq!(bytes(1), bytes(3));
    }
}

#[test]
fn only_a_change_of_meaning_solves_a_table_again() {
    let reworded = format!(
        "PARAMS {{ top: 4 }} DEFINE {{ built(r): cell(2,2) == r }} // a comment
        TABLE renamed {{ {}\n goal: built(top)\n trust: 0.5\n when: count > 0 }}",
        SMALL.lines().next().unwrap()
    );
    let folder = Folder::new();
    for (tables, four_chance, solved) in [
        (small(""), 0.1, 1),
        (tables_of(&reworded), 0.1, 0),
        (small(""), 0.2, 1),
        (small("keep: 10"), 0.1, 1),
        (small("keep: 10\n loose: 0"), 0.1, 0),
        (small("keep: 10\n loose: 1"), 0.1, 1),
        (small("keep: 10\n loose: 1\n bonus: 1"), 0.1, 0),
        (tables_of(&reworded.replace("top: 4", "top: 3")), 0.1, 1),
        (tables_of(&reworded.replace("4,3]", "4,4]")), 0.1, 1),
    ] {
        assert_eq!(folder.open(&tables, four_chance).1, solved, "{tables:?}");
    }
}

#[test]
fn a_cut_or_damaged_file_is_solved_again() {
    let folder = Folder::new();
    let tables = small("");
    folder.open(&tables, 0.1);
    let path = folder.only_file();
    let whole = fs::read(&path).unwrap();
    for at in [0, 40, whole.len() / 2, whole.len() - 20, whole.len() - 1] {
        let mut flipped = whole.clone();
        flipped[at] ^= 1;
        for damaged in [&whole[..at], &flipped] {
            fs::write(&path, damaged).unwrap();
            assert_eq!(folder.open(&tables, 0.1).1, 1);
            assert_eq!(fs::read(&path).unwrap(), whole);
        }
    }
}

#[test]
fn a_damaged_page_of_a_file_that_is_checked_lazily_gives_an_error() {
    let folder = Folder::new();
    let table = small("").remove(0);
    let (sound, _) = folder.open(std::slice::from_ref(&table), 0.1);
    let mut bytes = fs::read(folder.only_file()).unwrap();
    let middle = bytes.len() / 2;
    bytes[middle] ^= 1;
    let path = folder.0.path().join("copy");
    fs::write(&path, bytes).unwrap();
    let meaning = file::Meaning::new(&table, 0.1);
    let pages = file::page_count(&table);
    let solved = file::Solved::open(&File::open(&path).unwrap(), &path, &meaning, pages).unwrap();
    let damaged = OpenTables(Arc::new([OpenTable::new(&table, solved).unwrap()]));

    let mut dice = Dice::new(3, 0.1);
    let mut errors = 0;
    for _ in 0..500 {
        let position = random_position(&mut dice, &table);
        match damaged.probe(position) {
            Ok(answer) => assert_eq!(answer, sound.probe(position).unwrap()),
            Err(error) => errors += usize::from(error.to_string().contains("is damaged")),
        }
    }
    assert!(errors > 0);
}

#[test]
fn two_solvers_at_once_solve_a_table_once() {
    let folder = Folder::new();
    let tables = small("");
    let solved: usize = std::thread::scope(|scope| {
        let solvers = [(); 3].map(|()| scope.spawn(|| folder.open(&tables, 0.1).1));
        solvers.map(|solver| solver.join().unwrap()).iter().sum()
    });
    assert_eq!(solved, 1);
    folder.only_file();
}

#[test]
fn a_draft_that_is_no_journal_is_not_used() {
    let folder = Folder::new();
    folder.open(&small(""), 0.1);
    let path = folder.only_file();
    let whole = fs::read(&path).unwrap();
    fs::remove_file(&path).unwrap();
    fs::write(path.with_extension("part"), whole.repeat(2)).unwrap();
    assert_eq!(folder.open(&small(""), 0.1).1, 1);
    assert_eq!(fs::read(folder.only_file()).unwrap(), whole);
}

#[test]
fn a_full_disk_and_a_cache_that_cannot_be_written_are_errors() {
    let mut disk = [0; 1000];
    let (output, draft) = (&mut disk[..], tempfile::tempfile().unwrap());
    let mut journal = journal::Journal::open(&draft, "\n").unwrap();
    let (table, simd) = (&small("")[0], Simd::Scalar);
    assert!(build::build(table, 0.1, simd, &mut journal, || Ok(output), |_| Ok(())).is_err());

    let folder = Folder::new();
    let file = folder.0.path().join("a file");
    fs::write(&file, "").unwrap();
    let options = SolveOptions {
        cache: Some(file),
        ..SolveOptions::default()
    };
    let error = OpenTables::open(&small(""), 0.1, &options, &mut |_| {})
        .err()
        .unwrap();
    assert_eq!(error.kind(), ErrorKind::Table);
    assert!(error.to_string().contains("AUGUR_CACHE"), "{error}");
}

#[test]
fn a_table_that_cannot_fit_is_refused_with_its_size() {
    let folder = Folder::new();
    let cells = "[[wall,wall,wall,wall], [wall,wall,5,5], [5,5,5,5], [5,5,5,5]]";
    let table = format!("TABLE t {{ cells: {cells}\n goal: max_rank == 5\n loose: 1 }}");
    let refused = OpenTables::open(&tables_of(&table), 0.1, &folder.options(), &mut |step| {
        panic!("{step:?}")
    });
    let message = refused.err().unwrap().to_string();
    assert!(message.contains("GB of memory, and the limit"), "{message}");
    assert!(folder.cache().list().unwrap().is_empty());
}

#[test]
fn clearing_spares_other_files() {
    let folder = Folder::new();
    folder.open(&small(""), 0.1);
    let other = folder.0.path().join("times.table");
    fs::write(&other, "mine").unwrap();
    assert_eq!(folder.cache().clear().unwrap().len(), 1);
    assert!(other.exists());
    assert_eq!(folder.open(&small(""), 0.1).1, 1);
}

fn without_locks(folder: &Folder) -> Cache {
    Cache {
        try_lock: |_| Err(TryLockError::Error(std::io::ErrorKind::Unsupported.into())),
        ..folder.cache()
    }
}

#[test]
fn clearing_spares_a_live_draft_with_or_without_locks() {
    for open_cache in [Folder::cache, without_locks] {
        let folder = Folder::new();
        let cache = open_cache(&folder);
        let mut cleared = Vec::new();
        let mut clear = |progress: Preparing| {
            if matches!(progress, Preparing::Solving { .. }) {
                cleared.push(cache.clear().unwrap().len());
            }
        };
        let options = folder.options();
        let fetched = cache.fetch(
            &small("")[0],
            0.1,
            Checking::Everything,
            &options,
            &mut clear,
        );
        assert_eq!(fetched.unwrap().solved.path, folder.only_file());
        assert_eq!(cleared, [0]);
    }
}

/// A draft whose key repeats `letter`, and that was last touched this many seconds ago.
fn draft(folder: &Folder, letter: &str, ending: &str, content: &str, age: u64) -> PathBuf {
    let path = folder.0.path().join(letter.repeat(32) + ending);
    fs::write(&path, content).unwrap();
    let touched = SystemTime::now() - Duration::from_secs(age);
    let file = File::options().write(true).open(&path).unwrap();
    file.set_modified(touched).unwrap();
    path
}

#[test]
fn the_next_run_removes_the_abandoned_draft_of_any_table() {
    let folder = Folder::new();
    let (table, options) = (&small("")[0], folder.options());
    for (cache, ending, age) in [
        (folder.cache(), ".part", 0),
        (without_locks(&folder), "x1Y2z3.part", 600),
    ] {
        let abandoned = draft(&folder, "a", ending, "", age);
        let live = draft(&folder, "a", "q4R5s6.part", "", 0);
        let fetched = cache.fetch(table, 0.1, Checking::AsNeeded, &options, &mut |_| {});
        assert!(fetched.is_ok() && !abandoned.exists() && live.exists());
    }
}

#[test]
fn a_stopped_solve_waits_for_a_week_or_until_the_cache_is_cleared() {
    let folder = Folder::new();
    let recent = draft(&folder, "a", ".part", "layers", 6 * 24 * 3600);
    let old = draft(&folder, "b", ".part", "layers", 8 * 24 * 3600);
    folder.open(&small(""), 0.1);
    assert!(recent.exists() && !old.exists());
    assert_eq!(folder.cache().clear().unwrap().len(), 2);
}
