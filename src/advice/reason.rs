//! Why a move is advised, in words for a player. Each statement is a figure of the advice, or a
//! fact that can be seen on the board.

use super::all_moves::Measured;
use super::{HORIZON, RISK_TILES, TableAdvice};
use crate::game::{Board, face_value};
use crate::text::counted;

/// For a board with no legal move.
pub fn without_a_move(board: Board) -> &'static str {
    if board == Board::default() {
        "The board has no tiles, so there is nothing to move."
    } else {
        "No move is possible, so the game is over."
    }
}

/// Below this chance a game is as good as lost.
const HOPELESS: f64 = 0.001;
/// From this chance on a move is safe.
const SAFE: f64 = 0.99;
/// A move is called safer than another only if it surely is by this much.
const CLEAR: f64 = 0.002;
/// Where a tile below this rank lies is not worth a word.
const LARGE_RANK: u8 = 5;
const CORNERS: [usize; 4] = [0, 3, 12, 15];

/// A chance with no more digits than an estimate has: "61%", "99.4%", "over 99.9%".
pub fn chance_text(chance: f64) -> String {
    match 100.0 * chance {
        ..=0.0 => "0%".into(),
        ..0.1 => "under 0.1%".into(),
        100.0.. => "100%".into(),
        99.9.. => "over 99.9%".into(),
        percent @ 1.0..99.0 => format!("{percent:.0}%"),
        percent => format!("{percent:.1}%"),
    }
}

/// A move of the standard image, as a reason speaks of it.
struct Move {
    /// On the asked board.
    name: &'static str,
    after: Board,
    chance: f64,
    /// What it surely costs.
    least_cost: f64,
    value: f64,
    risk: f64,
}

/// `table` is the one that chose the move, if any did.
pub fn of(measured: &Measured, table: Option<&TableAdvice>) -> String {
    let outlook = measured.outlook;
    let board = outlook.board;
    let moves = board.moves().map(|(direction, after)| Move {
        name: outlook.turn_back(direction).name(),
        after,
        chance: measured.chance(direction).estimate,
        least_cost: measured.cost_interval(direction)[0],
        value: outlook.value(direction),
        risk: 1.0 - outlook.bound(direction),
    });
    let advised = outlook.turn_back(measured.best);
    let (best, others): (Vec<Move>, Vec<Move>) = moves.partition(|one| one.name == advised.name());
    let best = &best[0];
    let name = capitalised(best.name);
    let lasting = format!(
        "the chance of lasting {HORIZON} more moves is {}",
        chance_text(best.chance)
    );
    let is_close = |one: &Move| one.least_cost < CLEAR && one.chance > 0.0;
    let next_best = others.iter().max_by(|one, other| {
        let by_closeness = is_close(one).cmp(&is_close(other));
        let by_chance = one.chance.total_cmp(&other.chance);
        by_closeness
            .then(by_chance)
            .then(one.value.total_cmp(&other.value))
    });
    let Some(other) = next_best else {
        return format!("{name} is the only possible move. After it, {lasting}.");
    };
    if let Some(table) = table {
        let chance = chance_text(table.chances[advised as usize].unwrap_or(0.0));
        let goal = &table.goal;
        return format!("{name} has the best chance, {chance}, of {goal}. After it, {lasting}.");
    }
    if best.chance < HOPELESS {
        return format!(
            "No move is likely to save the game: even after {}, {lasting}.",
            best.name
        );
    }

    let rival = other.name;
    let against = if chance_text(other.chance) == chance_text(best.chance) {
        format!("{lasting} after either")
    } else {
        format!(
            "{lasting}, against {} after {rival}",
            chance_text(other.chance)
        )
    };
    let leads_later = others
        .iter()
        .filter(|one| is_close(one))
        .all(|one| one.value <= best.value);
    let verdict = if !is_close(other) {
        format!("{name} is the safest move: {against}.")
    } else if best.after.images().contains(&other.after) {
        return format!("{name} and {rival} are equally good: {lasting} after either.");
    } else if !leads_later {
        format!("{name} is just ahead of {rival}: {against}.")
    } else if others.iter().all(|one| one.chance >= SAFE) {
        format!("Every move is safe for now, and {advised} looks best in the long run: {lasting}.")
    } else {
        format!(
            "{name} and {rival} are close, and {advised} looks better in the long run: {against}."
        )
    };
    match difference(board, best, other) {
        Some(difference) => format!("{verdict} {difference}"),
        None => verdict,
    }
}

/// The plainest thing that speaks for the best move and against the other.
fn difference(board: Board, best: &Move, other: &Move) -> Option<String> {
    let (name, other_name) = (capitalised(best.name), other.name);
    let added_risk = other.risk - best.risk;
    if added_risk >= 0.01 && added_risk >= (best.chance - other.chance) / 2.0 {
        return Some(format!(
            "Even with perfect play, {other_name} loses within {RISK_TILES} moves {} of the time, and {} {}.",
            chance_text(other.risk),
            best.name,
            chance_text(best.risk),
        ));
    }
    if let Some(cell) = shifted_only_by(board, other.after, best.after) {
        let rank = board.0[cell];
        let place = if CORNERS.contains(&cell) {
            "its corner"
        } else {
            "place"
        };
        return Some(format!(
            "{name} keeps the {} in {place}, and {other_name} does not.",
            face_value(rank)
        ));
    }
    let built = largest_built(board, best.after);
    if let Some(rank) = built
        && built > largest_built(board, other.after)
    {
        return Some(format!(
            "{name} merges two {}s, and {other_name} does not.",
            face_value(rank - 1)
        ));
    }
    let [room, other_room] = [best, other].map(|one| one.after.empty_cells().count());
    (room > other_room).then(|| {
        let cells = counted(room, "empty cell");
        format!("{name} leaves {cells}, and {other_name} only {other_room}.")
    })
}

/// The cell of the largest tile that just one of two moves shifts, if it is the first move that does.
/// Tiles that have a twin are left out, since they may have merged.
fn shifted_only_by(board: Board, one: Board, other: Board) -> Option<usize> {
    let is_large = |&cell: &usize| board.0[cell] >= LARGE_RANK && count(board, board.0[cell]) == 1;
    let stays = |after: Board, cell: usize| after.0[cell] == board.0[cell];
    let differs = |&cell: &usize| stays(one, cell) != stays(other, cell);
    let cells = (0..16).filter(is_large).filter(differs);
    let cell = cells.max_by_key(|&cell| board.0[cell])?;
    stays(other, cell).then_some(cell)
}

/// The highest rank of which a move leaves more tiles than there were.
fn largest_built(board: Board, after: Board) -> Option<u8> {
    let is_built = |&rank: &u8| count(after, rank) > count(board, rank);
    (2..=after.max_rank()).rfind(is_built)
}

fn count(board: Board, rank: u8) -> usize {
    board.0.iter().filter(|&&own| own == rank).count()
}

fn capitalised(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Direction::{self, Down, Left, Right, Up};
    use crate::testing::board;

    fn said(text: &str, best: Direction, other: Direction) -> Option<String> {
        let [best, other] = [best, other].map(|direction| Move {
            name: direction.name(),
            after: board(text).slide(direction).unwrap().0,
            chance: 0.9,
            least_cost: 0.0,
            value: 0.9,
            risk: 0.0,
        });
        difference(board(text), &best, &other)
    }

    #[test]
    fn a_difference_is_a_fact_on_the_board_that_speaks_for_the_best_move() {
        for (text, best, other, expected) in [
            (
                "b100200000100000",
                Left,
                Down,
                "Left keeps the 2048 in its corner, and down does not.",
            ),
            (
                "1244031000000000",
                Left,
                Down,
                "Left merges two 16s, and down does not.",
            ),
            (
                "2211200000000000",
                Left,
                Up,
                "Left leaves 13 empty cells, and up only 12.",
            ),
        ] {
            assert_eq!(said(text, best, other).unwrap(), expected);
            assert_eq!(said(text, other, best), None);
        }
        assert_eq!(said("0120000000000000", Left, Right), None);
    }

    #[test]
    fn a_chance_is_never_rounded_to_a_certainty() {
        let texts = [0.0, 1e-9, 0.0042, 0.614, 0.9899, 0.994, 0.99999, 1.0].map(chance_text);
        let expected = [
            "0%",
            "under 0.1%",
            "0.4%",
            "61%",
            "99%",
            "99.4%",
            "over 99.9%",
            "100%",
        ];
        assert_eq!(texts, expected);
    }
}
