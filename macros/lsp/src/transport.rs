//! Messages on standard input and output. lsp-server's own reader stops at the first malformed one.

use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use lsp_server::Message;

const LENGTH_HEADER: &str = "content-length:";

/// It ends when standard input does.
pub(super) fn incoming() -> Receiver<Message> {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let input = &mut io::stdin().lock();
        while let Some(body) = next_body(input) {
            match serde_json::from_slice(&body) {
                Ok(message) => _ = sender.send(message),
                Err(error) => log(&format!("a malformed message is ignored: {error}")),
            }
        }
    });
    receiver
}

/// A header may follow other bytes on its line, since a body does not end in a line break.
fn next_body(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut length = None;
    loop {
        let mut line = Vec::new();
        input.read_until(b'\n', &mut line).ok().filter(|&count| count != 0)?;
        let line = String::from_utf8_lossy(&line).to_ascii_lowercase();
        if let Some((_, digits)) = line.rsplit_once(LENGTH_HEADER) {
            length = digits.trim().parse::<u32>().ok();
        } else if let Some(length) = length.filter(|_| line.trim().is_empty()) {
            let mut body = Vec::new();
            input.take(length.into()).read_to_end(&mut body).ok()?;
            return Some(body);
        }
    }
}

/// If the client has gone, the end of the input will say so.
pub(super) fn send(message: impl Into<Message>) {
    _ = message.into().write(&mut io::stdout().lock());
}

/// Writes a warning to standard error, which editors keep as the server's log.
pub(super) fn log(warning: &str) {
    _ = writeln!(io::stderr(), "warning: {warning}");
}
