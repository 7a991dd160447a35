#![no_main]

use augur::{play::Record, text::decode};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(record) = Record::from_line(&decode(bytes).0) {
        assert_eq!(Record::from_line(&record.to_line()).ok(), Some(record));
    }
});
