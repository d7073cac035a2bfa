CREATE TABLE IF NOT EXISTS poi_state (
    id                 BIGINT NOT NULL PRIMARY KEY,
    revision           BIGINT NOT NULL,
    districts_revision BIGINT NOT NULL
);

INSERT INTO poi_state (id, revision, districts_revision)
SELECT 1, 0, 0 FROM (SELECT 1) AS one WHERE NOT EXISTS (SELECT 1 FROM poi_state);

CREATE TABLE IF NOT EXISTS poi_sets (
    id      VARBINARY(64) NOT NULL PRIMARY KEY,
    version BIGINT NOT NULL,
    points  BIGINT NOT NULL
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS poi_versions (
    version    BIGINT NOT NULL PRIMARY KEY,
    set_id     VARBINARY(64) NOT NULL,
    stage      VARBINARY(16) NOT NULL,
    chunks     BIGINT NOT NULL,
    expires_ms BIGINT NOT NULL
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS poi_chunks (
    version BIGINT NOT NULL,
    seq     BIGINT NOT NULL,
    data    LONGBLOB NOT NULL,
    PRIMARY KEY (version, seq)
);

CREATE TABLE IF NOT EXISTS poi_districts (
    id   VARBINARY(128) NOT NULL PRIMARY KEY,
    name LONGTEXT NOT NULL
) WITHOUT ROWID;

CREATE TABLE IF NOT EXISTS poi_shapes (
    district VARBINARY(128) NOT NULL,
    seq      BIGINT NOT NULL,
    data     LONGBLOB NOT NULL,
    PRIMARY KEY (district, seq)
);

CREATE TABLE IF NOT EXISTS poi_census (
    version            BIGINT NOT NULL,
    district           VARBINARY(128) NOT NULL,
    districts_revision BIGINT NOT NULL,
    points             BIGINT NOT NULL,
    PRIMARY KEY (version, district)
) WITHOUT ROWID;
