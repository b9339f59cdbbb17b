//! How a file stores its text, so that a save stores it in the same way.

const BYTE_ORDER_MARK: char = '\u{feff}';

#[derive(Clone, Copy, Default)]
enum Form {
    #[default]
    Utf8,
    Utf16Little,
    Utf16Big,
}

#[derive(Clone, Copy, Default)]
pub struct Encoding {
    form: Form,
    has_mark: bool,
    /// Whether every line ends in CR LF. A file with mixed endings keeps them in its text.
    is_crlf: bool,
}

impl Encoding {
    /// The encoding of `bytes`, which `ghostrun_world::decode` must have accepted, and the text that
    /// [`Self::encode`] turns back into them.
    pub fn split(bytes: &[u8]) -> (Self, String) {
        let utf16 = |unit: fn([u8; 2]) -> u16| {
            String::from_utf16_lossy(&Vec::from_iter(bytes.as_chunks().0.iter().copied().map(unit)))
        };
        let (form, whole) = match bytes {
            [0xff, 0xfe, ..] | [_, 0, ..] => (Form::Utf16Little, utf16(u16::from_le_bytes)),
            [0xfe, 0xff, ..] | [0, ..] => (Form::Utf16Big, utf16(u16::from_be_bytes)),
            _ => (Form::Utf8, String::from_utf8_lossy(bytes).into_owned()),
        };
        let text = whole.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&whole);
        let is_crlf = text.contains('\n') && text.matches('\n').count() == text.matches("\r\n").count();
        let encoding = Self { form, has_mark: text.len() < whole.len(), is_crlf };
        (encoding, if is_crlf { text.replace("\r\n", "\n") } else { text.into() })
    }

    pub fn encode(self, text: &str) -> Vec<u8> {
        let mut whole = String::from_iter(self.has_mark.then_some(BYTE_ORDER_MARK));
        // A text that brings endings of its own is written as it is.
        whole +=
            &if self.is_crlf && !text.contains("\r\n") { text.replace('\n', "\r\n") } else { text.into() };
        match self.form {
            Form::Utf8 => whole.into_bytes(),
            Form::Utf16Little => whole.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Form::Utf16Big => whole.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}
