use super::*;
use crate::testing::board;
use crate::work::Host;

#[test]
fn the_safer_move_is_advised() {
    let adviser = Adviser::new().unwrap().without_tables();
    let advice = adviser.advise(board("ea62f951d832b711"), &mut Host::default());
    assert_eq!(advice.unwrap().best, Some(Direction::Right));
}
