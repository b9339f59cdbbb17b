//! A minimal HTTP server. Each connection carries one request and has its own thread, and there is a bound on all
//! that a client can make the server hold or wait for.
//!
//! It is written here because the usual small servers give no sign that a client has hung up, which is how the page cancels a solve.

use std::cell::Cell;
use std::io::{ErrorKind, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use ghostrun::level::limits;
use serde_json::{Value, json};

const MAX_CONNECTIONS: usize = 64;
const MAX_HEAD_BYTES: usize = 32 << 10;
/// A level's text is sent as a JSON string, whose escapes can double its length.
const MAX_BODY_BYTES: usize = 2 * limits::FILE_BYTES + (1 << 20);
/// The time allowed for a whole request to arrive, and for each write of a reply.
const TIMEOUT: Duration = Duration::from_secs(10);
/// How long the rest of a refused request is read and thrown away. Closing at once could lose the refusal.
const LINGER: Duration = Duration::from_millis(300);
/// The time between two checks of whether the client has hung up.
const POLL_INTERVAL: Duration = Duration::from_millis(2);
/// Sent with every reply. They keep the page from being cached, framed or made to load anything from elsewhere.
const HEADERS: &str = "Connection: close\r\nCache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n\
    Referrer-Policy: no-referrer\r\nCross-Origin-Resource-Policy: same-origin\r\n\
    Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; \
    connect-src 'self'; img-src 'self'; frame-ancestors 'none'; form-action 'none'\r\n";

/// The HTTP status of a refused request, and the reason in words.
pub type Refusal = (u16, &'static str);

/// A request's first line and its headers.
pub struct Head {
    pub method: String,
    /// The path without its query.
    pub path: String,
    /// The name and the value of each header.
    headers: Vec<(String, String)>,
}

impl Head {
    /// The value of a header. A header that is given twice reads as empty, so that it passes no check.
    pub fn header(&self, name: &str) -> Option<&str> {
        let mut values = self.headers.iter().filter(|(key, _)| key.eq_ignore_ascii_case(name));
        let (_, first) = values.next()?;
        Some(if values.next().is_none() { first } else { "" })
    }
}

/// A counting semaphore that never blocks.
pub struct Slots {
    free: AtomicUsize,
}

/// One taken slot, which is given back when this is dropped.
pub struct Slot<'a> {
    slots: &'a Slots,
}

impl Slots {
    pub fn new(count: usize) -> Self {
        Self { free: count.into() }
    }

    /// Takes a slot, or returns `None` if none is free.
    pub fn take(&self) -> Option<Slot<'_>> {
        self.free.fetch_update(Ordering::SeqCst, Ordering::SeqCst, |free| free.checked_sub(1)).ok()?;
        Some(Slot { slots: self })
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        self.slots.free.fetch_add(1, Ordering::SeqCst);
    }
}

/// Serves requests for ever. A request's body is read, and `handle` is called, only if `admit` accepts its head.
pub fn serve(
    listener: &TcpListener,
    admit: impl Fn(&Head) -> Result<(), Refusal> + Sync,
    handle: impl Fn(&Head, &[u8], &Reply) + Sync,
) {
    let slots = Slots::new(MAX_CONNECTIONS);
    // The threads share the two functions by reference.
    let (admit, handle) = (&admit, &handle);
    thread::scope(|scope| {
        for reply in listener.incoming().flatten().map(Reply::new) {
            let Some(slot) = slots.take() else {
                reply.refuse((503, "there are too many connections"));
                continue;
            };
            let serve_connection = move || {
                match read_request(&reply.stream, admit) {
                    Ok((head, body)) => handle(&head, &body, &reply),
                    Err(refusal) => {
                        reply.refuse(refusal);
                        let _ = reply.stream.shutdown(Shutdown::Write);
                        let deadline = Instant::now() + LINGER;
                        while read_more(&reply.stream, &mut Vec::new(), deadline).is_ok() {}
                    }
                }
                drop(slot);
            };
            // If no thread can be started, the closure is dropped, which closes the connection.
            let _ = thread::Builder::new().spawn_scoped(scope, serve_connection);
        }
    });
}

/// Reads a request's head and, if it is admitted, its body.
fn read_request(
    stream: &TcpStream,
    admit: impl Fn(&Head) -> Result<(), Refusal>,
) -> Result<(Head, Vec<u8>), Refusal> {
    let mut bytes = Vec::new();
    let deadline = Instant::now() + TIMEOUT;
    let (head, head_length) = loop {
        read_more(stream, &mut bytes, deadline)?;
        match parse_head(&bytes[..bytes.len().min(MAX_HEAD_BYTES)])? {
            Some(found) => break found,
            None if bytes.len() >= MAX_HEAD_BYTES => return Err((431, "the headers are too large")),
            None => {}
        }
    };
    admit(&head)?;
    let length = head.header("content-length").map_or(Ok(0), str::parse::<usize>);
    let length = length.ok().filter(|_| head.header("transfer-encoding").is_none());
    let length = length.ok_or((411, "the request needs one Content-Length"))?;
    if length > MAX_BODY_BYTES {
        return Err((413, "the request is larger than any level may be"));
    }
    bytes.drain(..head_length);
    while bytes.len() < length {
        read_more(stream, &mut bytes, deadline)?;
    }
    bytes.truncate(length);
    Ok((head, bytes))
}

/// Returns the head and its length in bytes, or `None` if it has not all arrived yet.
fn parse_head(bytes: &[u8]) -> Result<Option<(Head, usize)>, Refusal> {
    let mut headers = [httparse::EMPTY_HEADER; 64];
    let mut request = httparse::Request::new(&mut headers);
    let httparse::Status::Complete(length) = request.parse(bytes).map_err(|_| (400, "this is not HTTP"))?
    else {
        return Ok(None);
    };
    let head = Head {
        method: request.method.unwrap_or_default().into(),
        path: request.path.and_then(|path| path.split('?').next()).unwrap_or_default().into(),
        headers: request
            .headers
            .iter()
            .map(|header| (header.name.into(), String::from_utf8_lossy(header.value).into()))
            .collect(),
    };
    Ok(Some((head, length)))
}

/// Appends the next bytes that arrive. Fails if the client hangs up or the deadline passes first.
fn read_more(mut stream: &TcpStream, bytes: &mut Vec<u8>, deadline: Instant) -> Result<(), Refusal> {
    let mut chunk = [0; 1 << 16];
    // Once the deadline has passed the timeout is zero, which `set_read_timeout` refuses, so the read fails.
    let timeout_set = stream.set_read_timeout(Some(deadline.saturating_duration_since(Instant::now())));
    let count = timeout_set.and_then(|()| stream.read(&mut chunk)).ok().filter(|&count| count > 0);
    bytes.extend(&chunk[..count.ok_or((408, "the request did not arrive whole"))?]);
    Ok(())
}

/// The reply to one request. It can be streamed as lines of JSON, and ends when it is dropped.
pub struct Reply {
    stream: TcpStream,
    /// Whether the status line and the headers have been sent.
    has_begun: Cell<bool>,
    /// Whether the client has hung up, or a write has failed.
    is_gone: Cell<bool>,
    /// When the connection was last checked for a hang-up.
    checked_at: Cell<Instant>,
}

impl Reply {
    fn new(stream: TcpStream) -> Self {
        let is_gone =
            stream.set_nodelay(true).and_then(|()| stream.set_write_timeout(Some(TIMEOUT))).is_err();
        Self { stream, has_begun: false.into(), is_gone: is_gone.into(), checked_at: Instant::now().into() }
    }

    /// Sends more of the body. Only the first call uses `status` and the media type `kind`, for the headers.
    pub fn send(&self, status: u16, kind: &str, text: &str) {
        let head = match self.has_begun.replace(true) {
            true => String::new(),
            false => format!("HTTP/1.1 {status} \r\nContent-Type: {kind}; charset=utf-8\r\n{HEADERS}\r\n"),
        };
        self.is_gone.set(self.is_gone.get() || (&self.stream).write_all((head + text).as_bytes()).is_err());
    }

    /// Sends one line of JSON, as part of a successful reply.
    pub fn tell(&self, line: &Value) {
        self.tell_with(200, line);
    }

    /// Sends one line of JSON, with this `status` if the reply has not begun.
    pub fn tell_with(&self, status: u16, line: &Value) {
        self.send(status, "application/x-ndjson", &format!("{line}\n"));
    }

    pub fn refuse(&self, (status, reason): Refusal) {
        self.tell_with(status, &json!({"error": reason}));
    }

    /// Whether the client is still connected. It is cheap enough to call in a tight loop.
    pub fn is_wanted(&self) -> bool {
        if !self.is_gone.get() && self.checked_at.get().elapsed() >= POLL_INTERVAL {
            // A read that would block means that the client is waiting, and a read of no bytes that it has hung up.
            let read = self.stream.set_nonblocking(true).and_then(|()| (&self.stream).read(&mut [0; 256]));
            let is_there = read.map_or_else(|error| error.kind() == ErrorKind::WouldBlock, |count| count > 0);
            self.is_gone.set(!is_there || self.stream.set_nonblocking(false).is_err());
            self.checked_at.set(Instant::now());
        }
        !self.is_gone.get()
    }

    /// Sleeps for `time`, or until the client hangs up. Returns whether the client is still connected.
    pub fn pause(&self, time: Duration) -> bool {
        let deadline = Instant::now() + time;
        while self.is_wanted() && Instant::now() < deadline {
            thread::sleep(POLL_INTERVAL);
        }
        self.is_wanted()
    }
}
