import pickle
from xml.etree import ElementTree

import numpy as np
import pytest
from conftest import CORNER, LOST, random_boards, slide

import augur2048
from augur2048 import Board, Boards


def test_moves_equal_the_plain_rules():
    boards = np.concatenate([random_boards(1500), [LOST, 0 * LOST]])
    after, points = augur2048.afterstates(boards)
    legal = augur2048.legal_moves(boards)
    for index, move in np.ndindex(len(boards), 4):
        expected, scored = slide(boards[index], move)
        assert (after[index, move] == expected).all()
        assert points[index, move] == scored
        assert legal[index, move] == (expected != boards[index]).any()


def test_moves_are_up_right_down_left():
    after = augur2048.afterstates(CORNER).boards
    assert after[augur2048.RIGHT, 0, 3] == after[augur2048.DOWN, 3, 0] == 1
    assert augur2048.legal_moves(CORNER).tolist() == [False, True, True, False]


def test_symmetries_turn_boards_moves_and_values_alike():
    board = np.arange(16).reshape(4, 4)
    expected = [
        np.rot90(side, turns) for side in (board, board.T) for turns in range(4)
    ]
    assert set(map(Board, augur2048.symmetries(board))) == set(map(Board, expected))

    boards = random_boards(200)
    moves = np.arange(200) % 4
    images = augur2048.symmetries(boards)
    assert (images[:, 0] == boards).all()
    after = augur2048.afterstates(boards).boards[np.arange(200), moves]
    legal = augur2048.symmetric_values(augur2048.legal_moves(boards))
    for number in range(8):
        turned = augur2048.symmetric_moves(moves)[:, number]
        slid = augur2048.afterstates(images[:, number]).boards[np.arange(200), turned]
        assert (slid == augur2048.symmetries(after)[:, number]).all()
        assert (legal[:, number] == augur2048.legal_moves(images[:, number])).all()
    assert augur2048.symmetric_moves(-1).tolist() == [-1] * 8


@pytest.mark.parametrize(
    "convert",
    [
        np.ndarray.tolist,
        np.asfortranarray,
        lambda boards: boards.astype(np.int8),
        lambda boards: boards.astype(np.uint64),
        lambda boards: boards.astype(">i4"),
        lambda boards: boards.astype(object),
        lambda boards: boards.repeat(2, axis=2)[:, :, ::2],
        lambda boards: boards[::-1].copy()[::-1],
        lambda boards: np.broadcast_to(boards, boards.shape),
        lambda boards: [Board(board) for board in boards],
        Boards,
    ],
)
def test_any_integer_array_or_list_is_taken(convert):
    boards = random_boards(20)
    after = augur2048.afterstates(convert(boards)).boards
    assert (after == augur2048.afterstates(boards).boards).all()


@pytest.mark.parametrize(
    ("boards", "each"), [([], (0,)), (np.zeros((0, 4, 4), int), (0,)), (CORNER, ())]
)
def test_an_empty_batch_and_one_board_keep_their_shapes(boards, each):
    assert augur2048.legal_moves(boards).shape == (*each, 4)
    assert augur2048.afterstates(boards).boards.shape == (*each, 4, 4, 4)
    assert augur2048.symmetries(boards).shape == (*each, 8, 4, 4)
    assert augur2048.to_tiles(boards).shape == (*each, 4, 4)
    assert augur2048.Player("snake", depth=1).values(boards).shape == (*each, 4)


@pytest.mark.parametrize(
    ("boards", "error", "cause"),
    [
        (np.zeros((3, 16), int), ValueError, r"shape \(N, 4, 4\).*\(3, 16\)"),
        (np.zeros((2, 16, 4, 4), int), ValueError, "shape"),
        (7, ValueError, "shape"),
        ([[1, 2], [3]], ValueError, "regular shape"),
        (2048 * CORNER.astype(int), ValueError, r"\[0, 0\] is 2048.*from_tiles"),
        # As a byte, 256 would be an empty cell.
        ([256 * CORNER.astype(int)], ValueError, r"\[0, 0, 0\] is 256"),
        (-CORNER.astype(int), ValueError, "is -1, but a cell holds a rank"),
        ([[2**70] * 4] * 4, TypeError, "at most 64 bits"),
        (CORNER / 1, TypeError, "not float64"),
        (CORNER > 0, TypeError, "not bool"),
        ("1000000000000000", TypeError, "not text"),
        (None, TypeError, "not None"),
    ],
)
def test_bad_boards_are_refused_with_the_cause(boards, error, cause):
    with pytest.raises(error, match=cause):
        augur2048.legal_moves(boards)


def test_tiles_and_ranks_convert_both_ways():
    boards = random_boards(100)
    tiles = augur2048.to_tiles(boards)
    assert (tiles == np.where(boards, 2 ** boards.astype(int), 0)).all()
    assert (augur2048.from_tiles(tiles) == boards).all()
    for number in [1, 3, -2, 2**18]:
        with pytest.raises(ValueError, match=f"is {number}, but"):
            augur2048.from_tiles(number * CORNER.astype(int))


def test_a_board_reads_prints_and_draws():
    board = Board("2 0 0 0 / 0 0 0 0 / 0 0 0 0 / 0 0 4 131072")
    assert board.digits == "100000000000002h"
    assert board == Board(board.digits) == pickle.loads(pickle.dumps(board))
    assert str(board).split()[-2:] == ["4", "131072"]
    drawing = ElementTree.fromstring(board._repr_svg_())
    assert list(drawing.itertext()) == ["2", "4", "131072"]
    with pytest.raises(ValueError, match="`3` is not a tile.*give them as an array"):
        Board("3 0 0 0 / 0 0 0 0 / 0 0 0 0 / 0 0 0 0")

    gallery = Boards(random_boards(30))._repr_html_()
    assert gallery.count("<svg") == 24
    assert "and 6 more" in gallery


def test_each_tile_has_a_picture_of_its_own():
    pictures = {Board(rank * CORNER).image().tobytes() for rank in range(18)}
    assert len(pictures) == 18
