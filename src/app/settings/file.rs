//! The settings file: `NAME=value` lines, with the quotes and comments of a shell.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use super::names;
use crate::decode;

const LARGEST_FILE: u64 = 1 << 20;
/// For one setting. A quote that is never closed would otherwise take in the whole file.
const MOST_LINES: usize = 100;

#[derive(Debug, PartialEq)]
pub struct Line {
    pub number: usize,
    pub content: Result<Content, &'static str>,
}

#[derive(Debug, PartialEq)]
pub enum Content {
    Variable {
        name: String,
        value: String,
    },
    /// As in Debian's `ARGS="--flag=value"`, whatever the name.
    Flags(Vec<String>),
}

pub fn read(path: &Path) -> io::Result<Vec<Line>> {
    let mut bytes = Vec::new();
    if File::open(path)?.take(LARGEST_FILE + 1).read_to_end(&mut bytes)? as u64 > LARGEST_FILE {
        return Err(io::Error::other("it is larger than 1 MiB"));
    }
    Ok(parse(&decode::saved_text(&bytes)))
}

fn parse(text: &str) -> Vec<Line> {
    let text = text.replace("\r\n", "\n");
    let lines = (1..).zip(text.split(['\n', '\r']).map(str::trim));
    let mut lines = lines.filter(|(_, it)| !it.starts_with('#'));
    let mut parsed = Vec::new();
    while let Some((number, first)) = lines.find(|(_, it)| !it.is_empty() && !it.starts_with(';')) {
        let (mut whole, mut rest) = (first.to_owned(), lines.by_ref().take(MOST_LINES));
        let content = loop {
            if let Some(words) = shlex::split(&whole) {
                break content(&words, whole.contains('\n'));
            }
            match rest.next() {
                // The space stands for the indentation that may have parted two words.
                Some((_, next)) => whole += &format!("\n {next}"),
                None => break Err("a quote is never closed"),
            }
        };
        parsed.push(Line { number, content });
    }
    parsed
}

fn content(words: &[String], spans_lines: bool) -> Result<Content, &'static str> {
    if words.first().is_some_and(|word| word.starts_with("--")) {
        return Ok(Content::Flags(words.to_vec()));
    }
    let text = words.join(" ");
    let (name, value) = text.split_once('=').ok_or("write it as NAME=value")?;
    let (name, value) = (name.trim_prefix("export ").trim(), value.trim());
    let is_plain = |character: char| character.is_ascii_alphanumeric() || "_.-".contains(character);
    if name.is_empty() || !name.chars().all(is_plain) {
        return Err("a name has only letters, digits and underscores");
    }
    let holds_flags =
        ["ARGS", "OPTIONS", "OPTS"].iter().any(|it| name.to_uppercase().ends_with(it));
    if holds_flags || value.starts_with("--") {
        // It would hide all later flags, even those on other lines.
        (!value.split_whitespace().any(|word| word.starts_with('#')))
            .ok_or("a comment among flags needs a line of its own")?;
        return shlex::split(value).map(Content::Flags).ok_or("a quote is never closed");
    }
    // A stray quote or backslash must not swallow the next setting.
    if spans_lines && value.contains('=') || value.split_whitespace().any(names::is_setting) {
        return Err("it runs into another setting; give each a line, and close each quote");
    }
    Ok(Content::Variable { name: name.to_owned(), value: value.to_owned() })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn contents(text: &str) -> Vec<(usize, Result<Content, &'static str>)> {
        parse(text).into_iter().map(|line| (line.number, line.content)).collect()
    }

    #[test]
    fn every_way_to_write_a_variable_gives_the_same() {
        for text in [
            "A=b, c",
            "A=b, c\r\n",
            "export\tA = 'b, c'  # it's so",
            "  A=\"b, c\"\u{a0}\r",
            "A=b,\\\n  c\n",
        ] {
            let expected = Content::Variable { name: "A".into(), value: "b, c".into() };
            assert_eq!(contents(text), [(1, Ok(expected))], "{text:?}");
        }
    }

    #[test]
    fn flags_may_span_lines_and_comments_are_counted() {
        let flags = || Ok(Content::Flags(vec!["--a=1".into(), "--b".into(), "x y".into()]));
        let text = "# don't\r; this\n\nARGS=\"--a=1 \\\n# --c \\\n--b 'x y'\"\n--a=1 --b 'x y'";
        assert_eq!(contents(text), [(4, flags()), (7, flags())]);
    }

    #[test]
    fn a_stray_quote_or_a_lost_line_break_hides_no_setting() {
        for text in [
            "A=it's\nB=c\n# don't",
            "A=b\\\nC=d",
            "A='b",
            "TZ=UTC OMNIPATH_EXPORTER_DEMO=1",
            "ARGS='--a # b\n--web.config.file=w'",
            "A=b --web.config.file w",
            "TZ=UTC ARGS='--demo'",
            "FLAGS=-web.config.file=w",
            "TZ=UTC; omnipath_exporter_web_config_file=w",
        ] {
            assert!(matches!(contents(text)[..], [(1, Err(_))]), "{text:?}");
        }
    }
}
