#![no_main]

use augur::unstable::{Board, apply_edits, check, decode, format, render};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = decode(bytes).0;
    let checked = check(&text, &[]);
    assert_eq!(checked.strategy.is_some(), checked.diagnostics.is_empty());
    // Both panic on a span that is out of place.
    for diagnostic in checked.diagnostics.iter().take(5) {
        render(diagnostic, "fuzzed", &text, false);
        apply_edits(&text, &diagnostic.fix);
    }
    let Some(strategy) = checked.strategy else {
        return;
    };
    let formatted = format(&text).expect("a valid file can be formatted");
    assert_eq!(format(&formatted).as_ref(), Ok(&formatted));
    let board = Board([9, 8, 3, 1, 4, 4, 2, 0, 4, 1, 0, 0, 1, 0, 0, 2]);
    let after = check(&formatted, &[])
        .strategy
        .expect("formatting keeps a file valid");
    assert_eq!(
        after.breakdown(board).total.to_bits(),
        strategy.breakdown(board).total.to_bits()
    );
});
