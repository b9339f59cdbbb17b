//! A layer of a certificate, with its portals and states checked for form and indexed.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use glam::DVec2;

use crate::cells::Cells;
use crate::claims::Routine;
use crate::clock::Clock;
use crate::format::{self, FOREVER, Location};
use crate::front::{Origin, pieces};
use crate::geometry::{Segment, Span};
use crate::guard::World;
use crate::past::Past;

/// The share of its time by which a state may be late, besides a fixed distance.
pub const LATENESS: f64 = 3e-14;

/// Something for each portal or cell, by its index and the dial.
type ByDial<T> = HashMap<(usize, usize), T>;

/// A layer of the certificate, ready for use.
pub struct Layer<'a> {
    pub file: &'a format::Layer,
    pub past: Past<'a>,
    pub clock: &'a Clock<'a>,
    pub speed: f64,
    /// The routine of the guard who sees a body, if one does.
    pub witness: Option<Routine<'a>>,
    /// The states on each portal.
    pub on_portals: ByDial<Vec<&'a format::State>>,
    /// The states inside each cell.
    pub in_cells: ByDial<Vec<&'a format::State>>,
    /// The indices of each cell's portals.
    portals_of: HashMap<usize, Vec<usize>>,
    /// The safe intervals of each cell. They are worked out on first use.
    pub safe: RefCell<ByDial<Rc<[Span]>>>,
}

impl<'a> Layer<'a> {
    /// Checks that the portals and the states of `file` are well formed.
    pub fn new(
        world: &World<'_>,
        cells: &Cells,
        clocks: &'a [Clock<'a>],
        file: &'a format::Layer,
        tolerance: f64,
    ) -> Result<Self, String> {
        let (past, clock) = (Past::of(world, file)?, clocks.get(file.clock).ok_or("a layer has no clock")?);
        let witness = past.alarm.map(|(guard, _)| Routine {
            guard,
            since: None,
            turned: [0.0; 2],
            timeline: world.timeline(guard).clone(),
        });
        let speed = world.speed(past.is_carrying());
        let (mut on_portals, mut in_cells, mut portals_of) =
            (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        for (index, &(a, b, from, to)) in file.portals.iter().enumerate() {
            for cell in [a, b] {
                if a == b || ![from, to].iter().all(|&end| cells.holds(cell, end.into(), tolerance)) {
                    return Err(format!("portal {index} is not on a border of cell {cell}"));
                }
                portals_of.entry(cell).or_default().push(index);
            }
        }
        for state in &file.states {
            let is_gentle = |pair: &[[f64; 2]]| {
                let ([x0, t0], [x1, t1]) = (pair[0], pair[1]);
                x0 <= x1 && (t1 - t0).abs() * speed <= x1 - x0 + tolerance / 8.0 + LATENESS / 8.0 * t0 * speed
            };
            let length = match state.location {
                Location::Portal(portal) => {
                    let &(.., from, to) = file.portals.get(portal).ok_or("a state has no portal")?;
                    DVec2::from(from).distance(to.into())
                }
                _ => 0.0,
            };
            let is_in_range = |&[x, time]: &[f64; 2]| {
                (-tolerance..=length + tolerance).contains(&x) && time.abs() <= FOREVER
            };
            let is_sound = |front: &format::Front| {
                (2..=16).contains(&front.len())
                    && front.windows(2).all(is_gentle)
                    && front.iter().all(is_in_range)
            };
            if state.dial >= clock.dials
                || !is_sound(&state.from)
                || !state.meters.iter().all(|(_, front)| is_sound(front))
            {
                return Err("a state has a dial or a front that cannot be".into());
            }
            match state.location {
                Location::Portal(portal) => on_portals.entry((portal, state.dial)).or_default().push(state),
                Location::Point(cell, _) | Location::Cell(cell) => {
                    in_cells.entry((cell, state.dial)).or_default().push(state)
                }
            }
        }
        Ok(Self {
            file,
            past,
            clock,
            speed,
            witness,
            on_portals,
            in_cells,
            portals_of,
            safe: RefCell::default(),
        })
    }

    /// The indices of the portals of `cell`.
    pub fn portals_of(&self, cell: usize) -> &[usize] {
        self.portals_of.get(&cell).map_or(&[], Vec::as_slice)
    }

    pub fn portal(&self, index: usize) -> Segment {
        let (.., from, to) = self.file.portals[index];
        [from.into(), to.into()]
    }

    /// `front`, with each time turned into a distance and moved by `shift`.
    pub fn walked(&self, front: &format::Front, shift: impl Fn(f64) -> f64) -> Vec<[f64; 2]> {
        front.iter().map(|&[x, time]| [x, time * self.speed + shift(time * self.speed)]).collect()
    }

    /// Where and when a player sets out who is at `location` no sooner than `front` says.
    pub fn origin(&self, location: Location, front: &format::Front) -> Origin {
        let (corners, everywhere) = (self.walked(front, |_| 0.0), [-FOREVER, FOREVER]);
        let on = |segment: Segment| Origin::Pieces(pieces(segment, &corners, everywhere).collect());
        match location {
            Location::Portal(portal) => on(self.portal(portal)),
            Location::Point(_, at) => on([at.into(); 2]),
            Location::Cell(_) => Origin::Anywhere(on([DVec2::ZERO; 2]).earliest()),
        }
    }
}
