//! The flags of `ghostrun simulate`.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use ghostrun::simulation::{Scenario, TimedNoise};
use ghostrun::{Character, Point, Relationship};

use super::values::{numbers, place};
use super::{EditorFlags, Overwrite};

#[derive(Args)]
pub struct Simulate {
    /// A level file, an editor's file, example:NAME for a built-in level, or - for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    pub level: PathBuf,
    /// Write the replay to this file, as one page
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub html: Option<PathBuf>,
    #[command(flatten)]
    pub overwrite: Overwrite,
    /// Print the events and everyone's track as JSON
    #[arg(long)]
    pub json: bool,
    /// Make a noise, at time 0 and heard half the level's diagonal away unless given. May be repeated
    #[arg(long, value_name = "X,Y[,TIME[,EARSHOT]]", value_parser = noise, allow_hyphen_values = true, help_heading = "Scenario")]
    pub noise: Vec<TimedNoise>,
    /// The player follows this plan or recorded route [default: the solver's plan, if nothing else happens]
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath, help_heading = "Scenario")]
    pub route: Option<PathBuf>,
    /// The player keeps still here, crouched if the level lets him
    #[arg(long, value_name = "X,Y", value_parser = place, allow_hyphen_values = true, conflicts_with = "route", help_heading = "Scenario")]
    pub hide: Option<Point>,
    /// A companion sneaks after the player, from the level's start
    #[arg(long, help_heading = "Scenario")]
    pub companion: bool,
    /// Someone walks from one place to another, making way for other walkers. May be repeated
    #[arg(long, value_name = "X,Y,X,Y", value_parser = trip, allow_hyphen_values = true, help_heading = "Scenario")]
    pub walker: Vec<[Point; 2]>,
    /// Someone stands here, and a passer-by goes from start to goal as his spy, ambusher, heckler or friend. May be repeated
    #[arg(long, value_name = "X,Y,FACING,ROLE", value_parser = character, allow_hyphen_values = true, help_heading = "Scenario")]
    pub character: Vec<Character>,
    /// How long to play [default: until the plan is over, all is quiet, or a guard attacks]
    #[arg(long, value_name = "SECONDS", value_parser = duration, help_heading = "Scenario")]
    pub duration: Option<f64>,
    /// How many frames to play in each second
    #[arg(long, value_name = "N", default_value_t = 30.0, value_parser = frame_rate, help_heading = "Scenario")]
    pub frame_rate: f64,
    /// Decides what the guards leave to chance
    #[arg(long, value_name = "N", default_value_t = 0, help_heading = "Guards")]
    pub seed: u32,
    /// Tune the guards or the companion, as in hunt_time=60 or hunting=bryce. May be repeated
    #[arg(long, value_name = "NAME=VALUE", help_heading = "Guards")]
    pub set: Vec<String>,
    #[command(flatten)]
    pub editor: EditorFlags,
}

impl Simulate {
    /// Whether the scenario has no noise, walker or character.
    pub fn is_eventless(&self) -> bool {
        self.noise.is_empty() && self.walker.is_empty() && self.character.is_empty()
    }
}

fn noise(text: &str) -> Result<TimedNoise, &'static str> {
    match numbers(text).as_deref() {
        Some(&[x, y, ref rest @ ..]) if rest.len() <= 2 && rest.iter().all(|&number| number >= 0.0) => {
            let mut noise = TimedNoise::new([x, y], rest.first().copied().unwrap_or(0.0));
            noise.earshot = rest.get(1).copied();
            Ok(noise)
        }
        _ => Err(
            "write a place, and perhaps a time and an earshot that are not negative, such as 12,5 or 12,5,3,20",
        ),
    }
}

fn trip(text: &str) -> Result<[Point; 2], &'static str> {
    match numbers(text).as_deref() {
        Some(&[x0, y0, x1, y1]) => Ok([[x0, y0], [x1, y1]]),
        _ => Err("write where he starts and where he goes, such as 1,2,18,6"),
    }
}

fn character(text: &str) -> Result<Character, &'static str> {
    let help =
        "write a place, a facing in degrees, and spy, ambusher, heckler or friend, such as 12,5,90,spy";
    let (pose, role) = text.rsplit_once(',').ok_or(help)?;
    let relationship = relationship(role.trim()).ok_or(help)?;
    match numbers(pose).as_deref() {
        Some(&[x, y, facing]) => Ok(Character::new([x, y], facing, relationship)),
        _ => Err(help),
    }
}

/// The relationship that a role such as `spy` stands for, or `None` if there is no such role.
pub fn relationship(role: &str) -> Option<Relationship> {
    match role {
        "spy" => Some(Relationship::SPY),
        "ambusher" => Some(Relationship::AMBUSHER),
        "heckler" => Some(Relationship::HECKLER),
        "friend" => Some(Relationship::FRIEND),
        _ => None,
    }
}

fn duration(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|&seconds| seconds > 0.0 && seconds <= Scenario::MAX_DURATION)
        .ok_or("write a number above 0, and at most 3600")
}

fn frame_rate(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|rate| (1.0..=240.0).contains(rate)).ok_or("write a number from 1 to 240")
}
