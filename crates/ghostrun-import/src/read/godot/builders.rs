//! Finds the obstacles that a script makes or resizes. Each gets a caveat, since it is read as it was saved.

use ghostrun_world::text::quoted;

use super::script::Building;
use crate::scene::{NodeId, Scene};

const ADVICE: &str = "which only `ghostrun capture` can see";

/// Adds the caveat for the script of the node `id`, if it needs one.
pub fn note_builder(scene: &mut Scene, id: NodeId, building: Building) {
    let node = &scene.nodes[id];
    if building == Building::Nothing || node.is_disabled {
        return;
    }
    let is_static =
        |id: &NodeId| scene.nodes[*id].classes.iter().any(|class| class.starts_with("StaticBody"));
    // The script of a whole level sets polygons for many reasons, so the bodies below it do not count.
    let children = node.children.iter().copied().filter(|_| node.parent != Some(Scene::ROOT));
    let body =
        [id].into_iter().chain(node.parent.filter(|_| node.body.is_some() || !node.figures.is_empty()));
    let body = body.chain(children).find(is_static);
    let has_a_shape = |&body: &NodeId| {
        scene.nodes[body]
            .children
            .iter()
            .any(|&child| scene.nodes[child].is_solid() && !scene.nodes[child].figures.is_empty())
    };
    let is_in_an_instance =
        |body| scene.self_and_ancestors(body).any(|id| !scene.nodes[id].prefabs.is_empty());
    let name = quoted(&node.name);
    // What has no shape is not in the level, so its caveat goes to the root, which always is.
    let (holder, caveat) = match (building, body) {
        (Building::Bodies, _) => (Scene::ROOT, format!("the script of {name} makes static bodies, {ADVICE}")),
        (_, None) => return,
        (Building::ShapesAsATool, Some(body)) if has_a_shape(&body) && !is_in_an_instance(body) => return,
        (_, Some(body)) if has_a_shape(&body) => (body, format!("a script sets its shape, {ADVICE}")),
        _ => (Scene::ROOT, format!("the script of {name} gives a static body its shape, {ADVICE}")),
    };
    if !scene.nodes[holder].caveats.contains(&caveat) {
        scene.nodes[holder].caveats.push(caveat);
    }
}
