-- A census now counts by every district that holds a point, not by the smallest alone.
-- The old counts are derived, and are taken again when they are next needed.
DROP TABLE IF EXISTS poi_census;

CREATE TABLE IF NOT EXISTS poi_census (
    version            BIGINT NOT NULL,
    seq                BIGINT NOT NULL,
    districts_revision BIGINT NOT NULL,
    districts          VARBINARY(4128) NOT NULL,
    points             BIGINT NOT NULL,
    PRIMARY KEY (version, seq)
) WITHOUT ROWID;
