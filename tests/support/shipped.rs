//! Reads the rules and dashboards as they are committed.

use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::in_repository;

pub struct PanelQuery {
    /// The dashboard's and the panel's titles.
    pub title: String,
    pub expression: String,
    pub is_instant: bool,
}

pub fn read(path: &str) -> String {
    fs::read_to_string(in_repository(path)).expect(path)
}

/// The contents of the files in a folder whose names have this ending.
pub fn files(folder: &str, ending: &str) -> Vec<String> {
    let paths = fs::read_dir(in_repository(folder)).unwrap().map(|entry| entry.unwrap().path());
    let chosen = paths.filter(|path| path.to_string_lossy().ends_with(ending));
    chosen.map(|path| fs::read_to_string(path).unwrap()).collect()
}

pub fn yaml(text: &str) -> Value {
    serde_saphyr::from_str(text).unwrap()
}

/// The string at a JSON pointer, or an empty one.
pub fn text<'a>(value: &'a Value, pointer: &str) -> &'a str {
    value.pointer(pointer).and_then(Value::as_str).unwrap_or_default()
}

/// The array at a JSON pointer, which must be there.
pub fn list<'a>(value: &'a Value, pointer: &str) -> &'a [Value] {
    value.pointer(pointer).and_then(Value::as_array).expect(pointer)
}

pub fn alerts() -> Vec<Value> {
    rules("dashboards/rules/alerts.yml")
}

pub fn recording_rules() -> Vec<Value> {
    rules("dashboards/rules/recording.yml")
}

fn rules(path: &str) -> Vec<Value> {
    let file = yaml(&read(path));
    list(&file, "/groups").iter().flat_map(|group| list(group, "/rules").to_vec()).collect()
}

pub fn panel_queries() -> Vec<PanelQuery> {
    let mut queries = Vec::new();
    for file in files("dashboards", ".json") {
        let dashboard: Value = serde_json::from_str(&file).unwrap();
        for panel in list(&dashboard, "/panels") {
            queries.extend(list(panel, "/targets").iter().map(|target| PanelQuery {
                title: format!("{}: {}", text(&dashboard, "/title"), text(panel, "/title")),
                expression: text(target, "/expr").to_owned(),
                is_instant: target["instant"] == true,
            }));
        }
    }
    queries
}
