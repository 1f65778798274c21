//! Writes the table in `docs/findings.md`.

use strum::VariantArray;

use super::{Kind, Limit};

pub fn reference() -> String {
    let rows: String = Kind::VARIANTS.iter().map(|&kind| row(kind)).collect();
    format!("| Finding | Severity | Is about | Limit | Window |\n|---|---|---|---|---|\n{rows}")
}

fn row(kind: Kind) -> String {
    let row = kind.row();
    let limit = match row.limit {
        Limit::NoLimit => String::new(),
        Limit::Above(limit) => format!("above {limit}"),
        Limit::AtLeast(limit) => format!("{limit} or more"),
        Limit::AtMost(f64::INFINITY) => "any".to_owned(),
        Limit::AtMost(limit) => format!("{limit} or less"),
        Limit::Makers => "the maker's".to_owned(),
    };
    let minutes = Some(row.window.as_secs() / 60).filter(|&minutes| minutes > 0);
    let window = minutes.map_or_default(|minutes| format!("{minutes} min"));
    format!("| `{kind}` | {} | {} | {limit} | {window} |\n", row.severity.label(), row.means)
}
