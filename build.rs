//! Links a release with `src/layout.ld`, which keeps code that is seldom run out of memory.

use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=src/layout.ld");
    println!("cargo::rerun-if-env-changed=MOLD_PATH");
    let setting = |name| env::var(name).unwrap_or_default();
    // mold and gold would refuse the script. `mold -run` sets the variable.
    let flags = setting("CARGO_ENCODED_RUSTFLAGS");
    let has_other_linker = flags.contains("-fuse-ld")
        || flags.contains("--ld-path")
        || !setting("MOLD_PATH").is_empty();
    if setting("PROFILE") == "release" && !has_other_linker {
        // Cargo corrects this path, and no other, when a checkout moves.
        let layout = setting("OUT_DIR") + "/layout.ld";
        fs::copy("src/layout.ld", &layout)?;
        println!("cargo::rustc-link-arg-bins=-T{layout}");
    }
    Ok(())
}
