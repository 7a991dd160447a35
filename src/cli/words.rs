//! Commands as users type them: split into words, and never given to a shell.

use anyhow::Result;

/// Splits as a POSIX shell would, but on Windows a backslash is part of a path, not an escape.
pub fn split(command: &str) -> Result<Vec<String>> {
    if cfg!(windows) {
        split_keeping_backslashes(command)
    } else {
        Ok(shell_words::split(command)?)
    }
}

fn split_keeping_backslashes(command: &str) -> Result<Vec<String>> {
    // No argument of a program can hold a NUL, so one can stand in for a backslash.
    let words = shell_words::split(&command.replace('\\', "\0"))?;
    Ok(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

/// A word as the user would have to type it at this system's prompt.
pub fn quote(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_=.:/".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else if cfg!(windows) {
        format!("\"{}\"", word.replace('"', "\\\""))
    } else {
        shell_words::quote(word).into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_path_keeps_its_backslashes_however_it_is_quoted() {
        let command = r#"C:\bin\run.exe "C:\Program Files\" '\\host\share' -n 1"#;
        assert_eq!(
            split_keeping_backslashes(command).unwrap(),
            [
                r"C:\bin\run.exe",
                r"C:\Program Files\",
                r"\\host\share",
                "-n",
                "1"
            ]
        );
    }

    #[test]
    fn a_quoted_word_splits_to_itself() {
        for word in ["--depth=3", "my games", "$(x); y", r"a\b", ""] {
            assert_eq!(split(&quote(word)).unwrap(), [word]);
        }
    }
}
