//! Turns the bytes of a user's file into text.
//!
//! The rule is the "decode" algorithm of the WHATWG Encoding Standard: a byte-order mark chooses the encoding,
//! and a file with no mark is UTF-8.

use super::InputError;
use crate::limits;

const SAVE_AS_UTF8: &str = "save the file as text in UTF-8";

/// Returns the text of a file, with no byte-order mark and with `\n` ending each line.
///
/// # Errors
///
/// The file is larger than a level file may be, or is neither UTF-8 nor UTF-16 with a byte-order mark.
pub fn decode(bytes: &[u8]) -> Result<String, InputError> {
    if bytes.len() > limits::FILE_BYTES {
        return Err(InputError::new(
            format!("the file is larger than the limit of {} MiB", limits::FILE_BYTES >> 20),
            "split the level, or move bulky `meta` data to another file",
        ));
    }
    decode_any_size(bytes)
}

/// [`decode`] without the size limit, for a caller that has a limit of its own.
pub fn decode_any_size(bytes: &[u8]) -> Result<String, InputError> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    // ASCII text in UTF-16 with no mark is valid UTF-8, with a NUL beside each character. The parser would only
    // call its first NUL unexpected, which does not say what to do.
    if text.chars().take(2).any(|character| character == '\0') {
        return Err(InputError::new(
            "the file is not UTF-8 text; UTF-16 is read only with a byte-order mark",
            SAVE_AS_UTF8,
        ));
    }
    if is_malformed {
        let offset = text.find(char::REPLACEMENT_CHARACTER).unwrap_or(0);
        return Err(
            InputError::new("this is not UTF-8 or UTF-16 text", SAVE_AS_UTF8).at_offset(&text, offset)
        );
    }
    // Some tools add a mark to a file that has one already. A lone CR would let a `//` comment swallow the
    // lines after it.
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

#[cfg(test)]
mod tests {
    use super::decode;

    fn utf16(text: &str) -> [Vec<u8>; 2] {
        [u16::to_le_bytes, u16::to_be_bytes].map(|bytes_of| text.encode_utf16().flat_map(bytes_of).collect())
    }

    #[test]
    fn a_byte_order_mark_chooses_the_encoding() {
        let marked = "\u{feff}é\r\n🗝\r";
        for bytes in utf16(marked).into_iter().chain([marked.into()]) {
            assert_eq!(decode(&bytes).unwrap(), "é\n🗝\n");
        }
    }

    #[test]
    fn utf16_with_no_mark_is_refused_with_advice() {
        // The first text is also valid UTF-8, and the second is not.
        for bytes in ["{}", "\"é\""].into_iter().flat_map(utf16) {
            let error = decode(&bytes).unwrap_err().to_string();
            assert!(error.contains("byte-order mark") && error.contains("save the file"), "{error}");
        }
    }

    #[test]
    fn a_zero_byte_further_on_is_left_to_the_parser() {
        assert_eq!(decode(b"t,x,y\0\n").unwrap(), "t,x,y\0\n");
    }

    #[test]
    fn malformed_bytes_are_refused_with_their_line() {
        let [mut cut_short, _] = utf16("\u{feff}a\nb");
        cut_short.pop();
        for bytes in [b"a\ncaf\xe9".to_vec(), cut_short] {
            assert_eq!(decode(&bytes).unwrap_err().line(), Some(2));
        }
    }
}
