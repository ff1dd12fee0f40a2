//! Where a document names a skill, an agent or a supporting file. Rules and navigation share this.
