//! Turnhall's gateway: gRPC, gRPC-Web, REST and WebSocket on one port
