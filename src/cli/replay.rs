use super::display::{Display, DisplayFlags};
use super::input::read_text;
use crate::interrupt;
use crate::play::{Frame, Record};
use anyhow::{Context, Result, ensure};
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// A file from `augur run --record`, or `-`
    record: PathBuf,
    #[command(flatten)]
    display: DisplayFlags,
}

pub fn run(args: &Args) -> Result<()> {
    let text = read_text(&args.record)?;
    ensure!(
        !text.trim().is_empty(),
        "{} has no games",
        args.record.display()
    );
    interrupt::listen()?;
    for (number, line) in (1_usize..)
        .zip(text.lines())
        .filter(|(_, line)| !line.trim().is_empty())
    {
        let record = Record::from_line(line)
            .with_context(|| format!("{}, line {number}", args.record.display()))?;
        if args.display.is_watched() {
            let mut display = Display::new(&args.display);
            let positions = record.positions().take_while(|_| !interrupt::requested());
            positions.for_each(|position| {
                display.show(&Frame {
                    position,
                    ..Frame::default()
                })
            });
        }
        if interrupt::requested() {
            break;
        }
        args.display.print_result(&record.result)?;
    }
    Ok(())
}
