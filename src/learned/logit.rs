//! The network's output, and the chance that it stands for.

/// A weight of 1, as an integer. Sums of integers are the same on every instruction set.
pub const ONE: i32 = 2048;

/// The log-odds of death, in units of `1 / ONE`. Lower is safer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Logit(pub i32);

impl Logit {
    /// Makes an untrained network expect death in about one case of twenty.
    pub const BIAS: Self = Self(-3 * ONE);

    #[inline(always)]
    pub fn death(self) -> f64 {
        1.0 / (1.0 + exp(-self.log_odds()))
    }

    #[inline(always)]
    pub fn survival(self) -> f64 {
        1.0 / (1.0 + exp(self.log_odds()))
    }

    #[inline(always)]
    fn log_odds(self) -> f64 {
        f64::from(self.0.clamp(-30 * ONE, 30 * ONE)) / f64::from(ONE)
    }
}

/// e^x for x within ±30. `f64::exp` differs between platforms, and so would the games.
#[inline(always)]
pub fn exp(x: f64) -> f64 {
    // Taylor's series for e^(x / 256), which is then squared eight times.
    let x = x / 256.0;
    let series = 1.0 + x * (1.0 + x * (0.5 + x * (1.0 / 6.0 + x * (1.0 / 24.0))));
    (0..8).fold(series, |power, _| power * power)
}
