//! The library as a WebAssembly module, for `compare.mjs`. Each call reads its input from one buffer,
//! and leaves its answer there.

use augur::files::MemoryFiles;
use augur::lab::{self, BenchFiles, Games};
use augur::play::{GameSettings, play_game};
use augur::source::Sources;
use augur::{Error, Host, Player, Strategy, check, ide, review::Judge};
use serde_json::{Value, json};
use std::cell::RefCell;
use std::sync::Arc;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = RefCell::default();
    static FILES: RefCell<MemoryFiles> = RefCell::default();
}

/// Gives the buffer this length, and says where it is.
#[unsafe(no_mangle)]
extern "C" fn buffer(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// The buffer has a file's path, and then its contents.
#[unsafe(no_mangle)]
extern "C" fn add_file(path_length: usize) {
    let bytes = BUFFER.take();
    let (path, contents) = bytes.split_at(path_length);
    FILES.with_borrow_mut(|files| files.insert(&*String::from_utf8_lossy(path), contents));
}

/// The buffer has a strategy's name. It gives the length of the answer, which is JSON.
#[unsafe(no_mangle)]
extern "C" fn run(depth: u32, max_moves: u32) -> usize {
    let answer = answers(&String::from_utf8_lossy(&BUFFER.take()), depth, max_moves);
    let answer = answer.unwrap_or_else(|error| json!({"error": error.to_string()}));
    BUFFER.set(answer.to_string().into());
    BUFFER.with_borrow(Vec::len)
}

fn answers(name: &str, depth: u32, max_moves: u32) -> Result<Value, Error> {
    let files = Arc::new(FILES.with_borrow(Clone::clone));
    let sources = Sources::read(name, files.clone())?;
    let builder = Player::builder(&Strategy::new(sources.clone(), &[])?).depth(depth);
    let mut settings = GameSettings::default();
    settings.limits.max_moves = Some(max_moves.into());
    let host = &mut Host::default();

    let mut player = builder.clone().build()?;
    let record = play_game(&mut player, 1, settings, |_| true)?;
    let decision = player.choose(record.result.board)?;
    let review = Judge::new(builder.clone().depth(1)).review(&record, host)?;
    let games = Games {
        settings,
        ..Games::new(2)
    };
    let bench = lab::bench(&[builder.into()], games, BenchFiles::default(), host)?;

    let mut workspace = ide::Workspace::new(files);
    workspace.open(name, None, "COMPONENT ");
    let end = ide::Position {
        line: 0,
        column: 10,
    };
    let completions = workspace.complete(name, end).map_err(Error::external)?;
    Ok(json!({
        "record": record.to_line(),
        "values": decision.values(),
        "review": review,
        "bench": bench.standings,
        "check": check::check(&sources, [], &Default::default()),
        "formatted": sources.formatted()?,
        "completions": Vec::from_iter(completions.into_iter().map(|completion| completion.label)),
    }))
}
