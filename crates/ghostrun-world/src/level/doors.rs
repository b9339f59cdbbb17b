use super::region::Draftsman;
use super::{Edge, Region};
use crate::format::LevelDef;
use crate::geometry::{BoxTree, Rect};
use crate::input::InputError;
use crate::situation::Fact;

/// Obstacles that stand only until a fact holds.
#[derive(Debug, Default)]
pub struct Doors {
    /// In the level's order, which is also that of the first devices.
    pub region: Region,
    edges: BoxTree<(Edge, Fact)>,
}

impl Doors {
    /// `first` is the fact that the first door is open.
    pub(super) fn new(def: &LevelDef, first: Fact, draftsman: &mut Draftsman) -> Result<Self, InputError> {
        if def.doors.is_empty() {
            return Ok(Self::default());
        }
        let region = draftsman.areas("doors", &def.doors, |door| &door.area)?;
        let edges = (first..).zip(region.polygons().chunks(1)).flat_map(|(fact, door)| {
            draftsman.blinds(door).into_iter().map(move |edge| (edge.extent(), (Edge::new(edge), fact)))
        });
        Ok(Self { edges: BoxTree::new(edges), region })
    }

    /// Edges, each with the fact that its door is open.
    #[inline]
    pub fn near(&self, area: Rect) -> impl Iterator<Item = &(Edge, Fact)> {
        self.edges.near(area)
    }
}
