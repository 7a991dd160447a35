//! Tables and figures.

/// Headings and cells are HTML.
pub fn table(headings: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let rows: String = rows
        .map(|cells| format!("<tr><td>{}</td></tr>\n", cells.join("</td><td>")))
        .collect();
    format!(
        "<div class=\"scroll\"><table>\n<tr><th>{}</th></tr>\n{rows}</table></div>\n",
        headings.join("</th><th>")
    )
}

/// Both are HTML.
pub fn figure(caption: &str, content: &str) -> String {
    format!("<h2>{caption}</h2>\n{content}\n")
}
