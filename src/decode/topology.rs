//! The vendor's topology XML, as `opareport -o topology` and `opaxlattopology` write it.

use serde::Deserialize;

use super::{printable, saved_text};
use crate::model::{Failure, Guid};

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Topology {
    pub links: Vec<PlannedLink>,
    /// Whether it should also have the links inside each chassis.
    pub has_internal_links: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub struct PlannedLink {
    pub ends: [PlannedEnd; 2],
    pub label: Option<String>,
}

/// It names its node in at least one way.
#[derive(Debug, Clone, PartialEq)]
pub struct PlannedEnd {
    pub guid: Option<Guid>,
    pub name: Option<String>,
    pub port_guid: Option<Guid>,
    pub port: Option<u8>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct File {
    link_summary: Option<Summary>,
    external_link_summary: Option<Summary>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Summary {
    #[serde(default)]
    link: Vec<Link>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Link {
    #[serde(default)]
    port: Vec<Port>,
    cable: Option<Cable>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Cable {
    cable_label: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Port {
    #[serde(rename = "NodeGUID")]
    node_guid: Option<String>,
    #[serde(rename = "PortGUID")]
    port_guid: Option<String>,
    node_desc: Option<String>,
    port_num: Option<String>,
}

pub fn parse(bytes: &[u8]) -> Result<Topology, Failure> {
    let text = saved_text(bytes);
    let mut reader = quick_xml::de::Deserializer::from_str(&text);
    let file = File::deserialize(&mut reader).map_err(|error| {
        let position = reader.get_ref().get_ref().buffer_position() as usize;
        let line = 1 + text.bytes().take(position).filter(|&byte| byte == b'\n').count();
        Failure::malformed(printable(&format!("line {line}: {:.200}", error.to_string())))
    })?;
    let has_internal_links = file.link_summary.is_some();
    let summaries = file.link_summary.into_iter().chain(file.external_link_summary);
    let links = (1..).zip(summaries.flat_map(|it| it.link)).map(|(number, it)| {
        link(it).map_err(|why| Failure::malformed(format!("Link number {number} {why}")))
    });
    let links: Vec<_> = links.collect::<Result<_, _>>()?;
    if links.is_empty() {
        return Err(Failure::malformed("it has no Link in a LinkSummary or ExternalLinkSummary"));
    }
    Ok(Topology { links, has_internal_links })
}

fn link(Link { port, cable }: Link) -> Result<PlannedLink, String> {
    let [one, other] = <[Port; 2]>::try_from(port)
        .map_err(|ports| format!("needs two of Port, and has {}", ports.len()))?;
    let label = cable.and_then(|cable| text(cable.cable_label));
    Ok(PlannedLink { ends: [end(one)?, end(other)?], label })
}

fn end(port: Port) -> Result<PlannedEnd, String> {
    let guid = |field, tag| Ok::<_, String>(number(field, tag)?.filter(|&it| it != 0).map(Guid));
    let end = PlannedEnd {
        guid: guid(port.node_guid, "NodeGUID")?,
        port_guid: guid(port.port_guid, "PortGUID")?,
        name: text(port.node_desc),
        port: number(port.port_num, "PortNum")?,
    };
    let is_named = end.guid.or(end.port_guid).is_some() || end.name.is_some();
    is_named.then_some(end).ok_or("has a Port without NodeGUID, PortGUID or NodeDesc".to_owned())
}

fn text(field: Option<String>) -> Option<String> {
    field.map(|it| printable(&it)).filter(|it| !it.is_empty())
}

fn number<T: TryFrom<u64>>(field: Option<String>, tag: &str) -> Result<Option<T>, String> {
    let parse = |text: String| {
        let number = match text.to_ascii_lowercase().strip_prefix("0x") {
            Some(digits) => u64::from_str_radix(digits, 16),
            None => text.parse(),
        };
        let number = number.ok().and_then(|it| it.try_into().ok());
        number.ok_or_else(|| format!("has \"{text:.40}\" for a {tag}"))
    };
    text(field).map(parse).transpose()
}
