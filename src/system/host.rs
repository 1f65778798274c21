//! The machine that we run on.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::Duration;
use std::{env, fs, io};

use super::folder::OpenFiles;
use super::{Folder, Machine, subprocess, umad, without_blocking};
use crate::decode::mad::Request;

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

    fn exchange(&self, umad: &Path, request: &Request) -> io::Result<Vec<u8>> {
        umad::exchange(umad, request)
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
