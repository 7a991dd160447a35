use crate::game::Dice;
use crate::strategy::{check::unchecked_board_formula, formula::Bounds};
use crate::testing::pick;

#[test]
fn bounds_hold_every_value() {
    let mut dice = Dice::new(7, 0.1);
    let shapes = [
        "(X + Y)",
        "(X - Y)",
        "(X * Y)",
        "(X / Y)",
        "(X % Y)",
        "(X)^(Y)",
        "(X)^2",
        "(X)^3",
        "(-X)",
        "(X < Y)",
        "abs(X)",
        "sqrt(X)",
        "ln(X)",
        "exp(X)",
        "floor(X)",
        "sign(X)",
        "min(X, Y)",
        "if(X, Y, 1)",
    ];
    let leaves = [
        "cell(0, 0)",
        "cell(0, 1)",
        "(cell(0, 0) - 2)",
        "(cell(0, 1) + 0.5)",
        "0",
        "-1.5",
        "3",
    ];
    let mut proved = 0;
    for _ in 0..600 {
        let mut text = String::from("X");
        for _ in 0..3 {
            let shape = pick(&mut dice, &shapes);
            let inner = if dice.below(2) == 0 {
                shape.replace('Y', "Z")
            } else {
                shape.replace('X', "Z").replace('Y', "X")
            };
            text = text
                .replace('X', &inner)
                .replace('Z', pick(&mut dice, &leaves));
        }
        let text = text.replace('X', pick(&mut dice, &leaves));
        let formula = unchecked_board_formula(&text);
        let Some(bounds) = formula.bounds(|_| Bounds::new(0.0, 4.0)) else {
            continue;
        };
        proved += 1;
        for ranks in 0..25 {
            let value = formula.compute(|cell| [ranks / 5, ranks % 5][cell].into());
            assert!(
                bounds.low <= value && value <= bounds.high,
                "{text}: {value}, {bounds:?}"
            );
        }
    }
    assert!(proved > 300, "{proved}");
}
