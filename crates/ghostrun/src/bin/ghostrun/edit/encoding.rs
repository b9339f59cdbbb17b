//! How a file stores its text, so that a save stores it in the same way.

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

const BYTE_ORDER_MARK: char = '\u{feff}';

#[derive(Clone, Copy, Default)]
pub struct Encoding {
    /// The encoding that the file's byte-order mark names. A file with no mark is UTF-8.
    mark: Option<&'static encoding_rs::Encoding>,
    /// Whether every line ends in CR LF. A file with mixed endings keeps them in its text.
    is_crlf: bool,
}

impl Encoding {
    /// Returns the encoding of `bytes`, which must be valid text, and the text that [`Self::encode`] turns
    /// back into those bytes.
    pub fn split(bytes: &[u8]) -> (Self, String) {
        let (text, _, _) = UTF_8.decode(bytes);
        let mark = encoding_rs::Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
        let is_crlf = text.contains('\n') && text.matches('\n').count() == text.matches("\r\n").count();
        (Self { mark, is_crlf }, if is_crlf { text.replace("\r\n", "\n") } else { text.into() })
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        let mut whole = String::from_iter(self.mark.map(|_| BYTE_ORDER_MARK));
        // A text that brings endings of its own is written as it is.
        whole +=
            &if self.is_crlf && !text.contains("\r\n") { text.replace('\n', "\r\n") } else { text.into() };
        // `encoding_rs` has no encoder for UTF-16.
        match self.mark {
            Some(mark) if mark == UTF_16LE => whole.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Some(mark) if mark == UTF_16BE => whole.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            _ => whole.into_bytes(),
        }
    }
}
