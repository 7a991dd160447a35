//! Scores batches of boards for one position's search.

use super::compile::Sum;
use super::encoding::Encoding;
use super::extras::Extra;
use super::program::{Curved, Program};
use super::switches::Switches;
use super::words::{Batch, Workspace};
use super::{BATCH, Evaluator};
use crate::game::Board;
use crate::strategy::{Word, formula::Registers};
use std::sync::OnceLock;

/// Fewer boards than this are not worth a call into vector code.
const FEW: usize = 8;

/// A board on which a formula gave no finite number, if a search met one. Checking cannot rule that
/// out for SCORE or `board`, and that search must not be trusted.
pub type Fault = OnceLock<Board>;

/// A strategy's tables, with each component on or off.
pub struct Scorer<'a, B: Encoding> {
    evaluator: &'a Evaluator,
    program: &'a Program<B>,
    switches: Switches,
    main: &'a Sum<B>,
    /// The main sum's line tables are the whole score.
    is_only_lines: bool,
    /// Without one, a board with no finite score counts as the worst.
    fault: Option<&'a Fault>,
}

#[repr(C, align(64))]
pub struct Buffers<B> {
    transposed: [B; BATCH],
    image: [B; BATCH],
    image_scores: [f64; BATCH],
    scratch: Scratch,
}

/// What scoring one image needs.
struct Scratch {
    switched_scores: [f64; BATCH],
    workspace: Workspace,
    registers: Registers,
}

impl<B: Encoding> Buffers<B> {
    pub fn new() -> Box<Self> {
        Box::new(Self {
            transposed: [B::default(); BATCH],
            image: [B::default(); BATCH],
            image_scores: [0.0; BATCH],
            scratch: Scratch {
                switched_scores: [0.0; BATCH],
                workspace: Workspace::default(),
                registers: Registers::default(),
            },
        })
    }
}

impl<'a, B: Encoding> Scorer<'a, B> {
    #[inline(always)]
    pub(super) fn new(
        evaluator: &'a Evaluator,
        program: &'a Program<B>,
        position: Board,
        fault: Option<&'a Fault>,
    ) -> Self {
        let switches = if program.conditions.is_empty() {
            Switches::default()
        } else {
            program.conditions.judge(position)
        };
        let main = program.main_sum(switches);
        Self {
            evaluator,
            program,
            switches,
            main,
            is_only_lines: evaluator.is_plain_sum && main.extras.is_empty() && !main.may_fault,
            fault,
        }
    }

    /// The highest score that there can be, if the score is only a sum of chances.
    pub fn ceiling(&self) -> Option<f64> {
        let program = self.program;
        if !self.main.tables.is_empty() || !program.switched.is_empty() || program.curved.is_some()
        {
            return None;
        }
        let most = |extra: &Extra| match extra {
            Extra::Scorer(_, factor) if *factor > 0.0 => Some(*factor),
            _ => None,
        };
        let ceiling: f64 = self.main.extras.iter().map(most).sum::<Option<f64>>()?;
        (ceiling > 0.0).then_some(ceiling)
    }

    /// Writes the score of each board. Every score is finite.
    #[inline]
    pub fn score(&self, boards: &[B], scores: &mut [f64]) {
        if !self.is_only_lines {
            self.score_in_full(boards, scores);
        } else if boards.len() < FEW || !self.main.tables.has_columns() {
            self.main.tables.score_one_by_one(boards, scores);
        } else {
            self.score_lines(boards, scores);
        }
    }

    fn score_lines(&self, boards: &[B], scores: &mut [f64]) {
        B::with_buffers(|buffers| {
            for (boards, scores) in boards.chunks(BATCH).zip(scores.chunks_mut(BATCH)) {
                let transposed = &mut buffers.transposed[..boards.len()];
                self.transpose(boards, transposed);
                let simd = self.evaluator.simd;
                self.main.tables.score(simd, boards, transposed, scores);
            }
        });
    }

    fn score_in_full(&self, boards: &[B], scores: &mut [f64]) {
        B::with_buffers(|buffers| {
            for (boards, scores) in boards.chunks(BATCH).zip(scores.chunks_mut(BATCH)) {
                if self.evaluator.best_image {
                    self.score_best_image(boards, scores, buffers);
                } else {
                    let transposed = &mut buffers.transposed[..boards.len()];
                    self.transpose(boards, transposed);
                    self.score_image(boards, transposed, scores, &mut buffers.scratch);
                }
            }
        });
    }

    #[inline]
    fn transpose(&self, boards: &[B], transposed: &mut [B]) {
        if boards.len() >= FEW {
            return B::transpose_all(self.evaluator.simd, boards, transposed);
        }
        for (transposed, &board) in transposed.iter_mut().zip(boards) {
            *transposed = board.transpose();
        }
    }

    fn score_best_image(&self, boards: &[B], scores: &mut [f64], buffers: &mut Buffers<B>) {
        let transposed = &mut buffers.transposed[..boards.len()];
        let image = &mut buffers.image[..boards.len()];
        let image_scores = &mut buffers.image_scores[..boards.len()];
        image.copy_from_slice(boards);
        scores.fill(f64::NEG_INFINITY);
        // Mirroring and flipping by turns visits four images; their transposes are the other four.
        for step in 0..4 {
            self.transpose(image, transposed);
            for (rows, columns) in [(&*image, &*transposed), (&*transposed, &*image)] {
                self.score_image(rows, columns, image_scores, &mut buffers.scratch);
                for (best, &score) in scores.iter_mut().zip(&*image_scores) {
                    *best = if score > *best { score } else { *best };
                }
            }
            for board in image.iter_mut() {
                *board = if step % 2 == 0 {
                    board.mirror()
                } else {
                    board.flip()
                };
            }
        }
    }

    fn score_image(
        &self,
        boards: &[B],
        transposed: &[B],
        scores: &mut [f64],
        scratch: &mut Scratch,
    ) {
        let program = self.program;
        let mut batch = Batch::new(
            self.evaluator.simd,
            boards,
            transposed,
            &mut scratch.workspace,
        );
        self.main.score(&mut batch, scores);
        let mut may_fault = program.has_formula || self.main.may_fault;
        for (condition, sum) in &program.switched {
            if self.switches.holds(*condition) {
                let own_scores = &mut scratch.switched_scores[..boards.len()];
                sum.score(&mut batch, own_scores);
                add(scores, own_scores);
                may_fault |= sum.may_fault;
            }
        }
        if let Some(curved) = &program.curved {
            add(
                scores,
                self.curved_scores(curved, &mut batch, &mut scratch.registers),
            );
        }
        if may_fault {
            self.note_faults(boards, scores);
        }
    }

    fn curved_scores<'r>(
        &self,
        curved: &Curved<B>,
        batch: &mut Batch<B>,
        registers: &'r mut Registers,
    ) -> &'r [f64] {
        let conditions = &self.program.conditions;
        let is_on = |component| {
            let condition = conditions.of(component);
            condition.is_none_or(|condition| self.switches.holds(condition))
        };
        let simd = batch.simd;
        let count = batch.boards.len();
        let mut fill = |variable: usize, column: &mut [f64]| match curved.sums.get(variable) {
            Some(Some(sum)) if is_on(variable) => sum.score(batch, column),
            Some(_) => column.fill(0.0),
            None => batch.write_word(Word::from_variable(variable - curved.sums.len()), column),
        };
        super::words::compute(simd, &curved.formula, count, registers, &mut fill)
    }

    fn note_faults(&self, boards: &[B], scores: &mut [f64]) {
        // With no early exit, this test is vectorised.
        if scores
            .iter()
            .fold(true, |all, score| all & (score.abs() <= f64::MAX))
        {
            return;
        }
        for (score, &board) in scores.iter_mut().zip(boards) {
            if score.is_finite() {
                continue;
            }
            if let Some(fault) = self.fault {
                fault.get_or_init(|| board.to_board());
                *score = 0.0;
            } else {
                *score = f64::MIN;
            }
        }
    }
}

fn add(scores: &mut [f64], terms: &[f64]) {
    for (score, term) in scores.iter_mut().zip(terms) {
        *score += term;
    }
}
