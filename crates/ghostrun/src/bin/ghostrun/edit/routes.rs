//! From a request to the code that answers it.

use std::sync::Mutex;
use std::time::Duration;

use clap::ValueEnum;
use ghostrun::{Level, LevelDef};
use ghostrun_draw::{assets, glyphs};
use ghostrun_world::read_any;
use ghostrun_world::text::quoted;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::game::Game;
use super::http::{Head, Reply, Slots};
use super::subject::Subject;
use super::{answers, locked, sketches};
use crate::examples;
use crate::failure::Failure;

/// Searches that run at once. Others wait for their turn.
const MOST_JOBS: usize = 4;

pub struct Editor {
    subject: Mutex<Subject>,
    game: Mutex<Option<Game>>,
    jobs: Slots,
}

/// The body of a request.
pub struct Asked(Value);

impl Asked {
    pub fn get<T: DeserializeOwned>(&self, key: &str) -> Result<T, Failure> {
        T::deserialize(&self.0[key]).map_err(|error| faulty(key, &error.to_string()))
    }

    /// One of the words that a flag takes, or if there is none the `usual` one.
    pub fn word<T: ValueEnum>(&self, key: &str, usual: T) -> Result<T, Failure> {
        self.get::<Option<String>>(key)?
            .map_or(Ok(usual), |it| T::from_str(&it, false).map_err(|error| faulty(key, &error)))
    }

    pub fn level(&self) -> Result<Level, Failure> {
        let level = Some(&self.0["level"]).filter(|it| it.is_object());
        Ok(Level::from_json(level.ok_or_else(|| faulty("level", "it is not an object"))?.to_string())?)
    }
}

pub fn faulty(key: &str, problem: &str) -> Failure {
    Failure::new(
        format!("the request's {} is wrong: {problem}", quoted(key)),
        "correct it, or reload the page",
    )
}

impl Editor {
    pub fn new(subject: Subject) -> Self {
        Self { subject: subject.into(), game: None.into(), jobs: Slots::new(MOST_JOBS) }
    }

    pub fn handle(&self, head: &Head, body: &[u8], reply: &Reply) {
        match (&head.method[..], assets::find(&head.path), head.path.strip_prefix("/api/")) {
            ("GET", Some((kind, text)), _) => reply.send(200, kind, text),
            ("POST", _, Some(route)) => {
                let asked = serde_json::from_slice(body).map_err(|error| faulty("body", &error.to_string()));
                if let Err(failure) = asked.and_then(|it| self.answer(route, &Asked(it), reply)) {
                    reply.tell_with(400, &failure.to_json());
                }
            }
            _ => reply.refuse((404, "there is no such page")),
        }
    }

    fn answer(&self, route: &str, asked: &Asked, reply: &Reply) -> Result<(), Failure> {
        let answer = match route {
            "open" => json!({
                "subject": locked(&self.subject).describe(),
                "schema": read_any(&LevelDef::json_schema())?,
                "examples": examples::catalogue(),
                "glyphs": glyphs(),
            }),
            "example" => json!({"level": read_any(examples::text(&asked.get::<String>("name")?)?)?}),
            "file" => locked(&self.subject).news(asked.get::<Option<String>>("stamp")?.as_deref()),
            "save" => locked(&self.subject).save(asked)?,
            "drafts" => locked(&self.subject).drafts.keep(asked.get("drafts")?).map(|()| json!({}))?,
            "step" => self.with_the_game(asked, |game| game.step(asked))?,
            _ => return self.work(route, asked, reply),
        };
        reply.tell(&answer);
        Ok(())
    }

    /// The routes that can take long.
    fn work(&self, route: &str, asked: &Asked, reply: &Reply) -> Result<(), Failure> {
        let _slot = loop {
            match self.jobs.take() {
                Some(slot) => break slot,
                None if reply.pause(Duration::from_millis(1)) => {}
                None => return Ok(()),
            }
        };
        match route {
            "answers" => answers::tell(asked, reply)?,
            "trees" => sketches::trees(asked, reply)?,
            "social" => reply.tell(&sketches::social(asked)?),
            "generate" => reply.tell(&sketches::dungeon(asked)?),
            "play" => {
                let game = Game::new(asked)?;
                let mut current = locked(&self.game);
                reply.tell(&json!({"game": game.id}));
                *current = Some(game);
            }
            "review" => reply.tell(&self.with_the_game(asked, |game| Ok(game.run()))?.review(reply)),
            _ => reply.refuse((404, "there is no such route")),
        }
        Ok(())
    }

    fn with_the_game<T>(
        &self,
        asked: &Asked,
        act: impl FnOnce(&mut Game) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let (id, mut game) = (asked.get::<u32>("game")?, locked(&self.game));
        let ended = || Failure::new("another game has been started since", "start again");
        act(game.as_mut().filter(|it| it.id == id).ok_or_else(ended)?)
    }
}
