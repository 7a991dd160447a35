use crate::syntax::Operator;

/// Every operator and built-in function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Function {
    Operator(Operator),
    Abs,
    Sqrt,
    Log2,
    Ln,
    Exp,
    Floor,
    Sign,
    Min,
    Max,
    If,
    /// `cell(row, column)` while its arguments are not known. No checked formula has one.
    Cell,
}

/// The functions that any formula may call. `min` and `max` take any number of arguments.
pub const FUNCTIONS: [(&str, Function); 10] = [
    ("abs", Function::Abs),
    ("sqrt", Function::Sqrt),
    ("log2", Function::Log2),
    ("ln", Function::Ln),
    ("exp", Function::Exp),
    ("floor", Function::Floor),
    ("sign", Function::Sign),
    ("min", Function::Min),
    ("max", Function::Max),
    ("if", Function::If),
];

impl Function {
    pub fn named(name: &str) -> Option<Self> {
        FUNCTIONS
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
            .map(|&(_, function)| function)
    }

    pub fn arity(self) -> usize {
        match self {
            Self::If => 3,
            Self::Operator(Operator::Negate | Operator::Not) => 1,
            Self::Operator(_) | Self::Min | Self::Max | Self::Cell => 2,
            _ => 1,
        }
    }

    /// It is a library call, and no single instruction.
    pub fn is_costly(self) -> bool {
        let is_operator = matches!(self, Self::Operator(Operator::Power | Operator::Remainder));
        is_operator || matches!(self, Self::Log2 | Self::Ln | Self::Exp)
    }

    /// NaN passes through everything but the branch that `if` does not take, so it cannot hide.
    /// Powers and logarithms come from libm, because each platform's own differ in their last bits.
    #[inline(always)]
    pub fn apply(self, x: f64, y: f64, z: f64) -> f64 {
        let unless_nan = |result: f64| {
            if x.is_nan() || y.is_nan() {
                f64::NAN
            } else {
                result
            }
        };
        let truth = |test: bool| unless_nan(test.into());
        match self {
            Self::Operator(operator) => match operator {
                Operator::Add => x + y,
                Operator::Subtract => x - y,
                Operator::Multiply => x * y,
                Operator::Divide => x / y,
                Operator::Remainder => x % y,
                Operator::Power => libm::pow(x, y),
                Operator::Negate => -x,
                Operator::Less => truth(x < y),
                Operator::AtMost => truth(x <= y),
                Operator::Greater => truth(x > y),
                Operator::AtLeast => truth(x >= y),
                Operator::Equal => truth(x == y),
                Operator::Unequal => truth(x != y),
                // `count > 0 and 1 / count < 1` must not depend on the side that it guards.
                Operator::And if x == 0.0 => 0.0,
                Operator::Or if x.abs() > 0.0 => 1.0,
                Operator::And | Operator::Or => truth(y != 0.0),
                Operator::Not => truth(x == 0.0),
            },
            Self::Cell => f64::NAN,
            Self::Abs => x.abs(),
            Self::Sqrt => x.sqrt(),
            Self::Log2 => libm::log2(x),
            Self::Ln => libm::log(x),
            Self::Exp => libm::exp(x),
            Self::Floor => x.floor(),
            Self::Sign => {
                if x == 0.0 {
                    0.0
                } else {
                    x.signum()
                }
            }
            Self::Min => unless_nan(if x < y { x } else { y }),
            Self::Max => unless_nan(if x > y { x } else { y }),
            Self::If if x.is_nan() => x,
            Self::If => {
                if x != 0.0 {
                    y
                } else {
                    z
                }
            }
        }
    }
}
