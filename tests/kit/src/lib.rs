//! Throwaway PostgreSQL and Redis servers for Turnhall's tests
