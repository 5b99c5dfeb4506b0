-- Each running gateway's last pulse. `game_engine.pulse_time` is the oldest of them.
CREATE TABLE pulses (
    gateway TEXT NOT NULL PRIMARY KEY,
    pulse_time BIGINT NOT NULL,
    -- It has answered every move that reached it before this.
    answered_time BIGINT NOT NULL
);
