//! A dashboard: its variables, its links, and panels laid out in rows.

use serde_json::{Value, json};

use super::{Panel, data_source};

const GRID_WIDTH: u32 = 24;
const TAG: &str = "omnipath";

pub struct Dashboard {
    /// Of its file, and the end of its uid.
    pub name: &'static str,
    title: &'static str,
    variables: Vec<Value>,
    panels: Vec<Value>,
    height: u32,
}

impl Dashboard {
    pub fn new(name: &'static str, title: &'static str) -> Self {
        let source = json!({
            "name": "datasource", "label": "Data source", "type": "datasource", "query": "prometheus",
        });
        let mut fabric = label_variable("fabric", "Fabric", "omnipath:node_cards:expected");
        // Unlike a list of all values, this also matches targets that have no such label.
        fabric["allValue"] = ".*".into();
        fabric["includeAll"] = true.into();
        fabric["current"] = json!({"text": "All", "value": "$__all"});
        Self { name, title, variables: vec![source, fabric], panels: Vec::new(), height: 0 }
    }

    /// Adds the variable `$instance`, which `{NODE}` in a query needs.
    pub fn for_one_node(mut self) -> Self {
        let nodes = r#"omnipath:node_cards:expected{fabric=~"$fabric"}"#;
        self.variables.push(label_variable("instance", "Node", nodes));
        self
    }

    /// Adds the variable `$job_id`, with the jobs that ran in the time range.
    pub fn for_one_job(mut self) -> Self {
        let jobs = r#"omnipath_slurm_job_info{fabric=~"$fabric"}"#;
        self.variables.push(label_variable("job_id", "Job", jobs));
        self
    }

    /// Adds panels side by side, each with its width in 24ths.
    pub fn row(mut self, height: u32, panels: impl IntoIterator<Item = (u32, Panel)>) -> Self {
        let mut left = 0;
        for (width, panel) in panels {
            let mut panel = panel.json();
            panel["id"] = (self.panels.len() + 1).into();
            panel["gridPos"] = json!({"x": left, "y": self.height, "w": width, "h": height});
            self.panels.push(panel);
            left += width;
        }
        assert_eq!(left, GRID_WIDTH, "a row of {} does not fill the grid", self.title);
        self.height += height;
        self
    }

    pub fn json(&self) -> Value {
        json!({
            "uid": format!("{TAG}-{}", self.name),
            "title": format!("Omni-Path / {}", self.title),
            "tags": [TAG],
            "schemaVersion": 37,
            "editable": true,
            "graphTooltip": 1,
            "refresh": "1m",
            "time": {"from": "now-3h", "to": "now"},
            "links": [{
                "type": "dashboards", "title": "Omni-Path", "tags": [TAG],
                "includeVars": true, "keepTime": true,
            }],
            "templating": {"list": self.variables},
            "panels": self.panels,
        })
    }
}

fn label_variable(name: &str, label: &str, series: &str) -> Value {
    json!({
        "name": name, "label": label, "type": "query", "datasource": data_source(),
        "query": format!("label_values({series}, {name})"),
        // On each change of the time range, in alphabetical order.
        "refresh": 2, "sort": 1,
    })
}
