//! Measures the time of a simulation frame with many guards, and counts its allocations.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use anyhow::Result;
use ghostrun::{GuardState, Level, LevelDef, Shape, Simulation, Tuning};
use ghostrun_world::format::shape_corners;
use ghostrun_world::geometry::{Rect, Vec2};

use crate::measure::{target_status, timed};

const FRAMES: usize = 3_600;
const WORK_PER_FRAME: u64 = 20_000;

/// The width of a room in the planted level, which is a square of 12 by 12 rooms.
const ROOM_WIDTH: f64 = 14.0;

thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });

/// The system's allocator, with a count of each thread's allocations.
struct CountingAllocator;

// SAFETY: every call goes on to the system's allocator unchanged.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: as above.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, old: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: as above.
        unsafe { System.realloc(old, layout, size) }
    }

    unsafe fn dealloc(&self, old: *mut u8, layout: Layout) {
        // SAFETY: as above.
        unsafe { System.dealloc(old, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

/// Measures each guard count twice: with all guards on patrol, and then with many of them hunting.
pub fn run(planted: &LevelDef) -> Result<()> {
    println!(
        "| Guards | Set-up ms | Quiet frame µs | Allocations | Disturbed | Mean ms | 99th ms | Worst ms |\n|{}",
        "---|".repeat(8)
    );
    for count in [125, 250, 500, 1000, 2000] {
        let level = Level::new(with_guards(planted, count))?;
        let (set_up, simulation) = timed(|| Simulation::new(&level, Tuning::default()));
        let mut simulation = simulation?;
        simulation.set_player(planted.player.start, false)?;
        let before = ALLOCATIONS.get();
        let (quiet, stepped) =
            timed(|| (0..FRAMES).try_for_each(|_| simulation.step(1.0 / 60.0, WORK_PER_FRAME).map(drop)));
        let allocations = stepped.map(|()| ALLOCATIONS.get() - before)?;
        anyhow::ensure!(disturbed(&simulation) == 0, "a guard was disturbed during the quiet frames");
        // Make a noise in a different room each second, which keeps many of the guards hunting.
        let mut times = Vec::new();
        let mut max_disturbed = 0;
        for frame in 0..FRAMES {
            if frame % 60 == 0 {
                let room = frame / 60 * 37 % 144;
                simulation.make_noise(
                    [room % 12, room / 12].map(|cell| (cell as f64 + 0.5) * ROOM_WIDTH),
                    ROOM_WIDTH,
                )?;
            }
            let (took, stepped) = timed(|| simulation.step(1.0 / 60.0, WORK_PER_FRAME).map(drop));
            times.push(stepped.map(|()| took)?);
            max_disturbed = max_disturbed.max(disturbed(&simulation));
        }
        times.sort_by(f64::total_cmp);
        let mean = times.iter().sum::<f64>() / FRAMES as f64;
        let quiet = 1e3 * quiet / FRAMES as f64;
        let verdict = if count == 500 {
            format!(" ({})", target_status(mean < 1.0 && allocations == 0))
        } else {
            String::new()
        };
        println!(
            "| {count} | {set_up:.0} | {quiet:.1} | {allocations} | up to {max_disturbed} | {mean:.2}{verdict} | {:.2} | {:.1} |",
            times[FRAMES * 99 / 100],
            times[FRAMES - 1]
        );
    }
    Ok(())
}

/// The number of guards who have left their routines.
fn disturbed(simulation: &Simulation) -> usize {
    simulation.guards().filter(|guard| !matches!(guard.state, GuardState::Idle | GuardState::Patrol)).count()
}

/// Returns the planted level with a thirteenth row of rooms and exactly `count` guards, which are copies of
/// its own.
fn with_guards(planted: &LevelDef, count: usize) -> LevelDef {
    let mut def = planted.clone();
    let top = planted.bounds[3];
    let last_row = planted
        .walls
        .iter()
        .map(shape_corners)
        .filter(|corners| Rect::enclosing(corners.clone()).max.y > top - ROOM_WIDTH - 0.1);
    def.walls.extend(
        last_row.map(|corners| {
            Shape::polygon(corners.iter().map(|&corner| (corner + Vec2::Y * ROOM_WIDTH).into()))
        }),
    );
    def.bounds[3] += ROOM_WIDTH;
    // Leave out the guards near the first room, so that the player can stand there unseen.
    let others: Vec<_> =
        planted.guards.iter().filter(|guard| guard.at[0].max(guard.at[1]) > 2.0 * ROOM_WIDTH).collect();
    let copy = |index: usize| {
        let mut guard = others[index * 7 % others.len()].clone();
        guard.id = index.to_string();
        guard.phase = index as f64;
        guard.invulnerable = false;
        guard
    };
    def.guards = (0..count).map(copy).collect();
    def
}
