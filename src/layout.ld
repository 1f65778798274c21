/*
 * Sets apart the code that a daemon with default flags never runs. The kernel maps a program 64 KiB
 * at a time, so that code would otherwise be resident among the rest. Each function has a section
 * named after its symbol. A pattern that goes stale costs memory, and nothing else.
 */

/* Equal functions are merged under any one of their names, so these must not match below. */
SECTIONS {
  .text.merged : { *(.text.*raw_vec* .text.*drop_in_place*tracing*) }
} INSERT AFTER .text;

SECTIONS {
  .text.rare : {
    /* TLS and passwords */
    *libring*.rlib:*(.text .text.*)
    *(.text.*rustls* .text.*webpki* .text.*N4ring* .text.*$ring..* .text.*saphyr* .text.*granit*)
    *(.text.*bcrypt* .text.*blowfish* .text.*base64* .text.*web*guard*)
    /* The commands, --demo and the Fabric Manager */
    *(.text.*exporter*one_shot* .text.*exporter*[8.]commands* .text.*exporter*health* .text.*N3tar*)
    *(.text.*exporter*simulator* .text.*exporter*collect*fabric*)
    /* JSON, help and usage errors */
    *(.text.*serde* .text.*[jJ]son* .text.*clap_builder*output* .text.*clap_builder*error*)
    /* Other levels of compression */
    *(.text.*deflate9algorithm[46][fhms]* .text.*flush_block_only* .text.*longest_match*)
    /* Backtraces. A symbol that merely ends in a crate's name is general code. */
    *(.text.*gimli4read* .text.*addr2line?* .text.*backtrace_rs* .text.*rustc_demangle?*)
    *(.text.*miniz_oxide?* .text.*slice4sort6stable*)
  }
} INSERT BEFORE .text;

SECTIONS {
  .rodata.rare : { *libring*.rlib:*(.rodata .rodata.*) }
} INSERT AFTER .rodata;
