//! The flags of `ghostrun edit`.

use std::path::PathBuf;

use clap::{Args, ValueHint};

use super::EditorFlags;

#[derive(Args)]
pub struct Edit {
    /// A level file, which may be new, an editor's file to watch, or example:NAME [default: a choice on the page]
    #[arg(value_hint = ValueHint::FilePath)]
    pub level: Option<PathBuf>,
    /// Listen on this port, or with 0 on any [default: 7420, or any if that is taken]
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// Only print the address
    #[arg(long)]
    pub no_open: bool,
    #[command(flatten)]
    pub editor: EditorFlags,
}
