-- The same column, for the view. Dropping a view drops its triggers.
DROP VIEW players;
CREATE VIEW players AS
  SELECT player, a AS blocked_at, b AS lat, c AS lng, d AS seen_at, COALESCE(e, 0) AS version FROM player_rows WHERE part = 'p';
CREATE TRIGGER put_player INSTEAD OF INSERT ON players BEGIN
  INSERT INTO player_rows VALUES (new.player, 'p', '', 0, '', '', new.blocked_at, new.lat, new.lng, new.seen_at, new.version, NULL); END;
CREATE TRIGGER drop_player INSTEAD OF DELETE ON players BEGIN
  DELETE FROM player_rows WHERE player = old.player AND part = 'p'; END;
