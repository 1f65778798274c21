//! Links a release with `src/layout.ld`, which keeps code that is seldom run out of memory.

use std::env;

fn main() {
    let layout = concat!(env!("CARGO_MANIFEST_DIR"), "/src/layout.ld");
    println!("cargo::rerun-if-changed={layout}");
    let setting = |name| env::var(name).unwrap_or_default();
    // mold and gold would refuse the script.
    let has_usual_linker = !setting("CARGO_ENCODED_RUSTFLAGS").contains("-fuse-ld=");
    if setting("PROFILE") == "release" && has_usual_linker {
        println!("cargo::rustc-link-arg-bins=-T{layout}");
    }
}
