#![no_main]

use augur::source::Sources;
use augur::text::decode;
use augur::unstable::{apply_edits, check};
use augur::{Board, Strategy};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = decode(bytes).0;
    let sources = Sources::from_text(&text);
    // Drawing the error, and applying a fix, both panic on a span that is out of place.
    let strategy = match Strategy::new(sources.clone(), &[]) {
        Ok(strategy) => strategy,
        Err(error) => {
            assert!(!error.diagnostics().is_empty());
            for finding in check(&text, &[]).diagnostics.iter().take(5) {
                if finding.fix.iter().all(|edit| edit.span.start <= text.len()) {
                    apply_edits(&text, &finding.fix);
                }
            }
            return;
        }
    };
    let formatted = sources.formatted().expect("a valid file can be formatted");
    let after = Strategy::from_text(&formatted).expect("formatting keeps a file valid");
    assert_eq!(after.sources().formatted().ok(), Some(formatted));
    let board: Board = "9831442041001002".parse().unwrap();
    let score = |strategy: &Strategy| strategy.score(board).ok().map(f64::to_bits);
    assert_eq!(score(&after), score(&strategy));
});
