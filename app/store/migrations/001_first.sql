-- Times are Unix milliseconds.

-- +goose Up

-- One row: the secret from which a key's account ID is derived.
CREATE TABLE host (secret BLOB NOT NULL) STRICT;
INSERT INTO host VALUES (randomblob(32));

-- An account has a row only once it has something to save.
CREATE TABLE accounts (
    id           INTEGER PRIMARY KEY,
    nickname     TEXT,
    nickname_key TEXT UNIQUE,
    played_as    TEXT NOT NULL DEFAULT '',
    mu           REAL,
    sigma        REAL,
    points       INTEGER,
    rated_games  INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX accounts_by_points ON accounts (points DESC, rated_games DESC) WHERE points IS NOT NULL;

-- IDs that are never used again: merged into an heir, or deleted.
CREATE TABLE retired (
    id   INTEGER PRIMARY KEY,
    heir INTEGER REFERENCES accounts ON DELETE SET NULL
) STRICT;
CREATE INDEX retired_by_heir ON retired (heir);

CREATE TABLE settings (
    account INTEGER PRIMARY KEY REFERENCES accounts ON DELETE CASCADE,
    toml    BLOB NOT NULL
) STRICT;

CREATE TABLE link_codes (
    account INTEGER PRIMARY KEY REFERENCES accounts ON DELETE CASCADE,
    digest  BLOB NOT NULL UNIQUE,
    expires INTEGER NOT NULL
) STRICT;

CREATE TABLE replays (
    id      TEXT PRIMARY KEY,
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    played  INTEGER NOT NULL,
    best    INTEGER NOT NULL,
    summary BLOB NOT NULL,
    data    BLOB NOT NULL
) STRICT;
CREATE INDEX replays_by_account ON replays (account, played);

-- Each account's standing best in a mode. A sprint's lines are 0: only time counts.
CREATE TABLE bests (
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    mode    INTEGER NOT NULL,
    lines   INTEGER NOT NULL,
    length  INTEGER NOT NULL,
    played  INTEGER NOT NULL,
    replay  TEXT NOT NULL,
    PRIMARY KEY (account, mode)
) STRICT, WITHOUT ROWID;
CREATE INDEX bests_by_rank ON bests (mode, lines DESC, length, played);

CREATE TABLE results (
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    played  INTEGER NOT NULL,
    place   INTEGER NOT NULL,
    players INTEGER NOT NULL,
    kos     INTEGER NOT NULL,
    sent    INTEGER NOT NULL,
    change  INTEGER NOT NULL
) STRICT;
CREATE INDEX results_by_account ON results (account, played);

-- A ban outlives its account. Several may go by one name.
CREATE TABLE bans (
    name_key TEXT NOT NULL,
    account  INTEGER NOT NULL,
    network  TEXT NOT NULL
) STRICT;
