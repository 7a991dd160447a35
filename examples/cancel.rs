//! Plays two games at once, and cancels one of them: `cargo run --release --example cancel`.

use augur::{Cancel, Error, ErrorKind, Game, Player, PlayerBuilder, Strategy};
use std::{thread, time::Duration};

fn main() -> Result<(), Error> {
    let strategy = Strategy::shipped("snake")?;
    let token = Cancel::new();
    let deep = Player::builder(&strategy).depth(11).cancel(&token);
    let shallow = Player::builder(&strategy).depth(3);

    let games = [("deep", deep), ("shallow", shallow)]
        .map(|(name, player)| thread::spawn(move || play(name, player)));
    thread::sleep(Duration::from_millis(100));
    token.cancel();
    for game in games {
        game.join().expect("a game does not panic")?;
    }
    Ok(())
}

fn play(name: &str, player: PlayerBuilder) -> Result<(), Error> {
    let mut game = Game::new(1);
    let end = match player.build()?.play(&mut game) {
        Ok(()) => "lost",
        Err(error) if error.kind() == ErrorKind::Cancelled => "cancelled",
        Err(error) => return Err(error),
    };
    println!("{name}: {end} after {} moves", game.moves());
    Ok(())
}
