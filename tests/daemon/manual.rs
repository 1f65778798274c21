//! The man pages and completions, which come from the same definitions as `--help`.

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;
use omnipath_exporter::app::cli;

use crate::support::assert_current;

const NAME: &str = "omnipath-exporter";

fn assert_page_is_current(command: Command, see_also: &str) {
    // The library would run this text together, under the heading EXTRA.
    let closing = command.get_after_help().map(ToString::to_string);
    let page = Man::new(command.after_help(None)).source(NAME);
    let mut roff = Vec::new();
    page.render(&mut roff).unwrap();
    let mut roff = String::from_utf8(roff).unwrap();
    if let Some((heading, text)) = closing.as_ref().and_then(|text| text.split_once(":\n")) {
        let (heading, text) = (heading.to_uppercase(), text.replace('-', "\\-"));
        roff += &format!(".SH \"{heading}\"\n.nf\n{text}\n.fi\n");
    }
    roff += &format!(".SH \"SEE ALSO\"\n{see_also}\n");
    assert_current(&format!("packaging/man/{}", page.get_filename()), &roff);
}

#[test]
fn the_man_pages_are_current() {
    let program = cli::definition().disable_help_subcommand(true);
    for command in program.get_subcommands() {
        let name = command.get_name();
        let named = command.clone().display_name(format!("{NAME}-{name}"));
        let see_also = format!("{NAME}(1), whose options this command takes too");
        assert_page_is_current(named.bin_name(format!("{NAME} {name}")), &see_also);
    }
    assert_page_is_current(program, "prometheus(1)");
}

#[test]
fn the_completions_are_current() {
    // Each is named as its shell looks it up.
    for (shell, file) in [
        (Shell::Bash, "omnipath-exporter.bash"),
        (Shell::Zsh, "_omnipath-exporter"),
        (Shell::Fish, "omnipath-exporter.fish"),
    ] {
        let mut script = Vec::new();
        clap_complete::generate(shell, &mut cli::definition(), NAME, &mut script);
        let path = format!("packaging/completions/{file}");
        // For bash, clap_complete 4.6 spells the hyphen in our name in two ways that never match.
        let script = String::from_utf8(script).unwrap();
        assert_current(&path, &script.replace("omnipath__subcmd__exporter", "omnipath__exporter"));
    }
}

#[test]
fn bash_completes_the_flags_of_a_command() {
    let script = format!(
        "source packaging/completions/{NAME}.bash
        COMP_WORDS=({NAME} check --expect-po) COMP_CWORD=2
        _omnipath__exporter {NAME} --expect-po check
        echo ${{COMPREPLY[*]}}"
    );
    let output = std::process::Command::new("bash").args(["-c", &script]).output().unwrap();
    assert_eq!(output.stdout, b"--expect-ports\n", "{output:?}");
}

#[test]
fn the_settings_file_shows_real_variables_and_their_defaults() {
    let mut command = cli::definition();
    command.build();
    let lines = include_str!("../../systemd/omnipath-exporter.default").lines();
    let settings: Vec<_> = lines.filter(|line| line.starts_with("#OMNIPATH")).collect();
    assert!(!settings.is_empty());
    for (name, value) in settings.iter().map(|line| line[1..].split_once('=').unwrap()) {
        let is_named = |long: &str| name.ends_with(&long.to_uppercase().replace(['.', '-'], "_"));
        let flag = command.get_arguments().find(|flag| flag.get_long().is_some_and(is_named));
        let flag = flag.expect(name);
        // A default that depends on the command is given in words.
        let is_in_help =
            flag.get_help().unwrap().to_string().contains(&format!("default: {value}"));
        let is_off = value == "false" && flag.get_help().unwrap().to_string().starts_with("Add");
        assert!(flag.get_default_values() == [value] || is_in_help || is_off, "{name}");
    }
}
