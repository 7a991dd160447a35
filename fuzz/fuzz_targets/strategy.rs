#![no_main]

use augur::unstable::{Board, Sources, apply_edits, check, check_sources, decode, format};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = decode(bytes).0;
    let sources = Sources::from_text(&text);
    let checked = check_sources(&sources, &[]);
    assert_eq!(checked.strategy.is_some(), checked.diagnostics.is_empty());
    // Both panic on a span that is out of place.
    for diagnostic in checked.diagnostics.iter().take(5) {
        sources.render(diagnostic, false);
        apply_edits(sources.text(), &diagnostic.fix);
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
