use std::path::Path;

#[test]
fn the_header_is_what_the_source_generates() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_file(root.join("cbindgen.toml")).unwrap();
    let bindings = cbindgen::Builder::new().with_config(config).with_src(root.join("src/lib.rs")).generate();
    let (mut generated, header) = (Vec::new(), root.join("include/ghostrun.h"));
    bindings.unwrap().write(&mut generated);
    if std::env::var_os("UPDATE_HEADER").is_some() {
        std::fs::write(&header, &generated).unwrap();
    }
    let kept = std::fs::read_to_string(header).unwrap();
    assert!(kept.lines().eq(String::from_utf8(generated).unwrap().lines()), "run this with UPDATE_HEADER=1");
}
