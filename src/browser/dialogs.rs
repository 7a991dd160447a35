//! A page's `alert()` and `confirm()`. One that is open blocks every call, so each is closed at once.

const LOSS: [&str; 5] = [
    "game over",
    "you lose",
    "you lost",
    "no more moves",
    "no moves",
];
const WIN: [&str; 5] = ["you win", "you won", "you've won", "you have won", "2048!"];
const GO_ON: [&str; 3] = ["keep going", "keep playing", "continue"];
const RESTART: [&str; 7] = [
    "new game",
    "again",
    "restart",
    "start over",
    "reset",
    "progress",
    "are you sure",
];
/// A question that touches on one of these is not the game's, whatever else it says.
const OTHER_SUBJECTS: [&str; 10] = [
    "cookie", "consent", "privacy", "track", "terms", "agree", "subscri", "advert", "prize", "buy",
];

#[derive(Default)]
pub struct Dialogs {
    pub seen: u64,
    /// A dialog has said that the game is lost. Whoever reads this clears it.
    pub has_said_lost: bool,
    /// We are starting a new game, so the page may ask whether we mean it.
    pub is_restarting: bool,
}

impl Dialogs {
    /// Whether to press OK. `kind` is `alert`, `confirm`, `prompt` or `beforeunload`.
    pub fn answer(&mut self, kind: &str, message: &str) -> bool {
        let message = message.to_lowercase();
        let mentions = |phrases: &[&str]| phrases.iter().any(|phrase| message.contains(phrase));
        self.seen += 1;
        self.has_said_lost |= mentions(&LOSS);
        match kind {
            "alert" | "beforeunload" => true,
            "confirm" if mentions(&OTHER_SUBJECTS) => false,
            "confirm" if mentions(&RESTART) => self.is_restarting,
            "confirm" => mentions(&WIN) && mentions(&GO_ON),
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_games_own_questions_get_a_yes() {
        for (message, in_play, in_restart) in [
            ("You win! Keep playing?", true, true),
            ("You won! Start a new game?", false, true),
            ("Are you sure? Your progress will be lost.", false, true),
            ("Continue?", false, false),
            ("You won a prize! Continue?", false, false),
            ("Accept cookies to start a new game?", false, false),
        ] {
            let mut dialogs = Dialogs::default();
            assert_eq!(dialogs.answer("confirm", message), in_play, "{message}");
            dialogs.is_restarting = true;
            assert_eq!(dialogs.answer("confirm", message), in_restart, "{message}");
            assert!(!dialogs.answer("prompt", message));
        }
    }
}
