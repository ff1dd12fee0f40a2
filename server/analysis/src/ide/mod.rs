//! Editor features, in byte spans. One module each.
