//! Reads the physics shapes of sprites from the import settings of their images.

use std::collections::HashMap;
use std::path::Path;

use ghostrun_world::InputError;
use ghostrun_world::geometry::{Rect, Vec2};

use super::colliders::{paths, with_holes};
use super::project::Project;
use super::yaml::{id_in, tree};
use crate::outline::Outline;
use crate::read::json::{Fields, Json};

/// What a sprite collides by, in Unity's units from its pivot.
pub enum SpriteShape {
    /// The Custom Physics Shape that is drawn in the Sprite Editor.
    Custom(Vec<Outline>),
    /// Unity traces the opaque pixels, which lie within this rectangle.
    Within(Outline),
    Unknown,
}

/// The import settings of the images that have been read, by GUID.
#[derive(Default)]
pub struct Sprites(HashMap<String, Image>);

struct Image {
    importer: Json,
    /// In pixels. It is known only for a PNG file that is a single sprite.
    size: Option<Vec2>,
}

impl Sprites {
    /// The shape of the sprite that `reference` points at.
    pub fn shape(&mut self, reference: &Json, project: &mut Project<'_>) -> Result<SpriteShape, InputError> {
        let Some(path) = project.asset(reference).map(Path::to_owned) else {
            return Ok(SpriteShape::Unknown);
        };
        let Image { importer, size } = &*self.0.entry(reference.text("guid").into()).or_insert_with(|| {
            let importer = tree(&project.meta(&path)).unwrap_or_default().get("TextureImporter").cloned();
            let importer = importer.unwrap_or_default();
            let is_single = importer.text("spriteMode") != "2";
            let bytes = is_single.then(|| project.sources.bytes("image", &path).ok()).flatten();
            Image { importer, size: bytes.and_then(|bytes| png_size(&bytes)) }
        });
        let (sprite, pivot, size) = if importer.text("spriteMode") == "2" {
            let Some(sprite) = in_sheet(importer, id_in(reference)) else { return Ok(SpriteShape::Unknown) };
            (sprite, pivot_of(sprite, "pivot")?, Some(sprite["rect"].pair("width", "height")?))
        } else {
            (&importer["spriteSheet"], pivot_of(importer, "spritePivot")?, *size)
        };
        // A shape's points are in pixels from the middle of the sprite.
        let pixels_per_unit = importer.number_or("spritePixelsToUnits", 100.0)?;
        let middle =
            size.map(|size| (0.5 - pivot) * size).or((pivot == Vec2::splat(0.5)).then_some(Vec2::ZERO));
        let Some(middle) = middle else { return Ok(SpriteShape::Unknown) };
        let placed =
            |path: Outline| path.into_iter().map(|point| (middle + point) / pixels_per_unit).collect();
        let custom = paths(sprite.list("physicsShape"))?;
        Ok(match size {
            _ if !custom.is_empty() => {
                SpriteShape::Custom(with_holes(custom.into_iter().map(placed).collect()))
            }
            Some(size) => {
                SpriteShape::Within(placed(Rect::spanning(-size / 2.0, size / 2.0).corners().into()))
            }
            None => SpriteShape::Unknown,
        })
    }
}

/// The sprite with this id in a sheet. Older versions of Unity keep the ids in tables of names.
fn in_sheet(importer: &Json, id: i64) -> Option<&Json> {
    let id = id.to_string();
    let entry = importer.list("internalIDToNameTable").iter().find(|entry| entry["first"].text("213") == id);
    let name = entry.map(|entry| &entry["second"]).or(importer["fileIDToRecycleName"].get(&id));
    let sprites = || importer["spriteSheet"].list("sprites").iter();
    sprites()
        .find(|sprite| sprite.text("internalID") == id)
        .or_else(|| sprites().find(|sprite| Some(&sprite["name"]) == name))
}

/// A sprite's pivot, from (0, 0) at its bottom left to (1, 1). `key` is the field that holds a custom one.
fn pivot_of(sprite: &Json, key: &str) -> Result<Vec2, InputError> {
    const ALIGNMENTS: [[f64; 2]; 9] = [
        [0.5, 0.5],
        [0.0, 1.0],
        [0.5, 1.0],
        [1.0, 1.0],
        [0.0, 0.5],
        [1.0, 0.5],
        [0.0, 0.0],
        [0.5, 0.0],
        [1.0, 0.0],
    ];
    match ALIGNMENTS.get(sprite.number_or("alignment", 0.0)? as usize) {
        Some(&pivot) => Ok(pivot.into()),
        None => sprite[key].pair("x", "y"),
    }
}

/// The width and the height in the header of a PNG file.
fn png_size(bytes: &[u8]) -> Option<Vec2> {
    let field = |offset: usize| Some(f64::from(u32::from_be_bytes(*bytes.get(offset..)?.first_chunk()?)));
    bytes.starts_with(b"\x89PNG").then_some(Vec2::new(field(16)?, field(20)?))
}
