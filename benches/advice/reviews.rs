//! Whether reviews call sound moves blunders, and whether they find real ones.

use crate::common::Targets;
use crate::games::{FIRST_SEED, is_crowded, player, positions, shuffle, whole_game};
use crate::plain::{Plain, Tally};
use anyhow::Result;
use augur::advice::Adviser;
use augur::game::{Position, Step};
use augur::play::Record;
use augur::review::{Grade, Judge, Judged, Review};
use augur::{Board, Direction, Game, Host, PlayerBuilder};
use rayon::prelude::*;

/// With their numbers of games. The champion's games are shorter, and its rate needs more moves to judge.
const STRONG_PLAYERS: [(&str, u64); 3] = [("sage", 2), ("learner", 2), ("champion", 6)];
/// A blunder holds up if plain play-outs, with this standard error for each move, show a cost
/// whose interval is above 0.
const HOLDING_ERROR: f64 = 0.012;

const STYLES: [(&str, u32); 4] = [
    ("snake", 5),
    ("nneonneo", 5),
    ("champion", 5),
    ("learner", 3),
];
const PLANTED_GAMES: u64 = 50;
const LEAST_PLANTED_COST: f64 = 0.1;
const PLANTING_ERROR: f64 = 0.02;
/// The moves that are reviewed before a planted one, and after it.
const MOVES_BEFORE: usize = 150;
const MOVES_AFTER: u64 = 50;

fn review(adviser: &Adviser, game: &Record) -> Result<Review> {
    Ok(Judge::adviser(adviser.clone()).review(game, &mut Host::default())?)
}

pub fn blunders(adviser: &Adviser, targets: &mut Targets) -> Result<()> {
    let mut blunders = Vec::new();
    for (name, games) in STRONG_PLAYERS {
        let player = player(name, None)?;
        let seeds = (FIRST_SEED..FIRST_SEED + games).into_par_iter();
        let reviews = seeds.map(|seed| review(adviser, &whole_game(&player, seed)?));
        let reviews: Vec<Review> = reviews.collect::<Result<_>>()?;
        let moves: Vec<Judged> = reviews.into_iter().flat_map(|one| one.moves).collect();
        let graded = |grade| moves.iter().filter(move |one| one.grade() == grade);
        let [inaccuracies, mistakes, count] =
            [Grade::Inaccuracy, Grade::Mistake, Grade::Blunder].map(|grade| graded(grade).count());
        println!(
            "{name}: {} moves, {inaccuracies} inaccuracies, {mistakes} mistakes, {count} blunders",
            moves.len()
        );
        let rate = 5000.0 * count as f64 / moves.len() as f64;
        targets.at_most(&format!("blunders in 5,000 moves of {name}"), rate, 1.0);
        blunders.extend(graded(Grade::Blunder));
    }
    hold_up(&blunders, targets)
}

fn hold_up(blunders: &[Judged], targets: &mut Targets) -> Result<()> {
    let holds = |one: &Judged| {
        let mut plain = Plain::new()?;
        let better = plain.measure(one.position.board, one.opinion.best, HOLDING_ERROR)?;
        let played = plain.measure(one.position.board, one.played, HOLDING_ERROR)?;
        let cost = better.share() - played.share();
        println!(
            "  {} {}: cost {:.3}, in plain play-outs {cost:.3}",
            one.position.board,
            one.played,
            one.cost()
        );
        Ok(cost > 1.96 * (better.variance() + played.variance()).sqrt())
    };
    let verdicts: Vec<bool> = blunders.par_iter().map(holds).collect::<Result<_>>()?;
    let held = verdicts.iter().filter(|&&holds| holds).count();
    println!("{held} of {} blunders hold up", blunders.len());
    if !blunders.is_empty() {
        let share = 100.0 * held as f64 / blunders.len() as f64;
        targets.at_least("% of blunders that hold up", share, 90.0);
    }
    Ok(())
}

pub fn planted(adviser: &Adviser, targets: &mut Targets) -> Result<()> {
    let players = STYLES
        .iter()
        .map(|&(name, depth)| player(name, Some(depth)));
    let players: Vec<PlayerBuilder> = players.collect::<Result<_>>()?;
    let is_found = |number: u64| {
        let style = number as usize % STYLES.len();
        let planted = planted_game(&players[style], FIRST_SEED + 100 * number)?;
        let review = review(adviser, &planted.game)?;
        let mistakes = review.mistakes();
        let place = mistakes
            .iter()
            .position(|one| one.position == planted.position);
        let judged = &review.moves[MOVES_BEFORE];
        println!(
            "  {} {} {}: cost {:.3}, in the review {:.3}, in place {} of {}",
            STYLES[style].0,
            judged.position.board,
            judged.played,
            planted.cost,
            judged.cost(),
            place.map_or(0, |place| place + 1),
            mistakes.len()
        );
        Ok(place.is_some_and(|place| place < 3))
    };
    let verdicts: Vec<bool> = (0..PLANTED_GAMES)
        .into_par_iter()
        .map(is_found)
        .collect::<Result<_>>()?;
    let found = verdicts.iter().filter(|&&is_found| is_found).count();
    targets.at_least(
        "planted moves among the three costliest, of 50",
        found as f64,
        48.0,
    );
    Ok(())
}

struct Planted {
    /// A stretch of a game, in which its player plays on after the planted move.
    game: Record,
    /// Before that move.
    position: Position,
    cost: f64,
}

/// It tries the crowded boards of a game in random order, so no judge has a say in the choice.
fn planted_game(player: &PlayerBuilder, seed: u64) -> Result<Planted> {
    let whole = whole_game(player, seed)?;
    let positions = positions(&whole);
    let mut places: Vec<usize> = (MOVES_BEFORE..positions.len()).collect();
    places.retain(|&place| is_crowded(positions[place].board));
    shuffle(&mut places, seed);
    let mut plain = Plain::new()?;
    for place in places {
        let position = positions[place];
        let Step::Move(played, _) = whole.steps[place] else {
            continue;
        };
        let Some((planted, cost)) = costly_move(&mut plain, position.board, played)? else {
            continue;
        };
        let mut steps = whole.steps[place - MOVES_BEFORE..place].to_vec();
        let mut game = Game::from_board(position.board, seed + 1);
        let mut player = player.clone().build()?;
        let mut next = Some(planted);
        while game.moves() <= MOVES_AFTER
            && let Some(direction) = next
        {
            steps.extend(game.step(direction));
            next = player.choose(game.board())?.best();
        }
        return Ok(Planted {
            game: Record::new(positions[place - MOVES_BEFORE], steps, None)?,
            position,
            cost,
        });
    }
    planted_game(player, seed + 2)
}

/// A move that costs enough against the one that was played, with that cost.
fn costly_move(
    plain: &mut Plain,
    board: Board,
    played: Direction,
) -> Result<Option<(Direction, f64)>> {
    for other in board.legal_moves().filter(|&other| other != played) {
        // A few play-outs rule out most moves, and they have no part in the cost.
        let [mut few, mut few_played] = [Tally::default(); 2];
        plain.add(board, other, 8, &mut few)?;
        if few.lasted == few.games {
            continue;
        }
        plain.add(board, other, 24, &mut few)?;
        plain.add(board, played, 32, &mut few_played)?;
        if few_played.share() - few.share() < LEAST_PLANTED_COST {
            continue;
        }
        let kept = plain.measure(board, played, PLANTING_ERROR)?;
        let cost = kept.share() - plain.measure(board, other, PLANTING_ERROR)?.share();
        if cost >= LEAST_PLANTED_COST {
            return Ok(Some((other, cost)));
        }
    }
    Ok(None)
}
