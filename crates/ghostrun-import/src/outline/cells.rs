use ghostrun_world::geometry::Vec2;

use super::{MOST_CORNERS, Outline};

/// Runs of cells in consecutive rows, each of which shares an edge with the one before.
struct Stack {
    left: Vec<[i64; 2]>,
    right: Vec<[i64; 2]>,
    /// The last run, and the row after it.
    run: [i64; 2],
    end: i64,
}

/// Outlines that cover exactly these cells. Since each is a stack of runs, none has a hole or touches itself.
pub fn around_cells(mut cells: Vec<[i32; 2]>) -> Vec<Outline> {
    cells.sort_unstable_by_key(|&[x, y]| (y, x));
    cells.dedup();
    let (mut done, mut open) = (Vec::new(), Vec::<Stack>::new());
    for row in cells.chunk_by(|a, b| a[1] == b[1]) {
        let y = i64::from(row[0][1]);
        let mut above = std::mem::take(&mut open).into_iter().peekable();
        for run in row.chunk_by(|a, b| i64::from(a[0]) + 1 == i64::from(b[0])) {
            let run = [i64::from(run[0][0]), i64::from(run[0][0]) + run.len() as i64];
            let is_spent = |it: &Stack| {
                it.end != y || it.run[1] <= run[0] || it.left.len() + it.right.len() + 6 > MOST_CORNERS
            };
            done.extend(std::iter::from_fn(|| above.next_if(is_spent)).map(Stack::outline));
            let new = || Stack { left: vec![[run[0], y]], right: vec![[run[1], y]], run, end: y };
            open.push(above.next_if(|it| it.run[0] < run[1]).unwrap_or_else(new).with(run));
        }
        done.extend(above.map(Stack::outline));
    }
    done.extend(open.into_iter().map(Stack::outline));
    done
}

impl Stack {
    fn with(mut self, run: [i64; 2]) -> Self {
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
