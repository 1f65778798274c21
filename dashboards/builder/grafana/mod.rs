//! A small builder of Grafana's classic dashboard model, kept to long-standing options.

mod dashboard;
mod field;
mod panel;

pub use dashboard::Dashboard;
pub use field::{Color, Field, Unit};
pub use panel::Panel;

fn data_source() -> serde_json::Value {
    serde_json::json!({"type": "prometheus", "uid": "${datasource}"})
}
