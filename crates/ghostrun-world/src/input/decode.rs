use super::InputError;
use crate::limits;

const SAVE_AS_UTF8: &str = "save the file as text in UTF-8";

/// The text of a file in UTF-8 or UTF-16, with or without a byte-order mark, with `\n` ending each line.
pub fn decode(bytes: &[u8]) -> Result<String, InputError> {
    if bytes.len() > limits::FILE_BYTES {
        return Err(InputError::new(
            format!("the file is larger than the limit of {} MiB", limits::FILE_BYTES >> 20),
            "split the level, or move bulky `meta` data to another file",
        ));
    }
    decode_any_size(bytes)
}

/// The same, for a caller with a limit of its own.
pub fn decode_any_size(bytes: &[u8]) -> Result<String, InputError> {
    // Every format starts with an ASCII character, so a zero byte gives away UTF-16 that has no mark.
    let text = match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, ..] | [_, 0, 0, 0, ..] => {
            return Err(InputError::new("the file is not UTF-8 or UTF-16 text", SAVE_AS_UTF8));
        }
        [0xff, 0xfe, ..] | [_, 0, ..] => utf16(bytes, u16::from_le_bytes)?,
        [0xfe, 0xff, ..] | [0, ..] => utf16(bytes, u16::from_be_bytes)?,
        _ => utf8(bytes)?,
    };
    // A lone CR would otherwise let a `//` comment swallow the lines after it.
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

fn utf8(bytes: &[u8]) -> Result<String, InputError> {
    std::str::from_utf8(bytes).map(str::to_owned).map_err(|error| {
        InputError::new("this is not UTF-8 or UTF-16 text", SAVE_AS_UTF8)
            .placed(&String::from_utf8_lossy(bytes), error.valid_up_to())
    })
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, InputError> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let text = char::decode_utf16(pairs.iter().copied().map(unit)).collect::<Result<String, _>>();
    text.ok()
        .filter(|_| odd_byte.is_empty())
        .ok_or_else(|| InputError::new("the file looks like UTF-16 text but is damaged", SAVE_AS_UTF8))
}
