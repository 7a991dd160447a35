use super::bitboard::{ROWS, count_empty, flip, line_ranks, mirror, pack, transpose, unpack};
use super::*;
use crate::testing::{board, random_board};

/// Closes the gaps, merges neighbours from the wall outwards, and pads.
fn obvious_slide(line: [u8; 4]) -> ([u8; 4], u32) {
    let mut tiles: Vec<u8> = line.into_iter().filter(|&rank| rank > 0).collect();
    let mut points = 0;
    for at in 0..3 {
        if at + 1 < tiles.len() && tiles[at] == tiles[at + 1] && tiles[at] < MAX_RANK {
            tiles[at] += 1;
            points += face_value(tiles[at]);
            tiles.remove(at + 1);
        }
    }
    tiles.resize(4, 0);
    (tiles.try_into().unwrap(), points)
}

#[test]
fn every_line_slides_as_the_obvious_twin_does() {
    let ranks = u32::from(MAX_RANK) + 1;
    for number in 0..ranks.pow(4) {
        let line = [0, 1, 2, 3].map(|cell| (number / ranks.pow(cell) % ranks) as u8);
        assert_eq!(slide_line(line), obvious_slide(line));
    }
    for row in 0..=u16::MAX {
        let expected = obvious_slide(line_ranks(row)).0;
        assert_eq!(
            line_ranks(ROWS.left(row.into()) as u16),
            expected.map(|rank| rank.min(15))
        );
        assert_eq!(
            ROWS.right(mirror(row.into())),
            mirror(ROWS.left(row.into()))
        );
    }
}

#[test]
fn a_move_is_legal_if_it_slides_a_tile() {
    let mut dice = Dice::new(1, 0.1);
    let boards = (0..20_000).map(|number| random_board(&mut dice, [4, 14, 17][number % 3]));
    for board in boards.chain([Board::default(), board("ff00000000000000")]) {
        let slides = Direction::ALL.map(|direction| board.slide(direction).is_some());
        assert_eq!(board.legality(), slides, "{board}");
    }
}

#[test]
fn bitboards_turn_and_count_as_exact_boards_do() {
    let mut dice = Dice::new(1, 0.1);
    for _ in 0..5000 {
        let board = random_board(&mut dice, 14);
        let (bits, images) = (pack(board), board.images());
        assert_eq!(
            [mirror(bits), flip(bits), transpose(bits)].map(unpack),
            [images[1], images[2], images[4]]
        );
        assert_eq!(count_empty(bits), board.empty_cells().count());
    }
}

#[test]
fn legal_moves_of_crowded_boards() {
    let legal = |text| {
        board(text)
            .moves()
            .map(|(direction, _)| direction)
            .collect::<Vec<_>>()
    };
    assert_eq!(legal("1212212112122122"), Direction::ALL);
    assert_eq!(legal("1212212112122121"), []);
    assert_eq!(legal("1212212112120000"), [Direction::Down]);
}

#[test]
fn the_game_is_exact_up_to_131072() {
    assert_eq!(
        board("ff00000000000000").slide(Direction::Left),
        Some((board("g000000000000000"), 65536))
    );
    assert_eq!(
        board("gg11000000000000").slide(Direction::Left),
        Some((board("h200000000000000"), 131_076))
    );
}

#[test]
fn squeezing_keeps_the_order_of_tiles() {
    for (position, squeezed) in [
        ("fedc000000000001", "fedc000000000001"),
        ("ff00000000000001", "ff00000000000001"),
        ("gfed9abc87654310", "fedc89ab76543210"),
        ("gfd0000000000001", "fed0000000000001"),
        ("hgg0000000000001", "edd0000000000001"),
    ] {
        assert_eq!(squeeze(board(position)), board(squeezed));
    }
    let mut dice = Dice::new(2, 0.1);
    for _ in 0..500 {
        let board = random_board(&mut dice, 17);
        let squeezed = squeeze(board);
        assert!(squeezed.max_rank() <= 15, "{board}");
        for (x, y) in (0..256).map(|pair| (pair / 16, pair % 16)) {
            let order = board.0[x].cmp(&board.0[y]);
            assert_eq!(squeezed.0[x].cmp(&squeezed.0[y]), order, "{board}");
        }
    }
}

/// The move by `obvious_slide`, whether or not it changes the board.
fn obvious_move(board: Board, direction: Direction) -> Board {
    let mut after = board;
    for line in 0..4 {
        let cells = direction.line_cells(line);
        let (slid, _) = obvious_slide(cells.map(|cell| board.0[cell]));
        for (cell, rank) in cells.into_iter().zip(slid) {
            after.0[cell] = rank;
        }
    }
    after
}

#[test]
fn legal_moves_agree_with_the_slow_rules_up_to_131072() {
    let mut dice = Dice::new(4, 0.1);
    for case in 0..3000 {
        let mut board = random_board(&mut dice, 17);
        // Half of the boards get two of the largest tiles side by side.
        if case % 2 == 0 {
            let cells = Direction::ALL[dice.below(4)].line_cells(dice.below(4));
            let rank = MAX_RANK - dice.below(3) as u8;
            let first = dice.below(3);
            board.0[cells[first]] = rank;
            board.0[cells[first + 1]] = rank;
        }
        let expected = Direction::ALL.map(|direction| obvious_move(board, direction));
        let moves = FirstMoves::of(board);
        assert_eq!(moves.is_legal, expected.map(|after| after != board));
        assert_eq!(board.is_lost(), expected == [board; 4], "{board}");
        for direction in moves.legal() {
            let after = expected[direction as usize];
            assert_eq!(moves.wide_afterstates()[direction as usize], after);
            assert_eq!(moves.afterstates[direction as usize], pack(after));
        }
    }
    assert!(Board::default().is_lost());
}

#[test]
fn bitboards_serve_until_a_65536_can_be_built() {
    for (position, exact_moves) in [
        ("ff00000000000001", 0),
        ("fee0000000000001", 1),
        ("fedd000000000001", 2),
        // A new 4 comes after the first move, and then 14 merges follow one another.
        ("fedc89ab76540023", 14),
    ] {
        let is_exact_for = |moves| bitboard::is_exact_for(board(position), moves);
        assert!(is_exact_for(exact_moves), "{position}");
        assert!(!is_exact_for(exact_moves + 1), "{position}");
    }
    assert!(!bitboard::is_exact_for(board("g000000000000001"), 0));
    assert!(bitboard::is_exact_for(board("fedc89ab00000001"), 50));
}

#[test]
fn a_move_and_a_spawn_on_a_bitboard_equal_the_exact_ones() {
    let mut dice = Dice::new(5, 0.1);
    for _ in 0..2000 {
        let board = random_board(&mut dice, 17);
        let exact = bitboard::pack_exactly(board);
        assert_eq!(exact.is_some(), board.tile_sum() < 65536, "{board}");
        let Some(bits) = exact else { continue };
        assert_eq!(unpack(bits), board);
        for (direction, after) in board.moves() {
            let (slid, points) = ROWS.slide(bits, direction);
            assert_eq!(Some((unpack(slid), points)), board.slide(direction));
            let spawn = dice.clone().spawn_after_move(slid);
            assert_eq!(Some(spawn), dice.spawn(after));
        }
    }
}

#[test]
fn the_seeded_stream_is_pinned() {
    let openings = [0, 1, u64::MAX].map(|seed| Dice::new(seed, FOUR_CHANCE).opening().to_string());
    assert_eq!(
        openings,
        ["0000012000000000", "0100000000001000", "0000010000000010"]
    );
}

#[test]
fn one_spawn_in_ten_is_a_four_and_cells_are_equally_likely() {
    let (mut dice, mut fours, mut cells) = (Dice::new(3, FOUR_CHANCE), 0, [0; 16]);
    for _ in 0..32_000 {
        let spawn = dice.spawn(Board::default()).unwrap();
        fours += usize::from(spawn.rank == 2);
        cells[spawn.cell] += 1;
    }
    assert!((3000..3400).contains(&fours), "{fours}");
    assert!(
        cells.iter().all(|count| (1850..2150).contains(count)),
        "{cells:?}"
    );
}

#[test]
fn tiles_that_go_to_their_destinations_make_the_slid_board() {
    let mut dice = Dice::new(1, 0.1);
    for top in [2, 3, 17].repeat(1000) {
        let board = random_board(&mut dice, top);
        for way in Direction::ALL {
            let mut values = [0; 16];
            for (rank, target) in board.0.into_iter().zip(board.destinations(way)) {
                assert_eq!(target.is_none(), rank == 0);
                values[target.unwrap_or(0)] += face_value(rank);
            }
            let after = board.slide(way).map_or(board, |(after, _)| after);
            assert_eq!(values, after.0.map(face_value), "{board} {way}");
        }
    }
}
