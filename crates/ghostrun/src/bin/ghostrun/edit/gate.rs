//! Who may talk to the editor.

use std::io;

use super::http::{Head, Refusal};

pub struct Gate {
    port: u16,
    token: String,
}

impl Gate {
    pub fn new(port: u16) -> io::Result<Self> {
        let mut secret = [0; 16];
        getrandom::fill(&mut secret).map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Self { port, token: format!("{:032x}", u128::from_le_bytes(secret)) })
    }

    /// A browser sends what follows `#` to nobody.
    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/#token={}", self.port, self.token)
    }

    /// Only the page itself, which holds nothing of the user's, needs no token.
    pub fn admit(&self, head: &Head) -> Result<(), Refusal> {
        let host = head.header("host").unwrap_or_default();
        let (name, port) = host.split_once(':').unwrap_or((host, "80"));
        // Another name may lead here too, and would make a stranger's page count as ours.
        if !["127.0.0.1", "localhost"].contains(&name) || port != self.port.to_string() {
            Err((403, "the editor answers only to 127.0.0.1 and localhost"))
        } else if head.header("origin").is_some_and(|it| it != format!("http://{host}")) {
            Err((403, "the editor answers only to its own page"))
        } else if head.method != "GET"
            && !head.header("x-ghostrun-token").is_some_and(|it| self.is_the_token(it))
        {
            Err((403, "the token is missing, or is from an earlier run"))
        } else {
            Ok(())
        }
    }

    /// It takes as long wherever the first difference is.
    fn is_the_token(&self, given: &str) -> bool {
        given.len() == self.token.len()
            && given.bytes().zip(self.token.bytes()).fold(0, |all, (a, b)| all | (a ^ b)) == 0
    }
}
