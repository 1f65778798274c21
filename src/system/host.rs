//! The machine that we run on.

use std::collections::BTreeMap;
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Duration;
use std::{env, fs, io};

use super::folder::OpenFiles;
use super::{Folder, Machine, subprocess, umad, without_blocking};
use crate::decode::mad::Request;
use crate::decode::{printable, sysfs};

const LARGEST_PRIVATE_FILE: u64 = 8 << 20;

#[derive(Debug, Default)]
pub struct Host {
    /// Where the vendor's tool is, if not in `PATH` or `/usr/sbin`.
    pub opapmaquery: Option<PathBuf>,
    /// Added to its environment. A `PATH` among them is the one that we search.
    pub tool_variables: BTreeMap<String, String>,
}

impl Machine for Host {
    fn read_link(&self, path: &Path) -> io::Result<PathBuf> {
        fs::read_link(path)
    }

    fn folder(&self, path: &Path) -> Box<dyn Folder> {
        Box::new(OpenFiles::new(path))
    }

    fn read(&self, directory: &Path, name: &str, buffer: &mut [u8]) -> io::Result<usize> {
        without_blocking().open(directory.join(name))?.read(buffer)
    }

    fn read_private(&self, path: &Path) -> io::Result<String> {
        let mut bytes = Vec::new();
        without_blocking().open(path)?.take(LARGEST_PRIVATE_FILE).read_to_end(&mut bytes)?;
        Ok(String::from_utf8_lossy(&bytes).into_owned())
    }

    fn mode(&self, device: &Path) -> io::Result<u32> {
        Ok(device.metadata()?.mode() & 0o777)
    }

    fn pci_path(&self, function: &Path) -> io::Result<Vec<String>> {
        let is_address = |name: &&str| {
            name.split([':', '.'])
                .map(sysfs::hexadecimal::<u32>)
                .map(|it| it.is_some())
                .eq([true; 4])
        };
        let path = function.canonicalize()?;
        Ok(path.iter().filter_map(|it| it.to_str()).filter(is_address).map(String::from).collect())
    }

    fn host_name(&self) -> Option<String> {
        Some(printable(&rustix::system::uname().nodename().to_string_lossy()))
    }

    fn exchange(&self, umad: &Path, request: &Request) -> io::Result<Vec<u8>> {
        umad::exchange(umad, request)
    }

    fn exchange_all(&self, umad: &Path, requests: &[Request]) -> io::Result<Vec<Vec<u8>>> {
        umad::exchange_all(umad, requests)
    }

    fn find_opapmaquery(&self) -> io::Result<PathBuf> {
        // It is a link to `opasmaquery` that acts by the name it is called, so it stays unresolved.
        let path = self.tool_variables.get("PATH").map(Into::into).or_else(|| env::var_os("PATH"));
        let search = || find_program("opapmaquery", &path.unwrap_or_default());
        let program = self.opapmaquery.clone().or_else(search);
        program.ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, "not in PATH or /usr/sbin"))
    }

    fn opapmaquery(&self, arguments: &[&str], timeout: Duration) -> io::Result<Output> {
        let program = self.find_opapmaquery()?;
        let mut command = Command::new(&program);
        subprocess::run(command.args(arguments).envs(&self.tool_variables), timeout).map_err(
            |error| io::Error::new(error.kind(), format!("{}: {error}", program.display())),
        )
    }
}

fn find_program(name: &str, path: &std::ffi::OsStr) -> Option<PathBuf> {
    let directories = env::split_paths(path).chain(["/usr/sbin".into()]);
    let absolute = directories.filter(|directory| directory.is_absolute());
    absolute.map(|directory| directory.join(name)).find(|file| file.is_file())
}
