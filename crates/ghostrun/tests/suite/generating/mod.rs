//! Tests of the level generator together with the analysis or the command.

#[cfg(feature = "cli")]
mod command;
mod guards;

use ghostrun::{Dungeon, Layout};

const LAYOUTS: [Layout; 2] = [Layout::Bsp, Layout::Prefabs];

/// The settings for a dungeon with this layout and number of rooms, with `change` applied.
fn dungeon(layout: Layout, rooms: usize, change: impl FnOnce(&mut Dungeon)) -> Dungeon {
    let mut dungeon = Dungeon::default();
    (dungeon.layout, dungeon.rooms) = (layout, rooms);
    change(&mut dungeon);
    dungeon
}
