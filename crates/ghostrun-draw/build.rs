//! Rebuilds the crate when a file is added to `viewer/public`. `include_dir!` notices only changes to the files that
//! it has already embedded.

fn main() {
    println!("cargo::rerun-if-changed=viewer/public");
}
