use super::outlook::Outlook;
use super::playout::{BATCH, Policy, Turns};
use super::*;
use crate::error::ErrorKind;
use crate::game::Direction::{Down, Left, Right, Up};
use crate::game::{FOUR_CHANCE, risks};
use crate::load::Strategy;
use crate::play::{Game, GameSettings, Player, SearchOptions};
use crate::statistics::estimate;
use crate::tables::{Cache, OpenTables, SolveOptions};
use crate::testing::{board, strategy};
use crate::work::Host;
use serde_json::Value;
use tempfile::TempDir;

/// Boards on which a strategy's taste, or the network alone, goes wrong.
const TRAPPED: &str = "ea62f951d832b711";
const FULL_CHAIN: &str = "11206543a987edcb";
const OVERRATED: &str = "74203153a8722521";

fn adviser() -> Adviser {
    Adviser::new().unwrap().without_tables().effort(0.1)
}

fn advise(adviser: &Adviser, text: &str) -> Advice {
    adviser.advise(board(text), &mut Host::default()).unwrap()
}

fn chance(advice: &Advice, direction: Direction) -> f64 {
    advice.chances[direction as usize].unwrap().estimate
}

fn untimed(advice: &Advice) -> Value {
    let mut fields = json!(advice);
    fields["micros"] = Value::Null;
    fields
}

fn learner() -> Strategy {
    Strategy::shipped("learner").unwrap()
}

const PLAIN_GAMES: u64 = 400;

/// The share of plain games at depth 3 that last.
fn plain_chance(strategy: &Strategy, board: Board, first: Direction, four_chance: f64) -> f64 {
    let options = SearchOptions {
        depth: Some(3),
        four_chance: Some(four_chance),
        ..SearchOptions::default()
    };
    let mut player = Player::builder(strategy).options(options).build().unwrap();
    let settings = GameSettings {
        board: Some(board),
        four_chance,
        ..GameSettings::default()
    };
    let lasts = |&seed: &u64| {
        let mut game = Game::with_settings(seed, settings);
        game.play(first).unwrap();
        (1..HORIZON).all(|_| {
            let best = player.choose(game.board()).unwrap().best();
            best.is_some_and(|direction| game.step(direction).is_some())
        })
    };
    (0..PLAIN_GAMES).filter(lasts).count() as f64 / PLAIN_GAMES as f64
}

/// Whether a chance with this standard error is within three and a half of the plain games' share.
fn agrees(found: f64, error: f64, plain: f64) -> bool {
    let plain_variance = (plain * (1.0 - plain)).max(0.01) / PLAIN_GAMES as f64;
    (found - plain).abs() < 3.5 * (error * error + plain_variance).sqrt()
}

/// The advised move's chance, after checking that each move's is that of plain games.
fn checked_chance(text: &str, four_chance: f64, effort: f64) -> f64 {
    let advice = advise(&adviser().effort(effort).four_chance(four_chance), text);
    for direction in advice.board.legal_moves() {
        let found = advice.chances[direction as usize].unwrap();
        let error = (found.ci95[1] - found.ci95[0]) / 4.0;
        let plain = plain_chance(&learner(), advice.board, direction, four_chance);
        assert!(
            error < 0.05 && agrees(found.estimate, error, plain),
            "{text} {direction}: {found:?}, not {plain}"
        );
    }
    chance(&advice, advice.best.unwrap())
}

#[test]
fn a_far_riskier_move_is_not_advised() {
    let advice = advise(&adviser(), TRAPPED);
    assert_eq!(advice.best, Some(Right));
    assert!(chance(&advice, Right) > 0.6 && chance(&advice, Left) < 0.09);
    assert!(advice.reason.starts_with("Right is the safest move: "));
    let exact = "left loses within 6 moves 91% of the time, and right 28%.";
    assert!(advice.reason.ends_with(exact), "{}", advice.reason);
}

#[test]
fn a_move_that_survives_is_no_mistake_whatever_it_does_to_the_formation() {
    let least_cost = |played: Direction| {
        let assessment = adviser().assess(board(FULL_CHAIN), Some(played), &Host::default());
        assessment.unwrap().costs_ci95[played as usize].unwrap()[0]
    };
    assert_eq!([least_cost(Up), least_cost(Right)], [0.0; 2]);
    assert!(least_cost(Left) > 0.4);
    assert!(chance(&advise(&adviser(), FULL_CHAIN), Up) > 0.99);
}

#[test]
fn chances_are_those_of_plain_games_with_the_same_chance_of_a_four() {
    let [usual, other] = [FOUR_CHANCE, 0.9].map(|chance| checked_chance(OVERRATED, chance, 1.0));
    assert!((usual - other).abs() > 0.1, "{usual} and {other}");
}

#[test]
fn chances_are_those_of_plain_games_where_large_tiles_lie_scattered() {
    for text in ["b00b0a9009a0c01c", "5068041a30b597a0"] {
        checked_chance(text, FOUR_CHANCE, 4.0);
    }
}

#[test]
fn play_outs_are_right_on_average_however_wrong_the_values() {
    // One sees little danger anywhere, so most of its games end early. The other sees far too much.
    for formula in ["1 - 0.05 / (1 + count)", "0.8 - 0.7 / (1 + count)"] {
        let guide = Strategy::from_text(&format!(
            "SEARCH {{ max_depth: 3 loss: 0 }} COMPONENT empty_cells {{ formula: {formula} }}"
        ))
        .unwrap();
        let start = board("ba98765432101100");
        let policy = Policy::new(&Player::builder(&guide), FOUR_CHANCE).unwrap();
        let known = &Turns::default();
        let play = |batch: u64| {
            policy
                .play(start, Right, batch * BATCH as u64, known)
                .unwrap()
        };
        let results: Vec<f64> = (0..200).flat_map(|batch| play(batch).results).collect();
        let found = estimate(&results);
        let error = found.deviation / (results.len() as f64).sqrt();
        let plain = plain_chance(&guide, start, Right, FOUR_CHANCE);
        assert!((0.2..0.8).contains(&plain), "{plain}");
        assert!(agrees(found.mean, error, plain), "{found:?}, not {plain}");
    }
}

#[test]
fn known_positions_save_work_and_change_no_result() {
    let policy = Policy::new(&Player::builder(&learner()), FOUR_CHANCE).unwrap();
    let play = |seed, known: &Turns| policy.play(board(TRAPPED), Right, seed, known).unwrap();
    let known = play(100, &Turns::default()).turns;
    let [alone, helped] = [&Turns::default(), &known].map(|known| play(0, known));
    assert_eq!(helped.results, alone.results);
    assert!(helped.work < alone.work);
}

#[test]
fn chances_lie_in_their_intervals_and_under_the_exact_risks_and_the_best() {
    for text in [
        TRAPPED,
        FULL_CHAIN,
        OVERRATED,
        "8764654354310131",
        "19b1576385414321",
        "gfed9abc87651230",
    ] {
        let advice = advise(&adviser(), text);
        let risks = risks(board(text), 8, FOUR_CHANCE).unwrap();
        for (found, risk) in advice.chances.into_iter().zip(risks) {
            assert_eq!(found.is_some(), risk.is_some());
            let Some((Chance { estimate, ci95 }, risk)) = found.zip(risk) else {
                continue;
            };
            assert!(
                [0.0, ci95[0], estimate, ci95[1], 1.0 - risk + 1e-12].is_sorted(),
                "{text}"
            );
            assert!(estimate <= chance(&advice, advice.best.unwrap()), "{text}");
        }
    }
}

#[test]
fn two_of_the_largest_tiles_merge() {
    // Only the merge makes room. A bitboard could not hold its result.
    for text in ["ff12213412432134", "gg12213412432134"] {
        let advice = advise(&adviser(), text);
        assert_eq!(
            advice.chances.map(|chance| chance.is_some()),
            [false, true, false, true]
        );
        assert!(chance(&advice, advice.best.unwrap()) > 0.2, "{advice:?}");
    }
}

#[test]
fn neither_the_corner_nor_the_threads_nor_a_batch_change_the_advice() {
    let expected = advise(&adviser(), OVERRATED);
    let host = &mut Host {
        threads: 3,
        ..Host::default()
    };
    let shared = adviser().advise(expected.board, host).unwrap();
    assert_eq!(untimed(&shared), untimed(&expected));

    let batch = adviser()
        .advise_all(&expected.board.images(), host)
        .unwrap();
    assert_eq!(untimed(&batch[0]), untimed(&expected));
    for (image, advice) in batch.iter().enumerate() {
        let turned = |direction: Direction| direction.images()[image];
        assert_eq!(advice.best, expected.best.map(turned));
        let chances = Direction::ALL.map(|direction| advice.chances[turned(direction) as usize]);
        assert_eq!(chances, expected.chances);
        let reason = advice.reason.to_lowercase();
        assert!(reason.starts_with(advice.best.unwrap().name()), "{reason}");
    }
}

#[test]
fn on_a_safe_board_the_deeper_search_chooses() {
    let search = Player::builder(&learner()).nodes(super::adviser::HINT_NODES);
    let mut player = search.build().unwrap();
    for text in ["a730652010000000", "9654321000100000", "0001002300450678"] {
        let advice = advise(&adviser(), text);
        assert_eq!(advice.best, player.choose(board(text)).unwrap().best());
        assert!(
            advice.reason.starts_with("Every move is safe for now"),
            "{}",
            advice.reason
        );
    }
}

#[test]
fn a_board_that_leaves_no_choice_is_called_so() {
    for (text, start) in [
        ("1212212112122121", "No move is possible"),
        ("1212212112120000", "Down is the only possible move."),
        ("0345678934567898", "No move is likely to save the game"),
    ] {
        let reason = advise(&adviser(), text).reason;
        assert!(reason.starts_with(start), "{reason}");
    }
    let reason = advise(&adviser(), "1000000000000000").reason;
    assert!(reason.contains(" are equally good: "), "{reason}");
}

#[test]
fn bad_settings_and_a_cancel_are_errors() {
    let kind = |adviser: Adviser, host: &mut Host| {
        adviser.advise(board(TRAPPED), host).unwrap_err().kind()
    };
    let host = &mut Host::default();
    for bad in [
        adviser().four_chance(1.5),
        adviser().risk_tiles(0),
        adviser().effort(f64::NAN),
    ] {
        assert_eq!(kind(bad, host), ErrorKind::InvalidSetting);
    }
    host.cancel.cancel();
    assert_eq!(kind(adviser(), host), ErrorKind::Cancelled);
    let formulas = Adviser::with_strategy(&Strategy::shipped("snake").unwrap());
    assert_eq!(formulas.unwrap_err().kind(), ErrorKind::InvalidStrategy);
}

#[test]
fn missing_tables_are_not_solved() {
    let folder = TempDir::new().unwrap();
    let looking = Adviser::new().unwrap().effort(0.1).cache(folder.path());
    assert_eq!(
        untimed(&advise(&looking, FULL_CHAIN)),
        untimed(&advise(&adviser(), FULL_CHAIN))
    );
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_solved_table_names_the_favourite_unless_its_goal_is_a_long_shot() {
    let folder = TempDir::new().unwrap();
    let mut player = Player::new(&learner()).unwrap();
    let policy = Policy::new(&Player::builder(&learner()), FOUR_CHANCE).unwrap();
    let mut favourite = |goal: &str| {
        let tables = strategy(&format!(
            "SEARCH {{ max_depth: 1 }} COMPONENT empty_cells {{ formula: count }}
             TABLE small {{ goal: {goal}
             cells: [[wall,wall,wall,wall], [wall,wall,wall,wall], [wall,wall,3,3], [3,3,3,3]] }}"
        ))
        .tables;
        let cache = Cache::locate(Some(folder.path())).unwrap();
        assert!(OpenTables::cached(&tables, FOUR_CHANCE, &cache).is_empty());
        let options = SolveOptions {
            cache: Some(folder.path().into()),
            ..SolveOptions::default()
        };
        OpenTables::open(&tables, FOUR_CHANCE, &options, &mut |_| ()).unwrap();
        let tables = OpenTables::cached(&tables, FOUR_CHANCE, &cache);
        let position = board("9876456776000120");
        assert!(tables.probe(position).unwrap().is_some());
        let outlook = Outlook::of(position, &mut player, &policy, &tables);
        let outlook = outlook.unwrap().unwrap();
        outlook.table.map(|_| outlook.turn_back(outlook.favourite))
    };
    assert_eq!(favourite("cell(2, 2) == 2"), Some(Up));
    assert_eq!(favourite("cell(3, 0) == 1 and cell(3, 1) == 2"), Some(Left));
    assert_eq!(favourite("cell(2, 2) == 3 and cell(3, 3) == 3"), None);
}

#[test]
fn an_illegal_move_cannot_be_judged() {
    let judged = adviser().assess(board(TRAPPED), Some(Down), &Host::default());
    assert_eq!(judged.unwrap_err().kind(), ErrorKind::IllegalMove);
}
