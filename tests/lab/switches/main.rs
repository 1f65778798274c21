//! The lab's fabric: switches and adapters that answer management datagrams, and that carry those
//! between the two chips. It holds no Fabric Manager.

mod commands;
mod fabric;
mod performance;
mod routing;
mod spoil;
mod subnet;

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::net::Shutdown;
use std::os::unix::net::{UnixListener, UnixStream};
use std::process::ExitCode;
use std::sync::Mutex;

use fabric::Fabric;
use routing::{LARGEST_MAD, Packet};

const SOCKET: &str = "/run/test/switches";

fn main() -> ExitCode {
    let words: Vec<String> = std::env::args().skip(1).collect();
    let result = match &words[..] {
        [] => Err(io::Error::other(commands::USAGE)),
        [verb, topology] if verb == "serve" => serve(topology),
        _ => command(&words.join(" ")),
    };
    ExitCode::from(u8::from(result.inspect_err(|error| eprintln!("{error}")).is_err()))
}

fn command(line: &str) -> io::Result<()> {
    let mut server = UnixStream::connect(SOCKET)?;
    server.write_all(line.as_bytes())?;
    server.shutdown(Shutdown::Write)?;
    let complaint = io::read_to_string(server)?;
    complaint.is_empty().ok_or_else(|| io::Error::other(complaint))
}

fn serve(topology: &str) -> io::Result<()> {
    let mut fabric = Fabric::default();
    for line in fs::read_to_string(topology)?.lines() {
        commands::obey(&mut fabric, line).map_err(io::Error::other)?;
    }
    let open = |chip| {
        let path = format!("/sys/kernel/debug/hfi-chip/{chip}/wire");
        File::options().read(true).write(true).open(path)
    };
    let (fabric, wires) = (&Mutex::new(fabric), &[open(0)?, open(1)?]);
    fs::remove_file(SOCKET).ok();
    let listener = UnixListener::bind(SOCKET)?;
    std::thread::scope(|scope| {
        for chip in 0..wires.len() {
            scope.spawn(move || carry(chip, wires, fabric).expect("the chip has gone"));
        }
        loop {
            let (mut client, _) = listener.accept()?;
            let line = io::read_to_string(&client)?;
            if let Err(complaint) = commands::obey(&mut fabric.lock().unwrap(), &line) {
                client.write_all(complaint.as_bytes())?;
            }
        }
    })
}

fn carry(chip: usize, wires: &[File], fabric: &Mutex<Fabric>) -> io::Result<()> {
    let mut buffer = [0; 2 * LARGEST_MAD];
    loop {
        let length = (&wires[chip]).read(&mut buffer)?;
        let Some(packet) = Packet::from_bytes(&buffer[..length]) else { continue };
        for (chip, packet) in routing::carry(&mut fabric.lock().unwrap(), chip, packet) {
            (&wires[chip]).write_all(&packet.to_bytes())?;
        }
    }
}

/// Reads a big-endian field.
fn get(data: &[u8], offset: usize, width: usize) -> u64 {
    data[offset..][..width].iter().fold(0, |number, &byte| number << 8 | u64::from(byte))
}

fn put(data: &mut [u8], offset: usize, width: usize, value: u64) {
    data[offset..][..width].copy_from_slice(&value.to_be_bytes()[8 - width..]);
}
