package config

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"

	"github.com/jmoiron/sqlx"

	"github.com/redrain/redrain/internal/sqldb"
)

// Secret returns the random text of at least 32 bytes that is kept under a name,
// and makes it at first use. Nodes that ask at once all get the same one.
func (s *Store) Secret(ctx context.Context, name string) (string, error) {
	if _, err := parseID(name); err != nil {
		return "", fmt.Errorf("name a secret: %w", err)
	}
	secret, err := readSecret(ctx, s.db, name) // without waiting for the writer
	if errors.Is(err, sql.ErrNoRows) {
		err = s.db.Write(ctx, func(tx *sqldb.Tx) (err error) {
			if secret, err = readSecret(ctx, tx, name); errors.Is(err, sql.ErrNoRows) {
				secret = rand.Text() + rand.Text()
				_, err = tx.ExecContext(ctx, "INSERT INTO secrets (name, secret) VALUES (?, ?)", name, secret)
			}
			return err
		})
	}
	if err != nil {
		return "", fmt.Errorf("get the secret %s: %w", name, err)
	}
	return secret, nil
}

// KeptSecret is Secret for callers that must not make one. It returns "" if there is none.
func (s *Store) KeptSecret(ctx context.Context, name string) (string, error) {
	secret, err := readSecret(ctx, s.db, name)
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return "", fmt.Errorf("get the secret %s: %w", name, err)
	}
	return secret, nil
}

func readSecret(ctx context.Context, q sqlx.QueryerContext, name string) (secret string, err error) {
	err = sqlx.GetContext(ctx, q, &secret, "SELECT secret FROM secrets WHERE name = ?", name)
	return secret, err
}
