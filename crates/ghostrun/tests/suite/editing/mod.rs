//! The server of `ghostrun edit`. Its page is tested in a browser, from the viewer's folder.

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

/// Only so that a fault fails a test and does not hang it.
const PATIENCE: Duration = Duration::from_secs(120);

struct Server {
    process: Child,
    port: u16,
    token: String,
}

/// The status of a reply, and the rest of it to read.
struct Reply {
    status: u16,
    headers: String,
    body: BufReader<TcpStream>,
}

impl Server {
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
            .and_then(|it| it.split_once("/#token="))
            .unwrap();
        Self { process, port: port.parse().unwrap(), token: token.into() }
    }

    fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    /// The headers that the page sends.
    fn credentials(&self) -> String {
        format!("Host: 127.0.0.1:{}\r\nx-ghostrun-token: {}\r\n", self.port, self.token)
    }

    fn send(&self, start: &str, headers: &str, body: &str) -> Reply {
        let length = format!("Content-Length: {}\r\n", body.len());
        let length = if headers.contains("Content-Length") { "" } else { &length };
        let mut stream = self.connect();
        // A refusal may come before all is sent.
        let _ = stream.write_all(format!("{start} HTTP/1.1\r\n{headers}{length}\r\n{body}").as_bytes());
        Reply::from(stream)
    }

    fn post(&self, route: &str, body: Value) -> Reply {
        self.send(&format!("POST /api/{route}"), &self.credentials(), &body.to_string())
    }

    /// The first line of the reply.
    fn ask(&self, route: &str, body: Value) -> Value {
        self.post(route, body).next().unwrap()
    }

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
    fn text(mut self) -> String {
        let mut text = String::new();
        self.body.read_to_string(&mut text).unwrap();
        text
    }

    /// From the next line that has it.
    fn next_with(&mut self, key: &str) -> Value {
        self.find_map(|it| it.get(key).cloned()).unwrap_or_else(|| panic!("no line has {key}"))
    }
}

impl Iterator for Reply {
    type Item = Value;

    fn next(&mut self) -> Option<Value> {
        let mut line = String::new();
        (self.body.read_line(&mut line).unwrap() > 0).then(|| serde_json::from_str(&line).unwrap())
    }
}
