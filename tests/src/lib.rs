//! Turnhall's end-to-end and fault tests
