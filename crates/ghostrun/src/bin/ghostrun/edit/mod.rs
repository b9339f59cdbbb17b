//! `ghostrun edit`. The page is in `ghostrun-draw`, and `docs/design/editor-server.md` lists the routes.

mod answers;
mod drafts;
mod encoding;
mod game;
mod gate;
mod http;
mod routes;
mod sketches;
mod subject;

use std::io::ErrorKind;
use std::net::{Ipv4Addr, TcpListener};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::arguments::Edit;
use crate::failure::Failure;
use crate::output;
use gate::Gate;
use routes::Editor;
use subject::Subject;

const USUAL_PORT: u16 = 7420;

pub fn run(arguments: &Edit) -> Result<(), Failure> {
    let subject = Subject::open(arguments)?;
    let listener = listen(arguments.port)?;
    let unusable = |error| Failure::new(format!("cannot start the editor: {error}"), "try again");
    let gate = listener.local_addr().and_then(|it| Gate::new(it.port())).map_err(unusable)?;
    output::print(&format!("{}\n", gate.address()))?;
    output::diagnose(&format!(
        "{} Open the address above in a browser, and stop with Ctrl+C.",
        subject.greeting()
    ));
    if !arguments.no_open {
        // Without a browser there is still the address.
        let _ = open::that_detached(gate.address());
    }
    let editor = Editor::new(subject);
    http::serve(&listener, |head| gate.admit(head), |head, body, reply| editor.handle(head, body, reply));
    Ok(())
}

fn listen(port: Option<u16>) -> Result<TcpListener, Failure> {
    let bind = |port| TcpListener::bind((Ipv4Addr::LOCALHOST, port));
    port.map_or_else(|| bind(USUAL_PORT).or_else(|_| bind(0)), bind).map_err(|error| {
        let port = port.unwrap_or(USUAL_PORT);
        let problem = match error.kind() {
            ErrorKind::AddrInUse => {
                format!("port {port} is already in use, perhaps by another ghostrun edit")
            }
            kind => format!("cannot listen on port {port}: {kind}"),
        };
        Failure::new(problem, "give another with --port, or leave that out to have a free one chosen")
    })
}

/// A fault in one request must not cost the user the means to save.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
