#![no_main]

use augur::unstable::{Numbers, decode, parse_board, parse_board_list};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = decode(bytes).0;
    let listed = parse_board_list(&text, Numbers::Ranks).map(|(_, board)| board);
    for board in listed
        .chain([parse_board(&text, Numbers::FaceValues)])
        .flatten()
    {
        assert_eq!(
            parse_board(&board.to_string(), Numbers::FaceValues),
            Ok(board)
        );
        assert_eq!(parse_board(&board.grid(), Numbers::FaceValues), Ok(board));
    }
});
