//! Serves the bundled page, and nothing else, on loopback.

use anyhow::{Result, anyhow};
use std::sync::Arc;
use tiny_http::{Header, Response};

const FILES: [(&str, &str, &str); 3] = [
    ("/", "text/html", include_str!("page/index.html")),
    ("/game.js", "text/javascript", include_str!("page/game.js")),
    ("/style.css", "text/css", include_str!("page/style.css")),
];

pub struct Server {
    listener: Arc<tiny_http::Server>,
    pub url: String,
}

impl Server {
    pub fn start() -> Result<Self> {
        let listener = Arc::new(
            tiny_http::Server::http("127.0.0.1:0")
                .map_err(|error| anyhow!("cannot serve the page: {error}"))?,
        );
        let requests = listener.clone();
        std::thread::spawn(move || {
            for request in requests.incoming_requests() {
                let file = FILES.iter().find(|(path, ..)| *path == request.url());
                let (status, kind, body) = file
                    .map_or((404, "text/plain", "not found"), |&(_, kind, body)| {
                        (200, kind, body)
                    });
                let header = Header::from_bytes("Content-Type", format!("{kind}; charset=utf-8"))
                    .expect("the header is ASCII");
                _ = request.respond(
                    Response::from_data(body)
                        .with_status_code(status)
                        .with_header(header),
                );
            }
        });
        Ok(Self {
            url: format!("http://{}/", listener.server_addr()),
            listener,
        })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.listener.unblock();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::{Read, Write};

    #[test]
    fn serves_only_its_own_files_on_loopback() {
        let server = Server::start().unwrap();
        let address = server.listener.server_addr().to_ip().unwrap();
        assert!(address.ip().is_loopback());
        for (path, status) in [
            ("/", "200"),
            ("/game.js", "200"),
            ("/Cargo.toml", "404"),
            ("/../Cargo.toml", "404"),
        ] {
            let mut stream = std::net::TcpStream::connect(address).unwrap();
            write!(stream, "GET {path} HTTP/1.0\r\n\r\n").unwrap();
            let mut reply = String::new();
            stream.read_to_string(&mut reply).unwrap();
            assert_eq!(reply.split(' ').nth(1), Some(status), "{path}");
        }
    }
}
