//! Decodes the cells of a Tiled tile layer, in every encoding and compression that Tiled writes.

use std::io::Read;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::read::{GzDecoder, ZlibDecoder};
use ghostrun_world::InputError;
use ghostrun_world::text::quoted;
use ruzstd::decoding::StreamingDecoder;

use crate::limits;
use crate::read::json::{Fields, Json, number_in};
use crate::source::malformed;

/// The global tile id, with the column and row, of each cell that is not empty. `counted` is the running
/// total of cells in all layers, which is limited.
pub fn read(layer: &Json, counted: &mut usize) -> Result<Vec<(u32, [i32; 2])>, InputError> {
    let is_blank = layer.text("data").trim().is_empty() && layer.list("data").is_empty();
    let chunks = if is_blank { layer.list("chunks") } else { std::slice::from_ref(layer) };
    let mut cells = Vec::new();
    for chunk in chunks {
        let [width, height]: [usize; 2] = [chunk.whole("width")?, chunk.whole("height")?];
        *counted = counted.saturating_add(width.saturating_mul(height));
        limits::check(*counted, limits::MAX_CELLS, "cells")?;
        let ids = ids(&chunk["data"], layer, width * height);
        let ids = ids.map_err(|cause| malformed(format!("layer {}: {cause}", quoted(layer.text("name")))))?;
        let first = chunk.pair("x", "y")? + chunk.pair("startx", "starty")?;
        if first.abs().max_element() > 1e9 {
            return Err(malformed(format!(
                "layer {} has a chunk that is out of range",
                quoted(layer.text("name"))
            )));
        }
        let cell =
            |index: usize| [first.x as i32 + (index % width) as i32, first.y as i32 + (index / width) as i32];
        cells.extend(
            ids.into_iter().enumerate().filter(|&(_, id)| id != 0).map(|(index, id)| (id, cell(index))),
        );
    }
    Ok(cells)
}

/// The `count` global tile ids in `data`, row by row. `layer` gives the encoding.
fn ids(data: &Json, layer: &Json, count: usize) -> Result<Vec<u32>, String> {
    let ids: Option<Vec<_>> = match (data, layer.text("encoding")) {
        (Json::Array(ids), _) => ids
            .iter()
            .map(|id| {
                number_in(id).filter(|&number| f64::from(number as u32) == number).map(|number| number as u32)
            })
            .collect(),
        (Json::String(text), "csv" | "") => {
            text.trim().trim_end_matches(',').split(',').map(|id| id.trim().parse().ok()).collect()
        }
        (Json::String(text), "base64") => {
            let bytes = unpacked(text, layer.text("compression"), 4 * count)?;
            let (ids, rest) = bytes.as_chunks();
            rest.is_empty().then(|| ids.iter().copied().map(u32::from_le_bytes).collect())
        }
        (_, encoding) => return Err(format!("its encoding {} is unknown", quoted(encoding))),
    };
    match ids {
        Some(ids) if ids.len() == count => Ok(ids),
        Some(ids) => Err(format!("it has {} cells where its size needs {count}", ids.len())),
        None => Err("its data is not a list of tiles".into()),
    }
}

/// Decodes base64, and decompresses it to at most `size` bytes. It stops just past `size`, so a small file
/// cannot fill the memory.
fn unpacked(text: &str, compression: &str, size: usize) -> Result<Vec<u8>, String> {
    let packed = STANDARD.decode(text.split_whitespace().collect::<String>());
    let packed = packed.map_err(|_| "its data is not base64")?;
    let broken = |cause: &dyn std::fmt::Display| format!("its {compression} data is damaged: {cause}");
    let stream: Box<dyn Read> = match compression {
        "" => Box::new(&packed[..]),
        "gzip" => Box::new(GzDecoder::new(&packed[..])),
        "zlib" => Box::new(ZlibDecoder::new(&packed[..])),
        "zstd" => Box::new(StreamingDecoder::new(&packed[..]).map_err(|error| broken(&error))?),
        other => return Err(format!("its compression {} is unknown", quoted(other))),
    };
    let mut bytes = Vec::new();
    stream.take(size as u64 + 1).read_to_end(&mut bytes).map_err(|error| broken(&error))?;
    if bytes.len() > size {
        return Err(format!("its data swells past the {} cells of its size", size / 4));
    }
    Ok(bytes)
}
