//! Who is to play, as the command line names them: a strategy, or `cmd:COMMAND`.

use super::bot::{Bot, Program};
use super::flags::{SearchFlags, number_in};
use anyhow::Result;
use augur::lab::Entrant;
use std::path::{Path, PathBuf};
use std::time::Duration;

const BOT_PREFIX: &str = "cmd:";

#[derive(clap::Args)]
#[command(next_help_heading = "Games")]
pub struct BotFlags {
    /// How long a `cmd:` bot may take over one move, its start-up included
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    bot_timeout: Duration,
}

fn seconds(text: &str) -> Result<Duration, String> {
    let expected = "seconds, above 0 and at most a day";
    number_in(text.trim_end_matches('s'), 0.001..=86_400.0, expected).map(Duration::from_secs_f64)
}

/// `argument` is a FILE, a FILE with search flags of its own after it, or `cmd:COMMAND`. A file with
/// that very name comes first.
pub fn open(argument: &Path, search: &SearchFlags, bot: &BotFlags) -> Result<Entrant> {
    let name = argument.display().to_string();
    if !argument.exists() {
        if let Some(command) = name.strip_prefix(BOT_PREFIX) {
            let program = Program::new(command, bot.bot_timeout)?;
            // Any word of its command may be a file.
            let inputs = program.words().iter().map(PathBuf::from).collect();
            let mut entrant = Entrant::external(&name, move |cancel| {
                let bot = Bot::start(&program, cancel.clone()).map_err(augur::Error::external)?;
                Ok(Box::new(bot))
            });
            entrant.inputs = inputs;
            return Ok(entrant.stored_with(search.options(), &search.parameters.set));
        }
        if let Some((file, flags)) = name.find(" --").map(|at| name.split_at(at)) {
            let player = search.with_own(flags)?.player(Path::new(file.trim_end()))?;
            let mut entrant = Entrant::from(player);
            entrant.name = name;
            return Ok(entrant);
        }
    }
    Ok(search.player(argument)?.into())
}
