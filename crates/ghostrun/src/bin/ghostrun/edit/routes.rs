//! The editor's state, and the dispatch of each request to the code that answers it.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use ghostrun::drawing::{assets, glyphs};
use ghostrun::level::LevelDef;
use ghostrun::level::examples::{Example, RULES, SCENARIOS};
use ghostrun::text::parse_json;
use serde_json::json;

use super::document::Document;
use super::game::Game;
use super::http::{Head, Reply, Slots};
use super::request::Request;
use super::{answers, sketches};
use crate::examples;
use crate::failure::Failure;

/// The number of slow requests that run at once. Others wait for their turn.
const MAX_JOBS: usize = 4;

/// What the server keeps between requests.
pub struct Editor {
    document: Mutex<Document>,
    /// The playtest in progress. Starting one ends the one before.
    game: Mutex<Option<Game>>,
    jobs: Slots,
}

impl Editor {
    pub fn new(document: Document) -> Self {
        Self { document: document.into(), game: None.into(), jobs: Slots::new(MAX_JOBS) }
    }

    /// Answers a request that has been admitted: a GET for one of the page's files, or a POST to `/api/ROUTE`.
    pub fn handle(&self, head: &Head, body: &[u8], reply: &Reply) {
        match (&head.method[..], assets::find(&head.path), head.path.strip_prefix("/api/")) {
            ("GET", Some((kind, text)), _) => reply.send(200, kind, text),
            ("POST", _, Some(route)) => {
                if let Err(failure) =
                    Request::parse(body).and_then(|request| self.answer(route, &request, reply))
                {
                    reply.tell_with(400, &failure.to_json());
                }
            }
            _ => reply.refuse((404, "there is no such page")),
        }
    }

    /// Answers the routes that are quick, and passes the others to [`Self::answer_slow`].
    fn answer(&self, route: &str, request: &Request, reply: &Reply) -> Result<(), Failure> {
        let answer = match route {
            "open" => json!({
                "subject": locked(&self.document).describe(),
                "schema": parse_json(&LevelDef::json_schema())?,
                "examples": [catalogue(SCENARIOS), catalogue(RULES)],
                "glyphs": glyphs(),
            }),
            "example" => json!({"level": parse_json(examples::text(&request.get::<String>("name")?)?)?}),
            "file" => locked(&self.document).poll(request.get::<Option<String>>("stamp")?.as_deref()),
            "save" => locked(&self.document).save(request)?,
            "drafts" => locked(&self.document).drafts.keep(request.get("drafts")?).map(|()| json!({}))?,
            "step" => self.with_game(request, |game| game.step(request))?,
            _ => return self.answer_slow(route, request, reply),
        };
        reply.tell(&answer);
        Ok(())
    }

    /// Answers the routes that can take long, once a job slot is free. Gives up if the client hangs up first.
    fn answer_slow(&self, route: &str, request: &Request, reply: &Reply) -> Result<(), Failure> {
        let _slot = loop {
            match self.jobs.take() {
                Some(slot) => break slot,
                None if reply.pause(Duration::from_millis(1)) => {}
                None => return Ok(()),
            }
        };
        match route {
            "answers" => answers::tell(request, reply)?,
            "trees" => sketches::trees(request, reply)?,
            "social" => reply.tell(&sketches::social(request)?),
            "generate" => reply.tell(&sketches::dungeon(request)?),
            "play" => {
                let game = Game::new(request)?;
                let mut current = locked(&self.game);
                reply.tell(&json!({"game": game.id}));
                *current = Some(game);
            }
            "review" => reply.tell(&self.with_game(request, |game| Ok(game.run()))?.review(reply)),
            _ => reply.refuse((404, "there is no such route")),
        }
        Ok(())
    }

    /// Calls `act` on the playtest that the request names. Fails if another has been started since.
    fn with_game<T>(
        &self,
        request: &Request,
        act: impl FnOnce(&mut Game) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let id: u32 = request.get("game")?;
        let mut game = locked(&self.game);
        let ended = || Failure::new("another game has been started since", "start again");
        act(game.as_mut().filter(|game| game.id == id).ok_or_else(ended)?)
    }
}

/// The name and the description of each example, as the page lists them.
fn catalogue(examples: &[Example]) -> Vec<[&'static str; 2]> {
    examples.iter().map(|example| [example.name, example.about]).collect()
}

/// Locks a mutex even if it is poisoned, because a panic in one request must not stop the user from saving.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
