-- A transaction that acts on holds or blocks locks one of these rows before it
-- reads them. One that changes a hold or a block locks them all.
CREATE TABLE IF NOT EXISTS payout_gates (
  gate    BIGINT NOT NULL PRIMARY KEY,
  version BIGINT NOT NULL
) WITHOUT ROWID;

-- A flag says what is unusual about a bill. That of a paid bill stays for good,
-- and is reported until a person acknowledges it.
ALTER TABLE bills ADD COLUMN flag VARBINARY(16) NOT NULL DEFAULT '';

ALTER TABLE bills ADD COLUMN acknowledged_by VARBINARY(1000) NOT NULL DEFAULT '';

ALTER TABLE bills ADD COLUMN acknowledged_reason VARCHAR(1000) NOT NULL DEFAULT '';

CREATE INDEX bills_by_flag ON bills (flag, acknowledged_by);

CREATE INDEX bills_by_creation ON bills (created_at);

-- One row: the merchant's limits, from the settings of the server that started last.
CREATE TABLE IF NOT EXISTS wechat_limits (
  id             BIGINT NOT NULL PRIMARY KEY,
  transfer_fen   BIGINT NOT NULL,
  daily_fen      BIGINT NOT NULL,
  user_daily_fen BIGINT NOT NULL
) WITHOUT ROWID;
