//! The generator.

#[cfg(feature = "cli")]
mod command;
mod guards;

use ghostrun::{Dungeon, Layout};

const LAYOUTS: [Layout; 2] = [Layout::Bsp, Layout::Prefabs];

fn dungeon(layout: Layout, rooms: usize, change: impl FnOnce(&mut Dungeon)) -> Dungeon {
    let mut dungeon = Dungeon::default();
    (dungeon.layout, dungeon.rooms) = (layout, rooms);
    change(&mut dungeon);
    dungeon
}
