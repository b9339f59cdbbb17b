//! Adds a game object's colliders to the scene, with the settings that they take from their rigid body, their
//! effector and their composite.

use ghostrun_world::InputError;
use ghostrun_world::text::{listed, quoted};

use super::Reader;
use super::auto_tiling::AutoTiling;
use super::colliders::{padded, shape};
use super::composite::{Composite, Operation, Part};
use super::contacts::Filter;
use super::transform::WorldTransform;
use super::yaml::Object;
use crate::read::json::{Fields, Json};
use crate::scene::{Node, NodeId, NodeType, PhysicsBody, Unreadable};

const EFFECTORS: [&str; 5] =
    ["PlatformEffector2D", "SurfaceEffector2D", "AreaEffector2D", "PointEffector2D", "BuoyancyEffector2D"];

impl<'a> Reader<'a> {
    /// Adds a node under `parent` for each collider among `components`.
    pub(super) fn add_colliders(
        &mut self,
        parent: NodeId,
        transform: &'a Object,
        components: &[&'a Object],
        place: WorldTransform,
    ) -> Result<(), InputError> {
        let renderer =
            self.hierarchy.beside(transform, "SpriteRenderer").map_or(&Json::Null, |it| &it.fields);
        for &collider in components.iter().filter(|component| component.is_a_collider()) {
            let mut node = Node { pose: place.pose, ..self.collider_node(collider, transform)? };
            // A part of a composite has the composite's edge radius.
            let is_whole = self.composite_of(collider, transform).is_none();
            let radius = if is_whole { collider.fields.number_or("m_EdgeRadius", 0.0)? } else { 0.0 };
            let tiling = AutoTiling::of(&collider.fields, renderer)?;
            match shape(&collider.class, &collider.fields, place, tiling.as_ref())? {
                Ok(figures) => node.figures = padded(figures, radius),
                Err(cause) => node.unreadable = Some(Unreadable::Shape(cause)),
            }
            let id = self.scene.add(parent, node)?;
            if !self.scene.nodes[id].is_disabled {
                self.balance_of_3d += if collider.is_2d() { -1 } else { 1 };
            }
            if &*collider.class == "CompositeCollider2D" {
                self.composites.push(Composite { component: collider, node: id, place });
            }
            self.join_composite(collider, transform, id)?;
        }
        let obstacle = self.hierarchy.beside(transform, "NavMeshObstacle").filter(|it| it.is_enabled());
        if let Some(obstacle) = obstacle.filter(|_| !components.iter().any(|it| it.is_a_collider())) {
            // It stops nothing but agents, so it has no body. A mapping can still name it as an obstacle.
            let figures = shape(&obstacle.class, &obstacle.fields, place, None)?.unwrap_or_default();
            let node = Node { figures, pose: place.pose, ..Node::new(NodeType::Collider, "") };
            self.navigation_obstacles.push(self.scene.add(parent, node)?);
        }
        Ok(())
    }

    /// The composite that `collider` is a part of. The two must be attached to the same rigid body.
    fn composite_of(&self, collider: &Object, transform: &'a Object) -> Option<&'a Object> {
        Operation::of(&collider.fields).filter(|_| &*collider.class != "EdgeCollider2D")?;
        let nearest = self.hierarchy.nearest(transform, &["CompositeCollider2D", "Rigidbody2D"])?;
        (&*nearest.class == "CompositeCollider2D" && nearest.id != collider.id).then_some(nearest)
    }

    /// Notes that the node `id` holds shapes of `collider`, if that is a part of a composite.
    pub(super) fn join_composite(
        &mut self,
        collider: &Object,
        transform: &'a Object,
        id: NodeId,
    ) -> Result<(), InputError> {
        let composite = self.composite_of(collider, transform).filter(|_| !self.scene.nodes[id].is_disabled);
        if let Some((composite, operation)) = composite.zip(Operation::of(&collider.fields)) {
            let order = collider.fields.number_or("m_CompositeOrder", 0.0)? as i64;
            let extrusion = collider.fields.number_or("m_ExtrusionFactor", 0.0)?;
            let part = Part { node: id, collider: collider.id, operation, order, extrusion };
            self.parts.entry(composite.id).or_default().push(part);
        }
        Ok(())
    }

    /// A node with the physics settings of `collider`, and no shape yet.
    pub(super) fn collider_node(
        &mut self,
        collider: &'a Object,
        transform: &'a Object,
    ) -> Result<Node, InputError> {
        let settings = self.composite_of(collider, transform).unwrap_or(collider);
        let body_class = if collider.is_2d() { "Rigidbody2D" } else { "Rigidbody" };
        let attached = self.hierarchy.nearest(transform, &[body_class]);
        let rigid_body = attached.map_or(&Json::Null, |it| &it.fields);
        let effector = EFFECTORS
            .iter()
            .filter_map(|class| self.hierarchy.beside(settings, class))
            .find(|effector| effector.is_enabled() && settings.fields.text("m_UsedByEffector") == "1");
        let layer = self.hierarchy.game_object(settings)?.fields.text("m_Layer");

        let mut node = Node::new(NodeType::Collider, "");
        node.physics_layers = self.project.layer(layer);
        node.is_disabled =
            !collider.is_enabled() || !settings.is_enabled() || rigid_body.text("m_Simulated") == "0";
        let mut body = PhysicsBody::on_all_layers(settings.fields.text("m_IsTrigger") != "1");
        if let Some(layer) = layer.parse().ok().filter(|&layer: &u8| layer < 32 && body.is_solid) {
            match self.filters.bit(self.filter(layer, settings, rigid_body, effector)) {
                Some(bit) => body.layers = bit,
                None => node.caveats.push(
                    "it is taken to collide with everything, as the scene has more than 32 combinations of layers and layer overrides".into(),
                ),
            }
        }
        node.body = Some(body);
        // A rigid body with a script is most often a character, which is meant to move.
        let is_a_prop = |it: &Object| is_loose(it) && self.hierarchy.beside(it, "MonoBehaviour").is_none();
        if body.is_solid && settings.id == collider.id && attached.is_some_and(is_a_prop) {
            node.caveats.push("it is a rigid body, which may fall or be pushed, but is read as fixed".into());
        }
        if let Some(effector) = effector.filter(|effector| effector.fields.text("m_UseOneWay") != "0") {
            node.caveats.push(match &*effector.class {
                "PlatformEffector2D" => "its PlatformEffector2D lets the player through one way, but it is taken to block both ways".into(),
                class => format!("its {class} pushes the player, which is left out"),
            });
        }
        let is_laid_out = self.hierarchy.parent(transform).is_some_and(|it| &*it.class == "RectTransform");
        if is_laid_out && &*transform.class == "RectTransform" {
            node.caveats.push("its RectTransform is taken to be anchored at its parent's pivot".into());
        }
        Ok(node)
    }

    /// The overrides of a collider and of its rigid body add up. An effector's mask replaces the matrix.
    fn filter(&self, layer: u8, collider: &Object, rigid_body: &Json, effector: Option<&Object>) -> Filter {
        let bits = |fields: &Json, key: &str| fields[key].text("m_Bits").parse::<i64>().unwrap_or(0) as u32;
        let [included, excluded] = ["m_IncludeLayers", "m_ExcludeLayers"]
            .map(|key| bits(&collider.fields, key) | bits(rigid_body, key));
        let mask = effector
            .filter(|effector| effector.fields.text("m_UseColliderMask") == "1")
            .map(|effector| bits(&effector.fields, "m_ColliderMask"));
        Filter {
            layer,
            matrix_row: self.project.layers_that_stop(layer, collider.is_2d()),
            included: included | mask.unwrap_or(0),
            excluded: excluded | mask.map_or(0, |mask| !mask),
            priority: collider.fields.text("m_LayerOverridePriority").parse().unwrap_or(0),
        }
    }

    /// Settles what depends on all the colliders of the scene.
    pub(super) fn finish_physics(&mut self) -> Result<(), InputError> {
        for composite in &self.composites {
            composite
                .combine(self.parts.remove(&composite.component.id).unwrap_or_default(), &mut self.scene)?;
        }
        let obstacles = self.navigation_obstacles.iter().filter(|&&id| !self.scene.nodes[id].is_disabled);
        let obstacles: Vec<_> = obstacles.map(|&id| quoted(&self.scene.label(id))).collect();
        let caveat = (!obstacles.is_empty()).then(|| {
            format!(
                "its NavMeshAgent goes round {}, but a NavMeshObstacle with no collider is no obstacle unless a rule names it",
                listed(obstacles)
            )
        });
        for node in &mut self.scene.nodes {
            node.body.iter_mut().for_each(|body| self.filters.set_mask(body));
            if node.classes.iter().any(|class| class == "NavMeshAgent") {
                node.caveats.extend(caveat.clone());
            }
        }
        Ok(())
    }
}

/// Whether physics can move a rigid body along the ground.
fn is_loose(rigid_body: &Object) -> bool {
    // The constraints have a bit for each axis: x and y in 2D, and x and z in 3D.
    let (key, ground_axes) =
        if rigid_body.is_2d() { ("m_BodyType", 0b11) } else { ("m_IsKinematic", 0b1010) };
    let frozen: u32 = rigid_body.fields.text("m_Constraints").parse().unwrap_or(0);
    rigid_body.fields.text(key) == "0" && frozen & ground_axes != ground_axes
}
