-- The one store at which a clerk redeems, as SET/POI, or empty for any.
ALTER TABLE admin_accounts ADD COLUMN store VARBINARY(200) NOT NULL DEFAULT '';

ALTER TABLE admin_tokens ADD COLUMN store VARBINARY(200) NOT NULL DEFAULT '';
