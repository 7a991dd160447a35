//! Work on several threads whose results keep their order.

use crate::error::{Result, ensure};
use crate::work::{Cancel, in_parallel};

/// Answers each item, and calls `done` after each. It fails if it is cancelled.
pub fn map<Item: Sync, Answer: Send>(
    items: &[Item],
    threads: usize,
    cancel: &Cancel,
    answer: impl Fn(&Item) -> Result<Answer> + Sync,
    mut done: impl FnMut() + Send,
) -> Result<Vec<Answer>> {
    let mut answers: Vec<Option<Answer>> = items.iter().map(|_| None).collect();
    in_parallel(
        &mut vec![(); threads.min(items.len()).max(1)],
        items.iter().zip(&mut answers),
        cancel,
        |(), (item, place), _| {
            *place = Some(answer(item)?);
            Ok(())
        },
        |()| {
            done();
            Ok(())
        },
    )?;
    ensure!(
        !cancel.is_cancelled(),
        Cancelled,
        "the advice was cancelled"
    );
    Ok(answers.into_iter().flatten().collect())
}
