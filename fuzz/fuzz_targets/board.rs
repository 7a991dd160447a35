#![no_main]

use augur::paste::{Numbers, parse_board, parse_board_list};
use augur::text::decode;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = decode(bytes).0;
    let listed = parse_board_list(&text, Numbers::Ranks).map(|(_, board)| board);
    for board in listed
        .chain([parse_board(&text, Numbers::FaceValues)])
        .flatten()
    {
        assert_eq!(board.to_string().parse().ok(), Some(board));
        assert_eq!(board.grid().parse().ok(), Some(board));
    }
});
