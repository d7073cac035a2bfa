-- One WeChat Pay transfer for each attempt of an order. A bill changes only
-- under its award's lock. Its due_at is 0 once it is closed.
CREATE TABLE IF NOT EXISTS bills (
  award         VARBINARY(26) NOT NULL,
  attempt       BIGINT NOT NULL,
  number        VARBINARY(32) NOT NULL,
  body          TEXT NOT NULL,
  state         VARBINARY(32) NOT NULL,
  transfer_no   VARBINARY(128) NOT NULL,
  package_info  TEXT NOT NULL,
  fail_reason   TEXT NOT NULL,
  parked        TEXT NOT NULL,
  cancel_actor  TEXT NOT NULL,
  cancel_reason TEXT NOT NULL,
  created_at    BIGINT NOT NULL,
  sent_at       BIGINT NOT NULL,
  checked_at    BIGINT NOT NULL,
  due_at        BIGINT NOT NULL,
  leased_until  BIGINT NOT NULL,
  failures      BIGINT NOT NULL,
  last_error    TEXT NOT NULL,
  PRIMARY KEY (award, attempt)
) WITHOUT ROWID;

CREATE INDEX bills_by_due ON bills (due_at);
