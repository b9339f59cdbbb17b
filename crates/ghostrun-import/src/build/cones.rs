//! Builds a guard's cones: from an angle and a range, as a beam, or from the shapes of the guard's parts.

use ghostrun_world::geometry::{Polygon, Rect, Vec2, direction};
use ghostrun_world::senses::Cone;
use ghostrun_world::text::{number, quoted, rough};
use ghostrun_world::{ConeShape, DoubtKind, ExtraCone, Guard, InputError, LevelDef};
use serde_json::{Value as Json, json};

use super::Builder;
use super::entities::Entity;
use crate::mapping::{ConeSource, Pivot, Rule};
use crate::names::Patterns;
use crate::outline::{Outline, convex_hull, disc, grown, hull_within, merged, simplified};
use crate::scene::{Figure, NodeId, Pose, Scene, Value, Vec3};

/// In degrees.
const DEFAULT_FOV: f64 = 90.0;
/// In reference lengths.
const DEFAULT_RANGE: f64 = 5.0;
/// A dent in a cone is filled if it is shallower than this fraction of the cone's size. An outline that was traced from
/// a picture has many such dents, and a convex cone is much quicker to test.
const DENT: f64 = 1.0 / 300.0;
/// A grown cone may lose corners that stick out by less than this fraction of its size.
const ROUNDING: f64 = 1.0 / 1500.0;
/// An outline is a circle if it has at least this many corners, all at one distance from the pivot.
const CIRCLE_CORNERS: usize = 16;

/// The node whose rotation is the facing of the node `guard`, which `rule` applies to. That is the cone's part if the
/// rule has `cone_pivot = "part"`, and otherwise the guard. The guard's cone is built for the facing of this node.
pub fn facing_node(scene: &Scene, guard: NodeId, rule: &Rule) -> NodeId {
    cone_part(scene, guard, rule).filter(|_| rule.cone.pivot == Some(Pivot::Part)).unwrap_or(guard)
}

/// The first part of `guard` that the `cone_from` of `rule` names.
pub fn cone_part(scene: &Scene, guard: NodeId, rule: &Rule) -> Option<NodeId> {
    parts(scene, guard, rule.cone.part.as_ref()?).first().copied()
}

/// The outermost nodes of `guard` that have this `name` and hold a shape.
fn parts(scene: &Scene, guard: NodeId, name: &Patterns) -> Vec<NodeId> {
    let mut parts: Vec<NodeId> = Vec::new();
    for id in scene.subtree(guard).into_iter().filter(|&id| name.matches_copy(&scene.nodes[id].name)) {
        if !scene.self_and_ancestors(id).any(|above| parts.contains(&above)) && !figures(scene, id).is_empty()
        {
            parts.push(id);
        }
    }
    parts
}

/// The figures of `part` and its descendants. If there are colliders among them, the others are only artwork.
fn figures(scene: &Scene, part: NodeId) -> Vec<&Figure> {
    let nodes =
        scene.subtree(part).into_iter().map(|id| &scene.nodes[id]).filter(|node| !node.figures.is_empty());
    let has_collider = nodes.clone().any(|node| node.body.is_some());
    nodes.filter(|node| node.body.is_some() == has_collider).flat_map(|node| &node.figures).collect()
}

/// What a mapping says about one cone of one guard, in the level's units.
struct ConeSpec<'a> {
    source: &'a ConeSource,
    shape: ConeShape,
    fov: Option<f64>,
    range: Option<f64>,
    beam_width: Option<f64>,
    scale: Option<f64>,
    /// The value of `cone_sees`.
    sees: Option<String>,
}

impl<'a> ConeSpec<'a> {
    fn new<'v>(source: &'a ConeSource, value: impl Fn(&str) -> Option<&'v Value>) -> Self {
        let number = |key: &str| value(key)?.number();
        let is_triangle = value("cone").and_then(Value::as_text).is_some_and(|shape| shape == "triangle");
        Self {
            source,
            shape: if is_triangle { ConeShape::Triangle } else { ConeShape::Sector },
            fov: number("fov"),
            range: number("range"),
            // Editors write 0 for a number that was never set, so treat 0 as absent.
            beam_width: number("beam_width").filter(|&width| width != 0.0),
            scale: number("cone_scale"),
            sees: value("cone_sees").and_then(Value::as_text),
        }
    }
}

impl Builder<'_> {
    /// Puts the guard's main cone and extra cones into `json`.
    pub fn set_cones(
        &mut self,
        entity: &Entity<'_>,
        json: &mut Json,
        def: &LevelDef,
    ) -> Result<(), InputError> {
        let mut cones = self.main_cones(entity, json, def)?;
        for rule in &entity.rule.extra_cones {
            let mut values = Vec::new();
            for (key, setting) in &rule.settings {
                let value = self.value(entity.node, key, Some(setting), "extra cone", &entity.id)?;
                values.extend(value.map(|value| (key.name, value)));
            }
            let value = |name: &str| values.iter().find(|(key, _)| *key == name).map(|(_, value)| value);
            let aim = value("aim").and_then(Value::number).unwrap_or(0.0);
            let [far, proximity] = ["far", "proximity"].map(|key| value(key) == Some(&Value::Flag(true)));
            for mut cone in self.cones(entity, &ConeSpec::new(&rule.source, value), def)? {
                cone.aim = if self.frame.compass.clockwise { 0.0 - aim } else { aim };
                (cone.far, cone.proximity) = (far, proximity);
                cones.push(cone);
            }
        }
        if !cones.is_empty() {
            json["cones"] = json!(cones);
        }
        Ok(())
    }

    /// Sets `fov` and `range` in `json`. If those cannot state the main cone, they become 0, and the result holds the
    /// extra cones that do state it.
    fn main_cones(
        &mut self,
        entity: &Entity<'_>,
        json: &mut Json,
        def: &LevelDef,
    ) -> Result<Vec<ExtraCone>, InputError> {
        let mut spec = ConeSpec::new(&entity.rule.cone, |key| entity.values.get(key));
        if spec.source.part.is_some() {
            // With a `fov`, the range belongs to a plain cone beside the part's.
            let has_plain_cone = spec.fov.is_some_and(|fov| fov != 0.0);
            json["fov"] = spec.fov.unwrap_or(0.0).into();
            json["range"] = spec.range.filter(|_| has_plain_cone).unwrap_or(0.0).into();
            spec.range = spec
                .range
                .filter(|&range| !has_plain_cone && range != 0.0 && entity.rule.setting("range").is_some());
            return self.cones(entity, &spec, def);
        }
        let mut is_a_guess =
            self.set_default(json, "guard", "range", DEFAULT_RANGE * self.reference_length, &entity.id);
        is_a_guess |=
            spec.beam_width.is_none() && self.set_default(json, "guard", "fov", DEFAULT_FOV, &entity.id);
        if is_a_guess {
            let message = format!("the cone of guard {} is a guess", quoted(&entity.id));
            let help =
                "give the guard the properties fov and range, or set them under [guard] in the mapping";
            self.doubt(DoubtKind::Guess, &entity.id, message, help);
        }
        (spec.fov, spec.range) = (json["fov"].as_f64(), json["range"].as_f64());
        let cones = self.cones(entity, &spec, def)?;
        match &cones[..] {
            [plain] if plain.polygon.is_none() && plain.pivot == [0.0; 2] => {
                json["range"] = plain.range.into();
                Ok(Vec::new())
            }
            _ => {
                (json["fov"], json["range"]) = (0.0.into(), 0.0.into());
                Ok(cones)
            }
        }
    }

    /// The level's cones that together do what `spec` says.
    fn cones(
        &mut self,
        entity: &Entity<'_>,
        spec: &ConeSpec<'_>,
        def: &LevelDef,
    ) -> Result<Vec<ExtraCone>, InputError> {
        for (key, value) in [("cone_scale", spec.scale), ("beam_width", spec.beam_width)] {
            if let Some(value) = value.filter(|&value| value < 0.0) {
                let problem = format!("guard {}: its {key} is {}", quoted(&entity.id), number(value));
                return Err(InputError::new(problem, "make it 0 or more"));
            }
        }
        let cones = match &spec.source.part {
            Some(name) => self.cones_of_parts(entity, name, spec)?,
            None => Vec::from_iter(self.stated_cone(spec)),
        };
        if spec.sees.is_some() && def.player.visible_radius > 0.0 {
            let message = format!(
                "guard {} has cone_sees, but the player's visible_radius counts too",
                quoted(&entity.id)
            );
            self.doubt(
                DoubtKind::Approximation,
                &entity.id,
                message,
                "remove visible_radius from [start] in the mapping",
            );
        }
        if spec.sees.as_deref() != Some("body") {
            return Ok(cones);
        }
        // A cone overlaps a disc of the player just when the grown cone holds the disc's centre.
        let discs = self.player_discs(def);
        let copies = cones.iter().flat_map(|cone| discs.iter().map(move |disc| (cone, disc)));
        let copies = copies.flat_map(|(cone, disc)| {
            let pivot = self.round_off(Vec2::from(cone.pivot) - disc.centre);
            self.grown_cone(cone, disc.radius).into_iter().map(move |cone| about(cone, pivot))
        });
        Ok(copies.collect())
    }

    /// The sector, triangle or beam that the numbers of `spec` give. It is `None` if one of them is missing.
    fn stated_cone(&self, spec: &ConeSpec<'_>) -> Option<ExtraCone> {
        let scale = spec.scale.unwrap_or(1.0);
        let range = spec.range? * scale;
        let cone = match spec.beam_width {
            Some(_) if range <= 0.0 => sector(0.0, range),
            Some(width) => {
                let half = width * scale / 2.0;
                self.polygon(&Rect::spanning(Vec2::new(0.0, -half), Vec2::new(range, half)).corners())
            }
            None => {
                let mut cone = sector(spec.fov?, range);
                cone.cone = spec.shape;
                cone
            }
        };
        Some(about(cone, self.stated_pivot(spec.source).unwrap_or_default()))
    }

    /// The offset from the guard to the pivot, if the mapping gives it as numbers.
    fn stated_pivot(&self, source: &ConeSource) -> Option<Vec2> {
        let Some(Pivot::Offset(offset)) = source.pivot else { return None };
        Some(self.round_off(Vec2::from(offset) / Vec2::from(self.frame.scale)))
    }

    /// The cones that the shapes of the parts called `name` give.
    fn cones_of_parts(
        &mut self,
        entity: &Entity<'_>,
        name: &Patterns,
        spec: &ConeSpec<'_>,
    ) -> Result<Vec<ExtraCone>, InputError> {
        let scene = self.scene;
        let parts = parts(scene, entity.node, name);
        let help = "correct cone_from in the mapping, or give fov and range in its place";
        let Some(&first) = parts.first() else {
            let (guard, part) = (quoted(&entity.id), quoted(&name.written.join(", ")));
            return Err(InputError::new(format!("guard {guard} has no part {part} with a shape"), help));
        };
        // Several parts keep their angles to each other, so the first one stands for them all.
        let turning_node = if spec.source.pivot == Some(Pivot::Part) { first } else { entity.node };
        let unrotate = direction(-self.facing(scene.nodes[turning_node].pose).to_radians());
        let guard_at = self.to_level(scene.nodes[entity.node].at());
        let mut cones = Vec::new();
        for part in parts.into_iter().filter(|_| spec.scale != Some(0.0)) {
            let offset = self.round_off(self.to_level(scene.nodes[part].at()) - guard_at);
            let pivot = self.pivot_of_part(entity, spec.source, part, offset);
            let outlines = self.outlines_of_part(part, spec, unrotate);
            if outlines.is_empty() {
                let (guard, part) = (quoted(&entity.id), quoted(&scene.nodes[part].name));
                return Err(InputError::new(format!("the part {part} of guard {guard} has no area"), help));
            }
            for mut outline in outlines {
                outline.iter_mut().for_each(|corner| *corner += unrotate.rotate(offset - pivot));
                cones.push(about(self.circle_or_polygon(&outline), pivot));
            }
            self.report
                .used
                .add(format!("guard cone from its part {}", quoted(&scene.nodes[part].name)), &entity.id);
        }
        Ok(cones)
    }

    /// The offset from the guard to the point that `part` turns about. The part's origin is at `offset`.
    fn pivot_of_part(
        &mut self,
        entity: &Entity<'_>,
        source: &ConeSource,
        part: NodeId,
        offset: Vec2,
    ) -> Vec2 {
        let is_own_origin = source.pivot.map_or(!self.scene.is_3d, |pivot| pivot == Pivot::Part);
        if source.pivot.is_none() && offset != Vec2::ZERO {
            let message = format!(
                "the part {} is {} from guard {}, and is guessed to turn about {}",
                quoted(&self.scene.nodes[part].name),
                rough((offset * Vec2::from(self.frame.scale)).length()),
                quoted(&entity.id),
                if is_own_origin { "its own origin" } else { "the guard" }
            );
            let help = "beside cone_from in the mapping, set cone_pivot = \"part\" if only the part turns, or \"guard\" if the whole guard does";
            self.doubt(DoubtKind::Guess, &entity.id, message, help);
        }
        self.stated_pivot(source).unwrap_or(if is_own_origin { offset } else { Vec2::ZERO })
    }

    /// The simple outlines of `part` at the size that `spec` asks for. They are relative to the part's origin, and
    /// turned by `unrotate`.
    fn outlines_of_part(&self, part: NodeId, spec: &ConeSpec<'_>, unrotate: Vec2) -> Vec<Outline> {
        let scene = self.scene;
        let rescale = spec
            .scale
            .filter(|_| spec.range.is_none())
            .map_or(Pose::IDENTITY, |scale| rescaling(scene, part, scale));
        let origin = self.to_level(scene.nodes[part].at());
        let place = |&point: &Vec3| {
            self.round_off(unrotate.rotate(self.to_level(rescale.transform_point3(point)) - origin))
        };
        let mut outlines = Vec::new();
        for figure in figures(scene, part) {
            let points = Vec::from_iter(figure.points().iter().map(place));
            match figure {
                _ if !points.iter().all(|point| point.is_finite()) => {}
                Figure::Convex(_) => outlines.push(convex_hull(points, self.diagonal * 1e-5)),
                _ => outlines.extend(self.simple_outlines(points, false)),
            }
        }
        outlines.retain(|outline| outline.len() > 2);
        if outlines.len() > 1 {
            outlines = merged(&outlines);
        }
        if let Some(range) = spec.range {
            let extent = Rect::enclosing(outlines.iter().flatten().copied());
            let length = if extent.max.x > 0.0 { extent.max.x } else { -extent.min.x };
            outlines
                .iter_mut()
                .flatten()
                .for_each(|corner| *corner *= range * spec.scale.unwrap_or(1.0) / length);
        }
        outlines
    }

    /// The cone with this `outline` around its pivot.
    fn circle_or_polygon(&self, outline: &[Vec2]) -> ExtraCone {
        let radius = outline.iter().map(|corner| corner.length()).fold(0.0, f64::max);
        let polygon = Polygon::new(outline.into());
        let is_circle = outline.len() >= CIRCLE_CORNERS
            && polygon.contains(Vec2::ZERO, 0.0)
            && polygon.nearest_on_outline(Vec2::ZERO).length() > 0.99 * radius;
        if is_circle {
            return sector(360.0, self.round_off(Vec2::splat(radius)).x);
        }
        match hull_within(outline, DENT * polygon.extent().size().length()) {
            Some(hull) if outline.len() > CIRCLE_CORNERS => self.polygon(&simplified(&hull, 0.0)),
            _ => self.polygon(outline),
        }
    }

    /// Cones that hold the points within `radius` of `cone`.
    fn grown_cone(&self, cone: &ExtraCone, radius: f64) -> Vec<ExtraCone> {
        let outline: Outline = match (&cone.polygon, cone.fov.zip(cone.range)) {
            (Some(corners), _) => corners.iter().map(|&corner| corner.into()).collect(),
            (None, Some((360.0, range))) if range > 0.0 => return vec![sector(360.0, range + radius)],
            (None, Some((fov @ 0.0..360.0, range))) if range > 0.0 => {
                let mut guard = Guard::new("", [0.0; 2], fov, range);
                guard.cone = cone.cone;
                Cone::of(&guard).outline()
            }
            // The guard is blind, or validating the level refuses the cone.
            _ => return vec![cone.clone()],
        };
        let tolerance = ROUNDING * Rect::enclosing(outline.iter().copied()).size().length();
        let kernel = simplified(&disc(radius), tolerance / 2.0);
        match &grown(&outline, &kernel)[..] {
            [] => vec![cone.clone()],
            [piece] if hull_within(piece, 0.0).is_some() => vec![self.polygon(&simplified(piece, tolerance))],
            pieces => merged(pieces).iter().map(|piece| self.polygon(piece)).collect(),
        }
    }

    fn polygon(&self, corners: &[Vec2]) -> ExtraCone {
        let mut cone = ExtraCone::default();
        cone.polygon = Some(corners.iter().map(|&corner| self.round_off(corner).into()).collect());
        cone
    }
}

fn sector(fov: f64, range: f64) -> ExtraCone {
    let mut cone = ExtraCone::default();
    (cone.fov, cone.range) = (Some(fov), Some(range));
    cone
}

fn about(mut cone: ExtraCone, pivot: Vec2) -> ExtraCone {
    cone.pivot = pivot.into();
    cone
}

/// The transform that moves the points of `part` to where they are once its own scale is `scale` along every axis.
fn rescaling(scene: &Scene, part: NodeId, scale: f64) -> Pose {
    let node = &scene.nodes[part];
    let parent = node.parent.map_or(Pose::IDENTITY, |parent| scene.nodes[parent].pose);
    let own = (parent.inverse() * node.pose).matrix3;
    let own_scale = Vec3::new(own.x_axis.length(), own.y_axis.length(), own.z_axis.length());
    node.pose * Pose::from_scale(scale / own_scale) * node.pose.inverse()
}
