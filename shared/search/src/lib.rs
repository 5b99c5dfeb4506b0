//! Turnhall's game-tree search
