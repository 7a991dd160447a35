use super::*;
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

/// With each error as its message.
fn parse_board_list(
    text: &str,
    numbers: Numbers,
) -> impl Iterator<Item = (usize, Result<Board, String>)> {
    let boards = super::parse_board_list(text, numbers);
    boards.map(|(line, board)| (line, board.map_err(|error| error.to_string())))
}

fn read(text: &str) -> Result<String, String> {
    read_board(text, Numbers::FaceValues).map(|board| board.to_string())
}

#[track_caller]
fn all_read_as(expected: &str, texts: &[&str]) {
    let wrong: Vec<String> = texts
        .iter()
        .filter(|text| read(text).as_deref() != Ok(expected))
        .map(|text| format!("{text}\n=> {:?}", read(text)))
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn boards_are_read_in_every_form() {
    all_read_as(
        "b200100000000003",
        &[
            "b200100000000003",
            "B200/1000/0000/0003",
            "b2.. 1... .... ...3\n",
            "b2--\n1---\n----\n---3",
            "b2__\n1___\n____\n___3",
            "b200-1000-0000-0003",
            "b200,1000,0000,0003",
            "b200100000000003,,,",
            "board: b200100000000003",
            "score: 1100\nb200\n1000\n0000\n0003",
            "2048 4 0 0 2 0 0 0 0 0 0 0 0 0 0 8",
            "2048\n4\n-\n-\n2\n0\n0\n0\n0\n0\n0\n0\n0\n0\n0\n8",
            "2048,4,.,. / 2,-,-,- / _,_,_,_ / 0,0,0,8",
            "2048;4;0;0|2;0;0;0|0;0;0;0|0;0;0;8",
            "2048\t4\t\t\r\n2\t\t\t\r\n\t\t\t\r\n\t\t\t8\r\n",
            "\u{feff}# mine\n2048\u{a0}4 0 0\r2 0 0 0\r0 0 0 0\r0 0 0 8",
            "```\n| 2048 | 4 | | |\n|---|---|---|---|\n| 2 | | | |\n| | | | |\n| | | | 8 |\n```",
            "[2048,4,0,0,2,0,0,0,0,0,0,0,0,0,0,8.0]",
            "2.048E+03,4,0,0\n---,---,---,---\n2,0,0,0\n0,0,0,0\n0,0,0,8\n,,,\n,,,",
            "\"2,048\",4,,\n2,,,\n,,,\n,,,8",
            "2.048;4,0;0,0;0,0\n2,0;0,0;0,0;0,0\n0;0;0;0\n0;0;0;8,00",
            "My board,,,\n,,,\n2048,4,,\n2,,,\n,,,\n,,,8\n,,,\nTotal,2062,,",
            ",2048,4,,,\n,2,,,,\n,,,,,\n,,,,8,",
            "[[2048,4,null,null],[2,0,0,0],[0,0,0,0],[0,0,0,8]]",
            "[[2048 4 0 0]\n [2 0 0 0]\n [0 0 0 0]\n [0 0 0 8]]",
            "[[2048. 4. 0. 0.]\n [2. 0. 0. 0.]\n [0. 0. 0. 0.]\n [0. 0. 0. 8.]]",
            "“b200100000000003”",
            "\x1b[1;33m2048\x1b[0m 4 0 0\n2 0 0 0\n0 0 0 0\n0 0 0 8",
            &crate::testing::board("b200100000000003").grid(),
        ],
    );
    all_read_as("0001000000002000", &["\t\t\t2\n\t\t\t\n\t\t\t\n4\t\t\t"]);
    let ranks = read_board("11 2 0 0 1 0 0 0 0 0 0 0 0 0 0 3", Numbers::Ranks);
    assert_eq!(ranks.unwrap().to_string(), "b200100000000003");
}

#[test]
fn what_is_drawn_around_the_cells_does_not_matter() {
    all_read_as(
        "3210100000000000",
        &[
            "| | | | |\n|---|---|---|---|\n| 8 | 4 | 2 | |\n| 2 | | | |\n| | | | |\n| | | | |",
            "| | | | |\n|-|-|-|-|\n| 8 | 4 | 2 | |\n| 2 | | | |\n| | | | |\n| | | | |",
            "|8|4|2||\n|-|-|-|-|\n|2||||\n|||||\n|||||",
            "|8|4|2|-|\n|-|-|-|-|\n|2|-|-|-|\n|-|-|-|-|\n|-|-|-|-|",
            "| 8 | 4 | 2 | 0 |\n|:-:|:-:|:-:|:-:|\n| **2** | 0 | 0 | 0 |\n| 0 | 0 | 0 | 0 |\n| 0 | 0 | 0 | 0 |",
            "| c0 | c1 | c2 | c3 |\n|-|-|-|-|\n|8|4|2||\n|2||||\n|||||\n|||||",
            "| | A | B | C | D |\n|-|-|-|-|-|\n|1|8|4|2||\n|2|2||||\n|3|||||\n|4|||||",
            "array([[8, 4, 2, 0],\n  [2, 0, 0, 0],\n  [0, 0, 0, 0],\n  [0, 0, 0, 0]], dtype=int32)",
            "board = [[8, 4, 2, 0], [2, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]",
            "board = [\n  [8, 4, 2, 0],\n  [2, 0, 0, 0],\n  [0, 0, 0, 0],\n  [0, 0, 0, 0],\n]",
            "((8, 4, 2, None), (2, 0, 0, 0), (0, 0, 0, 0), (0, 0, 0, 0))",
            "{{8, 4, 2, 0}, {2, 0, 0, 0}, {0, 0, 0, 0}, {0, 0, 0, 0}}",
            "int b[4][4] = {\n{8, 4, 2, 0},\n{2, 0, 0, 0},\n{0, 0, 0, 0},\n{0, 0, 0, 0}\n};",
            "[[np.int64(8), np.int64(4), np.int64(2), 0], [2, 0, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]]",
            "   0  1  2  3\n0  8  4  2  0\n1  2  0  0  0\n2  0  0  0  0\n3  0  0  0  0",
            ",0,1,2,3\n0,8,4,2,\n1,2,,,\n2,,,,\n3,,,,",
            "4 8 4 2 .\n3 2 . . .\n2 . . . .\n1 . . . .\n  a b c d",
            "Row 0: 8 4 2 0\nRow 1: 2 0 0 0\nRow 2: 0 0 0 0\nRow 3: 0 0 0 0",
            "Move #57, score=1100\n8 4 2 0\n2 0 0 0\n0 0 0 0\n0 0 0 0\nScore 1024 Best 2048",
            "SCORE BEST\n1100 2048\n8 4 2 0\n2 0 0 0\n0 0 0 0\n0 0 0 0\nw/a/s/d to move",
            "+---+---+---+---+\n| 8 | 4 | 2 |   |\n+---+---+---+---+\n|> 2 <|  |  |  |\n+---+---+---+---+\n|   |   |   |   |\n+---+---+---+---+\n|   |   |   |   |\n+---+---+---+---+",
            "___8 ___4 ___2 ____\n___2 ____ ____ ____\n____ ____ ____ ____\n____ ____ ____ ____",
            "[   8][   4][   2][    ]\n[   2][    ][    ][    ]\n[    ][    ][    ][    ]\n[    ][    ][    ][    ]",
            "# 8 # 4 # 2 #   #\n# 2 #   #   #   #\n#   #   #   #   #\n#   #   #   #   #",
        ],
    );
}

/// `6531200000000000` as a grid of tiles, each written by `tile` from its row, column and value.
fn tile_grid(is_by_columns: bool, tile: impl Fn(usize, usize, u32) -> String) -> String {
    let values = [[64, 32, 8, 2], [4, 0, 0, 0], [0; 4], [0; 4]];
    let list = |outer: usize| {
        let cells = [0, 1, 2, 3].map(|inner| {
            let [row, column] = if is_by_columns {
                [inner, outer]
            } else {
                [outer, inner]
            };
            match values[row][column] {
                0 => "null".into(),
                value => tile(row, column, value),
            }
        });
        format!("[{}]", cells.join(","))
    };
    format!("[{}]", [0, 1, 2, 3].map(list).join(","))
}

#[test]
fn tiles_that_state_their_place_are_put_there_however_the_state_is_printed() {
    let tiles: [fn(usize, usize, u32) -> String; 8] = [
        |y, x, value| format!(r#"{{"Position":{{"X":{x},"Y":{y}}},"Value":{value}}}"#),
        |y, x, value| format!(r#"{{"row_index":"{y}","colIndex":"{x}","num":{value}}}"#),
        |y, x, value| format!(r#"{{"index":{},"value":{value}}}"#, 4 * y + x),
        |y, x, value| format!(r#"{{"position":{{"x":{x},"y":{y}}},"value":{value}}}"#),
        |y, x, value| format!(r#"{{"position":{{"row":{y},"column":{x}}},"value":{value}}}"#),
        |y, x, value| format!(r##"{{"x":{x},"y":{y},"value":{value},"colour":"#eee"}}"##),
        |y, x, value| format!(r#"{{"row":{y},"col":{x},"value":"{value}"}}"#),
        |y, x, value| format!(r#"{{"row":{},"col":{},"value":{value}}}"#, y + 1, x + 1),
    ];
    let grids = tiles
        .iter()
        .flat_map(|tile| [false, true].map(|way| tile_grid(way, tile)));
    for grid in grids {
        let state = format!(r#"{{"grid":{{"size":4,"cells":{grid}}},"over":false}}"#);
        let flat = format!("[{}]", grid.replace(['[', ']'], ""));
        let tiles_alone = flat.replace(",null", "");
        for json in [&grid, &state, &flat] {
            let quoted = serde_json::to_string(json).unwrap();
            let python = json.replace('"', "'").replace("null", "None");
            let pretty: serde_json::Value = serde_json::from_str(json).unwrap();
            all_read_as(
                "6531200000000000",
                &[
                    json,
                    &quoted,
                    &format!("'{json}'"),
                    &format!("{pretty:#}"),
                    &format!("const state = {json};"),
                    &format!("< {quoted}"),
                    &format!(r#"{{"bestScore":"900","gameState":{quoted}}}"#),
                    &format!("\"{}\"", json.replace('"', "\"\"")),
                    &python.replace("false", "False"),
                ],
            );
        }
        all_read_as("6531200000000000", &[&format!("[INFO] state {state}")]);
        // A list of tiles alone cannot show that it counts from 1.
        if tiles_alone.contains(":0") {
            all_read_as(
                "6531200000000000",
                &[&format!(r#"{{"tiles":{tiles_alone}}}"#)],
            );
        }
    }
    let console = tile_grid(true, |y, x, value| {
        format!("Tile {{x: {x}, y: {y}, value: {value}, mergedFrom: undefined}}")
    });
    let python = tile_grid(true, |y, x, value| {
        format!("Tile(x={x}, y={y}, value={value})")
    });
    all_read_as(
        "6531200000000000",
        &[&console, &python.replace("null", "None")],
    );
}

#[test]
fn other_lists_are_rows_unless_they_are_called_columns() {
    let rows = tile_grid(false, |_, _, value| value.to_string());
    let columns = tile_grid(true, |_, _, value| value.to_string());
    let tuples = rows.replace('[', "(").replace(']', ")");
    all_read_as(
        "6531200000000000",
        &[
            &format!(r#"{{"cells":{rows}}}"#),
            &format!(r#"{{"grid":4,"Board":{rows}}}"#),
            r#"["64 32 8 2", "4 0 0 0", "0 0 0 0", "0 0 0 0"]"#,
            &format!(r#"{{"cells":[{}]}}"#, rows.replace(['[', ']'], "")),
            &format!(r#"{{"columns":{columns}}}"#),
            &format!(r#"{{"columns":[0,1,2,3],"data":{rows}}}"#),
            &format!("{{'board': {rows}, 'score': 500}}"),
            &format!("{{'board': {tuples}, 'done': False, 'note': 'None (yet)'}}"),
            &format!("{{'obs': array({rows}, dtype=int32), 'score': np.int64(500)}}"),
            &format!("{{ grid: {rows}, score: 500, }}"),
            &format!("{rows}\ninfo {{'score': 500}}"),
            &tile_grid(false, |_, _, value| format!(r#"{{"value":{value}}}"#)),
            &tile_grid(false, |y, x, value| {
                format!("{{pos:{},value:{value}}}", 4 * y + x + 1)
            }),
            &format!("columns = {columns}"),
            "(4) [Array(4), Array(4), Array(4), Array(4)]\n0: (4) [64, 32, 8, 2]\n1: (4) [4, 0, 0, 0]\n2: (4) [0, 0, 0, 0]\n3: (4) [0, 0, 0, 0]\nlength: 4\n[[Prototype]]: Array(0)",
            "col 0: 64 4 0 0\ncol 1: 32 0 0 0\ncol 2: 8 0 0 0\ncol 3: 2 0 0 0",
        ],
    );
}

#[test]
fn a_state_that_could_be_two_boards_is_refused() {
    let bare = tile_grid(true, |_, _, value| format!(r#"{{"value":{value}}}"#));
    let placed = tile_grid(true, |y, x, value| format!("{{x:{x},y:{y},value:{value}}}"));
    for (text, expected) in [
        (
            format!(r#"{{"grid":{{"size":4,"cells":{bare}}}}}"#),
            "no `position`",
        ),
        (
            format!(
                "{{size:4,cells:{}}}",
                bare.replace(r#"{"value":"#, "").replace('}', "")
            ),
            "no `position`",
        ),
        (
            tile_grid(true, |y, x, value| {
                format!("{{position:[{x},{y}],value:{value}}}")
            }),
            "which number is the row",
        ),
        (placed.replace("x:3", "x:2"), "cell [0,2] has two tiles"),
        (placed.replace("x:3", "x:4"), "the tile 2 is at [0,4]"),
        (placed.replace("x:3,", ""), "the tile 2 does not state"),
        (format!("'{}", &placed[..placed.len() - 9]), "bad JSON"),
        ("{size:5,tiles:[{x:0,y:0,value:2}]}".into(), "`size` is 5"),
        (
            "{before:'1000000000000000',after:'0001000000000000'}".into(),
            "more than one board",
        ),
        (format!("{{a:{}}}", "[".repeat(60_000)), "bad JSON"),
        (format!("{{a:{}}}", "(".repeat(250)), "bad JSON"),
    ] {
        let error = read(&text).expect_err(&text);
        assert!(error.contains(expected), "{text}: {error}");
    }
}

#[test]
fn a_board_may_stand_in_comments_if_there_is_no_other() {
    let marked = |mark: &str| {
        let lines = ["State 9", " 64 32 8 2", " 4 0 0 0", " 0 0 0 0", " 0 0 0 0"];
        lines.map(|line| format!("{mark} {line}\n")).concat()
    };
    for mark in ["#", "  ##", "//", ">", " *", "%"] {
        all_read_as("6531200000000000", &[&marked(mark)]);
    }
    all_read_as("1100000000000000", &[&(marked("#") + "1100000000000000")]);
    assert!(read(&(marked("#") + "110000000000000")).is_err());
    let list = marked("#") + "# 1100000000000000";
    assert_eq!(parse_board_list(&list, Numbers::FaceValues).count(), 0);
}

#[test]
fn a_flat_list_may_be_wrapped() {
    all_read_as(
        "a961200000000000",
        &[
            "[1024  512   64    2    4    0    0    0    0    0    0    0    0    0\n    0    0]",
            "array([1024, 512, 64, 2, 4, 0, 0, 0, 0, 0, 0,\n  0, 0, 0, 0, 0], dtype=int32)",
            "[1.024e+03 5.120e+02 6.400e+01 2.000e+00 4.000e+00\n 0. 0. 0. 0. 0.\n 0. 0. 0. 0. 0.\n 0.]",
            "(1024, 512, 64, 2, 4, 0, 0, 0,\n 0, 0, 0, 0, 0, 0, 0, 0)",
            "1024 512 64 2 4 0 0 0 0 0 0 0 0 0\n0 0",
            "1024, 512, 64, 2, 4, 0,\n0, 0, 0, 0, 0, 0,\n0, 0, 0, 0",
        ],
    );
}

#[test]
fn tiles_that_touch_are_parted_by_the_width_of_their_columns() {
    let mut random = RandomBoards(Xoshiro256PlusPlus::seed_from_u64(2));
    for _ in 0..300 {
        let (width, largest) = random.pick(&[(3, 9), (4, 13), (5, 16), (6, 17)]);
        let ranks = [0, 1, 3, 7, largest - 1, largest, largest];
        let board = Board(std::array::from_fn(|_| random.pick(&ranks)));
        let is_left = random.pick(&[false, true]);
        let cells = board
            .0
            .map(crate::game::face_value)
            .map(|value| match is_left {
                true => format!("{value:<width$}"),
                false => format!("{value:>width$}"),
            });
        let text: Vec<String> = cells.chunks(4).map(<[_]>::concat).collect();
        all_read_as(&board.to_string(), &[&text.join("\n")]);
    }
    all_read_as("1024204840968192", &["1024204840968192\n"]);
    let error = read("1638432768 8192 2\n4 0 0 0\n0 0 0 0\n0 0 0 0").unwrap_err();
    assert!(error.contains("`1638432768` is not a tile"), "{error}");
}

#[test]
fn a_typed_list_goes_on_to_its_last_bracket() {
    let first = "[1024 512 64 2 4 0 0 0 0 0 0 0 0 0\n";
    assert_eq!(read_typed(first, Numbers::FaceValues), Typed::Unfinished);
    assert_eq!(
        read_typed(&format!("{first}0 0]\n"), Numbers::FaceValues),
        Typed::Board("a961200000000000".parse().unwrap())
    );
}

#[test]
fn a_header_that_names_rows_and_columns_decides_their_order() {
    let by_columns = "8,2,0,0,4,0,0,0,2,0,0,0,0,0,0,0";
    for form in ["xCyR", "cCrR", "tile_col_C_row_R", "rRcC", "cell_yR_xC"] {
        let name = |cell: usize| {
            let name = form.replace('C', &(cell / 4).to_string());
            name.replace('R', &(cell % 4).to_string())
        };
        let names: Vec<String> = (0..16).map(name).collect();
        let text = format!("{}\n{by_columns}", names.join(","));
        let boards: Vec<_> = parse_board_list(&text, Numbers::FaceValues).collect();
        assert_eq!(
            boards,
            [(2, Ok("3210100000000000".parse().unwrap()))],
            "{form}"
        );
    }
}

#[test]
fn a_bad_board_names_its_fault() {
    for (text, expected) in [
        ("b20010z000000003", "cell [1,2]: `z` is not a rank"),
        (
            "2 4 0 0 3 0 0 0 0 0 0 0 0 0 0 8",
            "cell [1,0]: `3` is not a tile (a power of two from 2 to 131072); if these are ranks, add --ranks",
        ),
        ("2 4 0 0 0 0 0 0 0 0 0 0 0 0 0 262144", "cell [3,3]"),
        ("2 4 0 0 -2 0 0 0 0 0 0 0 0 0 0 8", "cell [1,0]"),
        ("2 4 0 0\n2 x 0 0\n0 0 0 0\n0 0 0 0", "cell [1,1]: `x`"),
        ("#N/A,4,0,0,2,0,0,0,0,0,0,0,0,0,0,8", "cell [0,0]: `#N/A`"),
        ("b2001", "only 4×4"),
        ("", "this is not a board"),
        ("junk", "this is not a board"),
        ("1024 2048 4096 8192", "found 4"),
        (
            "2 0 0 0\n2 0 0\n2 0 0 0 0\n2 0 0 0",
            "the second row has 3 cells",
        ),
        (
            "x = [[2,0,0,0],[2,0,0],[2,0,0,0,0],[2,0,0,0]]",
            "the second row has 3 cells",
        ),
        ("[[2,0,0],[0,0,0],[0,0,2]]", "only 4×4"),
        ("2 0 0 0 0 0 0 0\n2 0 0 0 0 0 0 0", "only 4×4"),
        ("2 - - -\n- - - -\n2 - - -\n2 - - -\n2 - - -", "5 rows"),
        (
            "2 0 0 0\n2 0 0 0\nthen\n2 0 0 0\n2 0 0 0",
            "`then` stands between",
        ),
        (",,,\n8,4,2,\n2,,,\n,,,\n,,,", "ambiguous"),
        (
            "| | | | |\n|---|---|---|---|\n|8|4|2|0|\n|2|0|0|0|\n|0|0|0|0|",
            "a header and 3 rows",
        ),
        (
            "| | | | |\n|---|---|---|---|\n|8|4|2||\n|2||||\n|||||\n|||x||",
            "cell [3,2]",
        ),
        (
            r#"{"grid":{"cells":[[2,0,0,0],[0,0,0,0],[0,0,0,0],[4,0,0,0]]"#,
            "bad JSON",
        ),
    ] {
        let error = read(text).expect_err(text);
        assert!(error.contains(expected), "{text}: {error}");
    }
}

#[test]
fn a_bitboard_needs_its_order() {
    for text in [
        "0x0000000000010123",
        "0x10123ULL",
        "board = 0x0000_0000_0001_0123;",
        "[0000000000010123]",
    ] {
        let error = read(text).unwrap_err();
        assert!(error.contains("--first-cell-high") && error.contains("--first-cell-low"));
        let with = |first| {
            read_board(text, Numbers::Bitboard(first))
                .unwrap()
                .to_string()
        };
        assert_eq!(with(FirstCell::Low), "3210100000000000");
        assert_eq!(with(FirstCell::High), "0000000000010123");
    }
    assert!(
        read("[3210100000000000]")
            .unwrap_err()
            .contains("ambiguous")
    );
}

#[test]
fn a_list_skips_its_header_and_nothing_else() {
    let row = "8,4,2,0,2,0,0,0,0,0,0,0,0,0,0,0";
    let names = |prefix: &str| {
        (0..16)
            .map(|cell| format!("{prefix}{cell}"))
            .collect::<Vec<_>>()
            .join(",")
    };
    let lines = |text: String| -> Vec<(usize, Option<String>)> {
        let boards = parse_board_list(&text, Numbers::FaceValues);
        boards
            .map(|(line, board)| (line, board.ok().map(|board| board.to_string())))
            .collect()
    };
    let backwards = |line: &str| line.rsplit(',').collect::<Vec<_>>().join(",");
    let good = |line| (line, Some("3210100000000000".to_string()));
    for text in [
        format!("{}\n{row}", names("c")),
        format!("{}\n{row}", names("")),
        format!(",{}\n0,{row}", names("")),
        format!("{},note\n{row},\"a, b\"", names("c")),
        format!("{}\n{}", backwards(&names("c")), backwards(row)),
        "sep=;\n８;4;2;;2;;;;;;;;;;;".into(),
        "seed,board,end\n7,3210100000000000,lost".into(),
        "Board\n3210100000000000".into(),
        "id,board\n7,3210100000000000".into(),
    ] {
        assert_eq!(lines(text.clone()), [good(2)], "{text}");
    }
    assert_eq!(lines(format!("junk\n{row}")), [(1, None), good(2)]);
    assert_eq!(
        lines(format!("{row}\n{}", names("c"))),
        [good(1), (2, None)]
    );
    let broken = row.replacen('8', "#N/A", 1);
    assert_eq!(
        lines(format!("{broken}\n# note\n,,,\n{row}")),
        [(1, None), good(4)]
    );
}

struct RandomBoards(Xoshiro256PlusPlus);

impl RandomBoards {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.next_u32() as usize % choices.len()]
    }

    /// Many of its rows are empty, since those are what a rule or a header is taken for.
    fn board(&mut self) -> Board {
        let mut board = Board::default();
        for row in board.0.chunks_mut(4) {
            let ranks: &[u8] = self.pick(&[&[0][..], &[0, 0, 1, 2, 3], &[1, 2, 3, 4, 10, 11, 17]]);
            row.fill_with(|| self.pick(ranks));
        }
        board
    }

    fn draw(&mut self, board: Board, numbers: Numbers) -> String {
        let (left, separator, right) = self.pick(&[
            ("", " ", ""),
            ("", ",", ""),
            ("", ",", ","),
            ("", "\t", ""),
            ("[", ", ", "],"),
            ("[", "][", "]"),
            ("|", "|", "|"),
            ("| ", " | ", " |"),
            ("║", "│", "║"),
        ]);
        let empty = match separator {
            " " | ", " => self.pick(&["0", ".", "-", "____"]),
            _ => self.pick(&["0", ".", "-", "____", "", "  "]),
        };
        let join = |cells: &[&str]| format!("{left}{}{right}", cells.join(separator));
        let has_bars = separator.contains(['|', '│']);
        let dashes = join(&[self.pick(&["-", "--", "---", ":-:"]); 4]);
        let rule = self.pick(&["+----+----+----+----+", "=========", "├──┼──┼──┼──┤"]);
        let padding = has_bars && self.pick(&[false, false, true]);
        let is_ruled = self.pick(&[false, true]);
        let is_markdown = has_bars && !is_ruled && !padding && self.pick(&[false, true]);
        let header = match self.pick(&[0, 0, 1, 2, 3]) {
            1 => Some(join(&["a", "b", "c", "d"])),
            2 => Some(join(&["0", "1", "2", "3"])),
            3 if has_bars && (is_markdown || is_ruled) && !padding => Some(join(&[" "; 4])),
            _ => None,
        };
        let captions = [
            "",
            "",
            "Move #57, score=1100",
            "Score: 2048",
            "1100",
            "Best 4 of 8",
        ];
        let spacing = if left.is_empty() && separator != " " {
            join(&[""; 4])
        } else {
            String::new()
        };

        let mut lines: Vec<String> = header.into_iter().collect();
        for row in board.0.chunks(4) {
            let cell = |&rank: &u8| match (rank, numbers) {
                (0, _) => empty.to_string(),
                (_, Numbers::Ranks) => rank.to_string(),
                _ => crate::game::face_value(rank).to_string(),
            };
            let cells: Vec<String> = row.iter().map(cell).collect();
            lines.extend(is_ruled.then(|| rule.to_string()));
            lines.extend(padding.then(|| join(&[" "; 4])));
            lines.push(join(&cells.iter().map(String::as_str).collect::<Vec<_>>()));
            lines.extend(padding.then(|| join(&[" "; 4])));
        }
        if is_markdown {
            lines.insert(1, dashes);
        }
        lines.insert(0, self.pick(&["", "", "", &spacing]).into());
        lines.insert(0, self.pick(&captions).into());
        lines.push(self.pick(&["", "", rule, &spacing]).into());
        lines.push(self.pick(&captions).into());
        lines.join("\n")
    }
}

#[test]
fn a_drawn_board_is_read_as_itself_or_refused() {
    let mut random = RandomBoards(Xoshiro256PlusPlus::seed_from_u64(1));
    let mut refused = 0;
    for _ in 0..2000 {
        let board = random.board();
        let numbers = random.pick(&[Numbers::FaceValues, Numbers::Ranks]);
        let text = random.draw(board, numbers);
        match read_board(&text, numbers) {
            Ok(read) => assert_eq!(read.to_string(), board.to_string(), "\n{text}"),
            Err(_) => refused += 1,
        }
    }
    assert!(refused < 300, "{refused} were refused");
}
