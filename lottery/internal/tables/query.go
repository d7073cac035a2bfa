package tables

import (
	"context"

	"github.com/jmoiron/sqlx"

	"github.com/redrain/redrain/internal/sqldb"
)

// Get returns the one row or value that a query selects.
func Get[T any](ctx context.Context, q sqlx.QueryerContext, query string, args ...any) (value T, err error) {
	err = sqlx.GetContext(ctx, q, &value, query, args...)
	return value, err
}

// Select returns all that a query selects.
func Select[T any](ctx context.Context, q sqlx.QueryerContext, query string, args ...any) (values []T, err error) {
	err = sqlx.SelectContext(ctx, q, &values, query, args...)
	return values, err
}

// Each streams the rows of a query to visit, which must not use q itself.
func Each[Row any](ctx context.Context, q sqlx.QueryerContext, visit func(Row), query string, args ...any) error {
	return sqldb.Each(ctx, q, func(row Row) error { visit(row); return nil }, query, args...)
}

// First takes the result of a lookup by one key. Without a row it returns a zero one.
func First[Row any](rows []Row, err error) (row Row, found bool, _ error) {
	if err != nil || len(rows) == 0 {
		return row, false, err
	}
	return rows[0], true, nil
}

// Update locks and edits the row with the example's key, and writes it if it has changed. A missing
// row starts as the example and is inserted, so that of two racing transactions one runs again.
func Update[Row comparable](ctx context.Context, tx *sqldb.Tx, table *sqldb.Table[Row], example Row, edit func(*Row) error) (Row, error) {
	before, found, err := First(table.Lock(ctx, tx, example))
	if err != nil {
		return example, err
	}
	write := table.Upsert
	if !found {
		before, write = example, table.Insert
	}
	row := before
	if err := edit(&row); err != nil || row == before {
		return row, err
	}
	return row, write(ctx, tx, row)
}

// Rewrite locks those of the examples' rows that exist, and writes the ones that edit changes.
func Rewrite[Row comparable](ctx context.Context, tx *sqldb.Tx, table *sqldb.Table[Row], examples []Row, edit func(*Row)) (count int64, err error) {
	rows, err := table.Lock(ctx, tx, examples...)
	if err != nil {
		return 0, err
	}
	var changed []Row
	for _, row := range rows {
		edited := row
		if edit(&edited); edited != row {
			changed = append(changed, edited)
		}
	}
	return int64(len(changed)), table.Upsert(ctx, tx, changed...)
}

// Step is one part of a transaction.
type Step func(context.Context, *sqldb.Tx) error

// InOrder runs steps until one fails.
func InOrder(ctx context.Context, tx *sqldb.Tx, steps ...Step) error {
	for _, step := range steps {
		if err := step(ctx, tx); err != nil {
			return err
		}
	}
	return nil
}
