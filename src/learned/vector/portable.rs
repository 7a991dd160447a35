//! Plain loops, which the compiler vectorises as far as the target allows.

use super::{FRACTION_BITS, Fractions, HALF, KNEE, KNEE_BITS, LANES, Lanes, RISE, Step, Vector};

#[derive(Clone, Copy)]
pub struct Portable;

impl Lanes for Portable {
    type Sum = [i16; LANES];

    #[inline(always)]
    fn zero(self) -> Self::Sum {
        [0; LANES]
    }

    #[inline(always)]
    fn add(self, mut sum: Self::Sum, vector: &Vector) -> Self::Sum {
        for (lane, weight) in sum.iter_mut().zip(vector.get()) {
            *lane = lane.wrapping_add(weight);
        }
        sum
    }

    #[inline(always)]
    fn output(self, sum: Self::Sum) -> i32 {
        let bend = |&lane: &i16| {
            let curved = i32::from(lane.clamp(0, KNEE));
            let straight = i32::from(lane.max(0)) - curved;
            straight + ((curved * curved) >> (KNEE_BITS + 1))
        };
        let total = |half: &[i16]| half.iter().map(bend).sum::<i32>();
        total(&sum[..HALF]) - total(&sum[HALF..])
    }

    #[inline(always)]
    fn slopes(self, sum: Self::Sum) -> Self::Sum {
        let mut slopes = sum.map(|lane| lane.clamp(0, KNEE) * RISE);
        for slope in &mut slopes[HALF..] {
            *slope = -*slope;
        }
        slopes
    }

    #[inline(always)]
    fn nudge(self, slopes: Self::Sum, step: Step, vector: &Vector, fractions: &Fractions) {
        let mut weights = vector.get();
        let mut pairs = fractions.get();
        let step_of = |lane: usize| {
            let slope = slopes[lane].saturating_add(step.dither);
            ((i32::from(step.size) * i32::from(slope) + (1 << 14)) >> 15) as i16
        };
        for (lane, pair) in pairs.iter_mut().enumerate() {
            let first = (*pair & 255) as i16 + step_of(lane);
            let second = (*pair >> 8) as i16 + step_of(HALF + lane);
            weights[lane] = weights[lane].wrapping_add(first >> FRACTION_BITS);
            weights[HALF + lane] = weights[HALF + lane].wrapping_add(second >> FRACTION_BITS);
            *pair = first as u16 & 255 | (second as u16) << 8;
        }
        vector.set(weights);
        fractions.set(pairs);
    }
}
