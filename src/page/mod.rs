//! A report as one self-contained HTML page. Text from outside is always escaped.

#[cfg(feature = "reports")]
pub mod charts;
#[cfg(feature = "reports")]
pub mod parts;

use crate::text::printable;
use html_escape::encode_safe;

const STYLE: &str = include_str!("style.css");

/// Text from outside, as HTML.
pub fn text(text: &str) -> String {
    encode_safe(&printable(text)).into()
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
         <title>{title}</title>\n<style>\n{STYLE}</style>\n<header><h1>{title}</h1>\n\
         <p class=\"settings\">augur {version}, with {settings}</p></header>\n{body}</html>\n"
    )
}
