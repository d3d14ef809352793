//! What a game writes to standard output and standard error.

use std::io::{self, BufWriter, Write};

use gpl_abi::ErrorFormat;
use gpl_abi::fault::Fault;
use gpl_abi::manifest::{Manifest, Site, SiteId};

use super::Host;

type Output = BufWriter<Box<dyn Write>>;

pub struct Console<'a> {
    host: &'a dyn Host,
    manifest: &'a Manifest<'a>,
    format: ErrorFormat,
    output: Output,
    is_terminal: bool,
    pub is_muted: bool,
    /// Whether errors get out although all else is muted.
    pub tells_errors: bool,
    /// The first write to standard output that failed.
    failure: Option<io::Error>,
    /// For each site, how often it has gone wrong.
    fault_counts: Vec<u64>,
}

impl<'a> Console<'a> {
    pub fn new(manifest: &'a Manifest, format: ErrorFormat, host: &'a dyn Host) -> Console<'a> {
        Console {
            host,
            manifest,
            format,
            output: BufWriter::with_capacity(1 << 16, host.output()),
            is_terminal: host.is_output_watched(),
            is_muted: false,
            tells_errors: false,
            failure: None,
            fault_counts: vec![0; manifest.sites.len()],
        }
    }

    /// Writes to standard output, where a person sees it at once and a pipe after this tick.
    pub fn write(&mut self, write: impl FnOnce(&mut Output) -> io::Result<()>) {
        if self.failure.is_none() && !self.is_muted {
            self.failure = write(&mut self.output).err();
        }
        if self.is_terminal {
            self.flush();
        }
    }

    pub fn print(&mut self, line: i32, text: &str) {
        let mut number = itoa::Buffer::new();
        let parts = ["print[", number.format(line), "]: ", text, "\n"];
        self.write(|output| parts.iter().try_for_each(|part| output.write_all(part.as_bytes())));
    }

    #[inline]
    pub fn flush(&mut self) {
        if !self.output.buffer().is_empty() && self.failure.is_none() {
            self.failure = self.output.flush().err();
        }
    }

    pub fn is_classic(&self) -> bool {
        self.format == ErrorFormat::Classic
    }

    pub fn failure(&self) -> Option<&io::Error> {
        self.failure.as_ref()
    }

    /// An error in an animation block recurs every tick, so only the classic format repeats it.
    #[cold]
    pub fn report(&mut self, id: SiteId, fault: Fault) {
        // A save can bring a fault, such as a missing image, to a program that has no site.
        let is_heard = self.tells_errors || !self.is_muted;
        let Some(site) = self.manifest.sites.get(id.0 as usize).filter(|_| is_heard) else {
            return;
        };
        let count = &mut self.fault_counts[id.0 as usize];
        *count += 1;
        if self.format == ErrorFormat::Classic {
            self.write_error(fault.classic(&site.name));
        } else if *count == 1 {
            self.write_located(
                site,
                "error",
                &format!("{}; {}", fault.cause(&site.name), fault.remedy()),
            );
        }
    }

    /// Tells the author something that is about no one place.
    pub fn note(&mut self, message: &str) {
        self.write_error(match self.format {
            ErrorFormat::Json => {
                serde_json::json!({ "severity": "note", "message": message }).to_string()
            }
            _ => format!("note: {message}"),
        });
    }

    pub fn report_counts(&mut self) {
        for (site, count) in self.manifest.sites.iter().zip(std::mem::take(&mut self.fault_counts))
        {
            if count > 1 && self.format != ErrorFormat::Classic {
                self.write_located(site, "note", &format!("the error here happened {count} times"));
            }
        }
    }

    fn write_located(
        &mut self,
        &Site { file, line, column, .. }: &Site,
        severity: &str,
        message: &str,
    ) {
        let file = &self.manifest.files[file as usize];
        self.write_error(if self.format == ErrorFormat::Json {
            serde_json::json!({
                "severity": severity, "message": message, "file": file, "line": line, "column": column,
            })
            .to_string()
        } else {
            format!("{file}:{line}:{column}: {severity}: {message}")
        });
    }

    fn write_error(&mut self, line: String) {
        // Keeps the two streams in order where they go to the same place.
        self.flush();
        self.host.write_errors(&(line + "\n"));
    }
}
