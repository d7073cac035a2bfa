CREATE TABLE IF NOT EXISTS campaign_revisions (
    campaign VARBINARY(64) NOT NULL,
    number BIGINT NOT NULL,
    encoded LONGBLOB NOT NULL,
    PRIMARY KEY (campaign, number)
);
CREATE TABLE IF NOT EXISTS secrets (
    name VARBINARY(64) NOT NULL,
    secret VARBINARY(255) NOT NULL,
    PRIMARY KEY (name)
) WITHOUT ROWID;
