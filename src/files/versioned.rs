//! Every line that augur stores is a JSON object that names its format and version.

use crate::error::{Result, ensure, error};
use serde::{Deserialize, Serialize, de::DeserializeOwned};

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    format: String,
    version: u32,
    #[serde(flatten)]
    content: T,
}

#[derive(Deserialize)]
struct Header {
    format: Option<String>,
    version: Option<u32>,
}

pub fn to_line(format: &str, version: u32, content: &impl Serialize) -> String {
    serde_json::to_string(&Envelope {
        format: format.into(),
        version,
        content,
    })
    .expect("stored types are plain data")
}

/// The format and the version that the JSON object at the start of `text` declares.
pub fn declared(text: &str) -> Option<(String, Option<u32>)> {
    let mut objects = serde_json::Deserializer::from_str(text).into_iter::<Header>();
    if let Some(Ok(header)) = objects.next().filter(|_| text.starts_with('{')) {
        return Some((header.format?, header.version));
    }
    // augur writes the format first, so an object that is cut off still declares it.
    let (format, _) = text.strip_prefix("{\"format\":\"")?.split_once('"')?;
    Some((format.into(), None))
}

pub fn from_line<T: DeserializeOwned>(format: &str, version: u32, line: &str) -> Result<T> {
    let explain = |error: serde_json::Error| {
        if error.is_eof() {
            return error!(InvalidFile, "it is cut off");
        }
        // What the parser says of another kind of file would only confuse.
        if !line.trim_start().starts_with('{') {
            return error!(InvalidFile, "it is not in the {format} format");
        }
        let cause = error.to_string().replace(" at line 1 ", " at ");
        error!(InvalidFile, "it is not in the {format} format: {cause}")
    };
    let header: Header = serde_json::from_str(line).map_err(explain)?;
    ensure!(
        header.format.as_deref() == Some(format),
        InvalidFile,
        "it is not in the {format} format"
    );
    let found = header.version.unwrap_or(0);
    ensure!(
        found == version,
        InvalidFile,
        "it has version {found} of the {format} format, and this augur reads version {version}"
    );
    serde_json::from_str(line).map_err(explain)
}
