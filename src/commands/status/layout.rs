//! Rows, columns and paragraphs for a terminal of 80 columns.

use anstyle::Style;

use crate::decode::printable;

const WIDTH: usize = 80;
const LABEL_WIDTH: usize = 13;
pub const UNKNOWN: &str = "unknown";

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = PLAIN.bold();

#[derive(Default)]
pub struct Screen(pub String);

impl Screen {
    pub fn columns(&mut self, style: Style, label: &str, [transmit, receive, wait]: [String; 3]) {
        self.0 += &format!(
            "  {style}{label:LABEL_WIDTH$}{transmit:>10}{receive:>14}{wait:>19}{style:#}\n"
        );
    }

    pub fn paragraph(&mut self, text: &str) {
        wrap(text, WIDTH - 2).iter().for_each(|line| self.0 += &format!("  {line}\n"));
    }

    pub fn known(&mut self, label: &str, text: Option<String>) {
        self.judged(label, text.map(|text| (PLAIN, text)));
    }

    pub fn judged(&mut self, label: &str, value: Option<(Style, String)>) {
        let (style, text) = value.unwrap_or_else(|| (PLAIN, UNKNOWN.to_owned()));
        self.row(label, style, &text);
    }

    pub fn row(&mut self, mut label: &str, style: Style, text: &str) {
        for line in wrap(text, WIDTH - 2 - LABEL_WIDTH) {
            self.0 +=
                &format!("  {:LABEL_WIDTH$}{style}{line}{style:#}\n", std::mem::take(&mut label));
        }
    }

    pub fn line(&mut self, style: Style, text: &str) {
        self.0 += &format!("{style}{}{style:#}\n", printable(text));
    }

    pub fn gap(&mut self) {
        self.0.push('\n');
    }
}

/// Breaks text at spaces, and makes it safe for a terminal.
fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in printable(text).split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.chars().count() + word.chars().count() < width => {
                *line += &format!(" {word}");
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}
