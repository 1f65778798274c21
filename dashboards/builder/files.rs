//! Every file that the builder writes.

#[path = "grafana/mod.rs"]
mod grafana;
#[path = "pages/mod.rs"]
mod pages;
#[path = "rules.rs"]
mod rules;

use std::path::Path;
use std::{fs, io};

/// Each with its path in the repository.
pub fn all(repository: &Path) -> io::Result<Vec<(String, String)>> {
    let mut files = Vec::new();
    for dashboard in pages::all() {
        let json = serde_json::to_string_pretty(&dashboard.json())? + "\n";
        files.push((format!("dashboards/{}.json", dashboard.name), json));
    }
    for (name, generated) in [("recording", rules::worklist()), ("alerts", rules::alerts())] {
        let path = format!("dashboards/rules/{name}.yml");
        let text = fs::read_to_string(repository.join(&path))?;
        let (written, _) =
            text.split_once(rules::MARK).ok_or(io::Error::other("a rule file lacks its mark"))?;
        files.push((path, [written, rules::MARK, &generated].concat()));
    }
    Ok(files)
}
