-- The names of the attributes that a version's points have. The values lie in its chunks.
CREATE TABLE IF NOT EXISTS poi_attributes (
    version BIGINT NOT NULL,
    name    VARBINARY(64) NOT NULL,
    PRIMARY KEY (version, name)
) WITHOUT ROWID;
