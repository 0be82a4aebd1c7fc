-- The tables that SQLite has at version 2, whose migrations say what they hold.
-- Each has the same columns in the same order. Only host has one more.

-- +goose Up

-- The first host to start, or a restore, adds the one row.
CREATE TABLE host (
    secret   BYTEA NOT NULL,
    revision BIGINT NOT NULL DEFAULT 0,
    ssh_key  BYTEA
);
CREATE UNIQUE INDEX host_has_one_row ON host ((TRUE));

CREATE TABLE bans (
    name    TEXT NOT NULL,
    account BIGINT NOT NULL,
    network TEXT NOT NULL
);

CREATE TABLE accounts (
    id          BIGINT PRIMARY KEY,
    games       BIGINT NOT NULL DEFAULT 0,
    wins        BIGINT NOT NULL DEFAULT 0,
    daily_dealt BIGINT NOT NULL DEFAULT 0,
    zen         BYTEA
);

CREATE TABLE ssh_keys (
    id          BIGINT PRIMARY KEY,
    account     BIGINT REFERENCES accounts ON DELETE SET NULL,
    fingerprint TEXT NOT NULL DEFAULT '',
    added       BIGINT,
    removed     BOOLEAN NOT NULL DEFAULT FALSE
);

CREATE TABLE nicknames (
    account  BIGINT PRIMARY KEY REFERENCES accounts ON DELETE CASCADE,
    name     TEXT NOT NULL,
    name_key TEXT NOT NULL,
    tiebreak BIGINT NOT NULL DEFAULT 0,
    UNIQUE (name_key, tiebreak)
);

CREATE TABLE nickname_changes (
    account  BIGINT PRIMARY KEY,
    revision BIGINT NOT NULL
);

CREATE TABLE settings (
    account BIGINT PRIMARY KEY REFERENCES accounts ON DELETE CASCADE,
    toml    BYTEA NOT NULL
);

CREATE TABLE link_codes (
    account BIGINT PRIMARY KEY REFERENCES accounts ON DELETE CASCADE,
    digest  BYTEA NOT NULL UNIQUE,
    expires BIGINT NOT NULL
);

CREATE TABLE ratings (
    account   BIGINT PRIMARY KEY REFERENCES accounts ON DELETE CASCADE,
    played_as TEXT NOT NULL,
    mu        DOUBLE PRECISION NOT NULL,
    sigma     DOUBLE PRECISION NOT NULL,
    points    BIGINT NOT NULL,
    games     BIGINT NOT NULL,
    counted   BIGINT NOT NULL
);

CREATE TABLE replays (
    id     TEXT PRIMARY KEY,
    public BOOLEAN NOT NULL,
    data   BYTEA NOT NULL
);

CREATE TABLE seats (
    replay  TEXT NOT NULL REFERENCES replays ON DELETE CASCADE,
    seat    BIGINT NOT NULL,
    team    BIGINT NOT NULL,
    account BIGINT REFERENCES accounts ON DELETE SET NULL,
    name    TEXT NOT NULL,
    PRIMARY KEY (replay, seat)
);

CREATE TABLE history (
    id          TEXT PRIMARY KEY,
    account     BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    replay      TEXT NOT NULL REFERENCES replays ON DELETE CASCADE,
    seat        BIGINT NOT NULL,
    mode        BIGINT NOT NULL,
    played      BIGINT NOT NULL,
    best        BOOLEAN NOT NULL,
    unranked    TEXT NOT NULL,
    summary     TEXT NOT NULL,
    replay_size BIGINT NOT NULL,
    UNIQUE (replay, account)
);

CREATE TABLE bests (
    account        BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    mode           BIGINT NOT NULL,
    day            BIGINT NOT NULL,
    sort_primary   BIGINT NOT NULL,
    sort_secondary BIGINT NOT NULL,
    played         BIGINT NOT NULL,
    summary        TEXT NOT NULL,
    entry          TEXT REFERENCES history ON DELETE SET NULL,
    PRIMARY KEY (account, mode, day)
);

CREATE TABLE progress (
    account BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    mode    BIGINT NOT NULL,
    played  BIGINT NOT NULL,
    length  BIGINT NOT NULL,
    pieces  BIGINT NOT NULL,
    lines   BIGINT NOT NULL,
    attack  BIGINT NOT NULL,
    score   BIGINT NOT NULL,
    PRIMARY KEY (account, mode, played)
);

CREATE TABLE games (
    id            TEXT PRIMARY KEY,
    played        BIGINT NOT NULL,
    mode          BIGINT,
    players       BIGINT NOT NULL,
    rated_players BIGINT NOT NULL,
    public        BOOLEAN NOT NULL
);

CREATE TABLE results (
    game        TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
    account     BIGINT NOT NULL REFERENCES accounts ON DELETE CASCADE,
    played      BIGINT NOT NULL,
    place       BIGINT NOT NULL,
    kos         BIGINT NOT NULL,
    sent        BIGINT NOT NULL,
    pieces      BIGINT,
    lasted      BIGINT,
    points      BIGINT,
    change      BIGINT NOT NULL,
    provisional BOOLEAN NOT NULL DEFAULT FALSE,
    note        TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (game, account)
);

-- The last two tables are PostgreSQL's alone.

-- A row for each number that a host can have. The epoch rises whenever a lease ends.
CREATE TABLE cluster_hosts (
    id           SMALLINT PRIMARY KEY,
    live         BOOLEAN NOT NULL DEFAULT FALSE,
    address      TEXT NOT NULL DEFAULT '',
    epoch        BIGINT NOT NULL DEFAULT 0,
    first_epoch  BIGINT NOT NULL DEFAULT 0, -- of the process that has the number now
    renewed      TIMESTAMPTZ NOT NULL DEFAULT 'epoch',
    steady_since TIMESTAMPTZ NOT NULL DEFAULT 'epoch',
    UNIQUE (id, epoch) -- so that FOR KEY SHARE holds up the end of a lease, but not its renewal
);
INSERT INTO cluster_hosts (id) SELECT generate_series(1, 255);

-- A room is its host's while their epochs agree. Host 0 has the rooms that are saved.
CREATE TABLE cluster_rooms (
    name    TEXT PRIMARY KEY,
    host    SMALLINT NOT NULL,
    epoch   BIGINT NOT NULL,
    claim   BIGINT NOT NULL,
    saved   BYTEA,
    changed TIMESTAMPTZ NOT NULL DEFAULT now()
);

CREATE INDEX cluster_rooms_by_host ON cluster_rooms (host);
CREATE INDEX ssh_keys_by_account ON ssh_keys (account);
CREATE INDEX nickname_changes_by_revision ON nickname_changes (revision);
CREATE INDEX ratings_by_rank ON ratings (points DESC, games DESC);
CREATE INDEX history_by_account ON history (account, played);
CREATE INDEX bests_by_rank ON bests (mode, day, sort_primary, sort_secondary, played);
CREATE INDEX bests_by_entry ON bests (entry);
CREATE INDEX seats_by_account ON seats (account);
CREATE INDEX results_by_account ON results (account, played);
