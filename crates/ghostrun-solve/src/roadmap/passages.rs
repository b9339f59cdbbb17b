//! The level's passages, such as vents and drops, as one-way connections between roadmap nodes.

use ghostrun_world::geometry::Segment;
use ghostrun_world::ids::DeviceId;
use ghostrun_world::model::World;
use rustc_hash::FxHashMap;

use super::{NodeId, Roadmap};
use crate::effort::Effort;

/// The passages of one roadmap. A passage's length is the number of spacings that the player could walk in the time
/// that it takes.
#[derive(Default)]
pub struct Passages {
    leaving: FxHashMap<NodeId, Vec<(NodeId, f32)>>,
    arriving: FxHashMap<NodeId, Vec<(NodeId, f32)>>,
    far_ends: FxHashMap<DeviceId, NodeId>,
}

impl Passages {
    /// Connects each node from which a passage can be entered to the node at its far end.
    pub(super) async fn on(world: &World, roadmap: &mut Roadmap<'_>, effort: &mut Effort<'_>) -> Self {
        let mut passages = Self::default();
        for (device, [from, to], time) in world.devices().passages() {
            let Some(&end) =
                roadmap.nodes_near(Segment::point(to), world.epsilon() / 2.0, effort).await.first()
            else {
                continue;
            };
            passages.far_ends.insert(device.id, end);
            let length = (time / roadmap.time_to_walk(1.0)) as f32;
            for entry in
                roadmap.nodes_near(Segment::point(from), device.radius + world.epsilon() / 2.0, effort).await
            {
                if world.terrain().can_reach(roadmap.at(entry), device.target(from)) {
                    passages.leaving.entry(entry).or_default().push((end, length));
                    passages.arriving.entry(end).or_default().push((entry, length));
                }
            }
        }
        passages
    }

    /// The far end and the length of each passage that can be entered from `node`.
    #[inline]
    pub fn leaving(&self, node: NodeId) -> &[(NodeId, f32)] {
        self.leaving.get(&node).map_or(&[], Vec::as_slice)
    }

    /// The entry node and the length of each passage that ends at `node`.
    #[inline]
    pub fn arriving(&self, node: NodeId) -> &[(NodeId, f32)] {
        self.arriving.get(&node).map_or(&[], Vec::as_slice)
    }

    /// The node that the passage `device` leads to, if that is on the roadmap.
    pub fn far_end(&self, device: DeviceId) -> Option<NodeId> {
        self.far_ends.get(&device).copied()
    }
}
