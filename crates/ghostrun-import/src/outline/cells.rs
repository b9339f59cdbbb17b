//! Merges grid cells into a few polygons, with a scanline over the rows.

use ghostrun_world::geometry::Vec2;

use super::{MAX_CORNERS, Outline};

/// A polygon under construction: one run of cells in each of several consecutive rows. Each run shares an
/// edge with the run before.
struct Strip {
    /// The corners of the left side, from the first row on.
    left: Vec<[i64; 2]>,
    right: Vec<[i64; 2]>,
    /// The last run: its first column, and the column after its last.
    run: [i64; 2],
    /// The row after the last run.
    end: i64,
}

/// Outlines that cover exactly `cells`, in columns and rows. Each has one run per row, so none has a hole or
/// touches itself.
pub fn outlines_of_cells(mut cells: Vec<[i32; 2]>) -> Vec<Outline> {
    cells.sort_unstable_by_key(|&[x, y]| (y, x));
    cells.dedup();
    let mut done = Vec::new();
    let mut open = Vec::<Strip>::new();
    for row in cells.chunk_by(|a, b| a[1] == b[1]) {
        let y = i64::from(row[0][1]);
        let mut previous_row = std::mem::take(&mut open).into_iter().peekable();
        for run in row.chunk_by(|a, b| i64::from(a[0]) + 1 == i64::from(b[0])) {
            let run = [i64::from(run[0][0]), i64::from(run[0][0]) + run.len() as i64];
            // A strip ends if it skips a row, lies wholly left of this run, or has too many corners to grow.
            let is_finished = |strip: &Strip| {
                strip.end != y
                    || strip.run[1] <= run[0]
                    || strip.left.len() + strip.right.len() + 6 > MAX_CORNERS
            };
            done.extend(std::iter::from_fn(|| previous_row.next_if(is_finished)).map(Strip::outline));
            let new = || Strip { left: vec![[run[0], y]], right: vec![[run[1], y]], run, end: y };
            open.push(previous_row.next_if(|strip| strip.run[0] < run[1]).unwrap_or_else(new).extended(run));
        }
        done.extend(previous_row.map(Strip::outline));
    }
    done.extend(open.into_iter().map(Strip::outline));
    done
}

impl Strip {
    /// Extends the strip by `run` in the next row.
    fn extended(mut self, run: [i64; 2]) -> Self {
        for (side, corners) in [&mut self.left, &mut self.right].into_iter().enumerate() {
            if run[side] != self.run[side] {
                corners.extend([[self.run[side], self.end], [run[side], self.end]]);
            }
        }
        Self { run, end: self.end + 1, ..self }
    }

    fn outline(self) -> Outline {
        let last = [[self.run[0], self.end], [self.run[1], self.end]];
        let corners = self.left.into_iter().chain(last).chain(self.right.into_iter().rev());
        corners.map(|[x, y]| Vec2::new(x as f64, y as f64)).collect()
    }
}
