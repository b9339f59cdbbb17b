//! One request to a connection, with a bound on all that a client can make the server hold or wait for.
//!
//! The usual small servers give no sign that a client has hung up, which is how the page cancels a solve.

use std::cell::Cell;
use std::io::{ErrorKind, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use ghostrun_world::limits;
use serde_json::{Value, json};

const MOST_CONNECTIONS: usize = 64;
const HEAD_BYTES: usize = 32 << 10;
/// A level's text is sent as a JSON string, whose escapes can double its length.
const BODY_BYTES: usize = 2 * limits::FILE_BYTES + (1 << 20);
/// For a whole request to arrive, and for each write.
const PATIENCE: Duration = Duration::from_secs(10);
/// How long the rest of a refused request is read and thrown away. Closing at once could lose the refusal.
const LINGER: Duration = Duration::from_millis(300);
const BETWEEN_CHECKS: Duration = Duration::from_millis(2);
const HEADERS: &str = "Connection: close\r\nCache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n\
    Referrer-Policy: no-referrer\r\nCross-Origin-Resource-Policy: same-origin\r\n\
    Content-Security-Policy: default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; \
    connect-src 'self'; img-src 'self'; frame-ancestors 'none'; form-action 'none'\r\n";

/// A status and its reason.
pub type Refusal = (u16, &'static str);

pub struct Head {
    pub method: String,
    pub path: String,
    headers: Vec<(String, String)>,
}

impl Head {
    /// One that is given twice is empty, and so matches nothing.
    pub fn header(&self, name: &str) -> Option<&str> {
        let mut values = self.headers.iter().filter(|it| it.0.eq_ignore_ascii_case(name));
        let first = values.next()?;
        Some(if values.next().is_none() { &first.1 } else { "" })
    }
}

/// So many of something, each given back when its `Slot` is dropped.
pub struct Slots(AtomicUsize);
pub struct Slot<'a>(&'a Slots);

impl Slots {
    pub fn new(count: usize) -> Self {
        Self(count.into())
    }

    pub fn take(&self) -> Option<Slot<'_>> {
        self.0
            .fetch_update(Ordering::SeqCst, Ordering::SeqCst, |free| free.checked_sub(1))
            .ok()
            .map(|_| Slot(self))
    }
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        self.0.0.fetch_add(1, Ordering::SeqCst);
    }
}

/// Runs for ever. A body is read only once its head has been admitted.
pub fn serve(
    listener: &TcpListener,
    admit: impl Fn(&Head) -> Result<(), Refusal> + Sync,
    handle: impl Fn(&Head, &[u8], &Reply) + Sync,
) {
    let (slots, admit, handle) = (Slots::new(MOST_CONNECTIONS), &admit, &handle);
    thread::scope(|scope| {
        for reply in listener.incoming().flatten().map(Reply::new) {
            let Some(slot) = slots.take() else {
                reply.refuse((503, "there are too many connections"));
                continue;
            };
            let converse = move || {
                match read(&reply.stream, admit) {
                    Ok((head, body)) => handle(&head, &body, &reply),
                    Err(refusal) => {
                        reply.refuse(refusal);
                        let (_, end) = (reply.stream.shutdown(Shutdown::Write), Instant::now() + LINGER);
                        while read_more(&reply.stream, &mut Vec::new(), end).is_ok() {}
                    }
                }
                drop(slot);
            };
            // With no thread to be had, the connection closes.
            let _ = thread::Builder::new().spawn_scoped(scope, converse);
        }
    });
}

fn read(
    stream: &TcpStream,
    admit: impl Fn(&Head) -> Result<(), Refusal>,
) -> Result<(Head, Vec<u8>), Refusal> {
    let (mut bytes, end) = (Vec::new(), Instant::now() + PATIENCE);
    let (head, head_length) = loop {
        read_more(stream, &mut bytes, end)?;
        match parse(&bytes[..bytes.len().min(HEAD_BYTES)])? {
            Some(found) => break found,
            None if bytes.len() >= HEAD_BYTES => return Err((431, "the headers are too large")),
            None => {}
        }
    };
    admit(&head)?;
    let length = head.header("content-length").map_or(Ok(0), str::parse::<usize>);
    let length = length.ok().filter(|_| head.header("transfer-encoding").is_none());
    let length = length.ok_or((411, "the request needs one Content-Length"))?;
    if length > BODY_BYTES {
        return Err((413, "the request is larger than any level may be"));
    }
    bytes.drain(..head_length);
    while bytes.len() < length {
        read_more(stream, &mut bytes, end)?;
    }
    bytes.truncate(length);
    Ok((head, bytes))
}

fn parse(bytes: &[u8]) -> Result<Option<(Head, usize)>, Refusal> {
    let mut headers = [httparse::EMPTY_HEADER; 64];
    let mut request = httparse::Request::new(&mut headers);
    let httparse::Status::Complete(length) = request.parse(bytes).map_err(|_| (400, "this is not HTTP"))?
    else {
        return Ok(None);
    };
    let head = Head {
        method: request.method.unwrap_or_default().into(),
        path: request.path.and_then(|it| it.split('?').next()).unwrap_or_default().into(),
        headers: request
            .headers
            .iter()
            .map(|it| (it.name.into(), String::from_utf8_lossy(it.value).into()))
            .collect(),
    };
    Ok(Some((head, length)))
}

fn read_more(mut stream: &TcpStream, bytes: &mut Vec<u8>, end: Instant) -> Result<(), Refusal> {
    let mut chunk = [0; 1 << 16];
    // A timeout of zero is an error, which is what is wanted.
    let count = stream.set_read_timeout(Some(end.saturating_duration_since(Instant::now())));
    let count = count.and_then(|()| stream.read(&mut chunk)).ok().filter(|&it| it > 0);
    bytes.extend(&chunk[..count.ok_or((408, "the request did not arrive whole"))?]);
    Ok(())
}

pub struct Reply {
    stream: TcpStream,
    has_begun: Cell<bool>,
    is_gone: Cell<bool>,
    checked_at: Cell<Instant>,
}

impl Reply {
    fn new(stream: TcpStream) -> Self {
        let is_gone =
            stream.set_nodelay(true).and_then(|()| stream.set_write_timeout(Some(PATIENCE))).is_err();
        Self { stream, has_begun: false.into(), is_gone: is_gone.into(), checked_at: Instant::now().into() }
    }

    /// The `status` and the `kind` count only the first time.
    pub fn send(&self, status: u16, kind: &str, text: &str) {
        let head = match self.has_begun.replace(true) {
            true => String::new(),
            false => format!("HTTP/1.1 {status} \r\nContent-Type: {kind}; charset=utf-8\r\n{HEADERS}\r\n"),
        };
        self.is_gone.set(self.is_gone.get() || (&self.stream).write_all((head + text).as_bytes()).is_err());
    }

    /// One line of an answer.
    pub fn tell(&self, line: &Value) {
        self.tell_with(200, line);
    }

    pub fn tell_with(&self, status: u16, line: &Value) {
        self.send(status, "application/x-ndjson", &format!("{line}\n"));
    }

    pub fn refuse(&self, (status, reason): Refusal) {
        self.tell_with(status, &json!({"error": reason}));
    }

    /// Whether the client is still there. It is cheap enough to ask all the time.
    pub fn is_wanted(&self) -> bool {
        if !self.is_gone.get() && self.checked_at.get().elapsed() >= BETWEEN_CHECKS {
            let read = self.stream.set_nonblocking(true).and_then(|()| (&self.stream).read(&mut [0; 256]));
            let is_there = read.map_or_else(|error| error.kind() == ErrorKind::WouldBlock, |count| count > 0);
            self.is_gone.set(!is_there || self.stream.set_nonblocking(false).is_err());
            self.checked_at.set(Instant::now());
        }
        !self.is_gone.get()
    }

    /// Says whether the client is still there after `time`, and returns early if he is not.
    pub fn pause(&self, time: Duration) -> bool {
        let end = Instant::now() + time;
        while self.is_wanted() && Instant::now() < end {
            thread::sleep(BETWEEN_CHECKS);
        }
        self.is_wanted()
    }
}
