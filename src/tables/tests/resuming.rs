//! A solve that is stopped goes on from its last finished layer.

use super::journal::Journal;
use super::*;
use crate::error::{ErrorKind, ensure};
use crate::simd::Simd;
use std::fs::{self, File};

const LOOSE: &str = "loose: 1\n keep: 200";

/// Solves until `progress` has been called `calls` times. It gives the table if that was enough, and
/// the shares that were reported.
fn solve(table: &Table, journal: &File, calls: usize) -> (Option<Vec<u8>>, Vec<f64>) {
    let mut journal = Journal::open(journal, "header\n").unwrap();
    let mut bytes = Vec::new();
    let output = &mut bytes;
    let mut shares = Vec::new();
    let progress = |share| {
        shares.push(share);
        ensure!(shares.len() < calls, Cancelled, "stopped");
        Ok(())
    };
    let built = build::build(
        table,
        0.1,
        Simd::Scalar,
        &mut journal,
        || Ok(output),
        progress,
    );
    assert!(journal.size() <= Needs::of(table).journal);
    (built.ok().map(|()| bytes), shares)
}

/// As a kill in the middle of a write leaves it.
fn cut_last_record(journal: &File) {
    journal
        .set_len(journal.metadata().unwrap().len() - 3)
        .unwrap();
}

#[test]
fn a_journal_repeats_only_the_steps_from_a_damaged_one_on() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let steps_taken = || {
        let mut journal = Journal::open(file.as_file(), "header\n").unwrap();
        let mut taken = Vec::new();
        for step in 0..4 {
            let record = journal.step(|_| {
                taken.push(step);
                Ok(vec![step; 100])
            });
            assert_eq!(journal.read(&record.unwrap()).unwrap(), [step; 100]);
        }
        taken
    };
    assert_eq!(steps_taken(), [0, 1, 2, 3]);
    assert_eq!(steps_taken(), [0; 0]);
    cut_last_record(file.as_file());
    assert_eq!(steps_taken(), [3]);
    let mut bytes = fs::read(file.path()).unwrap();
    bytes[200] ^= 1;
    fs::write(file.path(), bytes).unwrap();
    assert_eq!(steps_taken(), [1, 2, 3]);
}

#[test]
fn loose_walls_give_the_same_bytes_wherever_the_solve_was_stopped() {
    let table = &small(LOOSE)[0];
    let (whole, shares) = solve(table, &tempfile::tempfile().unwrap(), usize::MAX);
    assert!(shares.is_sorted() && shares.len() > 100);
    for calls in (1..shares.len()).step_by(37) {
        let journal = tempfile::tempfile().unwrap();
        assert_eq!(solve(table, &journal, calls).0, None);
        cut_last_record(&journal);
        assert_eq!(solve(table, &journal, usize::MAX).0, whole);
    }
}

#[test]
fn fixed_walls_go_on_from_the_last_layer_to_the_same_chances() {
    for more in ["", "keep: 1000"] {
        let tables = small(more);
        let folder = Folder::new();
        let (whole, _) = folder.open(&tables, 0.1);
        let path = folder.only_file();
        let (_, shares) = solve(&tables[0], &tempfile::tempfile().unwrap(), usize::MAX);
        for calls in [1, 2, 15, 22] {
            let journal = tempfile::tempfile().unwrap();
            solve(&tables[0], &journal, calls);
            let (bytes, later_shares) = solve(&tables[0], &journal, usize::MAX);
            assert_eq!(later_shares, shares[calls..]);

            let other = Folder::new();
            fs::write(
                other.0.path().join(path.file_name().unwrap()),
                bytes.unwrap(),
            )
            .unwrap();
            let (resumed, solved) = other.open(&tables, 0.1);
            assert_eq!(solved, 0);
            let mut dice = Dice::new(1, 0.1);
            let mut compared = 0;
            for _ in 0..500 {
                let position = random_position(&mut dice, &tables[0]);
                let answers = [&resumed, &whole].map(|tables| tables.probe(position).unwrap());
                if let [Some(found), Some(expected)] = answers {
                    chances::assert_close(found.chances, expected.chances, position);
                    compared += 1;
                } else if more.is_empty() {
                    assert_eq!(answers, [None; 2]);
                }
            }
            assert!(compared > 20, "{compared}");
        }
    }
}

#[test]
fn the_cache_keeps_a_stopped_solve_for_the_next_one() {
    for more in ["", LOOSE] {
        let folder = Folder::new();
        let options = folder.options();
        options.cancel.cancel();
        let stopped = OpenTables::open(&small(more), 0.1, &options, &mut |_| {});
        assert_eq!(stopped.err().unwrap().kind(), ErrorKind::Cancelled);
        assert!(!folder.cache().list().unwrap()[0].finished);

        let mut has_resumed = false;
        let mut observer =
            |step: Preparing| has_resumed |= matches!(step, Preparing::Resuming { .. });
        OpenTables::open(&small(more), 0.1, &folder.options(), &mut observer).unwrap();
        assert!(has_resumed);
        assert_eq!(folder.only_file().extension().unwrap(), "table");
    }
}
