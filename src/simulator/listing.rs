//! The contents of one simulated directory.

use std::collections::BTreeMap;
use std::fmt::Display;

#[derive(Debug, Clone)]
pub enum Item {
    File(String),
    Directory,
    Link(String),
}

#[derive(Default)]
pub struct Listing(pub BTreeMap<String, Item>);

impl Listing {
    pub fn file(mut self, name: impl Display, content: impl Display) -> Self {
        self.0.insert(name.to_string(), Item::File(content.to_string()));
        self
    }

    pub fn files<N: Display, C: Display>(self, files: impl IntoIterator<Item = (N, C)>) -> Self {
        files.into_iter().fold(self, |listing, (name, content)| listing.file(name, content))
    }

    pub fn link(mut self, name: &str, target: impl Display) -> Self {
        self.0.insert(name.to_owned(), Item::Link(target.to_string()));
        self
    }
}

pub fn directories(names: impl IntoIterator<Item = impl Display>) -> Listing {
    Listing(names.into_iter().map(|name| (name.to_string(), Item::Directory)).collect())
}

pub fn files<N: Display, C: Display>(files: impl IntoIterator<Item = (N, C)>) -> Listing {
    Listing::default().files(files)
}
