//! Tests of which requests the editor's server accepts, and of its limits on them.

use serde_json::json;

use super::{Reply, Server};
use crate::sandbox::Sandbox;

/// The API routes, separated by spaces.
const ROUTES: &str = "open example file save drafts step answers trees social generate play review";

#[test]
fn the_page_comes_from_the_binary_and_may_load_nothing_else() {
    let server = Server::start(&Sandbox::new(), "");
    let get =
        |path: &str| server.send(&format!("GET {path}"), &format!("Host: localhost:{}\r\n", server.port), "");
    let page = get("/");
    assert!(page.headers.contains("default-src 'none'") && page.headers.contains("frame-ancestors 'none'"));
    let text = page.text();
    assert!(text.contains("/editor.bundle.js") && !text.contains(&server.token));
    assert!(get("/editor.bundle.js").headers.contains("text/javascript"));
    for path in ["/solved.json", "/../solved.json", "/editor/../../Cargo.toml", "/api/open", "//"] {
        assert_eq!(get(path).status, 404, "{path}");
    }
}

#[test]
fn every_route_needs_the_token_of_this_run() {
    let sandbox = Sandbox::new();
    let [earlier, server] = [(); 2].map(|()| Server::start(&sandbox, "solved.json"));
    let before = sandbox.read("solved.json");
    let body =
        json!({"text": "{}", "stamp": server.subject()["news"]["stamp"], "drafts": {"tab": {"at": 1}}})
            .to_string();
    for route in ROUTES.split(' ') {
        assert_ne!(server.post(route, json!({})).status, 404, "{route}");
        for token in [None, Some(""), Some(&earlier.token), Some(&server.token[1..])] {
            let token = token.map_or(String::new(), |token| format!("x-ghostrun-token: {token}\r\n"));
            let headers = format!("Host: 127.0.0.1:{}\r\n{token}", server.port);
            assert_eq!(server.send(&format!("POST /api/{route}"), &headers, &body).status, 403, "{route}");
        }
    }
    assert_eq!(sandbox.read("solved.json"), before);
    assert_eq!(server.subject()["drafts"], json!({}));
}

#[test]
fn a_foreign_host_or_origin_is_refused_even_with_the_token() {
    let server = Server::start(&Sandbox::new(), "");
    let (port, own) = (server.port, format!("Host: 127.0.0.1:{}\r\n", server.port));
    let status = |start: &str, headers: &str| {
        server.send(start, &format!("{headers}x-ghostrun-token: {}\r\n", server.token), "{}").status
    };
    for start in ["GET /", "POST /api/open"] {
        assert_eq!(status(start, &format!("{own}Origin: http://127.0.0.1:{port}\r\n")), 200);
        for headers in [
            String::new(),
            format!("Host: game.example:{port}\r\n"),
            format!("Host: localhost.game.example:{port}\r\n"),
            "Host: 127.0.0.1\r\n".into(),
            format!("{own}Host: game.example\r\n"),
            format!("{own}Origin: http://game.example\r\n"),
            format!("{own}Origin: null\r\n"),
            format!("{own}Origin: http://127.0.0.1:{}\r\n", port - 1),
        ] {
            assert_eq!(status(start, &headers), 403, "{start} with {headers}");
        }
    }
}

/// Only Linux gives all of 127/8 to the machine itself.
#[cfg(target_os = "linux")]
#[test]
fn it_listens_on_one_loopback_address_alone() {
    let server = Server::start(&Sandbox::new(), "");
    assert!(std::net::TcpListener::bind(("127.0.0.2", server.port)).is_ok(), "it holds the port everywhere");
}

#[test]
fn what_is_too_large_or_malformed_is_refused_and_the_server_goes_on() {
    let server = Server::start(&Sandbox::new(), "");
    let status =
        |more: &str, body: &str| server.send("POST /api/open", &(server.credentials() + more), body).status;
    assert_eq!(status("Content-Length: 100000000\r\n", ""), 413);
    assert_eq!(status("Content-Length: -1\r\n", ""), 411);
    assert_eq!(status("Transfer-Encoding: chunked\r\n", ""), 411);
    assert_eq!(status(&format!("Padding: {}\r\n", "x".repeat(40_000)), ""), 431);
    assert_eq!(status("", "{"), 400);
    assert_eq!(status("", &"[".repeat(100_000)), 400);
    assert_eq!(server.send("\u{1}", "", "").status, 400);
    for route in ROUTES.split(' ').filter(|route| !["open", "file"].contains(route)) {
        for body in [json!(7), json!({"level": [], "game": -1, "name": 1, "rooms": "many"})] {
            let mut reply = server.post(route, body);
            assert!(reply.status == 400 && reply.next_with("error").is_string(), "{route}");
        }
    }
    assert_eq!(status("", "{}"), 200);
}

#[test]
fn connections_are_bounded() {
    let server = Server::start(&Sandbox::new(), "");
    let held = Vec::from_iter((0..64).map(|_| server.connect()));
    assert_eq!(Reply::from(server.connect()).status, 503);
    // Connections that send nothing time out.
    assert!(held.into_iter().all(|stream| Reply::from(stream).status == 408));
    assert!(server.subject().is_object());
}

#[test]
fn a_port_in_use_is_named() {
    let sandbox = Sandbox::new();
    let server = Server::start(&sandbox, "");
    let run = sandbox.run(&format!("edit --no-open --port {}", server.port));
    assert_eq!(run.code, 2);
    assert!(run.err.contains(&format!("port {} is already in use", server.port)), "{}", run.err);
}

#[test]
fn what_is_no_level_is_not_opened_to_be_written_over() {
    let sandbox = Sandbox::new();
    sandbox.write("package.json", json!({"name": "game", "dependencies": {}}));
    sandbox.write("cut.json", "{\"bounds\": [0, 0,");
    for name in ["package.json", "cut.json", "absent/new.json", "absent.tmx", "example:absent", "."] {
        let run = sandbox.run(&format!("edit --no-open --port 0 {name}"));
        assert_eq!((run.code, &run.out[..]), (2, ""), "{name}");
    }
}
