//! The machine that we run on.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Output;
use std::time::Duration;
use std::{env, fs, io};

use super::folder::OpenFiles;
use super::{Folder, Machine, subprocess, umad, without_blocking};
use crate::decode::mad::Request;

#[derive(Debug, Default)]
pub struct Host {
    /// Where the vendor's tool is, if not in `PATH` or `/usr/sbin`.
    pub opapmaquery: Option<PathBuf>,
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
        let program = self.opapmaquery.clone().or_else(|| find_program("opapmaquery"));
        program.ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, "not in PATH or /usr/sbin"))
    }

    fn opapmaquery(&self, arguments: &[&str], timeout: Duration) -> io::Result<Output> {
        let program = self.find_opapmaquery()?;
        subprocess::run(&program, arguments, timeout).map_err(|error| {
            io::Error::new(error.kind(), format!("{}: {error}", program.display()))
        })
    }
}

fn find_program(name: &str) -> Option<PathBuf> {
    let path = env::var_os("PATH").unwrap_or_default();
    let directories = env::split_paths(&path).chain(["/usr/sbin".into()]);
    let absolute = directories.filter(|directory| directory.is_absolute());
    absolute.map(|directory| directory.join(name)).find(|file| file.is_file())
}
