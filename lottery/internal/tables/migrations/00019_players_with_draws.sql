-- Whoever has draws has a row in players, so that a batch need not look for those of a
-- newcomer. The first release deleted that row when it pruned or erased.
INSERT INTO players (player, blocked_at, lat, lng, seen_at, version)
  SELECT player, 0, 0, 0, 0, 0 FROM draws d WHERE NOT EXISTS (SELECT 1 FROM players p WHERE p.player = d.player) GROUP BY player;
