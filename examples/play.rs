//! Plays one game with a shipped strategy: `cargo run --release --example play`.

use augur::{Error, Game, Player, Strategy};

fn main() -> Result<(), Error> {
    let strategy = Strategy::shipped("champion")?;
    let mut player = Player::builder(&strategy).depth(3).build()?;
    let mut game = Game::new(1);
    player.play(&mut game)?;
    println!("{:#}", game.board());
    println!("{} points in {} moves", game.score(), game.moves());
    Ok(())
}
