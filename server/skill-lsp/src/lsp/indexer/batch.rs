//! Events that arrive close together are handled together.
//!
//! This delays no answer about the edited file, only the work on others.

use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use skill_lsp_analysis::Impact;

use super::Event;

/// Long enough for a save through a temporary file, or for the next file of a checkout.
const SETTLE: Duration = Duration::from_millis(15);
/// While someone types a description or a setting, other files can wait for a pause.
const TYPING_PAUSE: Duration = Duration::from_millis(120);
const LONGEST_DELAY: Duration = Duration::from_millis(600);

/// The events that follow `first` without a pause.
pub fn gather(first: Event, inbox: &Receiver<Event>) -> Vec<Event> {
    let deadline = Instant::now() + LONGEST_DELAY;
    let (mut batch, mut pause) = (Vec::new(), Duration::ZERO);
    let mut next = Some(first);
    while let Some(event) = next {
        pause = match event {
            Event::Awaited(..) => Duration::ZERO,
            Event::Stale(_) | Event::Found(_) => pause,
            Event::Edited(Impact::Listing) | Event::Rewritten(_) => TYPING_PAUSE,
            _ => pause.max(SETTLE),
        };
        batch.push(event);
        let left = deadline.checked_duration_since(Instant::now());
        next = left.and_then(|left| inbox.recv_timeout(pause.min(left)).ok());
    }
    batch
}
