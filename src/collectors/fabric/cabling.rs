//! Compares the links with those of the topology files, as `opareport -o verifylinks` does.

use std::collections::{BTreeMap, BTreeSet};

use crate::decode::topology::{PlannedEnd, PlannedLink, Topology};
use crate::model::{Connection, Difference, End, FabricMap, FabricNode, Failure, Guid, Place};

/// The ways in which a file may name what is in the fabric.
struct Index<'a> {
    map: &'a FabricMap,
    by_name: BTreeMap<&'a str, &'a FabricNode>,
    by_port_guid: BTreeMap<Guid, &'a FabricNode>,
    /// Of both ends of each link.
    peers: BTreeMap<End, End>,
}

/// A host may manage several fabrics, so a file counts only if it names a switch of this one.
pub fn compare(map: &mut FabricMap, topologies: &[&Topology]) -> Result<(), Failure> {
    let index = Index::new(map);
    let is_ours = |topology: &&&Topology| {
        let mut ends = topology.links.iter().flat_map(|link| &link.ends);
        ends.any(|end| index.node(end).is_some_and(|node| node.is_switch))
    };
    let ours = Vec::from_iter(topologies.iter().filter(is_ours));
    if ours.is_empty() {
        return Err(Failure::malformed("no topology file names a switch of this fabric"));
    }

    let (mut planned, mut labels, mut differences) = (BTreeSet::new(), BTreeMap::new(), Vec::new());
    for link in ours.iter().flat_map(|topology| &topology.links) {
        match index.find(link) {
            Ok(ends) => {
                planned.extend(ends);
                labels.extend(link.label.iter().flat_map(|it| ends.map(|end| (end, it.clone()))));
            }
            Err(difference) => {
                let moved = index.moved(link);
                planned.extend(moved.into_iter().flatten());
                let found = moved.map_or_else(|| index.connection(link), |it| map.connection(it));
                differences.push((difference, Connection { label: link.label.clone(), ..found }));
            }
        }
    }
    let has_internal_links = ours.iter().any(|topology| topology.has_internal_links);
    let chassis = |end: End| map.node(end.guid).map(|node| node.system_guid);
    for (port, _) in map.links().filter(|(port, _)| !planned.contains(&port.end)) {
        if has_internal_links || chassis(port.end) != chassis(port.peer) {
            differences.push((Difference::Unexpected, map.connection([port.end, port.peer])));
        }
    }
    (map.cable_labels, map.differences) = (labels, differences);
    Ok(())
}

impl<'a> Index<'a> {
    fn new(map: &'a FabricMap) -> Self {
        let peers = map.ports.iter().flat_map(|it| [(it.end, it.peer), (it.peer, it.end)]);
        Self {
            map,
            // Of nodes with one name, the first counts.
            by_name: map.nodes.iter().rev().map(|node| (node.name.as_str(), node)).collect(),
            by_port_guid: map.nodes.iter().map(|node| (node.port_guid, node)).collect(),
            peers: peers.collect(),
        }
    }

    fn node(&self, end: &PlannedEnd) -> Option<&'a FabricNode> {
        let by_name = || self.by_name.get(end.name.as_deref()?).copied();
        let by_port_guid = || self.by_port_guid.get(&end.port_guid?).copied();
        end.guid.and_then(|guid| self.map.node(guid)).or_else(by_name).or_else(by_port_guid)
    }

    /// The ports with a link that fit. Without a number, all of the node's do.
    fn ports(&self, end: &PlannedEnd) -> impl Iterator<Item = (&End, &End)> {
        let (first, last) = end.port.map_or((0, u8::MAX), |port| (port, port));
        let of_node = move |&FabricNode { guid, .. }| {
            self.peers.range(End { guid, port: first }..=End { guid, port: last })
        };
        self.node(end).into_iter().flat_map(of_node)
    }

    fn find(&self, PlannedLink { ends, .. }: &PlannedLink) -> Result<[End; 2], Difference> {
        let fits_other = |peer: &End| self.ports(&ends[1]).any(|(end, _)| end == peer);
        match self.ports(&ends[0]).find(|(_, peer)| fits_other(peer)) {
            Some((&end, &peer)) => Ok([end, peer]),
            None if ends.iter().any(|it| self.ports(it).next().is_some()) => {
                Err(Difference::Miscabled)
            }
            None if ends.iter().all(|it| self.node(it).is_some()) => Err(Difference::Missing),
            None => Err(Difference::MissingNode),
        }
    }

    /// The link that joins the right nodes, but on a wrong port of one, whose right port is empty.
    fn moved(&self, PlannedLink { ends: [one, other], .. }: &PlannedLink) -> Option<[End; 2]> {
        [(one, other), (other, one)].into_iter().find_map(|(kept, moved)| {
            let node = self.node(moved).filter(|_| self.ports(moved).next().is_none())?;
            let (&end, &peer) = self.ports(kept).find(|(_, peer)| peer.guid == node.guid)?;
            let mut ends = [end, peer];
            ends.sort_by_key(|&end| (self.map.port(end).is_none(), end));
            Some(ends)
        })
    }

    fn connection(&self, link: &PlannedLink) -> Connection {
        let mut ends = link.ends.each_ref().map(|end| {
            let node = self.node(end);
            let guid = node.map(|it| it.guid).or(end.guid);
            let name = node.map(|it| it.name.clone()).or(end.name.clone());
            let name = name.or(guid.or(end.port_guid).map(|it| it.to_string())).unwrap_or_default();
            (!node.is_some_and(|it| it.is_switch), Place { guid, port: end.port, name })
        });
        ends.sort();
        Connection { ends: ends.map(|(_, place)| place), label: link.label.clone() }
    }
}
