//! Addresses as people type them.

use anyhow::{Context, Result, anyhow, bail};
use std::path::Path;
use url::{Host, Url};

/// The page that `--url` means. People leave out the scheme, or give a file's path.
pub fn page_url(given: &str) -> Result<Url> {
    let parse = |text: &str| Url::parse(text).with_context(|| format!("`{given}` is not a URL"));
    if given.contains("://") || given.starts_with("data:") || given.starts_with("about:") {
        return parse(given);
    }
    let path = Path::new(given);
    if path.exists() {
        return Url::from_file_path(std::path::absolute(path)?)
            .map_err(|()| anyhow!("the path `{given}` cannot be written as a URL"));
    }
    if path.has_root() || given.starts_with('.') {
        bail!("there is no file `{given}`");
    }
    let plain = parse(&format!("http://{given}"))?;
    if is_on_this_machine(&plain) {
        return Ok(plain);
    }
    parse(&format!("https://{given}"))
}

pub fn is_on_this_machine(url: &Url) -> bool {
    match url.host() {
        Some(Host::Domain(name)) => name == "localhost" || name.ends_with(".localhost"),
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => true,
    }
}

/// The address that `--attach` means: a WebSocket, or the page of a debugging port that names one.
pub fn debugging_url(given: &str) -> Result<Url> {
    let text = match given.parse::<u16>() {
        Ok(port) => format!("http://127.0.0.1:{port}"),
        Err(_) if given.contains("://") => given.into(),
        Err(_) => format!("http://{given}"),
    };
    let mut url = Url::parse(&text).with_context(|| format!("`{given}` is no port or URL"))?;
    if url.scheme().starts_with("http") {
        let base = url.path().trim_end_matches('/');
        let base = base.trim_end_matches("/json/version");
        url.set_path(&format!("{base}/json/version"));
    }
    Ok(url)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_scheme_is_http_only_on_this_machine() {
        for (given, expected) in [
            ("localhost:8000/a", "http://localhost:8000/a"),
            ("127.0.0.2:8000", "http://127.0.0.2:8000/"),
            ("[::1]:8000", "http://[::1]:8000/"),
            ("localhost.invalid", "https://localhost.invalid/"),
            ("127.game.invalid", "https://127.game.invalid/"),
        ] {
            assert_eq!(page_url(given).unwrap().as_str(), expected);
        }
    }

    #[test]
    fn a_file_survives_the_characters_that_urls_reserve() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("50% of #1 é.html");
        let given = path.to_str().unwrap();
        assert!(page_url(given).unwrap_err().to_string().contains("no file"));
        std::fs::write(&path, "").unwrap();
        assert_eq!(page_url(given).unwrap().to_file_path().unwrap(), path);
    }

    #[test]
    fn every_way_to_name_a_debugging_port() {
        for given in [
            "9222",
            "127.0.0.1:9222",
            "http://127.0.0.1:9222/",
            "http://127.0.0.1:9222/json/version/",
        ] {
            let url = debugging_url(given).unwrap();
            assert_eq!(url.as_str(), "http://127.0.0.1:9222/json/version");
        }
        let socket = "ws://127.0.0.1:9222/devtools/browser/1";
        assert_eq!(debugging_url(socket).unwrap().as_str(), socket);
    }
}
