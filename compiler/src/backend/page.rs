//! Puts a game and the browser's player into one HTML file.
//!
//! Nothing of the author's is written as HTML. It is all in three parts that are compressed and in Base64.

use std::io::{Cursor, Write};

use base64::prelude::*;
use flate2::Compression;
use flate2::write::GzEncoder;
use gpl_abi::manifest::Manifest;

/// The page shows its progress after each piece of so many bytes.
const PIECE_BYTES: usize = 192 << 10;

/// The runtime as gzipped WebAssembly, and a page with a place for the parts.
pub struct Player {
    runtime: &'static [u8],
    page: &'static str,
}

#[cfg(feature = "web")]
pub static PLAYER: Option<Player> = Some(Player {
    runtime: include_bytes!(concat!(env!("OUT_DIR"), "/player.wasm.gz")),
    page: include_str!(concat!(env!("OUT_DIR"), "/page.html")),
});
#[cfg(not(feature = "web"))]
pub static PLAYER: Option<Player> = None;

impl Player {
    pub fn page_with(&self, code: &[u8], manifest: &Manifest) -> Vec<u8> {
        let parts = [
            ("runtime", self.runtime),
            ("code", &gzipped(code)),
            ("manifest", &gzipped(&manifest.to_bytes())),
        ];
        let pieces: Vec<_> = parts
            .iter()
            .flat_map(|(name, bytes)| bytes.chunks(PIECE_BYTES).map(move |piece| (name, piece)))
            .collect();
        let script = |(done, (name, piece)): (usize, &(_, _))| {
            let share = done as f64 / pieces.len() as f64;
            format!(
                "<script>arrive(\"{name}\", {share}, \"{}\")</script>\n",
                BASE64_STANDARD.encode(piece)
            )
        };
        self.page
            .replace("<!-- parts -->\n", &(1..).zip(&pieces).map(script).collect::<String>())
            .into_bytes()
    }
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::new(3));
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("memory can be written")
}

/// An archive with the page as its `index.html`, which is what itch.io takes.
pub fn zipped(page: &[u8]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default().compression_level(Some(2));
    let written =
        archive.start_file("index.html", options).and_then(|()| Ok(archive.write_all(page)?));
    written.and_then(|()| archive.finish()).expect("memory can be written").into_inner()
}
