//! The signals that ask a process to end.

use std::io::{self, Read};
use std::sync::atomic::Ordering;
use std::{mem, ptr, thread};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use super::IS_REQUESTED;
use crate::host::Failure;

/// Calls `hear` with each one, on a thread of its own. One that is ignored, as under `nohup`, stays so.
pub fn listen(hear: impl FnMut(i32) + Send + 'static) -> Result<(), Failure> {
    let start = || {
        let wanted = [SIGHUP, SIGINT, SIGTERM].into_iter().filter(|signal| !is_ignored(*signal));
        let mut signals = Signals::new(wanted)?;
        thread::Builder::new().spawn(move || signals.forever().for_each(hear)).map(drop)
    };
    start().map_err(|error| Failure::System(format!("cannot listen for signals: {error}")))
}

fn is_ignored(signal: i32) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Opens standard input as a stream that ends when the game is told to, so that a game that waits
/// for keys is not taken to be stuck.
pub(super) fn standard_input() -> Box<dyn Read> {
    Box::new(UntilRequest)
}

struct UntilRequest;

impl Read for UntilRequest {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        const WAIT_MILLISECONDS: i32 = 50;
        let mut input = libc::pollfd { fd: libc::STDIN_FILENO, events: libc::POLLIN, revents: 0 };
        while !IS_REQUESTED.load(Ordering::Relaxed) {
            // SAFETY: the pointer is to one `pollfd`.
            if unsafe { libc::poll(&mut input, 1, WAIT_MILLISECONDS) } > 0 {
                // The standard library's reader has a buffer, whose bytes `poll` would not see.
                // SAFETY: the pointer and the length are the buffer's.
                let count =
                    unsafe { libc::read(input.fd, buffer.as_mut_ptr().cast(), buffer.len()) };
                return usize::try_from(count).map_err(|_| io::Error::last_os_error());
            }
        }
        Ok(0)
    }
}
