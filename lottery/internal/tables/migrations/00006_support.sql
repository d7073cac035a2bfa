-- Any filter of orders is a few runs of this index, each in the order of ids.
-- It starts with the kind, so that no scan of a campaign or a status picks it.
CREATE INDEX awards_by_shelf ON awards (kind, status, campaign, id);

CREATE INDEX players_by_block ON players (blocked_at);
