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
    pub fn apply<'a>(&self, mut enabled: Vec<&'a str>) -> Result<Vec<&'a str>, String> {
        if let Some(name) = self.only.iter().find(|name| !enabled.contains(&name.as_str())) {
            return Err(format!("{name:?} is none of the collectors {}", enabled.join(", ")));
        }
        let has = |names: &[String], collector: &str| names.iter().any(|name| name == collector);
        enabled
            .retain(|it| (self.only.is_empty() || has(&self.only, it)) && !has(&self.except, it));
        Ok(enabled)
    }
}
