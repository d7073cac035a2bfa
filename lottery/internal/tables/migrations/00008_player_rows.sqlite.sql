-- SQLite logs whole pages, and a player's id picks one at random in each table
-- that it keys. So four such tables become views of one, in which a player's
-- rows lie together: a draw then writes one of these pages, and not four.
CREATE TABLE player_rows (
  player TEXT NOT NULL,
  part   TEXT NOT NULL,
  -- The rest of a view's key. What it does not need is '' or 0.
  scope  TEXT NOT NULL,
  period BIGINT NOT NULL,
  name   TEXT NOT NULL,
  place  TEXT NOT NULL,
  -- Its other columns, in their order.
  a, b, c, d, e, f,
  PRIMARY KEY (player, part, scope, period, name, place)
) WITHOUT ROWID;

DROP TABLE players;
CREATE VIEW players AS
  SELECT player, a AS blocked_at, b AS lat, c AS lng, d AS seen_at FROM player_rows WHERE part = 'p';
CREATE TRIGGER put_player INSTEAD OF INSERT ON players BEGIN
  INSERT INTO player_rows VALUES (new.player, 'p', '', 0, '', '', new.blocked_at, new.lat, new.lng, new.seen_at, NULL, NULL); END;
CREATE INDEX players_by_block ON player_rows (a) WHERE part = 'p' AND a > 0;

DROP TABLE draws;
CREATE VIEW draws AS
  SELECT player, scope AS draw_key, a AS id, b AS campaign, c AS task, d AS poi, e AS round, f AS won FROM player_rows WHERE part = 'd';
CREATE TRIGGER put_draw INSTEAD OF INSERT ON draws BEGIN
  INSERT INTO player_rows VALUES (new.player, 'd', new.draw_key, 0, '', '', new.id, new.campaign, new.task, new.poi, new.round, new.won); END;

DROP TABLE tries;
CREATE VIEW tries AS
  SELECT player, scope AS campaign, period AS round, name AS task, place AS poi, a AS used FROM player_rows WHERE part = 't';
CREATE TRIGGER put_try INSTEAD OF INSERT ON tries BEGIN
  INSERT INTO player_rows VALUES (new.player, 't', new.campaign, new.round, new.task, new.poi, new.used, NULL, NULL, NULL, NULL, NULL); END;

DROP TABLE standings;
CREATE VIEW standings AS
  SELECT player, scope AS campaign, name AS prize, a AS kind, b AS wins, c AS day_wins, d AS last_win_at FROM player_rows WHERE part = 's' AND period = 0;
CREATE TRIGGER put_standing INSTEAD OF INSERT ON standings BEGIN
  INSERT INTO player_rows VALUES (new.player, 's', new.campaign, 0, new.prize, '', new.kind, new.wins, new.day_wins, new.last_win_at, NULL, NULL); END;

-- This index serves only to find what has expired.
DROP INDEX awards_by_status;
CREATE INDEX awards_by_status ON awards (status, expires_at) WHERE expires_at > 0;
