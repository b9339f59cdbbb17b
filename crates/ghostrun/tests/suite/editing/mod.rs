//! Tests of the server of `ghostrun edit`. Its page is tested in a browser, from the viewer's folder.

mod answers;
mod drafts;
mod game;
mod gate;
mod saving;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

/// Makes a server that never replies fail the test, so that the test does not hang.
const READ_TIMEOUT: Duration = Duration::from_secs(120);

/// A running `ghostrun edit`, which is stopped when this value is dropped.
struct Server {
    process: Child,
    port: u16,
    token: String,
}

/// An HTTP response. As an iterator, it yields each line of the body as JSON.
struct Reply {
    status: u16,
    headers: String,
    body: BufReader<TcpStream>,
}

impl Server {
    /// Starts the server on a free port, with `words` as further arguments.
    fn start(sandbox: &Sandbox, words: &str) -> Self {
        let mut command = sandbox.command(&format!("edit --no-open --port 0 {words}"));
        command
            .env("XDG_STATE_HOME", sandbox.path().join("state"))
            .stdout(Stdio::piped())
            .stderr(Stdio::null());
        let (mut process, mut address) = (command.spawn().unwrap(), String::new());
        BufReader::new(process.stdout.take().unwrap()).read_line(&mut address).unwrap();
        let (port, token) = address
            .trim()
            .strip_prefix("http://127.0.0.1:")
            .and_then(|rest| rest.split_once("/#token="))
            .unwrap();
        Self { process, port: port.parse().unwrap(), token: token.into() }
    }

    /// Opens a connection to the server.
    fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        stream.set_read_timeout(Some(READ_TIMEOUT)).unwrap();
        stream
    }

    /// The headers with which the editor's page identifies itself.
    fn credentials(&self) -> String {
        format!("Host: 127.0.0.1:{}\r\nx-ghostrun-token: {}\r\n", self.port, self.token)
    }

    /// Sends a raw request. `start` is its method and its path.
    fn send(&self, start: &str, headers: &str, body: &str) -> Reply {
        let length = format!("Content-Length: {}\r\n", body.len());
        let length = if headers.contains("Content-Length") { "" } else { &length };
        let mut stream = self.connect();
        // The server may refuse and close the connection before the whole request is sent.
        let _ = stream.write_all(format!("{start} HTTP/1.1\r\n{headers}{length}\r\n{body}").as_bytes());
        Reply::from(stream)
    }

    /// Posts `body` to an API route, as the page does.
    fn post(&self, route: &str, body: Value) -> Reply {
        self.send(&format!("POST /api/{route}"), &self.credentials(), &body.to_string())
    }

    /// Posts `body` to an API route, and returns the first line of the reply.
    fn ask(&self, route: &str, body: Value) -> Value {
        self.post(route, body).next().unwrap()
    }

    /// What the server tells a new page about the file that is being edited.
    fn subject(&self) -> Value {
        self.ask("open", json!({}))["subject"].take()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

impl From<TcpStream> for Reply {
    fn from(stream: TcpStream) -> Self {
        let (mut body, mut headers) = (BufReader::new(stream), String::new());
        while body.read_line(&mut headers).unwrap() > 2 {}
        Self { status: headers.split(' ').nth(1).unwrap().parse().unwrap(), headers, body }
    }
}

impl Reply {
    /// Reads the rest of the body.
    fn text(mut self) -> String {
        let mut text = String::new();
        self.body.read_to_string(&mut text).unwrap();
        text
    }

    /// The value of `key` in the next line that has that key.
    fn next_with(&mut self, key: &str) -> Value {
        self.find_map(|line| line.get(key).cloned()).unwrap_or_else(|| panic!("no line has {key}"))
    }
}

impl Iterator for Reply {
    type Item = Value;

    fn next(&mut self) -> Option<Value> {
        let mut line = String::new();
        (self.body.read_line(&mut line).unwrap() > 0).then(|| serde_json::from_str(&line).unwrap())
    }
}
