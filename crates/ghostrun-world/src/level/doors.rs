use super::region::Draftsman;
use super::{Edge, Region};
use crate::format::LevelDef;
use crate::geometry::{BoxTree, Polygon, Rect};
use crate::input::InputError;
use crate::situation::Fact;

/// Obstacles that stand only until a fact holds.
#[derive(Debug, Default)]
pub struct Doors {
    /// In the level's order, which is also that of the first devices.
    pub region: Region,
    edges: BoxTree<(Edge, Fact)>,
    /// The fact that the first door is open.
    first: Fact,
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
        Ok(Self { edges: BoxTree::new(edges), region, first })
    }

    /// The area of the door that `fact` opens.
    pub fn area_of(&self, fact: Fact) -> &Polygon {
        &self.region.polygons()[fact - self.first]
    }

    /// Edges, each with the fact that its door is open.
    #[inline]
    pub fn near(&self, area: Rect) -> impl Iterator<Item = &(Edge, Fact)> {
        self.edges.near(area)
    }
}
