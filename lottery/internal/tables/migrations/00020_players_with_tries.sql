-- So has whoever has tries.
INSERT INTO players (player, blocked_at, lat, lng, seen_at, version)
  SELECT player, 0, 0, 0, 0, 0 FROM tries t WHERE NOT EXISTS (SELECT 1 FROM players p WHERE p.player = t.player) GROUP BY player;
