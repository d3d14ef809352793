//! `gplc run --target web`: serves a game's page to this machine only, and opens it.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::time::Duration;

use gpl_runtime::game::Failure;
use gpl_runtime::options::ErrorFormat;

use super::{REJECTED, build, files, load_for, say};
use crate::backend::cranelift::Target;
use crate::pipeline;
use crate::tools::build_options;

/// A browser keeps saves apart by port, so the same one is used whenever it is free.
const USUAL_PORT: u16 = 8437;
const MAX_REQUEST_BYTES: u64 = 1 << 16;
const PATIENCE: Duration = Duration::from_secs(10);

pub fn run(file: &Path, flags: &[OsString]) -> Result<u8, Failure> {
    if let Some(flag) = flags.first() {
        return Err(Failure::Usage(format!(
            "a game in a browser cannot take `{}`",
            flag.display()
        )));
    }
    let Some(program) = load_for(Target::Web, file, ErrorFormat::Human, true)?.program else {
        return Ok(REJECTED);
    };
    let page = &build::web_page(&pipeline::prepare(program, build_options()), build_options())?;
    let cannot_serve = |error| Failure::System(format!("cannot serve the game: {error}"));
    let choices = [USUAL_PORT, 0].map(|port| SocketAddr::from((Ipv4Addr::LOCALHOST, port)));
    let listener = TcpListener::bind(&choices[..]).map_err(cannot_serve)?;
    let link = format!("http://{}/", listener.local_addr().map_err(cannot_serve)?);
    files::print(format!("The game is at {link} until you press Ctrl-C.\n").as_bytes())?;
    std::thread::scope(|scope| {
        scope.spawn(|| {
            open::that(&link)
                .map_err(|_| say("note: no browser could be opened; go to that address in one\n"))
        });
        // A browser may open a connection and leave it idle.
        listener
            .incoming()
            .flatten()
            .for_each(|stream| _ = scope.spawn(move || answer(stream, page)));
    });
    Ok(0)
}

fn answer(mut stream: TcpStream, page: &[u8]) -> io::Result<()> {
    stream.set_read_timeout(Some(PATIENCE))?;
    let lines = BufReader::new((&stream).take(MAX_REQUEST_BYTES)).lines().map_while(Result::ok);
    let head: Vec<_> =
        lines.take_while(|line| !line.is_empty()).map(|line| line.to_lowercase()).collect();
    // Another site can have its own name lead to this machine, but then sends that name as the host.
    let is_local = head.iter().any(|line| {
        ["host: 127.0.0.1:", "host: localhost:"].iter().any(|start| line.starts_with(start))
    });
    let is_for_page = is_local && head[0].split([' ', '?']).take(2).eq(["get", "/"]);
    let (status, body) = if is_for_page { ("200 OK", page) } else { ("404 Not Found", &[][..]) };
    let kind =
        "Content-Type: text/html; charset=utf-8\r\nCache-Control: no-store\r\nConnection: close";
    write!(stream, "HTTP/1.1 {status}\r\n{kind}\r\nContent-Length: {}\r\n\r\n", body.len())?;
    stream.write_all(body)
}
