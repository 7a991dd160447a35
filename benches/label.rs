//! The library's side of `benches/python.py`: the seconds that `choose_all` takes for a file of
//! boards, 16 bytes each. `cargo bench --bench label -- STRATEGY DEPTH FILE`.

use anyhow::{Result, bail};
use augur::{Board, Host, Player, Strategy};
use std::time::Instant;

fn main() -> Result<()> {
    let arguments = std::env::args().skip(1).filter(|word| word != "--bench");
    let arguments: Vec<String> = arguments.collect();
    let [name, depth, file] = &arguments[..] else {
        bail!("give a strategy, a depth and a file, as benches/python.py does");
    };
    let bytes = std::fs::read(file)?;
    let boards = bytes.as_chunks().0.iter().copied().map(Board::from_ranks);
    let boards: Vec<Board> = boards.collect::<Result<_, _>>()?;
    let player = Player::builder(&Strategy::shipped(name)?).depth(depth.parse()?);
    let mut host = Host {
        threads: std::thread::available_parallelism()?.into(),
        ..Host::default()
    };
    // This compiles the strategy, and brings its tables into memory.
    player.choose_all(&boards[..boards.len() / 10], &mut host)?;

    let started = Instant::now();
    let decisions = player.choose_all(&boards, &mut host)?;
    let seconds = started.elapsed().as_secs_f64();
    let moves = decisions.iter().filter_map(|decision| decision.best());
    println!("{seconds} {}", moves.map(|best| best as u64).sum::<u64>());
    Ok(())
}
