//! The errors that end a run from outside the game's own code.

use super::Host;

/// What stops a game from starting or from writing its results.
#[derive(Clone)]
pub enum Failure {
    /// A mistake in the command line, or in a file that it names.
    Usage(String),
    System(String),
}

impl Failure {
    /// Writes the message to the host's errors, and returns the status to exit with.
    pub fn report_to(self, host: &dyn Host) -> u8 {
        let (message, status) = match self {
            Failure::Usage(message) => (message, 2),
            Failure::System(message) => (message, 1),
        };
        host.write_errors(&format!("error: {message}\n"));
        status
    }
}
