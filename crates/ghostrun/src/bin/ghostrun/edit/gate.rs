//! Decides which requests the editor's server answers. Any web page that the user has open can send requests to a
//! local port, so the server checks the Host and Origin headers and a secret token.

use std::io;

use super::http::{Head, Refusal};

pub struct Gate {
    port: u16,
    /// A random secret that is new in each run, and that only the opened page knows.
    token: String,
}

impl Gate {
    pub fn new(port: u16) -> io::Result<Self> {
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Self { port, token: format!("{:032x}", u128::from_le_bytes(secret)) })
    }

    /// The address to open. The token is in the fragment, after `#`, which a browser never sends to any server.
    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/#token={}", self.port, self.token)
    }

    /// Admits a request or refuses it. A GET needs no token, since it fetches only the page's own files, which hold
    /// nothing of the user's.
    pub fn admit(&self, head: &Head) -> Result<(), Refusal> {
        let host = head.header("host").unwrap_or_default();
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        // This stops DNS rebinding, in which a stranger's host name is made to resolve to this machine.
        if !["127.0.0.1", "localhost"].contains(&name) || port != self.port.to_string() {
            Err((403, "the editor answers only to 127.0.0.1 and localhost"))
        } else if head.header("origin").is_some_and(|origin| origin != format!("http://{host}")) {
            Err((403, "the editor answers only to its own page"))
        } else if head.method != "GET"
            && !head.header("x-ghostrun-token").is_some_and(|token| self.is_the_token(token))
        {
            Err((403, "the token is missing, or is from an earlier run"))
        } else {
            Ok(())
        }
    }

    /// Compares in constant time, so that the time of a refusal does not reveal how much of a guess was right.
    fn is_the_token(&self, given: &str) -> bool {
        given.len() == self.token.len()
            && given.bytes().zip(self.token.bytes()).fold(0, |difference, (a, b)| difference | (a ^ b)) == 0
    }
}
