//! What every Turnhall service needs in order to run
