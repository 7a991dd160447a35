//! The frame of a page, and its tables.

use crate::text::printable;
use html_escape::encode_safe;

const STYLE: &str = include_str!("style.css");

/// Text from outside, as HTML.
pub fn text(text: &str) -> String {
    encode_safe(&printable(text)).into()
}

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

/// The title and the settings are text, and the body is HTML.
pub fn page(title: &str, settings: &str, body: &str) -> String {
    let title = text(title);
    let settings = text(settings);
    let version = env!("CARGO_PKG_VERSION");
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"generator\" content=\"augur {version}\">\n\
         <meta name=\"viewport\" content=\"width=device-width\">\n\
         <title>{title}</title>\n<style>\n{STYLE}</style>\n<h1>{title}</h1>\n\
         <p class=\"settings\">augur {version}, with {settings}</p>\n{body}</html>\n"
    )
}
