//! Offers a [`SimulatedNode`] as a [`Machine`].

use std::collections::BTreeMap;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Output;
use std::sync::{Arc, Condvar, Mutex, MutexGuard};
use std::time::Duration;
use std::{fs, io};

use tokio::time::Instant;

use super::files;
use super::listing::Item;
use super::{SimulatedNode, datagrams, report};
use crate::decode::mad::{Class, Query, Request};
use crate::source::Environment;
use crate::system::{Entry, Folder, Machine};

/// Clones share one node.
#[derive(Clone)]
pub struct Simulator(Arc<Shared>);

struct Shared {
    node: Mutex<SimulatedNode>,
    changed: Condvar,
    started: Instant,
}

impl Simulator {
    pub fn new(node: SimulatedNode) -> Self {
        Self(Arc::new(Shared {
            node: Mutex::new(node),
            changed: Condvar::new(),
            started: Instant::now(),
        }))
    }

    pub fn environment(&self) -> Environment {
        Environment::new(Arc::new(self.clone()))
    }

    pub fn change<T>(&self, change: impl FnOnce(&mut SimulatedNode) -> T) -> T {
        let result = change(&mut self.now());
        self.0.changed.notify_all();
        result
    }

    /// Writes `sys`, `proc` and `dev` as they are now below `root`, for the flags `--path.…`.
    pub fn write_tree(&self, root: &Path) -> io::Result<()> {
        let node = self.now();
        fs::create_dir_all(root.join("dev"))?;
        for (name, mode) in node.adapters.iter().filter_map(|it| Some((&it.name, it.file_mode?))) {
            fs::File::create(root.join("dev").join(name))?
                .set_permissions(PermissionsExt::from_mode(mode))?;
        }
        write_directory(&node, Path::new("/"), root)
    }

    fn now(&self) -> MutexGuard<'_, SimulatedNode> {
        let mut node = self.0.node.lock().unwrap();
        let age = self.0.started.elapsed().as_secs_f64();
        node.adapters
            .iter_mut()
            .flat_map(|adapter| &mut adapter.ports)
            .for_each(|port| port.advance(age));
        node
    }

    fn wait_while_hung(&self, path: &str) {
        let is_hung = |node: &mut SimulatedNode| node.hung.iter().any(|part| path.contains(part));
        drop(self.0.changed.wait_while(self.0.node.lock().unwrap(), is_hung));
    }

    fn items(&self, path: &Path) -> io::Result<BTreeMap<String, Item>> {
        files::directory(&self.now(), path).ok_or_else(|| io::ErrorKind::NotFound.into())
    }

    fn item(&self, path: &Path) -> Option<Item> {
        self.items(path.parent()?).ok()?.remove(path.file_name()?.to_str()?)
    }
}

impl Machine for Simulator {
    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        match self.item(path) {
            Some(Item::Link(target)) => Ok(target.into()),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn folder(&self, path: &Path) -> Box<dyn Folder> {
        Box::new(SimulatedFolder {
            simulator: self.clone(),
            path: path.to_owned(),
            items: BTreeMap::new(),
        })
    }

    fn mode(&self, device: &Path) -> io::Result<u32> {
        let node = self.now();
        let adapter = node.adapters.iter().find(|adapter| device.ends_with(&adapter.name));
        adapter.and_then(|adapter| adapter.file_mode).ok_or(io::ErrorKind::NotFound.into())
    }

    fn pci_path(&self, _: &Path) -> io::Result<Vec<String>> {
        Err(io::ErrorKind::NotFound.into())
    }

    fn host_name(&self) -> Option<String> {
        Some("simulated".to_owned())
    }

    fn exchange(&self, umad: &Path, request: &Request) -> io::Result<Vec<u8>> {
        let kind = match request.query {
            Query::Cable(block) => format!("Cable({block:?})"),
            query => query.name().to_owned(),
        };
        let name = umad.file_name().unwrap_or_default().to_string_lossy();
        let path = format!("{name}/{kind}");
        self.wait_while_hung(&path);
        let mut node = self.now();
        if node.denies_umad {
            return Err(io::ErrorKind::PermissionDenied.into());
        }
        *node.queries.entry(path).or_default() += 1;
        let (_, adapter, port) =
            files::umads(&node).find(|(umad, ..)| *umad == name).ok_or(io::ErrorKind::NotFound)?;
        // Firmware that is not told the port may well take the first.
        let is_untold = adapter.generation.has_firmware()
            && request.query.class() == Class::Subnet
            && request.port == 0;
        datagrams::reply(if is_untold { &adapter.ports[0] } else { port }, request, node.clock)
    }

    fn opapmaquery(&self, arguments: &[&str], _: Duration) -> io::Result<Output> {
        self.wait_while_hung("opapmaquery");
        let mut node = self.now();
        if !node.has_opapmaquery {
            return Err(io::ErrorKind::NotFound.into());
        }
        *node.queries.entry("opapmaquery".to_owned()).or_default() += 1;
        Ok(report::run(&node, arguments))
    }

    fn time(&self) -> Duration {
        self.now().clock + self.uptime()
    }

    fn uptime(&self) -> Duration {
        self.0.started.elapsed()
    }
}

/// Like the kernel with `hw_counters`, it takes all its values at once.
struct SimulatedFolder {
    simulator: Simulator,
    path: PathBuf,
    items: BTreeMap<String, Item>,
}

impl SimulatedFolder {
    fn content(&self, name: &str) -> io::Result<Vec<u8>> {
        let path = self.path.join(name);
        let node = self.simulator.0.node.lock().unwrap();
        let is_hit = |end: &String| path.ends_with(end) || self.path.ends_with(end);
        if let Some((_, broken)) = node.broken_files.iter().find(|(end, _)| is_hit(end)) {
            return broken.clone().map_err(io::Error::from_raw_os_error);
        }
        drop(node);
        let nested = || name.contains('/').then(|| self.simulator.item(&path))?;
        match self.items.get(name).cloned().or_else(nested) {
            Some(Item::File(text)) => Ok(format!("{text}\n").into_bytes()),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }
}

impl Folder for SimulatedFolder {
    fn list(&mut self) -> io::Result<Vec<Entry>> {
        let items = self.simulator.items(&self.path)?;
        let node = self.simulator.0.node.lock().unwrap();
        let loads = |name: &str| {
            node.adapters.iter().find(|it| it.name == name).map_or(0, |it| it.driver_loads)
        };
        Ok(items.into_keys().map(|name| Entry { inode: loads(&name), name: name.into() }).collect())
    }

    fn visit(&mut self) -> io::Result<()> {
        self.items.clear();
        self.items = self.simulator.items(&self.path)?;
        Ok(())
    }

    fn has(&mut self, name: &str) -> bool {
        !self.content(name).is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
    }

    fn read(&mut self, name: &str, buffer: &mut [u8]) -> io::Result<usize> {
        self.simulator.wait_while_hung(&self.path.join(name).to_string_lossy());
        let content = self
            .content(name)
            .inspect_err(|_| self.simulator.0.node.lock().unwrap().failed_reads += 1)?;
        io::Read::read(&mut content.as_slice(), buffer)
    }
}

fn write_directory(node: &SimulatedNode, path: &Path, to: &Path) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for (name, item) in files::directory(node, path).unwrap_or_default() {
        let to = to.join(&name);
        match item {
            Item::Directory => write_directory(node, &path.join(&name), &to)?,
            Item::File(text) => fs::write(to, format!("{text}\n"))?,
            Item::Link(_) if to.is_symlink() => {}
            Item::Link(target) => std::os::unix::fs::symlink(target, to)?,
        }
    }
    Ok(())
}
