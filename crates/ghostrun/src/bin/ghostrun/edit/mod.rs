//! `ghostrun edit`: a local HTTP server for the level editor's page.
//!
//! `http` reads requests, `gate` admits them, and `routes` passes each to the code that answers it. The page itself
//! is in `ghostrun-draw`, and `docs/design/editor-server.md` lists the routes.

mod answers;
mod document;
mod drafts;
mod encoding;
mod game;
mod gate;
mod http;
mod request;
mod routes;
mod sketches;

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};

use crate::arguments::Edit;
use crate::failure::Failure;
use crate::output;
use document::Document;
use gate::Gate;
use routes::Editor;

const DEFAULT_PORT: u16 = 7420;

pub fn run(arguments: &Edit) -> Result<(), Failure> {
    let document = Document::open(arguments)?;
    let listener = listen(arguments.port)?;
    let cannot_start = |error| Failure::new(format!("cannot start the editor: {error}"), "try again");
    let gate = listener.local_addr().and_then(|address| Gate::new(address.port())).map_err(cannot_start)?;
    output::print(&format!("{}\n", gate.address()))?;
    output::diagnose(&format!(
        "{} Open the address above in a browser, and stop with Ctrl+C.",
        document.greeting()
    ));
    if !arguments.no_open {
        // If no browser opens, the user still has the printed address.
        let _ = open::that_detached(gate.address());
    }
    let editor = Editor::new(document);
    http::serve(&listener, |head| gate.admit(head), |head, body, reply| editor.handle(head, body, reply));
    Ok(())
}

/// Listens on this machine only: on `port` if one is given, or else on the default port or any that is free.
fn listen(port: Option<u16>) -> Result<TcpListener, Failure> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    port.map_or_else(|| bind(DEFAULT_PORT).or_else(|_| bind(0)), bind).map_err(|error| {
        let port = port.unwrap_or(DEFAULT_PORT);
        let problem = match error.kind() {
            ErrorKind::AddrInUse => {
                format!("port {port} is already in use, perhaps by another ghostrun edit")
            }
            kind => format!("cannot listen on port {port}: {kind}"),
        };
        Failure::new(problem, "give another with --port, or leave that out to have a free one chosen")
    })
}
