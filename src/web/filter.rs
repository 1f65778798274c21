//! `collect[]` and `exclude[]` in a scrape's URL, as node_exporter takes them.

#[derive(Debug, Clone, Default)]
pub struct Filter {
    only: Vec<String>,
    except: Vec<String>,
}

impl Filter {
    pub fn of_query(query: &str) -> Self {
        let values = |wanted: &str| {
            let pairs = form_urlencoded::parse(query.as_bytes());
            pairs.filter(|(key, _)| key == wanted).map(|(_, value)| value.into_owned()).collect()
        };
        Self { only: values("collect[]"), except: values("exclude[]") }
    }

    /// Refuses a name that is not `enabled`, as a typo must not pass for a node with nothing to say.
    pub fn check(&self, enabled: &[&str]) -> Result<(), String> {
        match self.only.iter().find(|name| !enabled.contains(&name.as_str())) {
            Some(name) => Err(format!("{name:?} is none of the collectors {}", enabled.join(", "))),
            None => Ok(()),
        }
    }

    pub fn admits(&self, collector: &str) -> bool {
        let is_in = |names: &[String]| names.iter().any(|name| name == collector);
        (self.only.is_empty() || is_in(&self.only)) && !is_in(&self.except)
    }
}
