-- What a player has spent of each item. They hold their wins of it less this.
-- The player's version guards it.
CREATE TABLE IF NOT EXISTS spent_items (
  player   VARBINARY(128) NOT NULL,
  campaign VARBINARY(64) NOT NULL,
  prize    VARBINARY(64) NOT NULL,
  spent    BIGINT NOT NULL,
  PRIMARY KEY (player, campaign, prize)
) WITHOUT ROWID;

-- What each roll has cost. It outlasts the row of a miss in draws, which is pruned.
-- Spent_before and won_before are the player's counts of the item before the roll.
CREATE TABLE IF NOT EXISTS spends (
  player       VARBINARY(128) NOT NULL,
  campaign     VARBINARY(64) NOT NULL,
  prize        VARBINARY(64) NOT NULL,
  spent_before BIGINT NOT NULL,
  won_before   BIGINT NOT NULL,
  cost         BIGINT NOT NULL,
  draw         VARBINARY(26) NOT NULL,
  revision     BIGINT NOT NULL,
  task         VARBINARY(64) NOT NULL,
  PRIMARY KEY (player, campaign, prize, spent_before)
) WITHOUT ROWID;

-- The secret from which the codes of a campaign's points are derived.
CREATE TABLE IF NOT EXISTS code_secrets (
  campaign VARBINARY(64) NOT NULL PRIMARY KEY,
  secret   VARBINARY(64) NOT NULL
) WITHOUT ROWID;

-- What operators have done to single points. It changes only under the config lock, as pauses do.
CREATE TABLE IF NOT EXISTS point_settings (
  campaign  VARBINARY(64) NOT NULL,
  task      VARBINARY(64) NOT NULL,
  poi       VARBINARY(128) NOT NULL,
  paused_at BIGINT NOT NULL,
  renewals  BIGINT NOT NULL,
  PRIMARY KEY (campaign, task, poi)
) WITHOUT ROWID;

-- With per_poi, a pool's district is the id of its POI.
ALTER TABLE pools ADD COLUMN per_poi BOOLEAN NOT NULL DEFAULT 0;

ALTER TABLE awards ADD COLUMN test BOOLEAN NOT NULL DEFAULT 0;

-- The set of the stores that take a coupon, or empty for any.
ALTER TABLE awards ADD COLUMN redeem_at VARBINARY(64) NOT NULL DEFAULT '';

-- Where a coupon was redeemed, as SET/POI, or empty if that is not known.
ALTER TABLE events ADD COLUMN store VARBINARY(200) NOT NULL DEFAULT '';
