package sqldb

import (
	"context"

	"github.com/jmoiron/sqlx"
)

// statements keeps the statements of Tables for SQLite's one writer, since
// parsing them costs about as much as running them. A Table makes only a
// bounded number of different ones.
type statements struct {
	pool     *sqlx.DB
	prepared map[string]*sqlx.Stmt
}

// in returns a query's statement, and the context to run it with. That one
// cannot end, which saves the driver a goroutine to watch it: the statements
// are short, and none starts once the transaction's own context has ended.
func (s *statements) in(ctx context.Context, tx *sqlx.Tx, query string) (_ context.Context, _ *sqlx.Stmt, err error) {
	statement := s.prepared[query]
	if statement == nil {
		if statement, err = s.pool.PreparexContext(ctx, query); err != nil {
			return nil, nil, err
		}
		s.prepared[query] = statement
	}
	return context.WithoutCancel(ctx), tx.StmtxContext(ctx, statement), ctx.Err()
}

// execOften runs a statement that later transactions will run again.
func (tx *Tx) execOften(ctx context.Context, query string, args []any) error {
	if tx.statements == nil {
		_, err := tx.ExecContext(ctx, query, args...)
		return err
	}
	ctx, statement, err := tx.statements.in(ctx, tx.Tx, query)
	if err == nil {
		_, err = statement.ExecContext(ctx, args...)
	}
	return err
}

// selectOften is execOften for a query.
func selectOften[Row any](ctx context.Context, tx *Tx, query string, args []any) (rows []Row, err error) {
	if tx.statements == nil {
		err = tx.SelectContext(ctx, &rows, query, args...)
		return rows, err
	}
	ctx, statement, err := tx.statements.in(ctx, tx.Tx, query)
	if err == nil {
		err = statement.SelectContext(ctx, &rows, args...)
	}
	return rows, err
}
