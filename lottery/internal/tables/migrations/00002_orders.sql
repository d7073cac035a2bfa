-- An award's row is also its order: status is the order's state.
CREATE INDEX awards_by_status ON awards (status, expires_at);

-- Every change of an order, in its own transaction. The same row is the
-- webhook that tells of it. Detail is a payment's reference, or a reason.
CREATE TABLE IF NOT EXISTS events (
  award       VARBINARY(26) NOT NULL,
  seq         BIGINT NOT NULL,
  campaign    VARBINARY(64) NOT NULL,
  type        VARBINARY(32) NOT NULL,
  status      VARBINARY(16) NOT NULL,
  attempt     BIGINT NOT NULL,
  happened_at BIGINT NOT NULL,
  actor       TEXT NOT NULL,
  detail      TEXT NOT NULL,
  delivery    VARBINARY(16) NOT NULL,
  endpoint    VARBINARY(64) NOT NULL,
  lane        BIGINT NOT NULL,
  due_at      BIGINT NOT NULL,
  sends       BIGINT NOT NULL,
  last_error  TEXT NOT NULL,
  PRIMARY KEY (award, seq)
) WITHOUT ROWID;

CREATE INDEX events_by_delivery ON events (delivery, endpoint, lane, due_at);

-- An empty campaign stands for all. A hold stands while released_at is 0.
CREATE TABLE IF NOT EXISTS holds (
  campaign    VARBINARY(64) NOT NULL PRIMARY KEY,
  actor       TEXT NOT NULL,
  reason      TEXT NOT NULL,
  held_at     BIGINT NOT NULL,
  released_at BIGINT NOT NULL
) WITHOUT ROWID;
