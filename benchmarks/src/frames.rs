//! What a frame costs with many guards, and whether it allocates.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use anyhow::Result;
use ghostrun::{GuardState, Level, LevelDef, Shape, Simulation, Tuning};
use ghostrun_world::geometry::{Rect, Vec2};

use crate::measure::{judged, timed};

const FRAMES: usize = 3_600;
const WORK: u64 = 20_000;

/// The planted level's rooms are this wide, and 144 of them make a square.
const ROOM: f64 = 14.0;

thread_local!(static ALLOCATIONS: Cell<u64> = const { Cell::new(0) });

struct Counting;

// SAFETY: every call goes on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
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
static ALLOCATOR: Counting = Counting;

/// `planted` is a level of 12 by 12 rooms. A thirteenth row is added, and guards are copied or left out.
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
            timed(|| (0..FRAMES).try_for_each(|_| simulation.step(1.0 / 60.0, WORK).map(drop)));
        let allocations = stepped.map(|()| ALLOCATIONS.get() - before)?;
        anyhow::ensure!(disturbed(&simulation) == 0, "the quiet frames were not");
        // A noise in another room each second, which keeps a good share of them hunting.
        let (mut times, mut most) = (Vec::new(), 0);
        for frame in 0..FRAMES {
            if frame % 60 == 0 {
                let room = frame / 60 * 37 % 144;
                simulation.make_noise([room % 12, room / 12].map(|it| (it as f64 + 0.5) * ROOM), ROOM)?;
            }
            let (took, stepped) = timed(|| simulation.step(1.0 / 60.0, WORK).map(drop));
            times.push(stepped.map(|()| took)?);
            most = most.max(disturbed(&simulation));
        }
        times.sort_by(f64::total_cmp);
        let (mean, quiet) = (times.iter().sum::<f64>() / FRAMES as f64, 1e3 * quiet / FRAMES as f64);
        let verdict = if count == 500 {
            format!(" ({})", judged(mean < 1.0 && allocations == 0))
        } else {
            String::new()
        };
        println!(
            "| {count} | {set_up:.0} | {quiet:.1} | {allocations} | up to {most} | {mean:.2}{verdict} | {:.2} | {:.1} |",
            times[FRAMES * 99 / 100],
            times[FRAMES - 1]
        );
    }
    Ok(())
}

fn disturbed(simulation: &Simulation) -> usize {
    simulation.guards().filter(|it| !matches!(it.state, GuardState::Idle | GuardState::Patrol)).count()
}

fn with_guards(planted: &LevelDef, count: usize) -> LevelDef {
    let (mut def, top) = (planted.clone(), planted.bounds[3]);
    let last_row = planted
        .walls
        .iter()
        .map(Shape::corners)
        .filter(|it| Rect::enclosing(it.clone()).max.y > top - ROOM - 0.1);
    def.walls
        .extend(last_row.map(|it| Shape::polygon(it.iter().map(|&corner| (corner + Vec2::Y * ROOM).into()))));
    def.bounds[3] += ROOM;
    // Those of the first room are left out, so that the player stands there unseen.
    let others: Vec<_> = planted.guards.iter().filter(|it| it.at[0].max(it.at[1]) > 2.0 * ROOM).collect();
    let copy = |index: usize| {
        let mut guard = others[index * 7 % others.len()].clone();
        (guard.id, guard.phase, guard.invulnerable) = (index.to_string(), index as f64, false);
        guard
    };
    def.guards = (0..count).map(copy).collect();
    def
}
