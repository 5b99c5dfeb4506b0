//! Turnhall's AI worker: bot moves and hints
