/// The candidate that `word` is most likely a slip for.
pub fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let simplify = |name: &str| {
        name.chars()
            .take(64)
            .filter(|&c| c != '_')
            .collect::<String>()
            .to_lowercase()
    };
    let word = simplify(word);
    let distance = |candidate: &str| {
        let candidate = simplify(candidate);
        let edits = strsim::damerau_levenshtein(&word, &candidate);
        let is_part = word.len().min(candidate.len()) >= 3
            && (candidate.contains(&word) || word.contains(&candidate));
        if edits <= word.len().max(candidate.len()) / 3 {
            Some(edits)
        } else {
            is_part.then_some(100 + edits)
        }
    };
    let scored = candidates
        .into_iter()
        .filter_map(|candidate| Some((distance(candidate)?, candidate)));
    scored
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

/// "`a`, `b` and `c`".
pub fn quoted_list<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names: Vec<String> = names.into_iter().map(|name| format!("`{name}`")).collect();
    match names.pop() {
        Some(last) if names.is_empty() => last,
        Some(last) => format!("{} and {last}", names.join(", ")),
        None => "none".into(),
    }
}
