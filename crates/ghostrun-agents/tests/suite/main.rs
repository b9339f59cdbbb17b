//! Tests of guards, players and the companion in whole levels. They share one binary to keep linking quick.

mod companion;
mod guards;
mod hearing;
mod hunts;
mod navigation;
mod plans;
mod players;
mod playing;
mod saves;
