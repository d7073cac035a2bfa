-- Pruning and erasing delete through the views of player_rows.
CREATE TRIGGER drop_player INSTEAD OF DELETE ON players BEGIN
  DELETE FROM player_rows WHERE player = old.player AND part = 'p'; END;

CREATE TRIGGER drop_draw INSTEAD OF DELETE ON draws BEGIN
  DELETE FROM player_rows WHERE player = old.player AND part = 'd' AND scope = old.draw_key; END;

CREATE TRIGGER drop_try INSTEAD OF DELETE ON tries BEGIN
  DELETE FROM player_rows WHERE player = old.player AND part = 't' AND scope = old.campaign AND period = old.round AND name = old.task AND place = old.poi; END;

CREATE TRIGGER drop_standing INSTEAD OF DELETE ON standings BEGIN
  DELETE FROM player_rows WHERE player = old.player AND part = 's' AND scope = old.campaign AND period = 0 AND name = old.prize; END;
