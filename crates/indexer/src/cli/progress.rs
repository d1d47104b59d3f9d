//! The progress bar. Libraries for this write to the terminal themselves, which wasm cannot.

use askbook_protocol::indexing::{Progress, Stage};

use super::show;
use crate::host::Host;

const WIDTH: usize = 24;
const TERMINAL_INTERVAL_MS: f64 = 100.0;
/// A log gets whole lines, and few.
const LOG_INTERVAL_MS: f64 = 10_000.0;

/// Draws on standard error, and clears its line when dropped.
pub struct ProgressBar<'a, H: Host> {
    host: &'a H,
    is_terminal: bool,
    activity: &'static str,
    started_ms: f64,
    drawn_ms: f64,
    drawn_chars: usize,
}

impl<'a, H: Host> ProgressBar<'a, H> {
    /// A bar that shows nothing until its first update.
    pub fn new(host: &'a H) -> Self {
        Self { host, is_terminal: host.log_is_terminal(), activity: "", started_ms: 0.0, drawn_ms: 0.0, drawn_chars: 0 }
    }

    /// Draws the bar again, if that is due.
    pub fn update(&mut self, Progress { stage, done, total }: Progress) {
        match stage {
            Stage::Download => {
                self.draw("downloading", done, total, || {
                    format!("{} of {}", show::bytes(done as u64), show::bytes(total as u64))
                });
            }
            Stage::Embed => self.count_passages("embedding", done, total),
        }
    }

    /// The same for any other work on passages.
    pub fn count_passages(&mut self, activity: &'static str, done: usize, total: usize) {
        self.draw(activity, done, total, || format!("{done} of {}", show::count(total, "passage")));
    }

    fn draw(&mut self, activity: &'static str, done: usize, total: usize, amounts: impl FnOnce() -> String) {
        let now = self.host.now_ms();
        if std::mem::replace(&mut self.activity, activity) != activity {
            self.started_ms = now;
        } else if now - self.drawn_ms < if self.is_terminal { TERMINAL_INTERVAL_MS } else { LOG_INTERVAL_MS } {
            return;
        }
        self.drawn_ms = now;
        let share = (done as f64 / total.max(1) as f64).min(1.0);
        let bar = "#".repeat((share * WIDTH as f64) as usize);
        let mut line = format!("{activity} [{bar:WIDTH$}] {}", amounts());
        let seconds = (now - self.started_ms) / 1000.0;
        if seconds >= 1.0 && done > 0 {
            line += &format!(", {:.0} s left", seconds / share - seconds);
        }
        if self.is_terminal {
            self.drawn_chars = self.drawn_chars.max(line.len());
            self.host.log(&format!("\r{line:0$}", self.drawn_chars));
        } else {
            self.host.log(&(line + "\n"));
        }
    }
}

impl<H: Host> Drop for ProgressBar<'_, H> {
    fn drop(&mut self) {
        if self.drawn_chars > 0 {
            self.host.log(&format!("\r{}\r", " ".repeat(self.drawn_chars)));
        }
    }
}
