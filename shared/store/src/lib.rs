//! Turnhall's storage mechanisms
