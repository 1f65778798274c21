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
        let [cluster, fabric] =
            [("cluster", "Cluster"), ("fabric", "Fabric")].map(|(name, label)| {
                let mut variable = all_by_default(label_variable(
                    name,
                    label,
                    "omnipath:fabric_nodes:count",
                    name,
                ));
                // Unlike a list of all values, this also matches targets that have no such label.
                variable["allValue"] = ".*".into();
                variable
            });
        Self {
            name,
            title,
            variables: vec![source, cluster, fabric],
            panels: Vec::new(),
            height: 0,
        }
    }

    /// Adds the variable `$instance`, which `{NODE}` in a query needs.
    pub fn for_one_node(mut self) -> Self {
        let nodes = r#"omnipath_devices{cluster=~"$cluster", fabric=~"$fabric"}"#;
        self.variables.push(label_variable("instance", "Node", nodes, "instance"));
        self
    }

    /// Adds the variable `$switch`.
    pub fn for_one_switch(mut self) -> Self {
        let ports = r#"omnipath_fabric_port_info{cluster=~"$cluster", fabric=~"$fabric"}"#;
        self.variables.push(label_variable("switch", "Switch", ports, "switch_name"));
        self
    }

    /// Adds a box for `$job_id`, and that job's nodes, which `{MEMBERS}` in a query needs.
    pub fn for_one_job(mut self) -> Self {
        let job =
            r#"omnipath_slurm_job_info{cluster=~"$cluster", fabric=~"$fabric", job_id="$job_id"}"#;
        let mut nodes = all_by_default(label_variable("nodes", "Nodes", job, "instance"));
        nodes["hide"] = 2.into();
        self.variables.extend([
            json!({"name": "job_id", "label": "Job", "type": "textbox", "query": ""}),
            nodes,
        ]);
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

fn all_by_default(mut variable: Value) -> Value {
    variable["includeAll"] = true.into();
    variable["current"] = json!({"text": "All", "value": "$__all"});
    variable
}

fn label_variable(name: &str, label: &str, series: &str, of: &str) -> Value {
    json!({
        "name": name, "label": label, "type": "query", "datasource": data_source(),
        "query": format!("label_values({series}, {of})"),
        // On each change of the time range, in alphabetical order.
        "refresh": 2, "sort": 1,
    })
}
