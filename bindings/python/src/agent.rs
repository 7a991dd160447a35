//! A Python function over batches, as a player in the lab.

use crate::arrays::{CELLS, array, read_move};
use crate::work::Caller;
use augur::lab::Entrant;
use augur::play::Chooser;
use augur::{Board, Decision, Error, ErrorKind};
use pyo3::prelude::*;
use std::sync::Arc;

#[derive(Clone)]
struct Agent {
    name: String,
    /// It takes the boards and their legal moves, and gives a byte for each board.
    function: Arc<Py<PyAny>>,
    batch_size: usize,
    caller: Caller,
}

pub fn entrant(name: &str, function: Py<PyAny>, batch_size: usize, caller: &Caller) -> Entrant {
    let agent = Agent {
        name: name.into(),
        function: Arc::new(function),
        batch_size,
        caller: caller.clone(),
    };
    Entrant::external(name, move |_| Ok(Box::new(agent.clone())))
}

impl Agent {
    fn decide(&self, boards: &[Board], decisions: &mut Vec<Decision>) -> Result<(), Error> {
        let ranks: Vec<[u8; CELLS]> = boards.iter().map(|board| board.ranks()).collect();
        let legal: Vec<[bool; 4]> = boards.iter().map(|board| board.legality()).collect();
        let function = Arc::clone(&self.function);
        let (moves, legal) = self.caller.ask(move |py| {
            let arguments = (array(py, &ranks), array(py, legal.as_flattened()));
            let moves = function.bind(py).call1(arguments)?;
            Ok((moves.extract::<&[u8]>()?.to_vec(), legal))
        })?;
        for ((number, legal), board) in moves.into_iter().zip(legal).zip(boards) {
            match read_move(number) {
                Some(direction) if legal[direction as usize] => {
                    decisions.push(Decision::of(Some(direction)));
                }
                _ => return Err(self.illegal_move(number, *board)),
            }
        }
        Ok(())
    }

    #[cold]
    fn illegal_move(&self, number: u8, board: Board) -> Error {
        let word = read_move(number).map_or("out of range", |direction| direction.name());
        let message = format!(
            "the agent `{}` chose {} ({word}), which is illegal on this board; \
             choose among the moves that its second argument marks as legal\n{board:#}",
            self.name,
            number.cast_signed()
        );
        Error::new(ErrorKind::IllegalMove, message)
    }
}

impl Chooser for Agent {
    fn next_move(&mut self, board: Board) -> Result<Decision, Error> {
        let mut decisions = Vec::new();
        self.decide(&[board], &mut decisions)?;
        Ok(decisions.pop().unwrap_or_default())
    }

    fn games_at_once(&self) -> usize {
        self.batch_size
    }

    fn next_moves(
        &mut self,
        boards: &[Board],
        _seeds: &[u64],
        decisions: &mut Vec<Decision>,
    ) -> Result<(), Error> {
        self.decide(boards, decisions)
    }
}
