/*
 * Sets apart the code that a daemon with default flags never runs. The kernel maps a program 64 KiB
 * at a time, so that code would otherwise be resident among the rest. Each function has a section
 * named after its symbol. A pattern that goes stale costs memory, which `cargo bench` shows.
 */

/* The whole fabric. It comes first, as some of it would pass for the health checks. */
SECTIONS {
  .text.fabric : { *(.text._RN*6health8switches*) }
} INSERT BEFORE .text;

/* These are run, and must not match below. */
SECTIONS {
  .text.shared : {
    /* Generic code ends in the name of the first crate to use it, and equal functions are merged */
    *(.text.*raw_vec* .text.*drop_glue* .text._RNvM*5alloc3vec* .text.*pki_types .text.*rustls .text.*webpki .text.*_4ring .text.*bcrypt .text.*base64 .text.*saphyr)
    *(.text.*regex_lite .text.*granit_parser .text.*annotate_snippets .text.*_3tar .text.*serde .text.*serde_core .text.*serde_json)
    *(.text.*6health* .text.*serde_json3ser* .text.*serde_json4read* .text.*12Deserializer*7StrRead* .text.*6schema*)
  }
} INSERT AFTER .text;

SECTIONS {
  .text.rare : {
    /* TLS and passwords */
    *libring*.rlib:*(.text .text.*)
    *(.text.*rustls* .text.*webpki* .text.*_4ring* .text.*bcrypt* .text.*blowfish* .text.*base64*)
    *(.text.*saphyr* .text.*granit* .text.*annotate_snippets* .text.*3web5guard*)
    /* The commands, --demo, the Fabric Manager and the whole fabric */
    *(.text.*8one_shot* .text.*8commands* .text.*_3tar* .text.*9simulator* .text.*14fabric_manager*)
    *(.text.*10collectors6fabric* .text.*8switches* .text.*8topology* .text.*quick_xml* .text.*12exchange_all* .text.*7ask_all* .text.*14describe_links*)
    /* Patterns, other formats of the log, help and usage errors */
    *(.text.*regex_lite* .text.*serde* .text.*[jJ]son* .text.*clap_builder6output* .text.*clap_builder5error*)
    /* Other levels of compression */
    *(.text.*deflate9algorithm[46][fhms]* .text.*flush_block_only* .text.*longest_match*)
    /* Backtraces */
    *(.text.*gimli4read* .text.*addr2line?* .text.*backtrace_rs* .text.*rustc_demangle?* .text.*miniz_oxide?*)
  }
} INSERT BEFORE .text;

SECTIONS {
  .rodata.rare : { *libring*.rlib:*(.rodata .rodata.*) *(.rodata.*encoding_rs* .rodata.*unicode_width*) }
} INSERT AFTER .rodata;
