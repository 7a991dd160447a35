//! Numbers and outside text, as people should read them.

/// Makes text from outside safe to print: control characters are shown, not obeyed.
pub fn printable(text: &str) -> String {
    let show = |c: char| {
        if c.is_control() && c != '\n' {
            c.escape_debug().collect()
        } else {
            String::from(c)
        }
    };
    text.chars().map(show).collect()
}

/// A whole number with commas between its thousands.
pub fn thousands(number: f64) -> String {
    let digits = format!("{:.0}", number.abs());
    let mut text = String::from(if number <= -0.5 { "-" } else { "" });
    for (index, digit) in digits.chars().enumerate() {
        if index > 0 && (digits.len() - index).is_multiple_of(3) && digit.is_ascii_digit() {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// A number as an author would type it, to at most `digits` significant digits.
pub fn compact(number: f64, digits: usize) -> String {
    let rounded: f64 = format!("{number:.*e}", digits - 1)
        .parse()
        .unwrap_or(number);
    if rounded == 0.0 {
        "0".into()
    } else if (1e-4..1e7).contains(&rounded.abs()) {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}

/// A chance from 0 to 1. It is never rounded to a certainty.
pub fn percent(chance: f64) -> String {
    match 100.0 * chance {
        ..=0.0 => "0%".into(),
        ..0.01 => "<0.01%".into(),
        100.0.. => "100%".into(),
        99.99.. => ">99.99%".into(),
        percent => format!("{percent:.2}%"),
    }
}

/// "1 game", "2 games".
pub fn counted(count: usize, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        thousands(count as f64),
        if count == 1 { "" } else { "s" }
    )
}

/// "310 kB", "1.2 GB".
pub fn size_text(bytes: u64) -> String {
    let bytes = bytes as f64;
    let (scale, unit) = match bytes {
        ..1e6 => (1e3, "kB"),
        ..1e9 => (1e6, "MB"),
        _ => (1e9, "GB"),
    };
    format!("{} {unit}", compact(bytes / scale, 3))
}

/// "depth 7 (4 moves)".
pub fn depth_text(plies: u32) -> String {
    let moves = counted(plies.div_ceil(2) as usize, "move");
    format!("depth {plies} ({moves})")
}
