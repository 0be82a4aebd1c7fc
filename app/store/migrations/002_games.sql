-- Times are Unix milliseconds, and lengths are milliseconds.

-- +goose Up

-- SQLite cannot change a constraint, so most tables are made anew and copied.
ALTER TABLE accounts RENAME TO old_accounts;
ALTER TABLE settings RENAME TO old_settings;
ALTER TABLE link_codes RENAME TO old_link_codes;
ALTER TABLE replays RENAME TO old_replays;
ALTER TABLE results RENAME TO old_results;
DROP TABLE bests;
ALTER TABLE bans RENAME COLUMN name_key TO name;
ALTER TABLE host ADD COLUMN revision INTEGER NOT NULL DEFAULT 0; -- counts changes to nicknames and bans

-- An account has a row only once it has something to save.
CREATE TABLE accounts (
    id          INTEGER PRIMARY KEY,
    games       INTEGER NOT NULL DEFAULT 0, -- games and wins count results that are no longer kept, too
    wins        INTEGER NOT NULL DEFAULT 0,
    daily_dealt INTEGER NOT NULL DEFAULT 0, -- when its latest first attempt at a daily began
    zen         BLOB
) STRICT;

-- A key's ID is derived from its fingerprint, and an account has the ID of its first key.
-- Rows outlive their accounts, so that no ID is used twice.
CREATE TABLE ssh_keys (
    id          INTEGER PRIMARY KEY,
    account     INTEGER REFERENCES accounts ON DELETE SET NULL,
    fingerprint TEXT NOT NULL DEFAULT '',
    added       INTEGER,
    removed     INTEGER NOT NULL DEFAULT FALSE
) STRICT;

-- A new claim has the tiebreak 0, so no two can have one name_key. Older nicknames
-- whose keys have become equal differ in their tiebreak.
CREATE TABLE nicknames (
    account  INTEGER PRIMARY KEY REFERENCES accounts ON DELETE CASCADE,
    name     TEXT NOT NULL,
    name_key TEXT NOT NULL,
    tiebreak INTEGER NOT NULL DEFAULT 0,
    UNIQUE (name_key, tiebreak)
) STRICT;

-- The revision at which an account's nickname last changed. Rows outlive their accounts.
CREATE TABLE nickname_changes (
    account  INTEGER PRIMARY KEY,
    revision INTEGER NOT NULL
) STRICT;

CREATE TABLE settings (
    account INTEGER PRIMARY KEY REFERENCES accounts ON DELETE CASCADE,
    toml    BLOB NOT NULL
) STRICT;

CREATE TABLE link_codes (
    account INTEGER PRIMARY KEY REFERENCES accounts ON DELETE CASCADE,
    digest  BLOB NOT NULL UNIQUE,
    expires INTEGER NOT NULL
) STRICT;

CREATE TABLE ratings (
    account   INTEGER PRIMARY KEY REFERENCES accounts ON DELETE CASCADE,
    played_as TEXT NOT NULL,
    mu        REAL NOT NULL,
    sigma     REAL NOT NULL,
    points    INTEGER NOT NULL,
    games     INTEGER NOT NULL,
    counted   INTEGER NOT NULL -- the games that count towards an established rating
) STRICT;

-- A replay is kept while a history has it. That of a room's game has the game's ID.
CREATE TABLE replays (
    id     TEXT PRIMARY KEY,
    public INTEGER NOT NULL,
    data   BLOB NOT NULL
) STRICT;

-- The players of a room's replay, whose data holds no names.
CREATE TABLE seats (
    replay  TEXT NOT NULL REFERENCES replays ON DELETE CASCADE,
    seat    INTEGER NOT NULL,
    team    INTEGER NOT NULL,
    account INTEGER REFERENCES accounts ON DELETE SET NULL,
    name    TEXT NOT NULL,
    PRIMARY KEY (replay, seat)
) STRICT, WITHOUT ROWID;

-- The games that an account has recorded, alone or in a room.
CREATE TABLE history (
    id          TEXT PRIMARY KEY,
    account     INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    replay      TEXT NOT NULL REFERENCES replays ON DELETE CASCADE,
    seat        INTEGER NOT NULL,
    mode        INTEGER NOT NULL,
    played      INTEGER NOT NULL,
    best        INTEGER NOT NULL,
    unranked    TEXT NOT NULL,
    summary     TEXT NOT NULL,
    replay_size INTEGER NOT NULL,
    UNIQUE (replay, account)
) STRICT;

-- Each account's current best in a mode, with its engine.SortKey. It needs no replay.
CREATE TABLE bests (
    account        INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    mode           INTEGER NOT NULL,
    day            INTEGER NOT NULL, -- of a daily's board, counted from 1970; 0 for all time
    sort_primary   INTEGER NOT NULL,
    sort_secondary INTEGER NOT NULL,
    played         INTEGER NOT NULL,
    summary        TEXT NOT NULL,
    entry          TEXT REFERENCES history ON DELETE SET NULL,
    PRIMARY KEY (account, mode, day)
) STRICT;

-- What is remembered of a game after it has left the history.
CREATE TABLE progress (
    account INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    mode    INTEGER NOT NULL,
    played  INTEGER NOT NULL,
    length  INTEGER NOT NULL,
    pieces  INTEGER NOT NULL,
    lines   INTEGER NOT NULL,
    attack  INTEGER NOT NULL,
    score   INTEGER NOT NULL,
    PRIMARY KEY (account, mode, played)
) STRICT, WITHOUT ROWID;

-- The games played in rooms. A game is kept while it has a result.
CREATE TABLE games (
    id            TEXT PRIMARY KEY,
    played        INTEGER NOT NULL,
    mode          INTEGER, -- version 1 did not keep it
    players       INTEGER NOT NULL,
    rated_players INTEGER NOT NULL, -- 0 in an unrated game
    public        INTEGER NOT NULL
) STRICT;

CREATE TABLE results (
    game        TEXT NOT NULL REFERENCES games ON DELETE CASCADE,
    account     INTEGER NOT NULL REFERENCES accounts ON DELETE CASCADE,
    played      INTEGER NOT NULL,
    place       INTEGER NOT NULL,
    kos         INTEGER NOT NULL,
    sent        INTEGER NOT NULL,
    pieces      INTEGER, -- version 1 kept neither this, nor lasted, nor points
    lasted      INTEGER,
    points      INTEGER, -- the rating after the game
    change      INTEGER NOT NULL,
    provisional INTEGER NOT NULL DEFAULT FALSE,
    note        TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (game, account)
) STRICT;

INSERT INTO accounts (id, games, wins)
SELECT id,
    (SELECT count(*) FROM old_results WHERE account = id),
    (SELECT count(*) FROM old_results WHERE account = id AND place = 1 AND players > 1)
FROM old_accounts;
INSERT INTO ssh_keys (id, account) SELECT id, id FROM old_accounts UNION ALL SELECT id, heir FROM retired;
INSERT INTO nicknames SELECT id, nickname, nickname_key, id FROM old_accounts WHERE nickname IS NOT NULL;
INSERT INTO settings SELECT * FROM old_settings;
INSERT INTO link_codes SELECT * FROM old_link_codes;
INSERT INTO ratings
SELECT id, played_as, mu, sigma, points, rated_games, rated_games FROM old_accounts WHERE points IS NOT NULL;

-- Version 1 did not say which results belong together, or in what room, so each becomes a private game.
INSERT INTO games
SELECT 'v1-' || rowid, played, NULL, players, CASE change WHEN 0 THEN 0 ELSE players END, FALSE FROM old_results;
INSERT INTO results (game, account, played, place, kos, sent, change)
SELECT 'v1-' || rowid, account, played, place, kos, sent, change FROM old_results;

-- Version 1 ranked two modes: 2 is sprint and 3 is marathon. A summary's Length is in nanoseconds.
INSERT INTO replays SELECT id, FALSE, data FROM old_replays;
INSERT INTO history
SELECT id, account, id, 0, CAST(summary AS TEXT) ->> 'Mode', played, best, '', CAST(summary AS TEXT), length(data) FROM old_replays;
UPDATE history SET unranked = 'The game does not rank, because it averaged over 10 pieces a second.'
WHERE mode IN (2, 3) AND (summary ->> '$.Stats.Pieces') * 100000000 > summary ->> 'Length';
INSERT INTO bests
SELECT account, mode, 0,
    CASE mode WHEN 2 THEN (summary ->> 'Length') / 1000000 ELSE -(summary ->> '$.Stats.Lines') END AS sort_primary,
    CASE mode WHEN 2 THEN 0 ELSE (summary ->> 'Length') / 1000000 END AS sort_secondary,
    played, summary, id
FROM history
WHERE unranked = '' AND (mode = 2 AND summary ->> 'Finished' OR mode = 3 AND summary ->> '$.Stats.Lines' > 0)
ORDER BY sort_primary, sort_secondary, played
ON CONFLICT DO NOTHING;
UPDATE history SET best = TRUE WHERE id IN (SELECT entry FROM bests);
INSERT INTO progress
SELECT account, mode, played, (summary ->> 'Length') / 1000000, summary ->> '$.Stats.Pieces', summary ->> '$.Stats.Lines',
    (summary ->> '$.Stats.Sent') + coalesce(summary ->> '$.Stats.Cancelled', 0), 0
FROM history
WHERE unranked = ''
AND CASE mode WHEN 2 THEN summary ->> 'Finished' WHEN 3 THEN summary ->> '$.Stats.Lines' ELSE summary ->> '$.Stats.Pieces' END
ON CONFLICT DO NOTHING;

DROP TABLE old_settings;
DROP TABLE old_link_codes;
DROP TABLE old_replays;
DROP TABLE old_results;
DROP TABLE retired;
DROP TABLE old_accounts;

CREATE INDEX ssh_keys_by_account ON ssh_keys (account);
CREATE INDEX nickname_changes_by_revision ON nickname_changes (revision);
CREATE INDEX ratings_by_rank ON ratings (points DESC, games DESC);
CREATE INDEX history_by_account ON history (account, played);
CREATE INDEX bests_by_rank ON bests (mode, day, sort_primary, sort_secondary, played);
CREATE INDEX bests_by_entry ON bests (entry);
CREATE INDEX seats_by_account ON seats (account);
CREATE INDEX results_by_account ON results (account, played);
