//! Every shell command that a file would run, and what lets it run.
