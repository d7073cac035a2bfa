package sqldb

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/redrain/redrain/internal/limit"
)

const (
	maxAttempts = 20
	// The wait doubles, since across a cluster's members the same writer can win many times in a row.
	firstBackOff, longestBackOff = 2 * time.Millisecond, 250 * time.Millisecond
)

// Tx is a transaction. On MySQL a writing one reads committed rows, and only
// the rows that it selects ForUpdate stand still. On SQLite it is the only
// writer.
type Tx struct {
	*sqlx.Tx
	dialect dialect
	// statements is nil unless this is SQLite's writer.
	statements *statements
}

// ForUpdate returns the suffix that makes a SELECT lock its rows.
func (tx *Tx) ForUpdate() string { return tx.dialect.forUpdate() }

// Touch makes the lock on rows that tx may leave unchanged count on all members of a
// cluster: of two transactions that touch or change a row, one runs again. It
// raises an integer column and lowers it again. On a single server it does nothing.
func (tx *Tx) Touch(ctx context.Context, table, column, where string, args ...any) error {
	if c := clusterOf(tx.dialect); c == nil || !c.replicated.Load() {
		return nil
	}
	for _, step := range []string{" + 1", " - 1"} {
		if _, err := tx.ExecContext(ctx, "UPDATE "+table+" SET "+column+" = "+column+step+" WHERE "+where, args...); err != nil {
			return fmt.Errorf("lock %s: %w", table, err)
		}
	}
	return nil
}

// Write runs work in a transaction and commits it. After a deadlock or a
// duplicate key, work runs again and sees the winner's rows: so a missing row
// needs no lock, only a plain INSERT.
//
// It also runs again when a cluster refuses the commit for a conflict. No other
// failed commit is tried again, because it may have succeeded.
func (db *DB) Write(ctx context.Context, work func(*Tx) error) error {
	for attempt := 1; ; attempt++ {
		again, err := db.writeOnce(ctx, work)
		if !again || attempt == maxAttempts {
			return err
		}
		if ended := limit.Sleep(ctx, rand.N(min(firstBackOff<<(attempt-1), longestBackOff))); ended != nil {
			return errors.Join(err, ended)
		}
	}
}

func (db *DB) writeOnce(ctx context.Context, work func(*Tx) error) (again bool, err error) {
	tx, end, err := db.dialect.begin(ctx, db.DB)
	if err != nil {
		return false, fmt.Errorf("start a transaction: %w", err)
	}
	defer end()
	defer db.discard(ctx, tx.Tx)
	if err := work(tx); err != nil {
		return db.dialect.lostRace(err), err
	}
	if err := db.dialect.finish(ctx, tx.Commit); err != nil {
		return isConflict(err), fmt.Errorf("commit: %w", err)
	}
	return false, nil
}

// Read runs work on one consistent snapshot. It blocks no writer.
func (db *DB) Read(ctx context.Context, work func(*Tx) error) error {
	tx, err := db.BeginTxx(ctx, db.dialect.snapshot())
	if err != nil {
		return fmt.Errorf("start a read: %w", err)
	}
	defer db.discard(ctx, tx)
	return work(&Tx{Tx: tx, dialect: db.dialect})
}

// discard rolls back whatever was not committed. If that fails the connection
// is dropped, which rolls back too.
func (db *DB) discard(ctx context.Context, tx *sqlx.Tx) { _ = db.dialect.finish(ctx, tx.Rollback) }

// Each streams the rows of a query to visit, which must not use q itself.
func Each[Row any](ctx context.Context, q sqlx.QueryerContext, visit func(Row) error, query string, args ...any) error {
	rows, err := q.QueryxContext(ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		var row Row
		if err := rows.StructScan(&row); err != nil {
			return err
		}
		if err := visit(row); err != nil {
			return err
		}
	}
	return rows.Err()
}
