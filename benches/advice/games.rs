//! Games that neither the network nor the adviser's constants were fitted to.

use anyhow::Result;
use augur::game::Position;
use augur::play::{GameSettings, Record, play_game};
use augur::{Board, Player, PlayerBuilder, Strategy};
use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

pub const FIRST_SEED: u64 = 950_001;

/// A shipped strategy, at this depth or as its file says.
pub fn player(name: &str, depth: Option<u32>) -> Result<PlayerBuilder> {
    let mut builder = Player::builder(&Strategy::shipped(name)?);
    if let Some(depth) = depth {
        builder = builder.depth(depth);
    }
    Ok(builder.prepare(&mut ())?)
}

pub fn whole_game(player: &PlayerBuilder, seed: u64) -> Result<Record> {
    let mut player = player.clone().build()?;
    let settings = GameSettings::default();
    Ok(play_game(&mut player, seed, settings, |_| true)?)
}

/// The position before each move.
pub fn positions(game: &Record) -> Vec<Position> {
    game.positions().take(game.steps.len()).collect()
}

pub fn is_crowded(board: Board) -> bool {
    board.empty_cells().count() <= 3
}

pub fn shuffle<T>(items: &mut [T], seed: u64) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    items.sort_by_cached_key(|_| random.next_u64());
}
